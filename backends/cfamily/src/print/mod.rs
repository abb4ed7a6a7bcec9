//! Statements and functions. A value with one use, in its own block, is written where it is used.

mod calls;
mod control;
mod cores;
mod dispatch;
mod entry;
mod external;
mod hardware;
mod indices;
mod kernel;
mod memory;
mod storage;
mod tasks;

pub(crate) use calls::Unit;
pub(crate) use hardware::{Callee, Passing, Printed, Side, print_side};

use crate::listing::Listing;
use crate::spell::Speller;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::arith::{CmpF, CmpI, is_float};
use terrace_dialects::tir::{self, BufferType};
use terrace_dialects::{number_width, rt, simt};
use terrace_ir::{Atom, Block, Body, Loc, Map, Name, Op, Result, Type, TypedOp, Value, bail, ensure};

/// A longer expression gets a name.
const MAX_FOLDED_LENGTH: usize = 80;
/// C compilers take minutes over longer vectors.
const MAX_LANES: usize = 1024;

/// Prints one function.
struct Printer<'u, 'a> {
    unit: &'u mut Unit<'a>,
    ir: &'a Body,
    out: Listing,
    terms: Map<Value, Term>,
    extents: Map<Name, Term>,
    buffers: Map<Value, storage::Buffer>,
    /// The name of the `terrace_buffer` of each `!simt.buffer`.
    device_buffers: Map<Value, String>,
    /// The parameter that describes each source and box of a kernel's bulk copies.
    maps: Map<(Value, Vec<i64>), String>,
    indices: indices::Knowledge,
    /// Values that wait to be written at their use, and that read memory.
    unread: Vec<Value>,
    /// Whether the op being printed has taken one of those, or reads memory itself.
    reads: bool,
    frame: storage::Frame,
    exits: control::Exits,
    wiring: hardware::Wiring,
}

/// A name for a value that the user did not name.
fn role(ir: &Body, value: Value) -> &'static str {
    let Some(op) = ir.defining_op(value) else { return "t" };
    let is_mask = ir.ty(value).lanes().is_some() && ir.ty(value).scalar() == Type::bool();
    match ir.name(op).as_str() {
        "tir.index" => match ir.index_field(op, "expr")[0].as_atom() {
            Some(Atom::FloorDiv(..)) => "quotient",
            Some(Atom::Mod(..)) => "remainder",
            Some(Atom::Min(..) | Atom::Max(..)) => "limit",
            _ => "at",
        },
        "rt.argument" => ir.cast(op).map_or("t", |argument: rt::Argument| argument.field(ir).as_str()),
        "rt.field" => ir.cast(op).map_or("t", |field: rt::Field| field.field(ir).as_str()),
        "rt.count" => "given",
        "rt.extent" => "extent",
        "rt.stride" => "stride",
        _ if is_mask => "mask",
        _ => "t",
    }
}

impl<'u, 'a> Printer<'u, 'a> {
    fn new(unit: &'u mut Unit<'a>, ir: &'a Body) -> Self {
        let (mut out, terms, extents, buffers, unread, frame, exits): (Listing, _, _, _, _, _, _) =
            Default::default();
        out.indent();
        let (device_buffers, maps, indices, wiring) = Default::default();
        Printer {
            unit,
            ir,
            out,
            terms,
            extents,
            buffers,
            device_buffers,
            maps,
            indices,
            unread,
            reads: false,
            frame,
            exits,
            wiring,
        }
    }

