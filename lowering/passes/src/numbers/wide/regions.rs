//! Wide values that enter or leave a function, a branch or a launch. They go through buffers.

use super::limbs::{Wide, is_long};
use super::memory::with_limb_axis;
use super::{Expander, LIMBS_ATTR};
use itertools::Itertools;
use terrace_dialects::func::Func;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, BufferType, If, Scope, Yield};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Expr, Op, Place, Result, Symbol, Type, Value, ensure};

/// The buffer that holds a wide scalar, or a vector with a row for each lane.
fn box_type(ty: Type, scope: Scope) -> Type {
    let shape = ty.lanes().map(|lanes| Expr::from(lanes as i64)).into_iter().collect();
    with_limb_axis(BufferType { shape, element: ty.scalar(), scope })
}

/// The subscripts of each lane in such a buffer.
fn rows(ir: &Body, buffer: Value) -> Vec<Vec<Expr>> {
    match &BufferType::of_value(ir, buffer).shape[..] {
        [lanes, _] => (0..lanes.as_constant().expect("a lane count")).map(|lane| vec![lane.into()]).collect(),
        _ => vec![Vec::new()],
    }
}

fn unbox(ir: &Body, buffer: Value, ty: Type) -> Vec<Wide> {
    let width = ty.scalar().int_width().expect("a wide integer");
    rows(ir, buffer).into_iter().map(|row| Wide::stored(width, buffer, row)).collect()
}

fn fill_box(b: &mut Builder<'_>, buffer: Value, lanes: &[Wide]) {
    rows(b, buffer).iter().zip(lanes).for_each(|(row, lane)| lane.filled(true).write(b, buffer, row));
}

impl Expander {
    pub(super) fn signature(&mut self, ir: &mut Body, function: Func) -> Result<()> {
        let (wide, narrow): (Vec<Type>, Vec<Type>) =
            function.result_types(ir).iter().partition(|&&ty| self.is_wide(ty));
        ensure!(
            wide.is_empty() || narrow.is_empty() || !ir.is_public(function.op()),
            ir.loc(function),
            "expected the results of the public function {} as buffers: run `te-to-tir` first",
            Symbol(function.sym_name(ir))
        );
        let before = [function.input_types(ir), &wide].concat();
        let expanded = |&ty: &Type| match BufferType::of(ty) {
            Some(buffer) if self.is_wide(buffer.element) => with_limb_axis(buffer),
            None if self.is_wide(ty) => box_type(ty, Scope::Global),
            _ => ty,
        };
        let inputs = before.iter().map(expanded).collect_vec();
        function.set_function_type(ir, Type::function(inputs.clone(), narrow));
        if !wide.is_empty() {
            function.set_res_attrs(ir, None);
        }
        for (position, (&old, &new)) in
            before.iter().zip(&inputs).enumerate().filter(|(_, (old, new))| old != new)
        {
            let element = BufferType::of(old).map_or(old.scalar(), |buffer| buffer.element);
            function.set_parameter_attr(ir, position, LIMBS_ATTR, Some(element.to_attr()));
            let Some(entry) = function.entry(ir) else { continue };
            match ir.arguments(entry).get(position).copied() {
                None => {
                    let destination = ir.add_argument(entry, new, ir.loc(function));
                    ir.set_value_name(destination, Some("result".into()));
                    self.destinations.push(destination);
                }
                Some(buffer) if BufferType::is(old) => _ = self.retype_buffer(ir, buffer),
                Some(value) => {
                    ir.set_type(value, new);
                    self.lanes.insert(value, unbox(ir, value, old));
                }
            }
        }
        Ok(())
    }

    /// Writes a terminator's wide operands to these buffers, and leaves it the others.
    pub(super) fn leave(&self, b: &mut Builder<'_>, exit: Op, destinations: &[Value]) {
        let (wide, narrow): (Vec<Value>, Vec<Value>) =
            b.operands(exit).iter().partition(|value| self.lanes.contains_key(value));
        wide.iter().zip(destinations).for_each(|(value, &buffer)| fill_box(b, buffer, &self.lanes[value]));
        b.set_operands(exit, &narrow);
    }

