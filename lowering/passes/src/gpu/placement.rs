//! Where each temporary of a kernel lives: in its thread, in its block's shared memory, or in main memory.

use super::gpu_of;
use super::layout::Layout;
use super::private::{Part, foreign_read};
use super::storage::{add_axis, scope_of, set_scope};
use itertools::Itertools;
use terrace_analysis::{Facts, accesses};
use terrace_dialects::bytes_of;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, BufferType, For, Scope, users_of_storage};
use terrace_ir::{Body, Diagnostic, Expr, Place, Result, Set, Severity, Value, bail};
use terrace_rewrite::PassContext;

/// The most that a thread keeps of one buffer that is declared local, and of any other.
const MAX_LOCAL_BYTES: i64 = 16 << 10;
const MAX_UNDECLARED_BYTES: i64 = 1 << 10;

/// Leaves each buffer with the scope that it really has. Returns the shared ones, which have an axis
/// for each concurrent loop around them and are ready to move to the top of the launch.
pub(super) fn place_buffers(
    ir: &mut Body,
    launch: Launch,
    cells: &Set<Value>,
    context: &PassContext<'_>,
) -> Result<Vec<Alloc>> {
    let (layout, mut allocs) = (Layout::of(ir, launch), ir.all::<Alloc>(launch.op()));
    allocs.retain(|alloc| !cells.contains(&alloc.buffer(ir)));
    let (mut shared, others): (Vec<_>, Vec<_>) =
        allocs.into_iter().partition(|alloc| scope_of(ir, alloc.buffer(ir)) == Scope::Shared);
    let mut spare = gpu_of(context)?.shared_bytes;
    for &alloc in &shared {
        spare = spare.saturating_sub(separate_iterations(ir, launch, alloc).unwrap_or(0));
    }
    for alloc in others {
        let (buffer, declared) = (alloc.buffer(ir), scope_of(ir, alloc.buffer(ir)));
        let Err(reason) = make_private(ir, alloc, &layout) else { continue };
        // Half of what is spare at most, so that several blocks still fit on a core.
        let home = match separate_iterations(ir, launch, alloc).filter(|&bytes| bytes <= spare / 2) {
            Some(bytes) => {
                spare -= bytes;
                shared.push(alloc);
                set_scope(ir, buffer, Scope::Shared);
                "shared"
            }
            None => {
                move_to_main_memory(ir, launch, alloc)?;
                "main"
            }
        };
        if declared == Scope::Local {
            let message = format!(
                "the local buffer {} is kept in {home} memory: {}",
                ir.show(&buffer),
                reason.message()
            );
            let warning = Diagnostic::new(Severity::Warning, reason.loc(), message);
            context.emit(
                reason.notes().iter().fold(warning, |warning, (loc, note)| warning.with_note(*loc, note)),
            );
        }
    }
    Ok(shared)
}

/// Shrinks a buffer to one thread's part, or says why not.
fn make_private(ir: &mut Body, alloc: Alloc, layout: &Layout) -> Result<()> {
    let (buffer, ty, loc) = (alloc.buffer(ir), BufferType::of_value(ir, alloc.buffer(ir)), ir.loc(alloc));
    let uses = users_of_storage(ir, buffer).into_iter().flat_map(|user| accesses(ir, user));
    let uses = uses.filter(|access| access.storage(ir) == Some(buffer)).collect_vec();
    foreign_read(ir, alloc, &uses, layout, (loc, "one thread may read what another wrote"))
        .map_or(Ok(()), Err)?;
    let part = Part::of(ir, alloc, &uses, layout);
    let limit = if ty.scope == Scope::Local { MAX_LOCAL_BYTES } else { MAX_UNDECLARED_BYTES };
    if bytes_of(&part.shape, ty.element).is_none_or(|bytes| bytes > limit) {
        bail!(
            loc,
            "a thread's part has the shape [{}], and the limit is {limit} bytes",
            ir.show(&part.shape[..])
        );
    }
    part.apply(ir, buffer);
    set_scope(ir, buffer, Scope::Local);
    Ok(())
}

/// Gives the iterations of the concurrent loops around a buffer a copy each. Returns its size then.
fn separate_iterations(ir: &mut Body, launch: Launch, alloc: Alloc) -> Option<i64> {
    let around =
        ir.ancestors(alloc.op()).take_while(|&op| op != launch.op()).filter_map(|op| ir.cast::<For>(op));
    for each in around.filter(|each| each.kind(ir).is_concurrent()).collect_vec() {
        // A vector loop whose extent is not constant is refused later.
        if let Some(extent @ 2..) = each.extent(ir).as_constant() {
            add_axis(ir, alloc, &(Expr::from(each.variable(ir)) - each.lower(ir)), extent.into());
        }
    }
    let ty = BufferType::of_value(ir, alloc.buffer(ir));
    bytes_of(&ty.shape, ty.element)
}

fn move_to_main_memory(ir: &mut Body, launch: Launch, alloc: Alloc) -> Result<()> {
    let axes = launch.block_ids(ir).iter().map(|&id| Expr::from(id)).zip(launch.blocks(ir));
    for (id, count) in axes.filter(|(_, count)| !count.is(1)).collect_vec() {
        let bound = || Facts::at(ir, launch.op()).range(&count).max.map(Expr::from);
        let Some(extent) = Some(count.clone()).filter(|count| count.vars().is_empty()).or_else(bound) else {
            let (name, count) = (ir.show(&alloc.buffer(ir)), ir.show(&count));
            bail!(
                ir.loc(alloc),
                "{name} needs main memory for each block, but there is no bound on their number, {count}"
            );
        };
        add_axis(ir, alloc, &id, extent);
    }
    ir.insert(alloc.op(), Place::Before(launch.op()));
    set_scope(ir, alloc.buffer(ir), Scope::Global);
    Ok(())
}

/// A buffer that a kernel uses but that outlives it can only be in main memory.
pub(super) fn place_outside_kernels(ir: &mut Body, context: &PassContext<'_>) {
    for alloc in ir.all::<Alloc>(ir.root()) {
        let (buffer, scope) = (alloc.buffer(ir), scope_of(ir, alloc.buffer(ir)));
        let is_in_kernel = |op| ir.enclosing::<Launch>(op).is_some();
        if scope != Scope::Global
            && !is_in_kernel(alloc.op())
            && users_of_storage(ir, buffer).into_iter().any(is_in_kernel)
        {
            let name = ir.show(&buffer);
            context.warn(
                ir.loc(alloc),
                format!("the {scope} buffer {name} is kept in main memory: it outlives a block"),
            );
            set_scope(ir, buffer, Scope::Global);
        }
    }
}
