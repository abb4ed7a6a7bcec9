//! Primitives that add a directive, and change nothing else.

use super::parameter_position;
use crate::nest::check_serial;
use crate::{BufferName, LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Name, Op, Result, Validate, Value, Verify, bail, ensure, error, interface, op};
use terrace_analysis::{Facts, accesses, footprint};
use terrace_dialects::hls::{self, MemoryKind, PORT_ATTR, PartitionKind, Protocol, Resource};
use terrace_dialects::sched::{HANDLE, r#loop};
use terrace_dialects::tir::{self, BufferType, For};

/// Asks hardware to start an iteration every `interval` cycles, which unrolls the loops inside.
#[op("sched.pipeline", format = "$target {interval $interval}")]
pub struct Pipeline {
    #[operand(type = r#loop())]
    target: Value,
    #[attr(default = 1i64)]
    interval: i64,
}

#[interface]
impl Primitive for Pipeline {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, interval) = (step.get_loop(self.target(step.text)), self.interval(step.text));
        let (ir, name) = (&*step.ir, step.show(each));
        check_serial(step, each)?;
        ensure!(interval >= 1, step.loc, "expected an interval of at least 1, found {interval}");
        let related =
            ir.ancestors(each.op()).chain(ir.pre_order(each.op())).filter_map(|op| ir.cast::<For>(op));
        if let Some(other) = { related }.find(|other| other.interval(ir).is_some()) {
            return Err(
                step.refuse(format!("{} in the same nest is already pipelined", step.show(other)), other)
            );
        }
        if let Some(inner) = terrace_analysis::pipeline_obstacle(ir, each) {
            let message =
                format!("cannot pipeline {name}: {} inside it cannot be unrolled", step.show(inner));
            return Err(step.refuse(message, inner));
        }
        each.set_interval(step.ir, Some(interval));
        // A warning about the interval belongs at the line that asked for it.
        if step.loc != step.text.loc(step.text.root()) {
            step.ir.set_loc(each.op(), step.loc);
        }
        Ok(Vec::new())
    }
}

/// Asks hardware for `factor` copies of a loop's body. The extent need not be a multiple of it.
#[op("sched.partial_unroll", format = "$target by $factor")]
pub struct PartialUnroll {
    #[operand(type = r#loop())]
    target: Value,
    #[attr]
    factor: i64,
}

#[interface]
impl Primitive for PartialUnroll {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, factor) = (step.get_loop(self.target(step.text)), self.factor(step.text));
        check_serial(step, each)?;
        ensure!(factor >= 1, step.loc, "expected a factor of at least 1, found {factor}");
        if let Some(old) = each.unroll_factor(step.ir) {
            return Err(step.refuse(format!("{} is already unrolled by {old}", step.show(each)), each));
        }
        each.set_unroll_factor(step.ir, Some(factor));
        Ok(Vec::new())
    }
}

/// A builder at the place for a directive on a buffer.
fn directed<'a>(step: &'a mut Step<'_>, buffer: Value) -> Result<Builder<'a>> {
    let ir = &*step.ir;
    let place = match ir.defining_op(buffer) {
        Some(op) if ir.is::<tir::Alloc>(op) || ir.is::<tir::Constant>(op) => terrace::Place::After(op),
        Some(op) => {
            return Err(step.refuse(format!("expected a whole buffer, found {}", ir.show(&buffer)), op));
        }
        None => terrace::Place::Start(ir.entry().expect("a function that is scheduled has a body")),
    };
    Ok(Builder::new(step.ir, place, step.loc))
}

/// Spreads one of the buffers of a block or loop over several memories.
///
/// ```mlir
/// sched.partition %conv, "weights" cyclic 4 axis 1
/// ```
#[op("sched.partition", format = "$user, $buffer $kind {$factor} {axis $axis}")]
pub struct Partition {
    #[operand(is = HANDLE)]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    kind: PartitionKind,
    #[attr]
    factor: Option<i64>,
    /// Without one, every axis is partitioned.
    #[attr]
    axis: Option<i64>,
}

#[interface]
impl Primitive for Partition {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let text = step.text;
        let (kind, axis) = (self.kind(text), self.axis(text));
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        let (ir, name) = (&*step.ir, step.ir.show(&buffer));
        let overlaps = |old: &hls::Partition| old.axis(ir).zip(axis).is_none_or(|(old, new)| old == new);
        if let Some(old) = ir.users(buffer).into_iter().filter_map(|op| ir.cast(op)).find(overlaps) {
            return Err(step.refuse(format!("{name} is already partitioned along that axis"), old));
        }
        if kind != PartitionKind::Cyclic {
            check_bounded(step, buffer, axis, kind)?;
        }
        let builder = &mut directed(step, buffer)?;
        let directive = hls::Partition::build(builder, buffer, kind);
        directive.set_factor(builder, self.factor(text));
        directive.set_axis(builder, axis);
        directive.verify(builder).map(|()| Vec::new())
    }
}

