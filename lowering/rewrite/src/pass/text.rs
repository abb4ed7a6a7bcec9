//! The text of pipelines and of pass options.

use super::{Anchor, Pass, Pipeline, Step};
use crate::bodies::{FUNCTION, MODULE};
use itertools::Itertools;
use terrace_ir::{
    Diagnostic, Loc, MAX_NESTING, OpName, Result, Source, Traits, bail, ensure, error, nearest,
};

pub(super) fn parse_pipeline(text: &str) -> Result<Pipeline> {
    let mut cursor = Cursor::new("<pipeline>", text);
    let (top, loc) = cursor.word(&format!("`{MODULE}(`"))?;
    ensure!(
        [MODULE, "any"].contains(&top),
        loc,
        "expected the pipeline to start with `{MODULE}(`, found `{top}`"
    );
    cursor.expect('(')?;
    let (mut steps, mut path) = (Vec::new(), Vec::new());
    loop {
        if !cursor.follows_open() {
            let (name, loc) = cursor.word("a pass or an op")?;
            if cursor.eat('(') {
                ensure!(
                    path.len() < MAX_NESTING,
                    loc,
                    "pipelines nest deeper than the limit of {MAX_NESTING}"
                );
                path.push(isolated_op(name, loc)?);
                continue;
            }
            let mut step = Step { path: path.clone(), ..nested_pass(name, loc, &path)?.into() };
            if cursor.eat('{') {
                cursor.options(&mut step)?;
                cursor.expect('}')?;
            }
            steps.push(step);
        }
        while !cursor.eat(',') {
            if !cursor.eat(')') {
                return Err(cursor.expected("`,` or `)`"));
            }
            if path.pop().is_none() {
                return cursor.finish().map(|()| Pipeline { steps });
            }
        }
    }
}

pub(super) fn parse_options(pass: &'static Pass, text: &str) -> Result<Step> {
    let (mut cursor, mut step) = (Cursor::new(&format!("<options of {}>", pass.name), text), pass.into());
    let braced = cursor.eat('{');
    cursor.options(&mut step)?;
    if braced {
        cursor.expect('}')?;
    }
    cursor.finish().map(|()| step)
}

/// An option's value, in quotes if it needs them.
pub(super) fn quoted(value: &str) -> String {
    let is_plain = !value.is_empty() && !value.contains(|c: char| c.is_whitespace() || "{}'\"".contains(c));
    let quote = if value.contains('"') { '\'' } else { '"' };
    // No quotes can hold both kinds, so such a value was read without any.
    if is_plain || value.contains(quote) { value.to_owned() } else { format!("{quote}{value}{quote}") }
}

fn isolated_op(name: &str, loc: Loc) -> Result<Option<OpName>> {
    let is_isolated = |op: &OpName| op.traits().contains(Traits::ISOLATED);
    let op = OpName::registered(name).filter(is_isolated);
    if op.is_none() && name != "any" {
        let known = OpName::all().into_iter().filter(is_isolated).map(|op| format!("`{op}`")).join(", ");
        bail!(loc, "expected an op that passes can nest under ({known} or `any`), found `{name}`");
    }
    Ok(op)
}

fn nested_pass(name: &str, loc: Loc, path: &[Option<OpName>]) -> Result<&'static Pass> {
    let Some(pass) = Pass::named(name) else {
        let near = nearest(name, Pass::all().iter().map(|pass| pass.name));
        let hint = near.first().map_or(String::new(), |near| format!("; did you mean `{near}`?"));
        bail!(loc, "unknown pass `{name}`{hint}");
    };
    if let Some(&op) = path.last().filter(|&&op| !pass.runs_under(op)) {
        let wanted = if pass.anchor == Anchor::Module { MODULE } else { FUNCTION };
        bail!(loc, "`{name}` runs on `{wanted}`, but is nested under `{}`", op.map_or("any", OpName::as_str));
    }
    Ok(pass)
}

struct Cursor<'a> {
    source: Source,
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(name: &str, text: &'a str) -> Cursor<'a> {
        Cursor { source: Source::new(name, text), text, at: 0 }
    }

    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> (&'a str, Loc) {
        let (start, rest) = (self.at, &self.text[self.at..]);
        self.at += rest.find(|c| !accept(c)).unwrap_or(rest.len());
        (&self.text[start..self.at], Loc::new(self.source, start..self.at))
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    /// Whether the cursor stands inside `()`.
    fn follows_open(&mut self) -> bool {
        self.peek() == Some(')') && self.text[..self.at].trim_end().ends_with('(')
    }

    fn expected(&mut self, wanted: &str) -> Diagnostic {
        let next = self.peek();
        let loc = Loc::new(self.source, self.at..self.at + next.map_or(0, char::len_utf8));
        error!(loc, "expected {wanted}, found {}", next.map_or("the end".to_owned(), |c| format!("`{c}`")))
    }

    fn expect(&mut self, wanted: char) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn finish(&mut self) -> Result<()> {
        if self.peek().is_none() { Ok(()) } else { Err(self.expected("the end")) }
    }

    fn word(&mut self, wanted: &str) -> Result<(&'a str, Loc)> {
        self.peek();
        let (word, loc) = self.take_while(|c| c.is_alphanumeric() || "-_.".contains(c));
        if word.is_empty() { Err(self.expected(wanted)) } else { Ok((word, loc)) }
    }

    /// `name=value` pairs with spaces between. A name alone means `name=true`.
    fn options(&mut self, step: &mut Step) -> Result<()> {
        let pass = step.pass;
        while self.peek().is_some_and(|next| next != '}') {
            let (name, loc) = self.word("an option or `}`")?;
            let Some(option) = pass.options.iter().find(|option| option.name == name) else {
                ensure!(!pass.options.is_empty(), loc, "`{}` takes no options, found `{name}`", pass.name);
                let known = pass.options.iter().map(|option| format!("`{}`", option.name)).join(", ");
                bail!(loc, "expected an option of `{}` ({known}), found `{name}`", pass.name);
            };
            ensure!(step.options.iter().all(|(given, _)| *given != name), loc, "`{name}` is given twice");
            let (value, loc) = if self.eat('=') { self.value()? } else { ("true", loc) };
            (option.check)(value).map_err(|reason| error!(loc, "`{name}` cannot be `{value}`: {reason}"))?;
            step.options.push((option.name, value.to_owned()));
        }
        Ok(())
    }

    fn value(&mut self) -> Result<(&'a str, Loc)> {
        let Some(quote) = ['"', '\''].into_iter().find(|&quote| self.eat(quote)) else {
            return Ok(self.take_while(|c| !c.is_whitespace() && c != '}'));
        };
        let value = self.take_while(|c| c != quote);
        self.expect(quote).map(|()| value)
    }
}
