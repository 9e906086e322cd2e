fn main() -> std::process::ExitCode {
    hermesd::main()
}
