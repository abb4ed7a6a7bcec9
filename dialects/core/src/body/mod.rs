//! The storage of IR, and the queries on it.
//!
//! A [`Body`] holds one isolated op, its root, with everything inside it. An isolated op inside
//! it, such as a function of a module, is a stub that owns a body of its own. So functions share
//! nothing, and can be worked on in parallel. Ids are never reused.

mod arena;
mod captures;
mod clone;
mod edit;
mod fields;
mod order;
mod uses;
mod walk;

pub use captures::Captures;
pub use clone::Mapping;
pub use edit::{Change, OpState};
pub use order::Place;

use crate::{Attr, Datum, Dict, Loc, Name, OpName, Traits, Type, TypedOp};
use arena::{Arena, Journalled, Span};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident: $data:ident in $arena:ident by $get:ident $get_mut:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub struct $id(NonZeroU32);

        impl $id {
            /// Its position in its body's arena, for side tables.
            #[inline]
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            /// The id at a position.
            pub fn from_index(index: usize) -> $id {
                $id(u32::try_from(index + 1).ok().and_then(NonZeroU32::new).expect("ids fit 32 bits"))
            }
        }

        impl Body {
            #[inline]
            fn $get(&self, id: $id) -> &$data {
                self.$arena.get(id.index())
            }

            #[inline]
            fn $get_mut(&mut self, id: $id) -> &mut $data {
                self.$arena.get_mut(id.index())
            }
        }
    )*};
}

ids! {
    /// An operation in a [`Body`].
    Op: OpData in ops by op op_mut;
    /// An op's result or a block's argument.
    Value: ValueData in values by value value_mut;
    /// A list of ops, with arguments.
    Block: BlockData in blocks by block block_mut;
    /// A list of blocks, owned by an op.
    Region: RegionData in regions by region region_mut;
}

/// One operand of one op.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use {
    /// The user.
    pub op: Op,
    /// The operand's position.
    pub position: u32,
}

/// What defines a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueDef {
    /// The result of an op, at this position.
    Result(Op, u32),
    /// The argument of a block, at this position.
    Argument(Block, u32),
}

#[derive(Clone)]
struct OpData {
    name: OpName,
    loc: Loc,
    attrs: Dict,
    parent: Option<Block>,
    previous: Option<Op>,
    next: Option<Op>,
    /// Increases along a block.
    order: u64,
    /// In `operands` and `links`.
    operands: Span,
    /// In `values` and `value_ids`.
    results: Span,
    control: Option<Box<Control>>,
    is_stub: bool,
    is_erased: bool,
}

/// What most ops lack.
#[derive(Clone)]
struct Control {
    regions: Vec<Region>,
    successors: Vec<Block>,
}

#[derive(Clone)]
struct ValueData {
    ty: Type,
    def: ValueDef,
    /// In `names`, and empty if it has none.
    name: Span,
    first_use: Option<uses::Slot>,
}

#[derive(Clone, Default)]
struct BlockData {
    /// The region, and the position in it.
    parent: Option<(Region, u32)>,
    arguments: Vec<Value>,
    argument_locs: Vec<Loc>,
    first: Option<Op>,
    last: Option<Op>,
}

#[derive(Clone, Default)]
struct RegionData {
    parent: Option<Op>,
    blocks: Vec<Block>,
}

/// An isolated op, such as a module or a function, with all that it holds.
#[derive(Clone, Default)]
pub struct Body {
    ops: Arena<OpData>,
    values: Arena<ValueData>,
    /// Each value's own id, so that an op's results, which are consecutive, can be a slice.
    value_ids: Arena<Value>,
    /// The operands of all ops, and beside each its place in a use-list.
    operands: Arena<Value>,
    links: Arena<uses::Link>,
    /// The names of values, end to end. Few are used twice, so interning them would only cost time.
    names: String,
    blocks: Arena<BlockData>,
    regions: Arena<RegionData>,
    nested: BTreeMap<Op, Body>,
    root: Option<Op>,
    changes: Option<Vec<Change>>,
}