    /// A buffer for each wide result of the op.
    fn result_boxes(&self, b: &mut Builder<'_>, op: Op, scope: Scope) -> Vec<Value> {
        let wide = b.types(b.results(op)).into_iter().filter(|&ty| self.is_wide(ty));
        wide.map(|ty| Alloc::emit(b, box_type(ty, scope))).collect()
    }

    /// Replaces an op by one on these operands, with its regions, that leaves its wide results in `boxes`.
    fn rebuild(&mut self, b: &mut Builder<'_>, op: Op, operands: &[Value], boxes: &[Value]) {
        let (wide, narrow): (Vec<Value>, Vec<Value>) =
            b.results(op).iter().partition(|&&value| self.is_wide(b.ty(value)));
        let mut state = b.state(op);
        (state.operands, state.results) = (operands.into(), b.types(&narrow).into());
        for region in b.regions(op).to_vec() {
            let blocks = b.take_blocks(region);
            state.regions.push(b.new_region(blocks));
        }
        let rebuilt = b.add(state);
        for (old, new) in narrow.into_iter().zip(b.results(rebuilt).to_vec()) {
            let name = b.value_name(old);
            b.set_value_name(new, name);
            b.replace_uses(old, new);
        }
        for (value, &buffer) in wide.into_iter().zip(boxes) {
            let (lanes, name) = (unbox(b, buffer, b.ty(value)), b.value_name(value));
            b.set_value_name(buffer, name);
            self.define(b, value, lanes);
        }
        self.replaced.push(op);
    }

    pub(super) fn call(&mut self, b: &mut Builder<'_>, call: Op) {
        let mut operands = b.operands(call).to_vec();
        for operand in &mut operands {
            let Some(lanes) = self.lanes.get(operand) else { continue };
            // A wide parameter is in a buffer already.
            if !BufferType::is(b.ty(*operand)) {
                let ty = box_type(b.ty(*operand), Scope::Global);
                *operand = Alloc::emit(b, ty);
                fill_box(b, *operand, lanes);
            }
        }
        let boxes = self.result_boxes(b, call, Scope::Global);
        self.rebuild(b, call, &[&operands[..], &boxes].concat(), &boxes);
    }

    pub(super) fn branch(&mut self, b: &mut Builder<'_>, branch: If) {
        let (op, boxes) = (branch.op(), self.result_boxes(b, branch.op(), Scope::Local));
        for exit in b.blocks_of(op).filter_map(|block| b.cast::<Yield>(b.last_op(block)?)).collect_vec() {
            self.leave(&mut Builder::before(b, exit), exit.op(), &boxes);
            if exit.values(b).is_empty() {
                b.erase(exit);
            }
        }
        let operands = b.operands(op).to_vec();
        self.rebuild(b, op, &operands, &boxes);
    }

    /// Threads cannot see the host's local arrays, so a long value enters as its limbs.
    pub(super) fn launch(&mut self, b: &mut Builder<'_>, launch: Launch) -> Result<()> {
        let (body, mut outside) = (launch.body(b), Vec::new());
        for value in b.free_values(launch.op()) {
            let is_in_array = |lane: &Wide| is_long(lane.width) && lane.constant.is_none();
            let Some(lanes) = self.lanes.get_mut(&value).filter(|lanes| lanes.iter().any(is_in_array)) else {
                continue;
            };
            if b.defining_op(value).is_some() {
                let inside = lanes
                    .iter()
                    .map(|lane| lane.in_values(b).copied(&mut b.at(Place::Start(body))))
                    .collect();
                outside.push((value, std::mem::replace(lanes, inside)));
            }
        }
        self.regions(b, launch.op())?;
        self.lanes.extend(outside);
        Ok(())
    }
}
