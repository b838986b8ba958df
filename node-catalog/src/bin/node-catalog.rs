//! The command-line driver on the built-in catalogs.

use std::process::ExitCode;

use node_catalog::{RuleSet, cli::Driver, memory, shader, vector};

fn main() -> ExitCode {
    Driver::new::<vector::Opcode, _>("vector", &vector::Simplify)
        .catalog::<memory::Opcode, _>("memory", &vector::Simplify)
        .catalog::<shader::Opcode, _>("shader", &RuleSet::<shader::Opcode>::NONE)
        .version(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"))
        .run()
}
