//! A row for each instruction of SPIR-V's grammar.
//!
//! Ids become operands, a result type becomes `given`, and all other words become attributes.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;

use crate::Outcome;

pub fn rows(file: &str) -> Outcome<String> {
    let grammar: Value = serde_json::from_str(file)?;
    let (mut rows, mut classes) = (String::new(), BTreeSet::new());
    for instruction in grammar["instructions"].as_array().ok_or("no instructions")? {
        let class =
            text(&instruction["class"]).replace(|letter: char| !letter.is_alphanumeric(), "");
        if classes.insert(class.clone()) {
            writeln!(rows, "class {class};")?;
        }
        let (name, code) = (text(&instruction["opname"]), &instruction["opcode"]);
        writeln!(rows, "op {name}: {class} {} [code = {code}];", signature(instruction))?;
    }
    Ok(rows)
}

fn signature(instruction: &Value) -> String {
    let (mut operands, mut attributes, mut result) = (Vec::new(), Vec::new(), "");
    let mut names = BTreeSet::new();
    for operand in instruction["operands"].as_array().into_iter().flatten() {
        let (kind, count) = (text(&operand["kind"]), text(&operand["quantifier"]));
        let mut name = identifier(operand["name"].as_str().unwrap_or(kind));
        while !names.insert(name.clone()) {
            name.push('_');
        }
        let word = if kind == "LiteralString" { "String" } else { "u32" };
        match (kind, count) {
            ("IdResultType", _) => result = "-> given",
            ("IdResult", _) if result.is_empty() => result = "-> u32",
            ("IdResult", _) => {}
            _ if kind.starts_with("Id") => operands.push(format!("{name}: any{count}")),
            (_, "?") => attributes.push(format!("{name}: Option<{word}>")),
            (_, "*") => attributes.push(format!("{name}: [{word}]")),
            _ => attributes.push(format!("{name}: {word}")),
        }
    }
    format!("({}) {{ {} }} {result}", operands.join(", "), attributes.join(", "))
}

/// `operand_1` for `Operand 1, Operand 2, ...`.
fn identifier(name: &str) -> String {
    let first = name.split(',').next().unwrap_or(name).to_lowercase();
    let words: Vec<_> = first
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let prefix = if first.starts_with(char::is_numeric) { "_" } else { "" };
    format!("{prefix}{}", words.join("_"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
