//! `View`, and the structs of the `class` module.

use proc_macro2::TokenStream;
use quote::quote;

use super::graph::pool_name;
use super::{Code, Expander, Passing, lints};
use crate::catalog::model::{Class, Layout};
use crate::catalog::syntax::{Attribute, Count, Operand};
use crate::collections::{Distinct, Gather, sorted};
use crate::name::ident;
use crate::tokens::{Number, concat};

/// The compiler's time for a `match` grows faster than its arms, so large tables get several.
const ARMS: usize = 64;

impl Expander<'_> {
    pub(super) fn views(&self) -> Code {
        let (lints, lifetime) = (lints(), self.view_lifetime());
        let shapes = self.by_layout(|layout, number| {
            let stored = |field: &Attribute| field.stored_type(self.runtime, &quote!());
            let fields =
                self.view_fields(layout.operands(), layout.fields.iter(), &quote!(), stored);
            let has_fields = !fields.is_empty();
            (
                has_fields.then(|| quote!({ #fields })),
                has_fields.then(|| read_variant(layout, self.pool_of[number])),
            )
        });
        let variants = shapes.iter().map(|(_, opcode, (fields, _))| {
            let (name, docs) = (&opcode.name, format!("`Opcode::{}`", opcode.name));
            quote!(#[doc = #docs] #name #fields,)
        });
        let arms = shapes.iter().map(|(index, opcode, (_, values))| {
            let (index, name) = (Number(index), opcode.name.local());
            quote!(#index => View::#name #values,)
        });
        let arms = arms.gather();
        let signature = quote!(<'g>(node: Reader<'g>, pools: &'g __Pools) -> View #lifetime);
        let names =
            (0..arms.len().div_ceil(ARMS)).map(|chunk| ident(&format!("__view{chunk}"))).gather();
        let inline = if names.len() == 1 { quote!(#[inline(always)]) } else { quote!(#[inline]) };
        let chunks = arms.chunks(ARMS).zip(&names).map(|(arms, name)| {
            quote!(#inline fn #name #signature { let [a, b, c] = *node.words; match node.opcode { #(#arms)* _ => no_such_opcode() } })
        });
        let (numbers, per_chunk) = ((0..names.len()).map(Number), Number(ARMS));
        let dispatch = match names.as_slice() {
            [only] => quote!(#only(node, pools)),
            _ => {
                quote!(match node.opcode / #per_chunk { #(#numbers => #names(node, pools),)* _ => no_such_opcode() })
            }
        };

        let classes = self.class_views();
        let (structs, impls) = (classes.public, classes.private);
        let public = quote! {
            /// A node to `match` on, from `Graph::view`.
            #lints
            pub enum View #lifetime { #(#variants)* }

            /// A view for each class, for `Graph::is` and `Graph::cast`.
            #lints
            pub mod class { #structs }
        };
        let private = quote! {
            #(#chunks)*
            #inline fn __view #signature { #dispatch }
            impl #lifetime fmt::Debug for View #lifetime {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { debug_view(self, &__TABLE, f) }
            }
            #impls
        };
        Code { public, private }
    }

    /// `View` has a lifetime only if it borrows, so that a `match` needs no arm for a marker.
    pub(super) fn view_lifetime(&self) -> Option<TokenStream> {
        self.layouts
            .items
            .iter()
            .any(|layout| borrows(layout.operands(), layout.fields.iter()))
            .then(|| quote!(<'g>))
    }

    fn view_fields<'f>(
        &self,
        operands: impl Iterator<Item = &'f Operand>,
        fields: impl Iterator<Item = &'f Attribute>,
        visibility: &TokenStream,
        mut stored: impl FnMut(&'f Attribute) -> TokenStream,
    ) -> TokenStream {
        let runtime = self.runtime;
        let operands = operands.map(|operand| {
            let (name, docs) =
                (operand.name.local(), operand.docs.with(&format!("`{}`", operand.ty)));
            match operand.count {
                Count::One => quote!(#docs #visibility #name: #runtime::NodeId,),
                Count::Optional => {
                    quote!(#docs #visibility #name: ::core::option::Option<#runtime::NodeId>,)
                }
                Count::Variadic => quote!(#docs #visibility #name: &'g [#runtime::NodeId],),
            }
        });
        let fields = fields.map(|field| {
            let (name, docs, ty) = (
                field.name.local(),
                field.docs.with(&format!("`{}`", field.ty.text)),
                stored(field),
            );
            match field.passing() {
                Passing::Value => quote!(#docs #visibility #name: #ty,),
                Passing::Types => quote!(#docs #visibility #name: &'g [#runtime::Type],),
                Passing::OptionalText | Passing::Reference => {
                    quote!(#docs #visibility #name: &'g #ty,)
                }
            }
        });
        concat(operands.chain(fields))
    }

    fn class_views(&self) -> Code {
        let runtime = self.runtime;
        let mut slots = Distinct::default();
        // Classes with the same layouts below them, such as most families, differ only in name.
        let mut shapes = Distinct::default();
        let (mut structs, mut impls) = (TokenStream::new(), TokenStream::new());
        for class in &self.catalog.classes {
            let below = &self.layout_of[class.opcodes.clone()];
            let mut members = sorted(below, |&layout| layout).iter().map(|&at| below[at]).gather();
            members.dedup();
            let (lifetime, fields, values) = &*shapes
                .get_or_add((&class.traits.layout.key, &members), || {
                    self.class_shape(class, &members, &mut slots)
                });
            let (name, local) = (&class.row.name, class.row.name.local());
            let docs = class.row.docs.with(&format!("A node in `Class::{name}`."));
            let (first, len) = (Number(class.opcodes.start), Number(class.opcodes.len()));
            structs.extend(quote!(#docs pub struct #name #lifetime { #fields }));
            impls.extend(quote! {
                impl<'g> ClassView<'g, Opcode> for class::#local #lifetime {
                    const OPCODES: (u16, u16) = (#first, #len);
                    #[inline]
                    fn read(node: Reader<'g>, pools: &'g __Pools) -> Self { Self { #values } }
                }
            });
        }
        let slots = slots.items.iter().enumerate().map(|(slot, ty)| {
            let slot = Number(slot);
            quote!(impl #runtime::__private::Slot<#slot> for class::__Types { type Type = #ty; })
        });
        Code {
            public: quote!(#structs pub(super) enum __Types {}),
            private: quote!(#impls #(#slots)*),
        }
    }

    /// A class view's lifetime, fields and values. It has what all the layouts of its opcodes have.
    fn class_shape(
        &self,
        class: &Class,
        members: &[usize],
        slots: &mut Distinct<TokenStream>,
    ) -> (Option<TokenStream>, TokenStream, TokenStream) {
        let (runtime, layout) = (self.runtime, &class.traits.layout);
        let pool = common(members.iter().map(|&layout| self.pool_of[layout])).flatten();
        let members = members.iter().map(|&layout| self.layouts.items[layout]).gather();
        let operands = layout
            .operands()
            .filter_map(|operand| {
                let is_it =
                    |other: &Operand| other.name == operand.name && other.count == operand.count;
                Some((
                    operand,
                    common(members.iter().map(|member| member.operands().position(is_it)))?,
                ))
            })
            .gather();
        let attributes: Vec<_> = layout
            .fields
            .iter()
            .filter_map(|field| {
                let is_it =
                    |other: &Attribute| other.name == field.name && other.ty.text == field.ty.text;
                Some((
                    field,
                    common(members.iter().map(|member| member.fields.iter().position(is_it)))?,
                ))
            })
            .gather();

        let is_inline = members.iter().all(|member| member.is_inline());
        let operand_values = operands.iter().map(|(operand, position)| {
            let (name, text, method) =
                (operand.name.local(), &operand.name.text, accessor(operand.count));
            match position.map(Number) {
                Some(position) if is_inline && operand.count == Count::One && position.0 < 3 => {
                    quote!(#name: node.words[#position],)
                }
                Some(position) => quote!(#name: node.#method(#position),),
                None => quote!(#name: node.#method(node.operand_position(#text)),),
            }
        });
        let attribute_values = attributes.iter().map(|(field, position)| {
            if let (Some(pool), Some(position)) = (pool, position) {
                return pooled(field, pool, *position);
            }
            let (text, ty) = (&field.name.text, field.stored_type(runtime, &quote!()));
            let position = position
                .map(Number)
                .map_or_else(|| quote!(node.attribute_position(#text)), |at| quote!(Some(#at)));
            viewed(field, &quote!(node.attribute::<#ty>(#position)))
        });
        let values = concat(operand_values.chain(attribute_values));

        let (operands, attributes) =
            (operands.iter().map(|pair| pair.0), attributes.iter().map(|pair| pair.0));
        let lifetime = borrows(operands.clone(), attributes.clone()).then(|| quote!(<'g>));
        let fields = self.view_fields(operands, attributes, &quote!(pub), |field| {
            field.universal_type(runtime).unwrap_or_else(|| {
                let slot = Number(slots.add(field.key(), || field.stored_type(runtime, &quote!())));
                quote!(<__Types as #runtime::__private::Slot<#slot>>::Type)
            })
        });
        (lifetime, fields, values)
    }
}

/// `None` if something is missing somewhere; else its position, if that is the same everywhere.
fn common(positions: impl Iterator<Item = Option<usize>>) -> Option<Option<usize>> {
    let positions: Vec<usize> = positions.collect::<Option<_>>()?;
    Some(
        positions
            .first()
            .copied()
            .filter(|first| positions.iter().all(|position| position == first)),
    )
}

fn borrows<'f>(
    mut operands: impl Iterator<Item = &'f Operand>,
    mut fields: impl Iterator<Item = &'f Attribute>,
) -> bool {
    operands.any(|operand| operand.count == Count::Variadic)
        || fields.any(|field| field.passing() != Passing::Value)
}

fn accessor(count: Count) -> proc_macro2::Ident {
    ident(["one", "optional", "many"][count as usize])
}

/// A view's field, from a reference to the stored value.
fn viewed(field: &Attribute, reference: &TokenStream) -> TokenStream {
    let name = field.name.local();
    match field.passing() {
        Passing::Value => quote!(#name: Clone::clone(#reference),),
        _ => quote!(#name: #reference,),
    }
}

fn read_variant(layout: &Layout, pool: Option<usize>) -> TokenStream {
    let operands = layout.operands().enumerate().map(|(position, operand)| {
        let (name, number) = (operand.name.local(), Number(position));
        if layout.is_inline() {
            let word = ident(["a", "b", "c"][position]);
            quote!(#name: #word,)
        } else {
            let method = if layout.is_fixed() { ident("spilled") } else { accessor(operand.count) };
            quote!(#name: node.#method(#number),)
        }
    });
    let fields = layout.fields.iter().enumerate();
    let fields = fields.filter_map(|(position, field)| Some(pooled(field, pool?, position)));
    quote!({ #(#operands)* #(#fields)* })
}

/// A view's field, where its pool and position are known.
fn pooled(field: &Attribute, pool: usize, position: usize) -> TokenStream {
    let (pool, rest) = (pool_name(pool), std::iter::repeat_n(quote!(.1), position));
    viewed(field, &quote!(&pools.#pool.at(node.entry()) #(#rest)* .0))
}
