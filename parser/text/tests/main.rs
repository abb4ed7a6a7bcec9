//! What the lit tests cannot show: generated and huge inputs.

use terrace_dialects as _;

mod limits;
mod properties;
mod scale;

use terrace_ir::{Body, Diagnostic, PrintOptions, Source, print};
use terrace_parser::{ParseOptions, parse};

const CUSTOM: PrintOptions = PrintOptions { generic: false, locations: false };
const GENERIC: PrintOptions = PrintOptions { generic: true, locations: false };

fn read(text: &str) -> Result<Body, Vec<Diagnostic>> {
    parse(Source::new("test.mlir", text), ParseOptions { allow_unregistered: true })
}

#[track_caller]
fn accept(text: &str) -> Body {
    read(text).unwrap_or_else(|errors| panic!("{errors:#?}\nin:\n{text}"))
}

/// Checks that verified IR prints as a text that reads back as the same IR, in both forms.
#[track_caller]
fn assert_round_trips(ir: &Body) {
    for form in [CUSTOM, GENERIC] {
        let text = print(ir, form);
        let again = accept(&text);
        assert_eq!(terrace_ir::verify(&again), Ok(()), "in:\n{text}");
        assert_eq!(print(&again, form), text);
    }
}
