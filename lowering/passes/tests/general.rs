//! Clean-ups keep the meaning of random `arith` programs, on the values where rewrites go wrong.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use terrace_ir::{Body, Datum, Int, Map, PrintOptions, Traits, Type, print};
use terrace_passes::general::{CANONICALIZE, CSE};
use terrace_rewrite::{PassManager, Pipeline};

const INTEGERS: [&str; 5] = ["i1", "i4", "i8", "index", "i65"];
const FLOATS: [&str; 4] = ["f16", "bf16", "f32", "f64"];
const INTEGER_OPS: &str = "addi addi addi subi subi subi muli muli andi ori xori xori maxsi minsi maxui minui \
                           divsi divui remsi remui floordivsi shli shrsi shrui";
const FLOAT_OPS: &str = "addf subf mulf mulf divf maximumf minimumf maxnumf";
const PREDICATES: &str = "eq eq ne ne slt sle sgt sge ult ule ugt uge";

fn width(ty: &str) -> u32 {
    ty.trim_start_matches(char::is_alphabetic).parse().unwrap_or(64)
}

struct Program {
    random: SmallRng,
    /// The type of each value; `%v3` is at position 3.
    values: Vec<&'static str>,
    text: String,
}

impl Program {
    fn word(&mut self, words: &'static str) -> &'static str {
        words.split_whitespace().collect::<Vec<_>>().choose(&mut self.random).unwrap()
    }

    fn define(&mut self, ty: &'static str, op: String) -> String {
        let name = format!("%v{}", self.values.len());
        self.text += &format!("{name} = arith.{op}\n");
        self.values.push(ty);
        name
    }

    /// A constant, a recent value, or a new op of at most this depth.
    fn value(&mut self, ty: &'static str, depth: u32) -> String {
        match self.random.random_range(0..8) {
            0 | 1 => self.constant(ty),
            3.. if depth > 0 => self.op(ty, depth - 1),
            _ => {
                let recent: Vec<_> =
                    (0..self.values.len()).rev().filter(|&at| self.values[at] == ty).take(3).collect();
                format!("%v{}", recent.choose(&mut self.random).unwrap())
            }
        }
    }

    fn constant(&mut self, ty: &'static str) -> String {
        let literal = match ty {
            "i1" => self.word("0 1"),
            "i4" => self.word("0 1 -1 -1 2 7 -8"),
            _ if FLOATS.contains(&ty) => self.word("0.0 -0.0 1.0 -1.0 3.0"),
            _ => self.word("0 1 -1 -1 3 127 -128"),
        };
        self.define(ty, format!("constant {literal} : {ty}"))
    }

    fn op(&mut self, ty: &'static str, depth: u32) -> String {
        let is_float = FLOATS.contains(&ty);
        let other = *if is_float { &FLOATS[..] } else { &INTEGERS }.choose(&mut self.random).unwrap();
        let op = match self.random.random_range(0..8) {
            0 => {
                let [c, a, b] = ["i1", ty, ty].map(|ty| self.value(ty, depth));
                format!("select {c}, {a}, {b} : {ty}")
            }
            1 | 2 if width(other) != width(ty) => {
                let cast = match (is_float, width(other) < width(ty)) {
                    _ if [ty, other].contains(&"index") => self.word("index_cast index_castui"),
                    (true, true) => "extf",
                    (true, false) => "truncf",
                    (false, true) => self.word("extsi extui"),
                    (false, false) => "trunci",
                };
                format!("{cast} {} : {other} to {ty}", self.value(other, depth))
            }
            3..6 if ty == "i1" => {
                let [a, b] = [other; 2].map(|ty| self.value(ty, depth));
                format!("cmpi {}, {a}, {b} : {other}", self.word(PREDICATES))
            }
            3..6 if is_float => format!("negf {} : {ty}", self.value(ty, depth)),
            _ => {
                let [a, b] = [ty; 2].map(|ty| self.value(ty, depth));
                format!("{} {a}, {b} : {ty}", self.word(if is_float { FLOAT_OPS } else { INTEGER_OPS }))
            }
        };
        self.define(ty, op)
    }
}

fn program(seed: u64) -> String {
    let types = [&INTEGERS[..], &INTEGERS, &FLOATS].concat();
    let values = [&types[..], &types].concat();
    let parameters: Vec<_> = values.iter().enumerate().map(|(at, ty)| format!("%v{at}: {ty}")).collect();
    let mut program = Program { random: SmallRng::seed_from_u64(seed), values, text: String::new() };
    let results: Vec<_> = types.iter().map(|ty| program.op(ty, 2)).collect();
    let [parameters, results, types] = [parameters.join(", "), results.join(", "), types.join(", ")];
    format!("func.func @f({parameters}) -> ({types}) {{\n{}return {results} : {types}\n}}", program.text)
}

fn edge_value(ty: Type, random: &mut SmallRng) -> Datum {
    if let Some(kind) = ty.float_kind() {
        let edges =
            [0.0, -0.0, 1.0, -0.1, 1e8, 1.0 + 2f64.powi(-11) + 2f64.powi(-30), f64::INFINITY, f64::NAN];
        return Datum::Float(kind.encode(*edges.choose(random).unwrap()));
    }
    let width = ty.int_width().unwrap();
    let (least, greatest) = Int::range(width, true);
    let edges = [least, greatest, random.random_range(-2..3i64).into(), random.random::<i64>().into()];
    edges.choose(random).unwrap().wrap(width).into()
}

/// The results of the module's only function; `None` stands for any NaN.
fn evaluate(module: &Body, seed: u64) -> Vec<Option<Datum>> {
    let (ir, random) = (module.nested_bodies().next().unwrap().1, &mut SmallRng::seed_from_u64(seed));
    let entry = ir.entry().unwrap();
    let mut known: Map<_, _> =
        ir.arguments(entry).iter().map(|&v| (v, edge_value(ir.ty(v), random))).collect();
    for op in ir.ops(entry).filter(|&op| !ir.has(op, Traits::TERMINATOR)) {
        let operands: Vec<_> = ir.operands(op).iter().map(|operand| known[operand].clone()).collect();
        let result = ir.results(op)[0];
        known.insert(result, ir.constant(result).unwrap_or_else(|| ir.evaluator(op).unwrap()(&operands)));
    }
    let is_nan =
        |value| ir.ty(value).float_kind().is_some_and(|kind| kind.decode(known[&value].bits()).is_nan());
    ir.operands(ir.last_op(entry).unwrap()).iter().map(|&v| (!is_nan(v)).then(|| known[&v].clone())).collect()
}

#[test]
fn clean_ups_keep_every_result_and_reach_a_fixpoint() {
    let cases = std::env::var("PROPTEST_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let run = |module: &mut Body, pipeline: Pipeline| {
        PassManager::new(None).run(&pipeline, module).unwrap();
        print(module, PrintOptions::default())
    };
    let (mut ops_before, mut ops_after) = (0, 0);
    for seed in 0..cases {
        let before = program(seed);
        let original = terrace_parser::parse_text("random.mlir", &before).unwrap();
        terrace_ir::verify(&original).unwrap();
        let mut cleaned = original.clone();
        let once = run(&mut cleaned, Pipeline::new().then(&CANONICALIZE));
        let twice = run(&mut cleaned, Pipeline::new().then(&CANONICALIZE));
        assert_eq!(once, twice, "seed {seed}");
        let after = run(&mut cleaned, Pipeline::new().then(&CSE).then(&CANONICALIZE));
        for inputs in seed * 12..(seed + 1) * 12 {
            assert_eq!(
                evaluate(&original, inputs),
                evaluate(&cleaned, inputs),
                "seed {seed}\n{before}\n{after}"
            );
        }
        ops_before += before.matches("arith.").count();
        ops_after += after.matches("arith.").count();
    }
    assert!(ops_after * 4 < ops_before * 3, "{ops_after} of {ops_before} ops are left");
}
