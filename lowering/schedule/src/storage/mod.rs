//! Primitives that add buffers or change their form.

mod cache_read;
mod cache_write;
mod layout;
mod operand;
mod overread;
mod pack;
mod pad;
mod prefetch;
mod reindex_output;

pub(crate) use cache_read::cache_read;
pub(crate) use cache_write::cache_write;
pub(crate) use overread::{check_exact, permit as permit_overread};

use crate::Step;
use crate::nest::derived_name;
use itertools::Itertools;
use terrace::syntax::{Next, Parameter, Parser};
use terrace::{Attr, Body, Builder, Expr, Name, Op, Result, Value, bail};
use terrace_analysis::accesses;
use terrace_dialects::tir::{self, Alloc, BufferType, For};

/// One of the buffers that a block touches: `"x"` for `%x`, or its position among them in the
/// order of the block's text.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum BufferName {
    /// By the name of its value.
    Named(Name),
    /// By position.
    At(i64),
}

fn buffers_of(ir: &Body, user: Op) -> Vec<Value> {
    accesses(ir, user).into_iter().filter_map(|access| access.buffer).unique().collect()
}

impl BufferName {
    /// The clearest way to name one of the buffers of a block or loop.
    pub fn of(ir: &Body, user: impl Into<Op>, buffer: Value) -> BufferName {
        let all = buffers_of(ir, user.into());
        let is_clear = |name: &Name| {
            !name.starts_with(char::is_numeric)
                && all.iter().filter(|&&other| ir.value_name(other) == Some(*name)).count() == 1
        };
        let position = all.iter().position(|&other| other == buffer).unwrap_or(all.len());
        ir.value_name(buffer).filter(is_clear).map_or(BufferName::At(position as i64), BufferName::Named)
    }

    pub(crate) fn find(self, step: &Step<'_>, user: impl Into<Op> + Copy) -> Result<Value> {
        let (ir, all) = (&*step.ir, buffers_of(step.ir, user.into()));
        let found = match self {
            BufferName::Named(name) => {
                all.iter().filter(|&&buffer| ir.value_name(buffer) == Some(name)).exactly_one().ok()
            }
            BufferName::At(position) => usize::try_from(position).ok().and_then(|position| all.get(position)),
        };
        match found {
            Some(&buffer) => Ok(buffer),
            None => bail!(
                step.loc,
                "expected one of the buffers of {}, which are {}, found {}",
                step.show(user),
                ir.show(&all),
                {
                    let mut text = String::new();
                    self.print(&mut text);
                    text
                }
            ),
        }
    }
}

impl From<&str> for BufferName {
    fn from(name: &str) -> BufferName {
        BufferName::Named(name.into())
    }
}

impl Parameter for BufferName {
    fn expected() -> String {
        "the name or position of a buffer".into()
    }

    fn to_attr(&self) -> Attr {
        match self {
            BufferName::Named(name) => name.to_attr(),
            BufferName::At(position) => position.to_attr(),
        }
    }

    fn from_attr(attr: Attr) -> Option<Self> {
        Name::from_attr(attr).map(BufferName::Named).or_else(|| i64::from_attr(attr).map(BufferName::At))
    }

    fn parse(parser: &mut dyn Parser) -> Result<Self> {
        match parser.peek() {
            Next::String => parser.string().map(BufferName::Named),
            Next::Number => i64::parse(parser).map(BufferName::At),
            _ => Err(parser.expected(&Self::expected())),
        }
    }

    fn print(&self, out: &mut String) {
        match self {
            BufferName::Named(name) => name.print(out),
            BufferName::At(position) => position.print(out),
        }
    }
}

/// Where a cache of a block lives: around one statement, which holds the block.
struct Site {
    statement: Op,
    /// The loops from the statement down to the block.
    loops: Vec<For>,
}

impl Site {
    /// In the body of the loop `at`, or else around all the block's loops.
    fn of(step: &Step<'_>, block: tir::Block, at: Option<Value>) -> Result<Site> {
        let ir = &*step.ir;
        let mut loops: Vec<For> = ir.ancestors(block.op()).map_while(|op| ir.cast(op)).collect();
        if let Some(at) = at.map(|handle| step.get_loop(handle)) {
            let Some(depth) = loops.iter().position(|&each| each == at) else {
                return Err(step.refuse(
                    format!("expected {} among the loops of {}", step.show(at), step.show(block)),
                    at,
                ));
            };
            loops.truncate(depth);
        }
        loops.reverse();
        Ok(Site { statement: loops.first().map_or(block.op(), |each| each.op()), loops })
    }

    /// Refuses a buffer that is made inside the statement.
    fn check_visible(&self, step: &Step<'_>, buffer: Value) -> Result<()> {
        match step.ir.defining_op(buffer).filter(|&op| step.ir.contains(self.statement, op)) {
            Some(definer) => Err(step.refuse(
                format!("{} is made further in than the cache would be", step.ir.show(&buffer)),
                definer,
            )),
            None => Ok(()),
        }
    }

    /// Makes a temporary ahead of the statement, named after another buffer.
    fn allocate(&self, ir: &mut Body, mut ty: BufferType, after: Value, suffix: &str) -> Value {
        // A loop that never runs may have a negative extent, which no type may.
        ty.shape
            .iter_mut()
            .filter(|size| size.as_constant().is_some())
            .for_each(|size| *size = size.maximum(0));
        let name = derived_name(ir, after, "buffer", &format!("_{suffix}"));
        let builder = &mut Builder::before(ir, self.statement);
        let buffer = Alloc::emit(builder, ty.into());
        builder.named(buffer, name)
    }
}

/// Gives a temporary another type, and rewrites the indices of all its loads and stores.
pub(crate) fn reindex_buffer(ir: &mut Body, buffer: Value, ty: BufferType, rewrite: impl Fn(&mut Vec<Expr>)) {
    ir.set_type(buffer, ty.into());
    for user in ir.users(buffer) {
        let mut indices = ir.index_field(user, "indices");
        rewrite(&mut indices);
        ir.set_index_field(user, "indices", indices);
    }
}

/// Copies one element.
fn copy_element(builder: &mut Builder<'_>, from: Value, to: Value, indices: &[Expr]) {
    let element = tir::Load::at(builder, from, indices);
    tir::Store::build(builder, element, to, indices);
}
