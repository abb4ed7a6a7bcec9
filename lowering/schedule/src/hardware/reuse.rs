//! `sched.reuse_at`: line buffers and windows.

use super::{forget_assumptions, load_or_zero};
use crate::nest::{
    add_guard, blocks_with_init, check_serial, derived_name, related_accesses, unused_block_name,
};
use crate::{BlockHandle, BufferName, LoopHandle, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Body, Builder, Cond, Expr, Name, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Access, Facts, accesses, footprint};
use terrace_dialects::hls::{Partition, PartitionKind};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, Alloc, AxisKind, BufferType, For, Load, Scope, Store};
use terrace_dialects::{Shaped, number_width};

/// The most elements in a window, each of which is a register.
const MAX_WINDOW: i64 = 1024;

/// Makes the nest of `at` read each element of a buffer once. The reads must lie in a window that
/// moves by one along an axis as `at` advances, and along others with the loops directly inside it.
/// Those loops start early, to fill line buffers and the window. Returns the block that feeds them.
///
/// ```mlir
/// %feed = sched.reuse_at %blur, "image" at %y
/// ```
#[op("sched.reuse_at", format = "$reader, $buffer at $at")]
pub struct ReuseAt {
    #[operand(type = block())]
    reader: Value,
    #[attr]
    buffer: BufferName,
    #[operand(type = r#loop())]
    at: Value,
    #[result(type = block())]
    feed: Value,
}

/// The elements that one iteration of the innermost of `moves` reads.
struct Window {
    first: Vec<Expr>,
    sizes: Vec<i64>,
    /// Perfectly nested loops, outermost first, each with the axis that it moves the window along.
    moves: Vec<(For, usize)>,
}

impl Window {
    fn under(ir: &Body, buffer: Value, reads: &[Access], loops: &[For]) -> Option<Window> {
        let (top, innermost) = (loops[0].op(), *loops.last()?);
        let is_outside = |value: &Value| !ir.is_defined_inside(*value, top);
        let starts_inside = |block: &tir::Block| {
            block.init_plan(ir, None).is_ok_and(|plan| !ir.contains(plan.before, innermost.op()))
        };
        let is_box = loops.iter().all(|each| ir.operands(each.op()).iter().all(is_outside))
            && loops[1..].iter().all(|each| each.extent(ir).vars().is_empty());
        (is_box && blocks_with_init(ir, top).iter().all(starts_inside)).then_some(())?;
        let spans = footprint(ir, buffer, reads, innermost.body(ir));
        let size = |span: &terrace_analysis::Span| {
            (&span.last - &span.first + 1).as_constant().filter(|&it| it >= 1)
        };
        let sizes: Vec<_> = spans.iter().map(size).collect::<Option<_>>()?;
        let first = spans.into_iter().map(|span| span.first).collect_vec();
        let (mut moves, mut rests) = (Vec::<(For, usize)>::new(), first.clone());
        for &each in loops {
            let axis = first.iter().positions(|index| index.uses(each.variable(ir))).exactly_one().ok()?;
            let (slope, rest) = first[axis].linear_in(each.variable(ir))?;
            (slope.is(1) && moves.iter().all(|&(_, taken)| taken != axis)).then_some(())?;
            rests[axis] = rest;
            moves.push((each, axis));
        }
        rests.iter().flat_map(Expr::vars).all(|value| is_outside(&value)).then_some(Window {
            first,
            sizes,
            moves,
        })
    }

    /// The window under as many of the loops from `at` inwards as move it.
    fn find(ir: &Body, buffer: Value, reads: &[Access], at: For) -> Option<Window> {
        let nest = terrace_dialects::tir::perfect_nest(ir, at);
        (1..=nest.len()).rev().find_map(|depth| Window::under(ir, buffer, reads, &nest[..depth]))
    }
}

