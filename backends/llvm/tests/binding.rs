//! Entry points, called as a foreign caller would call them.

use crate::{compile, host};
use std::ptr::null;
use terrace_llvm::Jit;
use terrace_runtime::ffi::{Any, DEVICE_CPU, DLDevice, DLTensor, TENSOR_OBJECT_OFFSET, type_index};
use terrace_runtime::{Argument, Array, DType, native};

const REVERSE: &str = "
    func.func @f(%a: !tir.buffer<[m, n], i32>, %b: !tir.buffer<[m, n], i32>, %out: !tir.buffer<[m, n], i32>) {
      tir.for %i : m {
        tir.for %j : n {
          %x = tir.load %a[%i, n - 1 - %j]
          %y = tir.load %b[%i, %j]
          %sum = arith.addi %x, %y : i32
          tir.store %sum, %out[%i, %j]
        }
      }
      return
    }";

fn tensor(data: *mut i32, shape: &'static [i64]) -> DLTensor {
    let device = DLDevice { device_type: DEVICE_CPU, device_id: 0 };
    let (ndim, dtype) = (shape.len() as i32, DType::I32.into());
    DLTensor {
        data: data.cast(),
        device,
        ndim,
        dtype,
        shape: shape.as_ptr(),
        strides: null(),
        byte_offset: 0,
    }
}

fn call_with(jit: &Jit, values: &[Any]) -> Result<(), String> {
    let (function, mut result) = (jit.entry("f").unwrap().function(), Any::NONE);
    // SAFETY: each tensor that passes the checks describes memory that the test owns.
    let status = unsafe { function(std::ptr::null_mut(), values.as_ptr(), values.len() as i32, &mut result) };
    if status == 0 { Ok(()) } else { Err(native::last_error()) }
}

fn call(jit: &Jit, tensors: &[DLTensor]) -> Result<(), String> {
    call_with(jit, &tensors.iter().map(|tensor| Any::tensor(tensor)).collect::<Vec<_>>())
}

#[test]
fn each_wrong_argument_is_named_with_expected_and_found() {
    let (jit, mut memory) = (compile(REVERSE, &host()), [7; 18]);
    let start = memory.as_mut_ptr();
    let [a, b, out] = [0, 6, 12].map(|at| tensor(start.wrapping_add(at), &[2, 3]));
    let refusal = |b: DLTensor| call(&jit, &[a, b, out]).unwrap_err();
    let about_b = |message: &str| format!("f: argument 'b': expected {message}");

    assert_eq!(call(&jit, &[a, b]).unwrap_err(), "f: expected 3 arguments ('a', 'b', 'out'), found 2");
    let number = [Any::tensor(&a), Any::new(type_index::FLOAT, 0), Any::tensor(&out)];
    assert_eq!(call_with(&jit, &number).unwrap_err(), about_b("a tensor, found a float"));
    assert_eq!(
        refusal(DLTensor { dtype: DType::F64.into(), ..b }),
        about_b("int32 or uint32 elements, found float64")
    );
    assert_eq!(refusal(DLTensor { ndim: 1, ..b }), about_b("rank 2, found 1"));
    assert_eq!(
        refusal(tensor(start, &[2, 4])),
        about_b("n = 3 on axis 1, found 4 (n comes from 'a' on axis 1)")
    );
    let gpu = DLDevice { device_type: 2, device_id: 0 };
    assert_eq!(
        refusal(DLTensor { device: gpu, ..b }),
        about_b("a tensor on the CPU, found one on DLPack device type 2")
    );
    let transposed = refusal(DLTensor { strides: [1, 2].as_ptr(), ..b });
    assert!(
        transposed.starts_with(&about_b("a dense row-major tensor, with stride 3 on axis 0, found stride 1"))
    );
    assert!(
        refusal(DLTensor { byte_offset: 2, ..b }).starts_with(&about_b("data at a non-zero multiple of 4"))
    );
    assert!(refusal(tensor(std::ptr::null_mut(), &[2, 3])).ends_with("found it at address 0"));
    let negative = call(&jit, &[tensor(start, &[-2, 3]), b, out]).unwrap_err();
    assert_eq!(negative, "f: argument 'a': expected m on axis 0 with m at least 0, found -2");
    for overlapping in [out, DLTensor { byte_offset: 4, ..b }] {
        let expected =
            "f: argument 'out': expected memory of its own, since it is written, found that it overlaps 'b'";
        assert_eq!(refusal(overlapping), expected);
    }
    assert_eq!(memory, [7; 18], "a refused call writes nothing");
}

