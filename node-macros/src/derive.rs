//! `#[derive(Attribute)]`. Each field goes through the runtime's `Field`, as a row's attribute does.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Member, spanned::Spanned};

use crate::collections::Gather;
use crate::errors::Errors;
use crate::field::Markers;
use crate::name::ident;
use crate::tokens::{Fragment, Mentions, Number, concat, expression, replace_self};

struct Variant {
    path: TokenStream,
    /// `None` for a struct.
    name: Option<String>,
    fields: Vec<Field>,
}

struct Field {
    member: Member,
    name: String,
    /// The runtime's `Field<…>`, in angle brackets.
    ty: TokenStream,
    opaque: bool,
    value_type: TokenStream,
    own: Ident,
    other: Ident,
}

struct Deriver<'a> {
    input: &'a DeriveInput,
    runtime: TokenStream,
    /// The `Marks` types of marked fields, and the constants that check fields' types.
    items: Vec<TokenStream>,
    errors: Errors,
}

pub fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut deriver = Deriver {
        input: &input,
        runtime: quote!(::node_catalog),
        items: Vec::new(),
        errors: Errors::default(),
    };
    deriver.read_options();
    let mut output =
        deriver.variants().map(|variants| deriver.implement(&variants)).unwrap_or_default();
    output.extend(deriver.errors.into_tokens());
    output
}

