//! Runs the system's C compiler, to compile C or to link objects. Everything happens in a temporary
//! folder, which goes away whether or not the compiler succeeds.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;
use terrace_ir::{Diagnostic, Loc, Result, error};
use terrace_target::{Arch, Cpu};

pub use libloading::Library;

/// More of a compiler's output than this hides the first error, which is the one that matters.
const MAX_MESSAGE_LINES: usize = 40;

/// What a [`Build`] makes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Output {
    Assembly,
    /// A position-independent object.
    Object,
    /// One such object that holds all the inputs, whose C has no OpenMP pragma.
    Merged,
    /// A shared library, linked with libm and OpenMP.
    Library,
}

/// What differs between the compilers of C and of C++.
#[derive(Clone, Copy)]
struct Language {
    name: &'static str,
    variable: &'static str,
}

const C: Language = Language { name: "C", variable: "CC" };
const CXX: Language = Language { name: "C++", variable: "CXX" };

/// One run of the compiler.
pub struct Build {
    language: Language,
    /// The program, and the arguments that `$CC` gives it.
    compiler: Vec<String>,
    cpu: &'static Cpu,
    folder: TempDir,
    arguments: Vec<OsString>,
}

fn failure(message: impl Display) -> Diagnostic {
    error!(Loc::UNKNOWN, "{message}")
}

/// The flags that C for this CPU is compiled with.
pub fn flags(cpu: &Cpu) -> Vec<String> {
    let machine = match (cpu.arch, cpu.llvm_name) {
        (Arch::X86_64, None) => vec!["-march=native".into()],
        // Compilers know an extension years before they know the name of a CPU that has it.
        (Arch::X86_64, Some(_)) => cpu.features.iter().map(|feature| format!("-m{feature}")).collect(),
        (Arch::AArch64, name) => vec![format!("-mcpu={}", name.unwrap_or("native"))],
    };
    // Several CPUs with 512-bit registers default to half of them.
    let width = (cpu.vector_bits() == 512).then(|| "-mprefer-vector-width=512".into());
    let general = ["-O2", "-fopenmp", "-ffp-contract=off", "-fno-math-errno", "-Wno-psabi"].map(String::from);
    general.into_iter().chain(machine).chain(width).collect()
}

/// The language's variable, as a shell would split it.
fn chosen_compiler(Language { variable, .. }: Language) -> Result<Vec<String>> {
    let setting = env::var_os(variable).unwrap_or_default();
    setting.to_str().and_then(shlex::split).ok_or_else(|| {
        failure(format!(
            "expected a command with balanced quotes in ${variable}, found `{}`",
            setting.display()
        ))
    })
}

/// `$CC`, or else the usual name of the compiler for this CPU.
fn find_compiler(cpu: &Cpu) -> Result<Vec<String>> {
    let words = chosen_compiler(C)?;
    Ok(match words.is_empty() {
        false => words,
        true if cpu.arch == Cpu::host().arch => vec!["cc".into()],
        true => vec![format!("{}-gcc", cpu.arch.triple().replace("-unknown", ""))],
    })
}

impl Build {
    /// A build for this CPU, with no input yet.
    pub fn new(cpu: &'static Cpu) -> Result<Build> {
        Build::with(C, find_compiler(cpu)?, cpu)
    }

    /// A build of C++ for this machine, by `$CXX`. Templates take so long at `-O2` that the default is `-O1`.
    pub fn cxx() -> Result<Build> {
        let mut compiler = chosen_compiler(CXX)?;
        compiler.extend(compiler.is_empty().then(|| "g++".into()));
        compiler.extend(compiler.iter().all(|word| !word.starts_with("-O")).then(|| "-O1".into()));
        Build::with(CXX, compiler, Cpu::host())
    }

    fn with(language: Language, compiler: Vec<String>, cpu: &'static Cpu) -> Result<Build> {
        let folder = tempfile::Builder::new().prefix("terrace-").tempdir().map_err(|reason| {
            failure(format!(
                "cannot make a folder for the C compiler in {}: {reason}",
                env::temp_dir().display()
            ))
        })?;
        Ok(Build { language, compiler, cpu, folder, arguments: Vec::new() })
    }

