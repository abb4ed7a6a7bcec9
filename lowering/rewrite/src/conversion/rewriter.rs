//! What a conversion pattern works through.

use super::TypeConverter;
use super::casts::cast;
use std::ops::{Deref, DerefMut};
use terrace_ir::{Attr, AttrKind, Block, Body, Builder, Name, Op, Place, Type, Value};

/// A builder before the op being converted, which also knows what values have become. An op's
/// operands keep their old types until it is replaced: ask for their converted forms here.
pub struct ConversionRewriter<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) converter: &'a TypeConverter<'a>,
}

impl<'a> ConversionRewriter<'a> {
    /// The conversion's types.
    pub fn converter(&self) -> &'a TypeConverter<'a> {
        self.converter
    }

    /// The values that stand for a value.
    pub fn parts(&mut self, value: Value) -> Vec<Value> {
        let wanted = self.converter.convert(self.ty(value));
        cast(&mut self.builder, &[value], &wanted)
    }

    /// The value that stands for a value. Panics unless its type becomes exactly one type.
    pub fn converted(&mut self, value: Value) -> Value {
        match self.parts(value)[..] {
            [only] => only,
            _ => panic!("{} does not become exactly one value: use `parts`", self.ty(value)),
        }
    }

    /// The values that stand for all of an op's operands, in order.
    pub fn converted_operands(&mut self, op: impl Into<Op>) -> Vec<Value> {
        let operands = self.operands(op.into()).to_vec();
        operands.into_iter().flat_map(|operand| self.parts(operand)).collect()
    }

    /// Erases an op, given the values that stand for its results, in order. Users that have not
    /// been converted go on seeing the old types.
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        let (op, mut rest) = (op.into(), values);
        let (mut replacements, results) = (Vec::new(), self.results(op).to_vec());
        let expected = self.converter.convert_all(&self.types(&results)).len();
        assert_eq!(values.len(), expected, "the number of values that replace `{}`", self.name(op));
        for old in results {
            let ty = self.ty(old);
            let parts = rest.split_off(..self.converter.convert(ty).len()).expect("counted above");
            pass_name_on(self, old, parts);
            replacements.extend(cast(&mut Builder::before(self, op), parts, &[ty]));
        }
        self.replace_op(op, &replacements);
    }

    /// Gives a block's arguments their converted types.
    pub fn convert_block(&mut self, block: Block) {
        convert_block(&mut self.builder, self.converter, block);
    }

    /// Replaces an op by the same op on converted operands, results and block arguments.
    pub fn retype(&mut self, op: impl Into<Op>) {
        let op = op.into();
        let mut state = self.state(op);
        let operands: Vec<_> = state.operands.iter().map(|&operand| self.parts(operand)).collect();
        if let Some(AttrKind::DenseArray(ty, sizes)) = state.attrs.get(SEGMENT_SIZES).map(Attr::kind) {
            let mut counts = operands.iter().map(|parts| parts.len() as i64);
            let sizes =
                sizes.iter().map(|size| counts.by_ref().take(size.index() as usize).sum::<i64>().into());
            state.attrs =
                state.attrs.with(SEGMENT_SIZES, Attr::new(AttrKind::DenseArray(*ty, sizes.collect())));
        }
        state.operands = operands.concat().into();
        state.results = self.converter.convert_all(&state.results).into();
        for region in self.regions(op).to_vec() {
            let blocks = self.take_blocks(region);
            state.regions.push(self.new_region(blocks));
        }
        let new = self.add(state);
        self.blocks_of(new).collect::<Vec<_>>().into_iter().for_each(|block| self.convert_block(block));
        let results = self.results(new).to_vec();
        self.replace(op, &results);
    }
}

const SEGMENT_SIZES: &str = "operandSegmentSizes";

impl<'a> Deref for ConversionRewriter<'a> {
    type Target = Builder<'a>;
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for ConversionRewriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// Names new values after the one that they stand for: `%z`, or `%z_0` and `%z_1`.
fn pass_name_on(ir: &mut Body, old: Value, parts: &[Value]) {
    let Some(name) = ir.value_name(old) else { return };
    for (position, &part) in parts.iter().enumerate() {
        if part > old && ir.value_name(part).is_none() {
            let name = if parts.len() == 1 { name } else { Name::from(format!("{name}_{position}")) };
            ir.set_value_name(part, name);
        }
    }
}

fn convert_block(ir: &mut Body, converter: &TypeConverter<'_>, block: Block) {
    for (position, old) in ir.arguments(block).to_vec().into_iter().enumerate().rev() {
        let (ty, loc) = (ir.ty(old), ir.value_loc(old));
        if converter.keeps(ty) {
            continue;
        }
        let types = converter.convert(ty).into_iter().zip(position + 1..);
        let parts: Vec<_> = types.map(|(part, at)| ir.insert_argument(block, at, part, loc)).collect();
        pass_name_on(ir, old, &parts);
        let bridged = cast(&mut Builder::new(ir, Place::Start(block), loc), &parts, &[ty]);
        ir.replace_uses(old, bridged[0]);
        ir.remove_argument(block, position);
    }
}

/// Converts the signature and the blocks of a body whose root has a `function_type`.
pub(super) fn convert_signature(ir: &mut Body, converter: &TypeConverter<'_>) {
    let root = ir.root();
    let Some(AttrKind::Type(ty)) = ir.attr(root, "function_type").map(Attr::kind) else { return };
    let Some((inputs, results)) = ty.signature() else { return };
    let converted = Type::function(converter.convert_all(inputs), converter.convert_all(results));
    ir.set_attr(root, "function_type", Attr::new(AttrKind::Type(converted)));
    for (key, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        if let Some(attrs) = ir.attr(root, key).and_then(Attr::as_array) {
            let repeated =
                attrs.iter().zip(types).flat_map(|(&attr, &ty)| vec![attr; converter.convert(ty).len()]);
            ir.set_attr(root, key, Attr::array(repeated));
        }
    }
    ir.blocks_of(root).collect::<Vec<_>>().into_iter().for_each(|block| convert_block(ir, converter, block));
}
