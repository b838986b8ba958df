//! `emit visitor`.

use proc_macro2::Ident;
use quote::quote;

use super::{Code, Expander, lints};
use crate::collections::{Gather, Seen};
use crate::name::{Name, ident};
use crate::tokens::Number;

impl Expander<'_> {
    pub(super) fn visitor(&self) -> Code {
        let (catalog, runtime, lints) = (self.catalog, self.runtime, lints());
        let signature = quote!((&mut self, graph: &Graph, node: #runtime::NodeId) -> Self::Output);
        // Two names with one method have had their error, and the trait stays usable.
        let mut written = Seen::default();
        let mut method = |name: &Name, what: &str, parent: Option<usize>| {
            let parent = parent.map_or_else(
                || ident("fallback"),
                |class| method_name(&catalog.classes[class].row.name),
            );
            let (docs, name) = (
                format!("Visits `{what}::{name}`. By default it calls `{parent}`."),
                method_name(name),
            );
            written.is_new(name.to_string()).then(|| {
                quote!(#[doc = #docs] #[inline] fn #name #signature { self.#parent(graph, node) })
            })
        };
        let classes = catalog
            .classes
            .iter()
            .map(|class| method(&class.row.name, "Class", class.parent))
            .gather();
        let named =
            || catalog.opcodes.iter().enumerate().filter(|(_, it)| it.constructor.is_some());
        let leaves = named().filter(|(_, opcode)| opcode.class.is_none());
        let opcodes = leaves.map(|(_, opcode)| method(&opcode.name, "Opcode", opcode.parent));
        // By number, so that the compiler can drop the class tests of a method that it inlines.
        let arms = named().map(|(index, opcode)| {
            let (index, method) = (Number(index), method_name(&opcode.name));
            quote!(#index => self.#method(graph, node),)
        });
        let public = quote! {
            /// A pass with a method for each opcode and class. Each calls its parent's unless you
            /// write it, and the roots call `fallback`.
            #lints
            pub trait Visitor {
                /// What visiting a node gives.
                type Output;

                /// Visits a node that no other method handles, a removed one, or a placeholder.
                fn fallback #signature;

                /// Calls the method for the node's opcode, with the id that `node` now means.
                #[inline]
                fn visit #signature {
                    let #runtime::__private::Some(opcode) = graph.live_opcode_number(node) else {
                        return #runtime::__private::out_of_line(move || match graph.contains(node) {
                            true => self.visit(graph, graph.resolve(node)),
                            false => self.fallback(graph, node),
                        });
                    };
                    match opcode { #(#arms)* _ => self.fallback(graph, node) }
                }

                #(#classes)*
                #(#opcodes)*
            }
        };
        Code { public, ..Code::default() }
    }
}

fn method_name(name: &Name) -> Ident {
    ident(&format!("visit_{}", name.snake().trim_end_matches('_')))
}
