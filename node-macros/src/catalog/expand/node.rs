//! `emit node`: an owned enum for users with their own arena.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Code, Expander, Passing, lints};
use crate::catalog::model::{Layout, Opcode};
use crate::catalog::syntax::{Attribute, Count, Source};
use crate::collections::{Distinct, Gather};
use crate::name::ident;
use crate::tokens::{Number, concat};

/// A field of a variant, and the names that `self`'s and `other`'s are bound to.
struct Field<'a> {
    name: Ident,
    own: Ident,
    other: Ident,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    Operand(Count),
    Attribute(&'a Attribute),
    Given(Source),
}

/// The opcodes of one layout. They share an arm of each `match`, so that no branch tells them apart.
struct Group<'a> {
    opcodes: Vec<&'a Opcode<'a>>,
    fields: Vec<Field<'a>>,
    layout: usize,
}

impl<'a> Expander<'a> {
    pub(super) fn node(&self) -> Code {
        let (runtime, lints) = (self.runtime, lints());
        let mut groups = Distinct::default();
        for (opcode, &layout) in self.catalog.opcodes.iter().zip(&self.layout_of) {
            let group = || Group { opcodes: Vec::new(), fields: fields(opcode.layout()), layout };
            let number = groups.add(layout, group);
            groups.items[number].opcodes.push(opcode);
        }
        let groups = groups.items;

        let shapes = self.by_layout(|layout, _| self.declaration(layout));
        let variants = shapes.iter().map(|(_, opcode, fields)| {
            let (docs, name) = (opcode.documentation(), &opcode.name);
            quote!(#docs #name #fields,)
        });
        let uses_id = self.layouts.items.iter().any(|layout| layout.operands().next().is_some());
        let marker = (!uses_id).then(|| quote!(#[doc(hidden)] __Id(::core::convert::Infallible, ::core::marker::PhantomData<Id>)));
        let public = quote! {
            /// A node that owns its attributes, with operands of any type `Id`.
            ///
            /// `Eq` and `Hash` use the key that a graph uses: merged attributes are left out, and
            /// commutative operands count in either order. Share only nodes that are `is_shareable`.
            #lints
            #[derive(::core::clone::Clone, ::core::fmt::Debug)]
            pub enum Node<Id> { #(#variants)* #marker }
        };

        let impossible = marker.map(|_| quote!(Node::__Id(..) => no_such_opcode(),));
        let node = NodeExpander { runtime, groups: &groups, impossible };
        let (methods, identity, parts) = (node.methods(), node.identity(), node.parts());
        let graph = self.catalog.emit.graph.then(|| node.graph(self));
        Code {
            public,
            private: quote!(#methods #identity #parts #graph #runtime::__private::serde_for_node! { Node Opcode }),
        }
    }

    fn declaration(&self, layout: &Layout) -> Option<TokenStream> {
        let runtime = self.runtime;
        let docs = layout.operands().map(|operand| operand.docs.with(&format!("`{}`", operand.ty)));
        let docs = docs.chain(
            layout.fields.iter().map(|field| field.docs.with(&format!("`{}`", field.ty.text))),
        );
        let docs = docs.chain(std::iter::repeat(quote!(#[doc = "The type of a `given` result."])));
        let fields =
            fields(layout).into_iter().zip(docs).map(|(Field { name, role, .. }, docs)| {
                let ty = match role {
                    Role::Operand(Count::One) => quote!(Id),
                    Role::Operand(Count::Optional) => quote!(::core::option::Option<Id>),
                    Role::Operand(Count::Variadic) => quote!(#runtime::__private::Vec<Id>),
                    Role::Attribute(attribute) => attribute.stored_type(runtime, &quote!()),
                    Role::Given(Source::GivenMany) => {
                        quote!(#runtime::__private::Vec<#runtime::Type>)
                    }
                    Role::Given(_) => quote!(#runtime::Type),
                };
                quote!(#docs #name: #ty,)
            });
        let fields = concat(fields);
        (!fields.is_empty()).then(|| quote!({ #fields }))
    }
}

/// Operands, then attributes, then given types.
fn fields(layout: &Layout) -> Vec<Field<'_>> {
    let operands =
        layout.operands().map(|operand| (operand.name.local(), Role::Operand(operand.count)));
    let attributes = layout.fields.iter().map(|field| (field.name.local(), Role::Attribute(field)));
    let given = layout
        .given()
        .map(|result| (layout.given_name(result).local(), Role::Given(result.source)));
    let all = operands.chain(attributes).chain(given).enumerate();
    let binding = |side, position| ident(&format!("__{side}{position}"));
    all.map(|(position, (name, role))| Field {
        name,
        own: binding("own", position),
        other: binding("other", position),
        role,
    })
    .gather()
}

impl Group<'_> {
    fn each(&self, piece: impl Fn(&Field) -> Option<TokenStream>) -> TokenStream {
        concat(self.fields.iter().filter_map(piece))
    }

    fn bindings(&self, binding: for<'f> fn(&'f Field) -> &'f Ident) -> TokenStream {
        self.each(|field| {
            let (name, binding) = (&field.name, binding(field));
            Some(quote!(#name: #binding,))
        })
    }

    fn pattern(&self, binding: for<'f> fn(&'f Field) -> &'f Ident) -> TokenStream {
        let (names, bindings) =
            (self.opcodes.iter().map(|opcode| opcode.name.local()), self.bindings(binding));
        quote!(#(Node::#names { #bindings })|*)
    }

    /// An expression for whether `self`, which is in the group, has an opcode that `is_chosen`.
    fn test(&self, is_chosen: impl Fn(&Opcode) -> bool) -> TokenStream {
        let chosen = self.opcodes.iter().filter(|opcode| is_chosen(opcode));
        let names = chosen.map(|opcode| opcode.name.local()).gather();
        match names.len() {
            0 => quote!(false),
            len if len == self.opcodes.len() => quote!(true),
            _ => quote!(::core::matches!(self, #(Node::#names { .. })|*)),
        }
    }

    /// Each pair of operands that commutes in some opcode, with an expression for whether it does in `self`.
    fn pairs(&self) -> impl Iterator<Item = (TokenStream, [&Field<'_>; 2])> {
        let mut pairs = Distinct::default();
        for pair in self.opcodes.iter().filter_map(|opcode| opcode.commutative()) {
            pairs.add(pair, || pair);
        }
        pairs.items.into_iter().map(|pair| {
            let commutes = self.test(|opcode| opcode.commutative() == Some(pair));
            (commutes, [&self.fields[pair.0], &self.fields[pair.1]])
        })
    }
}

struct NodeExpander<'a> {
    runtime: &'a TokenStream,
    groups: &'a [Group<'a>],
    impossible: Option<TokenStream>,
}

impl NodeExpander<'_> {
    fn field_type(&self, attribute: &Attribute) -> TokenStream {
        let ty = attribute.field_type(self.runtime, &quote!());
        quote!(<#ty>)
    }

    /// A `match self` with an arm for each group.
    fn by_group(&self, body: impl Fn(&Group) -> TokenStream) -> TokenStream {
        let (patterns, bodies) = (
            self.groups.iter().map(|group| group.pattern(|field| &field.own)),
            self.groups.iter().map(body),
        );
        let impossible = &self.impossible;
        quote!(match self { #(#patterns => { #bodies })* #impossible })
    }

    /// An arm for each opcode, from its group's part and its own.
    fn by_opcode<T>(
        &self,
        shared: impl Fn(&Group) -> T,
        arm: impl Fn(&Opcode, Ident, &T) -> TokenStream,
    ) -> TokenStream {
        let arms = self.groups.iter().map(|group| {
            let shared = shared(group);
            concat(group.opcodes.iter().map(|opcode| arm(opcode, opcode.name.local(), &shared)))
        });
        concat(arms)
    }

    /// A piece for each of a group's attributes.
    fn attributes(
        &self,
        group: &Group,
        piece: impl Fn(TokenStream, &Field) -> TokenStream,
    ) -> TokenStream {
        group.each(|field| match field.role {
            Role::Attribute(attribute) => Some(piece(self.field_type(attribute), field)),
            _ => None,
        })
    }

    fn methods(&self) -> TokenStream {
        let impossible = &self.impossible;
        let opcodes =
            self.by_opcode(|_| (), |_, name, ()| quote!(Node::#name { .. } => Opcode::#name,));
        let operand_count = |group: &Group| group.opcodes[0].layout().operands().count();
        let width = self.groups.iter().map(operand_count).max().unwrap_or(0);
        let slices = self.by_group(|group| {
            let slices = group.each(|Field { own, role, .. }| match role {
                Role::Operand(Count::One) => Some(quote!(::core::slice::from_ref(#own),)),
                Role::Operand(_) => Some(quote!(#own.as_slice(),)),
                _ => None,
            });
            let padding = std::iter::repeat_n(quote!(&[],), width - operand_count(group));
            quote!([#slices #(#padding)*])
        });
        let mapped = self.by_opcode(
            |group| {
                let values = group.each(|Field { name, own, role, .. }| Some(match role {
                    Role::Operand(Count::One) => quote!(#name: map(#own),),
                    Role::Operand(Count::Optional) => quote!(#name: #own.map(&mut map),),
                    Role::Operand(Count::Variadic) => quote!(#name: #own.into_iter().map(&mut map).collect(),),
                    _ => quote!(#name: #own,),
                }));
                (group.bindings(|field| &field.own), values)
            },
            |_, name, (bindings, values)| quote!(Node::#name { #bindings } => Node::#name { #values },),
        );
        let merge = self.by_group(|group| {
            let merges = self.attributes(
                group,
                |ty, Field { own, other, .. }| quote!(#ty::merge(#own, #other);),
            );
            let other = group.pattern(|field| &field.other);
            if merges.is_empty() { merges } else { quote!(if let #other = other { #merges }) }
        });
        let shareable = self.by_group(|group| {
            let shared = group.test(|opcode| opcode.is_shared());
            let tests =
                self.attributes(group, |ty, Field { own, .. }| quote!(&& !#ty::is_unique(#own)));
            quote!(#shared #tests)
        });
        let width = Number(width);
        quote! {
            impl<Id> Node<Id> {
                /// The node's opcode.
                #[inline]
                pub const fn opcode(&self) -> Opcode { match self { #opcodes #impossible } }

                #[inline]
                fn operand_groups(&self) -> [&[Id]; #width] { #slices }

                /// The operands, with optional and variadic ones flattened.
                #[inline]
                pub fn operands(&self) -> impl Iterator<Item = &Id> + Clone {
                    self.operand_groups().into_iter().flatten()
                }

                /// The same node with what `map` makes of each operand.
                #[inline]
                pub fn map_operands<New>(self, mut map: impl FnMut(Id) -> New) -> Node<New> {
                    match self { #mapped #impossible }
                }

                /// Takes in the merged attributes of an equal node, as a graph does on a hit.
                #[inline]
                pub fn merge(&mut self, other: &Self) {
                    if self.opcode() == other.opcode() { #merge }
                }

                /// Whether a graph would give one id for two such nodes.
                #[inline]
                pub fn is_shareable(&self) -> bool { #shareable }
            }
        }
    }

    fn identity(&self) -> TokenStream {
        let equal = self.by_group(|group| {
            let equal = |is_operand: bool| {
                group.each(|Field { own, other, role, .. }| match role {
                    Role::Attribute(attribute) if !is_operand => {
                        let ty = self.field_type(attribute);
                        Some(quote!(&& #ty::same(#own, #other, Scope::Key)))
                    }
                    Role::Given(_) if !is_operand => Some(quote!(&& #own == #other)),
                    Role::Operand(_) if is_operand => Some(quote!(&& #own == #other)),
                    _ => None,
                })
            };
            let (operands, rest) = (equal(true), equal(false));
            let swapped = group.pairs().map(|(commutes, pair)| {
                let [a, b] = pair.map(|field| &field.other);
                quote!(|| { let (#a, #b) = (#b, #a); true #operands && #commutes })
            });
            let other = group.pattern(|field| &field.other);
            quote!(let (#other) = other else { return false }; (true #operands #(#swapped)*) #rest)
        });
        let hash = self.by_group(|group| {
            let hashes = group.each(|Field { own, role, .. }| {
                Some(match role {
                    Role::Attribute(attribute) => {
                        let ty = self.field_type(attribute);
                        quote!(#ty::hash(#own, state);)
                    }
                    _ => quote!(Hash::hash(#own, state);),
                })
            });
            let orders = group.pairs().map(|(commutes, pair)| {
                let [a, b] = pair.map(|field| &field.own);
                quote!(let (#a, #b) = in_order(#commutes, #a, #b);)
            });
            quote!(#(#orders)* #hashes)
        });
        let bound = self
            .groups
            .iter()
            .flat_map(|group| &group.opcodes)
            .any(|opcode| opcode.commutative().is_some())
            .then(|| quote!(+ Ord));
        quote! {
            impl<Id: PartialEq> PartialEq for Node<Id> {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    ::core::mem::discriminant(self) == ::core::mem::discriminant(other) && #equal
                }
            }

            impl<Id: Eq> Eq for Node<Id> {}

            impl<Id: Hash #bound> Hash for Node<Id> {
                #[inline]
                fn hash<H: Hasher>(&self, state: &mut H) {
                    Hash::hash(&::core::mem::discriminant(self), state);
                    #hash
                }
            }
        }
    }

    fn parts(&self) -> TokenStream {
        let taken_apart = self.by_group(|group| {
            group.each(|Field { own, role, .. }| match role {
                Role::Operand(_) => None,
                Role::Attribute(attribute) => {
                    let (ty, name) = (self.field_type(attribute), &attribute.name.text);
                    Some(quote!(parts.attributes.push((Cow::Borrowed(#name), #ty::to_data(#own)));))
                }
                Role::Given(Source::GivenMany) => {
                    Some(quote!(parts.types.extend_from_slice(#own);))
                }
                Role::Given(_) => Some(quote!(parts.types.push(*#own);)),
            })
        });
        let assembled = self.by_opcode(
            |group| {
                group.each(|Field { name, role, .. }| {
                    Some(match role {
                        Role::Operand(Count::One) => quote!(#name: pieces.one(),),
                        Role::Operand(Count::Optional) => quote!(#name: pieces.many().pop(),),
                        Role::Operand(Count::Variadic) => quote!(#name: pieces.many(),),
                        Role::Attribute(attribute) => {
                            let (ty, text) = (self.field_type(attribute), &attribute.name.text);
                            quote!(#name: pieces.attribute(#ty::from_fields, #text)?,)
                        }
                        Role::Given(Source::GivenMany) => quote!(#name: pieces.types(),),
                        Role::Given(_) => quote!(#name: pieces.ty(),),
                    })
                })
            },
            |_, name, values| quote!(Opcode::#name => Node::#name { #values },),
        );
        quote! {
            impl<Id> Node<Id> {
                /// The node in the form that is the same for every catalog.
                pub fn to_parts(&self) -> Parts<&Id> {
                    let mut parts = Parts::from_groups(self.opcode().info(), &self.operand_groups());
                    #taken_apart
                    parts
                }

                /// The inverse of `to_parts`.
                ///
                /// # Errors
                /// If the parts do not fit their opcode, or that is of another table.
                pub fn from_parts(parts: Parts<Id>) -> Built<Self> {
                    let (opcode, mut pieces) = Pieces::new::<Opcode>(parts)?;
                    Ok(match opcode { #assembled })
                }
            }
        }
    }

    fn graph(&self, expander: &Expander) -> TokenStream {
        let built = self.by_group(|group| {
            let arguments = group.each(|Field { name, own, role, .. }| {
                let value = match role {
                    Role::Operand(Count::Variadic) | Role::Given(Source::GivenMany) => {
                        quote!(#own.as_slice())
                    }
                    Role::Attribute(_) => quote!(#own),
                    _ => quote!(*#own),
                };
                Some(quote!(let #name = #value;))
            });
            let (method, rest) = expander.request(group.layout);
            quote!(#arguments __graph.#method(__opcode #rest))
        });
        let read = self.by_opcode(
            |group| {
                let bindings = group.each(|Field { name, own, role, .. }| (!matches!(role, Role::Given(_))).then(|| quote!(#name: #own,)));
                let values = group.each(|Field { name, own, role, .. }| Some(match role {
                    Role::Operand(Count::Variadic) => quote!(#name: #own.to_vec(),),
                    Role::Attribute(attribute) if attribute.passing() != Passing::Value => quote!(#name: ToOwned::to_owned(#own),),
                    Role::Given(source) => {
                        let layout = group.opcodes[0].layout();
                        let position = Number(layout.results.iter().position(|result| layout.given_name(result).local() == *name)?);
                        let method = ident(if *source == Source::GivenMany { "result_types" } else { "result_type" });
                        quote!(#name: graph.read(id).#method(#position),)
                    }
                    _ => quote!(#name: #own,),
                }));
                (bindings, values)
            },
            |_, name, (bindings, values)| quote!(View::#name { #bindings } => Node::#name { #values },),
        );
        quote! {
            impl Node<NodeId> {
                /// Builds the node in a graph, and gives its first result.
                ///
                /// # Errors
                /// As for its constructor.
                #[inline]
                pub fn build(&self, graph: &mut Graph) -> Built {
                    let (__graph, __opcode) = (graph, self.opcode() as u16);
                    #built
                }

                /// A copy of a graph's node.
                ///
                /// # Panics
                /// If `id` is a placeholder or beyond the graph.
                #[inline]
                pub fn from_graph(graph: &Graph, id: NodeId) -> Self { match graph.view(id) { #read } }
            }
        }
    }
}