#[interface]
impl Primitive for ReuseAt {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (reader, at) = (step.block(self.reader(step.text)), step.get_loop(self.at(step.text)));
        let buffer = self.buffer(step.text).find(step, reader)?;
        let (ir, name, along) = (&*step.ir, step.ir.show(&buffer), step.show(at));
        let refuse = |reason: String, op: Op| {
            Err(step.refuse(format!("cannot reuse {name} along {along}: {reason}"), op))
        };
        if !ir.contains(at.op(), reader.op()) {
            return refuse(format!("{} is not inside that loop", step.show(reader)), reader.op());
        }
        let mut own = accesses(ir, reader.op());
        own.retain(|access| access.buffer == Some(buffer));
        let reads = related_accesses(ir, &own, &[at.op()]);
        let is_plain = |read: &Access| ir.is::<Load>(read.op) && read.buffer == Some(buffer);
        if let Some(other) = reads.iter().find(|read| !is_plain(read)) {
            return refuse(other.describe(ir), other.op);
        }
        let scalar = Shaped::scalar_of(ir.ty(buffer)).and_then(number_width);
        if tir::storage_of(ir, buffer) != buffer || ir.is_defined_inside(buffer, at.op()) || scalar.is_none()
        {
            return refuse("expected a whole buffer of numbers from outside the loop".into(), at.op());
        }
        let Some(window) = Window::find(ir, buffer, &reads, at) else {
            let reason = format!(
                "{}, which is not in a window of constant size that moves by one",
                reads[0].describe(ir)
            );
            return refuse(reason, reads[0].op);
        };
        if window.moves.iter().all(|&(_, axis)| window.sizes[axis] == 1) {
            return refuse(
                format!("{}, which no later iteration reads again", reads[0].describe(ir)),
                reads[0].op,
            );
        }
        let count = window.sizes.iter().fold(1, |count: i64, &size| count.saturating_mul(size));
        if count > MAX_WINDOW {
            return refuse(
                format!("expected a window of at most {MAX_WINDOW} elements, found {count}"),
                reads[0].op,
            );
        }
        window.moves.iter().try_for_each(|&(each, _)| check_serial(step, each))?;

        let ir = &mut *step.ir;
        let (innermost, mut started) = (window.moves[window.moves.len() - 1].0, Vec::new());
        for &(each, axis) in window.moves.iter().filter(|&&(_, axis)| window.sizes[axis] > 1) {
            let lower = each.lower(ir);
            started.push(Cond::ge(each.variable(ir), &lower));
            each.set_lower(ir, lower - (window.sizes[axis] - 1));
        }
        add_guard(ir, innermost.body(ir), &started);
        let registers =
            allocate(ir, at, buffer, "_window", window.sizes.iter().map(|&size| size.into()).collect(), None);
        for load in reads.iter().filter_map(|read| ir.cast::<Load>(read.op)).collect_vec() {
            let axes = ir.enclosing::<tir::Block>(load.op()).map(|block| block.axes(ir)).unwrap_or_default();
            let usable = axes.iter().filter(|axis| axis.kind != AxisKind::Reduce);
            let in_block =
                |value: Value| Some(usable.clone().find(|it| it.binding == value.into())?.variable.into());
            let indices = load
                .indices(ir)
                .into_iter()
                .zip(&window.first)
                .map(|(at, first)| at - first.substitute(in_block));
            load.set_indices(ir, &indices.collect_vec());
            load.set_buffer(ir, registers);
        }
        let feed = build_feed(ir, &window, buffer, registers);
        forget_assumptions(ir, feed.op());
        crate::storage::permit_overread(step, feed)?;
        Ok(vec![feed.op()])
    }
}

/// On-chip storage ahead of the loop, partitioned completely along an axis or along all. What the
/// first iterations shift out of it has never been written, and is never used.
fn allocate(
    ir: &mut Body,
    at: For,
    source: Value,
    suffix: &str,
    shape: Vec<Expr>,
    axis: Option<i64>,
) -> Value {
    let ty = BufferType { shape, scope: Scope::Local, ..BufferType::of_value(ir, source) };
    let name = derived_name(ir, source, "buffer", suffix);
    let builder = &mut Builder::before(ir, at);
    let alloc = Alloc::build(builder, ty.into());
    alloc.set_overread(builder, true);
    let buffer = alloc.buffer(builder);
    Partition::build(builder, buffer, PartitionKind::Complete).set_axis(builder, axis);
    builder.named(buffer, name)
}

