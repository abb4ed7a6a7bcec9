//! A perfect nest of loops around straight-line code: the form of a tile and of a description.

use terrace::{Body, Cond, Expr, Map, Op, Traits, Value};
use terrace_analysis::{relaxations, resolve};
use terrace_dialects::arith::FastMath;
use terrace_dialects::tir::{self, Block, For, If, Load, Store};

pub(super) struct Tile<'a> {
    pub(super) ir: &'a Body,
    pub(super) top: Op,
    pub(super) loops: Vec<For>,
    /// The conditions on the way in, each with the block or branch that has it.
    pub(super) guard: Vec<(Op, Cond)>,
    /// The loads and stores, in order.
    pub(super) accesses: Vec<Op>,
    relaxed: Map<Op, FastMath>,
}

impl<'a> Tile<'a> {
    /// Fails with the first op that does not fit the form.
    pub(super) fn of(ir: &'a Body, top: Op) -> Result<Tile<'a>, Op> {
        let (loops, guard, accesses) = (Vec::new(), Vec::new(), vec![top]);
        let mut tile = Tile { ir, top, loops, guard, accesses, relaxed: Map::default() };
        while let [only] = tile.accesses[..]
            && let Some(body) = tile.enter(only)
        {
            let matters = |&op: &Op| !ir.has(op, Traits::PURE) && !ir.has(op, Traits::TERMINATOR);
            tile.accesses = ir.ops(body).filter(matters).collect();
        }
        match tile.accesses.iter().find(|&&op| !ir.is::<Load>(op) && !ir.is::<Store>(op)) {
            Some(&other) => Err(other),
            None => Ok(tile),
        }
    }

    fn enter(&mut self, op: Op) -> Option<terrace::Block> {
        let ir = self.ir;
        let (body, guard) = if op == ir.root() {
            (ir.entry()?, Vec::new())
        } else if let Some(each) = ir.cast::<For>(op) {
            self.loops.push(each);
            (each.body(ir), Vec::new())
        } else if let Some(block) = ir.cast::<Block>(op).filter(|block| block.init(ir).is_none()) {
            self.relaxed.extend(relaxations(ir, block));
            (block.body(ir), block.guard(ir))
        } else {
            let is_guard = |branch: &If| branch.condition(ir).is_none() && branch.otherwise(ir).is_none();
            ir.cast::<If>(op).filter(is_guard).map(|branch| (branch.then(ir), branch.guard(ir)))?
        };
        self.guard.extend(guard.into_iter().map(|cond| (op, cond)));
        Some(body)
    }

    pub(super) fn stores(&self) -> Vec<Store> {
        self.accesses.iter().filter_map(|&op| self.ir.cast(op)).collect()
    }

    /// How many stores come before an access in one iteration.
    pub(super) fn stores_before(&self, access: Op) -> usize {
        self.accesses.iter().take_while(|&&op| op != access).filter(|&&op| self.ir.is::<Store>(op)).count()
    }

    /// The op's own flags, and those that a declared reduction gives it.
    pub(super) fn fastmath(&self, op: Op) -> FastMath {
        FastMath::of(self.ir, op) | self.relaxed.get(&op).copied().unwrap_or(FastMath::empty())
    }

    /// An expression in terms of the tile's loops and of what is outside it. The variables of an
    /// enclosing block stay, so that it can still be given other loops.
    pub(super) fn resolve(&self, expr: &Expr) -> Expr {
        let ir = self.ir;
        let definition = |value: Value| {
            ir.is_defined_inside(value, self.top).then_some(())?;
            let axes = ir.binding_op(value).and_then(|op| ir.cast::<tir::Block>(op)).map(|b| b.axes(ir));
            Some(match axes.into_iter().flatten().find(|axis| axis.variable == value) {
                Some(axis) => self.resolve(&axis.binding),
                None => resolve(ir, &value.into()),
            })
        };
        expr.substitute(definition)
    }

    /// The resolved indices of a load or store.
    pub(super) fn indices(&self, access: Op) -> Vec<Expr> {
        self.ir.index_field(access, "indices").iter().map(|index| self.resolve(index)).collect()
    }

    /// Whether a resolved expression may differ between iterations.
    pub(super) fn varies(&self, expr: &Expr) -> bool {
        expr.vars().into_iter().any(|value| self.ir.is_defined_inside(value, self.top))
    }
}
