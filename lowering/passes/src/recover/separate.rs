//! Loop distribution: from any nest to perfect ones.

use super::independence::{Independence, independence};
use super::remove_dead_ops;
use itertools::Itertools;
use terrace_analysis::{accesses, conflicts};
use terrace_dialects::Shaped;
use terrace_dialects::tir::{Alloc, BufferType, For, Load, Store, perfect_nest, storage_of};
use terrace_ir::{Block, Body, Builder, Expr, Mapping, Op, Place, Set, Value};

/// The elements that a temporary may grow to by getting a copy for each iteration, unless a parameter has more.
const MAX_EXPANDED_SIZE: i64 = 1 << 22;

pub(super) fn innermost_body(ir: &Body, top: For) -> Block {
    perfect_nest(ir, top).pop().expect("it starts with the top").body(ir)
}

/// The body of a loop that holds loops.
#[derive(Default)]
struct Parts {
    temporaries: Vec<Alloc>,
    /// Ops that give the same values wherever in the loop they are repeated.
    repeatable: Vec<Op>,
    /// The rest, in order: each inner loop alone, and each run of other ops together.
    groups: Vec<Vec<Op>>,
}

/// Replaces a loop by perfect nests with fixed bounds. After `None`, the IR must be rolled back.
pub(super) fn separate(ir: &mut Body, each: For) -> Option<Vec<For>> {
    ir.operands(each.into()).is_empty().then_some(())?;
    let inner: Vec<For> = ir.ops(each.body(ir)).filter_map(|op| ir.cast(op)).collect();
    for &inner in &inner {
        separate(ir, inner)?;
    }
    if inner.is_empty() {
        return separate_stores(ir, each);
    } else if ir.only_op(each.body(ir)).is_some() {
        return Some(vec![each]);
    }
    let mut parts = Parts::of(ir, each)?;
    if parts.groups.len() > 1 || !parts.temporaries.is_empty() {
        matches!(independence(ir, each, each.into()), Independence::Proved | Independence::Assumed)
            .then_some(())?;
    }
    parts.spill(ir, each)?;
    for &temporary in &parts.temporaries {
        expand(ir, temporary, each)?;
    }
    let nests = parts.groups.iter().map(|group| wrap(ir, each, group, &parts.repeatable)).collect();
    ir.erase(each);
    Some(nests)
}

/// Cuts an innermost loop that both fills an array and accumulates into one loop for each. The second
/// reads back what the first has stored.
fn separate_stores(ir: &mut Body, each: For) -> Option<Vec<For>> {
    let (variable, stores) = (each.variable(ir), ir.all::<Store>(each.into()));
    let (fills, sums): (Vec<_>, Vec<_>) =
        stores.into_iter().partition(|&store| ir.index_operands(store.into()).contains(&variable));
    if fills.is_empty() || sums.is_empty() {
        return Some(vec![each]);
    }
    let mut mapping = Mapping::default();
    let second = Builder::after(ir, each).copy(each.into(), &mut mapping);
    let (second, mut reloads) = (ir.cast::<For>(second)?, Vec::new());
    for &fill in &fills {
        let copy = ir
            .cast::<Store>(mapping.op(fill.into())?)
            .filter(|&copy| ir.parent(copy.into()) == Some(second.into()))?;
        let (value, buffer, subscripts) = (copy.value(ir), copy.buffer(ir), copy.indices(ir));
        let is_computed =
            |value: Value| ir.defining_op(value).is_some_and(|op| ir.contains(second.into(), op));
        (!subscripts.iter().flat_map(Expr::vars).any(is_computed)).then_some(())?;
        let is_computed = is_computed(value);
        let later = std::iter::successors(ir.next(copy.into()), |&op| ir.next(op));
        let reads_back = |load: &Load| load.buffer(ir) == buffer && load.indices(ir) == subscripts;
        reloads.extend(later.flat_map(|op| ir.all::<Load>(op)).filter(reads_back).map(Op::from));
        if is_computed {
            let start = &mut Builder::new(ir, Place::Start(second.body(ir)), ir.loc(copy));
            let reload = Load::at(start, buffer, &subscripts);
            reloads.extend(ir.defining_op(reload));
            ir.replace_uses(value, reload);
        }
        ir.erase(copy);
    }
    sums.into_iter().for_each(|sum| ir.erase(sum));
    [each, second].into_iter().for_each(|each| remove_dead_ops(ir, each.into()));

    let [first_accesses, second_accesses] = [each, second].map(|each| accesses(ir, each.into()));
    let mut meetings = conflicts(ir, &first_accesses, &second_accesses, ir.root());
    let is_legal = meetings.all(|both| reloads.contains(&both.second.op))
        && fills.iter().map(|fill| storage_of(ir, fill.buffer(ir))).all_unique()
        && matches!(independence(ir, each, each.into()), Independence::Proved);
    is_legal.then(|| vec![each, second])
}

