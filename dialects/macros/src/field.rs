//! Reads one field of an `#[op]` struct.

use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, GenericArgument, Ident, LitStr, PathArguments, Result, Type};

pub(crate) struct Field {
    pub ident: Ident,
    /// Its name in the format and in the generic form.
    pub name: String,
    pub docs: Vec<Attribute>,
    pub arity: Arity,
    /// The Rust type inside the `Option` or `Vec`.
    pub inner: Type,
    pub declared: Type,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arity {
    One,
    Optional,
    Many,
}

pub(crate) enum Kind {
    Operand(Rule),
    Result(Rule),
    Attr(Presence),
    Index { is_guard: bool },
    Region { is_whole: bool },
    Successor,
}

pub(crate) enum Rule {
    Any,
    Is(Expr),
    Derived(Expr),
}

pub(crate) enum Presence {
    Required,
    Optional,
    Default(Expr),
    Flag,
}

const KINDS: &str = "#[operand], #[result], #[attr], #[index], #[region] or #[successor]";

impl Field {
    pub(crate) fn read(field: &syn::Field) -> Result<Field> {
        let ident =
            field.ident.clone().ok_or_else(|| Error::new(field.span(), "an op's fields have names"))?;
        let (docs, marks): (Vec<_>, Vec<_>) =
            field.attrs.iter().cloned().partition(|a| a.path().is_ident("doc"));
        let [mark] = &marks[..] else {
            return Err(Error::new(ident.span(), format!("mark this field with exactly one of {KINDS}")));
        };
        let (arity, inner) = unwrap(&field.ty);
        let mut name = ident.to_string().trim_start_matches("r#").to_string();
        let kind_name = mark.path().get_ident().map(Ident::to_string).unwrap_or_default();
        let mut rule = Rule::Any;
        let mut presence = if arity == Arity::Optional { Presence::Optional } else { Presence::Required };
        if mark.meta.require_path_only().is_err() {
            mark.parse_nested_meta(|option| {
                let key = option.path.get_ident().map(Ident::to_string).unwrap_or_default();
                match (kind_name.as_str(), key.as_str()) {
                    ("operand" | "result", "is" | "type") if !matches!(rule, Rule::Any) => {
                        return Err(option.error("expected one `is = ...` or `type = ...`, found a second"));
                    }
                    ("attr", "flag") if last_name(&field.ty) != "bool" => {
                        return Err(option.error("a flag is a `bool`"));
                    }
                    ("attr", "default") if arity == Arity::Optional => {
                        return Err(
                            option.error("an attribute with a default always has a value: drop the `Option`")
                        );
                    }
                    ("operand" | "result", "is") => rule = Rule::Is(option.value()?.parse()?),
                    ("operand" | "result", "type") => rule = Rule::Derived(option.value()?.parse()?),
                    ("attr", "default") => presence = Presence::Default(option.value()?.parse()?),
                    ("attr", "flag") => presence = Presence::Flag,
                    ("attr", "name") => name = option.value()?.parse::<LitStr>()?.value(),
                    ("operand" | "result", _) => {
                        return Err(option.error("expected `is = ...` or `type = ...`"));
                    }
                    ("attr", _) => {
                        return Err(option.error("expected `default = ...`, `flag` or `name = ...`"));
                    }
                    _ => return Err(option.error(format!("#[{kind_name}] takes no options"))),
                }
                Ok(())
            })?;
        }
        let wrong_type = |expected: &str| Err(Error::new(field.ty.span(), format!("expected {expected}")));
        let kind = match (kind_name.as_str(), last_name(&inner).as_str(), arity) {
            ("operand", "Value", _) => Kind::Operand(rule),
            ("result", "Value", _) => Kind::Result(rule),
            ("operand" | "result", ..) => return wrong_type("`Value`, `Option<Value>` or `Vec<Value>`"),
            ("attr", ..) => Kind::Attr(presence),
            ("index", "Expr", Arity::One | Arity::Many) => Kind::Index { is_guard: false },
            ("index", "Cond", Arity::Many) => Kind::Index { is_guard: true },
            ("index", ..) => return wrong_type("`Expr`, `Vec<Expr>` or `Vec<Cond>`"),
            ("region", "Block", Arity::One | Arity::Optional) => Kind::Region { is_whole: false },
            ("region", "Region", Arity::One) => Kind::Region { is_whole: true },
            ("region", ..) => return wrong_type("`Block`, `Option<Block>` or `Region`"),
            ("successor", "Block", Arity::One | Arity::Many) => Kind::Successor,
            ("successor", ..) => return wrong_type("`Block` or `Vec<Block>`"),
            _ => return Err(Error::new(mark.span(), format!("expected {KINDS}"))),
        };
        Ok(Field { ident, name, docs, arity, inner, declared: field.ty.clone(), kind })
    }

    /// The `Parameter` type of an attribute: a `Vec` is one itself.
    pub(crate) fn parameter(&self) -> &Type {
        if self.arity == Arity::Optional { &self.inner } else { &self.declared }
    }
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    match ty {
        Type::Path(path) => path.path.segments.last(),
        Type::Group(group) => last_segment(&group.elem),
        _ => None,
    }
}

fn last_name(ty: &Type) -> String {
    last_segment(ty).map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn unwrap(ty: &Type) -> (Arity, Type) {
    if let Some(PathArguments::AngleBracketed(generics)) = last_segment(ty).map(|segment| &segment.arguments)
        && let Some(GenericArgument::Type(inner)) = generics.args.first()
    {
        match last_name(ty).as_str() {
            "Option" => return (Arity::Optional, inner.clone()),
            "Vec" => return (Arity::Many, inner.clone()),
            _ => {}
        }
    }
    (Arity::One, ty.clone())
}
