//! Upstream MLIR in and out. MLIR itself parses, verifies, normalises and prints, through melior.

#![cfg(feature = "mlir")]

mod export;
mod import;
mod upstream;

pub use export::{Exported, export};
pub use import::{Imported, import};
