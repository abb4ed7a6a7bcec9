//! Reading and writing buffers. An integer is read from the low bits of its element, and written
//! extended as the element's sign calls for.

use super::Printer;
use super::storage::{Buffer, position};
use crate::spell::{Lanes, Run};
use crate::term::Term;
use crate::types::CType;
use terrace_dialects::simt::{ALIGNED_ATTR, PIECE_BYTES, SWIZZLE_ROWS};
use terrace_dialects::tir::{Access, Load, Prefetch, Store, short_even_step};
use terrace_dialects::{arith, number_width};
use terrace_ir::{Expr, Op, Value};

impl Printer<'_, '_> {
    /// The element, or the whole vector, that an access names. It may be assigned.
    fn item(&mut self, op: Op, buffer: Value) -> Term {
        if self.keeps_axes(buffer) {
            let Buffer { name, item, .. } = self.buffers[&buffer].clone();
            return Term::primary(name + &self.subscripts(&self.ir.index_field(op, "indices")), item);
        }
        self.item_at(buffer, &position(self.ir, buffer, op))
    }

    pub(super) fn item_at(&mut self, buffer: Value, at: &Expr) -> Term {
        let Buffer { name, item, swizzle, .. } = self.buffers[&buffer].clone();
        if let Some(width) = swizzle {
            return Term::primary(format!("{name}[{}]", self.swizzled(at, width, item)), item);
        }
        let lanes = i64::from(item.lanes.unwrap_or(1));
        let terms = at.terms().iter().map(|(monomial, coefficient)| (monomial.clone(), coefficient / lanes));
        Term::primary(
            format!("{name}[{}]", self.index(&Expr::from_terms(terms, at.constant_term().div_euclid(lanes)))),
            item,
        )
    }

    /// The number of a piece within its row is xored with that of its line of 128 bytes. Whole periods stay
    /// outside, so that neighbouring accesses share the rest.
    fn swizzled(&mut self, at: &Expr, width: i64, item: CType) -> Term {
        let size = item.bytes() as i64;
        let period = SWIZZLE_ROWS * width / size;
        let (periods, rest) = at.split_multiples(period);
        let (outside, rest) = (self.index(&(&periods * period)), self.index(&rest));
        let name = self.spell().helper(&format!("swizzle{width}"), item, |_| {
            (
                "int".into(),
                "int at".into(),
                format!("return at ^ (at >> 3 & {});", (width - PIECE_BYTES) / size),
            )
        });
        let inside = Term::call(&name, [&rest], rest.ty);
        if periods.is(0) { inside } else { inside.infix("+", &outside) }
    }

    /// The element that a scalar access names. It may be assigned.
    fn element(&mut self, op: Op, buffer: Value) -> Term {
        let item = self.item(op, buffer);
        let Some(lanes) = item.ty.lanes else { return item };
        let lane = position(self.ir, buffer, op).constant_term().rem_euclid(lanes.into());
        self.spell().lane(&item, &lane.to_string())
    }

    /// What was read from memory, as the IR's value.
    pub(super) fn as_read(&mut self, stored: Term, value: Value) -> Term {
        self.reads = true;
        let width = number_width(self.ir.ty(value).scalar()).expect("checked to be a number");
        self.spell().settle(stored.low_bits(width))
    }

    pub(super) fn as_stored(&mut self, value: &Term, stored: CType) -> Term {
        if stored.is_int() { self.spell().signed_as(value, stored.is_signed()) } else { value.clone() }
    }

    pub(super) fn load(&mut self, load: Load) -> Term {
        let (ir, element) = (self.ir, self.element(load.op(), load.buffer(self.ir)));
        let read = self.as_read(element, load.result(ir));
        let Some(otherwise) = load.otherwise(ir) else { return read };
        let (guard, otherwise) = (self.holds(&load.guard(ir)), self.term(otherwise));
        self.spell().select(&guard, &read, &otherwise)
    }

    pub(super) fn store(&mut self, store: Store) {
        let (element, value) =
            (self.element(store.op(), store.buffer(self.ir)), self.term(store.value(self.ir)));
        let value = self.as_stored(&value, element.ty);
        self.statement(element.assigned(&value));
    }

