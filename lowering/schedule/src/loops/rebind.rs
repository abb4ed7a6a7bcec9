//! `sched.rebind`: bringing a block and its loops into line.

use crate::nest::{derived_name, reduces_over};
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Loc, Mapping, Name, Op, Result, Type, Value, interface, op};
use terrace_analysis::{Facts, check_block_claim, own_nest};
use terrace_dialects::sched::block;
use terrace_dialects::tir::{Axis, AxisKind, Block, For, replace_index};

/// Gives a block one axis for each of its own loops, in place of the axes that it had. After
/// `sched.fuse`, steps that work on axes, such as `sched.pad`, then see the fused loop as one.
#[op("sched.rebind", format = "$target")]
pub struct Rebind {
    #[operand(type = block())]
    target: Value,
}

#[interface]
impl Primitive for Rebind {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let block = step.block(self.target(step.text));
        let (loops, old) = (loops_by_kind(step, block)?, block.axes(step.ir));
        let (body, ir) = (block.body(step.ir), &mut *step.ir);
        let (mut new, mut mapping) = (Vec::new(), Mapping::default());
        for (kind, each) in loops {
            let (counter, variable) = (each.variable(ir), ir.add_argument(body, Type::index(), Loc::UNKNOWN));
            ir.set_value_name(variable, Name::from(format!("v{}", derived_name(ir, counter, "ax", ""))));
            mapping.insert(counter, variable);
            new.push(Axis { kind, variable, binding: counter.into() });
        }
        for axis in old {
            replace_index(ir, axis.variable, &mapping.index(&axis.binding));
            ir.remove_argument(body, 0);
        }
        block.set_axes(ir, &new);
        // A quotient of an old axis may now be just a new one.
        for op in ir.pre_order(block.op()).skip(1).collect::<Vec<_>>() {
            let facts = Facts::at(ir, op);
            ir.map_indices(op, |index| facts.simplify(index));
        }
        // The mark spoke of the old axes.
        block.set_assume_independent(ir, false);
        match check_block_claim(ir, block) {
            Ok(()) => Ok(Vec::new()),
            Err(_) => {
                let name = step.show(block);
                Err(step.refuse(
                    format!("cannot prove that the new spatial axes of {name} are independent"),
                    block,
                ))
            }
        }
    }
}

/// The block's own loops, each with the kind of the axes that it feeds, spatial ones first.
fn loops_by_kind(step: &Step<'_>, block: Block) -> Result<Vec<(AxisKind, For)>> {
    let (ir, name) = (&*step.ir, step.show(block));
    let (axes, loops) = (block.axes(ir), own_nest(ir, block).1);
    if !block.ordered(ir).is_empty() {
        return Err(step.refuse(format!("expected only spatial and reduce axes in {name}"), block));
    }
    let is_own = |value: &Value| loops.iter().any(|each| each.variable(ir) == *value);
    if let Some(outer) = axes.iter().flat_map(|axis| axis.binding.vars()).find(|value| !is_own(value)) {
        let message = format!("expected {name} to use only its own loops, found {}", ir.show(&outer));
        return Err(step.refuse(message, block));
    }
    let mut found = Vec::new();
    for &each in &loops {
        let is_spatial = block.spatial(ir).iter().any(|binding| binding.uses(each.variable(ir)));
        match (is_spatial, reduces_over(ir, block, each)) {
            (true, false) => found.push((AxisKind::Spatial, each)),
            (false, true) => found.push((AxisKind::Reduce, each)),
            (false, false) if each.extent(ir).is(1) => {}
            _ => {
                let message = format!("expected {} to feed either spatial or reduce axes", step.show(each));
                return Err(step.refuse(message, each));
            }
        }
    }
    // With no reduce loop left, the init would lose its place.
    if !block.reduce(ir).is_empty() && found.iter().all(|&(kind, _)| kind == AxisKind::Spatial) {
        return Err(step.refuse(format!("expected a reduce loop around {name}"), block));
    }
    found.sort_by_key(|&(kind, _)| kind);
    Ok(found)
}

impl Schedule<'_> {
    /// `sched.rebind`
    pub fn rebind(&mut self, target: BlockHandle) -> Result<()> {
        self.run(|b| Rebind::build(b, target.0)).map(drop)
    }
}
