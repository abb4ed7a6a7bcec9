//! Programs of `te` stages: chains and diamonds.

mod plans;
mod text;

use super::scalars::Element;
use super::{Array, Writer, parameter_list};
use itertools::Itertools;
use terrace_ir::Expr;

const MAX_ELEMENTS: i64 = 700;
const MAX_POINTS: i64 = 5000;
const TENSOR: &str = "te.tensor";

/// Writes the body, and returns the signature.
pub(super) fn write(writer: &mut Writer<'_>, is_tileable: bool) -> String {
    let mut graph = Graph { w: writer, inputs: Vec::new(), made: Vec::new(), read: Vec::new() };
    if is_tileable {
        let (plan, result) = graph.tileable_product();
        graph.emit(plan, &[result]);
    }
    let rank = graph.w.dice.one_of([0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3]);
    while graph.inputs.is_empty() {
        graph.w.extents.clear();
        let shape: Vec<_> = (0..rank).map(|_| graph.w.extent()).collect();
        if graph.w.fits(&shape, MAX_ELEMENTS) {
            graph.input(shape, graph.w.usual);
        }
    }
    let count = graph.w.dice.one_of([1, 2, 2, 2, 3, 3, 3, 4, 5]);
    while graph.made.len() < count {
        graph.add_stage();
    }
    let Graph { w, inputs, mut made, read } = graph;
    let last = made.pop();
    made.retain(|tensor| w.dice.percent(if read.contains(&tensor.name) { 7 } else { 90 }));
    made.extend(last);
    let types = made.iter().map(|tensor| tensor.ty(TENSOR)).join(", ");
    w.line(format!("return {} : {types}", made.iter().map(|tensor| &tensor.name).join(", ")));
    format!("{} -> ({types})", parameter_list(&inputs, TENSOR))
}

struct Graph<'a, 'b> {
    w: &'a mut Writer<'b>,
    inputs: Vec<Array>,
    made: Vec<Array>,
    /// The names of the tensors that some stage reads.
    read: Vec<String>,
}

impl Graph<'_, '_> {
    fn input(&mut self, shape: Vec<Expr>, element: Element) -> Array {
        let input = Array { name: self.w.fresh("x"), shape, element };
        self.inputs.push(input.clone());
        input
    }

    /// A tensor of this shape: one that exists, or a new input.
    fn like(&mut self, shape: Vec<Expr>) -> Array {
        let known = self.made.iter().chain(&self.made).chain(&self.inputs);
        let fitting: Vec<_> = known.filter(|tensor| tensor.shape == shape).cloned().collect();
        self.w.dice.pick(&fitting).filter(|_| self.w.dice.percent(80)).unwrap_or_else(|| {
            let element = self.w.element();
            self.input(shape, element)
        })
    }

    /// Adds a stage, unless the one that is drawn does not fit its source or is too large.
    fn add_stage(&mut self) {
        let all = [&self.inputs[..], &self.made].concat();
        let latest = if self.w.dice.percent(78) { all.last().cloned() } else { self.w.dice.pick(&all) };
        let (source, before) =
            (latest.expect("there is an input"), (self.inputs.len(), self.w.extents.len()));
        let plan = self.plan(&source).filter(|plan| {
            plan.shape.len() <= 4
                && self.w.fits(&plan.shape, MAX_ELEMENTS)
                && self.w.fits(plan.shape.iter().chain(&plan.reduced), MAX_POINTS)
        });
        match plan {
            Some(plan) => {
                let is_pair = plan.kind != "contract" && plan.kind != "scan" && self.w.dice.percent(10);
                let elements: Vec<_> = (0..=usize::from(is_pair)).map(|_| self.w.element()).collect();
                self.emit(plan, &elements);
            }
            None => {
                self.inputs.truncate(before.0);
                self.w.extents.truncate(before.1);
            }
        }
    }
}
