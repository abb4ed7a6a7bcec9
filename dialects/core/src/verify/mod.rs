//! The verifier. After it passes, every accessor and printer may rely on the declarations.

mod declaration;

use crate::{
    Block, Body, Diagnostic, Dominance, Op, Result, Set, Symbol, Symbols, Traits, Verify, VerifySymbols,
    ensure, error,
};
use rayon::prelude::*;

/// How deep regions may nest.
pub const MAX_NESTING: usize = 2048;

/// Checks a body and those inside it, and reports at most one fault for each op, in the order of
/// the text. References to symbols are checked if the body is a module.
pub fn verify(ir: &Body) -> Result<(), Vec<Diagnostic>> {
    let mut faults = verify_structure(ir);
    if faults.is_empty() {
        faults = verify_symbols(ir, None);
    }
    faults.sort_by_key(Diagnostic::loc);
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn verify_structure(ir: &Body) -> Vec<Diagnostic> {
    let faults = ir.check_nested(verify_structure);
    let (dominance, declarations, visited, broken) = Default::default();
    let open = vec![None; ir.region_capacity()];
    let mut verifier = Verifier { ir, dominance, declarations, open, depth: 0, visited, broken, faults };
    verifier.visit(ir.root());
    // An op's own checks may follow its operands anywhere in the body, so they wait until all of it is known.
    let (doubtful, mut last_failed) = (leading_to(ir, verifier.broken), None);
    for (at, (op, first_inside)) in (0..).zip(verifier.visited) {
        if last_failed < Some(first_inside)
            && !doubtful.contains(&op)
            && let Some(Err(fault)) = ir.interface::<dyn Verify>(op).map(|check| check.verify(ir))
        {
            verifier.faults.push(fault);
            last_failed = Some(at);
        }
    }
    verifier.faults
}

/// The broken ops, and those that hold one or depend on one.
fn leading_to(ir: &Body, mut pending: Vec<Op>) -> Set<Op> {
    let mut found = Set::default();
    while let Some(op) = pending.pop() {
        if found.insert(op) {
            let users = ir.results(op).iter().flat_map(|&result| ir.uses(result)).map(|at| at.op);
            pending.extend(users.chain(ir.parent(op)));
        }
    }
    found
}

fn verify_symbols(ir: &Body, outer: Option<&Symbols<'_>>) -> Vec<Diagnostic> {
    let own = ir.has(ir.root(), Traits::SYMBOL_TABLE).then(|| Symbols::new(ir));
    let Some(symbols) = own.as_ref().or(outer) else { return Vec::new() };
    let mut faults = ir.check_nested(|body| verify_symbols(body, Some(symbols)));
    for op in ir.pre_order(ir.root()) {
        if let Some(own) = &own
            && let Some(name) = ir.symbol_name(op)
            && ir.parent(op) == Some(ir.root())
            && let Some(first) = own.op(name).filter(|&first| first != op)
        {
            let fault = error!(ir.loc(op), "the symbol {} is defined twice", Symbol(name));
            faults.push(fault.with_note(ir.loc(first), "first defined here"));
        } else if let Some(check) = ir.interface::<dyn VerifySymbols>(op).filter(|_| ir.nested(op).is_none())
        {
            faults.extend(check.verify_symbols(ir, symbols).err());
        }
    }
    faults
}

impl Body {
    /// The faults that `check` finds in each body directly inside this one, in their order.
    #[doc(hidden)]
    pub fn check_nested(&self, check: impl Fn(&Body) -> Vec<Diagnostic> + Sync) -> Vec<Diagnostic> {
        let nested: Vec<_> = self.nested_bodies().map(|(_, body)| body).collect();
        let check = |body: &&Body| crate::recurse(|| check(body));
        if Body::worth_threads(&nested) {
            nested.par_iter().flat_map_iter(check).collect()
        } else {
            nested.iter().flat_map(check).collect()
        }
    }

    /// Whether working on these bodies in parallel would repay starting threads.
    pub fn worth_threads<B: std::ops::Deref<Target = Body>>(bodies: &[B]) -> bool {
        bodies.len() > 1 && bodies.iter().map(|body| body.op_capacity()).sum::<usize>() > 4096
    }
}

struct Verifier<'a> {
    ir: &'a Body,
    dominance: Dominance,
    declarations: declaration::Checker,
    /// For each region being visited, the op in it that is being visited.
    open: Vec<Option<Op>>,
    depth: usize,
    /// The ops in post-order, each with the place in this list where those inside it start.
    visited: Vec<(Op, u32)>,
    /// The ops that are out of place, or do not fit their declarations.
    broken: Vec<Op>,
    faults: Vec<Diagnostic>,
}

