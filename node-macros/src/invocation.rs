//! What `catalog!` and `rules!` do alike: split their input into rows, settle `#[cfg]`, and fetch the
//! table that they build on.
//!
//! The last two take a trip through the compiler each, and the macro is called again with the answer.
//! Its input is always `[runtime path]`, then `@ "table"` once that is fetched, then the rows.

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::collections::{Gather, Seen};
use crate::errors::Errors;
use crate::invisible::{marked, restored, ungrouped};
use crate::name::ident;
use crate::tokens::{hidden_name, is_punct};

pub struct Invocation {
    pub runtime: TokenStream,
    /// The exported rows of the table that this builds on.
    pub base: Option<String>,
    pub rows: Vec<Row>,
    pub errors: Errors,
}

/// The tokens up to a semicolon. A mistake in them costs only this row.
pub struct Row {
    pub tokens: Vec<TokenTree>,
    pub end: Option<TokenTree>,
}

pub fn run(input: TokenStream, expand: fn(&mut Invocation) -> TokenStream) -> TokenStream {
    let mut tokens = input.into_iter().peekable();
    let Some(TokenTree::Group(runtime)) = tokens.next() else {
        return quote!(
            ::core::compile_error! { "call this macro through the `node_catalog` crate" }
        );
    };
    let base = tokens.next_if(|token| is_punct(token, '@')).and_then(|_| {
        syn::parse2::<syn::LitStr>(tokens.next()?.into()).ok().map(|text| text.value())
    });
    // Only rows that have been to fetch a table are marked, and other tables need not be copied.
    let rows = if base.is_some() { split(restored(tokens)) } else { split(tokens) };
    let mut invocation =
        Invocation { runtime: runtime.stream(), base, rows, errors: Errors::default() };
    let mut output = expand(&mut invocation);
    output.extend(invocation.errors.into_tokens());
    output
}

pub fn split(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<Row> {
    let (mut rows, mut current) = (Vec::new(), Vec::<TokenTree>::new());
    for token in tokens {
        if is_punct(&token, ';') {
            rows.push(Row { tokens: std::mem::take(&mut current), end: Some(token) });
            continue;
        }
        // `lanes Int { … }` needs no semicolon.
        if let (TokenTree::Group(_), [before @ .., TokenTree::Ident(keyword), _]) =
            (&token, current.as_slice())
            && keyword == "lanes"
            && before.chunks(2).all(|pair| is_punct(&pair[0], '#'))
        {
            let mut end = proc_macro2::Punct::new(';', proc_macro2::Spacing::Alone);
            end.set_span(token.span());
            current.push(token);
            rows.push(Row { tokens: std::mem::take(&mut current), end: Some(end.into()) });
            continue;
        }
        if let Some(start) = next_row_start(&current, &token) {
            let next = current.split_off(start);
            rows.push(Row { tokens: std::mem::replace(&mut current, next), end: None });
        }
        current.push(token);
    }
    rows.push(Row { tokens: current, end: None });
    rows.retain(|row| !row.tokens.is_empty());
    rows
}

/// Where another row begins, if `token` is its name and the semicolon before it was forgotten.
fn next_row_start(current: &[TokenTree], token: &TokenTree) -> Option<usize> {
    let (TokenTree::Ident(name), [before @ .., _, TokenTree::Ident(keyword)]) = (token, current)
    else {
        return None;
    };
    let starts_row = matches!(
        keyword.to_string().as_str(),
        "op" | "class" | "type" | "lanes" | "column" | "rule"
    );
    if !starts_row || matches!(name.to_string().as_str(), "as" | "for" | "if" | "else" | "in") {
        return None;
    }
    let mut start = before.len() + 1;
    while start >= 2 && is_punct(&current[start - 2], '#') {
        start -= 2;
    }
    (start > 0).then_some(start)
}

impl Row {
    /// The contents of each leading `#[…]`.
    fn attributes(&self) -> impl Iterator<Item = TokenStream> {
        self.tokens.chunks_exact(2).map_while(|pair| match pair {
            [hash, TokenTree::Group(group)] if is_punct(hash, '#') => Some(group.stream()),
            _ => None,
        })
    }

    /// The word after the attributes.
    pub fn keyword(&self) -> Option<String> {
        self.tokens.get(2 * self.attributes().count()).map(ToString::to_string)
    }

    fn conditions(&self) -> impl Iterator<Item = TokenStream> {
        self.attributes().filter(is_condition)
    }

    /// Reports a missing semicolon, for a row that is otherwise right.
    pub fn require_end(&self, errors: &mut Errors) {
        if let (None, Some(last)) = (&self.end, self.tokens.last()) {
            errors.span(last.span(), "expected `;` after this");
        }
    }

    /// Parses the row. An error at its end points at the semicolon or the last token.
    pub fn parse<T>(
        &self,
        parser: impl FnOnce(syn::parse::ParseStream) -> syn::Result<T>,
    ) -> syn::Result<T> {
        use syn::parse::Parser;
        let mut group = Group::new(Delimiter::Brace, self.tokens.iter().cloned().into_stream());
        if let Some(last) = self.end.as_ref().or(self.tokens.last()) {
            group.set_span(last.span());
        }
        let braced = |input: syn::parse::ParseStream| {
            let content;
            syn::braced!(content in input);
            parser(&content)
        };
        braced.parse2(TokenTree::from(group).into())
    }

    fn without_conditions(&self) -> TokenStream {
        let skipped = 2 * self.attributes().count();
        let kept = self.tokens[..skipped].chunks(2).zip(self.attributes());
        let kept = kept.filter(|(_, content)| !is_condition(content)).flat_map(|(pair, _)| pair);
        kept.chain(&self.tokens[skipped..]).chain(&self.end).cloned().into_stream()
    }
}

fn is_condition(attribute: &TokenStream) -> bool {
    let tokens = attribute.clone().into_iter().flat_map(ungrouped).gather();
    matches!(&tokens[..], [TokenTree::Ident(name), TokenTree::Group(_)] if name == "cfg")
}

impl ToTokens for Row {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.tokens.iter().chain(&self.end).cloned());
    }
}

