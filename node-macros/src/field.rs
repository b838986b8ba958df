//! The markers on an attribute, for a row's attributes and a derived type's fields alike.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;

use crate::errors::Errors;
use crate::name::Name;
use crate::tokens::{Fragment, expression, isolated, leaves};

#[derive(Clone, Default)]
pub struct Markers {
    /// The rule's name, and the function of `with`.
    pub merge: Option<(Name, Option<Fragment>)>,
    pub unique_if: Option<(Span, Option<Fragment>)>,
    pub opaque: bool,
    pub default: Option<Fragment>,
}

const MERGE_RULES: [&str; 6] = ["min", "max", "and", "or", "keep", "with"];

impl Markers {
    pub const NAMES: [&str; 3] = ["merge", "unique_if", "opaque"];

    /// Takes in `attribute` if it is a marker, and says whether it was.
    pub fn take(
        &mut self,
        attribute: &syn::Attribute,
        layer: usize,
        errors: &mut Errors,
    ) -> syn::Result<bool> {
        let Some(name) = attribute.path().get_ident() else { return Ok(false) };
        let function = |input: ParseStream| Ok(Fragment::new(expression(input)?, layer));
        let repeated = match name.to_string().as_str() {
            "opaque" => {
                attribute.meta.require_path_only()?;
                std::mem::replace(&mut self.opaque, true)
            }
            "unique_if" => {
                let is_bare = matches!(attribute.meta, syn::Meta::Path(_));
                let test = (!is_bare).then(|| attribute.parse_args_with(function)).transpose()?;
                self.unique_if.replace((name.span(), test)).is_some()
            }
            "merge" => {
                let merge = attribute.parse_args_with(|input: ParseStream| {
                    let rule = Name::parse(input, "a merge rule, such as `min`", false)?;
                    if rule == *"with" {
                        input.parse::<syn::Token![=]>()?;
                        return Ok((rule, Some(function(input)?)));
                    }
                    if MERGE_RULES.contains(&rule.text.as_str()) {
                        return Ok((rule, None));
                    }
                    errors.unknown("merge rule", &rule, MERGE_RULES);
                    input.parse::<TokenStream>()?;
                    Ok((Name::new("keep".into(), rule.span, false), None))
                })?;
                self.merge.replace(merge).is_some()
            }
            _ => return Ok(false),
        };
        if repeated {
            errors.span(name.span(), format!("`{name}` is given twice"));
        }
        Ok(true)
    }

    pub fn is_keyed(&self) -> bool {
        self.merge.is_none()
    }

    /// The markers as another table reads them. Their functions stay behind, under names that this
    /// text decides.
    pub fn export(&self) -> String {
        let quoted = |fragment: &Fragment| format!("{:?}", fragment.text);
        let mut text = String::new();
        match &self.merge {
            Some((_, Some(function))) => text += &format!("#[merge(with = {})]", quoted(function)),
            Some((rule, None)) => text += &format!("#[merge({rule})]"),
            None => {}
        }
        match &self.unique_if {
            Some((_, Some(function))) => text += &format!("#[unique_if({})]", quoted(function)),
            Some((_, None)) => text += "#[unique_if]",
            None => {}
        }
        text + if self.opaque { "#[opaque]" } else { "" }
    }

    /// Reads back the functions that [`Markers::export`] quoted.
    pub fn unquote(&mut self) {
        let functions = [
            self.merge.as_mut().map(|merge| &mut merge.1),
            self.unique_if.as_mut().map(|test| &mut test.1),
        ];
        for function in functions.into_iter().flatten().flatten() {
            let quoted = syn::parse2::<syn::LitStr>(std::mem::take(&mut function.tokens));
            function.text = quoted.map(|text| text.value()).unwrap_or_default();
        }
    }