impl Deriver<'_> {
    fn read_options(&mut self) {
        self.refuse_markers(&self.input.attrs);
        for attribute in
            self.input.attrs.iter().filter(|attribute| attribute.path().is_ident("attribute"))
        {
            let parsed = attribute.parse_nested_meta(|option| {
                if !option.path.is_ident("crate") {
                    return Err(option.error("expected `crate = path`"));
                }
                let value = option.value()?;
                let path = match value.parse::<Option<syn::LitStr>>()? {
                    Some(quoted) => quoted.parse_with(syn::Path::parse_mod_style)?,
                    None => value.call(syn::Path::parse_mod_style)?,
                };
                self.runtime = path.into_token_stream();
                Ok(())
            });
            parsed.unwrap_or_else(|error| self.errors.push(error));
        }
    }

    fn refuse_markers(&mut self, attributes: &[syn::Attribute]) {
        for name in attributes.iter().filter_map(|attribute| attribute.path().get_ident()) {
            if Markers::NAMES.iter().any(|marker| name == marker) {
                self.errors.span(name.span(), format!("`{name}` goes on a field"));
            }
        }
    }

    fn variants(&mut self) -> Option<Vec<Variant>> {
        let ty = &self.input.ident;
        match &self.input.data {
            Data::Struct(data) => Some(vec![Variant {
                path: quote!(#ty),
                name: None,
                fields: self.fields(&data.fields),
            }]),
            Data::Enum(data) => {
                let variants = data.variants.iter().map(|variant| {
                    self.refuse_markers(&variant.attrs);
                    let name = &variant.ident;
                    let fields = self.fields(&variant.fields);
                    Variant {
                        path: quote!(#ty::#name),
                        name: Some(name.unraw().to_string()),
                        fields,
                    }
                });
                Some(variants.gather())
            }
            Data::Union(data) => {
                self.errors.span(data.union_token.span, "a union cannot be an attribute");
                None
            }
        }
    }

    fn fields(&mut self, fields: &syn::Fields) -> Vec<Field> {
        let fields = fields.iter().zip(fields.members()).enumerate();
        fields.map(|(position, (field, member))| self.field(position, field, member)).gather()
    }

    fn field(&mut self, position: usize, field: &syn::Field, member: Member) -> Field {
        let mut markers = Markers::default();
        for attribute in &field.attrs {
            let taken = if attribute.path().is_ident("attribute") {
                attribute.parse_nested_meta(|option| {
                    if !option.path.is_ident("default") {
                        return Err(option.error("expected `default` or `default = value`"));
                    }
                    let standard =
                        quote_spanned!(option.path.span()=> ::core::default::Default::default());
                    let has_value = option.input.peek(syn::Token![=]);
                    let value = if has_value { expression(option.value()?)? } else { standard };
                    markers.default = Some(Fragment::new(value, 0));
                    Ok(())
                })
            } else {
                markers.take(attribute, 0, &mut self.errors).map(drop)
            };
            taken.unwrap_or_else(|error| self.errors.push(error));
        }

        let (runtime, value_type) = (&self.runtime.clone(), field.ty.to_token_stream());
        let marks = markers.marks(runtime, &value_type).map(|body| {
            let (marks, owner) = (ident(&format!("__Marks{}", self.items.len())), &self.input.ident);
            let (generics, arguments, _) = self.input.generics.split_for_impl();
            let bounds = self.bounds(&[]);
            let arguments = arguments.as_turbofish();
            let item = quote! {
                struct #marks<T>(T);
                impl #generics #runtime::__private::Marks<#value_type> for #marks<Self> #bounds { #body }
            };
            self.items.push(replace_self(item, &quote!(#owner #arguments)));
            quote!(#marks<Self>)
        });
        let checked = self.checked(&value_type, &markers);
        let ty = markers.field_type(runtime, &checked, marks);
        let name = field
            .ident
            .as_ref()
            .map_or_else(|| position.to_string(), |name| name.unraw().to_string());
        let binding = |side| Ident::new(&format!("__{side}{position}"), Span::mixed_site());
        let (own, other) = (binding("own"), binding("other"));
        Field { member, name, ty: quote!(<#ty>), opaque: markers.opaque, value_type, own, other }
    }

    /// `ty`, with one error if it is no attribute. A constant cannot check a type with parameters.
    fn checked(&mut self, ty: &TokenStream, markers: &Markers) -> TokenStream {
        let (generics, mentions) = (&self.input.generics, Mentions::of(ty));
        let parameters = generics.type_params().map(|parameter| &parameter.ident);
        let parameters =
            parameters.chain(generics.const_params().map(|parameter| &parameter.ident));
        let parameters =
            parameters.chain(generics.lifetimes().map(|parameter| &parameter.lifetime.ident));
        let mut names = parameters.map(|name| name.unraw().to_string()).chain(["Self".into()]);
        if names.any(|name| mentions.get(&name).is_some()) {
            return ty.clone();
        }
        let (gate, ty) =
            markers.gated_type(&self.runtime, &ident(&format!("__GATE{}", self.items.len())), ty);
        self.items.push(gate);
        ty
    }

    /// The type's own bounds, and what its parameters need to be in these fields.
    fn bounds(&self, variants: &[Variant]) -> TokenStream {
        let (runtime, generics) = (&self.runtime, &self.input.generics);
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let fields = || variants.iter().flat_map(|variant| &variant.fields);
        let parameters = generics.type_params().map(|parameter| {
            let name = &parameter.ident;
            let is_in = |field: &Field| Mentions::of(&field.value_type).get(&name.to_string()).is_some();
            let attribute = fields().any(|field| !field.opaque && is_in(field)).then(|| quote!(+ #runtime::Attribute));
            let key = fields().any(|field| field.opaque && is_in(field)).then(|| quote!(+ ::core::cmp::Eq + ::core::hash::Hash));
            quote!(#name: ::core::clone::Clone + ::core::fmt::Debug + ::core::marker::Send + ::core::marker::Sync + 'static #attribute #key)
        });
        quote!(where #(#own,)* #(#parameters,)*)
    }

    fn implement(&self, variants: &[Variant]) -> TokenStream {
        let Deriver { runtime, items, input, .. } = self;
        let (private, attribute) = (quote!(#runtime::__private), quote!(#runtime::attribute));
        let (name, bounds) = (&input.ident, self.bounds(variants));
        let (generics, arguments, _) = input.generics.split_for_impl();

        // An arm for each variant, from a piece for each field.
        let arms = |body: &dyn Fn(usize, &Variant) -> TokenStream| {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (pattern, body) = (variant.pattern(|field| &field.own), body(index, variant));
                quote!(#pattern => { #body })
            });
            if variants.is_empty() {
                quote!(match *self {})
            } else {
                quote!(match self { #(#arms)* })
            }
        };
        let paired = |body: &dyn Fn(&Variant) -> TokenStream, otherwise: TokenStream| {
            let arms =
                variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
                    let (own, other) = (
                        variant.pattern(|field| &field.own),
                        variant.pattern(|field| &field.other),
                    );
                    let body = body(variant);
                    quote!((#own, #other) => { #body })
                });
            quote!(match (self, other) { #(#arms)* (_own, _other) => #otherwise })
        };

        // The number apart from the fields, so that it takes no branch.
        let number = arms(&|index, _| Number(index).to_token_stream());
        let write = if variants.len() <= 256 { quote!(write_u8) } else { quote!(write_u32) };
        let number = matches!(input.data, Data::Enum(_) if !variants.is_empty())
            .then(|| quote!(::core::hash::Hasher::#write(state, #number);));
        let hash = arms(&|_, variant| {
            variant.each(|Field { ty, own, .. }| quote!(#ty::hash(#own, state);))
        });
        let same_variant = match input.data {
            Data::Enum(_) => {
                quote!(::core::mem::discriminant(_own) == ::core::mem::discriminant(_other))
            }
            _ => quote!(true),
        };
        let same = paired(
            &|variant| {
                let fields = variant
                    .each(|Field { ty, own, other, .. }| quote!(&& #ty::same(#own, #other, scope)));
                quote!(true #fields)
            },
            same_variant,
        );
        let merge = paired(
            &|variant| {
                variant.each(|Field { ty, own, other, .. }| quote!(#ty::merge(#own, #other);))
            },
            quote!({}),
        );
        let merged =
            variants.iter().map(|variant| variant.each(|Field { ty, .. }| quote!(#ty::MERGED,)));
        let is_unique = arms(&|_, variant| {
            let fields = variant.each(|Field { ty, own, .. }| quote!(|| #ty::is_unique(#own)));
            quote!(false #fields)
        });
        let each_type = arms(&|_, variant| {
            variant.each(|Field { ty, own, .. }| quote!(#ty::each_type(#own, visit);))
        });
        let to_data = arms(&|_, variant| {
            let fields = variant.each(|Field { ty, own, name, .. }| quote!((#private::Cow::Borrowed(#name), #ty::to_data(#own)),));
            match &variant.name {
                Some(name) => {
                    quote!(#runtime::Data::Variant(#private::Cow::Borrowed(#name), #private::vec![#fields]))
                }
                None => quote!(#runtime::Data::Struct(#private::vec![#fields])),
            }
        });
        let from_data = variants.iter().map(|variant| {
            let (path, names) = (&variant.path, variant.each(|Field { name, .. }| quote!(#name,)));
            let values = variant.each(
                |Field { member, ty, name, .. }| quote!(#member: #ty::from_fields(fields, #name)?,),
            );
            let pattern = match &variant.name {
                Some(name) => quote!(#runtime::Data::Variant(name, fields) if name == #name),
                None => quote!(#runtime::Data::Struct(fields)),
            };
            quote!(#pattern => {
                #attribute::DataError::check_list(fields, &[#names])?;
                #private::Ok(#path { #values })
            })
        });
        let schemas = variants.iter().map(|variant| {
            let fields = variant.each(|Field { ty, name, .. }| quote!(#ty::schema(#name),));
            match &variant.name {
                Some(name) => quote!(#attribute::VariantSchema { name: #name, fields: #private::vec![#fields] }),
                None => fields,
            }
        });
        let (form, wanted) = match input.data {
            Data::Enum(_) => (quote!(Enum), format!("a variant of `{name}`")),
            _ => (quote!(Struct), format!("a `{name}`")),
        };

        quote! {
            #[allow(unused_variables, unreachable_patterns, non_shorthand_field_patterns, clippy::all, clippy::pedantic)]
            const _: () = {
                #(#items)*

                #[automatically_derived]
                impl #generics #runtime::Attribute for #name #arguments #bounds {
                    const MERGED: #private::Merged = #private::Merged::of(&[#(#merged)*]);
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn hash_key<__H: ::core::hash::Hasher>(&self, state: &mut __H) { #number #hash }
                    #[inline]
                    fn same(&self, other: &Self, scope: #attribute::Scope) -> #private::bool { #same }
                    #[inline]
                    fn merge(&mut self, other: &Self) { #merge }
                    #[inline]
                    fn is_unique(&self) -> #private::bool { #is_unique }
                    #[inline]
                    fn each_type(&self, visit: &mut impl ::core::ops::FnMut(#runtime::Type)) { #each_type }
                    fn to_data(&self) -> #runtime::Data { #to_data }
                    fn from_data(data: &#runtime::Data) -> #private::Result<Self, #attribute::DataError> {
                        match data { #(#from_data)* _ => #private::Err(data.mismatch(#wanted)) }
                    }
                    fn schema() -> #attribute::Schema { #attribute::Schema::#form(#private::vec![#(#schemas),*]) }
                }

                #[automatically_derived]
                impl #generics ::core::cmp::PartialEq for #name #arguments #bounds {
                    #[inline]
                    fn eq(&self, other: &Self) -> #private::bool {
                        #runtime::Attribute::same(self, other, #attribute::Scope::Key)
                    }
                }

                #[automatically_derived]
                impl #generics ::core::cmp::Eq for #name #arguments #bounds {}

                #[automatically_derived]
                impl #generics ::core::hash::Hash for #name #arguments #bounds {
                    #[inline]
                    fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                        #runtime::Attribute::hash_key(self, state);
                    }
                }
            };
        }
    }
}

impl Variant {
    fn pattern(&self, binding: fn(&Field) -> &Ident) -> TokenStream {
        let fields = self.each(|field| {
            let (member, binding) = (&field.member, binding(field));
            quote!(#member: #binding,)
        });
        let path = &self.path;
        quote!(#path { #fields })
    }

    fn each(&self, piece: impl Fn(&Field) -> TokenStream) -> TokenStream {
        concat(self.fields.iter().map(piece))
    }
}
