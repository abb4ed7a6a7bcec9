//! From verified IR to register programs.

mod calls;
mod control;
mod cores;
mod dataflow;
mod doubt;
mod emit;
mod external;
mod index;
mod memory;
mod scalar;
mod simt;
mod tasks;
mod te;

pub(crate) use doubt::has_inexact_ops;
pub use external::check_externs;

use crate::code::{Class, Constant, Function, Instr, Mode, Program, Reg, Slot, Window};

use control::Prologue;
use emit::Emitter;
use smallvec::SmallVec;
use terrace_dialects::func::{self, Func, extent_bindings};
use terrace_dialects::{MAX_INT_WIDTH, Shaped, reads_as, tir};
use terrace_ir::{
    Block, Body, Loc, MAX_LANES, Map, Name, Op, Result, Symbol, Symbols, Traits, Type, TypeKind, Value, bail,
    ensure, recurse,
};

/// Compiles a function and all that it calls.
pub(crate) fn compile(module: &Body, entry: Name, mode: Mode) -> Result<Program> {
    let symbols = Symbols::new(module);

    let mut unit = Unit { symbols, mode, queue: Vec::new(), numbers: Map::default(), constants: Vec::new() };
    unit.function(Symbol(entry), Loc::UNKNOWN)?;
    let mut functions = Vec::new();
    while let Some(&(ir, function)) = unit.queue.get(functions.len()) {
        functions.push(Compiler::new(&mut unit, ir).function(function)?);
    }
    Ok(Program { functions, constants: unit.constants, mode })
}

/// What the functions of one program share.
struct Unit<'m> {
    symbols: Symbols<'m>,
    mode: Mode,
    queue: Vec<(&'m Body, Func)>,
    numbers: Map<Name, usize>,
    constants: Vec<Constant>,
}

impl<'m> Unit<'m> {
    /// The number of a function, which will be compiled.
    fn function(&mut self, symbol: Symbol, loc: Loc) -> Result<(usize, &'m Body, Func)> {
        let (ir, function) = func::callee(&self.symbols, symbol, loc)?;
        if function.entry(ir).is_none() {
            let fault =
                terrace_ir::error!(loc, "cannot run {symbol}: expected a body, found only a declaration");
            return Err(fault.with_note(ir.loc(function), "declared here"));
        }
        let number = *self.numbers.entry(symbol.0).or_insert_with(|| {
            self.queue.push((ir, function));
            self.queue.len() - 1
        });
        Ok((number, ir, function))
    }
}

/// The registers of a scalar, or of the lanes of a vector.
type Lanes = SmallVec<[Slot; 2]>;

/// The registers of a tensor or buffer.
#[derive(Clone)]
struct Buffer {
    window: Window,
    shape: Vec<Reg>,
}

#[derive(Clone)]
enum Binding {
    Lanes(Lanes),
    Buffer(Buffer),
}

impl Binding {
    /// What a call passes.
    fn slots(&self) -> Lanes {
        match self {
            Binding::Lanes(lanes) => lanes.clone(),
            Binding::Buffer(buffer) => buffer.window.slots().into_iter().collect(),
        }
    }
}

/// Compiles one function.
struct Compiler<'u, 'm> {
    unit: &'u mut Unit<'m>,
    ir: &'m Body,
    out: Emitter,
    bindings: Map<Value, Binding>,
    extents: Map<Name, Reg>,
    known: index::Known,
    /// What blocks need done ahead of a loop around them.
    prologues: Map<Op, Prologue>,
    /// The register that numbers each block's claim of independence.
    claims: Map<Op, Reg>,
}

impl<'u, 'm> Compiler<'u, 'm> {
    fn new(unit: &'u mut Unit<'m>, ir: &'m Body) -> Self {
        Compiler {
            unit,
            ir,
            out: Emitter::default(),
            bindings: Map::default(),
            extents: Map::default(),
            known: index::Known::default(),
            prologues: Map::default(),
            claims: Map::default(),
        }
    }

    fn function(mut self, function: Func) -> Result<Function> {
        let ir = self.ir;
        let mut inputs = Vec::new();
        for binding in extent_bindings(ir, function) {
            let reg = self.out.register();
            self.extents.insert(binding.name, reg);
            inputs.push(Slot::index(reg));
        }
        for &parameter in function.parameters(ir) {
            inputs.extend(self.define(parameter)?.slots());
        }
        self.plan_blocks()?;
        self.statements(function.entry(ir).expect("only functions with bodies are queued"))?;
        Ok(self.out.finish(inputs, ir.loc(function)))
    }

    /// Compiles the ops of a block, leaving a yield to the op that owns it.
    fn statements(&mut self, block: Block) -> Result<()> {
        self.ir.ops(block).try_for_each(|op| recurse(|| self.statement(op)))
    }

    fn statement(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        ir.results(op).iter().try_for_each(|&result| check_type(ir.ty(result), ir.loc(op)))?;
        let claims = self.prologue(op)?;
        self.dispatch(op)?;
        (0..claims).for_each(|_| self.out.push(Instr::CloseClaim));
        self.blur_if_steered(op);
        Ok(())
    }

