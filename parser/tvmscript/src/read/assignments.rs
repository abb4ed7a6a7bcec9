//! Assignments: stores, names for values, and variables.

use super::Reader;
use crate::buffer::Buffer;
use crate::find::start_of;
use crate::object::{Item, Object, lanes_of};
use crate::python::{Expression, Form};
use crate::scope::Binding;
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_ir::{Loc, Name, Result, bail, ensure};

impl Reader<'_> {
    pub(super) fn assign(
        &mut self,
        target: &Expression,
        annotation: Option<&Expression>,
        value: Option<&Expression>,
        loc: Loc,
    ) -> Result<()> {
        let mut item = value.map(|value| self.evaluate(value)).transpose()?;
        let Some(annotation) = annotation.filter(|_| !self.is_python) else {
            return item.map_or(Ok(()), |item| {
                if self.is_python {
                    return self.bind_all(target, item);
                }
                // As in Python, `a, b = b, a` reads both before it writes either.
                let item = if let Form::List(_) = target.is { self.all_computed(item)? } else { item };
                self.unpack(target, item, &mut |reader, target, item| reader.assign_one(target, item, loc))
            });
        };
        let Form::Name(name) = target.is else { bail!(target.loc, "expected a name before an annotation") };
        let stated = self.evaluate(annotation)?;
        let dtype = match &stated.object {
            Object::Path(path) if ["T.let", "T.handle"].contains(&path.as_str()) => None,
            _ => Some(stated.dtype()?),
        };
        if let (Some(item), Some(dtype)) = (&mut item, dtype) {
            item.object = Object::Term(item.term_of(dtype)?.cast(dtype)?);
        }
        match (item, dtype) {
            (Some(item), _) => self.define(name, item, loc),
            (None, Some(dtype)) => {
                let cell = Object::Cell(self.out.cell(dtype, loc));
                self.bind_all(target, cell.at(loc))
            }
            (None, None) => bail!(loc, "expected a value for `{name}`"),
        }
    }

    /// Gives names to things as they are.
    pub(super) fn bind_all(&mut self, target: &Expression, item: Item) -> Result<()> {
        self.unpack(target, item, &mut |reader, target, item| {
            let Form::Name(name) = target.is else { bail!(target.loc, "expected a name here") };
            let object = reader.named(name, item);
            reader.bind(name, object);
            Ok(())
        })
    }

    fn unpack(
        &mut self,
        target: &Expression,
        mut item: Item,
        assign: &mut dyn FnMut(&mut Self, &Expression, Item) -> Result<()>,
    ) -> Result<()> {
        let Form::List(targets) = &target.is else { return assign(self, target, item) };
        if let Object::Meta(inner) = &item.object {
            let inner = Object::clone(inner).at(item.loc).elements();
            item.object = Object::list(inner.into_iter().map(|each| Object::Meta(Rc::new(each.object))));
        }
        let mut items = item.elements();
        let star = targets.iter().position(|each| matches!(each.is, Form::Starred(_)));
        if let Some((star, count)) = star.zip((items.len() + 1).checked_sub(targets.len())) {
            let rest = Object::list(items.drain(star..star + count).map(|each| each.object));
            items.insert(star, rest.at(item.loc));
        }
        let (expected, found) = (targets.len(), items.len());
        ensure!(expected == found, item.loc, "expected {expected} values, one for each name, found {found}");
        targets.iter().zip(items).try_for_each(|(each, item)| {
            self.unpack(if let Form::Starred(inner) = &each.is { inner } else { each }, item, assign)
        })
    }

    fn all_computed(&mut self, item: Item) -> Result<Item> {
        let object = match &item.object {
            Object::Term(_) | Object::Cell(_) => Object::Term(self.out.computed(&item.term()?)?),
            Object::List(_) => {
                let each =
                    |each: Item| self.step(each.loc, |reader| reader.all_computed(each)).map(|it| it.object);
                Object::list(item.elements().into_iter().map(each).collect::<Result<Vec<_>>>()?)
            }
            _ => return Ok(item),
        };
        Ok(object.at(item.loc))
    }

    fn assign_one(&mut self, target: &Expression, item: Item, loc: Loc) -> Result<()> {
        match &target.is {
            Form::Subscript(buffer, index) => {
                let (buffer, index) = (self.evaluate(buffer)?, self.evaluate(index)?);
                let buffer = self.buffer(&buffer)?;
                let at = lanes_of(&self.spans(&buffer, &index, target.loc)?, target.loc)?;
                self.store(&buffer, &at, &item, loc)
            }
            Form::Name(name) => match self.program.found.scopes.find(self.scope, *name).cloned() {
                Some(Binding::Known(Object::Cell(cell)))
                    if is_number(&item) && !self.is_declaration(&item) =>
                {
                    self.store(&cell, &[], &item, loc)
                }
                Some(Binding::Known(Object::Buffer(buffer)))
                    if self.is_tirx && is_number(&item) && buffer.shape == [1.into()] =>
                {
                    self.store(&buffer, &[Term::index(0, loc)], &item, loc)
                }
                Some(Binding::Known(Object::Term(outer)))
                    if is_number(&item) && self.program.found.scopes.own(self.scope, *name).is_none() =>
                {
                    if !matches!(outer.kind, Kind::Index(_) | Kind::Variable(_)) {
                        let advice = "a running value belongs in a buffer";
                        self.program.warn(
                            target.loc,
                            format!("this makes a new `{name}` for this body only; {advice}"),
                        );
                    }
                    self.define(*name, item, loc)
                }
                _ => self.define(*name, item, loc),
            },
            _ => bail!(target.loc, "expected a name or an element of a buffer to assign to"),
        }
    }

    /// Names a value, which is computed here. In `tirx` it is a variable if the name is assigned again.
    fn define(&mut self, name: Name, mut item: Item, loc: Loc) -> Result<()> {
        if is_number(&item) && !self.is_declaration(&item) {
            let term = item.term()?;
            item.object = if self.is_tirx && self.is_assigned_after(name, loc) {
                let cell = self.out.cell(term.dtype, loc);
                self.out.store(&cell, &[], &term, loc)?;
                Object::Cell(cell)
            } else {
                Object::Term(self.out.computed(&term)?)
            };
        }
        let object = self.named(name, item);
        self.bind(name, object);
        Ok(())
    }

    /// Whether it is an axis, a thread or a variable that has just been made, and awaits its name.
    fn is_declaration(&self, item: &Item) -> bool {
        let value = match &item.object {
            Object::Cell(cell) => Some(cell.value),
            Object::Term(term) => {
                if let Kind::Index(index) = &term.kind {
                    index.as_var()
                } else {
                    None
                }
            }
            _ => None,
        };
        value.is_some_and(|value| self.out.ir.value_name(value).is_none())
    }

    fn is_assigned_after(&self, name: Name, loc: Loc) -> bool {
        let places = self.program.found.assignments.get(&name).map_or(&[][..], Vec::as_slice);
        places.get(places.partition_point(|&at| at <= start_of(loc))).is_some_and(|&at| at < self.body_end)
    }

    /// TVM converts what is stored to the buffer's type.
    pub(crate) fn store(&mut self, buffer: &Rc<Buffer>, at: &[Term], item: &Item, loc: Loc) -> Result<()> {
        let dtype = buffer.dtype.with_lanes(1);
        let term = item.term_of(dtype).or_else(|_| item.term()?.cast(dtype))?;
        self.spend(term.size, loc)?;
        self.out.store(buffer, at, &term, loc)
    }
}

fn is_number(item: &Item) -> bool {
    matches!(
        item.object,
        Object::Bool(_) | Object::Int(_) | Object::Float(_) | Object::Term(_) | Object::Cell(_)
    )
}
