use terrace_runtime::{Array, DType, npy};

fn file(version: u8, descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    let length = (header.len() as u32).to_le_bytes();
    let length = if version == 1 { &length[..2] } else { &length };
    [b"\x93NUMPY", &[version, 0][..], length, header.as_bytes(), data].concat()
}

fn refusal(file: &[u8]) -> String {
    npy::read(file).unwrap_err().0
}

#[test]
fn every_type_and_odd_shape_round_trips() {
    for dtype in DType::ALL {
        for shape in [&[][..], &[0, 3], &[5], &[2, 3]] {
            let mut array = Array::zeros(dtype, shape).unwrap();
            let mask = if dtype == DType::Bool { 1 } else { u64::MAX };
            (0..array.len()).for_each(|i| array.set_bits(i, (0x0102_0304_0506_0709 * (i as u64 + 1)) & mask));
            let mut bytes = Vec::new();
            npy::write(&array, &mut bytes).unwrap();
            let read = npy::read(&bytes).unwrap();
            assert_eq!(read.dtype(), if dtype == DType::BF16 { DType::U16 } else { dtype });
            assert_eq!(read.reinterpret(dtype).unwrap(), array);
        }
    }
}

#[test]
fn big_endian_fortran_order_reads_in_every_version() {
    let data: Vec<u8> =
        [0i16, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11].iter().flat_map(|x| x.to_be_bytes()).collect();
    for version in 1..=3 {
        let array = npy::read(&file(version, ">i2", "True", "(2, 3, 2)", &data)).unwrap();
        assert_eq!(array.as_slice::<i16>().unwrap(), (0..12).collect::<Vec<_>>());
    }
}

#[test]
fn every_truncation_is_called_one() {
    let whole = file(1, "<f4", "False", "(2,)", &[0; 8]);
    for length in 0..whole.len() {
        assert!(refusal(&whole[..length]).contains("cut off"), "{length}: {}", refusal(&whole[..length]));
    }
}

#[test]
fn odd_headers_are_read_or_refused_at_once() {
    assert_eq!(npy::read(&file(1, "|u1", "False", "(1L, 2L)", &[7, 8])).unwrap().shape(), [1, 2]);
    assert!(refusal(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{").contains("cut off"));
    assert!(refusal(&file(1, "<f4", "False", &"[".repeat(60), &[])).contains("nest too deep"));
}

#[test]
fn other_contents_are_named_with_a_cure() {
    assert!(refusal(&file(1, "|O", "False", "(2,)", &[])).contains("pickled Python objects"));
    assert!(refusal(&file(1, "<c8", "False", "(1,)", &[0; 8])).contains("found '<c8'; convert"));
    assert!(refusal(&file(1, "|u1", "False", "(4294967296, 4294967296)", &[])).contains("overflows"));
    assert!(refusal(b"PK\x03\x04 and so on").contains(".npz"));
    assert!(refusal(b"\x80\x04 and so on").contains("pickle"));
}
