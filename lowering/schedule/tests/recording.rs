//! What a `Schedule` records, printed and read back, does what the methods did.

use crate::{PROGRAMS, function, print};
use itertools::Itertools;
use terrace_dialects::tir::{LoopKind, Scope, StrideRule};
use terrace_ir::{Cond, Expr, Result};
use terrace_schedule::{BlockHandle, LoopHandle, Schedule, Tail, replay};

fn replays(name: &str, steps: impl FnOnce(&mut Schedule<'_>) -> Result<()>) {
    let original = function(PROGRAMS, name);
    let (mut direct, mut replayed) = (original.clone(), original.clone());
    let mut schedule = Schedule::new(&mut direct, "recorded".into(), Some("llvm".into()));
    steps(&mut schedule).unwrap();
    let text = print(&schedule.finish());
    let module = terrace_parser::parse_text("recorded.mlir", &text).unwrap();
    let (_, sequence) = module.nested_bodies().exactly_one().ok().unwrap();
    replay(&mut replayed, sequence, &mut |_, _, _| Ok(())).unwrap();

    // Handles lend their names to new loops, and printing may have given those a suffix.
    let unnamed = |mut body: terrace_ir::Body| {
        for each in body.all::<terrace_dialects::tir::For>(body.root()) {
            body.set_value_name(each.variable(&body), None);
        }
        print(&body)
    };
    assert_ne!(print(&direct), print(&original));
    assert_eq!(unnamed(replayed), unnamed(direct), "{text}");
}

fn nest<const N: usize>(s: &mut Schedule<'_>, name: &str) -> Result<(BlockHandle, [LoopHandle; N])> {
    let block = s.block(name)?;
    Ok((block, s.loops(block)?.try_into().unwrap()))
}

#[test]
fn loop_steps() {
    replays("matmul", |s| {
        let (_, [i, j, k]) = nest(s, "c")?;
        let tiles = s.tile(&[i, j], &[2.into(), 8.into()])?;
        s.reorder(&[k, tiles[2], tiles[3]])?;
        let outer = s.fuse(&tiles[..2])?;
        s.parallel(outer)?;
        s.unroll(tiles[2])?;
        s.vectorize(tiles[3])?;
        s.split_into(k, &[2.into(), Expr::extent("n") + 1], Tail::Peel).map(drop)
    });
    replays("plain", |s| {
        let j = s.find_loop("j")?;
        let [blocks, threads] = s.split(j, 32)?;
        s.bind(blocks, LoopKind::BlockX)?;
        s.bind(threads, LoopKind::ThreadX)
    });
    replays("fork", |s| {
        let (p, [i]) = nest(s, "p")?;
        let readers = s.consumers(p)?;
        let j = s.loops(readers[0])?[0];
        s.merge(i, j)?;
        let producer = s.producers(readers[1])?[0];
        let second = s.fission(i, producer)?;
        s.parallel(second)?;
        s.specialize(&[readers[1]], &[Cond::lt(Expr::extent("n"), 4)]).map(drop)
    });
}

#[test]
fn placement_steps() {
    replays("blur", |s| {
        let (p, (_, [j])) = (s.block("p")?, nest(s, "c")?);
        s.compute_at(p, j)?;
        s.slide(p)
    });
    replays("row_sums", |s| {
        let (c, (_, [i, _])) = (s.block("c")?, nest(s, "s")?);
        s.reverse_compute_at(c, i)
    });
    replays("chain", |s| s.block("p").and_then(|p| s.compute_inline(p)));
    replays("chain", |s| s.block("c").and_then(|c| s.reverse_compute_inline(c)));
    replays("chain", |s| s.block("p").and_then(|p| s.inline_consumers(p)).map(drop));
}

#[test]
fn storage_steps() {
    replays("matmul", |s| {
        let (c, [i, j, _]) = nest(s, "c")?;
        let copy = s.cache_read(c, "b".into(), Scope::Shared, None)?;
        s.transform_layout(copy, "b_shared".into(), 2, |at| {
            vec![at[1].floor_div(4), at[0].clone(), at[1].modulo(4)]
        })?;
        s.storage_align(copy, "b_shared".into(), StrideRule { axis: 1, multiple: 8, offset: 1 })?;
        s.set_scope(copy, "b_shared".into(), Scope::Global)?;
        s.pack(c, "a".into(), Scope::Local, Some(i))?;
        s.cache_write(c, Scope::Local, Some(j)).map(drop)
    });
    replays("convolve", |s| {
        let c = s.block("c")?;
        s.reindex(c, "x".into())?;
        s.pad(c, &[1, 4])
    });
}

#[test]
fn reduction_and_tile_steps() {
    replays("row_sums", |s| {
        let (_, [i, k]) = nest(s, "s")?;
        let [_, lanes] = s.split(k, 4)?;
        let partial = s.rfactor(lanes)?;
        s.decompose_reduction(partial, None)?;
        s.blockize(i).map(drop)
    });
    replays("matmul", |s| {
        let (c, [i, _, k]) = nest(s, "c")?;
        s.decompose_reduction(c, Some(i))?;
        s.split_into(k, &[16.into()], Tail::Peel)?;
        s.tensorize(c, "dot_f32_16")
    });
}
