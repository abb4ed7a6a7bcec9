//! Cutting long vectors into registers, for languages whose compilers keep longer ones in memory.

use super::calculate::Calculate;
use terrace_dialects::arith;
use terrace_dialects::tir::{Broadcast, Ramp, Reduce, Shuffle, VLoad, VStore};
use terrace_ir::{Body, Builder, Datum, Map, Op, Result, Traits, Type, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Replaces each elementwise op, vector access and reduction that exceeds a register of the
    /// target by several that do not. Any other user of a long vector gets it joined from its pieces.
    pub static SPLIT_VECTORS = Function("split-vectors", split_vectors) {
        /// Leaves a power of two whole. LLVM splits those well, and rounds any other count up to one.
        "uneven-only": bool = "false",
    }
}

/// More pieces than this could not stay in registers anyway.
const MAX_PIECES: usize = 32;

struct Splitter {
    register_bits: usize,
    uneven_only: bool,
    /// The pieces that each long vector is joined from. All but the last have the same length.
    pieces: Map<Value, Vec<Value>>,
}

fn split_vectors(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let (register_bits, uneven_only) = (context.target()?.cpu().vector_bits(), context.option("uneven-only"));
    let mut splitter = Splitter { register_bits, uneven_only, pieces: Map::default() };
    for op in ir.walk(ir.root()) {
        if let Some((lanes, length)) = splitter.plan(ir, op) {
            splitter.split(&mut Builder::before(ir, op), op, lanes, length);
        }
    }
    for op in ir.walk(ir.root()).into_iter().rev() {
        let is_unused =
            matches!(*ir.results(op), [vector] if ir.ty(vector).lanes().is_some() && !ir.is_used(vector));
        if is_unused && ir.has(op, Traits::PURE) {
            ir.erase(op);
        }
    }
    Ok(())
}

fn lanes_of(ir: &Body, vector: Value) -> usize {
    ir.ty(vector).lanes().expect("a vector")
}

fn is_consecutive_access(ir: &Body, op: Op) -> bool {
    ir.is::<VLoad>(op) || ir.is::<VStore>(op)
}

impl Splitter {
    /// The op's lane count and the length of its pieces, if it should be split.
    fn plan(&self, ir: &Body, op: Op) -> Option<(usize, usize)> {
        let offsets = terrace_dialects::tir::Access::of(ir, op).and_then(|access| access.offsets);
        if !(ir.has(op, Traits::ELEMENTWISE)
            || ir.is::<Reduce>(op)
            || is_consecutive_access(ir, op)
            || offsets.is_some())
        {
            return None;
        }
        let values = ir.plain_operands(op).iter().chain(ir.results(op)).copied();
        let vectors: Vec<_> =
            values.filter(|&value| Some(value) != offsets && ir.ty(value).lanes().is_some()).collect();
        let lanes = lanes_of(ir, *vectors.first()?);
        (!self.uneven_only || !lanes.is_power_of_two()).then_some(())?;
        // A mask has no size of its own: alone, it stays in the pieces that made it.
        let length = match vectors.iter().filter_map(|&vector| ir.ty(vector).scalar().bit_width()).max()? {
            1 => vectors.iter().filter_map(|mask| Some(lanes_of(ir, self.pieces.get(mask)?[0]))).min()?,
            bits => self.register_bits / bits.next_power_of_two().max(8) as usize,
        };
        (length < lanes && lanes <= length * MAX_PIECES).then_some((lanes, length))
    }

