//! `arith.select`.

use super::splat;
use crate::constraints::BOOL;
use terrace::syntax::{CustomSyntax, Next, OpParser};
use terrace::{
    Body, Evaluate, Evaluator, Fold, Folded, OpState, Printer, Result, Type, Value, Verify, ensure,
    interface, op,
};

/// Chooses the first value if the condition is true, else the second; lane by lane if the
/// condition is a vector. Both are computed: `arith.select %c, %a, %b : f32`.
#[op("arith.select", pure, elementwise, custom_syntax)]
pub struct Select {
    #[operand(is = BOOL)]
    condition: Value,
    #[operand]
    if_true: Value,
    #[operand(type = if_true)]
    if_false: Value,
    #[result(type = if_true)]
    result: Value,
}

impl CustomSyntax for Select {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let mut uses = Vec::new();
        for separator in [",", ",", ""] {
            uses.push((parser.loc(), parser.operand()?));
            if !separator.is_empty() {
                parser.expect(separator)?;
            }
        }
        let is_dictionary = parser.peek() == Next::Dictionary;
        let attrs = if is_dictionary { parser.dictionary()? } else { Default::default() };
        parser.expect(":")?;
        let first = parser.ty()?;
        let (condition, ty) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::bool(), first) };
        for (&(loc, value), ty) in uses.iter().zip([condition, ty, ty]) {
            parser.check_type(value, ty, loc)?;
        }
        Ok(OpState { attrs, ..Select::state(parser.ir(), uses[0].1, uses[1].1, uses[2].1) })
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").values(ir.operands(self.op())).undeclared_attrs(self.op(), " ");
        printer.text(" : ");
        if ir.ty(self.condition(ir)) != Type::bool() {
            printer.ty(ir.ty(self.condition(ir))).text(", ");
        }
        printer.ty(ir.ty(self.result(ir)));
    }
}

#[interface]
impl Verify for Select {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (found, mask) = (ir.ty(self.condition(ir)), ir.ty(self.result(ir)).with_scalar(Type::bool()));
        ensure!(
            found == Type::bool() || found == mask,
            ir.loc(*self),
            "expected {mask} for the condition, found {found}"
        );
        Ok(())
    }
}

#[interface]
impl Evaluate for Select {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|x| x[if x[0].is_true() { 1 } else { 2 }].clone())
    }
}

#[interface]
impl Fold for Select {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let (if_true, if_false) = (self.if_true(ir), self.if_false(ir));
        let takes_first = if_true == if_false || splat(ir, self.condition(ir))?.is_true();
        Some(Folded::Value(if takes_first { if_true } else { if_false }))
    }
}
