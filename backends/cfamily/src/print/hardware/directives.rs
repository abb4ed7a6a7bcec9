//! Pragmas. A directive that none can say is a warning at its line.

use super::super::Printer;
use super::arrays::is_viewed;
use itertools::Itertools;
use terrace_dialects::hls::{self, Memory, Partition, Port, Protocol, Resource};
use terrace_dialects::tir::{BufferType, For, LoopKind, View, constant_length};
use terrace_ir::{Op, Result, Value, ensure};

const ON_HOST: &str = "it is in code that runs on the host";

/// How a parameter of a top function meets the rest of the system.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::print) enum Outside {
    Bus(Protocol),
    /// The ports of a memory that lies outside.
    Memory,
}

impl Printer<'_, '_> {
    pub(super) fn pragma(&mut self, text: &str) {
        self.out.line(format!("#pragma HLS {text}"));
    }

    fn ignore(&mut self, op: Op, what: &str, reason: &str) {
        self.warn(self.ir.loc(op), format!("the hls target ignores {what}: {reason}"));
    }

    /// The name under which Vitis reports a loop. Other languages get none.
    pub(in crate::print) fn loop_label(&mut self, variable: &str) -> String {
        if self.is_on_chip() {
            self.wiring.labels.claim(&format!("{variable}_loop")) + ": "
        } else {
            String::new()
        }
    }

