//! Loads, stores, and the buffers that calls take.

use super::Emitter;
use crate::buffer::{Buffer, Pointer, buffer_type};
use crate::dtype::DType;
use crate::term::{Call, Callee, Kind, Passed, Term};
use std::rc::Rc;
use terrace_analysis::{Facts, check_loop_claim};
use terrace_dialects::Shaped;
use terrace_dialects::external::Role;
use terrace_dialects::tir::{self, Alloc, BufferType, For, Load, LoopKind, Scope, Store, View};
use terrace_ir::{Expr, Loc, Place, Result, Symbol, Type, Value, ensure, error};

/// The packed functions that ship write only their third argument, and all of it.
const PRODUCTS: [&str; 2] = ["tvm.contrib.cblas.matmul", "tvm.contrib.cblas.batch_matmul"];

impl Emitter {
    fn subscripts(&mut self, buffer: &Buffer, at: &[Term]) -> Result<Vec<Expr>> {
        let at = at.iter().map(|index| self.index(index)).collect::<Result<Vec<_>>>()?;
        Ok(buffer.locate(&at, &self.lane))
    }

    pub(super) fn load(&mut self, buffer: &Buffer, at: &[Term], loc: Loc) -> Result<Value> {
        let at = self.subscripts(buffer, at)?;
        let state = Load::state(&mut self.ir, buffer.value, &at, &[], None);
        Ok(self.add(state, loc))
    }

    /// Stores a term that has the buffer's type, but for its lanes.
    pub(crate) fn store(&mut self, buffer: &Rc<Buffer>, at: &[Term], term: &Term, loc: Loc) -> Result<()> {
        let lanes = Term::new(Kind::Load(buffer.clone(), at.to_vec()), buffer.dtype, loc)?.dtype.lanes;
        let found = term.dtype.lanes;
        ensure!(found == 1 || found == lanes, loc, "expected {lanes} lanes to store, found {found}");
        if lanes == 1 {
            return self.store_lane(buffer, at, term, loc);
        }
        ensure!(!term.holds.call, loc, "cannot import a call inside a vector expression");
        let each = self.store_lanes(buffer, at, term, lanes, loc)?;
        if check_loop_claim(&self.ir, each).is_err() {
            // A vector is read whole before it is written, and its last lane wins.
            self.ir.erase(each);
            let at = at.iter().map(|index| self.computed(index)).collect::<Result<Vec<_>>>()?;
            let term = self.computed(term)?;
            self.store_lanes(buffer, &at, &term, lanes, loc)?.set_kind(&mut self.ir, LoopKind::Serial);
        }
        Ok(())
    }

    fn store_lane(&mut self, buffer: &Buffer, at: &[Term], term: &Term, loc: Loc) -> Result<()> {
        let (value, at) = (self.value(term)?, self.subscripts(buffer, at)?);
        Store::build(&mut self.statement(loc), value, buffer.value, &at);
        Ok(())
    }

    fn store_lanes(
        &mut self,
        buffer: &Buffer,
        at: &[Term],
        term: &Term,
        lanes: i64,
        loc: Loc,
    ) -> Result<For> {
        let each = For::empty(&mut self.statement(loc), Some("lane".into()), 0.into(), lanes.into());
        each.set_kind(&mut self.ir, LoopKind::Vector);
        let outside = self.move_to(Place::End(each.body(&self.ir)));
        self.in_lane(each.variable(&self.ir).into(), |emitter| emitter.store_lane(buffer, at, term, loc))?;
        self.move_to(outside);
        Ok(each)
    }

    /// A scalar or a vector that can be assigned to.
    pub(crate) fn cell(&mut self, dtype: DType, loc: Loc) -> Rc<Buffer> {
        let value = Alloc::emit(&mut self.builder(loc), buffer_type(&[], dtype, Scope::Local).into());
        Buffer::whole(value, dtype, Vec::new())
    }

    /// A term that stands for the value which this one has now.
    pub(crate) fn computed(&mut self, term: &Term) -> Result<Term> {
        // Arithmetic on indices is repeated, so that the analyses see it.
        const MAX_REPEATED: usize = 128;
        if term.size == 1 && !term.holds.effect || !term.holds.data && term.size <= MAX_REPEATED {
            return Ok(term.clone());
        }
        if term.dtype.lanes == 1 {
            return Ok(Term::leaf(Kind::Value(self.value(term)?), term.dtype, term.loc));
        }
        let cell = self.cell(term.dtype, term.loc);
        self.store(&cell, &[], term, term.loc)?;
        Term::new(Kind::Load(cell, Vec::new()), term.dtype, term.loc)
    }

