//! How many cycles the ports of memories, streams and buses need for a circuit's accesses.

use super::Limit;
use super::circuit::{Circuit, Touch};
use crate::may_have_ports;
use itertools::Itertools;
use terrace_dialects::func::attrs_of_parameter;
use terrace_dialects::hls::{Memory, MemoryKind, Partition, PartitionKind, Port, Protocol, StreamType};
use terrace_dialects::{Shaped, tir};
use terrace_ir::{Body, Expr, Name, Value};

/// What is behind a buffer or a stream.
pub(super) enum Storage {
    /// A stream, or an `axis` port.
    Queue,
    /// An AXI master, with its bundle unless it has a bus to itself.
    Master(Option<Name>),
    /// Memories of one kind, with how each axis is split among them.
    Banks { kind: MemoryKind, axes: Vec<Split>, is_constant: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Split {
    Whole,
    Complete,
    /// With the number of elements in each memory.
    Runs(i64),
    Cyclic(i64),
}

impl Storage {
    pub(super) fn of(ir: &Body, storage: Value) -> Storage {
        let Some(shaped) = Shaped::of(ir.ty(storage)) else { return Storage::Queue };
        let is_top = may_have_ports(ir);
        let partitions =
            ir.users(storage).into_iter().filter_map(|op| ir.cast::<Partition>(op)).collect_vec();
        let memory = ir.users(storage).into_iter().find_map(|op| ir.cast::<Memory>(op));
        if let Some(attrs) = attrs_of_parameter(ir, storage).filter(|_| is_top) {
            match Port::among(attrs) {
                Some(Port { protocol: Protocol::Stream, .. }) => return Storage::Queue,
                Some(Port { protocol: Protocol::Master, bundle }) => return Storage::Master(Some(bundle)),
                None if partitions.is_empty() && memory.is_none() => return Storage::Master(None),
                _ => {}
            }
        }
        let split = |(axis, size): (i64, &Expr)| {
            let own = partitions.iter().find(|it| it.axis(ir).is_none_or(|own| own == axis));
            match own.map(|it| (it.kind(ir), it.factor(ir).unwrap_or(1), size.as_constant())) {
                _ if size.is(1) => Split::Complete,
                Some((PartitionKind::Complete, ..)) => Split::Complete,
                Some((_, factor, Some(size))) if factor >= size => Split::Complete,
                Some((PartitionKind::Cyclic, factor, _)) => Split::Cyclic(factor),
                Some((PartitionKind::Block, factor, Some(size))) => Split::Runs((size - 1) / factor + 1),
                _ => Split::Whole,
            }
        };
        Storage::Banks {
            kind: memory.map_or(MemoryKind::TrueDualPort, |memory| memory.kind(ir)),
            axes: (0..).zip(&shaped.shape).map(split).collect(),
            is_constant: ir.defined_by::<tir::Constant>(storage).is_some(),
        }
    }

    /// Whether this element needs no port: it is a register, or a number that is known.
    pub(super) fn is_registers(&self, indices: &[Expr]) -> bool {
        let Storage::Banks { axes, is_constant, .. } = self else { return false };
        axes.iter().all(|&split| split == Split::Complete)
            || (*is_constant && indices.iter().all(|index| index.as_constant().is_some()))
    }

    /// Which memory or queue holds an element, as a part that varies and one that is known.
    fn bank(&self, indices: &[Expr]) -> (Vec<Expr>, Vec<i64>) {
        let along = |(axis, index): (usize, &Expr)| {
            let split = if let Storage::Banks { axes, .. } = self { axes[axis] } else { Split::Complete };
            let (bank, modulus) = match split {
                Split::Whole => (0.into(), i64::MAX),
                Split::Complete => (index.clone(), i64::MAX),
                Split::Runs(length) => (index.floor_div(length), i64::MAX),
                Split::Cyclic(factor) => {
                    (index.partition(|_, coefficient| coefficient % factor == 0).1, factor)
                }
            };
            (&bank - bank.constant_term(), bank.constant_term().rem_euclid(modulus))
        };
        indices.iter().enumerate().map(along).unzip()
    }
}

/// The greatest number of cycles that any port needs, if that is more than one.
pub(super) fn bound(circuit: &Circuit<'_>) -> Option<(i64, Limit)> {
    let (ir, mut groups) = (circuit.ir, Vec::<(Value, Storage, Vec<&Touch>)>::new());
    for touch in circuit.touches.iter().filter(|touch| !touch.is_free) {
        let storage = Storage::of(ir, touch.storage);
        let shares = |(own, other, _): &&mut (Value, Storage, _)| match (other, &storage) {
            (Storage::Master(Some(a)), Storage::Master(Some(b))) => a == b,
            _ => *own == touch.storage,
        };
        match groups.iter_mut().find(shares) {
            _ if storage.is_registers(&touch.indices) => {}
            Some((.., touches)) => touches.push(touch),
            None => groups.push((touch.storage, storage, vec![touch])),
        }
    }
    let bounds = groups.iter().map(|(_, storage, touches)| demand(ir, storage, touches));
    bounds.filter(|&(cycles, _)| cycles > 1).max_by_key(|&(cycles, _)| cycles)
}

fn demand(ir: &Body, storage: &Storage, touches: &[&Touch]) -> (i64, Limit) {
    let is_banked = matches!(storage, Storage::Banks { .. }) || StreamType::is(ir.ty(touches[0].storage));
    let banks = touches
        .iter()
        .map(|it| (storage.bank(if is_banked { &it.indices } else { &[] }), it.writes))
        .collect_vec();
    // Banks that are not a known distance apart may be the same.
    let (mut reads, mut writes) = (0, 0);
    for varying in banks.iter().map(|((varying, _), _)| varying).unique() {
        let class =
            banks.iter().filter(|((own, _), _)| own == varying).map(|((_, known), writes)| (known, *writes));
        let counts =
            class.into_group_map().into_values().map(|all| (all.len(), all.iter().filter(|&&it| it).count()));
        let (all, written) = counts.max().expect("the class has a member");
        (reads, writes) = (reads + (all - written) as i64, writes + written as i64);
    }
    let (all, half) = (reads + writes, (reads + writes + 1) / 2);
    let (cycles, resource) = match storage {
        Storage::Queue => (reads.max(writes), "a stream, which moves one item in a cycle".to_owned()),
        Storage::Master(_) => {
            (reads.max(writes), "an AXI master, which reads once and writes once in a cycle".to_owned())
        }
        Storage::Banks { kind, .. } => {
            let cycles = match kind {
                MemoryKind::SinglePort | MemoryKind::SinglePortRom => all,
                MemoryKind::DualPort => writes.max(half),
                MemoryKind::SimpleDualPort => reads.max(writes),
                MemoryKind::TrueDualPort | MemoryKind::DualPortRom => half,
            };
            (cycles, format!("one `{kind}` memory"))
        }
    };
    let counts = [(reads, "read"), (writes, "write")].into_iter().filter(|&(count, _)| count > 0);
    let counts = counts
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .join(" and ");
    let names = touches.iter().map(|touch| ir.show(&touch.storage)).unique().join(" and ");
    (cycles, Limit { cause: format!("{counts} of {names} share {resource}"), loc: ir.loc(touches[0].op) })
}
