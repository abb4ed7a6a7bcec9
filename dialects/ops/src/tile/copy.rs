//! `tile.copy`.

use super::{Nest, Window};
use crate::regions::verify_statements;
use crate::simt::{MAX_TILE_SIDE, tile_element_bytes};
use crate::tir::{BufferType, Load, Scope};
use terrace::{Block, Body, Result, Verify, bail, ensure, interface, op};

/// The most tiles of one copy that may be under way.
const MAX_STAGES: i64 = 32;

/// Copies a tile from main memory to shared memory, without passing through registers. Where the guard
/// of its load fails, it writes zeros.
///
/// ```mlir
/// tile.copy bulk stages 4 {
///   tir.for %i : 128 {
///     tir.for %k : 64 {
///       %x = tir.load %a[%row + %i, %depth + %k] if [%row + %i < n] else %zero
///       tir.store %x, %tile[%i, %k]
///     }
///   }
/// }
/// ```
#[op("tile.copy", recursive, sealed, no_terminator, format = "{$bulk} {stages $stages} $body")]
pub struct Copy {
    /// Uses the copy engine, which one thread drives. Otherwise each thread copies pieces of 16 bytes.
    #[attr(flag)]
    bulk: bool,
    /// For how many iterations of the loop around it there are tiles. It runs ahead into the spare ones.
    #[attr(default = 1)]
    stages: i64,
    #[region]
    body: Block,
}

/// What a `tile.copy` does.
pub struct Transfer {
    /// Its two loops.
    pub nest: Nest,
    /// The read of main memory.
    pub load: Load,
    /// The destination, with the loops in their order.
    pub tile: Window,
    /// The size of an element.
    pub element_bytes: i64,
}

impl Copy {
    /// Takes it apart, or says what is wrong with its form.
    pub fn transfer(self, ir: &Body) -> Result<Transfer> {
        let (nest, loc, stages) = (Nest::of(ir, self.op())?, ir.loc(self), self.stages(ir));
        nest.check_depth(ir, self.op(), 2)?;
        ensure!((1..=MAX_STAGES).contains(&stages), loc, "expected 1 to {MAX_STAGES} stages, found {stages}");
        let load = match nest.loads[..] {
            [load] if load.result(ir) == nest.store.value(ir) => load,
            _ => bail!(loc, "expected a copy that stores just what it loads"),
        };
        let is_zero = |value| ir.constant(value) == Some(crate::zero_of(ir.ty(value)));
        ensure!(load.otherwise(ir).is_none_or(is_zero), loc, "expected zero where the load's guard fails");
        let tile = nest.window(ir, nest.store.op(), [0, 1])?;
        let [from, to] = [load.buffer(ir), tile.buffer].map(|buffer| BufferType::of_value(ir, buffer));
        ensure!(
            (from.scope, to.scope) == (Scope::Global, Scope::Shared),
            loc,
            "expected a copy from global to shared memory, found one from {} to {}",
            from.scope,
            to.scope
        );
        let Some(element_bytes) = tile_element_bytes(from.element) else {
            bail!(loc, "expected elements of 8, 16 or 32 bits, found {}", from.element);
        };
        let longest = nest.axes[0].1.max(nest.axes[1].1);
        ensure!(longest <= MAX_TILE_SIDE, loc, "expected sides of at most {MAX_TILE_SIDE}, found {longest}");
        Ok(Transfer { nest, load, tile, element_bytes })
    }
}

#[interface]
impl Verify for Copy {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_statements(ir, self.op(), self.body(ir), &[])?;
        self.transfer(ir).map(drop)
    }
}
