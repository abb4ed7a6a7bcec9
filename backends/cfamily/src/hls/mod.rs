//! The hls target: C++ for Vitis HLS, a project around it, and its simulation.

mod flavour;
mod project;
mod simulation;

pub use project::{BenchData, Expected, MARK};
pub use simulation::Simulation;

use crate::print::{Callee, Passing, Printed, Side, print_side};
use flavour::Vitis;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use terrace_analysis::is_top;
use terrace_dialects::func::Func;
use terrace_dialects::{boundary_of, hls};
use terrace_ir::{Body, Diagnostic, Loc, Name, Result, Symbol, Symbols, ensure, error};

/// The name and the text of each header that simulation needs.
const HEADERS: [(&str, &str); 4] = [
    ("hls_stream.h", include_str!("hls_stream.h")),
    ("terrace_bench.h", include_str!("terrace_bench.h")),
    ("terrace_ports.h", include_str!("terrace_ports.h")),
    ("terrace_wide.h", include_str!("terrace_wide.h")),
];

/// What the vendor's headers allow unless they are told otherwise.
const DEFAULT_MAX_WIDTH: u32 = 1024;
/// What a thread of the simulation gets besides its arrays.
const SPARE_STACK_BYTES: usize = 16 << 20;

const LIBRARIES: &str = "\
#include <ap_fixed.h>
#include <ap_int.h>
#include <hls_stream.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
";

const MACROS: &str = "
/* Terrace's own hls_stream.h defines these to run stages as threads. Hardware reports no failure. */
#if defined __SYNTHESIS__ || !defined TERRACE_SIMULATION
#define TERRACE_STAGE(function) function
#define TERRACE_JOIN() (void)0
#define TERRACE_FAIL(...) (void)0
#endif
";

/// A lowered module as C++.
pub struct Design {
    chip: Printed,
    /// The public functions that call a top function.
    host: Printed,
    /// Where the user's own C++ is.
    folders: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

/// The folder of the program that names a file, after a check that the file is there.
fn folder_of((file, loc): &(String, Loc)) -> Result<PathBuf> {
    let program = loc.span().map(|(source, _)| source.name()).map_or("", Name::as_str);
    let folder =
        std::path::absolute(Path::new(".").join(program)).ok().and_then(|it| Some(it.parent()?.to_owned()));
    let folder = folder.unwrap_or_default();
    let path = folder.join(file);
    ensure!(
        path.is_file() && !file.contains('>'),
        *loc,
        "cannot include {file:?}: expected a file at {}",
        path.display()
    );
    Ok(folder)
}

impl Design {
    /// The top functions are synthesised, and the other public ones run on the host.
    pub fn of(module: &Body) -> Result<Design> {
        let symbols = Symbols::new(module);
        let named = |is_chosen: &dyn Fn(&Body) -> bool| {
            let chosen = module.nested_bodies().filter(|(_, ir)| is_chosen(ir));
            chosen.filter_map(|(_, ir)| Some(Symbol(Func::of(ir)?.sym_name(ir)))).collect_vec()
        };
        let tops = named(&|ir| is_top(ir, &symbols));
        let callers = named(&|ir| ir.is_public(ir.root()) && !is_top(ir, &symbols));
        let chip = print_side(&Vitis, &symbols, Side::Chip, &tops, &Printed::default())?;
        let host = print_side(&Vitis, &symbols, Side::Host, &callers, &chip)?;
        if let Some((_, loc)) = host.includes.first() {
            return Err(error!(*loc, "expected `hls.ip` in code that is synthesised, found it on the host"));
        }
        let folders: Vec<PathBuf> = chip.includes.iter().map(folder_of).try_collect()?;
        let warnings = chip.warnings.iter().chain(&host.warnings).cloned().collect();
        Ok(Design { chip, host, folders: folders.into_iter().unique().collect(), warnings })
    }

