//! The command line of an opt tool.

use crate::command_line::read_matches;
use crate::{Failure, Random, parse_dimension};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches, Parser};
use std::ffi::OsString;
use std::path::PathBuf;
use terrace_ir::{Name, PrintOptions, Result};
use terrace_passes::pipeline;
use terrace_rewrite::{Pass, Pipeline, Step};
use terrace_rules::{Choice, schedule_pipeline};
use terrace_target::Target;

const PASSES: &str = "Passes, run in the order given";

const EXAMPLES: &[&str] = &[
    "in.mlir --canonicalize --cse -o out.mlir",
    "in.mlir --pass-pipeline='builtin.module(inline,func.func(cse),symbol-dce)'",
    "in.mlir --inline='max-ops=500' --mlir-print-ir-after-all",
    "in.mlir --canonicalize --trace-patterns",
    "in.mlir --target llvm --lower --print-ir-diff",
    "in.mlir --target llvm --lower --check-each --dim n=33",
    "errors.mlir --split-input-file --verify-diagnostics",
];

/// Reads IR, checks it, runs passes on it, and prints it.
#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(super) struct Flags {
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,

    /// Write here rather than to standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// The target that passes work for, such as llvm or llvm:cortex-a76
    #[arg(long, value_name = "T")]
    pub target: Option<Target>,

    /// Treat the parts between `// -----` lines as separate inputs
    #[arg(long)]
    pub split_input_file: bool,

    /// Succeed exactly if the diagnostics are those that `expected-*` comments announce
    #[arg(long)]
    pub verify_diagnostics: bool,

    /// Accept ops, types and attributes of unknown dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,

    /// Verify the IR after each pass
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value = "true")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub verify_each: bool,

    /// Interpret each function after every pass and schedule step, and name the first that changes a result
    #[arg(long)]
    pub check_each: bool,

    /// The value of an extent, for --check-each [default: a small prime]
    #[arg(long, value_name = "NAME=N", value_parser = parse_dimension, value_delimiter = ',', requires = "check_each")]
    pub dim: Vec<(Name, i64)>,

    /// The seed of the inputs of --check-each
    #[arg(long, value_name = "N", default_value = "0", requires = "check_each")]
    pub seed: u64,

    /// What the floats among those inputs are like
    #[arg(long, value_name = "KIND", default_value = "uniform", requires = "check_each")]
    pub random: Random,

    /// Print the passes, as a pipeline, on standard error
    #[arg(long)]
    pub dump_pass_pipeline: bool,

    /// Print the stages and streams of each function as Graphviz, rather than the IR
    #[arg(long)]
    pub print_graph: bool,

    /// Print every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,

    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,

    /// Print the IR on standard error before each pass
    #[arg(long)]
    pub mlir_print_ir_before_all: bool,

    /// Print the IR on standard error after each pass
    #[arg(long)]
    pub mlir_print_ir_after_all: bool,

    /// Print the IR on standard error before these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = pass_names(), hide_possible_values = true)]
    pub mlir_print_ir_before: Vec<String>,

    /// Print the IR on standard error after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = pass_names(), hide_possible_values = true)]
    pub mlir_print_ir_after: Vec<String>,

    /// Print the IR after a pass only if the pass changed it
    #[arg(long)]
    pub mlir_print_ir_after_change: bool,

    /// Print what a pass changed as a diff, in place of the IR after it
    #[arg(long)]
    pub print_ir_diff: bool,

    /// Print on standard error which patterns fired on each op, and why the others did not
    #[arg(long)]
    pub trace_patterns: bool,

    /// Where to write the reproducer if a pass panics [default: a new temporary file]
    #[arg(long, value_name = "FILE")]
    pub mlir_pass_pipeline_crash_reproducer: Option<PathBuf>,

    /// Print the reference of this tool's ops, types, attributes and passes as Markdown, and read nothing
    #[arg(long, conflicts_with = "file")]
    pub print_reference: bool,

    /// Print the time of each step on standard error
    #[arg(long)]
    pub mlir_timing: bool,

    /// Use one thread
    #[arg(long)]
    pub mlir_disable_threading: bool,

    /// Run a pipeline, such as 'builtin.module(func.func(cse),symbol-dce)'
    #[arg(long, value_name = "PIPELINE", help_heading = PASSES)]
    pass_pipeline: Vec<String>,

    /// Lower to blocks and apply a schedule: auto, none, or the name of one in the file
    #[arg(long, value_name = "S", help_heading = PASSES)]
    pub apply_schedule: Option<Choice>,

    /// Run the whole pipeline of the --target, with its default schedule unless one is applied
    #[arg(long, requires = "target", help_heading = PASSES)]
    lower: bool,
}

