//! The invisible groups around `macro_rules!` fragments.
//!
//! The compiler drops them from whatever a proc macro gives back, so `$sum * 2` would silently
//! become `a + b * 2`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::collections::Gather;
use crate::name::ident;
use crate::tokens::regrouped;

const MARKER: &str = "__node_catalog_fragment";

/// Makes the groups visible, for a trip through the compiler. [`restored`] is the inverse.
pub fn marked(tokens: TokenStream) -> TokenStream {
    let each = tokens.into_iter().flat_map(|token| {
        let TokenTree::Group(group) = token else { return [None, Some(token)] };
        let (marker, delimiter) = match group.delimiter() {
            Delimiter::None => (Some(ident(MARKER).into()), Delimiter::Parenthesis),
            visible => (None, visible),
        };
        [marker, Some(regrouped(&group, delimiter, marked(group.stream())))]
    });
    each.flatten().into_stream()
}

pub fn restored(tokens: impl IntoIterator<Item = TokenTree>) -> TokenStream {
    let mut is_marked = false;
    let each = tokens.into_iter().filter_map(|token| {
        let follows_marker = std::mem::take(&mut is_marked);
        match token {
            TokenTree::Ident(word) if word == MARKER => {
                is_marked = true;
                None
            }
            TokenTree::Group(group) => {
                let delimiter = if follows_marker { Delimiter::None } else { group.delimiter() };
                Some(regrouped(&group, delimiter, restored(group.stream())))
            }
            other => Some(other),
        }
    });
    each.into_stream()
}

/// An expression with parentheses where its groups matter.
pub fn parenthesized(tokens: TokenStream) -> TokenStream {
    let each = tokens.into_iter().map(|token| {
        let TokenTree::Group(group) = token else { return token };
        let is_loose = group.delimiter() == Delimiter::None && has_operator(group.stream());
        let delimiter = if is_loose { Delimiter::Parenthesis } else { group.delimiter() };
        regrouped(&group, delimiter, parenthesized(group.stream()))
    });
    each.into_stream()
}

/// Whether a fragment has an operator outside any brackets. Paths, statements and items do not count,
/// since parentheses would break them.
fn has_operator(fragment: TokenStream) -> bool {
    const DECLARING: [&str; 10] =
        ["let", "fn", "const", "static", "use", "pub", "type", "struct", "enum", "impl"];
    let (mut angles, mut found) = (0, false);
    for (position, token) in fragment.into_iter().enumerate() {
        match token {
            TokenTree::Ident(word) if position == 0 && DECLARING.iter().any(|own| word == own) => {
                return false;
            }
            TokenTree::Ident(word) => found |= angles == 0 && word == "as",
            TokenTree::Punct(punct) => match punct.as_char() {
                '<' => angles += 1,
                '>' => angles -= 1,
                '#' if position == 0 => return false,
                ':' | '\'' => {}
                _ => found |= angles <= 0,
            },
            _ => {}
        }
    }
    found || angles != 0
}

/// The tokens of a `macro_rules!` fragment, without the invisible group around them.
pub fn ungrouped(token: TokenTree) -> TokenStream {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => group.stream(),
        other => other.into(),
    }
}
