//! Applying one step: its handles, its transaction, and the checks that follow every primitive.

use crate::directives::Carriers;
use crate::hardware::{Design, changes_results};
use terrace::__private::{Registered, interface_key};
use terrace::{
    Body, Change, Diagnostic, Dominance, Expr, Loc, Map, Name, Op, Result, Set, Value, bail, ensure, error,
};
use terrace_analysis::{check_block_claim, check_loop_claim};
use terrace_dialects::func::{Func, extent_bindings};
use terrace_dialects::tir::{Block, For};
use terrace_dialects::{sched, tile};

/// What a `sched` op does.
pub trait Primitive: Registered<{ interface_key("Primitive") }> {
    /// Rewrites `step.ir`, and returns the loop or block for each of the op's results.
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>>;
}

/// What a primitive works with.
pub struct Step<'a> {
    /// The function being scheduled.
    pub ir: &'a mut Body,
    /// The schedule, which holds the op.
    pub text: &'a Body,
    /// The op's place, where refusals point.
    pub loc: Loc,
    handles: &'a Map<Value, Op>,
    pub(crate) design: &'a mut Design,
}

impl Step<'_> {
    /// The loop or block that a handle stands for.
    pub fn op(&self, handle: Value) -> Op {
        self.handles[&handle]
    }

    /// The loop that a `!sched.loop` stands for.
    pub fn get_loop(&self, handle: Value) -> For {
        self.ir.cast(self.op(handle)).expect("the handle's type says that it is a loop")
    }

    /// The loops that handles stand for, which must all differ.
    pub fn distinct_loops(&self, handles: &[Value]) -> Result<Vec<For>> {
        let loops: Vec<_> = handles.iter().map(|&handle| self.get_loop(handle)).collect();
        match (1..loops.len()).find(|&position| loops[..position].contains(&loops[position])) {
            Some(twice) => {
                bail!(self.loc, "expected each loop once, found {} twice", self.show(loops[twice]))
            }
            None => Ok(loops),
        }
    }

    /// The block that a `!sched.block` stands for.
    pub fn block(&self, handle: Value) -> Block {
        self.ir.cast(self.op(handle)).expect("the handle's type says that it is a block")
    }

    /// A loop or block as messages name it: `%i` or `"dense"`.
    pub fn show(&self, op: impl Into<Op>) -> String {
        let (ir, op) = (&*self.ir, op.into());
        match (ir.cast::<For>(op), ir.cast::<Block>(op)) {
            (Some(each), _) => ir.show(&each.variable(ir)),
            (_, Some(block)) => format!("{:?}", block.name(ir)),
            _ => format!("`{}`", ir.name(op)),
        }
    }

    /// A refusal that also points at the op in the way.
    pub fn refuse(&self, message: String, culprit: impl Into<Op>) -> Diagnostic {
        let culprit = culprit.into();
        Diagnostic::error(self.loc, message)
            .with_note(self.ir.loc(culprit), format!("{} is here", self.show(culprit)))
    }

    /// Refuses an expression of the schedule's text that names an extent the function lacks.
    pub fn check_extents(&self, expr: &Expr) -> Result<()> {
        ensure!(expr.vars().is_empty(), self.loc, "expected extents and numbers, found a value");
        let bound = Func::of(self.ir).map(|function| extent_bindings(self.ir, function)).unwrap_or_default();
        match expr.extents().into_iter().find(|&name| bound.iter().all(|binding| binding.name != name)) {
            Some(name) => bail!(self.loc, "no parameter of the function binds the extent `{name}`"),
            None => Ok(()),
        }
    }
}

/// What the handles of a schedule stand for.
#[derive(Clone, Default)]
pub(crate) struct Handles {
    live: Map<Value, Op>,
    /// The step that erased what a handle stood for.
    consumed: Map<Value, Op>,
    names: Set<Name>,
    carriers: Carriers,
    pub(crate) design: Design,
}

impl Handles {
    pub(crate) fn get(&self, handle: Value) -> Option<Op> {
        self.live.get(&handle).copied()
    }

    /// A handle's name without the number that the printer adds to tell it from an earlier one. Steps
    /// derive names from loops and find loops by name, so a printed schedule must name them as it did.
    fn as_written(&self, name: Name) -> Name {
        let numbered = name.as_str().rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
        numbered.map(|(stem, _)| Name::from(stem)).filter(|stem| self.names.contains(stem)).unwrap_or(name)
    }

