//! What an expression stands for. Python's constants are computed; all else becomes a term.

mod arguments;
mod buffers;
mod calls;
mod externs;
mod intrinsics;
mod operators;
mod parts;
mod vectors;
mod windows;

pub(crate) use arguments::Arguments;
pub(crate) use vectors::ramp;

use crate::dtype::DType;
use crate::limits::{MAX_DEPTH, MAX_STEPS};
use crate::object::{Item, Object};
use crate::python::{Expression, Form};
use crate::read::Reader;
use crate::scope::{Binding, Scope};
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_ir::{Loc, Name, Result, bail, ensure, error, nearest, recurse};

/// Printed TVMScript has its imports in comments.
const ALIASES: [&str; 6] = ["T", "Tx", "Ts", "tir", "tirx", "te"];
const BUILTINS: [&str; 14] = [
    "I", "abs", "bool", "float", "int", "len", "list", "math", "max", "min", "range", "tuple", "tvm",
    "TypeVar",
];

impl Reader<'_> {
    pub(crate) fn evaluate(&mut self, expression: &Expression) -> Result<Item> {
        let loc = expression.loc;
        Ok(self.step(loc, |reader| reader.form(&expression.is, loc))?.at(loc))
    }

    /// One level of work, which names and macros could otherwise repeat without end.
    pub(crate) fn step<T>(&mut self, loc: Loc, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(self.program.depth < MAX_DEPTH, loc, "this nests past the limit of {MAX_DEPTH}");
        self.spend(1, loc)?;
        self.program.depth += 1;
        let outcome = recurse(|| work(self));
        self.program.depth -= 1;
        outcome
    }

    pub(crate) fn spend(&mut self, steps: usize, loc: Loc) -> Result<()> {
        self.program.steps = self.program.steps.saturating_sub(steps);
        ensure!(self.program.steps > 0, loc, "the file expands past the limit of {MAX_STEPS} steps");
        Ok(())
    }

    fn form(&mut self, form: &Form, loc: Loc) -> Result<Object> {
        Ok(match form {
            Form::None => Object::None,
            Form::Bool(value) => Object::Bool(*value),
            Form::Int(value) => Object::Int(*value),
            Form::Float(value) => Object::Float(*value),
            Form::Text(text) => Object::Text(*text),
            Form::Name(name) => self.look_up(*name, loc)?,
            Form::Attribute(object, name) => {
                let object = self.evaluate(object)?;
                self.attribute(object, *name, loc)?
            }
            Form::Call(callee, arguments) => {
                let callee = self.evaluate(callee)?;
                self.call(callee, arguments, loc)?
            }
            Form::Subscript(object, index) => {
                let (object, index) = (self.evaluate(object)?, self.evaluate(index)?);
                self.subscript(object, &index, loc)?
            }
            Form::Slice(bounds) => {
                let mut all = [Object::None, Object::None, Object::None];
                for (object, bound) in all.iter_mut().zip(bounds) {
                    *object = bound
                        .as_ref()
                        .map_or(Ok(Object::None), |it| self.evaluate(it).map(|it| it.object))?;
                }
                Object::Slice(Rc::new(all))
            }
            Form::List(elements) => {
                let mut all = Vec::new();
                elements.iter().try_for_each(|each| self.spread(each, &mut all))?;
                Object::list(all.into_iter().map(|item| item.object))
            }
            Form::Dict(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| Ok((self.evaluate(key)?, self.evaluate(value)?)));
                Object::Dict(pairs.collect::<Result<_>>()?)
            }
            Form::Negative(operand) => operators::negative(&self.evaluate(operand)?, loc)?,
            Form::Not(operand) => operators::not(&self.evaluate(operand)?, loc)?,
            Form::Inverted(operand) => operators::inverted(&self.evaluate(operand)?, loc)?,
            Form::Binary(operator, left, right) => self.binary(*operator, left, right, loc)?,
            Form::Conditional { test, then, otherwise } => {
                let test = self.evaluate(test)?;
                if let Some(truth) = test.object.truth() {
                    return Ok(self.evaluate(if truth { then } else { otherwise })?.object);
                }
                let (then, otherwise) = (self.evaluate(then)?, self.evaluate(otherwise)?);
                Object::Term(operators::choice(&test, &then, &otherwise, true, loc)?)
            }
            Form::Lambda(definition) => Object::Macro(definition.clone(), self.scope),
            Form::Starred(_) => bail!(loc, "expected `*` only in a list or among arguments"),
            Form::Other(what) => bail!(loc, "cannot import {what}"),
        })
    }

    /// Adds an element of a list, or all that it stands for if it has a star.
    fn spread(&mut self, element: &Expression, into: &mut Vec<Item>) -> Result<()> {
        let Form::Starred(list) = &element.is else {
            return self.evaluate(element).map(|item| into.push(item));
        };
        let elements = self.evaluate(list)?.elements();
        self.spend(elements.len(), element.loc)?;
        into.extend(elements);
        Ok(())
    }

    fn evaluate_in(&mut self, scope: Scope, expression: &Expression) -> Result<Item> {
        let own = std::mem::replace(&mut self.scope, scope);
        let item = self.evaluate(expression);
        self.scope = own;
        item
    }

    fn look_up(&mut self, name: Name, loc: Loc) -> Result<Object> {
        match self.program.found.scopes.find(self.scope, name).cloned() {
            Some(binding) => self.resolve(name, binding, loc),
            None if ALIASES.contains(&name.as_str()) => Ok(Object::Path("T".into())),
            None if BUILTINS.contains(&name.as_str()) => Ok(Object::Path(name)),
            None if self.is_in_quotes => Ok(Object::Term(variable(name, DType::I64, loc))),
            None => {
                let fault = error!(loc, "`{name}` is not defined");
                Err(match nearest(&name, self.program.found.scopes.names(self.scope)).first() {
                    Some(near) if name.len() > 2 => {
                        fault.with_note(Loc::UNKNOWN, format!("did you mean `{near}`?"))
                    }
                    _ => fault,
                })
            }
        }
    }

    fn resolve(&mut self, name: Name, binding: Binding, loc: Loc) -> Result<Object> {
        match binding {
            Binding::Known(object) => Ok(object),
            Binding::Deferred(expression, positions, scope) => {
                let is_direct = self.program.deferred == 0;
                self.program.deferred += 1;
                let item = self.evaluate_in(scope, &expression);
                self.program.deferred -= 1;
                let used_here = format!("`{name}` is used here");
                let mut item =
                    item.map_err(|fault| if is_direct { fault.with_note(loc, used_here) } else { fault })?;
                for position in positions {
                    item = item
                        .elements()
                        .get(position)
                        .cloned()
                        .ok_or_else(|| item.expected("a longer list"))?;
                }
                Ok(self.named(name, item))
            }
            Binding::Default(at, default, scope) => {
                self.program
                    .warn(at, format!("`{name}` takes its default value, since the file is never run"));
                Ok(self.evaluate_in(scope, &default)?.object)
            }
            Binding::Unknown(at, reason) => {
                Err(error!(loc, "cannot tell what `{name}` is without running the file")
                    .with_note(at, format!("it {reason}")))
            }
        }
    }

    /// What a name stands for once it is assigned an item that needs no computing.
    pub(crate) fn named(&mut self, name: Name, item: Item) -> Object {
        let ir = &mut self.out.ir;
        let mut give_name = |value| ir.set_value_name(value, ir.value_name(value).unwrap_or(name));
        match item.object {
            Object::Declared(dtype) => return Object::Term(variable(name, dtype, item.loc)),
            Object::Thread(kind) => {
                self.threads.insert(name, kind);
                return Object::Term(Term::leaf(Kind::Variable(name), DType::I32, item.loc));
            }
            Object::Meta(inner) => return Object::clone(&inner),
            Object::Buffer(ref buffer) | Object::Cell(ref buffer) => give_name(buffer.value),
            Object::Pointer(ref pointer) => give_name(pointer.storage),
            Object::Term(ref term) => match &term.kind {
                Kind::Value(value) => give_name(*value),
                Kind::Index(index) => index.as_var().into_iter().for_each(give_name),
                _ => {}
            },
            _ => {}
        }
        item.object
    }
}

/// A declared variable, under a name that our own text format can give an extent.
pub(crate) fn variable(name: Name, dtype: DType, loc: Loc) -> Term {
    let is_keyword = ["ceildiv", "floordiv", "mod", "to"].contains(&name.as_str());
    Term::leaf(Kind::Variable(if is_keyword { format!("{name}_").into() } else { name }), dtype, loc)
}
