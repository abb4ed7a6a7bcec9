//! IR to IR. It names no back end, so it links none and starts at once.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    terrace_opt_driver::opt_main()
}
