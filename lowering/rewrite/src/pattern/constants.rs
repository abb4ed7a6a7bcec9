//! Folding, and the pool that keeps one op for each constant.

use smallvec::{SmallVec, smallvec};
use std::sync::LazyLock;
use terrace_ir::{
    Attr, Block, Body, Datum, Dict, Fold, Folded, Map, Materialize, Name, Op, OpName, OpState, Place, Traits,
    Type, Value,
};

/// Integers wider than this, and vectors longer, are never computed with.
const MAX_FOLDED: usize = 4096;

/// What each result of an op is known to be, by its evaluator or else its folder.
pub(crate) fn fold(ir: &Body, op: Op) -> Option<SmallVec<[Folded; 1]>> {
    let (results, operands) = (ir.results(op), ir.operands(op));
    let is_small = |&value: &Value| {
        let ty = ir.ty(value);
        ty.lanes().unwrap_or(1) <= MAX_FOLDED && ty.scalar().int_width().unwrap_or(1) as usize <= MAX_FOLDED
    };
    if results.is_empty() || !results.iter().chain(operands.first()).all(is_small) {
        return None;
    }
    if let Some(value) = evaluate(ir, op) {
        return Some(match results {
            [_] => smallvec![Folded::Constant(value)],
            _ => value.lanes().iter().cloned().map(Folded::Constant).collect(),
        });
    }
    let folded = ir.interface::<dyn Fold>(op)?.fold(ir)?;
    (results.len() == 1).then(|| smallvec![folded])
}

fn evaluate(ir: &Body, op: Op) -> Option<Datum> {
    let is_constant = |&value: &Value| ir.defining_op(value).is_some_and(|op| ir.has(op, Traits::CONSTANT));
    if !ir.has(op, Traits::PURE) || ir.name(op).has_indices() || !ir.operands(op).iter().all(is_constant) {
        return None;
    }
    let operands: Option<SmallVec<[Datum; 3]>> = ir.operands(op).iter().map(|&v| ir.constant(v)).collect();
    let operands = operands?;
    Some(ir.evaluator(op)?(&operands))
}

/// The op, not yet made, for a constant of any type that has constants.
pub(super) fn materialize(ir: &mut Body, value: &Datum, ty: Type) -> Option<OpState> {
    static ARITH: LazyLock<Option<(OpName, Name)>> =
        LazyLock::new(|| Some((OpName::registered("arith.constant")?, "value".into())));
    if !ty.scalar().is_signless() && ty.scalar().float_kind().is_none() {
        return ty.interface::<dyn Materialize>()?.constant(ir, value);
    }
    let (name, key) = (*ARITH)?;
    let attrs = [(key, Attr::from_datum(value, ty)?)].into_iter().collect();
    Some(OpState { attrs, results: smallvec![ty], ..OpState::new(name) })
}

/// Keeps constants at the start of the outermost block that they may move to, one for each value.
#[derive(Default)]
pub(super) struct Pool {
    known: Map<(Block, OpName, Dict, Type), Op>,
    /// The constants put in each block, in order. Some may since have been erased or moved.
    placed: Map<Block, Vec<Op>>,
}

impl Pool {
    /// The result of a constant like `state` that `user` may use, made if there is none.
    pub(super) fn get(&mut self, ir: &mut Body, state: OpState, user: Op) -> Value {
        let home = Home::of(ir, user);
        let key = (home.block, state.name, state.attrs, state.results[0]);
        let constant = self.find(ir, &key, &home).unwrap_or_else(|| {
            let constant = ir.create(state, ir.loc(user));
            self.place(ir, constant, &home);
            self.known.insert(key, constant);
            constant
        });
        ir.results(constant)[0]
    }

    /// Takes in an existing constant op, or replaces it by its equal.
    pub(super) fn adopt(&mut self, ir: &mut Body, constant: Op) {
        let (&[result], []) = (ir.results(constant), ir.operands(constant)) else { return };
        let home = Home::of(ir, constant);
        let key = (home.block, ir.name(constant), ir.attrs(constant), ir.ty(result));
        match self.find(ir, &key, &home) {
            Some(equal) if equal == constant => {}
            Some(equal) => ir.replace_op(constant, &[ir.results(equal)[0]]),
            None => {
                self.place(ir, constant, &home);
                self.known.insert(key, constant);
            }
        }
    }

    fn find(&self, ir: &mut Body, key: &(Block, OpName, Dict, Type), home: &Home) -> Option<Op> {
        let is_intact = |&&op: &&Op| home.holds(ir, op) && ir.attrs(op) == key.2;
        let constant = *self.known.get(key).filter(is_intact)?;
        if home.user.is_some_and(|user| ir.is_before(user, constant)) {
            ir.insert(constant, Place::Start(home.block));
        }
        Some(constant)
    }

    fn place(&mut self, ir: &mut Body, constant: Op, home: &Home) {
        let placed = self.placed.entry(home.block).or_default();
        while placed.pop_if(|&mut last| !home.holds(ir, last)).is_some() {}
        match placed.last().filter(|&&last| home.user.is_none_or(|user| ir.is_before(last, user))) {
            Some(&last) => ir.insert(constant, Place::After(last)),
            None => ir.insert(constant, Place::Start(home.block)),
        }
        placed.push(constant);
    }
}

/// Where the constants that an op uses belong.
struct Home {
    block: Block,
    /// The op of `block` that is or holds the user, unless that lies in a later block.
    user: Option<Op>,
}

impl Home {
    /// An unregistered op may be isolated, so it confines constants as a sealed one does.
    fn of(ir: &Body, mut op: Op) -> Home {
        let confines = |op| op == ir.root() || ir.is_sealed(op);
        while let Some(parent) = ir.parent(op).filter(|&parent| !confines(parent)) {
            op = parent;
        }
        let own = ir.block_of(op).expect("the driver visits only ops that are in a block");
        let block = ir.region_of(own).map_or(own, |region| ir.blocks(region)[0]);
        Home { block, user: (block == own).then_some(op) }
    }

    fn holds(&self, ir: &Body, op: Op) -> bool {
        !ir.is_erased(op) && ir.block_of(op) == Some(self.block)
    }
}
