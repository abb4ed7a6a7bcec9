//! Shrinks a failing input.

fn main() -> std::process::ExitCode {
    terrace_reduce_driver::reduce_main()
}
