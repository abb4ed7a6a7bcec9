//! Every `arith` and `math` op, on scalars and on vectors, against its own evaluator.

use crate::{compile, is_full, parse, targets};
use itertools::Itertools;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::fmt::Write;
use terrace_dialects::Combiner;
use terrace_dialects::arith::{FloatPredicate, IntPredicate};
use terrace_dialects::math::{Approximate, MAX_ULPS};
use terrace_ir::{Datum, FloatKind, Int, Traits, Type};
use terrace_runtime::{Argument, Array, Boundary, DType, Sign};

const LANES: usize = 4;
const FLOATS: [FloatKind; 4] = [FloatKind::F16, FloatKind::BF16, FloatKind::F32, FloatKind::F64];

fn boundary(ty: Type) -> Boundary {
    match ty.float_kind() {
        Some(kind) => Boundary::exact([DType::F16, DType::BF16, DType::F32, DType::F64][kind as usize]),
        None => Boundary::integer(ty.int_width().unwrap(), Sign::Signless),
    }
}

fn to_array(ty: Type, data: impl ExactSizeIterator<Item = Datum>) -> Array {
    let boundary = boundary(ty);
    let mut array = Array::zeros(boundary.dtype, &boundary.shape(&[data.len()])).unwrap();
    for (datum, bytes) in data.zip(array.bytes_mut().chunks_exact_mut(boundary.size())) {
        match datum {
            Datum::Float(bits) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
            _ => datum.int().write_le_bytes(bytes),
        }
    }
    array
}

/// Does not wrap, so that the spare bits of a stored integer are compared too.
fn from_bytes(ty: Type, bytes: &[u8]) -> Datum {
    let int = Int::from_le_bytes(bytes);
    match ty.float_kind() {
        Some(kind) => Datum::Float(int.unsigned(kind.width()).low_bits()),
        None if ty == Type::bool() => (-&int).into(),
        None => int.into(),
    }
}

/// Extremes, powers of two, ties of every float format, and their neighbours.
fn edges(ty: Type) -> Vec<Datum> {
    let Some(kind) = ty.float_kind() else {
        let width = ty.int_width().unwrap();
        let powers = [0, 1, 7, 8, 16, 31, 32, 60, 63, 64, 100, 127, 128, 1023, 1024, width - 1];
        let ties =
            powers.into_iter().cartesian_product([0, 8, 11, 24, 53]).filter(|&(power, _)| power < width);
        let ties = ties.map(|(power, below)| {
            &Int::power_of_two(power) | &Int::power_of_two(power.saturating_sub(below))
        });
        let near = ties
            .chain([i64::from(width).into()])
            .cartesian_product(-1..=1i64)
            .map(|(x, step)| &x + &step.into());
        return near.flat_map(|x| [(-&x).wrap(width), x.wrap(width)]).map(Datum::Int).unique().collect();
    };
    let powers = [
        -1074, -149, -134, -133, -126, -25, -24, -14, -1, 0, 4, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128, 1023,
    ];
    let ties = powers.into_iter().cartesian_product([1, 8, 11, 24, 60]);
    let ties = ties.map(|(power, below)| libm::ldexp(1.0 + 0.5f64.powi(below), power));
    let centres = ties.chain([0.0, 2.5, 3.0, 65520.0, f64::INFINITY, f64::NAN]).map(|x| kind.encode(x));
    let near = centres.flat_map(|bits| [bits.saturating_sub(1), bits, bits + 1]);
    near.flat_map(|bits| [bits, bits ^ kind.sign_bit()]).map(Datum::Float).unique().collect()
}

fn random(ty: Type, rng: &mut SmallRng) -> Datum {
    let width = ty.bit_width().unwrap();
    let bytes: Vec<u8> = (0..width.div_ceil(8)).map(|_| rng.random()).collect();
    let int = Int::from_le_bytes(&bytes).wrap(width);
    match ty.float_kind() {
        Some(kind) if rng.random() => Datum::Float(kind.encode(rng.random_range(-8.0..8.0))),
        Some(_) => Datum::Float(int.unsigned(width).low_bits()),
        None => (&int >> rng.random_range(0..width)).into(),
    }
}

