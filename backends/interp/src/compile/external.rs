//! Calls of functions outside the program.

use super::Compiler;
use crate::Port;
use crate::code::{Extern, Instr, Origin, Passed};
use terrace_dialects::external::{Convention, Role};
use terrace_dialects::{Shaped, rt, te, tir};
use terrace_ir::{Body, Loc, Name, Op, Result, Value, error};
use terrace_runtime::{linked, packed};

/// Finds a C function, or checks that a packed one exists.
fn resolve(convention: Convention, name: Name, loc: Loc) -> Result<Option<linked::Function>> {
    let found = match convention {
        Convention::C => linked::Function::find(&name).map(Some),
        Convention::Packed => packed::check(&name).map(|()| None),
    };
    found.map_err(|reason| error!(loc, "{reason}"))
}

/// Refuses, at its line, the first external call in `tir` that this process could not make.
pub fn check_externs(module: &Body) -> Result<()> {
    for (_, ir) in module.nested_bodies() {
        for call in ir.all::<tir::Extern>(ir.root()) {
            resolve(call.convention(ir), call.name(ir), ir.loc(call))?;
        }
        for call in ir.all::<rt::Packed>(ir.root()) {
            resolve(Convention::Packed, call.name(ir), ir.loc(call))?;
        }
    }
    Ok(())
}

impl Compiler<'_, '_> {
    pub(super) fn tensor_extern(&mut self, op: te::Extern) -> Result<()> {
        let (ir, arguments) = (self.ir, op.arguments(self.ir));
        for &(_, result) in arguments.iter().filter(|(role, _)| role.is_written()) {
            self.allocate(result, Origin::Stores);
        }
        self.external(op.op(), (op.convention(ir), op.name(ir)), &arguments, op.returned(ir))
    }

    pub(super) fn buffer_extern(&mut self, op: tir::Extern) -> Result<()> {
        let ir = self.ir;
        let written: Vec<bool> = op.roles(ir).into_iter().map(Role::is_written).collect();
        self.check_overlap(op.op(), &format!("{:?}", op.name(ir)), &written);
        self.external(op.op(), (op.convention(ir), op.name(ir)), &op.arguments(ir), op.returned(ir))
    }

    fn external(
        &mut self,
        op: Op,
        (convention, name): (Convention, Name),
        arguments: &[(Role, Value)],
        returned: Option<Value>,
    ) -> Result<()> {
        let (ir, loc, cursor) = (self.ir, self.ir.loc(op), self.out.register());
        let function = resolve(convention, name, loc)?;
        let mut passed = Vec::new();
        for &(role, value) in arguments {
            let Some(Shaped { shape, .. }) = Shaped::of(ir.ty(value)) else {
                passed.push(Passed::Scalar(self.scalar(value)));
                continue;
            };
            let mut access = self.access(loc, value, &vec![0.into(); shape.len()]);
            access.offset = Some(cursor);
            access.site = self.site(loc, format!("{name:?}, on {},", ir.show(&value)), &[]).into();
            let port = Port::new(ir.show(&value), loc, ir.ty(value), role.is_written())?;
            passed.push(Passed::Buffer { role, port: Box::new(port), access });
        }
        let returned =
            returned.map(|value| self.define(value)).transpose()?.map(|binding| binding.slots()[0]);
        self.out.push(Instr::Extern(Box::new(Extern {
            name,
            function,
            arguments: passed,
            returned,
            cursor,
            loc,
        })));
        Ok(())
    }
}
