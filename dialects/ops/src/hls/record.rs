//! Records: named fields, packed into one word from bit 0 up with nothing between them.

use super::Format;
use super::bits::{Layout, PACKED, Window, Windowed, joiner};
use crate::regions::verify_types;
use crate::{Element, MAX_INT_WIDTH, reads_as};
use itertools::Itertools;
use std::fmt::Write;
use terrace::syntax::{CustomSyntax, Next, OpParser, Parameter, Parser, separated};
use terrace::{
    Attr, Body, Constraint, Datum, Evaluate, Evaluator, Fold, Folded, Loc, Name, Op, OpState, Printer,
    Result, Type, Validate, Value, Verify, bail, dialect_type, ensure, error, interface, op,
};

const RECORD: Constraint = Constraint { description: "an !hls.record", accepts: RecordType::is };

/// One field of a record: `gain: f32`, or an array, `taps: i8[9]`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// Its type, or that of its elements.
    pub ty: Type,
    /// The number of elements, if it is an array.
    pub length: Option<i64>,
}

impl Member {
    /// The type of the value that reading it gives, which is signless.
    pub fn reads_as(self) -> Type {
        reads_as(self.ty).unwrap_or(self.ty)
    }

    fn element_width(self) -> u32 {
        Layout::of(self.ty).map_or(0, Layout::width)
    }

    fn count(self) -> i64 {
        self.length.unwrap_or(1)
    }
}

/// The fields of a record, the lowest first.
#[derive(Clone, PartialEq, Debug)]
pub struct Members(pub Vec<Member>);

impl Parameter for Members {
    fn expected() -> String {
        "fields, such as `gain: f32, taps: i8[9]`".into()
    }

    fn to_attr(&self) -> Attr {
        let member = |it: &Member| {
            Attr::array(
                [it.name.to_attr(), it.ty.to_attr()]
                    .into_iter()
                    .chain(it.length.map(|length| length.to_attr())),
            )
        };
        Attr::array(self.0.iter().map(member))
    }

    fn from_attr(attr: Attr) -> Option<Self> {
        let member = |attr: &Attr| {
            let [name, ty, length @ ..] = attr.as_array()? else { return None };
            let length = length.first().and_then(|length| length.as_i64());
            Some(Member { name: Name::from_attr(*name)?, ty: Type::from_attr(*ty)?, length })
        };
        attr.as_array()?.iter().map(member).collect::<Option<_>>().map(Members)
    }

    fn parse(parser: &mut dyn Parser) -> Result<Self> {
        let members = separated(parser, |parser| {
            let name = parser.word()?;
            parser.expect(":")?;
            let (ty, mut length) = (parser.ty()?, None);
            if parser.eat("[") {
                length = Some(i64::parse(parser)?);
                parser.expect("]")?;
            }
            Ok(Member { name, ty, length })
        });
        members.map(Members)
    }

    fn print(&self, out: &mut String) {
        let show = |Member { name, ty, length }: &Member| {
            format!("{name}: {ty}{}", length.map_or(String::new(), |length| format!("[{length}]")))
        };
        _ = write!(out, "{}", self.0.iter().map(show).format(", "));
    }
}

/// `!hls.record<last: i1, gain: !hls.fixed<15, 8>, lanes: f32[15]>`. It crosses a boundary as the
/// unsigned integer of its bits.
#[dialect_type("hls.record")]
pub struct RecordType {
    /// Its fields.
    pub members: Members,
}

impl RecordType {
    /// Bits in all.
    pub fn width(&self) -> u32 {
        self.members.0.iter().map(|member| member.element_width() * member.count() as u32).sum()
    }

    /// The field of this name, and the bit at which it starts.
    pub fn find(&self, name: Name) -> Option<(Member, u32)> {
        let at = self.members.0.iter().position(|member| member.name == name)?;
        Some((self.members.0[at], RecordType { members: Members(self.members.0[..at].into()) }.width()))
    }

    /// The type of each value in it, with one for each element of an array.
    pub fn parts(&self) -> Vec<Type> {
        self.members.0.iter().flat_map(|member| vec![member.reads_as(); member.count() as usize]).collect()
    }