/// Each edge once, every pair of special values, and then a mixture of edges and random values.
fn operands(ty: Type) -> Vec<[Datum; 3]> {
    let (edges, rng) = (edges(ty), &mut SmallRng::seed_from_u64(1));
    let specials: Vec<Datum> = match (ty.float_kind(), ty.bit_width().unwrap()) {
        (Some(kind), _) => {
            let signalling = kind.encode(f64::INFINITY) + 1;
            let plain = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NAN].map(|x| kind.encode(x));
            plain.into_iter().chain([signalling]).map(Datum::Float).collect()
        }
        (None, width) => {
            let small = [0, 1, -1, 2, -7, i64::from(width) - 1, width.into()].map(Int::from);
            small.into_iter().chain([Int::range(width, true).0]).map(|x| x.wrap(width).into()).collect()
        }
    };
    let mut pick = || if rng.random() { edges.choose(rng).unwrap().clone() } else { random(ty, rng) };
    let mut all: Vec<[Datum; 3]> = edges.iter().map(|x| [x.clone(), pick(), pick()]).collect();
    all.extend(specials.iter().cartesian_product(&specials).map(|(x, y)| [x.clone(), y.clone(), pick()]));
    let count = (all.len() + if is_full() { 50_000 } else { 2000 }).next_multiple_of(LANES);
    all.resize_with(count, || [pick(), pick(), pick()]);
    all
}

/// A function whose output has two rows for each op: one computed by scalars, and one by vectors.
/// An op is written up to its colon, on `%x`, `%y` and `%z`.
fn program(ops: &[String], from: Type, to: Type, is_cast: bool) -> String {
    let input = format!("!tir.buffer<[{LANES} * n], {from}>");
    let output = format!("!tir.buffer<[{}, {LANES} * n], {to}>", 2 * ops.len());
    let mut text = format!("func.func @f(%xs: {input}, %ys: {input}, %zs: {input}, %out: {output}) {{\n");
    for (row, lanes) in [1, LANES].into_iter().enumerate() {
        let [from, to] = [from, to].map(|ty| if lanes == 1 { ty } else { Type::vector(lanes, ty) });
        let (v, suffix) = if lanes == 1 { ("", String::new()) } else { ("v", format!(" : {from}")) };
        let types = if is_cast { format!("{from} to {to}") } else { from.to_string() };
        writeln!(text, "tir.for %i : {} * n {{", LANES / lanes).unwrap();
        for name in ["x", "y", "z"] {
            writeln!(text, "%{name} = tir.{v}load %{name}s[{lanes} * %i]{suffix}").unwrap();
        }
        for (at, op) in ops.iter().enumerate() {
            writeln!(
                text,
                "%r{at} = {op} : {types}\ntir.{v}store %r{at}, %out[{}, {lanes} * %i]",
                2 * at + row
            )
            .unwrap();
        }
        text += "}\n";
    }
    text + "return\n}"
}

fn agrees(ty: Type, expected: &Datum, found: &Datum, ulps: u64) -> bool {
    let Some(kind) = ty.float_kind() else { return expected == found };
    let [expected, found] = [expected.bits(), found.bits()];
    match [expected, found].map(|bits| kind.decode(bits).is_nan()) {
        [false, false] => expected.abs_diff(found) <= ulps,
        [first, second] => first && second,
    }
}

