//! Regions, blocks and their labels.

use super::Context;
use super::reader::{Reader, Variables};
use crate::syntax::{Form, Kind, Statement, Statements, Token};
use rayon::prelude::*;
use terrace_ir::syntax::{Argument, OpParser, Parser};
use terrace_ir::{Block, Body, Loc, Map, Place, Region, Result, Type, bail, error, recurse};

/// Bytes of functions below which starting threads costs more than it saves.
const WORTH_THREADS: u32 = 1 << 16;

/// The same for the body of one function.
const WORTH_READING_AHEAD: u32 = 1 << 20;

pub(crate) struct Label {
    block: Block,
    /// Its definition, or until then its first use.
    loc: Loc,
    is_defined: bool,
}

/// The labels of one region.
pub(crate) type Labels<'a> = Map<&'a str, Label>;

/// A region being filled.
struct Filling {
    region: Region,
    /// The block that takes the next op.
    block: Option<Block>,
    /// The entry block exists, but no statement has been read.
    is_at_entry: bool,
}

impl<'a> Context<'a> {
    /// Reads `{ ... }`. It has an entry block, with these arguments, if they are given.
    pub(super) fn region(&mut self, token: Token, arguments: Option<&[Argument]>) -> Region {
        let is_closed = token.end > token.start + 1 && token.text(self.file.text).ends_with('}');
        let statements = Statements::new(self.file, token.start + 1..token.end - u32::from(is_closed));
        self.fill_region(token.start, arguments, |context, filling| {
            // One spare thread is enough, and functions that are read in parallel leave none.
            let is_long = token.end - token.start > WORTH_READING_AHEAD
                && context.scope.is_outermost()
                && context.is_sized
                && rayon::current_thread_index().is_none()
                && rayon::current_num_threads() > 1;
            statements.for_each(is_long, |tape, batch| {
                recurse(|| context.statements(filling, tape, batch));
                !context.has_given_up()
            });
        })
    }

    /// Makes the region of the module that a file's ops are implicitly in.
    pub(super) fn implicit_region(&mut self, tape: &[Token], statements: &[Statement]) -> Region {
        self.fill_region(self.file.start, Some(&[]), |context, filling| {
            context.statements(filling, tape, statements)
        })
    }

    fn fill_region(
        &mut self,
        start: u32,
        arguments: Option<&[Argument]>,
        fill: impl FnOnce(&mut Self, &mut Filling),
    ) -> Region {
        let (outer, outer_labels) = (self.scope.open(start), std::mem::take(&mut self.scope.labels));
        let outer_expansion = std::mem::take(&mut self.expansion);
        let block = arguments.map(|arguments| {
            let block = self.scope.ir.new_block(&[]);
            arguments.iter().for_each(|&argument| self.add_argument(block, argument));
            block
        });
        let mut filling =
            Filling { region: self.scope.ir.new_region(block), block, is_at_entry: block.is_some() };
        fill(self, &mut filling);
        self.expansion = outer_expansion;
        self.scope.close(outer);
        let labels = std::mem::replace(&mut self.scope.labels, outer_labels);
        for (name, label) in labels.into_iter().filter(|(_, label)| !label.is_defined) {
            self.report(error!(label.loc, "the block {name} is not defined in this region"));
        }
        filling.region
    }

    fn add_argument(&mut self, block: Block, Argument { name, loc, ty }: Argument) {
        let value = self.scope.ir.add_argument(block, ty, loc);
        self.scope.ir.set_value_name(value, name);
        let at = loc.span().map_or(self.file.start, |(_, range)| range.start as u32);
        self.scope.define(name.as_str(), at, Some(value), 1, &mut self.errors);
    }

    fn statements(&mut self, filling: &mut Filling, tape: &[Token], mut statements: &[Statement]) {
        while let Some(statement) = statements.first().filter(|_| !self.has_given_up()) {
            self.expansion = Default::default();
            let (first, mut count) = (statement.on(tape)[0], 1);
            match &statement.form {
                _ if first.kind == Kind::Label => self.label(filling, tape, statement),
                Form::Op => {
                    let ir = &mut self.scope.ir;
                    let block = *filling.block.get_or_insert_with(|| {
                        let entry = ir.new_block(&[]);
                        ir.append_block(filling.region, entry);
                        entry
                    });
                    count =
                        statements.iter().take_while(|next| self.isolated_name(tape, next).is_some()).count();
                    for body in self.isolated_ops(tape, &statements[..count]) {
                        let stub = self.scope.ir.adopt(body);
                        self.scope.ir.insert(stub, Place::End(block));
                    }
                    if count == 0 {
                        self.op(tape, statement, block);
                    }
                }
                Form::Malformed(unexpected) => self.malformed_op(tape, statement, unexpected),
                _ => {
                    let found = first.describe(self.file.text);
                    self.report(error!(
                        self.file.loc(first),
                        "expected an op, found {found}, which belongs at the top level"
                    ));
                }
            }
            filling.is_at_entry = false;
            statements = &statements[count.max(1)..];
        }
    }

