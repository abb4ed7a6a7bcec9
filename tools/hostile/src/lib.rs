//! What must hold for any bytes that a user gives us. Each check panics where it does not.

mod edits;

pub use edits::edit;

use terrace_ir::{Body, Diagnostic, PrintOptions, Source, print};
use terrace_opt_driver::{check, parse_checked};
use terrace_parser::{ParseOptions, decode_source, parse};
use terrace_rewrite::Pipeline;
use terrace_run_driver::{DEFAULT_TARGET, Options, whole_source};

/// Makes a check the target of a fuzzer, which edits by tokens as well as by bytes.
#[macro_export]
macro_rules! fuzz {
    ($check:ident) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::$check(bytes));
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            match $crate::edit(&bytes[..size], seed.into()).filter(|text| seed % 4 > 0 && text.len() <= most)
            {
                Some(text) => {
                    bytes[..text.len()].copy_from_slice(text.as_bytes());
                    text.len()
                }
                None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
            }
        });
    };
}

const ANY_DIALECT: ParseOptions = ParseOptions { allow_unregistered: true };

/// Text is refused at a place in it, or is IR that prints and reads back.
pub fn text(bytes: &[u8]) {
    let Ok(source) = decode_source("fuzz.mlir", bytes) else { return };
    let module = match parse(source, ANY_DIALECT) {
        Ok(module) => module,
        Err(reasons) => {
            assert!(reasons.iter().all(|reason| is_within(reason, source)), "{reasons:#?}");
            return assert_fair(&reasons, source);
        }
    };
    let generic = print(&module, PrintOptions { generic: true, ..PrintOptions::default() });
    assert!(
        !generic.contains("%<undefined>") || source.text().contains("<undefined>"),
        "an op was lost:\n{generic}"
    );
    match check(&module) {
        Ok(()) => assert_round_trips(&module),
        Err(reasons) => assert_fair(&reasons, source),
    }
}

/// Python is refused with a reason, or is imported as IR that passes every check.
pub fn tvmscript(bytes: &[u8]) {
    let Ok(source) = decode_source("fuzz.py", bytes) else { return };
    match terrace_tvmscript::import(source, None) {
        Ok(imported) => {
            assert_eq!(check(&imported.module), Ok(()));
            assert_round_trips(&imported.module);
        }
        Err(reasons) => assert_fair(&reasons, source),
    }
}

/// A pipeline is refused at a place in it, or prints and reads back.
pub fn pipeline(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    match Pipeline::parse(text) {
        Ok(pipeline) => {
            let printed = pipeline.to_string();
            assert_eq!(Pipeline::parse(&printed).map(|again| again.to_string()), Ok(printed));
        }
        Err(reason) => {
            assert!(reason.loc().span().is_some_and(|(_, range)| text.get(range).is_some()), "{reason}")
        }
    }
}

/// What verifies is scheduled, lowered and emitted, or is refused with a reason. Its length chooses the target.
pub fn compile(bytes: &[u8]) {
    const TARGETS: [&str; 5] = [DEFAULT_TARGET, "c", "opencl:mali", "cuda:sm_90a", "hls"];
    let Ok(source) = decode_source("fuzz.mlir", bytes) else { return };
    let Ok(module) = parse_checked(source, ParseOptions::default()) else { return };
    let target = TARGETS[bytes.len() % TARGETS.len()].parse().expect("it names a target");
    if let Err(reasons) = whole_source(module, &Options::new(target)) {
        assert_fair(&reasons, source);
    }
}

/// A refusal has a reason and a place, and is not a fault of ours.
fn assert_fair(reasons: &[Diagnostic], source: Source) {
    // Text may give its ops other places, or none.
    let names_places =
        source.text().split(|letter: char| !letter.is_alphanumeric()).any(|word| word == "loc");
    let is_placed = |reason| names_places || is_within(reason, source);
    assert!(reasons.iter().any(is_placed), "refused without a place: {reasons:#?}");
    assert!(reasons.iter().all(|reason| !reason.to_string().contains("a bug in")), "{reasons:#?}");
}

fn is_within(reason: &Diagnostic, source: Source) -> bool {
    reason.loc().span().is_some_and(|(_, range)| source.text().get(range).is_some())
}

fn assert_round_trips(module: &Body) {
    for generic in [false, true] {
        let options = PrintOptions { generic, ..PrintOptions::default() };
        let text = print(module, options);
        let again = parse_checked(Source::new("printed.mlir", &text), ANY_DIALECT);
        assert_eq!(again.map(|again| print(&again, options)), Ok(text.clone()), "{text}");
    }
}
