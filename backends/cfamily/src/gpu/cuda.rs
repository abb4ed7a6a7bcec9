//! CUDA C++ that needs no header, so that NVRTC compiles it as it is.

use crate::flavour::{Flavour, Function, GpuFlavour};
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use itertools::Itertools;
use terrace_ir::FloatKind;

pub(super) struct Cuda;

const PRELUDE: &str = "/* Made by Terrace, for NVRTC or nvcc. Compile it with --fmad=false. */\n";
/// The driver's `CUtensorMap`.
pub(super) const MAP: &str = "struct alignas(64) terrace_map { char opaque[128]; };\n";
const AXES: [char; 4] = ['x', 'y', 'z', 'w'];

fn builtin(number: Number) -> &'static str {
    match number {
        Number::Bool => "bool",
        Number::Int { bits, is_signed } => {
            let signed = ["signed char", "short", "int", "long long"];
            let unsigned = ["unsigned char", "unsigned short", "unsigned", "unsigned long long"];
            (if is_signed { signed } else { unsigned })[(bits / 8).ilog2() as usize]
        }
        Number::Float(FloatKind::F32) => "float",
        Number::Float(FloatKind::F64) => "double",
        Number::Float(_) => "unsigned short",
        Number::Ap { .. } | Number::Fixed(_) => unreachable!("only hardware has these"),
    }
}

/// CUDA's own name for a vector. It has them only of up to four lanes.
fn builtin_vector(ty: CType) -> Option<String> {
    let word = match ty.number {
        Number::Int { bits: bits @ (32 | 64), is_signed } => {
            format!("{}{}", if is_signed { "" } else { "u" }, if bits == 32 { "int" } else { "longlong" })
        }
        number if ty.is_real() => builtin(number).into(),
        _ => return None,
    };
    Some(format!("{word}{}", ty.lanes?))
}

/// Short lanes are packed into whole words, since the compiler would move an array of them in pieces.
fn words(ty: CType) -> (&'static str, usize) {
    if ty.bytes() < 4 { ("unsigned short", 1) } else { ("unsigned", ty.bytes() / 4) }
}

fn packed_struct(ty: CType) -> String {
    let ((word, count), lanes) = (words(ty), ty.lanes.expect("a vector") as usize);
    let (lane, bits, each) = (builtin(ty.number), ty.bits(), lanes / count);
    let raw = builtin(ty.with_sign(false).number);
    let parameters = (0..lanes).map(|at| format!("{raw} a{at}")).join(", ");
    let shifted = |at: usize| match at % each {
        0 => format!("(unsigned)a{at}"),
        place => format!("(unsigned)a{at} << {}", place as u32 * bits),
    };
    let packed =
        (0..count).map(|at| format!("({word})({})", (at * each..(at + 1) * each).map(shifted).join(" | ")));
    format!(
        "struct alignas({bytes}) {ty} {{\n  {word} words[{count}];\n  \
         __device__ {lane} operator[](int at) const {{ return ({lane})(words[at / {each}] >> at % {each} * {bits}); }}\n  \
         __device__ static {ty} of({parameters}) {{\n    return {{{{{packed}}}}};\n  }}\n}};",
        bytes = ty.bytes(),
        packed = packed.format(", ")
    )
}

fn count_bits(name: &str, bits: u32) -> String {
    let long = if bits == 64 { "ll" } else { "" };
    match name {
        "count_ones" => format!("return __popc{long}(a);"),
        "leading_zeros" if bits < 32 => format!("return __clz(a) - {};", 32 - bits),
        "leading_zeros" => format!("return __clz{long}(a);"),
        _ => format!("return a ? __ffs{long}(a) - 1 : {bits};"),
    }
}

