//! Programs of `te` stages: chains and diamonds.

use super::scalars::{Element, Scalar};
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
        graph.tileable_product();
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

/// Plans a stage that reads a tensor, if the tensor suits it.
type Planner<G> = fn(&mut G, &Array) -> Option<Plan>;

struct Graph<'a, 'b> {
    w: &'a mut Writer<'b>,
    inputs: Vec<Array>,
    made: Vec<Array>,
    /// The names of the tensors that some stage reads.
    read: Vec<String>,
}

#[derive(Clone)]
struct Read {
    tensor: Array,
    indices: Vec<String>,
    guard: Vec<String>,
}

/// What a stage reads at each point. Its spatial axes are `%i0`, `%i1`, ..., and its reduce axes
/// `%k0`, `%k1`, ...
#[derive(Default)]
struct Plan {
    kind: &'static str,
    shape: Vec<Expr>,
    reduced: Vec<Expr>,
    reads: Vec<Read>,
}

fn axes(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|axis| format!("%{stem}{axis}")).collect()
}

fn axis_list(stem: &str, shape: &[Expr]) -> String {
    let entries = axes(stem, shape.len()).into_iter().zip(shape);
    format!("[{}]", entries.map(|(name, size)| format!("{name} : {size}")).join(", "))
}

fn at_least_zero(size: Expr) -> Expr {
    if size.constant_term() >= 0 { size } else { size.maximum(0) }
}

impl Read {
    fn at(tensor: &Array, indices: Vec<String>) -> Read {
        Read { tensor: tensor.clone(), indices, guard: Vec::new() }
    }

    fn guard_axis(&mut self, axis: usize) {
        let (index, size) = (&self.indices[axis], &self.tensor.shape[axis]);
        self.guard.extend([format!("{index} >= 0"), format!("{index} < {size}")]);
    }
}

impl Plan {
    /// Copies a tensor.
    fn pointwise(kind: &'static str, source: &Array) -> Plan {
        let read = Read::at(source, axes("i", source.shape.len()));
        Plan { kind, shape: source.shape.clone(), reduced: Vec::new(), reads: vec![read] }
    }

    fn spatial(&mut self, size: Expr) -> String {
        self.shape.push(size);
        format!("%i{}", self.shape.len() - 1)
    }

