//! Pipelines: passes in order, each with its options and the ops that it is nested under.

use super::{Anchor, Pass, text};
use crate::bodies::MODULE;
use itertools::Itertools;
use std::fmt;
use terrace_ir::{OpName, Result};

/// One run of one pass.
#[derive(Clone)]
pub struct Step {
    pub(super) pass: &'static Pass,
    /// The options that were given, each already checked.
    pub(super) options: Vec<(&'static str, String)>,
    /// The isolated ops that lead from the module to where it runs; `None` is any op.
    pub(super) path: Vec<Option<OpName>>,
}

impl Step {
    /// A pass with the options of a flag, such as `a=1 b=2`. Errors point into that text.
    pub fn with_options(pass: &'static Pass, options: &str) -> Result<Step> {
        text::parse_options(pass, options)
    }

    /// The pass that it runs.
    pub fn pass(&self) -> &'static Pass {
        self.pass
    }

    /// The value of one of its pass's options, as text.
    pub fn option(&self, name: &str) -> Option<&str> {
        let given = self.options.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str());
        given.or_else(|| Some(self.pass.options.iter().find(|option| option.name == name)?.default))
    }
}

impl From<&'static Pass> for Step {
    fn from(pass: &'static Pass) -> Step {
        Step { pass, options: Vec::new(), path: Vec::new() }
    }
}

impl Pass {
    /// A step that runs the pass with one option set. Panics unless the pass takes that value.
    pub fn with(&'static self, option: &str, value: impl ToString) -> Step {
        Step::from(self).with(option, value)
    }

    /// Whether it can be nested under ops of this name.
    pub(super) fn runs_under(&self, op: Option<OpName>) -> bool {
        let name = op.map(OpName::as_str);
        match self.anchor {
            Anchor::Module => name == Some(MODULE),
            Anchor::Function => name.is_none_or(|name| [MODULE, crate::bodies::FUNCTION].contains(&name)),
            Anchor::Any => true,
        }
    }
}

impl Step {
    /// Sets one more option. Panics unless the pass takes that value.
    #[must_use]
    pub fn with(mut self, option: &str, value: impl ToString) -> Step {
        let (pass, value) = (self.pass, value.to_string());
        let declared =
            pass.options.iter().find(|found| found.name == option && (found.check)(&value).is_ok());
        let declared = declared.unwrap_or_else(|| panic!("`{}` does not take {option}={value}", pass.name));
        self.options.retain(|(name, _)| *name != option);
        self.options.push((declared.name, value));
        self
    }
}

/// `name{option=value}`
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.pass.name)?;
        if self.options.is_empty() {
            return Ok(());
        }
        let options = self.options.iter().map(|(name, value)| format!("{name}={}", text::quoted(value)));
        write!(f, "{{{}}}", options.format(" "))
    }
}

/// Passes to run in order. Each finishes on every function before the next starts, so between
/// two steps the module is a whole program.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(super) steps: Vec<Step>,
}

impl Pipeline {
    /// A pipeline that does nothing.
    pub fn new() -> Pipeline {
        Pipeline::default()
    }

    /// Reads MLIR's syntax, as in `builtin.module(func.func(cse),symbol-dce)`. Errors point into
    /// the text.
    pub fn parse(text: &str) -> Result<Pipeline> {
        text::parse_pipeline(text)
    }

    /// Adds a pass, as in `.then(&CSE)` or `.then(UNROLL.with("max-trips", 4))`.
    #[must_use]
    pub fn then(mut self, step: impl Into<Step>) -> Pipeline {
        self.steps.push(step.into());
        self
    }

    /// Adds all the steps of another pipeline.
    #[must_use]
    pub fn chain(mut self, other: Pipeline) -> Pipeline {
        self.steps.extend(other.steps);
        self
    }

    /// Its steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

impl<S: Into<Step>> FromIterator<S> for Pipeline {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Pipeline {
        Pipeline { steps: steps.into_iter().map(Into::into).collect() }
    }
}

/// The text that [`Pipeline::parse`] reads back.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MODULE}(")?;
        let mut open: &[Option<OpName>] = &[];
        for (position, step) in self.steps.iter().enumerate() {
            let shared = open.iter().zip(&step.path).take_while(|(a, b)| a == b).count();
            write!(f, "{}{}", ")".repeat(open.len() - shared), if position > 0 { "," } else { "" })?;
            step.path[shared..]
                .iter()
                .try_for_each(|op| write!(f, "{}(", op.map_or("any", OpName::as_str)))?;
            write!(f, "{step}")?;
            open = &step.path;
        }
        f.write_str(&")".repeat(open.len() + 1))
    }
}
