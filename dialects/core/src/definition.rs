//! What `#[op]` records about an op, and the registry of all that are linked in.

use crate::draft::IndexShape;
use crate::interface::{Implementation, implementations_of};
use crate::syntax::{Format, OpParser, Parameter, Parser};
use crate::{Attr, Dict, Map, Name, Op, OpState, Printer, Result, Type};
use dashmap::DashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

/// The attribute that holds the size of each operand group, when several can vary.
pub(crate) const SEGMENT_SIZES: &str = "operandSegmentSizes";

bitflags::bitflags! {
    /// What an op is, beyond its fields. Each is written in lower case in `#[op(...)]`.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u32 {
        /// It has no effect and cannot fail, so it may be removed, merged or run early.
        const PURE = 1;
        /// Its only effect is to read. It may fail, so it never runs early.
        const READS = 1 << 1;
        /// It may write. An op that declares no effect at all is taken to read and write.
        const WRITES = 1 << 2;
        /// It makes fresh storage: it may be removed when unused, but never merged.
        const ALLOCATES = 1 << 3;
        /// Its effects are those of the ops that it holds.
        const RECURSIVE = 1 << 4;
        /// It ends a block.
        const TERMINATOR = 1 << 5;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 6;
        /// It uses no value from outside and defines none, so it has a body of its own.
        const ISOLATED = 1 << 7;
        /// It is named by its `sym_name` attribute.
        const SYMBOL = 1 << 8;
        /// It holds symbols.
        const SYMBOL_TABLE = 1 << 9;
        /// In its regions a use may come before its definition.
        const GRAPH = 1 << 10;
        /// Its two operands may be swapped.
        const COMMUTATIVE = 1 << 11;
        /// On vectors it works lane by lane, and its evaluator sees one lane.
        const ELEMENTWISE = 1 << 12;
        /// Its result is its `value` attribute.
        const CONSTANT = 1 << 13;
        /// Rewrites keep what it holds inside it, and bring nothing in.
        const SEALED = 1 << 14;
    }
}

/// The declaration of an op.
pub struct OpDef {
    /// `dialect.name`
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its traits.
    pub traits: Traits,
    /// Its fields, as declared.
    pub fields: &'static [Field],
    /// How it is written.
    pub syntax: Syntax,
}

