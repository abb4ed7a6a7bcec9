//! Programs of `tir` loops as a person writes them: buffers updated in place, with dependences
//! between iterations, with blocks and without.

use super::scalars::{Element, Scalar};
use super::{Array, Writer, parameter_list};
use itertools::Itertools;
use terrace_ir::Expr;

const BUFFER: &str = "tir.buffer";

/// Writes the body, and returns the signature. Claims of independence are made blindly if
/// `is_speculative`, and otherwise only where they are true.
pub(super) fn write(w: &mut Writer<'_>, is_speculative: bool) -> String {
    let rows = w.extent();
    let columns = if w.dice.percent(40) { rows.clone() } else { w.extent() };
    let mut nests = Nests { w, inner: [rows, columns], buffers: Vec::new(), is_speculative };
    let count = nests.w.dice.between(2..=3);
    nests.buffers = (0..count).map(|_| nests.buffer("b")).collect();
    let header = parameter_list(&nests.buffers, BUFFER);
    for _ in 0..nests.w.dice.between(1..=3) {
        if nests.w.dice.percent(35) {
            nests.temporary();
        }
        if nests.w.dice.percent(25) { nests.reduction() } else { nests.nest(&[]) }
    }
    nests.w.line("return");
    header
}

/// Every buffer has two axes and a border of one element, and loops run over what lies within.
struct Nests<'a, 'b> {
    w: &'a mut Writer<'b>,
    inner: [Expr; 2],
    buffers: Vec<Array>,
    is_speculative: bool,
}

/// A variable that stays within the border along an axis.
#[derive(Clone)]
struct Variable {
    name: String,
    axis: usize,
}

fn names(variables: &[Variable]) -> Vec<String> {
    variables.iter().map(|variable| variable.name.clone()).collect()
}

impl Nests<'_, '_> {
    fn buffer(&mut self, stem: &str) -> Array {
        let shape = self.inner.iter().map(|size| size + 2).collect();
        Array { name: self.w.fresh(stem), shape, element: self.w.element() }
    }

    fn some_buffer(&mut self) -> Array {
        let position = self.w.dice.below(self.buffers.len() + 1).min(self.buffers.len() - 1);
        self.buffers[position].clone()
    }

    fn speculates(&mut self, chance: u32) -> bool {
        self.w.dice.percent(chance) && self.is_speculative
    }

    /// Opens a block, and returns its variables. Each loop comes with the kind of its axis.
    fn open_block(&mut self, loops: &[(&str, &Variable)], guard: Option<String>) -> Vec<Variable> {
        let (mut header, mut bound) = (format!("tir.block \"{}\"", &self.w.fresh("s")[1..]), Vec::new());
        for group in loops.chunk_by(|a, b| a.0 == b.0) {
            let own = |variable: &Variable| format!("%v{}", &variable.name[1..]);
            let bindings = group.iter().map(|(_, each)| format!("{} = {}", own(each), each.name)).join(", ");
            header += &format!("{} [{bindings}]", group[0].0);
            bound.extend(group.iter().map(|(_, each)| Variable { name: own(each), axis: each.axis }));
        }
        self.w.open(header + &guard.map_or(String::new(), |guard| format!(" where [{guard}]")));
        bound
    }

    fn open_loop(&mut self, axis: usize, outer: &[Variable]) -> Variable {
        let (name, end) = (self.w.fresh(["i", "j"][axis]), &self.inner[axis] + 1);
        let bounds = match outer.iter().find(|other| self.inner[other.axis] == self.inner[axis]) {
            Some(other) if self.w.dice.percent(20) => {
                self.w.dice.one_of([format!("1 to {}", other.name), format!("{} to {end}", other.name)])
            }
            _ => format!("{} to {end}", self.w.dice.one_of([1, 1, 1, 1, 1, 2])),
        };
        let kind = if self.speculates(8) { "parallel " } else { "" };
        self.w.open(format!("tir.for {kind}{name} : {bounds}"));
        Variable { name, axis }
    }

    fn indices(&mut self, variables: &[Variable], plain_chance: u32) -> Vec<String> {
        let mut index = |axis: usize| {
            let size = &self.inner[axis];
            let is_plain = self.w.dice.percent(plain_chance);
            let fits = |each: &&Variable| each.axis == axis || (!is_plain && self.inner[each.axis] == *size);
            match self.w.dice.pick(&variables.iter().filter(fits).collect_vec()).map(|each| &each.name) {
                Some(at) if is_plain => at.clone(),
                Some(at) => self.w.dice.one_of([
                    format!("{at} - 1"),
                    format!("{at} - 1"),
                    format!("{at} + 1"),
                    format!("{at} + 1"),
                    format!("{size} + 1 - {at}"),
                    format!("{at} floordiv 2"),
                    format!("{at} mod 2"),
                    at.clone(),
                    "1".into(),
                ]),
                None => self.w.dice.between(0..=1).to_string(),
            }
        };
        vec![index(0), index(1)]
    }

    fn condition(&mut self, variables: &[Variable]) -> Option<String> {
        let [a, b] = [self.w.dice.pick(variables)?.name, self.w.dice.pick(variables)?.name];
        let limit = self.w.dice.between(1..=6);
        Some(self.w.dice.one_of([
            format!("{a} > {limit}"),
            format!("{a} + {b} <= {limit} + 3"),
            format!("{a} mod 2 == 0"),
            format!("{a} != {limit}"),
        ]))
    }

