//! Upstream's `fastmath` and `overflow` flags.

use bitflags::{Flags, bitflags};
use terrace::syntax::{Parameter, Parser, parse_keyword, separated};
use terrace::{Attr, Result, dialect_attr};

bitflags! {
    /// What an op may assume or change about floats.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct FastMath: i64 {
        /// Everything below.
        const FAST = 127;
        /// It may be regrouped.
        const REASSOC = 1;
        /// No NaN occurs.
        const NNAN = 2;
        /// No infinity occurs.
        const NINF = 4;
        /// The sign of zero does not matter.
        const NSZ = 8;
        /// Division may multiply by a reciprocal.
        const ARCP = 16;
        /// It may be fused into a multiply-add.
        const CONTRACT = 32;
        /// Functions may be approximated.
        const AFN = 64;
    }

    /// Upstream's promises that an integer op does not overflow. Terrace keeps them in the text
    /// and wraps regardless.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Overflow: i64 {
        /// No signed overflow.
        const NSW = 1;
        /// No unsigned overflow.
        const NUW = 2;
    }
}

/// Flags as a list of lower-case words, or `none`.
#[derive(Clone, PartialEq, Debug)]
struct Words<F>(F);

impl<F: Flags<Bits = i64>> Parameter for Words<F> {
    fn expected() -> String {
        "flags".into()
    }

    fn to_attr(&self) -> Attr {
        self.0.bits().to_attr()
    }

    fn from_attr(attr: Attr) -> Option<Self> {
        F::from_bits(attr.as_i64()?).map(Words)
    }

    fn parse(parser: &mut dyn Parser) -> Result<Self> {
        let names: Vec<_> = F::FLAGS.iter().map(|flag| flag.name().to_lowercase()).collect();
        let words: Vec<_> = names.iter().map(String::as_str).chain(["none"]).collect();
        let positions = separated(parser, |parser| parse_keyword(parser, &words))?;
        let bits = positions.into_iter().filter_map(|at| F::FLAGS.get(at)).map(|flag| flag.value().bits());
        Ok(Words(F::from_bits_retain(bits.fold(0, |all, bits| all | bits))))
    }

    fn print(&self, out: &mut String) {
        let words = itertools::join(self.0.iter_names().map(|(name, _)| name.to_lowercase()), ",");
        out.push_str(if words.is_empty() { "none" } else { &words });
    }
}

macro_rules! flags_attr {
    ($flags:ident, $attr:ident, $name:literal) => {
        /// The flags of an op, in its generic form.
        #[dialect_attr($name)]
        struct $attr {
            flags: Words<$flags>,
        }

        impl Parameter for $flags {
            fn expected() -> String {
                concat!("#", $name, "<...>").into()
            }

            fn to_attr(&self) -> Attr {
                $attr { flags: Words(*self) }.into()
            }

            fn from_attr(attr: Attr) -> Option<Self> {
                Some($attr::of(attr)?.flags.0)
            }

            fn parse(parser: &mut dyn Parser) -> Result<Self> {
                Ok(Words::parse(parser)?.0)
            }

            fn print(&self, out: &mut String) {
                Words(*self).print(out);
            }
        }
    };
}

flags_attr!(FastMath, FastMathAttr, "arith.fastmath");
flags_attr!(Overflow, OverflowAttr, "arith.overflow");

impl FastMath {
    /// The flags of any op; none if it has no such attribute.
    pub fn of(ir: &terrace::Body, op: terrace::Op) -> FastMath {
        ir.attr(op, "fastmath").and_then(FastMath::from_attr).unwrap_or(FastMath::empty())
    }
}
