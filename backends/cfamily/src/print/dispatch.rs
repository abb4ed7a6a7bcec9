//! Host code that feeds and starts kernels, through the functions of the runtime's `device.h`.

use super::Printer;
use super::cores::mapped_copies;
use super::kernel::passed_as;
use crate::gpu::PROGRAM;
use crate::types::CType;
use itertools::Itertools;
use terrace_analysis::origin;
use terrace_dialects::func::Func;
use terrace_dialects::simt::{CopyBulk, DeviceAlloc, DeviceBufferType, Dispatch, Lend, Outdate};
use terrace_dialects::tir::{BufferType, Constant, storage_of};
use terrace_ir::{Body, Op, Result, bail};

impl Printer<'_, '_> {
    pub(super) fn device_buffer(&mut self, alloc: DeviceAlloc) {
        let (ir, buffer) = (self.ir, alloc.buffer(self.ir));
        let DeviceBufferType { shape, element } = DeviceBufferType::of(ir.ty(buffer)).expect("verified");
        let name = self.name(buffer, "on_device");
        let bytes = self.size_in_bytes(buffer, &name, &shape, CType::stored(element));
        let mark = alloc.twin(ir).map_or(String::new(), |twin| {
            let constness =
                if ir.defined_by::<Constant>(twin).is_some() { ", .is_constant = true" } else { "" };
            format!(", .has_twin = true, .twin = {}{constness}", self.buffers[&twin].name)
        });
        self.out.declaration(
            &name,
            format!("terrace_buffer {name} = {{.program = &{PROGRAM}, .bytes = {bytes}{mark}}};"),
        );
        self.frame.own(format!("terrace_release(&{name});"));
        self.device_buffers.insert(buffer, name);
    }

    pub(super) fn lend(&mut self, lend: Lend) {
        let (tensor, name) = (self.terms[&lend.tensor(self.ir)].clone(), self.unit.names.claim("loan"));
        let data = self.tensor_data(lend.tensor(self.ir));
        self.out.declaration(&name, format!("terrace_loan {name} = {{.data = {data}}};"));
        self.fail_if(
            &format!("terrace_lend(&{name}, {tensor}->device_type, {tensor}->device_id) != 0"),
            None,
        );
        self.frame.own(format!("terrace_end_loan(&{name});"));
    }

    /// The operand from which the runtime describes the source of a bulk copy.
    fn map_operand(&mut self, dispatch: Dispatch, kernel: &Body, copy: CopyBulk) -> Result<String> {
        let (source, parameters) =
            (copy.source(kernel), Func::of(kernel).expect("a function").parameters(kernel));
        let position = parameters.iter().position(|&parameter| parameter == storage_of(kernel, source));
        let Some(position) = position.filter(|_| origin(kernel, source).is(0)) else {
            bail!(
                kernel.loc(copy),
                "expected a whole buffer for a bulk copy, found {}",
                kernel.show(&source)
            );
        };
        let BufferType { shape, element, .. } = BufferType::of_value(kernel, source);
        // A kernel's extents have the names that they have in its caller.
        let extents = shape.iter().map(|extent| self.index(extent)).join(", ");
        let (buffer, sides) =
            (&self.device_buffers[&dispatch.arguments(self.ir)[position]], copy.extents(kernel));
        let (size, rank, sides) = (CType::stored(element).bytes(), shape.len(), sides.iter().join(", "));
        Ok(format!(
            "{{TERRACE_BOX, &(terrace_box){{&{buffer}, {size}, {rank}, {{{extents}}}, {{{sides}}}}}}}"
        ))
    }

    pub(super) fn outdate(&mut self, outdate: Outdate) {
        let name = &self.device_buffers[&outdate.device(self.ir)];
        self.out.line(format!("{name}.state = TERRACE_HOST_NEWER;"));
    }

    /// `simt.upload` or `simt.download`.
    pub(super) fn copy(&mut self, op: Op, function: &str) {
        let &[host, device] = self.ir.operands(op) else { unreachable!("verified to have two operands") };
        self.finish_reads();
        let (host, device) = (&self.buffers[&host].name, &self.device_buffers[&device]);
        self.fail_if(&format!("{function}(&{device}, {host}) != 0"), None);
    }

    pub(super) fn dispatch(&mut self, dispatch: Dispatch) -> Result<()> {
        let (ir, kernel) = (self.ir, dispatch.kernel(self.ir));
        let (number, body, written) = self.unit.device_kernels[&kernel].clone();
        let operand = |(&value, is_written)| {
            if let Some(name) = self.device_buffers.get(&value) {
                return format!("{{TERRACE_{}, &{name}}}", if is_written { "WRITTEN" } else { "READ" });
            }
            let (term, passed) = (self.canonical(value), passed_as(ir.ty(value)));
            let kind =
                if ir.ty(value).is_index() { "TERRACE_INDEX".into() } else { passed.bytes().to_string() };
            format!("{{{kind}, &({}){{{term}}}}}", self.spell().ty(passed))
        };
        let mut operands = dispatch.arguments(ir).iter().zip(written).map(operand).collect_vec();
        for copy in mapped_copies(body) {
            operands.push(self.map_operand(dispatch, body, copy)?);
        }
        let list = if operands.is_empty() {
            "NULL".into()
        } else {
            format!("(terrace_operand[]){{{}}}", operands.join(", "))
        };
        let blocks = dispatch.blocks(ir).iter().map(|count| self.index(count)).join(", ");
        let (narrow, count) = (self.term(dispatch.narrow(ir)), operands.len());
        self.finish_reads();
        self.out.line(crate::text::comment(&kernel.to_string()));
        let call = format!(
            "terrace_dispatch(&{PROGRAM}, {number}, {narrow}, (int64_t[]){{{blocks}}}, {count}, {list})"
        );
        self.fail_if(&format!("{call} != 0"), None);
        Ok(())
    }
}
