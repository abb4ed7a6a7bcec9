//! The text of types and attributes, as MLIR writes it.

use crate::{
    Attr, AttrKind, Datum, Dense, Dict, FloatKind, Name, ParametricDef, Relation, Sigil, Sign, Type,
    TypeKind, recurse,
};
use std::fmt::{self, Write};

/// Past this many elements, dense data is written as a hex string.
const MAX_LISTED_ELEMENTS: u64 = 100;

pub(crate) fn write_list<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut String,
    mut write: impl FnMut(T, &mut String),
) {
    for (position, item) in items.into_iter().enumerate() {
        out.push_str(if position == 0 { "" } else { ", " });
        write(item, out);
    }
}

fn write_types(types: &[Type], [open, close]: [&str; 2], out: &mut String) {
    out.push_str(open);
    write_list(types, out, |&ty, out| recurse(|| write_type(ty, out)));
    out.push_str(close);
}

pub(super) fn write_signature(inputs: &[Type], results: &[Type], out: &mut String) {
    write_types(inputs, ["(", ") -> "], out);
    let bare = matches!(results, [only] if only.signature().is_none());
    write_types(results, if bare { ["", ""] } else { ["(", ")"] }, out);
}

fn write_shaped(name: &str, shape: Option<&[Option<u64>]>, element: Type, attrs: &[Attr], out: &mut String) {
    out.extend([name, if shape.is_some() { "<" } else { "<*x" }]);
    for dimension in shape.into_iter().flatten() {
        match dimension {
            Some(size) => _ = write!(out, "{size}x"),
            None => out.push_str("?x"),
        }
    }
    recurse(|| write_type(element, out));
    for &attr in attrs {
        out.push_str(", ");
        write_nested_attr(attr, out);
    }
    out.push('>');
}

pub(crate) fn write_type(ty: Type, out: &mut String) {
    match ty.kind() {
        TypeKind::None => out.push_str("none"),
        TypeKind::Index => out.push_str("index"),
        TypeKind::Int { width, sign } => {
            let prefix = match sign {
                Sign::Signless => "i",
                Sign::Signed => "si",
                Sign::Unsigned => "ui",
            };
            out.push_str(prefix);
            out.push_str(itoa::Buffer::new().format(*width));
        }
        TypeKind::Float(kind) => out.push_str(kind.name()),
        TypeKind::ForeignFloat(text) | TypeKind::Opaque(text) => out.push_str(text),
        TypeKind::Function { inputs, results } => write_signature(inputs, results, out),
        TypeKind::Tuple(parts) => write_types(parts, ["tuple<", ">"], out),
        TypeKind::Complex(part) => write_types(&[*part], ["complex<", ">"], out),
        TypeKind::Vector { shape, element } => {
            out.push_str("vector<");
            for &(size, scalable) in shape {
                _ = if scalable { write!(out, "[{size}]x") } else { write!(out, "{size}x") };
            }
            write_types(&[*element], ["", ">"], out);
        }
        TypeKind::Tensor { shape, element, encoding } => {
            write_shaped("tensor", shape.as_deref(), *element, encoding.as_slice(), out);
        }
        TypeKind::MemRef { shape, element, attrs } => {
            write_shaped("memref", shape.as_deref(), *element, attrs, out)
        }
        TypeKind::Dialect { name, parameters } => write_parametric(Sigil::Type, *name, parameters, out),
    }
}

fn write_parametric(sigil: Sigil, name: Name, parameters: &[Attr], out: &mut String) {
    recurse(|| ParametricDef::find(sigil, &name).expect("made from its declaration").print(parameters, out));
}

pub(crate) fn write_string(bytes: &[u8], out: &mut String) {
    out.push('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\\' => out.push_str("\\\\"),
                c if c == '"' || c.is_ascii_control() => _ = write!(out, "\\{:02X}", c as u8),
                c => out.push(c),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(out, "\\{byte:02X}"));
    }
    out.push('"');
}

fn write_key(name: Name, out: &mut String) {
    let is_bare = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c));
    if is_bare { out.push_str(&name) } else { write_string(name.as_bytes(), out) }
}

pub(crate) fn write_symbol(name: Name, out: &mut String) {
    out.push('@');
    write_key(name, out);
}

pub(super) fn write_dict<'a>(entries: impl IntoIterator<Item = &'a (Name, Attr)>, out: &mut String) {
    out.push('{');
    write_list(entries, out, |&(name, attr), out| {
        write_key(name, out);
        if *attr.kind() != AttrKind::Unit {
            out.push_str(" = ");
            recurse(|| write_attr(attr, out));
        }
    });
    out.push('}');
}

