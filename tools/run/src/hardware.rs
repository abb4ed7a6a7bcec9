//! The hls target: simulating a design, and writing a project for it.

use crate::backend::{Executable, Invocation, lower, reached_from};
use crate::command::inputs::{dimensions, require_extents};
use crate::native::locate;
use crate::{Failure, Options, entry_function, schedule};
use clap::Args;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use terrace_cfamily::hls::{BenchData, Design, Expected, MARK, Simulation};
use terrace_interp::{Arguments, Coverage, Reference, Signature};
use terrace_ir::{Body, Diagnostic, Name, Result};
use terrace_opt_driver::{Random, parse_dimension, report, write_output};
use terrace_target::Kind;

pub(crate) struct Simulated {
    simulation: Simulation,
    signature: Signature,
    /// What was compiled, whose ops are the places that failures name.
    lowered: Body,
}

impl Simulated {
    pub(crate) fn new(
        lowered: Body,
        signature: &Signature,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Simulated> {
        let design = Design::of(&lowered)?;
        warnings.extend_from_slice(design.warnings());
        Ok(Simulated {
            simulation: Simulation::new(&design, signature.name)?,
            signature: signature.clone(),
            lowered,
        })
    }
}

fn extent(arguments: &Arguments, name: Name) -> i64 {
    arguments.extents.get(name).expect("checked arguments bind every extent")
}

impl Executable for Simulated {
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>> {
        self.signature.check(arguments)?;
        let extents = self.simulation.extents().iter().map(|&name| extent(arguments, name)).collect_vec();
        Ok(Box::new(move || {
            let arrays = arguments.parameters.iter_mut().chain(&mut arguments.results);
            // SAFETY: the arguments have been checked against the function's signature.
            let outcome = unsafe { self.simulation.call(arrays, &extents) };
            outcome.map_err(|message| locate(&self.lowered, &message, self.signature.loc))
        }))
    }
}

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
        let extents = dimensions(&self.dim, &signature)?;
        require_extents(&signature, &extents)?;
        let mut lowered = reached_from(module, entry)?;
        report(&schedule(&mut lowered, &options.target, options.schedule)?);
        report(&lower(&mut lowered, options)?);
        let design = Design::of(&lowered)?;
        report(design.warnings());

        let arguments =
            signature.random_arguments(module, &extents, self.seed.unwrap_or(0), Random::default().into())?;
        let promised = terrace_rules::requantized(module, Some(&options.target), options.schedule)?;
        let reference =
            Reference::new(promised.as_ref().unwrap_or(module), entry, &arguments, Coverage::All)?;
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
