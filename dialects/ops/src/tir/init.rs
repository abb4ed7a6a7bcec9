//! When a block's `tir.init` runs.

use super::{AxisKind, Block, For};
use terrace::{Body, Builder, Cond, Mapping, Name, Op, Place, Result, Value, bail, ensure};

/// The loops over which a block's init runs, ahead of the reduction itself.
pub struct InitPlan {
    block: Block,
    /// The op before which it runs: a loop around the block, or the block.
    pub before: Op,
    /// The loops from `before` inwards that spatial axes use, outermost first.
    pub loops: Vec<For>,
    /// Those of the block's conditions that do not concern the reduction.
    pub guard: Vec<Cond>,
}

impl Block {
    /// Where its init runs by definition, or how it would run before a loop further out.
    #[doc(hidden)]
    pub fn init_plan(self, ir: &Body, before: Option<For>) -> Result<InitPlan> {
        let (loc, name, axes) = (ir.loc(self), self.name(ir), self.axes(ir));
        let feeds = |kind: AxisKind, each: For| {
            axes.iter().any(|axis| {
                (axis.kind == AxisKind::Reduce) == (kind == AxisKind::Reduce)
                    && axis.binding.uses(each.variable(ir))
            })
        };
        let mut path: Vec<Op> = ir.ancestors(self.op()).take_while(|&op| !ir.is::<Block>(op)).collect();
        let reduces = |op: &Op| ir.cast(*op).is_some_and(|each| feeds(AxisKind::Reduce, each));
        let outermost = path.iter().rposition(reduces);
        let chosen = before.map(|before| path.iter().position(|&op| op == before.op()));
        ensure!(
            chosen.is_none_or(|chosen| chosen.is_some() && chosen >= outermost),
            loc,
            "expected a loop around \"{name}\" that is not inside one of its reduce loops"
        );
        path.truncate(chosen.unwrap_or(outermost).map_or(0, |position| position + 1));
        let before = path.last().copied().unwrap_or(self.op());
        let mut loops = Vec::new();
        for (depth, &op) in path.iter().enumerate().rev() {
            let Some(each) = ir.cast::<For>(op) else {
                bail!(
                    ir.loc(op),
                    "expected only loops between \"{name}\" and its reduce loops, found `{}`",
                    ir.name(op)
                );
            };
            let variable = ir.show(&each.variable(ir));
            if feeds(AxisKind::Spatial, each) {
                ensure!(
                    !reduces(&op),
                    loc,
                    "the loop {variable} feeds both spatial and reduce axes of \"{name}\""
                );
                loops.push(each);
            } else {
                ensure!(
                    Some(depth) <= outermost,
                    ir.loc(op),
                    "the loop {variable} repeats all of \"{name}\""
                );
            }
        }
        let is_ready = |value: Value| {
            !ir.is_defined_inside(value, before) || loops.iter().any(|each| each.variable(ir) == value)
        };
        let kept = axes.iter().filter(|axis| axis.kind != AxisKind::Reduce);
        let bounds = loops.iter().flat_map(|each| ir.operands(each.op()).iter().copied());
        let used = self.init(ir).into_iter().flat_map(|init| ir.free_values(init.op()));
        let used = used.filter(|&value| !kept.clone().any(|axis| axis.variable == value));
        if let Some(late) = kept
            .clone()
            .flat_map(|axis| axis.binding.vars())
            .chain(bounds)
            .chain(used)
            .find(|&v| !is_ready(v))
        {
            bail!(
                loc,
                "the init of \"{name}\" runs before its reduce loops, so it cannot depend on {}",
                ir.show(&late)
            );
        }
        let mut outer =
            axes.iter().filter(|axis| axis.kind == AxisKind::Reduce).flat_map(|axis| axis.binding.vars());
        if let Some(value) = outer.find(|&value| !path.iter().any(|&op| ir.binding_op(value) == Some(op))) {
            bail!(
                loc,
                "expected the reduce axes of \"{name}\" to use only its own loops, found {}",
                ir.show(&value)
            );
        }
        let (guard, left_out): (Vec<_>, Vec<_>) =
            self.guard(ir).into_iter().partition(|cond| cond.expr.vars().into_iter().all(is_ready));
        // A condition that is left out must not be what keeps an outer loop from repeating the init.
        let repeats = |value: &Value| {
            For::of_variable(ir, *value)
                .is_some_and(|each| !feeds(AxisKind::Spatial, each) && !feeds(AxisKind::Reduce, each))
        };
        for cond in left_out {
            let (outer, inner): (Vec<_>, Vec<_>) =
                cond.expr.vars().into_iter().filter(repeats).partition(|&value| is_ready(value));
            if let Some((outer, inner)) = outer.first().zip(inner.first()) {
                let [outer, inner] = [outer, inner].map(|value| ir.show(value));
                bail!(
                    loc,
                    "the init of \"{name}\" runs between {outer} and {inner}, which share a condition"
                );
            }
        }
        Ok(InitPlan { block: self, before, loops, guard })
    }
}

impl InitPlan {
    /// Moves the init into a block of its own, `NAME_init`, under copies of the spatial loops.
    pub fn apply(self, ir: &mut Body) -> Block {
        let init = self.block.init(ir).expect("only an init is planned for");
        let name = Name::from(format!("{}_init", self.block.name(ir)));
        let builder = &mut Builder::new(ir, Place::Before(self.before), ir.loc(init));
        let (block, mut mapping) = self.block.copy_spatial_frame(builder, name, &self.loops, &self.guard);
        for each in self.loops {
            let copy = For::of_variable(ir, mapping.value(each.variable(ir))).expect("the loop was copied");
            copy.set_kind(ir, each.kind(ir));
            copy.set_assume_independent(ir, each.assume_independent(ir));
        }
        block.set_assume_independent(ir, self.block.assume_independent(ir));
        for op in ir.ops(init.body(ir)).collect::<Vec<_>>() {
            let copy = ir.clone_op(op, &mut mapping);
            ir.insert(copy, Place::End(block.body(ir)));
        }
        ir.erase(init);
        block
    }
}

impl Block {
    /// Makes serial copies of `loops` around an empty block that has this one's axes, less the
    /// reduce ones. The mapping leads from the old variables to the new.
    #[doc(hidden)]
    pub fn copy_spatial_frame(
        self,
        builder: &mut Builder<'_>,
        name: Name,
        loops: &[For],
        guard: &[Cond],
    ) -> (Block, Mapping) {
        let (mut place, mut mapping) = (builder.place(), Mapping::default());
        for each in loops {
            let variable = each.variable(builder);
            let [lower, upper] =
                [each.lower(builder), each.upper(builder)].map(|bound| mapping.index(&bound));
            let name = builder.value_name(variable);
            let copy = For::empty(&mut builder.at(place), name, lower, upper);
            mapping.insert(variable, copy.variable(builder));
            place = Place::End(copy.body(builder));
        }
        let mut kept = self.axes(builder);
        kept.retain(|axis| axis.kind != AxisKind::Reduce);
        let axes: Vec<_> = kept
            .iter()
            .map(|a| (a.kind, builder.value_name(a.variable), mapping.index(&a.binding)))
            .collect();
        let guard: Vec<_> = guard.iter().map(|cond| cond.map(|expr| mapping.index(expr))).collect();
        let block = Block::empty(&mut builder.at(place), name, &axes, &guard);
        kept.iter().zip(block.variables(builder)).for_each(|(old, &new)| mapping.insert(old.variable, new));
        (block, mapping)
    }
}
