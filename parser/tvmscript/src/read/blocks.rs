//! `T.block`, with its axes, its guard and its init.

use super::Reader;
use super::loops::Range;
use crate::dtype::DType;
use crate::eval::Arguments;
use crate::object::{Item, Object};
use crate::python::Statement;
use crate::term::{Kind, Term};
use terrace_dialects::tir::{Axis, AxisKind, Block, For, If, Init, Store};
use terrace_ir::{
    Body, Builder, Cond, Expr, Loc, Name, Place, Result, Traits, Type, Value, bail, ensure, error,
};

impl Reader<'_> {
    pub(super) fn block(&mut self, arguments: Arguments, body: &[Statement]) -> Result<()> {
        let loc = arguments.loc;
        let ([], [name, _]) = arguments.bind([], ["name", "no_realize"])?;
        let name = name.map(|name| name.text()).transpose()?.filter(|name| !name.is_empty());
        let block = self.open_block(name.unwrap_or("block".into()), loc)?;
        let outer = std::mem::take(&mut self.alignments);
        self.body(body)?;
        for request in std::mem::replace(&mut self.alignments, outer) {
            self.align(block, &request)?;
        }
        dissolve_if_bare(&mut self.out.ir, block);
        Ok(())
    }

    /// Goes on inside a new block, whose name no other has.
    pub(super) fn open_block(&mut self, wish: Name, loc: Loc) -> Result<Block> {
        let mut name = wish;
        while self.block_names.contains_key(&name) {
            let count = self.block_names.entry(wish).or_default();
            *count += 1;
            name = format!("{wish}_{count}").into();
        }
        self.block_names.insert(name, 0);
        let block = Block::empty(&mut self.out.statement(loc), name, &[], &[]);
        self.enter(block.body(&self.out.ir), loc)?;
        self.context.block = Some(block);
        Ok(block)
    }

    fn current_block(&self, arguments: &Arguments) -> Result<Block> {
        let fault = || error!(arguments.loc, "expected `{}` directly inside a `T.block`", arguments.callee);
        self.context.block.ok_or_else(fault)
    }

    /// Runs `emit` just outside the block, where its bindings and its guard belong.
    fn outside<T>(&mut self, block: Block, emit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inside = self.out.move_to(Place::Before(block.op()));
        let emitted = emit(self);
        self.out.move_to(inside);
        emitted
    }

    /// `T.axis.spatial` and the others.
    pub(super) fn axis(&mut self, name: &str, mut arguments: Arguments) -> Result<Object> {
        let (block, loc) = (self.current_block(&arguments)?, arguments.loc);
        arguments.keyword("dtype");
        if name != "remap" {
            let [domain, binding] = arguments.exactly(["dom", "binding"])?;
            let (kind, range) = (axis_kind(name, loc)?, Range::of(&domain)?);
            binding.scalar()?;
            let binding = binding.integer()?;
            let dtype = if binding.dtype.bits() > 32 { DType::I64 } else { range.dtype() };
            let (start, binding) = self.outside(block, |reader| {
                Ok((reader.out.index(&range.start)?, reader.out.index(&binding)?))
            })?;
            return self.add_axis(block, kind, [start, binding], dtype, loc).map(Object::Term);
        }
        let [kinds, bindings] = arguments.exactly(["kinds", "bindings"])?;
        let (letters, bindings) = (kinds.text()?, bindings.elements());
        let (expected, found) = (letters.chars().count(), bindings.len());
        ensure!(expected == found, loc, "expected {expected} variables for {letters:?}, found {found}");
        let mut axes = Vec::new();
        for (letter, binding) in letters.chars().zip(&bindings) {
            let (term, ir) = (binding.term()?, &self.out.ir);
            let Kind::Index(index) = &term.kind else {
                return Err(binding.expected("the variable of a loop"));
            };
            let each = index.as_var().and_then(|variable| For::of_variable(ir, variable));
            let (kind, start) = (axis_kind(&letter.to_string(), kinds.loc)?, each.map(|each| each.lower(ir)));
            axes.push(Object::Term(self.add_axis(
                block,
                kind,
                [start.unwrap_or_default(), index.clone()],
                term.dtype,
                loc,
            )?));
        }
        Ok(if axes.len() == 1 { axes.remove(0) } else { Object::list(axes) })
    }

    pub(super) fn add_axis(
        &mut self,
        block: Block,
        kind: AxisKind,
        [start, binding]: [Expr; 2],
        dtype: DType,
        loc: Loc,
    ) -> Result<Term> {
        let ir = &mut self.out.ir;
        let (binding, mut axes) = (in_outer_terms(ir, block, &binding, loc)?, block.axes(ir));
        let position = axes.partition_point(|axis| axis.kind <= kind);
        let variable = ir.insert_argument(block.body(ir), position, Type::index(), loc);
        axes.insert(position, Axis { kind, variable, binding });
        block.set_axes(ir, &axes);
        if kind == AxisKind::Reduce {
            self.pending.starts.insert(variable, start);
        }
        Ok(Term::leaf(Kind::Index(variable.into()), dtype, loc))
    }

    /// `T.where`
    pub(super) fn predicate(&mut self, arguments: Arguments) -> Result<()> {
        let block = self.current_block(&arguments)?;
        self.restrict(block, &arguments.exactly(["predicate"])?[0])
    }

    pub(super) fn restrict(&mut self, block: Block, test: &Item) -> Result<()> {
        let term = test.scalar()?.cast(DType::BOOL)?;
        let guard = self.outside(block, |reader| reader.out.guard(&term))?;
        let (ir, mut conditions) = (&mut self.out.ir, Vec::new());
        for Cond { expr, relation } in block.guard(ir).into_iter().chain(guard.conditions) {
            conditions.push(Cond::new(in_outer_terms(ir, block, &expr, test.loc)?, relation));
        }
        block.set_guard(ir, &conditions);
        if guard.rest.is_some() {
            let then = ir.new_block(&[]);
            If::build(&mut Builder::before(ir, block), guard.rest, &[], then, None, &[]);
            ir.insert(block.op(), Place::End(then));
        }
        Ok(())
    }

    pub(super) fn init(&mut self, arguments: Arguments, body: &[Statement]) -> Result<()> {
        let (block, loc) = (self.current_block(&arguments)?, arguments.loc);
        arguments.exactly([])?;
        let ir = &mut self.out.ir;
        ensure!(
            ir.ops(block.body(ir)).all(|op| !ir.is::<Init>(op)),
            loc,
            "expected one `T.init` in a block, found two"
        );
        let inside = ir.new_block(&[]);
        self.pending.inits.push(Init::build(&mut self.out.statement(loc), inside));
        self.body_in(inside, body, loc)
    }
}

