//! Outputs, as text and as JSON.

use itertools::Itertools;
use serde_json::{Value, json};
use terrace_interp::Port;
use terrace_ir::Datum;
use terrace_runtime::Array;

/// An output of up to this many elements is printed in full.
const MAX_FULL: usize = 256;
/// Of a larger one, this many are shown at each end.
const ENDS: usize = 3;

pub(super) struct Output<'a> {
    pub port: &'a Port,
    pub array: &'a Array,
}

struct Statistics {
    /// The least and the greatest, and the mean, unless all are NaN.
    numbers: Option<(Datum, Datum, f64)>,
    nans: usize,
}

impl Output<'_> {
    fn count(&self) -> usize {
        self.port.count(self.array)
    }

    fn sizes(&self) -> &[usize] {
        self.port.sizes_of(self.array)
    }

    fn show(&self, position: usize) -> String {
        self.port.show(&self.port.get(self.array, position))
    }

    /// The type and shape: `f32[2, 3]`.
    fn type_text(&self) -> String {
        let shape = if self.sizes().is_empty() { String::new() } else { format!("{:?}", self.sizes()) };
        format!("{}{shape}", self.port.element)
    }

    pub(crate) fn text(&self) -> String {
        let (label, ty, count) = (&self.port.label, self.type_text(), self.count());
        if count <= MAX_FULL {
            // Outer brackets stand apart, since FileCheck reads `[[` as the start of a variable.
            let list = |items: Vec<String>, is_innermost| match is_innermost {
                true => format!("[{}]", items.join(", ")),
                false => format!("[ {} ]", items.join(", ")),
            };
            return format!("{label}: {ty} = {}", self.nested(|position| self.show(position), list));
        }
        let [first, last] =
            [0..ENDS, count - ENDS..count].map(|ends| ends.map(|at| self.show(at)).join(", "));
        let Statistics { numbers, nans } = self.statistics();
        let numbers = numbers.map_or(String::new(), |(least, greatest, mean)| {
            format!(", min {}, max {}, mean {mean:.6e}", self.port.show(&least), self.port.show(&greatest))
        });
        let nans = if nans > 0 { format!(", {nans} nan") } else { String::new() };
        format!("{label}: {ty} = [{first}, ..., {last}]{numbers}{nans}")
    }

    pub(crate) fn json(&self) -> Value {
        let mut summary =
            json!({"name": self.port.label, "type": self.port.element.to_string(), "shape": self.sizes()});
        if self.count() <= MAX_FULL {
            summary["values"] =
                self.nested(|position| number(self.show(position)), |items, _| Value::Array(items));
        }
        let Statistics { numbers, nans } = self.statistics();
        if let Some((least, greatest, mean)) = numbers {
            summary["min"] = number(self.port.show(&least));
            summary["max"] = number(self.port.show(&greatest));
            summary["mean"] = mean.into();
        }
        summary["nans"] = nans.into();
        summary
    }

    /// Groups the elements into a list for each axis. An empty array is one empty list.
    fn nested<T>(&self, element: impl Fn(usize) -> T, list: impl Fn(Vec<T>, bool) -> T) -> T {
        let mut items: Vec<T> = (0..self.count()).map(element).collect();
        for (depth, &size) in self.sizes().iter().rev().enumerate().filter(|_| self.count() > 0) {
            let lists = items.into_iter().chunks(size);
            items = lists.into_iter().map(|chunk| list(chunk.collect(), depth == 0)).collect();
        }
        items.pop().unwrap_or_else(|| list(Vec::new(), true))
    }

    fn statistics(&self) -> Statistics {
        let (port, kind) = (self.port, self.port.number.float_kind());
        let elements = (0..self.count()).map(|position| port.get(self.array, position));
        let (mut total, mut counted) = (0.0, 0);
        let mut add = |value: f64| (total, counted) = (total + value, counted + 1);
        let ends = match kind {
            Some(kind) => {
                let values = elements.map(|bits| kind.decode(bits.bits())).filter(|value| !value.is_nan());
                let ends = values.inspect(|&value| add(value)).minmax_by(f64::total_cmp).into_option();
                ends.map(|ends| <[f64; 2]>::from(ends).map(|end| Datum::Float(kind.encode(end))))
            }
            None => {
                let nearest = |int: &terrace_ir::Int| match int.to_i64() {
                    Some(small) => small as f64,
                    None => f64::from_bits(terrace_ir::FloatKind::F64.encode_int(int)),
                };
                let values = elements.map(|int| port.as_declared(int.int())).inspect(|int| add(nearest(int)));
                values.minmax().into_option().map(|(least, greatest)| [least.into(), greatest.into()])
            }
        };
        let numbers = ends.map(|[least, greatest]| (least, greatest, total / counted as f64));
        Statistics { numbers, nans: self.count() - counted }
    }
}

/// A JSON number, or a string for what JSON readers cannot hold: NaN, infinities, wide integers.
fn number(text: String) -> Value {
    let is_wide = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') && text != "-0";
    match text.parse::<serde_json::Number>() {
        Ok(number) if !(is_wide && number.is_f64()) => number.into(),
        _ => text.into(),
    }
}
