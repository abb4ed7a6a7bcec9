//! Matching a tile against the description of an intrinsic.

use super::Operand;
use super::tile::Tile;
use itertools::Itertools;
use terrace::syntax::Parameter;
use terrace::{Body, Cond, Expr, Map, Op, Set, Traits, Value};
use terrace_analysis::{Access, Facts, accesses, conflicts};
use terrace_dialects::func::Func;
use terrace_dialects::tir::{Load, Store};

/// What differs, and where.
pub(super) struct Mismatch {
    pub(super) reason: String,
    /// In the description.
    pub(super) expected: Op,
    /// In the tile.
    pub(super) found: Op,
    /// How much had matched by then. Of two ways to fail, the later says more.
    progress: usize,
}

/// A value of the description and the value of the tile that must equal it, with their users.
#[derive(Clone, Copy)]
struct Goal {
    values: (Value, Value),
    users: (Op, Op),
}

/// A match in the making. It is cloned to try both orders of a commutative op.
#[derive(Clone)]
struct Attempt<'a> {
    description: &'a Tile<'a>,
    tile: &'a Tile<'a>,
    pending: Vec<Goal>,
    seen: Set<(Value, Value)>,
    /// For each parameter, the placements that suit all its accesses so far.
    placements: Map<Value, Vec<Operand>>,
    /// The accesses of the description, each with the tile's.
    paired: Vec<(Op, Op)>,
    /// How many pairs of ops have had the same name.
    progress: usize,
}

/// The operand for each parameter, if the tile computes what the description does.
pub(super) fn operands(description: &Tile<'_>, tile: &Tile<'_>) -> Result<Vec<Operand>, Mismatch> {
    let (pending, seen, placements, paired) = Default::default();
    let mut attempt = Attempt { description, tile, pending, seen, placements, paired, progress: 0 };
    attempt.compare_loops()?;
    attempt.compare_stores()?;
    attempt.finish()
}

fn buffer_of(ir: &Body, access: Op) -> Value {
    ir.cast::<Store>(access).map_or(ir.operands(access)[0], |store| store.buffer(ir))
}

/// As in `%x[%i + 1]`.
fn show_access(tile: &Tile<'_>, access: Op) -> String {
    format!("{}[{}]", tile.ir.show(&buffer_of(tile.ir, access)), tile.ir.show(&tile.indices(access)))
}