fn axis_kind(name: &str, loc: Loc) -> Result<AxisKind> {
    Ok(match name {
        "spatial" | "S" => AxisKind::Spatial,
        "reduce" | "R" => AxisKind::Reduce,
        "scan" | "opaque" => AxisKind::Ordered,
        _ => bail!(loc, "expected a spatial (S), reduce (R), scan or opaque axis, found `{name}`"),
    })
}

/// An index without the block's own axes.
fn in_outer_terms(ir: &Body, block: Block, index: &Expr, loc: Loc) -> Result<Expr> {
    let axes = block.axes(ir);
    let binding =
        |value: Value| axes.iter().find(|axis| axis.variable == value).map(|axis| axis.binding.clone());
    let index = index.substitute(binding);
    let is_outer = index.vars().into_iter().all(|value| !ir.is_defined_inside(value, block.op()));
    ensure!(is_outer, loc, "expected only what is defined outside the block here");
    Ok(index)
}

/// A block without axes that holds more than stores, such as the root, only groups statements. The
/// automatic schedules take nests that stand alone.
fn dissolve_if_bare(ir: &mut Body, block: Block) {
    let (body, guard) = (block.body(ir), block.guard(ir));
    let is_simple = |op| {
        ir.is::<Store>(op)
            || ir.has(op, Traits::PURE)
            || !ir.results(op).is_empty() && !ir.effects(op).allocates
    };
    let is_stage = ir.ops(body).all(is_simple) && ir.ops(body).any(|op| ir.is::<Store>(op));
    if !block.variables(ir).is_empty() || is_stage {
        return;
    }
    let place = match guard.is_empty() {
        true => Place::Before(block.op()),
        false => Place::End(If::guarded(&mut Builder::before(ir, block), &guard).then(ir)),
    };
    ir.move_ops(body, place);
    ir.erase(block);
}
