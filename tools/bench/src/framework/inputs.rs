//! Generated programs, in text that `terrace-opt` and `mlir-opt` both read unless it says otherwise.

use std::io::{Result, Write};

const OPS_PER_GROUP: usize = 6;

/// Groups of six ops, of which one folds and one is a duplicate. A group reads `%x` and defines
/// `%y`. `#` stands for its position, which makes names unique, and `$` for a constant of its own.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    pub name: &'static str,
    groups: &'static [&'static str],
}

pub(crate) const SIMPLE: Mix = Mix {
    name: "simple",
    groups: &["%a# = arith.addi %x, %p : i32
%b# = arith.addi %x, %p : i32
%c# = arith.addi %b#, %zero : i32
%d# = arith.muli %a#, %c# : i32
%e# = arith.addi %d#, %q : i32
%y = arith.muli %e#, %p : i32"],
};

pub(crate) const VARIED: Mix = Mix {
    name: "varied",
    groups: &[
        "%a# = arith.constant $ : i32
%b# = arith.muli %a#, %a# : i32
%c# = arith.xori %x, %b# : i32
%d# = arith.xori %x, %b# : i32
%e# = arith.shli %c#, %p : i32
%y = arith.ori %e#, %d# : i32",
        "%a# = arith.sitofp %x : i32 to f32
%b# = arith.mulf %a#, %r : f32
%c# = arith.mulf %a#, %r : f32
%d# = arith.mulf %c#, %one : f32
%e# = arith.addf %b#, %d# : f32
%y = arith.fptosi %e# : f32 to i32",
        "%a# = arith.cmpi slt, %x, %p : i32
%b# = arith.cmpi slt, %x, %p : i32
%c# = arith.select %a#, %x, %q : i32
%d# = arith.select %b#, %q, %x : i32
%e# = arith.subi %c#, %zero : i32
%y = arith.maxsi %e#, %d# : i32",
    ],
};

/// Functions of about `ops` ops each, in one chain so that none is dead.
pub(crate) fn arithmetic(out: &mut dyn Write, mix: Mix, functions: usize, ops: usize) -> Result<()> {
    let groups = ops / OPS_PER_GROUP;
    for function in 0..functions {
        writeln!(out, "func.func @f{function}(%v0: i32, %p: i32, %q: i32, %r: f32) -> i32 {{")?;
        writeln!(out, "%zero = arith.constant 0 : i32\n%one = arith.constant 1.0 : f32")?;
        for (at, group) in (0..groups).zip(mix.groups.iter().cycle()) {
            let group = group.replace('#', &at.to_string()).replace('$', &(2 * at + 3).to_string());
            let group = group.replace("%x", &format!("%v{at}")).replace("%y", &format!("%v{}", at + 1));
            writeln!(out, "{group}")?;
        }
        writeln!(out, "return %v{groups} : i32\n}}")?;
    }
    Ok(())
}

/// One function of this many ops.
pub(crate) fn ops(out: &mut dyn Write, count: usize) -> Result<()> {
    arithmetic(out, VARIED, 1, count)
}

/// Nests of `tir.for`, for Terrace only. There are several, so that start-up does not hide their cost.
pub(crate) fn nesting(out: &mut dyn Write, depth: usize) -> Result<()> {
    for function in 0..10 {
        writeln!(out, "func.func @f{function}(%v0: i32, %p: i32, %out: !tir.buffer<[1], i32>) {{")?;
        for level in 0..depth {
            writeln!(out, "tir.for %i{level} : 2 {{\n%v{} = arith.muli %v{level}, %p : i32", level + 1)?;
        }
        writeln!(out, "tir.store %v{depth}, %out[0]\n{}return\n}}", "}\n".repeat(depth))?;
    }
    Ok(())
}

/// A chain of blocks, joined by an unregistered branch.
pub(crate) fn blocks(out: &mut dyn Write, count: usize) -> Result<()> {
    writeln!(out, "func.func @f(%v0: i32, %p: i32) -> i32 {{")?;
    for at in 1..=count {
        writeln!(out, "\"user.br\"()[^b{at}] : () -> ()\n^b{at}:")?;
        writeln!(out, "%v{at} = arith.muli %v{}, %p : i32", at - 1)?;
    }
    writeln!(out, "return %v{count} : i32\n}}")
}

/// Functions that each call the one before.
pub(crate) fn symbols(out: &mut dyn Write, count: usize) -> Result<()> {
    writeln!(out, "func.func private @f0(i32) -> i32")?;
    for at in 1..=count {
        writeln!(out, "func.func @f{at}(%x: i32) -> i32 {{")?;
        writeln!(out, "%y = call @f{}(%x) : (i32) -> i32\nreturn %y : i32\n}}", at - 1)?;
    }
    Ok(())
}
