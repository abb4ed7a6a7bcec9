//! Making ops from terms. A vector is made one lane at a time, inside a vector loop.

mod choices;
mod indices;
mod memory;
mod values;

pub(crate) use indices::Guard;

use crate::term::Term;
use terrace_dialects::arith;
use terrace_ir::{Attr, Body, Builder, Dict, Expr, Loc, Map, Name, OpName, OpState, Place, Type, Value};

type Key = (OpName, Vec<Value>, Dict, Type);

pub(crate) struct Emitter {
    pub ir: Body,
    /// What the declared variables that are no extents stand for.
    pub variables: Map<Name, Term>,
    /// The integer parameters, by the index that each is cast to, and whether a shape uses it.
    pub parameters: Map<Value, (Name, bool)>,
    place: Place,
    lane: Expr,
    /// The ops that may be used again, since no store has come after them. TVM's printer repeats them.
    reusable: Map<Key, Value>,
    /// The keys of `reusable`, in order.
    recent: Vec<Key>,
}

impl Emitter {
    pub(crate) fn new(ir: Body) -> Emitter {
        let place = Place::End(ir.entry().expect("a function has a body"));
        let (variables, parameters, lane, reusable, recent) = Default::default();
        Emitter { ir, variables, parameters, place, lane, reusable, recent }
    }

    pub(crate) fn place(&self) -> Place {
        self.place
    }

    /// Goes on at another place, and returns the old one.
    pub(crate) fn move_to(&mut self, place: Place) -> Place {
        self.forget_since(0);
        std::mem::replace(&mut self.place, place)
    }

    /// A builder for a statement, which may write anything.
    pub(crate) fn statement(&mut self, loc: Loc) -> Builder<'_> {
        self.forget_since(0);
        self.builder(loc)
    }

    fn builder(&mut self, loc: Loc) -> Builder<'_> {
        Builder::new(&mut self.ir, self.place, loc)
    }

    fn forget_since(&mut self, count: usize) {
        for key in self.recent.drain(count.min(self.recent.len())..) {
            self.reusable.remove(&key);
        }
    }

    /// The one result of an op that writes nothing.
    fn add(&mut self, state: OpState, loc: Loc) -> Value {
        let key = (state.name, state.operands.to_vec(), state.attrs, state.results[0]);
        if let Some(&value) = self.reusable.get(&key) {
            return value;
        }
        let op = self.builder(loc).add(state);
        self.recent.push(key.clone());
        *self.reusable.entry(key).or_insert(self.ir.results(op)[0])
    }

    fn op(&mut self, name: OpName, operands: &[Value], result: Type, loc: Loc) -> Value {
        let mut state = OpState::new(name);
        state.operands.extend_from_slice(operands);
        state.results.push(result);
        self.add(state, loc)
    }

    fn constant(&mut self, value: Attr, loc: Loc) -> Value {
        let state = arith::Constant::state(&mut self.ir, value);
        self.add(state, loc)
    }

    fn in_lane<T>(&mut self, lane: Expr, emit: impl FnOnce(&mut Emitter) -> T) -> T {
        let outer = std::mem::replace(&mut self.lane, lane);
        let emitted = emit(self);
        self.lane = outer;
        emitted
    }
}
