//! Kernels, in OpenCL C and in CUDA C++.

mod cuda;
mod opencl;

use crate::flavour::GpuFlavour;
use crate::print::Unit;
use crate::text::{comment, string_literal};
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::Shaped;
use terrace_dialects::simt::{self, Dispatch, Hardware};
use terrace_ir::{Body, Loc, Name, Result, Set, Type, error};
use terrace_runtime::device;
use terrace_target::{Kind, Target};

/// The name of the `terrace_program` in host code.
pub(crate) const PROGRAM: &str = "terrace_kernels";

const NARROW_NOTE: &str =
    "A call whose indices may not fit in 32 bits runs a copy of this with 64-bit indices.";

/// The kernels of a module, in the order in which host code numbers them.
pub(crate) fn kernels(module: &Body) -> impl Iterator<Item = (&Body, simt::Launch)> {
    module.nested_bodies().filter_map(|(_, ir)| Some((ir, simt::launch_of(ir)?)))
}

fn flavour(target: &Target) -> &'static dyn GpuFlavour {
    if target.kind() == Kind::Cuda { &cuda::Cuda } else { &opencl::OpenCl }
}

/// The kernels that some launch may run with indices of 32 bits, or of 64.
fn dispatched(module: &Body, is_narrow: bool) -> Set<Name> {
    let all =
        module.nested_bodies().flat_map(|(_, ir)| ir.all(ir.root()).into_iter().map(move |it| (ir, it)));
    let may_run =
        |(ir, it): &(&Body, Dispatch)| ir.constant(it.narrow(ir)).is_none_or(|it| it.is_true() == is_narrow);
    all.filter(may_run).map(|(ir, it)| it.kernel(ir).0).collect()
}

/// Where a kernel first has a value of type f64.
fn first_f64(module: &Body) -> Option<Loc> {
    kernels(module).find_map(|(ir, _)| {
        let is_f64 = |ty: Type| Shaped::of(ty).map_or(ty.scalar(), |shaped| shaped.element) == Type::f64();
        let uses = |op| ir.operands(op).iter().chain(ir.results(op)).any(|&value| is_f64(ir.ty(value)));
        ir.pre_order(ir.root()).find(|&op| uses(op)).map(|op| ir.loc(op))
    })
}

/// The source of all kernels, of which those listed have 32-bit indices, and the name of each.
fn print(module: &Body, target: &Target, narrow: &Set<Name>) -> Result<(String, Vec<String>)> {
    let (flavour, mut names) = (flavour(target), Vec::new());
    let mut unit = Unit::empty(flavour);
    for (ir, launch) in kernels(module) {
        let is_narrow = ir.symbol_name(ir.root()).is_some_and(|name| narrow.contains(&name));
        let index = if is_narrow { CType::INDEX.int(32, true) } else { CType::INDEX };
        names.push(unit.add_device_kernel(ir, launch, index)?);
    }
    let has_copy = narrow.intersection(&dispatched(module, false)).next().is_some();
    let note = if has_copy { comment(NARROW_NOTE) + "\n" } else { String::new() };
    let has_maps = kernels(module).any(|(ir, _)| !ir.all::<simt::CopyBulk>(ir.root()).is_empty());
    let (prelude, map) =
        (flavour.prelude(first_f64(module).is_some()), if has_maps { cuda::MAP } else { "" });
    Ok((format!("{prelude}{note}{map}{}", unit.finish()), names))
}

/// The kernels of a lowered module, in the language of its GPU target.
pub fn kernel_source(module: &Body, target: &Target) -> Result<String> {
    Ok(print(module, target, &dispatched(module, true))?.0)
}

/// What NVRTC makes of [`kernel_source`], for a CUDA target.
pub fn ptx(module: &Body, target: &Target) -> Result<String> {
    let gpu = target.gpu().expect("a CUDA target has a GPU");
    let (capability, suffix) =
        (gpu.capability.expect("and it is NVIDIA's"), gpu.name.ends_with('a').then_some("a"));
    device::compile_to_ptx(&kernel_source(module, target)?, capability, suffix.unwrap_or_default())
        .map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))
}

/// The C that holds a module's kernels as text, for its host code. It is empty if there are none.
pub(crate) fn embedded(module: &Body, target: &Target, linkage: &str) -> Result<String> {
    if kernels(module).next().is_none() {
        return Ok(String::new());
    }
    let literal = |source: &str| {
        source.split_inclusive('\n').map(string_literal).join("\n    ").replace("\\012\"", "\\n\"")
    };
    let (narrow, names) = print(module, target, &dispatched(module, true))?;
    let wide = match dispatched(module, false).is_empty() {
        true => "NULL".into(),
        false => literal(&print(module, target, &Set::default())?.0),
    };
    let entry = |((ir, launch), name): ((&Body, simt::Launch), &String)| {
        let (place, threads) = (string_literal(&ir.loc(launch).to_string()), launch.threads(ir));
        format!(
            "    {{.name = \"{name}\", .place = {place}, .threads = {{{}}}, .shared_bytes = {}}},\n",
            threads.iter().join(", "),
            simt::placed_bytes(ir, launch)
        )
    };
    let (count, entries) = (names.len(), kernels(module).zip(&names).map(entry).join(""));
    let f64_place = first_f64(module).map_or("NULL".into(), |loc| string_literal(&loc.to_string()));
    let needs = kernels(module)
        .flat_map(|(ir, _)| ir.pre_order(ir.root()).filter_map(|op| Hardware::needed_by(ir, op)));
    let (capability, is_exact) = match needs.max() {
        None => (0, false),
        Some(Hardware::TensorCores) => (80, false),
        Some(newer) => (90, newer == Hardware::Groups),
    };
    let (interface, api, narrow) = (device::INTERFACE, target.kind().name().to_uppercase(), literal(&narrow));
    Ok(format!(
        "{interface}\n{linkage}terrace_program {PROGRAM} = {{\n  .api = TERRACE_{api},\n  \
         .capability = {capability},\n  .is_exact = {is_exact},\n  \
         .f64_place = {f64_place},\n  .count = {count},\n  .kernels = (terrace_kernel[]){{\n{entries}  }},\n  \
         .sources[TERRACE_NARROW] =\n    {narrow},\n  .sources[TERRACE_WIDE] =\n    {wide}}};\n"
    ))
}
