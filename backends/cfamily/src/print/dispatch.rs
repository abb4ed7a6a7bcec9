//! Host code that feeds and starts kernels, through the functions of the runtime's `device.h`.

use super::Printer;
use super::kernel::passed_as;
use crate::gpu::PROGRAM;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::simt::{DeviceAlloc, DeviceBufferType, Dispatch, Outdate};
use terrace_ir::Op;

impl Printer<'_, '_> {
    pub(super) fn device_buffer(&mut self, alloc: DeviceAlloc) {
        let (ir, buffer) = (self.ir, alloc.buffer(self.ir));
        let DeviceBufferType { shape, element } = DeviceBufferType::of(ir.ty(buffer)).expect("verified");
        let name = self.name(buffer, "on_device");
        let bytes = self.size_in_bytes(buffer, &name, &shape, CType::stored(element));
        let mark = if alloc.temporary(ir) { ", .is_temporary = true" } else { "" };
        self.out.declaration(
            &name,
            format!("terrace_buffer {name} = {{.program = &{PROGRAM}, .bytes = {bytes}{mark}}};"),
        );
        self.frame.own(format!("terrace_release(&{name});"));
        self.device_buffers.insert(buffer, name);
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

    pub(super) fn dispatch(&mut self, dispatch: Dispatch) {
        let (ir, kernel) = (self.ir, dispatch.kernel(self.ir));
        let (number, written) = self.unit.device_kernels[&kernel].clone();
        let operand = |(&value, is_written)| {
            if let Some(name) = self.device_buffers.get(&value) {
                return format!("{{TERRACE_{}, &{name}}}", if is_written { "WRITTEN" } else { "READ" });
            }
            let (term, passed) = (self.canonical(value), passed_as(ir.ty(value)));
            let kind =
                if ir.ty(value).is_index() { "TERRACE_INDEX".into() } else { passed.bytes().to_string() };
            format!("{{{kind}, &({}){{{term}}}}}", self.spell().ty(passed))
        };
        let operands = dispatch.arguments(ir).iter().zip(written).map(operand).collect_vec();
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
    }
}