    /// A value computed from some elements, none of them of `avoided`.
    fn term(&mut self, variables: &[Variable], element: Element, avoided: Option<&Array>) -> Scalar {
        let mut operands = Vec::new();
        for _ in 0..self.w.dice.between(1..=3) {
            let (buffer, indices) = (self.some_buffer(), self.indices(variables, 65));
            let guard = self.condition(variables).filter(|_| self.w.dice.percent(8));
            if avoided != Some(&buffer) {
                operands.push(self.w.read("tir.load", &buffer, &indices, guard.as_slice()));
            }
        }
        self.w.formula(&operands, &names(variables), element)
    }

    fn store(&mut self, value: &Scalar, buffer: &Array, indices: &[String]) {
        self.w.line(format!("tir.store {value}, {}[{}]", buffer.name, indices.join(", ")));
    }

    /// Allocates a buffer and fills all of it.
    fn temporary(&mut self) {
        let buffer = self.buffer("tmp");
        self.w.line(format!("{} = tir.alloc : {}", buffer.name, buffer.ty(BUFFER)));
        let loops = [0, 1].map(|axis| Variable { name: self.w.fresh(["i", "j"][axis]), axis });
        for each in &loops {
            self.w.open(format!("tir.for {} : {}", each.name, buffer.shape[each.axis]));
        }
        let point = names(&self.open_block(&[("", &loops[0]), ("", &loops[1])], None));
        let source = self.some_buffer();
        let operand = self.w.read("tir.load", &source, &point, &[]);
        let value = self.w.formula(&[operand], &point, buffer.element);
        self.store(&value, &buffer, &point);
        (0..3).for_each(|_| self.w.close());
        self.buffers.push(buffer);
    }

    /// A block that reduces along one axis, with any combiner, in either order of its loops.
    fn reduction(&mut self) {
        let (outer_axis, target) = (self.w.dice.below(2), self.some_buffer());
        let outer = self.open_loop(outer_axis, &[]);
        let mut loops = [outer, self.open_loop(1 - outer_axis, &[])];
        self.w.dice.shuffle(&mut loops);
        let guard = self.condition(&loops).filter(|_| self.w.dice.percent(15));
        let variables = self.open_block(&[("", &loops[0]), (" reduce", &loops[1])], guard);
        let place = self.indices(&variables[..1], 100);
        if self.w.dice.percent(70) {
            self.w.open("tir.init");
            let start = self.term(&variables[..1], target.element, Some(&target));
            self.store(&start, &target, &place);
            self.w.close();
        }
        let avoided = (!self.speculates(15)).then_some(&target);
        let term = self.term(&variables, target.element, avoided);
        let old = self.w.read("tir.load", &target, &place, &[]);
        let new = self.w.mix(&old, &term);
        self.store(&new, &target, &place);
        (0..3).for_each(|_| self.w.close());
    }

    /// A loop that holds statements and further loops.
    fn nest(&mut self, outer: &[Variable]) {
        let axis = outer.last().map_or(usize::from(self.w.dice.percent(15)), |last| 1 - last.axis);
        let loops = [outer, &[self.open_loop(axis, outer)]].concat();
        let is_small = self.w.volume(&self.inner) <= 150;
        for _ in 0..self.w.dice.one_of([1, 1, 1, 2, 2, 3]).min(4 - loops.len()) {
            if self.w.dice.percent([80, if is_small { 10 } else { 0 }, 0][loops.len() - 1]) {
                self.nest(&loops);
            } else {
                self.statement(&loops);
            }
        }
        self.w.close();
    }

    fn statement(&mut self, loops: &[Variable]) {
        let (depth, target) = (self.w.depth, self.some_buffer());
        let guard = self.condition(loops).filter(|_| self.w.dice.percent(15));
        let variables = if self.w.dice.percent(60) {
            let kind = if self.speculates(50) { "" } else { " ordered" };
            self.open_block(&loops.iter().map(|each| (kind, each)).collect_vec(), guard)
        } else {
            guard.into_iter().for_each(|guard| self.w.open(format!("tir.if [{guard}]")));
            loops.to_vec()
        };
        let mut value = self.term(&variables, target.element, None);
        let mut place = self.indices(&variables, 85);
        match self.w.dice.below(14) {
            0 => {
                let other = self.term(&variables, target.element, None);
                let test = self.w.compare(&value, &other);
                self.w.open(format!("tir.if {test}"));
            }
            1 if !value.ty.is_float() => {
                let narrow = self.w.convert(&value, Element::Signless(8));
                let at = self.w.convert(&narrow, Element::Index);
                place[1] = format!("{at} mod ({})", target.shape[1]);
            }
            2 => {
                let cell = Array { name: self.w.fresh("cell"), shape: Vec::new(), element: target.element };
                self.w.line(format!("{} = tir.alloc : {}", cell.name, cell.ty(BUFFER)));
                self.store(&value, &cell, &[]);
                value = self.w.read("tir.load", &cell, &[], &[]);
            }
            _ => {}
        }
        self.store(&value, &target, &place);
        (depth..self.w.depth).for_each(|_| self.w.close());
    }
}