impl Attempt<'_> {
    fn fail<T>(&self, (expected, found): (Op, Op), reason: String) -> Result<T, Mismatch> {
        Err(Mismatch { reason, expected, found, progress: self.progress })
    }

    fn compare_loops(&self) -> Result<(), Mismatch> {
        let (model, ir) = (self.description.ir, self.tile.ir);
        let [expected, found] = [self.description, self.tile].map(|nest| nest.loops.len());
        if expected != found {
            let reason = format!("expected a nest of depth {expected}, found one of depth {found}");
            return self.fail((self.description.top, self.tile.top), reason);
        }
        for (wanted, each) in self.description.loops.iter().zip(&self.tile.loops) {
            let (expected, found) = (wanted.extent(model), self.tile.resolve(&each.extent(ir)));
            if !Facts::at(ir, each.op()).proves(&Cond::equal(&found, &expected)) {
                let (name, found) = (ir.show(&each.variable(ir)), ir.show(&found));
                let reason = format!("expected an extent of {expected}, but {name} has {found}");
                return self.fail((wanted.op(), each.op()), reason);
            }
        }
        Ok(())
    }

    fn compare_stores(&mut self) -> Result<(), Mismatch> {
        let (model, ir) = (self.description.ir, self.tile.ir);
        let (wanted, stores) = (self.description.stores(), self.tile.stores());
        if wanted.len() != stores.len() {
            let reason = format!("expected {} stores, found {}", wanted.len(), stores.len());
            return self.fail((self.description.top, self.tile.top), reason);
        }
        for (wanted, store) in wanted.into_iter().zip(stores) {
            let users = (wanted.op(), store.op());
            self.place(users)?;
            self.pending.push(Goal { values: (wanted.value(model), store.value(ir)), users });
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<Operand>, Mismatch> {
        let (model, ir) = (self.description.ir, self.tile.ir);
        while let Some(goal) = self.pending.pop() {
            let Some(users @ (wanted, op)) = self.compare_values(goal)? else { continue };
            let (expected, found) = (model.operands(wanted), ir.operands(op));
            let goal = |(&a, &b): (&Value, &Value)| Goal { values: (a, b), users };
            let swapped = (ir.has(op, Traits::COMMUTATIVE) && found.len() == 2).then(|| self.clone());
            self.pending.extend(expected.iter().zip(found).map(goal).rev());
            if let Some(mut swapped) = swapped {
                swapped.pending.extend(expected.iter().zip(found.iter().rev()).map(goal).rev());
                return self.finish().or_else(|first| {
                    swapped
                        .finish()
                        .map_err(|second| if second.progress > first.progress { second } else { first })
                });
            }
        }
        self.check_aliasing()?;
        let parameters = Func::of(model).expect("a function").parameters(model);
        let operand = |parameter: &Value| match self.placements.get(parameter) {
            Some(placements) => Ok(placements[0].clone()),
            None => {
                let reason = format!("its description does not use {}", model.show(parameter));
                self.fail((self.description.top, self.tile.top), reason)
            }
        };
        parameters.iter().map(operand).collect()
    }

    /// Returns the two defining ops if their operands are yet to be compared.
    fn compare_values(&mut self, goal: Goal) -> Result<Option<(Op, Op)>, Mismatch> {
        let (model, ir, (expected, found)) = (self.description.ir, self.tile.ir, goal.values);
        if !self.seen.insert(goal.values) {
            return Ok(None);
        }
        let (expected_type, found_type) = (model.ty(expected), ir.ty(found));
        if expected_type != found_type {
            return self.fail(
                goal.users,
                format!("expected an operand of type {expected_type}, found {found_type}"),
            );
        }
        let Some(wanted) = model.defining_op(expected) else {
            let index = self.in_tile(&self.description.resolve(&expected.into()));
            if index == self.tile.resolve(&found.into()) {
                return Ok(None);
            }
            return self.fail(goal.users, format!("expected {}, found {}", ir.show(&index), ir.show(&found)));
        };
        let name = model.name(wanted);
        let Some(op) = ir.defining_op(found) else {
            return self
                .fail((wanted, goal.users.1), format!("expected `{name}`, found {}", ir.show(&found)));
        };
        let both = (wanted, op);
        if ir.name(op) != name {
            return self.fail(both, format!("expected `{name}`, found `{}`", ir.name(op)));
        }
        self.progress += 1;
        if let Some(load) = ir.cast::<Load>(op) {
            return self.compare_loads(wanted, load).map(|()| None);
        }
        // Integers wrap whatever their flags promise, and `fastmath` is compared below.
        let form = |ir: &Body, op: Op, result: Value| {
            let attrs = ir.attrs(op).with("fastmath", None).with("overflowFlags", None);
            (attrs, ir.operands(op).len(), ir.results(op).iter().position(|&other| other == result))
        };
        if form(model, wanted, expected) != form(ir, op, found) || !ir.regions(op).is_empty() {
            return self.fail(both, format!("the two `{name}` differ in their attributes"));
        }
        let missing = self.description.fastmath(wanted) - self.tile.fastmath(op);
        if !missing.is_empty() {
            let mut flags = String::new();
            missing.print(&mut flags);
            let reason =
                format!("it rounds differently, so `{name}` needs fastmath<{flags}> or a declared reduction");
            return self.fail(both, reason);
        }
        Ok(Some(both))
    }

    fn compare_loads(&mut self, wanted: Op, load: Load) -> Result<(), Mismatch> {
        let (model, ir, both) = (self.description.ir, self.tile.ir, (wanted, load.op()));
        let (shown, facts) = (show_access(self.tile, load.op()), Facts::at(ir, load.op()));
        if !self.tile.accesses.contains(&load.op()) {
            return self.fail(both, format!("{shown} is read outside the tile"));
        }
        if let Some(cond) = load.guard(ir).iter().find(|cond| !facts.proves(cond)) {
            return self.fail(both, format!("{shown} is read only where {}", ir.show(cond)));
        }
        let is_written =
            self.description.stores().iter().any(|s| s.buffer(model) == buffer_of(model, wanted));
        if is_written && self.description.stores_before(wanted) != self.tile.stores_before(load.op()) {
            return self.fail(both, format!("{shown} is read on the other side of a store"));
        }
        self.place(both)
    }

    /// An index of the description, in terms of the tile's loops.
    fn in_tile(&self, index: &Expr) -> Expr {
        let (model, ir) = (self.description.ir, self.tile.ir);
        index.substitute(|value| {
            let mut loops = self.description.loops.iter().zip(&self.tile.loops);
            let (wanted, each) = loops.find(|(wanted, _)| wanted.variable(model) == value)?;
            Some(wanted.lower(model) + each.variable(ir) - self.tile.resolve(&each.lower(ir)))
        })
    }

    /// Keeps the placements of a parameter under which the two accesses touch the same element.
    fn place(&mut self, both @ (wanted, access): (Op, Op)) -> Result<(), Mismatch> {
        let (parameter, buffer) = (buffer_of(self.description.ir, wanted), buffer_of(self.tile.ir, access));
        let offsets: Vec<_> =
            self.description.indices(wanted).iter().map(|index| self.in_tile(index)).collect();
        let (indices, mut placements) = (self.tile.indices(access), Vec::new());
        // Later axes are tried first, since they are the more likely to be contiguous.
        for mut axes in (0..indices.len()).rev().permutations(offsets.len()) {
            axes.reverse();
            let mut base = indices.clone();
            axes.iter().zip(&offsets).for_each(|(&axis, offset)| base[axis] = &base[axis] - offset);
            if !base.iter().any(|first| self.tile.varies(first)) && !self.tile.varies(&buffer.into()) {
                placements.push(Operand { buffer, base, axes });
            }
        }
        let [expected, found] = [show_access(self.description, wanted), show_access(self.tile, access)];
        if placements.is_empty() {
            return self.fail(both, format!("expected {expected} from a fixed base, found {found}"));
        }
        if let Some(earlier) = self.placements.get(&parameter) {
            placements.retain(|new| earlier.contains(new));
        }
        if placements.is_empty() {
            let name = self.description.ir.show(&parameter);
            return self
                .fail(both, format!("{found} cannot be {expected}, as {name} already lies elsewhere"));
        }
        self.placements.insert(parameter, placements);
        self.paired.push(both);
        Ok(())
    }

    /// The intrinsic may order its accesses freely, as its parameters overlap in nothing written.
    fn check_aliasing(&self) -> Result<(), Mismatch> {
        let (model, ir) = (self.description.ir, self.tile.ir);
        let all: Vec<(Op, Vec<Access>)> =
            self.paired.iter().map(|&(wanted, op)| (wanted, accesses(ir, op))).collect();
        for ((one, first), (other, second)) in all.iter().tuple_combinations() {
            if buffer_of(model, *one) != buffer_of(model, *other)
                && conflicts(ir, first, second, self.tile.top).any(|both| both.is_possible(&[]))
            {
                let [one_name, other_name] = [one, other].map(|&op| model.show(&buffer_of(model, op)));
                let [first_text, second_text] = [first, second].map(|access| access[0].describe(ir));
                let reason =
                    format!("{one_name} and {other_name} may overlap: {first_text}, and {second_text}");
                return self.fail((*other, second[0].op), reason);
            }
        }
        Ok(())
    }
}
