//! TVM's buffers, which are ways to address storage, and its pointers.

use crate::dtype::DType;
use crate::term::Term;
use std::rc::Rc;
use terrace_dialects::dense_strides;
use terrace_dialects::tir::{BufferType, Scope};
use terrace_ir::{Expr, Value};

pub(crate) struct Buffer {
    /// The `!tir.buffer` that accesses go to. Vector elements are one more axis of it.
    pub value: Value,
    pub dtype: DType,
    pub shape: Vec<Expr>,
    /// How many elements apart neighbours lie along each axis.
    pub strides: Vec<Expr>,
    /// How many elements into its storage it starts.
    pub offset: Expr,
    pub layout: Layout,
}

pub(crate) enum Layout {
    /// The value has its shape.
    Whole,
    /// The value is all of the storage, along one axis.
    Flat,
    /// A part of a buffer that is no window, from this point on. That may have more axes, which come first.
    Window(Rc<Buffer>, Vec<Expr>),
}

/// What `T.Buffer` and its relatives say about a buffer.
#[derive(Clone)]
pub(crate) struct Description {
    pub shape: Vec<Term>,
    pub dtype: DType,
    pub strides: Vec<Term>,
    pub offset: Option<Term>,
    pub scope: Scope,
}

#[derive(Clone)]
pub(crate) struct Pointer {
    /// A parameter, an allocation or a constant.
    pub storage: Value,
    /// In scalars.
    pub offset: Term,
    /// The shape that it is passed with, if not simply all that follows.
    pub shape: Option<Vec<Expr>>,
    pub is_read_only: bool,
}

impl Buffer {
    pub(crate) fn whole(value: Value, dtype: DType, shape: Vec<Expr>) -> Rc<Buffer> {
        let strides = dense_strides(&shape);
        Rc::new(Buffer { value, dtype, shape, strides, offset: 0.into(), layout: Layout::Whole })
    }

    /// The subscripts of `value` for one lane of an element.
    pub(crate) fn locate(&self, at: &[Expr], lane: &Expr) -> Vec<Expr> {
        let lane = (self.dtype.lanes > 1).then(|| lane.clone());
        let (buffer, at) = match &self.layout {
            Layout::Window(outer, origin) => (&**outer, shifted(origin, at)),
            _ => (self, at.to_vec()),
        };
        match buffer.layout {
            Layout::Flat => vec![buffer.position(&at) * self.dtype.lanes + lane.unwrap_or_default()],
            _ => at.into_iter().chain(lane).collect(),
        }
    }

    /// How many elements into its storage an element lies.
    pub(crate) fn position(&self, at: &[Expr]) -> Expr {
        &self.offset + at.iter().zip(&self.strides).map(|(index, stride)| index * stride).sum::<Expr>()
    }
}

/// A point moved along its last axes.
pub(crate) fn shifted(origin: &[Expr], by: &[Expr]) -> Vec<Expr> {
    let (kept, moved) = origin.split_at(origin.len() - by.len());
    kept.iter().cloned().chain(moved.iter().zip(by).map(|(start, step)| start + step)).collect()
}

pub(crate) fn buffer_type(shape: &[Expr], dtype: DType, scope: Scope) -> BufferType {
    let lanes = (dtype.lanes > 1).then(|| dtype.lanes.into());
    BufferType { shape: shape.iter().cloned().chain(lanes).collect(), element: dtype.element(), scope }
}
