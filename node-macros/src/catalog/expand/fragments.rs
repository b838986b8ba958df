//! The hidden items that hold users' types, values and functions. See [`Fragment`].

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::{Code, Expander, lints};
use crate::catalog::syntax::{Attribute, ColumnRow};
use crate::collections::{Gather, Seen};
use crate::name::ident;
use crate::tokens::{Fragment, hidden_name, isolated, leaves, regrouped};

/// How constructors take an attribute and views give it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// A number or the like, by value both ways.
    Value,
    /// `type*`, as a slice both ways.
    Types,
    /// Taken as `Option<&str>`, so that a bare `None` has one meaning.
    OptionalText,
    /// Taken as any `Argument`, and given by reference.
    Reference,
}

const PRIMITIVES: [&str; 16] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64", "bool", "char",
];

impl Attribute {
    pub fn passing(&self) -> Passing {
        let text = &*without_modules(&self.ty.text);
        let inner = text.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>'));
        let is_small = |text: &str| {
            PRIMITIVES.contains(&text)
                || matches!(text, "type" | "type?" | "&'static str" | "Type" | "Lane")
        };
        match inner {
            _ if self.markers.opaque => Passing::Reference,
            _ if is_small(inner.unwrap_or(text)) => Passing::Value,
            Some("&str") => Passing::Value,
            Some("String" | "Box<str>" | "Arc<str>") => Passing::OptionalText,
            _ if text == "type*" => Passing::Types,
            _ => Passing::Reference,
        }
    }

