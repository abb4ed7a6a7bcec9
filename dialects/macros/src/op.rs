//! Expands `#[op]`.

use crate::checks::{self, mentions};
use crate::field::{Arity, Field, Kind, Presence, Rule};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, ItemStruct, LitStr, Result, Token};

pub(crate) struct Header {
    pub name: LitStr,
    /// As written, in lower case.
    pub traits: Vec<Ident>,
    pub format: Option<LitStr>,
    pub custom_syntax: bool,
}

impl Parse for Header {
    fn parse(input: ParseStream<'_>) -> Result<Header> {
        if !input.peek(LitStr) {
            return Err(input.error("expected the op's name first, as in #[op(\"dialect.name\", pure)]"));
        }
        let mut header =
            Header { name: input.parse()?, traits: Vec::new(), format: None, custom_syntax: false };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let word: Ident = input.parse()?;
            if word == "format" {
                input.parse::<Token![=]>()?;
                header.format = Some(input.parse()?);
            } else if word == "custom_syntax" {
                header.custom_syntax = true;
            } else {
                header.traits.push(word);
            }
        }
        Ok(header)
    }
}

pub(crate) fn expand(header: Header, item: ItemStruct) -> Result<TokenStream> {
    let fields = item.fields.iter().map(Field::read).collect::<Result<Vec<_>>>()?;
    checks::check_op(&header, &item, &fields)?;
    let (ItemStruct { attrs, vis, ident, .. }, Header { name, traits, .. }) = (&item, &header);
    let syntax = match &header.format {
        Some(format) => {
            quote!({
                static CACHE: t::FormatCache = t::FormatCache::empty();
                t::Syntax::Format(#format, &CACHE)
            })
        }
        None if header.custom_syntax => quote_spanned! { ident.span()=>
            t::Syntax::Custom(<#ident as t::CustomSyntax>::parse, |op, p| t::CustomSyntax::print(&#ident(op), p))
        },
        None => quote!(t::Syntax::Generic),
    };
    let doc = crate::doc_text(attrs);
    let descriptions = fields.iter().map(|field| describe(field, &fields));
    let accessors = (0..fields.len()).map(|position| accessors(&fields, position));
    let builders = builders(&fields, traits.iter().any(|name| name == "isolated"));
    let traits = traits.iter().map(|name| Ident::new(&name.to_string().to_uppercase(), name.span()));
    // Naming each declared type keeps the imports that the declaration needed in use.
    let declared = fields.iter().map(|field| &field.declared);
    Ok(quote! {
        #(#attrs)*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #vis struct #ident(::terrace::__private::Op);

        const _: () = {
            use ::terrace::__private as t;
            #(let _: ::std::marker::PhantomData<#declared>;)*
            static DEF: t::OpDef = t::OpDef {
                name: #name,
                doc: #doc,
                traits: t::Traits::empty()#(.union(t::Traits::#traits))*,
                fields: &[#(#descriptions),*],
                syntax: #syntax,
            };
            t::inventory::submit!(&DEF);

            impl t::TypedOp for #ident {
                fn def() -> &'static t::OpDef {
                    &DEF
                }
                fn wrap(op: t::Op) -> Self {
                    #ident(op)
                }
                fn op_name() -> t::OpName {
                    static NAME: ::std::sync::OnceLock<t::OpName> = ::std::sync::OnceLock::new();
                    *NAME.get_or_init(|| t::OpName::new(#name))
                }
            }

            impl t::Subject for #ident {
                const KEY: &'static str = #name;
                type Handle = t::Op;
                fn from_handle(op: t::Op) -> Self {
                    #ident(op)
                }
            }

            impl ::std::ops::Deref for #ident {
                type Target = t::Op;
                fn deref(&self) -> &t::Op {
                    &self.0
                }
            }

            impl From<#ident> for t::Op {
                fn from(op: #ident) -> t::Op {
                    op.0
                }
            }

            #[allow(clippy::too_many_arguments, clippy::wrong_self_convention, clippy::should_implement_trait)]
            impl #ident {
                /// The op itself.
                pub fn op(self) -> t::Op {
                    self.0
                }
                #(#accessors)*
                #builders
            }
        };
    })
}

