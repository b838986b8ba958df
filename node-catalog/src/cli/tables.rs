//! The commands that are about a table.

use alloc::{format, string::String, string::ToString, vec::Vec};

use super::Failure;
use super::arguments::{Format, TableCommand};
use crate::ParseError;
use crate::table::{ClassInfo, OpcodeInfo, Table};
use crate::text::error::closest;

pub(super) fn execute(command: &TableCommand, table: &'static Table) -> Result<String, Failure> {
    let classes = table.classes().map(ClassInfo::name);
    match command {
        TableCommand::List { class: None } => Ok(list(table.opcodes())),
        TableCommand::List { class: Some(name) } => match table.class(name) {
            Ok(class) => Ok(list(class.opcodes())),
            Err(error) => Err(unknown(&error, name, classes)),
        },
        TableCommand::Show { name } => match (table.opcode(name), table.class(name)) {
            (Ok(opcode), _) => Ok(show_opcode(table, opcode)),
            (_, Ok(class)) => Ok(show_class(class)),
            (Err(error), _) => {
                Err(unknown(&error, name, table.opcodes().map(OpcodeInfo::name).chain(classes)))
            }
        },
        TableCommand::Tree => Ok(tree(table)),
        TableCommand::Export { format: Format::Json } => Ok(table.to_json()),
        TableCommand::Export { format: Format::Markdown } => Ok(table.to_markdown()),
        TableCommand::Export { format: Format::Dot } => Ok(table.to_dot()),
    }
}

fn unknown<'a>(error: &ParseError, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    match closest(name, known) {
        Some(close) => Failure::new(format!("{error}; did you mean `{close}`?")),
        None => Failure::new(error),
    }
}

fn list(opcodes: impl Iterator<Item = OpcodeInfo>) -> String {
    opcodes.map(|opcode| format!("{}\n", opcode.name())).collect()
}

fn show_opcode(table: &Table, opcode: OpcodeInfo) -> String {
    let mut facts = Vec::from_iter(opcode.code().map(|code| ("code", code.to_string())));
    facts.extend(
        table.columns().iter().map(|column| (column.name, column.value(opcode).to_string())),
    );
    describe(opcode.to_string(), opcode.docs(), opcode.parent(), facts)
}

fn show_class(class: ClassInfo) -> String {
    let opcodes: Vec<_> = class.opcodes().map(OpcodeInfo::name).collect();
    let facts = [("opcodes", opcodes.join(" "))].into();
    describe(format!("class {}", class.name()), class.docs(), class.parent(), facts)
}

fn describe(
    title: String,
    docs: &str,
    parent: Option<ClassInfo>,
    mut facts: Vec<(&str, String)>,
) -> String {
    let classes = core::iter::successors(parent, |class| class.parent()).map(ClassInfo::name);
    facts.insert(0, ("classes", classes.collect::<Vec<_>>().join(" < ")));
    facts.retain(|(_, value)| !value.is_empty());
    let docs = docs.lines().map(|line| format!("  {line}\n"));
    let facts = facts.iter().map(|(name, value)| format!("  {name}: {value}\n"));
    [title, "\n".into()].into_iter().chain(docs).chain(facts).collect()
}

fn tree(table: &'static Table) -> String {
    let mut own = table.own_opcodes();
    let others = own.pop().unwrap_or_default();
    let classes = table.classes().zip(own).map(|(class, opcodes)| {
        let names: String = opcodes.iter().map(|opcode| format!(" {}", opcode.name())).collect();
        let colon = if names.is_empty() { "" } else { ":" };
        format!("{}{}{colon}{names}\n", "  ".repeat(class.depth()), class.name())
    });
    classes.chain([list(others.into_iter())]).collect()
}
