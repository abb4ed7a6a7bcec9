//! The printer. The custom form needs verified IR; the generic form prints anything.

mod builtin;
mod names;
mod show;

pub(crate) use builtin::{write_attr, write_list, write_string, write_symbol, write_type};

use crate::index::{Spelling, write_cond, write_expr};
use crate::syntax::Parameter;
use crate::{Attr, Block, Body, Cond, Expr, Loc, Name, Op, OpName, Region, Type, Value};
use builtin::{write_dict, write_signature};
use names::Names;
use rayon::prelude::*;
use std::fmt::Write;
use std::sync::LazyLock;

/// Room that is not used costs nothing, while growing would copy the text.
const LIKELY_BYTES_PER_OP: usize = 64;

/// How to print.
#[derive(Clone, Copy, Default, Debug)]
pub struct PrintOptions {
    /// Print every op in MLIR's generic form.
    pub generic: bool,
    /// Print the location of every op and block argument.
    pub locations: bool,
}

/// The text of a body, ending in a newline.
pub fn print(ir: &Body, options: PrintOptions) -> String {
    let mut text = String::new();
    let ops: usize = ir.nested_bodies().map(|(_, body)| body.op_capacity()).sum();
    _ = text.try_reserve(ops * LIKELY_BYTES_PER_OP);
    let text = Printer::render(ir, options, 0, None, text) + "\n";
    match ir.attr(ir.root(), OpName::FILE_METADATA).and_then(Attr::as_str) {
        Some(metadata) => text + "\n" + metadata + "\n",
        None => text,
    }
}

/// A line break and its indentation. That stops growing at a depth where no one reads it, or the
/// text of a nest would be quadratic in its depth.
fn margin(indent: usize) -> &'static str {
    const DEEPEST: usize = 64;
    static WIDEST: LazyLock<String> = LazyLock::new(|| format!("\n{}", "  ".repeat(DEEPEST)));
    &WIDEST[..1 + 2 * indent.min(DEEPEST)]
}

/// Writes the text of ops. Its methods chain.
pub struct Printer<'a> {
    ir: &'a Body,
    options: PrintOptions,
    names: Names<'a>,
    indent: usize,
    /// The op whose undeclared attributes were printed last.
    attrs_printed: Option<Op>,
    pub(crate) out: String,
}

impl<'a> Printer<'a> {
    /// Appends a body's text to `out`.
    fn render(
        ir: &Body,
        options: PrintOptions,
        indent: usize,
        outer: Option<&Names<'_>>,
        mut out: String,
    ) -> String {
        _ = out.try_reserve(ir.op_capacity() * LIKELY_BYTES_PER_OP);
        // In the generic form upstream cannot tell that an op is isolated until it has read it, so it
        // refuses a name that an enclosing body also has.
        let names = Names::assign(ir, options.generic, outer.filter(|_| options.generic));
        let mut printer = Printer { ir, options, names, indent, attrs_printed: None, out };
        printer.op(ir.root());
        printer.out
    }

