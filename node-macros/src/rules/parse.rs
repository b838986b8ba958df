//! From rows of tokens to rules as they are written.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Token, token};

use crate::catalog::parse::lane_list;
use crate::collections::Gather;
use crate::docs::{Docs, parse_docs};
use crate::errors::Errors;
use crate::invocation::Row;
use crate::name::Name;
use crate::tokens::{expression, is_joint, is_punct, peek_word, separated, take_word};

/// Bounds the recursion here, in the compiler and in the runtime.
const MAX_DEPTH: usize = 16;
const MAX_TERMS: usize = 64;

/// `pub Name for path::to::table`.
pub struct Header {
    pub docs: Docs,
    pub visibility: syn::Visibility,
    pub name: Name,
    pub module: TokenStream,
}

pub enum Item {
    Include(TokenStream),
    Rule(Box<Rule>),
}

pub struct Rule {
    pub name: Name,
    pub inexact: bool,
    pub unchecked: bool,
    pub lints: TokenStream,
    pub pattern: Term,
    pub guard: Option<TokenStream>,
    pub replacement: Term,
}

/// A pattern or a replacement.
pub enum Term {
    Wildcard(Span),
    Variable(Name),
    Named(Name, Box<Term>),
    /// What is in `splat(…)` or `const { … }`, or a bare literal.
    Constant(TokenStream, Span),
    Op(Op),
}

pub struct Op {
    pub name: Name,
    pub lanes: Vec<Name>,
    pub operands: Vec<Term>,
    /// `..` after the operands: any further ones, and any attributes.
    pub more_operands: Option<Span>,
    /// Each with its pattern or value, unless it is written like `{ name }`.
    pub attributes: Vec<(Name, Option<TokenStream>)>,
    pub more_attributes: Option<Span>,
}

pub fn parse_header(row: &Row, errors: &mut Errors) -> syn::Result<Header> {
    row.parse(|input| {
        let docs = parse_docs(input, &["doc"], errors, |_, _| Ok(false))?;
        let visibility = input.parse()?;
        let name =
            Name::parse(input, "the rule set's name, as in `pub Simplify for crate::ir;`", false)?;
        if take_word(input, "for").is_none() {
            return Err(input.error("expected `for` and the path of a table's module"));
        }
        Ok(Header {
            docs,
            visibility,
            name,
            module: input.call(syn::Path::parse_mod_style)?.into_token_stream(),
        })
    })
}

pub fn parse_item(row: &Row, errors: &mut Errors) -> syn::Result<Item> {
    row.parse(|input| {
        let (mut inexact, mut unchecked, mut lints) = (false, false, TokenStream::new());
        parse_docs(input, &["inexact", "unchecked", "cfg", "allow"], errors, |_, attribute| {
            let is = |name| attribute.path().is_ident(name);
            inexact |= is("inexact");
            unchecked |= is("unchecked");
            lints.extend(is("allow").then(|| attribute.to_token_stream()));
            Ok(is("inexact") || is("unchecked") || is("allow"))
        })?;
        if take_word(input, "include").is_some() {
            return Ok(Item::Include(input.call(syn::Path::parse_mod_style)?.into_token_stream()));
        }
        if take_word(input, "rule").is_none() {
            return Err(
                input.error("expected `rule name: pattern => replacement;` or `include path;`")
            );
        }
        let name = Name::parse(input, "the rule's name", false)?;
        input.parse::<Token![:]>()?;
        let pattern = term(input, 0, &mut 0)?;
        let guard = take_word(input, "if").map(|_| guard(input)).transpose()?;
        input.parse::<Token![=>]>()?;
        let replacement = term(input, 0, &mut 0)?;
        Ok(Item::Rule(Box::new(Rule {
            name,
            inexact,
            unchecked,
            lints,
            pattern,
            guard,
            replacement,
        })))
    })
}

/// All up to `=>`.
fn guard(input: ParseStream) -> syn::Result<TokenStream> {
    let tokens = input.step(|cursor| {
        let (mut tokens, mut rest) = (Vec::<TokenTree>::new(), *cursor);
        while let Some((token, next)) = rest.token_tree() {
            if is_joint(&token, '=')
                && next.token_tree().is_some_and(|(after, _)| is_punct(&after, '>'))
            {
                break;
            }
            tokens.push(token);
            rest = next;
        }
        Ok((tokens, rest))
    })?;
    if tokens.is_empty() {
        Err(input.error("expected a condition"))
    } else {
        Ok(TokenStream::from_iter(tokens))
    }
}