fn check_on(operands: &[[Datum; 3]], ops: &[String], from: Type, to: Type, is_cast: bool) {
    let text = program(ops, from, to, is_cast);
    let module = parse(&text);
    let (_, ir) = module.nested_bodies().next().unwrap();
    let parsed: Vec<_> = ir.pre_order(ir.root()).filter(|&op| ir.has(op, Traits::ELEMENTWISE)).collect();
    let inputs = [0, 1, 2].map(|at| to_array(from, operands.iter().map(|each| each[at].clone())));
    for target in targets() {
        let boundary = boundary(to);
        let mut out =
            Array::zeros(boundary.dtype, &boundary.shape(&[2 * ops.len(), operands.len()])).unwrap();
        let arguments = inputs.iter().map(Argument::Input).chain([Argument::Output(&mut out)]);
        compile(&text, &target)(arguments.collect());
        for (row, bytes) in out.bytes().chunks_exact(operands.len() * boundary.size()).enumerate() {
            let (op, evaluate) = (&ops[row / 2], ir.evaluator(parsed[row / 2]).unwrap());
            let ulps = ir.interface::<dyn Approximate>(parsed[row / 2]).map_or(0, |_| MAX_ULPS.into());
            for (x, bytes) in operands.iter().zip(bytes.chunks_exact(boundary.size())) {
                let (expected, found) = (evaluate(x), from_bytes(to, bytes));
                let shape = ["scalar", "vector"][row % 2];
                assert!(
                    agrees(to, &expected, &found, ulps),
                    "{target}: {shape} `{op}` from {from} to {to} of {x:x?}: expected {expected:x?}, found {found:x?}"
                );
            }
        }
    }
}

/// Each of the words after `prefix`, and before `operands`.
fn spell(prefix: &str, words: &str, operands: &str) -> Vec<String> {
    words.split(' ').map(|word| format!("{prefix}{word} {operands}")).collect()
}

fn check(ops: &[Vec<String>], from: Type, to: Type) {
    check_on(&operands(from), &ops.concat(), from, to, false);
}

fn check_casts(names: &str, from: Type, to: Type) {
    check_on(&operands(from), &spell("arith.", names, "%x"), from, to, true);
}

#[test]
fn integer_ops_are_defined_for_every_operand_and_width() {
    let wide = is_full().then_some([26, 128, 512]).into_iter().flatten();
    for ty in [1, 2, 5, 8, 32, 64, 65, 192].into_iter().chain(wide).map(Type::int).chain([Type::index()]) {
        let ops = [
            spell(
                "arith.",
                "addi subi muli andi ori xori maxsi minsi maxui minui shli shrsi shrui",
                "%x, %y",
            ),
            spell("arith.", "divsi divui remsi remui floordivsi ceildivsi ceildivui", "%x, %y"),
            spell("math.", "absi ctlz cttz ctpop", "%x"),
        ];
        check(&ops, ty, ty);
        check(&[spell("arith.cmpi ", &IntPredicate::ALL.iter().join(" "), ", %x, %y")], ty, Type::bool());
    }
}

#[test]
fn float_ops_round_once_in_every_format() {
    for ty in FLOATS.map(Type::float) {
        let ops = [
            spell("arith.", "addf subf mulf divf remf maximumf minimumf maxnumf minnumf", "%x, %y"),
            spell("", "arith.negf math.absf math.sqrt math.rsqrt math.cbrt", "%x"),
            spell(
                "math.",
                "ceil floor trunc round roundeven exp exp2 expm1 log log2 log10 log1p erf erfc",
                "%x",
            ),
            spell("math.", "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", "%x"),
            spell("math.", "copysign powf atan2", "%x, %y"),
            spell("math.", "fma", "%x, %y, %z"),
        ];
        check(&ops, ty, ty);
        let comparisons = spell("arith.cmpf ", &FloatPredicate::ALL.iter().join(" "), ", %x, %y");
        check(&[comparisons, spell("math.", "isnan isinf isfinite", "%x")], ty, Type::bool());
    }
}

#[test]
fn a_tiny_addend_breaks_the_tie_of_a_half_multiply_add() {
    let (kind, tiny) = (FloatKind::BF16, 2f64.powi(-100));
    let operands = [0.0, tiny, -tiny, -0.0].map(|z| [17.0, 17.0, z].map(|x| Datum::Float(kind.encode(x))));
    check_on(&operands, &spell("math.", "fma", "%x, %y, %z"), Type::float(kind), Type::float(kind), false);
}

