//! Vector accesses, as the widest that a thread can make.

use super::{ACCESS_BYTES, Splitter, conditions_of, expr_of, extract_all, runs};
use itertools::Itertools;
use terrace_analysis::{Facts, known_factor, position_in_storage};
use terrace_dialects::arith::{self, AndI};
use terrace_dialects::simt::{ALIGNED_ATTR, swizzle_of};
use terrace_dialects::tir::{Alloc, BufferType, If, Load, Scope, Store, VLoad, VStore, Yield, storage_of};
use terrace_dialects::{element_bytes, tir};
use terrace_ir::{Attr, Body, Builder, Cond, Expr, Op, Relation, Type, Value};

/// A vector access, lane by lane.
struct Access {
    buffer: Value,
    is_store: bool,
    lanes: Vec<Lane>,
    facts: Facts,
}

struct Lane {
    indices: Vec<Expr>,
    mask: Option<Value>,
    /// What is stored, or what a load gives if the lane is off.
    value: Value,
}

/// What a `tir.if` tests.
type Test = (Option<Value>, Vec<Cond>);

/// The test for all these lanes to be on, unless they are sure to be.
fn all_on(b: &mut Builder<'_>, lanes: &[Lane], facts: &Facts) -> Option<Test> {
    let (mut truth, mut guard) = (None, Vec::new());
    // The last lane's conditions often imply the others'.
    for mask in lanes.iter().rev().filter_map(|lane| lane.mask).unique() {
        match conditions_of(b, mask) {
            Some(conditions) => guard.extend(conditions),
            None => truth = Some(truth.map_or(mask, |all| AndI::emit(b, all, mask))),
        }
    }
    let guard = facts.residue(guard);
    (truth.is_some() || !guard.is_empty()).then_some((truth, guard))
}

/// Gives neighbouring lanes one mask where they are on together, as `4 i + 1 < n` and `4 i < n` are if 4 divides `n`.
fn alike_as_one(ir: &Body, mut masks: Vec<Value>, facts: &Facts) -> Vec<Value> {
    let rounded = |cond: Cond| {
        let constant = cond.expr.constant_term();
        let factor = known_factor(&(&cond.expr - constant), ACCESS_BYTES as i64, facts);
        let excess = if cond.relation == Relation::NonNegative { constant.rem_euclid(factor) } else { 0 };
        (cond.expr - excess, cond.relation)
    };
    let meanings = masks
        .iter()
        .map(|&mask| Some(conditions_of(ir, mask)?.into_iter().map(rounded).collect_vec()))
        .collect_vec();
    for lane in
        (1..masks.len()).filter(|&lane| meanings[lane].is_some() && meanings[lane] == meanings[lane - 1])
    {
        masks[lane] = masks[lane - 1];
    }
    masks
}

