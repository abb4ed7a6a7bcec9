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
    pub fn line(&mut self, text: impl Into<String>) {
        self.entries.push(Entry { depth: self.depth, text: text.into(), declares: None, is_optional: false });
    }

    /// Text that does nothing but define `name`, which shadows no other name.
    pub fn definition(&mut self, name: &str, text: String) {
        self.entries.push(Entry { depth: self.depth, text, declares: Some(name.into()), is_optional: true });
    }

    /// Text that declares `name`, and is kept even if that is never used.
    pub fn declaration(&mut self, name: &str, text: String) {
        self.entries.push(Entry { depth: self.depth, text, declares: Some(name.into()), is_optional: false });
    }

    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn outdent(&mut self) {
        self.depth -= 1;
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn replace(&mut self, position: usize, text: String) {
        self.entries[position].text = text;
    }

    /// The text, and the names that it uses without declaring them.
    pub fn finish(&self) -> (String, Set<&str>) {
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

/// Breaks a long line after its commas.
fn write_wrapped(out: &mut String, depth: usize, line: &str) {
    let mut indent =
        if line.starts_with('#') || line.is_empty() { String::new() } else { INDENT.repeat(depth) };
    let (mut start, mut last_break) = (0, None);
    if indent.len() + line.len() > LINE_WIDTH && !line.starts_with('#') {
        let hanging = indent.clone() + &line[..line.len() - line.trim_start().len()] + INDENT + INDENT;
        let commas = code_bytes(line).filter(|&(_, byte)| byte == b',').map(|(at, _)| at + 1);
        for end in commas.filter(|&end| line[end..].starts_with(' ')).chain([line.len()]) {
            if let Some(at) = last_break.filter(|_| indent.len() + end - start > LINE_WIDTH) {
                out.extend([&indent, &line[start..at], "\n"]);
                (start, indent) = (at + 1, hanging.clone());
            }
            last_break = Some(end);
        }
    }
    out.extend([&indent, &line[start..], "\n"]);
}
