//! Counting what the cases did, so that a run which refuses everything cannot pass for a good one.

use itertools::Itertools;
use std::collections::BTreeMap;
use terrace_dialects::sched::Sequence;
use terrace_ir::{OpName, TypedOp};

/// Counts, by what is counted.
#[derive(Default)]
pub(crate) struct Tally(pub BTreeMap<String, u64>);

pub(crate) const AUTOMATIC: &str = "automatic";
pub(crate) const ON_TARGET: &str = "on target";
pub(crate) const LAUNCHES: &str = "launches";
pub(crate) const BARRIERS: &str = "barriers";
pub(crate) const SHUFFLES: &str = "shuffles";
pub(crate) const EXACT: &str = "exact";
pub(crate) const BOUNDED: &str = "bounded";
pub(crate) const UNBOUNDED: &str = "unbounded";

/// No move takes it. The lit suite has a generator of its own for products on tensor cores.
const FOR_TENSOR_CORES: &str = "pipeline_copies";

/// Every primitive that is linked in, whether or not a move takes it.
fn primitives() -> Vec<String> {
    let names = OpName::all().into_iter().filter(|&name| name != Sequence::op_name());
    names.filter_map(|name| Some(name.to_string().strip_prefix("sched.")?.to_owned())).sorted().collect()
}

fn step_key(primitive: &str, is_applied: bool) -> String {
    format!("{primitive} {}", if is_applied { "applied" } else { "refused" })
}

impl Tally {
    pub(crate) fn add(&mut self, key: &str, count: u64) {
        *self.0.entry(key.into()).or_default() += count;
    }

    pub(crate) fn get(&self, key: &str) -> u64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    pub(crate) fn count_step(&mut self, primitive: &str, is_applied: bool) {
        self.add(&step_key(primitive, is_applied), 1);
    }

    /// The primitives that were applied fewer than `least` times.
    pub(crate) fn rarely_applied(&self, least: u64) -> Vec<String> {
        let is_rare = |name: &String| name != FOR_TENSOR_CORES && self.get(&step_key(name, true)) < least;
        primitives().into_iter().filter(is_rare).collect()
    }

    pub(crate) fn table(&self) -> String {
        let row = |name: &String| {
            let [applied, refused] = [true, false].map(|is_applied| self.get(&step_key(name, is_applied)));
            format!("{name:24}{applied:9}{refused:9}\n")
        };
        format!(
            "{:24}{:>9}{:>9}\n{}",
            "primitive",
            "applied",
            "refused",
            primitives().iter().map(row).join("")
        )
    }
}
