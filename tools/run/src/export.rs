//! From a verified module to text, or to an object file or a library with its header.

use crate::backend::lower;
use crate::{Options, schedule};
use terrace_cfamily::{Exported, Output};
use terrace_ir::{Body, Diagnostic, Loc, Result, bail};
use terrace_target::{Kind, Target};

/// What is made of every public function, with the warnings.
type Made<T> = Result<(T, Vec<Diagnostic>), Vec<Diagnostic>>;

/// The target's source language.
pub(crate) fn source(module: Body, options: &Options) -> Made<Vec<u8>> {
    let target = &options.target;
    make(module, options, |module, warnings| match target.kind() {
        #[cfg(feature = "llvm")]
        Kind::Llvm => terrace_llvm::compile(module, target.cpu(), terrace_llvm::Artefact::Source),
        Kind::C => Ok(terrace_cfamily::source(module, target)?.into()),
        Kind::OpenCl | Kind::Cuda => Ok(terrace_cfamily::kernel_source(module, target)?.into()),
        Kind::Hls => {
            let design = terrace_cfamily::hls::Design::of(module)?;
            warnings.extend_from_slice(design.warnings());
            Ok(design.source().into())
        }
        kind => bail!(Loc::UNKNOWN, "this build makes no source for the {} target", kind.name()),
    })
}

/// All that a target's emitters write. For a GPU that is the host's C, with the kernels in it.
pub fn whole_source(module: Body, options: &Options) -> Made<Vec<u8>> {
    if !options.target.kind().is_gpu() {
        return source(module, options);
    }
    make(module, options, |module, _| Ok(terrace_cfamily::source(module, &options.target)?.into()))
}

pub(crate) fn assembly(module: Body, options: &Options) -> Made<Vec<u8>> {
    let target = &options.target;
    make(module, options, |module, _| match target.kind() {
        #[cfg(feature = "llvm")]
        Kind::Llvm => terrace_llvm::compile(module, target.cpu(), terrace_llvm::Artefact::Assembly),
        Kind::C => terrace_cfamily::compile(module, target, Output::Assembly),
        Kind::Cuda => Ok(terrace_cfamily::ptx(module, target)?.into()),
        kind => bail!(Loc::UNKNOWN, "this build makes no assembly for the {} target", kind.name()),
    })
}

/// An object file or a library. `libraries` are as `--link` gives them.
pub fn export(module: Body, options: &Options, output: Output, libraries: &[String]) -> Made<Exported> {
    make(module, options, |module, _| package(module, &options.target, output, libraries))
}

fn make<T>(
    mut module: Body,
    options: &Options,
    emit: impl FnOnce(&Body, &mut Vec<Diagnostic>) -> Result<T>,
) -> Made<T> {
    let mut said = schedule(&mut module, &options.target, options.schedule)?;
    match lower(&mut module, options) {
        Ok(warnings) => said.extend(warnings),
        Err(refusals) => return Err([said, refusals].concat()),
    }
    match emit(&module, &mut said) {
        Ok(made) => Ok((made, said)),
        Err(refusal) => Err([said, vec![refusal]].concat()),
    }
}

fn package(module: &Body, target: &Target, output: Output, libraries: &[String]) -> Result<Exported> {
    let object: Option<Vec<u8>> = match target.kind() {
        Kind::C | Kind::OpenCl | Kind::Cuda => None,
        #[cfg(feature = "llvm")]
        Kind::Llvm => Some(terrace_llvm::compile(module, target.cpu(), terrace_llvm::Artefact::Object)?),
        kind => bail!(Loc::UNKNOWN, "this build makes no object or library for the {} target", kind.name()),
    };
    terrace_cfamily::export(module, object.as_deref(), target, output, libraries)
}
