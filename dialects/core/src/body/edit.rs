//! Making, changing and erasing ops, blocks and values.

use super::{
    Block, BlockData, Body, Control, Op, OpData, Region, RegionData, Span, Value, ValueData, ValueDef,
};
use crate::{Attr, Dict, Loc, Name, OpName, Type};
use smallvec::SmallVec;

/// Everything that makes an op, before it exists.
#[derive(Clone)]
pub struct OpState {
    /// What op it is.
    pub name: OpName,
    /// Its operands.
    pub operands: SmallVec<[Value; 4]>,
    /// The types of its results.
    pub results: SmallVec<[Type; 2]>,
    /// Its attributes.
    pub attrs: Dict,
    /// Regions that no op owns yet.
    pub regions: Vec<Region>,
    /// The blocks that it may branch to.
    pub successors: Vec<Block>,
}

impl OpState {
    /// An op of this name with nothing in it.
    pub fn new(name: OpName) -> OpState {
        let (operands, results, attrs, regions, successors) = Default::default();
        OpState { name, operands, results, attrs, regions, successors }
    }
}

/// An edit, as the rewrite driver needs to hear of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Change {
    /// The op was put in a block, new or moved.
    Inserted(Op),
    /// The op's operands, attributes or result types changed.
    Modified(Op),
    /// The value lost a use.
    Released(Value),
    /// The op was erased, with all that it held.
    Erased(Op),
}

impl Body {
    /// Makes an op that is in no block yet.
    pub fn create(&mut self, state: OpState, loc: Loc) -> Op {
        let OpState { name, operands, results, attrs, regions, successors } = state;
        let op = Op::from_index(self.ops.len());
        let first_result = self.values.len();
        results.iter().zip(0..).for_each(|(&ty, at)| _ = self.new_value(ty, ValueDef::Result(op, at)));
        regions.iter().for_each(|&region| self.region_mut(region).parent = Some(op));
        let has_control = !regions.is_empty() || !successors.is_empty();
        self.ops.push(OpData {
            name,
            loc,
            attrs: name.without_defaults(attrs),
            parent: None,
            previous: None,
            next: None,
            order: 0,
            operands: Span::default(),
            results: Span::new(first_result, results.len()),
            control: has_control.then(|| Box::new(Control { regions, successors })),
            is_stub: false,
            is_erased: false,
        });
        self.link_operands(op, Span::default(), &operands);
        op
    }

    /// Makes the isolated op that this body is.
    pub fn create_root(&mut self, state: OpState, loc: Loc) -> Op {
        let root = self.create(state, loc);
        self.root = Some(root);
        root
    }

    /// Makes the stub, in no block yet, through which another body lives in this one.
    pub fn adopt(&mut self, mut body: Body) -> Op {
        let stub = self.create(OpState::new(body.name(body.root())), body.loc(body.root()));
        self.op_mut(stub).is_stub = true;
        body.arenas().into_iter().for_each(|arena| arena.shrink_to_fit());
        self.nested.insert(stub, body);
        stub
    }

    /// The state from which a copy of the op, without its regions, can be made.
    pub fn state(&self, op: Op) -> OpState {
        OpState {
            operands: self.operands(op).into(),
            results: self.results(op).iter().map(|&result| self.ty(result)).collect(),
            attrs: self.attrs(op),
            successors: self.successors(op).to_vec(),
            ..OpState::new(self.name(op))
        }
    }

    /// Makes a block that is in no region yet.
    pub fn new_block(&mut self, argument_types: &[Type]) -> Block {
        let block = Block::from_index(self.blocks.push(BlockData::default()));
        for &ty in argument_types {
            self.add_argument(block, ty, Loc::UNKNOWN);
        }
        block
    }

    /// Makes a region, which no op owns yet, of blocks that are in no region.
    pub fn new_region(&mut self, blocks: impl IntoIterator<Item = Block>) -> Region {
        let region = Region::from_index(self.regions.push(RegionData::default()));
        blocks.into_iter().for_each(|block| self.append_block(region, block));
        region
    }

    /// Adds a block that is in no region to the end of one.
    pub fn append_block(&mut self, region: Region, block: Block) {
        debug_assert!(self.region_of(block).is_none());
        let blocks = &mut self.region_mut(region).blocks;
        blocks.push(block);
        let position = blocks.len() as u32 - 1;
        self.block_mut(block).parent = Some((region, position));
    }

    /// Empties a region, and returns its blocks for use in another.
    pub fn take_blocks(&mut self, region: Region) -> Vec<Block> {
        let blocks = std::mem::take(&mut self.region_mut(region).blocks);
        blocks.iter().for_each(|&block| self.block_mut(block).parent = None);
        blocks
    }

