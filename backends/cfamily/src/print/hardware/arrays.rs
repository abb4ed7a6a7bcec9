//! Buffers as arrays. One of constant shape keeps its axes, so that a partition can name them.

use super::super::Printer;
use super::super::storage::Buffer;
use crate::flavour::Space;
use itertools::Itertools;
use terrace_analysis::is_top;
use terrace_dialects::func::attrs_of_parameter;
use terrace_dialects::hls::{Port, Protocol};
use terrace_dialects::rt;
use terrace_dialects::tir::{Alloc, BufferType, Load, View, constant_length, storage_of};
use terrace_ir::{Body, Expr, Result, Value, bail, ensure};

/// No chip comes near this, and simulation keeps arrays on stacks.
const MAX_ARRAY_BYTES: usize = 1 << 30;

/// The bytes that simulation takes for an element of this many bits.
fn simulated_bytes(bits: u32) -> usize {
    bits.div_ceil(8).next_power_of_two() as usize
}

/// Whether the buffer shares its storage with one of another shape.
pub(super) fn is_viewed(ir: &Body, buffer: Value) -> bool {
    ir.defined_by::<View>(buffer).is_some() || ir.users(buffer).into_iter().any(|user| ir.is::<View>(user))
}

impl Printer<'_, '_> {
    /// Whether the buffer is an array of arrays, rather than one row or a pointer.
    pub(in crate::print) fn keeps_axes(&self, buffer: Value) -> bool {
        self.is_on_chip()
            && BufferType::of_value(self.ir, buffer).shape.len() > 1
            && constant_length(self.ir, buffer) > Some(0)
            && !is_viewed(self.ir, buffer)
    }

    /// `[3][16]`, for a buffer of constant shape.
    pub(in crate::print) fn axes(&self, buffer: Value) -> String {
        match self.keeps_axes(buffer) {
            true => {
                BufferType::of_value(self.ir, buffer).shape.iter().map(|size| format!("[{size}]")).join("")
            }
            false => format!("[{}]", constant_length(self.ir, buffer).expect("its shape is constant").max(1)),
        }
    }

    pub(in crate::print) fn subscripts(&mut self, indices: &[Expr]) -> String {
        indices.iter().map(|index| format!("[{}]", self.index(index))).join("")
    }

    /// Records that the parameter `name` is the buffer, and returns its declaration.
    pub(super) fn array_parameter(&mut self, buffer: Value, name: &str, is_written: bool) -> String {
        let pointer = self.pointer(buffer, name, is_written, Space::Global);
        match constant_length(self.ir, buffer).filter(|_| self.ir.defined_by::<View>(buffer).is_none()) {
            Some(_) => format!("{}{name}{}", pointer.trim_end_matches('*'), self.axes(buffer)),
            None => pointer + name,
        }
    }

    /// The type that an array of arrays decays to.
    pub(super) fn row_pointer(&mut self, buffer: Value) -> Option<String> {
        let axes = self.keeps_axes(buffer).then(|| self.axes(buffer))?;
        let Buffer { item, is_writable, .. } = self.buffers[&buffer];
        let (qualifier, rows) = (if is_writable { "" } else { "const " }, axes.split_once(']')?.1);
        Some(format!("{qualifier}{} (*){rows}", self.spell().ty(item)))
    }

    /// The buffer as an argument for a parameter that decays to `rows`, or else to a plain pointer.
    pub(super) fn array_argument(&mut self, buffer: Value, rows: Option<&str>) -> String {
        let (name, own) = (self.buffers[&buffer].name.clone(), self.row_pointer(buffer));
        if own.as_deref().map(|own| own.trim_start_matches("const "))
            == rows.map(|it| it.trim_start_matches("const "))
        {
            return name;
        }
        let rank = BufferType::of_value(self.ir, buffer).shape.len();
        let first = if own.is_some() { format!("&{name}{}", "[0]".repeat(rank)) } else { name };
        rows.map_or(first.clone(), |rows| format!("({rows}){first}"))
    }

    /// Whether the buffer is behind an `axis` port, or is whatever a caller passes.
    pub(super) fn may_be_queue(&mut self, buffer: Value) -> bool {
        let (ir, storage) = (self.ir, storage_of(self.ir, buffer));
        let Some(attrs) = attrs_of_parameter(ir, storage) else { return false };
        match Port::among(attrs) {
            Some(port) => port.protocol == Protocol::Stream,
            None => !ir.is_public(ir.root()) && !is_top(ir, self.unit.design().symbols),
        }
    }

    /// A read inside `?:` or `&&` might not happen, and would leave its item in the queue.
    pub(super) fn load_now(&mut self, load: Load) {
        let term = self.load(load);
        self.give_name(load.result(self.ir), &term);
    }

    pub(super) fn declare_array(&mut self, alloc: Alloc) -> Result<()> {
        let (ir, buffer) = (self.ir, alloc.buffer(self.ir));
        let (BufferType { shape, element, .. }, loc) = (BufferType::of_value(ir, buffer), ir.loc(alloc));
        let (item, name) = (self.spell().stored(element), self.name(buffer, "temporary"));
        let (ty, shown) = (self.spell().ty(item), ir.show(&buffer));
        if self.is_on_chip() {
            let Some(length) = constant_length(ir, buffer) else {
                bail!(
                    loc,
                    "expected a constant size for the on-chip temporary {shown}, found [{}]; compute it inside the \
                     loops that use it (`sched.compute_at`, `sched.compute_inline`), stream it \
                     (`sched.stream`), give it a constant shape, or make it a parameter or a result",
                    shape.iter().map(|extent| ir.show(extent)).join(", ")
                );
            };
            let bytes = length.saturating_mul(simulated_bytes(item.bits()));
            ensure!(
                bytes <= MAX_ARRAY_BYTES,
                loc,
                "expected at most {MAX_ARRAY_BYTES} bytes in the on-chip temporary {shown}, found {bytes}"
            );
            self.unit.design().printed.array_bytes += bytes;
            self.out.definition(&name, format!("{ty} {name}{};", self.axes(buffer)));
        } else {
            let (owner, sizes) = (
                self.unit.names.claim(&format!("{name}_storage")),
                shape.iter().map(|it| self.index(it)).join(", "),
            );
            let place = crate::text::string_literal(&rt::literal(loc));
            self.out.definition(
                &owner,
                format!("const auto {owner} = terrace_sim::allocate<{ty}>({place}, {{{sizes}}});"),
            );
            self.out.definition(&name, format!("{ty} *{name} = {owner}.get();"));
        }
        self.buffers
            .insert(buffer, Buffer { name, item, is_writable: true, space: Space::Private, swizzle: None });
        self.buffer_directives(buffer, None);
        Ok(())
    }
}
