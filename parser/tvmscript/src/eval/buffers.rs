//! The ways to declare a buffer: as a parameter, or as fresh storage.

use super::Arguments;
use crate::buffer::{Buffer, Description, Layout, Pointer, buffer_type};
use crate::dtype::{DType, Number};
use crate::limits::MAX_SHAPE_FACTORS;
use crate::object::{Item, Object};
use crate::read::Reader;
use crate::term::{Kind, Term};
use std::rc::Rc;
use terrace_dialects::dense_strides;
use terrace_dialects::tir::{self, Alloc, BufferType, Scope};
use terrace_ir::{
    Attr, AttrKind, Datum, Dense, Expr, Int, Loc, Result, Type, TypeKind, Validate, Value, bail, ensure,
    error,
};

impl Reader<'_> {
    /// What the arguments say about a buffer, and its `data`.
    pub(super) fn describe(&mut self, mut arguments: Arguments) -> Result<(Description, Option<Item>)> {
        // These only name it, or promise an alignment that we do not need.
        ["name", "buffer_name", "data_alignment"].into_iter().for_each(|name| _ = arguments.keyword(name));
        self.annotations(arguments.keyword("annotations"))?;
        let (layout, older_kind) = (arguments.keyword("layout"), arguments.keyword("type"));
        let optional = [
            "dtype",
            "data",
            "strides",
            "elem_offset",
            "scope",
            "align",
            "offset_factor",
            "buffer_type",
            "axis_separators",
        ];
        let ([shape], [dtype, data, strides, offset, scope, _, _, kind, separators]) =
            arguments.bind(["shape"], optional)?;
        // An `auto` buffer has the stride 0 along an axis of one element, which no subscript can tell.
        let is_dense =
            |item: &Item| item.text().is_ok_and(|it| ["", "default", "auto"].contains(&it.as_str()));
        if let Some(special) = [layout, kind, older_kind].into_iter().flatten().find(|it| !is_dense(it)) {
            return Err(special.expected("the default, dense layout"));
        }
        if let Some(separators) = separators.filter(|item| !item.elements().is_empty()) {
            self.program
                .warn(separators.loc, "`axis_separators` has no effect: all memory has one axis".into());
        }
        let mut sizes =
            |item: &Item| item.elements().iter().map(|size| self.size(size)).collect::<Result<Vec<_>>>();
        let description = Description {
            shape: sizes(&shape)?,
            dtype: dtype.map_or(Ok(DType::F32), |dtype| dtype.dtype())?,
            strides: strides.as_ref().map_or(Ok(Vec::new()), &mut sizes)?,
            offset: offset.map(|offset| self.size(&offset)).transpose()?,
            scope: self.scope_named(scope)?,
        };
        let (rank, found) = (description.shape.len(), description.strides.len());
        ensure!(
            found == 0 || found == rank,
            shape.loc,
            "expected {rank} strides for this shape, found {found}"
        );
        Ok((description, data))
    }

    fn scope_named(&mut self, item: Option<Item>) -> Result<Scope> {
        let Some(item) = item else { return Ok(Scope::Global) };
        Ok(match item.text()?.as_str() {
            "" | "global" => Scope::Global,
            "shared" | "shared.dyn" => Scope::Shared,
            "local" => Scope::Local,
            name if name.starts_with("global.") && !name.contains("texture") => {
                self.program.warn(item.loc, format!("the scope {name:?} is ordinary main memory here"));
                Scope::Global
            }
            name => bail!(
                item.loc,
                "cannot import the scope {name:?}: expected global, shared, shared.dyn or local"
            ),
        })
    }

    pub(super) fn declare_buffer(&mut self, name: &str, arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        let (mut description, data) = self.describe(arguments)?;
        description.scope = match name {
            "alloc_shared" => Scope::Shared,
            "alloc_local" => Scope::Local,
            _ => description.scope,
        };
        Ok(Object::Buffer(match data {
            Some(Item { object: Object::Handle(parameter), .. })
                if !BufferType::is(self.out.ir.ty(parameter)) =>
            {
                self.parameter_buffer(parameter, &description, loc)?
            }
            Some(data) => {
                let pointer = self.pointer_in(&data)?;
                self.alias(&pointer, &description, loc)?
            }
            None if matches!(name, "Buffer" | "buffer" | "buffer_decl") => {
                return Ok(Object::Description(Rc::new(description)));
            }
            None => self.fresh_buffer(&description, loc)?,
        }))
    }

    pub(super) fn pointer_in(&self, item: &Item) -> Result<Pointer> {
        let start =
            |storage| Pointer { storage, offset: Term::index(0, item.loc), shape: None, is_read_only: false };
        match &item.object {
            Object::Pointer(pointer) => Ok(pointer.clone()),
            Object::Handle(parameter) if BufferType::is(self.out.ir.ty(*parameter)) => Ok(start(*parameter)),
            Object::Handle(_) => {
                bail!(item.loc, "expected `T.match_buffer` to say what this handle points at")
            }
            _ => Err(item.expected("a pointer, such as `A.data`")),
        }
    }

    pub(super) fn sizes(&mut self, terms: &[Term]) -> Result<Vec<Expr>> {
        let sizes = terms.iter().map(|size| self.out.size(size)).collect::<Result<Vec<_>>>()?;
        let parts = |size: &Expr| size.terms().len() + usize::from(size.constant_term() != 0);
        let volume = sizes.iter().fold(sizes.len(), |volume, size| volume.saturating_mul(parts(size).max(1)));
        ensure!(
            volume <= MAX_SHAPE_FACTORS,
            terms[0].loc,
            "multiplied out, this shape is past the limit of {MAX_SHAPE_FACTORS} factors"
        );
        Ok(sizes)
    }

    fn alloc(&mut self, shape: &[Expr], dtype: DType, scope: Scope, loc: Loc) -> Result<Value> {
        let ty = checked(buffer_type(shape, dtype, scope), loc)?;
        Ok(Alloc::emit(&mut self.out.statement(loc), ty))
    }

    fn fresh_buffer(&mut self, description: &Description, loc: Loc) -> Result<Rc<Buffer>> {
        let (shape, dtype, scope) = (self.sizes(&description.shape)?, description.dtype, description.scope);
        if self.is_dense(description, &dense_strides(&shape), &0.into())? {
            return Ok(Buffer::whole(self.alloc(&shape, dtype, scope, loc)?, dtype, shape));
        }
        let strides = if description.strides.is_empty() {
            dense_strides(&shape)
        } else {
            self.sizes(&description.strides)?
        };
        let offset = self.sizes(description.offset.as_slice())?.pop().unwrap_or_default();
        let last: Expr = shape.iter().zip(&strides).map(|(size, stride)| (size - 1) * stride).sum();
        let value = self.alloc(&[(last + &offset + 1) * dtype.lanes], dtype.with_lanes(1), scope, loc)?;
        Ok(Rc::new(Buffer { value, dtype, shape, strides, offset, layout: Layout::Flat }))
    }

    pub(crate) fn parameter_buffer(
        &mut self,
        parameter: Value,
        description: &Description,
        loc: Loc,
    ) -> Result<Rc<Buffer>> {
        let shape = self.sizes(&description.shape)?;
        self.extents.extend(shape.iter().flat_map(Expr::extents));
        ensure!(
            self.is_dense(description, &dense_strides(&shape), &0.into())?,
            loc,
            "cannot import a parameter with gaps or an offset: expected the strides of a dense array"
        );
        self.out
            .ir
            .set_type(parameter, checked(buffer_type(&shape, description.dtype, description.scope), loc)?);
        Ok(Buffer::whole(parameter, description.dtype, shape))
    }

    /// `T.allocate` and `T.allocate_const`, which give storage of one axis.
    pub(super) fn allocate(&mut self, mut arguments: Arguments) -> Result<Object> {
        let loc = arguments.loc;
        self.annotations(arguments.keyword("annotations"))?;
        let storage = if arguments.callee == "T.allocate" {
            // Storage that is made whatever the condition is never wrong.
            let ([extents, dtype], [scope, _]) =
                arguments.bind(["extents", "dtype"], ["scope", "condition"])?;
            let sizes = extents.elements().iter().map(|size| self.size(size)).collect::<Result<Vec<_>>>()?;
            let (size, dtype, scope) =
                (self.sizes(&sizes)?.iter().product::<Expr>(), dtype.dtype()?, self.scope_named(scope)?);
            self.alloc(&[size * dtype.lanes], dtype.with_lanes(1), scope, loc)?
        } else {
            let [data, dtype, _] = arguments.exactly(["data", "dtype", "extents"])?;
            tir::Constant::emit(&mut self.out.statement(loc), constant_data(&data, dtype.dtype()?)?)
        };
        Ok(Object::Pointer(Pointer {
            storage,
            offset: Term::index(0, loc),
            shape: None,
            is_read_only: false,
        }))
    }
}

pub(super) fn checked(ty: BufferType, loc: Loc) -> Result<Type> {
    ty.validate().map_err(|reason| error!(loc, "{reason}"))?;
    Ok(ty.into())
}

fn constant_data(data: &Item, dtype: DType) -> Result<Attr> {
    let datum = |item: &Item| match (&item.term_of(dtype)?.kind, dtype.number) {
        (&Kind::Float(value), Number::Float(kind)) => Ok(Datum::Float(kind.encode(value))),
        (&Kind::Int(value), _) => Ok(Int::from(value as i64).wrap(dtype.bits()).into()),
        _ => Err(item.expected(&format!("a constant of type {dtype}"))),
    };
    let elements = data.elements().iter().map(datum).collect::<Result<Vec<_>>>()?;
    let shape = Some(vec![Some(elements.len() as u64)]);
    ensure!(!elements.is_empty(), data.loc, "expected at least one element");
    let ty = Type::new(TypeKind::Tensor { shape, element: dtype.element(), encoding: None });
    Ok(Attr::new(AttrKind::Dense(Dense::new(ty, elements))))
}