impl Invocation {
    /// If a row has `#[cfg]`, gives what calls the macro `name` again with the rows that are on.
    ///
    /// Only a derive sees its input after `cfg` has been applied, so each such row becomes a variant.
    pub fn configure(&self, name: &str) -> Option<TokenStream> {
        let variants = self.rows.iter().enumerate().filter_map(|(index, row)| {
            let conditions = row.conditions().gather();
            let variant = (!conditions.is_empty()).then(|| ident(&format!("Row{index}")))?;
            Some(quote!(#(#[#conditions])* #variant))
        });
        let variants = variants.gather();
        let Invocation { runtime, rows, .. } = self;
        (!variants.is_empty()).then(|| {
            let (name, rows) = (ident(name), marked(quote!(#(#rows)*)));
            let helper = hidden_name("Rows", rows.to_string());
            quote! {
                #[derive(#runtime::__private::Configure)]
                #[resume([#runtime] #name #rows)]
                #[allow(dead_code)]
                enum #helper { #(#variants),* }
            }
        })
    }

    /// Gives what calls the macro `name` again with the exported rows of the table in `module`.
    pub fn fetch(&self, name: &str, module: &TokenStream) -> TokenStream {
        let Invocation { runtime, rows, .. } = self;
        let (name, rows) = (ident(name), marked(quote!(#(#rows)*)));
        // An error about the path points at the user's own last token.
        let mut export = ident("__node_catalog_table");
        export
            .set_span(module.clone().into_iter().last().map_or(export.span(), |last| last.span()));
        quote!(#module::#export! { [#runtime::__private::#name] [#runtime] #rows })
    }
}

/// The macro that hands a table's rows to whichever macro asks, as [`Invocation::fetch`] does.
pub fn export(unique_name: &proc_macro2::Ident, rows: &str) -> TokenStream {
    let rows = Literal::string(rows);
    quote! {
        #[doc(hidden)]
        #[macro_export]
        #[allow(non_local_definitions)]
        macro_rules! #unique_name {
            ([$($callback:tt)*] $runtime:tt $($input:tt)*) => {
                $($callback)*! { $runtime @ #rows $($input)* }
            };
        }
        #[doc(hidden)]
        #[allow(unused_imports, unreachable_pub)]
        pub use #unique_name as __node_catalog_table;
    }
}

/// The derive that [`Invocation::configure`] asks for.
pub fn resume_configured(item: TokenStream) -> TokenStream {
    let resumed = || {
        let item: syn::DeriveInput = syn::parse2(item).ok()?;
        let syn::Data::Enum(data) = item.data else { return None };
        let mut enabled = Seen::default();
        for variant in &data.variants {
            enabled.claim(variant.ident.to_string(), ());
        }
        let attribute = item.attrs.iter().find(|attribute| attribute.path().is_ident("resume"))?;
        let mut tokens = attribute.meta.require_list().ok()?.tokens.clone().into_iter();
        let (TokenTree::Group(runtime), name) = (tokens.next()?, tokens.next()?) else {
            return None;
        };
        let rows = split(restored(tokens)).into_iter().enumerate().filter(|(index, row)| {
            row.conditions().next().is_none() || enabled.get(format!("Row{index}")).is_some()
        });
        let mut rows = rows.peekable();
        let is_item =
            |(_, row): &(usize, Row)| matches!(row.keyword().as_deref(), Some("rule" | "include"));
        // Rules go with the row that names their set.
        if name.to_string() == "rules" && rows.peek().is_none_or(|row| row.0 > 0 && is_item(row)) {
            return Some(quote!());
        }
        let (runtime, rows) = (runtime.stream(), rows.map(|(_, row)| row.without_conditions()));
        Some(quote!(#runtime::__private::#name! { [#runtime] #(#rows)* }))
    };
    resumed().unwrap_or_else(|| quote!(::core::compile_error! { "this derive is internal" }))
}
