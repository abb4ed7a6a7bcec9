//! Finds where statements end, since the text has no terminator, and feeds them to the grammar.

use std::ops::Range;

use super::grammar::StatementsParser;
use super::lexer::Lexer;
use super::token::{Kind, Token};
use super::{Form, Statement};
use crate::file::File;

/// Tokens lexed at a time: few enough that the tape stays in the cache however long a function is.
const BATCH: usize = 4096;

/// The statements of a region or a file, a batch at a time.
pub(crate) struct Statements<'a> {
    file: &'a File<'a>,
    lexer: Lexer<'a>,
    text_has_ended: bool,
    /// The tokens of this batch, and then the start of the next batch's first statement.
    pub tape: Vec<Token>,
    pub batch: Vec<Statement>,
    terminals: Vec<Terminal>,
}

/// What the grammar reads: a kind, between two indices into the tape.
type Terminal = (u32, Kind, u32);

impl<'a> Statements<'a> {
    pub(crate) fn new(file: &'a File<'a>, range: Range<u32>) -> Self {
        // The bytes may be those of inner regions, and every level of a nest holds its tape at once.
        let capacity = (range.len() / 3).min(64);
        Statements {
            file,
            lexer: Lexer::new(file, range),
            text_has_ended: false,
            tape: Vec::with_capacity(capacity),
            batch: Vec::new(),
            terminals: Vec::with_capacity(capacity),
        }
    }

    /// Hands each batch to `read` for as long as it returns true. With `is_long`, another thread prepares them.
    pub(crate) fn for_each(mut self, is_long: bool, mut read: impl FnMut(&[Token], &[Statement]) -> bool) {
        if !is_long {
            while self.parse(BATCH) && read(&self.tape, &self.batch) {}
            return;
        }
        const BATCHES_AHEAD: usize = 8;
        let (sender, receiver) = std::sync::mpsc::sync_channel(BATCHES_AHEAD);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while self.parse(BATCH) {
                    let rest = self.tape.split_off(self.batch_end());
                    let ready = (std::mem::replace(&mut self.tape, rest), std::mem::take(&mut self.batch));
                    if sender.send(ready).is_err() {
                        break;
                    }
                }
            });
            receiver.into_iter().all(|(tape, batch)| read(&tape, &batch));
        });
    }

    fn batch_end(&self) -> usize {
        self.batch.last().map_or(0, |last| last.tokens.end as usize)
    }

    /// Makes one batch of all statements.
    pub(crate) fn all(mut self) -> Self {
        self.parse(usize::MAX);
        self
    }

    fn parse(&mut self, tokens: usize) -> bool {
        self.tape.drain(..self.batch_end());
        self.batch.clear();
        self.terminals.clear();
        while self.terminals.is_empty() && !self.text_has_ended {
            let count = tokens.max(self.tape.len());
            self.text_has_ended = self.lexer.fill(&mut self.tape, count);
            self.split();
        }
        let parsed = StatementsParser::new().parse(&mut self.batch, self.terminals.iter().copied());
        assert!(parsed.is_ok(), "the grammar recovers at the `End` that closes every statement");
        !self.batch.is_empty()
    }

    /// Lists the terminals of each statement that is certain to be complete.
    fn split(&mut self) {
        let tape = Tape { file: self.file, tokens: &self.tape };
        let mut start = 0;
        while start < self.tape.len() {
            let name = tape.skip_results(start).unwrap_or(start);
            let is_custom = tape.kind(name).is_word();
            let end = tape.statement_end(start, name, is_custom);
            if end == self.tape.len() && !self.text_has_ended {
                break;
            }
            for index in start..end {
                let mut kind = self.tape[index].kind;
                let index = index as u32;
                if is_custom && index == name as u32 {
                    kind = Kind::OpName;
                } else if is_custom && index > name as u32 && is_atom(kind) {
                    if let Some((_, Kind::Atoms, run_end)) = self.terminals.last_mut() {
                        *run_end = index + 1;
                        continue;
                    }
                    kind = Kind::Atoms;
                } else if kind == Kind::DottedWord {
                    kind = Kind::Word;
                } else if kind == Kind::Operator || kind.is_malformed() {
                    kind = Kind::Invalid;
                }
                self.terminals.push((index, kind, index + 1));
            }
            self.terminals.push((end as u32, Kind::End, end as u32));
            start = end;
        }
    }
}

fn is_atom(kind: Kind) -> bool {
    !(kind.opens_group() || kind.closes_group() || kind.is_malformed())
}

