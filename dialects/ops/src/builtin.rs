//! The builtin dialect.

use terrace::syntax::{CustomSyntax, Next, OpParser};
use terrace::{
    Block, Body, Loc, Name, OpState, Printer, Result, SYMBOL_NAME, Symbol, Type, TypedOp, Value, Verify,
    ensure, interface, op, syntax::Parameter,
};

/// The top of a program: functions and schedules, in any order. It is written `module {...}`, or left out.
#[op("builtin.module", isolated, symbol_table, graph, no_terminator, custom_syntax)]
pub struct Module {
    #[attr]
    sym_name: Option<Name>,
    #[region]
    body: Block,
}

impl Module {
    /// A module that holds nothing.
    pub fn empty(loc: Loc) -> Body {
        let mut ir = Body::new();
        let block = ir.new_block(&[]);
        let state = Module::state(&mut ir, block);
        ir.create_root(state, loc);
        ir
    }
}

impl CustomSyntax for Module {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let mut state = OpState::new(Module::op_name());
        let name = if parser.peek() == Next::Symbol { Some(parser.symbol()?.to_attr()) } else { None };
        if parser.eat("attributes") {
            state.attrs = state.name.parse_undeclared(parser)?;
        }
        state.attrs = state.attrs.with(SYMBOL_NAME, name);
        state.regions.push(parser.region(&[])?);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        if let Some(name) = self.sym_name(ir) {
            printer.text(" ").parameter(&Symbol(name));
        }
        printer.undeclared_attrs(self.op(), " attributes ");
        printer.text(" ").block(self.body(ir));
    }
}

#[interface]
impl Verify for Module {
    fn verify(&self, ir: &Body) -> Result<()> {
        let count = ir.arguments(self.body(ir)).len();
        ensure!(count == 0, ir.loc(*self), "expected no arguments for the block of a module, found {count}");
        Ok(())
    }
}

/// Joins a converted value to a user that is not converted yet, or the reverse. It has no meaning,
/// and a finished conversion leaves none.
#[op("builtin.unrealized_conversion_cast", pure, format = "{$inputs : type($inputs)} to type($outputs)")]
pub struct UnrealizedCast {
    #[operand]
    inputs: Vec<Value>,
    #[result]
    outputs: Vec<Value>,
}

impl UnrealizedCast {
    /// Casts one value.
    pub fn single(builder: &mut terrace::Builder<'_>, value: Value, ty: Type) -> Value {
        UnrealizedCast::build(builder, &[value], &[ty]).outputs(builder)[0]
    }
}
