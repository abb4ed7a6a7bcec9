//! LLVM instructions on scalars and vectors alike. inkwell gives each kind of value its own type and
//! lets every builder call fail, which it does only if it has no position; this hides both.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType, VectorType};
use inkwell::values::{
    BasicValue, BasicValueEnum, CallSiteValue, FunctionValue, InstructionOpcode, PhiValue,
};
use inkwell::{AddressSpace, FloatPredicate, IntPredicate};

pub(super) type Llvm<'ctx> = BasicValueEnum<'ctx>;
pub(super) type LlvmType<'ctx> = BasicTypeEnum<'ctx>;

pub(super) struct Instructions<'a, 'ctx> {
    pub context: &'ctx Context,
    pub module: &'a Module<'ctx>,
    pub function: FunctionValue<'ctx>,
    builder: Builder<'ctx>,
}

fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder has a position")
}

pub(super) fn attribute(context: &Context, name: &str, value: u64) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
}

pub(super) fn pointer_type(context: &Context) -> LlvmType<'_> {
    context.ptr_type(AddressSpace::default()).into()
}

pub(super) fn lanes_of(ty: LlvmType<'_>) -> Option<u32> {
    ty.is_vector_type().then(|| ty.into_vector_type().get_size())
}

/// A vector of `scalar`, or `scalar` itself if there are no lanes.
pub(super) fn with_lanes(scalar: LlvmType<'_>, lanes: Option<u32>) -> LlvmType<'_> {
    match (scalar, lanes) {
        (LlvmType::IntType(int), Some(lanes)) => int.vec_type(lanes).into(),
        (LlvmType::FloatType(float), Some(lanes)) => float.vec_type(lanes).into(),
        (LlvmType::PointerType(pointer), Some(lanes)) => pointer.vec_type(lanes).into(),
        _ => scalar,
    }
}

pub(super) fn scalar_of(ty: LlvmType<'_>) -> LlvmType<'_> {
    if ty.is_vector_type() { ty.into_vector_type().get_element_type() } else { ty }
}

pub(super) fn result_of(call: CallSiteValue<'_>) -> Llvm<'_> {
    call.try_as_basic_value().expect_basic("the callee returns a value")
}

/// Blocks, branches and calls.
impl<'a, 'ctx> Instructions<'a, 'ctx> {
    /// Starts the body of a function.
    pub(crate) fn new(
        context: &'ctx Context,
        module: &'a Module<'ctx>,
        function: FunctionValue<'ctx>,
    ) -> Self {
        let b = Instructions { context, module, function, builder: context.create_builder() };
        b.move_to(b.new_block("entry"));
        b
    }

    pub(crate) fn parameter(&self, position: usize) -> Llvm<'ctx> {
        self.function.get_nth_param(position as u32).expect("the function has this parameter")
    }

    pub(crate) fn new_block(&self, name: &str) -> BasicBlock<'ctx> {
        self.context.append_basic_block(self.function, name)
    }

    pub(crate) fn current_block(&self) -> BasicBlock<'ctx> {
        self.builder.get_insert_block().expect("the builder has a position")
    }

    pub(crate) fn move_to(&self, block: BasicBlock<'ctx>) {
        self.builder.position_at_end(block);
    }

    /// Moves to a block, and places it next so that the text reads in order.
    pub(crate) fn continue_in(&self, block: BasicBlock<'ctx>) {
        block.move_after(self.current_block()).expect("both blocks are in the function");
        self.move_to(block);
    }

    pub(crate) fn jump(&self, to: BasicBlock<'ctx>) {
        built(self.builder.build_unconditional_branch(to));
    }

    pub(crate) fn branch(&self, condition: Llvm<'ctx>, then: BasicBlock<'ctx>, otherwise: BasicBlock<'ctx>) {
        built(self.builder.build_conditional_branch(condition.into_int_value(), then, otherwise));
    }

    /// Carries on in a new block, unless the condition is false, which is rare.
    pub(crate) fn continue_if(&self, condition: Llvm<'ctx>, otherwise: BasicBlock<'ctx>) {
        let next = self.new_block("ok");
        let branch =
            built(self.builder.build_conditional_branch(condition.into_int_value(), next, otherwise));
        let [likely, unlikely] = [1 << 20, 1].map(|weight| self.status(weight).into());
        let weights = [self.context.metadata_string("branch_weights").into(), likely, unlikely];
        let profile = self.context.get_kind_id("prof");
        branch.set_metadata(self.context.metadata_node(&weights), profile).expect("the weights are a node");
        self.continue_in(next);
    }

    pub(crate) fn finish(&self, status: Llvm<'ctx>) {
        built(self.builder.build_return(Some(&status)));
    }

    pub(crate) fn phi(&self, incoming: &[(Llvm<'ctx>, BasicBlock<'ctx>)]) -> PhiValue<'ctx> {
        let phi = built(self.builder.build_phi(incoming[0].0.get_type(), ""));
        incoming.iter().for_each(|(value, block)| phi.add_incoming(&[(value, *block)]));
        phi
    }

    /// `compute()` if the condition is true, else `otherwise` without running `compute`.
    pub(crate) fn only_if(
        &self,
        condition: Llvm<'ctx>,
        compute: impl FnOnce() -> Llvm<'ctx>,
        otherwise: Llvm<'ctx>,
    ) -> Llvm<'ctx> {
        let (before, then, join) = (self.current_block(), self.new_block("guarded"), self.new_block("join"));
        self.branch(condition, then, join);
        self.continue_in(then);
        let computed = (compute(), self.current_block());
        self.jump(join);
        self.continue_in(join);
        self.phi(&[computed, (otherwise, before)]).as_basic_value()
    }

    pub(crate) fn call(
        &self,
        function: FunctionValue<'ctx>,
        arguments: &[Llvm<'ctx>],
    ) -> CallSiteValue<'ctx> {
        self.call_as(function, function.get_type(), arguments)
    }

    /// Calls a function as if it had this type.
    pub(crate) fn call_as(
        &self,
        function: FunctionValue<'ctx>,
        ty: FunctionType<'ctx>,
        arguments: &[Llvm<'ctx>],
    ) -> CallSiteValue<'ctx> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        let address = function.as_global_value().as_pointer_value();
        built(self.builder.build_indirect_call(ty, address, &arguments, ""))
    }

    /// A C function, which is declared on first use with these attributes.
    pub(crate) fn external(
        &self,
        name: &str,
        ty: FunctionType<'ctx>,
        attributes: &[(AttributeLoc, &str, u64)],
    ) -> FunctionValue<'ctx> {
        self.module.get_function(name).unwrap_or_else(|| {
            let function = self.module.add_function(name, ty, None);
            for &(place, name, value) in attributes.iter().chain(&[(AttributeLoc::Function, "nounwind", 0)]) {
                function.add_attribute(place, attribute(self.context, name, value));
            }
            function
        })
    }

    /// Calls `llvm.NAME`, overloaded on `types`.
    pub(crate) fn intrinsic(
        &self,
        name: &str,
        types: &[LlvmType<'ctx>],
        arguments: &[Llvm<'ctx>],
    ) -> CallSiteValue<'ctx> {
        let found = Intrinsic::find(&format!("llvm.{name}"));
        let function = found.and_then(|intrinsic| intrinsic.get_declaration(self.module, types));
        self.call(function.unwrap_or_else(|| panic!("LLVM has no intrinsic `{name}`")), arguments)
    }

    /// Calls `llvm.NAME`, overloaded on the type of its first argument.
    pub(crate) fn apply(&self, name: &str, arguments: &[Llvm<'ctx>]) -> Llvm<'ctx> {
        result_of(self.intrinsic(name, &[arguments[0].get_type()], arguments))
    }
}

/// Constants and arithmetic.
impl<'ctx> Instructions<'_, 'ctx> {
    pub(crate) fn word_type(&self) -> LlvmType<'ctx> {
        self.context.i64_type().into()
    }

    pub(crate) fn word(&self, value: i64) -> Llvm<'ctx> {
        self.context.i64_type().const_int(value as u64, false).into()
    }

    pub(crate) fn status(&self, value: i32) -> Llvm<'ctx> {
        self.context.i32_type().const_int(u64::from(value as u32), false).into()
    }

    pub(crate) fn truth(&self, value: bool) -> Llvm<'ctx> {
        self.context.bool_type().const_int(value.into(), false).into()
    }

    pub(crate) fn text(&self, text: &str) -> Llvm<'ctx> {
        built(self.builder.build_global_string_ptr(text, ".text")).as_basic_value_enum()
    }

    pub(crate) fn binary(&self, opcode: InstructionOpcode, x: Llvm<'ctx>, y: Llvm<'ctx>) -> Llvm<'ctx> {
        built(self.builder.build_binop(opcode, x, y, ""))
    }

    pub(crate) fn negate_float(&self, x: Llvm<'ctx>) -> Llvm<'ctx> {
        match x {
            Llvm::VectorValue(x) => built(self.builder.build_float_neg(x, "")).into(),
            _ => built(self.builder.build_float_neg(x.into_float_value(), "")).into(),
        }
    }

    /// Converts each lane to `scalar`. To the same type, it does nothing.
    pub(crate) fn convert(
        &self,
        opcode: InstructionOpcode,
        x: Llvm<'ctx>,
        scalar: LlvmType<'ctx>,
    ) -> Llvm<'ctx> {
        built(self.builder.build_cast(opcode, x, with_lanes(scalar, lanes_of(x.get_type())), ""))
    }

    /// Truncates an integer, or extends it by its sign or with zeros.
    pub(crate) fn resize(&self, x: Llvm<'ctx>, scalar: LlvmType<'ctx>, is_signed: bool) -> Llvm<'ctx> {
        let width = |ty| scalar_of(ty).into_int_type().get_bit_width();
        let extension = if is_signed { InstructionOpcode::SExt } else { InstructionOpcode::ZExt };
        self.convert(
            if width(scalar) < width(x.get_type()) { InstructionOpcode::Trunc } else { extension },
            x,
            scalar,
        )
    }

    pub(crate) fn compare(&self, x: Llvm<'ctx>, predicate: IntPredicate, y: Llvm<'ctx>) -> Llvm<'ctx> {
        match x {
            Llvm::VectorValue(x) => {
                built(self.builder.build_int_compare(predicate, x, y.into_vector_value(), "")).into()
            }
            Llvm::PointerValue(x) => {
                built(self.builder.build_int_compare(predicate, x, y.into_pointer_value(), "")).into()
            }
            _ => built(self.builder.build_int_compare(predicate, x.into_int_value(), y.into_int_value(), ""))
                .into(),
        }
    }

    pub(crate) fn is_nonzero(&self, x: Llvm<'ctx>) -> Llvm<'ctx> {
        self.compare(x, IntPredicate::NE, x.get_type().const_zero())
    }

    pub(crate) fn compare_floats(
        &self,
        x: Llvm<'ctx>,
        predicate: FloatPredicate,
        y: Llvm<'ctx>,
    ) -> Llvm<'ctx> {
        match x {
            Llvm::VectorValue(x) => {
                built(self.builder.build_float_compare(predicate, x, y.into_vector_value(), "")).into()
            }
            _ => built(self.builder.build_float_compare(
                predicate,
                x.into_float_value(),
                y.into_float_value(),
                "",
            ))
            .into(),
        }
    }

    pub(crate) fn select(
        &self,
        condition: Llvm<'ctx>,
        then: Llvm<'ctx>,
        otherwise: Llvm<'ctx>,
    ) -> Llvm<'ctx> {
        built(match condition {
            Llvm::VectorValue(condition) => self.builder.build_select(condition, then, otherwise, ""),
            _ => self.builder.build_select(condition.into_int_value(), then, otherwise, ""),
        })
    }

    /// A member of a struct value.
    pub(crate) fn member(&self, aggregate: Llvm<'ctx>, position: u32) -> Llvm<'ctx> {
        built(self.builder.build_extract_value(aggregate.into_struct_value(), position, ""))
    }
}

