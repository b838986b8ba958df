//! Graphviz's syntax.

use core::fmt::{self, Display, Write};

pub(super) const STYLE: &str = r#"  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica", fontsize=11];
  edge [fontname="Helvetica", fontsize=9, arrowsize=0.7];"#;

/// A string that Graphviz shows as it is, rather than reading escapes and entities in it.
pub(super) fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for letter in text.chars() {
            match letter {
                '"' | '\\' => write!(f, "\\{letter}"),
                '&' => f.write_str("&amp;"),
                '\n' => f.write_str("\\n"),
                _ if letter.is_control() => f.write_char(' '),
                _ => f.write_char(letter),
            }?;
        }
        f.write_char('"')
    })
}
