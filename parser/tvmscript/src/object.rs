//! What a Python expression stands for.

use crate::buffer::{Buffer, Description, Pointer};
use crate::dtype::DType;
use crate::python::Definition;
use crate::scope::Scope;
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_dialects::Combiner;
use terrace_dialects::tir::LoopKind;
use terrace_ir::{Diagnostic, Loc, Name, Result, Value, bail, error};

#[derive(Clone)]
pub(crate) enum Object {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(Name),
    List(Rc<[Object]>),
    Dict(Rc<[(Item, Item)]>),
    Slice(Rc<[Object; 3]>),
    /// A module or something in one, by its dotted path. TVM's script dialect is `T`.
    Path(Name),
    Term(Term),
    /// `T.int64()`, before it has a name.
    Declared(DType),
    /// `T.env_thread(...)`, before it has a name.
    Thread(LoopKind),
    /// `T.meta_var(...)`, which is assigned without being computed.
    Meta(Rc<Object>),
    /// A scalar that may be assigned to, in a buffer of rank 0.
    Cell(Rc<Buffer>),
    Buffer(Rc<Buffer>),
    /// The start of a part of a buffer along each axis, and the size where that is a slice.
    Region(Rc<Buffer>, Rc<[(Term, Option<Term>)]>),
    Description(Rc<Description>),
    Pointer(Pointer),
    /// A `T.handle` parameter, which is a buffer once the body says what kind.
    Handle(Value),
    /// A function or lambda that is expanded where it is called, and the names that it sees.
    Macro(Rc<Definition>, Scope),
    /// A `prim_func`, by its position in the file.
    Function(usize),
    /// A class, by the names in its body.
    Class(Scope),
    Reducer(Rc<[Combiner]>),
    /// A method, with its object.
    Method(Rc<Object>, Name),
}

/// An object, and where it was written.
#[derive(Clone)]
pub(crate) struct Item {
    pub object: Object,
    pub loc: Loc,
}

impl Object {
    pub(crate) fn at(self, loc: Loc) -> Item {
        Item { object: self, loc }
    }

    pub(crate) fn list(objects: impl IntoIterator<Item = Object>) -> Object {
        Object::List(objects.into_iter().collect())
    }

    fn describe(&self) -> String {
        match self {
            Object::None => "None".into(),
            Object::Bool(_) => "a bool".into(),
            Object::Int(value) => format!("{value}"),
            Object::Float(value) => format!("{value:?}"),
            Object::Text(text) => format!("{text:?}"),
            Object::List(all) => format!("a list of {}", all.len()),
            Object::Dict(_) => "a dictionary".into(),
            Object::Slice(_) => "a slice".into(),
            Object::Path(path) => format!("`{path}`"),
            Object::Term(term) => format!("an expression of type {}", term.dtype),
            Object::Declared(_) | Object::Thread(_) => "a variable without a name".into(),
            Object::Meta(_) => "`T.meta_var`".into(),
            Object::Cell(_) => "a variable".into(),
            Object::Buffer(_) => "a buffer".into(),
            Object::Region(..) => "a region of a buffer".into(),
            Object::Description(_) => "a `T.Buffer` without `data`".into(),
            Object::Pointer(_) => "a pointer".into(),
            Object::Handle(_) => "a handle".into(),
            Object::Macro(..) | Object::Function(_) | Object::Method(..) => "a function".into(),
            Object::Class(_) => "a class".into(),
            Object::Reducer(_) => "a reducer".into(),
        }
    }
}

impl Item {
    pub(crate) fn expected(&self, what: &str) -> Diagnostic {
        error!(self.loc, "expected {what}, found {}", self.object.describe())
    }

    /// The elements of a list, or else the item itself.
    pub(crate) fn elements(&self) -> Vec<Item> {
        match &self.object {
            Object::List(all) => all.iter().map(|each| each.clone().at(self.loc)).collect(),
            _ => vec![self.clone()],
        }
    }

    pub(crate) fn text(&self) -> Result<Name> {
        if let Object::Text(text) = self.object { Ok(text) } else { Err(self.expected("a string")) }
    }

