//! From upstream's locations back to the text, which also has the value names that MLIR forgets.

use super::limits::Limits;
use melior::ir::Location;
use std::sync::Arc;
use terrace_ir::{Loc, Name, Result, Source, error};

/// How far before an op its results' names are looked for.
const MAX_NAMES_BYTES: usize = 256;

/// The text that locations point into. Bytecode has none.
#[derive(Default)]
pub(crate) struct Places {
    source: Option<Source>,
    text: Arc<String>,
    line_starts: Vec<usize>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte)
}

/// A value's name, unless it is only a number.
fn name_of(text: &[u8]) -> Option<Name> {
    let word = text.strip_prefix(b"%")?;
    let word = &word[..word.iter().take_while(|&&byte| is_in_word(byte)).count()];
    (!word.first()?.is_ascii_digit()).then(|| String::from_utf8_lossy(word).as_ref().into())
}

impl Places {
    pub(crate) fn new(source: Source) -> Places {
        let text = source.text();
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Places { source: Some(source), text, line_starts }
    }

    /// The text for MLIR to parse. Each `loc(...)` after an op or an argument is blanked out, so
    /// that MLIR records the place in this file instead. A text that passes a limit is refused.
    pub(crate) fn text_without_locations(&self) -> Result<Vec<u8>> {
        let mut bytes = self.text.as_bytes().to_vec();
        if self.text.starts_with('\u{FEFF}') {
            bytes[..'\u{FEFF}'.len_utf8()].fill(b' ');
        }
        let (mut at, mut limits, mut last, mut blanking) = (0, Limits::default(), b' ', None);
        while let Some(&byte) = bytes.get(at) {
            let (start, rest) = (at, &bytes[at..]);
            at += 1;
            match byte {
                b'/' if rest.starts_with(b"//") => {
                    at = start + rest.iter().take_while(|&&byte| byte != b'\n').count();
                    continue;
                }
                b'"' => {
                    while let Some(&inner) = bytes.get(at).filter(|&&inner| inner != b'"' && inner != b'\n') {
                        at += if inner == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                }
                _ if is_in_word(byte) || b"%@#!^".contains(&byte) => {
                    // After these, a location is the value of an attribute or an alias.
                    if rest.starts_with(b"loc(") && !b"=[,(<".contains(&last) {
                        blanking = blanking.or(Some((start, limits.depth())));
                    }
                    at += rest[1..].iter().take_while(|&&byte| is_in_word(byte)).count();
                }
                _ if byte.is_ascii_whitespace() => continue,
                _ => {}
            }
            let token = [start, at.min(bytes.len())];
            limits
                .take(self.text.as_bytes(), token, blanking.is_some())
                .map_err(|reason| error!(self.word_at(start), "{reason}"))?;
            if let Some((from, _)) =
                blanking.take_if(|(_, outside)| byte == b')' && *outside == limits.depth())
            {
                bytes[from..at].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            }
            last = byte;
        }
        Ok(bytes)
    }

    fn word_at(&self, offset: usize) -> Loc {
        let mut characters = self.text.as_bytes()[offset..].iter();
        let rest = characters
            .next()
            .map(|_| characters.take_while(|&&byte| is_in_word(byte) || byte == b'"').count());
        let end = (offset + rest.map_or(0, |rest| rest + 1)..).find(|&end| self.text.is_char_boundary(end));
        self.source.map_or(Loc::UNKNOWN, |source| Loc::new(source, offset..end.unwrap_or(offset)))
    }

    fn offset(&self, location: Location<'_>) -> Option<usize> {
        let place = innermost(location)?;
        let line_start = self.line_starts.get(place.file_line_col_range_start_line().checked_sub(1)?)?;
        let offset = line_start + place.file_line_col_range_start_column().saturating_sub(1);
        (0..=offset.min(self.text.len())).rev().find(|&offset| self.text.is_char_boundary(offset))
    }

    /// A span of the text, or for bytecode the place that it records.
    pub(crate) fn loc(&self, location: Location<'_>) -> Loc {
        if self.source.is_some() {
            return self.offset(location).map_or(Loc::UNKNOWN, |offset| self.word_at(offset));
        }
        let mut text = String::new();
        let printed = innermost(location).map(|place| std::fmt::write(&mut text, format_args!("{place}")));
        let inner = printed.and_then(|_| text.strip_prefix("loc(")?.strip_suffix(')'));
        inner.map_or(Loc::UNKNOWN, Loc::written)
    }

    /// The name of the block argument at a location.
    pub(crate) fn argument_name(&self, location: Location<'_>) -> Option<Name> {
        name_of(&self.text.as_bytes()[self.offset(location)?..])
    }

    /// The name of one result of the op at a location. A group such as `%r:2` names all of its members.
    pub(crate) fn result_name(&self, location: Location<'_>, position: usize) -> Option<Name> {
        let offset = self.offset(location)?;
        let before = self.text.as_bytes()[offset.saturating_sub(MAX_NAMES_BYTES)..offset].trim_ascii_end();
        let line = before.strip_suffix(b"=")?.rsplit(|byte| b"\n{)".contains(byte)).next()?;
        let names: Vec<_> = line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect();
        name_of(names.get(position).or(names.last())?)
    }

    /// The name under which the op at a location was written, before upstream's passes replaced it.
    pub(crate) fn written_name(&self, location: Location<'_>) -> Option<&str> {
        let (_, range) = self.word_at(self.offset(location)?).span()?;
        Some(self.text[range].trim_matches('"'))
    }
}

/// The first place in a file that a location holds.
fn innermost(location: Location<'_>) -> Option<Location<'_>> {
    if location.is_file_line_col_range() {
        Some(location)
    } else if location.is_name() {
        innermost(location.name_child_location())
    } else if location.is_call_site() {
        innermost(location.call_site_callee())
    } else if location.is_fused() {
        (0..location.fused_num_locations()).find_map(|at| innermost(location.fused_location(at)))
    } else {
        None
    }
}
