//! Vectors in a launch. A GPU's thread computes on scalars, and gains from a vector by moving it in
//! one access.

mod memory;

use itertools::Itertools;
use terrace_dialects::arith::{self, AddF, AddI, AndI, CmpI, DivF, MulF, MulI, SubF, SubI};
use terrace_dialects::math::Fma;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{
    Broadcast, Extract, Holds, If, Pack, Ramp, Reduce, Shuffle, Yield, index_value, known_index,
};
use terrace_ir::{Body, Builder, Cond, Expr, Map, Op, Place, Result, Traits, Type, Value, bail};
use terrace_rewrite::{PassContext, pass};
use terrace_target::Kind;

pass! {
    /// Replaces the vector ops in each `simt.launch` by scalar ones. What remains is unmasked accesses
    /// of up to 16 bytes, marked `simt.aligned` where that is proved, and for OpenCL plain arithmetic
    /// on two or four f32. A masked access becomes a whole one for when every lane is on.
    pub static SPLIT_LANES = Function("split-lanes", split_lanes)
}

pass! {
    /// Replaces every vector op of a function by scalar ones, for hardware.
    pub static SCALARIZE = Function("scalarize", |ir, _| split_within(ir, &[ir.root()], false))
}

/// The most that one access moves.
const ACCESS_BYTES: usize = 16;
/// Larger constants are data, on which arithmetic may wrap.
const MAX_INDEX_CONSTANT: u64 = 1 << 40;

struct Splitter {
    /// A launch, or a whole function, which keeps no vector.
    scope: Op,
    /// Whether the language computes with short vectors of f32.
    has_float_vectors: bool,
    /// The lanes of each vector that has been taken apart, which stand where it is defined.
    lanes: Map<Value, Vec<Value>>,
}

fn split_lanes(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let has_float_vectors = context.target()?.kind() == Kind::OpenCl;
    let launches = ir.all::<Launch>(ir.root()).into_iter().map(|launch| launch.op()).collect_vec();
    split_within(ir, &launches, has_float_vectors)
}

fn split_within(ir: &mut Body, scopes: &[Op], has_float_vectors: bool) -> Result<()> {
    for &scope in scopes {
        let mut splitter = Splitter { scope, has_float_vectors, lanes: Map::default() };
        for op in ir.post_order(scope) {
            let mut values = ir.operands(op).iter().chain(ir.results(op));
            if values.any(|&value| ir.ty(value).lanes().is_some()) && !ir.is::<Yield>(op) {
                splitter.split(&mut Builder::before(ir, op), op)?;
            }
        }
    }
    for op in ir.walk(ir.root()).into_iter().skip(1).rev().filter(|_| !scopes.is_empty()) {
        let is_unused = matches!(*ir.results(op), [value] if !ir.is_used(value));
        if is_unused && ir.has(op, Traits::PURE) {
            ir.erase(op);
        }
    }
    Ok(())
}

/// Cuts lanes into runs of a power of two, none longer than `longest`, as starts and lengths.
fn runs(lanes: usize, longest: usize) -> Vec<(usize, usize)> {
    let run_from = |start: usize| (start < lanes).then(|| (start, longest.min(1 << (lanes - start).ilog2())));
    std::iter::successors(run_from(0), |&(start, length)| run_from(start + length)).collect()
}

/// The expression that an index is, unless it comes from data.
fn expr_of(ir: &Body, value: Value) -> Option<Expr> {
    let is_counter = ir.ty(value).is_index() && ir.binding_op(value).is_some_and(|op| op != ir.root());
    let expr = if is_counter { value.into() } else { known_index(ir, value)? };
    (expr.constant_term().unsigned_abs() < MAX_INDEX_CONSTANT).then_some(expr)
}

/// The conditions that a truth stands for, if it is about indices.
fn conditions_of(ir: &Body, truth: Value) -> Option<Vec<Cond>> {
    match ir.constant(truth) {
        Some(constant) => Some(if constant.is_true() { Vec::new() } else { vec![Cond::lt(0, 0)] }),
        None => Some(ir.defined_by::<Holds>(truth)?.conditions(ir)),
    }
}

