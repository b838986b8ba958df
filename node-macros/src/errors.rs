//! Collects every mistake, so that one compile reports them all.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};

use crate::collections::{Gather, Seen};
use crate::name::Name;
use crate::tokens::concat;

#[derive(Default)]
pub struct Errors {
    /// Each place and kind of message. Several opcodes can share one mistake, which is reported once.
    seen: Seen,
    pub list: Vec<syn::Error>,
    count: usize,
}

impl Errors {
    /// Suggestions compare with every known name, which a table full of mistakes should not wait for.
    const SUGGESTING: usize = 100;

    /// How many mistakes were met, those that are not shown too.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Counts what follows from a mistake that has had its error.
    pub fn echo(&mut self) {
        self.count += 1;
    }

    pub fn push(&mut self, error: syn::Error) {
        self.count += 1;
        let message = error.to_string();
        let without_names = message.split('`').step_by(2).gather();
        if self.seen.is_new((format!("{:?}", error.span()), without_names)) {
            self.list.push(error);
        }
    }

    pub fn span(&mut self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    /// A name from another table has had its errors reported there.
    pub fn at(&mut self, name: &Name, message: impl Display) {
        if name.inherited {
            self.echo();
        } else {
            self.span(name.span, message);
        }
    }

    /// Reports `name`, with a second label on the one that it conflicts with.
    pub fn conflict(&mut self, name: &Name, message: impl Display, earlier: &Name, label: &str) {
        self.at(name, message);
        if !name.inherited {
            self.at(earlier, label);
        }
    }

    pub fn duplicate(&mut self, what: &str, name: &Name, earlier: &Name) {
        let place = if earlier.inherited { "in the table that this extends" } else { "twice" };
        let message = format!("the {what} `{name}` is declared {place}");
        self.conflict(name, message, earlier, &format!("`{name}` is first declared here"));
    }

    /// Reports an unknown name, and gives the known one that was probably meant.
    pub fn unknown<'a>(
        &mut self,
        what: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        if name.inherited {
            closest(&name.text, &known.into_iter().gather())
        } else {
            self.unknown_word(what, &name.text, name.span, known)
        }
    }

    pub fn unknown_word<'a>(
        &mut self,
        what: &str,
        word: &str,
        span: Span,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        let close = (self.list.len() < Errors::SUGGESTING)
            .then(|| closest(word, &known.into_iter().gather()))
            .flatten();
        let hint = close.map(|close| format!("; did you mean `{close}`?")).unwrap_or_default();
        self.span(span, format!("unknown {what} `{word}`{hint}"));
        close
    }

    pub fn into_tokens(self) -> TokenStream {
        concat(self.list.iter().map(syn::Error::to_compile_error))
    }
}

fn closest<'a>(text: &str, known: &[&'a str]) -> Option<&'a str> {
    let lower = text.to_lowercase();
    let allowed = (text.len() + 1) / 3;
    let similar = known.iter().copied().filter(|name| name.len().abs_diff(text.len()) <= allowed);
    let scored = similar.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}
