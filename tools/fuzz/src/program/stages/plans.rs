//! The kinds of stage, by what they read.

use super::{Array, Element, Graph};
use itertools::Itertools;
use terrace_ir::Expr;

/// Plans a stage that reads a tensor, if the tensor suits it.
type Planner<G> = fn(&mut G, &Array) -> Option<Plan>;

#[derive(Clone)]
pub(super) struct Read {
    pub tensor: Array,
    pub indices: Vec<String>,
    pub guard: Vec<String>,
}

/// What a stage reads at each point. Its spatial axes are `%i0`, `%i1`, ..., and its reduce axes
/// `%k0`, `%k1`, ...
#[derive(Default)]
pub(super) struct Plan {
    pub kind: &'static str,
    pub shape: Vec<Expr>,
    pub reduced: Vec<Expr>,
    pub reads: Vec<Read>,
}

pub(super) fn axes(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|axis| format!("%{stem}{axis}")).collect()
}

fn at_least_zero(size: Expr) -> Expr {
    if size.constant_term() >= 0 { size } else { size.maximum(0) }
}

impl Read {
    pub(super) fn at(tensor: &Array, indices: Vec<String>) -> Read {
        Read { tensor: tensor.clone(), indices, guard: Vec::new() }
    }

    pub(super) fn guard_axis(&mut self, axis: usize) {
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
    /// Draws a kind of stage, and plans it if the source suits it.
    pub(super) fn plan(&mut self, source: &Array) -> Option<Plan> {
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
        self.w.dice.weighted(&planners)(self, source)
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
    pub(super) fn tileable_product(&mut self) -> (Plan, Element) {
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
        (plan, result)
    }
}