    pub(crate) fn constant(&self) -> Result<i64> {
        let value = match &self.object {
            Object::Bool(value) => Some((*value).into()),
            Object::Int(value) => Some(*value),
            Object::Term(term) => term.as_int(),
            _ => None,
        };
        value.and_then(|value| value.try_into().ok()).ok_or_else(|| self.expected("a constant integer"))
    }

    pub(crate) fn dtype(&self) -> Result<DType> {
        let name = match &self.object {
            Object::Text(name) => name.as_str(),
            Object::Path(path) if path.starts_with("T.") => &path.as_str()[2..],
            Object::Declared(dtype) => return Ok(*dtype),
            _ => return Err(self.expected("a type such as \"float32\"")),
        };
        DType::named(name).ok_or_else(|| {
            let known = "bool, int8 to int64, uint8 to uint64, float16, bfloat16, float32 or float64";
            error!(self.loc, "cannot import the type `{name}`: expected {known}, or a vector of one")
        })
    }

    /// The item as TVM would take it, where a Python number is an int32 or a float32.
    pub(crate) fn term(&self) -> Result<Term> {
        let loc = self.loc;
        match &self.object {
            Object::Bool(_) => self.term_of(DType::BOOL),
            Object::Int(value) if i32::try_from(*value).is_ok() => self.term_of(DType::I32),
            Object::Int(_) => self.term_of(DType::I64),
            Object::Float(_) => self.term_of(DType::F32),
            Object::Term(term) => Ok(term.clone()),
            Object::Meta(inner) => Object::clone(inner).at(loc).term(),
            Object::Cell(cell) => Term::new(Kind::Load(cell.clone(), Vec::new()), cell.dtype, loc),
            Object::Region(buffer, spans) => {
                Term::new(Kind::Load(buffer.clone(), lanes_of(spans, loc)?), buffer.dtype, loc)
            }
            _ => Err(self.expected("a number or an expression")),
        }
    }

    /// The item in a given type. A Python number takes that type at once, and must fit it.
    pub(crate) fn term_of(&self, dtype: DType) -> Result<Term> {
        let value = match self.object {
            Object::Bool(value) => value.into(),
            Object::Int(value) => value,
            Object::Float(value) if dtype.is_float() => {
                return Ok(Term::leaf(Kind::Float(value), dtype, self.loc));
            }
            _ => return self.term()?.cast(dtype),
        };
        let (least, greatest) = dtype.range();
        if !dtype.is_float() && !dtype.is_bool() && !(least..=greatest).contains(&value) {
            bail!(self.loc, "expected a number from {least} to {greatest} for {dtype}, found {value}");
        }
        Ok(Term::number(value, dtype, self.loc))
    }

    /// A subscript, a size or a bound.
    pub(crate) fn integer(&self) -> Result<Term> {
        let term = self.term()?;
        if term.dtype.is_float() { Err(self.expected("an integer")) } else { Ok(term) }
    }

    /// The name and type of a declared variable.
    pub(crate) fn variable(&self) -> Result<(Name, DType)> {
        if let Object::Term(term) = &self.object
            && let Kind::Variable(name) = term.kind
        {
            return Ok((name, term.dtype));
        }
        Err(self.expected("a declared variable"))
    }

    /// Anything but a vector.
    pub(crate) fn scalar(&self) -> Result<Term> {
        let term = self.term()?;
        if term.dtype.lanes > 1 { Err(self.expected("a scalar")) } else { Ok(term) }
    }
}

/// The subscripts of a region that is used as a value: a slice is the lanes of a vector.
pub(crate) fn lanes_of(spans: &[(Term, Option<Term>)], loc: Loc) -> Result<Vec<Term>> {
    let subscript = |(axis, (start, size)): (usize, &(Term, Option<Term>))| match size {
        None => Ok(start.clone()),
        Some(size) if axis + 1 == spans.len() => {
            crate::eval::ramp(start, &Term::index(1, loc), &Object::Term(size.clone()).at(loc))
        }
        Some(_) => bail!(loc, "expected a slice only along the last axis, as the lanes of a vector"),
    };
    spans.iter().enumerate().map(subscript).collect()
}
