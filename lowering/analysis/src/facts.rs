//! What is known about indices at a point in a function.

use crate::access::resolve;
use crate::solver::{self, Interval};
use itertools::Itertools;
use terrace_dialects::func::Func;
use terrace_dialects::{Shaped, hls, simt, te, tir};
use terrace_ir::{Atom, Block, Body, Cond, Expr, Op, Relation, Value, ValueDef};

/// Conditions known to hold. Extents are always known to be at least 0.
#[derive(Clone, Default)]
pub struct Facts {
    /// In terms of loop variables: block variables have been replaced by their bindings.
    conds: Vec<Cond>,
    bindings: Vec<(Value, Expr)>,
}

/// The least value of a loop's or a launch's variable or a `te` axis, and one more than its greatest.
pub fn variable_range(ir: &Body, variable: Value) -> Option<(Expr, Expr)> {
    let (owner, ValueDef::Argument(block, position)) = (ir.binding_op(variable)?, ir.def(variable)) else {
        return None;
    };
    if let Some(each) = ir.cast::<tir::For>(owner) {
        return Some((resolve(ir, &each.lower(ir)), resolve(ir, &each.upper(ir))));
    }
    if let Some(launch) = ir.cast::<simt::Launch>(owner) {
        return Some((0.into(), resolve(ir, &launch.extents(ir)[position as usize])));
    }
    if let Some(stage) = ir.cast::<hls::Stage>(owner) {
        return Some((0.into(), stage.grid(ir)[position as usize].into()));
    }
    let extents = match ir.cast::<te::Compute>(owner) {
        Some(compute) if compute.body(ir) == block => [compute.shape(ir), compute.reduced(ir)].concat(),
        _ => ir.cast::<te::Scan>(owner)?.shape(ir),
    };
    Some((0.into(), extents.get(position as usize)?.clone()))
}

/// The conditions that being in `block` establishes, beyond those that hold at its op.
pub(crate) fn conditions_inside(ir: &Body, block: Block) -> Vec<Cond> {
    let Some(owner) = ir.owner(block) else { return Vec::new() };
    let resolved = |conds: Vec<Cond>| conds.iter().map(|cond| cond.map(|expr| resolve(ir, expr))).collect();
    if let Some(stage) = ir.cast::<tir::Block>(owner) {
        resolved(stage.guard(ir))
    } else if let Some(branch) = ir.cast::<tir::If>(owner) {
        match &branch.guard(ir)[..] {
            guard if branch.then(ir) == block => resolved(guard.to_vec()),
            [only] if branch.condition(ir).is_none() => resolved(vec![only.negated()]),
            _ => Vec::new(),
        }
    } else if ir.is::<Func>(owner) {
        let sizes =
            ir.arguments(block).iter().filter_map(|&value| Shaped::of(ir.ty(value))).flat_map(|s| s.shape);
        let is_news =
            |size: &Expr| size.as_constant().is_none() && !matches!(size.as_atom(), Some(Atom::Extent(_)));
        sizes.filter(is_news).map(|size| Cond::ge(size, 0)).collect()
    } else {
        let ranges =
            ir.arguments(block).iter().filter_map(|&value| Some((value, variable_range(ir, value)?)));
        ranges.flat_map(|(value, (lower, upper))| [Cond::ge(value, lower), Cond::lt(value, upper)]).collect()
    }
}

impl Facts {
    /// All that holds wherever `op` runs.
    pub fn at(ir: &Body, op: Op) -> Facts {
        ir.block_of(op).map_or_else(Facts::default, |block| Facts::within(ir, block))
    }

    /// All that holds inside `block`.
    pub fn within(ir: &Body, block: Block) -> Facts {
        let mut path: Vec<_> =
            std::iter::successors(Some(block), |&block| ir.block_of(ir.owner(block)?)).collect();
        let mut facts = Facts::default();
        while let Some(block) = path.pop() {
            facts.enter(ir, block);
        }
        facts
    }

    /// What holds inside `block`, given that these facts hold at its op.
    #[must_use]
    pub fn inside(&self, ir: &Body, block: Block) -> Facts {
        let mut facts = self.clone();
        facts.enter(ir, block);
        facts
    }

    fn enter(&mut self, ir: &Body, block: Block) {
        let Some(owner) = ir.owner(block) else { return };
        if let Some(stage) = ir.cast::<tir::Block>(owner) {
            self.bindings
                .extend(stage.axes(ir).iter().map(|axis| (axis.variable, resolve(ir, &axis.binding))));
        }
        if let Some(stage) = ir.enclosing::<tir::Block>(owner).filter(|_| ir.is::<tir::Init>(owner))
            && let Ok(plan) = stage.init_plan(ir, None)
        {
            // An init runs even where its reduce loops do not.
            self.conds = Facts::at(ir, plan.before).conds;
            self.conds.extend(plan.loops.iter().flat_map(|each| conditions_inside(ir, each.body(ir))));
            self.conds.extend(plan.guard.iter().map(|cond| cond.map(|expr| resolve(ir, expr))));
        }
        conditions_inside(ir, block).iter().for_each(|cond| self.assume(cond));
    }

    /// Adds a condition.
    pub fn assume(&mut self, cond: &Cond) {
        let cond = cond.map(|expr| self.unbound(expr));
        if cond.as_constant() != Some(true) && !self.conds.contains(&cond) {
            self.conds.push(cond);
        }
    }