fn type_rule(rule: &Rule, fields: &[Field]) -> TokenStream {
    let expression = match rule {
        Rule::Any => return quote!(t::TypeRule::Is(t::Constraint::ANY)),
        Rule::Is(constraint) => return quote!(t::TypeRule::Is(#constraint)),
        Rule::Derived(expression) => expression,
    };
    let used =
        fields.iter().enumerate().filter(|(_, field)| mentions(expression.to_token_stream(), &field.ident));
    let bindings = used.map(|(position, field)| {
        let (Field { ident, name, .. }, parameter) = (field, field.parameter());
        match field.kind {
            Kind::Attr(_) => {
                quote!(let #ident = <#parameter as t::Parameter>::from_attr(_known.attrs.get(#name)?)?;)
            }
            _ => quote!(let #ident = _known.types[#position]?;),
        }
    });
    quote!(t::TypeRule::Derived(|_known| { #(#bindings)* let derived: t::Type = #expression; Some(derived) }))
}

fn describe(field: &Field, fields: &[Field]) -> TokenStream {
    let arity = match field.arity {
        Arity::One => quote!(t::Arity::One),
        Arity::Optional => quote!(t::Arity::Optional),
        Arity::Many => quote!(t::Arity::Many),
    };
    let parameter = field.parameter();
    let kind = match &field.kind {
        Kind::Operand(rule) => {
            let rule = type_rule(rule, fields);
            quote!(Operand(#arity, #rule))
        }
        Kind::Result(rule) => {
            let rule = type_rule(rule, fields);
            quote!(Result(#arity, #rule))
        }
        Kind::Attr(Presence::Flag) => quote!(Attr(t::AttrCodec::of::<t::Attr>(), t::Presence::Flag)),
        Kind::Attr(Presence::Required) => {
            quote!(Attr(t::AttrCodec::of::<#parameter>(), t::Presence::Required))
        }
        Kind::Attr(Presence::Optional) => {
            quote!(Attr(t::AttrCodec::of::<#parameter>(), t::Presence::Optional))
        }
        Kind::Attr(Presence::Default(value)) => quote! {
            Attr(t::AttrCodec::of::<#parameter>(), t::Presence::Default(|| <#parameter as t::Parameter>::to_attr(&#value)))
        },
        Kind::Index { is_guard: true } => quote!(Index(t::IndexShape::Guard)),
        Kind::Index { .. } if field.arity == Arity::One => quote!(Index(t::IndexShape::One)),
        Kind::Index { .. } => quote!(Index(t::IndexShape::List)),
        Kind::Region { is_whole: true } => quote!(Region(t::Arity::Many)),
        Kind::Region { .. } => quote!(Region(#arity)),
        Kind::Successor => quote!(Successor(#arity)),
    };
    let (name, doc) = (&field.name, crate::doc_text(&field.docs));
    let model = match &field.kind {
        Kind::Operand(Rule::Derived(Expr::Path(model))) | Kind::Result(Rule::Derived(Expr::Path(model))) => {
            fields
                .iter()
                .find(|other| model.path.is_ident(&other.ident) && !matches!(other.kind, Kind::Attr(_)))
        }
        _ => None,
    };
    let model = model.map_or(quote!(None), |Field { name, .. }| quote!(Some(#name)));
    quote!(t::Field { name: #name, doc: #doc, kind: t::FieldKind::#kind, same_type_as: #model })
}

/// How builders and setters take a field, and how that becomes a slice or the stored form.
fn argument(field: &Field) -> (TokenStream, TokenStream) {
    let Field { ident, inner, declared, .. } = field;
    let element = if let Kind::Result(_) = field.kind { quote!(t::Type) } else { quote!(#inner) };
    match (&field.kind, field.arity) {
        (Kind::Attr(_), _) => (quote!(#declared), quote!(#ident)),
        (Kind::Index { .. }, Arity::One) => {
            (quote!(impl Into<t::Expr>), quote!(Into::<t::Expr>::into(#ident)))
        }
        (Kind::Index { .. }, _) => (quote!(&[#inner]), quote!(#ident.to_vec())),
        (_, Arity::One) => (element, quote!(&[#ident])),
        (_, Arity::Optional) => (quote!(Option<#element>), quote!(#ident.as_slice())),
        (_, Arity::Many) => (quote!(&[#element]), quote!(#ident)),
    }
}

fn accessors(fields: &[Field], position: usize) -> TokenStream {
    let field @ Field { ident, name, docs, inner, declared, .. } = &fields[position];
    let alike = |other: &&Field| std::mem::discriminant(&other.kind) == std::mem::discriminant(&field.kind);
    let group = fields[..position].iter().filter(alike).count();
    let from_slice = |slice: TokenStream| match field.arity {
        Arity::One => (quote!(#inner), quote!(#slice[0])),
        Arity::Optional => (quote!(#declared), quote!(#slice.first().copied())),
        Arity::Many => (quote!(&[#inner]), slice),
    };
    let parameter = field.parameter();
    let stored = quote!(ir.attr(self.0, #name).and_then(<#parameter as t::Parameter>::from_attr));
    let owned = |read: TokenStream| (quote!(#declared), read);
    let (returned, read) = match &field.kind {
        Kind::Operand(_) => from_slice(quote!(ir.operand_group(self.0, #group))),
        Kind::Result(_) => from_slice(quote!(ir.result_group(self.0, #group))),
        Kind::Successor => from_slice(quote!(&ir.successors(self.0)[#group..])),
        Kind::Region { is_whole: true } => owned(quote!(ir.regions(self.0)[#group])),
        Kind::Region { .. } => from_slice(quote!(ir.blocks(ir.regions(self.0)[#group]))),
        Kind::Attr(Presence::Flag) => owned(quote!(ir.attr(self.0, #name).is_some())),
        Kind::Attr(Presence::Optional) => owned(stored),
        Kind::Attr(Presence::Required) => owned(quote!(#stored.expect("the op is verified"))),
        Kind::Attr(Presence::Default(value)) => owned(quote!(#stored.unwrap_or(#value))),
        Kind::Index { is_guard: true } => owned(quote!(ir.guard_field(self.0, #name))),
        Kind::Index { .. } if field.arity == Arity::One => {
            owned(quote!(ir.index_field(self.0, #name).remove(0)))
        }
        Kind::Index { .. } => owned(quote!(ir.index_field(self.0, #name))),
    };
    let read = match (&field.kind, field.arity) {
        (Kind::Successor, Arity::One) => quote!(ir.successors(self.0)[#group]),
        _ => read,
    };
    let (taken, given) = argument(field);
    let write = match &field.kind {
        Kind::Operand(_) => Some(quote!(ir.set_operand_group(self.0, #group, #given))),
        Kind::Index { .. } => Some(quote!(ir.set_index_field(self.0, #name, #given))),
        Kind::Attr(Presence::Flag) => Some(quote!(ir.set_attr(self.0, #name, #given.then(t::Attr::unit)))),
        Kind::Attr(Presence::Optional) => {
            Some(quote!(ir.set_attr(self.0, #name, #given.as_ref().map(t::Parameter::to_attr))))
        }
        Kind::Attr(_) => Some(quote!(ir.set_attr(self.0, #name, t::Parameter::to_attr(&#given)))),
        _ => None,
    };
    let (setter, about) = (format_ident!("set_{}", ident), format!("The op's `{name}`."));
    let setter = write.map(|write| {
        quote! {
            #[doc = concat!("Replaces `", #name, "`.")]
            pub fn #setter(self, ir: &mut t::Body, #ident: #taken) {
                #write
            }
        }
    });
    let docs = if docs.is_empty() { quote!(#[doc = #about]) } else { quote!(#(#docs)*) };
    quote! {
        #docs
        pub fn #ident(self, ir: &t::Body) -> #returned {
            #read
        }
        #setter
    }
}

fn builders(fields: &[Field], is_isolated: bool) -> TokenStream {
    let (mut parameters, mut names, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    for (position, field) in fields.iter().enumerate() {
        let (ident, (taken, given)) = (&field.ident, argument(field));
        steps.push(match &field.kind {
            Kind::Result(Rule::Derived(_)) if field.arity == Arity::One => continue,
            Kind::Attr(Presence::Optional | Presence::Default(_) | Presence::Flag) => continue,
            Kind::Attr(_) => quote!(draft.attr(#position, t::Parameter::to_attr(&#given));),
            Kind::Operand(_) => {
                quote!(for &each in #given { draft.operand(#position, each, Some(_ir.ty(each))); })
            }
            Kind::Result(_) => quote!(for &each in #given { draft.result(#position, each); }),
            Kind::Successor => quote!(for &each in #given { draft.successor(#position, each); }),
            Kind::Index { .. } => quote!(draft.index(#position, #given);),
            Kind::Region { is_whole: true } => quote!(draft.region(#position, #ident);),
            Kind::Region { .. } => quote!(draft.region(#position, _ir.new_region((#given).iter().copied()));),
        });
        parameters.push(quote!(#ident: #taken));
        names.push(ident);
    }
    let results: Vec<_> = fields.iter().filter(|field| matches!(field.kind, Kind::Result(_))).collect();
    let emit = matches!(results[..], [only] if only.arity == Arity::One).then(|| {
        quote! {
            /// Makes the op at the builder's place, and returns its result.
            pub fn emit(builder: &mut t::Builder<'_>, #(#parameters),*) -> t::Value {
                let op = Self::build(builder, #(#names),*);
                builder.results(op.0)[0]
            }
        }
    });
    // An isolated op is the root of its own body, so it has no place to be built at.
    let build = (!is_isolated).then(|| {
        quote! {
            /// Makes the op at the builder's place.
            pub fn build(builder: &mut t::Builder<'_>, #(#parameters),*) -> Self {
                let state = Self::state(builder, #(#names),*);
                Self(builder.add(state))
            }
        }
    });
    quote! {
        /// The op, not yet made.
        pub fn state(_ir: &mut t::Body, #(#parameters),*) -> t::OpState {
            let mut draft = t::Draft::new(<Self as t::TypedOp>::op_name());
            #(#steps)*
            draft.finish()
        }
        #build
        #emit
    }
}