impl Parts {
    fn of(ir: &Body, each: For) -> Option<Parts> {
        let written: Set<_> =
            accesses(ir, each.into()).iter().filter(|it| it.writes).map(|it| it.storage(ir)).collect();
        let (mut parts, mut fixed) = (Parts::default(), Set::default());
        for op in ir.ops(each.body(ir)) {
            if let Some(alloc) = ir.cast(op) {
                parts.temporaries.push(alloc);
                continue;
            }
            let is_loop = ir.is::<For>(op);
            let makes_buffer = ir.results(op).iter().any(|&result| BufferType::is(ir.ty(result)));
            (is_loop || (ir.all::<For>(op).is_empty() && !makes_buffer)).then_some(())?;
            let is_repeatable = !is_loop
                && !ir.effects(op).writes
                && accesses(ir, op).iter().all(|access| !written.contains(&access.storage(ir)))
                && ir.free_values(op).iter().all(|value| !fixed.contains(value));
            if is_repeatable {
                parts.repeatable.push(op);
                continue;
            }
            fixed.extend(ir.results(op).iter().copied());
            match parts.groups.last_mut() {
                Some(group) if !is_loop && !ir.is::<For>(group[0]) => group.push(op),
                _ => parts.groups.push(vec![op]),
            }
        }
        Some(parts)
    }

    /// Sends each value that one group takes from another through a temporary.
    fn spill(&mut self, ir: &mut Body, each: For) -> Option<()> {
        for from in 0..self.groups.len() {
            for value in self.groups[from].iter().flat_map(|&op| ir.results(op)).copied().collect::<Vec<_>>()
            {
                let takes = |group: &[Op]| {
                    group.iter().any(|&op| ir.users(value).iter().any(|&user| ir.contains(op, user)))
                };
                let takers: Vec<_> =
                    (from + 1..self.groups.len()).filter(|&to| takes(&self.groups[to])).collect();
                if takers.is_empty() {
                    continue;
                }
                let (element, name) = (terrace_dialects::reads_as(ir.ty(value))?, ir.value_name(value));
                let last = *self.groups[from].last()?;
                let builder = &mut Builder::after(ir, last);
                let ty = BufferType::from(Shaped { shape: Vec::new(), element });
                let alloc = Alloc::build(&mut builder.at(Place::Start(each.body(builder))), ty.into());
                let buffer = alloc.buffer(builder);
                builder.set_value_name(buffer, name);
                self.temporaries.push(alloc);
                self.groups[from].push(Store::build(builder, value, buffer, &[]).into());
                takers.into_iter().for_each(|to| reload(ir, &mut self.groups[to], value, buffer));
            }
        }
        Some(())
    }
}

fn reload(ir: &mut Body, group: &mut Vec<Op>, value: Value, buffer: Value) {
    let nest = ir.cast::<For>(group[0]);
    let place = nest.map_or(Place::Before(group[0]), |nest| Place::Start(innermost_body(ir, nest)));
    let loaded = Load::at(&mut Builder::new(ir, place, ir.value_loc(value)), buffer, &[]);
    group.iter().for_each(|&op| ir.replace_uses_within(op, value, loaded));
    if nest.is_none() {
        group.insert(0, ir.defining_op(loaded).expect("it was just made"));
    }
}

/// Moves a temporary out of a loop, with a first axis for the iterations.
fn expand(ir: &mut Body, temporary: Alloc, each: For) -> Option<()> {
    let (buffer, variable) = (temporary.buffer(ir), each.variable(ir));
    let mut ty = BufferType::of_value(ir, buffer);
    ty.shape.insert(0, each.extent(ir));
    let size = |shape: &[Expr]| shape.iter().filter_map(Expr::as_constant).fold(1i64, i64::saturating_mul);
    let open_axes = |shape: &[Expr]| shape.iter().filter(|extent| extent.as_constant().is_none()).count();
    let parameters = ir.arguments(ir.entry()?).iter().filter_map(|&parameter| Shaped::of(ir.ty(parameter)));
    let most = parameters.clone().map(|shaped| size(&shaped.shape)).fold(MAX_EXPANDED_SIZE, i64::max);
    let most_open = parameters.map(|shaped| open_axes(&shaped.shape)).max().unwrap_or(0);
    (size(&ty.shape) <= most && open_axes(&ty.shape) <= most_open).then_some(())?;
    for user in ir.users(buffer) {
        (ir.is::<Load>(user) || ir.is::<Store>(user)).then_some(())?;
        let subscripts =
            [vec![Expr::from(variable) - each.lower(ir)], ir.index_field(user, "indices")].concat();
        ir.set_index_field(user, "indices", subscripts);
    }
    ir.set_type(buffer, ty.into());
    ir.insert(temporary.into(), Place::Before(each.into()));
    Some(())
}

/// Moves a group into a copy of the loop, and repeats what it needs at the start of its innermost body.
fn wrap(ir: &mut Body, each: For, group: &[Op], repeatable: &[Op]) -> For {
    let (variable, lower, upper) = (each.variable(ir), each.lower(ir), each.upper(ir));
    let name = ir.value_name(variable);
    let copy = For::empty(&mut Builder::before(ir, each), name, lower, upper);
    copy.set_assume_independent(ir, each.assume_independent(ir));
    group.iter().for_each(|&op| ir.insert(op, Place::End(copy.body(ir))));
    let start = Place::Start(innermost_body(ir, copy));
    for &op in repeatable.iter().rev() {
        let results = ir.results(op).to_vec();
        if results.iter().flat_map(|&result| ir.users(result)).any(|user| ir.contains(copy.into(), user)) {
            let repeat = ir.clone_op(op, &mut Mapping::default());
            ir.insert(repeat, start);
            for (old, new) in results.into_iter().zip(ir.results(repeat).to_vec()) {
                ir.replace_uses_within(copy.into(), old, new);
            }
        }
    }
    ir.replace_uses_within(copy.into(), variable, copy.variable(ir));
    copy
}