fn term(input: ParseStream, depth: usize, count: &mut usize) -> syn::Result<Term> {
    let span = input.span();
    *count += 1;
    if depth > MAX_DEPTH || *count > MAX_TERMS {
        return Err(input.error(format!(
            "each side of a rule has at most {MAX_TERMS} parts, {MAX_DEPTH} deep"
        )));
    }
    if input.parse::<Option<Token![_]>>()?.is_some() {
        return Ok(Term::Wildcard(span));
    }
    if input.peek(syn::Lit) || input.peek(Token![-]) {
        let (minus, literal) = (input.parse::<Option<Token![-]>>()?, input.parse::<syn::Lit>()?);
        return Ok(Term::Constant(quote::quote!(#minus #literal), span));
    }
    if peek_word(input, "splat") && input.peek2(token::Paren) || peek_word(input, "const") {
        input.call(<syn::Ident as syn::ext::IdentExt>::parse_any)?;
        return match input.parse::<TokenTree>() {
            Ok(TokenTree::Group(group)) if group.stream().is_empty() => {
                Err(syn::Error::new(group.span(), "expected a value"))
            }
            Ok(TokenTree::Group(group)) if group.delimiter() != proc_macro2::Delimiter::Brace => {
                // In `splat(const { … })`, the word is the rule's and not Rust's.
                let inner = |input: ParseStream| term(input, depth + 1, count);
                match group.stream().into_iter().next() {
                    Some(TokenTree::Ident(word)) if word == "const" => inner.parse2(group.stream()),
                    _ => Ok(Term::Constant(group.stream(), span)),
                }
            }
            Ok(token) => Ok(Term::Constant(token.into(), span)),
            Err(_) => Err(input.error("expected a value, as in `const { 1 + 1 }`")),
        };
    }

    let name = Name::parse(input, "an opcode, a variable or a constant", false)?;
    if input.parse::<Option<Token![@]>>()?.is_some() {
        return Ok(Term::Named(name, Box::new(term(input, depth + 1, count)?)));
    }
    let has_parts = input.peek(Token![<]) || input.peek(token::Paren) || input.peek(token::Brace);
    if !has_parts && !name.text.starts_with(char::is_uppercase) {
        return Ok(Term::Variable(name));
    }
    let mut op = Op {
        name,
        lanes: Vec::new(),
        operands: Vec::new(),
        more_operands: None,
        attributes: Vec::new(),
        more_attributes: None,
    };
    if input.peek(Token![<]) {
        lane_list(input, false, &mut op.lanes)?;
    }
    if input.peek(token::Paren) {
        let content;
        syn::parenthesized!(content in input);
        op.more_operands = open_list(&content, |input| {
            term(input, depth + 1, count).map(|term| op.operands.push(term))
        })?;
    }
    if input.peek(token::Brace) {
        let content;
        syn::braced!(content in input);
        op.more_attributes = open_list(&content, |input| {
            let name = Name::parse(input, "the name of an attribute", false)?;
            let value =
                input.parse::<Option<Token![:]>>()?.map(|_| expression(input)).transpose()?;
            op.attributes.push((name, value));
            Ok(())
        })?;
    }
    Ok(Term::Op(op))
}

/// Items with commas between them, then perhaps `..`.
fn open_list(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<()>,
) -> syn::Result<Option<Span>> {
    let mut rest = None;
    separated(input, |input| match (rest, input.peek(Token![..])) {
        (Some(_), _) => Err(input.error("`..` comes last")),
        (None, true) => input.parse::<Token![..]>().map(|dots| rest = Some(dots.spans[0])),
        (None, false) => item(input),
    })?;
    Ok(rest)
}

/// The variable that these tokens are, if they are one lower-case name.
pub fn lone_variable(tokens: &TokenStream) -> Option<Name> {
    let name = (|input: ParseStream| Name::parse(input, "", false)).parse2(tokens.clone()).ok()?;
    (!name.text.starts_with(char::is_uppercase) && name != *"true" && name != *"false")
        .then_some(name)
}

impl Term {
    pub fn span(&self) -> Span {
        match self {
            Term::Wildcard(span) | Term::Constant(_, span) => *span,
            Term::Variable(name) | Term::Named(name, _) | Term::Op(Op { name, .. }) => name.span,
        }
    }

    /// This term and all inside it, outermost first.
    pub fn walk(&self) -> Vec<&Term> {
        let inner: Vec<&Term> = match self {
            Term::Named(_, inner) => vec![inner],
            Term::Op(op) => op.operands.iter().gather(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Term::walk)).gather()
    }
}