/// Vectors.
impl<'ctx> Instructions<'_, 'ctx> {
    pub(crate) fn lane(&self, vector: Llvm<'ctx>, lane: u32) -> Llvm<'ctx> {
        let lane = self.word(lane.into()).into_int_value();
        built(self.builder.build_extract_element(vector.into_vector_value(), lane, ""))
    }

    pub(crate) fn pack(&self, scalars: &[Llvm<'ctx>]) -> Llvm<'ctx> {
        let empty =
            with_lanes(scalars[0].get_type(), Some(scalars.len() as u32)).into_vector_type().get_poison();
        let insert = |vector, (lane, &scalar)| {
            built(self.builder.build_insert_element(vector, scalar, self.word(lane).into_int_value(), ""))
        };
        (0..).zip(scalars).fold(empty, insert).into()
    }

    pub(crate) fn shuffle(
        &self,
        first: Llvm<'ctx>,
        second: Llvm<'ctx>,
        lanes: impl Iterator<Item = i32>,
    ) -> Llvm<'ctx> {
        let lanes = VectorType::const_vector(&lanes.map(|lane| self.status(lane)).collect::<Vec<_>>());
        built(self.builder.build_shuffle_vector(
            first.into_vector_value(),
            second.into_vector_value(),
            lanes,
            "",
        ))
        .into()
    }

    pub(crate) fn splat(&self, scalar: Llvm<'ctx>, lanes: u32) -> Llvm<'ctx> {
        let empty = with_lanes(scalar.get_type(), Some(lanes)).into_vector_type().get_poison();
        let first =
            built(self.builder.build_insert_element(empty, scalar, self.word(0).into_int_value(), ""));
        self.shuffle(first.into(), empty.into(), (0..lanes).map(|_| 0))
    }

    /// The words 0, 1, 2 and so on.
    pub(crate) fn lane_numbers(&self, lanes: u32) -> Llvm<'ctx> {
        VectorType::const_vector(&(0..lanes).map(|lane| self.word(lane.into())).collect::<Vec<_>>()).into()
    }
}

/// Memory.
impl<'ctx> Instructions<'_, 'ctx> {
    /// Stack memory. It is reserved in the entry block, as LLVM keeps only such memory in registers.
    pub(crate) fn reserve(&self, ty: impl BasicType<'ctx>, alignment: u32) -> Llvm<'ctx> {
        let (builder, entry) = (self.context.create_builder(), self.function.get_first_basic_block());
        let entry = entry.expect("the function has a body");
        entry
            .get_first_instruction()
            .map_or_else(|| builder.position_at_end(entry), |first| builder.position_before(&first));
        align(built(builder.build_alloca(ty, "")).into(), alignment)
    }

    /// The address `count` units on, or for a vector of counts a vector of addresses. It may lie
    /// outside the object, as the start of a masked access does.
    pub(crate) fn offset(&self, pointer: Llvm<'ctx>, unit: LlvmType<'ctx>, count: Llvm<'ctx>) -> Llvm<'ctx> {
        use inkwell::llvm_sys::core::LLVMBuildGEP2;
        use inkwell::{types::AsTypeRef, values::AsValueRef};
        let (builder, mut count) = (self.builder.as_mut_ptr(), count.as_value_ref());
        // SAFETY: one index is valid for every sized unit. inkwell's wrapper takes no vector indices.
        unsafe {
            Llvm::new(LLVMBuildGEP2(
                builder,
                unit.as_type_ref(),
                pointer.as_value_ref(),
                &mut count,
                1,
                c"".as_ptr(),
            ))
        }
    }

    pub(crate) fn offset_bytes(&self, pointer: Llvm<'ctx>, bytes: Llvm<'ctx>) -> Llvm<'ctx> {
        self.offset(pointer, self.context.i8_type().into(), bytes)
    }

    pub(crate) fn member_address(
        &self,
        pointer: Llvm<'ctx>,
        ty: inkwell::types::StructType<'ctx>,
        position: usize,
    ) -> Llvm<'ctx> {
        built(self.builder.build_struct_gep(ty, pointer.into_pointer_value(), position as u32, "")).into()
    }

    pub(crate) fn load(&self, ty: LlvmType<'ctx>, pointer: Llvm<'ctx>, alignment: u32) -> Llvm<'ctx> {
        align(built(self.builder.build_load(ty, pointer.into_pointer_value(), "")), alignment)
    }

    pub(crate) fn store(&self, value: Llvm<'ctx>, pointer: Llvm<'ctx>, alignment: u32) {
        let store = built(self.builder.build_store(pointer.into_pointer_value(), value));
        store.set_alignment(alignment).expect("a power of two");
    }
}

fn align(value: Llvm<'_>, alignment: u32) -> Llvm<'_> {
    let instruction = value.as_instruction_value().expect("a load or an alloca");
    instruction.set_alignment(alignment).expect("a power of two");
    value
}
