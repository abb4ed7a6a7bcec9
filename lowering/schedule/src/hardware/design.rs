//! What a schedule has decided beyond the function's own text. Every later step must keep it
//! possible, and functions are split off only when the schedule ends, so that handles stay valid.

use super::place::{Cut, Side};
use super::{order, outline, region};
use terrace::{Body, Loc, Map, Op, Result, Value, error};
use terrace_dialects::hls::{Port, Protocol};

#[derive(Clone, Default)]
pub(crate) struct Design {
    /// Whether a step that keeps the results has changed the function.
    pub(crate) is_rearranged: bool,
    pub(super) placed: Vec<(Op, Side)>,
    pub(super) outlined: Vec<Op>,
    /// The dataflow regions that steps made or changed.
    pub(super) regions: Vec<Op>,
    /// The streams that steps made, each with the most items that may pass through it.
    pub(super) streams: Vec<(Value, Option<i64>)>,
    /// The ports that steps gave to parameters, and those that buses took over.
    pub(super) ports: Map<Value, Port>,
    /// The temporaries that stand for widened parameters.
    pub(super) buses: Vec<Value>,
    /// The blocks that pack and unpack them.
    pub(super) copies: Vec<Op>,
}

impl Design {
    /// Refuses the step at `step` unless all that was decided can still be done.
    pub(crate) fn check(&self, ir: &Body, step: Loc) -> Result<()> {
        let mut marked = self.placed.iter().map(|(op, _)| op).chain(&self.outlined);
        if marked.any(|&op| ir.is_erased(op)) {
            return Err(error!(step, "this step would remove a block or loop that is placed or outlined"));
        }
        for (&buffer, port) in &self.ports {
            if port.protocol == Protocol::Stream && !self.buses.contains(&buffer) {
                order::check_port(ir, buffer, step)?;
            }
        }
        region::check_regions(ir, &self.streams, &self.regions, step)?;
        self.outlined.iter().try_for_each(|&op| outline::check(ir, op, step))?;
        if self.placed.is_empty() { Ok(()) } else { Cut::find(ir, self, step).map(drop) }
    }

    /// Splits off the functions that were asked for, and returns them.
    pub(crate) fn split(&self, ir: &mut Body) -> Vec<Body> {
        let cut = (!self.placed.is_empty())
            .then(|| Cut::find(ir, self, Loc::UNKNOWN).expect("checked after each step"));
        let mut functions = Vec::new();
        let calls = outline::apply(ir, &self.outlined, &mut functions);
        if let Some(cut) = cut {
            cut.apply(ir, self, &calls, &mut functions);
        }
        functions
    }
}
