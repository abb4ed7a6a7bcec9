//! Each public function as a plain C function, and the header that declares those. A plain function
//! describes its arguments and calls the entry point, so both make the same checks.

use super::{calls_packed, check_exportable, external_calls, interface};
use crate::names::{Namer, is_taken_by_language, stem_of};
use crate::text::{comment, string_literal};
use itertools::Itertools;
use std::fmt::Write;
use terrace_cc::Library;
use terrace_dialects::func::{ExtentBinding, Func, extent_bindings};
use terrace_dialects::{Shaped, boundary_of, rt};
use terrace_ir::{Atom, Body, Expr, Map, Name, Result, Set, Symbol, Symbols};
use terrace_runtime::ffi::{DLDataType, entry_symbol};
use terrace_runtime::{DType, native};

/// The first line of every header.
pub const HEADER_MARK: &str = "/* Made by Terrace. Compiling the program again replaces this file. */";

const SUPPORT: &str = include_str!("plain.h");
const SYSTEM_LIBRARIES: [&str; 3] = ["libc.so.6", "libm.so.6", "libgomp.so.1"];

pub(super) struct Plain {
    pub source: String,
    pub header: String,
}

pub(super) fn plain_functions(module: &Body) -> Result<Plain> {
    let symbols = Symbols::new(module);
    let exported = |(_, ir)| {
        let function = Func::of(ir)?;
        let entry = symbols.body(entry_symbol(&function.sym_name(ir)).into())?;
        Some((ir, function, entry, entry.cast::<rt::Entry>(entry.root())?))
    };
    let functions = module.nested_bodies().filter_map(exported).collect_vec();
    let names =
        plain_names(module, &functions.iter().map(|(ir, function, ..)| function.sym_name(ir)).collect_vec());
    let (mut source, mut declarations) = (format!("{}\n{SUPPORT}", interface()), String::new());
    for (position, ((ir, function, body, entry), name)) in functions.into_iter().zip(names).enumerate() {
        check_exportable(body, entry)?;
        let Signature { parameters, notes, arguments } = Signature::of(ir, function, &entry.written(body));
        let head = format!(
            "int32_t {name}({})",
            if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
        );
        let (label, count) = (string_literal(&entry.sym_name(body)), arguments.len());
        let arguments = arguments.iter().map(|argument| format!("    {argument},\n")).join("");
        write!(
            source,
            "\nterrace_entry terrace_entry{position} TERRACE_SYMBOL({label});\n{head} {{\n  \
             terrace_any terrace_values[] = {{\n{arguments}    {{TERRACE_NONE, 0, 0}},\n  }};\n  \
             return terrace_entry{position}(NULL, terrace_values, {count}, &terrace_values[{count}]);\n}}\n"
        )
        .expect("a string takes any text");
        let title = [Symbol(function.sym_name(ir)).to_string()].into_iter().chain(notes).join("; ");
        declarations.extend(["\n", &comment(&title), "\n", &head, ";\n"]);
    }
    Ok(Plain { source, header: header(&declarations, calls_packed(module)) })
}

fn header(declarations: &str, has_registry: bool) -> String {
    let (types, registry) = match has_registry {
        false => ("", ""),
        true => (
            native::ABI,
            "\n/* Makes `function` the packed function called `name`. It gives its reason to terrace_set_error. */\n\
             int32_t terrace_register_packed(const char *name, terrace_packed *function, void *context);\n\
             int32_t terrace_set_error(const char *message);\n",
        ),
    };
    format!(
        "{HEADER_MARK}\n#pragma once\n#include <stdbool.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n{types}\n\
         /* Arrays are dense and row-major, and one that is written overlaps no other. Each function returns\n   \
         0, or -1 with a message here. They may be called from several threads at once. */\n\
         const char *terrace_last_error(void);\n{registry}{declarations}\n#ifdef __cplusplus\n}}\n#endif\n"
    )
}

/// A function keeps its name, unless C, the system's libraries or a function that the program calls has
/// it: then it gains an underscore. Otherwise `@exp` or `@write` would replace the system's.
fn plain_names(module: &Body, wishes: &[Name]) -> Vec<String> {
    // SAFETY: these are the system's own libraries, which this process has loaded already.
    let system = SYSTEM_LIBRARIES.iter().filter_map(|name| unsafe { Library::new(*name) }.ok()).collect_vec();
    // SAFETY: the address is never used.
    let is_in_system =
        |name: &str| system.iter().any(|library| unsafe { library.get::<*const u8>(name) }.is_ok());
    let mut taken: Set<String> = external_calls(module).map(|(ir, call)| call.name(ir).to_string()).collect();
    let mut names = wishes.iter().map(|wish| stem_of(wish)).collect_vec();
    // Names that are already identifiers choose first.
    for (name, _) in names.iter_mut().zip(wishes).sorted_by_key(|(name, wish)| name.as_str() != wish.as_str())
    {
        if is_taken_by_language(name) || is_in_system(name) {
            name.push('_');
        }
        while !taken.insert(name.clone()) {
            name.push('_');
        }
    }
    names
}

