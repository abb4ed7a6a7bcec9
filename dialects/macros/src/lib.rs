//! The declaration macros. They expand to tables that the core interprets, so that a declaration
//! costs little to compile. What they generate refers to the crate `terrace`.

mod checks;
mod field;
mod op;
mod parametric;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Attribute, ItemImpl, parse_macro_input};

/// Declares an op: its handle, accessors, builders, structural verifier, parser and printer.
///
/// ```ignore
/// /// Chooses between two values.
/// #[op("arith.select", pure, format = "$condition, $yes, $no : type($yes)")]
/// pub struct Select {
///     #[operand(type = Type::bool())] condition: Value,
///     #[operand] yes: Value,
///     #[operand(type = yes)] no: Value,
///     #[result(type = yes)] result: Value,
/// }
/// ```
///
/// After the name come traits in lower case, and `format = "..."` or `custom_syntax`.
///
/// | Field | Rust type | Options |
/// |---|---|---|
/// | `#[operand]`, `#[result]` | `Value`, `Option<Value>`, `Vec<Value>` | `is = CONSTRAINT`, or `type = expression` over the types of other fields and the values of required attributes; it may use `?` |
/// | `#[attr]` | any `Parameter`, or an `Option` of one | `default = value`, `flag` (for a `bool`), `name = "..."` |
/// | `#[index]` | `Expr`, `Vec<Expr>`, `Vec<Cond>` | |
/// | `#[region]` | `Block`, `Option<Block>`, `Region` | |
/// | `#[successor]` | `Block`, `Vec<Block>` | |
///
/// Each field gets `op.field(ir)`; operands, attributes and indices also get `op.set_field(ir, x)`.
/// `Op::build(builder, ...)` takes the fields in order, leaving out attributes that may be absent
/// and single results whose type is derived. `emit` does the same and returns the only result,
/// and `state` returns the op without making it.
#[proc_macro_attribute]
pub fn op(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (header, item) = (parse_macro_input!(arguments), parse_macro_input!(item));
    op::expand(header, item).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares a type, written `!name<a, b, key = c>`, as a plain struct of `Parameter`s. Fields
/// marked `#[default(value)]` come last, and are written with their names.
///
/// `Type::from(value)` interns it and `Struct::of(ty)` reads it back.
#[proc_macro_attribute]
pub fn dialect_type(name: TokenStream, item: TokenStream) -> TokenStream {
    let (name, item) = (parse_macro_input!(name), parse_macro_input!(item));
    parametric::expand(true, name, item).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares an attribute, written `#name<...>`, as [`macro@dialect_type`] declares a type.
#[proc_macro_attribute]
pub fn dialect_attr(name: TokenStream, item: TokenStream) -> TokenStream {
    let (name, item) = (parse_macro_input!(name), parse_macro_input!(item));
    parametric::expand(false, name, item).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes `impl Trait for AnOp` (or a type or attribute) visible to `interface::<dyn Trait>()`.
#[proc_macro_attribute]
pub fn interface(_: TokenStream, item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as ItemImpl);
    let (Some((_, interface, _)), subject) = (&item.trait_, &item.self_ty) else {
        return syn::Error::new_spanned(&item.self_ty, "expected `impl Trait for ...`")
            .into_compile_error()
            .into();
    };
    let name = interface.segments.last().map(|segment| segment.ident.to_string());
    quote! {
        #item
        const _: () = {
            use ::terrace::__private::{Implementation, Registered, Subject, interface_key, inventory};
            impl Registered<{ interface_key(#name) }> for #subject {}
            static CAST: fn(<#subject as Subject>::Handle) -> Box<dyn #interface> =
                |handle| Box::new(<#subject as Subject>::from_handle(handle));
            inventory::submit!(Implementation {
                subject: <#subject as Subject>::KEY,
                interface: ::std::any::TypeId::of::<dyn #interface>,
                cast: &CAST,
            });
        };
    }
    .into()
}

/// An expression for the text of the doc comments among `attrs`.
fn doc_text(attrs: &[Attribute]) -> proc_macro2::TokenStream {
    let lines = attrs.iter().filter(|attr| attr.path().is_ident("doc"));
    let lines = lines.filter_map(|attr| Some(&attr.meta.require_name_value().ok()?.value));
    quote!(concat!(#(#lines, "\n"),*))
}

fn check_name(name: &syn::LitStr) -> syn::Result<()> {
    if let Some(odd) =
        name.value().chars().find(|&letter| !letter.is_ascii_alphanumeric() && !"_.".contains(letter))
    {
        return Err(syn::Error::new_spanned(
            name,
            format!("expected letters, digits, `_` and `.` in a name, found `{odd}`"),
        ));
    }
    match name.value().split_once('.') {
        Some((dialect, rest)) if !dialect.is_empty() && !rest.is_empty() => Ok(()),
        _ => Err(syn::Error::new_spanned(name, "expected a name of the form \"dialect.name\"")),
    }
}