impl Verifier<'_> {
    fn visit(&mut self, op: Op) {
        let (ir, earlier, first_inside) = (self.ir, self.faults.len(), self.visited.len() as u32);
        if ir.nested(op).is_some() {
            return;
        }
        if let Err(fault) = self.check_placement(op).and_then(|()| self.declarations.check(ir, op)) {
            // What it holds may read its fields, so is left unchecked.
            self.broken.push(op);
            return self.faults.push(fault);
        }
        for &region in ir.regions(op) {
            self.depth += 1;
            for inner in ir.blocks(region).iter().flat_map(|&block| ir.ops(block)) {
                self.open[region.index()] = Some(inner);
                if ir.regions(inner).is_empty() {
                    self.visit(inner)
                } else {
                    crate::recurse(|| self.visit(inner))
                }
            }
            self.open[region.index()] = None;
            self.depth -= 1;
        }
        if self.faults.len() == earlier {
            let checked = ir.blocks_of(op).try_for_each(|block| self.check_terminator(op, block));
            self.broken.extend(checked.is_err().then_some(op));
            self.faults.extend(checked.err());
        }
        self.visited.push((op, first_inside));
    }

    fn check_placement(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        let (name, loc) = (ir.name(op), ir.loc(op));
        ensure!(self.depth <= MAX_NESTING, loc, "regions nest deeper than the limit of {MAX_NESTING}");
        ensure!(
            op == ir.root() || !ir.has(op, Traits::ISOLATED),
            loc,
            "`{name}` must have a body of its own"
        );
        for &operand in ir.operands(op) {
            let is_erased = ir.defining_op(operand).is_some_and(|definer| ir.is_erased(definer));
            ensure!(!is_erased, loc, "`{name}` uses {}, whose definition was erased", ir.show(&operand));
            let region = ir.defining_block(operand).and_then(|block| ir.region_of(block));
            let user = region.and_then(|region| self.open[region.index()]);
            if !user.is_some_and(|user| self.dominance.reaches_in_region(ir, operand, user)) {
                let fault = error!(loc, "the definition of {} does not dominate this use", ir.show(&operand));
                return Err(fault.with_note(ir.value_loc(operand), "defined here"));
            }
        }
        let ends_block = ir.has(op, Traits::TERMINATOR) || !ir.successors(op).is_empty();
        ensure!(!ends_block || ir.next(op).is_none(), loc, "`{name}` must be the last op of its block");
        for &target in ir.successors(op) {
            let region = ir.block_of(op).and_then(|block| ir.region_of(block));
            ensure!(ir.region_of(target) == region, loc, "`{name}` branches to a block of another region");
            ensure!(
                ir.block_position(target) != 0,
                loc,
                "`{name}` branches to the entry block of its region"
            );
        }
        Ok(())
    }

    fn check_terminator(&self, owner: Op, block: Block) -> Result<()> {
        let (ir, name) = (self.ir, self.ir.name(owner));
        let is_only = ir.region_of(block).is_some_and(|region| ir.blocks(region).len() == 1);
        if ir.has(owner, Traits::NO_TERMINATOR) || (name.def().is_none() && is_only) {
            return Ok(());
        }
        match ir.last_op(block) {
            Some(last) if ir.has(last, Traits::TERMINATOR) || ir.name(last).def().is_none() => Ok(()),
            Some(last) => Err(error!(
                ir.loc(last),
                "expected a terminator at the end of this block of `{name}`, found `{}`",
                ir.name(last)
            )),
            None => Err(error!(
                ir.loc(owner),
                "expected a terminator in each block of `{name}`, found an empty block"
            )),
        }
    }
}
