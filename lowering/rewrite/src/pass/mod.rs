//! Passes: their declaration, their registry, and what a running one may ask for.

mod lowerings;
mod manager;
mod pipeline;
mod text;

pub use lowerings::{Lowering, lowerings};
pub use manager::{Instrument, PassManager};
pub use pipeline::{Pipeline, Step};

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Mutex;
use terrace_ir::{Body, Diagnostic, Loc, Result, Severity, error};
use terrace_target::Target;

/// What a pass is given to work on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Anchor {
    /// The whole module.
    Module,
    /// Each `func.func` that has a body, in parallel.
    Function,
    /// Each isolated op: functions and the like in parallel, then the module that holds them.
    Any,
}

/// A named transformation. Declare one with [`pass!`](crate::pass!).
pub struct Pass {
    /// Its name in pipelines, and as a flag.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// What it runs on.
    pub anchor: Anchor,
    /// Its options.
    #[doc(hidden)]
    pub options: &'static [PassOption],
    /// Its work.
    #[doc(hidden)]
    pub run: fn(&mut Body, &PassContext<'_>) -> Result<()>,
}

/// One option of a pass.
pub struct PassOption {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its value when left out, as text.
    pub default: &'static str,
    /// Says why a text is not a value of its type.
    pub check: fn(&str) -> Result<(), String>,
}

inventory::collect!(&'static Pass);

impl Pass {
    /// Every pass that is linked in, sorted by name.
    pub fn all() -> Vec<&'static Pass> {
        let mut all: Vec<_> = inventory::iter::<&'static Pass>.into_iter().copied().collect();
        all.sort_by_key(|pass| pass.name);
        if let Some(twice) = all.windows(2).find(|pair| pair[0].name == pair[1].name) {
            panic!("the pass `{}` is declared twice", twice[0].name);
        }
        for (pass, PassOption { name, default, check, .. }) in
            all.iter().flat_map(|pass| pass.options.iter().map(move |it| (pass.name, it)))
        {
            check(default).unwrap_or_else(|reason| {
                panic!("the option `{name}` of `{pass}` cannot default to `{default}`: {reason}")
            });
        }
        all
    }

    /// The pass of this name.
    pub fn named(name: &str) -> Option<&'static Pass> {
        inventory::iter::<&'static Pass>.into_iter().copied().find(|pass| pass.name == name)
    }
}

/// Says why `text` is not a `T`.
pub fn check_option<T: FromStr<Err: Display>>(text: &str) -> Result<(), String> {
    text.parse::<T>().map(drop).map_err(|reason| reason.to_string())
}

/// Declares a pass, which every opt tool that links the crate then offers as a flag.
///
/// ```ignore
/// pass! {
///     /// Unrolls short loops.
///     pub static UNROLL = Function("unroll", unroll) {
///         /// The longest loop that is unrolled.
///         "max-trips": usize = "8",
///     }
/// }
///
/// fn unroll(function: &mut Body, context: &PassContext<'_>) -> Result<()> {
///     let max_trips: usize = context.option("max-trips");
///     ...
/// }
/// ```
///
/// `Function` is an [`Anchor`]. An option has any type that implements `FromStr`, and a pass
/// without options leaves out the braces.
#[macro_export]
macro_rules! pass {
    (
        $(#[doc = $doc:literal])+
        $visibility:vis static $item:ident = $anchor:ident($name:literal, $run:expr)
        $({ $($(#[doc = $option_doc:literal])+ $option:literal: $ty:ty = $default:literal),* $(,)? })? $(;)?
    ) => {
        $(#[doc = $doc])+
        $visibility static $item: $crate::Pass = $crate::Pass {
            name: $name,
            doc: concat!($($doc, "\n"),+),
            anchor: $crate::Anchor::$anchor,
            options: &[$($($crate::PassOption {
                name: $option,
                doc: concat!($($option_doc, "\n"),+),
                default: $default,
                check: $crate::__private::check_option::<$ty>,
            }),*)?],
            run: $run,
        };
        $crate::__private::inventory::submit!(&$item);
    };
    ($visibility:vis static $($rest:tt)*) => {
        compile_error!("expected a doc comment, which becomes the help of the pass");
    };
}

/// What a pass may ask for while it runs on one body.
pub struct PassContext<'a> {
    step: &'a Step,
    target: Option<&'a Target>,
    emitted: Mutex<Vec<Diagnostic>>,
}

impl PassContext<'_> {
    /// The target, or the refusal with which a pass that needs one says so.
    pub fn target(&self) -> Result<&Target> {
        let name = self.step.pass().name;
        self.target.ok_or_else(|| error!(Loc::UNKNOWN, "the pass `{name}` needs a target: give --target"))
    }

    /// The value of an option. Panics unless the pass declares it with this type.
    pub fn option<T: FromStr>(&self, name: &str) -> T {
        let value = self.step.option(name).and_then(|text| text.parse().ok());
        value
            .unwrap_or_else(|| panic!("`{}` declares no option `{name}` of this type", self.step.pass().name))
    }

    /// Reports something and carries on. An error makes the pass fail once it returns.
    pub fn emit(&self, diagnostic: Diagnostic) {
        self.emitted.lock().expect("pushing does not panic").push(diagnostic);
    }

    /// Reports that the input may not do what its author meant.
    pub fn warn(&self, loc: Loc, message: impl Into<String>) {
        self.emit(Diagnostic::new(Severity::Warning, loc, message));
    }

    /// Reports information that the user asked for.
    pub fn remark(&self, loc: Loc, message: impl Into<String>) {
        self.emit(Diagnostic::new(Severity::Remark, loc, message));
    }
}
