//! Printing an op by its format.

use super::format::{Element, ElementKind, Format};
use crate::definition::Presence;
use crate::draft::IndexShape;
use crate::{Arity, Block, Body, FieldKind, Op, Printer, Region, Value};

struct Writer<'a> {
    format: &'a Format,
    ir: &'a Body,
    op: Op,
    values: &'a [&'a [Value]],
}

impl Format {
    pub(super) fn print(&self, op: Op, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let writer = Writer { format: self, ir, op, values: &ir.field_values(op, self.fields) };
        self.elements.iter().for_each(|element| writer.element(element, printer));
    }
}

impl Writer<'_> {
    fn is_set(&self, element: &Element) -> bool {
        let position = match &element.kind {
            ElementKind::Field(position) | ElementKind::TypeOf(position) => *position,
            ElementKind::Optional(group) => return group.iter().any(|element| self.is_set(element)),
            ElementKind::Literal(_) | ElementKind::AttrDict => return false,
        };
        let field = &self.format.fields[position];
        match field.kind {
            FieldKind::Operand(..) | FieldKind::Result(..) => !self.values[position].is_empty(),
            FieldKind::Attr(..) => self.ir.attr(self.op, field.name).is_some(),
            FieldKind::Index(IndexShape::Guard) => !self.ir.guard_field(self.op, field.name).is_empty(),
            FieldKind::Index(_) => !self.ir.index_field(self.op, field.name).is_empty(),
            FieldKind::Region(_) => !self.ir.blocks(self.region(position)).is_empty(),
            FieldKind::Successor(_) => !self.successors(position).is_empty(),
        }
    }

    fn earlier(&self, position: usize, is_alike: fn(&FieldKind) -> bool) -> usize {
        self.format.fields[..position].iter().filter(|field| is_alike(&field.kind)).count()
    }

    fn region(&self, position: usize) -> Region {
        self.ir.regions(self.op)[self.earlier(position, |kind| matches!(kind, FieldKind::Region(_)))]
    }

    /// Only the last successor field may vary in size.
    fn successors(&self, position: usize) -> &[Block] {
        let rest = &self.ir.successors(self.op)
            [self.earlier(position, |kind| matches!(kind, FieldKind::Successor(_)))..];
        if let FieldKind::Successor(Arity::One) = self.format.fields[position].kind {
            &rest[..1]
        } else {
            rest
        }
    }

    fn element(&self, element: &Element, printer: &mut Printer<'_>) {
        let start = printer.out.len();
        match &element.kind {
            ElementKind::Optional(group) if self.is_set(element) => {
                return group.iter().for_each(|element| self.element(element, printer));
            }
            ElementKind::Optional(_) => return,
            ElementKind::AttrDict => return printer.undeclared_attrs(self.op, " "),
            _ if element.spaced => printer.out.push(' '),
            _ => {}
        }
        let after_space = printer.out.len();
        match element.kind {
            ElementKind::Literal(literal) => _ = printer.text(literal),
            ElementKind::TypeOf(field) => _ = printer.list(self.values[field], |p, &v| p.ty(self.ir.ty(v))),
            ElementKind::Field(field) => self.field(field, printer),
            ElementKind::Optional(_) | ElementKind::AttrDict => {}
        }
        if printer.out.len() == after_space {
            printer.out.truncate(start);
        }
    }

    fn field(&self, position: usize, printer: &mut Printer<'_>) {
        let (ir, op, field) = (self.ir, self.op, &self.format.fields[position]);
        match &field.kind {
            FieldKind::Operand(..) => _ = printer.values(self.values[position]),
            FieldKind::Attr(codec, presence) => match (ir.attr(op, field.name), presence) {
                (Some(_), Presence::Flag) => _ = printer.text(field.name),
                (Some(attr), _) => (codec.print)(attr, &mut printer.out),
                (None, Presence::Default(default)) => (codec.print)(default(), &mut printer.out),
                (None, _) => {}
            },
            FieldKind::Index(IndexShape::Guard) => {
                _ = printer.list(&ir.guard_field(op, field.name), Printer::condition)
            }
            FieldKind::Index(_) => _ = printer.list(&ir.index_field(op, field.name), Printer::index),
            FieldKind::Region(_) => _ = printer.region(self.region(position)),
            FieldKind::Successor(_) => {
                _ = printer.list(self.successors(position), |p, &block| p.successor(block))
            }
            FieldKind::Result(..) => {}
        }
    }
}
