//! Storage, and access to single elements.

use super::writer::{Theirs, Writer, array_type, data_text, segments, static_text, type_text};
use crate::upstream::DYNAMIC;
use itertools::Itertools;
use terrace_dialects::Shaped;
use terrace_dialects::tir::{Alloc, BufferType, View, storage_of};
use terrace_ir::{Attr, Block, Expr, Name, Op, Result, Type, Value};

/// The static part of a list of sizes, in which each other entry stands for an operand.
fn static_list(exprs: &[Expr]) -> String {
    let entries = exprs.iter().map(|expr| expr.as_constant().unwrap_or(DYNAMIC)).join(", ");
    if exprs.is_empty() { "array<i64>".into() } else { format!("array<i64: {entries}>") }
}

impl<'c> Writer<'c> {
    /// An array, and the subscripts of an op that accesses it.
    pub(super) fn address(&mut self, op: Op, array: Value) -> Vec<Theirs<'c>> {
        [vec![self.get(array)], self.indices(&self.ir.index_field(op, "indices"))].concat()
    }

    /// `te.read` or `tir.load`.
    pub(super) fn element(&mut self, op: Op) -> Result<Theirs<'c>> {
        let (ir, operands) = (self.ir, self.ir.plain_operands(op));
        let (array, ty) = (operands[0], ir.ty(ir.results(op)[0]));
        let read = |this: &mut Self| {
            let address = this.address(op, array);
            this.value(
                if BufferType::is(ir.ty(array)) { "memref.load" } else { "tensor.extract" },
                &address,
                ty,
                &[],
            )
        };
        let Some(&otherwise) = operands.get(1) else { return Ok(read(self)) };
        let test = self.holds(None, &ir.guard_field(op, "guard"));
        let inside = self.region(&[], "scf.yield", |this, _| Ok(vec![read(this)]))?;
        let outside = self.region(&[], "scf.yield", |this, _| Ok(vec![this.get(otherwise)]))?;
        Ok(self.add("scf.if", &[test], &[ty.to_string()], &[], vec![inside, outside])[0])
    }

    pub(super) fn allocate(&mut self, ty: Type) -> Theirs<'c> {
        let sizes = self.open_sizes(&Shaped::of(ty).expect("it is a buffer").shape);
        self.value("memref.alloc", &sizes, type_text(ty), &[segments(&[sizes.len(), 0])])
    }

    /// Frees what a block allocates and does not hand on.
    pub(super) fn free_buffers(&mut self, block: Block, yielded: &[Value]) {
        let ir = self.ir;
        for buffer in ir.ops(block).filter_map(|op| ir.cast::<Alloc>(op)).map(|alloc| alloc.buffer(ir)) {
            if yielded.iter().all(|&value| storage_of(ir, value) != buffer) {
                self.statement("memref.dealloc", &[self.get(buffer)], &[]);
            }
        }
    }

    /// The elements from the start of a buffer on, under another shape.
    pub(super) fn reshaped(&mut self, buffer: Value, shape: &[Expr]) -> Theirs<'c> {
        let ir = self.ir;
        let views =
            std::iter::successors(ir.defined_by::<View>(buffer), |view| ir.defined_by(view.source(ir)));
        let offset = [views.map(|view| view.offset(ir)).sum::<Expr>()];
        let strides = terrace_dialects::dense_strides(shape);
        let layout = format!(
            ", strided<[{}], offset: {}>",
            strides.iter().map(static_text).join(", "),
            static_text(&offset[0])
        );
        let lists = [("static_offsets", &offset[..]), ("static_sizes", shape), ("static_strides", &strides)];
        let (mut operands, mut counts, mut attrs) =
            (vec![self.get(storage_of(ir, buffer))], vec![1], Vec::new());
        for (name, list) in lists {
            let open = list.iter().filter(|expr| expr.as_constant().is_none()).cloned().collect_vec();
            operands.extend(self.indices(&open));
            counts.push(open.len());
            attrs.push((name, static_list(list)));
        }
        attrs.push(segments(&counts));
        let ty = array_type("memref", shape, BufferType::of_value(ir, buffer).element, &layout);
        self.value("memref.reinterpret_cast", &operands, ty, &attrs)
    }

    fn global(&mut self, op: Op, data: Attr) -> Theirs<'c> {
        let (ir, ty) = (self.ir, type_text(self.ir.ty(self.ir.results(op)[0])));
        let mut name =
            format!("{}.data{}", ir.symbol_name(ir.root()).expect("a function has one"), op.index());
        while self.symbols.op(Name::new(&name)).is_some() {
            name.push('_');
        }
        let name = Attr::string(&name).to_string();
        let attrs = [
            ("sym_name", name.clone()),
            ("sym_visibility", "\"private\"".into()),
            ("constant", "unit".into()),
            ("type", ty.clone()),
            ("initial_value", data_text(data)),
        ];
        let inside = std::mem::replace(&mut self.block, self.module);
        self.statement("memref.global", &[], &attrs);
        self.block = inside;
        self.value("memref.get_global", &[], ty, &[("name", format!("@{name}"))])
    }

    pub(super) fn memory(&mut self, op: Op) -> Result<Vec<Theirs<'c>>> {
        let (ir, operands) = (self.ir, self.ir.operands(op));
        let (result, data) = (|| ir.results(op)[0], || ir.attr(op, "data").expect("a constant has data"));
        Ok(match ir.name(op).as_str() {
            "te.constant" => vec![self.value(
                "arith.constant",
                &[],
                type_text(ir.ty(result())),
                &[("value", data_text(data()))],
            )],
            "tir.constant" => vec![self.global(op, data())],
            "tir.alloc" => vec![self.allocate(ir.ty(result()))],
            "tir.view" => vec![self.reshaped(result(), &BufferType::of_value(ir, result()).shape)],
            "tir.store" => {
                let operands = [vec![self.get(operands[0])], self.address(op, operands[1])].concat();
                self.add("memref.store", &operands, &[], &[], Vec::new())
            }
            "tir.prefetch" => {
                let hints = [
                    ("isWrite", "false".into()),
                    ("localityHint", "3 : i32".into()),
                    ("isDataCache", "true".into()),
                ];
                let address = self.address(op, operands[0]);
                self.add("memref.prefetch", &address, &[], &hints, Vec::new())
            }
            _ => return self.refuse(op),
        })
    }
}
