//! Interned types.

use crate::intern::{Interned, Interner};
use crate::{Attr, Expr, FloatKind, Name};
use std::sync::LazyLock;

/// An interned type: copied and compared in O(1).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Interned<TypeKind>);

/// Whether an integer type carries a sign. Scalars are signless; elements may not be.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sign {
    /// `i8`
    Signless,
    /// `si8`
    Signed,
    /// `ui8`
    Unsigned,
}

/// MLIR's builtin types, and those of dialects. A dimension of `None` is written `?`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    None,
    Index,
    Int {
        width: u32,
        sign: Sign,
    },
    Float(FloatKind),
    /// A float format that parses and prints but is never computed with, such as `f80`.
    ForeignFloat(Name),
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    Tuple(Vec<Type>),
    Complex(Type),
    /// Each dimension is its size and whether it is scalable.
    Vector {
        shape: Vec<(u64, bool)>,
        element: Type,
    },
    Tensor {
        shape: Option<Vec<Option<u64>>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// `attrs` are the layout and the memory space, as far as they are written.
    MemRef {
        shape: Option<Vec<Option<u64>>>,
        element: Type,
        attrs: Vec<Attr>,
    },
    /// A type declared with `#[dialect_type]`.
    Dialect {
        name: Name,
        parameters: Vec<Attr>,
    },
    /// A type of an unregistered dialect: its whole text, with the `!`.
    Opaque(Name),
}

static TYPES: Interner<TypeKind> = Interner::new();

macro_rules! cached_types {
    ($($(#[$doc:meta])* $name:ident = $kind:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name() -> Type {
            static CACHED: LazyLock<Type> = LazyLock::new(|| Type::new($kind));
            *CACHED
        }
    )*};
}

impl Type {
    /// Interns a type.
    pub fn new(kind: TypeKind) -> Type {
        Type(TYPES.intern(kind))
    }

    /// Its structure.
    pub fn kind(self) -> &'static TypeKind {
        self.0.0
    }

    cached_types! {
        /// `none`
        none = TypeKind::None;
        /// `index`, a 64-bit integer.
        index = TypeKind::Index;
        /// `i1`
        bool = TypeKind::Int { width: 1, sign: Sign::Signless };
        /// `i32`
        i32 = TypeKind::Int { width: 32, sign: Sign::Signless };
        /// `i64`
        i64 = TypeKind::Int { width: 64, sign: Sign::Signless };
        /// `f32`
        f32 = TypeKind::Float(FloatKind::F32);
        /// `f64`
        f64 = TypeKind::Float(FloatKind::F64);
    }

    /// A signless integer.
    pub fn int(width: u32) -> Type {
        Type::new(TypeKind::Int { width, sign: Sign::Signless })
    }

    /// A float.
    pub fn float(kind: FloatKind) -> Type {
        Type::new(TypeKind::Float(kind))
    }

    /// A vector of one dimension.
    pub fn vector(lanes: usize, element: Type) -> Type {
        Type::new(TypeKind::Vector { shape: vec![(lanes as u64, false)], element })
    }

    /// A function type.
    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Type {
        Type::new(TypeKind::Function { inputs, results })
    }

    /// Whether it is `index`.
    pub fn is_index(self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    /// Whether it is a signless integer or `index`.
    pub fn is_signless(self) -> bool {
        matches!(self.kind(), TypeKind::Index | TypeKind::Int { sign: Sign::Signless, .. })
    }

    /// Whether it is `uiN`.
    pub fn is_unsigned(self) -> bool {
        matches!(self.kind(), TypeKind::Int { sign: Sign::Unsigned, .. })
    }

    /// The width of an integer of any sign, or 64 for `index`.
    pub fn int_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } => Some(*width),
            TypeKind::Index => Some(64),
            _ => None,
        }
    }

    /// The format of a float.
    pub fn float_kind(self) -> Option<FloatKind> {
        match self.kind() {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The width of an integer, index or float.
    pub fn bit_width(self) -> Option<u32> {
        self.int_width().or_else(|| Some(self.float_kind()?.width()))
    }

    /// The lane count of a vector of one fixed dimension.
    pub fn lanes(self) -> Option<usize> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => match shape[..] {
                [(lanes, false)] => Some(lanes as usize),
                _ => None,
            },
            _ => None,
        }
    }

    /// The element of a builtin vector or tensor; any other type is its own scalar.
    pub fn scalar(self) -> Type {
        match self.kind() {
            TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => *element,
            _ => self,
        }
    }

    /// A type of the same shape as this one, around another scalar.
    pub fn with_scalar(self, scalar: Type) -> Type {
        let mut kind = match self.kind() {
            shaped @ (TypeKind::Vector { .. } | TypeKind::Tensor { .. }) => shaped.clone(),
            _ => return scalar,
        };
        if let TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } = &mut kind {
            *element = scalar;
        }
        Type::new(kind)
    }

    /// The dimensions of a builtin vector or tensor, if all are fixed.
    pub fn static_shape(self) -> Option<Vec<u64>> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => Some(shape.iter().map(|&(size, _)| size).collect()),
            TypeKind::Tensor { shape, .. } => shape.as_ref()?.iter().copied().collect(),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(&'static [Type], &'static [Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// Rewrites every index expression inside the type, such as the extents of a shape.
    pub fn map_indices(self, rewrite: &mut dyn FnMut(&Expr) -> Expr) -> Type {
        let mut each = |types: &[Type]| types.iter().map(|ty| ty.map_indices(rewrite)).collect();
        Type::new(match self.kind() {
            TypeKind::Function { inputs, results } => {
                TypeKind::Function { inputs: each(inputs), results: each(results) }
            }
            TypeKind::Tuple(parts) => TypeKind::Tuple(each(parts)),
            TypeKind::Dialect { name, parameters } => TypeKind::Dialect {
                name: *name,
                parameters: parameters.iter().map(|attr| attr.map_indices(rewrite)).collect(),
            },
            _ => return self,
        })
    }
}
