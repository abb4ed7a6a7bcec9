//! Calls, and the checks that all dialects' calls share.

use super::{Func, call_extents};
use crate::regions::verify_types;
use terrace::syntax::{CustomSyntax, Next, OpParser, Parameter, delimited};
use terrace::{
    Body, Dict, Expr, Loc, Map, Name, Op, OpState, Printer, Result, Symbol, Symbols, Type, TypedOp, Value,
    VerifySymbols, bail, ensure, error, interface, nearest, op,
};

/// Calls a function whose types are identical to the call's, extent names included:
/// `func.call @f(%x) : (f32) -> f32`.
#[op("func.call", writes, custom_syntax)]
pub struct Call {
    #[attr]
    callee: Symbol,
    #[attr]
    arg_attrs: Option<Vec<Dict>>,
    #[attr]
    res_attrs: Option<Vec<Dict>>,
    /// Keeps `--inline` from inlining this call.
    #[attr(flag)]
    no_inline: bool,
    #[operand]
    arguments: Vec<Value>,
    #[result]
    results: Vec<Value>,
}

/// Upstream declares these, and writes them in the dictionary of the custom form.
const IN_DICTIONARY: &[&str] = &["arg_attrs", "res_attrs", "no_inline"];

impl CustomSyntax for Call {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let mut state = OpState::new(Call::op_name());
        let callee = Symbol::parse(parser)?;
        let arguments = delimited(parser, ["(", ")"], |parser| Ok((parser.loc(), parser.operand()?)))?;
        if parser.peek() == Next::Dictionary {
            state.attrs = state.name.parse_dictionary(parser, IN_DICTIONARY)?;
        }
        parser.expect(":")?;
        let (loc, ty) = (parser.loc(), parser.ty()?);
        let Some((inputs, results)) = ty.signature() else {
            bail!(loc, "expected a function type, found {ty}")
        };
        let (count, found) = (arguments.len(), inputs.len());
        ensure!(count == found, loc, "expected a type for each of {count} arguments, found {found}");
        for ((loc, argument), &input) in arguments.into_iter().zip(inputs) {
            parser.check_type(argument, input, loc)?;
            state.operands.push(argument);
        }
        state.results.extend_from_slice(results);
        state.attrs = state.attrs.with("callee", callee.to_attr());
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").parameter(&self.callee(ir)).text("(").values(self.arguments(ir)).text(")");
        printer.dictionary(self.op(), " ", IN_DICTIONARY);
        printer.text(" : ").ty(Type::function(ir.types(self.arguments(ir)), ir.types(self.results(ir))));
    }
}

#[interface]
impl VerifySymbols for Call {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        let (body, function) = callee(symbols, self.callee(ir), ir.loc(*self))?;
        verify_signature(ir, self.op(), (body, function), function.function_type(body))
    }
}

/// The function that a symbol names, or an error at `loc`.
pub fn callee<'a>(symbols: &Symbols<'a>, symbol: Symbol, loc: Loc) -> Result<(&'a Body, Func)> {
    let found = symbols.body(symbol.0).and_then(|body| Some((body, Func::of(body)?)));
    found.ok_or_else(|| match (symbols.op(symbol.0), nearest(&symbol.0, symbols.names()).first()) {
        (Some(op), _) => {
            error!(loc, "expected {symbol} to be a function, found `{}`", symbols.module().name(op))
        }
        (None, Some(near)) => error!(loc, "there is no function {symbol}; did you mean @{near}?"),
        (None, None) => error!(loc, "there is no function {symbol}"),
    })
}

fn verify_signature(ir: &Body, call: Op, (body, function): (&Body, Func), signature: Type) -> Result<()> {
    let (inputs, results) = signature.signature().expect("the callee is verified");
    let name = Symbol(function.sym_name(body));
    verify_types(ir, call, &format!("the arguments of {name}"), ir.operands(call), inputs)
        .and_then(|()| verify_types(ir, call, &format!("the results of {name}"), ir.results(call), results))
        .map_err(|fault| fault.with_note(body.loc(function), "the function is declared here"))
}

/// Checks a call whose arguments give the callee's extents their values.
pub(crate) fn verify_substituting_call(
    ir: &Body,
    call: Op,
    symbol: Symbol,
    symbols: &Symbols<'_>,
) -> Result<()> {
    let (body, function) = callee(symbols, symbol, ir.loc(call))?;
    let extents = call_extents(ir, call, body)?;
    let substitute = &mut |expr: &Expr| expr.substitute_extents(|name| extents.get(&name).cloned());
    verify_signature(ir, call, (body, function), function.function_type(body).map_indices(substitute))
}

/// The symbols that `pending` names, and all that those refer to at any depth, each once.
pub fn reached_symbols<'a>(symbols: &Symbols<'a>, mut pending: Vec<Name>) -> Map<Name, &'a Body> {
    let mut reached = Map::default();
    while let Some(name) = pending.pop() {
        let body = symbols.body(name).filter(|&ir| reached.insert(name, ir).is_none());
        pending.extend(body.into_iter().flat_map(|ir| ir.referenced_symbols(ir.root())));
    }
    reached
}
