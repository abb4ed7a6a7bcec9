//! Valid files that are cut short or edited at random give IR or located errors, and never a panic.

use crate::hold;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;
use terrace_hostile::{edit, text};
use terrace_ir::{PrintOptions, Source, print};
use terrace_parser::{ParseOptions, decode_source, parse, parse_range};

const ANY_DIALECT: ParseOptions = ParseOptions { allow_unregistered: true };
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

/// Each file without its comments, and in generic form.
static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let both = |file: &str| {
        let module = parse(Source::new("test.mlir", file), ANY_DIALECT).unwrap();
        [code(file).collect(), print(&module, PrintOptions { generic: true, locations: false })]
    };
    FILES.into_iter().flat_map(both).collect()
});

fn code(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"))
}

#[test]
fn every_truncation() {
    for text in FILES {
        let source = Source::new("test.mlir", text);
        for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
            let is_open = code(&text[..end])
                .map(|line| line.matches('{').count() as i64 - line.matches('}').count() as i64)
                .sum::<i64>()
                > 0;
            match parse_range(source, 0..end, ANY_DIALECT) {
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
    fn random_edits(file: Index, seeds: [u64; 20]) {
        let original = file.get(&TEXTS);
        let mut all_edits = original.clone();
        for seed in seeds {
            hold(text, edit(original.as_bytes(), seed).unwrap().as_bytes());
            all_edits = edit(all_edits.as_bytes(), seed).unwrap();
        }
        hold(text, all_edits.as_bytes());
    }

    #[test]
    fn random_bytes(bytes: Vec<u8>, letters in r#"[ -~é\n]{0,80}"#) {
        if let Err(error) = decode_source("test.mlir", &bytes[..]) {
            prop_assert!(error.message().starts_with("expected UTF-8 text"));
        }
        hold(text, &bytes);
        hold(text, letters.as_bytes());
    }
}
