//! `T.launch_thread`, and reductions across threads.

use super::Reader;
use super::loops::Range;
use crate::buffer::{Buffer, buffer_type};
use crate::dtype::DType;
use crate::eval::{Arguments, variable};
use crate::object::{Item, Object};
use crate::operator::Operator;
use crate::term::{Kind, Term};
use itertools::Itertools;
use terrace_analysis::thread_axis;
use terrace_dialects::tir::{Alloc, AxisKind, For, LoopKind, Scope};
use terrace_dialects::{Combiner, arith, tir};
use terrace_ir::{Expr, Loc, Name, Result, Value, bail, ensure, error};

pub(super) fn thread_kind(tag: &Item) -> Result<LoopKind> {
    Ok(match tag.text()?.as_str() {
        "blockIdx.x" => LoopKind::BlockX,
        "blockIdx.y" => LoopKind::BlockY,
        "blockIdx.z" => LoopKind::BlockZ,
        "threadIdx.x" => LoopKind::ThreadX,
        "threadIdx.y" => LoopKind::ThreadY,
        "threadIdx.z" => LoopKind::ThreadZ,
        "vthread" | "vthread.x" | "vthread.y" | "vthread.z" | "cthread" => LoopKind::VirtualThread,
        _ => return Err(tag.expected("blockIdx, threadIdx or vthread, with .x, .y or .z")),
    })
}

