//! The commutative, associative operations that reductions are made of.

use crate::arith::*;
use crate::hls::{Format, fixed};
use terrace::{Body, Builder, Datum, Int, Op, OpName, OpState, Type, TypedOp, Value, keyword_enum};

keyword_enum! {
    /// How a reduction combines two values. On floats, `min` and `max` propagate NaN; on
    /// integers they are signed.
    pub enum Combiner {
        /// Adds.
        Sum = "sum",
        /// Multiplies.
        Product = "product",
        /// Takes the lesser.
        Min = "min",
        /// Takes the greater.
        Max = "max",
        /// Takes the lesser, unsigned.
        UMin = "umin",
        /// Takes the greater, unsigned.
        UMax = "umax",
        /// Ands the bits.
        And = "and",
        /// Ors the bits.
        Or = "or",
        /// Xors the bits.
        Xor = "xor",
    }
}

impl Combiner {
    /// The op that combines two values of this type, if there is one.
    pub fn op_name(self, ty: Type) -> Option<OpName> {
        if let Some(format) = Format::of(ty) {
            return fixed::combining_op(self, format);
        }
        let (integer, float) = match self {
            Combiner::Sum => (AddI::op_name(), Some(AddF::op_name())),
            Combiner::Product => (MulI::op_name(), Some(MulF::op_name())),
            Combiner::Min => (MinSI::op_name(), Some(MinimumF::op_name())),
            Combiner::Max => (MaxSI::op_name(), Some(MaximumF::op_name())),
            Combiner::UMin => (MinUI::op_name(), None),
            Combiner::UMax => (MaxUI::op_name(), None),
            Combiner::And => (AndI::op_name(), None),
            Combiner::Or => (OrI::op_name(), None),
            Combiner::Xor => (XOrI::op_name(), None),
        };
        if ty.scalar().is_signless() { Some(integer) } else { ty.scalar().float_kind().and(float) }
    }

    /// The combiner that an op is.
    pub fn of(ir: &Body, op: Op) -> Option<Combiner> {
        let ty = ir.ty(*ir.results(op).first()?);
        ir.operands(op).iter().all(|&operand| ir.ty(operand) == ty).then_some(())?;
        Combiner::ALL.iter().copied().find(|combiner| combiner.op_name(ty) == Some(ir.name(op)))
    }

    /// Combines two values.
    pub fn emit(self, builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
        let ty = builder.ty(a);
        let mut state = OpState::new(self.op_name(ty).expect("the combiner suits the type"));
        state.operands.extend([a, b]);
        state.results.push(ty);
        let op = builder.add(state);
        builder.results(op)[0]
    }

    /// The function that combines two scalars of this type.
    pub fn evaluator(self, ty: Type) -> terrace::Evaluator {
        let mut ir = Body::new();
        let block = ir.new_block(&[ty.scalar()]);
        let value = ir.arguments(block)[0];
        let mut builder = Builder::new(&mut ir, terrace::Place::End(block), terrace::Loc::UNKNOWN);
        self.emit(&mut builder, value, value);
        ir.last_op(block).and_then(|op| ir.evaluator(op)).expect("combiners have evaluators")
    }

    /// The result of reducing nothing, which a reduction starts from.
    pub fn start(self, ty: Type) -> Datum {
        let ty = ty.scalar();
        if let Some(kind) = ty.float_kind() {
            return Datum::Float(kind.encode(match self {
                Combiner::Product => 1.0,
                Combiner::Min => f64::INFINITY,
                Combiner::Max => f64::NEG_INFINITY,
                _ => 0.0,
            }));
        }
        let format = Format::of(ty).or_else(|| Some(Format::integer(ty.int_width()?, true)));
        let format @ Format { width, .. } = format.expect("the combiner suits the type");
        Datum::Int(match self {
            Combiner::Sum | Combiner::UMax | Combiner::Or | Combiner::Xor => 0i64.into(),
            Combiner::Product => Int::from(1i64).wrap(width),
            Combiner::UMin | Combiner::And => Int::from(-1i64).wrap(width),
            Combiner::Min => format.range().1.wrap(width),
            Combiner::Max => format.range().0,
        })
    }

    /// The value that leaves every other unchanged, for spare lanes and partial results. For a
    /// float sum that is -0, since adding +0 would turn -0 into +0.
    pub fn identity(self, ty: Type) -> Datum {
        match ty.scalar().float_kind() {
            Some(kind) if self == Combiner::Sum => Datum::Float(kind.sign_bit()),
            _ => self.start(ty),
        }
    }
}