#[test]
fn float_conversions_round_once() {
    for (narrow, wide) in FLOATS.into_iter().tuple_combinations().filter(|(a, b)| a.width() < b.width()) {
        check_casts("truncf", Type::float(wide), Type::float(narrow));
        let [from, to] = [narrow, wide].map(Type::float);
        let every_half = (0..=0xffff).map(|bits| [bits; 3].map(Datum::Float)).collect();
        let operands = if narrow.width() == 16 { every_half } else { operands(from) };
        check_on(&operands, &spell("arith.", "extf", "%x"), from, to, true);
    }
}

#[test]
fn conversions_between_integers_and_floats_round_once_and_saturate() {
    let wide = is_full().then_some([26, 54, 128, 1100]).into_iter().flatten();
    for (width, float) in
        [1, 8, 32, 64, 65, 192].into_iter().chain(wide).cartesian_product(FLOATS.map(Type::float))
    {
        check_casts("sitofp uitofp", Type::int(width), float);
        check_casts("fptosi fptoui", float, Type::int(width));
    }
}

#[test]
fn integer_conversions_keep_sign_or_zeros() {
    for (narrow, wide) in [(1, 32), (5, 8), (26, 64), (64, 4096)].map(|(a, b)| (Type::int(a), Type::int(b))) {
        check_casts("extsi extui", narrow, wide);
        check_casts("trunci", wide, narrow);
        check_casts("index_cast index_castui", narrow, Type::index());
    }
}

/// The floats are chosen so that every order of adding or multiplying them is exact.
#[test]
fn reductions_combine_every_lane() {
    let types = [1, 5, 32, 130].map(Type::int).into_iter().chain(FLOATS.map(Type::float));
    for (ty, lanes) in types.cartesian_product([1, 7, 16]) {
        let combiners: Vec<_> =
            Combiner::ALL.iter().filter(|combiner| combiner.op_name(ty).is_some()).collect();
        let reduce = |(at, combiner)| {
            format!("%r{at} = tir.reduce {combiner} %x : {ty}\ntir.store %r{at}, %out[{at}]")
        };
        let text = format!(
            "func.func @f(%a: !tir.buffer<[{lanes}], {ty}>, %out: !tir.buffer<[{}], {ty}>) {{
               %x = tir.vload %a[0] : vector<{lanes}x{ty}>
               {}
               return
             }}",
            combiners.len(),
            combiners.iter().enumerate().map(reduce).join("\n")
        );
        let rng = &mut SmallRng::seed_from_u64(2);
        let floats = [[1.0, -1.0, 0.5, -1.0], [-0.0; 4], [0.0, -0.0, -0.0, -0.0], [1.0, -1.0, f64::NAN, 1.0]];
        for call in targets().iter().map(|target| compile(&text, target)) {
            for choices in floats.iter().cycle().take(40) {
                let mut lane = |_| match ty.float_kind() {
                    Some(kind) => Datum::Float(kind.encode(*choices.choose(rng).unwrap())),
                    None => random(ty, rng),
                };
                let x: Vec<Datum> = (0..lanes).map(&mut lane).collect();
                let input = to_array(ty, x.iter().cloned());
                let mut out = to_array(ty, combiners.iter().map(|combiner| combiner.start(ty)));
                call(vec![Argument::Input(&input), Argument::Output(&mut out)]);
                for (combiner, bytes) in combiners.iter().zip(out.bytes().chunks_exact(boundary(ty).size())) {
                    let combine = combiner.evaluator(ty);
                    let expected = x.iter().cloned().reduce(|a, b| combine(&[a, b])).unwrap();
                    let found = from_bytes(ty, bytes);
                    assert!(agrees(ty, &expected, &found, 0), "{combiner} of {ty} {x:x?}: found {found:x?}");
                }
            }
        }
    }
}
