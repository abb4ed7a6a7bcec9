//! One printer for the C family of languages. It takes a module that the target's whole pipeline has
//! lowered. `spell` makes expressions, `print` makes statements and functions, and a
//! [`Flavour`](flavour::Flavour) says what one language writes differently.

mod c;
mod flavour;
mod gpu;
pub mod hls;
mod listing;
mod names;
mod print;
mod spell;
mod term;
mod text;
mod types;

pub use c::{Exported, HEADER_MARK, Loaded, compile, export, source};
pub use gpu::{kernel_source, ptx};
pub use terrace_cc::Output;
