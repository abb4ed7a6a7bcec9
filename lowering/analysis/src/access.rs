//! The reads and writes that ops perform.

use crate::Facts;
use terrace_dialects::external::Role;
use terrace_dialects::{Shaped, arith, hls, simt, te, tir};
use terrace_ir::{Atom, Body, Cond, Expr, Op, Traits, Value, ValueDef};

/// An expression past this many atoms is left unresolved, since chains of them can double.
const MAX_RESOLVED_SIZE: usize = 200;
const MAX_RESOLVED_DEPTH: u32 = 12;

/// One op's read or write of one buffer or tensor.
#[derive(Clone, Debug)]
pub struct Access {
    /// The op that performs it.
    pub op: Op,
    /// What it touches, or `None` for the world outside the program.
    pub buffer: Option<Value>,
    /// The first element, resolved; `None` if it may be any.
    pub indices: Option<Vec<Expr>>,
    /// How many elements it may touch along the last axis.
    pub lanes: i64,
    /// The op's own conditions, resolved.
    pub guard: Vec<Cond>,
    /// Whether it may write.
    pub writes: bool,
}

/// Rewrites an expression in terms of loop variables, extents and values computed from data: block
/// variables give way to their bindings, and constants and index arithmetic to what they compute.
pub fn resolve(ir: &Body, expr: &Expr) -> Expr {
    resolve_to_depth(ir, expr, MAX_RESOLVED_DEPTH)
}

fn resolve_to_depth(ir: &Body, expr: &Expr, depth: u32) -> Expr {
    let definition = |value: Value| match ir.def(value) {
        ValueDef::Argument(block, position) => {
            let stage = ir.cast::<tir::Block>(ir.owner(block)?)?;
            Some(resolve_to_depth(ir, &stage.axes(ir)[position as usize].binding, depth))
        }
        ValueDef::Result(op, _) => {
            let computed = tir::known_index(ir, value).or_else(|| match *ir.operands(op) {
                [a, b] if ir.is::<arith::AddI>(op) => Some(Expr::from(a) + b),
                [a, b] if ir.is::<arith::SubI>(op) => Some(Expr::from(a) - b),
                [a, b] if ir.is::<arith::MulI>(op) => Some(Expr::from(a) * b),
                _ => None,
            });
            let resolved = resolve_to_depth(ir, &computed?, depth.checked_sub(1)?);
            (resolved.size(MAX_RESOLVED_SIZE) < MAX_RESOLVED_SIZE).then_some(resolved)
        }
    };
    let is_loop_variable = |value| tir::For::of_variable(ir, value).is_some();
    if expr.any_atom(&mut |atom| matches!(atom, Atom::Var(value) if !is_loop_variable(*value))) {
        expr.substitute(definition)
    } else {
        expr.clone()
    }
}

/// The row-major position in its storage at which a buffer starts, resolved.
pub fn origin(ir: &Body, buffer: Value) -> Expr {
    let view_of = |buffer| ir.defined_by::<tir::View>(buffer);
    let views = std::iter::successors(view_of(buffer), |view| view_of(view.source(ir)));
    views.fold(0.into(), |sum, view| sum + resolve(ir, &view.offset(ir)))
}

/// The accesses of an op and of all inside it, in the order of the text. An op that is not
/// understood touches all of every buffer that it is given, and the outside world if it writes.
/// Streams are part of that world: their transfers keep their order, and meet no access to a buffer.
pub fn accesses(ir: &Body, top: Op) -> Vec<Access> {
    let mut found = Vec::new();
    ir.pre_order(top).for_each(|op| own_accesses(ir, op, &mut found));
    found
}

