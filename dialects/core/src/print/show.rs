//! Pieces of IR as messages quote them, with the user's own names.

use crate::index::{Spelling, write_cond, write_expr};
use crate::{Body, Cond, Expr, Value};
use std::fmt::Write;

/// Something that [`Body::show`] can quote.
pub trait Show {
    fn show(&self, ir: &Body, out: &mut String);
}

impl Body {
    /// The text of a value, an index expression, a condition, or a list of one of those.
    pub fn show(&self, thing: &(impl Show + ?Sized)) -> String {
        let mut out = String::new();
        thing.show(self, &mut out);
        out
    }
}

impl Spelling for Body {
    fn rank(&self, value: Value) -> u32 {
        value.index() as u32
    }

    fn write_value(&self, value: Value, out: &mut String) {
        _ = match self.value_name(value) {
            Some(name) => write!(out, "%{name}"),
            None => write!(out, "%{}", value.index()),
        };
    }
}

impl Show for Value {
    fn show(&self, ir: &Body, out: &mut String) {
        ir.write_value(*self, out);
    }
}

impl Show for Expr {
    fn show(&self, ir: &Body, out: &mut String) {
        write_expr(self, ir, out);
    }
}

impl Show for Cond {
    fn show(&self, ir: &Body, out: &mut String) {
        write_cond(self, ir, out);
    }
}

impl<T: Show> Show for [T] {
    fn show(&self, ir: &Body, out: &mut String) {
        super::write_list(self, out, |element, out| element.show(ir, out));
    }
}

impl<T: Show> Show for Vec<T> {
    fn show(&self, ir: &Body, out: &mut String) {
        self.as_slice().show(ir, out);
    }
}
