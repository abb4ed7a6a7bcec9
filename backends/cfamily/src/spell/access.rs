//! Moving vectors to and from memory, at the alignment of an element. A masked or indexed access
//! takes its position apart from its pointer, since that position may lie outside the buffer.

use super::Speller;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;

/// Which elements the lanes of a vector move to or from.
pub(crate) struct Lanes {
    /// The vector as it is stored.
    pub ty: CType,
    /// The number of lanes before the padding.
    pub count: u32,
    pub pointer: String,
    pub position: Term,
    /// `None` for consecutive elements.
    pub offsets: Option<Term>,
    pub mask: Option<Term>,
}

impl Lanes {
    fn is_plain(&self) -> bool {
        self.offsets.is_none() && self.mask.is_none()
    }

    fn stem(&self, consecutive: &str, indexed: &str) -> String {
        let verb = if self.offsets.is_some() { indexed } else { consecutive };
        let masked = if self.mask.is_some() { "_masked" } else { "" };
        let first =
            if self.count.is_power_of_two() { String::new() } else { format!("_first{}", self.count) };
        format!("{verb}{masked}{first}")
    }

    fn size(&self) -> usize {
        self.count as usize * self.ty.scalar().bytes()
    }
}

impl Speller<'_> {
    /// `otherwise` goes with a mask.
    pub(crate) fn read_vector(&mut self, lanes: &Lanes, otherwise: Option<Term>) -> Term {
        let (stem, mut arguments) = (lanes.stem("load", "gather"), self.arguments(lanes));
        arguments.extend(otherwise.map(|otherwise| ("value", otherwise)));
        let name = self.helper(&stem, lanes.ty, |spell| {
            let ty = spell.ty(lanes.ty);
            let start = if lanes.mask.is_some() { String::new() } else { format!("{ty} value = {{0}};\n") };
            let copy = match lanes.is_plain() {
                true => format!("memcpy(&value, p, {});", lanes.size()),
                false => spell.each_lane(lanes, |lane, element| format!("{lane} = {element};")),
            };
            let body = spell.with_shortcuts(&stem, lanes.ty, format!("{start}{copy}\nreturn value;"));
            (ty, format!("const {}", spell.parameters(lanes, &arguments)), body)
        });
        call(&name, lanes, &arguments)
    }

    /// Elements `step` apart, from whole vectors and shuffles. The loads reach from the first element to the last,
    /// and so stay in the buffer. `lanes` has no offsets and no padding.
    pub(crate) fn read_spaced(&mut self, lanes: &Lanes, step: u32, otherwise: Option<Term>) -> Term {
        let (ty, count, mut arguments) = (lanes.ty, lanes.count, self.arguments(lanes));
        arguments.extend(otherwise.map(|otherwise| ("value", otherwise)));
        let name = self.helper(&lanes.stem(&format!("load_every{step}"), ""), ty, |spell| {
            let mask = arguments.iter().find(|(name, _)| *name == "mask");
            let mask = mask.map(|(name, mask)| Term::primary(*name, mask.ty).like(mask));
            let (spelled, mut body) = (spell.ty(ty), String::new());
            let [picked, piece] = ["picked", "piece"].map(|name| Term::primary(name, ty));
            for part in 0..step {
                let start = (part * count).min((count - 1) * step + 1 - count);
                let wanted = (start..start + count).map(|at| if at % step == 0 { at / step } else { count });
                let wanted = mask.as_ref().map(|mask| {
                    let off = spell.zero(mask.ty).like(mask);
                    spell.shuffle(mask, &off, count, &wanted.collect_vec())
                });
                let position = if mask.is_some() { format!("at + {start}") } else { start.to_string() };
                let (position, zero) =
                    (Term::primary(position, CType::INDEX), mask.as_ref().map(|_| spell.zero(ty)));
                let run = Lanes { ty, count, pointer: "p".into(), position, offsets: None, mask: wanted };
                let read = spell.read_vector(&run, zero);
                // The first piece is thinned out with the second.
                let earlier = |lane: u32| if part == 1 { (lane * step).min(count - 1) } else { lane };
                let is_here = |lane: u32| lane * step / count == part;
                let places = (0..count)
                    .map(|lane| if is_here(lane) { count + lane * step - start } else { earlier(lane) });
                body += &match part {
                    0 => format!("{spelled} picked = {read}, piece;\n"),
                    _ => format!(
                        "piece = {read};\npicked = {};\n",
                        spell.shuffle(&picked, &piece, count, &places.collect_vec())
                    ),
                };
            }
            let result =
                mask.map_or(picked.clone(), |mask| spell.select(&mask, &picked, &Term::primary("value", ty)));
            (
                spelled,
                format!("const {}", spell.parameters(lanes, &arguments)),
                format!("{body}return {result};"),
            )
        });
        call(&name, lanes, &arguments)
    }

    pub(crate) fn write_vector(&mut self, lanes: &Lanes, value: Term) -> Term {
        let (stem, mut arguments) = (lanes.stem("store", "scatter"), self.arguments(lanes));
        arguments.push(("value", value));
        let name = self.helper(&stem, lanes.ty, |spell| {
            let copy = match lanes.is_plain() {
                true => format!("memcpy(p, &value, {});", lanes.size()),
                false => spell.each_lane(lanes, |lane, element| format!("{element} = {lane};")),
            };
            ("void".into(), spell.parameters(lanes, &arguments), spell.with_shortcuts(&stem, lanes.ty, copy))
        });
        call(&name, lanes, &arguments)
    }

    /// The arguments after the pointer, with the names of their parameters.
    fn arguments(&mut self, lanes: &Lanes) -> Vec<(&'static str, Term)> {
        let position = (!lanes.is_plain()).then(|| ("at", lanes.position.clone()));
        let offsets = lanes.offsets.as_ref().map(|offsets| ("offsets", self.canonical(offsets)));
        let mask = lanes.mask.as_ref().map(|mask| ("mask", self.mask(mask, lanes.ty.bits())));
        [position, offsets, mask].into_iter().flatten().collect()
    }

    fn parameters(&mut self, lanes: &Lanes, arguments: &[(&str, Term)]) -> String {
        let pointer = format!("{} *p", self.ty(lanes.ty.scalar()));
        [pointer]
            .into_iter()
            .chain(arguments.iter().map(|(name, x)| format!("{} {name}", self.ty(x.ty))))
            .join(", ")
    }

    /// A loop that runs the statement on each lane of `value` that is on, and on its element.
    fn each_lane(&self, lanes: &Lanes, statement: impl FnOnce(Term, String) -> String) -> String {
        let lane_of = |vector: &str| self.lane(&Term::primary(vector, lanes.ty), "lane");
        let offset = if lanes.offsets.is_some() { lane_of("offsets").text } else { "lane".into() };
        let guard = if lanes.mask.is_some() { format!("if ({}) ", lane_of("mask")) } else { String::new() };
        let statement = statement(lane_of("value"), format!("p[at + {offset}]"));
        format!("for (int lane = 0; lane < {}; lane++)\n  {guard}{statement}", lanes.count)
    }
}

fn call(name: &str, lanes: &Lanes, arguments: &[(&str, Term)]) -> Term {
    let Lanes { pointer, position, .. } = lanes;
    let is_moved = lanes.is_plain() && position.text != "0";
    let pointer = if is_moved { format!("&{pointer}[{position}]") } else { pointer.clone() };
    Term::call(name, [&pointer].into_iter().chain(arguments.iter().map(|(_, x)| &x.text)), lanes.ty)
}
