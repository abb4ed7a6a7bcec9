//! `#name = ...` and `!name = ...`, the bounds on what they expand to, and the memory of texts
//! that have been read before.

use super::reader::{Reader, Variables};
use super::{Context, suggest};
use crate::file::File;
use crate::limits::{MAX_ALIAS_BYTES, MAX_DEPTH, alias_budget, past_alias_budget};
use crate::syntax::{Form, Kind, Statement, Token};
use logos::Logos;
use terrace_ir::syntax::Parser;
use terrace_ir::{Attr, AttrKind, Diagnostic, Loc, Map, Name, Result, ensure, error, recurse};

/// What a text comes to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    bytes: usize,
    depth: usize,
}

/// The cost of the statement being read. Interning makes an exponential alias cheap to read, but it
/// could never be printed.
#[derive(Default)]
pub(crate) struct Expansion {
    pub total: Cost,
    depth: usize,
}

/// What texts have been read as.
pub(crate) type Memo<'a, T> = Map<&'a str, (T, Cost)>;

struct Alias {
    /// A type is held as an attribute. `None` if the definition has an error.
    value: Option<Attr>,
    cost: Cost,
    loc: Loc,
}

/// By name, with the sigil.
#[derive(Default)]
pub(crate) struct Aliases<'a>(Map<&'a str, Alias>);

impl<'a> Aliases<'a> {
    pub(crate) fn define(
        file: &'a File<'a>,
        tape: &[Token],
        statements: &[Statement],
    ) -> (Self, Vec<Diagnostic>) {
        let (mut aliases, mut errors, mut expanded) = (Aliases::default(), Vec::new(), 0);
        for statement in statements {
            let tokens = statement.on(tape);
            let (name, loc) = (tokens[0].text(file.text), file.loc(tokens[0]));
            let mut context = Context { errors, ..Context::new(file, &aliases) };
            let value = context.alias_value(tape, statement).map_err(|error| context.report(error)).ok();
            let Cost { bytes, depth } = context.expansion.total;
            let written = (tokens[tokens.len() - 1].end - tokens[0].end) as usize;
            let has_given_up = context.has_given_up();
            errors = context.errors;
            aliases.0.entry(name).or_insert(Alias {
                value,
                cost: Cost { bytes: bytes + written, depth },
                loc,
            });
            expanded += bytes;
            if has_given_up || expanded > alias_budget(file.text.len()) {
                break;
            }
        }
        (aliases, errors)
    }

    /// Bounds all the uses in the file together. It goes by the text, since ops are read on several threads.
    pub(crate) fn check_total(&self, file: &File<'_>) -> Result<()> {
        let (text, mut expanded) = (if self.0.is_empty() { "" } else { file.text }, 0);
        for start in memchr::memchr2_iter(b'#', b'!', text.as_bytes()).filter(|&at| at >= file.start as usize)
        {
            let is_in_name = |letter: char| letter.is_alphanumeric() || "_$.-".contains(letter);
            let end = text[start + 1..]
                .find(|letter| !is_in_name(letter))
                .map_or(text.len(), |end| start + 1 + end);
            expanded += self.0.get(&text[start..end]).map_or(0, |alias| alias.cost.bytes);
            let loc = || file.span(start as u32..end as u32);
            ensure!(expanded <= alias_budget(text.len()), loc(), "{}", past_alias_budget(text.len()));
        }
        Ok(())
    }
}

impl Context<'_> {
    fn alias_value(&mut self, tape: &[Token], statement: &Statement) -> Result<Attr> {
        let tokens = statement.on(tape);
        let (name, loc) = (tokens[0].text(self.file.text), self.file.loc(tokens[0]));
        if let Form::Malformed(unexpected) = &statement.form {
            return Err(self.syntax_error(tape, statement, unexpected));
        }
        ensure!(
            !name.contains('.'),
            loc,
            "expected an alias without a `.`, which marks a dialect's name, found `{name}`"
        );
        if let Some(first) = self.aliases.0.get(name) {
            return Err(
                error!(loc, "the alias `{name}` is defined twice").with_note(first.loc, "first defined here")
            );
        }
        let mut reader = Reader::new(self, &tokens[2..], Variables::Refused);
        let value = match statement.form {
            Form::TypeAlias => Attr::new(AttrKind::Type(reader.ty()?)),
            _ => reader.attr()?,
        };
        if reader.tokens.is_empty() { Ok(value) } else { Err(reader.expected("the end of the alias")) }
    }

    /// Adds a cost to the statement's, unless that would pass a limit.
    fn afford(&mut self, cost: Cost, loc: Loc) -> Result<()> {
        let Expansion { total, depth } = &mut self.expansion;
        ensure!(*depth + cost.depth <= MAX_DEPTH, loc, "this nests deeper than the limit of {MAX_DEPTH}");
        ensure!(
            total.bytes + cost.bytes <= MAX_ALIAS_BYTES + self.file.text.len(),
            loc,
            "the aliases here expand past the limit of {MAX_ALIAS_BYTES} bytes more than the file's size"
        );
        *total = Cost { bytes: total.bytes + cost.bytes, depth: total.depth.max(*depth + cost.depth) };
        Ok(())
    }
}

