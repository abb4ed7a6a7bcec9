//! How long ops take, in tenths of a cycle, so that short ones chain within one. The figures are
//! typical of a recent FPGA near 300 MHz.

use terrace_dialects::number_width;
use terrace_ir::{Body, Op};

pub(super) const CYCLE: i64 = 10;
/// A read of a RAM. Registers take no time, and a write is seen in the next cycle.
pub(super) const MEMORY_READ: i64 = CYCLE;
/// A read through an AXI master, within a burst.
pub(super) const BUS_READ: i64 = 8 * CYCLE;

/// For any op but a load or a store.
pub(super) fn latency(ir: &Body, op: Op) -> i64 {
    let name = ir.name(op).to_string();
    let types = ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value).scalar());
    let width = types.filter_map(number_width).max().map_or(0, i64::from);
    let has_float =
        ir.operands(op).iter().chain(ir.results(op)).any(|&it| ir.ty(it).scalar().float_kind().is_some());
    let has_constant = ir.operands(op).last().is_some_and(|&value| ir.constant(value).is_some());
    let (words, precision) = ((width + 63) / 64, if width > 32 { 2 } else { 1 });
    match name.split_once('.').unwrap_or(("", &name)) {
        ("arith", "addf" | "subf") => 4 * CYCLE * precision,
        ("arith", "mulf") => 3 * CYCLE * precision,
        ("math", "fma") => 7 * CYCLE * precision,
        ("arith", "divf" | "remf") | ("math", "sqrt" | "rsqrt") => 12 * CYCLE * precision,
        ("arith", "negf" | "bitcast" | "select") | ("math", "absf" | "copysign") => 1,
        ("arith", "cmpf" | "maximumf" | "minimumf" | "maxnumf" | "minnumf") => CYCLE,
        ("math", "floor" | "ceil" | "round" | "roundeven" | "trunc" | "isnan" | "isinf" | "isfinite") => {
            CYCLE
        }
        ("arith", "constant") | ("hls", "constant") => 0,
        ("math", _) if has_float => 20 * CYCLE * precision,
        ("arith", _) | ("hls", "cast") if has_float => 2 * CYCLE,
        ("arith", "muli" | "mulsi_extended" | "mului_extended") | ("hls", "mul") => {
            CYCLE * ((width + 17) / 18).min(8)
        }
        ("arith", kind) if kind.contains("div") || kind.starts_with("rem") => {
            CYCLE * if has_constant { 3 } else { width }
        }
        ("hls", "div") => CYCLE * width,
        ("arith", "andi" | "ori" | "xori") => 1,
        ("arith", "shli" | "shrsi" | "shrui") | ("hls", "shl" | "shr") => {
            if has_constant {
                0
            } else {
                2
            }
        }
        ("math", "ctpop" | "ctlz" | "cttz") | ("hls", "count") => 2 * i64::from(width.max(2).ilog2()),
        ("arith", kind)
            if kind.starts_with("ext") || kind.starts_with("trunc") || kind.starts_with("index_cast") =>
        {
            0
        }
        ("arith" | "math", _) | ("hls", "add" | "sub" | "neg" | "min" | "max" | "cmp" | "cast") => 2 + words,
        ("hls", "read" | "ip") | ("tir" | "func", "call" | "extern") => CYCLE,
        _ => 0,
    }
}