    fn reduce(&mut self, size: Expr) -> String {
        self.reduced.push(size);
        format!("%k{}", self.reduced.len() - 1)
    }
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
        let planners: [(usize, Planner<Self>); 11] = [
            (7, Self::map),
            (5, Self::stencil),
            (2, Self::pad),
            (2, Self::slice),
            (2, Self::reshape),
            (2, Self::transpose),
            (1, Self::broadcast),
            (1, Self::gather),
            (1, |_, source| (!source.shape.is_empty()).then(|| Plan::pointwise("scan", source))),
            (4, Self::reduction),
            (6, Self::contraction),
        ];
        let plan = self.w.dice.weighted(&planners)(self, &source).filter(|plan| {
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

    fn some_axis(&mut self, source: &Array) -> Option<usize> {
        (!source.shape.is_empty()).then(|| self.w.dice.below(source.shape.len()))
    }

    fn map(&mut self, source: &Array) -> Option<Plan> {
        let mut plan = Plan::pointwise("map", source);
        for _ in 0..self.w.dice.one_of([0, 0, 1, 1, 2]) {
            let is_whole = self.w.dice.percent(65);
            let kept = source.shape.iter().cloned().zip(axes("i", source.shape.len()));
            let (shape, indices) = kept.filter(|_| is_whole || self.w.dice.percent(50)).unzip();
            plan.reads.push(Read::at(&self.like(shape), indices));
        }
        Some(plan)
    }

    /// Reads neighbours: where they all exist, or under guards, or clamped to the edge.
    fn stencil(&mut self, source: &Array) -> Option<Plan> {
        let moving = [self.some_axis(source)?, self.some_axis(source)?];
        let moving: Vec<_> = moving[..self.w.dice.one_of([1, 1, 2])].iter().copied().unique().collect();
        let (mut plan, style) = (Plan::pointwise("stencil", source), self.w.dice.below(4));
        let centre = plan.reads.remove(0);
        for _ in 0..self.w.dice.between(2..=3) {
            let mut read = centre.clone();
            for &axis in &moving {
                let (size, offset) = (&source.shape[axis], self.w.dice.between(0..=2));
                read.indices[axis] += &format!(" + {offset}");
                match style {
                    0 => {
                        read.indices[axis] += " - 1";
                        read.guard_axis(axis);
                    }
                    1 => read.indices[axis] = format!("min(max({} - 1, 0), {size} - 1)", read.indices[axis]),
                    _ => plan.shape[axis] = at_least_zero(size - 2),
                }
            }
            plan.reads.push(read);
        }
        Some(plan)
    }

    fn pad(&mut self, source: &Array) -> Option<Plan> {
        let mut plan = Plan::pointwise("pad", source);
        for axis in [self.some_axis(source)?, self.some_axis(source)?].into_iter().unique() {
            let before = self.w.dice.between(0..=2);
            plan.shape[axis] = &plan.shape[axis] + before + self.w.dice.between(0..=2);
            plan.reads[0].indices[axis] += &format!(" - {before}");
            plan.reads[0].guard_axis(axis);
        }
        Some(plan)
    }

    /// Reverses, strides, repeats, rotates or crops one axis.
    fn slice(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, axis) = (Plan::pointwise("slice", source), self.some_axis(source)?);
        let (size, at, step) = (&source.shape[axis], format!("%i{axis}"), self.w.dice.between(2..=3));
        (plan.shape[axis], plan.reads[0].indices[axis]) = self.w.dice.one_of([
            (size.clone(), format!("{size} - 1 - {at}")),
            (size.ceil_div(step), format!("{at} * {step}")),
            (size * step, format!("{at} floordiv {step}")),
            (size.clone(), format!("({at} + {step}) mod ({size})")),
            (at_least_zero(size - step), format!("{at} + 1")),
        ]);
        Some(plan)
    }

    /// Joins two axes, or parts one.
    fn reshape(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, joined) = (Plan { kind: "reshape", ..Plan::default() }, self.some_axis(source)?);
        let (mut sizes, mut indices) = (source.shape.iter(), Vec::new());
        while let Some(size) = sizes.next() {
            let factor = [4, 3, 2].into_iter().find(|&factor| size.modulo(factor).is(0));
            if indices.len() != joined {
                indices.push(plan.spatial(size.clone()));
            } else if let Some(inner) = sizes.next() {
                let at = plan.spatial(size * inner);
                indices.extend([format!("{at} floordiv ({inner})"), format!("{at} mod ({inner})")]);
            } else {
                let factor = factor.unwrap_or(1);
                let (outer, inner) = (plan.spatial(size.floor_div(factor)), plan.spatial(factor.into()));
                indices.push(format!("{outer} * {factor} + {inner}"));
            }
        }
        plan.reads.push(Read::at(source, indices));
        Some(plan)
    }

    fn transpose(&mut self, source: &Array) -> Option<Plan> {
        let mut plan = Plan::pointwise("transpose", source);
        let (a, b) = (self.some_axis(source)?, self.some_axis(source)?);
        plan.shape.swap(a, b);
        plan.reads[0].indices.swap(a, b);
        (a != b).then_some(plan)
    }

