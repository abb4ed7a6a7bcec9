//! `--verify-diagnostics`: comparing diagnostics with the `expected-*` comments of the source.

use regex_lite::Regex;
use std::ops::Range;
use terrace_ir::{Diagnostic, Loc, Result, Source, bail, error};

const KINDS: [&str; 4] = ["error", "warning", "remark", "note"];

struct Expectation {
    kind: &'static str,
    /// Counted from 1; `None` for a diagnostic that has no line in this source.
    line: Option<usize>,
    text: Text,
    loc: Loc,
    is_met: bool,
}

enum Text {
    Plain(String),
    Pattern(Regex),
}

/// An error for each diagnostic that was not announced, and each announcement that was not met.
pub(super) fn check(source: Source, part: Range<usize>, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut expectations = match read(source, part) {
        Ok(expectations) => expectations,
        Err(malformed) => return vec![malformed],
    };
    let mut meet = |kind: &str, loc: Loc, message: &str| {
        let span = loc.span().filter(|(found, _)| *found == source);
        let line = span.map(|(_, range)| source.line_column(range.start).0);
        let fitting =
            expectations.iter_mut().filter(|e| e.kind == kind && e.line == line && e.text.fits(message));
        fitting.min_by_key(|expectation| expectation.is_met).map(|met| met.is_met = true).is_some()
    };
    let mut faults = Vec::new();
    for diagnostic in diagnostics {
        let (kind, loc, message) =
            (diagnostic.severity().to_string(), diagnostic.loc(), diagnostic.message());
        if !meet(&kind, loc, message) {
            faults.push(error!(loc, "unexpected {kind}: {message}"));
        }
        for (note_loc, note) in diagnostic.notes() {
            // A note without a place may be announced at its diagnostic's line, but need not be.
            if *note_loc == Loc::UNKNOWN {
                meet("note", loc, note);
            } else if !meet("note", *note_loc, note) {
                faults.push(error!(*note_loc, "unexpected note: {note}"));
            }
        }
    }
    let unmet = expectations.iter().filter(|expectation| !expectation.is_met);
    faults.extend(unmet.map(|unmet| error!(unmet.loc, "the expected {} was not produced", unmet.kind)));
    faults
}

impl Text {
    fn fits(&self, message: &str) -> bool {
        match self {
            Text::Plain(text) => message.contains(text),
            Text::Pattern(pattern) => pattern.is_match(message),
        }
    }

    /// Plain text with regular expressions between `{{` and `}}`.
    fn pattern(mut text: &str, loc: Loc) -> Result<Text> {
        let mut pattern = String::new();
        while let Some((plain, rest)) = text.split_once("{{") {
            let Some((regex, rest)) = rest.split_once("}}") else {
                bail!(loc, "expected `}}}}` after `{{{{`")
            };
            pattern += &format!("{}({regex})", regex_lite::escape(plain));
            text = rest;
        }
        let pattern = Regex::new(&(pattern + &regex_lite::escape(text)));
        pattern.map(Text::Pattern).map_err(|reason| error!(loc, "invalid regular expression: {reason}"))
    }
}

/// The kind that a line's comment announces, where that starts, and what follows it.
fn announcement(line: &str) -> Option<(&'static str, usize, &str)> {
    let comment = line.find("//")?;
    line[comment..].match_indices("expected-").find_map(|(at, prefix)| {
        let after = &line[comment + at + prefix.len()..];
        KINDS.into_iter().find_map(|kind| Some((kind, comment + at, after.strip_prefix(kind)?)))
    })
}

fn read(source: Source, part: Range<usize>) -> Result<Vec<Expectation>> {
    let text = source.text();
    let lines: Vec<_> = text[part.clone()].split_inclusive('\n').collect();
    let first = source.line_column(part.start).0;
    let is_plain = |&number: &usize| announcement(lines[number - first]).is_none();
    let (mut expectations, mut offset) = (Vec::new(), part.start);
    for (line, number) in lines.iter().zip(first..) {
        let start = offset;
        offset += line.len();
        let Some((kind, column, rest)) = announcement(line.trim_end()) else { continue };
        let loc = Loc::new(source, start + column..start + line.trim_end().len());
        let (is_pattern, rest) = rest.strip_prefix("-re").map_or((false, rest), |rest| (true, rest));
        let Some((place, (message, _))) =
            rest.split_once("{{").and_then(|(a, b)| Some((a, b.rsplit_once("}}")?)))
        else {
            bail!(loc, "expected `{{{{message}}}}` after `expected-{kind}`");
        };
        let line = match place.trim() {
            "" => Some(number),
            "@unknown" => None,
            place => {
                let line = match place {
                    "@above" => (first..number).rev().find(is_plain),
                    "@below" => (number + 1..first + lines.len()).find(is_plain),
                    _ => distance(place, loc).map(|distance| number.checked_add_signed(distance))?,
                };
                Some(line.ok_or_else(|| error!(loc, "there is no line at `{place}`"))?)
            }
        };
        let text = if is_pattern { Text::pattern(message, loc)? } else { Text::Plain(message.to_owned()) };
        expectations.push(Expectation { kind, line, text, loc, is_met: false });
    }
    Ok(expectations)
}

fn distance(place: &str, loc: Loc) -> Result<isize> {
    let signed = place.strip_prefix('@').filter(|number| number.starts_with(['+', '-']));
    signed.and_then(|number| number.parse().ok()).ok_or_else(|| {
        error!(loc, "expected `@+N`, `@-N`, `@above`, `@below` or `@unknown`, found `{place}`")
    })
}