    /// Adds an input. The extension of its name tells the compiler what it is.
    pub fn file(mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<Build> {
        self.arguments.push(self.write(name, contents)?.into());
        Ok(self)
    }

    /// Adds a header, which is found before those of folders that later arguments name.
    pub fn header(self, name: &str, contents: &str) -> Result<Build> {
        self.write(name, contents)?;
        let folder = self.folder.path().to_owned();
        Ok(self.arguments([PathBuf::from("-I"), folder]))
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, contents)
            .map_err(|reason| failure(format!("cannot write {}: {reason}", path.display())))?;
        Ok(path)
    }

    /// Adds arguments after the inputs so far, such as libraries to link.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Build {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Runs the compiler, and returns what it made.
    pub fn finish(self, output: Output) -> Result<Vec<u8>> {
        fs::read(self.run(output)?)
            .map_err(|reason| failure(format!("cannot read the compiler's output: {reason}")))
    }

    /// Makes a shared library, and loads it into this process.
    ///
    /// # Safety
    /// The library's initialisers and finalisers run, and must be sound.
    pub unsafe fn load(self) -> Result<Library> {
        let path = self.run(Output::Library)?;
        // SAFETY: the caller vouches for the code.
        unsafe { Library::new(path) }.map_err(|reason| {
            let cause = std::error::Error::source(&reason).map_or(reason.to_string(), ToString::to_string);
            failure(format!("cannot load what `{}` built: {cause}", self.compiler.join(" ")))
        })
    }

    fn run(&self, output: Output) -> Result<PathBuf> {
        let (mode, name, libraries): (_, _, &[&str]) = match output {
            Output::Assembly => ("-S", "out.s", &[]),
            Output::Object => ("-c", "out.o", &[]),
            // With OpenMP on, GCC would copy all of libgomp in.
            Output::Merged => ("-r", "out.o", &["-nostdlib", "-fno-openmp"]),
            Output::Library => ("-shared", "out.so", &["-lm"]),
        };
        let (path, shown) = (self.folder.path().join(name), self.compiler.join(" "));
        let Language { name: language, variable } = self.language;
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).args(flags(self.cpu).iter().filter(|flag| !self.overrides(flag)));
        command.args(["-fPIC", mode, "-o"]).arg(&path).args(&self.arguments).args(libraries);
        // Whatever a crashing compiler leaves behind is removed with the folder.
        let result =
            command.env("TMPDIR", self.folder.path()).stdin(Stdio::null()).output().map_err(|reason| {
                failure(format!(
                    "cannot run the {language} compiler `{shown}`: {reason}; set ${variable} to GCC or Clang"
                ))
            })?;
        let said = self.excerpt(&[result.stdout, result.stderr].concat());
        if !result.status.success() {
            return Err(failure(format!(
                "the {language} compiler `{shown}` failed ({}){said}",
                result.status
            )));
        }
        if !path.exists() {
            return Err(failure(format!("the {language} compiler `{shown}` wrote no output{said}")));
        }
        if !said.is_empty() {
            eprintln!("warning: the {language} compiler `{shown}` said{said}");
        }
        Ok(path)
    }

    /// Whether `$CC` makes its own choice of what this flag sets.
    fn overrides(&self, flag: &str) -> bool {
        let settings = ["-O", "-march=", "-mcpu=", "-fopenmp"].into_iter();
        settings
            .filter(|setting| flag.starts_with(setting))
            .any(|setting| self.compiler[1..].iter().any(|word| word.starts_with(setting)))
    }

    /// The start of what the compiler printed, after a colon, or nothing.
    fn excerpt(&self, printed: &[u8]) -> String {
        let text =
            String::from_utf8_lossy(printed).replace(&format!("{}/", self.folder.path().display()), "");
        let mut lines: Vec<&str> = text.trim_end().lines().collect();
        if lines.len() > MAX_MESSAGE_LINES {
            lines.splice(MAX_MESSAGE_LINES.., ["..."]);
        }
        if lines.is_empty() { String::new() } else { format!(":\n{}", lines.join("\n")) }
    }
}
