//! `sched.stream`.

use super::order::{Visit, users};
use super::{forget_assumptions, region, replace_load};
use crate::nest::{derived_name, is_repeated};
use crate::stage::temporary;
use crate::{BlockHandle, BufferName, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Builder, Diagnostic, Loc, Op, Place, Result, Value, Verify, error, interface, op};
use terrace_analysis::accesses;
use terrace_dialects::Shaped;
use terrace_dialects::hls::{self, StreamType};
use terrace_dialects::sched::block;
use terrace_dialects::tir::{Load, Store};

/// Replaces a temporary by streams, one for each load of it, and makes the nests from its writer to
/// its last reader the stages of a dataflow region. With `buffered`, a load that cannot be matched
/// with the store keeps the temporary, and its stage starts when the writer has ended.
///
/// ```mlir
/// sched.stream %blur, "blurred" depth 4
/// ```
#[op("sched.stream", format = "$user, $buffer {depth $depth} {$buffered}")]
pub struct Stream {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr(default = 2i64)]
    depth: i64,
    #[attr(flag)]
    buffered: bool,
}

#[interface]
impl Primitive for Stream {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let text = step.text;
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        let alloc = temporary(step, buffer)?;
        let (ir, name) = (&*step.ir, step.ir.show(&buffer));
        if is_repeated(ir, alloc.op()) {
            return Err(step.refuse(format!("cannot stream {name}: it is made inside a loop"), alloc));
        }
        let all = users(ir, buffer);
        let stores = all.iter().filter_map(|&op| ir.cast::<Store>(op)).collect_vec();
        let loads = all.iter().filter_map(|&op| ir.cast::<Load>(op)).collect_vec();
        let (Some(&store), false) = (stores.last(), loads.is_empty()) else {
            return Err(step.refuse(format!("cannot stream {name}: it is not both written and read"), alloc));
        };
        let mut matched = Vec::new();
        for &load in &loads {
            match mismatch(step, &stores, load) {
                None => matched.push(load),
                Some(_) if self.buffered(text) => {}
                Some(fault) => return Err(fault),
            }
        }

        let dataflow = region::gather(step, alloc, &all)?;
        step.design.regions.push(dataflow.op());
        let ir = &*step.ir;
        let stage_of = |op: Op| ir.ancestor_in(dataflow.body(ir), op);
        let is_with_writer = |load: &&Load| stage_of(load.op()) == stage_of(store.op());
        if let Some(load) = matched.iter().find(is_with_writer).or(loads.last().filter(is_with_writer)) {
            return Err(both(step, "it is written and read in one stage", store.op(), load.op()));
        }
        let shaped = Shaped::of(ir.ty(buffer)).expect("a buffer");
        let ir = &mut *step.ir;
        let ty = StreamType { element: shaped.element, shape: Vec::new() };
        let first_stage = dataflow.stages(ir)[0].op();
        for (number, &load) in matched.iter().enumerate() {
            let suffix = if number == 0 { "_stream".into() } else { format!("_stream_{number}") };
            let wish = derived_name(ir, buffer, "items", &suffix);
            let builder = &mut Builder::new(ir, Place::Before(first_stage), step.loc);
            let declaration = hls::Stream::build(builder, ty.clone().into());
            declaration.set_depth(builder, self.depth(text));
            declaration.verify(builder)?;
            let stream = declaration.stream(builder);
            builder.named(stream, wish);
            [store.op(), load.op()].into_iter().for_each(|op| forget_assumptions(ir, op));
            let item = store.value(ir);
            hls::Write::build(&mut Builder::before(ir, store), item, stream, &[]);
            replace_load(ir, load, |builder| hls::Read::emit(builder, stream, &[]));
            step.design.streams.push((stream, shaped.size().as_constant()));
        }
        if matched.len() == loads.len() {
            ir.erase(store);
            ir.erase(alloc);
        }
        Ok(Vec::new())
    }
}

/// The refusal for a load that may not see the stored elements once each, in their order.
fn mismatch(step: &Step<'_>, stores: &[Store], load: Load) -> Option<Diagnostic> {
    const HINT: &str = "`sched.buffer_at` and `sched.reuse_at` make a block access each element once; \
                        `buffered` keeps the whole temporary between the stages";
    let fault = match *stores {
        [store] => {
            let reason = match Visit::of(step.ir, store.op()).zip(Visit::of(step.ir, load.op())) {
                Some((written, read)) => written.mismatch(&read)?,
                None => "which elements are accessed may depend on data or on a branch",
            };
            both(step, reason, store.op(), load.op())
        }
        _ => both(step, "it is written in more than one place", stores[0].op(), stores[1].op()),
    };
    Some(fault.with_note(Loc::UNKNOWN, HINT))
}

fn both(step: &Step<'_>, reason: &str, first: Op, second: Op) -> Diagnostic {
    let ir = &*step.ir;
    let pair = [first, second].map(|op| accesses(ir, op).remove(0));
    let name = ir.show(&pair[0].buffer.expect("a load or a store"));
    let fault = error!(step.loc, "cannot stream {name}: {reason}");
    pair.iter().fold(fault, |fault, access| fault.with_note(ir.loc(access.op), access.describe(ir)))
}

impl Schedule<'_> {
    /// `sched.stream`
    pub fn stream(
        &mut self,
        user: BlockHandle,
        buffer: BufferName,
        depth: i64,
        is_buffered: bool,
    ) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Stream::build(b, user.0, buffer);
            op.set_depth(b, depth);
            op.set_buffered(b, is_buffered);
            op
        };
        self.run(build).map(drop)
    }
}
