//! Making ops one after another at a place.

use crate::{Block, Body, Loc, Mapping, Name, Op, OpState, Place, Value};
use std::ops::{Deref, DerefMut};

/// A body with a place at which new ops go, in the order made, and the location that they get.
pub struct Builder<'a> {
    ir: &'a mut Body,
    place: Place,
    /// The location of new ops.
    pub loc: Loc,
}

impl<'a> Builder<'a> {
    /// Builds at a place. The op that follows the place must stay there while ops are made.
    pub fn new(ir: &'a mut Body, place: Place, loc: Loc) -> Builder<'a> {
        let (block, next) = ir.resolve(place);
        Builder { ir, place: next.map_or(Place::End(block), Place::Before), loc }
    }

    /// Builds before an op, with its location.
    pub fn before(ir: &'a mut Body, op: impl Into<Op>) -> Builder<'a> {
        let op = op.into();
        Builder::new(ir, Place::Before(op), ir.loc(op))
    }

    /// Builds after an op, with its location.
    pub fn after(ir: &'a mut Body, op: impl Into<Op>) -> Builder<'a> {
        let op = op.into();
        Builder::new(ir, Place::After(op), ir.loc(op))
    }

    /// Where the next op goes.
    pub fn place(&self) -> Place {
        self.place
    }

    /// A builder at another place, with the same location.
    pub fn at(&mut self, place: Place) -> Builder<'_> {
        Builder::new(self.ir, place, self.loc)
    }

    /// A builder at the end of a block, with the same location.
    pub fn inside(&mut self, block: Block) -> Builder<'_> {
        self.at(Place::End(block))
    }

    /// Makes an op here.
    pub fn add(&mut self, state: OpState) -> Op {
        let op = self.ir.create(state, self.loc);
        self.put(op);
        op
    }

    /// Moves an op here.
    pub fn put(&mut self, op: Op) {
        self.ir.insert(op, self.place);
    }

    /// Copies an op here, with all that it holds.
    pub fn copy(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let copy = self.ir.clone_op(op, mapping);
        self.put(copy);
        copy
    }

    /// Names a value, and returns it.
    pub fn named(&mut self, value: Value, name: impl Into<Name>) -> Value {
        self.ir.set_value_name(value, name.into());
        value
    }
}

impl Deref for Builder<'_> {
    type Target = Body;
    fn deref(&self) -> &Body {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Body {
        self.ir
    }
}
