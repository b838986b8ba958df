//! Doc comments, and the other `#[…]`s that stand with them.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::ParseStream;

use crate::errors::Errors;
use crate::tokens::compact;

#[derive(Clone, Default)]
pub struct Docs {
    pub text: String,
    /// The lines from the first that is not a string literal, such as `include_str!(…)`.
    pub computed: Vec<TokenStream>,
}

/// Reads `#[…]`s. `other` takes those that are not docs, and says whether it knew them.
pub fn parse_docs(
    input: ParseStream,
    known: &[&str],
    errors: &mut Errors,
    mut other: impl FnMut(&mut Errors, &syn::Attribute) -> syn::Result<bool>,
) -> syn::Result<Docs> {
    let mut docs = Docs::default();
    for attribute in input.call(syn::Attribute::parse_outer)? {
        match &attribute.meta {
            syn::Meta::NameValue(doc) if doc.path.is_ident("doc") => {
                docs.push(doc.value.to_token_stream())
            }
            _ if other(errors, &attribute)? => {}
            meta => {
                let span = meta
                    .path()
                    .segments
                    .first()
                    .map_or_else(Span::call_site, |first| first.ident.span());
                match compact(&meta.path().to_token_stream().to_string()).as_str() {
                    "cfg" => {
                        errors.span(span, "write `#[cfg(condition)]`, and only on a whole row")
                    }
                    "doc" => errors.span(span, "only doc comments and `#[doc = …]` are supported"),
                    name => drop(errors.unknown_word("marker", name, span, known.iter().copied())),
                }
            }
        }
    }
    Ok(docs)
}

impl Docs {
    fn push(&mut self, value: TokenStream) {
        let Ok(line) = syn::parse2::<syn::LitStr>(value.clone()).map(|line| line.value()) else {
            return self.computed.push(value);
        };
        let line = line.strip_prefix(' ').unwrap_or(&line);
        if self.computed.is_empty() {
            self.text += if self.text.is_empty() { "" } else { "\n" };
            self.text += line;
        } else {
            self.computed.push(line.to_token_stream());
        }
    }
}
