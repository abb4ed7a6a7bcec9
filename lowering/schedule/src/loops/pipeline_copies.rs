//! `sched.pipeline_copies`

use crate::nest::{check_serial, related_accesses};
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, ensure, error, interface, op};
use terrace_analysis::accesses;
use terrace_dialects::sched::r#loop;
use terrace_dialects::tile::Copy;

/// Software pipelining for the tensorized copies in a loop. Each gets a ring of so many tiles, and runs ahead
/// into those that are free. Bulk copies are started by a warp of their own, while the others multiply.
///
/// ```mlir
/// sched.pipeline_copies %slice stages 4
/// ```
#[op("sched.pipeline_copies", format = "$target stages $stages")]
pub struct PipelineCopies {
    #[operand(type = r#loop())]
    target: Value,
    #[attr]
    stages: i64,
}

#[interface]
impl Primitive for PipelineCopies {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, stages) = (step.get_loop(self.target(step.text)), self.stages(step.text));
        check_serial(step, each)?;
        let (ir, name) = (&*step.ir, step.show(each));
        let mut copies = ir.all::<Copy>(each.op());
        copies.retain(|copy| ir.enclosing(copy.op()) == Some(each));
        ensure!(
            !copies.is_empty(),
            step.loc,
            "expected a copy directly in {name} that is tensorized with \"copy_async\" or \"copy_bulk\""
        );
        ensure!(
            copies.iter().all(|copy| copy.stages(ir) == 1),
            step.loc,
            "the copies in {name} already have stages"
        );
        let mut reads: Vec<_> = copies.iter().flat_map(|copy| accesses(ir, copy.op())).collect();
        reads.retain(|access| !access.writes);
        if let Some(write) = related_accesses(ir, &reads, &[each.op()]).iter().find(|access| access.writes) {
            let message = format!("the copies cannot run ahead in {name}, where {}", write.describe(ir));
            return Err(step.refuse(message, write.op));
        }
        for copy in copies {
            copy.set_stages(step.ir, stages);
            copy.transfer(step.ir).map_err(|fault| error!(step.loc, "{}", fault.message()))?;
        }
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.pipeline_copies`
    pub fn pipeline_copies(&mut self, target: LoopHandle, stages: i64) -> Result<()> {
        self.run(|b| PipelineCopies::build(b, target.0, stages)).map(drop)
    }
}
