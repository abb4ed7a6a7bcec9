//! Grids of threads, and the ways in which the threads of a block meet.

use crate::constraints::SCALAR;
use crate::regions::{entry_of, parse_axes, print_axes, verify_statements};
use terrace::syntax::{CustomSyntax, OpParser, Parameter, delimited};
use terrace::{
    Block, Body, Expr, Name, Op, OpState, Printer, Result, Type, Value, Verify, ensure, interface, op,
};

/// Runs its body once in each thread of each block of a grid, and ends when all have. The axes are
/// x, y and z, and threads are numbered with x changing fastest.
///
/// ```mlir
/// simt.launch "copy" blocks [%bx : n ceildiv 64, %by : 1, %bz : 1] threads [%tx : 64, %ty : 1, %tz : 1] {
///   ...
/// }
/// ```
///
/// A `shared` allocation directly in the body is one for each block, and any other is the thread's
/// own. No thread may write what another touches, unless they are in one block and a
/// `simt.barrier` lies between. If a count of blocks is below 1, nothing runs.
#[op("simt.launch", recursive, sealed, no_terminator, custom_syntax)]
pub struct Launch {
    /// What the kernel is named after.
    #[attr]
    name: Name,
    #[index]
    blocks: Vec<Expr>,
    #[attr]
    threads: Vec<i64>,
    /// Takes the block's position, then the thread's.
    #[region]
    body: Block,
}

impl Launch {
    /// The variables that say which block this is.
    pub fn block_ids(self, ir: &Body) -> &[Value] {
        &ir.arguments(self.body(ir))[..3]
    }

    /// The variables that say which thread of its block this is.
    pub fn thread_ids(self, ir: &Body) -> &[Value] {
        &ir.arguments(self.body(ir))[3..]
    }

    /// For each argument of the body, the number of values that it takes.
    pub fn extents(self, ir: &Body) -> Vec<Expr> {
        self.blocks(ir).into_iter().chain(self.threads(ir).into_iter().map(Expr::from)).collect()
    }
}

impl CustomSyntax for Launch {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (name, mut arguments) = (parser.string()?, Vec::new());
        parser.expect("blocks")?;
        // Unlike a shape, a grid may depend on the values around it.
        let blocks = delimited(parser, ["[", "]"], |parser| {
            arguments.push(parser.argument(Type::index())?);
            parser.expect(":")?;
            parser.index()
        })?;
        parser.expect("threads")?;
        let (loc, threads) = (parser.loc(), parse_axes(parser, &mut arguments)?);
        let threads: Option<Vec<i64>> = threads.iter().map(Expr::as_constant).collect();
        let threads = threads.ok_or_else(|| terrace::error!(loc, "expected constant counts of threads"))?;
        let body = entry_of(parser, &arguments)?;
        Ok(Launch::state(parser.ir(), name, &blocks, threads, body))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let (ir, extents) = (printer.ir(), self.extents(printer.ir()));
        printer.text(" ").parameter(&self.name(ir));
        print_axes(printer.text(" blocks"), self.block_ids(ir), &extents[..3]);
        print_axes(printer.text(" threads"), self.thread_ids(ir), &extents[3..]);
        printer.text(" ").block(self.body(ir));
    }
}

#[interface]
impl Verify for Launch {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, blocks, threads) = (ir.loc(*self), self.blocks(ir).len(), self.threads(ir));
        let axes = threads.len();
        ensure!(
            (blocks, axes) == (3, 3),
            loc,
            "expected 3 axes of blocks and 3 of threads, found {blocks} and {axes}"
        );
        ensure!(
            threads.iter().all(|count| (1..=1 << 16).contains(count)),
            loc,
            "expected 1 to 65536 threads along each axis, found {}",
            threads.to_attr()
        );
        ensure!(ir.enclosing::<Launch>(self.op()).is_none(), loc, "expected no launch inside another");
        verify_statements(ir, self.op(), self.body(ir), &[Type::index(); 6])
    }
}

pub(super) fn verify_in_launch(ir: &Body, op: Op) -> Result<()> {
    let name = ir.name(op);
    ensure!(ir.enclosing::<Launch>(op).is_some(), ir.loc(op), "expected `{name}` inside a `simt.launch`");
    Ok(())
}

/// Waits until every thread of the block is here, after which each sees what the others wrote.
#[op("simt.barrier", reads, writes, format = "{$publish}")]
pub struct Barrier {
    /// Lets the copy engine and `simt.group_mma` see it too.
    #[attr(flag)]
    publish: bool,
}

#[interface]
impl Verify for Barrier {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_in_launch(ir, self.op())
    }
}

/// Gives the value that another thread of the warp offers: the one whose number differs from this
/// thread's in the bits of `mask`. A warp is 32 threads with consecutive numbers, and all must be here.
#[op("simt.shuffle_xor", reads, writes, format = "$value, $mask : type($result)")]
pub struct ShuffleXor {
    #[operand(is = SCALAR)]
    value: Value,
    #[attr]
    mask: i64,
    #[result(type = value)]
    result: Value,
}

#[interface]
impl Verify for ShuffleXor {
    fn verify(&self, ir: &Body) -> Result<()> {
        let mask = self.mask(ir);
        ensure!((1..32).contains(&mask), ir.loc(*self), "expected a mask from 1 to 31, found {mask}");
        verify_in_launch(ir, self.op())
    }
}
