//! Reading one `prim_func` into a function.

mod annotations;
mod assignments;
mod blocks;
mod directives;
mod loops;
mod statements;
mod threads;

pub(crate) use directives::is_directive;

use crate::dtype::DType;
use crate::emit::Emitter;
use crate::eval::variable;
use crate::object::{Item, Object};
use crate::program::Program;
use crate::python::{Action, Definition, Form, Parameter};
use crate::scope::{Binding, Scope};
use crate::settle::{Pending, settle_inits};
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_dialects::Combiner;
use terrace_dialects::arith::IndexCast;
use terrace_dialects::func::{EXTENT_ATTR, Func, Return};
use terrace_dialects::tir::{self, LoopKind};
use terrace_ir::{Attr, Body, Expr, Loc, Map, Name, Result, Set, Type, Value, bail, ensure};

pub(crate) struct Reader<'p> {
    pub program: &'p mut Program,
    pub out: Emitter,
    pub scope: Scope,
    /// In `tirx`, assigning to a name again changes a variable, and `T.round` takes ties to even.
    pub is_tirx: bool,
    /// Whether this is the body of a plain Python function, where assignments compute nothing.
    pub is_python: bool,
    /// Whether this is a size in a string.
    pub is_in_quotes: bool,
    /// How many extents have had to be given names.
    pub unnamed: usize,
    /// The names in the shapes of parameters.
    pub extents: Set<Name>,
    /// What each `T.env_thread` stands for.
    pub threads: Map<Name, LoopKind>,
    symbol: Name,
    context: Context,
    /// Where the innermost list of statements ends.
    body_end: usize,
    block_names: Map<Name, usize>,
    /// What `buffer_dim_align` asks of the block that is being read.
    alignments: Vec<Item>,
    pending: Pending,
}

/// What a body passes on to those inside it.
#[derive(Clone, Default)]
struct Context {
    regions: usize,
    /// The block whose axes may be declared here.
    block: Option<tir::Block>,
    /// Loops of up to so many stores are unrolled.
    unroll_limit: i64,
    reducer: Option<Rc<[Combiner]>>,
}

pub(crate) fn function(program: &mut Program, position: usize) -> Result<(Body, Pending)> {
    let (symbol, found) = (program.symbols[position], &program.found.functions[position]);
    let (definition, outer) = (found.definition.clone(), found.scope);
    let placeholders = vec![Type::none(); definition.parameters.len()];
    let mut reader = Reader {
        out: Emitter::new(Func::create(symbol, &placeholders, &[], definition.loc)),
        scope: program.found.scopes.open(Some(outer)),
        is_tirx: program.found.imports_tirx || program.option(position, "s_tir").is_some(),
        program,
        is_python: false,
        is_in_quotes: false,
        unnamed: 0,
        extents: Set::default(),
        threads: Map::default(),
        symbol,
        context: Context::default(),
        body_end: 0,
        block_names: Map::default(),
        alignments: Vec::new(),
        pending: Pending::default(),
    };
    reader.read(&definition)?;
    settle_inits(&mut reader.out.ir, &reader.pending);
    Ok((reader.out.ir, reader.pending))
}

