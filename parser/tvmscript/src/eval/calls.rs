//! Calls: of `T`'s functions, of macros, and of the few Python functions that constants are made with.

use super::{Arguments, intrinsics, operators, variable};
use crate::dtype::DType;
use crate::find::decorator;
use crate::object::{Item, Object};
use crate::operator::Operator;
use crate::python::{Definition, Expression, Form};
use crate::read::Reader;
use crate::scope::{Binding, Scope};
use crate::term::{Kind, Term};
use itertools::Itertools;
use std::rc::Rc;
use terrace_ir::{Loc, Name, Result, bail, error};

/// What only a `with` or a `for` can use.
const HEADS: [(&str, &[&str]); 2] = [
    ("with", &["block", "sblock", "init"]),
    ("for", &["grid", "serial", "parallel", "vectorized", "unroll", "thread_binding"]),
];

impl Reader<'_> {
    pub(crate) fn arguments(
        &mut self,
        callee: Name,
        written: &[(Option<Name>, Expression)],
        loc: Loc,
    ) -> Result<Arguments> {
        let mut arguments = Arguments { callee, loc, positional: Vec::new(), keywords: Vec::new() };
        for (keyword, value) in written {
            match keyword {
                Some(keyword) => arguments.keywords.push((*keyword, self.evaluate(value)?)),
                None => self.spread(value, &mut arguments.positional)?,
            }
        }
        Ok(arguments)
    }

    pub(super) fn call(
        &mut self,
        callee: Item,
        written: &[(Option<Name>, Expression)],
        loc: Loc,
    ) -> Result<Object> {
        let name = match &callee.object {
            Object::Path(name) | Object::Method(_, name) => *name,
            Object::Macro(definition, _) => definition.name,
            Object::Function(function) => self.program.symbols[*function],
            _ => return Err(callee.expected("a function")),
        };
        match name.as_str() {
            // They may be empty or wrong, and the body tells the truth.
            "T.reads" | "T.writes" => return Ok(Object::None),
            "T.target" => return Ok(Object::None),
            "T.func_attr" | "T.block_attr" | "T.sblock_attr" => {
                return self.written_annotations(written, loc).map(|()| Object::None);
            }
            _ => {}
        }
        let arguments = self.arguments(name, written, loc)?;
        match callee.object {
            Object::Macro(definition, scope) => self.expand(&definition, scope, arguments),
            Object::Function(function) => self.call_function(function, arguments).map(Object::Term),
            Object::Method(object, _) => self.call_method(Object::clone(&object).at(callee.loc), arguments),
            _ => match name.strip_prefix("T.") {
                Some(name) => self.call_script(name, arguments),
                None => call_python(arguments),
            },
        }
    }

    fn call_script(&mut self, name: &str, mut arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        arguments.keyword("span");
        if let Some((keyword, _)) = HEADS.iter().find(|(_, names)| names.contains(&name)) {
            bail!(loc, "expected `T.{name}` only as the head of a `{keyword}`");
        }
        if ["int", "uint", "float", "bfloat", "bool"].iter().any(|family| name.starts_with(family))
            || DType::named(name).is_some()
        {
            let dtype = Object::Text(name.into()).at(loc).dtype()?;
            arguments.keyword("is_size_var");
            let ([], [value]) = arguments.bind([], ["expr"])?;
            return value.map_or(Ok(Object::Declared(dtype)), |value| literal(value, dtype, loc));
        }
        Ok(match name {
            "var" | "Var" | "SizeVar" | "size_var" => {
                let ([], all) = arguments.bind([], ["name", "dtype"])?;
                let dtype = all.iter().rev().flatten().find_map(|item| item.dtype().ok());
                Object::Declared(dtype.unwrap_or(DType::I32))
            }
            "IntImm" | "FloatImm" => {
                let [dtype, value] = arguments.exactly(["dtype", "value"])?;
                literal(value, dtype.dtype()?, loc)?
            }
            "const" => match arguments.bind(["value"], ["dtype"])? {
                ([value], [Some(dtype)]) => literal(value, dtype.dtype()?, loc)?,
                ([value], _) => Object::Term(value.term()?),
            },
            "handle" | "Ptr" => Object::Path("T.handle".into()),
            "meta_var" => meta(arguments)?,
            "Range" => Object::list(arguments.all()?.into_iter().map(|item| item.object)),
            "call_intrin" if arguments.positional.len() >= 2 => {
                let head = arguments.positional.drain(..2).collect_vec();
                let (dtype, full) = (head[0].dtype()?, head[1].text()?);
                let name = ["tir.", "tirx."].iter().find_map(|dialect| full.as_str().strip_prefix(dialect));
                let name =
                    name.ok_or_else(|| head[1].expected("a function of `tir`, such as \"tir.exp\""))?;
                Object::Term(intrinsics::call(name, arguments, self.is_tirx)?.cast(dtype)?)
            }
            "Let" => self.let_expression(arguments)?,
            "Buffer"
            | "buffer"
            | "buffer_decl"
            | "decl_buffer"
            | "alloc_buffer"
            | "sblock_alloc_buffer"
            | "alloc_shared"
            | "alloc_local" => self.declare_buffer(name, arguments)?,
            "match_buffer" => self.match_buffer(arguments)?,
            "allocate" | "allocate_const" => self.allocate(arguments)?,
            "local_scalar" => {
                let ([], [dtype]) = arguments.bind([], ["dtype"])?;
                Object::Cell(self.out.cell(dtype.map_or(Ok(DType::F32), |it| it.dtype())?, loc))
            }
            _ if super::externs::FUNCTIONS.contains(&name) => self.call_external(name, arguments)?,
            _ if crate::read::is_directive(name) => self.directive(name, arguments)?,
            _ => Object::Term(intrinsics::call(name, arguments, self.is_tirx)?),
        })
    }

    /// `T.Let(body, where={variable: value})`
    fn let_expression(&mut self, arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        let [body, bindings] = arguments.exactly(["expr", "where"])?;
        let Object::Dict(pairs) = &bindings.object else { return Err(bindings.expected("a dictionary")) };
        let wrap = |body: Term, (name, value): &(Item, Item)| {
            let (name, dtype) = name.variable()?;
            let (value, result) = (value.scalar()?.cast(dtype)?, body.dtype);
            Term::new(Kind::Let(name, value, body), result, loc)
        };
        pairs.iter().rev().try_fold(body.term()?, wrap).map(Object::Term)
    }

    /// Reads the body of a macro, a lambda or a plain function here.
    pub(crate) fn expand(
        &mut self,
        definition: &Definition,
        outer: Scope,
        mut arguments: Arguments,
    ) -> Result<Object> {
        let (loc, marker) = (arguments.loc, decorator(definition, &["macro", "inline"]));
        let is_unhygienic = marker.is_some_and(|marker| {
            let is_off = |(keyword, value): &(Option<Name>, Expression)| {
                keyword.is_some_and(|it| it == "hygienic") && matches!(value.is, Form::Bool(false))
            };
            matches!(&marker.is, Form::Call(_, options) if options.iter().any(is_off))
        });
        let mut scope = self.program.found.scopes.open(Some(if is_unhygienic { self.scope } else { outer }));
        if let Some(star) = definition.parameters.iter().position(|parameter| parameter.is_starred) {
            let rest = arguments.positional.split_off(star.min(arguments.positional.len()));
            let rest = Object::list(rest.into_iter().map(|item| item.object)).at(loc);
            arguments.keywords.push((definition.parameters[star].name, rest));
        }
        let given =
            arguments.assign(&definition.parameters.iter().map(|it| it.name.as_str()).collect_vec())?;
        for (parameter, item) in definition.parameters.iter().zip(given) {
            let item = match (item, &parameter.default) {
                (Some(item), _) => item,
                (None, Some(default)) => self.evaluate_in(outer, default)?,
                _ => bail!(loc, "expected the argument `{}` for `{}`", parameter.name, definition.name),
            };
            self.program.found.scopes.bind(&mut scope, parameter.name, Binding::Known(item.object));
        }
        let (own, was_python) = (self.scope, self.is_python);
        (self.scope, self.is_python) = (scope, marker.is_none());
        let returned = self.statements(&definition.body);
        (self.scope, self.is_python) = (own, was_python);
        match returned {
            Err(fault) if fault.notes().is_empty() => Err(fault.with_note(loc, "called here")),
            returned => Ok(returned?.map_or(Object::None, |item| item.object)),
        }
    }

    /// A size, where a string is an expression whose unknown names are extents.
    pub(super) fn size(&mut self, item: &Item) -> Result<Term> {
        match item.object {
            Object::Text(text) => {
                let expression = crate::python::parse_quoted(&text, item.loc)?;
                let outer = std::mem::replace(&mut self.is_in_quotes, true);
                let size = self.evaluate(&expression);
                self.is_in_quotes = outer;
                size?.integer()
            }
            Object::Declared(dtype) => {
                self.unnamed += 1;
                Ok(variable(format!("_{}", self.unnamed).into(), dtype, item.loc))
            }
            _ => item.scalar().and_then(|_| item.integer()),
        }
    }
}

