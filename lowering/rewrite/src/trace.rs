//! The trace of which patterns fired, and why the others did not.

use std::cell::Cell;
use std::fmt::Display;
use terrace_ir::{Loc, OpName};

thread_local! {
    static SINK: Cell<Option<fn(&str)>> = const { Cell::new(None) };
    /// What the pattern that is running has given as reasons.
    static REASONS: Cell<Vec<String>> = const { Cell::new(Vec::new()) };
}

/// Runs `work`, and gives `sink` a line for each thing that a driver tries meanwhile. The work stays on
/// this thread, so that the lines have a fixed order.
pub fn trace_patterns<T>(sink: fn(&str), work: impl FnOnce() -> T) -> T {
    struct Restore(Option<fn(&str)>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SINK.set(self.0);
        }
    }
    let _outer = Restore(SINK.replace(Some(sink)));
    work()
}

#[inline]
pub(crate) fn is_on() -> bool {
    SINK.get().is_some()
}

pub(crate) fn line(text: impl Display) {
    if let Some(sink) = SINK.get() {
        sink(&format!("{text}\n"));
    }
}

/// Says what happened to an op, which may be gone by now.
pub(crate) fn event(loc: Loc, op: OpName, what: impl Display) {
    line(format_args!("{loc}: `{op}`: {what}"));
}

pub(crate) fn fired(loc: Loc, op: OpName, pattern: &str) {
    REASONS.take();
    event(loc, op, format_args!("`{pattern}` fired"));
}

pub(crate) fn declined(loc: Loc, op: OpName, pattern: &str) {
    let reasons = REASONS.take();
    let reasons = if reasons.is_empty() { "it gave no reason".into() } else { reasons.join("; ") };
    event(loc, op, format_args!("`{pattern}` declined: {reasons}"));
}

#[cold]
pub(crate) fn give(reason: String) {
    let mut reasons = REASONS.take();
    if !reasons.contains(&reason) {
        reasons.push(reason);
    }
    REASONS.set(reasons);
}

/// Lets a pattern say why it does not match, for `--trace-patterns`. It applies to an `Option`, which it
/// passes on, and to a `bool`, which becomes one.
///
/// ```ignore
/// let inner = rw.defined_by::<NegF>(x).or_decline("the operand is no negation")?;
/// (rw.ty(a) == rw.ty(b)).or_decline("the types differ")?;
/// ```
pub trait Decline: Sized {
    /// What a match gives.
    type Matched;

    /// As [`Decline::or_decline`], for a reason that takes time to write.
    fn or_decline_with(self, reason: impl FnOnce() -> String) -> Option<Self::Matched>;

    /// Gives the reason if this is `None` or `false`.
    #[inline]
    fn or_decline(self, reason: &str) -> Option<Self::Matched> {
        self.or_decline_with(|| reason.into())
    }
}

impl<T> Decline for Option<T> {
    type Matched = T;

    #[inline]
    fn or_decline_with(self, reason: impl FnOnce() -> String) -> Option<T> {
        if self.is_none() && is_on() {
            give(reason());
        }
        self
    }
}

impl Decline for bool {
    type Matched = ();

    #[inline]
    fn or_decline_with(self, reason: impl FnOnce() -> String) -> Option<()> {
        self.then_some(()).or_decline_with(reason)
    }
}