impl Reader<'_> {
    fn bind(&mut self, name: Name, object: Object) {
        self.program.found.scopes.bind(&mut self.scope, name, Binding::Known(object));
    }

    fn read(&mut self, definition: &Definition) -> Result<()> {
        let function = Func::of(&self.out.ir).expect("it is a function");
        let (values, entry) = (function.parameters(&self.out.ir).to_vec(), self.out.place());
        self.declare_extents(definition);
        // Scalars come first, since the shape of an earlier parameter may use one.
        let is_scalar = |parameter: &Parameter| {
            parameter.annotation.as_ref().is_some_and(|it| it.last_word().and_then(DType::named).is_some())
        };
        for scalars in [true, false] {
            for (position, parameter) in definition.parameters.iter().enumerate() {
                if is_scalar(parameter) == scalars {
                    self.out.ir.set_argument_loc(self.out.ir.resolve(entry).0, position, parameter.loc);
                    self.parameter(parameter, values[position])?;
                }
            }
        }
        let stated = definition.returns.as_ref().map(|returns| self.evaluate(returns)).transpose()?;
        let stated = stated
            .filter(|item| !matches!(item.object, Object::None))
            .map(|item| item.dtype())
            .transpose()?;
        let returned = self.statements(&definition.body)?.filter(|item| !matches!(item.object, Object::None));
        self.out.move_to(entry);
        let result = match (returned, stated) {
            (Some(item), Some(dtype)) => {
                Some(self.out.value(&item.scalar().and_then(|_| item.term_of(dtype))?)?)
            }
            (Some(item), None) => Some(self.out.value(&item.scalar()?)?),
            (None, Some(dtype)) => {
                bail!(definition.loc, "expected `{}` to end by returning {dtype}", definition.name)
            }
            (None, None) => None,
        };
        Return::build(&mut self.out.statement(definition.loc), result.as_slice());
        self.finish_parameters(function, definition)?;
        let results = self.out.ir.types(result.as_slice());
        function.update_type(&mut self.out.ir, &results);
        self.mark_extents(function, &results);
        Ok(())
    }

    /// Printers put `n = T.int64()` in the body, and still use `n` in the signature.
    fn declare_extents(&mut self, definition: &Definition) {
        for &name in &definition.type_parameters {
            self.bind(name, Object::Term(variable(name, DType::I64, definition.loc)));
        }
        for statement in &definition.body {
            let Action::Assign { target, value: Some(value), .. } = &statement.is else { continue };
            let pairs = match (&target.is, &value.is) {
                (Form::List(targets), Form::List(values)) => targets.iter().zip(values).collect(),
                _ => vec![(target, value)],
            };
            for (target, value) in pairs {
                if let (Form::Name(name), Form::Call(_, arguments)) = (&target.is, &value.is)
                    && let Some(dtype) = value.last_word().and_then(DType::named)
                    && arguments.iter().all(|(keyword, _)| keyword.is_some())
                    && self.program.found.scopes.find(self.scope, *name).is_none()
                {
                    self.bind(*name, Object::Term(variable(*name, dtype, value.loc)));
                }
            }
        }
    }

    fn parameter(&mut self, parameter: &Parameter, value: Value) -> Result<()> {
        let (name, loc) = (parameter.name, parameter.loc);
        let Some(annotation) = parameter.annotation.as_ref().filter(|_| !parameter.is_starred) else {
            bail!(loc, "expected `T.Buffer(...)`, `T.handle` or a number type for the parameter `{name}`");
        };
        ensure!(parameter.default.is_none(), loc, "cannot import a default value for the parameter `{name}`");
        let annotation = self.evaluate(annotation)?;
        let object = match &annotation.object {
            Object::Description(description) => {
                Object::Buffer(self.parameter_buffer(value, description, loc)?)
            }
            Object::Path(path) if *path == "T.handle" => Object::Handle(value),
            Object::Path(path) if *path == "T.Buffer" => {
                bail!(annotation.loc, "expected a shape for this `T.Buffer`")
            }
            _ => Object::Term(self.scalar_parameter(name, value, annotation.dtype()?, loc)?),
        };
        let object = self.named(name, object.at(loc));
        self.bind(name, object);
        Ok(())
    }

    fn scalar_parameter(&mut self, name: Name, value: Value, dtype: DType, loc: Loc) -> Result<Term> {
        ensure!(dtype.lanes == 1, loc, "cannot import a parameter of the vector type {dtype}");
        self.out.ir.set_type(value, dtype.scalar());
        self.out.ir.set_value_name(value, name);
        if !dtype.is_index() {
            return Ok(Term::leaf(Kind::Value(value), dtype, loc));
        }
        let index = IndexCast::emit(&mut self.out.statement(loc), value, Type::index());
        self.out.ir.set_value_name(index, Name::from(format!("{name}_index")));
        self.out.parameters.insert(index, (name, false));
        Ok(Term::leaf(Kind::Index(index.into()), dtype, loc))
    }

    fn finish_parameters(&mut self, function: Func, definition: &Definition) -> Result<()> {
        let ir = &mut self.out.ir;
        for (parameter, value) in definition.parameters.iter().zip(function.parameters(ir).to_vec()) {
            let name = parameter.name;
            ensure!(
                ir.ty(value) != Type::none(),
                parameter.loc,
                "expected `T.match_buffer` to say what `{name}` points at"
            );
            ir.set_value_name(value, ir.value_name(value).unwrap_or(name));
        }
        Ok(())
    }

    /// An integer parameter that a shape uses is an extent, everywhere.
    fn mark_extents(&mut self, function: Func, results: &[Type]) {
        let ir = &mut self.out.ir;
        for (position, value) in function.parameters(ir).to_vec().into_iter().enumerate() {
            let Some(cast) = ir.users(value).first().and_then(|&user| ir.cast::<IndexCast>(user)) else {
                continue;
            };
            if let Some(&(name, true)) = self.out.parameters.get(&cast.result(ir)) {
                tir::replace_index(ir, cast.result(ir), &Expr::extent(name));
                ir.erase(cast);
                ir.set_type(value, Type::index());
                function.set_parameter_attr(ir, position, EXTENT_ATTR, Some(Attr::string(&name)));
            }
        }
        function.update_type(ir, results);
    }
}