    /// The body of an `impl Marks<#ty>`, unless no marker needs one.
    pub fn marks(&self, runtime: &TokenStream, ty: &TokenStream) -> Option<TokenStream> {
        let private = quote!(#runtime::__private);
        let span_of = |function: &Fragment| {
            leaves(&function.tokens).last().map_or_else(Span::call_site, |last| last.span())
        };
        let (stored, requested) = (quote!(stored), quote!(requested));
        let merge = self.merge.as_ref().map(|(rule, function)| {
            let span = function.as_ref().map_or(rule.span, span_of).resolved_at(Span::call_site());
            let copy = quote!(::core::clone::Clone::clone(#requested));
            let body = match (rule.text.as_str(), function) {
                (_, Some(function)) => {
                    let function = isolated(runtime, &function.tokens);
                    quote_spanned!(span=> #private::merge_with(#function, #stored, #requested);)
                }
                ("min", _) => {
                    quote_spanned!(span=> #private::keep_extreme(true, *#requested < *#stored, #stored, #requested);)
                }
                ("max", _) => {
                    quote_spanned!(span=> #private::keep_extreme(false, *#requested > *#stored, #stored, #requested);)
                }
                ("and", _) => {
                    quote_spanned!(span=> *#stored = ::core::clone::Clone::clone(#stored) & #copy;)
                }
                ("or", _) => {
                    quote_spanned!(span=> *#stored = ::core::clone::Clone::clone(#stored) | #copy;)
                }
                _ => return quote!(const ROLE: #private::Role = #private::Role::Keep;),
            };
            let picks = function.is_none() && matches!(rule.text.as_str(), "min" | "max");
            let role = if picks { quote!(Pick) } else { quote!(Merge) };
            quote! {
                const ROLE: #private::Role = #private::Role::#role;
                #[inline]
                fn merge(#stored: &mut #ty, #requested: &#ty) { #body }
            }
        });
        let unique_if = self.unique_if.as_ref().map(|(span, function)| {
            let span = function.as_ref().map_or(*span, span_of).resolved_at(Span::call_site());
            let body = function.as_ref().map_or_else(
                || quote_spanned!(span=> *value),
                |function| {
                    let function = isolated(runtime, &function.tokens);
                    quote_spanned!(span=> #private::test_with(#function, value))
                },
            );
            quote! {
                const UNIQUE_IF: #private::bool = true;
                #[inline]
                fn is_unique(value: &#ty) -> #private::bool { #body }
            }
        });
        let default = self.default.as_ref().map(|default| {
            let value = match syn::parse2::<syn::LitStr>(default.tokens.clone()) {
                Ok(text) => quote!(::core::convert::From::from(#text)),
                Err(_) => isolated(runtime, &default.tokens),
            };
            quote!(fn default() -> #private::Option<#ty> { #private::Some(#value) })
        });
        (merge.is_some() || unique_if.is_some() || default.is_some())
            .then(|| quote!(#merge #unique_if #default))
    }

    /// The runtime's `Field` for a value of type `ty`, with `marks` the type that implements them.
    pub fn field_type(
        &self,
        runtime: &TokenStream,
        ty: &TokenStream,
        marks: Option<TokenStream>,
    ) -> TokenStream {
        let (codec, marks) = (self.codec(), marks.into_iter());
        quote!(#runtime::__private::Field<#ty, #runtime::__private::#codec #(, #marks)*>)
    }

    /// A constant called `gate`, and another way to write `ty` that depends on it.
    ///
    /// If `ty` cannot be such a field, the constant has that error, on the user's own tokens. The
    /// compiler then says nothing of the many places that use the type.
    pub fn gated_type(
        &self,
        runtime: &TokenStream,
        gate: &Ident,
        ty: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        let private = quote!(#runtime::__private);
        let check = if self.opaque {
            let span = leaves(ty).last().map_or_else(Span::call_site, |last| last.span());
            let call = quote_spanned!(span=> require_opaque::<#ty, _>(__Probe::<#ty>::FINDING));
            quote!({ use #private::{NoNode as _, Probe as __Probe, require_opaque}; #call })
        } else {
            quote!(#private::require_attribute::<#ty>())
        };
        (quote!(const #gate: #private::usize = #check;), quote!(#private::After<#gate, #ty>))
    }

    pub fn codec(&self) -> TokenStream {
        if self.opaque { quote!(Foreign) } else { quote!(Structural) }
    }
}
