//! A GPU's vector accesses, which fault unless they are aligned to their whole size.

use super::Speller;
use crate::flavour::Space;
use crate::term::{Level, Term};
use crate::types::CType;
use itertools::Itertools;

/// Consecutive elements in a GPU's memory.
pub(crate) struct Run {
    /// The vector as it is stored.
    pub ty: CType,
    pub space: Space,
    pub first: Term,
    /// Whether the address is known to be aligned. If not, it is tested at run time.
    pub is_aligned: bool,
}

impl Speller<'_> {
    fn pointer_to(&mut self, run: &Run, ty: CType, constness: &str) -> String {
        format!("{}{constness}{} *", self.flavour.address_space(run.space), self.ty(ty))
    }

    /// The whole vector at an address.
    fn whole(&mut self, run: &Run, address: &str, constness: &str) -> Term {
        Term::new(format!("*({}){address}", self.pointer_to(run, run.ty, constness)), Level::Unary, run.ty)
    }

    /// The stem of a helper's name, and the start of its statement for an aligned address. A private
    /// array has none, so that it can stay in registers.
    fn variant(&self, verb: &str, run: &Run) -> (String, Option<String>) {
        let test = format!("if ((size_t)p % {} == 0)", run.ty.bytes());
        match run.space {
            Space::Private => (format!("{verb}_private"), None),
            Space::Shared => (format!("{verb}_shared"), Some(test)),
            Space::Global => (verb.into(), Some(test)),
        }
    }

    pub(crate) fn read_run(&mut self, run: &Run) -> Term {
        let address = format!("&{}", run.first);
        if run.is_aligned {
            return self.whole(run, &address, "const ");
        }
        let (stem, test) = self.variant("load", run);
        let name = self.helper(&stem, run.ty, |spell| {
            let lanes = (0..run.ty.lanes.expect("a vector"))
                .map(|at| Term::primary(format!("p[{at}]"), run.ty.scalar()));
            let by_lanes = spell.vector_of(&lanes.collect_vec(), run.ty);
            let wide = test.map(|test| format!("{test} return {};\n", spell.whole(run, "p", "const ")));
            let parameter = spell.pointer_to(run, run.ty.scalar(), "const ") + "p";
            (spell.ty(run.ty), parameter, format!("{}return {by_lanes};", wide.unwrap_or_default()))
        });
        Term::call(&name, [address], run.ty)
    }

    /// The statement.
    pub(crate) fn write_run(&mut self, run: &Run, value: &Term) -> String {
        let address = format!("&{}", run.first);
        if run.is_aligned {
            return self.whole(run, &address, "").assigned(value);
        }
        let (stem, test) = self.variant("store", run);
        let name = self.helper(&stem, run.ty, |spell| {
            let value = Term::primary("value", run.ty);
            let store = |at: u32| format!("p[{at}] = {}", spell.lane(&value, &at.to_string()));
            // Were both arms to end with the same lane, NVRTC would move its store out and break the wide one.
            let by_lanes = (0..run.ty.lanes.expect("a vector")).rev().map(store).join(", ");
            let wide =
                test.map(|test| format!("{test} {}\nelse ", spell.whole(run, "p", "").assigned(&value)));
            let parameters =
                format!("{}p, {} value", spell.pointer_to(run, run.ty.scalar(), ""), spell.ty(run.ty));
            ("void".into(), parameters, format!("{}{by_lanes};", wide.unwrap_or_default()))
        });
        format!("{name}({address}, {value});")
    }
}
