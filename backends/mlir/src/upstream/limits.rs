//! The limits that MLIR's own parser and printer lack.

use terrace_ir::Map;
use terrace_parser::{alias_budget, past_alias_budget};

/// The deepest that brackets of any kind may nest.
const MAX_NESTING: usize = 1024;

/// Follows a text token by token.
#[derive(Default)]
pub(super) struct Limits<'a> {
    open: Vec<u8>,
    /// The length of each alias with those in it written out. MLIR shares them, but prints them in full.
    aliases: Map<&'a [u8], usize>,
    /// The alias that is being defined, where that starts, and the expansion until there.
    defining: Option<(&'a [u8], usize, usize)>,
    /// Whether the last token needs a type or an attribute after it.
    is_unfinished: bool,
    /// What all the uses of aliases so far add to the text.
    expansion: usize,
}

impl<'a> Limits<'a> {
    /// How many brackets are open.
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Takes `text[start..end]`, which is a word, a string, or one other byte that is no space. MLIR never sees a
    /// token that `is_blanked`.
    pub(super) fn take(
        &mut self,
        text: &'a [u8],
        [start, end]: [usize; 2],
        is_blanked: bool,
    ) -> Result<(), String> {
        let (token, after) = (&text[start..end], text[end..].trim_ascii_start());
        let is_arrow = token == b">" && text[..start].ends_with(b"-");
        let starts_statement = token[0].is_ascii_alphabetic() || b"%\"#!".contains(&token[0]);
        if self.open.is_empty() && starts_statement && !self.is_unfinished {
            let defined = self
                .defining
                .take()
                .map(|(name, from, earlier)| (name, start - from + self.expansion - earlier));
            self.aliases.extend(defined);
        }
        match token {
            b"<" if !after.starts_with(b"=") => self.open.push(b'<'),
            b">" if !is_arrow => _ = self.open.pop_if(|open| *open == b'<'),
            b"(" | b"[" | b"{" => self.open.push(token[0]),
            b")" | b"]" | b"}" => while self.open.pop() == Some(b'<') {},
            [b'#' | b'!', ..] if self.open.is_empty() && after.starts_with(b"=") => {
                self.defining = Some((token, start, self.expansion));
            }
            [b'#' | b'!', ..] if !is_blanked => self.expansion += self.aliases.get(token).unwrap_or(&0),
            _ => {}
        }
        self.is_unfinished = is_arrow || token == b"=" || token == b":";
        if self.open.len() > MAX_NESTING {
            return Err(format!("brackets nest deeper than the limit of {MAX_NESTING}"));
        }
        if self.expansion > alias_budget(text.len()) { Err(past_alias_budget(text.len())) } else { Ok(()) }
    }
}
