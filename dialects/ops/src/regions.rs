//! The syntax and the checks of regions, which most dialects share.

use terrace::syntax::{Argument, OpParser, Parameter, delimited};
use terrace::{Block, Body, Expr, Op, Printer, Result, Traits, Type, Value, bail, ensure};

/// Parses a region, and takes its only block.
pub(crate) fn entry_of(parser: &mut dyn OpParser, arguments: &[Argument]) -> Result<Block> {
    let (loc, region) = (parser.loc(), parser.region(arguments)?);
    match parser.ir().take_blocks(region)[..] {
        [block] => Ok(block),
        ref blocks => bail!(loc, "expected one block in this region, found {}", blocks.len()),
    }
}

/// Parses `[%i : n, %j : 4]`, adding the variables to `arguments`.
pub(crate) fn parse_axes(parser: &mut dyn OpParser, arguments: &mut Vec<Argument>) -> Result<Vec<Expr>> {
    delimited(parser, ["[", "]"], |parser| {
        arguments.push(parser.argument(Type::index())?);
        parser.expect(":")?;
        Expr::parse(parser)
    })
}

pub(crate) fn print_axes(printer: &mut Printer<'_>, variables: &[Value], extents: &[Expr]) {
    printer
        .text(" [")
        .list(variables.iter().zip(extents), |p, (&axis, extent)| p.value(axis).text(" : ").index(extent));
    printer.text("]");
}

/// Checks a block that takes `arguments` and has no terminator.
pub(crate) fn verify_statements(ir: &Body, op: Op, block: Block, arguments: &[Type]) -> Result<()> {
    if let Some(last) = ir.last_op(block).filter(|&last| ir.has(last, Traits::TERMINATOR)) {
        bail!(ir.loc(last), "expected no terminator in this `{}`, found `{}`", ir.name(op), ir.name(last));
    }
    verify_types(ir, op, "the arguments of its block", ir.arguments(block), arguments)
}

/// Checks that values have the types that their place calls for.
pub(crate) fn verify_types(ir: &Body, op: Op, what: &str, values: &[Value], expected: &[Type]) -> Result<()> {
    let [expected, found] = [expected, &ir.types(values)].map(<[Type]>::to_vec);
    let list = |types: &[Type]| itertools::join(types, ", ");
    ensure!(
        expected == found,
        ir.loc(op),
        "expected ({}) for {what}, found ({})",
        list(&expected),
        list(&found)
    );
    Ok(())
}