impl Body {
    /// A body with no root yet: make its blocks, then call [`Body::create_root`].
    pub fn new() -> Body {
        Body::default()
    }

    /// Makes room for about this many more ops of two operands and a result each, if there is memory to spare.
    #[doc(hidden)]
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.value_ids.reserve(ops);
        self.operands.reserve(2 * ops);
        self.links.reserve(2 * ops);
    }

    /// The isolated op that this body is.
    pub fn root(&self) -> Op {
        self.root.expect("the body has been given its root")
    }

    /// The first block of the root, if it has one.
    pub fn entry(&self) -> Option<Block> {
        self.blocks(*self.regions(self.root()).first()?).first().copied()
    }

    /// A bound on [`Op::index`], for side tables.
    pub fn op_capacity(&self) -> usize {
        self.ops.len()
    }

    /// A bound on [`Value::index`], for side tables.
    pub fn value_capacity(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn region_capacity(&self) -> usize {
        self.regions.len()
    }

    /// The body of an isolated op inside this one.
    pub fn nested(&self, op: Op) -> Option<&Body> {
        if self.op(op).is_stub { self.nested.get(&op) } else { None }
    }

    /// The body of an isolated op inside this one.
    pub fn nested_mut(&mut self, op: Op) -> Option<&mut Body> {
        self.nested.get_mut(&op)
    }

    /// The bodies of the isolated ops directly inside this one, oldest first.
    pub fn nested_bodies(&self) -> impl Iterator<Item = (Op, &Body)> {
        self.nested.iter().map(|(op, body)| (*op, body)).filter(|(op, _)| !self.is_erased(*op))
    }

    /// The bodies of the isolated ops directly inside this one, oldest first.
    pub fn nested_bodies_mut(&mut self) -> impl Iterator<Item = (Op, &mut Body)> {
        let ops = &self.ops;
        self.nested.iter_mut().map(|(op, body)| (*op, body)).filter(|(op, _)| !ops.get(op.index()).is_erased)
    }

    /// The op's name, which leads to its definition.
    #[inline]
    pub fn name(&self, op: Op) -> OpName {
        self.op(op).name
    }

    /// Whether the op is declared with all of these traits.
    #[inline]
    pub fn has(&self, op: Op, traits: Traits) -> bool {
        self.name(op).traits().contains(traits)
    }

    /// The op as a `T`, if it is one.
    #[inline]
    pub fn cast<T: TypedOp>(&self, op: Op) -> Option<T> {
        self.is::<T>(op).then(|| T::wrap(op))
    }

    /// Whether the op is a `T`.
    #[inline]
    pub fn is<T: TypedOp>(&self, op: Op) -> bool {
        self.name(op).def().is_some_and(|def| std::ptr::eq(def, T::def()))
    }

    /// Where the op came from.
    pub fn loc(&self, op: impl Into<Op>) -> Loc {
        self.op(op.into()).loc
    }

    /// All of the op's attributes, declared or not.
    pub fn attrs(&self, op: Op) -> Dict {
        self.nested(op).map_or(self.op(op).attrs, |body| body.attrs(body.root()))
    }

    /// One attribute.
    pub fn attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.attrs(op).get(name)
    }

    /// The op's operands; those of its inline indices come last.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        self.operands.slice(self.op(op).operands)
    }

    /// The op's results.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        self.value_ids.slice(self.op(op).results)
    }

    /// The op's regions. Those of a nested isolated op are in [`Body::nested`].
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.op(op).control.as_ref().map_or(&[], |control| &control.regions)
    }

    /// The blocks that the op may branch to.
    pub fn successors(&self, op: Op) -> &[Block] {
        self.op(op).control.as_ref().map_or(&[], |control| &control.successors)
    }

    /// Whether the op has been erased. Its id stays valid for this question.
    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        self.op(op).is_erased
    }

    /// The block that holds the op.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.op(op).parent
    }

    /// The region that holds the block.
    pub fn region_of(&self, block: Block) -> Option<Region> {
        Some(self.block(block).parent?.0)
    }

    /// The op that holds the block.
    pub fn owner(&self, block: Block) -> Option<Op> {
        self.region(self.region_of(block)?).parent
    }

    /// The op that holds the op.
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.owner(self.block_of(op)?)
    }

    /// The region's blocks; the first is its entry.
    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.region(region).blocks
    }

    /// The block's position in its region.
    pub fn block_position(&self, block: Block) -> usize {
        self.block(block).parent.map_or(0, |(_, position)| position as usize)
    }

    /// The block's arguments.
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.block(block).arguments
    }

    /// The value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.value(value).ty
    }

    /// The type of each value.
    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// What defines the value.
    #[inline]
    pub fn def(&self, value: Value) -> ValueDef {
        self.value(value).def
    }

    /// The op whose result it is.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.def(value) {
            ValueDef::Result(op, _) => Some(op),
            ValueDef::Argument(..) => None,
        }
    }

    /// The `T` whose result it is.
    pub fn defined_by<T: TypedOp>(&self, value: Value) -> Option<T> {
        self.cast(self.defining_op(value)?)
    }

    /// The op whose block has it as an argument, such as the loop of a loop variable.
    pub fn binding_op(&self, value: Value) -> Option<Op> {
        match self.def(value) {
            ValueDef::Argument(block, _) => self.owner(block),
            ValueDef::Result(..) => None,
        }
    }

    /// The block in which the value comes into being.
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.def(value) {
            ValueDef::Result(op, _) => self.block_of(op),
            ValueDef::Argument(block, _) => Some(block),
        }
    }

    /// Where the value is defined.
    pub fn value_loc(&self, value: Value) -> Loc {
        match self.def(value) {
            ValueDef::Result(op, _) => self.loc(op),
            ValueDef::Argument(block, position) => match self.block(block).argument_locs[position as usize] {
                Loc::UNKNOWN => self.owner(block).map_or(Loc::UNKNOWN, |op| self.loc(op)),
                known => known,
            },
        }
    }

    /// The user's name for the value, without the `%`.
    pub fn value_name(&self, value: Value) -> Option<Name> {
        Some(self.value_text(value)).filter(|text| !text.is_empty()).map(Name::new)
    }

    /// The user's name for the value, unless that is a number, which printing does not keep.
    pub fn value_word(&self, value: Value) -> Option<&str> {
        Some(self.value_text(value)).filter(|text| !text.bytes().all(|byte| byte.is_ascii_digit()))
    }

    pub(crate) fn value_text(&self, value: Value) -> &str {
        &self.names[self.value(value).name.range()]
    }

    fn arenas(&mut self) -> [&mut dyn Journalled; 7] {
        let Body { ops, values, value_ids, operands, links, blocks, regions, .. } = self;
        [ops, values, value_ids, operands, links, blocks, regions]
    }

    /// What the value is, if an op with [`Traits::CONSTANT`] defines it.
    pub fn constant(&self, value: Value) -> Option<Datum> {
        let op = self.defining_op(value).filter(|&op| self.has(op, Traits::CONSTANT))?;
        self.attr(op, "value")?.datum()
    }

    /// Runs `change`, and undoes all of it if it fails. Changes inside nested bodies stay.
    pub fn transaction<T, E>(&mut self, change: impl FnOnce(&mut Body) -> Result<T, E>) -> Result<T, E> {
        let logged = self.changes.as_ref().map_or(0, Vec::len);
        let named = self.names.len();
        self.arenas().into_iter().for_each(|arena| arena.begin());
        let outcome = change(self);
        let keep = outcome.is_ok();
        self.arenas().into_iter().for_each(|arena| arena.end(keep));
        if !keep {
            self.names.truncate(named);
            self.nested.split_off(&Op::from_index(self.ops.len()));
            self.changes.iter_mut().for_each(|changes| changes.truncate(logged));
        }
        outcome
    }
}
