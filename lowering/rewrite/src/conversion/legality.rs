//! Which ops may remain after a conversion.

use terrace_ir::{Body, Map, Op, OpName, TypedOp};

type Test<'a> = Box<dyn Fn(&Body, Op) -> bool + Send + Sync + 'a>;

/// The target of a conversion. A rule for an op overrides one for its dialect, which overrides
/// the general one.
pub struct Legality<'a> {
    ops: Map<OpName, Test<'a>>,
    dialects: Map<&'a str, bool>,
    otherwise: Test<'a>,
}

impl<'a> Legality<'a> {
    /// Every op is legal unless a rule says otherwise: a partial conversion.
    pub fn all() -> Legality<'a> {
        Legality::when(|_, _| true)
    }

    /// No op is legal unless a rule says so: a full conversion.
    pub fn none() -> Legality<'a> {
        Legality::when(|_, _| false)
    }

    /// An op without a rule of its own is legal if it passes this test.
    pub fn when(test: impl Fn(&Body, Op) -> bool + Send + Sync + 'a) -> Legality<'a> {
        Legality { ops: Map::default(), dialects: Map::default(), otherwise: Box::new(test) }
    }

    /// Lets a dialect's ops remain.
    #[must_use]
    pub fn allow_dialect(mut self, dialect: &'a str) -> Legality<'a> {
        self.dialects.insert(dialect, true);
        self
    }

    /// Requires a dialect's ops to go.
    #[must_use]
    pub fn forbid_dialect(mut self, dialect: &'a str) -> Legality<'a> {
        self.dialects.insert(dialect, false);
        self
    }

    /// Lets every `T` remain.
    #[must_use]
    pub fn allow<T: TypedOp>(self) -> Legality<'a> {
        self.allow_if(|_, _: T| true)
    }

    /// Requires every `T` to go.
    #[must_use]
    pub fn forbid<T: TypedOp>(self) -> Legality<'a> {
        self.allow_if(|_, _: T| false)
    }

    /// Lets a `T` remain exactly if it passes a test.
    #[must_use]
    pub fn allow_if<T: TypedOp>(
        mut self,
        test: impl Fn(&Body, T) -> bool + Send + Sync + 'a,
    ) -> Legality<'a> {
        self.ops.insert(T::op_name(), Box::new(move |ir, op| test(ir, T::wrap(op))));
        self
    }

    /// Whether the op may remain.
    pub fn allows(&self, ir: &Body, op: Op) -> bool {
        let name = ir.name(op);
        match self.ops.get(&name) {
            Some(test) => test(ir, op),
            None => self.dialects.get(name.dialect()).copied().unwrap_or_else(|| (self.otherwise)(ir, op)),
        }
    }
}
