//! Building upstream's ops, and the choice of a rule for each of ours.

use crate::upstream::Session;
use itertools::Itertools;
use melior::ir::operation::OperationBuilder;
use melior::ir::{Attribute, Block, BlockLike, BlockRef, Identifier, Region, RegionLike, ValueLike};
use terrace_dialects::tir::BufferType;
use terrace_dialects::{Shaped, reads_as};
use terrace_ir::{
    Attr, AttrKind, Body, Datum, Dense, Expr, Loc, Map, Name, Op, Result, Symbols, Type, TypeKind, Value,
    bail, error,
};

/// One of upstream's values.
pub(super) type Theirs<'c> = melior::ir::Value<'c, 'c>;
/// The name of an attribute, and its text.
pub(super) type Named<'a> = (&'a str, String);

/// Writes one function. Types and attributes go to upstream as text.
pub(super) struct Writer<'c> {
    session: &'c Session,
    pub(super) symbols: &'c Symbols<'c>,
    pub(super) ir: &'c Body,
    pub(super) module: BlockRef<'c, 'c>,
    /// New ops go at the end of this block.
    pub(super) block: BlockRef<'c, 'c>,
    pub(super) loc: Loc,
    pub(super) values: Map<Value, Theirs<'c>>,
    pub(super) extents: Map<Name, Theirs<'c>>,
}

/// An array type such as `tensor<?x4xi8>`. Elements lose their sign, which upstream's ops carry too.
pub(super) fn array_type(kind: &str, shape: &[Expr], element: Type, layout: &str) -> String {
    let sizes = shape.iter().map(|extent| format!("{}x", static_text(extent))).join("");
    format!("{kind}<{sizes}{}{layout}>", reads_as(element).unwrap_or(element))
}

pub(super) fn static_text(extent: &Expr) -> String {
    extent.as_constant().map_or("?".into(), |size| size.to_string())
}

pub(super) fn type_text(ty: Type) -> String {
    let kind = if BufferType::is(ty) { "memref" } else { "tensor" };
    Shaped::of(ty)
        .map_or_else(|| ty.to_string(), |shaped| array_type(kind, &shaped.shape, shaped.element, ""))
}

/// Constant data with signless elements.
pub(super) fn data_text(data: Attr) -> String {
    let AttrKind::Dense(dense) = data.kind() else { return data.to_string() };
    let ty = dense.ty().with_scalar(reads_as(dense.ty().scalar()).expect("data is of numbers"));
    Attr::new(AttrKind::Dense(Dense::from_bytes(ty, dense.bytes().to_vec()))).to_string()
}

pub(super) fn segments(sizes: &[usize]) -> Named<'static> {
    ("operandSegmentSizes", format!("array<i32: {}>", sizes.iter().join(", ")))
}

impl<'c> Writer<'c> {
    pub(super) fn new(
        session: &'c Session,
        symbols: &'c Symbols<'c>,
        ir: &'c Body,
        module: BlockRef<'c, 'c>,
    ) -> Self {
        let (loc, values, extents) = (ir.loc(ir.root()), Map::default(), Map::default());
        Writer { session, symbols, ir, module, block: module, loc, values, extents }
    }

