//! Annotations on functions, loops, blocks and buffers. Each is followed, says nothing about the
//! code, or gets a warning.

use super::Reader;
use crate::object::{Item, Object};
use crate::python::{Expression, Form};
use itertools::Itertools;
use terrace_dialects::tir::{Alloc, Block, Store, StrideRule, storage_of};
use terrace_ir::{Loc, Name, Result, Severity, bail};

/// They describe the code to TVM's own passes, or ask for what we do anyway.
const DESCRIPTIVE: [&str; 26] = [
    "axis",
    "compute_scope",
    "dst_layout",
    "extern_scope",
    "from_legacy_te_schedule",
    "input_shape",
    "irregular_loop_mark",
    "is_entry_func",
    "is_host_func",
    "is_scheduled",
    "layout_free_buffers",
    "layout_free_placeholders",
    "noalias",
    "op_attrs",
    "op_pattern",
    "operator_name",
    "pragma_scope",
    "pragma_unroll_explicit",
    "schedule_rule",
    "script_parsing_detect_access",
    "src_layout",
    "storage_alignment",
    "target",
    "tir_var_upper_bound",
    "volatile_scope",
    "workload",
];

const FOLLOWED: [&str; 2] = ["pragma_auto_unroll_max_step", "buffer_dim_align"];

/// The most statements that `pragma_auto_unroll_max_step` makes of one nest.
const MAX_UNROLLED_STEPS: i64 = 512;

impl Reader<'_> {
    /// `T.func_attr` and `T.block_attr`. A value may be any Python, unless we act on it.
    pub(crate) fn written_annotations(
        &mut self,
        written: &[(Option<Name>, Expression)],
        loc: Loc,
    ) -> Result<()> {
        let [(_, all)] = written else { bail!(loc, "expected one dictionary of annotations") };
        let Form::Dict(pairs) = &all.is else {
            let all = self.evaluate(all)?;
            return self.annotations(Some(all));
        };
        for (key, value) in pairs {
            let key = self.evaluate(key)?;
            let is_needed = matches!(value.is, Form::Text(_))
                || FOLLOWED.iter().any(|name| key.text().is_ok_and(|key| key.ends_with(name)));
            let value = if is_needed { self.evaluate(value)? } else { Object::None.at(value.loc) };
            self.annotation(&key, &value)?;
        }
        Ok(())
    }

    pub(crate) fn annotations(&mut self, all: Option<Item>) -> Result<()> {
        match all {
            Some(Item { object: Object::Dict(pairs), .. }) => {
                pairs.iter().try_for_each(|(key, value)| self.annotation(key, value))
            }
            Some(other) => Err(other.expected("a dictionary")),
            None => Ok(()),
        }
    }

    pub(super) fn annotation(&mut self, key: &Item, value: &Item) -> Result<()> {
        let (name, symbol) = (key.text()?, self.symbol);
        let bare = ["tir.", "tirx.", "s_tir."].iter().find_map(|prefix| name.strip_prefix(prefix));
        match bare.unwrap_or(&name) {
            "pragma_auto_unroll_max_step" => {
                self.context.unroll_limit = value.constant()?.min(MAX_UNROLLED_STEPS)
            }
            "buffer_dim_align" if self.context.block.is_some() => self.alignments.extend(value.elements()),
            "global_symbol" => {
                if let Some(asked) = value.text().ok().filter(|&asked| asked != symbol && asked != "main") {
                    let message =
                        format!("the function is named `{symbol}`, as in the file, and not {asked:?}");
                    self.program.say(Severity::Remark, key.loc, message);
                }
            }
            name if DESCRIPTIVE.contains(&name) || name.starts_with("meta_schedule") => {}
            _ => self.program.warn(key.loc, format!("the annotation {name:?} has no effect in Terrace")),
        }
        Ok(())
    }

    /// `[buffer, axis, multiple, offset]`, where the buffer is counted among those that the block writes.
    pub(super) fn align(&mut self, block: Block, request: &Item) -> Result<()> {
        let numbers = request.elements().iter().map(Item::constant).collect::<Result<Vec<_>>>()?;
        let &[position, axis, multiple, offset] = &numbers[..] else {
            return Err(request.expected("[buffer, axis, multiple, offset]"));
        };
        let (ir, rule) = (&mut self.out.ir, StrideRule { axis, multiple, offset });
        let stores = ir.all::<Store>(block.op());
        let buffer = stores.iter().map(|store| store.buffer(ir)).unique().nth(position as usize);
        let is_plain = |alloc: &Alloc| {
            ir.users(alloc.buffer(ir))
                .into_iter()
                .all(|user| ir.results(user).iter().all(|&it| storage_of(ir, it) == it))
        };
        let checked = match buffer.and_then(|buffer| ir.defined_by::<Alloc>(buffer)).filter(is_plain) {
            Some(alloc) => rule.check(ir.ty(alloc.buffer(ir))).map(|()| alloc.set_stride(ir, Some(rule))),
            None => Err("expected a temporary that the block writes".into()),
        };
        if let Err(reason) = checked {
            self.program.warn(request.loc, format!("this `buffer_dim_align` has no effect: {reason}"));
        }
        Ok(())
    }
}
