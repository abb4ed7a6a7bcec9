//! Which units of an NVIDIA GPU an op needs.

use super::*;
use crate::tile;
use crate::tir::Alloc;
use std::fmt;
use terrace::{Body, Op};

/// What some GPUs have. Each has those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Hardware {
    /// Tensor cores that warps feed, and asynchronous copies.
    TensorCores,
    /// An engine that copies whole tiles, and signals.
    CopyEngine,
    /// Products by groups of warps.
    Groups,
}

impl Hardware {
    /// What an op cannot run without.
    pub fn needed_by(ir: &Body, op: Op) -> Option<Hardware> {
        let queue =
            || ir.cast::<Commit>(op).map(|it| it.queue(ir)).or_else(|| Some(ir.cast::<Wait>(op)?.queue(ir)));
        Some(match ir.name(op).as_str() {
            "simt.group_mma" | "simt.fence_sums" => Hardware::Groups,
            "simt.commit" | "simt.wait" if queue() == Some(Queue::Products) => Hardware::Groups,
            "tile.mma" if ir.cast::<tile::Mma>(op)?.groups(ir) => Hardware::Groups,
            "simt.copy_bulk" | "simt.set_signal" | "simt.arrive" | "simt.expect" | "simt.await" => {
                Hardware::CopyEngine
            }
            "simt.barrier" if ir.cast::<Barrier>(op)?.publish(ir) => Hardware::CopyEngine,
            "tile.copy" if ir.cast::<tile::Copy>(op)?.bulk(ir) => Hardware::CopyEngine,
            "tile.mma" | "tile.copy" | "simt.commit" | "simt.wait" => Hardware::TensorCores,
            "simt.load_squares" | "simt.warp_mma" | "simt.copy_async" => Hardware::TensorCores,
            _ if ir.is::<Alloc>(op) && ir.attr(op, SWIZZLE_ATTR).or(ir.attr(op, OFFSET_ATTR)).is_some() => {
                Hardware::TensorCores
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Hardware::TensorCores => "the tensor cores and asynchronous copies of cuda:sm_80 or later",
            Hardware::CopyEngine => "the copy engine of cuda:sm_90",
            Hardware::Groups => "the warp groups of cuda:sm_90a",
        })
    }
}
