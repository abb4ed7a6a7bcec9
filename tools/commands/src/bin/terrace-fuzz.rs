//! Compares random programs and schedules with the interpreter.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    terrace_fuzz_driver::fuzz_main()
}
