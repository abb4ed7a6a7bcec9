//! The state of one attempt to import a function, and the choice of a rule for each op.

use super::extents::Extents;
use super::known::Known;
use super::program::{Program, symbol_name};
use crate::upstream::{ArrayType, Block, Op, Ty, Val};
use melior::ir::Location;
use terrace_analysis::Facts;
use terrace_dialects::func::Func;
use terrace_dialects::te::Compute;
use terrace_ir::{Body, Builder, Diagnostic, Loc, Map, Name, Place, Set, Type, Value, bail, ensure, error};

/// The most ops that one function may come to, once its calls are inlined.
const MAX_OPS: usize = 1 << 21;

/// What a function becomes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// `te` stages.
    Stages,
    /// `tir` loops. Unless the user wrote memrefs, which `may_alias`, each buffer stands for a value
    /// and a copy of it is as good.
    Loops { may_alias: bool },
}

/// Why an attempt ends early.
pub(super) enum Stop {
    Refused(Diagnostic),
    /// Stages cannot say it.
    NeedsLoops,
    /// A parameter turned out to be an extent.
    Restart,
}

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Stop {
        Stop::Refused(fault)
    }
}

pub(super) type Step<T> = Result<T, Stop>;

pub(super) struct Importer<'p, 'm> {
    pub(super) program: &'p Program<'m>,
    pub(super) mode: Mode,
    pub(super) extents: Extents,
    pub(super) ir: Body,
    pub(super) entry: terrace_ir::Block,
    /// New ops go at the end of this block.
    pub(super) current: terrace_ir::Block,
    /// The place of the op at hand, or of the nearest around it that has one.
    pub(super) loc: Loc,
    pub(super) values: Map<Val<'m>, Known>,
    /// What the next stage or buffer is named after.
    pub(super) stage_name: Name,
    pub(super) names: terrace_ir::DistinctNames,
    /// The functions being inlined, outermost first.
    pub(super) calls: Vec<Name>,
    /// The buffer or tensor of each global that has been read.
    pub(super) globals: Map<Name, Known>,
    /// The storage whose strides here are not those that upstream gave it.
    pub(super) relaid: Set<Value>,
    /// The stages that decide an assertion.
    pub(super) checks: Vec<Compute>,
    /// What `linalg.index` gives.
    pub(super) point: Vec<terrace_ir::Expr>,
    imported_ops: usize,
}

impl<'p, 'm> Importer<'p, 'm> {
    pub(super) fn new(program: &'p Program<'m>, function: Op<'m>, mode: Mode, extents: Extents) -> Self {
        let (name, loc) =
            (symbol_name(function).expect("it has one"), program.places.loc(function.location()));
        let ir = Func::create(name, &[], &[], loc);
        let entry = ir.entry().expect("it was made with one");
        let (values, names, calls, globals, relaid, checks, point) = Default::default();
        Importer {
            program,
            mode,
            extents,
            ir,
            entry,
            current: entry,
            loc,
            values,
            stage_name: name,
            names,
            calls,
            globals,
            relaid,
            checks,
            point,
            imported_ops: 0,
        }
    }

