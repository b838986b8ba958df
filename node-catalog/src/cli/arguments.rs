//! The command line. The doc comments are its help.

use alloc::{format, string::String, vec::Vec};
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Shows a catalog of IR nodes, and checks, optimises, evaluates and draws graphs of them
#[derive(Parser)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Write the result to this file, whole or not at all, instead of standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Table(TableCommand),
    #[command(flatten)]
    Graph(GraphCommand),
}

#[derive(Subcommand)]
pub(super) enum TableCommand {
    /// List every opcode, or those of a class
    List {
        /// A class or family
        class: Option<String>,
    },
    /// Describe one opcode or class
    Show {
        /// Its name
        name: String,
    },
    /// Print the class tree
    Tree,
    /// Write the whole table for other programs
    Export {
        /// The form to write
        format: Format,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// Every opcode and class as data
    Json,
    /// A reference page
    #[value(alias = "md")]
    Markdown,
    /// The class tree for Graphviz
    Dot,
}

#[derive(Subcommand)]
pub(super) enum GraphCommand {
    /// Parse a graph and check its types
    Check(Input),
    /// Fold constants, apply the rules and remove dead nodes
    Opt(Optimise),
    /// Print the value of each root, one a line
    Eval {
        #[command(flatten)]
        input: Input,
        /// The next input, from index 0: `f32x4 [1, 2, 3, 4]`, `[1, 2, 3, 4]`, or one lane for all
        #[arg(short = 'i', long = "input", value_name = "VALUE", allow_hyphen_values = true)]
        values: Vec<String>,
    },
    /// Write a graph for Graphviz
    Dot(Input),
}

#[derive(Args)]
pub(super) struct Input {
    /// A graph in the text form [default: standard input]
    file: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Optimise {
    #[command(flatten)]
    input: Input,
    /// Also apply the rules that may round floats differently
    #[arg(long)]
    pub inexact: bool,
    /// Fold constants and remove dead nodes, but apply no rule
    #[arg(long, conflicts_with = "inexact")]
    pub no_rules: bool,
    /// Show on standard error which rules fired, and how often
    #[arg(long)]
    pub stats: bool,
}

impl GraphCommand {
    pub fn file(&self) -> Option<&Path> {
        let (Self::Check(input)
        | Self::Opt(Optimise { input, .. })
        | Self::Eval { input, .. }
        | Self::Dot(input)) = self;
        input.file.as_deref()
    }
}
