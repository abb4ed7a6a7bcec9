//! Format strings.
//!
//! | Element | Stands for |
//! |---|---|
//! | `$field` | the field; lists have commas, and a flag is its own name |
//! | `type($field)` | the types of its values |
//! | `attr-dict` | the undeclared attributes, which otherwise come last |
//! | `{ ... }` | a part that is there if its first element is, and printed if a field in it is set |
//! | anything else | that word or punctuation |
//!
//! Printing puts a space wherever the format has one.

use crate::definition::FormatCache;
use crate::{Field, OpDef};

pub(crate) struct Format {
    pub(super) fields: &'static [Field],
    pub(super) elements: Vec<Element>,
}

pub(super) struct Element {
    pub(super) spaced: bool,
    pub(super) kind: ElementKind,
}

pub(super) enum ElementKind {
    Literal(&'static str),
    Field(usize),
    TypeOf(usize),
    AttrDict,
    Optional(Vec<Element>),
}

impl Format {
    /// `#[op]` has checked the format's fields and braces.
    pub(super) fn cached(
        def: &OpDef,
        mut text: &'static str,
        cache: &'static FormatCache,
    ) -> &'static Format {
        cache.0.get_or_init(|| Format { fields: def.fields, elements: read(def.fields, &mut text, true) })
    }
}

fn read(fields: &[Field], rest: &mut &'static str, mut spaced: bool) -> Vec<Element> {
    let field = |rest: &mut &'static str| {
        let name = take_word(rest);
        fields.iter().position(|field| field.name == name).expect("the format names declared fields")
    };
    let mut elements = Vec::new();
    loop {
        spaced |= rest.starts_with(char::is_whitespace);
        *rest = rest.trim_start();
        let kind = if rest.is_empty() || take(rest, "}") {
            return elements;
        } else if take(rest, "{") {
            ElementKind::Optional(read(fields, rest, spaced))
        } else if take(rest, "$") {
            ElementKind::Field(field(rest))
        } else if take(rest, "type($") {
            let position = field(rest);
            take(rest, ")");
            ElementKind::TypeOf(position)
        } else if take(rest, "attr-dict") {
            ElementKind::AttrDict
        } else if take(rest, "->") {
            ElementKind::Literal("->")
        } else {
            ElementKind::Literal(take_word(rest))
        };
        elements.push(Element { spaced: std::mem::take(&mut spaced), kind });
    }
}

fn take(rest: &mut &'static str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// An identifier, or else one character.
fn take_word(rest: &mut &'static str) -> &'static str {
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    let word;
    (word, *rest) = rest.split_at(length.max(1));
    word
}