/// Makes the block that reads what is new to the window. Each loop in turn widens that to the
/// window's size along its axis, with what it kept from its earlier iterations.
fn build_feed(ir: &mut Body, window: &Window, source: Value, registers: Value) -> tir::Block {
    let Window { first, sizes, moves } = window;
    let (at, innermost) = (moves[0].0, moves[moves.len() - 1].0);
    let name = unused_block_name(ir, derived_name(ir, source, "buffer", "_feed").to_string());
    let is_moving = |axis: usize| moves.iter().any(|&(_, own)| own == axis);
    let newest = |axis: usize| if is_moving(axis) { sizes[axis] - 1 } else { 0 };
    let varying = (0..first.len()).filter(|&axis| !first[axis].vars().is_empty()).collect_vec();
    let axis_of = |&axis: &usize| {
        (AxisKind::Ordered, Some(Name::from(format!("v{axis}"))), &first[axis] + newest(axis))
    };
    let (place, loc) = (Place::Start(innermost.body(ir)), ir.loc(at));
    let feed = tir::Block::empty(
        &mut Builder::new(ir, place, loc),
        name,
        &varying.iter().map(axis_of).collect_vec(),
        &[],
    );
    let mut corner = first.clone();
    for (&axis, &variable) in varying.iter().zip(feed.variables(ir)) {
        corner[axis] = Expr::from(variable) - newest(axis);
    }
    let (body, shaped) = (feed.body(ir), Shaped::of(ir.ty(source)).expect("a buffer"));
    let facts = Facts::within(ir, body);
    let constants = |offset: &[i64]| offset.iter().map(|&at| Expr::from(at)).collect_vec();

    let mut known: Vec<(Vec<i64>, Value)> = Vec::new();
    for offset in (0..first.len()).map(|axis| newest(axis)..sizes[axis]).multi_cartesian_product() {
        let indices = corner.iter().zip(&offset).map(|(first, &at)| first + at).collect_vec();
        let guard = shaped.bounds(&indices).into_iter().filter(|cond| !facts.proves(cond)).collect_vec();
        known.push((
            offset,
            load_or_zero(&mut Builder::new(ir, Place::End(body), loc), source, &indices, &guard),
        ));
    }
    for (depth, &(_, axis)) in moves.iter().enumerate().filter(|&(_, &(_, axis))| sizes[axis] > 1) {
        let (inner, kept) = (&moves[depth + 1..], sizes[axis] - 1);
        let column = inner
            .iter()
            .map(|&(each, axis)| &corner[axis] - first[axis].with(each.variable(ir), &each.lower(ir)));
        let column = column.collect_vec();
        let lengths = inner.iter().map(|(each, _)| each.extent(ir));
        let lengths = lengths.map(|it| if it.as_constant().is_some() { it.maximum(0) } else { it });
        let shape = std::iter::once((known.len() as i64 * kept).into()).chain(lengths).collect_vec();
        let lines = (!inner.is_empty()).then(|| allocate(ir, at, source, "_lines", shape, Some(0)));
        let builder = &mut Builder::new(ir, Place::End(body), loc);
        let mut widened = Vec::new();
        for (number, (offset, value)) in known.into_iter().enumerate() {
            let moved = |to: i64| [&offset[..axis], &[to], &offset[axis + 1..]].concat();
            let line = |row: i64| [&[(number as i64 * kept + row).into()], &column[..]].concat();
            let load = |row: i64| match lines {
                Some(lines) => Load::at(builder, lines, &line(row)),
                None => Load::at(builder, registers, &constants(&moved(row + 1))),
            };
            let values = (0..kept).map(load).chain([value]).collect_vec();
            for (lines, row) in itertools::iproduct!(lines, 0..kept) {
                Store::build(builder, values[row as usize + 1], lines, &line(row));
            }
            widened.extend((0..).map(moved).zip(values));
        }
        known = widened;
    }
    for (offset, value) in known {
        Store::build(&mut Builder::new(ir, Place::End(body), loc), value, registers, &constants(&offset));
    }
    feed
}

impl Schedule<'_> {
    /// `sched.reuse_at`
    pub fn reuse_at(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        at: LoopHandle,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| ReuseAt::build(b, reader.0, buffer, at.0))
    }
}