struct Tape<'a> {
    file: &'a File<'a>,
    tokens: &'a [Token],
}

impl Tape<'_> {
    fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn is_op(&self, index: usize) -> bool {
        self.kind(index).is_word() && self.file.is_op(self.tokens[index].text(self.file.text))
    }

    /// The index after `%a, %b:2 =`, if that starts at `index`.
    fn skip_results(&self, mut index: usize) -> Option<usize> {
        while self.kind(index) == Kind::Value {
            let is_counted = self.kind(index + 1) == Kind::Colon && self.kind(index + 2) == Kind::Integer;
            index += if is_counted { 4 } else { 2 };
            match self.kind(index - 1) {
                Kind::Equals => return Some(index),
                Kind::Comma => {}
                _ => break,
            }
        }
        None
    }

    /// The index after the statement at `start`, whose first token after any results is at `name`.
    fn statement_end(&self, start: usize, name: usize, is_custom: bool) -> usize {
        if self.kind(start) == Kind::Metadata {
            return start + 1;
        }
        let is_label = self.kind(start) == Kind::Label;
        let mut depth = usize::from(self.kind(name).opens_group());
        if name > start && self.kind(name) == Kind::Value && self.resumes_after_error(name) {
            return name;
        }
        for index in name + 1..self.tokens.len() {
            let (before, token) = (self.tokens[index - 1].kind, self.tokens[index]);
            let starts = if depth > 0 || before.is_infix() {
                is_label && depth == 0 && before == Kind::Colon
                    || token.starts_line && self.resumes_after_error(index)
            } else if token.starts_line || !is_custom || before == Kind::Region {
                self.looks_like_statement(index)
            } else {
                self.is_registered_statement(index)
            };
            if starts {
                return index;
            } else if token.kind.opens_group() {
                depth += 1;
            } else if token.kind.closes_group() {
                depth = depth.saturating_sub(1);
            }
        }
        self.tokens.len()
    }

    /// The test where a statement is likely: at the start of a line, after a region, or after a form
    /// that has no free syntax.
    fn looks_like_statement(&self, index: usize) -> bool {
        let next = self.kind(index + 1);
        match self.kind(index) {
            Kind::Value => self.skip_results(index).is_some(),
            Kind::DottedWord | Kind::Label | Kind::Metadata => true,
            Kind::Word => self.is_op(index),
            Kind::String => next == Kind::OpenParen,
            Kind::Hash | Kind::Bang => next == Kind::Equals,
            _ => false,
        }
    }

    /// The test within a line of custom syntax, which may itself hold `%i = 0` or `"callee"(%a)`.
    fn is_registered_statement(&self, index: usize) -> bool {
        match self.kind(index) {
            Kind::Value => {
                self.skip_results(index).is_some_and(|name| self.is_generic(name) || self.is_op(name))
            }
            Kind::DottedWord => self.is_op(index),
            Kind::Word => self.file.is_terminator(self.tokens[index].text(self.file.text)),
            _ => false,
        }
    }

    /// The test at the start of a line when the statement so far is incomplete: only what cannot
    /// continue it counts, so that one missing bracket or operand does not swallow the lines after it.
    fn resumes_after_error(&self, index: usize) -> bool {
        match self.kind(index) {
            // Only the first value of a list is tried, or a list over many lines would be quadratic.
            Kind::Value if self.kind(index - 1) == Kind::Comma && self.kind(index + 1) == Kind::Comma => {
                false
            }
            Kind::Value => self.skip_results(index).is_some_and(|name| {
                self.is_generic(name) || self.kind(name) == Kind::DottedWord || self.is_op(name)
            }),
            Kind::Word | Kind::DottedWord => {
                let is_key = matches!(self.kind(index + 1), Kind::Equals | Kind::Comma | Kind::CloseBrace);
                !is_key && self.is_op(index)
            }
            Kind::Hash | Kind::Bang => self.kind(index + 1) == Kind::Equals,
            _ => self.is_generic(index),
        }
    }

    fn is_generic(&self, index: usize) -> bool {
        self.kind(index) == Kind::String
            && self.kind(index + 1) == Kind::OpenParen
            && matches!(self.kind(index + 2), Kind::Value | Kind::CloseParen)
    }
}

/// Records a statement that the grammar has recognised.
pub(crate) fn record(batch: &mut Vec<Statement>, form: Form, end: u32) {
    let start = batch.last().map_or(0, |last| last.tokens.end);
    batch.push(Statement { form, tokens: start..end });
}
