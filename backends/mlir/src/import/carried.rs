//! The values that loops and branches hand on. `tir` keeps them in buffers.

use super::array::{Array, Contents};
use super::importer::{Importer, Mode, Step};
use super::known::Known;
use crate::upstream::Val;
use terrace_dialects::tir::{VLoad, VStore};
use terrace_ir::{Expr, Place, Type, ensure};

/// Where one such value is kept.
pub(super) struct Slot {
    buffer: Array,
    /// The type of the scalar or vector, unless the buffer itself is the value.
    number: Option<Type>,
}

impl<'m> Importer<'_, 'm> {
    /// Makes room at a place for a value of upstream's, which is known to be like `example`.
    pub(super) fn slot(&mut self, place: Place, value: Val<'m>, example: &Known) -> Step<Slot> {
        self.need_loops()?;
        self.name_after(value, "carried");
        let Known::Array(Array { shape, element, .. }) = example else {
            let ty = self.number_type(value)?;
            let shape: Vec<Expr> = ty.lanes().map(|lanes| (lanes as i64).into()).into_iter().collect();
            return Ok(Slot { buffer: self.allocate_at(place, &shape, ty.scalar())?, number: Some(ty) });
        };
        let message = "cannot import a memref that is one buffer or another: copy the elements instead";
        ensure!(self.mode == Mode::Loops { may_alias: false }, self.loc, "{message}");
        if let Place::Before(op) = place {
            let is_inside =
                |extent: &Expr| extent.vars().into_iter().any(|var| self.ir.is_defined_inside(var, op));
            ensure!(
                !shape.iter().any(is_inside),
                self.loc,
                "cannot import a tensor whose size is decided inside this op"
            );
        }
        Ok(Slot { buffer: self.allocate_at(place, shape, *element)?, number: None })
    }

    pub(super) fn fetch(&mut self, slot: &Slot) -> Known {
        match slot.number {
            None => Known::Array(slot.buffer.clone()),
            Some(ty) if ty.lanes().is_none() => self.read(&slot.buffer, &[]),
            Some(ty) => {
                let buffer = slot.buffer.storage().expect("a slot has storage");
                Known::Value(VLoad::emit(&mut self.builder(), buffer, &[0.into()], None, None, ty))
            }
        }
    }

    /// Gives all the slots their values at once.
    pub(super) fn assign<'s>(&mut self, pairs: impl IntoIterator<Item = (&'s Slot, Known)>) -> Step<()> {
        let (slots, mut values): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        for (slot, value) in slots.iter().zip(&mut values) {
            if let Known::Array(array) = value
                && *array != slot.buffer
                && slots.iter().any(|other| other.buffer.storage() == array.storage())
            {
                *array = self.materialize(array)?;
            }
        }
        for (Slot { buffer, .. }, value) in slots.into_iter().zip(values) {
            if let Known::Array(array) = &value {
                let mut sizes = buffer.shape.iter().zip(&array.shape);
                // Sizes that could agree only by being 0 are those of a tensor that grows.
                let is_plain = |size: &Expr| {
                    size.vars().is_empty() && (size.as_atom().is_some() || size.as_constant().is_some())
                };
                let is_alike = sizes.all(|(a, b)| {
                    let [a, b] = [a, b].map(|size| self.extents.resolve(size));
                    a == b || (is_plain(&a) && is_plain(&b) && self.extents.unify(&a, &b))
                });
                let message = "cannot import a tensor whose shape differs between iterations or branches";
                ensure!(is_alike || array.contents == Contents::Undefined, self.loc, "{message}");
                self.copy_as_it_is(array, buffer)?;
            } else if buffer.shape.is_empty() {
                let scalar = self.emit(&value);
                self.write(buffer, &[], scalar)?;
            } else {
                let (vector, storage) = (self.emit(&value), self.writable(buffer)?);
                VStore::build(&mut self.builder(), vector, storage, &[0.into()], None);
            }
        }
        Ok(())
    }

    /// Slots for some values, each holding its first.
    pub(super) fn filled_slots(&mut self, values: &[Val<'m>], firsts: Vec<Known>) -> Step<Vec<Slot>> {
        let made = values
            .iter()
            .zip(&firsts)
            .map(|(&value, first)| self.slot(Place::End(self.current), value, first));
        let slots = made.collect::<Step<Vec<_>>>()?;
        self.assign(slots.iter().zip(firsts))?;
        Ok(slots)
    }

    pub(super) fn fetch_all(&mut self, slots: &[Slot]) -> Vec<Known> {
        slots.iter().map(|slot| self.fetch(slot)).collect()
    }
}