/// One lane of an op as an inline index or condition, which later steps can reason about.
fn as_index(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Option<Value> {
    let &[x, y] = operands else { return None };
    if b.is::<AndI>(op) && b.ty(x) == Type::bool() {
        let both = [conditions_of(b, x)?, conditions_of(b, y)?].concat();
        return Some(Holds::emit(b, &both));
    }
    let (x, y) = (expr_of(b, x)?, expr_of(b, y)?);
    if b.is::<AddI>(op) || b.is::<SubI>(op) {
        let sum = if b.is::<AddI>(op) { x + y } else { x - y };
        return Some(index_value(b, &sum));
    }
    let predicate = b.cast::<CmpI>(op)?.predicate(b);
    (!predicate.is_unsigned()).then(|| Holds::emit(b, &[predicate.on_indices(x, y)]))
}

fn extract_all(b: &mut Builder<'_>, vector: Value) -> Vec<Value> {
    let lanes = b.ty(vector).lanes();
    lanes.map_or(vec![vector], |lanes| (0..lanes as i64).map(|lane| Extract::emit(b, vector, lane)).collect())
}

impl Splitter {
    fn lanes(&mut self, ir: &mut Body, vector: Value) -> Vec<Value> {
        if let Some(known) = self.lanes.get(&vector) {
            return known.clone();
        }
        let (ty, loc, source) = (ir.ty(vector), ir.value_loc(vector), ir.defining_op(vector));
        let count = ty.lanes().expect("a vector");
        let place = source.map_or_else(|| Place::Start(ir.entry().expect("a body")), Place::After);
        let b = &mut Builder::new(ir, place, loc);
        let lanes = if let Some(constant) = b.constant(vector) {
            match constant.splat() {
                Some(scalar) => vec![arith::constant(b, scalar, ty.scalar()); count],
                None => constant.lanes().iter().map(|lane| arith::constant(b, lane, ty.scalar())).collect(),
            }
        } else if let Some(broadcast) = b.defined_by::<Broadcast>(vector) {
            vec![broadcast.scalar(b); count]
        } else if let Some(pack) = b.defined_by::<Pack>(vector) {
            pack.scalars(b).to_vec()
        } else if let Some(ramp) = b.defined_by::<Ramp>(vector) {
            let (base, stride) = (ramp.base(b), ramp.stride(b));
            let lane = |lane: i64| match expr_of(b, base).zip(expr_of(b, stride)) {
                Some((base, stride)) => index_value(b, &(base + stride * lane)),
                None => {
                    let lane = arith::int(b, lane, Type::index());
                    let distance = MulI::emit(b, stride, lane);
                    AddI::emit(b, base, distance)
                }
            };
            (0..count as i64).map(lane).collect()
        } else {
            extract_all(b, vector)
        };
        self.lanes.insert(vector, lanes.clone());
        lanes
    }

    /// The vector of these scalars, or the scalar if there is one.
    fn join(&self, b: &mut Builder<'_>, scalars: &[Value]) -> Value {
        let ty = Type::vector(scalars.len(), b.ty(scalars[0]));
        let source = |(lane, &scalar): (i64, &Value)| {
            b.defined_by::<Extract>(scalar).filter(|it| it.lane(b) == lane).map(|it| it.vector(b))
        };
        match (0..).zip(scalars).map(source).all_equal_value() {
            _ if scalars.len() == 1 => scalars[0],
            Ok(Some(whole)) if b.ty(whole) == ty && b.is_defined_inside(whole, self.scope) => whole,
            _ if scalars.iter().all_equal() => Broadcast::emit(b, scalars[0], ty),
            _ => Pack::emit(b, scalars, ty),
        }
    }

    /// Replaces an op by one that gathers the lanes of its result, and goes once its users are split.
    fn replace(b: &mut Builder<'_>, op: Op, lanes: &[Value]) {
        let ty = b.ty(b.results(op)[0]);
        let packed = Pack::emit(b, lanes, ty);
        b.replace_op(op, &[packed]);
    }

    fn split(&mut self, b: &mut Builder<'_>, op: Op) -> Result<()> {
        if b.has(op, Traits::CONSTANT) || b.is::<Broadcast>(op) || b.is::<Pack>(op) || b.is::<Ramp>(op) {
        } else if let Some(extract) = b.cast::<Extract>(op) {
            let (vector, lane) = (extract.vector(b), extract.lane(b));
            let scalar = self.lanes(b, vector)[lane as usize];
            b.replace_op(op, &[scalar]);
        } else if let Some(shuffle) = b.cast::<Shuffle>(op) {
            let both = [shuffle.first(b), shuffle.second(b)].map(|vector| self.lanes(b, vector)).concat();
            let picked = shuffle.lanes(b).into_iter().map(|lane| both[lane as usize]).collect_vec();
            Splitter::replace(b, op, &picked);
        } else if let Some(reduce) = b.cast::<Reduce>(op) {
            let (combiner, vector) = (reduce.combiner(b), reduce.vector(b));
            let total = self.lanes(b, vector).into_iter().tree_reduce(|x, y| combiner.emit(b, x, y));
            b.replace_op(op, total.as_slice());
        } else if let Some(branch) = b.cast::<If>(op) {
            self.split_branch(b, branch);
        } else if b.has(op, Traits::ELEMENTWISE) && b.results(op).len() == 1 {
            self.split_elementwise(b, op);
        } else if self.split_access(b, op).is_none() {
            bail!(b.loc(op), "cannot compile `{}` on vectors in a kernel", b.name(op));
        }
        Ok(())
    }

    fn is_native(&self, scalar: Type) -> bool {
        self.has_float_vectors && scalar == Type::f32()
    }

    fn split_elementwise(&mut self, b: &mut Builder<'_>, op: Op) {
        let (result, operands) = (b.results(op)[0], b.operands(op).to_vec());
        let (count, scalar) = (b.ty(result).lanes().expect("a vector"), b.ty(result).scalar());
        let is_plain = b.is::<AddF>(op) || b.is::<SubF>(op) || b.is::<MulF>(op) || b.is::<DivF>(op);
        let longest =
            if self.is_native(scalar) && (is_plain || b.is::<Fma>(op)) { ACCESS_BYTES / 4 } else { 1 };
        let lanes_of = |&operand: &Value| match b.ty(operand).lanes() {
            Some(_) => self.lanes(b, operand),
            None => vec![operand; count],
        };
        let operands = operands.iter().map(lanes_of).collect_vec();
        let mut lanes = Vec::new();
        for (start, length) in runs(count, longest) {
            let pieces =
                operands.iter().map(|lanes| self.join(b, &lanes[start..start + length])).collect_vec();
            let piece = as_index(b, op, &pieces).unwrap_or_else(|| {
                let mut state = b.state(op);
                state.operands = pieces.into();
                state.results[0] = if length == 1 { scalar } else { Type::vector(length, scalar) };
                let (piece, name) = (b.add(state), b.value_name(result));
                let piece = b.results(piece)[0];
                b.set_value_name(piece, name);
                piece
            });
            lanes.extend(extract_all(b, piece));
        }
        Splitter::replace(b, op, &lanes);
    }

    /// Makes a branch yield each lane by itself.
    fn split_branch(&mut self, b: &mut Builder<'_>, branch: If) {
        let (mut arms, mut types) = (Vec::new(), Vec::new());
        for block in b.blocks_of(branch.op()).collect_vec() {
            let (exit, mut scalars) = (b.last_op(block).expect("verified to yield"), Vec::new());
            for value in b.operands(exit).to_vec() {
                scalars.extend(if b.ty(value).lanes().is_some() {
                    self.lanes(b, value)
                } else {
                    vec![value]
                });
            }
            b.set_operands(exit, &scalars);
            let arm = b.new_block(&[]);
            b.move_ops(block, Place::End(arm));
            arms.push(arm);
            types = b.types(&scalars);
        }
        let (condition, guard) = (branch.condition(b), branch.guard(b));
        let scalars = If::build(b, condition, &guard, arms[0], Some(arms[1]), &types);
        let (mut scalars, mut results) = (scalars.results(b).to_vec().into_iter(), Vec::new());
        for ty in b.types(branch.results(b)) {
            let own = scalars.by_ref().take(ty.lanes().unwrap_or(1)).collect_vec();
            results.push(if ty.lanes().is_some() { Pack::emit(b, &own, ty) } else { own[0] });
        }
        b.replace_op(branch, &results);
    }
}