    /// The directives that no pragma can say.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The whole design as one file. Any host code is for simulation alone.
    pub fn source(&self) -> String {
        let host = match self.host.roots.is_empty() {
            true => String::new(),
            false => format!("\n#ifdef TERRACE_SIMULATION{}#endif\n", self.host_code()),
        };
        format!("/* Made by Terrace, for Vitis HLS. */\n{}{}{host}", self.libraries(), self.chip_code())
    }

    fn libraries(&self) -> String {
        match self.chip.widest.max(self.host.widest) {
            ..=DEFAULT_MAX_WIDTH => LIBRARIES.into(),
            widest => format!("#define AP_INT_MAX_W {widest}\n{LIBRARIES}"),
        }
    }

    fn chip_code(&self) -> String {
        let includes =
            self.chip.includes.iter().map(|(file, _)| format!("#include <{file}>\n")).unique().join("");
        let macros = if self.chip.code.contains("TERRACE_JOIN") || self.chip.code.contains("TERRACE_FAIL") {
            MACROS
        } else {
            ""
        };
        format!("{includes}{macros}{}", self.chip.code)
    }

    /// Its own namespace keeps its helpers on C's types apart from the design's.
    fn host_code(&self) -> String {
        let symbol = "#define TERRACE_SYMBOL(name) __asm__(name)\n";
        let macros = if self.host.code.contains("TERRACE_SYMBOL") { symbol } else { "" };
        match self.host.roots.is_empty() {
            true => String::new(),
            false => format!("\n{macros}namespace terrace_host {{\n{}}}\n", self.host.code),
        }
    }

    /// A public function, and its name from outside any namespace.
    fn entry(&self, name: Name) -> Result<(&Callee, String)> {
        let mut sides = [(&self.host, "terrace_host"), (&self.chip, "")].into_iter();
        let found = sides.find_map(|(side, namespace)| {
            let callee = side.roots.iter().find(|callee| callee.symbol.0 == name)?;
            Some((callee, format!("{namespace}::{}", callee.name)))
        });
        found.ok_or_else(|| error!(Loc::UNKNOWN, "there is no public function {}", Symbol(name)))
    }

    /// The function `terrace_simulate`, which calls a public function on arrays as they cross a boundary.
    fn bridge(&self, name: Name) -> Result<String> {
        let ((callee, name), mut lines) = (self.entry(name)?, Vec::new());
        let (all, mut arguments) = (callee.parameters.iter().chain(&callee.results), Vec::new());
        for (at, Passing { element, spelled, is_pointer, rows, .. }) in all.clone().enumerate() {
            let boundary = boundary_of(hls::raw_type(*element).unwrap_or(*element));
            let is_signed = !element.is_unsigned()
                && boundary.is_some_and(|it| it.dtype.is_signed() || it.limbs.is_some())
                && !hls::raw_type(*element).is_some_and(|raw| raw.is_unsigned());
            lines.push(format!(
                "terrace_sim::Port<{spelled}> port{at}(data[{at}], bytes[{at}], {is_signed});"
            ));
            let prefix =
                rows.as_ref().map_or(if *is_pointer { "" } else { "*" }.into(), |rows| format!("({rows})"));
            arguments.push(format!("{prefix}port{at}.get()"));
        }
        let extents = (0..callee.extents.len()).map(|at| format!("extents[{at}]"));
        arguments.splice(callee.parameters.len()..callee.parameters.len(), extents);
        lines.push(format!("{name}({});", arguments.join(", ")));
        lines.extend(all.positions(|passing| passing.is_written).map(|at| format!("port{at}.store();")));
        let (stack, lines) = (self.chip.array_bytes + SPARE_STACK_BYTES, lines.join("\n    "));
        Ok(format!(
            "\n#include <terrace_ports.h>\n\nint terrace_simulate(void *const *data, const int64_t *bytes, \
             const int64_t *extents, char *error, size_t room) {{\n  (void)data, (void)bytes, (void)extents;\n  \
             return terrace_sim::run({stack}, error, room, [&] {{\n    {lines}\n  }});\n}}\n"
        ))
    }
}
