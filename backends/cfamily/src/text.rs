//! Users' text, made safe to stand in source code.

use std::fmt::Write;

/// A string literal of exactly these bytes, in plain ASCII.
pub(crate) fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            // Two question marks may start a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte.into()),
            // Unlike a hexadecimal escape, three octal digits cannot swallow what follows.
            _ => write!(literal, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    literal + "\""
}

/// A comment of one line that nothing in the text can end, nest or continue.
pub(crate) fn comment(text: &str) -> String {
    let mut inside = String::new();
    for letter in text.chars() {
        if matches!(
            (inside.chars().next_back(), letter),
            (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')
        ) {
            inside.push(' ');
        }
        match letter {
            ' '..='~' => inside.push(letter),
            _ => inside.extend(letter.escape_default()),
        }
    }
    format!("/* {inside} */")
}

/// Each byte of source code that lies outside strings and comments, with its position.
pub(crate) fn code_bytes(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            match bytes.get(at..)? {
                [] => return None,
                [b'/', b'*', ..] => at += code[at + 2..].find("*/")? + 4,
                [b'"', ..] => {
                    at += 1;
                    while *bytes.get(at)? != b'"' {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                }
                &[byte, ..] => {
                    at += 1;
                    return Some((at - 1, byte));
                }
            }
        }
    })
}

/// The words of source code, other than the names of members.
pub(crate) fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    code_bytes(code).filter_map(move |(at, byte)| {
        let (before, rest) = (code.get(..at)?, &code[at..]);
        let continues = before.ends_with(is_letter) || before.ends_with('.') || before.ends_with("->");
        (is_letter(byte.into()) && !continues).then(|| rest.split(|letter| !is_letter(letter)).next())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(string_literal("a\"\\\n1??/é"), r#""a\"\\\0121?\?/\303\251""#);
        assert_eq!(comment("*/ /*/ ??/\n"), r"/* * / / * / ? ?/\n */");
    }

    #[test]
    fn identifiers_come_from_code_alone() {
        let found: Vec<_> = identifiers(r#"a.b + c->d /* e */ + f("g\"", h1)"#).collect();
        assert_eq!(found, ["a", "c", "f", "h1"]);
    }
}
