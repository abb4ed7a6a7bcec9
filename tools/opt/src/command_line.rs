//! What the command lines of all commands share.

use crate::{run_command, write_output};
use clap::{Arg, ArgMatches, Command, Parser, value_parser};
use clap_complete::Shell;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use terrace_target::Kind;

const COMPLETIONS: &str = "completions";

/// The name under which this process was started. Users build tools of their own from ours.
pub(crate) fn program_name() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("terrace".into(), |name| name.to_string_lossy().into_owned())
}

/// Reads the process's arguments. `--help`, `--version`, `--completions` and unknown flags end the process.
/// `examples` has a line of arguments for each.
pub fn read_flags<Flags: Parser>(examples: &[&str]) -> Flags {
    let matches = read_matches(Flags::command(), examples, std::env::args_os().collect());
    Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

pub(crate) fn read_matches(command: Command, examples: &[&str], arguments: Vec<OsString>) -> ArgMatches {
    let program = program_name();
    let examples: String = examples.iter().map(|arguments| format!("\n  {program} {arguments}")).collect();
    let completions = Arg::new(COMPLETIONS)
        .long(COMPLETIONS)
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .exclusive(true)
        .help("Print a script that completes this command in a shell");
    let command = command.arg(completions).after_help(format!("Examples:{examples}")).name(&program);
    // Asked alone, since clap would still miss a group of flags of which one is required.
    let asked = Command::new(&program).args(command.get_arguments().find(|it| it.get_id() == COMPLETIONS));
    let asked = asked.try_get_matches_from(&arguments).ok();
    if let Some(shell) = asked.and_then(|mut matches| matches.remove_one::<Shell>(COMPLETIONS)) {
        // These flags take more than a list can hold, which would otherwise leave the shell to offer files.
        let mut command = command.mut_args(|flag| match flag.get_long() {
            Some("target") => flag.value_parser(Kind::ALL.map(Kind::name)),
            Some("schedule" | "apply-schedule") => flag.value_parser(["auto", "none"]),
            _ => flag,
        });
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, program, &mut script);
        std::process::exit(i32::from(run_command(|| write_output(None, &script)) != ExitCode::SUCCESS));
    }
    command.get_matches_from(arguments)
}
