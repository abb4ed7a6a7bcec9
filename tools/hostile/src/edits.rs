//! Edits that keep a text nearly well-formed. Few edits of bytes get past the parser.

use rand::prelude::*;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "64",
    "65",
    "1025",
    "4097",
    "65537",
    "1000000000",
    "2147483648",
    "4294967296",
    "4611686018427387904",
    "9223372036854775807",
];
const TYPES: [&str; 16] = [
    "i0",
    "i1",
    "i5",
    "i8",
    "i32",
    "i64",
    "i65",
    "i200",
    "ui8",
    "si64",
    "index",
    "f16",
    "bf16",
    "f32",
    "f64",
    "vector<3xf32>",
];

/// One random edit, if the bytes are text.
pub fn edit(bytes: &[u8], seed: u64) -> Option<String> {
    let (text, random) = (std::str::from_utf8(bytes).ok()?, &mut SmallRng::seed_from_u64(seed));
    match random.random_range(0..8) {
        0 => rearrange(words(text), random),
        1 | 2 => rearrange(text.split_inclusive('\n').collect(), random),
        _ => edit_words(text, random),
    }
}

/// Drops, repeats or moves one piece.
fn rearrange(mut pieces: Vec<&str>, random: &mut SmallRng) -> Option<String> {
    let [from, to] = [(); 2].map(|()| (0..pieces.len()).choose(random));
    let (from, to) = (from?, to?);
    match random.random_range(0..3) {
        0 => _ = pieces.remove(from),
        1 => pieces.insert(to, pieces[from]),
        _ => pieces.swap(from, from.saturating_sub(1)),
    }
    Some(pieces.concat())
}

/// Replaces one word, or all that are like it, by another of its kind.
fn edit_words(text: &str, random: &mut SmallRng) -> Option<String> {
    let mut words = words(text);
    let at = (0..words.len()).filter(|&at| words[at].starts_with(is_in_word)).choose(random)?;
    let old = words[at];
    let kind = |word: &str| (word.chars().next().filter(|first| !first.is_alphabetic()), word.contains('.'));
    let new = if old.starts_with(|first: char| first.is_ascii_digit()) && !old.contains('.') {
        NUMBERS.choose(random)?
    } else if TYPES.contains(&old) {
        TYPES.choose(random)?
    } else {
        *words.iter().filter(|word| word.starts_with(is_in_word) && kind(word) == kind(old)).choose(random)?
    };
    if random.random() {
        words[at] = new;
    } else {
        words.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
    }
    Some(words.concat())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "%@^#!._".contains(letter)
}

/// The words, and the runs between them.
fn words(mut rest: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while !rest.is_empty() {
        let is_word = rest.starts_with(is_in_word);
        let (word, after) =
            rest.split_at(rest.find(|letter| is_in_word(letter) != is_word).unwrap_or(rest.len()));
        words.push(word);
        rest = after;
    }
    words
}
