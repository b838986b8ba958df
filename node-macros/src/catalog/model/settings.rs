//! The rows that hold for a whole table: `emit` and `column`.

use super::Emit;
use super::inherit::property_names;
use crate::catalog::syntax::{ColumnRow, Table};
use crate::errors::Errors;

pub fn emit(table: &Table, errors: &mut Errors) -> Emit {
    const OUTPUTS: [&str; 4] = ["opcodes", "graph", "node", "visitor"];
    let mut emit = Emit {
        graph: table.emit.is_none() && table.base_emits("graph"),
        node: false,
        visitor: false,
    };
    for name in table.emit.iter().flatten() {
        let known = OUTPUTS.into_iter().find(|known| name == *known);
        match known.or_else(|| errors.unknown("output", name, OUTPUTS)) {
            Some("node") if table.base_emits("node") => emit.node = true,
            Some(output @ ("graph" | "visitor")) if table.base_emits("graph") => {
                emit.graph = true;
                emit.visitor |= output == "visitor";
            }
            Some("opcodes") | None => {}
            Some(output) => errors
                .at(name, format!("`{output}` needs the table that this extends to emit a graph")),
        }
    }
    emit
}

pub fn columns<'t>(table: &'t Table, errors: &mut Errors) -> Vec<&'t ColumnRow> {
    #[rustfmt::skip]
    const METHODS: [&str; 13] = [
        "name", "index", "info", "lane", "arity", "has", "properties", "parent", "is_a", "set", "from_code", "ALL", "TABLE",
    ];
    let mut columns: Vec<&ColumnRow> = Vec::new();
    for column in &table.columns {
        let name = &column.name;
        if let Some(earlier) = columns.iter().find(|earlier| earlier.name == *name) {
            errors.duplicate("column", name, &earlier.name);
        } else if property_names().chain(METHODS).any(|taken| name == taken) {
            errors.at(
                name,
                format!("a column cannot be called `{name}`: every opcode has that already"),
            );
        } else {
            columns.push(column);
        }
    }
    columns
}
