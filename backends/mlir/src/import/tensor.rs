//! The `tensor` ops that make or read elements.

use super::array::{Array, Contents};
use super::branches::Arm;
use super::importer::{Importer, Step};
use super::known::Known;
use super::views::Window;
use crate::upstream::Op;
use terrace_dialects::arith::Select;
use terrace_dialects::position_in;
use terrace_ir::{Cond, Expr, Value};

impl<'m> Importer<'_, 'm> {
    pub(super) fn tensor(&mut self, op: Op<'m>) -> Step<Known> {
        let operands = op.operands();
        if op.name() == "tensor.extract" {
            let point = self.indices(&operands[1..]);
            return Ok(self.read(&self.array(operands[0]), &point));
        }
        let Some(&result) = op.results().first().filter(|result| result.is_tensor()) else {
            return self.refuse(op);
        };
        let element = self.array_type(result)?.element;
        Ok(Known::Array(match op.name() {
            "tensor.empty" => {
                Array { shape: self.shape_from(result, &operands)?, element, contents: Contents::Undefined }
            }
            "tensor.splat" => Array::uniform(
                self.shape_from(result, &operands[1..])?,
                element,
                self.known(operands[0]).clone(),
            ),
            "tensor.generate" => {
                let shape = self.shape_from(result, &operands)?;
                self.define(&shape, element, |this, point| this.element_of(op, point))?
            }
            "tensor.from_elements" => {
                let shape = self.shape_from(result, &[])?;
                self.define(&shape, element, |this, point| {
                    let (position, mut chosen) =
                        (position_in(&shape, point), this.emit(&Known::zero(element)));
                    for (at, &operand) in (0..).zip(&operands) {
                        let (is_here, value) =
                            (this.emit(&Known::Holds(vec![Cond::equal(&position, at)])), this.value(operand));
                        chosen = if at == 0 {
                            value
                        } else {
                            Select::emit(&mut this.builder(), is_here, value, chosen)
                        };
                    }
                    Ok(chosen)
                })?
            }
            "tensor.insert" => {
                let (offsets, scalar) = (self.indices(&operands[2..]), self.known(operands[0]).clone());
                let ones = vec![Expr::from(1); offsets.len()];
                let window = Window { offsets, sizes: ones.clone(), strides: ones, kept: Vec::new() };
                self.overlay(
                    &self.array(operands[1]),
                    &[(Array::uniform(Vec::new(), element, scalar), window)],
                )?
            }
            "tensor.insert_slice" => {
                let [_, _, offsets, sizes, strides] = op.operand_groups();
                let (part, window) =
                    (self.array(operands[0]), self.window(op, operands[0], [&offsets, &sizes, &strides])?);
                self.require_shape(&window.shape(), &part.shape)?;
                self.overlay(&self.array(operands[1]), &[(part, window)])?
            }
            "tensor.concat" => self.concatenate(op)?,
            "tensor.pad" => self.pad(op)?,
            _ => return self.refuse(op),
        }))
    }

    /// What the region of `tensor.generate` or `tensor.pad` gives at a point.
    fn element_of(&mut self, op: Op<'m>, point: &[Expr]) -> Step<Value> {
        let yielded = self.region(op.body(), point.iter().cloned().map(Known::index).collect())?;
        Ok(self.emit(&yielded[0]))
    }

    /// An array with some windows replaced by other arrays.
    fn overlay(&mut self, base: &Array, parts: &[(Array, Window)]) -> Step<Array> {
        self.define(&base.shape, base.element, |this, point| {
            let mut value = this.read_value(base, point);
            for (part, window) in parts {
                let (inner, guard) = window.find(point);
                value = this.read_if(part, &inner, guard, value);
            }
            Ok(value)
        })
    }

    fn concatenate(&mut self, op: Op<'m>) -> Step<Array> {
        let (axis, first) = (op.attr("dim").integer() as usize, self.array(op.operand(0)));
        let (mut shape, mut parts) = (first.shape.clone(), Vec::new());
        shape[axis] = 0.into();
        for operand in op.operands() {
            let (part, mut offsets) = (self.array(operand), vec![Expr::from(0); shape.len()]);
            let mut sizes = shape.clone();
            (offsets[axis], sizes[axis]) = (shape[axis].clone(), part.shape[axis].clone());
            self.require_shape(&sizes, &part.shape)?;
            shape[axis] = &shape[axis] + &sizes[axis];
            parts.push((part, Window::solid(offsets, sizes)));
        }
        self.overlay(&Array { shape, element: first.element, contents: Contents::Undefined }, &parts)
    }

    fn pad(&mut self, op: Op<'m>) -> Step<Array> {
        let ([_, low, high], source) = (op.operand_groups(), self.array(op.operand(0)));
        let (low, high) = (self.mixed(op, "static_low", &low), self.mixed(op, "static_high", &high));
        let shape: Vec<_> = itertools::izip!(&low, &source.shape, high)
            .map(|(low, extent, high)| low + extent + high)
            .collect();
        let window = Window::solid(low, source.shape.clone());
        self.define(&shape, source.element, |this, point| {
            let (inner, guard) = window.find(point);
            if op.body().split().0.is_empty() {
                let padding = this.element_of(op, point)?;
                return Ok(this.read_if(&source, &inner, guard, padding));
            }
            // A region that computes may read where only the padding is in range.
            let inside: Arm<'_, Self> = &mut |this| Ok(vec![this.read(&source, &inner)]);
            let outside: Arm<'_, Self> = &mut |this| Ok(vec![Known::Value(this.element_of(op, point)?)]);
            let chosen =
                this.branch(Known::Holds(guard), &op.body().split().1.operands(), inside, outside)?;
            Ok(this.emit(&chosen[0]))
        })
    }
}

impl Window {
    fn solid(offsets: Vec<Expr>, sizes: Vec<Expr>) -> Window {
        Window { strides: vec![1.into(); sizes.len()], kept: (0..sizes.len()).collect(), offsets, sizes }
    }

    /// The point of the slice that a point of the whole is, and the conditions for it to be one.
    fn find(&self, point: &[Expr]) -> (Vec<Expr>, Vec<Cond>) {
        let (mut steps, mut guard) = (Vec::new(), Vec::new());
        for (index, offset, size, stride) in
            itertools::izip!(point, &self.offsets, &self.sizes, &self.strides)
        {
            let (step, rest) = ((index - offset).floor_div(stride), (index - offset).modulo(stride));
            guard.extend([Cond::ge(&step, 0), Cond::lt(&step, size), Cond::equal(rest, 0)]);
            steps.push(step);
        }
        (self.kept.iter().map(|&axis| steps[axis].clone()).collect(), guard)
    }
}
