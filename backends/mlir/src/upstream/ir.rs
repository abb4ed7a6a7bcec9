//! Ops, blocks and values of a verified module. What the verifier guarantees is taken for granted.

use super::{Attribute, Ty};
use melior::ir::operation::{OperationBuilder, OperationLike, OperationResult};
use melior::ir::{BlockLike, BlockRef, Location, Module, OperationRef, RegionLike, Value, ValueLike};
use std::hash::{Hash, Hasher};
use std::iter::successors;
use terrace_ir::Name;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Op<'m>(pub(super) OperationRef<'m, 'm>);

#[derive(Clone, Copy)]
pub(crate) struct Block<'m>(BlockRef<'m, 'm>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Val<'m>(Value<'m, 'm>);

impl<'m> Op<'m> {
    pub(crate) fn of(module: &'m Module<'m>) -> Op<'m> {
        Op(module.as_operation())
    }

    pub(crate) fn name(self) -> &'static str {
        Name::new(self.0.name().as_string_ref().as_str().unwrap_or("?")).as_str()
    }

    pub(crate) fn location(self) -> Location<'m> {
        self.0.location()
    }

    pub(crate) fn operands(self) -> Vec<Val<'m>> {
        self.0.operands().map(Val).collect()
    }

    pub(crate) fn operand(self, position: usize) -> Val<'m> {
        Val(self.0.operand(position).expect("the op is verified"))
    }

    /// The operands of an op that has `N` groups of them.
    pub(crate) fn operand_groups<const N: usize>(self) -> [Vec<Val<'m>>; N] {
        let (sizes, mut operands) =
            (self.attr("operandSegmentSizes").integers(), self.operands().into_iter());
        std::array::from_fn(|group| operands.by_ref().take(sizes[group] as usize).collect())
    }

    pub(crate) fn results(self) -> Vec<Val<'m>> {
        self.0.results().map(|result| Val(result.into())).collect()
    }

    pub(crate) fn result(self) -> Val<'m> {
        Val(self.0.result(0).expect("the op is verified").into())
    }

    pub(crate) fn optional_attr(self, name: &str) -> Option<Attribute<'m>> {
        self.0.attribute(name).ok().map(Attribute)
    }

    pub(crate) fn attr(self, name: &str) -> Attribute<'m> {
        self.optional_attr(name).expect("the op is verified")
    }

    /// The names of the attributes that its dialect does not declare for it.
    pub(crate) fn extra_attr_names(self) -> Vec<String> {
        let all = (0..self.0.discardable_attribute_count())
            .filter_map(|at| self.0.discardable_attribute_at(at).ok());
        all.filter_map(|(name, _)| name.as_string_ref().as_str().ok().map(String::from)).collect()
    }

    /// The first block of a region, unless the region is empty.
    pub(crate) fn entry(self, region: usize) -> Option<Block<'m>> {
        self.0.region(region).ok()?.first_block().map(Block)
    }

    /// The first block of the first region.
    pub(crate) fn body(self) -> Block<'m> {
        self.entry(0).expect("the op is verified")
    }

    pub(crate) fn blocks(self) -> Vec<Block<'m>> {
        let firsts = self.0.regions().map(|region| region.first_block());
        firsts.flat_map(|first| successors(first, |block| block.next_in_region())).map(Block).collect()
    }

    /// The op and all inside it, each before what it holds.
    pub(crate) fn walk(self) -> Vec<Op<'m>> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            found.push(op);
            pending.extend(op.blocks().into_iter().flat_map(Block::ops).rev());
        }
        found
    }
}

impl<'m> Block<'m> {
    pub(crate) fn arguments(self) -> Vec<Val<'m>> {
        let all = (0..self.0.argument_count()).filter_map(|at| self.0.argument(at).ok());
        all.map(|argument| Val(argument.into())).collect()
    }

    pub(crate) fn ops(self) -> Vec<Op<'m>> {
        successors(self.0.first_operation(), |op| op.next_in_block()).map(Op).collect()
    }

    /// Gives one of its arguments a use that does nothing.
    pub(crate) fn touch(self, argument: Val<'m>) {
        let cast = OperationBuilder::new("builtin.unrealized_conversion_cast", argument.location());
        let cast = cast.add_operands(&[argument.0]).add_results(&[argument.0.r#type()]);
        self.0.insert_operation(0, cast.build().expect("nothing is inferred"));
    }

    /// Its ops but the terminator, and the terminator.
    pub(crate) fn split(self) -> (Vec<Op<'m>>, Op<'m>) {
        let mut ops = self.ops();
        let last = ops.pop().expect("a verified block has a terminator");
        (ops, last)
    }
}

impl<'m> Val<'m> {
    /// Its type, or why we have none like it.
    pub(crate) fn ty(self) -> Result<Ty, String> {
        Ty::of(self.0.r#type())
    }

    pub(crate) fn is_tensor(self) -> bool {
        melior::ir::TypeLike::is_tensor(&self.0.r#type())
    }

    pub(crate) fn is_memref(self) -> bool {
        melior::ir::TypeLike::is_mem_ref(&self.0.r#type())
    }

    pub(crate) fn location(self) -> Location<'m> {
        self.0.location()
    }

    /// The op whose result it is, and which result.
    pub(crate) fn definition(self) -> Option<(Op<'m>, usize)> {
        // A failed conversion would print the value, and with it the whole function.
        let result = self.0.is_operation_result().then(|| OperationResult::try_from(self.0).ok())?;
        result.map(|result| (Op(result.owner()), result.result_number()))
    }

    /// The op that defines it, if that has this name.
    pub(crate) fn defined_by(self, name: &str) -> Option<Op<'m>> {
        self.definition().map(|(op, _)| op).filter(|op| op.name() == name)
    }
}

impl Hash for Val<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_raw().ptr.hash(state);
    }
}