/// Six decimals where they are exact, else the shortest that is; hex for what has no decimal.
fn write_float(bits: u64, kind: FloatKind, out: &mut String) {
    let value = kind.decode(bits);
    if !value.is_finite() {
        _ = write!(out, "0x{bits:0digits$X}", digits = kind.width() as usize / 4);
        return;
    }
    // Upstream reads a decimal as f64 and then narrows it, so the text has to survive that too.
    let is_exact = |text: &String| {
        text.parse().is_ok_and(|read| kind.encode(read) == bits) && kind.encode_decimal(text) == Some(bits)
    };
    let text =
        (6..17).map(|decimals| format!("{value:.decimals$e}")).find(is_exact).expect("17 digits are enough");
    let (mantissa, exponent) = text.split_once('e').expect("written with an exponent");
    let (sign, digits) = exponent.strip_prefix('-').map_or(('+', exponent), |digits| ('-', digits));
    _ = write!(out, "{mantissa}e{sign}{digits:0>2}");
}

fn write_scalar(datum: &Datum, ty: Type, out: &mut String) {
    match (ty.float_kind(), ty.int_width()) {
        (Some(kind), _) => write_float(datum.bits(), kind, out),
        _ if ty == Type::bool() => _ = write!(out, "{}", datum.is_true()),
        (_, Some(width)) if ty.is_unsigned() => _ = write!(out, "{}", datum.int().unsigned(width)),
        _ => _ = write!(out, "{}", datum.int()),
    }
}

fn write_dense(dense: &Dense, out: &mut String) {
    let (element, shape) = (dense.ty().scalar(), dense.ty().static_shape().unwrap_or_default());
    let count = shape.iter().fold(1, |count: u64, &size| count.saturating_mul(size));
    let width = element.bit_width().unwrap_or_default();
    if count == 0 {
    } else if dense.is_splat() {
        write_scalar(&dense.get(0), element, out);
    } else if count > MAX_LISTED_ELEMENTS && width > 1 {
        out.push_str("\"0x");
        dense.bytes().iter().for_each(|byte| _ = write!(out, "{byte:02X}"));
        out.push('"');
    } else {
        let spans: Vec<u64> = (0..shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        let boundaries = |position: u64| spans.iter().filter(|&&span| position.is_multiple_of(span)).count();
        write_list(0..count, out, |position, out| {
            out.extend(std::iter::repeat_n('[', boundaries(position)));
            write_scalar(&dense.get(position as usize), element, out);
            out.extend(std::iter::repeat_n(']', boundaries(position + 1)));
        });
    }
}

/// Inside an array or a type, a number leaves out the type that it would be read with anyway.
fn write_nested_attr(attr: Attr, out: &mut String) {
    match attr.kind() {
        AttrKind::Scalar(datum @ Datum::Int(_), ty) if *ty == Type::i64() => write_scalar(datum, *ty, out),
        _ => recurse(|| write_attr(attr, out)),
    }
}

pub(crate) fn write_attr(attr: Attr, out: &mut String) {
    match attr.kind() {
        AttrKind::Unit => out.push_str("unit"),
        AttrKind::Scalar(datum, ty) if *ty == Type::bool() => return write_scalar(datum, *ty, out),
        AttrKind::Scalar(datum, ty) => write_scalar(datum, *ty, out),
        AttrKind::String(bytes, _) => write_string(bytes, out),
        AttrKind::Verbatim(text, _) => out.push_str(text),
        AttrKind::Type(ty) => write_type(*ty, out),
        AttrKind::Dict(dict) => write_dict(dict.entries(), out),
        AttrKind::Dialect { name, parameters } => write_parametric(Sigil::Attr, *name, parameters, out),
        AttrKind::Array(elements) => {
            out.push('[');
            write_list(elements, out, |&element, out| write_nested_attr(element, out));
            out.push(']');
        }
        AttrKind::Symbol(path) => {
            for (position, &name) in path.iter().enumerate() {
                out.push_str(if position == 0 { "" } else { "::" });
                write_symbol(name, out);
            }
        }
        AttrKind::DenseArray(ty, elements) => {
            write_types(&[*ty], ["array<", if elements.is_empty() { "" } else { ": " }], out);
            write_list(elements, out, |element, out| write_scalar(element, *ty, out));
            out.push('>');
        }
        AttrKind::Dense(dense) => {
            out.push_str("dense<");
            write_dense(dense, out);
            out.push('>');
        }
        AttrKind::Index(exprs) => _ = write!(out, "#terrace.index<{}>", itertools::join(exprs, ", ")),
        AttrKind::Guard(conds) => {
            // Upstream would take the `>` of a comparison for the end of the attribute.
            out.push_str("#terrace.guard<");
            write_list(conds, out, |cond, out| {
                let relation = match cond.relation {
                    Relation::NonNegative => "ge",
                    Relation::Zero => "eq",
                    Relation::NonZero => "ne",
                };
                _ = write!(out, "{relation}({})", cond.expr);
            });
            out.push('>');
        }
    }
    if let Some(ty) = attr.ty() {
        write_types(&[ty], [" : ", ""], out);
    }
}

macro_rules! display {
    ($($ty:ty => $write:expr;)*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut out = String::new();
                $write(*self, &mut out);
                f.pad(&out)
            }
        }

        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

display! {
    Type => write_type;
    Attr => write_attr;
    Dict => |dict: Dict, out| write_dict(dict.entries(), out);
}