    pub(crate) fn call(&mut self, call: &Call, result: Option<Type>, loc: Loc) -> Result<Option<Value>> {
        let (mut values, mut roles) = (Vec::new(), Vec::new());
        for (position, argument) in call.arguments.iter().enumerate() {
            let wanted = if let Callee::Function(types) = call.callee { Some(types[position]) } else { None };
            let (value, role) = match argument {
                Passed::Scalar(term) if wanted.is_some_and(Type::is_index) => {
                    let index = self.size(term).or_else(|_| self.index(term))?;
                    (self.index_value(&index, loc), Role::In)
                }
                Passed::Scalar(term) => (self.value(term)?, Role::In),
                Passed::Memory(pointer) => {
                    let role = self.role(call, position, pointer);
                    (self.passed(pointer, wanted.and_then(Shaped::of), loc)?, role)
                }
            };
            values.push(value);
            roles.push(role);
        }
        let builder = &mut self.statement(loc);
        let op = match call.callee {
            Callee::External(convention) => {
                tir::Extern::build(builder, convention, call.name, roles, &values, result).op()
            }
            Callee::Function(_) => {
                tir::Call::build(builder, Symbol(call.name), &values, result.as_slice()).op()
            }
        };
        Ok(builder.results(op).first().copied())
    }

    /// An external function may write whatever it is not known to leave alone.
    fn role(&self, call: &Call, position: usize, pointer: &Pointer) -> Role {
        let (ir, storage) = (&self.ir, pointer.storage);
        let is_same = |other: &&Passed| matches!(other, Passed::Memory(other) if other.storage == storage);
        let is_repeated = call.arguments.iter().filter(is_same).count() > 1;
        let is_fresh = ir.defined_by::<Alloc>(storage).is_some_and(|alloc| {
            !ir.is_used(storage) && Some(ir.resolve(self.place).0) == ir.block_of(alloc.op())
        });
        match () {
            _ if PRODUCTS.contains(&call.name.as_str()) => {
                if position == 2 {
                    Role::Out
                } else {
                    Role::In
                }
            }
            _ if pointer.is_read_only || ir.defined_by::<tir::Constant>(storage).is_some() => Role::In,
            _ if is_fresh && !is_repeated => Role::Out,
            _ => Role::InOut,
        }
    }

    /// The buffer that a pointer is passed as.
    fn passed(&mut self, pointer: &Pointer, wanted: Option<Shaped>, loc: Loc) -> Result<Value> {
        let (whole, offset) = (BufferType::of_value(&self.ir, pointer.storage), self.index(&pointer.offset)?);
        let is_fixed = |shape: &Vec<Expr>| shape.iter().all(|size| size.as_constant().is_some());
        let rank = wanted.as_ref().map(|wanted| wanted.shape.len());
        let shape = match wanted.map(|wanted| wanted.shape).filter(is_fixed).or(pointer.shape.clone()) {
            Some(shape) => shape,
            None if offset.is(0) && rank.is_none_or(|rank| rank == whole.shape.len()) => whole.shape.clone(),
            None => {
                // As much as follows the pointer wherever it points.
                let rest = whole.shape.iter().product::<Expr>() - &offset;
                let facts = Facts::within(&self.ir, self.ir.resolve(self.place).0);
                let least =
                    if rest.vars().is_empty() { Some(rest) } else { facts.range(&rest).min.map(Expr::from) };
                let fault = || {
                    error!(
                        loc,
                        "cannot tell how many elements follow this pointer: pass `access_ptr` with an `extent`"
                    )
                };
                vec![
                    least
                        .filter(|least| least.as_constant().is_none_or(|least| least > 0))
                        .ok_or_else(fault)?,
                ]
            }
        };
        if offset.is(0) && shape == whole.shape {
            return Ok(pointer.storage);
        }
        Ok(View::emit(&mut self.builder(loc), pointer.storage, offset, BufferType { shape, ..whole }.into()))
    }
}