impl Flavour for Cuda {
    fn target(&self) -> &'static str {
        "cuda"
    }

    fn max_int_width(&self) -> u32 {
        64
    }

    fn spell(&self, ty: CType) -> (String, Option<String>) {
        match ty.number {
            _ if ty.is_vector() => {
                builtin_vector(ty).map_or_else(|| (ty.to_string(), Some(packed_struct(ty))), |it| (it, None))
            }
            Number::Float(_) if !ty.is_real() => {
                (ty.to_string(), Some(format!("typedef unsigned short {ty}; /* its bits */")))
            }
            number => (builtin(number).into(), None),
        }
    }

    fn helper_qualifiers(&self) -> &'static str {
        "static __device__ __forceinline__"
    }

    fn restrict(&self) -> &'static str {
        "__restrict__"
    }

    fn nan(&self, kind: FloatKind, fraction: u64) -> String {
        let bits = kind.encode(f64::INFINITY) | fraction;
        match kind {
            FloatKind::F32 => format!("__int_as_float({bits:#x})"),
            _ => format!("__longlong_as_double({bits:#x})"),
        }
    }

    fn infinity(&self) -> &'static str {
        "__int_as_float(0x7f800000)"
    }

    fn function(&self, name: &str, operand: CType) -> Function {
        // `from` has the constraint of each operand.
        let statements = |ty: &str, instruction: &str, to: char, from: &str| {
            let inputs =
                from.chars().zip(['a', 'b']).map(|(from, name)| format!("\"{from}\"({name})")).join(", ");
            format!("{ty} result;\nasm(\"{instruction};\" : \"={to}\"(result) : {inputs});\nreturn result;")
        };
        let ptx = |ty: &str, name: &str, to: char, from: &str| {
            let places = (0..=from.len()).map(|at| format!("%{at}")).join(", ");
            Function::Body(statements(ty, &format!("{name} {places}"), to, from))
        };
        match (name, operand.number) {
            ("widen", _) => ptx("float", "cvt.f32.f16", 'f', "h"),
            // The conversion of a pair has four times the throughput.
            ("narrow", _) => Function::Body(format!(
                "#if __CUDA_ARCH__ >= 800\n{}\n#else\n{}\n#endif",
                statements("unsigned", "cvt.rn.f16x2.f32 %0, 0f00000000, %1", 'r', "f"),
                statements("f16", "cvt.rn.f16.f32 %0, %1", 'h', "f")
            )),
            ("add" | "sub" | "mul", _) => ptx("f16", &format!("{name}.rn.f16"), 'h', "hh"),
            ("estimate_exp2", _) => ptx("float", "ex2.approx.ftz.f32", 'f', "f"),
            ("estimate_inverse", _) => ptx("float", "rcp.approx.ftz.f32", 'f', "f"),
            (_, Number::Int { bits, .. }) => Function::Body(count_bits(name, bits)),
            (_, Number::Float(FloatKind::F32)) => Function::Library(format!("{name}f")),
            _ => Function::Library(name.into()),
        }
    }

    fn computes_f16(&self) -> bool {
        true
    }

    fn ptx_macro(&self) -> Option<&'static str> {
        Some("__CUDA_ARCH__")
    }

    fn reinterpret_scalar(&self, from: CType, to: CType) -> Function {
        match (from.is_real(), to.bits()) {
            (true, 32) => {
                Function::Library(format!("__float_as_{}", if to.is_signed() { "int" } else { "uint" }))
            }
            (false, 32) => Function::Library("__uint_as_float".into()),
            (true, _) => Function::Body("return __double_as_longlong(a);".into()),
            (false, _) => Function::Library("__longlong_as_double".into()),
        }
    }

    fn vector(&self, ty: CType, lanes: &[String]) -> String {
        let maker = builtin_vector(ty).map_or(format!("{ty}::of"), |name| format!("make_{name}"));
        format!("{maker}({})", lanes.join(", "))
    }

    fn lane(&self, vector: &Term, lane: &str) -> String {
        let at: usize = lane.parse().expect("`split-lanes` leaves no loop over lanes");
        let text = vector.within(Level::Primary);
        if builtin_vector(vector.ty).is_some() {
            format!("{text}.{}", AXES[at])
        } else {
            format!("{text}[{at}]")
        }
    }

    fn gpu(&self) -> Option<&dyn GpuFlavour> {
        Some(self)
    }
}

impl GpuFlavour for Cuda {
    fn prelude(&self, _: bool) -> String {
        PRELUDE.into()
    }

    fn kernel_qualifiers(&self, threads: &[i64]) -> String {
        format!("extern \"C\" __global__ __launch_bounds__({})\nvoid", threads.iter().product::<i64>())
    }

    fn block_id(&self, axis: usize) -> String {
        format!("blockIdx.{}", AXES[axis])
    }

    fn thread_id(&self, axis: usize) -> String {
        format!("threadIdx.{}", AXES[axis])
    }

    fn shared_array(&self, declarator: &str, alignment: i64) -> String {
        format!("__shared__ __align__({alignment}) {declarator};")
    }

    fn barrier(&self) -> &'static str {
        "__syncthreads();"
    }

    fn shuffle_xor(&self, value: &Term, mask: i64) -> Option<String> {
        Some(format!("__shfl_xor_sync(0xffffffff, {value}, {mask})"))
    }

    fn claim(&self, pointer: &str, code: i64) -> String {
        format!("atomicCAS((int *){pointer}, 0, {code}) == 0")
    }
}