#[test]
fn offsets_objects_shared_inputs_and_meaningless_strides_are_accepted() {
    #[repr(C)]
    struct Object([u8; TENSOR_OBJECT_OFFSET], DLTensor);

    let (jit, mut memory) = (compile(REVERSE, &host()), [0, 1, 2, 30, 40, 0, 0, 0, 0]);
    let start = memory.as_mut_ptr();
    let a = DLTensor { byte_offset: 4, strides: [999, 1].as_ptr(), ..tensor(start, &[1, 4]) };
    let out = Object([0; TENSOR_OBJECT_OFFSET], tensor(start.wrapping_add(5), &[1, 4]));
    let object = Any::new(type_index::TENSOR_OBJECT, (&raw const out).expose_provenance() as u64);
    call_with(&jit, &[Any::tensor(&a), Any::tensor(&a), object]).unwrap();
    assert_eq!(memory[5..], [41, 32, 32, 41]);

    let empty = DLTensor { strides: [5, 5].as_ptr(), ..tensor(std::ptr::null_mut(), &[0, 3]) };
    call(&jit, &[empty; 3]).unwrap();
}

#[test]
fn scalars_arrive_exactly_and_results_go_to_destinations() {
    let jit = compile(
        "func.func @f(%big: i64, %small: i5, %half: f16, %wide: i128) -> (i64, i5, f16, i128) {
           return %big, %small, %half, %wide : i64, i5, f16, i128
         }",
        &host(),
    );
    let wide = Array::from_slice(&[2], &[1u64, 1 << 36]).unwrap();
    let shapes = [(DType::I64, &[][..]), (DType::I8, &[]), (DType::F16, &[]), (DType::U64, &[2])];
    let mut results = shapes.map(|(dtype, shape)| Array::zeros(dtype, shape).unwrap());
    let mut call = |small, half| {
        let parameters = [Argument::Int(9007199254740993), small, half, Argument::scalar(&wide)];
        jit.entry("f").unwrap().call(parameters.into_iter().chain(results.iter_mut().map(Argument::Output)))
    };
    let too_large = call(Argument::Int(32), Argument::Int(1)).unwrap_err();
    assert_eq!(too_large.0, "f: argument 'small': expected an integer from -16 to 31, found 32");
    let not_whole = call(Argument::Float(1.0), Argument::Int(1)).unwrap_err();
    assert_eq!(not_whole.0, "f: argument 'small': expected an integer, found a float");
    // Just above a tie, which rounding through f32 would make into one.
    call(Argument::Int(31), Argument::Float(2049.00000001)).unwrap();
    assert_eq!([0, 1, 2].map(|at| results[at].bits(0)), [9007199254740993, 0xff, 0x6801]);
    assert_eq!(results[3], wide);
}

#[test]
fn extents_are_solved_for_and_never_wrap() {
    let jit = compile(
        r#"func.func @f(%n: index {te.extent = "n"}, %a: !tir.buffer<[2 * k + 1], i8>, %b: !tir.buffer<[n * n], i8>) {
             return
           }"#,
        &host(),
    );
    let call = |n, a, b| {
        let [a, b] = [a, b].map(|length| Array::zeros(DType::I8, &[length]).unwrap());
        let outcome =
            jit.entry("f").unwrap().call([Argument::Int(n), Argument::Input(&a), Argument::Input(&b)]);
        outcome.map_err(|error| error.0)
    };
    call(3, 5, 9).unwrap();
    assert!(call(3, 4, 9).unwrap_err().contains("+ 1 = 3 on axis 0, found 4"));
    assert!(call(3, 0, 9).unwrap_err().contains("with k at least 0, found 0"));
    assert!(call(-3, 5, 9).unwrap_err().contains("argument 'n': expected n with n at least 0, found -3"));
    assert!(call(1 << 32, 5, 0).unwrap_err().contains("argument 'b': the extent n * n on axis 0 overflows"));
}
