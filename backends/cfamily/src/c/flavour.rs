//! C11 with the vector extensions that GCC and Clang share.

use super::shortcuts;
use crate::flavour::{Flavour, Function, Shortcut, SimdFlavour};
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use itertools::Itertools;
use terrace_dialects::tir::LoopKind;
use terrace_ir::FloatKind;
use terrace_target::{Arch, Target};

pub(super) struct C {
    target: &'static str,
    arch: Arch,
    register_bytes: usize,
}

impl C {
    pub(crate) fn new(target: &Target) -> C {
        let (target, cpu) = (target.kind().name(), target.cpu());
        C { target, arch: cpu.arch, register_bytes: cpu.vector_bits() / 8 }
    }
}

/// The type of one lane, in words that need no definition.
pub(crate) fn builtin(number: Number) -> String {
    match number {
        Number::Bool => "bool".into(),
        Number::Int { bits: 128, is_signed } => {
            format!("{}__int128", if is_signed { "" } else { "unsigned " })
        }
        Number::Int { bits, is_signed } => format!("{}int{bits}_t", if is_signed { "" } else { "u" }),
        Number::Float(FloatKind::F32) => "float".into(),
        Number::Float(FloatKind::F64) => "double".into(),
        Number::Float(_) => "uint16_t".into(),
        Number::Ap { .. } | Number::Fixed(_) => unreachable!("only hardware has these"),
    }
}

/// These convert f16 where the file is compiled without the flags for its CPU.
pub(crate) const WIDEN: &str = "\
uint32_t bits = (a & 0x7fffu) << 13;
float magnitude;
if (bits >= 0x0f800000) bits |= 0x7f800000;
memcpy(&magnitude, &bits, sizeof bits);
return copysignf(magnitude * 0x1p112f, a & 0x8000 ? -1.0f : 1.0f);";

pub(crate) const NARROW: &str = "\
float magnitude = fabsf(a);
int exponent = magnitude >= 0x1p-14f ? ilogbf(magnitude) : -14, sign = signbit(a) ? 0x8000 : 0;
if (!(magnitude < 65520.0f)) return sign | (isnan(a) ? 0x7e00 : 0x7c00);
return sign | (((exponent + 14) << 10) + (int)rintf(ldexpf(magnitude, 10 - exponent)));";

fn convert_f16(from: &str, to: &str, portable: &str) -> String {
    format!(
        "#if defined __FLT16_MAX__ && (defined __F16C__ || defined __aarch64__)\n\
         return (union {{ _Float16 value; f16 bits; }}){{.{from} = a}}.{to};\n#else\n{portable}\n#endif"
    )
}

fn count_bits(name: &str, bits: u32) -> String {
    let (high, low) = ("(uint64_t)(a >> 64)", "(uint64_t)a");
    let count = match (name, bits) {
        ("count_ones", 128) => format!("__builtin_popcountll({high}) + __builtin_popcountll({low})"),
        ("count_ones", _) => "__builtin_popcountll(a)".into(),
        ("leading_zeros", 128) => {
            format!("{high} ? __builtin_clzll({high}) : a ? 64 + __builtin_clzll({low}) : 128")
        }
        ("leading_zeros", _) => format!("a ? __builtin_clzll(a) - {} : {bits}", 64 - bits),
        (_, 128) => format!("{low} ? __builtin_ctzll({low}) : a ? 64 + __builtin_ctzll({high}) : 128"),
        _ => format!("a ? __builtin_ctzll(a) : {bits}"),
    };
    format!("return {count};")
}

pub(crate) fn nan(kind: FloatKind, fraction: u64) -> String {
    let quiet = 1 << (kind.precision() - 2);
    match (fraction == quiet, kind == FloatKind::F32) {
        (true, true) => "NAN".into(),
        (_, is_single) => {
            let (signalling, suffix) =
                (if fraction & quiet == 0 { "s" } else { "" }, if is_single { "f" } else { "" });
            format!("__builtin_nan{signalling}{suffix}(\"{:#x}\")", fraction & !quiet)
        }
    }
}

impl Flavour for C {
    fn target(&self) -> &'static str {
        self.target
    }

    fn max_int_width(&self) -> u32 {
        128
    }

    fn spell(&self, ty: CType) -> (String, Option<String>) {
        let lane = builtin(ty.number);
        let definition = match ty.number {
            _ if ty.is_vector() => {
                format!("typedef {lane} {ty} __attribute__((vector_size({})));", ty.bytes())
            }
            // In a buffer it is two 64-bit limbs.
            Number::Int { bits: 128, .. } => {
                format!("typedef {lane} {ty} __attribute__((aligned(8), may_alias));")
            }
            Number::Float(_) if !ty.is_real() => format!("typedef {lane} {ty}; /* its bits */"),
            _ => return (lane, None),
        };
        (ty.to_string(), Some(definition))
    }

    fn helper_qualifiers(&self) -> &'static str {
        "TERRACE_INLINE"
    }

    fn loop_pragmas(&self, kind: LoopKind, extent: &Term) -> Option<Vec<String>> {
        match kind {
            LoopKind::Serial => Some(Vec::new()),
            LoopKind::Parallel => {
                Some(vec![format!("#pragma omp parallel for schedule(dynamic, terrace_chunk({extent}))")])
            }
            _ => None,
        }
    }

    fn nan(&self, kind: FloatKind, fraction: u64) -> String {
        nan(kind, fraction)
    }

    fn function(&self, name: &str, operand: CType) -> Function {
        match (name, operand.number) {
            ("widen", _) => Function::Body(convert_f16("bits", "value", WIDEN)),
            ("narrow", _) => Function::Body(convert_f16("value", "bits", NARROW)),
            (_, Number::Int { bits, .. }) => Function::Body(count_bits(name, bits)),
            (_, Number::Float(FloatKind::F32)) => Function::Library(format!("{name}f")),
            _ => Function::Library(name.into()),
        }
    }

    fn vector(&self, ty: CType, lanes: &[String]) -> String {
        format!("({ty}){{{}}}", lanes.join(", "))
    }

    fn lane(&self, vector: &Term, lane: &str) -> String {
        format!("{}[{lane}]", vector.within(Level::Primary))
    }

    fn reinterpret_vector(&self, vector: &Term, to: CType) -> Option<Term> {
        Some(vector.prefixed(&format!("({to})")))
    }

    fn simd(&self) -> Option<&dyn SimdFlavour> {
        Some(self)
    }
}

impl SimdFlavour for C {
    fn register_bytes(&self) -> usize {
        self.register_bytes
    }

    fn shortcuts(&self, name: &str, operand: CType) -> Vec<Shortcut> {
        shortcuts::find(self.arch, name, operand)
    }

    fn convert_vector(&self, vector: &Term, to: &str) -> Term {
        Term::call("__builtin_convertvector", [&vector.text, to], vector.ty)
    }

    fn shuffle(&self, first: &Term, second: &Term, lanes: &[u32]) -> String {
        format!("__builtin_shufflevector({first}, {second}, {})", lanes.iter().join(", "))
    }
}