impl Flags {
    /// Reads the process's arguments. `--help`, `--version` and unknown flags end the process.
    pub(crate) fn read() -> Result<(Flags, Pipeline), Failure> {
        let (command, passes) = (Flags::command(), Pass::all());
        if let Some(pass) =
            passes.iter().find(|pass| command.get_arguments().any(|flag| flag.get_long() == Some(pass.name)))
        {
            panic!("the pass `{}` has the name of a flag of this tool", pass.name);
        }
        let command = command.args(passes.into_iter().map(pass_flag));
        let arguments = std::env::args_os().map(|argument| respell(argument, &command)).collect();
        let matches = read_matches(command, EXAMPLES, arguments);
        let flags = Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let pipeline = flags.pipeline(&matches).map_err(Failure::Usage)?;
        Ok((flags, pipeline))
    }

    pub(crate) fn print_options(&self) -> PrintOptions {
        PrintOptions { generic: self.mlir_print_op_generic, locations: self.mlir_print_debuginfo }
    }

    fn pipeline(&self, matches: &ArgMatches) -> Result<Pipeline> {
        let positions = |id: &str| matches.indices_of(id).into_iter().flatten();
        let texts = self.pass_pipeline.iter().map(|text| Pipeline::parse(text));
        let mut parts: Vec<_> = positions("pass_pipeline").zip(texts).collect();
        for pass in Pass::all() {
            let options = matches.get_many::<String>(pass.name).into_iter().flatten();
            let steps = options.map(|options| Ok(Pipeline::new().then(Step::with_options(pass, options)?)));
            parts.extend(positions(pass.name).zip(steps));
        }
        let schedule = |choice| terrace_rewrite::lowerings().chain(schedule_pipeline(choice));
        let scheduling = self.apply_schedule.map(schedule);
        parts.extend(positions("apply_schedule").zip(scheduling.map(Ok)));
        if let Some(target) = self.target.as_ref().filter(|_| self.lower) {
            let default = self.apply_schedule.is_none().then(|| schedule(Choice::Default));
            let whole = default.unwrap_or_default().chain(pipeline::lower(target));
            parts.extend(positions("lower").map(|position| (position, Ok(whole.clone()))));
        }
        parts.sort_by_key(|&(position, _)| position);
        parts.into_iter().try_fold(Pipeline::new(), |all, (_, part)| Ok(all.chain(part?)))
    }
}

fn pass_flag(pass: &'static Pass) -> Arg {
    let unwrapped = |doc: &str| doc.split_whitespace().collect::<Vec<_>>().join(" ");
    let summary = unwrapped(pass.doc.split("\n\n").next().unwrap_or_default());
    let mut details = pass.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    for option in pass.options {
        details += &format!("\n  {}={}: {}", option.name, option.default, unwrapped(option.doc));
    }
    Arg::new(pass.name)
        .long(pass.name)
        .help(summary)
        .long_help(details)
        .help_heading(PASSES)
        .value_name("OPTIONS")
        .action(ArgAction::Append)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("")
}

/// Turns `--pass{a=1}` into `--pass={a=1}`, and `-flag`, which `mlir-opt` accepts, into `--flag`.
fn respell(argument: OsString, command: &Command) -> OsString {
    let Some(text) = argument.to_str().and_then(|text| text.strip_prefix('-')) else { return argument };
    let text = text.strip_prefix('-').unwrap_or(text);
    let (name, rest) = text.split_at(text.find(['=', '{']).unwrap_or(text.len()));
    if command.get_arguments().all(|flag| flag.get_long() != Some(name)) {
        return argument;
    }
    format!("--{name}{}{rest}", if rest.starts_with('{') { "=" } else { "" }).into()
}

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Pass::all().into_iter().map(|pass| pass.name))
}
