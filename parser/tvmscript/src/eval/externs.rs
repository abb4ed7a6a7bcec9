//! Calls of C functions, packed functions and other `prim_func`s, and the pointers that they take.

use super::{Arguments, intrinsics, ramp};
use crate::buffer::{Buffer, Pointer};
use crate::dtype::DType;
use crate::object::{Item, Object};
use crate::operator::Operator;
use crate::read::Reader;
use crate::term::{Call, Callee, Kind, Passed, Term};
use terrace_dialects::external::Convention;
use terrace_dialects::tir::BufferType;
use terrace_ir::{Expr, Loc, Result, bail, ensure, error};

pub(super) const FUNCTIONS: [&str; 11] = [
    "call_extern",
    "call_pure_extern",
    "call_packed",
    "tvm_call_packed",
    "call_cpacked",
    "tvm_call_cpacked",
    "tvm_stack_make_shape",
    "tvm_stack_make_array",
    "type_annotation",
    "tvm_access_ptr",
    "address_of",
];

impl Reader<'_> {
    pub(super) fn call_external(&mut self, name: &str, mut arguments: Arguments) -> Result<Object> {
        let (loc, stated) = (arguments.loc, arguments.keyword("dtype"));
        Ok(match name {
            "type_annotation" => Object::None,
            "tvm_stack_make_shape" => Object::list(arguments.all()?.into_iter().map(|item| item.object)),
            "tvm_stack_make_array" => {
                let [data, shape, strides, _, _, offset] =
                    arguments.exactly(["data", "shape", "strides", "ndim", "arr_dtype", "elem_offset"])?;
                ensure!(
                    strides.constant().is_ok_and(|null| null == 0),
                    strides.loc,
                    "cannot pass an array with strides"
                );
                let mut pointer = self.moved(self.pointer_in(&data)?, Some(offset))?;
                let sizes = shape.elements().into_iter().map(|size| self.out.size(&size.integer()?));
                pointer.shape = Some(sizes.collect::<Result<_>>()?);
                Object::Pointer(pointer)
            }
            "tvm_access_ptr" => {
                let [_, data, offset, extent, mask] =
                    arguments.exactly(["ptype", "data", "offset", "extent", "rw_mask"])?;
                let pointer = self.moved(self.pointer_in(&data)?, Some(offset))?;
                Object::Pointer(self.limited(pointer, Some(extent), &mask)?)
            }
            "address_of" => {
                let [element] = arguments.exactly(["element"])?;
                Object::Pointer(match &element.object {
                    Object::Buffer(buffer) => self.pointer_at(buffer, &[], loc)?,
                    _ => match &element.scalar()?.kind {
                        Kind::Load(buffer, at) => self.pointer_at(buffer, at, loc)?,
                        _ => return Err(element.expected("an element of a buffer")),
                    },
                })
            }
            _ => Object::Term(self.external(name, stated, arguments)?),
        })
    }

    fn external(&mut self, how: &str, stated: Option<Item>, arguments: Arguments) -> Result<Term> {
        let (loc, is_c) = (arguments.loc, how.ends_with("extern"));
        let mut items = arguments.all()?.into_iter();
        let mut next = |what| items.next().ok_or_else(|| error!(loc, "expected {what} for `T.{how}`"));
        let result = if is_c && stated.is_none() { Some(next("a result type")?) } else { stated };
        let name = next("the name of a function")?.text()?;
        let result = result
            .filter(|item| !item.text().is_ok_and(|name| ["", "void", "handle"].contains(&name.as_str())));
        let dtype = result.as_ref().map_or(Ok(DType::I32), Item::dtype)?;
        ensure!(dtype.lanes == 1, loc, "cannot import a call inside a vector expression");
        let arguments = items.map(|item| self.passed(&item, is_c)).collect::<Result<Vec<_>>>()?;
        if let Some(term) = as_math(&name, &arguments, dtype, loc).filter(|_| how == "call_pure_extern") {
            return term;
        }
        let callee = Callee::External(if is_c { Convention::C } else { Convention::Packed });
        Term::new(
            Kind::Call(Call { callee, name, arguments, returns: result.is_some() || !is_c }),
            dtype,
            loc,
        )
    }

    fn passed(&mut self, item: &Item, is_c: bool) -> Result<Passed> {
        Ok(match &item.object {
            Object::Buffer(buffer) => {
                let is_dense = buffer.strides == terrace_dialects::dense_strides(&buffer.shape);
                ensure!(is_c || is_dense, item.loc, "cannot pass an array with strides");
                let lanes = (buffer.dtype.lanes > 1).then(|| buffer.dtype.lanes.into());
                let shape = is_dense.then(|| buffer.shape.iter().cloned().chain(lanes).collect());
                Passed::Memory(Pointer { shape, ..self.pointer_at(buffer, &[], item.loc)? })
            }
            Object::Pointer(_) | Object::Handle(_) => Passed::Memory(self.pointer_in(item)?),
            Object::Text(_) => bail!(item.loc, "cannot pass a string: expected a number or a buffer"),
            _ => Passed::Scalar(item.scalar()?),
        })
    }

    pub(super) fn call_function(&mut self, function: usize, arguments: Arguments) -> Result<Term> {
        let (name, loc, items) = (arguments.callee, arguments.loc, arguments.all()?);
        let (inputs, results) =
            self.program.callee(function, loc)?.signature().expect("it is a function's type");
        let (expected, found) = (inputs.len(), items.len());
        ensure!(expected == found, loc, "expected {expected} arguments for `{name}`, found {found}");
        let argument = |(item, &ty): (&Item, _)| match DType::of_type(ty) {
            Some(dtype) => item.scalar().and_then(|_| item.term_of(dtype)).map(Passed::Scalar),
            None => self.passed(item, true),
        };
        let arguments = items.iter().zip(inputs).map(argument).collect::<Result<_>>()?;
        let result = results.first().and_then(|&ty| DType::of_type(ty));
        let call = Call { callee: Callee::Function(inputs), name, arguments, returns: result.is_some() };
        Term::new(Kind::Call(call), result.unwrap_or(DType::I32), loc)
    }

    pub(super) fn call_method(&mut self, object: Item, arguments: Arguments) -> Result<Object> {
        let (name, loc) = (arguments.callee, arguments.loc);
        if name == "astype" {
            return object.term()?.cast(arguments.exactly(["dtype"])?[0].dtype()?).map(Object::Term);
        }
        let buffer = self.buffer(&object)?;
        if name == "access_ptr" {
            let ([mask], [_, _, offset, extent]) =
                arguments.bind(["access_mask"], ["ptr_type", "content_lanes", "offset", "extent"])?;
            let pointer = self.moved(self.pointer_at(&buffer, &[], loc)?, offset)?;
            return self.limited(pointer, extent, &mask).map(Object::Pointer);
        }
        let ([begin], [second]) =
            arguments.bind(["begin"], [if name == "vload" { "dtype" } else { "value" }])?;
        let stored = second.as_ref().filter(|_| name == "vstore").map(Item::term).transpose()?;
        let dtype = stored.as_ref().map(|term| Ok(term.dtype)).or(second.map(|it| it.dtype())).transpose()?;
        let mut at = crate::object::lanes_of(&self.spans(&buffer, &begin, loc)?, loc)?;
        if let (Some(last), Some(dtype), 1) = (at.last_mut(), dtype, buffer.dtype.lanes) {
            *last = ramp(last, &Term::index(1, loc), &Object::Int(dtype.lanes.into()).at(loc))?;
        }
        match stored {
            Some(term) => self.store(&buffer, &at, &Object::Term(term).at(loc), loc).map(|()| Object::None),
            None => Term::new(Kind::Load(buffer.clone(), at), buffer.dtype, loc).map(Object::Term),
        }
    }

    /// Points at an element; at the first if there are no subscripts.
    fn pointer_at(&self, buffer: &Buffer, at: &[Term], loc: Loc) -> Result<Pointer> {
        let mut position = Term::index(&buffer.offset, loc);
        for (index, stride) in at.iter().zip(&buffer.strides) {
            position = position.binary(
                Operator::Add,
                &index.binary(Operator::Mul, &Term::index(stride, loc), loc)?,
                loc,
            )?;
        }
        self.pointer(buffer, &position)
    }

    fn moved(&self, pointer: Pointer, by: Option<Item>) -> Result<Pointer> {
        let Some(by) = by else { return Ok(pointer) };
        by.scalar()?;
        Ok(Pointer { offset: pointer.offset.binary(Operator::Add, &by.integer()?, by.loc)?, ..pointer })
    }

    /// With what `access_ptr` says about how much is touched, and whether it is written.
    fn limited(&mut self, pointer: Pointer, extent: Option<Item>, mask: &Item) -> Result<Pointer> {
        const WRITES: i64 = 2;
        let writes = mask
            .text()
            .map(|mask| mask.contains('w'))
            .or_else(|_| mask.constant().map(|mask| mask & WRITES != 0))?;
        let extent = extent.and_then(|extent| self.out.size(&extent.integer().ok()?).ok());
        // At a fixed place, all that follows is at least as much, and needs no trust.
        let is_needed = pointer.offset.as_int().is_none();
        let size = BufferType::of_value(&self.out.ir, pointer.storage).shape.iter().product::<Expr>();
        let shape = extent.filter(|extent| is_needed && *extent != size).map(|extent| vec![extent]);
        Ok(Pointer { shape, is_read_only: !writes, ..pointer })
    }
}

/// A pure call of C's `tanhf` or the like is our own op, which vectorizes and runs on a GPU.
fn as_math(name: &str, arguments: &[Passed], dtype: DType, loc: Loc) -> Option<Result<Term>> {
    let name =
        if dtype == DType::F32 { name.strip_suffix('f') } else { Some(name).filter(|_| dtype.bits() == 64) };
    let (op, count) = intrinsics::float_function(name.filter(|_| dtype.is_float())?)?;
    let scalar = |argument: &Passed| match argument {
        Passed::Scalar(term) if term.dtype == dtype => Some(term.clone()),
        _ => None,
    };
    let operands = arguments.iter().map(scalar).collect::<Option<Vec<_>>>()?;
    (operands.len() == count).then(|| Term::new(Kind::Op(op, operands), dtype, loc))
}