    fn split(&mut self, b: &mut Builder<'_>, op: Op, lanes: usize, length: usize) {
        let ranges = (0..lanes).step_by(length).map(|start| (start, length.min(lanes - start)));
        if let Some(reduce) = b.cast::<Reduce>(op) {
            let vector = reduce.vector(b);
            let pieces: Vec<_> = ranges.map(|(start, count)| self.slice(b, vector, start, count)).collect();
            let total = reduce_pieces(b, reduce, &pieces);
            return b.replace_op(op, &[total]);
        }
        let mut pieces = Vec::new();
        for (start, count) in ranges {
            let mut state = b.state(op);
            for operand in &mut state.operands {
                if b.ty(*operand).lanes().is_some() {
                    *operand = self.slice(b, *operand, start, count);
                }
            }
            state.results.iter_mut().for_each(|ty| *ty = Type::vector(count, ty.scalar()));
            let piece = b.add(state);
            if is_consecutive_access(b, op) {
                let mut indices = b.index_field(op, "indices");
                let last = indices.pop().expect("verified to have an index");
                indices.push(last + start as i64);
                b.set_index_field(piece, "indices", indices);
            }
            pieces.extend_from_slice(b.results(piece));
        }
        let Some(&result) = b.results(op).first() else { return b.erase(op) };
        let (name, joined) = (b.value_name(result), join(b, &pieces));
        pieces.iter().for_each(|&piece| b.set_value_name(piece, name));
        b.replace_op(op, &[joined]);
        self.pieces.insert(joined, pieces);
    }

    /// `count` lanes from `start` on, where both are multiples of a power of two or reach the end.
    fn slice(&self, b: &mut Builder<'_>, vector: Value, start: usize, count: usize) -> Value {
        let ty = Type::vector(count, b.ty(vector).scalar());
        if ty == b.ty(vector) {
            return vector;
        }
        if let Some(pieces) = self.pieces.get(&vector) {
            let length = lanes_of(b, pieces[0]);
            return match &pieces[start / length..(start + count).div_ceil(length)] {
                [piece] => self.slice(b, *piece, start % length, count),
                several => join(b, several),
            };
        }
        // What is cheap to make afresh is made where the whole was, which may be outside loops.
        let Some(source) = b.defining_op(vector) else { return pick(b, vector, start..start + count) };
        let there = &mut Builder::after(b, source);
        if let Some(constant) = there.constant(vector) {
            arith::constant(
                there,
                &constant.lanes()[start..start + count].iter().cloned().collect::<Datum>(),
                ty,
            )
        } else if let Some(broadcast) = there.cast::<Broadcast>(source) {
            let scalar = broadcast.scalar(there);
            Broadcast::emit(there, scalar, ty)
        } else if let Some(ramp) = there.cast::<Ramp>(source) {
            let (mut base, stride) = (ramp.base(there), ramp.stride(there));
            if start > 0 {
                let skipped = arith::int(there, start as i64, Type::index());
                let distance = there.binary::<arith::MulI>(stride, skipped);
                base = there.binary::<arith::AddI>(base, distance);
            }
            Ramp::emit(there, base, stride, ty)
        } else {
            pick(there, vector, start..start + count)
        }
    }
}

/// Combines the full pieces lane by lane, so that only one of them is reduced.
fn reduce_pieces(b: &mut Builder<'_>, reduce: Reduce, pieces: &[Value]) -> Value {
    let (combiner, ty, full) = (reduce.combiner(b), b.ty(reduce.result(b)), b.ty(pieces[0]));
    let (whole, short): (Vec<Value>, Vec<Value>) = pieces.iter().partition(|&&piece| b.ty(piece) == full);
    let combined = whole.into_iter().reduce(|all, piece| combiner.emit(b, all, piece));
    let totals: Vec<_> =
        combined.into_iter().chain(short).map(|vector| Reduce::emit(b, combiner, vector, ty)).collect();
    totals.into_iter().reduce(|all, total| combiner.emit(b, all, total)).expect("there is a piece")
}

fn pick(b: &mut Builder<'_>, vector: Value, lanes: impl Iterator<Item = usize>) -> Value {
    Shuffle::emit(b, vector, vector, lanes.map(|lane| lane as i64).collect())
}

fn join(b: &mut Builder<'_>, pieces: &[Value]) -> Value {
    if let [only] = *pieces {
        return only;
    }
    let (first, rest) = pieces.split_at(pieces.len().next_power_of_two() / 2);
    let (low, mut high) = (join(b, first), join(b, rest));
    let [length, extra] = [low, high].map(|half| lanes_of(b, half));
    if extra < length {
        high = pick(b, high, (0..length).map(|lane| lane.min(extra - 1)));
    }
    Shuffle::emit(b, low, high, (0..(length + extra) as i64).collect())
}
