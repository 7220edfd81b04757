fn main() -> std::process::ExitCode {
    ethogram::cli::main()
}
