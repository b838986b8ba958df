//! The program for a user's own catalog and rules.

fn main() -> std::process::ExitCode {
    node_catalog::cli::run(&test_tables::Simplify)
}