    fn of_value(ir: &Body, record: Value) -> RecordType {
        RecordType::of(ir.ty(record)).expect("verified to be a record")
    }
}

#[interface]
impl Validate for RecordType {
    fn validate(&self) -> Result<(), String> {
        if let Some(name) = self.members.0.iter().map(|member| member.name).duplicates().next() {
            return Err(format!("expected fields of different names, found `{name}` twice"));
        }
        let mut width = 0;
        for &member @ Member { name, ty, .. } in &self.members.0 {
            if !(PACKED.accepts)(member.reads_as()) {
                return Err(format!(
                    "expected a number, a vector or a record for the field `{name}`, found {ty}"
                ));
            }
            let bits = i128::from(member.element_width()) * i128::from(member.count());
            if bits < 1 {
                return Err(format!("expected at least 1 bit in the field `{name}`, found {bits}"));
            }
            width += bits;
        }
        if width > MAX_INT_WIDTH.into() {
            return Err(format!("expected a record of 1 to {MAX_INT_WIDTH} bits, found {width}"));
        }
        Ok(())
    }
}

#[interface]
impl Element for RecordType {
    fn reads_as(&self) -> Type {
        self.clone().into()
    }

    fn stored_as(&self) -> Type {
        Format::integer(self.width(), false).raw_type()
    }
}

/// A record of these values, with one for each element of an array: `hls.pack %last, %gain : !header`.
#[op("hls.pack", pure, format = "$parts attr-dict : type($record)")]
pub struct Pack {
    #[operand]
    parts: Vec<Value>,
    #[result(is = RECORD)]
    record: Value,
}

#[interface]
impl Verify for Pack {
    fn verify(&self, ir: &Body) -> Result<()> {
        let expected = RecordType::of_value(ir, self.record(ir)).parts();
        verify_types(ir, self.op(), "the fields", self.parts(ir), &expected)
    }
}

#[interface]
impl Evaluate for Pack {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        joiner(ir, self.op(), true)
    }
}

#[interface]
impl Fold for Pack {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let source =
            ir.defined_by::<Unpack>(self.parts(ir)[0]).filter(|it| it.parts(ir) == self.parts(ir))?;
        Some(source.record(ir)).filter(|&record| ir.ty(record) == ir.ty(self.record(ir))).map(Folded::Value)
    }
}

/// The values that `hls.pack` would take: `%last, %gain = hls.unpack %header`.
#[op("hls.unpack", pure, custom_syntax)]
pub struct Unpack {
    #[operand(is = RECORD)]
    record: Value,
    #[result]
    parts: Vec<Value>,
}

impl CustomSyntax for Unpack {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (record, ty) = parse_record(parser)?;
        Ok(Unpack::state(parser.ir(), record, &ty.parts()))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").value(self.record(ir));
    }
}

fn parse_record(parser: &mut dyn OpParser) -> Result<(Value, RecordType)> {
    let (loc, record) = (parser.loc(), parser.operand()?);
    let ty = parser.ir().ty(record);
    Ok((record, RecordType::of(ty).ok_or_else(|| error!(loc, "expected an !hls.record, found {ty}"))?))
}

#[interface]
impl Verify for Unpack {
    fn verify(&self, ir: &Body) -> Result<()> {
        let expected = RecordType::of_value(ir, self.record(ir)).parts();
        verify_types(ir, self.op(), "the fields", self.parts(ir), &expected)
    }
}

#[interface]
impl Evaluate for Unpack {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let layouts = self.parts(ir).iter().map(|&part| Layout::of_value(ir, part)).collect_vec();
        Box::new(move |x| {
            let mut rest = x[0].int().clone();
            let mut parts = layouts.iter().map(|layout| {
                let part = layout.unpack(&rest);
                rest = &rest >> layout.width();
                part
            });
            if layouts.len() == 1 { parts.next().expect("there is one") } else { parts.collect::<Datum>() }
        })
    }
}

fn member_named(ir: &Body, record: Value, name: Name, loc: Loc) -> Result<Member> {
    let ty = RecordType::of_value(ir, record);
    let names = || ty.members.0.iter().map(|member| member.name).join(", ");
    let found = ty.find(name).map(|(member, _)| member);
    found.ok_or_else(|| error!(loc, "expected one of the fields {}, found `{name}`", names()))
}