fn own_accesses(ir: &Body, op: Op, found: &mut Vec<Access>) {
    let whole = |buffer, writes| Access { op, buffer, indices: None, lanes: 1, guard: Vec::new(), writes };
    let element = |buffer, indices: Vec<Expr>, guard: Vec<Cond>, writes| Access {
        indices: Some(indices.iter().map(|index| resolve(ir, index)).collect()),
        guard: guard.iter().map(|cond| cond.map(|expr| resolve(ir, expr))).collect(),
        ..whole(Some(buffer), writes)
    };
    let lanes = |vector: Value| ir.ty(vector).lanes().unwrap_or(1) as i64;
    if ir.has(op, Traits::PURE)
        || ir.has(op, Traits::RECURSIVE)
        || ir.is::<tir::Prefetch>(op)
        || ir.is::<tir::Assert>(op)
        || hls::is_directive(ir, op)
    {
    } else if let Some(load) = ir.cast::<tir::Load>(op) {
        found.push(element(load.buffer(ir), load.indices(ir), load.guard(ir), false));
    } else if let Some(store) = ir.cast::<tir::Store>(op) {
        found.push(element(store.buffer(ir), store.indices(ir), Vec::new(), true));
    } else if let Some(read) = ir.cast::<te::Read>(op) {
        found.push(element(read.tensor(ir), read.indices(ir), read.guard(ir), false));
    } else if let Some(load) = ir.cast::<tir::VLoad>(op) {
        found.push(Access {
            lanes: lanes(load.result(ir)),
            ..element(load.buffer(ir), load.indices(ir), Vec::new(), false)
        });
    } else if let Some(store) = ir.cast::<tir::VStore>(op) {
        found.push(Access {
            lanes: lanes(store.value(ir)),
            ..element(store.buffer(ir), store.indices(ir), Vec::new(), true)
        });
    } else if let Some(written) = ir.interface::<dyn simt::WritesFirst>(op).map(|it| it.written()) {
        let buffers = ir.plain_operands(op).iter().enumerate();
        found.extend(buffers.map(|(position, &buffer)| whole(Some(buffer), position < written)));
    } else if let Some(arguments) = marked_arguments(ir, op) {
        let buffers = arguments.into_iter().filter(|&(_, value)| Shaped::of(ir.ty(value)).is_some());
        for (role, buffer) in buffers {
            found.extend((role != Role::Out).then(|| whole(Some(buffer), false)));
            found.extend(role.is_written().then(|| whole(Some(buffer), true)));
        }
        found.push(whole(None, true));
    } else {
        let effects = ir.effects(op);
        let buffers = ir.operands(op).iter().filter(|&&operand| Shaped::of(ir.ty(operand)).is_some());
        found.extend(
            buffers.filter(|_| effects.reads || effects.writes).map(|&b| whole(Some(b), effects.writes)),
        );
        found.extend((effects.writes && !ir.is::<tir::Scatter>(op)).then(|| whole(None, true)));
    }
}

fn marked_arguments(ir: &Body, op: Op) -> Option<Vec<(Role, Value)>> {
    let external = ir.cast::<tir::Extern>(op).map(|call| call.arguments(ir));
    external.or_else(|| Some(ir.cast::<hls::Ip>(op)?.arguments(ir)))
}

impl Access {
    /// The parameter, allocation or constant that it touches, looking through views.
    pub fn storage(&self, ir: &Body) -> Option<Value> {
        self.buffer.map(|buffer| tir::storage_of(ir, buffer))
    }

    /// The row-major position of its first element in the storage, with the conditions under which
    /// some lane of it lies inside the buffer.
    pub(crate) fn place_in_storage(&self, ir: &Body) -> Option<(Expr, Vec<Cond>)> {
        let (buffer, indices) = (self.buffer?, self.indices.as_ref()?);
        let shaped = Shaped::of(ir.ty(buffer))?;
        let inside = indices.iter().zip(&shaped.shape).enumerate().flat_map(|(axis, (index, extent))| {
            [Cond::ge(index + self.reach(axis), 0), Cond::lt(index, extent)]
        });
        Some((origin(ir, buffer) + shaped.position(indices), inside.collect()))
    }

    /// How far along an axis its last lane lies from its first.
    pub(crate) fn reach(&self, axis: usize) -> i64 {
        if self.indices.as_ref().is_some_and(|indices| axis + 1 == indices.len()) {
            self.lanes - 1
        } else {
            0
        }
    }

    /// Whether all that it touches provably lies inside a whole buffer, whatever the data.
    pub fn is_in_range(&self, ir: &Body) -> bool {
        let whole = self.buffer.filter(|_| self.buffer == self.storage(ir));
        let (Some(shaped), Some(indices)) = (whole.and_then(|it| Shaped::of(ir.ty(it))), &self.indices)
        else {
            return false;
        };
        let facts = Facts::at(ir, self.op).with(&self.guard);
        indices.iter().zip(&shaped.shape).enumerate().all(|(axis, (index, extent))| {
            facts.proves(&Cond::ge(index, 0)) && facts.proves(&Cond::lt(index + self.reach(axis), extent))
        })
    }

    /// The innermost `tir.block` that holds it.
    pub fn block(&self, ir: &Body) -> Option<tir::Block> {
        ir.enclosing(self.op)
    }

    /// Whether it belongs to a `tir.init`.
    pub fn is_in_init(&self, ir: &Body) -> bool {
        ir.enclosing::<tir::Init>(self.op).is_some()
    }

    /// As in `"blur" reads %x[%i + 1]`.
    pub fn describe(&self, ir: &Body) -> String {
        let who =
            self.block(ir).map_or_else(|| format!("`{}`", ir.name(self.op)), |b| format!("{:?}", b.name(ir)));
        if let Some(hls::Transfer { stream, writes, .. }) = hls::Transfer::of(ir, self.op) {
            return format!(
                "{who} {} the stream {}",
                if writes { "writes" } else { "reads" },
                ir.show(&stream)
            );
        }
        let verb = if self.writes { "writes" } else { "reads" };
        match (self.buffer, &self.indices) {
            (Some(buffer), Some(indices)) => {
                format!("{who} {verb} {}[{}]", ir.show(&buffer), ir.show(indices))
            }
            (Some(buffer), None) => format!("{who} {verb} any of {}", ir.show(&buffer)),
            (None, _) => format!("{who} may have any effect"),
        }
    }
}
