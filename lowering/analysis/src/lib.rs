//! What can be proved about indices, accesses and dependences. Every answer errs on the safe side:
//! what is not proved is treated as possible.

mod access;
mod alignment;
mod check;
mod copies;
mod coverage;
mod dataflow;
mod dependence;
mod estimate;
mod facts;
mod footprint;
mod graph;
mod reduction;
mod simplify;
mod solver;
mod threads;
mod widths;

pub use access::{Access, accesses, origin, resolve};
pub use alignment::{known_factor, position_in_storage};
pub use check::{check, check_accesses_at, check_block_claim, check_imported, check_loop_claim};
pub use copies::Route;
pub use coverage::{Coverage, coverage};
pub use dataflow::{Channel, End, Network, TOP_ATTR, Task, is_top, may_have_ports};
pub use dependence::{Conflict, carries_conflict, conflicts, earlier_statement};
pub use estimate::{Estimate, Limit, LoopEstimate, estimate, pipeline_obstacle};
pub use facts::{Facts, variable_range};
pub use footprint::{Span, footprint, span_of};
pub use graph::{Edge, Node, StageGraph, stage_graph};
pub use reduction::{Update, own_nest, relaxations, updates};
pub use solver::Interval;
pub use threads::{
    block_axis, claim_conflict, combined_updates, thread_axis, threads_reduced_over, unproved_conflicts,
};
pub use widths::fits_signed;
