//! Buffers on storage that exists: under another shape, with strides, or as a region of another buffer.

use super::Arguments;
use super::buffers::checked;
use crate::buffer::{Buffer, Description, Layout, Pointer, buffer_type, shifted};
use crate::dtype::DType;
use crate::object::Object;
use crate::read::Reader;
use crate::term::{Kind, Term};
use itertools::Itertools;
use std::rc::Rc;
use terrace_dialects::dense_strides;
use terrace_dialects::tir::{BufferType, View};
use terrace_ir::{Expr, Loc, Result, ensure};

impl Reader<'_> {
    /// Whether a buffer has these strides and this offset, once its free variables have taken theirs.
    pub(super) fn is_dense(
        &mut self,
        description: &Description,
        strides: &[Expr],
        offset: &Expr,
    ) -> Result<bool> {
        let mut agree = true;
        for (term, actual) in
            description.strides.iter().zip(strides).chain(description.offset.iter().zip([offset]))
        {
            agree &= self.agrees(term, actual)?;
        }
        Ok(agree)
    }

    /// Whether a term is `actual`. A variable that has no value yet takes that one.
    fn agrees(&mut self, term: &Term, actual: &Expr) -> Result<bool> {
        if let Kind::Variable(name) = term.kind
            && !self.extents.contains(&name)
            && !self.out.variables.contains_key(&name)
        {
            self.out.variables.insert(name, Term::index(actual, term.loc));
        }
        Ok(self.out.index(term)? == *actual || self.out.size(term).is_ok_and(|size| size == *actual))
    }

    /// A buffer on storage that exists.
    pub(super) fn alias(
        &mut self,
        pointer: &Pointer,
        description: &Description,
        loc: Loc,
    ) -> Result<Rc<Buffer>> {
        let (whole, dtype) = (BufferType::of_value(&self.out.ir, pointer.storage), description.dtype);
        let stored = DType::of_type(whole.element).expect("made from one");
        ensure!(
            stored.scalar() == dtype.scalar(),
            loc,
            "cannot import a buffer of {dtype} on the storage of {stored}"
        );
        let shape = self.sizes(&description.shape)?;
        let given =
            description.strides.iter().map(|stride| self.out.index(stride)).collect::<Result<Vec<_>>>()?;
        let strides = if given.is_empty() { dense_strides(&shape) } else { given };
        let own = description.offset.as_ref().map_or(Ok(0.into()), |offset| self.out.index(offset))?;
        let offset = self.out.index(&pointer.offset)?.floor_div(dtype.lanes) + own;
        let wanted = BufferType { element: whole.element, ..buffer_type(&shape, dtype, whole.scope) };
        let is_dense = strides == dense_strides(&shape);
        let (ty, start, layout) = match () {
            _ if is_dense && offset.is(0) && wanted == whole => (wanted, 0.into(), Layout::Whole),
            _ if is_dense && whole.shape.len() != 1 => (wanted, &offset * dtype.lanes, Layout::Whole),
            _ => (
                BufferType { shape: vec![whole.shape.iter().product()], ..whole.clone() },
                0.into(),
                Layout::Flat,
            ),
        };
        let value = match ty == whole && start.is(0) {
            true => pointer.storage,
            false => View::emit(&mut self.out.statement(loc), pointer.storage, start, checked(ty, loc)?),
        };
        Ok(Rc::new(Buffer { value, dtype, shape, strides, offset, layout }))
    }

    pub(super) fn match_buffer(&mut self, mut arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        ensure!(!arguments.positional.is_empty(), loc, "expected a handle or a region for `T.match_buffer`");
        let source = arguments.positional.remove(0);
        let (outer, spans) = match &source.object {
            Object::Handle(parameter) => {
                ensure!(!BufferType::is(self.out.ir.ty(*parameter)), loc, "this handle is matched twice");
                let description = self.describe(arguments)?.0;
                return self.parameter_buffer(*parameter, &description, loc).map(Object::Buffer);
            }
            Object::Region(outer, spans) => (outer.clone(), spans.to_vec()),
            _ => {
                match &source.term().map_err(|_| source.expected("a handle or a region of a buffer"))?.kind {
                    Kind::Load(outer, at) => {
                        (outer.clone(), at.iter().map(|index| (index.clone(), None)).collect())
                    }
                    _ => return Err(source.expected("a handle or a region of a buffer")),
                }
            }
        };
        let sizes = spans.iter().map(|(_, size)| size.clone().unwrap_or(Term::index(1, loc))).collect_vec();
        if arguments.positional.is_empty() && arguments.keywords.iter().all(|(name, _)| *name != "shape") {
            arguments.positional.push(Object::list(sizes.iter().cloned().map(Object::Term)).at(loc));
            arguments.keyword("dtype");
            arguments.positional.push(Object::Text(outer.dtype.to_string().into()).at(loc));
        }
        let description = self.describe(arguments)?.0;
        let origin = spans.iter().map(|(start, _)| self.out.index(start)).collect::<Result<Vec<_>>>()?;
        let sizes = sizes.iter().map(|size| self.out.index(size)).collect::<Result<Vec<_>>>()?;
        self.window(outer, origin, &sizes, &description, loc).map(Object::Buffer)
    }

    fn window(
        &mut self,
        outer: Rc<Buffer>,
        origin: Vec<Expr>,
        sizes: &[Expr],
        description: &Description,
        loc: Loc,
    ) -> Result<Rc<Buffer>> {
        let (value, dtype, found) = (outer.value, outer.dtype, description.dtype);
        ensure!(dtype == found, loc, "expected the region's type, {dtype}, found {found}");
        let dropped = sizes.len().saturating_sub(description.shape.len());
        let mut fits =
            sizes.len() >= description.shape.len() && sizes[..dropped].iter().all(|size| size.is(1));
        for (term, size) in description.shape.iter().zip(&sizes[dropped..]) {
            fits &= self.agrees(term, size)?;
        }
        ensure!(fits, loc, "expected the shape of the region, [{}]", self.out.ir.show(&sizes.to_vec()));
        let (shape, strides, offset) =
            (sizes[dropped..].to_vec(), outer.strides[dropped..].to_vec(), outer.position(&origin));
        let has_strides = self.is_dense(description, &strides, &offset)?;
        ensure!(
            has_strides,
            loc,
            "expected the strides of the region, [{}], and its offset",
            self.out.ir.show(&strides)
        );
        // A window on a window is one on the buffer behind both.
        let layout = match &outer.layout {
            Layout::Window(behind, start) => Layout::Window(behind.clone(), shifted(start, &origin)),
            _ => Layout::Window(outer, origin),
        };
        Ok(Rc::new(Buffer { value, dtype, shape, strides, offset, layout }))
    }
}
