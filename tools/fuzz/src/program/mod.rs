//! Random programs, as text. They are valid by construction, and small enough to interpret at once.

mod nests;
mod scalars;
mod stages;

use crate::dice::Dice;
use itertools::Itertools;
use scalars::Element;
use terrace_ir::{Atom, Expr, Name};

/// The name of the one function.
pub(crate) const ENTRY: &str = "f";

pub(crate) struct Program {
    pub text: String,
    /// The values of its symbolic extents.
    pub extents: Vec<(Name, i64)>,
    /// Whether it makes claims of independence that may be false, and so may be refused.
    pub is_speculative: bool,
    /// Whether it starts with a product that has the types and sizes of an intrinsic's tiles.
    pub is_tileable: bool,
}

/// Makes a program of tensor stages or of loop nests. Only the latter may speculate. A large one has room
/// for the tiles of the automatic rules.
pub(crate) fn generate(dice: &mut Dice, may_speculate: bool, is_large: bool) -> Program {
    let (is_symbolic, usual) = (dice.percent(45), Element::random(dice));
    let (is_nests, is_speculative) = (dice.percent(28), dice.percent(60) && may_speculate);
    let mut writer = Writer {
        dice,
        lines: Vec::new(),
        depth: 1,
        names: 0,
        extents: Vec::new(),
        is_symbolic,
        is_large,
        usual,
    };
    let is_tileable = writer.dice.percent(5) && !is_nests;
    let header = if is_nests {
        nests::write(&mut writer, is_speculative)
    } else {
        stages::write(&mut writer, is_tileable)
    };
    let text = format!("func.func @{ENTRY}{header} {{\n{}\n}}\n", writer.lines.join("\n"));
    Program { text, extents: writer.extents, is_speculative: is_nests && is_speculative, is_tileable }
}

/// A tensor or a buffer.
#[derive(Clone, PartialEq)]
struct Array {
    name: String,
    shape: Vec<Expr>,
    element: Element,
}

impl Array {
    /// `kind` is `te.tensor` or `tir.buffer`.
    fn ty(&self, kind: &str) -> String {
        format!("!{kind}<[{}], {}>", self.shape.iter().join(", "), self.element)
    }
}

fn parameter_list(arrays: &[Array], kind: &str) -> String {
    format!("({})", arrays.iter().map(|array| format!("{}: {}", array.name, array.ty(kind))).join(", "))
}

/// The body of a function that is being written.
struct Writer<'a> {
    dice: &'a mut Dice,
    lines: Vec<String>,
    depth: usize,
    names: usize,
    extents: Vec<(Name, i64)>,
    is_symbolic: bool,
    is_large: bool,
    /// The element type of most arrays.
    usual: Element,
}

impl Writer<'_> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.lines.push(format!("{}{}", "  ".repeat(self.depth), text.as_ref()));
    }

    fn open(&mut self, header: impl AsRef<str>) {
        self.line(format!("{} {{", header.as_ref()));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }

    fn element(&mut self) -> Element {
        if self.dice.percent(75) { self.usual } else { Element::random(self.dice) }
    }

    /// An extent that must become the size of an axis of a parameter, which binds it.
    fn extent(&mut self) -> Expr {
        let size = self
            .dice
            .one_of([0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 11, 12, 13, 16, 17, 37]);
        let larger =
            (self.is_large && self.dice.percent(50)).then(|| self.dice.one_of([14, 19, 32, 49, 67, 131]));
        self.extent_near(larger.unwrap_or(size))
    }

    /// As [`Writer::extent`]. It is about this size, unless it takes a name that has a value already.
    fn extent_near(&mut self, size: i64) -> Expr {
        if !self.is_symbolic || self.dice.percent(45) {
            return size.into();
        }
        let name = Name::from(self.dice.one_of(["n", "m", "p"]));
        if self.extents.iter().all(|&(other, _)| other != name) {
            self.extents.push((name, size));
        }
        Expr::extent(name) + self.dice.one_of([0, 0, 0, 1, 2])
    }

    /// Whether a box is small enough, given a limit for programs that are not large.
    fn fits<'e>(&self, shape: impl IntoIterator<Item = &'e Expr>, limit: i64) -> bool {
        self.volume(shape) <= limit * if self.is_large { 16 } else { 1 }
    }

    /// The number of points in a box, counting an empty axis as one.
    fn volume<'e>(&self, shape: impl IntoIterator<Item = &'e Expr>) -> i64 {
        let mut value = |atom: &Atom| {
            self.extents.iter().find(|&&(name, _)| *atom == Atom::Extent(name)).map(|&(_, value)| value)
        };
        shape.into_iter().map(|size| size.evaluate(&mut value).expect("extents have values").max(1)).product()
    }
}
