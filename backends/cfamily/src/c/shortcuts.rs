//! Single instructions for what the vector extensions cannot say. They are written as the
//! compilers' built-in functions, since `<immintrin.h>` takes longer to read than most kernels.

use crate::flavour::Shortcut;
use crate::types::CType;
use terrace_target::Arch;

/// Tells an AVX-512 instruction to round as the thread does.
const CURRENT_ROUNDING: u32 = 4;

/// Functions that both compilers have instructions for: libm's name, Clang's, and x86's rounding mode.
const ELEMENTWISE: [(&str, &str, Option<u32>); 6] = [
    ("fma", "fma", None),
    ("sqrt", "sqrt", None),
    ("rint", "roundeven", Some(8)),
    ("floor", "floor", Some(9)),
    ("ceil", "ceil", Some(10)),
    ("trunc", "trunc", Some(11)),
];

fn returning(condition: impl Into<String>, value: String) -> Option<Shortcut> {
    Some(Shortcut { condition: condition.into(), body: format!("return {value};") })
}

pub(super) fn find(arch: Arch, name: &str, ty: CType) -> Vec<Shortcut> {
    let fills_register = matches!((arch, ty.bytes()), (_, 16) | (Arch::X86_64, 32 | 64));
    let found = match ELEMENTWISE.iter().find(|function| function.0 == name) {
        Some(&(_, generic, mode)) => {
            let operands = if name == "fma" { "a, b, c" } else { "a" };
            let clang =
                returning("__clang_major__ >= 18", format!("__builtin_elementwise_{generic}({operands})"));
            let gcc = match arch {
                _ if !fills_register => None,
                Arch::X86_64 => x86_arithmetic(name, mode, ty),
                Arch::AArch64 if mode.is_some() => None,
                Arch::AArch64 => {
                    let shape = if ty.bits() == 32 { "v4sf" } else { "v2df" };
                    returning(
                        "defined __aarch64__ && !defined __clang__",
                        format!("__builtin_aarch64_{name}{shape}({operands})"),
                    )
                }
            };
            [clang, gcc]
        }
        None if arch != Arch::X86_64 => [None, None],
        None => [x86_half(name, ty), x86_masked(name, ty).filter(|_| fills_register)],
    };
    found.into_iter().flatten().collect()
}

/// How an instruction's name ends: `ps` or `pd`, and then the vector's size.
fn suffixes(ty: CType) -> (&'static str, String) {
    let size = if ty.bytes() == 16 { String::new() } else { (ty.bytes() * 8).to_string() };
    (if ty.bits() == 32 { "ps" } else { "pd" }, size)
}

fn x86_arithmetic(name: &str, mode: Option<u32>, ty: CType) -> Option<Shortcut> {
    let (format, size) = suffixes(ty);
    let (feature, call) = match (name, mode, ty.bytes() == 64) {
        ("fma", _, true) => ("AVX512F", format!("vfmadd{format}512_mask(a, b, c, -1, {CURRENT_ROUNDING})")),
        ("fma", _, false) => ("FMA", format!("vfmadd{format}{size}(a, b, c)")),
        (_, None, true) => ("AVX512F", format!("sqrt{format}512_mask(a, a, -1, {CURRENT_ROUNDING})")),
        (_, None, false) => ("AVX", format!("sqrt{format}{size}(a)")),
        (_, Some(mode), true) => {
            ("AVX512F", format!("rndscale{format}_mask(a, {mode}, a, -1, {CURRENT_ROUNDING})"))
        }
        (_, Some(mode), false) => ("AVX", format!("round{format}{size}(a, {mode})")),
    };
    returning(format!("defined __{feature}__ && !defined __clang__"), format!("__builtin_ia32_{call}"))
}

fn x86_half(name: &str, ty: CType) -> Option<Shortcut> {
    let (feature, call) = match (name, ty.lanes?) {
        ("widen", 8) => ("F16C", "__builtin_ia32_vcvtph2ps256((TERRACE_VECTOR(short, 16))a)"),
        ("widen", 16) => {
            ("AVX512F", "__builtin_ia32_vcvtph2ps512_mask((TERRACE_VECTOR(short, 32))a, (f32x16){0}, -1, 4)")
        }
        ("narrow", 8) => ("F16C", "(f16x8)__builtin_ia32_vcvtps2ph256(a, 0)"),
        ("narrow", 16) => {
            ("AVX512F", "(f16x16)__builtin_ia32_vcvtps2ph512_mask(a, 0, (TERRACE_VECTOR(short, 32)){0}, -1)")
        }
        _ => return None,
    };
    let compiler = if (name, feature) == ("widen", "F16C") { " && !defined __clang__" } else { "" };
    returning(format!("defined __{feature}__{compiler}"), call.into())
}

/// Lanes of 32 or 64 bits, moved as floats whatever they are.
fn x86_masked(name: &str, ty: CType) -> Option<Shortcut> {
    let (float, int, letter) = match ty.bits() {
        32 => ("float", "int", 'd'),
        64 => ("double", "long long", 'q'),
        _ => return None,
    };
    let ((format, size), bytes) = (suffixes(ty), ty.bytes());
    let types = format!(
        "typedef TERRACE_VECTOR({float}, {bytes}) floats;\ntypedef TERRACE_VECTOR({int}, {bytes}) ints;"
    );
    let (address, bits) =
        ("terrace_address(p, at, sizeof *p)", format!("__builtin_ia32_cvt{letter}2mask512((ints)mask)"));
    let access = match (name, bytes == 64) {
        ("load_masked", true) => {
            format!("return ({ty})__builtin_ia32_loadu{format}512_mask({address}, (floats)value, {bits});")
        }
        ("store_masked", true) => {
            format!("__builtin_ia32_storeu{format}512_mask({address}, (floats)value, {bits});")
        }
        ("load_masked", false) => format!(
            "floats loaded = __builtin_ia32_maskload{format}{size}({address}, (ints)mask);\n\
             return ({ty})((ints)loaded | (~(ints)mask & (ints)value));"
        ),
        ("store_masked", false) => {
            format!("__builtin_ia32_maskstore{format}{size}({address}, (ints)mask, (floats)value);")
        }
        _ => return None,
    };
    // The address sanitizer sees plain accesses, and not these.
    let feature = if bytes == 64 { "AVX512DQ" } else { "AVX" };
    let condition = format!("defined __{feature}__ && !defined __SANITIZE_ADDRESS__");
    Some(Shortcut { condition, body: format!("{types}\n{access}") })
}
