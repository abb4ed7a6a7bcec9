//! `--compact-buffers`.

use terrace_analysis::{Access, Facts, accesses, conflicts, footprint};
use terrace_dialects::hls::is_directive;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, Block, BufferType, For, LoopKind, Scope};
use terrace_ir::{Body, Cond, Diagnostic, Expr, Place, Result, Severity, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Shrinks each temporary to the region in use.
    ///
    /// An allocation first moves into the innermost loop whose iterations share none of its
    /// elements. The padding that `sched.storage_align` asked for is added last.
    pub static COMPACT_BUFFERS = Function("compact-buffers", compact_buffers);
}

fn compact_buffers(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    for alloc in ir.all::<Alloc>(ir.root()) {
        let buffer = alloc.buffer(ir);
        let (directives, users): (Vec<_>, Vec<_>) =
            ir.users(buffer).into_iter().partition(|&op| is_directive(ir, op));
        let uses: Vec<_> = users.into_iter().map(|user| accesses(ir, user).pop()).collect();
        let is_plain = |access: &Access| access.buffer == Some(buffer) && access.indices.is_some();
        // A view or a call would see the layout change.
        let Some(uses) = uses.into_iter().map(|access| access.filter(is_plain)).collect::<Option<Vec<_>>>()
        else {
            if alloc.stride(ir).is_some() {
                let message =
                    format!("cannot pad {}: not all its uses are loads and stores", ir.show(&buffer));
                context.emit(Diagnostic::new(Severity::Warning, ir.loc(alloc), message));
                alloc.set_stride(ir, None);
            }
            continue;
        };
        // The threads of a block must agree on where a buffer that they share is, and on its layout.
        let is_in_launch = ir.parent(alloc.op()).is_some_and(|op| ir.is::<Launch>(op));
        if !is_in_launch || BufferType::of_value(ir, buffer).scope != Scope::Shared {
            while let Some(each) = private_loop(ir, alloc, &uses) {
                ir.insert(alloc.op(), Place::Start(each.body(ir)));
                directives.iter().for_each(|&op| ir.insert(op, Place::After(alloc.op())));
            }
            shrink(ir, buffer, &uses);
        }
        if let Some(rule) = alloc.stride(ir) {
            let mut ty = BufferType::of_value(ir, buffer);
            ty.shape[rule.axis as usize + 1] = rule.padded(&ty.shape[rule.axis as usize + 1]);
            ir.set_type(buffer, ty.into());
            alloc.set_stride(ir, None);
        }
    }
    Ok(())
}

/// The loop beside the allocation that holds all its uses, if no two iterations share an element.
fn private_loop(ir: &Body, alloc: Alloc, uses: &[Access]) -> Option<For> {
    let each: For = ir.cast(ir.ancestor_in(ir.block_of(alloc.op())?, uses.first()?.op)?)?;
    // Lanes and unrolled copies are better off with one small array than with one each.
    let is_candidate = !matches!(each.kind(ir), LoopKind::Vector | LoopKind::Unroll)
        && uses.iter().all(|access| ir.contains(each.op(), access.op));
    let starts_ahead =
        |block: Block| block.init_plan(ir, None).is_ok_and(|plan| ir.contains(plan.before, each.op()));
    let in_init = || uses.iter().filter(|access| access.is_in_init(ir)).filter_map(|access| access.block(ir));
    let variable = Expr::from(each.variable(ir));
    let is_shared = || {
        let mut all = conflicts(ir, uses, uses, each.op());
        all.any(|both| both.is_possible_along(&variable))
    };
    (is_candidate && !in_init().any(starts_ahead) && !is_shared()).then_some(each)
}

fn shrink(ir: &mut Body, buffer: Value, uses: &[Access]) {
    let Some(scope) = ir.defining_block(buffer).filter(|_| !uses.is_empty()) else { return };
    let (facts, mut ty) = (Facts::within(ir, scope), BufferType::of_value(ir, buffer));
    let mut origin = vec![Expr::from(0); ty.shape.len()];
    for (axis, span) in footprint(ir, buffer, uses, scope).into_iter().enumerate() {
        let is_better = |size: &Expr| match size.as_constant() {
            // Registers and shared memory have constant sizes, however little of them a call needs.
            Some(0..) if ty.scope != Scope::Global && ty.shape[axis].as_constant().is_none() => true,
            Some(constant) => constant >= 0 && !facts.proves(&Cond::ge(size, &ty.shape[axis])),
            None => !span.first.vars().is_empty() || facts.proves(&Cond::lt(size, &ty.shape[axis])),
        };
        let for_scope = |size: Expr| match ty.scope {
            Scope::Shared => facts.range(&size).max.map_or(size, Expr::from),
            _ => size,
        };
        if let Some(size) = span.size(&facts).map(for_scope).filter(is_better) {
            (ty.shape[axis], origin[axis]) = (size, span.first);
        }
    }
    ir.set_type(buffer, ty.into());
    for access in uses {
        let indices =
            ir.index_field(access.op, "indices").into_iter().zip(&origin).map(|(index, first)| index - first);
        ir.set_index_field(access.op, "indices", indices.collect::<Vec<_>>());
    }
}
