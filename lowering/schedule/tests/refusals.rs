//! A refused step changes nothing, even if it had begun to rewrite.

use crate::{PROGRAMS, function, print};
use terrace_ir::Result;
use terrace_schedule::Schedule;

/// `refused` gets the handles that `prepare` returns.
fn changes_nothing<T>(
    name: &str,
    prepare: impl FnOnce(&mut Schedule<'_>) -> Result<T>,
    refused: impl Fn(&mut Schedule<'_>, &T) -> Result<()>,
    reason: &str,
) {
    let mut ir = function(PROGRAMS, name);
    let mut schedule = Schedule::new(&mut ir, "test".into(), None);
    let handles = prepare(&mut schedule).unwrap();
    let before = print(schedule.ir());
    // The second try shows that the first consumed no handle.
    for _ in 0..2 {
        let fault = refused(&mut schedule, &handles).unwrap_err();
        assert!(fault.message().contains(reason), "{fault}");
        assert_eq!(print(schedule.ir()), before);
    }
}

#[test]
fn a_tile_that_was_split_before_its_order_was_refused() {
    changes_nothing(
        "triangle",
        |s| Ok([s.find_loop("i")?, s.find_loop("j")?]),
        |s, loops| s.tile(loops, &[2.into(), 2.into()]).map(drop),
        "depend on",
    );
}

#[test]
fn loops_that_were_merged_before_the_conflict_was_found() {
    changes_nothing(
        "fork",
        |s| Ok((s.find_loop("i")?, s.find_loop("l")?)),
        |s, &(first, second)| s.merge(first, second),
        "may swap",
    );
}

#[test]
fn a_consumer_that_was_moved_too_early() {
    changes_nothing(
        "row_sums",
        |s| Ok((s.block("c")?, s.find_loop("k")?)),
        |s, &(consumer, k)| s.reverse_compute_at(consumer, k),
        "before its data is final",
    );
}

#[test]
fn an_init_that_was_split_off_for_an_intrinsic_that_does_not_match() {
    changes_nothing("matmul", |s| s.find_loop("k"), |s, &k| s.tensorize(k, "dot_f32_16"), "an extent of 16");
}

#[test]
fn an_attempt_takes_back_its_earlier_steps_and_their_text() {
    let mut ir = function(PROGRAMS, "matmul");
    let mut schedule = Schedule::new(&mut ir, "test".into(), None);
    let (k, before) = (schedule.find_loop("k").unwrap(), print(schedule.ir()));
    schedule.attempt(|s| s.split(k, 4).and_then(|[outer, _]| s.parallel(outer))).unwrap_err();
    assert_eq!(print(schedule.ir()), before);
    assert!(schedule.loop_of(k).is_some());
    let text = print(&schedule.finish());
    assert!(text.contains("sched.loop \"k\"") && !text.contains("sched.split"), "{text}");
}
