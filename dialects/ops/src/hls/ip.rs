//! Calls of a user's own hardware.

use crate::external::{Role, verify_arguments};
use crate::func::{callee, verify_substituting_call};
use crate::tir::written_parameters;
use terrace::syntax::{CustomSyntax, OpParser, Parameter, delimited};
use terrace::{
    Body, Diagnostic, Name, OpState, Printer, Result, Symbol, Symbols, TypedOp, Value, Verify, VerifySymbols,
    bail, ensure, error, interface, op,
};

/// Calls a C++ function from a source file, which synthesis makes part of the design. It reads the
/// streams that are unmarked and writes those marked `out`; buffers are marked as for `tir.extern`.
///
/// ```mlir
/// %peak = hls.ip "fir" from "fir.cpp"(%n, %taps, %samples, out %filtered) model @fir : i32
/// ```
///
/// The model is a function that does the same. Targets other than `hls` call it instead.
#[op("hls.ip", writes, custom_syntax)]
pub struct Ip {
    /// The C++ function, with its namespaces.
    #[attr]
    name: Name,
    /// The file that defines it, relative to the program's own.
    #[attr]
    source: Name,
    /// One for each operand.
    #[attr]
    roles: Vec<Role>,
    #[attr]
    model: Option<Symbol>,
    #[operand]
    values: Vec<Value>,
    #[result]
    returned: Option<Value>,
}

impl Ip {
    /// What the function is given, in order.
    pub fn arguments(self, ir: &Body) -> Vec<(Role, Value)> {
        self.roles(ir).into_iter().zip(self.values(ir).iter().copied()).collect()
    }

    /// The model, or the refusal of a target that needs one.
    pub fn model_for(self, ir: &Body, target: &str) -> Result<Symbol, Diagnostic> {
        let (name, source) = (self.name(ir), self.source(ir));
        self.model(ir).ok_or_else(|| {
            error!(
                ir.loc(self),
                "the {target} target cannot run the C++ function {name:?} from {source:?}; give it a `model`"
            )
        })
    }
}

impl CustomSyntax for Ip {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (mut state, name) = (OpState::new(Ip::op_name()), parser.string()?);
        parser.expect("from")?;
        let source = parser.string()?;
        let roles = delimited(parser, ["(", ")"], |parser| {
            let role = Role::parse_or_in(parser)?;
            state.operands.push(parser.operand()?);
            Ok(role)
        })?;
        let model = if parser.eat("model") { Some(Symbol::parse(parser)?.to_attr()) } else { None };
        if parser.eat(":") {
            state.results.push(parser.ty()?);
        }
        let attrs = state.attrs.with("name", name.to_attr()).with("source", source.to_attr());
        state.attrs = attrs.with("roles", roles.to_attr()).with("model", model);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").parameter(&self.name(ir)).text(" from ").parameter(&self.source(ir)).text("(");
        printer.list(self.arguments(ir), |printer, (role, value)| match role {
            Role::In => printer.value(value),
            _ => printer.parameter(&role).text(" ").value(value),
        });
        printer.text(")");
        if let Some(model) = self.model(ir) {
            printer.text(" model ").parameter(&model);
        }
        if let Some(returned) = self.returned(ir) {
            printer.text(" : ").ty(ir.ty(returned));
        }
    }
}

pub(super) fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[interface]
impl Verify for Ip {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, name, source) = (ir.loc(*self), self.name(ir), self.source(ir));
        ensure!(
            name.split("::").all(is_identifier),
            loc,
            "expected the name of a C++ function, found {name:?}"
        );
        let is_path =
            !source.is_empty() && !source.contains(|letter: char| letter.is_control() || letter == '"');
        ensure!(is_path, loc, "expected the path of a source file, found {source:?}");
        verify_arguments(ir, self.op(), &self.roles(ir), self.values(ir), true)?;
        match self.returned(ir).map(|value| ir.ty(value)) {
            Some(ty) if crate::reads_as(ty).is_none() => bail!(loc, "expected a scalar result, found {ty}"),
            _ => Ok(()),
        }
    }
}

#[interface]
impl VerifySymbols for Ip {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        let Some(model) = self.model(ir) else { return Ok(()) };
        verify_substituting_call(ir, self.op(), model, symbols)?;
        let (loc, written) =
            (ir.loc(*self), written_parameters(callee(symbols, model, ir.loc(*self))?.0, symbols));
        for ((role, value), is_written) in self.arguments(ir).into_iter().zip(written) {
            let shown = ir.show(&value);
            ensure!(
                role.is_written() || !is_written,
                loc,
                "expected `out` or `inout` on {shown}, which {model} writes"
            );
        }
        Ok(())
    }
}