    /// Applies the op of `text` to `ir`, or refuses and leaves `ir` as it was.
    pub(crate) fn apply(&mut self, ir: &mut Body, text: &Body, op: Op) -> Result<()> {
        let (loc, name) = (text.loc(op), text.name(op));
        let Some(primitive) = text.interface::<dyn Primitive>(op) else {
            bail!(loc, "expected a schedule primitive, found `{name}`")
        };
        if let Some((handle, &consumer)) =
            text.operands(op).iter().find_map(|h| Some((h, self.consumed.get(h)?)))
        {
            let fault =
                error!(loc, "{} no longer exists: `{}` consumed it", text.show(handle), text.name(consumer));
            return Err(fault.with_note(text.loc(consumer), "consumed here"));
        }
        let (first_new, mut changes) = (ir.op_capacity(), Vec::new());
        let is_written = loc != text.loc(text.root());
        let directives = self.carriers.directives(ir);
        let mut design = self.design.clone();
        ir.log_changes(true);
        let outcome = ir.transaction(|ir| {
            let loops = text.operands(op).iter().filter_map(|handle| ir.cast::<For>(self.live[handle]));
            let kinds: Vec<_> = loops.map(|each| (each, each.kind(ir))).collect();
            let made =
                primitive.apply(&mut Step { ir, text, loc, handles: &self.live, design: &mut design })?;
            directives.check_kept(ir, loc)?;
            // What lowering has to say about a loop's kind belongs at the line that asked for it.
            for (each, kind) in kinds.into_iter().filter(|_| is_written) {
                if !ir.is_erased(each.op()) && each.kind(ir) != kind {
                    ir.set_loc(each.op(), loc);
                }
            }
            let (expected, found) = (made.len(), text.results(op).len());
            ensure!(expected == found, loc, "`{name}` gives {expected} results here, but {found} are named");
            ir.take_changes(&mut changes);
            recheck(ir, &changes).map_err(|fault| blame(fault, loc))?;
            design.check(ir, loc)?;
            Ok(made)
        });
        ir.log_changes(false);
        let made = outcome?;
        design.is_rearranged |= !changes.is_empty() && !changes_results(text, op);
        self.design = design;
        self.carriers.follow(&changes, first_new..ir.op_capacity());
        for (&handle, made) in text.results(op).iter().zip(made) {
            debug_assert_eq!(ir.is::<For>(made), text.ty(handle) == sched::r#loop());
            if let Some(each) = ir.cast::<For>(made).filter(|_| made.index() >= first_new)
                && let Some(wish) = text.value_name(handle).filter(|wish| !wish.starts_with(char::is_numeric))
            {
                ir.set_value_name(each.variable(ir), self.as_written(wish));
            }
            self.names.extend(text.value_name(handle));
            self.live.insert(handle, made);
        }
        if changes.iter().any(|change| matches!(change, Change::Erased(_))) {
            self.consumed.extend(
                self.live.extract_if(|_, target| ir.is_erased(*target)).map(|(handle, _)| (handle, op)),
            );
        }
        Ok(())
    }
}

/// What an earlier step or the input established must still hold around and inside all that changed.
fn recheck(ir: &Body, changes: &[Change]) -> Result<()> {
    let (mut tops, mut seen, mut dominance) = (Set::default(), Set::default(), Dominance::default());
    for change in changes {
        let (Change::Inserted(op) | Change::Modified(op)) = *change else { continue };
        if ir.is_erased(op) || !ir.contains(ir.root(), op) || !tops.insert(op) {
            continue;
        }
        // Storage that has moved out of a loop is now shared by its iterations.
        let users = ir.results(op).iter().flat_map(|&result| ir.users(result));
        let around = users.flat_map(|user| ir.ancestors(user).chain([user])).chain(ir.ancestors(op));
        for op in around.chain(ir.pre_order(op)).filter(|&op| seen.insert(op)) {
            if let Some(&late) = ir.operands(op).iter().find(|&&value| !dominance.reaches(ir, value, op)) {
                let fault = error!(ir.loc(op), "{} would be needed where it is not known", ir.show(&late));
                return Err(fault.with_note(ir.value_loc(late), "it is defined here"));
            }
            if let Some(each) = ir.cast::<For>(op) {
                check_loop_claim(ir, each)?;
            } else if let Some(block) = ir.cast::<Block>(op).filter(|block| block.init(ir).is_some()) {
                block.init_plan(ir, None)?;
            }
            tile::check_form(ir, op)?;
        }
    }
    Ok(())
}

fn blame(fault: Diagnostic, step: Loc) -> Diagnostic {
    let moved = error!(step, "after this step, {}", fault.message());
    fault.notes().iter().fold(moved, |moved, (loc, note)| moved.with_note(*loc, note))
}

/// A block's claim covers its own loops, which steps may add to or make too hard to reason about.
/// Where it can no longer be proved, its spatial axes become ordered ones, which claim nothing.
pub(crate) fn drop_unproved_claims(ir: &mut Body) {
    for block in ir.all::<Block>(ir.root()).into_iter().rev() {
        if check_block_claim(ir, block).is_ok() {
            continue;
        }
        let (body, spatial) = (block.body(ir), block.spatial(ir));
        for _ in &spatial {
            let old = block.variables(ir)[0];
            let new = ir.add_argument(body, ir.ty(old), ir.value_loc(old));
            ir.set_value_name(new, ir.value_name(old));
            ir.replace_uses(old, new);
            ir.remove_argument(body, 0);
        }
        block.set_ordered(ir, &[block.ordered(ir), spatial].concat());
        block.set_spatial(ir, &[]);
    }
}
