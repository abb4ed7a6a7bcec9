//! Reading and writing an op through its declaration: operand groups and inline indices.

use super::{Body, Op, Value};
use crate::definition::SEGMENT_SIZES;
use crate::draft::{IndexField, encode_indices, segment_sizes};
use crate::{Arity, AttrKind, Cond, Expr, FieldKind, Name};
use std::ops::Range;

/// Where group `group` lies among `total` items, if at most one group has a variable size.
fn group_range(arities: &[Arity], group: usize, total: usize) -> Range<usize> {
    let variable = arities.iter().position(|&arity| arity != Arity::One);
    let start = |at: usize| if variable.is_some_and(|v| v < at) { at + total - arities.len() } else { at };
    start(group)..start(group + 1)
}

impl Body {
    fn operand_range(&self, op: Op, group: usize) -> Range<usize> {
        let name = self.name(op);
        if !name.has_segments() {
            return group_range(name.operand_groups(), group, self.operands(op).len());
        }
        let Some(AttrKind::DenseArray(_, sizes)) = self.attr(op, SEGMENT_SIZES).map(|attr| attr.kind())
        else {
            panic!("`{name}` lacks {SEGMENT_SIZES}")
        };
        let start: i64 = sizes[..group].iter().map(|size| size.index()).sum();
        start as usize..(start + sizes[group].index()) as usize
    }

    /// The operands of the op's `group`-th operand field.
    pub fn operand_group(&self, op: Op, group: usize) -> &[Value] {
        &self.operands(op)[self.operand_range(op, group)]
    }

    /// Replaces the operands of the op's `group`-th operand field.
    pub fn set_operand_group(&mut self, op: Op, group: usize, values: &[Value]) {
        let mut operands = self.operands(op).to_vec();
        operands.splice(self.operand_range(op, group), values.iter().copied());
        if self.name(op).has_segments() {
            let size = |at| if at == group { values.len() } else { self.operand_range(op, at).len() };
            let sizes = segment_sizes((0..self.name(op).operand_groups().len()).map(size));
            self.set_attr(op, SEGMENT_SIZES, sizes);
        }
        self.set_operands(op, &operands);
    }

    /// The results of the op's `group`-th result field.
    pub fn result_group(&self, op: Op, group: usize) -> &[Value] {
        let results = self.results(op);
        &results[group_range(self.name(op).result_groups(), group, results.len())]
    }

    /// The trailing operands, which the op's inline indices use.
    pub fn index_operands(&self, op: Op) -> &[Value] {
        let name = self.name(op);
        if name.has_indices() { self.operand_group(op, name.operand_groups().len() - 1) } else { &[] }
    }

    /// The operands that are not there for inline indices.
    pub fn plain_operands(&self, op: Op) -> &[Value] {
        let operands = self.operands(op);
        &operands[..operands.len() - self.index_operands(op).len()]
    }

    fn decode(&self, op: Op, stored: &Expr) -> Expr {
        let operands = self.index_operands(op);
        stored.substitute(|slot| Some(operands[slot.index()].into()))
    }

    /// The expressions of one inline index field.
    pub fn index_field(&self, op: Op, field: &str) -> Vec<Expr> {
        match self.attr(op, field).map(|attr| attr.kind()) {
            Some(AttrKind::Index(stored)) => stored.iter().map(|expr| self.decode(op, expr)).collect(),
            _ => Vec::new(),
        }
    }

    /// The conditions of one inline guard field.
    pub fn guard_field(&self, op: Op, field: &str) -> Vec<Cond> {
        match self.attr(op, field).map(|attr| attr.kind()) {
            Some(AttrKind::Guard(stored)) => {
                stored.iter().map(|cond| cond.map(|e| self.decode(op, e))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn index_fields(&self, op: Op) -> Vec<(&'static str, IndexField)> {
        let fields = self.name(op).def().map_or(&[][..], |def| def.fields);
        let read = |field: &'static crate::Field| match field.kind {
            FieldKind::Index(shape) if shape.is_guard() => {
                Some((field.name, self.guard_field(op, field.name).into()))
            }
            FieldKind::Index(_) => Some((field.name, self.index_field(op, field.name).into())),
            _ => None,
        };
        fields.iter().filter_map(read).collect()
    }

    fn store_index_fields(&mut self, op: Op, fields: &[(&'static str, IndexField)]) {
        let (operands, attrs) = encode_indices(fields);
        let kept =
            self.attrs(op).entries().iter().filter(|(key, _)| fields.iter().all(|(name, _)| key != name));
        let attrs = attrs.into_iter().chain(kept.copied()).collect();
        if attrs != self.attrs(op) || operands != self.index_operands(op) {
            self.set_attrs(op, attrs);
            self.set_operand_group(op, self.name(op).operand_groups().len() - 1, &operands);
        }
    }

    /// Replaces one inline index or guard field.
    pub fn set_index_field(&mut self, op: Op, field: &str, contents: impl Into<IndexField>) {
        let mut fields = self.index_fields(op);
        let slot = fields.iter_mut().find(|(name, _)| *name == field).expect("the op declares this field");
        slot.1 = contents.into();
        self.store_index_fields(op, &fields);
    }

    /// The expressions of all of the op's inline indices and guards.
    pub fn indices(&self, op: Op) -> Vec<Expr> {
        self.index_fields(op).iter().flat_map(|(_, field)| field.exprs()).cloned().collect()
    }

    /// Rewrites all of the op's inline indices and guards. An op left equal is not touched.
    pub fn map_indices(&mut self, op: Op, mut rewrite: impl FnMut(&Expr) -> Expr) {
        if self.name(op).has_indices() {
            let mut fields = self.index_fields(op);
            fields.iter_mut().for_each(|(_, field)| *field = field.map(&mut rewrite));
            self.store_index_fields(op, &fields);
        }
    }

    /// Replaces extents, by expressions of other extents, in all types and attributes in or
    /// inside the op.
    pub fn substitute_extents(&mut self, top: Op, replacement: &dyn Fn(Name) -> Option<Expr>) {
        let rewrite = &mut |expr: &Expr| expr.substitute_extents(replacement);
        for op in self.walk(top) {
            self.set_attrs(op, self.attrs(op).map_indices(rewrite));
            self.map_indices(op, Expr::clone);
            let arguments = self.blocks_of(op).flat_map(|block| self.arguments(block));
            for value in self.results(op).iter().chain(arguments).copied().collect::<Vec<_>>() {
                self.set_type(value, self.ty(value).map_indices(rewrite));
            }
        }
    }
}
