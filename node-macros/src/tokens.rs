//! Token runs that pass through to the compiler: users' types, values and expressions.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::parse::ParseStream;

use crate::collections::Gather;
use crate::name::{ident, is_keyword};

/// A user's type, value or path.
///
/// It is spelled out once, in a hidden item of the table that wrote it. All else, other tables too,
/// reaches it by that item's name, so it always means what it meant there.
#[derive(Clone)]
pub struct Fragment {
    pub text: String,
    /// Empty if it is inherited.
    pub tokens: TokenStream,
    /// How many tables the one that wrote it extends.
    pub layer: usize,
}

impl Fragment {
    pub fn new(tokens: TokenStream, layer: usize) -> Fragment {
        Fragment { text: tokens.to_string(), tokens, layer }
    }

    /// The hidden item's name, which depends on nothing but the fragment and its use.
    pub fn item(&self, prefix: &str, usage: &str) -> Ident {
        hidden_name(prefix, (self.layer, usage, &self.text))
    }
}

pub fn hidden_name(prefix: &str, key: impl Hash) -> Ident {
    let mut state = DefaultHasher::new();
    key.hash(&mut state);
    ident(&format!("__{prefix}{:016x}", state.finish()))
}

/// A type's text without the spaces that printing tokens puts in.
pub fn compact(text: &str) -> String {
    let is_word =
        |edge: Option<char>| edge.is_some_and(|edge| edge.is_alphanumeric() || edge == '_');
    let mut compacted = String::new();
    for piece in text.split_whitespace() {
        let last = compacted.chars().next_back();
        if is_word(last) && is_word(piece.chars().next()) || matches!(last, Some(',' | ';')) {
            compacted.push(' ');
        }
        compacted.push_str(piece);
    }
    compacted
}

/// Takes an expression: all up to a comma that is not between the angle brackets of a path or the
/// bars of a closure.
pub fn expression(input: ParseStream) -> syn::Result<TokenStream> {
    let (mut tokens, mut angles, mut in_bars) = (Vec::<TokenTree>::new(), 0usize, false);
    while !input.is_empty() && (angles > 0 || in_bars || !input.peek(syn::Token![,])) {
        let token: TokenTree = input.parse()?;
        let after = |mark| tokens.last().is_some_and(|last| is_punct(last, mark));
        if is_punct(&token, '<') && (angles > 0 || tokens.is_empty() || after(':')) {
            angles += 1;
        } else if is_punct(&token, '>') && !after('-') {
            angles = angles.saturating_sub(1);
        } else if is_punct(&token, '|') && (in_bars || tokens.is_empty()) {
            in_bars = !in_bars;
        }
        tokens.push(token);
    }
    if tokens.is_empty() {
        return Err(input.error("expected a value"));
    }
    Ok(TokenStream::from_iter(tokens))
}

/// Wraps a user's expression, so that a syntax error in it stays there.
pub fn isolated(runtime: &TokenStream, expression: &TokenStream) -> TokenStream {
    let expression = crate::invisible::parenthesized(expression.clone());
    quote!(#runtime::__private::expression!(#expression))
}

/// A group in the place of `original`.
pub fn regrouped(original: &Group, delimiter: Delimiter, tokens: TokenStream) -> TokenTree {
    let mut group = Group::new(delimiter, tokens);
    group.set_span(original.span());
    group.into()
}

/// `tokens` with each `Self` spelt out, for use outside the type's own impls.
pub fn replace_self(tokens: TokenStream, ty: &TokenStream) -> TokenStream {
    let each = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(word) if word == "Self" => ty.clone(),
        TokenTree::Group(group) => {
            regrouped(&group, group.delimiter(), replace_self(group.stream(), ty)).into()
        }
        other => other.into(),
    });
    concat(each)
}

pub fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn is_joint(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark && punct.spacing() == Spacing::Joint)
}

/// Whether the next token is the word `word`.
pub fn peek_word(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(found, _)| found == word)
}

/// Takes the next token if it is the word `word`.
pub fn take_word(input: ParseStream, word: &str) -> Option<Span> {
    let taken = input.step(|cursor| match cursor.ident() {
        Some((found, rest)) if found == word => Ok((Some(found.span()), rest)),
        _ => Ok((None, *cursor)),
    });
    taken.ok().flatten()
}

/// Parses items with commas between them, to the end of the input.
pub fn separated<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<syn::Token![,]>()?;
        }
    }
    Ok(items)
}

/// Every token that is not a group, at any depth.
pub fn leaves(tokens: &TokenStream) -> impl Iterator<Item = TokenTree> + use<> {
    let mut open = vec![tokens.clone().into_iter()];
    std::iter::from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(leaf) => return Some(leaf),
                None => drop(open.pop()),
            }
        }
    })
}

/// Every distinct identifier in some tokens. Binding a name under the span that uses it makes it
/// visible there, whichever macros the two came through.
pub struct Mentions(Vec<(String, Ident)>);

impl Mentions {
    pub fn of(tokens: &TokenStream) -> Mentions {
        let idents = leaves(tokens).filter_map(|token| {
            let TokenTree::Ident(ident) = token else { return None };
            // `if` does not mention `r#if`. Before edition 2024, `gen` is an ordinary name.
            let text = ident.to_string();
            (!is_keyword(&text) || text == "gen")
                .then(|| (text.trim_start_matches("r#").into(), ident))
        });
        Mentions(idents.gather())
    }

    pub fn get(&self, name: &str) -> Option<&Ident> {
        self.0.iter().find(|(text, _)| text == name).map(|(_, ident)| ident)
    }
}

/// A number without a suffix, which takes the type of its place.
#[derive(Clone, Copy)]
pub struct Number(pub usize);

impl ToTokens for Number {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append(Literal::usize_unsuffixed(self.0));
    }
}

/// `Some(value)` or `None`, where the runtime's names are in scope.
pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// `(a, (b, ()))`, the form of a list of fields and of its values.
pub fn nested(items: impl DoubleEndedIterator<Item = impl ToTokens>) -> TokenStream {
    items.rfold(quote!(()), |rest, item| quote!((#item, #rest)))
}

/// Joins pieces of code.
pub fn concat(pieces: impl Iterator<Item = TokenStream>) -> TokenStream {
    TokenStream::from_iter(pieces.gather())
}
