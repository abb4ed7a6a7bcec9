//! Checks in a launch. A thread that fails one writes a report and ends, and the host fails in its place.

use crate::low::calculate::Calculate;
use terrace_dialects::simt::{Barrier, Fail, Launch, ShuffleXor};
use terrace_dialects::tir::{Alloc, Assert, Holds, If, Load, Store};
use terrace_dialects::{arith, rt};
use terrace_ir::{Body, Builder, Cond, Op, Place, Result, Type, Value, error};

pub(super) fn report_to_host(ir: &mut Body, launch: Launch) -> Result<()> {
    let checks: Vec<Op> =
        ir.pre_order(launch.op()).filter(|&op| ir.is::<Assert>(op) || ir.is::<rt::Check>(op)).collect();
    let Some(room) = checks.iter().map(|&check| ir.operands(check).len() - 1).max() else { return Ok(()) };
    if let Some(meeting) =
        ir.pre_order(launch.op()).find(|&op| ir.is::<Barrier>(op) || ir.is::<ShuffleXor>(op))
    {
        let what = if ir.is::<Assert>(checks[0]) { "an assertion" } else { "a bounds check" };
        let refusal = error!(
            ir.loc(checks[0]),
            "cannot compile {what} in a kernel whose threads wait for each other, since one that failed \
             would never arrive"
        );
        return Err(refusal.with_note(ir.loc(meeting), "they wait here"));
    }
    let b = &mut Builder::before(ir, launch);
    let (report, zero) = (Alloc::emit(b, Fail::report_type(room)), arith::int(b, 0i64, Type::index()));
    b.set_value_name(report, terrace_ir::Name::from("report"));
    for at in 0..=room as i64 {
        Store::build(b, zero, report, &[at.into()]);
    }
    let b = &mut Builder::after(ir, launch);
    let found: Vec<Value> = (0..=room as i64).map(|at| Load::at(b, report, &[at.into()])).collect();
    for (code, check) in (1..).zip(checks) {
        let operands = b.operands(check).to_vec();
        let there = &mut Builder::before(b, check);
        let (fails, then) = (there.not(operands[0]), there.new_block(&[]));
        If::build(there, Some(fails), &[], then, None, &[]);
        Fail::build(&mut there.at(Place::End(then)), code, report, &operands[1..]);

        let passed = Holds::emit(b, &[Cond::unequal(found[0], code)]);
        b.set_operands(check, &[&[passed], &found[1..operands.len()]].concat());
        b.put(check);
    }
    Ok(())
}
