//! Index expressions: what stands inline in subscripts, bounds, guards and shapes.

mod cond;
mod divide;
mod expr;
mod text;

pub use cond::{Cond, Relation};
pub use expr::{Atom, Expr, Monomial};
pub(crate) use text::{Spelling, write_cond, write_expr};
