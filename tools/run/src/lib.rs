//! The run tool as a library. A program is loaded, [`compile`]d for a target, run on
//! [`Arguments`], and compared with a [`Reference`], all in this process.

mod backend;
mod bench;
mod command;
mod compile_tool;
mod device;
mod entry;
mod estimates;
mod export;
mod hardware;
mod literal;
mod load;
mod native;
mod project;
mod schedule;
mod subprocess;
mod upstream;

pub use backend::{Compiled, DEFAULT_TARGET, Executable, Invocation, Options, compile};
pub use bench::{Timing, bench, bench_for};
pub use command::inputs::given_extents;
pub use command::{link_libraries, run_main};
pub use compile_tool::compile_main;
pub use device::for_device_at_hand;
pub use entry::entry_function;
pub use export::{export, whole_source};
pub use load::{load, load_entry, lower_other_dialects};
pub use schedule::{promised_reference, schedule};
pub use subprocess::{Silence, Subprocess};
pub use terrace_interp::{
    Agreement, Arguments, Coverage, Extents, Interpreter, Port, Reference, Signature, Values,
};
pub use terrace_opt_driver::{Failure, parse_checked};
pub use terrace_rules::Choice;
