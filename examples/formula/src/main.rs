//! Prints the C for a formula, or with `--ir` its simplified graph.

use std::io::{self, Write};
use std::process::ExitCode;

fn compile(text: &str, shows_ir: bool) -> Result<(), formula::Error> {
    let mut kernel = formula::parse(text)?;
    kernel.simplify()?;
    let output = if shows_ir { kernel.graph.to_text(&[kernel.result])? } else { kernel.to_c()? };
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let arguments = std::env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned());
    let compiled = match &arguments.collect::<Vec<_>>()[..] {
        [flag, text] if flag == "--ir" => compile(text, true),
        [text] if text != "-h" && !text.starts_with("--") => compile(text, false),
        _ => {
            eprintln!("usage: formula [--ir] 'sum(x * y)'");
            return ExitCode::from(2);
        }
    };
    compiled
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