    /// The stored type, if it can be spelt without the user's scope.
    pub fn universal_type(&self, runtime: &TokenStream) -> Option<TokenStream> {
        Some(match self.ty.text.as_str() {
            "type" => quote!(#runtime::Type),
            "type?" => quote!(::core::option::Option<#runtime::Type>),
            "type*" => quote!(#runtime::__private::Vec<#runtime::Type>),
            "str" | "&str" => quote!(#runtime::__private::String),
            text if PRIMITIVES.contains(&text) => {
                let primitive = ident(text);
                quote!(::core::primitive::#primitive)
            }
            _ => return None,
        })
    }

    /// The stored type. `module` leads to the table's hidden items.
    pub fn stored_type(&self, runtime: &TokenStream, module: &TokenStream) -> TokenStream {
        self.universal_type(runtime).unwrap_or_else(|| {
            let alias = self.type_alias();
            quote!(#module #alias)
        })
    }

    /// The runtime's `Field` for this attribute.
    pub fn field_type(&self, runtime: &TokenStream, module: &TokenStream) -> TokenStream {
        let marks = self.marks_name().map(|marks| quote!(#module #marks));
        self.markers.field_type(runtime, &self.stored_type(runtime, module), marks)
    }

    fn type_alias(&self) -> Ident {
        self.ty.item("t", if self.markers.opaque { "opaque" } else { "attribute" })
    }

    fn marks_name(&self) -> Option<Ident> {
        let markers = &self.markers;
        let is_marked =
            markers.merge.is_some() || markers.unique_if.is_some() || markers.default.is_some();
        is_marked.then(|| hidden_name("m", self.key()))
    }
}

/// `Option<String>` for `::core::option::Option<std::string::String>`.
fn without_modules(ty: &str) -> String {
    let mut pieces = ty.split("::").gather();
    let last = pieces.pop();
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    pieces.into_iter().map(|piece| piece.trim_end_matches(is_word)).chain(last).collect()
}

impl ColumnRow {
    pub(super) fn type_alias(&self) -> Ident {
        self.ty.item("t", "column")
    }

    pub(super) fn constant(&self, value: &Fragment) -> Ident {
        value.item("v", &self.name.text)
    }
}

struct Items<'a> {
    layer: usize,
    seen: Seen,
    own: TokenStream,
    inherited: Vec<Ident>,
    lints: &'a TokenStream,
}

impl Items<'_> {
    fn add(&mut self, name: Ident, layer: usize, item: impl FnOnce(&Ident) -> TokenStream) {
        if !self.seen.is_new(name.to_string()) {
            return;
        }
        if layer == self.layer {
            let (lints, item) = (self.lints, item(&name));
            self.own.extend(quote!(#[doc(hidden)] #lints pub #item));
        } else {
            self.inherited.push(name);
        }
    }
}

impl Expander<'_> {
    pub(super) fn fragments(&self) -> Code {
        let (catalog, runtime, lints) = (self.catalog, self.runtime, lints());
        let (layer, private) = (catalog.table.layer, quote!(#runtime::__private));
        let mut items = Items {
            layer,
            seen: Seen::default(),
            own: quote!(),
            inherited: Vec::new(),
            lints: &lints,
        };
        let constant = |items: &mut Items, column: &ColumnRow, value: &Fragment| {
            items.add(column.constant(value), value.layer, |name| {
                let (ty, value) = (column.type_alias(), isolated(runtime, &value.tokens));
                quote!(const #name: #ty = #value;)
            });
        };
        for column in &catalog.columns {
            let ty = &column.ty;
            items.add(column.type_alias(), ty.layer, |name| {
                let ty = with_static_lifetime(&ty.tokens);
                quote!(type #name = #ty;)
            });
            column.default.iter().for_each(|default| constant(&mut items, column, default));
        }

        // A class with no opcode here may have some in a table that extends this one.
        let all = catalog
            .classes
            .iter()
            .map(|class| &class.traits)
            .chain(catalog.opcodes.iter().map(|opcode| &opcode.traits));
        let (mut seen_traits, mut seen_layouts) = (Seen::default(), Seen::default());
        for traits in all.filter(|traits| seen_traits.is_new(Rc::as_ptr(traits))) {
            for (column, value) in catalog.columns.iter().zip(&traits.columns) {
                value.iter().for_each(|value| constant(&mut items, column, value));
            }
            if !catalog.emit.has_fields() {
                continue;
            }
            for check in &traits.checks {
                let function = isolated(runtime, &check.tokens);
                items.add(
                    check.item("c", "check"),
                    check.layer,
                    |name| quote!(const #name: #private::Check = #function;),
                );
            }
            if let Some(infer) = &traits.infer {
                let span =
                    leaves(&infer.tokens).last().map_or_else(Span::call_site, |last| last.span());
                let function = isolated(runtime, &infer.tokens);
                let call = quote_spanned!(span.resolved_at(Span::call_site())=> #private::infer_with(#function, node, results));
                items.add(
                    infer.item("c", "infer"),
                    infer.layer,
                    |name| quote!(const #name: #private::Infer = |node, results| #call;),
                );
            }
            if seen_layouts.is_new(Rc::as_ptr(&traits.layout)) {
                traits.layout.fields.iter().for_each(|field| self.field_items(field, &mut items));
            }
        }

        let Items { own, inherited, .. } = items;
        let imports = catalog
            .table
            .base
            .as_ref()
            .map(|base| quote!(#[doc(hidden)] #lints pub use #base::{#(#inherited),*};));
        Code { public: quote!(#own #imports), ..Code::default() }
    }

    fn field_items(&self, field: &Attribute, items: &mut Items) {
        let runtime = self.runtime;
        if field.universal_type(runtime).is_none() {
            items.add(field.type_alias(), field.ty.layer, |name| {
                let ty = owned_type(runtime, &field.ty.tokens);
                let (gate, ty) =
                    field.markers.gated_type(runtime, &ident(&format!("{name}_CHECKED")), &ty);
                let lints = lints();
                quote!(type #name = #ty; #[doc(hidden)] #lints pub #gate)
            });
        }
        if let Some(marks) = field.marks_name() {
            items.add(marks, field.ty.layer, |name| {
                let (ty, lints) = (field.stored_type(runtime, &quote!()), lints());
                let body = field.markers.marks(runtime, &ty);
                quote!(enum #name {} #lints impl #runtime::__private::Marks<#ty> for #name { #body })
            });
        }
    }
}

/// A node owns its attributes, so a slice means a vector.
fn owned_type(runtime: &TokenStream, written: &TokenStream) -> TokenStream {
    let mut parsed = syn::parse2(written.clone());
    loop {
        parsed = match parsed {
            Ok(syn::Type::Group(syn::TypeGroup { elem, .. }))
            | Ok(syn::Type::Reference(syn::TypeReference { elem, .. })) => Ok(*elem),
            Ok(syn::Type::Slice(syn::TypeSlice { elem, .. })) => {
                let element = with_static_lifetime(&quote!(#elem));
                return quote!(#runtime::__private::Vec<#element>);
            }
            _ => return with_static_lifetime(written),
        };
    }
}

/// A `const` may leave out the lifetime of `&str`, so a column may too.
fn with_static_lifetime(ty: &TokenStream) -> TokenStream {
    let mut tokens = ty.clone().into_iter().peekable();
    let mut written = TokenStream::new();
    while let Some(token) = tokens.next() {
        let is_function = matches!(&token, TokenTree::Ident(word) if word == "fn" || word == "Fn");
        let is_bare = crate::tokens::is_punct(&token, '&')
            && !tokens.peek().is_some_and(|next| crate::tokens::is_punct(next, '\''));
        written.extend([match token {
            TokenTree::Group(group) => {
                regrouped(&group, group.delimiter(), with_static_lifetime(&group.stream()))
            }
            other => other,
        }]);
        written.extend(is_bare.then(|| quote!('static)));
        if is_function {
            written.extend(tokens.by_ref());
        }
    }
    written
}
