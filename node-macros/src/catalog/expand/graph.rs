//! `Graph`, its pools of attributes, and the `Catalog` impl that ties the other parts together.

use proc_macro2::Ident;
use quote::quote;

use super::{Code, Expander, lints};
use crate::collections::Gather;
use crate::name::ident;
use crate::tokens::{Number, nested};

impl Expander<'_> {
    pub(super) fn graph(&self) -> Code {
        let (runtime, lints) = (self.runtime, lints());
        // The last has no fields, so that rows without attributes can be built like the others. It
        // stays empty, and only constructors see it.
        let count = self.pools.items.len() + 1;
        let lists =
            self.pools.items.iter().copied().chain([&[][..]]).map(|fields| {
                nested(fields.iter().map(|field| field.field_type(runtime, &quote!())))
            });
        let aliases = (0..count).map(|pool| ident(&format!("__Fields{pool}"))).gather();
        let (numbers, pools) =
            ((0..count).map(Number).gather(), (0..count).map(pool_name).gather());
        let (shown_numbers, shown) = (&numbers[..count - 1], &pools[..count - 1]);
        let lifetime = self.view_lifetime();
        let public = quote! {
            /// A graph of this table's nodes.
            #lints
            pub type Graph = #runtime::Graph<Opcode>;
        };
        let private = quote! {
            #(type #aliases = #lists;)*

            #[derive(::core::clone::Clone, ::core::default::Default)]
            pub struct __Pools { #(#pools: Pool<#aliases>,)* }

            impl Pools for __Pools {
                fn get(&self, pool: u16) -> Option<&dyn AnyPool> {
                    match pool { #(#shown_numbers => Some(&self.#shown),)* _ => None }
                }
                fn get_mut(&mut self, pool: u16) -> Option<&mut dyn AnyPool> {
                    match pool { #(#shown_numbers => Some(&mut self.#shown),)* _ => None }
                }
            }

            #(impl HasPool<#numbers, #aliases> for __Pools {
                #[inline]
                fn pool(&self) -> &Pool<#aliases> { &self.#pools }
                #[inline]
                fn pool_mut(&mut self) -> &mut Pool<#aliases> { &mut self.#pools }
            })*

            impl Catalog for Opcode {
                type View<'g> = View #lifetime;
                type Constructors<'g> = Constructors<'g>;
                type Pools = __Pools;

                #[inline(always)]
                fn view<'g>(node: Reader<'g>, pools: &'g __Pools) -> View #lifetime { __view(node, pools) }
                #[inline]
                fn constructors(graph: &mut Graph) -> Constructors<'_> { Constructors(graph) }
                #[inline]
                fn meanings() -> &'static Meanings { Opcode::__meanings() }
            }
        };
        Code { public, private }
    }
}

pub(super) fn pool_name(pool: usize) -> Ident {
    ident(&format!("pool{pool}"))
}
