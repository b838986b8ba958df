//! A typed constructor for each opcode.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, Expander, Passing, lints};
use crate::catalog::model::Layout;
use crate::catalog::syntax::{Attribute, Count, Output, Rule, Source};
use crate::name::{Name, ident};
use crate::tokens::{Number, nested};

/// A constructor but for its name and its opcode's number, which goes between `call` and `arguments`.
struct Shape {
    signature: TokenStream,
    call: TokenStream,
    /// The kind of `Request` that takes the number and `arguments`, if there is one.
    request: Option<TokenStream>,
    arguments: TokenStream,
    attributes: TokenStream,
    finish: TokenStream,
}

impl Expander<'_> {
    pub(super) fn constructors(&self) -> Code {
        let shapes = self.by_layout(|layout, pool| self.shape(layout, pool));
        let methods = shapes.iter().filter_map(|(index, opcode, shape)| {
            let name = proc_macro2::Ident::new(opcode.constructor.as_ref()?, opcode.name.span);
            let (docs, index) = (opcode.documentation(), Number(index));
            let Shape { signature, call, request, arguments, attributes, finish } = shape;
            Some(match request {
                None => quote!(#docs #[inline] pub fn #name #signature { #call(#index #arguments) #finish }),
                Some(request) => quote!(#docs #[inline] pub fn #name #signature { #call(#request(#index #arguments) #attributes) #finish }),
            })
        });
        let lints = lints();
        let public = quote! {
            /// The typed constructors, from `Graph::ins`. Each takes operands, then attributes, then
            /// given types.
            ///
            /// # Errors
            /// Each refuses what its row does not allow, and then leaves the graph unchanged.
            #lints
            pub struct Constructors<'g>(&'g mut Graph);
        };
        Code { public, private: quote!(impl Constructors<'_> { #(#methods)* }) }
    }

    fn shape(&self, layout: &Layout, pool: Option<usize>) -> Shape {
        let operands = layout.parameters.iter().map(|operand| {
            let (name, one) = (
                operand.name.local(),
                if operand.ty.rule == Rule::Type { quote!(Type) } else { quote!(NodeId) },
            );
            match operand.count {
                Count::One => quote!(#name: #one),
                Count::Optional => quote!(#name: Option<#one>),
                Count::Variadic => quote!(#name: &[#one]),
            }
        });
        let attributes = layout.attributes().map(|attribute| {
            let (name, ty) = (attribute.name.local(), self.argument_type(attribute));
            quote!(#name: #ty)
        });
        let given: Vec<_> = layout
            .given()
            .map(|result| (layout.given_name(result).local(), result.source))
            .collect();
        let types = given.iter().map(|(name, source)| match source {
            Source::GivenMany => quote!(#name: &[Type]),
            _ => quote!(#name: Type),
        });
        let parameters = operands.chain(attributes).chain(types);
        let (built, finish) = outcome(layout);
        let signature = quote!((self #(, #parameters)*) -> #built);

        let names: Vec<_> = layout.operands().map(|operand| operand.name.local()).collect();
        if layout.is_inline() && pool.is_none() && given.is_empty() && !names.is_empty() {
            let method = ident(&format!("build{}", names.len()));
            let (call, arguments) = (quote!(self.0.#method), quote!(#(, #names)*));
            return Shape {
                signature,
                call,
                request: None,
                arguments,
                attributes: quote!(),
                finish,
            };
        }

        let (request, arguments) = if layout.is_fixed()
            && given.iter().all(|(_, source)| *source == Source::Given)
        {
            let types = given.iter().map(|(name, _)| name);
            (quote!(Request::Flat), quote!(, &[#(#names),*], &[#(#types),*]))
        } else {
            let groups = layout.operands().zip(&names).map(|(operand, name)| match operand.count {
                Count::One => quote!(&[#name]),
                Count::Optional => quote!(#name.as_slice()),
                Count::Variadic => quote!(#name),
            });
            let types = given.iter().map(|(name, source)| {
                if *source == Source::Given { quote!(&[#name]) } else { quote!(#name) }
            });
            (quote!(Request::Grouped), quote!(, &[#(#groups),*], &[#(#types),*]))
        };
        let (call, attributes) = match pool.map(Number) {
            Some(pool) => {
                let values = nested(layout.fields.iter().map(|field| field.name.local()));
                (quote!(self.0.attributed::<#pool, _>), quote!(, #values))
            }
            None => (quote!(self.0.request), quote!()),
        };
        Shape { signature, call, request: Some(request), arguments, attributes, finish }
    }

    fn argument_type(&self, attribute: &Attribute) -> TokenStream {
        let (ty, codec) =
            (attribute.stored_type(self.runtime, &quote!()), attribute.markers.codec());
        match attribute.passing() {
            Passing::Value => ty,
            Passing::OptionalText => quote!(Option<&str>),
            Passing::Types | Passing::Reference => quote!(impl Argument<#ty, #codec>),
        }
    }
}

/// A constructor's return type, and what makes it from the node's first id.
fn outcome(layout: &Layout) -> (TokenStream, TokenStream) {
    if layout.declares_type() {
        return (quote!(Built<Type>), quote!(.map(Type::declared_by)));
    }
    if !layout.has_several_results() {
        return (quote!(Built), quote!());
    }
    let mut skipped = quote!(0);
    let (types, values): (Vec<_>, Vec<_>) = layout
        .results
        .iter()
        .map(|result| {
            let (name, start) = (layout.given_name(result).local(), skipped.clone());
            if result.source == Source::GivenMany {
                skipped = quote!(#start + #name.len());
                (quote!(Results), quote!(Results::new(__first, #start, #name.len())))
            } else {
                skipped = quote!(#start + 1);
                (quote!(NodeId), quote!(__first.plus(#start)))
            }
        })
        .unzip();
    (quote!(Built<(#(#types),*)>), quote!(.map(|__first| (#(#values),*))))
}

impl Layout {
    /// The name of the parameter, and of the field of `Node`, for a `given` result.
    pub(super) fn given_name(&self, result: &Output) -> Name {
        let many = result.source == Source::GivenMany;
        let mut text = match &result.name {
            Some(name) if self.results.len() > 1 => {
                format!("{name}_type{}", if many { "s" } else { "" })
            }
            _ => if many { "types" } else { "ty" }.into(),
        };
        let names = self
            .parameters
            .iter()
            .map(|operand| &operand.name)
            .chain(self.fields.iter().map(|field| &field.name));
        while names.clone().any(|name| name.text == text) {
            text.push('_');
        }
        Name::new(text, proc_macro2::Span::call_site(), false)
    }
}
