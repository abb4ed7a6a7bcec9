//! Ops, in generic and custom form.

use super::reader::{Reader, Variables};
use super::scope::{Scope, defined_name};
use super::types::Types;
use super::{ALLOW_UNREGISTERED, Context, suggest};
use crate::file::OP_SPELLINGS;
use crate::limits::MAX_RESULTS;
use crate::syntax::{Form, Kind, Statement, Token};
use smallvec::SmallVec;
use terrace_ir::syntax::{Argument, OpParser, Parser, delimited};
use terrace_ir::{
    AttrKind, Block, Body, Diagnostic, Dict, Loc, OpName, OpState, Place, Region, Result, Traits, Type,
    Value, bail, ensure, error,
};

/// `%name` or `%name:count`, before the `=`.
struct ResultGroup<'a> {
    name: &'a str,
    at: u32,
    count: usize,
}

struct ReadOp<'a> {
    state: OpState,
    loc: Loc,
    results: SmallVec<[ResultGroup<'a>; 1]>,
}

impl<'a> Context<'a> {
    /// The name of the statement's op, if that is one with a body of its own.
    pub(super) fn isolated_name(&self, tape: &[Token], statement: &Statement) -> Option<OpName> {
        // An isolated op has no results, so nothing comes before its name.
        let first = statement.on(tape)[0];
        let name = match (&statement.form, first.kind) {
            (Form::Op, Kind::Word | Kind::DottedWord) => self.file.op(first.text(self.file.text)),
            (Form::Op, Kind::String) => OpName::registered(first.text(self.file.text).trim_matches('"')),
            _ => None,
        };
        name.filter(|name| name.traits().contains(Traits::ISOLATED))
    }

    pub(super) fn isolated_op(&mut self, tape: &[Token], statement: &Statement) -> Option<Body> {
        self.expansion = Default::default();
        let outer = std::mem::replace(&mut self.scope, Scope::new(self.file));
        // Growing the arenas of a long function would copy them many times. A module is mostly its
        // functions, and lines are counted only once however they nest.
        let was_sized = self.is_sized;
        if !was_sized && !self.isolated_name(tape, statement)?.traits().contains(Traits::SYMBOL_TABLE) {
            self.scope.reserve(likely_ops(self.file.text, statement.on(tape)));
            self.is_sized = true;
        }
        let op = self.read_op(tape, statement, true);
        self.is_sized = was_sized;
        let mut body = std::mem::replace(&mut self.scope, outer).finish(&mut self.errors);
        let ReadOp { state, loc, .. } = op?;
        body.create_root(state, loc);
        Some(body)
    }

    /// Adds an op to the end of a block.
    pub(super) fn op(&mut self, tape: &[Token], statement: &Statement, block: Block) {
        let Some(ReadOp { state, loc, results }) = self.read_op(tape, statement, false) else {
            return self.define_results_as_failed(statement.on(tape));
        };
        let op = self.scope.ir.create(state, loc);
        self.scope.ir.insert(op, Place::End(block));
        let mut position = 0;
        for ResultGroup { name, at, count } in results {
            let ir = &mut self.scope.ir;
            (position..position + count).for_each(|member| ir.spell_value(ir.results(op)[member], name));
            let first = ir.results(op)[position];
            self.scope.define(name, at, Some(first), count as u32, &mut self.errors);
            position += count;
        }
    }

    /// Reads an op, or reports why not.
    fn read_op(&mut self, tape: &[Token], statement: &Statement, has_own_body: bool) -> Option<ReadOp<'a>> {
        let tokens = statement.on(tape);
        let (mark, earlier_errors) = (self.scope.mark(), self.errors.len());
        let mut reader = Reader::new(self, tokens, Variables::Values);
        let outcome = reader.whole_op(has_own_body);
        let (unread, next) = (&tokens[tokens.len() - reader.tokens.len()..], reader.loc());
        let error = match outcome {
            Ok(op) => {
                let lacks_type = self.scope.mark() > mark && op.state.results.contains(&Type::none());
                return (!lacks_type || !self.scope.blame_unknown_types(mark, tokens)).then_some(op);
            }
            Err(error) => error,
        };
        // An error at the next token is one of syntax. Any other may come from a value of unknown
        // type, or from a region that lost an op, and those are reported where they start.
        let is_syntax = error.loc() == next;
        self.is_echo |= !is_syntax
            && (self.errors.len() > earlier_errors || self.scope.blame_unknown_types(mark, tokens));
        self.report(error.or_at(self.file.loc(tokens[0])));
        self.check_unread_regions(unread);
        None
    }
}

