//! Loops, branches and blocks.

use super::Compiler;
use crate::code::{Instr, Reg, Site, Slot};
use terrace_dialects::te::yielded;
use terrace_dialects::tir::{self, AxisKind, For, InitPlan};
use terrace_ir::{Block, Cond, Op, Relation, Result, Value};

/// What happens just before an op, on behalf of the blocks in it.
#[derive(Default)]
pub(crate) struct Prologue {
    /// The blocks whose claims of independence hold over one run of the op.
    claims: Vec<tir::Block>,
    inits: Vec<(tir::Block, InitPlan)>,
}

impl Compiler<'_, '_> {
    pub(super) fn plan_blocks(&mut self) -> Result<()> {
        let ir = self.ir;
        for block in ir.all::<tir::Block>(ir.root()) {
            if block.init(ir).is_some() {
                let plan = block.init_plan(ir, None)?;
                self.prologues.entry(plan.before).or_default().inits.push((block, plan));
            }
            if block.assume_independent(ir) {
                let (nest, _) = terrace_analysis::own_nest(ir, block);
                self.prologues.entry(nest).or_default().claims.push(block);
            }
        }
        Ok(())
    }

    /// Returns the number of claims to close after the op.
    pub(super) fn prologue(&mut self, op: Op) -> Result<usize> {
        let Some(Prologue { claims, inits }) = self.prologues.remove(&op) else { return Ok(0) };
        let ir = self.ir;
        for &block in &claims {
            let spatial = &block.variables(ir)[..block.spatial(ir).len()];
            let claim = self.open_claim(block.op(), format!("the block \"{}\"", block.name(ir)), spatial);
            self.claims.insert(block.op(), claim);
        }
        for (block, plan) in inits {
            self.init(block, &plan.loops, &plan.guard)?;
        }
        Ok(claims.len())
    }

    fn open_claim(&mut self, op: Op, text: String, key: &[Value]) -> Reg {
        let claim = self.out.register();
        let variables = key.iter().map(|variable| (self.ir.show(variable), claim)).collect();
        self.out
            .push(Instr::OpenClaim { claim, site: Box::new(Site { loc: self.ir.loc(op), text, variables }) });
        claim
    }

    fn init(&mut self, block: tir::Block, loops: &[For], guard: &[Cond]) -> Result<()> {
        let ir = self.ir;
        let Some((outer, inner)) = loops.split_first() else {
            let body = block.init(ir).expect("only an init is planned for").body(ir);
            return self.instance(block, guard, body, |kind| kind != AxisKind::Reduce);
        };
        let (lower, upper) = (self.index(&outer.lower(ir)), self.index(&outer.upper(ir)));
        self.repeat(outer.variable(ir), lower, upper, |this| {
            terrace_ir::recurse(|| this.init(block, inner, guard))
        })
    }

    pub(super) fn block(&mut self, block: tir::Block) -> Result<()> {
        self.instance(block, &block.guard(self.ir), block.body(self.ir), |_| true)
    }

    /// Runs `body` where the guard holds, with the block's axes of the kinds that `binds` accepts.
    fn instance(
        &mut self,
        block: tir::Block,
        guard: &[Cond],
        body: Block,
        binds: fn(AxisKind) -> bool,
    ) -> Result<()> {
        self.scoped(|this| {
            let (failures, mut key) = (this.guard(guard), Vec::new());
            for axis in block.axes(this.ir).into_iter().filter(|axis| binds(axis.kind)) {
                let reg = this.index(&axis.binding);
                this.bind(axis.variable, [Slot::index(reg)]);
                key.extend((axis.kind == AxisKind::Spatial).then_some(reg));
            }
            this.claimed_statements(this.claims.get(&block.op()).copied(), key, body)?;
            this.out.land(failures);
            Ok(())
        })
    }

    fn claimed_statements(&mut self, claim: Option<Reg>, key: Vec<Reg>, body: Block) -> Result<()> {
        let Some(claim) = claim else { return self.statements(body) };
        self.out.push(Instr::EnterInstance { claim, key: key.into() });
        self.statements(body)?;
        self.out.push(Instr::LeaveInstance { claim });
        Ok(())
    }

