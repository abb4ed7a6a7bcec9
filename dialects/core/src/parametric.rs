//! What `#[dialect_type]` and `#[dialect_attr]` record, and the syntax that follows from it:
//! `!name<a, b, key = c>`, where a parameter with a default is named, and left out at its default.

use crate::definition::AttrCodec;
use crate::syntax::Parser;
use crate::{Attr, AttrKind, Map, Result, Type, TypeKind, Validate, error};
use std::sync::LazyLock;

/// Whether a declaration is of a type or of an attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sigil {
    /// `!`
    Type,
    /// `#`
    Attr,
}

/// The declaration of a dialect's type or attribute.
pub struct ParametricDef {
    /// Which of the two it is.
    pub sigil: Sigil,
    /// `dialect.name`
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its parameters, those without a default first.
    pub parameters: &'static [ParameterDef],
}

/// One parameter of a type or attribute.
pub struct ParameterDef {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its syntax.
    pub codec: AttrCodec,
    /// Its value when left out.
    pub default: Option<fn() -> Attr>,
}

inventory::collect!(ParametricDef);

impl ParametricDef {
    /// The declaration of this name.
    pub fn find(sigil: Sigil, name: &str) -> Option<&'static ParametricDef> {
        static ALL: LazyLock<[Map<&str, &ParametricDef>; 2]> = LazyLock::new(|| {
            [Sigil::Type, Sigil::Attr].map(|sigil| {
                let mut by_name = Map::default();
                for def in ParametricDef::all(sigil) {
                    assert!(by_name.insert(def.name, def).is_none(), "`{}` is declared twice", def.name);
                }
                by_name
            })
        });
        ALL[sigil as usize].get(name).copied()
    }

    /// Every declared type, or every declared attribute.
    pub fn all(sigil: Sigil) -> impl Iterator<Item = &'static ParametricDef> {
        inventory::iter::<ParametricDef>.into_iter().filter(move |def| def.sigil == sigil)
    }

    /// Parses and validates a type, from after its name.
    pub fn parse_type(&self, parser: &mut dyn Parser) -> Result<Type> {
        let loc = parser.loc();
        let ty = Type::new(TypeKind::Dialect { name: self.name.into(), parameters: self.parse(parser)? });
        let checked = ty.interface::<dyn Validate>().map_or(Ok(()), |check| check.validate());
        checked.map(|()| ty).map_err(|reason| error!(loc, "{reason}"))
    }

    /// Parses and validates an attribute, from after its name.
    pub fn parse_attr(&self, parser: &mut dyn Parser) -> Result<Attr> {
        let loc = parser.loc();
        let attr = Attr::new(AttrKind::Dialect { name: self.name.into(), parameters: self.parse(parser)? });
        let checked = attr.interface::<dyn Validate>().map_or(Ok(()), |check| check.validate());
        checked.map(|()| attr).map_err(|reason| error!(loc, "{reason}"))
    }

    fn parse(&self, parser: &mut dyn Parser) -> Result<Vec<Attr>> {
        let required = self.parameters.iter().take_while(|parameter| parameter.default.is_none()).count();
        let mut found = vec![None; self.parameters.len()];
        if !self.parameters.is_empty() && parser.eat("<") {
            for (count, parameter) in self.parameters[..required].iter().enumerate() {
                if count > 0 {
                    parser.expect(",")?;
                }
                found[count] = Some((parameter.codec.parse)(parser)?);
            }
            while !parser.eat(">") {
                let mut unset = (required..found.len()).filter(|&at| found[at].is_none()).peekable();
                if unset.peek().is_none() || (found.iter().any(Option::is_some) && !parser.eat(",")) {
                    return Err(parser.expected("`>`"));
                }
                let Some(at) = unset.clone().find(|&at| parser.eat(self.parameters[at].name)) else {
                    let names = unset.map(|at| format!("`{}`", self.parameters[at].name));
                    return Err(parser.expected(&itertools::join(names, " or ")));
                };
                parser.expect("=")?;
                found[at] = Some((self.parameters[at].codec.parse)(parser)?);
            }
        }
        let complete =
            |(parameter, found): (&ParameterDef, Option<Attr>)| found.or(parameter.default.map(|f| f()));
        self.parameters
            .iter()
            .zip(found)
            .map(complete)
            .collect::<Option<_>>()
            .ok_or_else(|| parser.expected("`<`"))
    }

    pub(crate) fn print(&self, parameters: &[Attr], out: &mut String) {
        out.push(if self.sigil == Sigil::Type { '!' } else { '#' });
        out.push_str(self.name);
        let mut separator = "<";
        for (parameter, &attr) in self.parameters.iter().zip(parameters) {
            if parameter.default.is_some_and(|default| default() == attr) {
                continue;
            }
            out.push_str(std::mem::replace(&mut separator, ", "));
            if parameter.default.is_some() {
                out.extend([parameter.name, " = "]);
            }
            (parameter.codec.print)(attr, out);
        }
        if separator != "<" {
            out.push('>');
        }
    }
}