impl<'a> Reader<'_, 'a> {
    fn whole_op(&mut self, has_own_body: bool) -> Result<ReadOp<'a>> {
        let (start, results) = (self.loc(), self.result_groups()?);
        self.result_count = results.iter().map(|group| group.count).sum();
        ensure!(
            self.result_count <= MAX_RESULTS,
            start,
            "this op names more results than the limit of {MAX_RESULTS}"
        );
        let token = self.advance();
        let (loc, is_generic) = (self.loc_of(token), token.kind == Kind::String);
        let name = if is_generic { self.generic_name(token)? } else { self.custom_name(token)? };
        if !has_own_body && name.traits().contains(Traits::ISOLATED) {
            ensure!(results.is_empty(), start, "expected no name before `{name}`, which has no results");
            bail!(loc, "expected the name `{name}` without escapes");
        }
        let state = if is_generic { self.generic_op(name)? } else { name.parse(self)? };
        let written = self.written_location(loc)?;
        if !self.tokens.is_empty() {
            return Err(self.leftover(name));
        }
        let (named, found) = (self.result_count, state.results.len());
        ensure!(
            named == 0 || named == found,
            start,
            "expected as many names as `{name}` has results, {found}, found {named}"
        );
        ensure!(
            !has_own_body || (state.operands.is_empty() && found == 0 && state.successors.is_empty()),
            loc,
            "expected `{name}` to have no operands, results or successors"
        );
        Ok(ReadOp { state, loc: written.unwrap_or(loc), results })
    }

    /// The grammar has checked their shape.
    fn result_groups(&mut self) -> Result<SmallVec<[ResultGroup<'a>; 1]>> {
        let mut groups = SmallVec::new();
        while let Some(token) = self.take(Kind::Value) {
            let mut count = 1;
            if self.take(Kind::Colon).is_some() {
                let (loc, written) = (self.loc(), self.integer()?);
                ensure!(!written.is_zero(), loc, "expected a positive number of results, found 0");
                count = written.to_i64().unwrap_or(i64::MAX).min(MAX_RESULTS as i64 + 1) as usize;
            }
            groups.push(ResultGroup {
                name: defined_name(self.context.file, token)?,
                at: token.start,
                count,
            });
            self.advance();
        }
        Ok(groups)
    }

    fn custom_name(&self, token: Token) -> Result<OpName> {
        let spelling = self.text_of(token);
        self.context.file.op(spelling).ok_or_else(|| {
            let generic =
                format!("an op that no dialect declares is written \"{spelling}\"(...) : (...) -> (...)");
            unknown_op(self.loc_of(token), spelling, &generic)
        })
    }

    fn generic_name(&self, token: Token) -> Result<OpName> {
        let text = self.text_of(token);
        if let Some(name) = OpName::registered(&text[1..text.len() - 1]) {
            return Ok(name);
        }
        let (name, loc) = (self.quoted_name(token)?, self.loc_of(token));
        ensure!(!name.is_empty(), loc, "expected the name of an op, found an empty string");
        if self.context.file.options.allow_unregistered || OpName::registered(&name).is_some() {
            return Ok(OpName::new(&name));
        }
        Err(unknown_op(loc, &name, ALLOW_UNREGISTERED))
    }

    fn leftover(&self, name: OpName) -> Diagnostic {
        let token = self.tokens[0];
        if token.starts_line && token.kind == Kind::Word {
            let error = self.expected(&format!("the name of an op, or the end of `{name}`"));
            return suggest(error, "", self.text_of(token), OP_SPELLINGS.keys().copied());
        }
        self.expected(&format!("the end of `{name}`"))
    }

    /// `(operands) [successors] <{properties}> (regions) {attributes} : type`, whose shape the
    /// grammar has checked.
    fn generic_op(&mut self, name: OpName) -> Result<OpState> {
        let mut state = OpState::new(name);
        let operands = self.tokens.iter().take_while(|token| token.kind != Kind::CloseParen);
        let operands = operands.filter(|token| token.kind == Kind::Value);
        while self.advance().kind != Kind::CloseParen {
            if self.kind() == Kind::Value {
                state.operands.push(self.operand()?);
            }
        }
        if self.kind() == Kind::OpenSquare {
            state.successors = delimited(self, ["[", "]"], |reader| reader.successor())?;
        }
        if self.take(Kind::Less).is_some() {
            state.attrs = self.properties(name)?;
            self.expect(">")?;
        }
        if self.kind() == Kind::OpenParen {
            state.regions = delimited(self, ["(", ")"], |reader| {
                let token = reader.require(Kind::Region, "a region")?;
                Ok(reader.context.region(token, None))
            })?;
        }
        if self.kind() != Kind::Colon {
            let (loc, attrs) = (self.loc(), self.dictionary()?);
            if let Some((key, _)) = state.attrs.entries().iter().find(|(key, _)| attrs.get(key).is_some()) {
                bail!(loc, "`{key}` is given both as a property and as an attribute");
            }
            state.attrs = state.attrs.entries().iter().chain(attrs.entries()).copied().collect();
        }
        self.expect(":")?;
        let (loc, (inputs, results)) = (self.loc(), self.op_type()?);
        let (count, found) = (state.operands.len(), inputs.len());
        ensure!(count == found, loc, "expected as many input types as operands, {count}, found {found}");
        for ((&value, ty), &token) in state.operands.iter().zip(inputs).zip(operands) {
            self.check_type(value, ty, self.loc_of(token))?;
        }
        state.results.extend(results);
        Ok(state)
    }

    fn op_type(&mut self) -> Result<(Types, Types)> {
        if self.kind() == Kind::OpenParen {
            return self.signature();
        }
        let (loc, ty) = (self.loc(), self.ty()?);
        let Some((inputs, results)) = ty.signature() else {
            bail!(loc, "expected a function type, found {ty}")
        };
        Ok((inputs.into(), results.into()))
    }

    /// A declared op keeps its properties among its attributes, and any other op in one of them.
    fn properties(&mut self, name: OpName) -> Result<Dict> {
        let loc = self.loc();
        let Some(def) = name.def() else {
            let properties = self.attr()?;
            let is_empty = *properties.kind() == AttrKind::Dict(Dict::default());
            return Ok(Dict::default().with(OpName::PROPERTIES, Some(properties).filter(|_| !is_empty)));
        };
        let properties = self.dictionary()?;
        if let Some((key, _)) = properties.entries().iter().find(|(key, _)| !name.declares(key)) {
            let declared = def.fields.iter().map(|field| field.name).filter(|field| name.declares(field));
            return Err(suggest(error!(loc, "`{name}` has no property `{key}`"), "", key, declared));
        }
        Ok(properties)
    }
}

