//! Storage, and access to it: `memref`, `bufferization`, and the loads and stores of `affine`.

use super::array::{Array, Contents, at_point, axes};
use super::importer::{Importer, Mode, Step};
use super::known::Known;
use crate::upstream::{Op, Val};
use terrace_dialects::tir::{BufferType, For, Prefetch, View};
use terrace_dialects::{Combiner, Shaped, position_in};
use terrace_ir::{Expr, Value, bail, ensure};

/// The op of each `AtomicRMWKind`, by its number, and the combiner whose identity starts it. `assign` has no op.
pub(super) const ATOMIC_KINDS: [(&str, Combiner); 16] = [
    ("addf", Combiner::Sum),
    ("addi", Combiner::Sum),
    ("andi", Combiner::And),
    ("", Combiner::Sum),
    ("maximumf", Combiner::Max),
    ("maxnumf", Combiner::Max),
    ("maxsi", Combiner::Max),
    ("maxui", Combiner::UMax),
    ("minimumf", Combiner::Min),
    ("minnumf", Combiner::Min),
    ("minsi", Combiner::Min),
    ("minui", Combiner::UMin),
    ("mulf", Combiner::Product),
    ("muli", Combiner::Product),
    ("ori", Combiner::Or),
    ("xori", Combiner::Xor),
];