    fn parse_type(&self, text: &str) -> melior::ir::Type<'c> {
        melior::ir::Type::parse(&self.session.context, text).unwrap_or_else(|| panic!("`{text}` was checked"))
    }

    /// Refuses a type that upstream has nothing like.
    pub(super) fn check_type(&self, ty: Type) -> Result<()> {
        let held = Shaped::of(ty).map_or(ty.scalar(), |shaped| shaped.element);
        if held.bit_width().is_none() || matches!(ty.kind(), TypeKind::Tensor { .. }) {
            bail!(
                self.loc,
                "cannot export a value of type {ty}: expected numbers, vectors, tensors or buffers"
            );
        }
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        operands: &[Theirs<'c>],
        results: &[String],
        attrs: &[Named<'_>],
        regions: Vec<Region<'c>>,
    ) -> Vec<Theirs<'c>> {
        let context = &self.session.context;
        let types: Vec<_> = results.iter().map(|text| self.parse_type(text)).collect();
        let parse = |(name, text): &Named<'_>| {
            let attr =
                Attribute::parse(context, text).unwrap_or_else(|| panic!("upstream can read `{text}`"));
            (Identifier::new(context, name), attr)
        };
        let builder = OperationBuilder::new(name, self.session.location(self.loc));
        let builder = builder.add_operands(operands).add_results(&types).add_regions_vec(regions);
        let op = builder
            .add_attributes(&attrs.iter().map(parse).collect_vec())
            .build()
            .expect("nothing is inferred");
        let op = self.block.append_operation(op);
        (0..types.len()).map(|at| op.result(at).expect("it has that many").into()).collect()
    }

    /// An op of one result and no regions.
    pub(super) fn value(
        &mut self,
        name: &str,
        operands: &[Theirs<'c>],
        ty: impl ToString,
        attrs: &[Named<'_>],
    ) -> Theirs<'c> {
        self.add(name, operands, &[ty.to_string()], attrs, Vec::new())[0]
    }

    /// An op of no results and no regions.
    pub(super) fn statement(&mut self, name: &str, operands: &[Theirs<'c>], attrs: &[Named<'_>]) {
        self.add(name, operands, &[], attrs, Vec::new());
    }

    /// An op whose result has the type of its last operand.
    pub(super) fn calculate(&mut self, name: &str, operands: &[Theirs<'c>]) -> Theirs<'c> {
        self.value(name, operands, operands[operands.len() - 1].r#type(), &[])
    }

    pub(super) fn constant(&mut self, datum: &Datum, ty: Type) -> Theirs<'c> {
        let attr = Attr::from_datum(datum, ty).expect("the type is of numbers");
        self.value("arith.constant", &[], ty, &[("value", attr.to_string())])
    }

    /// A region of one block, which ends with a `terminator` of the values that `build` gives.
    pub(super) fn region(
        &mut self,
        arguments: &[String],
        terminator: &str,
        build: impl FnOnce(&mut Self, &[Theirs<'c>]) -> Result<Vec<Theirs<'c>>>,
    ) -> Result<Region<'c>> {
        let (region, location) = (Region::new(), self.session.location(self.loc));
        let block = region.append_block(Block::new(
            &arguments.iter().map(|ty| (self.parse_type(ty), location)).collect_vec(),
        ));
        let arguments: Vec<_> =
            (0..arguments.len()).map(|at| block.argument(at).expect("it has that many").into()).collect();
        let outside = (std::mem::replace(&mut self.block, block), self.loc);
        let built = build(self, &arguments).map(|values| self.statement(terminator, &values, &[]));
        (self.block, self.loc) = outside;
        built.map(|()| region)
    }

    pub(super) fn get(&self, value: Value) -> Theirs<'c> {
        self.values[&value]
    }

    pub(super) fn get_all(&self, values: &[Value]) -> Vec<Theirs<'c>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub(super) fn bind(&mut self, ours: &[Value], theirs: &[Theirs<'c>]) {
        self.values.extend(ours.iter().copied().zip(theirs.iter().copied()));
    }

    pub(super) fn types_of(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| type_text(self.ir.ty(value))).collect()
    }

    /// Writes the ops of a block but those that `is_done` accepts, and returns what its terminator takes.
    pub(super) fn ops_but(
        &mut self,
        block: terrace_ir::Block,
        is_done: impl Fn(Op) -> bool,
    ) -> Result<Vec<Theirs<'c>>> {
        let (ir, mut yielded) = (self.ir, &[][..]);
        for op in ir.ops(block).filter(|&op| !is_done(op)) {
            self.loc = ir.loc(op);
            if ir.has(op, terrace_ir::Traits::TERMINATOR) && ir.successors(op).is_empty() {
                yielded = ir.operands(op);
            } else {
                let results = terrace_ir::recurse(|| self.op(op))?;
                self.bind(ir.results(op), &results);
            }
        }
        self.free_buffers(block, yielded);
        Ok(self.get_all(yielded))
    }

    pub(super) fn ops(&mut self, block: terrace_ir::Block) -> Result<Vec<Theirs<'c>>> {
        self.ops_but(block, |_| false)
    }

    pub(super) fn refuse<T>(&self, op: Op) -> Result<T> {
        let name = self.ir.name(op);
        let fault = error!(self.loc, "cannot export `{name}`");
        Err(match name.dialect() {
            "simt" | "rt" => {
                fault.with_note(Loc::UNKNOWN, "export the program before it is lowered this far")
            }
            "hls" => fault
                .with_note(Loc::UNKNOWN, "`terrace-opt --drop-hardware` removes directives, but not streams"),
            _ => fault,
        })
    }

    fn op(&mut self, op: Op) -> Result<Vec<Theirs<'c>>> {
        let (ir, name) = (self.ir, self.ir.name(op));
        if !["arith", "math", "func", "te", "tir"].contains(&name.dialect()) || name.def().is_none() {
            return self.refuse(op);
        }
        ir.results(op).iter().try_for_each(|&result| self.check_type(ir.ty(result)))?;
        let one = |value: Result<Theirs<'c>>| value.map(|value| vec![value]);
        match name.as_str() {
            "func.call" | "te.call" | "tir.call" => self.call(op),
            "te.compute" => self.compute(ir.cast(op).expect("it is one")),
            "te.scan" => self.scan(ir.cast(op).expect("it is one")),
            "te.read" | "tir.load" => one(self.element(op)),
            "tir.for" | "tir.if" | "tir.while" | "tir.assert" => self.control(op),
            "tir.index" => Ok(vec![self.index(&ir.index_field(op, "expr")[0])]),
            "tir.holds" => Ok(vec![self.holds(None, &ir.guard_field(op, "conditions"))]),
            "tir.vload" | "tir.vstore" | "tir.gather" | "tir.scatter" => Ok(self.vector_access(op)),
            "tir.broadcast" | "tir.ramp" | "tir.extract" | "tir.pack" | "tir.shuffle" | "tir.reduce" => {
                Ok(vec![self.vector(op)])
            }
            _ if ["arith", "math"].contains(&name.dialect()) => Ok(self.arithmetic(op)),
            _ => self.memory(op),
        }
    }

    /// The same op. Its promise not to overflow is left out, since we wrap where upstream would give poison.
    fn arithmetic(&mut self, op: Op) -> Vec<Theirs<'c>> {
        let (ir, name) = (self.ir, self.ir.name(op));
        let kept =
            ir.attrs(op).entries().iter().filter(|(key, _)| name.declares(key) && *key != "overflowFlags");
        let attrs = kept.map(|(key, attr)| (key.as_str(), attr.to_string())).collect_vec();
        let operands = self.get_all(ir.operands(op));
        self.add(name.as_str(), &operands, &self.types_of(ir.results(op)), &attrs, Vec::new())
    }
}
