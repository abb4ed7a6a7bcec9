//! What all threads that read one text share.

use crate::ParseOptions;
use crate::syntax::{Braces, Token};
use std::ops::Range;
use std::sync::LazyLock;
use terrace_ir::{Loc, Map, OpName, Source, Traits};

/// Every way to name an op in custom form: those of `builtin` and `func` may drop their dialect.
pub(crate) static OP_SPELLINGS: LazyLock<Map<&str, OpName>> = LazyLock::new(|| {
    let spellings = |name: OpName| {
        let short = ["builtin.", "func."].iter().find_map(|prefix| name.as_str().strip_prefix(prefix));
        short.into_iter().chain([name.as_str()]).map(move |spelling| (spelling, name))
    };
    OpName::all().into_iter().flat_map(spellings).collect()
});

pub(crate) struct File<'a> {
    source: Source,
    /// The source up to the end of the part being read, so that offsets need no adjusting.
    pub text: &'a str,
    pub start: u32,
    pub braces: Braces,
    pub options: ParseOptions,
}

impl<'a> File<'a> {
    pub(crate) fn new(source: Source, text: &'a str, start: usize, options: ParseOptions) -> File<'a> {
        File { source, text, start: start as u32, braces: Braces::scan(text.as_bytes(), start), options }
    }

    pub(crate) fn op(&self, spelling: &str) -> Option<OpName> {
        OP_SPELLINGS.get(spelling).copied()
    }

    pub(crate) fn is_op(&self, spelling: &str) -> bool {
        self.op(spelling).is_some()
    }

    pub(crate) fn is_terminator(&self, spelling: &str) -> bool {
        self.op(spelling).is_some_and(|name| name.traits().contains(Traits::TERMINATOR))
    }

    pub(crate) fn span(&self, range: Range<u32>) -> Loc {
        Loc::new(self.source, range.start as usize..range.end as usize)
    }

    pub(crate) fn loc(&self, token: Token) -> Loc {
        self.span(token.start..token.end)
    }
}
