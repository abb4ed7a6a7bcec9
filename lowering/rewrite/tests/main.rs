//! The drivers, tried with passes and patterns that exist only here.

mod conversion;
mod greedy;
mod manager;

use terrace_ir::{Body, Loc, PrintOptions};

fn parse(text: &str) -> Body {
    let module = terrace_parser::parse_text("test.mlir", text).unwrap();
    terrace_ir::verify(&module).unwrap();
    module
}

/// The text of a module that must verify.
fn text(module: &Body) -> String {
    terrace_ir::verify(module).unwrap();
    terrace_ir::print(module, PrintOptions::default())
}

#[track_caller]
fn assert_is(module: &Body, expected: &str) {
    assert_eq!(text(module), text(&parse(expected)));
}

fn line(loc: Loc) -> usize {
    let (source, range) = loc.span().unwrap();
    source.line_column(range.start).0
}