/// The size must be known, at the latest once a temporary has been shrunk to the region in use.
fn check_bounded(step: &Step<'_>, buffer: Value, axis: Option<i64>, kind: PartitionKind) -> Result<()> {
    let ir = &*step.ir;
    let scope = ir.defining_block(buffer).expect("it is in the function");
    let mut uses = accesses(ir, ir.root());
    uses.retain(|access| access.buffer == Some(buffer));
    let (facts, spans) = (Facts::within(ir, scope), footprint(ir, buffer, &uses, scope));
    for (position, (size, span)) in BufferType::of_value(ir, buffer).shape.iter().zip(spans).enumerate() {
        let shrinks = ir.defined_by::<tir::Alloc>(buffer).is_some()
            && span.size(&facts).is_some_and(|size| size.as_constant().is_some());
        if axis.is_none_or(|axis| axis == position as i64) && size.as_constant().is_none() && !shrinks {
            let name = ir.show(&buffer);
            bail!(
                step.loc,
                "expected a constant size for a `{kind}` partition, but axis {position} of {name} has {size}"
            );
        }
    }
    Ok(())
}

/// Chooses the kind of memory that holds a buffer: `sched.memory %conv, "weights" rom_2p in bram`.
#[op("sched.memory", format = "$user, $buffer $kind {in $resource}")]
pub struct Memory {
    #[operand(is = HANDLE)]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    kind: MemoryKind,
    #[attr(default = Resource::Auto)]
    resource: Resource,
}

#[interface]
impl Primitive for Memory {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (text, kind) = (step.text, self.kind(step.text));
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        let (ir, name) = (&*step.ir, step.ir.show(&buffer));
        if let Some(old) = ir.users(buffer).into_iter().find(|&op| ir.is::<hls::Memory>(op)) {
            return Err(step.refuse(format!("{name} already has a kind of memory"), old));
        }
        let all = if kind.is_read_only() { accesses(ir, ir.root()) } else { Vec::new() };
        if let Some(write) = all.iter().find(|access| access.writes && access.storage(ir) == Some(buffer)) {
            return Err(
                step.refuse(format!("a `{kind}` cannot be written, but {}", write.describe(ir)), write.op)
            );
        }
        let builder = &mut directed(step, buffer)?;
        hls::Memory::build(builder, buffer, kind).set_resource(builder, self.resource(text));
        Ok(Vec::new())
    }
}

/// Chooses the bus behind a parameter or result: `sched.port %load, "x" m_axi bundle "gmem1"`.
#[op("sched.port", format = "$user, $buffer $protocol {bundle $bundle}")]
pub struct Port {
    #[operand(is = HANDLE)]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    protocol: Protocol,
    #[attr]
    bundle: Option<Name>,
}

#[interface]
impl Primitive for Port {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let text = step.text;
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        let (function, position) = parameter_position(step, buffer)?;
        let port =
            hls::Port { protocol: self.protocol(text), bundle: self.bundle(text).unwrap_or("".into()) };
        port.validate().map_err(|reason| error!(step.loc, "{reason}"))?;
        let ty = BufferType::of_value(step.ir, buffer);
        ensure!(
            port.protocol != Protocol::Lite || ty.shape.iter().all(|size| size.as_constant().is_some()),
            step.loc,
            "expected a constant shape for the `s_axilite` port {}, found {}",
            step.ir.show(&buffer),
            step.ir.ty(buffer)
        );
        let is_free = function.parameter_attrs(step.ir, position).get(PORT_ATTR).is_none();
        ensure!(is_free, step.loc, "{} already has a port", step.ir.show(&buffer));
        function.set_parameter_attr(step.ir, position, PORT_ATTR, Some(port.clone().into()));
        step.design.ports.insert(buffer, port);
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.pipeline`
    pub fn pipeline(&mut self, target: LoopHandle, interval: i64) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Pipeline::build(b, target.0);
            op.set_interval(b, interval);
            op
        };
        self.run(build).map(drop)
    }

    /// `sched.partial_unroll`
    pub fn partial_unroll(&mut self, target: LoopHandle, factor: i64) -> Result<()> {
        self.run(|b| PartialUnroll::build(b, target.0, factor)).map(drop)
    }

    /// `sched.partition`
    pub fn partition(
        &mut self,
        user: impl Into<Value>,
        buffer: BufferName,
        kind: PartitionKind,
        factor: Option<i64>,
        axis: Option<i64>,
    ) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Partition::build(b, user.into(), buffer, kind);
            op.set_factor(b, factor);
            op.set_axis(b, axis);
            op
        };
        self.run(build).map(drop)
    }

    /// `sched.memory`
    pub fn memory(
        &mut self,
        user: impl Into<Value>,
        buffer: BufferName,
        kind: MemoryKind,
        resource: Resource,
    ) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Memory::build(b, user.into(), buffer, kind);
            op.set_resource(b, resource);
            op
        };
        self.run(build).map(drop)
    }

    /// `sched.port`
    pub fn port(
        &mut self,
        user: impl Into<Value>,
        buffer: BufferName,
        protocol: Protocol,
        bundle: Option<Name>,
    ) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Port::build(b, user.into(), buffer, protocol);
            op.set_bundle(b, bundle);
            op
        };
        self.run(build).map(drop)
    }
}