/// About how many ops a statement holds: its lines, unless they are too short to be ops.
fn likely_ops(text: &str, tokens: &[Token]) -> usize {
    const SHORTEST_OP: usize = 16;
    let bytes = &text.as_bytes()[tokens[0].start as usize..tokens[tokens.len() - 1].end as usize];
    memchr::memchr_iter(b'\n', bytes).count().min(bytes.len() / SHORTEST_OP) + 1
}

/// The error for a name that no op has, with the name that was likely meant, or else with `advice`.
fn unknown_op(loc: Loc, name: &str, advice: &str) -> Diagnostic {
    let error = suggest(error!(loc, "unknown op `{name}`"), "", name, OP_SPELLINGS.keys().copied());
    if !error.notes().is_empty() {
        return error;
    }
    let is_meant = |op: &OpName| op.as_str().split_once('.').is_some_and(|(_, short)| short == name);
    match OpName::all().into_iter().find(is_meant) {
        Some(op) => error.with_note(Loc::UNKNOWN, format!("did you mean `{op}`?")),
        None => error.with_note(Loc::UNKNOWN, advice),
    }
}

impl OpParser for Reader<'_, '_> {
    fn ir(&mut self) -> &mut Body {
        &mut self.context.scope.ir
    }

    fn result_count(&self) -> usize {
        self.result_count
    }

    fn operand(&mut self) -> Result<Value> {
        let token = self.require(Kind::Value, "a value such as `%x`")?;
        self.context.scope.resolve(token)
    }

    fn check_type(&mut self, operand: Value, ty: Type, loc: Loc) -> Result<()> {
        self.context.scope.check_type(operand, ty, loc)
    }

    fn argument(&mut self, ty: Type) -> Result<Argument> {
        let token = self.require(Kind::Value, "a name such as `%x`")?;
        self.last_argument = Some(self.loc_of(token));
        Ok(Argument { name: defined_name(self.context.file, token)?.into(), loc: self.loc_of(token), ty })
    }

    fn optional_location(&mut self) -> Result<Option<Loc>> {
        self.written_location(self.last_argument.unwrap_or(self.loc()))
    }

    fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        let token = match self.tokens {
            // `{name}` may have lexed as a dictionary.
            [open, word, close, rest @ ..]
                if open.kind == Kind::OpenBrace && word.kind.is_word() && close.kind == Kind::CloseBrace =>
            {
                self.tokens = rest;
                Token { kind: Kind::Region, end: close.end, ..*open }
            }
            _ => self.require(Kind::Region, "a region in braces")?,
        };
        Ok(self.context.region(token, Some(arguments)))
    }

    fn successor(&mut self) -> Result<Block> {
        let token = self.require(Kind::Label, "a block such as `^bb1`")?;
        Ok(self.context.successor(token))
    }
}
