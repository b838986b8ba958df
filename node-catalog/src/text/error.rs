//! Mistakes in a text, and how they are shown.

use alloc::{boxed::Box, format, string::String, string::ToString};
use core::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(super) type Parse<T> = Result<T, Fault>;

/// A mistake at a range of bytes. It is boxed to keep the parser's results small.
pub(super) struct Fault(Box<(Range<usize>, String, Option<String>)>);

impl Fault {
    #[cold]
    pub fn new(span: Range<usize>, message: impl ToString) -> Fault {
        Fault(Box::new((span, message.to_string(), None)))
    }

    pub fn help(mut self, help: impl Into<String>) -> Fault {
        self.0.2 = Some(help.into());
        self
    }

    pub fn or_help(mut self, help: String) -> Fault {
        self.0.2.get_or_insert(help);
        self
    }

    /// Suggests the candidate that is closest to `found`, if one is close.
    pub fn suggest<'a>(self, found: &str, candidates: impl IntoIterator<Item = &'a str>) -> Fault {
        match closest(found, candidates) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// The first of the candidates that the fewest edits make of `found`, in any letter case.
pub(crate) fn closest<'a>(
    found: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing takes time by the product of the lengths.
    const LONGEST: usize = 64;
    let (lower, allowed) = (found.to_lowercase(), found.chars().count().max(3) / 3);
    let scored = candidates
        .into_iter()
        .filter(|name| *name != found && name.len().max(found.len()) <= LONGEST)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    let close = scored.filter(|&(distance, _)| distance <= allowed);
    close.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// A mistake in a text. It prints as a compiler's does, with the line that it is on.
///
/// ```
/// let error = node_catalog::vector::Graph::from_text("%y = addvf %x, %x").unwrap_err();
/// assert_eq!((error.line(), error.column()), (1, 6));
/// assert_eq!(error.help(), Some("did you mean `AddVF`?"));
/// assert!(error.in_file("sum.ir").to_string().contains("--> sum.ir:1:6"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct TextError(Box<Report>);

#[derive(Clone, PartialEq, Eq)]
struct Report {
    message: String,
    help: Option<String>,
    file: String,
    line: usize,
    source_line: String,
    /// Within `source_line`.
    span: Range<usize>,
}

impl TextError {
    #[cold]
    pub(super) fn new(text: &str, fault: Fault) -> TextError {
        let (span, message, help) = *fault.0;
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let before = before.trim_start_matches('\u{feff}');
        let after = after.split(['\n', '\r']).next().unwrap_or_default();
        let span = before.len()..before.len() + after.floor_char_boundary(span.len());
        let (file, source_line) = ("<text>".into(), [before, after].concat());
        TextError(Box::new(Report { message, help, file, line, source_line, span }))
    }

    /// Names the file that the text came from.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> TextError {
        self.0.file = file.to_string();
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What may have been meant.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        1 + self.0.source_line[..self.0.span.start].chars().count()
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { message, help, file, line, source_line, span } = &*self.0;
        let snippet = Snippet::source(source_line)
            .line_start(*line)
            .path(file)
            .annotation(AnnotationKind::Primary.span(span.clone()));
        let report = Group::with_title(Level::ERROR.primary_title(message))
            .element(snippet)
            .elements(help.as_deref().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

/// Prints the report, since that is what `unwrap` and a failing `main` show.
impl fmt::Debug for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for TextError {}