    fn broadcast(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, axis) =
            (Plan::pointwise("broadcast", source), self.w.dice.below(source.shape.len() + 1));
        let size = self.w.extent();
        plan.shape.insert(axis, size.clone());
        plan.reads[0].indices = axes("i", plan.shape.len());
        let along = plan.reads[0].indices.remove(axis);
        plan.reads.push(Read::at(&self.like(vec![size]), vec![along]));
        Some(plan)
    }

    /// The first read gives `%at`, which is an index of the second.
    fn gather(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, axis) = (Plan::pointwise("gather", source), self.some_axis(source)?);
        plan.shape[axis] = self.w.extent();
        let element = self.w.dice.one_of([Element::Signless(3), Element::Unsigned(4), Element::Index]);
        let places = self.input(vec![plan.shape[axis].clone()], element);
        plan.reads[0].indices[axis] = "%at".into();
        if source.shape[axis].constant_term() > 0 && self.w.dice.percent(50) {
            plan.reads[0].indices[axis] += &format!(" mod ({})", source.shape[axis]);
        } else {
            plan.reads[0].guard_axis(axis);
        }
        plan.reads.insert(0, Read::at(&places, vec![format!("%i{axis}")]));
        Some(plan)
    }

    /// Reduces whole axes, or windows along them.
    fn reduction(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, sure) = (Plan { kind: "reduce", ..Plan::default() }, self.some_axis(source)?);
        let mut read = Read::at(source, Vec::new());
        for (axis, size) in source.shape.iter().cloned().enumerate() {
            if axis != sure && self.w.dice.percent(75) {
                read.indices.push(plan.spatial(size));
            } else if self.w.dice.percent(70) {
                read.indices.push(plan.reduce(size));
            } else {
                self.window(&mut plan, &mut read);
            }
        }
        plan.reads.push(read);
        Some(plan)
    }

    /// Slides a window, padded or not, along the next axis of the read.
    fn window(&mut self, plan: &mut Plan, read: &mut Read) {
        let (axis, width, stride) =
            (read.indices.len(), self.w.dice.between(1..=3), self.w.dice.one_of([1, 1, 2]));
        let (size, padding) = (read.tensor.shape[axis].clone(), self.w.dice.between(0..=1));
        let count = at_least_zero(size + 2 * padding - width + 1).ceil_div(stride);
        read.indices.push(format!(
            "{} * {stride} + {} - {padding}",
            plan.spatial(count),
            plan.reduce(width.into())
        ));
        if padding > 0 {
            read.guard_axis(axis);
        }
    }

    /// A product with a second tensor, summed over whole axes or windows, with batch axes.
    fn contraction(&mut self, source: &Array) -> Option<Plan> {
        let (mut plan, sure) = (Plan { kind: "contract", ..Plan::default() }, self.some_axis(source)?);
        let (mut read, mut other) = (Read::at(source, Vec::new()), Vec::new());
        for (axis, size) in source.shape.iter().cloned().enumerate() {
            if axis != sure && self.w.dice.percent(85) {
                read.indices.push(plan.spatial(size.clone()));
                other.extend(self.w.dice.percent(20).then(|| (size, read.indices[axis].clone())));
            } else if self.w.dice.percent(75) {
                read.indices.push(plan.reduce(size));
            } else {
                self.window(&mut plan, &mut read);
            }
        }
        other.extend(plan.reduced.iter().cloned().zip(axes("k", plan.reduced.len())));
        if self.w.dice.percent(85) {
            let size = self.w.extent();
            other.push((size.clone(), plan.spatial(size)));
        }
        self.w.dice.shuffle(&mut other);
        let (shape, indices) = other.into_iter().unzip();
        plan.reads = vec![read, Read::at(&self.like(shape), indices)];
        self.w.dice.shuffle(&mut plan.reads);
        Some(plan)
    }

    /// A matrix product of `f32`, or of `i8` into `i32`, that holds a few of an intrinsic's tiles.
    fn tileable_product(&mut self) {
        let (float, narrow, wide) = (Element::Float(32), Element::Signless(8), Element::Signless(32));
        let (operand, result) = self.w.dice.one_of([(float, float), (float, float), (narrow, wide)]);
        let mut plan = Plan { kind: "contract", ..Plan::default() };
        let [rows, columns, depth] = [[4, 5, 8], [16, 17, 32], [16, 19, 33]].map(|sizes| {
            let size = self.w.dice.one_of(sizes);
            self.w.extent_near(size)
        });
        let depth = (depth.clone(), plan.reduce(depth));
        for size in [rows, columns] {
            let mut both = [(size.clone(), plan.spatial(size)), depth.clone()];
            self.w.dice.shuffle(&mut both);
            let (shape, indices) = both.into_iter().unzip();
            plan.reads.push(Read::at(&self.input(shape, operand), indices));
        }
        self.emit(plan, &[result]);
    }

    fn emit(&mut self, plan: Plan, elements: &[Element]) {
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
