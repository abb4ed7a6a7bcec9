//! Buffers of wide integers, which gain a last axis of limbs.

use super::Expander;
use super::limbs::{Wide, is_long, limb_count, limb_type, limbs_of, local_array, table};
use terrace_dialects::Shaped;
use terrace_dialects::arith::{AddI, MulI, SubI};
use terrace_dialects::tir::{self, Access, BufferType, Extract, If, Load, Prefetch, View, storage_of};
use terrace_ir::{AttrKind, Body, Builder, Cond, Expr, Op, Set, Type, Value};

/// The type of a buffer of wide elements, as one of limbs.
pub(super) fn with_limb_axis(mut buffer: BufferType) -> Type {
    buffer.shape.push(limb_count(buffer.element.int_width().expect("a wide integer")).into());
    BufferType { element: limb_type(), ..buffer }.into()
}

/// Runs `body` where the condition and the guard hold.
fn only_if(
    b: &mut Builder<'_>,
    condition: Option<Value>,
    guard: &[Cond],
    body: impl FnOnce(&mut Builder<'_>),
) {
    if condition.is_none() && guard.is_empty() {
        return body(b);
    }
    let then = b.new_block(&[]);
    If::build(b, condition, guard, then, None, &[]);
    body(&mut b.inside(then));
}

/// Whether a load's limbs can be read later, by whatever needs them: nothing may write them meanwhile.
fn can_wait(ir: &Body, load: Op, storage: Value) -> bool {
    let (mut pending, mut seen, mut last) = (ir.results(load).to_vec(), Set::default(), load);
    while let Some(value) = pending.pop() {
        for user in ir.users(value).into_iter().filter(|&user| seen.insert(user)) {
            let mut around = std::iter::successors(Some(user), |&op| ir.parent(op));
            let Some(beside) = around.find(|&op| ir.block_of(op) == ir.block_of(load)) else { return false };
            last = if ir.is_before(last, beside) { beside } else { last };
            // These read their operands at once. Any other long result may only say how to read them.
            if !(ir.is::<AddI>(user) || ir.is::<SubI>(user) || ir.is::<MulI>(user)) {
                pending.extend(
                    ir.results(user)
                        .iter()
                        .filter(|&&it| ir.ty(it).scalar().int_width().is_some_and(is_long)),
                );
            }
        }
    }
    let between = std::iter::successors(Some(load), |&op| ir.next(op).filter(|_| op != last));
    between.flat_map(|op| ir.pre_order(op)).all(|op| match Access::of(ir, op) {
        Some(access) => !ir.results(op).is_empty() || storage_of(ir, access.buffer) != storage,
        None => !ir.regions(op).is_empty() || !ir.effects(op).writes,
    })
}

impl Expander {
    /// Makes a buffer of wide elements one of limbs, and returns the width that they had.
    pub(super) fn retype_buffer(&mut self, ir: &mut Body, buffer: Value) -> Option<u32> {
        let ty = BufferType::of(ir.ty(buffer)).filter(|ty| self.is_wide(ty.element))?;
        let element = ty.element;
        self.elements.insert(buffer, element);
        ir.set_type(buffer, with_limb_axis(ty));
        element.int_width()
    }

    /// Follows a buffer of limbs through an op that touches no element.
    pub(super) fn retype_storage(&mut self, ir: &mut Body, op: Op) {
        if let Some(hint) =
            ir.cast::<Prefetch>(op).filter(|hint| self.elements.contains_key(&hint.buffer(ir)))
        {
            ir.set_index_field(op, "indices", [hint.indices(ir), vec![0.into()]].concat());
        }
        for buffer in ir.results(op).to_vec() {
            let Some(width) = self.retype_buffer(ir, buffer) else { continue };
            if let Some(view) = ir.cast::<View>(op) {
                ir.set_index_field(op, "offset", view.offset(ir) * limb_count(width));
            } else if let Some(constant) = ir.cast::<tir::Constant>(op)
                && let AttrKind::Dense(data) = constant.data(ir).kind()
            {
                let shape = data.ty().static_shape().expect("verified to have a fixed shape");
                let limbs = (0..shape.iter().product::<u64>() as usize).flat_map(|at| {
                    let int = data.get(at).int().clone();
                    let int = if data.ty().scalar().is_unsigned() { int.unsigned(width) } else { int };
                    limbs_of(&int, width).collect::<Vec<_>>()
                });
                constant.set_data(ir, table(shape.iter().copied().chain([limb_count(width) as u64]), limbs));
            }
        }
    }

    /// Expands the op if it reads or writes elements.
    pub(super) fn access(&mut self, b: &mut Builder<'_>, op: Op) -> bool {
        let Some(Access { buffer, value, offsets, mask, otherwise }) = Access::of(b, op) else {
            return false;
        };
        let (element, storage) = (self.elements[&buffer], storage_of(b, buffer));
        let (buffer, first) = flattened(b, buffer, &b.index_field(op, "indices"));
        let lane_of = |b: &mut Builder<'_>, lane: i64| {
            let offset = offsets.map_or(lane.into(), |offsets| Expr::from(Extract::emit(b, offsets, lane)));
            (vec![&first + offset], mask.map(|mask| Extract::emit(b, mask, lane)))
        };
        if b.results(op).is_empty() {
            for (lane, x) in (0..).zip(self.lanes_of(b, value)) {
                let (at, is_on) = lane_of(b, lane);
                only_if(b, is_on, &[], |b| x.filled(!element.is_unsigned()).write(b, buffer, &at));
            }
            return true;
        }
        let width = element.int_width().expect("a wide integer");
        let guard = b.cast::<Load>(op).map_or(Vec::new(), |load| load.guard(b));
        let needs_copy = is_long(width) && !can_wait(b, op, storage);
        let fallback = otherwise.map(|otherwise| self.lanes_of(b, otherwise));
        let lanes = (0..b.ty(value).lanes().unwrap_or(1)).map(|lane| {
            let (at, is_on) = lane_of(b, lane as i64);
            let stored = Wide::stored(width, buffer, at);
            if is_on.is_none() && guard.is_empty() {
                return if needs_copy { stored.copied(b) } else { stored };
            }
            let array = local_array(b, "limbs", stored.count(), limb_type());
            let zero = || Wide::constant(width, &0i64.into());
            fallback.as_ref().map_or_else(zero, |lanes| lanes[lane].clone()).write(b, array, &[]);
            only_if(b, is_on, &guard, |b| stored.write(b, array, &[]));
            Wide::stored(width, array, Vec::new())
        });
        let lanes = lanes.collect();
        self.define(b, value, lanes);
        true
    }
}

/// A buffer of limbs as one row for each element, and the row that the indices name.
fn flattened(b: &mut Builder<'_>, buffer: Value, indices: &[Expr]) -> (Value, Expr) {
    if let [only] = indices {
        return (buffer, only.clone());
    }
    let BufferType { mut shape, element, scope } = BufferType::of_value(b, buffer);
    let limbs = shape.pop().expect("it has an axis of limbs");
    let outer = Shaped { shape, element };
    let rows = BufferType { shape: vec![outer.size(), limbs], element, scope };
    (View::emit(b, buffer, 0, rows.into()), outer.position(indices))
}
