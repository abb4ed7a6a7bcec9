//! Reading and writing buffers. Only the alignment of an element is assumed.

use super::Emitter;
use super::instructions::{Llvm, attribute, lanes_of, result_of, with_lanes};
use super::types::Layout;
use inkwell::attributes::AttributeLoc;
use inkwell::values::CallSiteValue;
use terrace_dialects::Shaped;
use terrace_dialects::tir::{
    Gather, Load, Prefetch, Scatter, Store, VLoad, VStore, View, constant_length, short_even_step,
};
use terrace_ir::{Expr, Value};

/// The element that an op's indices name.
#[derive(Clone, Copy)]
struct Address<'ctx> {
    pointer: Llvm<'ctx>,
    layout: Layout<'ctx>,
}

impl<'ctx> Emitter<'_, 'ctx> {
    fn position(&self, buffer: Value, indices: &[Expr]) -> Expr {
        Shaped::of(self.ir.ty(buffer)).expect("verified to be a buffer").position(indices)
    }

    /// The constant comes last, so that the accesses of an unrolled body share one base.
    fn address_at(&self, buffer: Value, position: &Expr) -> Address<'ctx> {
        let (layout, constant) = (self.layout(buffer), position.constant_term());
        let parts = [position - constant, constant.into()].into_iter().filter(|part| !part.is(0));
        let pointer =
            parts.fold(self.value(buffer), |base, part| self.b.offset(base, layout.unit, self.index(&part)));
        Address { pointer, layout }
    }

    fn address(&self, buffer: Value, indices: &[Expr]) -> Address<'ctx> {
        self.address_at(buffer, &self.position(buffer, indices))
    }

    fn as_stored(&self, value: Llvm<'ctx>, layout: Layout<'ctx>) -> Llvm<'ctx> {
        if layout.stored == layout.value {
            value
        } else {
            self.b.resize(value, layout.stored, layout.is_signed)
        }
    }

    fn as_value(&self, stored: Llvm<'ctx>, layout: Layout<'ctx>) -> Llvm<'ctx> {
        if layout.stored == layout.value {
            stored
        } else {
            self.b.resize(stored, layout.value, layout.is_signed)
        }
    }

    fn read(&self, Address { pointer, layout }: Address<'ctx>, lanes: Option<u32>) -> Llvm<'ctx> {
        self.as_value(self.b.load(with_lanes(layout.stored, lanes), pointer, layout.alignment), layout)
    }

    fn write(&self, value: Llvm<'ctx>, Address { pointer, layout }: Address<'ctx>) {
        self.b.store(self.as_stored(value, layout), pointer, layout.alignment);
    }

    pub(super) fn view(&self, view: View) -> Llvm<'ctx> {
        self.address_at(view.source(self.ir), &view.offset(self.ir)).pointer
    }

    pub(super) fn load(&self, load: Load) -> Llvm<'ctx> {
        let ir = self.ir;
        let read = || self.read(self.address(load.buffer(ir), &load.indices(ir)), None);
        match load.otherwise(ir) {
            Some(otherwise) => self.b.only_if(self.holds(&load.guard(ir)), read, self.value(otherwise)),
            None => read(),
        }
    }

    pub(super) fn store(&self, store: Store) {
        let ir = self.ir;
        self.write(self.value(store.value(ir)), self.address(store.buffer(ir), &store.indices(ir)));
    }

    pub(super) fn prefetch(&self, prefetch: Prefetch) {
        let pointer = self.address(prefetch.buffer(self.ir), &prefetch.indices(self.ir)).pointer;
        let [for_reading, into_every_level, as_data] = [0, 3, 1].map(|choice| self.b.status(choice));
        self.b.intrinsic(
            "prefetch",
            &[pointer.get_type()],
            &[pointer, for_reading, into_every_level, as_data],
        );
    }

    /// Whether all the lanes lie in a buffer on this function's stack. A masked access to one
    /// becomes a whole access and a select, which lets the buffer live in registers.
    fn is_within_frame(&self, mut buffer: Value, indices: &[Expr], lanes: u32) -> bool {
        let mut position = self.position(buffer, indices);
        while let Some(view) = self.ir.defined_by::<View>(buffer) {
            (buffer, position) = (view.source(self.ir), position + view.offset(self.ir));
        }
        let start = position.as_constant().and_then(|start| usize::try_from(start).ok());
        let end = start.map(|start| start + lanes as usize);
        self.frame.holds(buffer) && end.is_some() && end <= constant_length(self.ir, buffer)
    }

    /// The addresses of consecutive elements, as a masked access needs them: one pointer, or one
    /// for each lane where LLVM would space the lanes wrongly.
    fn consecutive(&self, address: Address<'ctx>, lanes: u32) -> Address<'ctx> {
        if address.layout.is_standard() { address } else { self.spread(address, self.b.lane_numbers(lanes)) }
    }

    fn spread(&self, Address { pointer, layout }: Address<'ctx>, offsets: Llvm<'ctx>) -> Address<'ctx> {
        Address { pointer: self.b.offset(pointer, layout.unit, offsets), layout }
    }

    fn lanes(&self, vector: Value) -> u32 {
        self.ir.ty(vector).lanes().expect("verified to be a vector") as u32
    }

    fn mask(&self, mask: Option<Value>, lanes: u32) -> Llvm<'ctx> {
        mask.map_or_else(|| self.b.splat(self.b.truth(true), lanes), |mask| self.value(mask))
    }

    fn fallback(&self, otherwise: Option<Value>, result: Value) -> Llvm<'ctx> {
        otherwise.map_or_else(|| self.llvm_type(self.ir.ty(result)).const_zero(), |value| self.value(value))
    }

    pub(super) fn vector_load(&self, load: VLoad) -> Llvm<'ctx> {
        let (ir, buffer, indices) = (self.ir, load.buffer(self.ir), load.indices(self.ir));
        let (address, lanes) = (self.address(buffer, &indices), self.lanes(load.result(ir)));
        let Some(mask) = load.mask(ir).map(|mask| self.value(mask)) else {
            return self.read(address, Some(lanes));
        };
        let otherwise = self.fallback(load.otherwise(ir), load.result(ir));
        if self.is_within_frame(buffer, &indices, lanes) {
            return self.b.select(mask, self.read(address, Some(lanes)), otherwise);
        }
        self.read_masked(self.consecutive(address, lanes), mask, otherwise)
    }

    pub(super) fn vector_store(&self, store: VStore) {
        let (ir, buffer, indices) = (self.ir, store.buffer(self.ir), store.indices(self.ir));
        let (address, value, lanes) =
            (self.address(buffer, &indices), self.value(store.value(ir)), self.lanes(store.value(ir)));
        let Some(mask) = store.mask(ir).map(|mask| self.value(mask)) else {
            return self.write(value, address);
        };
        if self.is_within_frame(buffer, &indices, lanes) {
            return self.write(self.b.select(mask, value, self.read(address, Some(lanes))), address);
        }
        self.write_masked(value, self.consecutive(address, lanes), mask);
    }

    pub(super) fn gather(&self, gather: Gather) -> Llvm<'ctx> {
        let (ir, result) = (self.ir, gather.result(self.ir));
        if let Some(picked) = self.gather_from_run(gather) {
            return picked;
        }
        let address =
            self.spread(self.address(gather.buffer(ir), &gather.indices(ir)), self.value(gather.offsets(ir)));
        let mask = self.mask(gather.mask(ir), self.lanes(result));
        self.read_masked(address, mask, self.fallback(gather.otherwise(ir), result))
    }

    /// Elements a few apart come from two loads and a shuffle. The loads reach from the first element
    /// to the last, and so stay in the buffer.
    fn gather_from_run(&self, gather: Gather) -> Option<Llvm<'ctx>> {
        let (ir, buffer, result) = (self.ir, gather.buffer(self.ir), gather.result(self.ir));
        let (first, step) =
            short_even_step(ir, gather.offsets(ir)).filter(|_| self.layout(buffer).is_standard())?;
        let lanes = ir.ty(result).lanes()? as u32;
        let (length, half) = ((lanes - 1) * step + 1, (lanes * step).div_ceil(2));
        let (position, mask) = (self.position(buffer, &gather.indices(ir)) + first, gather.mask(ir));
        let [low, high] = [0, length - half].map(|start| {
            let address = self.address_at(buffer, &(&position + i64::from(start)));
            let Some(mask) = mask.map(|mask| self.value(mask)) else { return self.read(address, Some(half)) };
            let wanted = (start..start + half).map(|at| if at % step == 0 { at / step } else { lanes });
            let mask = self.b.shuffle(mask, mask.get_type().const_zero(), wanted.map(|at| at as i32));
            self.read_masked(address, mask, with_lanes(address.layout.value, Some(half)).const_zero())
        });
        let places =
            (0..lanes).map(|lane| lane * step).map(|at| if at < half { at } else { at + 2 * half - length });
        let picked = self.b.shuffle(low, high, places.map(|at| at as i32));
        Some(mask.map_or(picked, |mask| {
            self.b.select(self.value(mask), picked, self.fallback(gather.otherwise(ir), result))
        }))
    }

    pub(super) fn scatter(&self, scatter: Scatter) {
        let (ir, value) = (self.ir, scatter.value(self.ir));
        let address = self
            .spread(self.address(scatter.buffer(ir), &scatter.indices(ir)), self.value(scatter.offsets(ir)));
        self.write_masked(self.value(value), address, self.mask(scatter.mask(ir), self.lanes(value)));
    }

    fn read_masked(
        &self,
        Address { pointer, layout }: Address<'ctx>,
        mask: Llvm<'ctx>,
        otherwise: Llvm<'ctx>,
    ) -> Llvm<'ctx> {
        let name = if lanes_of(pointer.get_type()).is_some() { "masked.gather" } else { "masked.load" };
        let otherwise = self.as_stored(otherwise, layout);
        let call =
            self.b.intrinsic(name, &[otherwise.get_type(), pointer.get_type()], &[pointer, mask, otherwise]);
        self.align_argument(call, 0, layout);
        self.as_value(result_of(call), layout)
    }

    fn write_masked(&self, value: Llvm<'ctx>, Address { pointer, layout }: Address<'ctx>, mask: Llvm<'ctx>) {
        let name = if lanes_of(pointer.get_type()).is_some() { "masked.scatter" } else { "masked.store" };
        let value = self.as_stored(value, layout);
        let call = self.b.intrinsic(name, &[value.get_type(), pointer.get_type()], &[value, pointer, mask]);
        self.align_argument(call, 1, layout);
    }

    fn align_argument(&self, call: CallSiteValue<'ctx>, position: u32, layout: Layout<'ctx>) {
        call.add_attribute(
            AttributeLoc::Param(position),
            attribute(self.b.context, "align", layout.alignment.into()),
        );
    }
}