inventory::collect!(&'static OpDef);

/// The custom form of an op.
pub enum Syntax {
    /// Only the generic form.
    Generic,
    /// A format string.
    Format(&'static str, &'static FormatCache),
    /// Hand-written functions.
    Custom(fn(&mut dyn OpParser) -> Result<OpState>, fn(Op, &mut Printer<'_>)),
}

/// Holds a format string once it is read.
pub struct FormatCache(pub(crate) OnceLock<Format>);

impl FormatCache {
    /// An empty cache.
    pub const fn empty() -> FormatCache {
        FormatCache(OnceLock::new())
    }
}

/// One declared part of an op.
pub struct Field {
    /// Its name in the format, and as an attribute.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// What it holds.
    pub kind: FieldKind,
    /// The field whose type its values have, if its rule is no more than that.
    pub same_type_as: Option<&'static str>,
}

/// What a field holds.
pub enum FieldKind {
    /// Operands.
    Operand(Arity, TypeRule),
    /// Results.
    Result(Arity, TypeRule),
    /// An attribute.
    Attr(AttrCodec, Presence),
    /// Inline indices or conditions.
    Index(IndexShape),
    /// A region of one block, at most one, or any number.
    Region(Arity),
    /// Blocks to branch to.
    Successor(Arity),
}

/// How many things a field holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Many,
}

impl Arity {
    pub(crate) fn admits(self, count: usize) -> bool {
        count == 1 || self == Arity::Many || (self == Arity::Optional && count == 0)
    }
}

/// A set of types, with the words for it.
#[derive(Clone, Copy)]
pub struct Constraint {
    /// Completes "expected ...", as in "a float".
    pub description: &'static str,
    /// Whether a type is in the set.
    pub accepts: fn(Type) -> bool,
}

impl Constraint {
    /// Every type.
    pub const ANY: Constraint = Constraint { description: "any type", accepts: |_| true };
}

/// The type of an operand or result.
#[derive(Clone, Copy)]
pub enum TypeRule {
    /// Any of a set.
    Is(Constraint),
    /// The one computed from other fields, if they have what it needs.
    Derived(fn(&Known<'_>) -> Option<Type>),
}

/// What is known of an op's fields while deriving a type.
pub struct Known<'a> {
    /// The type of each field's first value.
    pub types: &'a [Option<Type>],
    /// The op's attributes.
    pub attrs: Dict,
}

/// Whether an attribute must be there.
#[derive(Clone, Copy)]
pub enum Presence {
    /// It must.
    Required,
    /// It need not.
    Optional,
    /// It is left out exactly when it has this value.
    Default(fn() -> Attr),
    /// Being there is its whole meaning.
    Flag,
}

/// A [`Parameter`] with its type erased.
#[derive(Clone, Copy)]
pub struct AttrCodec {
    pub(crate) expected: fn() -> String,
    pub(crate) accepts: fn(Attr) -> bool,
    pub(crate) is_next: fn(&dyn Parser) -> bool,
    pub(crate) parse: fn(&mut dyn Parser) -> Result<Attr>,
    pub(crate) print: fn(Attr, &mut String),
}

impl AttrCodec {
    /// The codec of `T`.
    pub const fn of<T: Parameter>() -> AttrCodec {
        AttrCodec {
            expected: T::expected,
            accepts: |attr| T::from_attr(attr).is_some(),
            is_next: T::is_next,
            parse: |parser| Ok(T::parse(parser)?.to_attr()),
            print: |attr, out| T::from_attr(attr).expect("verified before printing").print(out),
        }
    }

    /// The words for what it holds.
    pub fn description(&self) -> String {
        (self.expected)()
    }

    /// How an attribute that it accepts is written.
    pub fn text(&self, attr: Attr) -> String {
        let mut text = String::new();
        (self.print)(attr, &mut text);
        text
    }
}

/// The typed handle that `#[op]` declares. It dereferences to its [`Op`].
pub trait TypedOp: Copy + Into<Op> {
    /// Its declaration.
    fn def() -> &'static OpDef;
    /// Wraps an op without a check; [`crate::Body::cast`] checks.
    fn wrap(op: Op) -> Self;
    /// Its name.
    fn op_name() -> OpName;
}

/// The name of an op, registered or not, with what is known about it.
#[derive(Clone, Copy)]
pub struct OpName(&'static OpInfo);

struct OpInfo {
    name: Name,
    def: Option<&'static OpDef>,
    traits: Traits,
    operand_groups: Vec<Arity>,
    result_groups: Vec<Arity>,
    has_indices: bool,
    has_segments: bool,
    defaults: Vec<(Name, Attr)>,
    implementations: Vec<&'static Implementation>,
}

static REGISTERED: LazyLock<Map<&'static str, OpName>> = LazyLock::new(|| {
    let mut registered = Map::default();
    for &def in inventory::iter::<&'static OpDef> {
        let earlier = registered.insert(def.name, OpName::describe(def.name, Some(def)));
        assert!(earlier.is_none(), "the op `{}` is declared twice", def.name);
    }
    registered
});

static UNREGISTERED: LazyLock<DashMap<Name, OpName>> = LazyLock::new(DashMap::new);

impl OpName {
    /// The name of a declared op.
    pub fn registered(name: &str) -> Option<OpName> {
        REGISTERED.get(name).copied()
    }

    /// Any name.
    pub fn new(name: &str) -> OpName {
        OpName::registered(name).unwrap_or_else(|| {
            *UNREGISTERED.entry(name.into()).or_insert_with(|| OpName::describe(name, None))
        })
    }

    /// Every declared op, sorted.
    pub fn all() -> Vec<OpName> {
        let mut all: Vec<_> = REGISTERED.values().copied().collect();
        all.sort_by_key(|name| name.as_str());
        all
    }

    /// Whether any op of this dialect is declared.
    pub fn is_dialect(dialect: &str) -> bool {
        REGISTERED.values().any(|name| name.dialect() == dialect)
    }

    fn describe(name: &str, def: Option<&'static OpDef>) -> OpName {
        let (mut operand_groups, mut result_groups, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_indices = false;
        for field in def.map_or(&[][..], |def| def.fields) {
            match field.kind {
                FieldKind::Operand(arity, _) => operand_groups.push(arity),
                FieldKind::Result(arity, _) => result_groups.push(arity),
                FieldKind::Attr(_, Presence::Default(value)) => defaults.push((field.name.into(), value())),
                FieldKind::Index(_) => has_indices = true,
                _ => {}
            }
        }
        operand_groups.extend(has_indices.then_some(Arity::Many));
        OpName(Box::leak(Box::new(OpInfo {
            name: name.into(),
            def,
            traits: def.map_or(Traits::empty(), |def| def.traits),
            has_segments: operand_groups.iter().filter(|&&arity| arity != Arity::One).count() > 1,
            operand_groups,
            result_groups,
            has_indices,
            defaults,
            implementations: implementations_of(name).to_vec(),
        })))
    }

    /// `dialect.name`
    pub fn as_str(self) -> &'static str {
        self.0.name.as_str()
    }

    /// What precedes the first dot.
    pub fn dialect(self) -> &'static str {
        self.as_str().split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// Its declaration, if it has one.
    #[inline]
    pub fn def(self) -> Option<&'static OpDef> {
        self.0.def
    }

    /// Its traits; an unregistered op has none.
    #[inline]
    pub fn traits(self) -> Traits {
        self.0.traits
    }

    /// Whether it declares inline indices or guards.
    #[inline]
    pub fn has_indices(self) -> bool {
        self.0.has_indices
    }

    /// Whether this attribute belongs to its declaration, and so is a property in MLIR's terms.
    pub fn declares(self, attr: &str) -> bool {
        let is_it = |f: &Field| f.name == attr && matches!(f.kind, FieldKind::Attr(..) | FieldKind::Index(_));
        self.def().is_some_and(|def| def.fields.iter().any(is_it))
            || (self.has_segments() && attr == SEGMENT_SIZES)
    }

    /// The attribute under which an unregistered op keeps its `<{properties}>`.
    #[doc(hidden)]
    pub const PROPERTIES: &str = "<properties>";

    /// The attribute under which the outermost op keeps its file's `{-# metadata #-}`.
    #[doc(hidden)]
    pub const FILE_METADATA: &str = "<metadata>";

    /// Whether this attribute name stands for other syntax, and so never appears in a dictionary.
    pub fn is_reserved(attr: &str) -> bool {
        attr == OpName::PROPERTIES || attr == OpName::FILE_METADATA
    }

    pub(crate) fn operand_groups(self) -> &'static [Arity] {
        &self.0.operand_groups
    }

    pub(crate) fn result_groups(self) -> &'static [Arity] {
        &self.0.result_groups
    }

    pub(crate) fn has_segments(self) -> bool {
        self.0.has_segments
    }

    pub(crate) fn implementations(self) -> &'static [&'static Implementation] {
        &self.0.implementations
    }

    /// Leaving defaults out gives equal ops equal dictionaries.
    pub(crate) fn without_defaults(self, attrs: Dict) -> Dict {
        let is_default = |entry: &(Name, Attr)| self.0.defaults.contains(entry);
        if !attrs.entries().iter().any(is_default) {
            return attrs;
        }
        attrs.entries().iter().copied().filter(|entry| !is_default(entry)).collect()
    }
}

impl PartialEq for OpName {
    fn eq(&self, other: &OpName) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for OpName {}

impl Hash for OpName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl fmt::Display for OpName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for OpName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