/// The values of `then` where the test passes, and elsewhere those of `otherwise`.
fn branch(
    b: &mut Builder<'_>,
    (truth, guard): Test,
    then: impl FnOnce(&mut Builder<'_>) -> Vec<Value>,
    otherwise: impl FnOnce(&mut Builder<'_>) -> Vec<Value>,
) -> Vec<Value> {
    let arms = [b.new_block(&[]), b.new_block(&[])];
    let values = [then(&mut b.inside(arms[0])), otherwise(&mut b.inside(arms[1]))];
    let types = b.types(&values[0]);
    for (arm, values) in arms.into_iter().zip(values).filter(|_| !types.is_empty()) {
        Yield::build(&mut b.inside(arm), &values);
    }
    let otherwise = b.first_op(arms[1]).map(|_| arms[1]);
    If::build(b, truth, &guard, arms[0], otherwise, &types).results(b).to_vec()
}

impl Splitter {
    /// `None` if the op is no vector access.
    pub(super) fn split_access(&mut self, b: &mut Builder<'_>, op: Op) -> Option<()> {
        let tir::Access { buffer, value, offsets, mask, otherwise } = tir::Access::of(b, op)?;
        let (ty, stored) = (b.ty(value), b.results(op).is_empty().then_some(value));
        let (count, first) = (ty.lanes()?, b.index_field(op, "indices"));
        let values = match stored.or(otherwise) {
            Some(vector) => self.lanes(b, vector),
            None => vec![arith::zero(b, ty.scalar()); count],
        };
        let [offsets, masks] = [offsets, mask].map(|vector| vector.map(|vector| self.lanes(b, vector)));
        let facts = Facts::at(b, op);
        let masks = masks.map(|masks| alike_as_one(b, masks, &facts));
        let lane = |at: usize| {
            let offset = offsets.as_ref().map(|all| expr_of(b, all[at]).unwrap_or(all[at].into()));
            let mut indices = first.clone();
            let last = indices.pop().expect("verified to have an index");
            indices.push(last + offset.unwrap_or((at as i64).into()));
            Lane { indices, mask: masks.as_ref().map(|all| all[at]), value: values[at] }
        };
        let lanes = (0..count).map(lane).collect();
        let access = Access { buffer, is_store: stored.is_some(), lanes, facts };
        let longest =
            if offsets.is_some() || self.scope == b.root() { 1 } else { self.longest_access(b, buffer) };
        let mut loaded = Vec::new();
        for (start, length) in runs(count, longest) {
            loaded.extend(self.access_run(b, &access, &access.lanes[start..start + length]));
        }
        if access.is_store {
            b.erase(op);
        } else {
            let name = b.value_name(b.results(op)[0]);
            for &scalar in &loaded {
                let piece = b.defined_by::<super::Extract>(scalar).map_or(scalar, |it| it.vector(b));
                b.set_value_name(piece, name);
            }
            Splitter::replace(b, op, &loaded);
        }
        Some(())
    }

    fn is_private(&self, ir: &Body, buffer: Value) -> bool {
        let storage = storage_of(ir, buffer);
        let is_shared = |alloc: Alloc| {
            BufferType::of_value(ir, storage).scope == Scope::Shared
                && ir.parent(alloc.op()) == Some(self.scope)
        };
        ir.is_defined_inside(storage, self.scope) && !ir.defined_by(storage).is_some_and(is_shared)
    }

    fn longest_access(&self, ir: &Body, buffer: Value) -> usize {
        let element = BufferType::of_value(ir, buffer).element;
        let bytes = element_bytes(element) as usize;
        let fills_storage = element.bit_width() == Some(8 * bytes as u32);
        let stays_in_registers = self.is_private(ir, buffer) && !self.is_native(element);
        if fills_storage && !stays_in_registers { (ACCESS_BYTES / bytes).max(1) } else { 1 }
    }

    /// Accesses consecutive lanes, and returns what it loaded.
    fn access_run(&self, b: &mut Builder<'_>, access: &Access, lanes: &[Lane]) -> Vec<Value> {
        let Some(test) = all_on(b, lanes, &access.facts) else { return self.access_whole(b, access, lanes) };
        if let ([lane], (None, guard), false) = (lanes, &test, access.is_store) {
            return vec![Load::emit(b, access.buffer, &lane.indices, guard, Some(lane.value))];
        }
        if lanes.len() > 1 && self.is_private(b, access.buffer) {
            // Registers gain nothing from moving together.
            return lanes.chunks(1).flat_map(|lane| self.access_run(b, access, lane)).collect();
        }
        let is_uniform = lanes.iter().map(|lane| lane.mask).all_equal();
        let in_part = |b: &mut Builder<'_>| match (is_uniform, access.is_store) {
            (true, true) => Vec::new(),
            (true, false) => lanes.iter().map(|lane| lane.value).collect(),
            (false, _) => lanes.chunks(1).flat_map(|lane| self.access_run(b, access, lane)).collect(),
        };
        branch(b, test, |b| self.access_whole(b, access, lanes), in_part)
    }

    fn access_whole(&self, b: &mut Builder<'_>, access: &Access, lanes: &[Lane]) -> Vec<Value> {
        let (buffer, indices, length) = (access.buffer, &lanes[0].indices, lanes.len() as i64);
        let position = position_in_storage(b, buffer, indices);
        let is_aligned = known_factor(&position, length, &access.facts) == length;
        let varying = &position - position.constant_term();
        let is_never_aligned = known_factor(&varying, length, &access.facts) == length;
        if !is_aligned && (is_never_aligned || swizzle_of(b, buffer).is_some()) {
            // Its halves may be aligned. In a swizzled buffer only an aligned run is in one piece.
            return lanes
                .chunks(lanes.len() / 2)
                .flat_map(|half| self.access_whole(b, access, half))
                .collect();
        }
        let stored =
            access.is_store.then(|| self.join(b, &lanes.iter().map(|lane| lane.value).collect_vec()));
        let op = match (stored, length) {
            (Some(value), 1) => Store::build(b, value, buffer, indices).op(),
            (Some(value), _) => VStore::build(b, value, buffer, indices, None).op(),
            (None, 1) => Load::build(b, buffer, indices, &[], None).op(),
            (None, _) => {
                let ty = Type::vector(lanes.len(), b.ty(lanes[0].value));
                VLoad::build(b, buffer, indices, None, None, ty).op()
            }
        };
        if is_aligned && length > 1 && !self.is_private(b, buffer) {
            b.set_attr(op, ALIGNED_ATTR, Attr::unit());
        }
        b.results(op).first().copied().map_or(Vec::new(), |loaded| extract_all(b, loaded))
    }
}
