//! `sched.cache_write`.

use super::{Site, copy_element, overread};
use crate::nest::{redirect, related_accesses, restrict, unused_block_name};
use crate::reductions::split_off_init;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Body, Builder, Cond, Expr, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Facts, accesses, resolve};
use terrace_dialects::Shaped;
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, AxisKind, BufferType, For, Scope, Store};

/// Makes a block write to temporaries, and returns the block that copies them back, after the
/// block's nest or in each iteration of the loop `at`. If the block continues from what the
/// buffers hold, a block `NAME_fetch` fills the temporaries first; an init that runs ahead of
/// `at` becomes a block of its own.
///
/// ```mlir
/// %write_back = sched.cache_write %dense in local at %jo
/// ```
#[op("sched.cache_write", format = "$writer {in $scope} {at $at}")]
pub struct CacheWrite {
    #[operand(type = block())]
    writer: Value,
    #[attr(default = Scope::Local)]
    scope: Scope,
    #[operand(type = r#loop())]
    at: Option<Value>,
    #[result(type = block())]
    write_back: Value,
}

#[interface]
impl Primitive for CacheWrite {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (writer, scope) = (step.block(self.writer(step.text)), self.scope(step.text));
        cache_write(step, writer, scope, self.at(step.text))
    }
}

pub(crate) fn cache_write(
    step: &mut Step<'_>,
    writer: tir::Block,
    scope: Scope,
    at: Option<Value>,
) -> Result<Vec<Op>> {
    let site = Site::of(step, writer, at)?;
    Ok(vec![cache_outputs(step, writer, scope, &site)?.0.op()])
}

/// Returns the block that copies back, and the temporaries.
pub(super) fn cache_outputs(
    step: &mut Step<'_>,
    writer: tir::Block,
    scope: Scope,
    site: &Site,
) -> Result<(tir::Block, Vec<Value>)> {
    if writer.init(step.ir).is_some()
        && !step.ir.contains(site.statement, writer.init_plan(step.ir, None)?.before)
    {
        split_off_init(step, writer, None)?;
    }
    let (mut loops, stores) = (spatial_loops(step, writer, site)?, own_stores(step, writer, site)?);
    let ir = &mut *step.ir;
    let accessed = accesses(ir, writer.op());
    // Copying under all the loops that repeat the block touches just the elements that it does.
    if writer.reduce(ir).is_empty() && !runs_at_each_point(ir, writer, site, &loops) {
        loops.clone_from(&site.loops);
    }
    // So it is for an init, which runs only when the loops around it reach the block.
    if let Some(plan) = writer.init(ir).map(|_| writer.init_plan(ir, None)).transpose()? {
        let decides = |each: &For| {
            !ir.contains(plan.before, each.op())
                && (plan.guard.iter().any(|cond| cond.expr.uses(each.variable(ir)))
                    || each.extent(ir).as_constant().is_none_or(|extent| extent <= 0))
        };
        loops = site.loops.iter().copied().filter(|each| loops.contains(each) || decides(each)).collect();
    }
    let is_sure = runs_at_each_point(ir, writer, site, &loops);
    let is_defined = |store: &Store| {
        let own = || accessed.iter().filter(|access| access.buffer == Some(store.buffer(ir)));
        let is_started =
            own().any(|access| access.writes && ir.parent(access.op) == writer.init(ir).map(Op::from));
        let reads_first = own().any(|access| !access.writes && (access.is_in_init(ir) || !is_started));
        !reads_first && (is_started || is_sure)
    };
    let fetched: Vec<_> = stores.iter().copied().filter(|store| !is_defined(store)).collect();
    let is_continued = |store: &Store| {
        accessed.iter().any(|access| !access.writes && access.buffer == Some(store.buffer(ir)))
    };
    let fetches_only_what_is_read =
        fetched.iter().all(is_continued) && (is_sure || !writer.reduce(ir).is_empty());

    let (mut pairs, mut fills) = (Vec::new(), Vec::new());
    for store in stores {
        let (buffer, indices) = (store.buffer(ir), store.indices(ir));
        let cache = site.allocate(
            ir,
            BufferType { scope, ..BufferType::of_value(ir, buffer) },
            buffer,
            scope.as_str(),
        );
        redirect(ir, writer, buffer, cache);
        fills.extend(fetched.contains(&store).then(|| (buffer, cache, indices.clone())));
        pairs.push((buffer, cache, indices));
    }
    let fetch = (!fills.is_empty())
        .then(|| build_copy(ir, writer, site, &loops, Place::Before(site.statement), "fetch", &fills));
    let back: Vec<_> = pairs.into_iter().map(|(buffer, cache, indices)| (cache, buffer, indices)).collect();
    let write_back =
        build_copy(ir, writer, site, &loops, Place::After(site.statement), scope.as_str(), &back);
    if let Some(fetch) = fetch {
        overread::mark_temporaries(step.ir, fetch);
        if !fetches_only_what_is_read {
            overread::check_results(step, fetch)?;
        }
    }
    Ok((write_back, back.into_iter().map(|(cache, ..)| cache).collect()))
}

