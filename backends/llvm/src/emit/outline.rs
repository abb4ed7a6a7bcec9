//! Loops that move into a function of their own. It takes their captures as parameters, where buffers
//! can be `noalias`. For a parallel loop, a second function unpacks them for the runtime's threads.

use super::Emitter;
use super::calls::SLOT_ALIGNMENT;
use super::instructions::{Instructions, Llvm, pointer_type, result_of};
use inkwell::module::Linkage;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, FunctionValue};
use itertools::Itertools;
use terrace_dialects::tir::{Broadcast, For, View};
use terrace_ir::{Captures, Name, Op, Result, Traits};

/// LLVM's register allocator is quadratic, so a function of more ops than this gives up its nests.
const LONG_FUNCTION: usize = 10_000;
/// A shorter nest costs less to compile than its call does.
const LONG_NEST: usize = 50;

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn is_better_apart(&self, each: For) -> bool {
        let exceeds = |op: Op, count: usize| self.ir.pre_order(op).nth(count).is_some();
        self.loop_depth == 0 && exceeds(each.op(), LONG_NEST) && exceeds(self.ir.root(), LONG_FUNCTION)
    }

    pub(super) fn loop_apart(&mut self, each: For) -> Result<()> {
        let (function, values) = self.outline(each, "nest", &[], |inner, _| {
            [each.lower(inner.ir), each.upper(inner.ir)].map(|bound| inner.index(&bound))
        })?;
        self.propagate(result_of(self.b.call(function, &values)));
        Ok(())
    }

    pub(super) fn parallel_loop(&mut self, each: For, lower: Llvm<'ctx>, upper: Llvm<'ctx>) -> Result<()> {
        let (function, values) =
            self.outline(each, "parallel", &[self.b.word_type(); 2], |inner, first| {
                [first, first + 1].map(|position| inner.b.parameter(position))
            })?;
        let (b, pointer) = (&self.b, pointer_type(self.b.context));
        let [task, packed] = self.callback(function, &values, 2);
        let parameters = [b.word_type(), b.word_type(), pointer, pointer].map(Into::into);
        let run = b.external("terrace_parallel_for", b.context.i32_type().fn_type(&parameters, false), &[]);
        self.propagate(result_of(b.call(run, &[lower, upper, task, packed])));
        Ok(())
    }

    /// A function that runs the loop, and the captures to call it with. The parameters `extra` follow
    /// those, and `bounds` is told where they start.
    fn outline(
        &self,
        each: For,
        suffix: &str,
        extra: &[BasicTypeEnum<'ctx>],
        bounds: impl FnOnce(&Self, usize) -> [Llvm<'ctx>; 2],
    ) -> Result<(FunctionValue<'ctx>, Vec<Llvm<'ctx>>)> {
        // LLVM should see what constants and broadcasts are, and that a view aliases its source.
        let is_repeated =
            |op| self.ir.has(op, Traits::CONSTANT) || self.ir.is::<View>(op) || self.ir.is::<Broadcast>(op);
        let captures = Captures::of(self.ir, self.ir.free_values(each.op()), &is_repeated);
        let extents: Vec<Name> = self.extents.keys().copied().sorted().collect();
        let values = captures.passed.iter().map(|&value| self.value(value));
        let values: Vec<_> = values.chain(extents.iter().map(|name| self.extents[name])).collect();

        let parameters =
            values.iter().map(|value| value.get_type()).chain(extra.iter().copied()).collect_vec();
        let name = format!("{}.{suffix}", self.b.function.get_name().to_string_lossy());
        let function = self.unit.add_function(&name, &parameters, Linkage::Internal);
        let mut inner = Emitter::new(self.unit, self.kernels, self.ir, function);
        inner.receive(&captures.passed, &extents);
        captures.repeated.iter().try_for_each(|&op| inner.op(op))?;
        let [lower, upper] = bounds(&inner, values.len());
        inner.serial_loop(each, lower, upper)?;
        inner.b.finish(inner.b.status(0));
        Ok((function, values))
    }

    /// A function for the runtime to call, and `values` packed for it. It takes so many words and then the pack, and
    /// calls `callee` with the values and then the words.
    pub(super) fn callback(
        &self,
        callee: FunctionValue<'ctx>,
        values: &[Llvm<'ctx>],
        words: usize,
    ) -> [Llvm<'ctx>; 2] {
        let b = &self.b;
        let ty = b.context.struct_type(&values.iter().map(|value| value.get_type()).collect_vec(), false);
        let packed = b.reserve(ty, SLOT_ALIGNMENT);
        for (position, &value) in values.iter().enumerate() {
            b.store(value, b.member_address(packed, ty, position), 1);
        }
        let parameters = [vec![b.word_type(); words], vec![pointer_type(b.context)]].concat();
        let name = format!("{}.task", callee.get_name().to_string_lossy());
        let function = self.unit.add_function(&name, &parameters, Linkage::Internal);
        let b = Instructions::new(b.context, b.module, function);
        let unpack =
            |(position, member)| b.load(member, b.member_address(b.parameter(words), ty, position), 1);
        let unpacked = ty.get_field_types_iter().enumerate().map(unpack);
        let arguments = unpacked.chain((0..words).map(|at| b.parameter(at))).collect_vec();
        b.finish(result_of(b.call(callee, &arguments)));
        [function.as_global_value().as_basic_value_enum(), packed]
    }
}
