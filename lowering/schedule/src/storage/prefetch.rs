//! `sched.prefetch`.

use super::BufferName;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Expr, Op, Result, Value, ensure, interface, op};
use terrace_analysis::{accesses, resolve};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir;

const MAX_DISTANCE: i64 = 1 << 20;

/// Makes a block ask for the element of a buffer that its first access will touch so many iterations of
/// a loop later. For a buffer that only the rest of the loop touches, it follows its first access to one
/// of the same shape. The block then uses its loops directly, so take this step last.
///
/// ```mlir
/// sched.prefetch %power, "x" in %row by 1
/// ```
#[op("sched.prefetch", format = "$user, $buffer in $along by $distance")]
pub struct Prefetch {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[operand(type = r#loop())]
    along: Value,
    #[attr]
    distance: i64,
}

#[interface]
impl Primitive for Prefetch {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (user, along) = (step.block(self.user(step.text)), step.get_loop(self.along(step.text)));
        let (buffer, distance) = (self.buffer(step.text).find(step, along)?, self.distance(step.text));
        let (ir, variable) = (&*step.ir, along.variable(step.ir));
        ensure!(
            (0..=MAX_DISTANCE).contains(&distance),
            step.loc,
            "expected a distance from 0 to {MAX_DISTANCE}, found {distance}"
        );
        if ir.defining_op(buffer).is_some_and(|op| !ir.is::<tir::Constant>(op)) {
            let message = format!("expected a parameter or a constant, found {}", ir.show(&buffer));
            return Err(step.refuse(message, user));
        }
        let shape = |buffer: Value| tir::BufferType::of_value(ir, buffer).shape;
        let mut all = accesses(ir, user.op());
        all.retain(|access| {
            !access.is_in_init(ir) && access.buffer.is_some_and(|it| shape(it) == shape(buffer))
        });
        let first = all.iter().find(|access| access.buffer == Some(buffer)).or(all.first());
        let moving = first.filter(|access| access.indices.is_some()).and_then(|access| {
            let indices: Vec<_> =
                ir.index_field(access.op, "indices").iter().map(|it| resolve(ir, it)).collect();
            indices.iter().any(|index| index.uses(variable)).then_some((access.op, indices))
        });
        let Some((access, indices)) = moving else {
            let (name, time) = (step.show(user), step.show(along));
            let message = format!("expected {name} to move through {} as {time} advances", ir.show(&buffer));
            return Err(step.refuse(message, user));
        };
        let later = Expr::from(variable) + distance;
        let indices: Vec<_> = indices.iter().map(|index| index.with(variable, &later)).collect();
        tir::Prefetch::build(&mut Builder::before(step.ir, access), buffer, &indices);
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.prefetch`
    pub fn prefetch(
        &mut self,
        user: BlockHandle,
        buffer: BufferName,
        along: LoopHandle,
        distance: i64,
    ) -> Result<()> {
        self.run(|b| Prefetch::build(b, user.0, buffer, along.0, distance)).map(drop)
    }
}
