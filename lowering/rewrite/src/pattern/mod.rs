//! Patterns: functions that each recognise one shape of IR and rewrite it.

mod constants;
mod greedy;

pub use greedy::{is_removable, rewrite_greedily};
pub use terrace_ir::Materialize;

use std::sync::LazyLock;
use terrace_ir::{Builder, Map, Op, OpName, TypedOp};

/// The body being rewritten, as a builder that stands before the matched op and has its location.
/// The driver hears of every edit, however it is made. Build first and erase the op last.
pub type Rewriter<'a> = Builder<'a>;

/// What a pattern receives: a typed op, or [`Op`] to see every op. `Kind` is always inferred.
pub trait Root<Kind>: Copy {
    /// The name of the ops that it stands for, or `None` for all.
    fn name() -> Option<OpName>;
    /// Wraps an op of that name.
    fn of(op: Op) -> Self;
}

impl<T: TypedOp> Root<OpName> for T {
    fn name() -> Option<OpName> {
        Some(T::op_name())
    }

    fn of(op: Op) -> T {
        T::wrap(op)
    }
}

impl Root<()> for Op {
    fn name() -> Option<OpName> {
        None
    }

    fn of(op: Op) -> Op {
        op
    }
}

/// Functions of some kind, found by the name of the op that they apply to.
pub(crate) struct ByOp<F: ?Sized> {
    typed: Map<OpName, Vec<Named<F>>>,
    untyped: Vec<Named<F>>,
}

pub(crate) struct Named<F: ?Sized> {
    path: &'static str,
    pub(crate) function: Box<F>,
}

impl<F: ?Sized> Named<F> {
    /// The name of the function, or for a closure of the function around it.
    pub(crate) fn name(&self) -> &'static str {
        let without_generics = self.path.split('<').next().unwrap_or(self.path);
        without_generics.rsplit("::").find(|segment| !segment.starts_with('{')).unwrap_or(self.path)
    }
}

impl<F: ?Sized> Default for ByOp<F> {
    fn default() -> Self {
        ByOp { typed: Map::default(), untyped: Vec::new() }
    }
}

impl<F: ?Sized> ByOp<F> {
    pub(crate) fn add(&mut self, op: Option<OpName>, path: &'static str, function: Box<F>) {
        op.map_or(&mut self.untyped, |op| self.typed.entry(op).or_default()).push(Named { path, function });
    }

    pub(crate) fn get(&self, op: OpName) -> impl Iterator<Item = &Named<F>> {
        self.typed.get(&op).into_iter().flatten().chain(&self.untyped)
    }
}

type Apply<'a> = dyn Fn(Op, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'a;

/// A set of patterns. On an op, those written for it are tried first, in the order added.
#[derive(Default)]
pub struct Patterns<'a>(ByOp<Apply<'a>>);

impl<'a> Patterns<'a> {
    /// An empty set.
    pub fn new() -> Patterns<'a> {
        Patterns::default()
    }

    /// Adds a pattern: a function that matches with `?`, and only then changes the IR.
    ///
    /// ```ignore
    /// /// `-(-x)` is `x`.
    /// fn double_negation(op: NegF, rw: &mut Rewriter<'_>) -> Option<()> {
    ///     let x = rw.defined_by::<NegF>(op.operand(rw))?.operand(rw);
    ///     rw.replace_op(op, &[x]);
    ///     Some(())
    /// }
    /// ```
    #[must_use]
    pub fn with<T: Root<Kind>, Kind, F>(mut self, pattern: F) -> Patterns<'a>
    where
        F: Fn(T, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'a,
    {
        self.0.add(T::name(), std::any::type_name::<F>(), Box::new(move |op, rw| pattern(T::of(op), rw)));
        self
    }

    /// Adds every pattern declared with [`canonicalization!`](crate::canonicalization!).
    #[must_use]
    pub fn with_canonical(self) -> Patterns<'a> {
        // The order of registration follows the linker's whim.
        let mut groups: Vec<_> = inventory::iter::<Canonicalization>.into_iter().collect();
        groups.sort_by_key(|group| group.place);
        groups.into_iter().fold(self, |patterns, group| (group.add)(patterns))
    }

    /// The patterns of `--canonicalize`.
    pub fn canonical() -> &'static Patterns<'static> {
        static ALL: LazyLock<Patterns<'static>> = LazyLock::new(|| Patterns::new().with_canonical());
        &ALL
    }
}

/// One use of [`canonicalization!`](crate::canonicalization!).
pub struct Canonicalization {
    /// The module and line of the declaration.
    pub place: (&'static str, u32),
    /// Adds its patterns to a set.
    pub add: for<'a> fn(Patterns<'a>) -> Patterns<'a>,
}

inventory::collect!(Canonicalization);

/// Makes pattern functions part of `--canonicalize`: `canonicalization!(double_negation, ...);`
#[macro_export]
macro_rules! canonicalization {
    ($($pattern:expr),+ $(,)?) => {
        $crate::__private::inventory::submit!($crate::__private::Canonicalization {
            place: (module_path!(), line!()),
            add: |patterns| patterns$(.with($pattern))+,
        });
    };
}