impl Reader<'_> {
    pub(super) fn thread(&mut self, name: &str, mut arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        arguments.keyword("dtype");
        match name {
            "env_thread" => thread_kind(&arguments.exactly(["thread_tag"])?[0]).map(Object::Thread),
            "iter_var" => {
                let [variable, _, _, tag] = arguments.exactly(["v", "dom", "iter_type", "thread_tag"])?;
                if let (Ok((name, _)), Ok(kind)) = (variable.variable(), thread_kind(&tag)) {
                    self.threads.insert(name, kind);
                }
                Ok(variable.object)
            }
            _ => {
                let [thread, extent] = arguments.exactly(["thread", "extent"])?;
                self.launch(&thread, &extent, loc).map(Object::Term)
            }
        }
    }

    /// Goes on inside a loop that is bound to the thread.
    pub(super) fn launch(&mut self, thread: &Item, extent: &Item, loc: Loc) -> Result<Term> {
        let name = thread.variable().ok().map(|(name, _)| name);
        let kind =
            name.and_then(|name| self.threads.get(&name).copied()).map_or_else(|| thread_kind(thread), Ok)?;
        let (each, counter) = self.open_loop(&Range::new(None, extent, kind)?, loc)?;
        if let Some(name) = name {
            self.out.ir.set_value_name(each.variable(&self.out.ir), name);
            self.give_value(name, &counter)?;
        }
        Ok(counter)
    }

    /// `T.comm_reducer(lambda x, y: x + y, [T.float32(0)])`
    pub(super) fn reducer(&mut self, arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        let [combine, identities] = arguments.exactly(["combiner", "identity"])?;
        let Object::Macro(definition, scope) = &combine.object else {
            return Err(combine.expected("a lambda"));
        };
        let types =
            identities.elements().iter().map(|it| Ok(it.scalar()?.dtype)).collect::<Result<Vec<_>>>()?;
        let name = |position: usize| Name::from(format!("operand {position}"));
        let operands = types.iter().chain(&types).enumerate();
        let positional =
            operands.map(|(at, &dtype)| Object::Term(variable(name(at), dtype, loc)).at(loc)).collect();
        let arguments = Arguments { callee: definition.name, loc, positional, keywords: Vec::new() };
        let results = self.expand(definition, *scope, arguments)?.at(loc).elements();
        let combiner = |(position, result): (usize, &Item)| {
            let term = result.term().ok()?;
            let Kind::Binary(operator, a, b) = &term.kind else { return None };
            let is = |term: &Term, at| matches!(term.kind, Kind::Variable(found) if found == name(at));
            let (own, other) = (position, position + types.len());
            (is(a, own) && is(b, other) || is(a, other) && is(b, own))
                .then(|| named_combiner(*operator, a.dtype))?
        };
        let combiners = results.iter().enumerate().map(combiner).collect::<Option<_>>();
        let fault = || {
            error!(
                combine.loc,
                "cannot import this reducer: expected a sum, product, min, max, and, or or xor of each value"
            )
        };
        combiners.map(Object::Reducer).ok_or_else(fault)
    }

    /// `T.tvm_thread_allreduce(count, values..., test, results..., threads...)`. The threads add into one
    /// shared element for each of their rows, which all of them then read.
    pub(super) fn reduce_across_threads(&mut self, mut arguments: Arguments) -> Result<()> {
        let loc = arguments.loc;
        arguments.keyword("dtype");
        let (items, combiners) = (arguments.all()?, self.context.reducer.clone());
        let Some(combiners) = combiners else {
            bail!(loc, "expected a `reduce_scope` around this reduction")
        };
        let count = combiners.len();
        ensure!(
            items.len() > 2 * count + 2,
            loc,
            "expected {count} values, a test, as many results, and the threads"
        );
        let mut across = Vec::new();
        for thread in &items[2 * count + 2..] {
            across.extend(self.out.index(&thread.integer()?)?.vars());
        }
        let ir = &self.out.ir;
        let holder = ir.owner(ir.resolve(self.out.place()).0).expect("it is in a function");
        let around = std::iter::once(holder).chain(ir.ancestors(holder)).filter_map(|op| ir.cast::<For>(op));
        let threads = around.filter(|each| thread_axis(each.kind(ir)).is_some()).collect_vec();
        let (reduced, rows): (Vec<For>, Vec<For>) =
            threads.into_iter().rev().partition(|each| across.contains(&each.variable(ir)));
        ensure!(
            reduced.len() == across.len(),
            loc,
            "expected the variables of thread loops to reduce across"
        );
        for (position, &combiner) in combiners.iter().enumerate() {
            let (value, result) = (items[1 + position].scalar()?, &items[count + 2 + position]);
            let total = self.reduce_one(combiner, &value, &items[count + 1], [&rows, &reduced], loc)?;
            match &result.term().ok().as_ref().map(|term| &term.kind) {
                Some(Kind::Load(buffer, at)) => self.store(buffer, at, &total, loc)?,
                _ => self.store(&self.buffer(result)?, &[Term::index(0, loc)], &total, loc)?,
            }
        }
        Ok(())
    }

    fn reduce_one(
        &mut self,
        combiner: Combiner,
        value: &Term,
        test: &Item,
        [rows, reduced]: [&[For]; 2],
        loc: Loc,
    ) -> Result<Item> {
        let (ir, dtype) = (&self.out.ir, value.dtype);
        ensure!(
            combiner.op_name(dtype.scalar()).is_some(),
            loc,
            "expected a value of the reducer's type, found {dtype}"
        );
        let shape = rows.iter().map(|each| each.upper(ir)).collect_vec();
        let [rows, reduced] =
            [rows, reduced].map(|loops| loops.iter().map(|each| each.variable(ir)).collect_vec());
        let row = rows.iter().map(|&variable| Expr::from(variable)).collect_vec();
        let builder = &mut self.out.statement(loc);
        let total = Alloc::emit(builder, buffer_type(&shape, dtype, Scope::Shared).into());
        builder.named(total, "total");
        let start = arith::constant(builder, &combiner.start(dtype.scalar()), dtype.scalar());
        tir::Store::build(builder, start, total, &row);
        self.nested(|reader| {
            let block = reader.open_block("allreduce".into(), loc)?;
            let mut axis = |kind, variable: &Value| {
                reader.add_axis(block, kind, [0.into(), (*variable).into()], DType::I64, loc)
            };
            let at =
                rows.iter().map(|variable| axis(AxisKind::Spatial, variable)).collect::<Result<Vec<_>>>()?;
            reduced.iter().try_for_each(|variable| axis(AxisKind::Reduce, variable).map(drop))?;
            reader.restrict(block, test)?;
            let at = at.iter().map(|index| reader.out.index(index)).collect::<Result<Vec<_>>>()?;
            let term = reader.out.value(value)?;
            let builder = &mut reader.out.statement(loc);
            let so_far = tir::Load::at(builder, total, &at);
            let combined = combiner.emit(builder, so_far, term);
            tir::Store::build(builder, combined, total, &at);
            Ok(())
        })?;
        let at = row.iter().map(|index| Term::index(index, loc)).collect();
        Ok(Object::Term(Term::new(Kind::Load(Buffer::whole(total, dtype, shape), at), dtype, loc)?).at(loc))
    }
}

fn named_combiner(operator: Operator, dtype: DType) -> Option<Combiner> {
    let is_unsigned = !dtype.is_float() && !dtype.is_signed();
    Some(match operator {
        Operator::Add => Combiner::Sum,
        Operator::Mul => Combiner::Product,
        Operator::Min if is_unsigned => Combiner::UMin,
        Operator::Max if is_unsigned => Combiner::UMax,
        Operator::Min => Combiner::Min,
        Operator::Max => Combiner::Max,
        Operator::And | Operator::BitAnd => Combiner::And,
        Operator::Or | Operator::BitOr => Combiner::Or,
        Operator::BitXor => Combiner::Xor,
        _ => return None,
    })
}
