//! Programs in upstream MLIR's dialects. Only `terrace-translate` links MLIR, so it imports them.

use crate::Failure;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use terrace_ir::{Body, Loc, OpName, Source};
use terrace_opt_driver::parse_checked;

const TRANSLATE: &str = "terrace-translate";
/// The dialects that are upstream's and ours alike.
const SHARED_DIALECTS: [&str; 4] = ["arith", "builtin", "func", "math"];
/// Upstream's other dialects that programs are written in, and that can be imported or refused by name.
const UPSTREAM_DIALECTS: [&str; 12] = [
    "affine",
    "bufferization",
    "cf",
    "complex",
    "index",
    "linalg",
    "memref",
    "ml_program",
    "scf",
    "tensor",
    "tosa",
    "vector",
];

#[derive(Clone, Copy)]
enum Dialects {
    Ours,
    Upstream,
    Shared,
}

/// One op or type of our own makes a text ours, whatever else is in it or is misspelt.
fn dialects_of(text: &str) -> Dialects {
    let (mut rest, mut found) = (text, Dialects::Shared);
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.$%@#^".contains(letter);
    while let Some(start) = rest.find(|letter| is_in_word(letter) || letter == '/' || letter == '"') {
        rest = &rest[start..];
        let (word, after) = if rest.starts_with('/') {
            ("", rest.find('\n').map_or("", |end| &rest[end..]))
        } else if let Some(quoted) = rest.strip_prefix('"') {
            // A string counts only as the name of an op in generic form.
            let (inside, after) = quoted.split_once(['"', '\n']).unwrap_or_default();
            (if after.starts_with('(') { inside } else { "" }, after)
        } else {
            rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()))
        };
        let is_attribute = after.trim_start().starts_with(['=', ',', '}']);
        match word.split_once('.').map(|(dialect, _)| dialect).filter(|_| !is_attribute) {
            Some(dialect) if SHARED_DIALECTS.contains(&dialect) => {}
            Some(dialect) if UPSTREAM_DIALECTS.contains(&dialect) => found = Dialects::Upstream,
            Some(dialect) if OpName::is_dialect(dialect) => return Dialects::Ours,
            None if ["tensor", "memref"].contains(&word) && after.starts_with('<') => {
                found = Dialects::Upstream
            }
            _ => {}
        }
        rest = after;
    }
    found
}

/// Reads a text in MLIR's syntax, whichever dialects it is in.
pub(crate) fn load_text(source: Source, entry: Option<&str>) -> Result<Body, Failure> {
    let (name, text) = (source.name(), source.text());
    let ours = || parse_checked(source, Default::default());
    match dialects_of(&text) {
        Dialects::Ours => Ok(ours()?),
        Dialects::Upstream => import(&name, text.as_bytes(), Some(source), entry),
        // Upstream has a few more ops in these. If it refuses the text too, our reasons are the ones given.
        Dialects::Shared => {
            ours().or_else(|faults| match translate(&name, text.as_bytes(), entry, Stdio::piped()) {
                Ok(output) if output.status.success() => {
                    _ = io::stderr().write_all(&output.stderr);
                    read_back(&output.stdout, Some(source))
                }
                _ => Err(faults.into()),
            })
        }
    }
}

/// Imports text or bytecode. The ops of a text get their places in it.
pub(crate) fn import(
    name: &str,
    bytes: &[u8],
    text: Option<Source>,
    entry: Option<&str>,
) -> Result<Body, Failure> {
    let failure =
        |reason: String| Failure::refused(format!("{name} is in upstream MLIR's dialects, and {reason}"));
    let output = translate(name, bytes, entry, Stdio::inherit())
        .map_err(|reason| failure(format!("{TRANSLATE}, which reads those, cannot be started: {reason}")))?;
    match output.status.code() {
        Some(0) => read_back(&output.stdout, text),
        // It has given its reasons.
        Some(1) => Err(Failure::Refused(Vec::new())),
        _ => Err(failure(format!("{TRANSLATE} ended with {}", output.status))),
    }
}

/// Runs the `terrace-translate` beside this command, or else the one on the path.
fn translate(name: &str, bytes: &[u8], entry: Option<&str>, errors: Stdio) -> io::Result<Output> {
    let beside =
        std::env::current_exe().map(|own| own.with_file_name(TRANSLATE)).ok().filter(|path| path.exists());
    let mut command = Command::new(beside.unwrap_or_else(|| TRANSLATE.into()));
    command.args(["-", "--import-mlir", "--mlir-print-debuginfo", &format!("--source-name={name}")]);
    command.args(entry.map(|entry| format!("--entry={}", entry.strip_prefix('@').unwrap_or(entry))));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn()?;
    // It reads all of its input before it writes. If it reads none, its status says why.
    _ = child.stdin.take().expect("it is piped").write_all(bytes);
    child.wait_with_output()
}

fn read_back(printed: &[u8], original: Option<Source>) -> Result<Body, Failure> {
    let source = terrace_parser::decode_source("<imported>", printed)?;
    let mut module = terrace_parser::parse(source, Default::default())?;
    terrace_ir::verify(&module)?;
    let text = original.map(Source::text).unwrap_or_default();
    let line_starts: Vec<_> =
        std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let span = |written: &str| {
        let mut numbers = written.rsplit(':').map(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let (column, line) = (numbers.next()??, numbers.next()??);
        let start = line_starts.get(line)? + column;
        let word = text
            .get(start..)?
            .split(|letter: char| letter.is_whitespace() || "(:,".contains(letter))
            .next()?;
        Some(Loc::new(original?, start..start + word.len()))
    };
    relocate(&mut module, &|loc: Loc| match loc.as_written().filter(|written| *written != "unknown") {
        Some(written) => span(&written).unwrap_or(loc.placed_at(Loc::UNKNOWN)),
        None => Loc::UNKNOWN,
    });
    Ok(module)
}

fn relocate(ir: &mut Body, place: &dyn Fn(Loc) -> Loc) {
    for op in ir.walk(ir.root()) {
        let loc = place(ir.loc(op));
        ir.set_loc(op, loc);
        for block in ir.blocks_of(op).collect::<Vec<_>>() {
            for (position, argument) in ir.arguments(block).to_vec().into_iter().enumerate() {
                let own = Some(place(ir.value_loc(argument))).filter(|&own| own != Loc::UNKNOWN);
                ir.set_argument_loc(block, position, own.unwrap_or(loc));
            }
        }
    }
    ir.nested_bodies_mut().for_each(|(_, body)| relocate(body, place));
}
