//! Symbols: ops that others refer to by name.

use crate::{Attr, AttrKind, Body, Map, Name, Op};
use std::fmt;

/// The attribute that names a symbol.
pub const SYMBOL_NAME: &str = "sym_name";
/// The attribute that makes a symbol `private` or `nested` rather than public.
pub const VISIBILITY: &str = "sym_visibility";

/// A reference to a symbol: `@name`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Symbol(pub Name);

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        crate::print::write_symbol(self.0, &mut out);
        f.write_str(&out)
    }
}

/// The symbols directly inside a module.
pub struct Symbols<'a> {
    module: &'a Body,
    by_name: Map<Name, Op>,
}

impl<'a> Symbols<'a> {
    /// Indexes a module. Of symbols with one name, the first is found.
    pub fn new(module: &'a Body) -> Symbols<'a> {
        let mut by_name = Map::default();
        for op in module.entry().into_iter().flat_map(|block| module.ops(block)) {
            if let Some(name) = module.symbol_name(op) {
                by_name.entry(name).or_insert(op);
            }
        }
        Symbols { module, by_name }
    }

    /// The module.
    pub fn module(&self) -> &'a Body {
        self.module
    }

    /// The op of this name.
    pub fn op(&self, name: Name) -> Option<Op> {
        self.by_name.get(&name).copied()
    }

    /// The body of the isolated op of this name, such as a function.
    pub fn body(&self, name: Name) -> Option<&'a Body> {
        self.module.nested(self.op(name)?)
    }

    /// Every name, in no order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.by_name.keys().map(|name| name.as_str())
    }
}

impl Body {
    /// The name of the symbol that the op defines.
    pub fn symbol_name(&self, op: Op) -> Option<Name> {
        Some(self.attr(op, SYMBOL_NAME)?.as_str()?.into())
    }

    /// Whether the symbol can be referred to from outside its module.
    pub fn is_public(&self, op: Op) -> bool {
        self.attr(op, VISIBILITY).and_then(Attr::as_str).is_none_or(|visibility| visibility == "public")
    }

    /// The symbols that the attributes of an op, or of anything inside it, refer to. For
    /// `@a::@b` that is `a`.
    pub fn referenced_symbols(&self, top: Op) -> Vec<Name> {
        let mut found = Vec::new();
        for op in self.pre_order(top) {
            if let Some(body) = self.nested(op) {
                found.extend(crate::recurse(|| body.referenced_symbols(body.root())));
                continue;
            }
            let mut pending: Vec<Attr> = self.attrs(op).entries().iter().map(|&(_, attr)| attr).collect();
            while let Some(attr) = pending.pop() {
                match attr.kind() {
                    AttrKind::Symbol(path) => found.extend(path.first()),
                    AttrKind::Array(parts) | AttrKind::Dialect { parameters: parts, .. } => {
                        pending.extend(parts)
                    }
                    AttrKind::Dict(dict) => pending.extend(dict.entries().iter().map(|&(_, attr)| attr)),
                    _ => {}
                }
            }
        }
        found
    }
}
