//! Gathers an op's fields one by one, from a builder or a format, and lays them out as an op.

use crate::definition::{Known, SEGMENT_SIZES};
use crate::{
    Arity, Attr, AttrKind, Block, Cond, Datum, Dict, Expr, Field, FieldKind, Name, OpName, OpState, Region,
    Type, TypeRule, Value,
};
use smallvec::SmallVec;

/// What an inline index field holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum IndexShape {
    /// One expression.
    One,
    /// A list of expressions.
    List,
    /// A list of conditions.
    Guard,
}

impl IndexShape {
    pub(crate) fn is_guard(self) -> bool {
        self == IndexShape::Guard
    }
}

/// The contents of an inline index field.
pub enum IndexField {
    /// Expressions.
    Exprs(Vec<Expr>),
    /// Conditions.
    Conds(Vec<Cond>),
}

impl IndexField {
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (exprs, conds): (&[Expr], &[Cond]) = match self {
            IndexField::Exprs(exprs) => (exprs, &[]),
            IndexField::Conds(conds) => (&[], conds),
        };
        exprs.iter().chain(conds.iter().map(|cond| &cond.expr))
    }

    pub(crate) fn map(&self, mut rewrite: impl FnMut(&Expr) -> Expr) -> IndexField {
        match self {
            IndexField::Exprs(exprs) => IndexField::Exprs(exprs.iter().map(rewrite).collect()),
            IndexField::Conds(conds) => {
                IndexField::Conds(conds.iter().map(|c| c.map(&mut rewrite)).collect())
            }
        }
    }
}

impl From<Expr> for IndexField {
    fn from(expr: Expr) -> IndexField {
        IndexField::Exprs(vec![expr])
    }
}

impl From<Vec<Expr>> for IndexField {
    fn from(exprs: Vec<Expr>) -> IndexField {
        IndexField::Exprs(exprs)
    }
}

impl From<Vec<Cond>> for IndexField {
    fn from(conds: Vec<Cond>) -> IndexField {
        IndexField::Conds(conds)
    }
}

/// The operands that the fields use, and the fields as attributes over their slots. Operands are
/// sorted, so equal indices encode equally. An empty field has no attribute.
pub(crate) fn encode_indices(fields: &[(&'static str, IndexField)]) -> (Vec<Value>, Vec<(Name, Attr)>) {
    let mut operands: Vec<_> =
        fields.iter().flat_map(|(_, field)| field.exprs()).flat_map(Expr::vars).collect();
    operands.sort_unstable();
    operands.dedup();
    let slot = |value| Some(Value::from_index(operands.binary_search(&value).ok()?).into());
    let encode = |(name, field): &(&str, IndexField)| {
        let kind = match field.map(|expr| expr.substitute(slot)) {
            IndexField::Exprs(exprs) => AttrKind::Index(exprs),
            IndexField::Conds(conds) => AttrKind::Guard(conds),
        };
        (Name::new(name), Attr::new(kind))
    };
    let attrs = fields.iter().filter(|(_, field)| field.exprs().next().is_some()).map(encode).collect();
    (operands, attrs)
}

pub(crate) fn segment_sizes(sizes: impl Iterator<Item = usize>) -> Attr {
    Attr::new(AttrKind::DenseArray(Type::i32(), sizes.map(|size| Datum::from(size as i64)).collect()))
}

/// An op under construction. Fields are addressed by their position in the declaration.
pub struct Draft {
    name: OpName,
    fields: &'static [Field],
    /// In the order of their fields.
    pub(crate) operands: SmallVec<[(usize, Value); 4]>,
    /// The type of each field's first value, where it is stated or derived.
    pub(crate) types: SmallVec<[Option<Type>; 8]>,
    results: SmallVec<[(usize, Type); 2]>,
    pub(crate) attrs: Vec<(Name, Attr)>,
    indices: Vec<(&'static str, IndexField)>,
    regions: Vec<(usize, Region)>,
    successors: Vec<(usize, Block)>,
}

impl Draft {
    /// Starts a declared op.
    pub fn new(name: OpName) -> Draft {
        let fields = name.def().expect("only a declared op has fields").fields;
        let (operands, results, attrs, indices, regions, successors) = Default::default();
        let types = smallvec::smallvec![None; fields.len()];
        Draft { name, fields, operands, types, results, attrs, indices, regions, successors }
    }

    /// Adds an operand, with its type if that is known.
    pub fn operand(&mut self, field: usize, value: Value, ty: Option<Type>) {
        self.operands.insert(self.operands.partition_point(|&(at, _)| at <= field), (field, value));
        self.types[field] = self.types[field].or(ty);
    }

    /// Adds a result.
    pub fn result(&mut self, field: usize, ty: Type) {
        self.results.insert(self.results.partition_point(|&(at, _)| at <= field), (field, ty));
        self.types[field].get_or_insert(ty);
    }

    /// Sets an attribute.
    pub fn attr(&mut self, field: usize, attr: Attr) {
        self.attrs.push((self.fields[field].name.into(), attr));
    }

    /// Sets inline indices or conditions.
    pub fn index(&mut self, field: usize, contents: impl Into<IndexField>) {
        self.indices.push((self.fields[field].name, contents.into()));
    }

    /// Sets a region.
    pub fn region(&mut self, field: usize, region: Region) {
        self.regions.push((field, region));
    }

    /// Adds a successor.
    pub fn successor(&mut self, field: usize, block: Block) {
        self.successors.push((field, block));
    }

    pub(crate) fn has_region(&self, field: usize) -> bool {
        self.regions.iter().any(|&(at, _)| at == field)
    }

    /// Derives the types that can be, and lays out the op. A result type that cannot be derived
    /// is `none`: the verifier then reports the field that it depends on.
    pub fn finish(&mut self) -> OpState {
        let mut state = OpState::new(self.name);
        state.operands.extend(self.operands.iter().map(|&(_, value)| value));
        let (index_operands, index_attrs) =
            if self.indices.is_empty() { Default::default() } else { encode_indices(&self.indices) };
        state.operands.extend_from_slice(&index_operands);
        self.attrs.extend(index_attrs);
        if self.name.has_segments() {
            let groups =
                self.fields.iter().enumerate().filter(|(_, f)| matches!(f.kind, FieldKind::Operand(..)));
            let sizes = groups.map(|(field, _)| self.operands.iter().filter(|&&(at, _)| at == field).count());
            let sizes = sizes.chain(self.name.has_indices().then_some(index_operands.len()));
            self.attrs.push((SEGMENT_SIZES.into(), segment_sizes(sizes)));
        }
        if !self.attrs.is_empty() {
            state.attrs = self.attrs.drain(..).collect();
        }
        self.derive_types(state.attrs);
        state.results.extend(self.results.iter().map(|&(_, ty)| ty));
        self.regions.sort_by_key(|&(field, _)| field);
        state.regions.extend(self.regions.iter().map(|&(_, region)| region));
        self.successors.sort_by_key(|&(field, _)| field);
        state.successors.extend(self.successors.iter().map(|&(_, block)| block));
        state
    }

    fn derive_types(&mut self, attrs: Dict) {
        for (position, field) in self.fields.iter().enumerate() {
            let (FieldKind::Operand(_, TypeRule::Derived(derive))
            | FieldKind::Result(_, TypeRule::Derived(derive))) = field.kind
            else {
                continue;
            };
            if self.types[position].is_none() {
                self.types[position] = derive(&Known { types: &self.types, attrs });
                if let FieldKind::Result(Arity::One, _) = field.kind {
                    self.result(position, self.types[position].unwrap_or_else(Type::none));
                }
            }
        }
    }
}
