//! Trying edits until none helps.

use crate::edits::{EDITS, Edit, numbers, shrink_numbers};
use crate::test::Test;
use itertools::Itertools;
use std::panic::{AssertUnwindSafe, catch_unwind};
use terrace_dialects::arith;
use terrace_ir::{Body, Op, PrintOptions, Source, print, verify};
use terrace_opt_driver::{Failure, parse_checked};
use terrace_parser::ParseOptions;

const OPTIONS: ParseOptions = ParseOptions { allow_unregistered: true };

/// The input may be one that makes any part of Terrace panic.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// A verified module. With `is_strict` it also passes the checks of accesses and claims.
fn read(text: &str, is_strict: bool) -> Option<Body> {
    let source = Source::new("candidate", text);
    let module = guarded(|| match is_strict {
        true => parse_checked(source, OPTIONS).ok(),
        false => terrace_parser::parse(source, OPTIONS).ok().filter(|module| verify(module).is_ok()),
    });
    source.forget();
    module
}

/// Offers runs of the items, from all of them down to each one alone.
fn in_runs<T>(items: &[T], mut offer: impl FnMut(&[T]) -> Result<(), Failure>) -> Result<(), Failure> {
    let lengths =
        std::iter::successors(Some(items.len().max(1)), |&length| (length > 1).then(|| length.div_ceil(4)));
    lengths.flat_map(|length| items.chunks(length)).try_for_each(&mut offer)
}

/// For a text that is not valid IR: removes lines.
pub(crate) fn reduce_lines(text: &str, test: &mut Test) -> Result<String, Failure> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    loop {
        let (count, mut kept) = (lines.len(), vec![true; lines.len()]);
        let keep = |kept: &[bool]| {
            lines.iter().zip(kept).filter(|(_, kept)| **kept).map(|(line, _)| *line).collect_vec()
        };
        let mut offer = |run: &[usize]| {
            let mut fewer = kept.clone();
            run.iter().for_each(|&line| fewer[line] = false);
            test.accepts(&keep(&fewer).concat())
                .map(|is_accepted| is_accepted.then(|| kept = fewer))
                .map(drop)
        };
        in_runs(&(0..count).rev().collect_vec(), &mut offer)?;
        // The two ends of a region can only go together.
        let mut open = Vec::new();
        for (position, line) in lines.iter().enumerate() {
            if let Some(start) = line.trim_start().starts_with('}').then(|| open.pop()).flatten() {
                offer(&(start..=position).collect_vec())?;
                offer(&[start, position])?;
            }
            open.extend(line.trim_end().ends_with('{').then_some(position));
        }
        lines = keep(&kept);
        if lines.len() == count {
            return Ok(lines.concat());
        }
    }
}

/// An op, with the isolated ops that lead to its body.
type Site = (Vec<Op>, Op);

/// Every op, last first, so that users go before what they use.
fn sites(ir: &Body, path: &[Op]) -> Vec<Site> {
    let with_nested = |op: Op| {
        let nested =
            ir.nested(op).map(|nested| terrace_ir::recurse(|| sites(nested, &[path, &[op]].concat())));
        std::iter::once((path.to_vec(), op)).chain(nested.into_iter().flatten())
    };
    ir.post_order(ir.root()).into_iter().rev().flat_map(with_nested).collect()
}

fn ops_and_operands(ir: &Body) -> [usize; 2] {
    let own = ir
        .pre_order(ir.root())
        .filter(|&op| !ir.is::<arith::Constant>(op))
        .map(|op| [1, ir.operands(op).len()]);
    let nested = ir.nested_bodies().map(|(_, nested)| terrace_ir::recurse(|| ops_and_operands(nested)));
    own.chain(nested).fold([0, 0], |sum, each| [sum[0] + each[0], sum[1] + each[1]])
}

/// Every edit that is kept lowers this, so the search ends.
type Cost = ([usize; 2], i128, usize);

fn cost(module: &Body, text: &str) -> Cost {
    (ops_and_operands(module), numbers(module).into_iter().map(i128::from).sum(), text.len())
}

struct Search<'a> {
    test: &'a mut Test,
    /// The comments that start the input, which may say how to run it.
    header: String,
    is_strict: bool,
    module: Body,
    text: String,
    cost: Cost,
}

/// `None` if the text is not valid IR, or if the test needs more of it than printing keeps.
pub(crate) fn reduce_ir(text: &str, test: &mut Test) -> Result<Option<String>, Failure> {
    std::panic::set_hook(Box::new(|_| {}));
    let is_strict = read(text, true).is_some();
    let header: String = text.split_inclusive('\n').take_while(|line| line.starts_with("//")).collect();
    let printed =
        read(text, is_strict).and_then(|m| guarded(|| Some((print(&m, PrintOptions::default()), m))));
    let Some((text, module)) = printed.map(|(text, module)| (header.clone() + &text, module)) else {
        return Ok(None);
    };
    if !test.accepts(&text)? {
        return Ok(None);
    }
    let mut search = Search { test, header, is_strict, cost: cost(&module, &text), module, text };
    loop {
        let before = search.cost;
        EDITS.iter().try_for_each(|&edit| search.edit_everywhere(edit))?;
        search.shrink_extents()?;
        if search.cost == before {
            return Ok(Some(search.text));
        }
    }
}

impl Search<'_> {
    /// Keeps the change if it leaves valid IR that is smaller and that the test accepts.
    fn offer(&mut self, change: impl FnOnce(&mut Body) -> bool) -> Result<bool, Failure> {
        let mut module = self.module.clone();
        let printed = guarded(|| {
            (change(&mut module) && verify(&module).is_ok()).then(|| print(&module, PrintOptions::default()))
        });
        let Some(text) = printed.map(|printed| self.header.clone() + &printed) else { return Ok(false) };
        let cost = cost(&module, &text);
        let is_better =
            cost < self.cost && read(&text, self.is_strict).is_some() && self.test.accepts(&text)?;
        if is_better {
            (self.module, self.text, self.cost) = (module, text, cost);
        }
        Ok(is_better)
    }

    fn edit_everywhere(&mut self, edit: Edit) -> Result<(), Failure> {
        let apply = |module: &mut Body, (path, op): &Site| {
            let ir = path.iter().try_fold(module, |ir, &stub| ir.nested_mut(stub));
            ir.is_some_and(|ir| !ir.is_erased(*op) && edit(ir, *op).is_some())
        };
        let (mut all, mut scratch) = (sites(&self.module, &[]), self.module.clone());
        // Runs are made of the ops that the edit applies to, but a large input is not copied for each op.
        if all.len() < 2000 {
            all.retain(|site| {
                let applies = guarded(|| Some(apply(&mut scratch, site))) != Some(false);
                applies.then(|| scratch = self.module.clone()).is_some()
            });
        }
        in_runs(&all, |run| {
            self.offer(|module| run.iter().filter(|site| apply(module, site)).count() > 0).map(drop)
        })
    }

    fn shrink_extents(&mut self) -> Result<(), Failure> {
        for from in numbers(&self.module).into_iter().sorted().rev().dedup() {
            let smaller = [1, 2, 3, from / 2, from - from / 8, from - 1]
                .into_iter()
                .filter(|to| (1..from).contains(to));
            for (to, reach) in smaller.dedup().cartesian_product([0, 1, 4]) {
                if self
                    .offer(|module| shrink_numbers(module, from..=from.saturating_add(reach), from - to))?
                {
                    break;
                }
            }
        }
        Ok(())
    }
}