    pub(super) fn builder(&mut self) -> Builder<'_> {
        Builder::new(&mut self.ir, Place::End(self.current), self.loc)
    }

    /// Builds at the end of another block for a while.
    pub(super) fn inside<T>(&mut self, block: terrace_ir::Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let outside = (std::mem::replace(&mut self.current, block), self.loc, self.stage_name);
        let built = build(self);
        (self.current, self.loc, self.stage_name) = outside;
        built
    }

    pub(super) fn facts(&self) -> Facts {
        Facts::within(&self.ir, self.current)
    }

    pub(super) fn move_to(&mut self, location: Location<'m>) {
        let loc = self.program.places.loc(location);
        if loc != Loc::UNKNOWN {
            self.loc = loc;
        }
    }

    pub(super) fn at(&mut self, op: Op<'m>) {
        self.move_to(op.location());
    }

    /// The name that the text gives a value.
    pub(super) fn name_of(&self, value: Val<'m>) -> Option<Name> {
        match value.definition() {
            Some((op, position)) => self.program.places.result_name(op.location(), position),
            None => self.program.places.argument_name(value.location()),
        }
    }

    pub(super) fn name_after(&mut self, value: Val<'m>, otherwise: &str) {
        self.stage_name = self.name_of(value).unwrap_or_else(|| otherwise.into());
    }

    /// The name of an op as the user wrote it.
    fn written_name(&self, op: Op<'m>) -> &'m str {
        self.program.places.written_name(op.location()).filter(|name| name.contains('.')).unwrap_or(op.name())
    }

    pub(super) fn ty(&self, value: Val<'m>) -> Step<Ty> {
        Ok(value.ty().map_err(|reason| error!(self.loc, "{reason}"))?)
    }

    /// The signless type of a scalar or a vector.
    pub(super) fn number_type(&self, value: Val<'m>) -> Step<Type> {
        let Ty::Number(ty) = self.ty(value)? else {
            bail!(self.loc, "expected a scalar or a vector, found an array")
        };
        Ok(terrace_dialects::reads_as(ty).unwrap_or(ty))
    }

    pub(super) fn array_type(&self, value: Val<'m>) -> Step<ArrayType> {
        let Ty::Array(ty) = self.ty(value)? else {
            bail!(self.loc, "expected a tensor or a memref, found a number")
        };
        Ok(ty)
    }

    /// Asks for the function to be imported as loops, unless it is.
    pub(super) fn need_loops(&self) -> Step<()> {
        if self.mode == Mode::Stages { Err(Stop::NeedsLoops) } else { Ok(()) }
    }

    /// Imports all ops of a block but its terminator, and returns that.
    pub(super) fn block(&mut self, block: Block<'m>) -> Step<Op<'m>> {
        let (ops, last) = block.split();
        self.ops(&ops)?;
        if last.name().starts_with("cf.") || last.name() == "ub.unreachable" {
            self.at(last);
            return self.refuse(last);
        }
        Ok(last)
    }

    /// Imports a block for these arguments, and returns what it yields.
    pub(super) fn region(&mut self, block: Block<'m>, arguments: Vec<Known>) -> Step<Vec<Known>> {
        self.bind_all(&block.arguments(), arguments)?;
        let last = self.block(block)?;
        Ok(self.all_known(&last.operands()))
    }

    pub(super) fn ops(&mut self, ops: &[Op<'m>]) -> Step<()> {
        let outside = (self.loc, self.stage_name);
        for &op in ops {
            self.at(op);
            self.imported_ops += 1;
            ensure!(
                self.imported_ops <= MAX_OPS,
                self.loc,
                "inlining gives more ops than the limit of {MAX_OPS}"
            );
            let (results, mnemonic) =
                (op.results(), self.written_name(op).rsplit('.').next().unwrap_or("stage"));
            match results.first() {
                Some(&first) => self.name_after(first, mnemonic),
                None => self.stage_name = mnemonic.into(),
            }
            let known = terrace_ir::recurse(|| self.op(op))?;
            self.bind_all(&results, known)?;
            (self.loc, self.stage_name) = outside;
        }
        Ok(())
    }

    pub(super) fn refuse<T>(&self, op: Op<'m>) -> Step<T> {
        let (name, written) = (op.name(), self.written_name(op));
        let fault = error!(self.loc, "cannot import `{name}`");
        let note = format!("upstream's passes made it of `{written}`");
        Err(if name == written { fault } else { fault.with_note(Loc::UNKNOWN, note) }.into())
    }

    fn op(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let name = op.name();
        let one = |known: Step<Known>| known.map(|known| vec![known]);
        let array = |array: Step<super::array::Array>| one(array.map(Known::Array));
        match name {
            "func.call" => self.call(op),
            "cf.assert" => self.assert(op).map(|()| Vec::new()),
            "linalg.generic" => self.generic(op),
            "linalg.index" => Ok(vec![Known::index(self.point[op.attr("dim").integer() as usize].clone())]),
            "linalg.softmax" | "linalg.pack" | "linalg.unpack" => self.named(op),
            "scf.for" | "affine.for" => self.serial_loop(op),
            "scf.parallel" | "scf.forall" | "affine.parallel" => self.parallel_loop(op),
            "scf.while" => self.while_loop(op),
            "scf.if" | "affine.if" => self.conditional(op),
            "scf.index_switch" => self.switch(op, 0),
            "scf.execute_region" | "memref.alloca_scope" => self.region(op.body(), Vec::new()),
            "arith.select" if op.result().is_memref() => self.choice_of_buffers(op),
            "arith.constant" => one(self.constant(op, "value")),
            "ub.poison" => one(self.undefined(op.result())),
            "memref.get_global" | "ml_program.global_load" | "ml_program.global_load_const" => {
                one(self.global(op))
            }
            "affine.apply"
            | "affine.min"
            | "affine.max"
            | "affine.linearize_index"
            | "affine.delinearize_index" => self.affine_indices(op),
            "tensor.dim" | "memref.dim" | "tensor.rank" | "memref.rank" => one(self.dimension(op)),
            "builtin.unrealized_conversion_cast" | "tensor.bitcast" => one(self.reinterpret_elements(op)),
            "tensor.cast"
            | "memref.cast"
            | "memref.memory_space_cast"
            | "memref.assume_alignment"
            | "bufferization.to_tensor" => Ok(self.all_known(&[op.operand(0)])),
            "tensor.extract_slice" | "memref.subview" => array(self.slice(op)),
            "tensor.expand_shape" | "memref.expand_shape" => array(self.expand(op)),
            "tensor.collapse_shape" | "memref.collapse_shape" => array(self.collapse(op)),
            "tensor.reshape" | "memref.reshape" => array(self.reshape(op)),
            "memref.transpose" => array(self.transpose(op)),
            _ => match name.split('.').next() {
                Some("arith" | "math" | "index") => self.scalar(op),
                Some("tensor") => one(self.tensor(op)),
                Some("memref" | "affine" | "bufferization") => self.memory(op),
                Some("vector") => self.vector(op),
                _ => self.refuse(op),
            },
        }
    }
}
