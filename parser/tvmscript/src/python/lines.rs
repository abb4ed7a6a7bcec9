//! Python's rules for lines, which tree-sitter's grammar is lax about: it takes wrong indentation, and
//! can mistake a line inside brackets for the end of a body.

use crate::limits::{MAX_BRACKETS, MAX_INDENTS};
use std::ops::Range;

type Fault = (Range<usize>, String);

/// The text with each statement on one line and without comments, every byte in its place.
pub(super) fn logical_lines(text: &str) -> Result<Vec<u8>, Fault> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut brackets, mut indents) = (Vec::new(), Indents::default());
    let mut at = if text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
    // The width of the line so far, while it is blank.
    let mut indent = Some(0);
    while let Some(&byte) = bytes.get(at) {
        let mut end = at + 1;
        match byte {
            b' ' | b'\t' | 0x0C => indent = indent.map(|width| width + blank_width(byte)),
            b'\r' if bytes.get(end) == Some(&b'\n') => bytes[at] = b' ',
            b'\r' | b'\n' if brackets.is_empty() => (bytes[at], indent) = (b'\n', Some(0)),
            b'\r' | b'\n' => bytes[at] = b' ',
            b'#' => {
                end = text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
                bytes[at..end].fill(b' ');
            }
            b'\\' if indent.is_none() && matches!(bytes[end..], [b'\n', ..] | [b'\r', b'\n', ..]) => {
                end += if bytes[end] == b'\r' { 2 } else { 1 };
                bytes[at..end].fill(b' ');
            }
            _ => {
                if let Some(width) = indent.take() {
                    indents.start_line(width).map_err(|message| (at..at, message))?;
                }
                indents.colon = (byte == b':').then_some(at);
                match byte {
                    0 => return Err((at..end, "expected text, found a zero byte".into())),
                    b'"' | b'\'' => end = string_end(&bytes, at)?,
                    b'(' | b'[' | b'{' if brackets.len() == MAX_BRACKETS => {
                        return Err((at..end, format!("brackets nest past the limit of {MAX_BRACKETS}")));
                    }
                    b'(' | b'[' | b'{' => brackets.push(at),
                    b')' | b']' | b'}' => close(brackets.pop().map(|open| bytes[open]), byte, at)?,
                    _ => {}
                }
            }
        }
        at = end;
    }
    match (brackets.pop(), indents.colon) {
        (Some(open), _) => {
            Err((open..open + 1, format!("this `{}` is never closed", char::from(bytes[open]))))
        }
        (_, Some(colon)) => {
            Err((colon..colon + 1, "expected a body after this, found the end of the file".into()))
        }
        _ => Ok(bytes),
    }
}

fn blank_width(byte: u8) -> usize {
    match byte {
        b' ' => 1,
        b'\t' => 8,
        _ => 0,
    }
}

fn close(open: Option<u8>, found: u8, at: usize) -> Result<(), Fault> {
    let found = char::from(found);
    let expected = match open {
        Some(b'(') => ')',
        Some(b'[') => ']',
        Some(_) => '}',
        None => return Err((at..at + 1, format!("this `{found}` closes nothing"))),
    };
    if found == expected {
        Ok(())
    } else {
        Err((at..at + 1, format!("expected `{expected}`, found `{found}`")))
    }
}

fn string_end(bytes: &[u8], start: usize) -> Result<usize, Fault> {
    let tripled = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&tripled) { &tripled[..] } else { &tripled[..1] };
    let mut at = start + quote.len();
    loop {
        at += match bytes.get(at..).unwrap_or_default() {
            rest if rest.starts_with(quote) => return Ok(at + quote.len()),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [byte, ..] if *byte != b'\n' || quote.len() == 3 => 1,
            _ => return Err((start..start + quote.len(), "this string is never closed".into())),
        };
    }
}

#[derive(Default)]
struct Indents {
    /// The widths of the open bodies. The first may be any, as in a pasted excerpt.
    open: Vec<usize>,
    /// Where the colon is, if one was the last thing read.
    colon: Option<usize>,
}

impl Indents {
    fn start_line(&mut self, width: usize) -> Result<(), String> {
        match self.open.last() {
            Some(&outer) if self.colon.is_some() && width <= outer => {
                return Err("expected an indented body after the line above".into());
            }
            Some(_) if self.colon.is_none() => {
                let Some(level) = self.open.iter().position(|&open| open == width) else {
                    return Err("the indentation of this line matches no body that is open".into());
                };
                self.open.truncate(level + 1);
            }
            _ if self.open.len() > MAX_INDENTS => {
                return Err(format!("bodies nest past the limit of {MAX_INDENTS}"));
            }
            _ => self.open.push(width),
        }
        Ok(())
    }
}
