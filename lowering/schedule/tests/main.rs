//! Scheduling from Rust. The lit suite tests what each primitive does.

mod intrinsics;
mod recording;
mod refusals;

use terrace_ir::{Body, PrintOptions};
use terrace_passes::tensor::TE_TO_TIR;
use terrace_rewrite::{PassManager, Pipeline};

const PROGRAMS: &str = include_str!("../../../lit-tests/lowering/schedule/Inputs/programs.mlir");

/// One of a text's functions, in `tir`.
fn function(text: &str, name: &str) -> Body {
    let mut module = terrace_parser::parse_text("test.mlir", text).unwrap();
    PassManager::new(None).run(&Pipeline::new().then(&TE_TO_TIR), &mut module).unwrap();
    let is_named = |body: &&Body| body.symbol_name(body.root()) == Some(name.into());
    module.nested_bodies().map(|(_, body)| body).find(is_named).unwrap().clone()
}

fn print(body: &Body) -> String {
    terrace_ir::print(body, PrintOptions::default())
}
