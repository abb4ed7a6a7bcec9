//! Drawing diagnostics on standard error.

use codespan_reporting::diagnostic as drawn;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::termcolor::{BufferWriter, ColorChoice};
use codespan_reporting::term::{self, Config};
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::sync::Arc;
use terrace_ir::{Diagnostic, Loc, Map, Severity, Source};

const MAX_SHOWN: usize = 100;
/// A longer line is named rather than quoted.
const MAX_QUOTED_LINE: usize = 1000;

/// Draws diagnostics on standard error, with the source lines that they point at.
pub fn report(diagnostics: &[Diagnostic]) {
    let colour = if io::stderr().is_terminal() { ColorChoice::Auto } else { ColorChoice::Never };
    let stderr = BufferWriter::stderr(colour);
    let (mut buffer, mut files) = (stderr.buffer(), Files::default());
    let mut shown = 0;
    // Any number of warnings must not hide the error that follows them.
    let mut counts = [0; 2];
    for diagnostic in diagnostics {
        let count = &mut counts[usize::from(diagnostic.severity() == Severity::Error)];
        *count += 1;
        if *count <= MAX_SHOWN {
            shown += 1;
            let drawing = files.describe(diagnostic);
            if term::emit_to_write_style(&mut buffer, &Config::default(), &files.files, &drawing).is_err() {
                _ = writeln!(buffer, "{diagnostic}");
            }
        }
    }
    if shown < diagnostics.len() {
        _ = writeln!(buffer, "and {} more, not shown", diagnostics.len() - shown);
    }
    // There is nowhere to report that reporting failed.
    _ = stderr.print(&buffer);
}

#[derive(Default)]
struct Text(Arc<String>);

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

#[derive(Default)]
struct Files {
    files: SimpleFiles<&'static str, Text>,
    ids: Map<Source, usize>,
}

impl Files {
    fn describe(&mut self, diagnostic: &Diagnostic) -> drawn::Diagnostic<usize> {
        let severity = match diagnostic.severity() {
            Severity::Error => drawn::Severity::Error,
            Severity::Warning => drawn::Severity::Warning,
            Severity::Remark => drawn::Severity::Note,
        };
        let mut drawing = drawn::Diagnostic::new(severity).with_message(diagnostic.message());
        match self.quotable(diagnostic.loc()) {
            Some((file, range)) => drawing.labels.push(drawn::Label::primary(file, range)),
            None if diagnostic.loc() == Loc::UNKNOWN => {}
            None => drawing.notes.push(format!("at {}", diagnostic.loc())),
        }
        for (loc, note) in diagnostic.notes() {
            match self.quotable(*loc) {
                Some((file, range)) => {
                    drawing.labels.push(drawn::Label::secondary(file, range).with_message(note))
                }
                None if *loc == Loc::UNKNOWN => drawing.notes.push(note.clone()),
                None => drawing.notes.push(format!("{loc}: {note}")),
            }
        }
        drawing
    }

    /// The file, and the part of the span that lies on its first line.
    fn quotable(&mut self, loc: Loc) -> Option<(usize, Range<usize>)> {
        let (source, range) = loc.span()?;
        let text = source.text();
        let (before, after) = text.split_at_checked(range.start)?;
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = range.start + after.find(['\r', '\n']).unwrap_or(after.len());
        if line_end - line_start > MAX_QUOTED_LINE {
            return None;
        }
        let file =
            *self.ids.entry(source).or_insert_with(|| self.files.add(source.name().as_str(), Text(text)));
        Some((file, range.start..range.end.clamp(range.start, line_end)))
    }
}