    /// The body being printed.
    pub fn ir(&self) -> &'a Body {
        self.ir
    }

    /// Writes text as it is.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Writes `%name`.
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.names.write_value(value, &mut self.out);
        self
    }

    /// Writes values with commas between them.
    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |printer, &value| printer.value(value))
    }

    /// Writes a type.
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        write_type(ty, &mut self.out);
        self
    }

    /// Writes an attribute, a symbol, a string, a keyword or any other parameter.
    pub fn parameter(&mut self, parameter: &impl Parameter) -> &mut Self {
        parameter.print(&mut self.out);
        self
    }

    /// Writes an index expression.
    pub fn index(&mut self, expr: &Expr) -> &mut Self {
        write_expr(expr, &self.names, &mut self.out);
        self
    }

    /// Writes a condition.
    pub fn condition(&mut self, cond: &Cond) -> &mut Self {
        write_cond(cond, &self.names, &mut self.out);
        self
    }

    /// Writes `^label`.
    pub fn successor(&mut self, block: Block) -> &mut Self {
        _ = write!(self.out, "^bb{}", self.ir.block_position(block));
        self
    }

    /// Writes elements with commas between them.
    pub fn list<T>(
        &mut self,
        elements: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, element) in elements.into_iter().enumerate() {
            write(self.text(if position == 0 { "" } else { ", " }), element);
        }
        self
    }

    /// Writes ` loc(...)`, if locations are being printed.
    pub fn location(&mut self, loc: Loc) -> &mut Self {
        if self.options.locations {
            self.text(" loc(");
            if let Some(written) = loc.as_written() {
                self.text(&written);
            } else if let Some((source, range)) = loc.span() {
                let (line, column) = source.line_column(range.start);
                write_string(source.name().as_bytes(), &mut self.out);
                _ = write!(self.out, ":{line}:{column}");
            } else {
                self.text("unknown");
            }
            self.text(")");
        }
        self
    }

    /// Writes `prefix` and the attributes that the op does not declare, if there are any.
    pub fn undeclared_attrs(&mut self, op: Op, prefix: &str) {
        self.dictionary(op, prefix, &[]);
    }

    /// As [`Printer::undeclared_attrs`], for an op whose `declared` attributes have no syntax of their own.
    pub fn dictionary(&mut self, op: Op, prefix: &str, declared: &[&str]) {
        let name = self.ir.name(op);
        self.attrs_printed = Some(op);
        let is_undeclared = |key: Name| !name.declares(&key) && !OpName::is_reserved(&key);
        self.attrs_where(op, [prefix, ""], |key| is_undeclared(key) || declared.contains(&key.as_str()));
    }

    fn attrs_where(&mut self, op: Op, [prefix, suffix]: [&str; 2], keep: impl Fn(Name) -> bool) {
        let mut kept = self.ir.attrs(op).entries().iter().filter(|(key, _)| keep(*key)).peekable();
        if kept.peek().is_some() {
            write_dict(kept, &mut self.text(prefix).out);
            self.text(suffix);
        }
    }

    /// Writes a region whose entry arguments the op's own syntax has shown.
    pub fn region(&mut self, region: Region) -> &mut Self {
        self.blocks(region, false)
    }

    /// Writes the region that holds this block, as [`Printer::region`] does.
    pub fn block(&mut self, block: Block) -> &mut Self {
        self.region(self.ir.region_of(block).expect("a printed block is in a region"))
    }

    fn newline(&mut self, indent: usize) -> &mut Self {
        self.out.push_str(margin(indent));
        self
    }

    fn blocks(&mut self, region: Region, label_entry: bool) -> &mut Self {
        let (ir, attrs_printed) = (self.ir, self.attrs_printed);
        self.text("{");
        for (position, &block) in ir.blocks(region).iter().enumerate() {
            let arguments = ir.arguments(block);
            if position > 0 || (label_entry && (!arguments.is_empty() || ir.first_op(block).is_none())) {
                self.newline(self.indent).successor(block);
                if !arguments.is_empty() {
                    self.text("(").list(arguments, |p, &v| {
                        p.value(v).text(": ").ty(ir.ty(v)).location(ir.value_loc(v))
                    });
                    self.text(")");
                }
                self.text(":");
            }
            self.indent += 1;
            crate::recurse(|| self.ops(block));
            self.indent -= 1;
        }
        self.attrs_printed = attrs_printed;
        self.newline(self.indent).text("}")
    }

    fn ops(&mut self, block: Block) {
        let (ir, options, indent) = (self.ir, self.options, self.indent);
        let mut ops = ir.ops(block).peekable();
        while ops.peek().is_some() {
            // A bounded run of functions at a time, so that their texts are not all held twice.
            let run = std::iter::from_fn(|| ops.next_if(|&op| ir.nested(op).is_some()));
            let bodies: Vec<_> = run.take(256).filter_map(|op| ir.nested(op)).collect();
            let render = |body, out| Printer::render(body, options, indent, Some(&self.names), out);
            if Body::worth_threads(&bodies) {
                let texts: Vec<_> =
                    bodies.par_iter().map(|body| render(body, margin(indent).into())).collect();
                self.out.extend(texts);
            } else {
                for body in bodies {
                    self.out = render(body, std::mem::take(&mut self.out) + margin(indent));
                }
            }
            if let Some(op) = ops.next_if(|&op| ir.nested(op).is_none()) {
                self.newline(indent).op(op);
            }
        }
    }

    fn op(&mut self, op: Op) {
        let name = self.ir.name(op);
        if !self.ir.results(op).is_empty() {
            self.names.write_results(self.ir.results(op), &mut self.out);
            self.text(" = ");
        }
        if self.options.generic || !name.has_custom_form() {
            self.generic(op);
        } else {
            self.text(self.short_name(op));
            name.print_custom(op, self);
            if self.attrs_printed != Some(op) && !self.ir.attrs(op).is_empty() {
                self.undeclared_attrs(op, " ");
            }
        }
        self.location(self.ir.loc(op));
    }

    /// As in MLIR, an op drops the builtin dialect's name, and directly inside an isolated op
    /// that op's dialect's.
    fn short_name(&self, op: Op) -> &'static str {
        let name = self.ir.name(op).as_str();
        let in_root =
            self.ir.parent(op) == Some(self.ir.root()) && self.ir.name(self.ir.root()).dialect() == "func";
        let in_func = || name.strip_prefix("func.").filter(|_| in_root);
        name.strip_prefix("builtin.module").map(|_| "module").or_else(in_func).unwrap_or(name)
    }

    fn generic(&mut self, op: Op) {
        let (ir, name) = (self.ir, self.ir.name(op));
        write_string(name.as_str().as_bytes(), &mut self.out);
        self.text("(").values(ir.operands(op)).text(")");
        if !ir.successors(op).is_empty() {
            self.text("[").list(ir.successors(op), |p, &block| p.successor(block)).text("]");
        }
        match ir.attr(op, OpName::PROPERTIES) {
            Some(properties) => _ = self.text(" <").parameter(&properties).text(">"),
            None => self.attrs_where(op, [" <", ">"], |key| name.declares(&key)),
        }
        if !ir.regions(op).is_empty() {
            self.text(" (").list(ir.regions(op), |p, &region| p.blocks(region, true)).text(")");
        }
        self.undeclared_attrs(op, " ");
        write_signature(&ir.types(ir.operands(op)), &ir.types(ir.results(op)), &mut self.text(" : ").out);
    }
}
