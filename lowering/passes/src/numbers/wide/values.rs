//! The ops that compute one value, lane by lane.

use super::Expander;
use super::divide::divide;
use super::limbs::{LIMB_BITS, Wide, limb_type, local_array, repeat};
use itertools::Itertools;
use terrace_dialects::arith::{AndI, CmpI, IntPredicate::*, OrI, XOrI};
use terrace_dialects::simt::ShuffleXor;
use terrace_dialects::tir::{Extract, Reduce, Shuffle, Store};
use terrace_ir::{Builder, Op, Result, Type, Value, error};

impl Expander {
    pub(super) fn evaluate(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Vec<Wide>> {
        let (name, loc, max_width) = (b.name(op), b.loc(op), self.max_width);
        let refusal = || error!(loc, "cannot compile `{name}` on integers of more than {max_width} bits");
        let &[result] = b.results(op) else { return Err(refusal()) };
        let (ty, values) = (b.ty(result), b.operands(op).to_vec());
        let is_integer =
            |value: &Value| self.lanes.contains_key(value) || b.ty(*value).scalar().is_signless();
        let width = ty.scalar().int_width().filter(|_| values.iter().all(is_integer)).ok_or_else(refusal)?;
        if let Some(datum) = b.constant(result) {
            return Ok(datum.lanes().iter().map(|lane| Wide::constant(width, lane.int())).collect());
        }
        let (x, count) =
            (values.iter().map(|&value| self.lanes_of(b, value)).collect_vec(), ty.lanes().unwrap_or(1));
        Ok(match name.as_str() {
            "tir.broadcast" => vec![x[0][0].clone(); count],
            "tir.pack" => x.concat(),
            "tir.extract" => vec![x[0][b.cast::<Extract>(op).ok_or_else(refusal)?.lane(b) as usize].clone()],
            "tir.shuffle" => {
                let (both, picked) = (x.concat(), b.cast::<Shuffle>(op).ok_or_else(refusal)?.lanes(b));
                picked.into_iter().map(|lane| both[lane as usize].clone()).collect()
            }
            "tir.reduce" => {
                let combine = b.cast::<Reduce>(op).and_then(|reduce| reduce.combiner(b).op_name(ty));
                let combine = combine.ok_or_else(refusal)?.as_str();
                let total = x[0][1..].iter().try_fold(x[0][0].clone(), |total, lane| {
                    Some(self.calculate(b, op, combine, &[&total, lane], width)?.settled(b))
                });
                vec![total.ok_or_else(refusal)?]
            }
            name @ ("arith.divsi" | "arith.divui" | "arith.remsi" | "arith.remui") => {
                let is_signed = name.ends_with("si");
                let both = self.divisions.entry((b.block_of(op), values[0], values[1], is_signed));
                let both = both.or_insert_with(|| {
                    x[0].iter().zip(&x[1]).map(|(x, y)| divide(b, x, y, is_signed)).collect()
                });
                both.iter().map(|pair| pair[usize::from(name.contains("rem"))].clone()).collect()
            }
            name => {
                let lane = |lane: usize| {
                    let operands = x.iter().map(|lanes| lanes.get(lane).unwrap_or(&lanes[0])).collect_vec();
                    self.calculate(b, op, name, &operands, width)
                };
                (0..count).map(lane).collect::<Option<_>>().ok_or_else(refusal)?
            }
        })
    }

    /// One lane of the elementwise op `name`, with the attributes of `op` and a result of this width.
    fn calculate(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        name: &str,
        operands: &[&Wide],
        width: u32,
    ) -> Option<Wide> {
        let counted = |b: &mut Builder<'_>, count: Value| {
            Wide::from_limbs(LIMB_BITS, vec![count]).resized(b, width, false)
        };
        Some(match (name, operands) {
            ("arith.addi", [x, y]) => x.add(b, y),
            ("arith.subi", [x, y]) => x.subtract(b, y),
            ("arith.muli", [x, y]) => x.multiply(b, y, self.max_width),
            ("arith.andi", [x, y]) => x.bitwise::<AndI>(y),
            ("arith.ori", [x, y]) => x.bitwise::<OrI>(y),
            ("arith.xori", [x, y]) => x.bitwise::<XOrI>(y),
            ("arith.shli", [x, amount]) => x.shift(b, amount, -1, false),
            ("arith.shrui", [x, amount]) => x.shift(b, amount, 1, false),
            ("arith.shrsi", [x, amount]) => x.shift(b, amount, 1, true),
            ("arith.maxsi", [x, y]) => x.extreme(b, Slt, y),
            ("arith.minsi", [x, y]) => x.extreme(b, Sgt, y),
            ("arith.maxui", [x, y]) => x.extreme(b, Ult, y),
            ("arith.minui", [x, y]) => x.extreme(b, Ugt, y),
            ("arith.cmpi", [x, y]) => {
                let predicate = b.cast::<CmpI>(op)?.predicate(b);
                let holds = x.compare(b, predicate, y);
                Wide::split(b, holds)
            }
            ("arith.select", [condition, yes, no]) => no.unless(condition.join(b, Type::bool()), yes),
            ("arith.extsi" | "arith.index_cast" | "arith.trunci" | "arith.bitcast", [x]) => {
                x.resized(b, width, true)
            }
            ("arith.extui" | "arith.index_castui", [x]) => x.resized(b, width, false),
            ("math.absi", [x]) => x.magnitude(b),
            ("math.ctpop" | "math.ctlz" | "math.cttz", [x]) => {
                let count = match name {
                    "math.ctpop" => x.count_ones(b),
                    "math.ctlz" => x.leading_zeros(b),
                    _ => x.trailing_zeros(b),
                };
                counted(b, count)
            }
            ("simt.shuffle_xor", [x]) => {
                let mask = b.cast::<ShuffleXor>(op)?.mask(b);
                let received = local_array(b, "received", x.count(), limb_type());
                repeat(b, x.count(), |b, at| {
                    let offered = x.limb(b, at);
                    let limb = ShuffleXor::emit(b, offered, mask);
                    Store::build(b, limb, received, std::slice::from_ref(at));
                });
                Wide::stored(width, received, Vec::new())
            }
            _ => return None,
        })
    }
}
