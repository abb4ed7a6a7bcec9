//! Expressions, and the types and helper functions that they need. Nothing here makes a statement
//! in a kernel, and each operand is written at most once, so operands may be whole expressions.

mod access;
mod ap_fixed;
mod ap_int;
mod arithmetic;
mod compare;
mod functions;
mod integers;
mod literals;
mod vectors;
mod wide_access;

pub(crate) use access::Lanes;
pub(crate) use ap_fixed::Start;
pub(crate) use wide_access::Run;

use crate::flavour::{Flavour, Function, Shortcut, SimdFlavour};
use crate::listing::Listing;
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use itertools::Itertools;
use terrace_ir::{Datum, Set, Type};

pub(crate) struct Speller<'a> {
    pub flavour: &'a dyn Flavour,
    /// Types, then helper functions, each after those that it uses.
    types: Listing,
    helpers: Vec<(String, String)>,
    defined: Set<String>,
    /// The most bits of any of the vendor's types, those of intermediate results included.
    pub widest: u32,
    /// What the names of the templates on those types start with.
    pub template_prefix: &'static str,
}

impl<'a> Speller<'a> {
    pub(crate) fn new(flavour: &'a dyn Flavour) -> Self {
        Speller {
            flavour,
            types: Listing::default(),
            helpers: Vec::new(),
            defined: Set::default(),
            widest: 0,
            template_prefix: "terrace_",
        }
    }

