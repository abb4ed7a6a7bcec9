//! The checks on input that need more than an op's own structure: provable stray accesses, and
//! claims of independence.

use crate::facts::conditions_inside;
use crate::{Access, Facts, accesses, claim_conflict, conflicts, own_nest, resolve, variable_range};
use terrace_dialects::func::Func;
use terrace_dialects::{Shaped, te, tir};
use terrace_ir::{Body, Cond, Diagnostic, Expr, MAX_INDEX_ATOMS, Name, Op, Result, Value, error};

/// Checks every function of a verified module.
pub fn check(module: &Body) -> Result<(), Vec<Diagnostic>> {
    let mut faults = check_function(module);
    let symbols = std::sync::LazyLock::new(|| terrace_ir::Symbols::new(module));
    faults.extend(module.check_nested(|body| {
        [check(body).err().unwrap_or_default(), crate::dataflow::check_hardware(body, &symbols)].concat()
    }));
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// Verifies and checks what an importer has made, and refuses indices that our text could not hold.
pub fn check_imported(module: &Body) -> Result<(), Vec<Diagnostic>> {
    for (_, ir) in module.nested_bodies() {
        let is_large = |index: &Expr| index.size(MAX_INDEX_ATOMS + 1) > MAX_INDEX_ATOMS;
        if let Some(op) = ir.pre_order(ir.root()).find(|&op| ir.indices(op).iter().any(is_large)) {
            let fault = error!(
                ir.loc(op),
                "multiplied out, an index here is past the limit of {MAX_INDEX_ATOMS} factors"
            );
            return Err(vec![fault]);
        }
    }
    terrace_ir::verify(module)?;
    check(module)
}

/// The faults of one verified function.
fn check_function(ir: &Body) -> Vec<Diagnostic> {
    let fault = |op: Op| {
        if let Some(each) = ir.cast::<tir::For>(op) {
            let hint = "if they are, mark the loop `assume_independent`";
            check_loop_claim(ir, each).err().map(|fault| fault.with_note(terrace_ir::Loc::UNKNOWN, hint))
        } else if let Some(block) = ir.cast::<tir::Block>(op) {
            check_block_claim(ir, block).err()
        } else {
            stray_op(ir, op)
        }
    };
    Func::of(ir).map_or_else(Vec::new, |function| ir.pre_order(function.op()).filter_map(fault).collect())
}

/// Refuses an access that is provably out of range once the function's extents have these values.
pub fn check_accesses_at(function: &Body, extents: &[(Name, i64)]) -> Result<()> {
    let (mut ir, root) = (function.clone(), function.root());
    let value = |name: Name| extents.iter().find(|(known, _)| *known == name).map(|&(_, value)| value.into());
    ir.substitute_extents(root, &value);
    let values = extents.iter().map(|(name, value)| format!("{name} = {value}"));
    let fault = ir.pre_order(root).find_map(|op| stray_op(&ir, op));
    let context = format!("with {}", itertools::join(values, ", "));
    fault.map_or(Ok(()), |fault| Err(fault.with_note(terrace_ir::Loc::UNKNOWN, context)))
}

fn stray_op(ir: &Body, op: Op) -> Option<Diagnostic> {
    let is_element = ir.is::<tir::Load>(op) || ir.is::<tir::Store>(op) || ir.is::<te::Read>(op);
    (is_element || is_whole_vector(ir, op)).then(|| stray_access(ir, &accesses(ir, op)[0]))?
}

fn is_whole_vector(ir: &Body, op: Op) -> bool {
    let mask = ir.cast::<tir::VLoad>(op).map(|load| load.mask(ir));
    mask.or(ir.cast::<tir::VStore>(op).map(|store| store.mask(ir))) == Some(None)
}

/// Refuses a concurrent loop whose iterations cannot be proved independent.
pub fn check_loop_claim(ir: &Body, each: tir::For) -> Result<()> {
    if !each.kind(ir).is_concurrent() || each.assume_independent(ir) {
        return Ok(());
    }
    let (kind, variable) = (each.kind(ir), ir.show(&each.variable(ir)));
    let message = format!("cannot prove that the iterations of the {kind} loop {variable} are independent");
    claim_conflict(ir, each, kind, ir.loc(each), &message).map_or(Ok(()), Err)
}

/// Refuses a block if two instances within its own loops may differ in a spatial axis and conflict.
pub fn check_block_claim(ir: &Body, block: tir::Block) -> Result<()> {
    let all = if block.assume_independent(ir) { Vec::new() } else { accesses(ir, block.op()) };
    if has_own_elements(ir, block, &all) {
        return Ok(());
    }
    let axes = block.axes(ir).into_iter().filter(|axis| axis.kind == tir::AxisKind::Spatial);
    let axes: Vec<_> = axes.map(|axis| (axis.variable, resolve(ir, &axis.binding))).collect();
    for both in conflicts(ir, &all, &all, own_nest(ir, block).0) {
        if let Some((axis, _)) = axes.iter().find(|(_, at)| both.is_possible_along(at)) {
            let (name, axis) = (block.name(ir), ir.show(axis));
            let message =
                format!("cannot prove that instances of {name:?} that differ in {axis} are independent");
            let hint = "make the axis `reduce` or `ordered`, or mark the block `assume_independent`";
            return Err(both.refuse(ir.loc(block), &message).with_note(terrace_ir::Loc::UNKNOWN, hint));
        }
    }
    Ok(())
}

/// Whether all that the block writes is only touched at one subscript, which lists every spatial
/// axis. Its claim then holds under any loops.
fn has_own_elements(ir: &Body, block: tir::Block, all: &[Access]) -> bool {
    let spatial = &block.variables(ir)[..block.spatial(ir).len()];
    let subscript = |access: &Access| {
        let is_scalar = ir.is::<tir::Load>(access.op) || ir.is::<tir::Store>(access.op);
        is_scalar.then(|| (access.buffer, ir.index_field(access.op, "indices")))
    };
    all.iter().filter(|access| access.writes).all(|write| {
        let own = subscript(write);
        let lists = |&axis: &Value| own.as_ref().is_some_and(|(_, at)| at.contains(&axis.into()));
        let mut others = all.iter().filter(|other| other.storage(ir) == write.storage(ir));
        let is_fixed = write.buffer.is_some_and(|buffer| crate::origin(ir, buffer).vars().is_empty());
        is_fixed && spatial.iter().all(lists) && others.all(|other| subscript(other) == own)
    })
}

/// The variables around an access, innermost first, and the guards that it is under. `None` if
/// whether it runs depends on data.
pub(crate) fn exact_domain(ir: &Body, access: &Access) -> Option<(Vec<Value>, Vec<Cond>)> {
    let (mut variables, mut guards) = (Vec::new(), access.guard.clone());
    for block in std::iter::successors(ir.block_of(access.op), |&block| ir.block_of(ir.owner(block)?)) {
        let owner = ir.owner(block)?;
        if let Some(branch) = ir.cast::<tir::If>(owner) {
            let is_exact =
                branch.condition(ir).is_none() && (branch.then(ir) == block || branch.guard(ir).len() == 1);
            guards.extend(is_exact.then(|| conditions_inside(ir, block))?);
        } else if ir.is::<tir::Block>(owner) {
            guards.extend(conditions_inside(ir, block));
        } else if ir.is::<tir::For>(owner) || ir.is::<te::Compute>(owner) || ir.is::<te::Scan>(owner) {
            variables.extend(ir.arguments(block).iter().rev().filter(|&&value| ir.ty(value).is_index()));
        } else if !ir.is::<tir::Init>(owner) && Some(block) != ir.entry() {
            return None;
        }
    }
    Some((variables, guards))
}

/// An index at the corner of the domain where it is greatest or least, with what must hold for the
/// loops to reach that corner and for the guards to let the access happen there.
fn corner(
    ir: &Body,
    index: &Expr,
    domain: &(Vec<Value>, Vec<Cond>),
    upper: bool,
) -> Option<(Expr, Vec<Cond>, Vec<Cond>)> {
    let (mut index, mut reached, mut guards) = (index.clone(), Vec::<Cond>::new(), domain.1.clone());
    for &variable in &domain.0 {
        let (first, end) = variable_range(ir, variable)?;
        let falls =
            index.linear_in(variable).is_some_and(|(slope, _)| Facts::default().proves(&Cond::lt(slope, 0)));
        let value = if falls == upper { first.clone() } else { &end - 1 };
        index = index.with(variable, &value);
        reached
            .iter_mut()
            .chain(&mut guards)
            .for_each(|cond| *cond = cond.map(|expr| expr.with(variable, &value)));
        // Most say nothing new, and would make a deep nest take quadratic time.
        let runs = Cond::lt(first, end);
        if runs.as_constant() != Some(true) && !reached.contains(&runs) {
            reached.push(runs);
        }
    }
    Some((index, reached, guards))
}

/// An error if the access goes out of range whenever its loops run at all.
fn stray_access(ir: &Body, access: &Access) -> Option<Diagnostic> {
    let (buffer, domain) = (access.buffer?, exact_domain(ir, access)?);
    let shape = Shaped::of(ir.ty(buffer))?.shape;
    for (axis, (index, extent)) in access.indices.as_ref()?.iter().zip(&shape).enumerate() {
        let reach = if axis + 1 == shape.len() { access.lanes - 1 } else { 0 };
        let [low, high] = [false, true].map(|upper| corner(ir, index, &domain, upper));
        let (low, high) = (low?, high?);
        let (least, greatest) = (low.0.clone(), &high.0 + reach);
        for ((_, reached, guards), outside) in
            [(low, Cond::lt(&least, 0)), (high, Cond::ge(&greatest, extent))]
        {
            if outside.as_constant() == Some(false) {
                continue;
            }
            let facts = Facts::within(ir, ir.entry()?).with(&reached);
            if [&outside].into_iter().chain(&guards).all(|cond| facts.proves(cond)) && facts.has_example() {
                let [index, least, greatest, extent] =
                    [index, &least, &greatest, extent].map(|expr| ir.show(expr));
                let what = if least == greatest {
                    format!("is {least}")
                } else {
                    format!("runs from {least} to {greatest}")
                };
                let name = ir.show(&buffer);
                let fault = error!(
                    ir.loc(access.op),
                    "index out of range: `{index}` {what}, but axis {axis} of {name} has {extent} elements"
                );
                return Some(
                    fault.with_note(ir.value_loc(buffer), format!("{name} has type {}", ir.ty(buffer))),
                );
            }
        }
    }
    None
}