fn meta(arguments: Arguments) -> Result<Object> {
    let [Item { object, .. }] = arguments.exactly(["value"])?;
    Ok(if let Object::Meta(_) = object { object } else { Object::Meta(Rc::new(object)) })
}

/// `T.float32(1)`, `T.float32("inf")`, and in newer versions a cast.
fn literal(mut value: Item, dtype: DType, loc: Loc) -> Result<Object> {
    if let (Object::Text(text), true) = (&value.object, dtype.is_float()) {
        value.object = Object::Float(text.parse().map_err(|_| value.expected("a number"))?);
    }
    Item { loc, ..value }.term_of(dtype).map(Object::Term)
}

fn call_python(arguments: Arguments) -> Result<Object> {
    let (callee, loc) = (arguments.callee, arguments.loc);
    let unknown = || error!(loc, "cannot call `{callee}`, since the file is never run");
    match callee.as_str() {
        "TypeVar" | "typing.TypeVar" => Ok(Object::Declared(DType::I64)),
        "tvm.script.ir.meta_var" | "tvm.script.ir_builder.ir.meta_var" | "I.meta_var" => meta(arguments),
        "min" | "max" | "math.prod" => {
            let operator = Operator::of_function(&callee).unwrap_or(Operator::Mul);
            let items = arguments.all()?.iter().flat_map(Item::elements).collect_vec();
            let (first, rest) = items.split_first().ok_or_else(unknown)?;
            let step = |a: Item, b| operators::apply(operator, &a, b, loc).map(|object| object.at(loc));
            Ok(rest.iter().try_fold(first.clone(), step)?.object)
        }
        name => {
            let [Item { object, .. }] = arguments.exactly(["x"]).map_err(|_| unknown())?;
            let whole = |x: f64| x.is_finite().then_some(Object::Int(x as i128));
            let result = match (name, &object, object.as_float()) {
                ("len", Object::List(all), _) => Some(Object::Int(all.len() as i128)),
                ("list" | "tuple", Object::List(_), _) | ("int", Object::Int(_), _) => Some(object),
                ("abs", Object::Int(x), _) => x.checked_abs().map(Object::Int),
                ("int", Object::Term(term), _) => term.as_int().map(Object::Int),
                ("float", Object::Text(text), _) => text.parse().ok().map(Object::Float),
                ("bool", ..) => object.truth().map(Object::Bool),
                ("int", _, Some(x)) => whole(x),
                ("math.ceil", _, Some(x)) => whole(x.ceil()),
                ("math.floor", _, Some(x)) => whole(x.floor()),
                ("float", _, Some(x)) => Some(Object::Float(x)),
                ("abs", _, Some(x)) => Some(Object::Float(x.abs())),
                ("math.sqrt", _, Some(x)) => Some(Object::Float(x.sqrt())),
                ("math.exp", _, Some(x)) => Some(Object::Float(x.exp())),
                ("math.log", _, Some(x)) => Some(Object::Float(x.ln())),
                ("math.log2", _, Some(x)) => Some(Object::Float(x.log2())),
                _ => None,
            };
            result.ok_or_else(unknown)
        }
    }
}
