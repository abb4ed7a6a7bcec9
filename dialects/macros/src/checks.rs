//! The mistakes in an op's declaration that would otherwise show in generated code, or only at run time.

use crate::field::{Arity, Field, Kind, Rule};
use crate::op::Header;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Ident, ItemStruct, LitStr, Result};

/// The core's `Traits`.
const TRAITS: [&str; 15] = [
    "pure",
    "reads",
    "writes",
    "allocates",
    "recursive",
    "commutative",
    "elementwise",
    "constant",
    "terminator",
    "no_terminator",
    "isolated",
    "symbol",
    "symbol_table",
    "graph",
    "sealed",
];
/// The functions that an op gets beside its accessors, and their own variables.
const TAKEN_NAMES: [&str; 7] = ["op", "state", "build", "emit", "ir", "builder", "draft"];

pub(crate) fn check_op(header: &Header, item: &ItemStruct, fields: &[Field]) -> Result<()> {
    crate::check_name(&header.name)?;
    if !item.generics.params.is_empty() {
        return Err(Error::new_spanned(&item.generics, "an op has no generic parameters"));
    }
    check_traits(&header.traits, fields)?;
    (0..fields.len()).try_for_each(|at| check_field(&fields[at], &fields[at + 1..]))?;
    let mut varying_results =
        fields.iter().filter(|f| matches!(f.kind, Kind::Result(_)) && f.arity != Arity::One);
    if let Some(second) = varying_results.nth(1) {
        return Err(Error::new(second.ident.span(), "only one result field may vary in size"));
    }
    match &header.format {
        Some(format) if header.custom_syntax => {
            Err(Error::new(format.span(), "expected `format` or `custom_syntax`, found both"))
        }
        Some(format) => check_format(format, fields),
        None => Ok(()),
    }
}

fn check_traits(traits: &[Ident], fields: &[Field]) -> Result<()> {
    let has = |name: &str| traits.iter().any(|found| found == name);
    let operands = fields.iter().filter(|field| matches!(field.kind, Kind::Operand(_)));
    let has_two_operands = operands.map(|field| field.arity).eq([Arity::One; 2]);
    let has_value = fields.iter().any(|field| field.name == "value" && matches!(field.kind, Kind::Attr(_)));
    for word in traits {
        let mistake = match word.to_string().as_str() {
            name if !TRAITS.contains(&name) => {
                format!(
                    "expected `format`, `custom_syntax` or a trait ({}), found `{name}`",
                    TRAITS.join(", ")
                )
            }
            name @ ("reads" | "writes" | "allocates") if has("pure") => {
                format!("expected `pure` or `{name}`, found both: a pure op has no effect")
            }
            "commutative" if !has_two_operands => "a commutative op has exactly two operands".into(),
            "constant" if !has_value => "a constant op has an attribute named `value`".into(),
            _ => continue,
        };
        return Err(Error::new(word.span(), mistake));
    }
    Ok(())
}

fn check_field(field @ Field { ident, name, .. }: &Field, later: &[Field]) -> Result<()> {
    if TAKEN_NAMES.iter().any(|taken| ident == taken) {
        return Err(Error::new(
            ident.span(),
            format!("a field cannot be named `{ident}`: the generated code uses that name"),
        ));
    }
    match &field.kind {
        Kind::Operand(Rule::Derived(rule)) | Kind::Result(Rule::Derived(rule))
            if mentions(rule.to_token_stream(), ident) =>
        {
            Err(Error::new_spanned(rule, format!("the type of `{name}` cannot follow from itself")))
        }
        Kind::Result(Rule::Derived(rule)) => {
            let is_derived = |other: &&Field| matches!(other.kind, Kind::Result(Rule::Derived(_)));
            let needed =
                later.iter().filter(is_derived).find(|other| mentions(rule.to_token_stream(), &other.ident));
            needed.map_or(Ok(()), |Field { name: needed, .. }| {
                Err(Error::new_spanned(
                    rule,
                    format!("declare `{needed}` before `{name}`, whose type follows from it"),
                ))
            })
        }
        _ => Ok(()),
    }
}

fn check_format(format: &LitStr, fields: &[Field]) -> Result<()> {
    let text = format.value();
    let fail = |message: String| Err(Error::new(format.span(), message));
    let depth = text.chars().try_fold(0usize, |depth, letter| match letter {
        '{' => Some(depth + 1),
        '}' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth != Some(0) || !text.is_ascii() {
        return fail("a format is ASCII, and its braces pair up".into());
    }
    let mut mentions = Vec::new();
    for (at, _) in text.match_indices('$') {
        let name =
            text[at + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or("");
        let is_type = text[..at].ends_with("type(");
        match fields.iter().find(|field| field.name == name).map(|field| &field.kind) {
            None => return fail(format!("the format names `${name}`, which is not a field")),
            Some(Kind::Result(_)) if !is_type => return fail(format!("a result is written `type(${name})`")),
            Some(Kind::Operand(_) | Kind::Result(_)) => {}
            Some(_) if is_type => {
                return fail(format!("`{name}` has no type: it is not an operand or a result"));
            }
            Some(_) => {}
        }
        if is_type && !text[at + 1 + name.len()..].starts_with(')') {
            return fail(format!("expected `)` after `type(${name}`"));
        }
        if !is_type && mentions.contains(&(name, false)) {
            return fail(format!("the format names `${name}` twice"));
        }
        let field = fields.iter().find(|field| field.name == name).expect("it was found above");
        let is_in_braces = text[..at].matches('{').count() > text[..at].matches('}').count();
        let is_before_comma = text[at + 1 + name.len()..].trim_start_matches([' ', '{']).starts_with(',');
        match (&field.kind, field.arity) {
            (Kind::Operand(_), _) if is_type && !mentions.contains(&(name, false)) => {
                return fail(format!("expected `${name}` before `type(${name})`"));
            }
            (kind, Arity::Optional) if !is_in_braces && (is_type || matches!(kind, Kind::Attr(_))) => {
                return fail(format!("`{name}` may be absent, so put its part of the format in braces"));
            }
            (Kind::Operand(_) | Kind::Successor | Kind::Index { .. }, Arity::Many) if is_before_comma => {
                return fail(format!("the list `${name}` would take the comma after it: put it in brackets"));
            }
            _ => {}
        }
        mentions.push((name, is_type));
    }
    for Field { name, kind, .. } in fields {
        match kind {
            Kind::Result(Rule::Derived(_)) => {}
            Kind::Result(_) if mentions.contains(&(name, true)) => {}
            Kind::Result(_) => {
                return fail(format!("the format needs `type(${name})`, or the result `type = ...`"));
            }
            _ if mentions.contains(&(name, false)) => {}
            _ => return fail(format!("the format leaves out `${name}`")),
        }
    }
    Ok(())
}

/// Whether an expression uses a name, other than as a member.
pub(crate) fn mentions(tokens: TokenStream, ident: &Ident) -> bool {
    let mut after_dot = false;
    tokens.into_iter().any(|token| {
        let is_member =
            std::mem::replace(&mut after_dot, matches!(&token, TokenTree::Punct(p) if p.as_char() == '.'));
        match token {
            TokenTree::Ident(found) => found == *ident && !is_member,
            TokenTree::Group(group) => mentions(group.stream(), ident),
            _ => false,
        }
    })
}
