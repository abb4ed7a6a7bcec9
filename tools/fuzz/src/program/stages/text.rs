//! Writing a planned stage, with a random body.

use super::plans::{Plan, Read, axes};
use super::{Array, Element, Graph, Writer};
use crate::program::scalars::Scalar;
use itertools::Itertools;
use terrace_ir::Expr;

fn axis_list(stem: &str, shape: &[Expr]) -> String {
    let entries = axes(stem, shape.len()).into_iter().zip(shape);
    format!("[{}]", entries.map(|(name, size)| format!("{name} : {size}")).join(", "))
}

impl Graph<'_, '_> {
    pub(super) fn emit(&mut self, plan: Plan, elements: &[Element]) {
        self.read.extend(plan.reads.iter().map(|read| read.tensor.name.clone()));
        let results: Vec<_> = elements
            .iter()
            .map(|&element| Array { name: self.w.fresh("t"), shape: plan.shape.clone(), element })
            .collect();
        let (w, first) = (&mut *self.w, &results[0]);
        let is_custom = plan.kind == "reduce" && (results.len() > 1 || w.dice.percent(25));
        let how = match plan.kind {
            "scan" => " as %done".into(),
            "reduce" if is_custom => {
                let starts = results.iter().map(|result| w.constant(result.element)).join(", ");
                format!(" reduce {} init({starts})", axis_list("k", &plan.reduced))
            }
            "reduce" => {
                let usual = w.dice.one_of(["sum", "sum", "sum", "max", "min", "product"]);
                let integer = w.dice.one_of([usual, usual, usual, "umin", "umax", "and", "or", "xor"]);
                let is_unsigned =
                    matches!(first.element, Element::Unsigned(_)) && ["min", "max"].contains(&integer);
                let sign = if is_unsigned { "u" } else { "" };
                format!(" {sign}{} {}", first.element.either(usual, integer), axis_list("k", &plan.reduced))
            }
            "contract" => format!(" sum {}", axis_list("k", &plan.reduced)),
            _ => String::new(),
        };
        w.open(format!(
            "{} = te.{} \"{}{}\" {}{how} : {}",
            results.iter().map(|result| &result.name).join(", "),
            if plan.kind == "scan" { "scan" } else { "compute" },
            plan.kind,
            self.made.len(),
            axis_list("i", &plan.shape),
            results.iter().map(|result| result.element).join(", "),
        ));
        let operands = operands(w, &plan, first);
        let variables = [axes("i", plan.shape.len()), axes("k", plan.reduced.len())].concat();
        let mut value = |element: Element| match &operands[..] {
            [a, b] if plan.kind == "contract" => {
                let (a, b) = (w.convert(a, element), w.convert(b, element));
                w.binary(element.either("mulf", "muli"), &a, &b)
            }
            _ => w.formula(&operands, &variables, element),
        };
        let values = results.iter().map(|result| value(result.element)).join(", ");
        w.line(format!("te.yield {values}"));
        if is_custom {
            combine(w, &results);
        }
        w.close();
        self.made.extend(results);
    }
}

fn operands(w: &mut Writer<'_>, plan: &Plan, result: &Array) -> Vec<Scalar> {
    let mut reads = plan.reads.clone();
    if plan.kind == "gather" {
        let places = reads.remove(0);
        let place = w.read("te.read", &places.tensor, &places.indices, &[]);
        let at = w.convert(&place, Element::Index);
        w.line(format!("%at = tir.index {at}"));
    } else if plan.kind == "scan" {
        let mut earlier =
            Read::at(&Array { name: "%done".into(), ..result.clone() }, axes("i", plan.shape.len()));
        let axis = w.dice.below(plan.shape.len());
        earlier.indices[axis] += w.dice.one_of([" - 1", " - 1", " - 2"]);
        earlier.guard_axis(axis);
        if axis + 1 < plan.shape.len() && w.dice.percent(50) {
            earlier.indices[axis + 1] += w.dice.one_of([" + 1", " - 1"]);
            earlier.guard_axis(axis + 1);
        }
        reads.push(earlier);
    }
    reads.iter().map(|read| w.read("te.read", &read.tensor, &read.indices, &read.guard)).collect()
}

/// The region of a custom combiner: any function of each pair, or one choice between all pairs.
fn combine(w: &mut Writer<'_>, results: &[Array]) {
    let mut arguments = |stem: &str| -> Vec<_> {
        results.iter().map(|result| Scalar { name: w.fresh(stem), ty: result.element.scalar() }).collect()
    };
    let (old, new) = (arguments("old"), arguments("new"));
    w.depth -= 1;
    w.open(format!("}} combine ({})", old.iter().chain(&new).join(", ")));
    let is_better = (results.len() > 1 && w.dice.percent(60)).then(|| w.compare(&new[0], &old[0]));
    let mut update = |(old, new): (&Scalar, &Scalar)| match &is_better {
        Some(is_better) => w.select(is_better, new, old),
        None => w.mix(old, new),
    };
    let values = old.iter().zip(&new).map(&mut update).join(", ");
    w.line(format!("te.yield {values}"));
}