    /// A serial loop of `variable` around what `body` compiles.
    pub(super) fn repeat(
        &mut self,
        variable: Value,
        lower: Reg,
        end: Reg,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let counter = self.out.copy(Slot::index(lower));
        self.bind(variable, [counter]);
        let empty = self.out.jump_unless_below(counter.reg, end);
        let target = self.out.here();
        self.scoped(body)?;
        self.out.push(Instr::Repeat { variable: counter.reg, end, target });
        self.out.land([empty]);
        Ok(())
    }

    pub(super) fn for_loop(&mut self, each: For) -> Result<()> {
        let (ir, variable) = (self.ir, each.variable(self.ir));
        let (lower, upper) = (self.index(&each.lower(ir)), self.index(&each.upper(ir)));
        let claim = each
            .assume_independent(ir)
            .then(|| self.open_claim(each.op(), format!("the loop {}", ir.show(&variable)), &[variable]));
        self.repeat(variable, lower, upper, |this| {
            this.claimed_statements(claim, vec![this.scalar(variable).reg], each.body(ir))
        })?;
        if claim.is_some() {
            self.out.push(Instr::CloseClaim);
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, op: tir::If) -> Result<()> {
        let ir = self.ir;
        let mut results = Vec::new();
        for &result in op.results(ir) {
            results.extend(self.define(result)?.slots());
        }
        let failures = self.scoped(|this| -> Result<_> {
            let mut failures = this.guard(&op.guard(ir));
            let condition = op.condition(ir).map(|condition| this.scalar(condition).reg);
            failures.extend(condition.map(|condition| this.out.jump_unless(condition, Relation::NonZero)));
            this.arm(op.then(ir), &results)?;
            Ok(failures)
        })?;
        let done = op.otherwise(ir).map(|_| self.out.jump());
        self.out.land(failures);
        if let Some(otherwise) = op.otherwise(ir) {
            self.scoped(|this| this.arm(otherwise, &results))?;
        }
        self.out.land(done);
        Ok(())
    }

    fn arm(&mut self, block: Block, results: &[Slot]) -> Result<()> {
        self.statements(block)?;
        if !results.is_empty() {
            let values: Vec<Slot> =
                yielded(self.ir, block).iter().flat_map(|&value| self.lanes(value)).collect();
            results.iter().zip(values).for_each(|(&to, from)| self.out.assign(to, from));
        }
        Ok(())
    }

    pub(super) fn while_loop(&mut self, op: tir::While) -> Result<()> {
        let ir = self.ir;
        let doubt = self.start_doubt();
        let target = self.out.here();
        let done = self.scoped(|this| -> Result<_> {
            this.statements(op.test(ir))?;
            let test = this.scalar(yielded(ir, op.test(ir))[0]);
            this.gather_doubt(doubt, test);
            let done = this.out.jump_unless(test.reg, Relation::NonZero);
            this.statements(op.body(ir))?;
            Ok(done)
        })?;
        self.out.push(Instr::Jump { target });
        self.out.land([done]);
        self.blur(op.op(), doubt.into_iter().collect());
        Ok(())
    }

    pub(super) fn assert(&mut self, op: tir::Assert) -> Result<()> {
        let ir = self.ir;
        let holds = self.out.jump_unless(self.scalar(op.condition(ir)).reg, Relation::Zero);
        let loops = ir.ancestors(op.op()).take_while(|&outer| !ir.is::<tir::Init>(outer));
        let mut variables: Vec<_> =
            loops.filter_map(|op| Some(ir.cast::<For>(op)?.variable(ir).into())).collect();
        variables.reverse();
        let site = self.site(ir.loc(op), format!("assertion failed: {}", op.message(ir)), &variables);
        self.out.push(Instr::Fail(Box::new(site)));
        self.out.land([holds]);
        Ok(())
    }
}
