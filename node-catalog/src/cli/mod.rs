//! A command-line program for any catalog, in the manner of `mlir-opt`.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     node_catalog::cli::run(&node_catalog::vector::Simplify)
//! }
//! ```

mod arguments;
mod files;
mod graphs;
mod tables;

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::fmt;
use std::process::ExitCode;

use clap::{Arg, CommandFactory, FromArgMatches};

use self::arguments::{Arguments, Command};
use self::files::Source;
use self::graphs::{Tools, ToolsFor};
use crate::text::TextError;
use crate::{Catalog, RuleSet};

/// Runs the program for the catalog of `rules`. Without rules, pass `&RuleSet::<Opcode>::NONE`.
///
/// The exit code is 0 for success, 1 for a failure and 2 for a wrong command line.
pub fn run<O: Catalog>(rules: &RuleSet<O>) -> ExitCode {
    Driver::new::<O, O>(O::TABLE.module(), rules).run()
}

/// The program with more settings than [`run`] has: several catalogs, or rules of a base catalog.
pub struct Driver {
    catalogs: Vec<(&'static str, Box<dyn Tools>)>,
    version: Option<(&'static str, &'static str)>,
}

impl Driver {
    /// A program whose default catalog is `O`. The rules are for that, or for one that it extends.
    pub fn new<O: Catalog + From<B>, B: Catalog>(name: &'static str, rules: &RuleSet<B>) -> Self {
        Driver { catalogs: Vec::new(), version: None }.catalog::<O, B>(name, rules)
    }

    /// Adds a catalog that `--catalog name` chooses.
    #[must_use]
    pub fn catalog<O: Catalog + From<B>, B: Catalog>(
        mut self,
        name: &'static str,
        rules: &RuleSet<B>,
    ) -> Self {
        self.catalogs.push((name, Box::new(ToolsFor::<O, B>::new(rules))));
        self
    }

    /// Adds `--version`, which prints these.
    #[must_use]
    pub fn version(mut self, program: &'static str, version: &'static str) -> Self {
        self.version = Some((program, version));
        self
    }

    /// Does what the process's arguments say, and gives the exit code.
    pub fn run(self) -> ExitCode {
        let outcome = match self.parse_arguments() {
            Ok((arguments, catalog)) => self
                .execute(&arguments.command, &*self.catalogs[catalog].1)
                .and_then(|output| files::write(arguments.output.as_deref(), &output)),
            Err(error) => {
                // As in `files::report`, a stream that is closed changes nothing.
                error.print().ok();
                return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
            }
        };
        outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    fn parse_arguments(&self) -> Result<(Arguments, usize), clap::Error> {
        let names: Vec<_> = self.catalogs.iter().map(|&(name, _)| name).collect();
        let choice = Arg::new("catalog").short('c').long("catalog").value_name("NAME");
        let choice = choice.help("The catalog to use").global(true).hide(names.len() == 1);
        let mut command =
            Arguments::command().arg(choice.default_value(names[0]).value_parser(names.clone()));
        if let Some((program, version)) = self.version {
            command = command.name(program).version(version);
        }
        let matches = command.try_get_matches()?;
        let chosen = matches.get_one::<String>("catalog");
        let catalog = names.iter().position(|name| chosen.is_some_and(|chosen| chosen == name));
        Ok((Arguments::from_arg_matches(&matches)?, catalog.unwrap_or(0)))
    }

    fn execute(&self, command: &Command, tools: &dyn Tools) -> Result<String, Failure> {
        match command {
            Command::Table(command) => tables::execute(command, tools.table()),
            Command::Graph(command) => {
                let source = Source::read(command.file())?;
                tools
                    .execute(command, &source)
                    .map_err(|failure| self.hint(failure, tools, &source))
            }
        }
    }

    /// Says so if a text that the chosen catalog refused is one of another.
    fn hint(&self, Failure(report): Failure, chosen: &dyn Tools, source: &Source) -> Failure {
        match self.catalogs.iter().find(|(_, tools)| tools.accepts(&source.text)) {
            Some((name, _)) if !chosen.accepts(&source.text) => {
                Failure(format!("{report}\nnote: the text is valid with `--catalog {name}`"))
            }
            _ => Failure(report),
        }
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.catalogs.iter().map(|(name, _)| name)).finish()
    }
}

/// The report for standard error.
struct Failure(String);

impl Failure {
    fn new(message: impl fmt::Display) -> Failure {
        Failure(format!("error: {message}"))
    }

    fn in_text(error: TextError, file: impl fmt::Display) -> Failure {
        Failure(format!("{}", error.in_file(file)))
    }

    fn report(self) -> ExitCode {
        files::report(&self.0);
        ExitCode::FAILURE
    }
}
