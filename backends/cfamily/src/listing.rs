//! Lines of source code. A definition that nothing after it uses is left out, so the printer may
//! define whatever it might need.

use crate::text::{code_bytes, identifiers};
use terrace_ir::Set;

const LINE_WIDTH: usize = 110;
const INDENT: &str = "  ";

struct Entry {
    depth: usize,
    text: String,
    declares: Option<String>,
    is_optional: bool,
}

#[derive(Default)]
pub(crate) struct Listing {
    entries: Vec<Entry>,
    depth: usize,
}

impl Listing {
    pub(crate) fn line(&mut self, text: impl Into<String>) {
        self.entries.push(Entry { depth: self.depth, text: text.into(), declares: None, is_optional: false });
    }

    /// Text that does nothing but define `name`, which shadows no other name.
    pub(crate) fn definition(&mut self, name: &str, text: String) {
        self.entries.push(Entry { depth: self.depth, text, declares: Some(name.into()), is_optional: true });
    }

    /// Text that declares `name`, and is kept even if that is never used.
    pub(crate) fn declaration(&mut self, name: &str, text: String) {
        self.entries.push(Entry { depth: self.depth, text, declares: Some(name.into()), is_optional: false });
    }

    pub(crate) fn indent(&mut self) {
        self.depth += 1;
    }

    pub(crate) fn outdent(&mut self) {
        self.depth -= 1;
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn replace(&mut self, position: usize, text: String) {
        self.entries[position].text = text;
    }

    /// The text, and the names that it uses without declaring them.
    pub(crate) fn finish(&self) -> (String, Set<&str>) {
        let (mut used, mut kept) = (Set::default(), Vec::new());
        for entry in self.entries.iter().rev() {
            let name = entry.declares.as_deref();
            if !entry.is_optional || name.is_some_and(|name| used.contains(name)) {
                used.extend(identifiers(&entry.text));
                name.map(|name| used.remove(name));
                kept.push(entry);
            }
        }
        let mut text = String::new();
        for entry in kept.into_iter().rev() {
            entry.text.split('\n').for_each(|line| write_wrapped(&mut text, entry.depth, line));
        }
        (text, used)
    }
}

/// Where a line may break, and how much that would hinder reading: after a comma or a semicolon, or
/// failing that an operator, inside as few brackets as possible.
fn breaks(line: &str) -> Vec<(usize, i32)> {
    let (mut depth, mut templates, mut found) = (0, 0, Vec::new());
    for (at, byte) in code_bytes(line) {
        let cost = match byte {
            b'(' | b'[' | b'{' | b')' | b']' | b'}' => {
                depth += if b"([{".contains(&byte) { 1 } else { -1 };
                continue;
            }
            // An operator has a space before it, and the arguments of a template stay together.
            b'<' if line[..at].ends_with(|last: char| last.is_ascii_alphanumeric()) => {
                templates += 1;
                continue;
            }
            _ if templates > 0 => {
                templates -= i32::from(byte == b'>');
                continue;
            }
            b',' | b';' => 0,
            b'&' | b'|' | b'?' | b':' => 1,
            b'+' | b'-' => 2,
            _ => continue,
        };
        found.extend(line[at + 1..].starts_with(' ').then_some((at + 1, 3 * depth + cost)));
    }
    found
}

fn write_wrapped(out: &mut String, depth: usize, line: &str) {
    let is_flush = line.starts_with('#') || line.is_empty();
    let (mut indent, mut start) = (if is_flush { String::new() } else { INDENT.repeat(depth) }, 0);
    if indent.len() + line.len() > LINE_WIDTH && !is_flush {
        let hanging = indent.clone() + &line[..line.len() - line.trim_start().len()] + INDENT + INDENT;
        let (all, mut next) = (breaks(line), 0);
        while next < all.len() && indent.len() + line.len() - start > LINE_WIDTH {
            let fitting = all[next..].partition_point(|&(at, _)| indent.len() + at - start <= LINE_WIDTH);
            let best = (next..next + fitting).rev().min_by_key(|&each| all[each].1).unwrap_or(next);
            out.extend([&indent, &line[start..all[best].0], "\n"]);
            (start, indent, next) = (all[best].0 + 1, hanging.clone(), best + 1);
        }
    }
    out.extend([&indent, &line[start..], "\n"]);
}