    fn spell(&mut self) -> &mut Speller<'a> {
        &mut self.unit.spell
    }

    /// A fresh name for a value: the user's, or else `fallback`.
    fn name(&mut self, value: Value, fallback: &str) -> String {
        self.unit.names.claim(self.ir.value_word(value).unwrap_or(fallback))
    }

    fn term(&mut self, value: Value) -> Term {
        if let Some(at) = self.unread.iter().position(|&waiting| waiting == value) {
            self.unread.remove(at);
            self.reads = true;
        }
        self.terms[&value].clone()
    }

    /// The value in the type in which it passes between blocks and functions.
    fn canonical(&mut self, value: Value) -> Term {
        let term = self.term(value);
        self.spell().canonical(&term)
    }

    fn operands(&mut self, op: Op) -> Vec<Term> {
        self.ir.plain_operands(op).iter().map(|&operand| self.term(operand)).collect()
    }

    /// Declares a constant, and returns it.
    fn declare(&mut self, name: String, term: &Term) -> Term {
        let ty = self.spell().ty(term.ty);
        self.out.definition(&name, format!("const {ty} {name} = {};", term.initialiser(term.ty)));
        Term::primary(name, term.ty).like(term)
    }

    /// Declares a variable that will be assigned the value, and returns its name.
    fn variable(&mut self, value: Value) -> String {
        let (name, ty) = (self.name(value, "t"), self.ir.ty(value));
        let held = self.spell().type_of(ty);
        let spelled = self.spell().ty(held);
        self.out.declaration(&name, format!("{spelled} {name};"));
        self.receive(value, &name);
        name
    }

    /// Says that a C variable of the value's canonical type holds it.
    fn receive(&mut self, value: Value, name: &str) {
        let ty = self.ir.ty(value);
        let held = if ty.is_index() { self.indices.type_of([value]) } else { self.spell().type_of(ty) };
        let term = Term::primary(name, held).exact(number_width(ty.scalar()).expect("a number"));
        self.terms.insert(value, term);
    }

    fn give_name(&mut self, value: Value, term: &Term) {
        let is_index = self.ir.ty(value).is_index() && self.indices.type_of([value]) == CType::INDEX;
        let term = if is_index || !term.is_exact { self.spell().canonical(term) } else { term.clone() };
        let name = self.name(value, role(self.ir, value));
        let named = self.declare(name, &term);
        self.terms.insert(value, named);
    }

    fn define(&mut self, value: Value, term: Term) {
        let (ir, term) = (self.ir, self.spell().settle(term));
        // An inline index may mention its operand many times.
        let folds = ir.uses(value).exactly_one().is_ok_and(|at| {
            ir.block_of(at.op) == ir.defining_block(value) && !ir.index_operands(at.op).contains(&value)
        });
        if term.constant.is_some() || term.is_name() {
            self.terms.insert(value, term);
        } else if folds && term.text.len() <= MAX_FOLDED_LENGTH {
            self.unread.extend(self.reads.then_some(value));
            self.terms.insert(value, term);
        } else {
            self.give_name(value, &term);
        }
    }

    /// Makes the reads that are still waiting, since what follows may write.
    fn finish_reads(&mut self) {
        for value in std::mem::take(&mut self.unread) {
            self.give_name(value, &self.terms[&value].clone());
        }
    }

    /// A statement that may write.
    fn statement(&mut self, text: String) {
        self.finish_reads();
        self.out.line(text);
    }

    /// Prints a block, with `end` in place of its terminator, and then releases its buffers.
    fn block<T>(&mut self, block: Block, end: impl FnOnce(&mut Self, &[Value]) -> T) -> Result<T> {
        let (ir, live, mut yielded) = (self.ir, self.frame.depth(), &[][..]);
        for op in ir.ops(block) {
            match ir.name(op).as_str() {
                "tir.yield" | "func.return" => yielded = ir.operands(op),
                _ => terrace_ir::recurse(|| self.op(op))?,
            }
        }
        let ended = end(self, yielded);
        self.release(live);
        Ok(ended)
    }

    /// Runs `inside` one level deeper, in a scope of its own.
    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.unit.names.mark();
        self.out.indent();
        let result = inside(self);
        self.out.outdent();
        self.unit.names.release(mark);
        result
    }

    fn op(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        ir.results(op).iter().try_for_each(|&result| self.check_type(ir.ty(result), ir.loc(op)))?;
        // Only a GPU's pipeline makes the kernels and the program that these refer to.
        if ir.name(op).dialect() == "simt" && !self.is_on_device() && self.unit.device_kernels.is_empty() {
            return self.unsupported(op);
        }
        self.reads = false;
        if (self.is_hardware() && self.hardware_op(op)?) || (self.is_on_device() && self.core_op(op)) {
            return Ok(());
        }
        match ir.name(op).as_str() {
            "tir.for" => self.for_loop(self.typed(op))?,
            "tir.while" => self.while_loop(self.typed(op))?,
            "tir.if" => self.branch(self.typed(op))?,
            "simt.barrier" if self.is_on_device() => self.barrier(self.typed(op)),
            "simt.shuffle_xor" if self.is_on_device() => self.shuffle_xor(self.typed(op))?,
            "simt.fail" if self.is_on_device() => self.fail_thread(self.typed(op)),
            "tir.alloc" if self.is_on_device() => self.allocate_on_device(self.typed(op))?,
            "simt.alloc" => self.device_buffer(self.typed(op)),
            "simt.lend" => self.lend(self.typed(op)),
            "simt.outdate" => self.outdate(self.typed(op)),
            "simt.upload" => self.copy(op, "terrace_upload"),
            "simt.download" => self.copy(op, "terrace_download"),
            "simt.dispatch" => self.dispatch(self.typed(op))?,
            "tir.assert" => self.assert(self.typed(op)),
            "rt.check" => self.check(self.typed(op)),
            "tir.call" | "func.call" | "rt.invoke" => self.call(op)?,
            "tir.extern" => self.call_c(self.typed(op))?,
            "rt.packed" => self.call_packed(self.typed(op)),
            "rt.tasks" => self.run_tasks(self.typed(op))?,
            "rt.wait" => self.wait(self.typed(op)),
            "tir.alloc" => self.allocate(self.typed(op)),
            "tir.constant" => self.constant_buffer(self.typed(op))?,
            "tir.view" => self.view(self.typed(op)),
            "rt.buffer" => self.tensor_buffer(self.typed(op)),
            "rt.tensor" => self.tensor(self.typed(op)),
            "tir.store" => self.store(self.typed(op)),
            "tir.vstore" | "tir.scatter" => self.write_vector(op),
            "tir.prefetch" => self.prefetch(self.typed(op)),
            _ => match self.expression(op) {
                Some(term) => self.define(ir.results(op)[0], term),
                None => return self.unsupported(op),
            },
        }
        Ok(())
    }

    /// An op whose name has been matched.
    fn typed<T: TypedOp>(&self, op: Op) -> T {
        self.ir.cast(op).expect("matched by name")
    }

    fn expression(&mut self, op: Op) -> Option<Term> {
        let (ir, name) = (self.ir, self.ir.name(op));
        let &[result] = ir.results(op) else { return None };
        let ty = ir.ty(result);
        Some(match name.as_str() {
            "tir.load" => self.load(self.typed(op)),
            "tir.vload" | "tir.gather" => self.read_vector(op),
            "tir.index" => {
                let expr = &ir.index_field(op, "expr")[0];
                self.indices.note(result, expr);
                self.index(expr)
            }
            "tir.holds" => self.holds(&ir.guard_field(op, "conditions")),
            _ if name.dialect() == "rt" => self.read_argument(op)?,
            _ if ir.plain_operands(op).iter().any(|operand| !self.terms.contains_key(operand)) => {
                return None;
            }
            _ => match ir.constant(result) {
                Some(datum) => self.spell().constant(&datum, ty),
                None => self.calculate(op, ty)?,
            },
        })
    }

    fn calculate(&mut self, op: Op, ty: Type) -> Option<Term> {
        let (ir, x) = (self.ir, self.operands(op));
        if let Some(term) = self.is_hardware().then(|| self.calculate_in_hardware(op, &x, ty)).flatten() {
            return Some(term);
        }
        let lanes = || ir.ty(ir.operands(op)[0]).lanes().expect("verified to be a vector") as u32;
        let is_estimate = self.unit.spell.flavour.computes_f16()
            && ty == Type::f32()
            && ir.attr(op, simt::ESTIMATE_ATTR).is_some();
        let spell = self.spell();
        Some(match ir.name(op).as_str() {
            "math.exp2" if is_estimate => spell.function("estimate_exp2", &x, x[0].ty),
            "arith.divf" if is_estimate && is_float(ir, ir.operands(op)[0], 1.0) => {
                spell.function("estimate_inverse", &x[1..], x[1].ty)
            }
            "arith.cmpi" => spell.compare_integers(ir.cast::<CmpI>(op)?.predicate(ir), &x[0], &x[1]),
            "arith.cmpf" if x[0].ty.is_real() => {
                spell.compare_floats(ir.cast::<CmpF>(op)?.predicate(ir), &x[0], &x[1])
            }
            "tir.broadcast" => spell.broadcast(&x[0], ty),
            "tir.ramp" => spell.ramp(&x[0], &x[1], ty),
            "tir.pack" => spell.pack(&x, ty),
            "tir.extract" => spell.lane(&x[0], &ir.cast::<tir::Extract>(op)?.lane(ir).to_string()),
            "tir.shuffle" => {
                let picked = ir.cast::<tir::Shuffle>(op)?.lanes(ir).into_iter().map(|lane| lane as u32);
                spell.shuffle(&x[0], &x[1], lanes(), &picked.collect_vec())
            }
            "tir.reduce" if x[0].ty.is_int() || x[0].ty.is_real() => {
                spell.reduce(ir.cast::<tir::Reduce>(op)?.combiner(ir), &x[0], lanes(), ty)
            }
            name => spell.arithmetic(name, &x, ty)?,
        })
    }

    fn check_type(&self, ty: Type, loc: Loc) -> Result<()> {
        if self.is_hardware() {
            return self.check_hardware_type(ty, loc);
        }
        let flavour = self.unit.spell.flavour;
        let (target, widest) = (flavour.target(), flavour.max_int_width());
        let number =
            BufferType::of(ty).map_or(ty.lanes().map_or(ty, |_| ty.scalar()), |buffer| buffer.element);
        let is_handle = rt::TensorType::is(ty) || simt::DeviceBufferType::is(ty);
        let width = if is_handle { Some(64) } else { number.bit_width() };
        let Some(width) = width else {
            bail!(
                loc,
                "expected a number, a vector of one dimension or a buffer for the {target} target, found {ty}"
            );
        };
        ensure!(
            (1..=widest).contains(&width),
            loc,
            "expected an integer of 1 to {widest} bits for the {target} target, found {number}"
        );
        ensure!(
            ty.lanes().is_none_or(|lanes| (1..=MAX_LANES).contains(&lanes)),
            loc,
            "expected a vector of 1 to {MAX_LANES} lanes, found {ty}"
        );
        Ok(())
    }

    fn unsupported<T>(&self, op: Op) -> Result<T> {
        let types = self.ir.plain_operands(op).first().map(|&operand| format!(" on {}", self.ir.ty(operand)));
        let (target, name, types) =
            (self.unit.spell.flavour.target(), self.ir.name(op), types.unwrap_or_default());
        bail!(self.ir.loc(op), "the {target} target cannot translate `{name}`{types}: no pass has lowered it")
    }

    /// The body in braces. It mentions each parameter that it does not use, so that no compiler warns.
    fn finish(self, parameters: &[String]) -> String {
        let (body, used) = self.out.finish();
        let unused = parameters.iter().filter(|name| !used.contains(name.as_str()));
        format!("{{\n{}{body}}}", unused.map(|name| format!("  (void){name};\n")).join(""))
    }
}
