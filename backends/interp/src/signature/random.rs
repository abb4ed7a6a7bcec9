//! Seeded random inputs.

use super::{Arguments, Extents, Port, Signature};
use rand::rngs::SmallRng;
use rand::{Rng, RngCore, SeedableRng};
use terrace_dialects::func::{self, Func};
use terrace_dialects::{Shaped, arith, te, tir};
use terrace_ir::{Body, Datum, Int, Loc, Op, Result, Symbol, Symbols, Value};
use terrace_runtime::Array;

/// An integer that steers an access or a loop stays below this, unless an extent says more.
const SMALL_INDEX: i64 = 4;

/// What random floats are like.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Values {
    /// Uniform between -1 and 1.
    Uniform,
    /// Whole numbers from -3 to 3, whose sums and short products are exact in any order.
    Exact,
}

impl Signature {
    /// Random inputs for these extents. Integers cover their whole range, except those that the
    /// function in `module` uses as indices. A buffer that is only written starts as zeros.
    pub fn random_arguments(
        &self,
        module: &Body,
        extents: &Extents,
        seed: u64,
        values: Values,
    ) -> Result<Arguments> {
        let (ir, function): (_, Func) = func::callee(&Symbols::new(module), Symbol(self.name), Loc::UNKNOWN)?;
        let mut seeds = SmallRng::seed_from_u64(seed);
        let mut inputs = Vec::new();
        for (port, &parameter) in self.parameters.iter().zip(function.parameters(ir)) {
            let mut random = SmallRng::from_rng(&mut seeds);
            if port.extent.is_some() || (port.is_written && !is_read(ir, parameter)) {
                inputs.push(None);
                continue;
            }
            let mut array = port.zeros(&port.sizes(extents)?)?;
            let limit = port.number.int_width().and_then(|_| index_limit(ir, parameter, extents));
            fill(
                port,
                &mut array,
                &mut random,
                values,
                limit.or(port.number.is_index().then_some(SMALL_INDEX)),
            );
            inputs.push(Some(array));
        }
        self.bind(inputs, extents)
    }
}

fn fill(port: &Port, array: &mut Array, random: &mut SmallRng, values: Values, limit: Option<i64>) {
    let (count, mut bytes) = (port.count(array), vec![0; port.boundary.size()]);
    if let Some(kind) = port.number.float_kind() {
        for element in array.bytes_mut().chunks_exact_mut(bytes.len()) {
            let value = match values {
                Values::Uniform => random.random::<f64>() * 2.0 - 1.0,
                Values::Exact => f64::from(random.random_range(-3..=3)),
            };
            element.copy_from_slice(&kind.encode(value).to_le_bytes()[..bytes.len()]);
        }
        return;
    }
    let width = port.number.int_width().expect("a number that is no float");
    let greatest = Int::range(width, true).1.to_i64().unwrap_or(i64::MAX);
    for position in 0..count {
        let int = match limit {
            Some(limit) => random.random_range(0..=(limit - 1).clamp(0, greatest.max(1))).into(),
            None => {
                random.fill_bytes(&mut bytes);
                Int::from_le_bytes(&bytes)
            }
        };
        port.set(array, position, &Datum::Int(int));
    }
}

fn is_read(ir: &Body, buffer: Value) -> bool {
    ir.users(buffer).into_iter().any(|op| match ir.cast::<tir::View>(op) {
        Some(view) => terrace_ir::recurse(|| is_read(ir, view.buffer(ir))),
        None => !(ir.is::<tir::Store>(op) || ir.is::<tir::VStore>(op) || ir.is::<tir::Scatter>(op)),
    })
}

/// A bound below which the integers of a parameter are in range, if they are used as indices.
fn index_limit(ir: &Body, parameter: Value, extents: &Extents) -> Option<i64> {
    let (mut pending, mut limits, mut is_index) = (vec![parameter], Vec::new(), false);
    while let Some(value) = pending.pop() {
        for user in ir.users(value) {
            if ir.index_operands(user).contains(&value) {
                is_index = true;
                limits.extend(axis_sizes(ir, user, value, extents));
            } else if passes_on(ir, user) {
                pending.extend(ir.results(user));
            }
        }
    }
    limits.into_iter().min().or(is_index.then_some(SMALL_INDEX))
}

/// Whether the op's result is its operand, or an element of it.
fn passes_on(ir: &Body, op: Op) -> bool {
    macro_rules! is_one_of {
        ($($op:ty),*) => { $(ir.is::<$op>(op))||* };
    }
    is_one_of!(
        te::Read,
        tir::Load,
        tir::View,
        arith::IndexCast,
        arith::IndexCastUI,
        arith::ExtSI,
        arith::ExtUI
    )
}

/// The sizes of the axes that the op indexes with just this value.
fn axis_sizes(ir: &Body, op: Op, value: Value, extents: &Extents) -> Vec<i64> {
    let shaped = ir.plain_operands(op).iter().find_map(|&operand| Shaped::of(ir.ty(operand)));
    let axes =
        ir.index_field(op, "indices").into_iter().zip(shaped.map_or(Vec::new(), |shaped| shaped.shape));
    axes.filter(|(index, _)| index.as_var() == Some(value))
        .filter_map(|(_, size)| extents.evaluate(&size))
        .collect()
}
