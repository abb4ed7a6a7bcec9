//! Index expressions and guards.

use super::Compiler;
use super::emit::Pending;
use crate::code::{Class, IndexOp, Instr, Reg, Site, Slot};
use terrace_dialects::tir;
use terrace_ir::{Atom, Cond, Expr, Loc, Map, Result, recurse};

/// The expressions that registers hold on every path to the next instruction.
#[derive(Default)]
pub(crate) struct Known {
    registers: Map<Expr, Reg>,
    added: Vec<Expr>,
}

impl Compiler<'_, '_> {
    /// Compiles code that may not run, so that nothing after it relies on what it computes.
    pub(super) fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.known.added.len();
        let outcome = compile(self);
        for expr in self.known.added.drain(outer..) {
            self.known.registers.remove(&expr);
        }
        outcome
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Reg {
        match (expr.as_constant(), expr.as_atom()) {
            (Some(constant), _) => return self.out.number(constant),
            (_, Some(Atom::Var(value))) => return self.scalar(*value).reg,
            (_, Some(Atom::Extent(name))) => return self.extents[name],
            _ => {}
        }
        if let Some(&reg) = self.known.registers.get(expr) {
            return reg;
        }
        let reg = recurse(|| match expr.as_atom() {
            Some(atom) => self.operation(atom),
            None => self.polynomial(expr),
        });
        self.known.registers.insert(expr.clone(), reg);
        self.known.added.push(expr.clone());
        reg
    }

    fn operation(&mut self, atom: &Atom) -> Reg {
        let (op, a, b) = match atom {
            Atom::FloorDiv(a, b) => (IndexOp::FloorDiv, a, b),
            Atom::Mod(a, b) => (IndexOp::Mod, a, b),
            Atom::Min(a, b) => (IndexOp::Min, a, b),
            Atom::Max(a, b) => (IndexOp::Max, a, b),
            Atom::Var(_) | Atom::Extent(_) => unreachable!("a leaf has a register"),
        };
        let (a, b) = (self.index(a), self.index(b));
        self.index_instr(op, a, b)
    }

    fn polynomial(&mut self, expr: &Expr) -> Reg {
        let mut sum = self.out.number(expr.constant_term());
        for (monomial, coefficient) in expr.terms() {
            let mut factors: Vec<Reg> =
                monomial.iter().map(|atom| self.index(&atom.clone().into())).collect();
            if *coefficient != 1 {
                factors.push(self.out.number(*coefficient));
            }
            let last = factors.pop().expect("a monomial has an atom");
            let others = self.product(&factors);
            sum = self.mul_add(others, last, sum);
        }
        sum
    }

    pub(super) fn index_instr(&mut self, op: IndexOp, a: Reg, b: Reg) -> Reg {
        let to = self.out.register();
        self.out.push(Instr::Index { op, to, a, b });
        to
    }

    pub(super) fn mul_add(&mut self, a: Reg, b: Reg, c: Reg) -> Reg {
        let to = self.out.register();
        self.out.push(Instr::MulAdd { to, a, b, c });
        to
    }

    pub(super) fn add(&mut self, a: Reg, b: Reg) -> Reg {
        let one = self.out.number(1);
        self.mul_add(a, one, b)
    }

    pub(super) fn subtract(&mut self, a: Reg, b: Reg) -> Reg {
        let minus_one = self.out.number(-1);
        self.mul_add(b, minus_one, a)
    }

    pub(super) fn product(&mut self, factors: &[Reg]) -> Reg {
        let (zero, one) = (self.out.number(0), self.out.number(1));
        factors.iter().copied().reduce(|a, b| self.mul_add(a, b, zero)).unwrap_or(one)
    }

    /// The sizes of axes. An extent below 0 counts as 0.
    pub(super) fn shape(&mut self, extents: &[Expr]) -> Vec<Reg> {
        extents.iter().map(|extent| self.index(&Atom::Max(extent.clone(), 0.into()).into())).collect()
    }

    /// The jumps taken if a condition fails. Call it within [`Compiler::scoped`].
    pub(super) fn guard(&mut self, conditions: &[Cond]) -> Vec<Pending> {
        let mut test = |condition: &Cond| {
            let value = self.index(&condition.expr);
            self.out.jump_unless(value, condition.relation)
        };
        conditions.iter().map(&mut test).collect()
    }

    /// A place for messages, which give the values of what `exprs` depend on.
    pub(super) fn site(&self, loc: Loc, text: String, exprs: &[Expr]) -> Site {
        use itertools::Itertools;
        let values = exprs.iter().flat_map(Expr::vars).unique();
        let extents = exprs.iter().flat_map(Expr::extents).unique();
        let values = values.map(|value| (self.ir.show(&value), self.scalar(value).reg));
        let variables = values.chain(extents.map(|name| (name.to_string(), self.extents[&name]))).collect();
        Site { loc, text, variables }
    }

    pub(super) fn index_op(&mut self, op: tir::Index) -> Result<()> {
        let mut slot = Slot::index(self.index(&op.expr(self.ir)));
        if self.unit.mode.tracks_bounds {
            // Its bound may be given up, which must not affect a register that others share.
            slot = self.out.copy(slot);
        }
        self.bind(op.result(self.ir), [slot]);
        Ok(())
    }

    pub(super) fn holds(&mut self, op: tir::Holds) -> Result<()> {
        let [no, yes] = [false, true].map(|truth| self.out.constant(&truth.into(), Class::Int(1)));
        let result = self.out.copy(no);
        let failures = self.scoped(|this| this.guard(&op.conditions(this.ir)));
        self.out.assign(result, yes);
        self.out.land(failures);
        self.bind(op.result(self.ir), [result]);
        Ok(())
    }
}