/// The loops of the site that choose which element is written.
fn spatial_loops(step: &Step<'_>, writer: tir::Block, site: &Site) -> Result<Vec<For>> {
    let ir = &*step.ir;
    let kept: Vec<_> = writer
        .axes(ir)
        .into_iter()
        .filter(|axis| axis.kind != AxisKind::Reduce)
        .map(|axis| axis.binding)
        .collect();
    let loops: Vec<_> =
        site.loops.iter().copied().filter(|each| kept.iter().any(|at| at.uses(each.variable(ir)))).collect();
    let used =
        kept.iter().flat_map(Expr::vars).chain(loops.iter().flat_map(|each| ir.operands(each.op()).to_vec()));
    match used.into_iter().find(|&value| !is_available(ir, site, &loops, value)) {
        Some(value) => Err(step.refuse(
            format!("the elements that {} writes depend on {}", step.show(writer), ir.show(&value)),
            writer,
        )),
        None => Ok(loops),
    }
}

/// Whether the site's other loops, which only repeat the block, are sure to reach it.
fn runs_at_each_point(ir: &Body, writer: tir::Block, site: &Site, loops: &[For]) -> bool {
    let others: Vec<_> = site.loops.iter().filter(|each| !loops.contains(each)).collect();
    let at_start = |cond: &Cond| {
        others
            .iter()
            .rev()
            .fold(cond.clone(), |cond, each| cond.map(|expr| expr.with(each.variable(ir), &each.lower(ir))))
    };
    let (kept, dropped): (Vec<_>, Vec<_>) = writer
        .guard(ir)
        .into_iter()
        .partition(|cond| cond.expr.vars().into_iter().all(|value| is_available(ir, site, loops, value)));
    let facts = Facts::at(ir, site.statement).with(&kept);
    let is_entered = others.iter().map(|each| Cond::gt(each.extent(ir), 0));
    is_entered.chain(dropped).all(|cond| facts.proves(&at_start(&cond)))
}

fn is_available(ir: &Body, site: &Site, loops: &[For], value: Value) -> bool {
    !ir.is_defined_inside(value, site.statement) || loops.iter().any(|each| each.variable(ir) == value)
}

/// One store for each buffer that the block writes. In the statement, every access to those
/// buffers must be the block's own, to the element of that store.
fn own_stores(step: &Step<'_>, writer: tir::Block, site: &Site) -> Result<Vec<Store>> {
    let ir = &*step.ir;
    let kept: Vec<_> = writer
        .axes(ir)
        .into_iter()
        .filter(|axis| axis.kind != AxisKind::Reduce)
        .map(|axis| axis.variable)
        .collect();
    let is_fixed = |value: &Value| kept.contains(value) || !ir.is_defined_inside(*value, site.statement);
    let is_plain = |store: &Store| {
        ir.parent(store.op()) == Some(writer.op()) && ir.index_operands(store.op()).iter().all(is_fixed)
    };
    let mut writes = accesses(ir, writer.op());
    writes.retain(|access| access.writes);
    let stores = writes.iter().filter_map(|write| ir.cast(write.op)).filter(is_plain);
    let stores: Vec<Store> = itertools::Itertools::unique_by(stores, |store| store.buffer(ir)).collect();
    if writes.is_empty() {
        return Err(step.refuse(format!("{} writes nothing", step.show(writer)), writer));
    }
    for access in related_accesses(ir, &writes, &[site.statement]) {
        let element = |store: &Store| store.indices(ir).iter().map(|index| resolve(ir, index)).collect();
        let is_own =
            |store: &Store| access.buffer == Some(store.buffer(ir)) && access.indices == Some(element(store));
        if !ir.contains(writer.op(), access.op) || access.lanes > 1 || !stores.iter().any(is_own) {
            let message = format!(
                "only the element that {} stores at its point can be cached, but {}",
                step.show(writer),
                access.describe(ir)
            );
            return Err(step.refuse(message, access.op));
        }
    }
    stores.iter().try_for_each(|store| site.check_visible(step, store.buffer(ir)))?;
    Ok(stores)
}

/// Makes a block that copies, between pairs of buffers, the elements that `writer` writes.
fn build_copy(
    ir: &mut Body,
    writer: tir::Block,
    site: &Site,
    loops: &[For],
    place: Place,
    suffix: &str,
    pairs: &[(Value, Value, Vec<Expr>)],
) -> tir::Block {
    let name = unused_block_name(ir, format!("{}_{suffix}", writer.name(ir)));
    let mut guard = writer.guard(ir);
    guard.retain(|cond| cond.expr.vars().into_iter().all(|value| is_available(ir, site, loops, value)));
    let builder = &mut Builder::new(ir, place, ir.loc(writer));
    let (copy, mapping) = writer.copy_spatial_frame(builder, name, loops, &guard);
    for (from, to, indices) in pairs {
        let (body, indices): (_, Vec<_>) =
            (copy.body(builder), indices.iter().map(|index| mapping.index(index)).collect());
        copy_element(&mut builder.inside(body), *from, *to, &indices);
        // A condition that was left out may have been what kept the element in range.
        if guard.len() < writer.guard(builder).len() {
            let point: Vec<_> = indices.iter().map(|index| resolve(builder, index)).collect();
            let bounds = Shaped::of(builder.ty(*to)).expect("a buffer").bounds(&point);
            restrict(builder, copy, bounds);
        }
    }
    copy
}

impl Schedule<'_> {
    /// `sched.cache_write`
    pub fn cache_write(
        &mut self,
        writer: BlockHandle,
        scope: Scope,
        at: Option<LoopHandle>,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = CacheWrite::build(b, writer.0, at.map(Value::from));
            op.set_scope(b, scope);
            op
        })
    }
}
