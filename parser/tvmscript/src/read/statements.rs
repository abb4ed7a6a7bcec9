//! Statements, and the bodies that they nest in.

use super::Reader;
use crate::dtype::DType;
use crate::eval::Arguments;
use crate::find::decorator;
use crate::limits::MAX_REGIONS;
use crate::object::{Item, Object};
use crate::python::{Action, Expression, Form, Statement};
use crate::term::{Callee, Kind};
use terrace_dialects::external::Convention;
use terrace_dialects::tir::{Assert, If, While, Yield};
use terrace_ir::{Block, Loc, Place, Result, bail, ensure};

impl Reader<'_> {
    /// Reads up to the end or a `return`, whose value it gives.
    pub(crate) fn statements(&mut self, body: &[Statement]) -> Result<Option<Item>> {
        let end = body.last().and_then(|last| last.loc.span()).map_or(0, |(_, range)| range.end);
        let outer = std::mem::replace(&mut self.body_end, end);
        let mut returned = None;
        for statement in body {
            returned = self.step(statement.loc, |reader| reader.statement(statement))?;
            if returned.is_some() {
                break;
            }
        }
        self.body_end = outer;
        Ok(returned)
    }

    /// A body that is not the function's own.
    pub(super) fn body(&mut self, body: &[Statement]) -> Result<()> {
        match self.statements(body)? {
            Some(early) => bail!(early.loc, "cannot import `return` before the end of the function"),
            None => Ok(()),
        }
    }

    /// Whatever `read` binds or enters ends with it.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let saved = (self.scope, self.context.clone(), self.out.variables.clone());
        let place = self.out.place();
        self.scope = self.program.found.scopes.open(Some(self.scope));
        let outcome = read(self);
        (self.scope, self.context, self.out.variables) = saved;
        self.out.move_to(place);
        outcome
    }

    /// Goes on inside a region, until the end of the `nested` around it.
    pub(super) fn enter(&mut self, block: Block, loc: Loc) -> Result<()> {
        ensure!(
            self.context.regions < MAX_REGIONS,
            loc,
            "loops and branches nest past the limit of {MAX_REGIONS}"
        );
        (self.context.regions, self.context.block) = (self.context.regions + 1, None);
        self.out.move_to(Place::End(block));
        Ok(())
    }

    pub(super) fn body_in(&mut self, block: Block, body: &[Statement], loc: Loc) -> Result<()> {
        self.nested(|reader| reader.enter(block, loc).and_then(|()| reader.body(body)))
    }

    fn statement(&mut self, statement: &Statement) -> Result<Option<Item>> {
        let loc = statement.loc;
        match &statement.is {
            Action::Pass => {}
            Action::Return(None) => return Ok(Some(Object::None.at(loc))),
            Action::Return(Some(value)) => return Ok(Some(self.evaluate(value)?.object.at(loc))),
            Action::Evaluate(expression) => return self.evaluate_statement(expression),
            Action::Assign { target, annotation, value } => {
                self.assign(target, annotation.as_ref(), value.as_ref(), loc)?
            }
            Action::If(branches, otherwise) => return self.branches(branches, otherwise),
            Action::Assert(test, message) => {
                let (test, message) =
                    (self.evaluate(test)?, message.as_ref().map(|it| self.evaluate(it)).transpose()?);
                self.assert(&test, message, loc)?;
            }
            Action::Function(definition) if decorator(definition, &["prim_func"]).is_none() => {
                self.bind(definition.name, Object::Macro(definition.clone(), self.scope));
            }
            Action::Other(what, ..) => bail!(loc, "cannot import {what}"),
            Action::Function(_) | Action::Class(_) | Action::Import(_) => {
                bail!(loc, "cannot import a `prim_func`, a class or an import inside a function")
            }
            _ if self.is_python => {
                bail!(loc, "cannot import this in a Python function that is not marked `@T.macro`")
            }
            Action::For { target, over, body } => self.nested(|reader| reader.loops(target, over, body))?,
            Action::While(test, body) => self.repeat(test, body, loc)?,
            Action::With(items, body) => self.nested(|reader| reader.with(items, body))?,
        }
        Ok(None)
    }

    fn evaluate_statement(&mut self, mut expression: &Expression) -> Result<Option<Item>> {
        while let (Form::Call(_, arguments), Some(word @ ("evaluate" | "ret" | "Return"))) =
            (&expression.is, expression.last_word())
            && let [(None, inner)] = &arguments[..]
        {
            if word != "evaluate" {
                return Ok(Some(self.evaluate(inner)?.object.at(expression.loc)));
            }
            expression = inner;
        }
        match self.evaluate(expression)?.object {
            Object::Term(term) => match &term.kind {
                Kind::Call(call) => {
                    let is_declared =
                        call.returns && !matches!(call.callee, Callee::External(Convention::Packed));
                    self.out.call(call, is_declared.then(|| term.dtype.scalar()), term.loc)?;
                }
                _ if term.holds.call => _ = self.out.value(&term)?,
                _ => {}
            },
            Object::Path(path) => bail!(expression.loc, "expected a call of `{path}`, found only its name"),
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn assert(&mut self, test: &Item, message: Option<Item>, loc: Loc) -> Result<()> {
        if test.object.truth() == Some(true) {
            return Ok(());
        }
        // Newer versions give the kind of error, and the message in pieces.
        let pieces =
            message.iter().flat_map(Item::elements).last().into_iter().flat_map(|last| last.elements());
        let message: String =
            pieces.map(|piece| piece.text().map(|text| text.as_str())).collect::<Result<_>>()?;
        let message = if message.is_empty() { "assertion failed".into() } else { message.into() };
        let holds = self.out.value(&test.scalar()?.cast(DType::BOOL)?)?;
        Assert::build(&mut self.out.statement(loc), holds, message);
        Ok(())
    }

    fn branches(
        &mut self,
        branches: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
    ) -> Result<Option<Item>> {
        let Some(((test, body), later)) = branches.split_first() else { return self.statements(otherwise) };
        let test = self.evaluate(test)?;
        let loc = test.loc;
        let rest = |reader: &mut Self| reader.step(loc, |reader| reader.branches(later, otherwise));
        match test.object.truth() {
            Some(true) => return self.statements(body),
            Some(false) => return rest(self),
            None => ensure!(!self.is_python, loc, "expected a constant test in a Python function"),
        }
        let guard = self.out.guard(&test.scalar()?.cast(DType::BOOL)?)?;
        let then = self.out.ir.new_block(&[]);
        let branch = If::build(&mut self.out.statement(loc), guard.rest, &guard.conditions, then, None, &[]);
        self.body_in(then, body, loc)?;
        if !later.is_empty() || !otherwise.is_empty() {
            let block = branch.ensure_otherwise(&mut self.out.ir);
            if let Some(early) = self.nested(|reader| reader.enter(block, loc).and_then(|()| rest(reader)))? {
                bail!(early.loc, "cannot import `return` before the end of the function");
            }
        }
        Ok(None)
    }

    fn repeat(&mut self, test: &Expression, body: &[Statement], loc: Loc) -> Result<()> {
        let [before, inside] = [(); 2].map(|()| self.out.ir.new_block(&[]));
        While::build(&mut self.out.statement(loc), before, inside);
        self.nested(|reader| {
            reader.enter(before, loc)?;
            let test = reader.evaluate(test)?.scalar()?.cast(DType::BOOL)?;
            let holds = reader.out.value(&test)?;
            Yield::build(&mut reader.out.statement(loc), &[holds]);
            Ok(())
        })?;
        self.body_in(inside, body, loc)
    }

    /// The name and the arguments of a call of one of these functions of `T`, or of Python's `range`.
    pub(super) fn head(
        &mut self,
        expression: &Expression,
        names: &[&'static str],
    ) -> Result<Option<(&'static str, Arguments)>> {
        let Form::Call(callee, written) = &expression.is else { return Ok(None) };
        let Object::Path(path) = self.evaluate(callee)?.object else { return Ok(None) };
        let name = names.iter().find(|&&name| path.strip_prefix("T.").unwrap_or(&path) == name);
        name.map(|&name| Ok((name, self.arguments(path, written, expression.loc)?))).transpose()
    }

    fn with(&mut self, items: &[(Expression, Option<Expression>)], body: &[Statement]) -> Result<()> {
        for (position, (value, target)) in items.iter().enumerate() {
            if let Some((name, arguments)) = self.head(value, &["block", "sblock", "init"])? {
                if let Some(target) = target {
                    bail!(
                        target.loc,
                        "cannot import the block syntax of 2021: declare the axes with `T.axis`"
                    );
                }
                ensure!(position + 1 == items.len(), value.loc, "expected `T.{name}` last in a `with`");
                return if name == "init" { self.init(arguments, body) } else { self.block(arguments, body) };
            }
            let item = self.evaluate(value)?;
            target.iter().try_for_each(|target| self.bind_all(target, item.clone()))?;
        }
        self.body(body)
    }
}