    /// Reads a run of ops that share nothing, such as functions.
    fn isolated_ops(&mut self, tape: &[Token], statements: &[Statement]) -> Vec<Body> {
        let bytes = match statements {
            [] => return Vec::new(),
            [first, .., last] => tape[last.tokens.end as usize - 1].end - first.on(tape)[0].start,
            [_] => 0,
        };
        if bytes < WORTH_THREADS {
            return statements.iter().filter_map(|statement| self.isolated_op(tape, statement)).collect();
        }
        let (file, aliases, is_sized) = (self.file, self.aliases, self.is_sized);
        let read = |context: &mut Context<'a>, statement| {
            (context.isolated_op(tape, statement), std::mem::take(&mut context.errors))
        };
        let outcomes: Vec<_> = statements
            .par_iter()
            .map_init(|| Context { is_sized, ..Context::new(file, aliases) }, read)
            .collect();
        let (bodies, errors): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        self.errors.extend(errors.into_iter().flatten());
        bodies.into_iter().flatten().collect()
    }

    pub(super) fn labelled_block(&mut self, token: Token) -> &mut Label {
        let (ir, loc) = (&mut self.scope.ir, self.file.loc(token));
        let label = self.scope.labels.entry(token.text(self.file.text));
        label.or_insert_with(|| Label { block: ir.new_block(&[]), loc, is_defined: false })
    }

    pub(super) fn successor(&mut self, token: Token) -> Block {
        self.labelled_block(token).block
    }

    fn label(&mut self, filling: &mut Filling, tape: &[Token], statement: &Statement) {
        let tokens = statement.on(tape);
        let arguments = self.start_block(filling, tokens).and_then(|block| match &statement.form {
            Form::Malformed(unexpected) => Err(self.syntax_error(tape, statement, unexpected)),
            _ => Ok((block, Reader::new(self, &tokens[1..], Variables::Refused).block_arguments()?)),
        });
        match arguments {
            Ok((block, arguments)) => {
                arguments.into_iter().for_each(|argument| self.add_argument(block, argument));
            }
            Err(error) => {
                self.report(error);
                self.define_as_failed(tokens);
            }
        }
    }

    fn start_block(&mut self, filling: &mut Filling, tokens: &[Token]) -> Result<Block> {
        let (name, loc) = (tokens[0].text(self.file.text), self.file.loc(tokens[0]));
        if let Some(entry) = filling.block.filter(|_| filling.is_at_entry) {
            self.scope.labels.insert(name, Label { block: entry, loc, is_defined: true });
            if !self.scope.ir.arguments(entry).is_empty()
                && tokens.iter().any(|token| token.kind == Kind::Value)
            {
                bail!(loc, "expected no arguments on {name}, as the op declares those of its first block");
            }
            return Ok(entry);
        }
        let label = self.labelled_block(tokens[0]);
        if label.is_defined {
            return Err(
                error!(loc, "the block {name} is defined twice").with_note(label.loc, "first defined here")
            );
        }
        *label = Label { block: label.block, loc, is_defined: true };
        let block = *filling.block.insert(label.block);
        self.scope.ir.append_block(filling.region, block);
        Ok(block)
    }
}

impl Reader<'_, '_> {
    /// `(%a: i32, %b: f32 loc(...))`
    fn block_arguments(&mut self) -> Result<Vec<Argument>> {
        if self.take(Kind::OpenParen).is_none() {
            return Ok(Vec::new());
        }
        self.list_before(Kind::CloseParen, |reader| {
            let Argument { name, loc, .. } = reader.argument(Type::none())?;
            reader.expect(":")?;
            Ok(Argument { name, ty: reader.ty()?, loc: reader.optional_location()?.unwrap_or(loc) })
        })
    }
}
