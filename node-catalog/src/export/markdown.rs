//! A table as a reference page.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::fmt::{self, Display, Write};

use crate::table::{ClassInfo, OpcodeInfo, Table};

impl Table {
    /// A reference page: the class tree, the columns, and every opcode with all that it inherits.
    ///
    /// Docs keep their `code spans`. All else in them is shown as it was written, not as markup.
    pub fn to_markdown(&'static self) -> String {
        fmt::from_fn(|f| self.write_reference(f)).to_string()
    }

    fn write_reference(&'static self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}", code(self.module()))?;
        if self.classes().len() > 0 {
            writeln!(f, "\n## Classes\n")?;
        }
        for class in self.classes() {
            let indent = "  ".repeat(class.depth());
            writeln!(f, "{indent}- {}{}", code(class.name()), remark(class.docs()))?;
        }
        if !self.columns().is_empty() {
            writeln!(f, "\n## Columns\n")?;
        }
        for column in self.columns() {
            let declaration = format!("{}: {}", column.name, column.ty);
            writeln!(f, "- {}{}", code(&declaration), remark(column.docs))?;
        }
        writeln!(f, "\n## Opcodes")?;
        self.opcodes().try_for_each(|opcode| self.write_opcode(f, opcode))
    }

    fn write_opcode(&self, f: &mut fmt::Formatter<'_>, opcode: OpcodeInfo) -> fmt::Result {
        writeln!(f, "\n### {}\n", code(opcode.name()))?;
        for line in opcode.docs().trim().split(['\n', '\r']) {
            writeln!(f, "{}", prose(line.trim()))?;
        }
        writeln!(f, "\n- Row: {}", code(&opcode.to_string()))?;
        let classes = core::iter::successors(opcode.parent(), |class| class.parent());
        let classes: Vec<_> = classes.map(ClassInfo::name).map(code).collect();
        if !classes.is_empty() {
            writeln!(f, "- Classes: {}", classes.join(", "))?;
        }
        if let Some(number) = opcode.code() {
            writeln!(f, "- Code: {number}")?;
        }
        self.columns().iter().try_for_each(|column| {
            writeln!(f, "- {}: {}", code(column.name), code(&column.value(opcode).to_string()))
        })
    }
}

/// Docs on one line, to follow a name.
fn remark(docs: &str) -> String {
    match docs.split_whitespace().collect::<Vec<_>>().join(" ") {
        line if line.is_empty() => line,
        line => format!(": {}", prose(&line)),
    }
}

/// A code span, fenced by more backticks than any run inside it.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(['\n', '\r'], " "))
}

/// One line of docs, with all markup escaped but for plain code spans.
fn prose(line: &str) -> impl Display {
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    // What starts a list or underlines a heading does so only here.
    let marker = line.len() - line.trim_start_matches(|digit: char| digit.is_ascii_digit()).len();
    fmt::from_fn(move |f| {
        let mut in_span = false;
        line.char_indices().try_for_each(|(at, letter)| {
            let is_markup = match letter {
                '`' if has_spans => {
                    in_span = !in_span;
                    false
                }
                '-' | '+' | '=' | '.' | ')' | ':' => at == marker,
                _ => "\\`*_[]<>&|~#$".contains(letter),
            };
            f.write_str(if is_markup && !in_span { "\\" } else { "" })?;
            f.write_char(letter)
        })
    })
}
