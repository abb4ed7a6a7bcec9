//! Attributes and subscripts.

use super::Arguments;
use crate::buffer::{Buffer, Pointer};
use crate::dtype::DType;
use crate::find::canonical;
use crate::object::{Item, Object};
use crate::operator::Operator;
use crate::read::Reader;
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_dialects::tir::{BufferType, storage_of};
use terrace_ir::{Expr, Loc, Name, Result, bail, ensure, error};

impl Reader<'_> {
    pub(super) fn attribute(&mut self, item: Item, name: Name, loc: Loc) -> Result<Object> {
        let size = |size: &Expr| match size.as_constant() {
            Some(size) => Object::Int(size.into()),
            None => Object::Term(Term::index(size, loc)),
        };
        Ok(match (&item.object, name.as_str()) {
            (Object::Path(path), _) => match (path.as_str(), name.as_str()) {
                ("math" | "numpy", "pi") => Object::Float(std::f64::consts::PI),
                ("math" | "numpy", "e") => Object::Float(std::f64::consts::E),
                ("math" | "numpy", "inf") => Object::Float(f64::INFINITY),
                ("math" | "numpy", "nan") => Object::Float(f64::NAN),
                _ => Object::Path(canonical(&format!("{path}.{name}"))),
            },
            (Object::Class(scope), _) => match self.program.found.scopes.own(*scope, name).cloned() {
                Some(binding) => self.resolve(name, binding, loc)?,
                None => bail!(loc, "this class has no `{name}`"),
            },
            (Object::Buffer(buffer), "shape") => Object::list(buffer.shape.iter().map(size)),
            (Object::Buffer(buffer), "strides") => Object::list(buffer.strides.iter().map(size)),
            (Object::Buffer(buffer), "elem_offset") => size(&buffer.offset),
            (Object::Buffer(buffer), "dtype") => Object::Text(buffer.dtype.to_string().into()),
            (Object::Buffer(buffer), "data") => Object::Pointer(self.pointer(buffer, &Term::index(0, loc))?),
            (Object::Term(_) | Object::Cell(_), "dtype") => {
                Object::Text(item.term()?.dtype.to_string().into())
            }
            (Object::Buffer(_), "access_ptr" | "vload" | "vstore")
            | (Object::Term(_) | Object::Cell(_), "astype") => Object::Method(Rc::new(item.object), name),
            _ => return Err(item.expected(&format!("something whose `{name}` can be imported"))),
        })
    }

    /// Points so many of a buffer's elements into its storage.
    pub(super) fn pointer(&self, buffer: &Buffer, elements: &Term) -> Result<Pointer> {
        let offset = elements.cast(DType::I64)?.with(Operator::Mul, buffer.dtype.lanes.into())?;
        Ok(Pointer {
            storage: storage_of(&self.out.ir, buffer.value),
            offset,
            shape: None,
            is_read_only: false,
        })
    }

    pub(super) fn subscript(&mut self, item: Item, index: &Item, loc: Loc) -> Result<Object> {
        match &item.object {
            Object::Path(path) if *path == "T.Buffer" => {
                let arguments =
                    Arguments { callee: *path, loc, positional: index.elements(), keywords: Vec::new() };
                self.declare_buffer("Buffer", arguments)
            }
            Object::Path(path) if *path == "T.let" => Ok(index.object.clone()),
            Object::Path(path) if *path == "T.Ptr" => Ok(Object::Path("T.handle".into())),
            Object::List(all) => element(all, index),
            Object::Dict(pairs) => {
                let key = index.text()?;
                let found = pairs.iter().rfind(|(each, _)| each.text().is_ok_and(|each| each == key));
                found
                    .map(|(_, value)| value.object.clone())
                    .ok_or_else(|| index.expected("a key of the dictionary"))
            }
            Object::Term(vector) if vector.dtype.lanes > 1 => {
                super::vectors::lane(vector, index.constant()?, loc).map(Object::Term)
            }
            _ => {
                let buffer = self.buffer(&item)?;
                let spans = self.spans(&buffer, index, loc)?;
                let is_element = spans.iter().all(|(_, size)| size.is_none());
                let region = Object::Region(buffer, spans.into());
                if is_element { region.at(loc).term().map(Object::Term) } else { Ok(region) }
            }
        }
    }

    pub(crate) fn buffer(&self, item: &Item) -> Result<Rc<Buffer>> {
        match &item.object {
            Object::Buffer(buffer) => Ok(buffer.clone()),
            // `T.allocate` once gave a buffer.
            Object::Pointer(pointer) if pointer.offset.as_int() == Some(0) => {
                let BufferType { shape, element, .. } = BufferType::of_value(&self.out.ir, pointer.storage);
                Ok(Buffer::whole(pointer.storage, DType::of_type(element).expect("made from one"), shape))
            }
            _ => Err(item.expected("a buffer")),
        }
    }

    /// The start along each axis, and the size of each slice.
    pub(crate) fn spans(
        &mut self,
        buffer: &Buffer,
        index: &Item,
        loc: Loc,
    ) -> Result<Vec<(Term, Option<Term>)>> {
        let (indices, rank) = (index.elements(), buffer.shape.len());
        let wanted = match rank {
            0 => "`[()]` for a buffer of rank 0".into(),
            1 => "1 index".into(),
            _ => format!("{rank} indices"),
        };
        ensure!(indices.len() == rank, loc, "expected {wanted}, found {}", indices.len());
        let mut spans = Vec::new();
        for (index, extent) in indices.iter().zip(&buffer.shape) {
            let Object::Slice(bounds) = &index.object else {
                let start = index.integer()?;
                ensure!(
                    start.dtype.lanes == 1 || buffer.dtype.lanes == 1,
                    loc,
                    "cannot import a vector of vectors"
                );
                spans.push((start, None));
                continue;
            };
            let bound = |at: usize, default: Term| match &bounds[at] {
                Object::None => Ok(default),
                given => given.clone().at(loc).integer(),
            };
            let (start, end) = (bound(0, Term::index(0, loc))?, bound(1, Term::index(extent, loc))?);
            let step = bound(2, Term::index(1, loc))?.as_int().filter(|&step| step > 0);
            let step =
                step.ok_or_else(|| error!(loc, "expected a positive constant as the step of a slice"))?;
            let size = match self.out.constant_difference(&start, &end) {
                Some(size) => Term::index(size, loc),
                None => end.binary(Operator::Sub, &start, loc)?,
            };
            spans.push(if step == 1 {
                (start, Some(size))
            } else {
                let lanes = size.with(Operator::Add, step - 1)?.with(Operator::FloorDiv, step)?;
                let step = Term::leaf(Kind::Int(step), DType::I64, loc);
                (super::ramp(&start, &step, &Object::Term(lanes).at(loc))?, None)
            });
        }
        Ok(spans)
    }
}

fn element(all: &[Object], index: &Item) -> Result<Object> {
    let count = all.len() as i64;
    let from_start = |position: i64| if position < 0 { position + count } else { position };
    if let Object::Slice(bounds) = &index.object {
        let bound = |at: usize, default: i64| match &bounds[at] {
            Object::None => Ok(default as usize),
            given => given.clone().at(index.loc).constant().map(|at| from_start(at).clamp(0, count) as usize),
        };
        ensure!(matches!(bounds[2], Object::None), index.loc, "cannot import a slice of a list with a step");
        return Ok(Object::list(all.get(bound(0, 0)?..bound(1, count)?).unwrap_or_default().iter().cloned()));
    }
    let found = usize::try_from(from_start(index.constant()?)).ok().and_then(|position| all.get(position));
    found.cloned().ok_or_else(|| index.expected(&format!("a position in a list of {count}")))
}
