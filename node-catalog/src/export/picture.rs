//! A graph's nodes for Graphviz.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::fmt::{self, Write};

use super::dot::{STYLE, quoted};
use crate::attribute::data::{DataWriter, write_data};
use crate::graph::draft::Draft;
use crate::table::{Count, OpcodeInfo, Property};
use crate::{AnyGraph, Data, NodeId, NodeMap, Type};

impl AnyGraph {
    /// Every node for Graphviz, under its id, with arrows from operands to their users. Values are
    /// black, memory is dashed blue, control is bold red, and declared types are dotted grey. `roots`
    /// have a double border.
    ///
    /// Any graph can be drawn, even one with placeholders, opaque attributes or illegal cycles.
    pub fn to_dot(&self, roots: &[NodeId]) -> String {
        draw(self, roots, &|id| id.to_string())
    }
}

pub(crate) fn draw(graph: &AnyGraph, roots: &[NodeId], name: &dyn Fn(NodeId) -> String) -> String {
    let mut is_root = NodeMap::new();
    for &root in roots.iter().filter(|&&root| graph.contains(root)) {
        is_root[graph.store.first(graph.resolve(root))] = true;
    }
    let picture = Picture { graph, name, is_root };
    fmt::from_fn(|f| picture.write(f)).to_string()
}

struct Picture<'a> {
    graph: &'a AnyGraph,
    name: &'a dyn Fn(NodeId) -> String,
    is_root: NodeMap<bool>,
}

impl Picture<'_> {
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (store, mut draft) = (&self.graph.store, Draft::new());
        writeln!(f, "digraph nodes {{\n  ranksep=0.35;\n{STYLE}")?;
        for first in store.firsts() {
            let opcode = store.record(first).row().map(|row| store.table.opcode_at(row.into()));
            let (label, fill) = (self.label(first, opcode), fill_colour(opcode));
            let border = if self.is_root[first] { ", peripheries=2" } else { "" };
            writeln!(
                f,
                "  n{} [label={}, fillcolor=\"{fill}\"{border}];",
                first.0,
                quoted(&label)
            )?;
            if let Some(opcode) = opcode {
                draft.load(store, first, opcode.signature());
                self.operand_edges(f, first, &draft)?;
            }
            self.type_edges(f, first)?;
        }
        writeln!(f, "}}")
    }

    fn label(&self, first: NodeId, opcode: Option<OpcodeInfo>) -> String {
        let store = &self.graph.store;
        let name = |id| if store.is_live(id) { (self.name)(id) } else { "_".into() };
        let mut lines = Vec::from([self.line(|line| {
            let names: Vec<_> = store.ids(first).map(name).collect();
            line.room += Line::WIDTH;
            write!(line, "{} = {}", names.join(", "), opcode.map_or("?", OpcodeInfo::name))
        })]);
        let attributes = self.graph.stored_attributes(first);
        lines.extend(attributes.iter().map(|(name, data)| {
            self.line(|line| write!(line, "{name}: ").and_then(|()| write_data(line, data)))
        }));
        let types = store.result_types(first);
        // A constant shows its type already.
        let is_constant =
            matches!(&attributes[..], [(_, Data::Value(value))] if types == [value.ty()]);
        if !matches!(types, [] | [Type::TYPE]) && !is_constant {
            lines.push(self.line(|line| {
                types.iter().enumerate().try_for_each(|(position, &ty)| {
                    line.write_str(if position == 0 { "" } else { ", " })?;
                    line.write_type(ty)
                })
            }));
        }
        lines.join("\n")
    }

    /// What `write` writes, cut short if it is long.
    fn line(&self, write: impl FnOnce(&mut Line<'_>) -> fmt::Result) -> String {
        let mut line = Line { text: String::new(), room: Line::WIDTH, name: self.name };
        if write(&mut line).is_err() {
            line.text.push('…');
        }
        line.text
    }

    fn operand_edges(
        &self,
        f: &mut fmt::Formatter<'_>,
        user: NodeId,
        draft: &Draft,
    ) -> fmt::Result {
        let store = &self.graph.store;
        let order_matters = draft.len > if draft.commutative_pair().is_some() { 2 } else { 1 };
        for (operand, span) in draft.signature.operands.iter().zip(draft.key().spans()) {
            for (index, &id) in draft.words[span].iter().enumerate() {
                let role = match operand.count {
                    _ if !order_matters => String::new(),
                    Count::Variadic => format!(" {}[{index}]", operand.name),
                    _ => format!(" {}", operand.name),
                };
                let label = match store.id_types(id).len() {
                    1 => role,
                    _ => format!(" {}\n{role}", (self.name)(id)),
                };
                let style = match store.record(id).ty {
                    Type::MEMORY => r##", style=dashed, color="#1f66c1", fontcolor="#1f66c1""##,
                    Type::CONTROL => r##", style=bold, color="#c62828", fontcolor="#c62828""##,
                    _ => "",
                };
                let (from, label) = (store.first(id).0, quoted(label.trim_end()));
                writeln!(f, "  n{from} -> n{} [label={label}{style}];", user.0)?;
            }
        }
        Ok(())
    }

    fn type_edges(&self, f: &mut fmt::Formatter<'_>, user: NodeId) -> fmt::Result {
        let (store, mut dependencies) = (&self.graph.store, Vec::new());
        self.graph.dependencies(user, &mut dependencies);
        let mut types = dependencies.split_off(store.operands(store.record(user)).len());
        types.sort_unstable();
        types.dedup();
        types.into_iter().try_for_each(|ty| {
            writeln!(f, "  n{} -> n{} [style=dotted, color=gray45];", store.first(ty).0, user.0)
        })
    }
}

fn fill_colour(opcode: Option<OpcodeInfo>) -> &'static str {
    match opcode {
        None => "#ffd9d9",
        Some(opcode) if opcode.declares_type() => "#eeeeee",
        Some(opcode) if opcode.has(Property::Input) => "#e3f3e0",
        Some(opcode) if opcode.has(Property::Constant) => "#fff6d8",
        Some(opcode) if opcode.has(Property::Reads) || opcode.has(Property::Writes) => "#e2edfb",
        Some(_) => "white",
    }
}

/// One line of a label. Writing fails once it is full, which stops a large constant early.
struct Line<'a> {
    text: String,
    room: usize,
    name: &'a dyn Fn(NodeId) -> String,
}

impl Line<'_> {
    const WIDTH: usize = 48;
}

impl Write for Line<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.write_char(letter)
        })
    }
}

impl DataWriter for Line<'_> {
    fn write_type(&mut self, ty: Type) -> fmt::Result {
        self.write_str(&ty.node().map_or_else(|| ty.to_string(), self.name))
    }
}