    /// Adds an argument after a block's others.
    pub fn add_argument(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        self.insert_argument(block, self.arguments(block).len(), ty, loc)
    }

    /// Adds an argument at a position.
    pub fn insert_argument(&mut self, block: Block, position: usize, ty: Type, loc: Loc) -> Value {
        let value = self.new_value(ty, ValueDef::Argument(block, position as u32));
        let data = self.block_mut(block);
        data.arguments.insert(position, value);
        data.argument_locs.insert(position, loc);
        self.renumber_arguments(block, position + 1);
        value
    }

    /// Removes an argument that nothing uses.
    pub fn remove_argument(&mut self, block: Block, position: usize) {
        let data = self.block_mut(block);
        data.argument_locs.remove(position);
        let removed = data.arguments.remove(position);
        debug_assert!(!self.is_used(removed), "a removed argument is still used");
        self.renumber_arguments(block, position);
    }

    fn renumber_arguments(&mut self, block: Block, from: usize) {
        for position in from..self.arguments(block).len() {
            self.value_mut(self.arguments(block)[position]).def = ValueDef::Argument(block, position as u32);
        }
    }

    fn new_value(&mut self, ty: Type, def: ValueDef) -> Value {
        let data = ValueData { ty, def, name: Span::default(), first_use: None };
        let value = Value::from_index(self.values.push(data));
        self.value_ids.push(value);
        value
    }

    /// Names a value for printing. Results of one op that share a name print as `%name:2`.
    pub fn set_value_name(&mut self, value: Value, name: impl Into<Option<Name>>) {
        self.spell_value(value, name.into().map_or("", Name::as_str));
    }

    /// As [`Body::set_value_name`], for a name that need not be interned.
    #[doc(hidden)]
    pub fn spell_value(&mut self, value: Value, name: &str) {
        self.value_mut(value).name = Span::new(self.names.len(), name.len());
        self.names.push_str(name);
    }

    /// Changes a value's type in place.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.value_mut(value).ty = ty;
        if let Some(op) = self.defining_op(value) {
            self.log(Change::Modified(op));
        }
    }

    /// Changes where an op is said to come from.
    pub fn set_loc(&mut self, op: Op, loc: Loc) {
        self.op_mut(op).loc = loc;
        if let Some(body) = self.nested_mut(op) {
            body.set_loc(body.root(), loc);
        }
    }

    /// Changes where a block argument is said to come from.
    pub fn set_argument_loc(&mut self, block: Block, position: usize, loc: Loc) {
        self.block_mut(block).argument_locs[position] = loc;
    }

    /// Replaces all of an op's attributes.
    pub fn set_attrs(&mut self, op: Op, attrs: Dict) {
        match self.nested_mut(op) {
            Some(body) => body.set_attrs(body.root(), attrs),
            None => self.op_mut(op).attrs = self.name(op).without_defaults(attrs),
        }
        self.log(Change::Modified(op));
    }

    /// Sets one attribute, or removes it if `attr` is `None`.
    pub fn set_attr(&mut self, op: Op, name: &str, attr: impl Into<Option<Attr>>) {
        self.set_attrs(op, self.attrs(op).with(name, attr));
    }

    /// Erases an op with all that it holds. The verifier reports any use that is left.
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.detach(op);
        if self.regions(op).is_empty() {
            self.discard(op);
        } else {
            self.walk(op).into_iter().for_each(|inner| self.discard(inner));
        }
        self.log(Change::Erased(op));
    }

    fn discard(&mut self, op: Op) {
        self.unlink_operands(op);
        self.op_mut(op).is_erased = true;
        if self.op(op).is_stub && !self.ops.in_transaction() {
            self.nested.remove(&op);
        }
    }

    /// Makes the users of an op's results use `values`, then erases it. A new value that has no
    /// name takes over the old one's.
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        assert_eq!(self.results(op).len(), values.len(), "replacing `{}`", self.name(op));
        for (position, &new) in values.iter().enumerate() {
            let old = self.results(op)[position];
            if new > old && self.value_text(new).is_empty() {
                self.value_mut(new).name = self.value(old).name;
            }
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Starts or stops logging edits, and returns whether they were being logged.
    #[doc(hidden)]
    pub fn log_changes(&mut self, enabled: bool) -> bool {
        std::mem::replace(&mut self.changes, enabled.then(Vec::new)).is_some()
    }

    /// Moves the edits logged so far to the end of `into`.
    #[doc(hidden)]
    pub fn take_changes(&mut self, into: &mut Vec<Change>) {
        if let Some(changes) = &mut self.changes {
            into.append(changes);
        }
    }

    #[inline]
    pub(super) fn log(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }
}
