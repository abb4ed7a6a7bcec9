//! The boundary with MLIR: all that is `unsafe`, and a view of its IR in our own terms.

mod attributes;
mod crash;
mod ir;
mod limits;
mod places;
mod session;
mod types;

pub(crate) use attributes::{Affine, Attribute, DYNAMIC};
pub(crate) use ir::{Block, Op, Val};
pub(crate) use places::Places;
pub(crate) use session::{Session, with_session};
pub(crate) use types::{ArrayType, Ty};
