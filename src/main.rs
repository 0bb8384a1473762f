//! The `torno` command.

/// It hands out huge pages, and a large model is read in about half the time with those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    torno::cli::main()
}
