//! What `te.extern`, `tir.extern` and `hls.ip` share: how a function outside the program is found and called.

use crate::Shaped;
use crate::hls::StreamType;
use crate::te::TensorType;
use crate::tir::{BufferType, verify_write};
use terrace::syntax::{Next, OpParser, Parameter, delimited, separated};
use terrace::{Body, Loc, Name, Op, OpState, Printer, Result, Type, Value, bail, ensure, keyword_enum};
use terrace_runtime::linked::MAX_ARGUMENTS;

/// Generated code has symbols of its own that start like this.
const RESERVED_PREFIXES: [&str; 5] = [".", "llvm.", "kernel.", "terrace_", "__tvm_ffi_"];

keyword_enum! {
    /// How an external function is found, and how its arguments travel.
    pub enum Convention {
        /// A symbol of a linked library. Buffers are pointers, and scalars go by value.
        C = "c",
        /// A name in the registry. Buffers are DLPack tensors, and the function may fail.
        Packed = "packed",
    }
}

keyword_enum! {
    /// What an external function does with an argument.
    pub enum Role {
        /// It only reads it.
        In = "in",
        /// It writes every element, and reads none before that.
        Out = "out",
        /// It may read and write any element.
        InOut = "inout",
    }
}

impl Role {
    pub(crate) fn parse_or_in(parser: &mut dyn OpParser) -> Result<Role> {
        if Role::is_next(parser) { Role::parse(parser) } else { Ok(Role::In) }
    }

    /// Whether the function may write the argument.
    pub fn is_written(self) -> bool {
        self != Role::In
    }
}

impl Convention {
    fn verify_scalar(self, ty: Type, loc: Loc) -> Result<()> {
        let integer = ty.int_width().filter(|_| ty.is_signless());
        let (is_passed, expected) = match self {
            Convention::C => (
                matches!(integer, Some(1 | 8 | 16 | 32 | 64)) || ty == Type::f32() || ty == Type::f64(),
                "i1, i8, i16, i32, i64, index, f32 or f64 as a scalar of a C function",
            ),
            Convention::Packed => (
                matches!(integer, Some(1..=64)) || ty.float_kind().is_some(),
                "a float or an integer of up to 64 bits as a scalar of a packed function",
            ),
        };
        ensure!(is_passed, loc, "expected {expected}, found {ty}");
        Ok(())
    }

    /// Checks a call on values of these types, which returns `returned`.
    pub(crate) fn verify_call(
        self,
        name: Name,
        passed: &[Type],
        returned: Option<Type>,
        loc: Loc,
    ) -> Result<()> {
        let is_legible = !name.is_empty() && !name.contains(char::is_control);
        ensure!(
            is_legible,
            loc,
            "expected a name that is not empty and has no control character, found {name:?}"
        );
        if self == Convention::C {
            let is_symbol =
                name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.$".contains(letter));
            ensure!(
                is_symbol,
                loc,
                "expected letters, digits, `_`, `.` and `$` in a C symbol, found {name:?}"
            );
            if let Some(prefix) = RESERVED_PREFIXES.iter().find(|&prefix| name.starts_with(prefix)) {
                terrace::bail!(
                    loc,
                    "cannot call {name:?}: generated code keeps the prefix {prefix:?} for itself"
                );
            }
        }
        let count = passed.len();
        ensure!(count <= MAX_ARGUMENTS, loc, "expected at most {MAX_ARGUMENTS} arguments, found {count}");
        for &ty in passed {
            match Shaped::of(ty) {
                Some(Shaped { element, .. }) => ensure!(
                    element.int_width().is_some() || element.float_kind().is_some(),
                    loc,
                    "expected integers or floats as the elements passed to {name:?}, found {element}"
                ),
                None => self.verify_scalar(ty, loc)?,
            }
        }
        returned.map_or(Ok(()), |ty| self.verify_scalar(ty, loc))
    }
}

/// An argument as the text has it. A result that is filled has no value there.
type Written = (Role, Option<Value>);

/// Parses `convention "name"(argument, ...) attr-dict : types`.
pub(crate) fn parse_call(
    parser: &mut dyn OpParser,
    mut state: OpState,
    argument: impl Fn(&mut dyn OpParser) -> Result<Written>,
) -> Result<OpState> {
    let (convention, name) = (Convention::parse(parser)?, parser.string()?);
    let arguments = delimited(parser, ["(", ")"], |parser| argument(&mut *parser))?;
    if parser.peek() == Next::Dictionary {
        state.attrs = state.name.parse_undeclared(parser)?;
    }
    if parser.eat(":") {
        state.results.extend(separated(parser, |parser| parser.ty())?);
    }
    state.operands.extend(arguments.iter().filter_map(|&(_, value)| value));
    let roles: Vec<Role> = arguments.iter().map(|&(role, _)| role).collect();
    let attrs = state.attrs.with("convention", convention.to_attr()).with("name", name.to_attr());
    state.attrs = attrs.with("roles", roles.to_attr());
    Ok(state)
}

/// Prints what [`parse_call`] reads.
pub(crate) fn print_call(
    printer: &mut Printer<'_>,
    op: Op,
    (convention, name): (Convention, Name),
    arguments: impl IntoIterator<Item = Written>,
) {
    let ir: &Body = printer.ir();
    printer.text(" ").parameter(&convention).text(" ").parameter(&name).text("(");
    printer.list(arguments, |printer, argument| match argument {
        (Role::In, Some(value)) => printer.value(value),
        (role, Some(value)) => printer.parameter(&role).text(" ").value(value),
        (role, None) => printer.parameter(&role),
    });
    printer.text(")").undeclared_attrs(op, " ");
    if !ir.results(op).is_empty() {
        printer.text(" : ").list(ir.types(ir.results(op)), |printer, ty| printer.ty(ty));
    }
}

/// Checks the operands of a call that writes in place against their roles.
pub(crate) fn verify_arguments(
    ir: &Body,
    op: Op,
    roles: &[Role],
    values: &[Value],
    takes_streams: bool,
) -> Result<()> {
    let (loc, expected, found) = (ir.loc(op), values.len(), roles.len());
    ensure!(expected == found, loc, "expected a role for each of {expected} operands, found {found}");
    for (&role, &value) in roles.iter().zip(values) {
        let (ty, shown) = (ir.ty(value), ir.show(&value));
        if TensorType::is(ty) {
            ensure!(
                takes_streams,
                loc,
                "expected buffers and scalars, found the tensor {shown}; use `te.extern`"
            );
            bail!(loc, "expected scalars, buffers and streams, found the tensor {shown}");
        }
        if !role.is_written() {
            continue;
        }
        match BufferType::of(ty) {
            Some(buffer) => verify_write(ir, op, value, buffer.shape.len())?,
            None if takes_streams && role == Role::Out && StreamType::is(ty) => {}
            None => bail!(loc, "expected a buffer after `{role}`, found {shown} of type {ty}"),
        }
        let is_alone = values.iter().filter(|&&other| other == value).count() == 1;
        ensure!(is_alone, loc, "expected {shown} to be passed once, as it is written, found it twice");
    }
    Ok(())
}
