//! OpenCL C 1.2, with no extension but f64.

use crate::flavour::{Flavour, Function, GpuFlavour, Space};
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use terrace_ir::FloatKind;

pub(super) struct OpenCl;

const PRELUDE: &str = "\
/* Made by Terrace, for OpenCL C 1.2. Build it with -cl-fp32-correctly-rounded-divide-sqrt. */
#pragma OPENCL FP_CONTRACT OFF
";

fn name_of(ty: CType) -> String {
    let lane = match ty.number {
        Number::Bool => "bool".into(),
        Number::Int { bits, is_signed } => {
            let word = ["char", "short", "int", "long"][(bits / 8).ilog2() as usize];
            format!("{}{word}", if is_signed { "" } else { "u" })
        }
        Number::Float(FloatKind::F32) => "float".into(),
        Number::Float(FloatKind::F64) => "double".into(),
        Number::Float(_) => "ushort".into(),
        Number::Ap { .. } | Number::Fixed(_) => unreachable!("only hardware has these"),
    };
    ty.lanes.map_or(lane.clone(), |lanes| format!("{lane}{lanes}"))
}

impl Flavour for OpenCl {
    fn target(&self) -> &'static str {
        "opencl"
    }

    fn max_int_width(&self) -> u32 {
        64
    }

    fn spell(&self, ty: CType) -> (String, Option<String>) {
        match ty.number {
            Number::Float(_) if !ty.is_real() => {
                (ty.to_string(), Some(format!("typedef {} {ty}; /* its bits */", name_of(ty))))
            }
            _ => (name_of(ty), None),
        }
    }

    fn helper_qualifiers(&self) -> &'static str {
        "static inline"
    }

    fn address_space(&self, space: Space) -> &'static str {
        match space {
            Space::Private => "",
            Space::Shared => "__local ",
            Space::Global => "__global ",
        }
    }

    fn nan(&self, kind: FloatKind, fraction: u64) -> String {
        let bits = kind.encode(f64::INFINITY) | fraction;
        if kind == FloatKind::F32 {
            format!("as_float({bits:#x}u)")
        } else {
            format!("as_double({bits:#x}ul)")
        }
    }

    fn function(&self, name: &str, _: CType) -> Function {
        Function::Body(match name {
            "widen" => "return vload_half(0, (const half *)&a);".into(),
            "narrow" => "ushort bits;\nvstore_half_rte(a, 0, (half *)&bits);\nreturn bits;".into(),
            "leading_zeros" => "return clz(a);".into(),
            "count_ones" => "return popcount(a);".into(),
            "trailing_zeros" => "a = ~a & (a - 1);\nreturn popcount(a);".into(),
            _ => return Function::Library(name.into()),
        })
    }

    fn ptx_macro(&self) -> Option<&'static str> {
        Some("__NV_CL_C_VERSION")
    }

    fn overloads_functions(&self) -> bool {
        true
    }

    fn reinterpret_scalar(&self, _: CType, to: CType) -> Function {
        Function::Library(format!("as_{}", name_of(to)))
    }

    fn vector(&self, ty: CType, lanes: &[String]) -> String {
        format!("({})({})", self.spell(ty).0, lanes.join(", "))
    }

    fn lane(&self, vector: &Term, lane: &str) -> String {
        let lane: u32 = lane.parse().expect("`split-lanes` leaves no loop over lanes");
        // A literal is a cast to the grammar.
        let level =
            if vector.text.starts_with('(') { format!("({vector})") } else { vector.within(Level::Primary) };
        format!("{level}.s{lane:x}")
    }

    fn reinterpret_vector(&self, vector: &Term, to: CType) -> Option<Term> {
        Some(Term::call(&format!("as_{}", name_of(to)), [vector], to))
    }

    fn gpu(&self) -> Option<&dyn GpuFlavour> {
        Some(self)
    }
}

impl GpuFlavour for OpenCl {
    fn prelude(&self, uses_f64: bool) -> String {
        [PRELUDE, if uses_f64 { "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" } else { "" }].concat()
    }

    fn kernel_qualifiers(&self, threads: &[i64]) -> String {
        format!("__kernel __attribute__((reqd_work_group_size({})))\nvoid", itertools::join(threads, ", "))
    }

    fn block_id(&self, axis: usize) -> String {
        format!("get_group_id({axis})")
    }

    fn thread_id(&self, axis: usize) -> String {
        format!("get_local_id({axis})")
    }

    fn shared_array(&self, declarator: &str, alignment: i64) -> String {
        format!("__local {declarator} __attribute__((aligned({alignment})));")
    }

    fn barrier(&self) -> &'static str {
        "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
    }

    fn shuffle_xor(&self, _: &Term, _: i64) -> Option<String> {
        None
    }

    fn claim(&self, pointer: &str, code: i64) -> String {
        format!("atomic_cmpxchg((volatile __global int *){pointer}, 0, {code}) == 0")
    }
}
