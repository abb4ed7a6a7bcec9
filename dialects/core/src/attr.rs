//! Interned attributes: the compile-time data of ops and types.

use crate::intern::{Interned, Interner};
use crate::{Cond, Datum, Expr, Int, Name, Type, TypeKind};

/// An interned attribute: copied and compared in O(1).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(Interned<AttrKind>);

/// MLIR's builtin attributes, inline indices, and the attributes of dialects.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AttrKind {
    Unit,
    /// An integer, index or float. An integer is in the signed range of its width, whatever its
    /// type's sign, as in [`Datum`].
    Scalar(Datum, Type),
    /// Any bytes, with the optional `: type`.
    String(Box<[u8]>, Option<Type>),
    Type(Type),
    Array(Vec<Attr>),
    Dict(Dict),
    /// `@a::@b`
    Symbol(Vec<Name>),
    /// `array<i32: 1, 2>`
    DenseArray(Type, Vec<Datum>),
    /// `dense<...>` of integers or floats.
    Dense(Dense),
    /// `#terrace.index<...>`: the variable `%k` stands for the op's k-th index operand.
    Index(Vec<Expr>),
    /// `#terrace.guard<...>`, over the same operands.
    Guard(Vec<Cond>),
    /// An attribute declared with `#[dialect_attr]`.
    Dialect {
        name: Name,
        parameters: Vec<Attr>,
    },
    /// An attribute that Terrace carries without reading, with the optional `: type`: affine
    /// maps, sparse data, locations, those of unregistered dialects.
    Verbatim(Name, Option<Type>),
}

static ATTRS: Interner<AttrKind> = Interner::new();

impl Attr {
    /// Interns an attribute.
    pub fn new(kind: AttrKind) -> Attr {
        Attr(ATTRS.intern(kind))
    }

    /// Its structure.
    pub fn kind(self) -> &'static AttrKind {
        self.0.0
    }

    /// The attribute whose presence is all that it says.
    pub fn unit() -> Attr {
        Attr::new(AttrKind::Unit)
    }

    /// An integer or index, wrapped to the width of `ty`.
    pub fn int(value: impl Into<Int>, ty: Type) -> Attr {
        let width = ty.int_width().expect("an integer attribute has an integer type");
        Attr::new(AttrKind::Scalar(value.into().wrap(width).into(), ty))
    }

    /// The float of type `ty` nearest to `value`.
    pub fn float(value: f64, ty: Type) -> Attr {
        let kind = ty.float_kind().expect("a float attribute has a float type");
        Attr::new(AttrKind::Scalar(Datum::Float(kind.encode(value)), ty))
    }

    /// A string.
    pub fn string(text: &str) -> Attr {
        Attr::new(AttrKind::String(text.as_bytes().into(), None))
    }

    /// An array.
    pub fn array(elements: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::new(AttrKind::Array(elements.into_iter().collect()))
    }

    /// The constant `datum` of a builtin scalar or vector type; a scalar fills every lane.
    pub fn from_datum(datum: &Datum, ty: Type) -> Option<Attr> {
        ty.scalar().bit_width()?;
        Some(Attr::new(match ty.kind() {
            TypeKind::Vector { .. } => AttrKind::Dense(Dense::new(ty, datum.lanes().iter().cloned())),
            TypeKind::Tensor { .. } => return None,
            _ => AttrKind::Scalar(datum.clone(), ty),
        }))
    }

    /// The value of a scalar constant, or of a vector that is within the limit on lanes.
    pub fn datum(self) -> Option<Datum> {
        match self.kind() {
            AttrKind::Scalar(datum, _) => Some(datum.clone()),
            AttrKind::Dense(dense) => {
                let lanes = dense.ty.lanes().filter(|&lanes| lanes <= crate::MAX_LANES)?;
                Some((0..lanes).map(|lane| dense.get(lane)).collect())
            }
            _ => None,
        }
    }

    /// The type of the value that it denotes, if it has one.
    pub fn ty(self) -> Option<Type> {
        match self.kind() {
            AttrKind::Scalar(_, ty) | AttrKind::Dense(Dense { ty, .. }) => Some(*ty),
            AttrKind::String(_, ty) | AttrKind::Verbatim(_, ty) => *ty,
            _ => None,
        }
    }

    /// The value of an integer that fits 64 bits.
    pub fn as_i64(self) -> Option<i64> {
        match self.kind() {
            AttrKind::Scalar(Datum::Int(int), _) => int.to_i64(),
            _ => None,
        }
    }

    /// The text of a UTF-8 string.
    pub fn as_str(self) -> Option<&'static str> {
        match self.kind() {
            AttrKind::String(bytes, None) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The elements of an array.
    pub fn as_array(self) -> Option<&'static [Attr]> {
        match self.kind() {
            AttrKind::Array(elements) => Some(elements),
            _ => None,
        }
    }

    /// Rewrites every index expression inside the attribute and its types.
    pub fn map_indices(self, rewrite: &mut dyn FnMut(&Expr) -> Expr) -> Attr {
        let mut each = |attrs: &[Attr]| attrs.iter().map(|attr| attr.map_indices(rewrite)).collect();
        Attr::new(match self.kind() {
            AttrKind::Array(elements) => AttrKind::Array(each(elements)),
            AttrKind::Dialect { name, parameters } => {
                AttrKind::Dialect { name: *name, parameters: each(parameters) }
            }
            AttrKind::Type(ty) => AttrKind::Type(ty.map_indices(rewrite)),
            AttrKind::Dict(dict) => AttrKind::Dict(dict.map_indices(rewrite)),
            AttrKind::Index(exprs) => AttrKind::Index(exprs.iter().map(rewrite).collect()),
            AttrKind::Guard(conds) => {
                AttrKind::Guard(conds.iter().map(|cond| cond.map(&mut *rewrite)).collect())
            }
            _ => return self,
        })
    }
}