    fn simd(&self) -> &'a dyn SimdFlavour {
        self.flavour.simd().expect("`split-lanes` leaves no such op on vectors")
    }

    /// The functions, after those definitions that they use.
    pub(crate) fn finish(self, functions: String) -> String {
        let mut listing = self.types;
        for (name, text) in self.helpers {
            listing.definition(&name, format!("\n{text}"));
        }
        listing.line(functions);
        listing.finish().0
    }

    /// The type in which a value passes between blocks and functions.
    pub(crate) fn type_of(&self, ty: Type) -> CType {
        CType::vendor(ty).filter(|_| self.flavour.is_hardware()).unwrap_or_else(|| CType::of(ty))
    }

    /// The type of an element in memory.
    pub(crate) fn stored(&self, element: Type) -> CType {
        match CType::vendor(element) {
            _ if !self.flavour.is_hardware() => CType::stored(element),
            Some(vendor) => {
                element.int_width().map_or(vendor, |width| CType::ap(width, !element.is_unsigned()))
            }
            None if element.int_width() == Some(1) => CType::BOOL,
            None => CType::stored(element),
        }
    }

    pub(crate) fn ty(&mut self, ty: CType) -> String {
        self.widest = self.widest.max(ty.bits());
        let (name, definition) = self.flavour.spell(ty);
        if let Some(definition) = definition.filter(|_| self.defined.insert(name.clone())) {
            self.types.definition(&name, definition);
        }
        name
    }

    /// Declares an external function, given its name, and returns that. The same declaration is made once.
    pub(crate) fn declare(&mut self, stem: &str, declaration: impl Fn(&str) -> String) -> String {
        for number in 0.. {
            let name = if number == 0 { stem.into() } else { format!("{stem}_{number}") };
            let declared = (name.clone(), declaration(&name));
            if self.defined.insert(name.clone()) {
                self.helpers.push(declared);
            } else if !self.helpers.contains(&declared) {
                continue;
            }
            return name;
        }
        unreachable!("some number is free")
    }

    /// Defines, unless it exists, the function `STEM_TYPE`, and returns that name. `define` gives its
    /// result type, its parameters and its statements.
    pub(crate) fn helper(
        &mut self,
        stem: &str,
        ty: CType,
        define: impl FnOnce(&mut Self) -> (String, String, String),
    ) -> String {
        let name = format!("{stem}_{ty}");
        if self.defined.insert(name.clone()) {
            let (result, parameters, body) = define(self);
            let indent = |line: &str| format!("{}{line}", if line.starts_with('#') { "" } else { "  " });
            let (qualifiers, body) = (self.flavour.helper_qualifiers(), body.lines().map(indent).join("\n"));
            self.helpers
                .push((name.clone(), format!("{qualifiers} {result} {name}({parameters}) {{\n{body}\n}}")));
        }
        name
    }

    /// Calls a helper function of values, named for the type of its last one. `body` gets the
    /// parameters, which it may use many times.
    fn call_helper(
        &mut self,
        stem: &str,
        arguments: &[Term],
        result: CType,
        body: impl FnOnce(&mut Self, &[Term]) -> String,
    ) -> Term {
        let name = self.helper(stem, arguments[arguments.len() - 1].ty, |spell| {
            let parameters = arguments.iter().zip(["a", "b", "c"]);
            let parameters = parameters.map(|(x, name)| Term::primary(name, x.ty).like(x)).collect_vec();
            let list = parameters.iter().map(|x| format!("{} {x}", spell.ty(x.ty))).join(", ");
            (spell.ty(result), list, body(spell, &parameters))
        });
        Term::call(&name, arguments, result)
    }

    /// The first shortcut that compiles, or else the portable statements.
    fn with_shortcuts(&self, name: &str, ty: CType, portable: String) -> String {
        let branch = |Shortcut { condition, body }| format!("{condition}\n{body}\n");
        let branches = self.simd().shortcuts(name, ty).into_iter().map(branch).join("#elif ");
        if branches.is_empty() { portable } else { format!("#if {branches}#else\n{portable}\n#endif") }
    }

    /// Converts a value as a cast does. The result has the full width of its type.
    pub(crate) fn convert(&mut self, x: &Term, to: CType) -> Term {
        if x.ty == to {
            return x.clone().exact(to.bits());
        }
        let name = self.ty(to);
        let converted = match to.is_vector() {
            false => x.prefixed(&format!("({name})")),
            true if x.ty.bits() == to.bits() && x.ty.is_real() == to.is_real() => {
                self.reinterpret_vector(x, to)
            }
            true => self.simd().convert_vector(x, &name),
        };
        converted.typed(to).exact(to.bits())
    }

    /// The same bits, as a type of the same size.
    pub(crate) fn reinterpret(&mut self, x: &Term, to: CType) -> Term {
        if x.ty.is_real() == to.is_real() {
            return self.convert(x, to);
        }
        if to.is_vector() {
            return self.reinterpret_vector(x, to).typed(to).exact(to.bits());
        }
        match self.flavour.reinterpret_scalar(x.ty, to) {
            Function::Library(name) => Term::call(&name, [self.fully_typed(x)], to),
            Function::Body(body) => {
                self.call_helper(&format!("{to}_from"), std::slice::from_ref(x), to, |_, _| body)
            }
        }
    }

    fn reinterpret_vector(&mut self, x: &Term, to: CType) -> Term {
        self.ty(to);
        self.flavour.reinterpret_vector(x, to).unwrap_or_else(|| {
            self.call_helper(&format!("{to}_from"), std::slice::from_ref(x), to, |spell, x| {
                let lane = |at: u32| {
                    let lane = spell.lane(&x[0], &at.to_string());
                    spell.reinterpret(&lane, to.scalar())
                };
                let lanes = (0..to.lanes.expect("a vector")).map(lane).collect_vec();
                format!("return {};", spell.vector_of(&lanes, to))
            })
        })
    }

    /// Gives a literal its full type, for where no other operand does.
    pub(crate) fn fully_typed(&mut self, x: &Term) -> Term {
        if x.constant.is_none() || x.ty.is_vector() || !x.ty.is_int() || x.ty.bits() <= 32 {
            return x.clone();
        }
        x.prefixed(&format!("({})", self.ty(x.ty)))
    }

    /// A binary operator on operands of one type.
    pub(crate) fn operate(&mut self, x: &Term, operator: &str, y: &Term) -> Term {
        let stands_alone = y.constant.is_some() || matches!(operator, "<<" | ">>");
        let x = if stands_alone { self.fully_typed(x) } else { x.clone() };
        // Beside a vector, a plain number stands for every lane.
        let is_plain = |constant: &&Datum| match y.ty.number {
            Number::Float(kind) => kind.decode(constant.bits()).is_finite(),
            _ => y.ty.bits() <= 64,
        };
        match y.constant.as_ref().filter(is_plain) {
            Some(constant) => x.infix(operator, &self.literal(constant, y.ty.scalar(), y.width)),
            None => x.infix(operator, y),
        }
    }

    /// `condition ? x : y`, for a scalar condition and operands of one type.
    fn choose(&mut self, condition: &Term, x: &Term, y: &Term) -> Term {
        let x = if y.constant.is_some() { self.fully_typed(x) } else { x.clone() };
        let [condition, then, otherwise] = [condition, &x, y].map(|part| part.within(Level::Or));
        Term::new(format!("{condition} ? {then} : {otherwise}"), Level::Choice, x.ty).like(&x)
    }
}
