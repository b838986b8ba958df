//! A table's rows as text, for the macros that build on it. `parse` reads them back.
//!
//! Users' types and values become quoted text and meanings are left out, so nothing here is ever
//! compiled in another scope. One string costs the compiler next to nothing until it is asked for.

use std::fmt::{self, Display, Write};

use super::model::Emit;
use super::syntax::*;
use crate::tokens::Fragment;

/// Ends each table's rows. Quoting keeps it out of the rows themselves.
pub const LAYER_END: char = '\n';

pub fn export_table(table: &Table, base: Option<&str>, emit: Emit) -> String {
    let mut text = base.unwrap_or_default().to_owned();
    write_rows(&mut text, table, emit).expect("writing to a string");
    text
}

/// The `emit` row lists what a table that extends this one may emit.
fn write_rows(text: &mut String, table: &Table, emit: Emit) -> fmt::Result {
    text.push_str(match emit {
        Emit { graph: true, .. } => "emit graph, node;",
        Emit { node: true, .. } => "emit node;",
        _ => "emit opcodes;",
    });
    for row in table.lanes.iter().filter(|row| row.layer == table.layer) {
        let members =
            list(&row.members, |f, (suffix, lane)| write!(f, "{suffix}{}", prefixed("=", lane)));
        write!(text, "lanes {}{{{members}{}}}", row.name, if row.broken { " ?" } else { "" })?;
    }
    for row in table.columns.iter().filter(|row| !row.name.inherited) {
        write!(text, "{}column {}:{}{};", row.docs, row.name, row.ty, prefixed("=", &row.default))?;
    }
    for row in table.nodes.iter().filter(|row| row.layer == table.layer) {
        write!(text, "{}{row};", row.docs)?;
    }
    text.write_char(LAYER_END)
}

impl Display for NodeRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)?;
        let lanes = list(&self.lanes, |f, lane| lane.fmt(f));
        match (self.lanes.is_empty(), self.is_family) {
            (true, _) => {}
            (false, true) => write!(f, "<{lanes}>")?,
            (false, false) => write!(f, " for {lanes}")?,
        }
        prefixed(" : ", &self.parent).fmt(f)?;
        if !self.operands.is_empty() {
            write!(
                f,
                "({})",
                list(&self.operands, |f, operand| write!(f, "{}{operand}", operand.docs))
            )?;
        }
        if !self.attributes.is_empty() {
            let attributes = list(&self.attributes, |f, Attribute { docs, markers, name, ty }| {
                write!(
                    f,
                    "{docs}{}{name}:{ty}{}",
                    markers.export(),
                    prefixed("=", &markers.default)
                )
            });
            write!(f, "{{{attributes}}}")?;
        }
        if let Some(results) = &self.results {
            write!(f, " -> {}", results_text(results))?;
        }
        if !self.properties.is_empty() {
            write!(f, " [{}]", list(&self.properties, |f, property| property.fmt(f)))?;
        }
        match &self.meaning {
            // Whatever follows is a mistake there too, so the row is broken there too.
            _ if self.broken => f.write_str(" ?"),
            Some(meaning) if meaning.is_whole => f.write_str(" = whole {}"),
            Some(meaning) => write!(f, " = {}", meaning.lone_name().as_deref().unwrap_or("_")),
            None => Ok(()),
        }
    }
}

pub fn results_text(results: &[Output]) -> impl Display {
    fmt::from_fn(move |f| match results {
        [result] if result.name.is_none() => result.fmt(f),
        _ => write!(f, "({})", list(results, |f, result| result.fmt(f))),
    })
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["class", "op", "type"][*self as usize])
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}{}", self.name, self.ty, ["", "?", "*"][self.count as usize])
    }
}

impl Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.iter().try_for_each(|name| write!(f, "{name}: "))?;
        let star = if self.source == Source::GivenMany { "*" } else { "" };
        match (self.source, self.ty.rule) {
            (Source::Derived, _) => self.ty.fmt(f),
            (_, Rule::Any) => write!(f, "given{star}"),
            _ => write!(f, "given {}{star}", self.ty),
        }
    }
}

impl Display for TypeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rule {
            Rule::Like(lane) if self.name == *"vec" => write!(f, "vec<{}>", lane.name()),
            _ => self.name.fmt(f),
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.cleared { "!" } else { "" }, self.name)?;
        match &self.value {
            PropertyValue::None => Ok(()),
            PropertyValue::Names(names) => write!(f, "({})", list(names, |f, name| name.fmt(f))),
            PropertyValue::Rust(value) => write!(f, "={value}"),
            PropertyValue::Codes(codes) => match codes.as_slice() {
                [Code { suffix: None, number, .. }] => write!(f, "={number}"),
                _ => {
                    let codes = list(codes, |f, code| {
                        write!(f, "{}:{}", prefixed("", &code.suffix), code.number)
                    });
                    write!(f, "={{{codes}}}")
                }
            },
        }
    }
}

impl Display for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text)
    }
}

impl Display for Docs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.text.is_empty() { Ok(()) } else { write!(f, " #[doc={:?}]", self.text) }
    }
}

pub fn list<T>(
    items: &[T],
    write: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
) -> impl Display {
    fmt::from_fn(move |f| {
        items.iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            write(f, item)
        })
    })
}

fn prefixed(prefix: &str, item: &Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| item.iter().try_for_each(|item| write!(f, "{prefix}{item}")))
}
