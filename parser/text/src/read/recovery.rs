//! Going on after an error, so that one run finds the other errors and none that the first one caused.

use super::Context;
use super::reader::fault_of;
use super::scope::Scope;
use crate::syntax::{Kind, Statement, Token, Unexpected};
use terrace_ir::{Diagnostic, error};

impl Context<'_> {
    /// The error for a statement that the grammar refused.
    pub(super) fn syntax_error(
        &self,
        tape: &[Token],
        statement: &Statement,
        unexpected: &Unexpected,
    ) -> Diagnostic {
        let (read, unread) = statement.on(tape).split_at((unexpected.at - statement.tokens.start) as usize);
        let expected = &unexpected.expected;
        let error = match unread.first() {
            Some(&token) => match fault_of(self, token) {
                Some(fault) => return fault,
                None => {
                    let end = if token.kind == Kind::Region { token.start + 1 } else { token.end };
                    error!(
                        self.file.span(token.start..end),
                        "expected {expected}, found {}",
                        token.describe(self.file.text)
                    )
                }
            },
            None => {
                let end = read[read.len() - 1].end;
                error!(self.file.span(end..end), "expected {expected}, found the end of the statement")
            }
        };
        let lacks_closer = unread.first().is_none_or(|token| token.kind.closes_group());
        match innermost_open(read).filter(|_| lacks_closer && expected.contains([')', ']', '}'])) {
            Some(open) => {
                error.with_note(self.file.loc(open), format!("to close this `{}`", open.text(self.file.text)))
            }
            None => error,
        }
    }

    pub(super) fn malformed_op(&mut self, tape: &[Token], statement: &Statement, unexpected: &Unexpected) {
        self.report(self.syntax_error(tape, statement, unexpected));
        self.check_unread_regions(statement.on(tape));
        self.define_results_as_failed(statement.on(tape));
    }

    /// Looks for errors in the regions of an op that has one. Which values they see is not known, so
    /// any that they use is taken on trust.
    pub(super) fn check_unread_regions(&mut self, tokens: &[Token]) {
        // One that fits on a line may well be a mistyped dictionary.
        let text = self.file.text;
        for &token in
            tokens.iter().filter(|token| token.kind == Kind::Region && token.text(text).contains('\n'))
        {
            let outer = std::mem::replace(&mut self.scope, Scope::new(self.file));
            self.scope.is_incomplete = true;
            self.region(token, None);
            self.scope = outer;
        }
    }

    pub(super) fn define_results_as_failed(&mut self, tokens: &[Token]) {
        let is_in_results =
            |token: &&Token| matches!(token.kind, Kind::Value | Kind::Comma | Kind::Colon | Kind::Integer);
        self.define_as_failed(&tokens[..tokens.iter().take_while(is_in_results).count()]);
    }

    /// Defines each value among the tokens as one whose uses say nothing more.
    pub(super) fn define_as_failed(&mut self, tokens: &[Token]) {
        for token in tokens.iter().filter(|token| token.kind == Kind::Value) {
            let text = &token.text(self.file.text)[1..];
            let name = text.split_once('#').map_or(text, |(name, _)| name);
            self.scope.define(name, token.start, None, 1, &mut self.errors);
        }
    }
}

fn innermost_open(tokens: &[Token]) -> Option<Token> {
    let mut open = Vec::new();
    for &token in tokens {
        if token.kind.opens_group() {
            open.push(token);
        } else if token.kind.closes_group() {
            open.pop();
        }
    }
    open.pop()
}
