//! The layout of a block's shared memory.

use super::layout::thread_loop;
use super::storage::new_buffer;
use itertools::Itertools;
use std::ops::Range;
use terrace_dialects::simt::{Launch, OFFSET_ATTR, TILE_ALIGNMENT};
use terrace_dialects::tir::{Alloc, BufferType, Scope, View, users_of_storage};
use terrace_dialects::{bytes_of, element_bytes};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Map, Op, Place, Result, Type, Value, error};
use terrace_target::Target;

/// Where a buffer may start in a pool, in bytes: the widest access is aligned, and so are the banks.
const ALIGNMENT: i64 = 128;
/// A smaller buffer is not worth the barrier that reusing its place may cost.
const MIN_REUSED_BYTES: i64 = 1024;

struct Tenant {
    alloc: Alloc,
    /// The elements of its pool.
    element: Type,
    bytes: i64,
    /// Positions in the text of the launch.
    life: Range<usize>,
    /// Its bytes in the pool of its element type, if it is in one.
    span: Option<Range<i64>>,
}

pub(super) struct Plan(Vec<Tenant>, Room);

/// The shared memory that a block may have.
#[derive(Clone, Copy)]
pub(super) struct Room {
    gpu: &'static str,
    bytes: i64,
    /// Whether it is one array of bytes, which a kernel with tiles asks for, and which can be larger.
    is_untyped: bool,
}

impl Room {
    pub(crate) fn of(target: &Target, has_tiles: bool) -> Room {
        let (gpu, cores) =
            (target.gpu().expect("checked to have one"), target.tensor_cores().filter(|_| has_tiles));
        Room {
            gpu: gpu.name,
            bytes: cores.map_or(gpu.shared_bytes, |it| it.shared_bytes),
            is_untyped: cores.is_some(),
        }
    }
}

fn overlap<T: Ord>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}

/// The size of a shared buffer, which must be constant.
pub(super) fn shared_bytes(ir: &Body, alloc: Alloc) -> Result<i64> {
    let (ty, name) = (BufferType::of_value(ir, alloc.buffer(ir)), ir.show(&alloc.buffer(ir)));
    let found = ir.show(&ty.shape[..]);
    bytes_of(&ty.shape, ty.element).ok_or_else(|| {
        error!(ir.loc(alloc), "expected a constant shape for the shared buffer {name}, found [{found}]")
    })
}

/// Refuses a launch whose buffers take `total` bytes, if the device has fewer.
pub(super) fn check_total(ir: &Body, launch: Launch, allocs: &[Alloc], total: i64, room: Room) -> Result<()> {
    if total <= room.bytes {
        return Ok(());
    }
    let (name, limit) = (room.gpu, room.bytes);
    let refusal = error!(
        ir.loc(launch),
        "this kernel needs {total} bytes of shared memory, and the {name} GPU has {limit}"
    );
    Err(allocs.iter().try_fold(refusal, |refusal, &alloc| -> Result<_> {
        let note = format!("{} takes {} bytes", ir.show(&alloc.buffer(ir)), shared_bytes(ir, alloc)?);
        Ok(refusal.with_note(ir.loc(alloc), note))
    })?)
}

impl Plan {
    /// Moves the buffers to the top of the launch, and decides which take each other's place.
    pub(crate) fn new(ir: &mut Body, launch: Launch, allocs: Vec<Alloc>, room: Room) -> Result<Plan> {
        let positions: Map<Op, usize> = ir.pre_order(launch.op()).zip(0..).collect();
        let mut tenants = Vec::new();
        for &alloc in &allocs {
            let bytes = shared_bytes(ir, alloc)?;
            let (mut element, mut life) =
                (BufferType::of_value(ir, alloc.buffer(ir)).element, life(ir, alloc, &positions));
            if room.is_untyped {
                element = Type::int(8);
                // Signals are among these, and their memory may not be reused.
                life = if bytes < MIN_REUSED_BYTES { 0..usize::MAX } else { life };
            }
            tenants.push(Tenant { alloc, element, bytes, life, span: None });
        }
        let mut plan = Plan(tenants, room);
        for least in [if room.is_untyped { 0 } else { MIN_REUSED_BYTES }, 0] {
            plan.0
                .iter()
                .map(|tenant| tenant.element)
                .unique()
                .collect_vec()
                .into_iter()
                .for_each(|element| plan.pool(element, least));
            if plan.total() <= room.bytes {
                break;
            }
        }
        check_total(ir, launch, &allocs, plan.total(), room)?;
        allocs.iter().rev().for_each(|alloc| ir.insert(alloc.op(), Place::Start(launch.body(ir))));
        Ok(plan)
    }

