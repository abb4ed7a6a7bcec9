//! Rust types that stand as attributes of ops, and as parameters of types and attributes.

use super::{Next, Parser, delimited};
use crate::print::{write_attr, write_string, write_symbol, write_type};
use crate::{Attr, AttrKind, Dict, Expr, FloatKind, Name, Result, Symbol, Type, error};
use std::fmt::Write;

/// A Rust value with an attribute that stores it and a syntax that shows it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an attribute, or a parameter of a type",
    note = "use `Type`, `Attr`, `i64`, `f64`, `bool`, `Name`, `Symbol`, `Expr`, a `keyword_enum!` or a `Vec` of one, or implement `Parameter`"
)]
pub trait Parameter: Sized {
    /// Completes "expected ...".
    fn expected() -> String;
    /// Its stored form.
    fn to_attr(&self) -> Attr;
    /// Reads the stored form.
    fn from_attr(attr: Attr) -> Option<Self>;
    /// Reads the custom form.
    fn parse(parser: &mut dyn Parser) -> Result<Self>;
    /// Writes the custom form.
    fn print(&self, out: &mut String);
    /// Whether the next item starts one, where it is optional.
    fn is_next(parser: &dyn Parser) -> bool {
        parser.peek() != Next::End
    }
}

macro_rules! parameters {
    ($($ty:ty: $expected:literal, $next:pat, $to:expr, $from:expr, $parse:expr, $print:expr;)*) => {$(
        impl Parameter for $ty {
            fn expected() -> String {
                $expected.into()
            }
            fn to_attr(&self) -> Attr {
                ($to as fn(&Self) -> Attr)(self)
            }
            fn from_attr(attr: Attr) -> Option<Self> {
                ($from as fn(Attr) -> Option<Self>)(attr)
            }
            fn parse(parser: &mut dyn Parser) -> Result<Self> {
                ($parse as fn(&mut dyn Parser) -> Result<Self>)(parser)
            }
            fn print(&self, out: &mut String) {
                ($print as fn(&Self, &mut String))(self, out)
            }
            fn is_next(parser: &dyn Parser) -> bool {
                matches!(parser.peek(), $next)
            }
        }
    )*};
}

parameters! {
    Attr: "an attribute", Next::Attribute | Next::Number | Next::String | Next::Symbol | Next::Word(_),
        |&attr| attr, Some, |p| p.attr(), |&attr, out| write_attr(attr, out);
    Type: "a type", Next::Type | Next::Word(_),
        |&ty| Attr::new(AttrKind::Type(ty)),
        |attr| if let AttrKind::Type(ty) = attr.kind() { Some(*ty) } else { None },
        |p| p.ty(), |&ty, out| write_type(ty, out);
    Dict: "a dictionary", Next::Dictionary,
        |&dict| Attr::new(AttrKind::Dict(dict)),
        |attr| if let AttrKind::Dict(dict) = attr.kind() { Some(*dict) } else { None },
        |p| p.dictionary(), |dict, out| write_attr(dict.to_attr(), out);
    Name: "a string", Next::String,
        |name| Attr::string(name), |attr| attr.as_str().map(Name::new),
        |p| p.string(), |name, out| write_string(name.as_bytes(), out);
    Symbol: "a symbol", Next::Symbol,
        |symbol| Attr::new(AttrKind::Symbol(vec![symbol.0])),
        |attr| match attr.kind() {
            AttrKind::Symbol(path) if path.len() == 1 => Some(Symbol(path[0])),
            _ => None,
        },
        |p| p.symbol().map(Symbol), |symbol, out| write_symbol(symbol.0, out);
    i64: "an integer", Next::Number | Next::Punctuation("-"),
        |&int| Attr::int(int, Type::i64()), |attr| attr.as_i64(),
        |p| {
            let (loc, int) = (p.loc(), p.integer()?);
            int.to_i64().ok_or_else(|| error!(loc, "expected an integer of at most 64 bits, found {int}"))
        },
        |int, out| _ = write!(out, "{int}");
    f64: "a float, such as 0.5", Next::Number | Next::Punctuation("-"),
        |&float| Attr::float(float, Type::float(FloatKind::F64)), float_of,
        |p| {
            let (loc, attr) = (p.loc(), p.attr()?);
            float_of(attr).ok_or_else(|| error!(loc, "expected a float, such as 0.5, found {attr}"))
        },
        |float, out| write_attr(float.to_attr(), out);
    bool: "`true` or `false`", Next::Word("true" | "false"),
        |&truth| Attr::int(i64::from(truth), Type::bool()),
        |attr| attr.as_i64().filter(|_| attr.ty() == Some(Type::bool())).map(|int| int != 0),
        |p| parse_keyword(p, &["false", "true"]).map(|position| position == 1),
        |truth, out| _ = write!(out, "{truth}");
    Expr: "an expression of extents", Next::Number | Next::Word(_) | Next::Punctuation("-" | "("),
        |expr| Attr::new(AttrKind::Index(vec![expr.clone()])),
        |attr| match attr.kind() {
            AttrKind::Index(exprs) if exprs.len() == 1 && exprs[0].vars().is_empty() => Some(exprs[0].clone()),
            _ => None,
        },
        |p| {
            let (loc, expr) = (p.loc(), p.index()?);
            expr.vars().is_empty().then_some(expr).ok_or_else(|| error!(loc, "expected extents and numbers, found a value"))
        },
        |expr, out| _ = write!(out, "{expr}");
}

