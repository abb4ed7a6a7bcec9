//! Source files and places in them.

use crate::Name;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock, RwLock};

struct SourceData {
    name: Name,
    text: Arc<String>,
    line_starts: OnceLock<Vec<u32>>,
}

static SOURCES: RwLock<Vec<Arc<SourceData>>> = RwLock::new(Vec::new());
static WRITTEN: RwLock<Vec<Name>> = RwLock::new(Vec::new());
const UNPOISONED: &str = "nothing panics while holding a location table";

/// A text that locations point into. It is kept until [`Source::forget`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Source(u32);

impl Source {
    /// Registers a text of less than 4 GiB under the name that messages show.
    pub fn new(name: &str, text: impl Into<String>) -> Source {
        let data =
            SourceData { name: name.into(), text: Arc::new(text.into()), line_starts: OnceLock::new() };
        let mut sources = SOURCES.write().expect(UNPOISONED);
        sources.push(Arc::new(data));
        Source(sources.len() as u32 - 1)
    }

    fn data(self) -> Arc<SourceData> {
        SOURCES.read().expect(UNPOISONED)[self.0 as usize].clone()
    }

    /// The name given at registration.
    pub fn name(self) -> Name {
        self.data().name
    }

    /// The whole text.
    pub fn text(self) -> Arc<String> {
        self.data().text.clone()
    }

    /// Frees the text, for a process that reads an unbounded number of them.
    pub fn forget(self) {
        let empty = SourceData { name: self.name(), text: Arc::default(), line_starts: OnceLock::new() };
        SOURCES.write().expect(UNPOISONED)[self.0 as usize] = Arc::new(empty);
    }

    /// The line and the column in bytes of an offset, both counted from 1.
    pub fn line_column(self, offset: usize) -> (usize, usize) {
        let data = self.data();
        let starts = data.line_starts.get_or_init(|| {
            let after_newlines = data.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, offset - starts[line - 1] as usize + 1)
    }
}

/// Where something came from: a span of a [`Source`], a written `loc(...)`, both, or neither.
/// Messages point at the span, and printing keeps what was written.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc {
    source: u32,
    start: u32,
    end: u32,
    /// A position in `WRITTEN`.
    written: u32,
}

const ABSENT: u32 = u32::MAX;

impl Loc {
    /// No known place.
    pub const UNKNOWN: Loc = Loc { source: ABSENT, start: 0, end: 0, written: ABSENT };

    /// A range of bytes in a source.
    pub fn new(source: Source, range: Range<usize>) -> Loc {
        Loc { source: source.0, start: range.start as u32, end: range.end as u32, written: ABSENT }
    }

    /// A location that the text spelled out. `inner` is what stands inside `loc(...)`, with
    /// aliases expanded.
    #[doc(hidden)]
    pub fn written(inner: &str) -> Loc {
        let mut written = WRITTEN.write().expect(UNPOISONED);
        written.push(inner.into());
        Loc { written: written.len() as u32 - 1, ..Loc::UNKNOWN }
    }

    /// This written location, for something that stands at `place` in the text.
    #[must_use]
    #[doc(hidden)]
    pub fn placed_at(self, place: Loc) -> Loc {
        Loc { written: self.written, ..place }
    }

    /// The source and bytes, if it has a span.
    pub fn span(self) -> Option<(Source, Range<usize>)> {
        (self.source != ABSENT).then_some((Source(self.source), self.start as usize..self.end as usize))
    }

    /// What stands inside `loc(...)`, if this location was written out.
    pub fn as_written(self) -> Option<Name> {
        (self.written != ABSENT).then(|| WRITTEN.read().expect(UNPOISONED)[self.written as usize])
    }
}

/// `file:line:column`, or the written form.
impl fmt::Display for Loc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.span() {
            Some((source, range)) => {
                let (line, column) = source.line_column(range.start);
                write!(f, "{}:{line}:{column}", source.name())
            }
            None => f.write_str(self.as_written().map_or("unknown", Name::as_str)),
        }
    }
}

impl fmt::Debug for Loc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