/// Checks the field that an op names, and the element of it, against the part that it reads or writes.
fn verify_access(
    ir: &Body,
    op: Op,
    record: Value,
    name: Name,
    part: Value,
    index: (Option<Value>, Option<i64>),
) -> Result<()> {
    let (loc, member) = (ir.loc(op), member_named(ir, record, name, ir.loc(op))?);
    match (member.length, index) {
        (None, (None, None)) | (Some(_), (Some(_), None)) => {}
        (None, _) => bail!(loc, "expected no index for `{name}`, which is not an array"),
        (Some(length), (None, Some(at))) => {
            ensure!(
                (0..length).contains(&at),
                loc,
                "expected an index from 0 to {} for `{name}`, found {at}",
                length - 1
            )
        }
        (Some(_), _) => bail!(loc, "expected one index for the array `{name}`: a number or an `index` value"),
    }
    verify_types(ir, op, &format!("the field `{name}`"), &[part], &[member.reads_as()])
}

/// One field: `hls.field %header "gain"`, or `hls.field %bus "lanes"[%i]`. Outside an array it gives zero bits.
#[op("hls.field", pure, custom_syntax)]
pub struct Field {
    #[operand(is = RECORD)]
    record: Value,
    #[attr]
    name: Name,
    #[operand(type = Type::index())]
    position: Option<Value>,
    #[attr]
    element: Option<i64>,
    #[result]
    result: Value,
}

/// By hand, so that a misspelt name is reported before any use of the result.
impl CustomSyntax for Field {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (record, _) = parse_record(parser)?;
        let (loc, name) = (parser.loc(), parser.string()?);
        let ty = member_named(parser.ir(), record, name, loc)?.reads_as();
        let (mut position, mut element) = (None, None);
        if parser.eat("[") {
            match parser.peek() {
                Next::Value => position = Some(parser.operand()?),
                _ => element = Some(i64::parse(parser)?.to_attr()),
            }
            parser.expect("]")?;
        }
        let state = Field::state(parser.ir(), record, name, position, ty);
        Ok(OpState { attrs: state.attrs.with("element", element), ..state })
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").value(self.record(ir)).text(" ").parameter(&self.name(ir));
        if let Some(position) = self.position(ir) {
            printer.text("[").value(position).text("]");
        } else if let Some(element) = self.element(ir) {
            printer.text("[").parameter(&element).text("]");
        }
    }
}

/// The record with one field replaced: `hls.set_field %x, %bus "lanes"[%i]`. Outside an array nothing changes.
#[op("hls.set_field", pure, format = "$part, $record $name{[{$position}{$element}]}")]
pub struct SetField {
    #[operand]
    part: Value,
    #[operand(is = RECORD)]
    record: Value,
    #[attr]
    name: Name,
    #[operand(type = Type::index())]
    position: Option<Value>,
    #[attr]
    element: Option<i64>,
    #[result(type = record)]
    result: Value,
}

macro_rules! accesses {
    ($($op:ident $part:expr;)*) => {$(
        #[interface]
        impl Windowed for $op {
            fn window(&self, ir: &Body) -> Window {
                let (word, part): (_, fn($op, &Body) -> Option<Value>) = (self.record(ir), $part);
                let (member, start) = RecordType::of_value(ir, word).find(self.name(ir)).expect("a verified field");
                let (stride, count) = (member.element_width(), member.count() as u32);
                let offset = start + self.element(ir).unwrap_or(0) as u32 * stride;
                Window { word, part: part(*self, ir), offset, position: self.position(ir), stride, count }
            }
        }

        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                let part: fn($op, &Body) -> Option<Value> = $part;
                let (part, index) = (part(*self, ir).unwrap_or(self.result(ir)), (self.position(ir), self.element(ir)));
                verify_access(ir, self.op(), self.record(ir), self.name(ir), part, index)
            }
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                self.window(ir).evaluator(ir, self.result(ir))
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                self.window(ir).fold(ir, self.result(ir))
            }
        }
    )*};
}

accesses! {
    Field |_, _| None;
    SetField |op, ir| Some(op.part(ir));
}
