//! `terrace-opt`, with the `cx` dialect and its passes.

// Naming the crate links it, which registers all that it declares.
use custom_dialect as _;

fn main() -> std::process::ExitCode {
    terrace::opt_main()
}
