//! Expands `#[dialect_type]` and `#[dialect_attr]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Error, Expr, ItemStruct, LitStr, Result};

pub(crate) fn expand(is_type: bool, name: LitStr, mut item: ItemStruct) -> Result<TokenStream> {
    crate::check_name(&name)?;
    let (mut idents, mut descriptions) = (Vec::new(), Vec::new());
    let mut defaults_began = false;
    for field in &mut item.fields {
        let ident = field.ident.clone().ok_or_else(|| Error::new(field.span(), "parameters have names"))?;
        let (ty, text, doc) = (&field.ty, ident.to_string(), crate::doc_text(&field.attrs));
        let default = match field.attrs.iter().position(|attr| attr.path().is_ident("default")) {
            Some(position) => {
                defaults_began = true;
                let value: Expr = field.attrs.remove(position).parse_args()?;
                quote!(Some(|| <#ty as t::Parameter>::to_attr(&#value)))
            }
            None if defaults_began => {
                return Err(Error::new(ident.span(), "parameters with a default come last"));
            }
            None => quote!(None),
        };
        descriptions.push(
            quote!(t::ParameterDef { name: #text, doc: #doc, codec: t::AttrCodec::of::<#ty>(), default: #default }),
        );
        idents.push(ident);
    }
    let (handle, kind, sigil) = match is_type {
        true => (quote!(Type), quote!(TypeKind), "!"),
        false => (quote!(Attr), quote!(AttrKind), "#"),
    };
    let (ident, doc, key) = (&item.ident, crate::doc_text(&item.attrs), format!("{sigil}{}", name.value()));
    let positions = 0..idents.len();
    Ok(quote! {
        #[derive(Clone, PartialEq, Debug)]
        #item

        const _: () = {
            use ::terrace::__private as t;
            static PARAMETERS: &[t::ParameterDef] = &[#(#descriptions),*];
            t::inventory::submit!(t::ParametricDef {
                sigil: t::Sigil::#handle,
                name: #name,
                doc: #doc,
                parameters: PARAMETERS,
            });

            impl #ident {
                /// Accepts exactly these.
                pub fn is(handle: t::#handle) -> bool {
                    matches!(handle.kind(), t::#kind::Dialect { name, .. } if *name == #name)
                }

                /// Its parameters, if it is one of these.
                pub fn of(handle: t::#handle) -> Option<#ident> {
                    match handle.kind() {
                        t::#kind::Dialect { name, parameters: _parameters } if *name == #name => {
                            Some(#ident { #(#idents: t::Parameter::from_attr(_parameters[#positions])?),* })
                        }
                        _ => None,
                    }
                }
            }

            impl From<#ident> for t::#handle {
                fn from(_value: #ident) -> t::#handle {
                    let parameters = vec![#(t::Parameter::to_attr(&_value.#idents)),*];
                    t::#handle::new(t::#kind::Dialect { name: #name.into(), parameters })
                }
            }

            impl t::Subject for #ident {
                const KEY: &'static str = #key;
                type Handle = t::#handle;
                fn from_handle(handle: t::#handle) -> Self {
                    #ident::of(handle).expect("the interface was found by this name")
                }
            }
        };
    })
}