fn float_of(attr: Attr) -> Option<f64> {
    attr.ty()?.float_kind().filter(|&kind| kind == FloatKind::F64)?;
    Some(f64::from_bits(attr.datum()?.bits()))
}

/// `[a, b]`
impl<T: Parameter> Parameter for Vec<T> {
    fn expected() -> String {
        format!("an array, each element {}", T::expected())
    }

    fn to_attr(&self) -> Attr {
        Attr::array(self.iter().map(T::to_attr))
    }

    fn from_attr(attr: Attr) -> Option<Self> {
        attr.as_array()?.iter().map(|&element| T::from_attr(element)).collect()
    }

    fn parse(parser: &mut dyn Parser) -> Result<Self> {
        delimited(parser, ["[", "]"], |parser| T::parse(parser))
    }

    fn print(&self, out: &mut String) {
        out.push('[');
        crate::print::write_list(self, out, T::print);
        out.push(']');
    }

    fn is_next(parser: &dyn Parser) -> bool {
        parser.peek() == Next::Punctuation("[")
    }
}

/// Reads one of these words, and returns its position.
pub fn parse_keyword(parser: &mut dyn Parser, words: &[&str]) -> Result<usize> {
    let found = words.iter().position(|word| parser.eat(word));
    found.ok_or_else(|| parser.expected(&format!("one of {}", words.join(", "))))
}

/// Declares an enum that is written as a bare word. It is stored as that string, or with
/// `as integer` as its position.
#[macro_export]
macro_rules! keyword_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident $(as $integer:ident)? {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[$name] = &[$($name::$variant),+];
            const WORDS: &[&str] = &[$($word),+];
            const IS_INTEGER: bool = !concat!($(stringify!($integer))?).is_empty();

            /// How it is written.
            pub fn as_str(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl $crate::syntax::Parameter for $name {
            fn expected() -> String {
                let list = Self::WORDS.join(", ");
                if Self::IS_INTEGER { format!("a position in [{list}]") } else { format!("one of {list}") }
            }

            fn to_attr(&self) -> $crate::Attr {
                if Self::IS_INTEGER { (*self as i64).to_attr() } else { $crate::Attr::string(self.as_str()) }
            }

            fn from_attr(attr: $crate::Attr) -> Option<Self> {
                if Self::IS_INTEGER {
                    return Self::ALL.get(usize::try_from(attr.as_i64()?).ok()?).copied();
                }
                Self::ALL.iter().copied().find(|variant| Some(variant.as_str()) == attr.as_str())
            }

            fn parse(parser: &mut dyn $crate::syntax::Parser) -> $crate::Result<Self> {
                Ok(Self::ALL[$crate::syntax::parse_keyword(parser, Self::WORDS)?])
            }

            fn print(&self, out: &mut String) {
                out.push_str(self.as_str());
            }

            fn is_next(parser: &dyn $crate::syntax::Parser) -> bool {
                matches!(parser.peek(), $crate::syntax::Next::Word(word) if Self::WORDS.contains(&word))
            }
        }
    };
}