impl<'a> Reader<'_, 'a> {
    /// Reads one level deeper.
    pub(crate) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.context.afford(Cost { bytes: 0, depth: 1 }, self.loc())?;
        self.context.expansion.depth += 1;
        let value = recurse(|| read(self));
        self.context.expansion.depth -= 1;
        value
    }

    /// Reads the next token and any parameters after it, unless the same text has been read before.
    pub(super) fn memoized<T: Copy>(
        &mut self,
        memo: for<'c> fn(&'c mut Context<'a>) -> &'c mut Memo<'a, T>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let count = if self.kind_at(1) == Kind::Parameters { 2 } else { 1 };
        let text = self.text_of(Token { end: self.tokens[count - 1].end, ..self.tokens[0] });
        // Where a limit is passed the text is read again, so that the error is the same on any thread.
        if let Some(&(value, cost)) = memo(self.context).get(text)
            && self.context.afford(cost, Loc::UNKNOWN).is_ok()
        {
            self.tokens = &self.tokens[count..];
            return Ok(value);
        }
        let (before, unread) = (self.context.expansion.total, self.tokens.len());
        self.context.expansion.total.depth = 0;
        let value = self.nested(read);
        let Expansion { total, depth } = &mut self.context.expansion;
        let cost = Cost { bytes: total.bytes - before.bytes, depth: total.depth.saturating_sub(*depth) };
        total.depth = total.depth.max(before.depth);
        if let Ok(value) = value
            && self.tokens.len() + count == unread
        {
            memo(self.context).insert(text, (value, cost));
        }
        value
    }

    /// Whether the next token, a `#name` or `!name`, is the use of an alias.
    pub(crate) fn at_alias(&self) -> bool {
        !self.text_of(self.tokens[0]).contains('.')
            && !matches!(self.kind_at(1), Kind::Parameters | Kind::UnclosedParameters)
    }

    pub(crate) fn alias(&mut self, token: Token) -> Result<Attr> {
        let (name, loc, aliases) = (self.text_of(token), self.loc_of(token), &self.context.aliases.0);
        let Some(alias) = aliases.get(name) else {
            let error = error!(loc, "the alias `{name}` is not defined");
            return Err(suggest(error, "", name, aliases.keys().copied()));
        };
        let Some(value) = alias.value else {
            self.context.is_echo = true;
            return Err(error!(loc, "the definition of `{name}` has an error"));
        };
        // An alias of an alias nests no deeper than what they both stand for.
        self.context.afford(Cost { depth: alias.cost.depth.saturating_sub(1), ..alias.cost }, loc)?;
        Ok(value)
    }

    /// The text of the next name and its parameters. Aliases in it are expanded, as their
    /// definitions are not printed again.
    pub(crate) fn verbatim(&mut self) -> Result<Name> {
        let name = self.advance();
        let mut text = self.text_of(name).to_string();
        if self.kind().is_malformed() {
            return Err(self.expected("`<`"));
        }
        let Some(parameters) = self.take(Kind::Parameters) else { return Ok(text.into()) };
        let (written, mut copied) = (self.text_of(parameters), 0);
        for (kind, span) in Kind::lexer(written).spanned() {
            if let Ok(kind @ (Kind::Hash | Kind::Bang)) = kind
                && self.context.aliases.0.contains_key(&written[span.clone()])
                && !written[span.end..].starts_with('<')
            {
                let [start, end] = [span.start, span.end].map(|offset| parameters.start + offset as u32);
                let value = self.alias(Token { kind, start, end, starts_line: false })?;
                text.extend([&written[copied..span.start], &value.to_string()]);
                copied = span.end;
            }
        }
        Ok((text + &written[copied..]).into())
    }
}
