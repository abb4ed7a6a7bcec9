//! Loops, branches and assertions.

use super::writer::{Theirs, Writer, segments};
use melior::ir::Region;
use terrace_dialects::tir::{For, If, LoopKind, While};
use terrace_ir::{Op, Result};

/// What a loop may say that `scf.for` cannot, and the attributes that keep it for a reader.
const DIRECTIVES: [(&str, &str); 3] =
    [("kind", "tir.kind"), ("interval", "tir.interval"), ("unroll_factor", "tir.unroll_factor")];

impl<'c> Writer<'c> {
    pub(super) fn control(&mut self, op: Op) -> Result<Vec<Theirs<'c>>> {
        let ir = self.ir;
        if let Some(each) = ir.cast::<For>(op) {
            self.counted_loop(each)?;
        } else if let Some(branch) = ir.cast::<If>(op) {
            let test =
                self.holds(branch.condition(ir).map(|condition| self.get(condition)), &branch.guard(ir));
            let mut arm = |block| self.region(&[], "scf.yield", |this, _| this.ops(block));
            let arms = vec![arm(branch.then(ir))?, branch.otherwise(ir).map_or(Ok(Region::new()), arm)?];
            return Ok(self.add("scf.if", &[test], &self.types_of(ir.results(op)), &[], arms));
        } else if let Some(each) = ir.cast::<While>(op) {
            let test = self.region(&[], "scf.condition", |this, _| this.ops(each.test(ir)))?;
            let body = self.region(&[], "scf.yield", |this, _| this.ops(each.body(ir)))?;
            self.add("scf.while", &[], &[], &[], vec![test, body]);
        } else {
            let message = ir.attr(op, "message").expect("an assertion has one");
            self.statement("cf.assert", &self.get_all(ir.operands(op)), &[("msg", message.to_string())]);
        }
        Ok(Vec::new())
    }

    fn counted_loop(&mut self, each: For) -> Result<()> {
        let (ir, is_parallel) = (self.ir, each.kind(self.ir) == LoopKind::Parallel);
        let bounds = self.indices(&[each.lower(ir), each.upper(ir), 1.into()]);
        let body = self.region(
            &["index".into()],
            if is_parallel { "scf.reduce" } else { "scf.yield" },
            |this, variable| {
                this.bind(&[each.variable(ir)], variable);
                this.ops(each.body(ir))
            },
        )?;
        if is_parallel {
            self.add("scf.parallel", &bounds, &[], &[segments(&[1, 1, 1, 0])], vec![body]);
        } else {
            let given = DIRECTIVES
                .into_iter()
                .filter(|(ours, _)| *ours != "kind" || each.kind(ir) != LoopKind::Serial);
            let attrs: Vec<_> = given
                .filter_map(|(ours, theirs)| Some((theirs, ir.attr(each.into(), ours)?.to_string())))
                .collect();
            self.add("scf.for", &bounds, &[], &attrs, vec![body]);
        }
        Ok(())
    }
}
