//! `tir.block`: the unit that schedules move.

use crate::regions::{entry_of, verify_statements};
use terrace::syntax::{CustomSyntax, Next, OpParser, delimited};
use terrace::{
    Attr, Body, Builder, Cond, Expr, Name, OpState, Printer, Result, Type, Value, Verify, ensure, interface,
    op,
};

/// One stage of a computation, with its own index variables bound to expressions of the loops
/// around it. It runs where its `where` conditions hold.
///
/// ```mlir
/// tir.block "dense" [%i = %io * 4 + %ii] reduce [%k = %ko] where [%io * 4 + %ii < n] {
///   tir.init { ... }
///   ...
/// }
/// ```
///
/// A spatial axis claims that instances which differ in it are independent; the claim must be
/// provable unless the block is marked `assume_independent`. Reduce axes declare a reduction,
/// which may be regrouped if it updates an element with a combiner. Ordered axes claim nothing.
#[op("tir.block", recursive, sealed, no_terminator, custom_syntax)]
pub struct Block {
    /// The name by which schedules find it.
    #[attr]
    name: Name,
    #[index]
    spatial: Vec<Expr>,
    #[index]
    reduce: Vec<Expr>,
    #[index]
    ordered: Vec<Expr>,
    #[index]
    guard: Vec<Cond>,
    #[attr(flag)]
    assume_independent: bool,
    /// Takes the spatial axes, then the reduce ones, then the ordered ones.
    #[region]
    body: terrace::Block,
}

/// What a block claims about one of its axes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum AxisKind {
    /// Instances that differ in it are independent.
    Spatial,
    /// A reduction runs along it.
    Reduce,
    /// Nothing.
    Ordered,
}

/// One index variable of a block.
#[derive(Clone, Debug)]
pub struct Axis {
    /// What the block claims about it.
    pub kind: AxisKind,
    /// The variable.
    pub variable: Value,
    /// Its value, in terms of what is outside the block.
    pub binding: Expr,
}

const KINDS: [(AxisKind, &str); 3] =
    [(AxisKind::Spatial, ""), (AxisKind::Reduce, "reduce"), (AxisKind::Ordered, "ordered")];

impl Block {
    /// Makes a block with an empty body. `axes` are sorted by kind, and each has a name.
    pub fn empty(
        builder: &mut Builder<'_>,
        name: Name,
        axes: &[(AxisKind, Option<Name>, Expr)],
        guard: &[Cond],
    ) -> Block {
        debug_assert!(axes.is_sorted_by_key(|axis| axis.0));
        let body = builder.new_block(&[]);
        for (_, name, _) in axes {
            let variable = builder.add_argument(body, Type::index(), terrace::Loc::UNKNOWN);
            builder.set_value_name(variable, *name);
        }
        let [spatial, reduce, ordered] = KINDS.map(|(kind, _)| {
            axes.iter().filter(|axis| axis.0 == kind).map(|axis| axis.2.clone()).collect::<Vec<_>>()
        });
        Block::build(builder, name, &spatial, &reduce, &ordered, guard, body)
    }

    /// Its axes, in the order of its variables.
    pub fn axes(self, ir: &Body) -> Vec<Axis> {
        let bindings = KINDS.into_iter().zip([self.spatial(ir), self.reduce(ir), self.ordered(ir)]);
        let bindings =
            bindings.flat_map(|((kind, _), all)| all.into_iter().map(move |binding| (kind, binding)));
        bindings
            .zip(self.variables(ir))
            .map(|((kind, binding), &variable)| Axis { kind, variable, binding })
            .collect()
    }

    /// Its variables.
    pub fn variables(self, ir: &Body) -> &[Value] {
        ir.arguments(self.body(ir))
    }

    /// Rebinds its axes, given in the order of its variables. Their kinds may change.
    pub fn set_axes(self, ir: &mut Body, axes: &[Axis]) {
        let of = |kind| {
            axes.iter().filter(|axis| axis.kind == kind).map(|axis| axis.binding.clone()).collect::<Vec<_>>()
        };
        self.set_spatial(ir, &of(AxisKind::Spatial));
        self.set_reduce(ir, &of(AxisKind::Reduce));
        self.set_ordered(ir, &of(AxisKind::Ordered));
    }

    /// Its `tir.init`.
    pub fn init(self, ir: &Body) -> Option<Init> {
        ir.cast(ir.first_op(self.body(ir))?)
    }
}

impl CustomSyntax for Block {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (name, mut variables) = (parser.string()?, Vec::new());
        let mut bindings = [Vec::new(), Vec::new(), Vec::new()];
        for ((kind, word), bindings) in KINDS.into_iter().zip(&mut bindings) {
            if if kind == AxisKind::Spatial {
                parser.peek() == Next::Punctuation("[")
            } else {
                parser.eat(word)
            } {
                *bindings = delimited(parser, ["[", "]"], |parser| {
                    variables.push(parser.argument(Type::index())?);
                    parser.expect("=")?;
                    parser.index()
                })?;
            }
        }
        let guard =
            if parser.eat("where") { delimited(parser, ["[", "]"], |p| p.condition())? } else { Vec::new() };
        let assumed = parser.eat("assume_independent").then(Attr::unit);
        let (body, [spatial, reduce, ordered]) = (entry_of(parser, &variables)?, &bindings);
        let mut state = Block::state(parser.ir(), name, spatial, reduce, ordered, &guard, body);
        state.attrs = state.attrs.with("assume_independent", assumed);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").parameter(&self.name(ir));
        for group in self.axes(ir).chunk_by(|a, b| a.kind == b.kind) {
            let word = KINDS[group[0].kind as usize].1;
            printer.text(if word.is_empty() { "" } else { " " }).text(word).text(" [");
            printer.list(group, |p, axis| p.value(axis.variable).text(" = ").index(&axis.binding)).text("]");
        }
        if !self.guard(ir).is_empty() {
            printer.text(" where [").list(&self.guard(ir), Printer::condition).text("]");
        }
        printer
            .text(if self.assume_independent(ir) { " assume_independent " } else { " " })
            .block(self.body(ir));
    }
}

#[interface]
impl Verify for Block {
    fn verify(&self, ir: &Body) -> Result<()> {
        let count = self.spatial(ir).len() + self.reduce(ir).len() + self.ordered(ir).len();
        verify_statements(ir, self.op(), self.body(ir), &vec![Type::index(); count])?;
        self.init(ir).map_or(Ok(()), |_| self.init_plan(ir, None).map(drop))
    }
}

/// Starts a reduction. It comes first in its block, and runs once for each spatial point, before
/// the outermost loop that a reduce axis uses: so it runs even if that loop is empty.
#[op("tir.init", recursive, sealed, no_terminator, format = "$body")]
pub struct Init {
    #[region]
    body: terrace::Block,
}

#[interface]
impl Verify for Init {
    fn verify(&self, ir: &Body) -> Result<()> {
        let is_first =
            ir.parent(self.op()).is_some_and(|op| ir.is::<Block>(op)) && ir.previous(self.op()).is_none();
        ensure!(is_first, ir.loc(*self), "expected `tir.init` as the first op of a `tir.block`");
        verify_statements(ir, self.op(), self.body(ir), &[])
    }
}
