//! Where buffers live: the stack, the heap, or constant data.

use super::Emitter;
use super::instructions::{Llvm, pointer_type, result_of};
use super::types::write_bytes;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::module::Linkage;
use inkwell::types::BasicType;
use inkwell::values::BasicValue;
use inkwell::values::InstructionOpcode::{Mul, Xor};
use terrace_dialects::tir::{Alloc, BufferType, Constant, constant_length};
use terrace_dialects::{Shaped, rt};
use terrace_ir::{AttrKind, Result, Set, Value, ensure};
use terrace_runtime::native::{HEAP_ALIGNMENT, MAX_STACK_BUFFER, MAX_STACK_FRAME};

const MAX_CONSTANT: usize = 1 << 30;

/// The buffers that one LLVM function has made.
#[derive(Default)]
pub(super) struct Frame<'ctx> {
    /// Those not yet released, oldest first, with their size if they are on the stack.
    live: Vec<(Llvm<'ctx>, Option<usize>)>,
    on_stack: Set<Value>,
}

impl Frame<'_> {
    /// Whether a buffer is on this function's stack, where no other thread sees it meanwhile.
    pub(crate) fn holds(&self, buffer: Value) -> bool {
        self.on_stack.contains(&buffer)
    }
}

/// The state at the start of a block.
pub(super) struct Scope<'ctx> {
    live: usize,
    unwind: BasicBlock<'ctx>,
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn open_scope(&self) -> Scope<'ctx> {
        Scope { live: self.frame.live.len(), unwind: self.unwind }
    }

    pub(super) fn close_scope(&mut self, scope: Scope<'ctx>) {
        for (pointer, stack_size) in self.frame.live.split_off(scope.live).into_iter().rev() {
            match stack_size {
                Some(_) => self.mark_lifetime("lifetime.end", pointer),
                None => self.free(pointer),
            }
        }
        self.unwind = scope.unwind;
    }

    fn mark_lifetime(&self, mark: &str, pointer: Llvm<'ctx>) {
        self.b.intrinsic(mark, &[pointer.get_type()], &[pointer]);
    }

    fn free(&self, pointer: Llvm<'ctx>) {
        let signature = self.b.context.void_type().fn_type(&[pointer.get_type().into()], false);
        self.b.call(self.b.external("terrace_free", signature, &[]), &[pointer]);
    }

    pub(super) fn allocate(&mut self, alloc: Alloc) -> Result<Llvm<'ctx>> {
        let buffer = alloc.buffer(self.ir);
        let layout = self.layout(buffer);
        let in_use: usize = self.frame.live.iter().filter_map(|(_, size)| *size).sum();
        let size = constant_length(self.ir, buffer).and_then(|length| length.checked_mul(layout.size));
        let stack_size = size.filter(|&size| size <= MAX_STACK_BUFFER && in_use + size <= MAX_STACK_FRAME);
        let pointer = match stack_size {
            Some(size) => {
                let alignment = (size.next_power_of_two() as u32).clamp(layout.alignment, HEAP_ALIGNMENT);
                let pointer = self.b.reserve(layout.unit.array_type((size / layout.size) as u32), alignment);
                self.mark_lifetime("lifetime.start", pointer);
                self.frame.on_stack.insert(buffer);
                pointer
            }
            None => {
                let fixed = size.and_then(|size| i64::try_from(size).ok()).map(|size| self.b.word(size));
                self.allocate_on_heap(fixed.unwrap_or_else(|| self.checked_size(alloc, layout.size)))
            }
        };
        self.frame.live.push((pointer, stack_size));
        Ok(pointer)
    }

    fn checked_size(&self, alloc: Alloc, element_size: usize) -> Llvm<'ctx> {
        let (ir, b, buffer) = (self.ir, &self.b, alloc.buffer(self.ir));
        let (mut overflow, mut bytes) = (b.truth(false), b.word(element_size as i64));
        for extent in BufferType::of_value(ir, buffer).shape {
            let extent = b.apply("smax", &[self.polynomial(&extent, Some(&mut overflow)), b.word(0)]);
            bytes = self.step(Mul, bytes, extent, Some(&mut overflow));
        }
        let message = rt::overflowing_size(ir, buffer);
        self.fail_unless(b.binary(Xor, overflow, b.truth(true)), "MemoryError", &message, &[]);
        bytes
    }

    fn allocate_on_heap(&mut self, bytes: Llvm<'ctx>) -> Llvm<'ctx> {
        let b = &self.b;
        let signature = pointer_type(b.context).fn_type(&[b.word_type().into()], false);
        let facts =
            [(AttributeLoc::Return, "noalias", 0), (AttributeLoc::Return, "align", HEAP_ALIGNMENT.into())];
        let pointer = result_of(b.call(b.external("terrace_alloc", signature, &facts), &[bytes]));
        b.continue_if(b.is_nonzero(pointer), self.unwind);

        let (next, release) = (b.current_block(), b.new_block("release"));
        b.move_to(release);
        self.free(pointer);
        b.jump(self.unwind);
        b.move_to(next);
        self.unwind = release;
        pointer
    }

    pub(super) fn constant_buffer(&self, constant: Constant) -> Result<Llvm<'ctx>> {
        let (ir, buffer) = (self.ir, constant.buffer(self.ir));
        let AttrKind::Dense(data) = constant.data(ir).kind() else { unreachable!("verified to be dense") };
        let length = Shaped::of(ir.ty(buffer)).and_then(|shaped| shaped.size().as_constant());
        let element_size = self.layout(buffer).size;
        let size = (length.expect("a constant has a fixed shape") as usize).saturating_mul(element_size);
        ensure!(
            size <= MAX_CONSTANT,
            ir.loc(constant),
            "expected a constant of at most {MAX_CONSTANT} bytes, found {size}"
        );
        let mut bytes = vec![0; size];
        for (position, element) in bytes.chunks_exact_mut(element_size).enumerate() {
            write_bytes(&data.get(position), element);
        }
        let contents = self.b.context.const_string(&bytes, false);
        let global = self.b.module.add_global(contents.get_type(), None, ".data");
        global.set_initializer(&contents);
        global.set_constant(true);
        global.set_linkage(Linkage::Private);
        global.set_unnamed_addr(true);
        global.set_alignment(HEAP_ALIGNMENT);
        Ok(global.as_basic_value_enum())
    }
}
