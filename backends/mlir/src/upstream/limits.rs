//! The limits that MLIR's own parser and printer lack.

use terrace_ir::Map;
use terrace_parser::MAX_ALIAS_BYTES;

/// The deepest that brackets of any kind may nest.
const MAX_NESTING: usize = 1024;

/// Follows a text token by token.
#[derive(Default)]
pub(super) struct Limits<'a> {
    open: Vec<u8>,
    /// The length of each alias with those in it written out. MLIR shares them, but prints them in full.
    aliases: Map<&'a [u8], usize>,
    /// The alias that is being defined, and where that starts.
    defining: Option<(&'a [u8], usize)>,
    /// What the aliases in that definition, or else on this line, add to it.
    expansion: usize,
}

impl<'a> Limits<'a> {
    /// How many brackets are open.
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Takes `text[start..end]`, which is a word or one other byte, and follows the token that starts with `last`.
    pub(super) fn take(&mut self, text: &'a [u8], [start, end]: [usize; 2], last: u8) -> Result<(), String> {
        let (token, before) = (&text[start..end], text[..start].last().copied().unwrap_or(b' '));
        match token {
            // Any other `<` compares.
            b"<" if before.is_ascii_alphanumeric() => self.open.push(b'<'),
            b">" => _ = self.open.pop_if(|open| *open == b'<' && before != b'-'),
            b"(" | b"[" | b"{" => self.open.push(token[0]),
            b")" | b"]" | b"}" => while self.open.pop() == Some(b'<') {},
            b"\n" if self.defining.is_none() || (self.open.is_empty() && last != b'=') => {
                self.end_statement(start)
            }
            [b'#' | b'!', ..] if self.open.is_empty() && text[end..].trim_ascii_start().starts_with(b"=") => {
                self.end_statement(start);
                self.defining = Some((token, start));
            }
            [b'#' | b'!', ..] => self.expansion += self.aliases.get(token).unwrap_or(&0),
            _ => {}
        }
        if self.open.len() > MAX_NESTING {
            return Err(format!("brackets nest deeper than the limit of {MAX_NESTING}"));
        }
        if self.expansion > text.len() + MAX_ALIAS_BYTES {
            return Err(format!(
                "the aliases here expand past the limit of {MAX_ALIAS_BYTES} bytes more than the file's size"
            ));
        }
        Ok(())
    }

    fn end_statement(&mut self, at: usize) {
        let expansion = std::mem::take(&mut self.expansion);
        self.aliases.extend(self.defining.take().map(|(name, start)| (name, at - start + expansion)));
    }
}
