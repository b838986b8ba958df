//! A typed constructor for each opcode.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::table::row_name;
use super::{Code, Expander, Passing, lints};
use crate::catalog::model::Layout;
use crate::catalog::syntax::{Attribute, Count, Output, Rule, Source};
use crate::collections::{Distinct, Gather};
use crate::name::{Name, ident};
use crate::tokens::{Number, nested};

/// A constructor but for its name and its opcode's number, which goes before `arguments`.
struct Shape {
    signature: TokenStream,
    function: TokenStream,
    receiver: TokenStream,
    arguments: TokenStream,
    finish: TokenStream,
}

impl Expander<'_> {
    pub(super) fn constructors(&self) -> Code {
        let shapes = self.by_layout(|layout, number| self.shape(layout, number));
        let methods = shapes.iter().filter_map(|(index, opcode, shape)| {
            let name = Ident::new(opcode.constructor.as_ref()?, opcode.name.span);
            let (docs, index) = (opcode.documentation(), Number(index));
            let Shape { signature, function, receiver, arguments, finish } = shape;
            Some(quote!(#docs #[inline] pub fn #name #signature { #function(#receiver #index #arguments) #finish }))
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
        // Most constructors call one of these, which the compiler checks faster than a method
        // behind `DerefMut`.
        let private = quote! {
            #[inline] fn __build1(ins: Constructors<'_>, opcode: u16, a: NodeId) -> Built { ins.0.build1(opcode, a) }
            #[inline] fn __build2(ins: Constructors<'_>, opcode: u16, a: NodeId, b: NodeId) -> Built { ins.0.build2(opcode, a, b) }
            #[inline] fn __build3(ins: Constructors<'_>, opcode: u16, a: NodeId, b: NodeId, c: NodeId) -> Built { ins.0.build3(opcode, a, b, c) }
            impl Constructors<'_> { #(#methods)* }
        };
        Code { public, private }
    }

    fn shape(&self, layout: &Layout, number: usize) -> Shape {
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
        let types = layout.given_names().map(|(name, source)| match source {
            Source::GivenMany => quote!(#name: &[Type]),
            _ => quote!(#name: Type),
        });
        let parameters = operands.chain(attributes).chain(types);
        let (built, finish) = outcome(layout);
        let signature = quote!((self #(, #parameters)*) -> #built);
        let (method, arguments) = self.request(number);
        let (function, receiver) = match layout.is_plain() {
            true => (ident(&format!("__{method}")).into_token_stream(), quote!(self,)),
            false => (quote!(self.0.#method), quote!()),
        };
        Shape { signature, function, receiver, arguments, finish }
    }

    /// The graph's method that builds a node of this layout, and its arguments after the opcode. They
    /// are variables with the row's names.
    pub(super) fn request(&self, layout: usize) -> (TokenStream, TokenStream) {
        let (pool, known) = (self.pool_of[layout], self.known_signature[layout]);
        let layout = self.layouts.items[layout];
        let given = layout.given_names().gather();
        let names = layout.operands().map(|operand| operand.name.local()).gather();
        let values = nested(layout.fields.iter().map(|field| field.name.local()));
        // The last pool is that of rows with no attributes.
        let number = Number(pool.unwrap_or(self.pools.items.len()));
        let row = known.map_or_else(|| quote!(()), |known| row_name(known).into_token_stream());
        if layout.is_plain() {
            let method = ident(&format!("build{}", names.len()));
            (quote!(#method), quote!(#(, #names)*))
        } else if layout.has_fixed_lengths() {
            let [results, types] =
                [layout.results.len().max(1), names.len() + given.len()].map(Number);
            let given = given.iter().map(|(name, _)| name);
            (
                quote!(fixed::<#number, #results, #types, #row, _, _, _>),
                quote!(, [#(#names),*], [#(#given),*], #values),
            )
        } else {
            let groups = layout.operands().zip(&names).map(|(operand, name)| match operand.count {
                Count::One => quote!(&[#name]),
                Count::Optional => quote!(#name.as_slice()),
                Count::Variadic => quote!(#name),
            });
            let types = given.iter().map(|(name, source)| {
                if *source == Source::Given { quote!(&[#name]) } else { quote!(#name) }
            });
            (
                quote!(flexible::<#number, #row, _, _, _>),
                quote!(, [#(#groups),*], [#(#types),*], #values),
            )
        }
    }

    /// Layouts with the same lengths and pool share one compiled constructor, unless they have `check`
    /// functions. Where that serves just one signature, it may as well be compiled for it.
    pub(super) fn known_signatures(&self) -> Vec<Option<usize>> {
        let mut copies = Distinct::default();
        let mut copy_of = vec![None; self.layouts.items.len()];
        for (signature, &opcode) in self.signatures.iter().enumerate() {
            let (number, opcode) = (self.layout_of[opcode], &self.catalog.opcodes[opcode]);
            let layout = opcode.layout();
            if self.catalog.emit.graph && !layout.is_plain() {
                let results = layout.has_fixed_lengths().then_some(layout.results.len());
                let lengths = (layout.operands().count(), layout.given().count(), results);
                let own = (!opcode.traits.checks.is_empty()).then_some(number);
                let copy = *copy_of[number].get_or_insert_with(|| {
                    copies.add((self.pool_of[number], lengths, own), || Some(signature))
                });
                copies.items[copy].take_if(|only| *only != signature);
            }
        }
        copy_of.into_iter().map(|copy| copies.items[copy?]).gather()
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
    let (mut skipped, mut types, mut values) = (quote!(0), Vec::new(), Vec::new());
    for result in &layout.results {
        let name = layout.given_name(result).local();
        if result.source == Source::GivenMany {
            types.push(quote!(Results));
            values.push(quote!(Results::new(__first, #skipped, #name.len())));
            skipped = quote!(#skipped + #name.len());
        } else {
            types.push(quote!(NodeId));
            values.push(quote!(__first.plus(#skipped)));
            skipped = quote!(#skipped + 1);
        }
    }
    (quote!(Built<(#(#types),*)>), quote!(.map(|__first| (#(#values),*))))
}

impl Layout {
    /// Whether a node is no more than an opcode and one to three operands.
    fn is_plain(&self) -> bool {
        let has_more = !self.fields.is_empty() || self.given().next().is_some();
        self.is_inline() && !has_more && self.operands().next().is_some()
    }

    fn has_fixed_lengths(&self) -> bool {
        self.is_fixed() && self.given().all(|result| result.source == Source::Given)
    }

    fn given_names(&self) -> impl Iterator<Item = (Ident, Source)> {
        self.given().map(|result| (self.given_name(result).local(), result.source))
    }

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
