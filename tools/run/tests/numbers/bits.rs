//! Slices, records and the other ops on bits.

use super::exact::{power, signed, unsigned};
use super::{Program, check_each, trials};
use crate::is_full;
use num_bigint::BigInt;
use rand::Rng;

/// `word` with bits of `part` from `start` on, one at a time.
fn replaced(word: &BigInt, part: &BigInt, start: u32, length: u32) -> BigInt {
    let mut word = word.clone();
    (0..length).for_each(|bit| word.set_bit((start + bit).into(), part.bit(bit.into())));
    word
}

/// The position, or one beyond every word if it is not below `count`.
fn position(bits: &BigInt, count: u32) -> u32 {
    u32::try_from(signed(bits, 64)).ok().filter(|&position| position < count).unwrap_or(5000)
}

fn check(width: u32, length: u32) {
    let (word, part, last) = (format!("i{width}"), format!("i{length}"), width - length);
    let mut program = Program::new([("x", word.clone()), ("y", part.clone()), ("p", "index".into())]);
    for fixed in [None, Some(last / 3), Some(last)] {
        let (at, start) = (fixed.map_or("%p".into(), |at| at.to_string()), move |x: &[BigInt]| {
            fixed.unwrap_or(position(&x[2], width))
        });
        program.case(format!("$ = hls.get_bit %x[{at}]"), "i1", move |x| &x[0] >> start(x));
        program.case(format!("$ = hls.slice %x[{at}] : {part}"), &part, move |x| &x[0] >> start(x));
        let code = format!("$b = hls.get_bit %y[0]\n$ = hls.set_bit $b, %x[{at}]");
        program.case(code, &word, move |x| replaced(&x[0], &x[1], start(x), 1));
        program.case(format!("$ = hls.set_slice %y, %x[{at}]"), &word, move |x| {
            replaced(&x[0], &x[1], start(x), length)
        });
    }
    program
        .case(format!("$ = hls.count %x : {word} to i13"), "i13", |x| x[0].magnitude().count_ones().into());
    program.case(format!("$ = hls.reverse %x : {word}"), &word, move |x| {
        (0..width).filter(|&bit| x[0].bit(bit.into())).map(|bit| power(width - 1 - bit)).sum()
    });
    let joined = format!("i{}", 2 * length + 1);
    let code = format!(
        "$low = hls.slice %x[0] : {part}\n$b = hls.get_bit %x[{last}]\n$ = hls.concat %y, $b, $low : {joined}"
    );
    program.case(code, joined, move |x| {
        ((&x[1] * 2 + u8::from(x[0].bit(last.into()))) << length) + unsigned(&x[0], length)
    });

    let count = (width - 1) / length;
    if count > 0 {
        let record = format!(
            "!hls.record<low: ui{}, items: !hls.fixed<{length}, 3>[{count}]>",
            width - count * length
        );
        let (cast, item) =
            (format!("$r = hls.bitcast %x : {word} to {record}"), format!("!hls.fixed<{length}, 3>"));
        let start = move |x: &[BigInt]| width - count * length + position(&x[2], count) * length;
        program.case(format!("{cast}\n$ = hls.field $r \"items\"[%p]"), &item, move |x| &x[0] >> start(x));
        let code = format!(
            "{cast}\n$item = hls.bitcast %y : {part} to {item}\n$ = hls.set_field $item, $r \"items\"[%p]"
        );
        program.case(code, &record, move |x| replaced(&x[0], &x[1], start(x), length));
    }
    program.check(
        &trials([width, length], |rng| {
            let limit = i64::from(if rng.random() { width } else { count });
            let near = rng.random_range(-2..limit + 2);
            vec![unsigned(&(near + if rng.random_ratio(1, 20) { 1 << 32 } else { 0 }).into(), 64)]
        }),
        false,
    );
}

#[test]
fn ops_on_bits_agree_with_big_integers() {
    let all = [(26, 5), (512, 32), (1025, 70), (1, 1), (64, 64), (65, 7), (257, 129), (4096, 600)];
    check_each(if is_full() { &all } else { &all[..2] }, |(width, length)| check(width, length));
}
