//! A block seen with its own loops, as something that can be moved or given new loops.

use crate::Step;
use crate::checks::check_asserts_nothing;
use crate::nest::{build_loops, check_serial, derived_name, restrict, variables};
use terrace::{Body, Builder, Cond, Expr, Op, Place, Result, Value};
use terrace_analysis::{
    Access, Coverage, Facts, Span, accesses, check_block_claim, coverage, own_nest, updates,
};
use terrace_dialects::tir::{self, AxisKind, Block, For};

pub(crate) struct Stage {
    pub(crate) block: Block,
    /// The outermost of `loops`, or else the block.
    pub(crate) top: Op,
    pub(crate) loops: Vec<For>,
    pub(crate) coverage: Coverage,
}

impl Stage {
    /// Refuses a block that would not compute the same under other loops.
    pub(crate) fn of(step: &Step<'_>, block: Block) -> Result<Stage> {
        let (ir, name) = (&*step.ir, step.show(block));
        let (top, loops) = own_nest(ir, block);
        let refuse =
            |reason: &str| Err(step.refuse(format!("cannot give {name} new loops: {reason}"), block));
        loops.iter().try_for_each(|&each| check_serial(step, each))?;
        if uses_own_loops(ir, block, top) {
            return refuse("its body uses a loop variable directly");
        }
        if !block.ordered(ir).is_empty() {
            return refuse("it has ordered axes");
        }
        // The claim was checked over the loops that the block had to itself then.
        if check_block_claim(ir, block).is_err() {
            return refuse("its instances may depend on one another");
        }
        let reduce = block.reduce(ir);
        if reduce.iter().flat_map(Expr::vars).any(|value| !ir.is_defined_inside(value, top)) {
            return refuse("its reduce loops hold other blocks too");
        }
        let in_order = variables(ir, &loops).into_iter().filter(|variable| reduce.contains(variable));
        if !reduce.is_empty() && updates(ir, block).is_none() && !in_order.eq(reduce.clone()) {
            return refuse("its reduction must keep its order");
        }
        match coverage(ir, block, &loops) {
            Some(coverage) => Ok(Stage { block, top, loops, coverage }),
            None => refuse("the points that it runs do not form a box"),
        }
    }

    /// Gives the block one new loop for each axis, at `place`. It then runs those of its points
    /// that lie in `spans`, where an axis has one.
    pub(crate) fn rebuild(
        &self,
        ir: &mut Body,
        place: Place,
        spans: &[Option<Span>],
        extra: &[Cond],
    ) -> Vec<For> {
        let (mut axes, facts) = (self.block.axes(ir), Facts::within(ir, ir.resolve(place).0));
        let ranges =
            self.coverage.ranges.iter().zip(spans).map(|(own, span)| narrowed(own, span.as_ref(), &facts));
        let (firsts, counts): (Vec<_>, Vec<_>) = ranges.unzip();
        let names: Vec<_> = axes.iter().map(|axis| loop_name(ir, axis.variable)).collect();
        let (loops, inside) =
            build_loops(&mut Builder::new(ir, place, ir.loc(self.block)), names.into_iter().zip(counts));
        let point: Vec<_> =
            firsts.iter().zip(variables(ir, &loops)).map(|(first, offset)| first + offset).collect();
        ir.insert(self.block.op(), inside);
        axes.iter_mut().zip(&point).for_each(|(axis, at)| axis.binding = at.clone());
        self.block.set_axes(ir, &axes);
        self.block.set_guard(ir, &[]);
        let own = self.coverage.contains(self.block.variables(ir), &point);
        let wanted =
            spans.iter().zip(&point).flat_map(|(span, at)| span.iter().flat_map(|span| span.contains(at)));
        restrict(ir, self.block, extra.iter().cloned().chain(own).chain(wanted).collect::<Vec<_>>());
        if let Some(&old) = self.loops.first() {
            ir.erase(old);
        }
        loops
    }
}

/// The first value and the count of a loop that covers `span` within the range `own`. The count
/// uses no variable, so that the loop can be split and reordered freely.
pub(crate) fn narrowed(own: &(Expr, Expr), span: Option<&Span>, facts: &Facts) -> (Expr, Expr) {
    let sized = span.and_then(|span| Some((span.first.clone(), span.size(facts)?)));
    sized.filter(|(_, size)| !facts.proves(&Cond::ge(size, &own.1))).unwrap_or_else(|| own.clone())
}

/// The name for the loop of a block's variable: `%i` for `%vi`.
pub(crate) fn loop_name(ir: &Body, variable: Value) -> terrace::Name {
    let name = derived_name(ir, variable, "ax", "");
    name.strip_prefix('v').filter(|rest| rest.starts_with(char::is_alphabetic)).map_or(name, Into::into)
}

/// Whether the block's body, rather than only its bindings, uses a value defined inside `top`.
pub(crate) fn uses_own_loops(ir: &Body, block: Block, top: Op) -> bool {
    let used = ir.ops(block.body(ir)).flat_map(|op| ir.free_values(op));
    used.into_iter().any(|value| ir.is_defined_inside(value, top) && !ir.is_defined_inside(value, block.op()))
}

