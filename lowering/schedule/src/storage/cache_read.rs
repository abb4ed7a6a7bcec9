//! `sched.cache_read`.

use super::{BufferName, Site, copy_element};
use crate::nest::{
    as_indices, build_loops, redirect, related_accesses, restrict, unused_block_name, variables,
};
use crate::stage::narrowed;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Name, Op, Result, Value, interface, op};
use terrace_analysis::{Access, Facts, accesses, footprint};
use terrace_dialects::Shaped;
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, AxisKind, BufferType, Scope};

/// Makes a block read a copy of a buffer, and returns the block that copies. The copy is made
/// ahead of the block's nest, or in each iteration of the loop `at`, of just the box that is read.
///
/// ```mlir
/// %fetch = sched.cache_read %dense, "w" in shared at %ko
/// ```
#[op("sched.cache_read", format = "$reader, $buffer {in $scope} {at $at} {$for_all}")]
pub struct CacheRead {
    #[operand(type = block())]
    reader: Value,
    #[attr]
    buffer: BufferName,
    #[attr(default = Scope::Local)]
    scope: Scope,
    #[operand(type = r#loop())]
    at: Option<Value>,
    /// Lets the other blocks beside its nest read the same copy.
    #[attr(flag)]
    for_all: bool,
    #[result(type = block())]
    copy: Value,
}

/// Refuses unless the statement of `site` leaves what `reads` touch alone.
pub(super) fn check_unchanged(step: &Step<'_>, site: &Site, reads: &[Access]) -> Result<()> {
    let ir = &*step.ir;
    reads.iter().filter_map(|read| read.buffer).try_for_each(|buffer| site.check_visible(step, buffer))?;
    match related_accesses(ir, reads, &[site.statement])
        .iter()
        .find(|access| access.writes && access.buffer.is_some())
    {
        Some(write) => Err(step.refuse(format!("a copy would go stale: {}", write.describe(ir)), write.op)),
        None => Ok(()),
    }
}

#[interface]
impl Primitive for CacheRead {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (reader, scope) = (step.block(self.reader(step.text)), self.scope(step.text));
        let (buffer, at) = (self.buffer(step.text), self.at(step.text));
        if !self.for_all(step.text) {
            return cache_read(step, reader, buffer, scope, at);
        }
        let (buffer, own, ir) =
            (buffer.find(step, reader)?, Site::of(step, reader, at)?.statement, &*step.ir);
        let around = ir.block_of(own).expect("the statement is in a block");
        let reads_it =
            |block: &tir::Block| accesses(ir, block.op()).iter().any(|access| access.buffer == Some(buffer));
        let readers_in = |op: Op| ir.all::<tir::Block>(op).into_iter().filter(reads_it);
        let run: Vec<Op> = ir.ops(around).skip_while(|&op| readers_in(op).next().is_none()).collect();
        let readers: Vec<_> = run.iter().flat_map(|&op| readers_in(op)).collect();
        copy_for(step, &readers, &run, buffer, scope)
    }
}

pub(crate) fn cache_read(
    step: &mut Step<'_>,
    reader: tir::Block,
    buffer: BufferName,
    scope: Scope,
    at: Option<Value>,
) -> Result<Vec<Op>> {
    let (buffer, site) = (buffer.find(step, reader)?, Site::of(step, reader, at)?);
    copy_for(step, &[reader], &[site.statement], buffer, scope)
}

/// The copy goes ahead of the statements, which hold the readers.
fn copy_for(
    step: &mut Step<'_>,
    readers: &[tir::Block],
    statements: &[Op],
    buffer: Value,
    scope: Scope,
) -> Result<Vec<Op>> {
    let mut reads: Vec<_> = readers.iter().flat_map(|reader| accesses(step.ir, reader.op())).collect();
    reads.retain(|access| access.buffer == Some(buffer));
    let site_of = |statement: Op| Site { statement, loops: Vec::new() };
    statements.iter().try_for_each(|&statement| check_unchanged(step, &site_of(statement), &reads))?;

    let (ir, site) = (&mut *step.ir, site_of(statements[0]));
    let around = ir.block_of(site.statement).expect("the statement is in a block");
    let (ty, facts, spans) =
        (BufferType::of_value(ir, buffer), Facts::within(ir, around), footprint(ir, buffer, &reads, around));
    let ranges = ty
        .shape
        .iter()
        .zip(&spans)
        .map(|(size, span)| narrowed(&(0.into(), size.clone()), Some(span), &facts));
    let (firsts, counts): (Vec<_>, Vec<_>) = ranges.unzip();
    let cache = site.allocate(ir, BufferType { scope, ..ty }, buffer, scope.as_str());
    readers.iter().for_each(|&reader| redirect(ir, reader, buffer, cache));

    let name = unused_block_name(ir, ir.value_name(cache).expect("just named").to_string());
    let builder = &mut Builder::before(ir, site.statement);
    let (loops, inside) = build_loops(builder, (0..).map(|axis| Name::from(format!("ax{axis}"))).zip(counts));
    let point: Vec<_> =
        firsts.iter().zip(variables(builder, &loops)).map(|(first, offset)| first + offset).collect();
    let axis = |(position, at): (usize, &terrace::Expr)| {
        (AxisKind::Spatial, Some(format!("v{position}").into()), at.clone())
    };
    let copy = tir::Block::empty(
        &mut builder.at(inside),
        name,
        &point.iter().enumerate().map(axis).collect::<Vec<_>>(),
        &[],
    );
    let (body, indices) = (copy.body(builder), as_indices(copy.variables(builder)));
    copy_element(&mut builder.inside(body), buffer, cache, &indices);
    let wanted = spans.iter().zip(&point).flat_map(|(span, at)| span.contains(at));
    restrict(ir, copy, Shaped::of(ir.ty(buffer)).expect("a buffer").bounds(&point).into_iter().chain(wanted));
    super::overread::permit(step, copy)?;
    Ok(vec![copy.op()])
}

impl Schedule<'_> {
    /// `sched.cache_read` with `for_all`, into registers.
    #[doc(hidden)]
    pub fn cache_read_for_all(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        at: LoopHandle,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = CacheRead::build(b, reader.0, buffer, Some(at.0));
            op.set_for_all(b, true);
            op
        })
    }

    /// `sched.cache_read`
    pub fn cache_read(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        scope: Scope,
        at: Option<LoopHandle>,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = CacheRead::build(b, reader.0, buffer, at.map(Value::from));
            op.set_scope(b, scope);
            op
        })
    }
}