    /// These facts and more.
    #[must_use]
    pub fn with<'a>(&self, conds: impl IntoIterator<Item = &'a Cond>) -> Facts {
        let mut facts = self.clone();
        conds.into_iter().for_each(|cond| facts.assume(cond));
        facts
    }

    /// The conditions, in terms of loop variables.
    pub fn conditions(&self) -> &[Cond] {
        &self.conds
    }

    fn unbound(&self, expr: &Expr) -> Expr {
        let binding =
            |value| self.bindings.iter().find(|(bound, _)| *bound == value).map(|(_, expr)| expr.clone());
        if self.bindings.is_empty() { expr.clone() } else { expr.substitute(binding) }
    }

    /// The conditions that share an unknown with `expr`, directly or through one another.
    fn bearing_on(&self, expr: &Expr) -> Vec<&Cond> {
        let mut leaves: Vec<Atom> = Vec::new();
        let note = |expr: &Expr, leaves: &mut Vec<Atom>| {
            expr.for_each_atom(|atom| {
                leaves.extend((atom.operands().is_none() && !leaves.contains(atom)).then(|| atom.clone()))
            });
        };
        note(expr, &mut leaves);
        let (mut related, mut rest): (Vec<&Cond>, Vec<&Cond>) =
            (Vec::new(), self.conds.iter().rev().collect());
        loop {
            let before = related.len();
            rest.retain(|&cond| {
                let is_related =
                    cond.expr.any_atom(&mut |atom| atom.operands().is_none() && leaves.contains(atom));
                if is_related {
                    note(&cond.expr, &mut leaves);
                    related.push(cond);
                }
                !is_related
            });
            if related.len() == before {
                return related;
            }
        }
    }

    /// Whether the condition is sure to hold.
    pub fn proves(&self, cond: &Cond) -> bool {
        let cond = cond.map(|expr| self.unbound(expr));
        let is_weaker = |known: &Cond| {
            (known.relation, cond.relation) == (Relation::NonNegative, Relation::NonNegative)
                && known.expr.terms() == cond.expr.terms()
                && known.expr.constant_term() <= cond.expr.constant_term()
        };
        cond.as_constant().unwrap_or_else(|| {
            self.conds.iter().any(is_weaker)
                || !solver::is_possible([&cond.negated()].into_iter().chain(self.bearing_on(&cond.expr)))
        })
    }

    /// Whether the condition is sure to hold, or sure not to.
    pub fn decide(&self, cond: &Cond) -> Option<bool> {
        if self.proves(cond) { Some(true) } else { self.proves(&cond.negated()).then_some(false) }
    }

    /// A count, clamped at 0 unless it is sure to be no less.
    pub fn at_least_zero(&self, count: &Expr) -> Expr {
        if self.proves(&Cond::ge(count, 0)) { count.clone() } else { count.maximum(0) }
    }

    /// Whether the facts may all hold at once.
    pub fn is_possible(&self) -> bool {
        solver::is_possible(&self.conds)
    }

    /// Whether a short search finds values for which the facts all hold. Unlike
    /// [`Facts::is_possible`], this errs towards no.
    pub(crate) fn has_example(&self) -> bool {
        const MAX_TRIES: usize = 4096;
        let (mut leaves, mut values) = (Vec::new(), vec![1, 0, 2, 3, 64, 1 << 12]);
        for cond in &self.conds {
            cond.expr.for_each_atom(|atom| leaves.extend(atom.operands().is_none().then(|| atom.clone())));
            let size = cond.expr.constant_term().saturating_abs();
            values.extend([size, size.saturating_add(1)]);
        }
        let (leaves, values) =
            (leaves.into_iter().unique().collect_vec(), values.into_iter().unique().collect_vec());
        let holds = |point: Vec<i64>| {
            let leaf = &mut |atom: &Atom| Some(point[leaves.iter().position(|leaf| leaf == atom)?]);
            self.conds.iter().all(|cond| cond.evaluate(leaf) == Some(true))
        };
        let mixed = leaves.iter().map(|_| values.iter().copied()).multi_cartesian_product().take(MAX_TRIES);
        values.iter().map(|&value| vec![value; leaves.len()]).chain(mixed).any(holds)
    }

    /// Constant bounds on an expression.
    pub fn range(&self, expr: &Expr) -> Interval {
        let expr = self.unbound(expr);
        match expr.as_constant() {
            Some(constant) => Interval { min: Some(constant), max: Some(constant) },
            None => solver::range(self.bearing_on(&expr), &expr).unwrap_or_default(),
        }
    }

    /// A size that a type can hold: `count` if it uses no variable, else a constant upper bound.
    pub fn fixed_bound(&self, count: &Expr) -> Option<Expr> {
        if count.vars().is_empty() { Some(count.clone()) } else { self.range(count).max.map(Expr::from) }
    }

    /// Those of the conditions that are not sure to hold, simplified. None is implied by those
    /// before it.
    pub fn residue(&self, conds: impl IntoIterator<Item = Cond>) -> Vec<Cond> {
        let (mut facts, mut needed) = (self.clone(), Vec::new());
        for cond in conds {
            if !facts.proves(&cond) {
                facts.assume(&cond);
                needed.push(cond.map(|expr| self.simplify(expr)));
            }
        }
        needed
    }
}

impl FromIterator<Cond> for Facts {
    fn from_iter<I: IntoIterator<Item = Cond>>(conds: I) -> Facts {
        Facts { conds: conds.into_iter().collect(), bindings: Vec::new() }
    }
}

/// Whether all hold, where that follows from those that are known.
pub(crate) fn all_hold(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let truths = truths.collect_vec();
    if truths.contains(&Some(false)) { Some(false) } else { (!truths.contains(&None)).then_some(true) }
}
