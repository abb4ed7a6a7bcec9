use terrace_runtime::{Array, Boundary, DType, Sign};

#[test]
fn arrays_are_aligned_whatever_their_size() {
    for length in [0, 1, 3, 1000] {
        let array = Array::zeros(DType::F64, &[length]).unwrap();
        assert_eq!(array.bytes().as_ptr().addr() % 64, 0);
        assert_eq!(array.as_slice::<f64>().unwrap(), vec![0.0; length]);
    }
    assert_eq!(Array::zeros(DType::I8, &[]).unwrap().len(), 1);
}

#[test]
fn impossible_sizes_are_errors() {
    assert!(Array::zeros(DType::U8, &[1 << 32, 1 << 32]).unwrap_err().0.contains("overflows"));
    assert!(Array::zeros(DType::U8, &[1 << 60]).unwrap_err().0.contains("out of memory"));
    assert!(Array::zeros(DType::U8, &[1 << 40, 1 << 40, 0]).unwrap().is_empty());
}

#[test]
fn integers_cross_in_the_smallest_standard_type() {
    assert_eq!(Boundary::integer(1, Sign::Signless).to_string(), "bool");
    assert_eq!(Boundary::integer(1, Sign::Unsigned).to_string(), "uint8");
    assert_eq!(Boundary::integer(5, Sign::Signless).to_string(), "int8 or uint8");
    assert_eq!(Boundary::integer(26, Sign::Unsigned).to_string(), "uint32");
    assert_eq!(Boundary::integer(33, Sign::Signed).to_string(), "int64");
    let wide = Boundary::integer(512, Sign::Unsigned);
    assert_eq!((wide.dtype, wide.shape(&[3]), wide.size()), (DType::U64, vec![3, 8], 64));
}
