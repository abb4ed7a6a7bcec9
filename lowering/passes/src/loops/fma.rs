//! Making multiply-adds explicit.

use terrace_dialects::arith::{AddF, FastMath, MulF};
use terrace_dialects::math::Fma;
use terrace_ir::{Body, Result};
use terrace_rewrite::{Decline, PassContext, Patterns, Rewriter, pass, rewrite_greedily};

pass! {
    /// Fuses an `arith.addf` and an `arith.mulf` that both allow `contract` into `math.fma`, if the
    /// target has that instruction.
    pub static FORM_FMA = Function("form-fma", form_fma);
}

fn form_fma(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    if !context.target()?.has_fma() {
        return Ok(());
    }
    rewrite_greedily(ir, &Patterns::new().with(fuse))
}

/// `c + a * b` is `fma(a, b, c)`. CPUs fuse only f32 and f64.
fn fuse(sum: AddF, rw: &mut Rewriter<'_>) -> Option<()> {
    (rw.ty(sum.result(rw)).scalar().bit_width()? >= 32).or_decline("the floats are too narrow")?;
    let (lhs, rhs) = (sum.lhs(rw), sum.rhs(rw));
    let contracted = [(rhs, lhs), (lhs, rhs)].into_iter().find_map(|(term, addend)| {
        let product = rw.defined_by::<MulF>(term)?;
        let flags = sum.fastmath(rw) & product.fastmath(rw);
        flags.contains(FastMath::CONTRACT).then_some((product, addend, flags))
    });
    let (product, addend, flags) =
        contracted.or_decline("no term is a product that `contract` lets it take")?;
    let (a, b) = (product.lhs(rw), product.rhs(rw));
    let fused = Fma::build(rw, a, b, addend);
    fused.set_fastmath(rw, flags);
    let result = fused.result(rw);
    rw.replace_op(sum, &[result]);
    Some(())
}