    pub(super) fn prefetch(&mut self, prefetch: Prefetch) {
        let buffer = prefetch.buffer(self.ir);
        let at = self.index(&position(self.ir, buffer, prefetch.op()));
        let name = &self.buffers[&buffer].name;
        self.out.line(format!("terrace_prefetch({name}, {at}, sizeof *{name});"));
    }

    fn lanes(&mut self, at: &Expr, access: &Access) -> Lanes {
        let (ty, Buffer { name, item, .. }) =
            (self.ir.ty(access.value), self.buffers[&access.buffer].clone());
        Lanes {
            ty: item.with_lanes(CType::of(ty).lanes),
            count: ty.lanes().expect("verified to be a vector") as u32,
            pointer: name,
            position: self.index(at),
            offsets: access.offsets.map(|offsets| self.term(offsets)),
            mask: access.mask.map(|mask| self.term(mask)),
        }
    }

    /// `split-lanes` leaves a kernel no other vector access.
    fn run(&mut self, op: Op, access: &Access) -> Run {
        let (first, lanes) = (self.item(op, access.buffer), CType::of(self.ir.ty(access.value)).lanes);
        let (space, is_aligned) =
            (self.buffers[&access.buffer].space, self.ir.attr(op, ALIGNED_ATTR).is_some());
        Run { ty: first.ty.with_lanes(lanes), space, first, is_aligned }
    }

    /// The lanes that a mask turns off, as they would be stored.
    fn fallback(&mut self, access: &Access, stored: CType) -> Term {
        match access.otherwise.map(|otherwise| self.term(otherwise)) {
            Some(otherwise) => self.as_stored(&otherwise, stored),
            None => self.spell().zero(stored),
        }
    }

    pub(super) fn read_vector(&mut self, op: Op) -> Term {
        let access = Access::of(self.ir, op).expect("matched by name");
        let read = if self.buffers[&access.buffer].item.is_vector() {
            let whole = self.item(op, access.buffer);
            match access.mask.map(|mask| self.term(mask)) {
                Some(mask) => {
                    let otherwise = self.fallback(&access, whole.ty).like(&whole);
                    self.spell().select(&mask, &whole, &otherwise)
                }
                None => whole,
            }
        } else if self.is_on_device() {
            let run = self.run(op, &access);
            self.spell().read_run(&run)
        } else if let Some(read) = self.read_spaced(op, &access) {
            read
        } else {
            let lanes = self.lanes(&position(self.ir, access.buffer, op), &access);
            let otherwise = access.mask.map(|_| self.fallback(&access, lanes.ty));
            self.spell().read_vector(&lanes, otherwise)
        };
        self.as_read(read, access.value)
    }

    fn read_spaced(&mut self, op: Op, access: &Access) -> Option<Term> {
        let (ir, count) = (self.ir, self.ir.ty(access.value).lanes()? as u32);
        let (first, step) = short_even_step(ir, access.offsets?)?;
        (count.is_power_of_two() && count >= step).then_some(())?;
        let mask = access.mask.filter(|&mask| !arith::is_int(ir, mask, -1));
        let at = position(ir, access.buffer, op) + first;
        let lanes = self.lanes(&at, &Access { offsets: None, mask, ..*access });
        let otherwise = mask.map(|_| self.fallback(access, lanes.ty));
        Some(self.spell().read_spaced(&lanes, step, otherwise))
    }

    pub(super) fn write_vector(&mut self, op: Op) {
        let access = Access::of(self.ir, op).expect("matched by name");
        let (item, value) = (self.buffers[&access.buffer].item, self.term(access.value));
        let value = self.as_stored(&value, item);
        let statement = if item.is_vector() {
            let (whole, mask) = (self.item(op, access.buffer), access.mask.map(|mask| self.term(mask)));
            let value = value.like(&whole);
            whole.assigned(&mask.map_or(value.clone(), |mask| self.spell().select(&mask, &value, &whole)))
        } else if self.is_on_device() {
            let run = self.run(op, &access);
            self.spell().write_run(&run, &value)
        } else {
            let lanes = self.lanes(&position(self.ir, access.buffer, op), &access);
            format!("{};", self.spell().write_vector(&lanes, value))
        };
        self.statement(statement);
    }
}
