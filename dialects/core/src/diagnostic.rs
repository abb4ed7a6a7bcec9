//! Located messages for users. A panic is a bug in Terrace; everything else is one of these.

use crate::Loc;
use std::fmt;

/// How serious a diagnostic is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but may not do what its author meant.
    Warning,
    /// Information that was asked for.
    Remark,
}

/// A message at a place, with notes at other places.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, PartialEq, Eq)]
struct Contents {
    severity: Severity,
    loc: Loc,
    message: String,
    notes: Vec<(Loc, String)>,
}

/// The result of anything that can refuse its input.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    /// A diagnostic of any severity.
    pub fn new(severity: Severity, loc: Loc, message: impl Into<String>) -> Diagnostic {
        let contents = Contents { severity, loc: Loc::UNKNOWN, message: message.into(), notes: Vec::new() };
        Diagnostic(Box::new(contents)).or_at(loc)
    }

    /// A refusal.
    pub fn error(loc: Loc, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, loc, message)
    }

    /// Adds a note, which may be at [`Loc::UNKNOWN`].
    #[must_use]
    pub fn with_note(mut self, loc: Loc, message: impl Into<String>) -> Diagnostic {
        self.0.notes.push((loc, message.into()));
        self
    }

    /// Gives a place to a diagnostic that has none.
    #[must_use]
    pub fn or_at(mut self, loc: Loc) -> Diagnostic {
        if self.0.loc == Loc::UNKNOWN {
            self.0.loc = loc;
            let origin = loc.as_written().filter(|written| *written != "unknown" && loc.span().is_some());
            self.0.notes.extend(origin.map(|origin| (Loc::UNKNOWN, format!("this comes from {origin}"))));
        }
        self
    }

    /// Puts `context: ` before the message.
    #[must_use]
    pub fn prefixed(mut self, context: impl fmt::Display) -> Diagnostic {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Its main place.
    pub fn loc(&self) -> Loc {
        self.0.loc
    }

    /// Its main message.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Its notes, in order.
    pub fn notes(&self) -> &[(Loc, String)] {
        &self.0.notes
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |loc: Loc| if loc == Loc::UNKNOWN { String::new() } else { format!("{loc}: ") };
        write!(f, "{}{}: {}", place(self.loc()), self.severity(), self.message())?;
        self.notes().iter().try_for_each(|(loc, note)| write!(f, "\n{}note: {note}", place(*loc)))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// The candidates that `name` may be a misspelling of, nearest first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let tolerance = name.len().div_ceil(4).max(1);
    let mut near: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .collect();
    near.sort_unstable();
    near.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

/// An error [`Diagnostic`] at a location, with a formatted message.
#[macro_export]
macro_rules! error {
    ($loc:expr, $($message:tt)+) => { $crate::Diagnostic::error($loc, format!($($message)+)) };
}

/// Returns an error at a location, with a formatted message.
#[macro_export]
macro_rules! bail {
    ($loc:expr, $($message:tt)+) => { return Err($crate::error!($loc, $($message)+).into()) };
}

/// Returns an error at a location unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $loc:expr, $($message:tt)+) => {
        if !$condition {
            $crate::bail!($loc, $($message)+);
        }
    };
}
