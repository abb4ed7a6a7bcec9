//! Numbers and arrays written out as text: `-3`, `0x18000`, `nan`, `[[1, 2], [3, 4]]`.

use num_bigint::BigInt;
use terrace_interp::{Extents, Port};
use terrace_ir::{Datum, Int, Result, Sign, TypeKind, error};
use terrace_runtime::Array;

/// Whether the text is a literal rather than the name of a file.
pub(crate) fn is_literal(text: &str) -> bool {
    let text = text.trim();
    text.starts_with('[') || integer(text).is_some() || text.parse::<f64>().is_ok()
}

/// Reads a literal as the elements of a parameter. The axes after an empty one cannot be written,
/// so they take the parameter's own sizes as far as `known` gives them, and else 0.
pub(crate) fn parse_literal(text: &str, port: &Port, known: &Extents) -> Result<Array> {
    let refuse = |reason: String| error!(port.loc, "in the input for {}: {reason}", port.label);
    let (mut sizes, words) = split(text).map_err(refuse)?;
    if words.is_empty() {
        let rest = port.shape.iter().skip(sizes.len());
        sizes.extend(rest.map(|extent| known.evaluate(extent).unwrap_or(0).max(0) as usize));
    }
    let mut array = port.zeros(&sizes)?;
    for (position, word) in words.into_iter().enumerate() {
        port.set(&mut array, position, &element(word, port).map_err(refuse)?);
    }
    Ok(array)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    const PUNCTUATION: [char; 3] = ['[', ']', ','];
    let pieces = text.split_inclusive(PUNCTUATION).flat_map(|piece| {
        let (word, mark) = piece.split_at(piece.len() - usize::from(piece.ends_with(PUNCTUATION)));
        [word.trim(), mark]
    });
    pieces.filter(|token| !token.is_empty())
}

/// The shape of nested lists, and their elements in order.
fn split(text: &str) -> Result<(Vec<usize>, Vec<&str>), String> {
    let rank = tokens(text).take_while(|&token| token == "[").count();
    let (mut sizes, mut words) = (vec![None; rank], Vec::new());
    // The items so far in each list that is open.
    let mut open: Vec<usize> = Vec::new();
    let mut is_after_item = false;
    for token in tokens(text) {
        let expected = match (is_after_item, open.len()) {
            (true, 0) => "the end",
            (true, _) => "`,` or `]`",
            (false, depth) if depth < rank => "`[`",
            (false, _) => "a number",
        };
        match (token, is_after_item, open.last()) {
            (",", true, Some(_)) => is_after_item = false,
            ("[", false, _) if open.len() < rank => open.push(0),
            ("]", _, Some(&found)) => {
                open.pop();
                let size = *sizes[open.len()].get_or_insert(found);
                if size != found {
                    return Err(format!(
                        "expected {size} items in each list of axis {}, found {found}",
                        open.len()
                    ));
                }
                is_after_item = true;
            }
            (word, false, _) if open.len() == rank && !["[", "]", ","].contains(&word) => {
                words.push(word);
                is_after_item = true;
            }
            _ => return Err(format!("expected {expected}, found `{token}`")),
        }
        if let (true, Some(count)) = (is_after_item, open.last_mut()) {
            *count += 1;
        }
    }
    match (open.is_empty(), is_after_item) {
        (true, true) => Ok((sizes.into_iter().flatten().collect(), words)),
        (true, false) => Err("expected a number or `[`, found nothing".into()),
        (false, _) => Err("expected `]`, found the end".into()),
    }
}

fn integer(word: &str) -> Option<Int> {
    let (is_negative, digits) = match word {
        "true" => (false, "1"),
        "false" => (false, "0"),
        _ => word
            .strip_prefix('-')
            .map_or((false, word.strip_prefix('+').unwrap_or(word)), |rest| (true, rest)),
    };
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    let is_digits = digits.chars().all(|digit| digit.is_digit(radix));
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| is_digits)?;
    Some(if is_negative { -magnitude } else { magnitude }.into())
}

fn element(word: &str, port: &Port) -> Result<Datum, String> {
    let ty = port.number;
    if let Some(kind) = ty.float_kind() {
        let bits =
            kind.encode_decimal(word).ok_or_else(|| format!("expected a decimal number, found `{word}`"))?;
        let overflows = kind.decode(bits).is_infinite() && word.contains(|c: char| c.is_ascii_digit());
        return if overflows {
            Err(format!("expected a number that fits {ty}, found {word}"))
        } else {
            Ok(Datum::Float(bits))
        };
    }
    let int = integer(word).ok_or_else(|| format!("expected an integer for {ty}, found `{word}`"))?;
    let width = ty.int_width().expect("a number that is no float");
    let is_signed = matches!(ty.kind(), TypeKind::Int { sign: Sign::Signed, .. });
    let (least, greatest) = (Int::range(width, !ty.is_unsigned()).0, Int::range(width, is_signed).1);
    if int < least || int > greatest {
        return Err(format!("expected an integer from {least} to {greatest} for {ty}, found {word}"));
    }
    Ok(int.into())
}