    /// The first lines of a loop's body.
    pub(in crate::print) fn loop_directives(&mut self, each: For) -> Result<()> {
        let (ir, kind) = (self.ir, each.kind(self.ir));
        let (variable, is_counted) =
            (ir.show(&each.variable(ir)), |it: &For| it.extent(ir).as_constant().is_some());
        if !self.is_on_chip() {
            if each.has_directive(ir) {
                self.ignore(each.op(), &format!("the directive of {variable}"), ON_HOST);
            }
            return Ok(());
        }
        if let Some(interval) = each.interval(ir) {
            self.pragma(&format!("PIPELINE II={interval}"));
            if let Some(inner) =
                ir.all::<For>(each.op()).into_iter().find(|it| *it != each && !is_counted(it))
            {
                let (inner, extent) = (ir.show(&inner.variable(ir)), ir.show(&inner.extent(ir)));
                let reason = format!("it must unroll {inner}, whose extent {extent} is not constant");
                self.warn(ir.loc(each), format!("synthesis cannot pipeline {variable}: {reason}"));
            }
        }
        if let Some(factor) = each.unroll_factor(ir) {
            self.pragma(&format!("UNROLL factor={factor}"));
        }
        match kind {
            LoopKind::Vector | LoopKind::Unroll => {
                let extent = ir.show(&each.extent(ir));
                ensure!(
                    is_counted(&each),
                    ir.loc(each),
                    "expected a constant extent for the {kind} loop {variable}, found {extent}"
                );
                self.pragma("UNROLL");
            }
            LoopKind::Parallel => {
                self.ignore(
                    each.op(),
                    &format!("`parallel` on {variable}"),
                    "hardware has no threads; unroll or pipeline it",
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// A view has no declaration for its directive to follow.
    pub(super) fn check_directive_of_view(&mut self, op: Op) {
        let (ir, buffer) = (self.ir, self.ir.operands(op)[0]);
        if ir.defined_by::<View>(buffer).is_some() {
            let what = format!("`{}` on {}", ir.name(op), ir.show(&buffer));
            self.ignore(op, &what, "it is a view; name the buffer that it views");
        }
    }

    /// The interface of a parameter of a top function, unless that is a memory's.
    pub(super) fn port_pragma(
        &mut self,
        value: Option<Value>,
        name: &str,
        port: Option<Port>,
    ) -> Result<Outside> {
        let (ir, buffer) = (self.ir, value.filter(|&value| BufferType::is(self.ir.ty(value))));
        let is_sized = buffer.is_none_or(|buffer| constant_length(ir, buffer).is_some());
        let has_directive = |buffer| ir.users(buffer).into_iter().any(|user| hls::is_directive(ir, user));
        let Port { protocol, bundle } = match (port, buffer) {
            (Some(port), _) => port,
            (None, Some(buffer)) if is_sized && has_directive(buffer) => return Ok(Outside::Memory),
            // Stages can reach memory side by side only through buses of their own.
            (None, Some(_)) => Port { protocol: Protocol::Master, bundle: format!("gmem_{name}").into() },
            (None, None) => Port { protocol: Protocol::Lite, bundle: "".into() },
        };
        if let Some(buffer) = buffer.filter(|_| protocol == Protocol::Lite) {
            let (shown, ty) = (ir.show(&buffer), ir.ty(buffer));
            ensure!(
                is_sized,
                ir.value_loc(buffer),
                "expected a constant shape for the `s_axilite` port {shown}, found {ty}"
            );
        }
        let offset = if protocol == Protocol::Master { " offset=slave" } else { "" };
        let bundle = if bundle.is_empty() { String::new() } else { format!(" bundle={bundle}") };
        self.pragma(&format!("INTERFACE mode={protocol} port={name}{offset}{bundle}"));
        Ok(Outside::Bus(protocol))
    }

    /// The lines after a buffer's declaration.
    pub(in crate::print) fn buffer_directives(&mut self, buffer: Value, outside: Option<Outside>) {
        let ir = self.ir;
        let directives = ir.users(buffer).into_iter().filter(|&op| hls::is_directive(ir, op));
        for op in directives.sorted_by_key(|&op| ir.loc(op).span().map(|(_, range)| range.start)) {
            match self.directive(op, buffer, outside) {
                Ok(text) => self.pragma(&text),
                Err(reason) => {
                    self.ignore(op, &format!("`{}` on {}", ir.name(op), ir.show(&buffer)), &reason)
                }
            }
        }
    }

    /// The pragma, or the reason why there is none.
    fn directive(&self, op: Op, buffer: Value, outside: Option<Outside>) -> Result<String, String> {
        let (ir, name) = (self.ir, self.buffers[&buffer].name.clone());
        if !self.is_on_chip() {
            return Err(ON_HOST.into());
        }
        if let Some(Outside::Bus(protocol @ (Protocol::Master | Protocol::Stream))) = outside {
            return Err(format!("it lies behind an `{protocol}` port; copy it to a temporary"));
        }
        constant_length(ir, buffer).ok_or("its shape is not constant")?;
        if let Some(partition) = ir.cast::<Partition>(op) {
            let is_flattened = is_viewed(ir, buffer) && BufferType::of_value(ir, buffer).shape.len() > 1;
            if is_flattened && (partition.axis(ir).is_some() || partition.factor(ir).is_some()) {
                return Err("a view of it takes its axes away".into());
            }
            let factor = partition.factor(ir).map(|factor| format!(" factor={factor}")).unwrap_or_default();
            let (kind, axis) = (partition.kind(ir), partition.axis(ir).map_or(0, |axis| axis + 1));
            return Ok(format!("ARRAY_PARTITION variable={name} type={kind}{factor} dim={axis}"));
        }
        let memory: Memory = self.typed(op);
        let (kind, resource) = (memory.kind(ir), memory.resource(ir));
        match (outside, resource) {
            (Some(Outside::Memory), Resource::Auto) => {
                Ok(format!("INTERFACE mode=ap_memory port={name} storage_type={kind}"))
            }
            _ if ir.defining_op(buffer).is_none() => {
                Err("it is a parameter, whose memory is built by the caller".into())
            }
            (_, Resource::Auto) => Ok(format!("BIND_STORAGE variable={name} type={kind}")),
            _ => Ok(format!("BIND_STORAGE variable={name} type={kind} impl={resource}")),
        }
    }
}
