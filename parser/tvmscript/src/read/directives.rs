//! The functions of `T` that are statements, or that hold for the rest of their body.

use super::Reader;
use crate::eval::Arguments;
use crate::object::{Item, Object, lanes_of};
use crate::term::{Kind, Term};
use terrace_ir::{Name, Result, bail};

const DIRECTIVES: [&str; 19] = [
    "Assert",
    "Bind",
    "LetStmt",
    "assume",
    "attr",
    "bind",
    "buffer_store",
    "comm_reducer",
    "env_thread",
    "func_name",
    "hint",
    "iter_var",
    "launch_thread",
    "let",
    "prefetch",
    "preflattened_buffer",
    "tvm_storage_sync",
    "tvm_thread_allreduce",
    "where",
];

pub(crate) fn is_directive(name: &str) -> bool {
    DIRECTIVES.contains(&name) || name.starts_with("axis.")
}

impl Reader<'_> {
    pub(crate) fn directive(&mut self, name: &str, arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        match name {
            "where" => self.predicate(arguments)?,
            "attr" => match arguments.bind(["node"], ["attr_key", "value"])? {
                ([node], [Some(key), Some(value)]) => self.attribute_statement(&node, &key, &value)?,
                ([all], _) => self.annotations(Some(all))?,
            },
            "Assert" => {
                let ([test], [message, _]) = arguments.bind(["condition"], ["message", "error_kind"])?;
                self.assert(&test, message, loc)?;
            }
            "buffer_store" => {
                let [buffer, value, index] = arguments.exactly(["buffer", "value", "indices"])?;
                let buffer = self.buffer(&buffer)?;
                let at = lanes_of(&self.spans(&buffer, &index, loc)?, loc)?;
                self.store(&buffer, &at, &value, loc)?;
            }
            "let" => {
                let [variable, value] = arguments.exactly(["var", "value"])?;
                return self.bind_variable(&variable, &value);
            }
            "LetStmt" | "Bind" | "bind" => {
                return match arguments.bind(["value"], ["type_annotation", "var"])? {
                    ([value], [_, Some(variable)]) => self.bind_variable(&variable, &value),
                    ([value], _) => self.out.computed(&value.term()?).map(Object::Term),
                };
            }
            "env_thread" | "iter_var" | "launch_thread" => return self.thread(name, arguments),
            "comm_reducer" => return self.reducer(arguments),
            "tvm_thread_allreduce" => self.reduce_across_threads(arguments)?,
            "tvm_storage_sync" => self.pending.has_barrier = true,
            "assume" | "func_name" | "hint" | "prefetch" | "preflattened_buffer" => {
                self.program.warn(loc, format!("`T.{name}` has no effect in Terrace"));
            }
            _ => match name.strip_prefix("axis.") {
                Some(kind) => return self.axis(kind, arguments),
                None => bail!(loc, "cannot import `T.{name}`"),
            },
        }
        Ok(Object::None)
    }

    fn attribute_statement(&mut self, node: &Item, key: &Item, value: &Item) -> Result<()> {
        match (key.text()?.as_str(), &node.object) {
            ("thread_extent" | "virtual_thread", _) => self.launch(node, value, key.loc).map(drop),
            ("reduce_scope", Object::Reducer(combiners)) => {
                self.context.reducer = Some(combiners.clone());
                Ok(())
            }
            _ => self.annotation(key, value),
        }
    }

    fn bind_variable(&mut self, variable: &Item, value: &Item) -> Result<Object> {
        let (name, dtype) = variable.variable()?;
        value.scalar()?;
        self.give_value(name, &value.term_of(dtype)?)?;
        Ok(variable.object.clone())
    }

    /// The value holds no variable, so none can lead back to itself.
    pub(super) fn give_value(&mut self, name: Name, term: &Term) -> Result<()> {
        let is_index = term.dtype.is_index() && !term.holds.data;
        let kind =
            if is_index { Kind::Index(self.out.index(term)?) } else { Kind::Value(self.out.value(term)?) };
        self.out.variables.insert(name, Term::leaf(kind, term.dtype, term.loc));
        Ok(())
    }
}
