//! Stages that run side by side.

use super::{Stream, is_directive};
use crate::regions::{entry_of, parse_axes, print_axes, verify_statements};
use crate::tir::{Alloc, BufferType, is_written_within, storage_of};
use itertools::Itertools;
use terrace::syntax::{CustomSyntax, Next, OpParser};
use terrace::{
    Block, Body, Expr, Name, OpState, Printer, Result, Symbols, Traits, Type, Value, Verify, bail, ensure,
    error, interface, op,
};

/// The most stages in one region, counting each member of a grid.
pub const MAX_TASKS: usize = 16384;

/// Runs its stages side by side, and ends when all have.
///
/// ```mlir
/// hls.dataflow {
///   %items = hls.stream depth 4 : !hls.stream<f32>
///   hls.stage "produce" { ... }
///   hls.stage "consume" { ... }
/// }
/// ```
///
/// Besides stages it holds only what they share: streams, buffers and pure ops. A buffer is written
/// by one stage at most, and the later stages that read it start when that one has ended.
#[op("hls.dataflow", recursive, no_terminator, format = "$body")]
pub struct Dataflow {
    #[region]
    body: Block,
}

/// A buffer that one stage writes and another uses.
#[derive(Clone, Copy)]
pub struct Handover {
    /// The storage.
    pub buffer: Value,
    /// The stage that writes it.
    pub from: Stage,
    /// The stage that waits for it.
    pub to: Stage,
}

impl Dataflow {
    /// Its stages, in the order of the text.
    pub fn stages(self, ir: &Body) -> Vec<Stage> {
        ir.ops(self.body(ir)).filter_map(|op| ir.cast(op)).collect()
    }

    /// The buffers that pass from one stage to another.
    pub fn handovers(self, ir: &Body, symbols: &Symbols<'_>) -> Vec<Handover> {
        let stages = self.stages(ir).into_iter().map(|stage| (stage, stage.buffers(ir))).collect_vec();
        let mut found = Vec::new();
        for (from, buffers) in &stages {
            for &buffer in buffers.iter().filter(|&&buffer| is_written_within(ir, from.op(), buffer, symbols))
            {
                let users = stages.iter().filter(|(to, used)| to != from && used.contains(&buffer));
                found.extend(users.map(|&(to, _)| Handover { buffer, from: *from, to }));
            }
        }
        found
    }
}

#[interface]
impl Verify for Dataflow {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_statements(ir, self.op(), self.body(ir), &[])?;
        for op in ir.ops(self.body(ir)) {
            let is_declaration = ir.is::<Stream>(op) || ir.is::<Alloc>(op) || is_directive(ir, op);
            ensure!(
                is_declaration || ir.is::<Stage>(op) || ir.has(op, Traits::PURE),
                ir.loc(op),
                "expected stages, streams, buffers and pure ops in `hls.dataflow`, found `{}`; put it in a stage",
                ir.name(op)
            );
        }
        let stages = self.stages(ir);
        if let Some(&twice) = stages.iter().duplicates_by(|stage| stage.name(ir)).next() {
            bail!(
                ir.loc(twice),
                "expected each stage to have its own name, found {:?} twice",
                twice.name(ir)
            );
        }
        let count = stages.iter().fold(0, |sum: usize, stage| sum.saturating_add(stage.count(ir)));
        ensure!(count <= MAX_TASKS, ir.loc(*self), "expected at most {MAX_TASKS} stages, found {count}");
        Ok(())
    }
}

/// One process of a dataflow region, or a grid of identical ones.
///
/// ```mlir
/// hls.stage "pe" [%i : 4, %j : 4] { ... }
/// ```
#[op("hls.stage", recursive, sealed, no_terminator, custom_syntax)]
pub struct Stage {
    #[attr]
    name: Name,
    /// The number of members along each axis.
    #[attr]
    grid: Vec<i64>,
    /// Takes the member's position.
    #[region]
    body: Block,
}

impl Stage {
    /// The variables that say which member of the grid this is.
    pub fn variables(self, ir: &Body) -> &[Value] {
        ir.arguments(self.body(ir))
    }

    /// The number of its members.
    pub fn count(self, ir: &Body) -> usize {
        self.grid(ir).into_iter().fold(1, |count, extent| count.saturating_mul(extent as usize))
    }

    /// The storage from outside that it uses.
    pub fn buffers(self, ir: &Body) -> Vec<Value> {
        let buffers = ir.free_values(self.op()).into_iter().filter(|&value| BufferType::is(ir.ty(value)));
        buffers.map(|buffer| storage_of(ir, buffer)).unique().collect()
    }
}

impl CustomSyntax for Stage {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (name, loc, mut variables) = (parser.string()?, parser.loc(), Vec::new());
        let has_grid = parser.peek() == Next::Punctuation("[");
        let grid = if has_grid { parse_axes(parser, &mut variables)? } else { Vec::new() };
        let constant = |extent: &Expr| {
            extent
                .as_constant()
                .ok_or_else(|| error!(loc, "expected a grid of constant size, found {extent}"))
        };
        let grid = grid.iter().map(constant).try_collect()?;
        let body = entry_of(parser, &variables)?;
        Ok(Stage::state(parser.ir(), name, grid, body))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let grid = self.grid(ir).into_iter().map(Expr::from).collect_vec();
        printer.text(" ").parameter(&self.name(ir));
        if !grid.is_empty() {
            print_axes(printer, self.variables(ir), &grid);
        }
        printer.text(" ").block(self.body(ir));
    }
}

#[interface]
impl Verify for Stage {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, grid) = (ir.loc(*self), self.grid(ir));
        let is_placed = ir.parent(self.op()).is_some_and(|parent| ir.is::<Dataflow>(parent));
        ensure!(is_placed, loc, "expected `hls.stage` directly inside an `hls.dataflow`");
        ensure!(
            grid.iter().all(|&extent| extent >= 1),
            loc,
            "expected extents of at least 1, found {grid:?}"
        );
        verify_statements(ir, self.op(), self.body(ir), &vec![Type::index(); grid.len()])
    }
}
