//! `terrace-run`, with the `cx` dialect and its lowerings.

use custom_dialect as _;

fn main() -> std::process::ExitCode {
    terrace::run_main()
}