    fn dispatch(&mut self, op: Op) -> Result<()> {
        use terrace_dialects::{hls, simt, te, tile};
        let ir = self.ir;
        macro_rules! by_type {
            ($($ty:ty => $method:ident),* $(,)?) => {
                $(if let Some(typed) = ir.cast::<$ty>(op) { return self.$method(typed); })*
            };
        }
        by_type! {
            te::Read => read, te::Compute => compute, te::Scan => scan, te::Constant => tensor_constant,
            te::Call => tensor_call, tir::Call => buffer_call, func::Call => plain_call, func::Return => leave,
            te::Extern => tensor_extern, tir::Extern => buffer_extern,
            tir::For => for_loop, tir::Block => block, tir::If => branch, tir::While => while_loop,
            tir::Assert => assert, tir::Index => index_op, tir::Holds => holds,
            tir::Alloc => alloc, tir::Constant => buffer_constant, tir::View => view,
            tir::Load => load, tir::Store => store, tir::VLoad => vector_access, tir::VStore => vector_access,
            tir::Gather => vector_access, tir::Scatter => vector_access,
            hls::Dataflow => dataflow, hls::Pick => pick, hls::Read => stream_read, hls::Write => stream_write,
            hls::Ip => ip,
            simt::Launch => launch, simt::Barrier => barrier, simt::ShuffleXor => shuffle_xor,
            simt::LoadSquares => load_squares, simt::WarpMma => warp_mma, simt::GroupMma => group_mma,
            simt::CopyAsync => copy_async, simt::CopyBulk => copy_bulk, simt::Commit => commit, simt::Wait => wait,
            simt::SetSignal => set_signal, simt::Arrive => arrive, simt::Expect => expect, simt::Await => await_signal,
        }
        if tile::is_tile_op(ir, op) {
            return ir.blocks_of(op).try_for_each(|block| self.statements(block));
        }
        let is_yield = ir.is::<te::Yield>(op) || ir.is::<tir::Yield>(op);
        let is_hint = ir.is::<tir::Prefetch>(op) || ir.is::<simt::FenceSums>(op);
        if is_yield || is_hint || ir.is::<tir::Init>(op) || hls::is_directive(ir, op) {
            return Ok(());
        }
        if ir.has(op, Traits::TERMINATOR) { Err(self.meaningless(op)) } else { self.pure(op) }
    }

    fn meaningless(&self, op: Op) -> terrace_ir::Diagnostic {
        let (loc, name) = (self.ir.loc(op), self.ir.name(op));
        terrace_ir::error!(
            loc,
            "cannot run `{name}`: expected an op of `te` or `tir`, or one with an evaluator"
        )
    }

    /// Gives a value fresh registers.
    fn define(&mut self, value: Value) -> Result<Binding> {
        let ty = self.ir.ty(value);
        check_type(ty, self.ir.value_loc(value))?;
        let binding = match Shaped::of(ty) {
            Some(shaped) => {
                let [storage, origin, start, end] = std::array::from_fn(|_| self.out.register());
                let shape = self.shape(&shaped.shape);
                Binding::Buffer(Buffer { window: Window { storage, origin, start, end }, shape })
            }
            None => {
                let class = Class::of(ty.scalar());
                Binding::Lanes((0..ty.lanes().unwrap_or(1)).map(|_| self.out.slot(class)).collect())
            }
        };
        self.bindings.insert(value, binding.clone());
        Ok(binding)
    }

    fn bind(&mut self, value: Value, lanes: impl IntoIterator<Item = Slot>) {
        self.bindings.insert(value, Binding::Lanes(lanes.into_iter().collect()));
    }

    fn lanes(&self, value: Value) -> Lanes {
        self.bindings[&value].slots()
    }

    fn scalar(&self, value: Value) -> Slot {
        self.lanes(value)[0]
    }

    fn buffer(&self, value: Value) -> Buffer {
        match &self.bindings[&value] {
            Binding::Buffer(buffer) => buffer.clone(),
            Binding::Lanes(_) => unreachable!("verified to be a tensor or buffer"),
        }
    }
}

/// Refuses a type whose values cannot be held.
pub(crate) fn check_type(ty: Type, loc: Loc) -> Result<()> {
    if let Some(shaped) = Shaped::of(ty) {
        return check_type(reads_as(shaped.element).expect("verified to be an element"), loc);
    }
    match (ty.kind(), ty.lanes()) {
        (TypeKind::Int { width, .. }, _) => ensure!(
            (1..=MAX_INT_WIDTH).contains(width),
            loc,
            "cannot compile an integer of {width} bits: the limits are 1 and {MAX_INT_WIDTH}"
        ),
        (TypeKind::Index | TypeKind::Float(_) | TypeKind::Dialect { .. }, _) => {}
        (_, Some(lanes)) => {
            let is_allowed = (1..=MAX_LANES).contains(&lanes);
            ensure!(is_allowed, loc, "expected from 1 to the limit of {MAX_LANES} lanes, found {lanes}");
            check_type(ty.scalar(), loc)?;
        }
        _ => bail!(
            loc,
            "cannot compute with {ty}: expected a number, a vector, a `!te.tensor` or a `!tir.buffer`"
        ),
    }
    Ok(())
}
