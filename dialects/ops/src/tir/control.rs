//! Loops, branches and calls.

use crate::func::verify_substituting_call;
use crate::regions::{entry_of, verify_statements, verify_types};
use terrace::syntax::{CustomSyntax, OpParser, Parameter};
use terrace::{
    Attr, Block, Body, Builder, Cond, Expr, Name, Op, OpState, Printer, Result, Symbol, Symbols, Type, Value,
    Verify, VerifySymbols, bail, ensure, interface, keyword_enum, op,
};

keyword_enum! {
    /// How a loop's iterations are carried out. Every kind means what a serial loop means.
    pub enum LoopKind {
        /// One after another.
        Serial = "serial",
        /// On the host's threads.
        Parallel = "parallel",
        /// As the lanes of vectors.
        Vector = "vector",
        /// As copies of the body.
        Unroll = "unroll",
        BlockX = "block_x",
        BlockY = "block_y",
        BlockZ = "block_z",
        ThreadX = "thread_x",
        ThreadY = "thread_y",
        ThreadZ = "thread_z",
        /// Interleaved within one GPU thread.
        VirtualThread = "vthread",
    }
}

impl LoopKind {
    /// Whether it claims that its iterations are independent.
    pub fn is_concurrent(self) -> bool {
        !matches!(self, LoopKind::Serial | LoopKind::Unroll)
    }

    /// Whether it is bound to a GPU's blocks or threads.
    pub fn is_bound(self) -> bool {
        self >= LoopKind::BlockX
    }
}

/// Runs its body for each index from `lower` up to but not including `upper`.
///
/// ```mlir
/// tir.for %i : n { ... }
/// tir.for parallel %j : 1 to n - 1 { ... }
/// ```
///
/// A concurrent kind claims that no iteration writes what another reads or writes. The claim
/// must be provable unless the loop is marked `assume_independent`.
///
/// A serial loop may carry directives for hardware: `tir.for %i : n pipeline 1 unroll 4 { ... }`.
#[op("tir.for", recursive, no_terminator, custom_syntax)]
pub struct For {
    #[attr(default = LoopKind::Serial)]
    kind: LoopKind,
    #[index]
    lower: Expr,
    #[index]
    upper: Expr,
    #[attr(flag)]
    assume_independent: bool,
    /// Asks hardware to start an iteration every so many cycles.
    #[attr]
    interval: Option<i64>,
    /// Asks hardware for so many copies of the body.
    #[attr]
    unroll_factor: Option<i64>,
    #[region]
    body: Block,
}

/// A loop and those that are each the only op of the one before.
pub fn perfect_nest(ir: &Body, top: For) -> Vec<For> {
    std::iter::successors(Some(top), |each| ir.cast(ir.only_op(each.body(ir))?)).collect()
}

impl For {
    /// Makes a serial loop with an empty body.
    pub fn empty(builder: &mut Builder<'_>, name: impl Into<Option<Name>>, lower: Expr, upper: Expr) -> For {
        let body = builder.new_block(&[Type::index()]);
        let variable = builder.arguments(body)[0];
        builder.set_value_name(variable, name);
        For::build(builder, lower, upper, body)
    }

    /// Its variable.
    pub fn variable(self, ir: &Body) -> Value {
        ir.arguments(self.body(ir))[0]
    }

    /// The loop whose variable this is.
    pub fn of_variable(ir: &Body, value: Value) -> Option<For> {
        ir.cast(ir.binding_op(value)?)
    }

    /// Whether it carries a directive for hardware.
    pub fn has_directive(self, ir: &Body) -> bool {
        self.interval(ir).is_some() || self.unroll_factor(ir).is_some()
    }

    /// Gives it the directives of a loop that it continues or copies.
    pub fn inherit_directives(self, ir: &mut Body, from: For) {
        self.set_interval(ir, from.interval(ir));
        self.set_unroll_factor(ir, from.unroll_factor(ir));
    }

    /// `upper - lower`, which may be negative.
    pub fn extent(self, ir: &Body) -> Expr {
        self.upper(ir) - self.lower(ir)
    }
}

impl CustomSyntax for For {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let is_word = matches!(parser.peek(), terrace::syntax::Next::Word(_));
        let kind = if is_word { LoopKind::parse(parser)? } else { LoopKind::Serial };
        let variable = parser.argument(Type::index())?;
        parser.expect(":")?;
        let first = parser.index()?;
        let (lower, upper) = if parser.eat("to") { (first, parser.index()?) } else { (0.into(), first) };
        let mut directive =
            |word| parser.eat(word).then(|| i64::parse(parser).map(|it| it.to_attr())).transpose();
        let (interval, factor) = (directive("pipeline")?, directive("unroll")?);
        let assumed = parser.eat("assume_independent").then(Attr::unit);
        let body = entry_of(parser, &[variable])?;
        let mut state = For::state(parser.ir(), lower, upper, body);
        state.attrs = state.attrs.with("kind", kind.to_attr()).with("assume_independent", assumed);
        state.attrs = state.attrs.with("interval", interval).with("unroll_factor", factor);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        if self.kind(ir) != LoopKind::Serial {
            printer.text(" ").parameter(&self.kind(ir));
        }
        printer.text(" ").value(self.variable(ir)).text(" : ");
        if !self.lower(ir).is(0) {
            printer.index(&self.lower(ir)).text(" to ");
        }
        printer.index(&self.upper(ir));
        for (word, value) in [(" pipeline ", self.interval(ir)), (" unroll ", self.unroll_factor(ir))] {
            value.into_iter().for_each(|value| _ = printer.text(word).parameter(&value));
        }
        printer.text(if self.assume_independent(ir) { " assume_independent " } else { " " });
        printer.block(self.body(ir));
    }
}

