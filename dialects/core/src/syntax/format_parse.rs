//! Parsing an op by its format.

use super::format::{Element, ElementKind, Format};
use super::{Next, OpParser, separated};
use crate::definition::Presence;
use crate::draft::{Draft, IndexShape};
use crate::{Arity, Attr, FieldKind, Loc, OpName, OpState, Result, Type, TypeRule, Value, ensure};
use smallvec::SmallVec;

struct Reader<'a> {
    format: &'a Format,
    name: OpName,
    parser: &'a mut dyn OpParser,
    draft: Draft,
    uses: SmallVec<[(usize, Value, Loc); 4]>,
    /// The fields whose types the text gave.
    stated: SmallVec<[usize; 4]>,
}

impl Format {
    pub(super) fn parse(&self, name: OpName, parser: &mut dyn OpParser) -> Result<OpState> {
        let (uses, stated) = Default::default();
        let mut reader = Reader { format: self, name, parser, draft: Draft::new(name), uses, stated };
        self.elements.iter().try_for_each(|element| reader.element(element))?;
        reader.finish()
    }
}

impl Reader<'_> {
    fn element(&mut self, element: &Element) -> Result<()> {
        match &element.kind {
            ElementKind::Literal(literal) => self.parser.expect(literal),
            ElementKind::Field(field) => self.field(*field),
            ElementKind::TypeOf(field) => self.types(*field),
            ElementKind::AttrDict if self.parser.peek() == Next::Dictionary => {
                self.draft.attrs.extend(self.name.parse_undeclared(self.parser)?.entries());
                Ok(())
            }
            ElementKind::Optional(group) if group.first().is_some_and(|first| self.is_next(first)) => {
                group.iter().try_for_each(|element| self.element(element))
            }
            ElementKind::AttrDict | ElementKind::Optional(_) => Ok(()),
        }
    }

    fn is_next(&self, element: &Element) -> bool {
        match element.kind {
            ElementKind::Literal(literal) => {
                matches!(self.parser.peek(), Next::Word(next) | Next::Punctuation(next) if next == literal)
            }
            ElementKind::Field(field) => self.field_is_next(field),
            _ => true,
        }
    }

    fn field_is_next(&self, field: usize) -> bool {
        let (field, next) = (&self.format.fields[field], self.parser.peek());
        match &field.kind {
            FieldKind::Operand(..) => next == Next::Value,
            FieldKind::Attr(_, Presence::Flag) => next == Next::Word(field.name),
            FieldKind::Attr(codec, _) => (codec.is_next)(self.parser),
            FieldKind::Region(_) => next == Next::Region,
            FieldKind::Successor(_) => next == Next::Block,
            FieldKind::Index(_) | FieldKind::Result(..) => !self.list_has_ended(),
        }
    }

    fn list_has_ended(&self) -> bool {
        matches!(self.parser.peek(), Next::End | Next::Region | Next::Punctuation("]" | ")" | ">"))
    }

    fn field(&mut self, position: usize) -> Result<()> {
        let (field, is_next) = (&self.format.fields[position], self.field_is_next(position));
        let (parser, draft) = (&mut *self.parser, &mut self.draft);
        match &field.kind {
            FieldKind::Operand(arity, _) | FieldKind::Successor(arity)
                if !is_next && *arity != Arity::One => {}
            FieldKind::Operand(arity, _) => loop {
                let loc = parser.loc();
                let value = parser.operand()?;
                draft.operand(position, value, None);
                self.uses.push((position, value, loc));
                if *arity != Arity::Many || !parser.eat(",") {
                    break;
                }
            },
            FieldKind::Successor(Arity::Many) => {
                separated(parser, |p| p.successor())?
                    .into_iter()
                    .for_each(|block| draft.successor(position, block));
            }
            FieldKind::Successor(_) => draft.successor(position, parser.successor()?),
            FieldKind::Attr(_, Presence::Flag) if parser.eat(field.name) => {
                draft.attr(position, Attr::unit())
            }
            FieldKind::Attr(_, Presence::Flag) | FieldKind::Result(..) => {}
            FieldKind::Attr(codec, _) => draft.attr(position, (codec.parse)(parser)?),
            FieldKind::Index(IndexShape::One) => draft.index(position, parser.index()?),
            FieldKind::Index(_) if !is_next => {}
            FieldKind::Index(IndexShape::List) => draft.index(position, separated(parser, |p| p.index())?),
            FieldKind::Index(IndexShape::Guard) => {
                draft.index(position, separated(parser, |p| p.condition())?)
            }
            FieldKind::Region(_) => draft.region(position, parser.region(&[])?),
        }
        Ok(())
    }

    fn types(&mut self, field: usize) -> Result<()> {
        let (FieldKind::Operand(arity, _) | FieldKind::Result(arity, _)) = self.format.fields[field].kind
        else {
            unreachable!("only operands and results have types")
        };
        let loc = self.parser.loc();
        let types: SmallVec<[Type; 2]> = match arity {
            Arity::Many if self.list_has_ended() => SmallVec::new(),
            Arity::Many => separated(self.parser, |p| p.ty())?.into(),
            _ => smallvec::smallvec![self.parser.ty()?],
        };
        self.stated.push(field);
        if let FieldKind::Result(..) = self.format.fields[field].kind {
            types.into_iter().for_each(|ty| self.draft.result(field, ty));
            return Ok(());
        }
        let uses = self.uses.iter().filter(|(at, ..)| *at == field);
        let (count, found) = (uses.clone().count(), types.len());
        ensure!(count == found, loc, "expected a type for each of {count} operands, found {found}");
        self.draft.types[field] = types.first().copied();
        uses.zip(types).try_for_each(|(&(_, value, loc), ty)| self.parser.check_type(value, ty, loc))
    }

    fn finish(mut self) -> Result<OpState> {
        let fields = self.format.fields;
        let is_derived =
            |field: usize| matches!(fields[field].kind, FieldKind::Operand(_, TypeRule::Derived(_)));
        for &(field, value, _) in self.uses.iter().filter(|(field, ..)| !is_derived(*field)) {
            self.draft.types[field].get_or_insert(self.parser.ir().ty(value));
        }
        for (position, field) in fields.iter().enumerate() {
            match field.kind {
                FieldKind::Region(_) if !self.draft.has_region(position) => {
                    self.draft.region(position, self.parser.ir().new_region([]));
                }
                // Nothing but the names before the `=` says how many there are.
                FieldKind::Result(Arity::Many, TypeRule::Derived(derive))
                    if !self.stated.contains(&position) =>
                {
                    let known =
                        crate::definition::Known { types: &self.draft.types, attrs: Default::default() };
                    let ty = derive(&known).unwrap_or_else(Type::none);
                    let others = self.name.result_groups().len() - 1;
                    (others..self.parser.result_count()).for_each(|_| self.draft.result(position, ty));
                }
                _ => {}
            }
        }
        let state = self.draft.finish();
        // The verifier would come too late: the first use of a result without a type is an error.
        for &(field, value, loc) in self.uses.iter().filter(|_| state.results.contains(&Type::none())) {
            if let FieldKind::Operand(_, TypeRule::Is(set)) = &fields[field].kind {
                let (expected, found) = (set.description, self.parser.ir().ty(value));
                let (field, name) = (fields[field].name, self.name);
                let is_accepted = found == Type::none() || (set.accepts)(found);
                ensure!(is_accepted, loc, "expected {expected} for `{field}` of `{name}`, found {found}");
            }
        }
        for &(field, value, loc) in self.uses.iter().filter(|(field, ..)| is_derived(*field)) {
            if let Some(ty) = self.draft.types[field].filter(|_| !self.stated.contains(&field)) {
                self.parser.check_type(value, ty, loc)?;
            }
        }
        Ok(state)
    }
}
