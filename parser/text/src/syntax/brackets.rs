//! Finds where a bracket closes by looking at bytes alone. This lets the lexer step over a region or
//! over a type's parameters, so that functions are read in parallel and a known type is read once.

use crate::limits::MAX_DEPTH;
use std::ops::Range;
use terrace_ir::MAX_NESTING;

/// The offset after the string whose quote is at `start`, and whether it closes on its line.
fn skip_string(bytes: &[u8], start: usize) -> (usize, bool) {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => return (at + 1, true),
            b'\n' => break,
            b'\\' if bytes.get(at + 1).is_some_and(|&next| next != b'\n') => at += 2,
            _ => at += 1,
        }
    }
    (at, false)
}

fn line_end(bytes: &[u8], start: usize) -> usize {
    memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

pub(crate) enum GroupFault {
    Unclosed,
    TooDeep,
}

/// The offset after the bracket that closes the `<`, `(` or `[` at `start`.
///
/// Inside other brackets `<` and `>` do not count, since there they are balanced or are comparisons.
pub(crate) fn group_end(bytes: &[u8], start: usize) -> Result<usize, GroupFault> {
    let (mut angles, mut others) = (0usize, 0usize);
    let mut at = start;
    loop {
        match *bytes.get(at).ok_or(GroupFault::Unclosed)? {
            b'"' => at = skip_string(bytes, at).0 - 1,
            b'/' if bytes.get(at + 1) == Some(&b'/') => at = line_end(bytes, at) - 1,
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            b'(' | b'[' | b'{' => others += 1,
            b')' | b']' | b'}' => others = others.checked_sub(1).ok_or(GroupFault::Unclosed)?,
            b'<' if others == 0 => angles += 1,
            b'>' if others == 0 => angles = angles.checked_sub(1).ok_or(GroupFault::Unclosed)?,
            _ => {}
        }
        at += 1;
        match angles + others {
            0 => return Ok(at),
            depth if depth > MAX_DEPTH => return Err(GroupFault::TooDeep),
            _ => {}
        }
    }
}

/// Why the braces of a text do not pair up.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Imbalance {
    /// The brace at this offset most likely lacks its partner.
    Unclosed(u32),
    Unopened(u32),
    /// This string has no closing quote, and so hides the braces on the rest of its line.
    UnclosedString(u32),
    /// The brace at this offset passes the limit on nesting.
    TooDeep(u32),
}

const MATTERS_TO_BRACES: [bool; 256] = {
    let mut table = [false; 256];
    (table[b'{' as usize], table[b'}' as usize]) = (true, true);
    (table[b'"' as usize], table[b'/' as usize]) = (true, true);
    table
};

/// Every pair of braces in a text, ordered by the opening one.
pub(crate) struct Braces {
    /// From the `{` to after the `}`, or to the end of the text if there is none.
    pairs: Vec<Range<u32>>,
    pub imbalance: Option<Imbalance>,
}

impl Braces {
    /// Pairs the braces from offset `start` on.
    pub(crate) fn scan(bytes: &[u8], start: usize) -> Braces {
        let mut pairs = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let (mut unclosed_string, mut unopened) = (None, None);
        let mut at = start;
        while let Some(skipped) = bytes[at..].iter().position(|&byte| MATTERS_TO_BRACES[usize::from(byte)]) {
            at += skipped;
            let offset = at as u32;
            at = match bytes[at] {
                b'{' if open.len() == MAX_NESTING => {
                    return Braces { pairs, imbalance: Some(Imbalance::TooDeep(offset)) };
                }
                b'{' => {
                    open.push(pairs.len());
                    pairs.push(offset..bytes.len() as u32);
                    at + 1
                }
                b'}' => {
                    match open.pop() {
                        Some(pair) => pairs[pair].end = offset + 1,
                        None => unopened = unopened.or(Some(offset)),
                    }
                    at + 1
                }
                b'"' => {
                    let (end, closed) = skip_string(bytes, at);
                    unclosed_string = unclosed_string.or((!closed).then_some(offset));
                    end
                }
                _ if bytes.get(at + 1) == Some(&b'/') => line_end(bytes, at),
                _ => at + 1,
            };
        }
        let unclosed =
            || open.last().map(|&pair| Imbalance::Unclosed(likely_unclosed(bytes, &pairs[pair..])));
        let imbalance = unopened.map(Imbalance::Unopened).or_else(unclosed);
        let imbalance = imbalance.map(|found| unclosed_string.map_or(found, Imbalance::UnclosedString));
        Braces { pairs, imbalance }
    }

    /// The offset after the partner of the `{` at `start`.
    pub(crate) fn end_of(&self, start: u32) -> Option<u32> {
        let pair = self.pairs.binary_search_by_key(&start, |pair| pair.start).ok()?;
        Some(self.pairs[pair].end)
    }
}

/// The first of `pairs` is never closed, but often because a brace inside it took its partner.
/// Such a brace closes at the start of a line that is indented less than the line it opens on.
fn likely_unclosed(bytes: &[u8], pairs: &[Range<u32>]) -> u32 {
    // A line of any length may hold any number of braces, so the search for its start is bounded.
    const LONGEST_LINE: usize = 1000;
    let indent_and_column = |offset: u32| {
        let before = &bytes[(offset as usize).saturating_sub(LONGEST_LINE)..offset as usize];
        let line = &before[before.iter().rposition(|&byte| byte == b'\n')? + 1..];
        Some((line.iter().take_while(|byte| byte.is_ascii_whitespace()).count(), line.len()))
    };
    let is_outdented =
        |pair: &&Range<u32>| match (indent_and_column(pair.start), indent_and_column(pair.end - 1)) {
            (Some((opening, _)), Some((closing, column))) => closing == column && closing < opening,
            _ => false,
        };
    pairs[1..].iter().filter(is_outdented).min_by_key(|pair| pair.end).unwrap_or(&pairs[0]).start
}