impl<'m> Importer<'_, 'm> {
    pub(super) fn memory(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let (operands, array) = (op.operands(), |array: Array| Ok(vec![Known::Array(array)]));
        match op.name() {
            "memref.alloc" | "memref.alloca" => {
                let (shape, ty) = (self.shape_from(op.result(), &operands)?, self.array_type(op.result())?);
                let fresh = self.allocate(&shape, ty.element)?;
                self.relaid.extend(fresh.storage().filter(|_| !ty.is_dense));
                return array(fresh);
            }
            "bufferization.alloc_tensor" => {
                let ([sizes, source, _], element) =
                    (op.operand_groups(), self.array_type(op.result())?.element);
                return array(match source[..] {
                    [source] => self.snapshot(self.array(source))?,
                    _ => Array {
                        shape: self.shape_from(op.result(), &sizes)?,
                        element,
                        contents: Contents::Undefined,
                    },
                });
            }
            "bufferization.materialize_in_destination" if self.mode == Mode::Stages => {
                return array(self.array(operands[0]));
            }
            "bufferization.to_buffer" if self.array(operands[0]).storage().is_some() => {
                return array(self.array(operands[0]));
            }
            "bufferization.to_buffer" | "bufferization.clone" => {
                return array(self.materialize(&self.array(operands[0]))?);
            }
            "memref.load" | "affine.load" => {
                let (source, point) = self.addressed(op, &operands);
                return Ok(vec![self.read(&source, &point)]);
            }
            "memref.store" | "affine.store" => {
                let ((target, point), value) = (self.addressed(op, &operands[1..]), self.value(operands[0]));
                self.write(&target, &point, value)?;
            }
            "memref.copy" => {
                let (source, target) = (self.array(operands[0]), self.array(operands[1]));
                self.require_shape(&source.shape, &target.shape)?;
                self.copy_as_it_is(&source, &target)?;
            }
            "memref.prefetch" | "affine.prefetch" => {
                let (source, point) = self.addressed(op, &operands);
                source
                    .storage()
                    .map(|buffer| Prefetch::build(&mut self.builder(), buffer, &source.locate(&point)));
            }
            "memref.atomic_rmw" | "memref.generic_atomic_rmw" => return self.atomic(op),
            "memref.reinterpret_cast" => return array(self.reinterpret(op)?),
            "memref.extract_strided_metadata" => return self.metadata(op),
            // Storage lasts to the end of its block.
            "memref.dealloc" | "bufferization.dealloc_tensor" => {}
            _ => return self.refuse(op),
        }
        Ok(Vec::new())
    }

    /// A memref and the point that the operands after it give, through the op's map if it has one.
    pub(super) fn addressed(&mut self, op: Op<'m>, operands: &[Val<'m>]) -> (Array, Vec<Expr>) {
        let point = self.indices(&operands[1..]);
        let map = op.optional_attr("map").filter(|_| op.name().starts_with("affine."));
        (self.array(operands[0]), map.map_or_else(|| point.clone(), |map| map.affine().apply(&point)))
    }

    /// Combines two values as an `AtomicRMWKind` says.
    pub(super) fn combine_as(&mut self, kind: i64, old: Value, new: Value) -> Value {
        match ATOMIC_KINDS[kind as usize].0 {
            "" => new,
            name => {
                self.add_op(&format!("arith.{name}"), &[old, new], &[self.ir.ty(old)], Default::default())[0]
            }
        }
    }

    /// A plain update, since the loops around it give up their claims and run in parallel only with proof.
    fn atomic(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let (operands, kind) = (op.operands(), op.optional_attr("kind").filter(|_| op.entry(0).is_none()));
        let (target, point) = self.addressed(op, &operands[usize::from(kind.is_some())..]);
        let old = self.read_value(&target, &point);
        let new = if let Some(kind) = kind {
            let given = self.value(operands[0]);
            self.combine_as(kind.integer(), old, given)
        } else {
            let yielded = self.region(op.body(), vec![Known::Value(old)])?;
            self.emit(&yielded[0])
        };
        self.write(&target, &point, new)?;
        let store = self.ir.last_op(self.current).expect("it was just made");
        for each in self.ir.ancestors(store).filter_map(|op| self.ir.cast::<For>(op)).collect::<Vec<_>>() {
            each.set_assume_independent(&mut self.ir, false);
        }
        Ok(vec![Known::Value(old)])
    }

    /// The storage of a memref whose strides an op depends on, as its buffer and that buffer's shape.
    fn laid_out(&self, op: Op<'m>) -> Step<(Value, Shaped)> {
        let Some(storage) =
            self.array(op.operand(0)).storage().filter(|storage| !self.relaid.contains(storage))
        else {
            bail!(
                self.loc,
                "cannot import `{}` of a memref whose storage has a layout or a size that varies",
                op.name()
            );
        };
        Ok((storage, Shaped::of(self.ir.ty(storage)).expect("it is a buffer")))
    }

    fn reinterpret(&mut self, op: Op<'m>) -> Step<Array> {
        let ([_, offset, sizes, strides], (mut storage, shaped)) = (op.operand_groups(), self.laid_out(op)?);
        let window = self.window(op, op.result(), [&offset, &sizes, &strides])?;
        if shaped.shape.len() != 1 {
            let flat = BufferType::from(Shaped { shape: vec![shaped.size()], element: shaped.element });
            storage = View::emit(&mut self.builder(), storage, Expr::from(0), flat.into());
        }
        let steps = axes(window.sizes.len()).into_iter().zip(&window.strides).map(|(at, stride)| at * stride);
        let subscripts = vec![steps.sum::<Expr>() + &window.offsets[0]];
        Ok(Array {
            shape: window.sizes,
            element: shaped.element,
            contents: Contents::Stored { storage, subscripts },
        })
    }

    /// The base, the offset, the sizes and the strides.
    fn metadata(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let (array, (storage, shaped)) = (self.array(op.operand(0)), self.laid_out(op)?);
        let (position, rank) =
            (position_in(&shaped.shape, array.subscripts()).recombine(), array.shape.len());
        let at = |one: usize| {
            at_point(&position, &(0..rank).map(|axis| i64::from(axis == one).into()).collect::<Vec<_>>())
        };
        let (offset, strides): (_, Vec<_>) = (at(rank), (0..rank).map(|axis| at(axis) - at(rank)).collect());
        let steps: Expr = axes(rank).into_iter().zip(&strides).map(|(at, stride)| at * stride).sum();
        ensure!(steps + &offset == position, self.loc, "cannot work out the strides of this memref");
        let base = Array::whole(&self.ir, storage).view(Vec::new(), &vec![0.into(); shaped.shape.len()]);
        let numbers = [offset].into_iter().chain(array.shape).chain(strides).map(Known::index);
        Ok([Known::Array(base)].into_iter().chain(numbers).collect())
    }
}
