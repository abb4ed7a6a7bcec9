//! What the printer does differently for hardware: arrays keep their axes, directives become pragmas,
//! stages become functions, and nothing returns a failure.

mod arrays;
mod dataflow;
mod directives;
mod functions;
mod numbers;
mod streams;

pub(crate) use functions::{Callee, Passing};

use super::{Printer, Unit};
use crate::flavour::Flavour;
use crate::names::Namer;
use terrace_dialects::hls::{Ip, StreamType};
use terrace_dialects::tir::BufferType;
use terrace_dialects::{number_width, rt};
use terrace_ir::{
    Diagnostic, Expr, Loc, Map, Op, Result, Severity, Symbol, Symbols, Type, Value, bail, ensure,
};

/// Where code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Chip,
    Host,
}

/// The functions of one side.
#[derive(Default)]
pub(crate) struct Printed {
    pub code: String,
    /// Those that were asked for, in that order.
    pub roots: Vec<Callee>,
    pub widest: u32,
    /// The size of all its arrays, which simulation keeps on stacks.
    pub array_bytes: usize,
    /// The files of the user's own C++, as they are written, each with a place that names it.
    pub includes: Vec<(String, Loc)>,
    pub warnings: Vec<Diagnostic>,
    /// The names of all its functions.
    names: Namer,
}

/// What the functions of one side share.
pub(super) struct Design<'a> {
    side: Side,
    symbols: &'a Symbols<'a>,
    /// The names of functions, which every scope starts with.
    globals: Namer,
    /// The names of the functions that hold the regions and stages of the function being printed.
    outlined: Map<Op, String>,
    callees: Map<Symbol, Callee>,
    printed: Printed,
}

/// The streams and labels of one function.
#[derive(Default)]
pub(super) struct Wiring {
    /// Each stream or array of streams, as an expression.
    streams: Map<Value, String>,
    /// The members of arrays that a stage takes as parameters of their own.
    members: Vec<(Value, Vec<Expr>, String)>,
    labels: Namer,
}

/// Prints `roots` and what they call, other than the roots of `earlier`. No function gets a name that
/// `earlier` has: the vendor's types are global, so a call would find both even across namespaces.
pub(crate) fn print_side<'a>(
    flavour: &'a dyn Flavour,
    symbols: &'a Symbols<'a>,
    side: Side,
    roots: &[Symbol],
    earlier: &Printed,
) -> Result<Printed> {
    let mut globals = earlier.names.clone();
    for (_, ir) in symbols.module().nested_bodies() {
        for ip in ir.all::<Ip>(ir.root()) {
            globals.claim(ip.name(ir).split("::").next().unwrap_or_default());
        }
    }
    let names: Map<Symbol, String> = roots.iter().map(|&root| (root, globals.claim(&root.0))).collect();
    let callees = earlier.roots.iter().map(|callee| (callee.symbol, callee.clone())).collect();
    let (outlined, printed) = Default::default();
    let mut unit = Unit::empty(flavour);
    if side == Side::Host {
        unit.spell.template_prefix = "terrace_host_";
    }
    unit.design = Some(Design { side, symbols, globals, outlined, callees, printed });
    let done = earlier.roots.iter().map(|callee| callee.symbol).collect();
    for (ir, function) in rt::reached(symbols, "hls", roots.iter().map(|&root| (root, Loc::UNKNOWN)), done)? {
        unit.add_hardware_function(ir, function, names.get(&Symbol(function.sym_name(ir))).cloned())?;
    }
    let Design { printed, callees, globals, .. } = unit.design.take().expect("it was just set");
    let roots = roots.iter().map(|root| callees[root].clone()).collect();
    Ok(Printed { roots, widest: unit.spell.widest, code: unit.finish(), names: globals, ..printed })
}

impl<'a> Unit<'a> {
    fn design(&mut self) -> &mut Design<'a> {
        self.design.as_mut().expect("only hardware is printed here")
    }
}

impl Printer<'_, '_> {
    pub(super) fn is_hardware(&self) -> bool {
        self.unit.spell.flavour.is_hardware()
    }

    fn is_on_chip(&self) -> bool {
        self.unit.design.as_ref().is_some_and(|design| design.side == Side::Chip)
    }

    fn warn(&mut self, loc: Loc, message: String) {
        self.unit.design().printed.warnings.push(Diagnostic::new(Severity::Warning, loc, message));
    }

    pub(super) fn check_hardware_type(&self, ty: Type, loc: Loc) -> Result<()> {
        let held = BufferType::of(ty).map(|it| it.element).or_else(|| Some(StreamType::of(ty)?.element));
        ensure!(
            ty.lanes().is_none() && number_width(held.unwrap_or(ty)).is_some(),
            loc,
            "expected a number, a buffer or a stream for the hls target, found {ty}"
        );
        Ok(())
    }

    /// Prints an op, unless hardware writes it as C does.
    pub(super) fn hardware_op(&mut self, op: Op) -> Result<bool> {
        let ir = self.ir;
        match ir.name(op).as_str() {
            "tir.alloc" => self.declare_array(self.typed(op))?,
            "tir.load" if self.may_be_queue(ir.operands(op)[0]) => self.load_now(self.typed(op)),
            "tir.call" | "func.call" => self.call_in_hardware(op)?,
            "hls.ip" => self.call_ip(self.typed(op)),
            "hls.dataflow" => self.dataflow(self.typed(op))?,
            "hls.stream" => self.declare_stream(self.typed(op)),
            "hls.pick" => self.pick(self.typed(op)),
            "hls.read" => self.read_stream(self.typed(op)),
            "hls.write" => self.write_stream(self.typed(op)),
            // A directive stands where its buffer is declared, and a prefetch is a hint to a cache.
            "hls.partition" | "hls.memory" => self.check_directive_of_view(op),
            "tir.prefetch" => {}
            "tir.extern" if self.is_on_chip() => {
                bail!(
                    ir.loc(op),
                    "the hls target cannot synthesise an external call: call C++ source with `hls.ip`"
                )
            }
            _ => return Ok(self.assemble_word(op)),
        }
        Ok(true)
    }
}
