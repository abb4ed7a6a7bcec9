//! Valid files that are cut short or edited at random give IR or located errors, and never a panic.

use crate::{GENERIC, accept, assert_round_trips, read};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;
use terrace_ir::{Source, print, verify};
use terrace_parser::{ParseOptions, decode_source, parse, parse_range};

const FILES: [&str; 10] = [
    include_str!("../../../lit-tests/dialects/arith.mlir"),
    include_str!("../../../lit-tests/dialects/func.mlir"),
    include_str!("../../../lit-tests/dialects/te.mlir"),
    include_str!("../../../lit-tests/dialects/tir.mlir"),
    include_str!("../../../lit-tests/parser/attributes.mlir"),
    include_str!("../../../lit-tests/parser/generic.mlir"),
    include_str!("../../../lit-tests/parser/indices.mlir"),
    include_str!("../../../lit-tests/parser/locations.mlir"),
    include_str!("../../../lit-tests/parser/types.mlir"),
    include_str!("../../../lit-tests/parser/verbatim.mlir"),
];

/// The words and punctuation of each file, as written and in generic form.
static PIECES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let is_name = |c: &char| c.is_alphanumeric() || "%@^#!._".contains(*c);
    let split = |text: String| {
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let characters: Vec<char> = code.flat_map(|line| line.trim_start().chars().chain(['\n'])).collect();
        characters.chunk_by(|a, b| is_name(a) && is_name(b)).map(String::from_iter).collect()
    };
    FILES.iter().flat_map(|text| [text.to_string(), print(&accept(text), GENERIC)]).map(split).collect()
});

fn check(text: &str) {
    match read(text) {
        Ok(ir) if verify(&ir).is_ok() => assert_round_trips(&ir),
        Ok(ir) => drop(accept(&print(&ir, GENERIC))),
        Err(errors) => {
            assert!(!errors.is_empty(), "refused without a reason:\n{text}");
            for error in errors {
                let (_, range) =
                    error.loc().span().unwrap_or_else(|| panic!("{error} has no place in:\n{text}"));
                assert!(text.get(range).is_some(), "{error} points outside:\n{text}");
            }
        }
    }
}

#[test]
fn every_truncation() {
    for text in FILES {
        let source = Source::new("test.mlir", text);
        let options = ParseOptions { allow_unregistered: true };
        for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
            let code = text[..end].lines().filter(|line| !line.trim_start().starts_with("//"));
            let is_open = code
                .map(|line| line.matches('{').count() as i64 - line.matches('}').count() as i64)
                .sum::<i64>()
                > 0;
            match parse_range(source, 0..end, options) {
                Ok(_) => assert!(!is_open, "accepted:\n{}", &text[..end]),
                Err(errors) => {
                    assert!(errors[0].loc().span().is_some_and(|(_, range)| range.end <= end), "{errors:?}")
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_edits(file: Index, edits in prop::collection::vec((0..4, any::<Index>(), any::<Index>()), 20)) {
        let original = file.get(&PIECES);
        let mut all_edits = original.clone();
        for (kind, at, from) in edits {
            let edit = |pieces: &mut Vec<String>| {
                let at = at.index(pieces.len());
                // A piece of the same sort often keeps the syntax, and so reaches the verifier.
                let sort = |piece: &str| piece.chars().next().map(|c| if c.is_alphabetic() { 'a' } else if c.is_numeric() { '0' } else { c });
                let alike: Vec<_> = original.iter().filter(|piece| sort(piece) == sort(&pieces[at])).collect();
                match kind {
                    0 => drop(pieces.remove(at)),
                    1 => pieces.insert(at, from.get(original).clone()),
                    _ => pieces[at] = from.get(&alike).to_string(),
                }
            };
            let mut one_edit = original.clone();
            edit(&mut one_edit);
            check(&one_edit.concat());
            edit(&mut all_edits);
        }
        check(&all_edits.concat());
    }

    #[test]
    fn random_bytes(bytes: Vec<u8>, text in r#"[ -~é\n]{0,80}"#) {
        match decode_source("test.mlir", &bytes[..]) {
            Ok(source) => prop_assert!(parse(source, ParseOptions::default()).err().is_none_or(|errors| !errors.is_empty())),
            Err(error) => prop_assert!(error.message().starts_with("expected UTF-8 text")),
        }
        check(&text);
    }
}