#[interface]
impl Verify for For {
    fn verify(&self, ir: &Body) -> Result<()> {
        for (word, value) in [("pipeline", self.interval(ir)), ("unroll", self.unroll_factor(ir))] {
            let (Some(value), loc, kind) = (value, ir.loc(*self), self.kind(ir)) else { continue };
            ensure!(value >= 1, loc, "expected at least 1 after `{word}`, found {value}");
            ensure!(
                kind == LoopKind::Serial,
                loc,
                "expected a serial loop for `{word} {value}`, found `{kind}`"
            );
        }
        verify_statements(ir, self.op(), self.body(ir), &[Type::index()])
    }
}

/// Checks a block that takes nothing and yields `types`, or has no terminator if there are none.
fn verify_yields(ir: &Body, op: Op, block: Block, types: &[Type]) -> Result<()> {
    if types.is_empty() {
        return verify_statements(ir, op, block, &[]);
    }
    verify_types(ir, op, "the arguments of its block", ir.arguments(block), &[])?;
    let Some(last) = ir.last_op(block).filter(|&last| ir.is::<Yield>(last)) else {
        bail!(ir.loc(op), "expected `tir.yield` at the end of this region of `{}`", ir.name(op));
    };
    verify_types(ir, last, "the values yielded", ir.operands(last), types)
}

/// Runs its first region if the `i1` and all the conditions hold, else its second. Either part
/// of the test may be left out.
///
/// ```mlir
/// tir.if [%i < n] { ... }
/// %y = tir.if %positive -> (f32) { tir.yield %x } else { tir.yield %zero }
/// ```
#[op(
    "tir.if",
    recursive,
    no_terminator,
    format = "{$condition} {[$guard]} {-> (type($results))} $then {else $otherwise}"
)]
pub struct If {
    #[operand(type = Type::bool())]
    condition: Option<Value>,
    #[index]
    guard: Vec<Cond>,
    #[region]
    then: Block,
    #[region]
    otherwise: Option<Block>,
    #[result]
    results: Vec<Value>,
}

impl If {
    /// Makes a branch on conditions, with an empty first region and no second.
    pub fn guarded(builder: &mut Builder<'_>, guard: &[Cond]) -> If {
        let then = builder.new_block(&[]);
        If::build(builder, None, guard, then, None, &[])
    }

    /// Its second block, which is made if there is none.
    pub fn ensure_otherwise(self, ir: &mut Body) -> Block {
        self.otherwise(ir).unwrap_or_else(|| {
            let block = ir.new_block(&[]);
            ir.append_block(ir.regions(self.op())[1], block);
            block
        })
    }
}

#[interface]
impl Verify for If {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, types) = (ir.loc(*self), ir.types(self.results(ir)));
        ensure!(
            types.is_empty() || self.otherwise(ir).is_some(),
            loc,
            "expected `else`, since it has results"
        );
        if let Some(shaped) = types.iter().find(|&&ty| crate::Shaped::of(ty).is_some()) {
            bail!(loc, "expected scalars or vectors as the results of `tir.if`, found {shaped}");
        }
        ir.blocks_of(self.op()).try_for_each(|block| verify_yields(ir, self.op(), block, &types))
    }
}

/// Runs its body for as long as its first region yields true. State is kept in buffers.
#[op("tir.while", writes, recursive, no_terminator, format = "$test do $body")]
pub struct While {
    #[region]
    test: Block,
    #[region]
    body: Block,
}

#[interface]
impl Verify for While {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_yields(ir, self.op(), self.test(ir), &[Type::bool()])?;
        verify_statements(ir, self.op(), self.body(ir), &[])
    }
}

/// Gives the results of a `tir.if`, or the test of a `tir.while`.
#[op("tir.yield", pure, terminator, format = "$values")]
pub struct Yield {
    #[operand]
    values: Vec<Value>,
}

/// Ends the program with a message unless the condition is true.
#[op("tir.assert", writes, format = "$condition, $message")]
pub struct Assert {
    #[operand(type = Type::bool())]
    condition: Value,
    #[attr]
    message: Name,
}

/// Calls a function on buffers. The shapes of the arguments give the callee's extents their values.
#[op("tir.call", writes, format = "$callee($arguments) attr-dict {: type($results)}")]
pub struct Call {
    #[attr]
    callee: Symbol,
    #[operand]
    arguments: Vec<Value>,
    #[result]
    results: Vec<Value>,
}

#[interface]
impl VerifySymbols for Call {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        verify_substituting_call(ir, self.op(), self.callee(ir), symbols)
    }
}
