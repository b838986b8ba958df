//! A table's classes as a Graphviz tree.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::fmt;

use super::dot::{STYLE, quoted};
use crate::table::{OpcodeInfo, Table};

impl Table {
    /// The class tree for Graphviz: a box for each class, with its own opcodes, and its docs as a
    /// tooltip.
    pub fn to_dot(&'static self) -> String {
        fmt::from_fn(|f| self.write_tree(f)).to_string()
    }

    fn write_tree(&'static self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph {} {{\n  rankdir=LR;\n{STYLE}", quoted(self.module()))?;
        let own = self.own_opcodes();
        for (class, opcodes) in self.classes().zip(&own) {
            let (index, label) =
                (class.index(), format!("class {}{}", class.name(), lines(opcodes)));
            // Graphviz reads a tooltip's escapes twice.
            let docs = class.docs().replace('\\', "\\\\").replace('&', "&amp;");
            let (label, tooltip) = (quoted(&label), quoted(&docs));
            writeln!(f, "  c{index} [label={label}, tooltip={tooltip}, fillcolor=\"#eef3fb\"];")?;
            if let Some(parent) = class.parent() {
                writeln!(f, "  c{} -> c{index};", parent.index())?;
            }
        }
        if let Some(opcodes) = own.last().filter(|opcodes| !opcodes.is_empty()) {
            writeln!(f, "  others [label={}];", quoted(&format!("(no class){}", lines(opcodes))))?;
        }
        writeln!(f, "}}")
    }
}

fn lines(opcodes: &[OpcodeInfo]) -> String {
    const PER_LINE: usize = 4;
    let names: Vec<_> = opcodes.iter().map(|opcode| opcode.name()).collect();
    names.chunks(PER_LINE).map(|line| format!("\n{}", line.join("  "))).collect()
}
