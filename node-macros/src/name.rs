//! Names as users write them.

use std::fmt;

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};
use syn::ext::IdentExt;
use syn::parse::ParseStream;

/// An identifier without `r#`. It prints as tokens in raw form if it is a keyword.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
    /// Whether it comes from another table, so that its span says nothing.
    pub inherited: bool,
    ident: Ident,
}

impl Name {
    /// `text` must be an identifier that can be raw.
    pub fn new(text: String, span: Span, inherited: bool) -> Name {
        let ident =
            if is_keyword(&text) { Ident::new_raw(&text, span) } else { Ident::new(&text, span) };
        Name { text, span, inherited, ident }
    }

    pub fn parse(input: ParseStream, what: &str, inherited: bool) -> syn::Result<Name> {
        let ident =
            input.call(Ident::parse_any).map_err(|_| input.error(format!("expected {what}")))?;
        let text = ident.to_string();
        let text = text.strip_prefix("r#").map(str::to_owned).unwrap_or(text);
        if matches!(text.as_str(), "Self" | "self" | "super" | "crate" | "$crate" | "_") {
            let message = format!("`{text}` cannot be {what}: Rust reserves it");
            return Err(syn::Error::new(ident.span(), message));
        }
        Ok(Name::new(text, ident.span(), inherited))
    }

    /// The name with a suffix, such as a family's member.
    pub fn joined(&self, suffix: &str) -> Name {
        let mut text = format!("{}{suffix}", self.text);
        if matches!(text.as_str(), "Self" | "self" | "super" | "crate") {
            text.push('_');
        }
        Name::new(text, self.span, self.inherited)
    }

    /// The snake-case form, with an underscore after a keyword.
    pub fn snake(&self) -> String {
        let snake = self.text.to_snake_case();
        match snake.chars().next() {
            Some(first) if !first.is_alphabetic() => format!("_{snake}"),
            None => "__".into(),
            _ if is_keyword(&snake) || matches!(snake.as_str(), "self" | "super" | "crate") => {
                snake + "_"
            }
            _ => snake,
        }
    }

    /// The same name where only generated code sees it.
    pub fn local(&self) -> Ident {
        self.with_span(Span::call_site())
    }

    pub fn with_span(&self, span: Span) -> Ident {
        let mut ident = self.ident.clone();
        ident.set_span(span);
        ident
    }
}

/// An identifier of generated code.
pub fn ident(text: &str) -> Ident {
    Ident::new(text, Span::call_site())
}

#[rustfmt::skip]
pub fn is_keyword(text: &str) -> bool {
    text.len() <= 8 && text.starts_with(|first: char| first.is_ascii_lowercase()) && matches!(
        text,
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue"
            | "do" | "dyn" | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "gen"
            | "if" | "impl" | "in" | "let" | "loop" | "macro" | "match" | "mod" | "move" | "mut"
            | "override" | "priv" | "pub" | "ref" | "return" | "static" | "struct" | "trait" | "true"
            | "try" | "type" | "typeof" | "unsafe" | "unsized" | "use" | "virtual" | "where" | "while"
            | "yield"
    )
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.text == other.text
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.text == other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl ToTokens for Name {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append(self.ident.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case() {
        let cases = [
            ("URShiftVB", "ur_shift_vb"),
            ("MulVF", "mul_vf"),
            ("Return", "return_"),
            ("Super", "super_"),
            ("LoadL_unaligned", "load_l_unaligned"),
            ("_2D", "_2d"),
        ];
        for (name, snake) in cases {
            assert_eq!(Name::new(name.into(), Span::call_site(), false).snake(), snake);
        }
    }
}