    /// Packs the buffers of one element type and at least this size, if that saves anything.
    fn pool(&mut self, element: Type, least: i64) {
        let fits =
            |tenant: &&mut Tenant| tenant.element == element && (least..1 << 32).contains(&tenant.bytes);
        let mut members = self.0.iter_mut().filter(fits).sorted_by_key(|tenant| -tenant.bytes).collect_vec();
        let (mut spans, size, is_untyped) =
            (Vec::<Range<i64>>::new(), element_bytes(element), self.1.is_untyped);
        let step = if is_untyped { TILE_ALIGNMENT } else { ALIGNMENT / size.min(8) * size };
        for tenant in &members {
            let is_live = |(other, _): &(&&mut Tenant, _)| overlap(&other.life, &tenant.life);
            let taken = members.iter().zip(&spans).filter(is_live).map(|(_, span)| span).collect_vec();
            let starts = taken.iter().map(|span| (span.end + step - 1) / step * step).chain([0]).sorted();
            let mut places = starts.map(|start| start..start + tenant.bytes);
            let free = places.find(|place| !taken.iter().any(|span| overlap(span, place)));
            spans.push(free.expect("there is room after the last"));
        }
        let saves =
            spans.iter().map(|span| span.end).max() < Some(members.iter().map(|tenant| tenant.bytes).sum());
        members
            .iter_mut()
            .zip(spans)
            .for_each(|(tenant, span)| tenant.span = (saves || is_untyped).then_some(span));
    }

    /// The element type and the bytes of each pool.
    fn pools(&self) -> Vec<(Type, i64)> {
        let ends = self.0.iter().filter_map(|tenant| Some((tenant.element, tenant.span.as_ref()?.end)));
        ends.sorted_by_key(|&(_, end)| -end).unique_by(|&(element, _)| element).collect()
    }

    fn total(&self) -> i64 {
        let alone = self.0.iter().filter(|tenant| tenant.span.is_none()).map(|tenant| tenant.bytes);
        alone.chain(self.pools().into_iter().map(|(_, bytes)| bytes)).fold(0, i64::saturating_add)
    }

    /// Whether two different buffers take some of the same memory.
    pub(crate) fn are_overlaid(&self, ir: &Body, a: Value, b: Value) -> bool {
        let place = |buffer: Value| {
            let tenant = self.0.iter().find(|tenant| tenant.alloc.buffer(ir) == buffer)?;
            Some((tenant.element, tenant.span.as_ref()?))
        };
        a != b && place(a).zip(place(b)).is_some_and(|(a, b)| a.0 == b.0 && overlap(a.1, b.1))
    }

    /// Makes the buffers in a pool views of it, or gives them their places among the bytes.
    pub(crate) fn apply(self, ir: &mut Body, launch: Launch) {
        if self.1.is_untyped {
            let places = self.0.iter().filter_map(|tenant| Some((tenant.alloc, tenant.span.as_ref()?.start)));
            return places.for_each(|(alloc, start)| ir.set_attr(alloc.op(), OFFSET_ATTR, start.to_attr()));
        }
        for (element, bytes) in self.pools() {
            let (start, loc, size) = (Place::Start(launch.body(ir)), ir.loc(launch), element_bytes(element));
            let pool = new_buffer(
                &mut Builder::new(ir, start, loc),
                "pool",
                vec![(bytes / size).into()],
                element,
                Scope::Shared,
            );
            let whole = ir.defined_by::<Alloc>(pool).expect("it was just made");
            for Tenant { alloc, span, .. } in self.0.iter().filter(|tenant| tenant.element == element) {
                let (Some(span), ty) = (span, ir.ty(alloc.buffer(ir))) else { continue };
                whole.set_overread(ir, whole.overread(ir) || alloc.overread(ir));
                let view = View::emit(&mut Builder::before(ir, *alloc), pool, span.start / size, ty);
                ir.replace_op(*alloc, &[view]);
            }
        }
    }
}

/// From the first use of a buffer to its last. Threads go through a nest at their own pace, so a use
/// in one counts for all of it.
fn life(ir: &Body, alloc: Alloc, positions: &Map<Op, usize>) -> Range<usize> {
    let block = ir.block_of(alloc.op()).expect("it is in a launch");
    let users =
        users_of_storage(ir, alloc.buffer(ir)).into_iter().filter_map(|user| ir.ancestor_in(block, user));
    let widened = users
        .map(|op| ir.ancestors(op).filter(|&outer| thread_loop(ir, outer).is_some()).last().unwrap_or(op));
    let ends = widened.flat_map(|op| [positions[&op], positions[&op] + ir.pre_order(op).count()]);
    ends.minmax().into_option().map_or(0..0, |(start, end)| start..end)
}