/// The elements of a constant tensor or vector, in row-major order.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Dense {
    ty: Type,
    /// Little-endian elements of whole bytes, or one element if all are equal.
    bytes: Box<[u8]>,
}

impl Dense {
    /// `ty` is a builtin tensor or vector of integers or floats. One element stands for all.
    pub fn new(ty: Type, elements: impl IntoIterator<Item = Datum>) -> Dense {
        let (width, size) = Dense::element_size(ty);
        let mut bytes = Vec::new();
        for element in elements {
            let start = bytes.len();
            bytes.resize(start + size, 0);
            match element {
                Datum::Float(bits) => bytes[start..].copy_from_slice(&bits.to_le_bytes()[..size]),
                int => int.int().unsigned(width).write_le_bytes(&mut bytes[start..]),
            }
        }
        Dense::from_bytes(ty, bytes)
    }

    /// The data that [`Dense::bytes`] would give. Bits above an element's width must be zero.
    pub fn from_bytes(ty: Type, mut bytes: Vec<u8>) -> Dense {
        let (_, size) = Dense::element_size(ty);
        if bytes.chunks(size).all(|element| element == &bytes[..size]) {
            bytes.truncate(size);
        }
        Dense { ty, bytes: bytes.into() }
    }

    fn element_size(ty: Type) -> (u32, usize) {
        let width = ty.scalar().bit_width().expect("dense data holds integers or floats");
        (width, width.div_ceil(8).max(1) as usize)
    }

    /// The tensor or vector type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The stored elements, little-endian and each of whole bytes, as in MLIR's hex form.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether one element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == Dense::element_size(self.ty).1
    }

    /// The element at a row-major position.
    pub fn get(&self, position: usize) -> Datum {
        let (width, size) = Dense::element_size(self.ty);
        let start = if self.bytes.len() == size { 0 } else { position * size };
        let raw = Int::from_le_bytes(&self.bytes[start..start + size]);
        match self.ty.scalar().float_kind() {
            Some(_) => Datum::Float(raw.low_bits() & (u64::MAX >> (64 - width))),
            None => Datum::Int(raw.wrap(width)),
        }
    }
}

/// An interned dictionary of attributes, sorted by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Dict(Option<Interned<Vec<(Name, Attr)>>>);

static DICTS: Interner<Vec<(Name, Attr)>> = Interner::new();

impl Dict {
    /// Its entries, sorted by name.
    pub fn entries(self) -> &'static [(Name, Attr)] {
        self.0.map_or(&[], |entries| entries.0)
    }

    /// Whether it has no entry.
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    /// The entry of this name.
    pub fn get(self, name: &str) -> Option<Attr> {
        self.entries().iter().find(|(key, _)| *key == name).map(|&(_, attr)| attr)
    }

    /// A copy with an entry set, or removed if `attr` is `None`.
    #[must_use]
    pub fn with(self, name: &str, attr: impl Into<Option<Attr>>) -> Dict {
        let others = self.entries().iter().copied().filter(|(key, _)| *key != name);
        others.chain(attr.into().map(|attr| (name.into(), attr))).collect()
    }

    /// Rewrites every index expression inside its entries.
    pub fn map_indices(self, rewrite: &mut dyn FnMut(&Expr) -> Expr) -> Dict {
        self.entries().iter().map(|&(name, attr)| (name, attr.map_indices(rewrite))).collect()
    }
}

/// Of entries with one name, the first is kept.
impl FromIterator<(Name, Attr)> for Dict {
    fn from_iter<I: IntoIterator<Item = (Name, Attr)>>(entries: I) -> Dict {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(name, _)| name);
        entries.dedup_by_key(|&mut (name, _)| name);
        Dict((!entries.is_empty()).then(|| DICTS.intern(entries)))
    }
}
