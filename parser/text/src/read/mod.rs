//! From the tape to IR.

mod aliases;
mod attributes;
mod bindings;
mod dense;
mod index;
mod literals;
mod locations;
mod ops;
mod reader;
mod recovery;
mod regions;
mod scope;
mod types;

use crate::file::File;
use crate::limits::MAX_ERRORS;
use crate::syntax::{Form, Imbalance, Kind, Statement, Statements, Token};
use aliases::{Aliases, Expansion, Memo};
use scope::Scope;
use terrace_ir::{Attr, Body, Diagnostic, Loc, MAX_NESTING, OpName, OpState, Type, error, nearest};

/// The state of one thread as it reads ops.
struct Context<'a> {
    file: &'a File<'a>,
    aliases: &'a Aliases<'a>,
    types: Memo<'a, Type>,
    attrs: Memo<'a, Attr>,
    locations: Memo<'a, Loc>,
    expansion: Expansion,
    /// That of the innermost isolated op.
    scope: Scope<'a>,
    errors: Vec<Diagnostic>,
    /// The error on its way up only repeats one that has been reported.
    is_echo: bool,
    /// Room has been reserved for an op around this one.
    is_sized: bool,
}

impl<'a> Context<'a> {
    fn new(file: &'a File<'a>, aliases: &'a Aliases<'a>) -> Context<'a> {
        let (types, attrs, locations, expansion, errors) = Default::default();
        Context {
            file,
            aliases,
            types,
            attrs,
            locations,
            expansion,
            scope: Scope::new(file),
            errors,
            is_echo: false,
            is_sized: false,
        }
    }

    fn report(&mut self, error: Diagnostic) {
        if !std::mem::take(&mut self.is_echo) {
            self.errors.push(error);
        }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() > MAX_ERRORS
    }
}

/// Reads a whole text.
pub(crate) fn module(file: &File<'_>) -> Result<Body, Vec<Diagnostic>> {
    if let Some(Imbalance::TooDeep(at)) = file.braces.imbalance {
        return Err(vec![error!(
            file.span(at..at + 1),
            "braces nest deeper than the limit of {MAX_NESTING}"
        )]);
    }
    let Statements { tape, batch, .. } = Statements::new(file, file.start..file.text.len() as u32).all();
    let first_token = |statement: &Statement| tape[statement.tokens.start as usize];
    let (definitions, rest): (Vec<_>, Vec<_>) = batch
        .into_iter()
        .partition(|statement| matches!(first_token(statement).kind, Kind::Hash | Kind::Bang));
    let (metadata, ops): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|statement| matches!(statement.form, Form::Metadata));

    // Aliases come first, since those of locations are usually defined after their uses.
    let (aliases, errors) = Aliases::define(file, &tape, &definitions);
    if let Err(too_much) = aliases.check_total(file) {
        return Err(final_errors(file, if errors.is_empty() { vec![too_much] } else { errors }));
    }
    let mut context = Context { errors, ..Context::new(file, &aliases) };
    let mut module = context.top_level(&tape, &ops);

    let metadata: Vec<_> = metadata.iter().map(first_token).collect();
    for token in metadata.iter().filter(|token| !token.text(file.text)["{-#".len()..].ends_with("#-}")) {
        context
            .report(error!(file.span(token.start..token.start + 3), "expected `#-}}` to close this `{{-#`"));
    }
    if let Some(module) = module.as_mut().filter(|_| !metadata.is_empty()) {
        let texts: Vec<_> = metadata.iter().map(|token| token.text(file.text)).collect();
        module.set_attr(module.root(), OpName::FILE_METADATA, Attr::string(&texts.join("\n")));
    }

    let errors = final_errors(file, context.errors);
    module.filter(|_| errors.is_empty()).ok_or(errors)
}

impl Context<'_> {
    fn top_level(&mut self, tape: &[Token], ops: &[Statement]) -> Option<Body> {
        let module = OpName::new("builtin.module");
        if let [only] = ops
            && self.isolated_name(tape, only) == Some(module)
        {
            return self.isolated_op(tape, only);
        }
        let region = self.implicit_region(tape, ops);
        let mut body = std::mem::replace(&mut self.scope, Scope::new(self.file)).finish(&mut self.errors);
        let start = self.file.span(self.file.start..self.file.start);
        body.create_root(OpState { regions: vec![region], ..OpState::new(module) }, start);
        Some(body)
    }
}

/// Orders the errors, and leaves out those that a missing brace may have caused.
fn final_errors(file: &File<'_>, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let imbalance = file.braces.imbalance.and_then(|imbalance| {
        let (at, message) = match imbalance {
            Imbalance::Unclosed(at) => (at, "expected `}` to close this `{`, found the end of the file"),
            Imbalance::Unopened(at) => (at, "expected an op, found a `}` that closes nothing"),
            Imbalance::UnclosedString(at) => (at, reader::UNCLOSED_STRING),
            Imbalance::TooDeep(_) => return None,
        };
        Some((at, Diagnostic::error(file.span(at..at + 1), message)))
    });
    if let Some((at, error)) = imbalance {
        // A statement that the brace cuts short is blamed where it starts to go wrong, on the same line.
        let line_start = file.text[..at as usize].rfind('\n').map_or(0, |newline| newline + 1);
        errors.retain(|error| error.loc().span().is_some_and(|(_, range)| range.start < line_start));
        errors.push(error);
    }
    errors.sort_by_key(Diagnostic::loc);
    errors.dedup();
    if errors.len() > MAX_ERRORS {
        errors.truncate(MAX_ERRORS);
        let note = format!("more errors follow, past the limit of {MAX_ERRORS}");
        errors[MAX_ERRORS - 1] = errors[MAX_ERRORS - 1].clone().with_note(Loc::UNKNOWN, note);
    }
    errors
}

/// Adds "did you mean" if one of the candidates is near the name.
fn suggest<'c>(
    error: Diagnostic,
    sigil: &str,
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Diagnostic {
    // Each comparison is quadratic in the length, and there may be a hundred errors.
    const LONGEST_NAME: usize = 100;
    const MOST_CANDIDATES: usize = 10_000;
    if name.len() > LONGEST_NAME {
        return error;
    }
    match nearest(name, candidates.into_iter().take(MOST_CANDIDATES))
        .into_iter()
        .find(|&candidate| candidate != name)
    {
        Some(candidate) => error.with_note(Loc::UNKNOWN, format!("did you mean `{sigil}{candidate}`?")),
        None => error,
    }
}

const ALLOW_UNREGISTERED: &str = "to carry it through unread, pass --allow-unregistered-dialect";
