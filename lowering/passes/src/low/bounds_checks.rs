//! The interpreter's range checks, as IR for compiled code.

use super::calculate::Calculate;
use itertools::Itertools;
use terrace_dialects::arith::{AndI, IntPredicate, OrI};
use terrace_dialects::rt::{Check, Failure, literal};
use terrace_dialects::tir::{self, Broadcast, Holds, Ramp, Reduce, index_value};
use terrace_dialects::{Combiner, Shaped, arith};
use terrace_ir::{Body, Builder, Cond, Expr, Op, Result, Type, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Makes a call fail, with the place, the index and the shape, rather than access a buffer out
    /// of range. It checks each axis, so it runs before buffers are flattened.
    pub static BOUNDS_CHECKS = Function("bounds-checks", bounds_checks)
}

fn bounds_checks(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for op in ir.walk(ir.root()).into_iter().skip(1) {
        let b = &mut Builder::before(ir, op);
        if let Some(load) = b.cast::<tir::Load>(op) {
            Access::new(b, op, load.buffer(b)).check_element(b, &load.guard(b));
        } else if let Some(store) = b.cast::<tir::Store>(op) {
            Access::new(b, op, store.buffer(b)).check_element(b, &[]);
        } else if let Some(tir::Access { buffer, value, offsets, mask, .. }) = tir::Access::of(b, op) {
            match offsets {
                Some(offsets) => Access::new(b, op, buffer).check_offsets(b, offsets, mask),
                None => Access::new(b, op, buffer).check_row(b, value, mask),
            }
        } else if let Some(view) = b.cast::<tir::View>(op) {
            check_view(b, view);
        }
    }
    Ok(())
}

struct Access {
    /// The start of the message: the place and the buffer.
    subject: String,
    shaped: Shaped,
    indices: Vec<Expr>,
}

fn shaped(ir: &Body, buffer: Value) -> Shaped {
    Shaped::of(ir.ty(buffer)).expect("verified to be a buffer")
}

fn subject(ir: &Body, op: Op, buffer: Value) -> String {
    literal(format!("{}: out of range in {}", ir.loc(op), ir.show(&buffer)))
}

fn check(b: &mut Builder<'_>, condition: Value, message: String, shown: &[Expr]) {
    let values: Vec<Value> = shown.iter().map(|expr| index_value(b, expr)).collect();
    Check::build(b, condition, Failure::Index, message.into(), &values);
}

impl Access {
    fn new(ir: &Body, op: Op, buffer: Value) -> Access {
        let indices = ir.index_field(op, "indices");
        Access { subject: subject(ir, op, buffer), shaped: shaped(ir, buffer), indices }
    }

    fn check_indices(&self, b: &mut Builder<'_>, condition: Value, indices: &[Expr]) {
        let list = indices.iter().map(|_| "%d").join(", ");
        let message = format!("{}: expected an index within [{list}], found [{list}]", self.subject);
        check(b, condition, message, &[&self.shaped.shape, indices].concat());
    }

    fn check_element(&self, b: &mut Builder<'_>, guard: &[Cond]) {
        let mut bounds = self.shaped.bounds(&self.indices);
        bounds.retain(|bound| bound.as_constant() != Some(true) && !guard.contains(bound));
        if bounds.is_empty() {
            return;
        }
        let mut is_safe = Holds::emit(b, &bounds);
        if !guard.is_empty() {
            let is_read = Holds::emit(b, guard);
            let is_skipped = b.not(is_read);
            is_safe = b.binary::<OrI>(is_safe, is_skipped);
        }
        self.check_indices(b, is_safe, &self.indices);
    }

    /// Checks the lowest and the highest lane that are on, which bound the rest.
    fn check_row(&self, b: &mut Builder<'_>, vector: Value, mask: Option<Value>) {
        let (last, outer) = self.indices.split_last().expect("verified to have an index");
        let ty = b.ty(vector).with_scalar(Type::index());
        let [base, one] = [last.clone(), 1.into()].map(|expr| index_value(b, &expr));
        let positions = Ramp::emit(b, base, one, ty);
        for_extremes(b, positions, mask, |b, position| {
            let indices = [outer, &[position.into()]].concat();
            (Holds::emit(b, &self.shaped.bounds(&indices)), indices)
        })
        .into_iter()
        .for_each(|(is_safe, indices)| self.check_indices(b, is_safe, &indices));
    }

    fn check_offsets(&self, b: &mut Builder<'_>, offsets: Value, mask: Option<Value>) {
        let (base, ty) = (index_value(b, &self.shaped.position(&self.indices)), b.ty(offsets));
        let bases = Broadcast::emit(b, base, ty);
        let positions = b.binary::<arith::AddI>(bases, offsets);
        let size = index_value(b, &self.shaped.size());
        let extremes = for_extremes(b, positions, mask, |b, position| {
            let above = b.compare(position, IntPredicate::Sge, 0);
            let below = b.compare(position, IntPredicate::Slt, size);
            (b.binary::<AndI>(above, below), position)
        });
        for (is_safe, position) in extremes {
            let message = format!("{}: expected a position within its %d elements, found %d", self.subject);
            check(b, is_safe, message, &[size.into(), position.into()]);
        }
    }
}

/// Applies `test` to the least and the greatest of the lanes that are on. The truth that it gives
/// is widened to hold also when no lane is on.
fn for_extremes<T>(
    b: &mut Builder<'_>,
    positions: Value,
    mask: Option<Value>,
    test: impl Fn(&mut Builder<'_>, Value) -> (Value, T),
) -> [(Value, T); 2] {
    let off = mask.map(|mask| b.not(mask));
    let all_off = off.map(|off| Reduce::emit(b, Combiner::And, off, Type::bool()));
    [(Combiner::Min, i64::MAX), (Combiner::Max, i64::MIN)].map(|(combiner, neutral)| {
        let lanes = off.map_or(positions, |off| b.unless(positions, off, neutral));
        let extreme = Reduce::emit(b, combiner, lanes, Type::index());
        let (is_safe, shown) = test(b, extreme);
        (all_off.map_or(is_safe, |all_off| b.binary::<OrI>(is_safe, all_off)), shown)
    })
}

/// Accesses are checked against the view's shape, so the view must lie within its source.
fn check_view(b: &mut Builder<'_>, view: tir::View) {
    let [available, size] = [view.source(b), view.buffer(b)].map(|buffer| shaped(b, buffer).size());
    let (start, end) = (view.offset(b), view.offset(b) + &size);
    let bounds = [Cond::ge(&start, 0), Cond::le(&end, &available)];
    if bounds.iter().all(|bound| bound.as_constant() == Some(true)) {
        return;
    }
    let (is_inside, is_empty) = (Holds::emit(b, &bounds), Holds::emit(b, &[Cond::le(size, 0)]));
    let is_safe = b.binary::<OrI>(is_inside, is_empty);
    let subject = subject(b, view.op(), view.source(b));
    let message = format!("{subject}: expected a view within its %d elements, found %d to %d");
    check(b, is_safe, message, &[available, start, end]);
}
