//! `--project`: a design with its test bench, ready for synthesis.

use crate::backend::{lower, reached_from};
use crate::hardware::extent;
use crate::{Failure, Options, entry_function, given_extents, promised_reference, schedule};
use clap::Args;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use terrace_cfamily::hls::{BenchData, Design, Expected, MARK};
use terrace_interp::{Coverage, Signature};
use terrace_ir::{Body, Name, Result};
use terrace_opt_driver::{Random, parse_dimension, report, write_output};
use terrace_target::Kind;

#[derive(Args)]
pub(crate) struct ProjectFlags {
    /// For hls, a folder to fill with the source, its header, a test bench with data, and a Tcl script
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,

    /// The function of the project [default: the only function, else the only public one]
    #[arg(long, value_name = "NAME", requires = "project")]
    entry: Option<String>,

    /// The value of an extent in the test bench
    #[arg(long, value_name = "NAME=N", value_parser = parse_dimension, value_delimiter = ',', requires = "project")]
    dim: Vec<(Name, i64)>,

    /// The seed of the test bench's random inputs
    #[arg(long, value_name = "N", requires = "project")]
    seed: Option<u64>,
}

impl ProjectFlags {
    /// Writes the project, and says whether one was asked for.
    pub(crate) fn write(&self, module: &Body, options: &Options) -> Result<bool, Failure> {
        let Some(folder) = &self.project else { return Ok(false) };
        if options.target.kind() != Kind::Hls {
            return Err(Failure::usage(format!(
                "expected --target hls with --project, found {}",
                options.target
            )));
        }
        let entry = entry_function(module, self.entry.as_deref())?;
        let signature = Signature::of(module, entry)?;
        let extents = given_extents(&self.dim, &signature)?;
        let mut lowered = reached_from(module, entry, options.schedule)?;
        report(&schedule(&mut lowered, &options.target, options.schedule)?);
        report(&lower(&mut lowered, options)?);
        let design = Design::of(&lowered)?;
        report(design.warnings());

        let arguments =
            signature.random_arguments(module, &extents, self.seed.unwrap_or(0), Random::default().into())?;
        let reference = promised_reference(module, entry, options, &arguments, Coverage::All)?;
        let (ports, arrays) = (
            signature.parameters.iter().chain(&signature.results),
            arguments.parameters.iter().chain(&arguments.results),
        );
        let data = ports.zip(arrays).map(|(port, before)| {
            let output = signature.outputs().position(|output| std::ptr::eq(output, port));
            let after = output
                .map(|at| Expected { values: reference.values(at), tolerances: reference.tolerances(at) });
            BenchData { label: port.label.clone(), before, after }
        });
        save(folder, &design.project(entry, &data.collect_vec(), |name| extent(&arguments, name))?)?;
        Ok(true)
    }
}

/// Writes nothing if a source file of the user's own is in the way.
fn save(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), Failure> {
    let is_marked = |contents: &[u8]| {
        let first_line = contents.split(|&byte| byte == b'\n').next().unwrap_or_default();
        String::from_utf8_lossy(first_line).contains(MARK)
    };
    for path in files.iter().filter(|(_, contents)| is_marked(contents)).map(|(name, _)| folder.join(name)) {
        if std::fs::read(&path).is_ok_and(|old| !is_marked(&old)) {
            let path = path.display();
            return Err(Failure::refused(format!(
                "{path} was not made by Terrace; move it, or give --project another folder"
            )));
        }
    }
    for inner in ["data", "simulation"].map(|name| folder.join(name)) {
        std::fs::create_dir_all(&inner)
            .map_err(|reason| Failure::refused(format!("cannot make {}: {reason}", inner.display())))?;
    }
    files.iter().try_for_each(|(name, contents)| write_output(Some(&folder.join(name)), contents))
}
