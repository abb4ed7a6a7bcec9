//! What names stand for. A scope is a moment in the life of a frame, so that a function or a constant
//! sees the bindings that came before it, whenever it is read.

use crate::object::Object;
use crate::python::Expression;
use terrace_ir::{Loc, Map, Name};

#[derive(Clone)]
pub(crate) enum Binding {
    Known(Object),
    /// Python outside a `prim_func`, which is evaluated only if one uses it. The positions lead into the
    /// lists that were unpacked.
    Deferred(Expression, Vec<usize>, Scope),
    /// A parameter of a Python function around a `prim_func`, with its default.
    Default(Loc, Expression, Scope),
    /// Something that only running the file would tell. The text completes "it ...".
    Unknown(Loc, &'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Scope {
    frame: usize,
    time: usize,
}

#[derive(Default)]
struct Frame {
    outer: Option<Scope>,
    /// Each name's bindings, with their times, in order.
    names: Map<Name, Vec<(usize, Binding)>>,
}

#[derive(Default)]
pub(crate) struct Scopes {
    frames: Vec<Frame>,
    clock: usize,
}

impl Scope {
    /// The scope as it is once its body has ended, which is what a function sees when it is called.
    pub(crate) fn finished(self) -> Scope {
        Scope { time: usize::MAX, ..self }
    }
}

/// Newest first, since a list that holds an older one would otherwise free a chain of any length by recursion.
impl Drop for Scopes {
    fn drop(&mut self) {
        let mut all: Vec<_> =
            self.frames.drain(..).flat_map(|frame| frame.names.into_values()).flatten().collect();
        all.sort_unstable_by_key(|&(time, _)| std::cmp::Reverse(time));
    }
}

impl Scopes {
    pub(crate) fn open(&mut self, outer: Option<Scope>) -> Scope {
        self.frames.push(Frame { outer, ..Frame::default() });
        Scope { frame: self.frames.len() - 1, time: self.clock }
    }

    pub(crate) fn bind(&mut self, scope: &mut Scope, name: Name, binding: Binding) {
        self.clock += 1;
        scope.time = self.clock;
        self.frames[scope.frame].names.entry(name).or_default().push((self.clock, binding));
    }

    /// The binding in the scope's own frame.
    pub(crate) fn own(&self, scope: Scope, name: Name) -> Option<&Binding> {
        let all = self.frames[scope.frame].names.get(&name)?;
        Some(&all[..all.partition_point(|(time, _)| *time <= scope.time)].last()?.1)
    }

    pub(crate) fn find(&self, scope: Scope, name: Name) -> Option<&Binding> {
        self.outwards(scope).find_map(|scope| self.own(scope, name))
    }

    /// Every name that the scope may see.
    pub(crate) fn names(&self, scope: Scope) -> impl Iterator<Item = &'static str> {
        self.outwards(scope).flat_map(|scope| self.frames[scope.frame].names.keys().map(|name| name.as_str()))
    }

    fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |scope| self.frames[scope.frame].outer)
    }
}