#[derive(Default)]
struct Signature {
    /// The function's parameters, a destination for each result, then the extents that shapes give.
    parameters: Vec<String>,
    /// The shape of each array, for the header.
    notes: Vec<String>,
    /// A `terrace_any` for each argument of the entry point.
    arguments: Vec<String>,
}

impl Signature {
    fn of(ir: &Body, function: Func, written: &[bool]) -> Signature {
        let (values, bindings) = (function.parameters(ir), extent_bindings(ir, function));
        let (mut namer, mut signature) = (Namer::default(), Signature::default());
        let wish = |position: usize| match values.get(position) {
            Some(&value) => ir.value_name(value).map_or("argument", Name::as_str),
            None => "result",
        };
        let names = (0..written.len()).map(|position| namer.claim(wish(position))).collect_vec();
        let name_extent = |binding: &ExtentBinding| match binding.axis {
            Some(_) => (binding.name, namer.claim(&binding.name)),
            None => (binding.name, names[binding.parameter].clone()),
        };
        let extents: Map<Name, String> = bindings.iter().map(name_extent).collect();

        let types = function.input_types(ir).iter().chain(function.result_types(ir));
        for (position, ((&ty, name), &is_written)) in types.zip(&names).zip(written).enumerate() {
            let Shaped { shape, element } =
                Shaped::of(ty).unwrap_or(Shaped { shape: Vec::new(), element: ty });
            let boundary = boundary_of(element).expect("its entry point takes it");
            if Shaped::of(ty).is_none() && !is_written && boundary.limbs.is_none() {
                signature.add_scalar(name, boundary.dtype);
                continue;
            }
            let shape =
                shape.into_iter().chain(boundary.limbs.map(|limbs| Expr::from(limbs as i64))).collect_vec();
            // An axis that binds an extent stays negative, for the entry point to refuse.
            let size = |(axis, size): (usize, &Expr)| {
                let binds = bindings
                    .iter()
                    .any(|binding| (binding.parameter, binding.axis) == (position, Some(axis)));
                let is_plain = binds || size.as_constant().is_some();
                expression(&if is_plain { size.clone() } else { size.maximum(0) }, &extents)
            };
            let sizes = shape.iter().enumerate().map(size).chain(["0".into()]).join(", ");
            let (rank, DLDataType { code, bits, .. }) = (shape.len(), boundary.dtype.into());
            let qualifier = if is_written { "" } else { "const " };
            signature.parameters.push(format!("{qualifier}{} *{name}", stored_type(boundary.dtype)));
            signature.notes.push(format!("{name} is {element}[{}]", shape.iter().join(", ")));
            signature.arguments.push(format!("TERRACE_PASS_TENSOR({name}, {rank}, {code}, {bits}, {sizes})"));
        }
        let from_shapes = bindings.iter().filter(|binding| binding.axis.is_some());
        signature.parameters.extend(from_shapes.map(|binding| format!("int64_t {}", extents[&binding.name])));
        signature
    }

    /// A half is given as a float, and rounded.
    fn add_scalar(&mut self, name: &str, dtype: DType) {
        let ty = if matches!(dtype, DType::F16 | DType::BF16) { "float".into() } else { stored_type(dtype) };
        self.parameters.push(format!("{ty} {name}"));
        self.arguments.push(match dtype.is_float() {
            true => format!("terrace_pass_float({name})"),
            false => format!("{{TERRACE_INT, 0, (int64_t){name}}}"),
        });
    }
}

fn stored_type(dtype: DType) -> String {
    match dtype {
        DType::Bool => "bool".into(),
        DType::F16 | DType::BF16 => "uint16_t".into(),
        DType::F32 => "float".into(),
        DType::F64 => "double".into(),
        _ => format!("{dtype}_t"),
    }
}

/// An extent in C. It wraps, and the entry point refuses one that has overflowed.
fn expression(expr: &Expr, extents: &Map<Name, String>) -> String {
    let factor = |atom: &Atom| {
        let function = match atom {
            Atom::Extent(name) => return extents[name].clone(),
            Atom::Var(_) => unreachable!("a parameter's type names no value"),
            Atom::FloorDiv(..) => "quotient",
            Atom::Mod(..) => "remainder",
            Atom::Min(..) => "least",
            Atom::Max(..) => "greatest",
        };
        let (a, b) = atom.operands().expect("the others have operands");
        format!("terrace_{function}({}, {})", expression(a, extents), expression(b, extents))
    };
    let word = |number: i64| format!("UINT64_C({})", number as u64);
    let terms = expr
        .terms()
        .iter()
        .map(|(atoms, scale)| format!("{} * {}", word(*scale), atoms.iter().map(factor).join(" * ")));
    match expr.as_atom() {
        Some(atom) => factor(atom),
        None => format!("(int64_t)({})", terms.chain([word(expr.constant_term())]).join(" + ")),
    }
}
