//! A table as JSON, for debuggers and generators in other languages.

use alloc::{format, string::String, string::ToString, vec::Vec};

use serde_json::{Map, Value, json};

use crate::Lane;
use crate::table::{AttributeInfo, ClassInfo, Count, KeyRole, OpcodeInfo, Operand, Output};
use crate::table::{Property, Source, Table};

/// Raised when a key is removed or changes its meaning, not when one is added.
const VERSION: u32 = 1;

impl Table {
    /// All that the table says, as JSON with the keys `version`, `module`, `columns`, `classes` and
    /// `opcodes`.
    pub fn to_json(&'static self) -> String {
        let columns = (self.columns().iter())
            .map(|column| json!({ "name": column.name, "type": column.ty, "docs": column.docs }));
        let table = json!({
            "version": VERSION,
            "module": self.module(),
            "columns": Value::from_iter(columns),
            "classes": Value::from_iter(self.classes().map(class)),
            "opcodes": Value::from_iter(self.opcodes().map(|info| self.opcode_json(info))),
        });
        format!("{table:#}\n")
    }

    fn opcode_json(&self, opcode: OpcodeInfo) -> Value {
        let columns: Map<_, _> = (self.columns().iter())
            .map(|column| (column.name.into(), column.value(opcode).to_string().into()))
            .collect();
        let commutative =
            opcode.commutative().map(|(a, b)| [a, b].map(|at| opcode.operands()[at].name));
        json!({
            "name": opcode.name(),
            "parent": opcode.parent().map(ClassInfo::name),
            "docs": opcode.docs(),
            "lane": opcode.lane().map(Lane::name),
            "lanes": Value::from_iter(opcode.lanes().iter().map(Lane::name)),
            "operands": Value::from_iter(opcode.operands().iter().map(operand)),
            "attributes": Value::from_iter(opcode.attributes().iter().map(attribute)),
            "results": Value::from_iter(opcode.results().iter().map(result)),
            "properties": Value::from_iter(opcode.properties().map(Property::name)),
            "commutative": commutative,
            "shareable": opcode.is_shareable(),
            "declares_type": opcode.declares_type(),
            "columns": columns,
            "code": opcode.code(),
        })
    }
}

fn class(class: ClassInfo) -> Value {
    json!({
        "name": class.name(),
        "parent": class.parent().map(ClassInfo::name),
        "docs": class.docs(),
        "opcodes": class.opcodes().map(OpcodeInfo::name).collect::<Vec<_>>(),
    })
}

fn operand(operand: &Operand) -> Value {
    let count = match operand.count {
        Count::One => "one",
        Count::Optional => "optional",
        Count::Variadic => "variadic",
    };
    json!({ "name": operand.name, "type": operand.ty.to_string(), "count": count })
}

fn attribute(attribute: &AttributeInfo) -> Value {
    let (role, merge) = match attribute.role {
        KeyRole::Key => ("key", None),
        KeyRole::Merge(rule) => ("merge", Some(rule)),
    };
    json!({
        "name": attribute.name,
        "type": attribute.ty,
        "role": role,
        "merge": merge,
        "unique_if": attribute.unique_if,
        "opaque": attribute.opaque,
    })
}

fn result(result: &Output) -> Value {
    let source = match result.source {
        Source::Derived => "derived",
        Source::Given => "given",
        Source::GivenMany => "given_many",
    };
    json!({ "name": result.name, "type": result.ty.to_string(), "source": source })
}
