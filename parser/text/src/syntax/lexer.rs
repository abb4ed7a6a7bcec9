//! Turns a range of text into tokens, tells regions from dictionaries, and folds regions, locations
//! and the parameters of types and attributes into one token each.

use std::ops::Range;

use logos::Logos;

use super::brackets::{GroupFault, group_end};
use super::token::{Kind, Token};
use crate::file::File;
use crate::limits::MAX_DEPTH;

/// The builtin types, attributes and locations that take parameters in angle brackets.
fn takes_parameters(word: &str) -> bool {
    matches!(
        word,
        "tensor"
            | "memref"
            | "vector"
            | "complex"
            | "tuple"
            | "array"
            | "dense"
            | "dense_resource"
            | "sparse"
            | "strided"
            | "affine_map"
            | "affine_set"
            | "fused"
    )
}

/// All the tokens of a range that holds no statements, such as the parameters of a type.
pub(crate) fn tokenize(file: &File<'_>, range: Range<u32>) -> Vec<Token> {
    let mut tape = Vec::new();
    Lexer::new(file, range).fill(&mut tape, usize::MAX);
    tape
}

pub(crate) struct Lexer<'a> {
    file: &'a File<'a>,
    raw: logos::Lexer<'a, Kind>,
    /// Once a bracket has not closed, later ones must close on their line, which keeps lexing linear.
    saw_unclosed_group: bool,
    open_groups: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(file: &'a File<'a>, range: Range<u32>) -> Self {
        let mut raw = Kind::lexer(&file.text[..range.end as usize]);
        raw.bump(range.start as usize);
        Lexer { file, raw, saw_unclosed_group: false, open_groups: 0 }
    }

    /// Appends about `count` tokens, and says whether the text has ended.
    pub(crate) fn fill(&mut self, tape: &mut Vec<Token>, count: usize) -> bool {
        let mut starts_line = false;
        let full = tape.len().saturating_add(count);
        while starts_line || tape.len() < full {
            let Some(kind) = self.raw.next() else { return true };
            let kind = match kind.unwrap_or(Kind::Invalid) {
                Kind::Newline => {
                    starts_line = true;
                    continue;
                }
                Kind::ForeignName => self.classify_foreign_name(),
                kind @ (Kind::Less | Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace) => {
                    self.open(kind, tape)
                }
                kind if kind.closes_group() => {
                    self.open_groups = self.open_groups.saturating_sub(1);
                    kind
                }
                kind => kind,
            };
            let span = self.raw.span();
            let mut token = Token { kind, starts_line, start: span.start as u32, end: span.end as u32 };
            if kind == Kind::Location
                && let Some(keyword) = tape.pop()
            {
                token = Token { kind, end: token.end, ..keyword };
            }
            tape.push(token);
            starts_line = false;
        }
        false
    }

    fn extend_to(&mut self, end: usize) {
        self.raw.bump(end - self.raw.span().end);
    }

    fn classify_foreign_name(&self) -> Kind {
        let name = self.raw.slice();
        if !name.chars().all(|c| c.is_ascii() || terrace_ir::is_name_letter(c)) {
            Kind::Invalid
        } else if name.starts_with('%') {
            Kind::Value
        } else if name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.contains(['.', '#']) {
            Kind::Word
        } else {
            Kind::Invalid
        }
    }

    fn open(&mut self, bracket: Kind, tape: &[Token]) -> Kind {
        let kind = if bracket == Kind::OpenBrace {
            self.classify_brace(tape)
        } else {
            self.fold_group(bracket, tape)
        };
        self.open_groups += usize::from(kind.opens_group());
        if kind == Kind::TooDeep || self.open_groups > MAX_DEPTH {
            self.extend_to(self.raw.source().len());
            return Kind::TooDeep;
        }
        kind
    }

    /// Decides what the `{` just read opens, and steps over it unless it is a dictionary.
    fn classify_brace(&mut self, tape: &[Token]) -> Kind {
        let kind = if self.raw.remainder().starts_with("-#") {
            Kind::Metadata
        } else if self.opens_dictionary(tape) {
            return Kind::OpenBrace;
        } else {
            Kind::Region
        };
        match self.file.braces.end_of(self.raw.span().start as u32) {
            Some(end) => self.extend_to((end as usize).min(self.raw.source().len())),
            None => return Kind::Invalid,
        }
        kind
    }

    fn opens_dictionary(&self, tape: &[Token]) -> bool {
        let mut ahead = self.raw.clone().spanned().filter(|(kind, _)| *kind != Ok(Kind::Newline));
        let Some((Ok(key @ (Kind::Word | Kind::DottedWord | Kind::String)), span)) = ahead.next() else {
            return false;
        };
        match ahead.next() {
            Some((Ok(Kind::Equals | Kind::Comma), _)) => true,
            // `{return}` could be either. Printers write only dictionaries without spaces, and the reader
            // takes one for a region where the op wants that, which the grammar cannot do in a list.
            Some((Ok(Kind::CloseBrace), close)) => {
                let is_tight = close.start - self.raw.span().end == span.len();
                let is_listed =
                    tape.last().is_some_and(|before| matches!(before.kind, Kind::OpenParen | Kind::Comma));
                key == Kind::String || (is_tight && !is_listed) || !self.file.is_op(&self.file.text[span])
            }
            _ => false,
        }
    }

    /// Steps over the group that the bracket just read opens, if it belongs to the token before it.
    fn fold_group(&mut self, bracket: Kind, tape: &[Token]) -> Kind {
        let Some(&before) = tape.last() else { return bracket };
        let start = self.raw.span().start;
        let name = before.text(self.file.text);
        let folded = match (before.kind, bracket) {
            (Kind::Word, Kind::OpenParen) if name == "loc" => Kind::Location,
            (Kind::Word, Kind::OpenSquare) if name == "distinct" => Kind::Parameters,
            (Kind::Word, Kind::Less) if takes_parameters(name) => Kind::Parameters,
            (Kind::Bang | Kind::Hash, Kind::Less) => Kind::Parameters,
            _ => return bracket,
        };
        let mut bytes = self.raw.source().as_bytes();
        if self.saw_unclosed_group {
            const LONGEST_LINE: usize = 1000;
            let line = bytes[start..].iter().take(LONGEST_LINE).take_while(|&&byte| byte != b'\n');
            bytes = &bytes[..start + line.count()];
        }
        let mut end = group_end(bytes, start);
        if bracket == Kind::OpenSquare {
            end = end
                .and_then(|end| if bytes.get(end) == Some(&b'<') { group_end(bytes, end) } else { Ok(end) });
        }
        match end {
            Ok(end) => {
                self.extend_to(end);
                folded
            }
            Err(GroupFault::TooDeep) => Kind::TooDeep,
            Err(GroupFault::Unclosed) => {
                self.saw_unclosed_group = true;
                Kind::UnclosedParameters
            }
        }
    }
}