/// A buffer that a block writes at exactly its own point.
pub(crate) struct Output {
    pub(crate) buffer: Value,
    /// For each axis of the buffer, the position of the block's axis that indexes it.
    pub(crate) axes: Vec<usize>,
    /// The last, if there are several.
    pub(crate) store: tir::Store,
}

/// The outputs of a block whose every instance defines its own elements from other buffers, so
/// that running it again, or for fewer points, changes no element that it writes.
pub(crate) fn outputs(step: &Step<'_>, block: Block) -> Result<Vec<Output>> {
    check_asserts_nothing(step, block)?;
    let (ir, all) = (&*step.ir, accesses(step.ir, block.op()));
    let spatial: Vec<_> =
        block.axes(ir).iter().filter(|a| a.kind == AxisKind::Spatial).map(|a| a.variable).collect();
    let refuse =
        |access: &Access, reason: &str| step.refuse(format!("{}, {reason}", access.describe(ir)), access.op);
    let mut found: Vec<Output> = Vec::new();
    for write in all.iter().filter(|access| access.writes && !access.is_in_init(ir)) {
        let store = ir.cast::<tir::Store>(write.op).filter(|store| ir.parent(store.op()) == Some(block.op()));
        let position = |index: &Expr| spatial.iter().position(|&variable| index.as_var() == Some(variable));
        let axes = store.and_then(|store| store.indices(ir).iter().map(position).collect::<Option<Vec<_>>>());
        let is_complete =
            |axes: &Vec<usize>| axes.len() == spatial.len() && (0..axes.len()).all(|at| axes.contains(&at));
        let (Some(store), Some(axes)) = (store, axes.filter(is_complete)) else {
            return Err(refuse(write, "but only a store indexed by exactly the spatial axes will do"));
        };
        found.retain(|earlier| earlier.buffer != store.buffer(ir));
        found.push(Output { buffer: store.buffer(ir), axes, store });
    }
    for access in &all {
        let Some(output) =
            found.iter().find(|output| Some(tir::storage_of(ir, output.buffer)) == access.storage(ir))
        else {
            if access.writes {
                return Err(refuse(access, "which its body does not write"));
            }
            continue;
        };
        let own = all.iter().find(|own| own.op == output.store.op()).expect("found above");
        let is_start = |other: &Access| other.writes && other.is_in_init(ir) && other.buffer == own.buffer;
        let is_started = all.iter().any(is_start) && !access.is_in_init(ir);
        if (access.buffer, &access.indices) != (own.buffer, &own.indices) || !(access.writes || is_started) {
            return Err(refuse(access, "so it depends on what that buffer held before"));
        }
    }
    if found.is_empty() {
        return Err(step.refuse(format!("{} writes nothing", step.show(block)), block));
    }
    Ok(found)
}

/// The allocation of a buffer that nothing outside the function sees, and that is only loaded
/// from and stored to.
pub(crate) fn temporary(step: &Step<'_>, buffer: Value) -> Result<tir::Alloc> {
    let (ir, name) = (&*step.ir, step.ir.show(&buffer));
    let Some(alloc) = ir.defined_by::<tir::Alloc>(buffer) else {
        let fault = terrace::error!(step.loc, "expected a temporary, but {name} is not one; cache it first");
        let what = if ir.defining_op(buffer).is_none() {
            "a parameter or a result of the function"
        } else {
            "defined here"
        };
        return Err(fault.with_note(ir.value_loc(buffer), format!("{name} is {what}")));
    };
    match ir.users(buffer).into_iter().find(|&user| !ir.is::<tir::Load>(user) && !ir.is::<tir::Store>(user)) {
        Some(user) => Err(step.refuse(format!("expected only loads and stores of {name}"), user)),
        None => Ok(alloc),
    }
}

/// The loads of a temporary outside the block, which must be its only writer.
pub(crate) fn outside_loads(step: &Step<'_>, block: Block, buffer: Value) -> Result<Vec<tir::Load>> {
    let ir = &*step.ir;
    temporary(step, buffer)?;
    let load = |user: Op| {
        let other = ir.enclosing::<Block>(user).map_or(user, Op::from);
        let message = || format!("expected only {} to write {}", step.show(block), ir.show(&buffer));
        ir.cast(user).ok_or_else(|| step.refuse(message(), other))
    };
    ir.users(buffer).into_iter().filter(|&user| !ir.contains(block.op(), user)).map(load).collect()
}

/// The block's accesses to buffers that it does not write.
pub(crate) fn inputs(ir: &Body, block: Block) -> Vec<Access> {
    let all = accesses(ir, block.op());
    let is_written =
        |read: &&Access| all.iter().any(|write| write.writes && write.storage(ir) == read.storage(ir));
    all.iter().filter(|read| !is_written(read)).cloned().collect()
}
