//! `Opcode` and `Class`. Their methods are the same for every table, and come from a template in the
//! runtime.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, Expander, lints};
use crate::collections::{Distinct, Gather};
use crate::name::ident;
use crate::tokens::{Number, concat};

impl Expander<'_> {
    pub(super) fn opcodes(&self) -> Code {
        let (catalog, runtime, lints) = (self.catalog, self.runtime, lints());
        let opcodes = catalog.opcodes.iter().map(|opcode| {
            let (docs, name) = (opcode.documentation(), &opcode.name);
            quote!(#docs #name,)
        });
        let classes = catalog.classes.iter().map(|class| {
            let name = &class.row.name;
            let docs = class.row.docs.with(&format!("`{name}{}`", class.traits.layout.text));
            quote!(#docs #name,)
        });
        let derives = quote! {
            #lints
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq,
                ::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash
            )]
        };
        let public = quote! {
            /// The table's opcodes.
            #derives
            pub enum Opcode { #(#opcodes)* }

            /// The table's classes: its `class` rows, its families, and its ops that are parents.
            #derives
            pub enum Class { #(#classes)* }

            /// A set of this table's opcodes.
            #lints
            pub type OpcodeSet = #runtime::OpcodeSet<Opcode>;

            /// A value for each of this table's opcodes.
            #lints
            pub type OpcodeMap<T> = #runtime::OpcodeMap<Opcode, T>;
        };

        let opcode_names = catalog.opcodes.iter().map(|opcode| opcode.name.local());
        let class_names = catalog.classes.iter().map(|class| class.row.name.local());
        let ranges = catalog
            .classes
            .iter()
            .map(|class| [Number(class.opcodes.start), Number(class.opcodes.len())]);
        let ranges = ranges.map(|[first, len]| quote!((#first, #len)));
        let count = Number(catalog.opcodes.len());
        let (codes, columns, bases) =
            (self.code_methods(), self.column_methods(), self.conversions());
        let private = quote! {
            #runtime::__private::opcode_methods! {
                Opcode Class __TABLE #count
                (&[#(Opcode::#opcode_names),*]) (&[#(Class::#class_names),*]) (&[#(#ranges),*])
            }
            impl Opcode { #codes #columns }
            #(#bases)*
        };
        let aliases = self.base_aliases();
        Code { public: quote!(#public #aliases), private }
    }

    fn code_methods(&self) -> Option<TokenStream> {
        let opcodes = &self.catalog.opcodes;
        let runtime = self.runtime;
        let is_total = opcodes
            .iter()
            .all(|opcode| opcode.code.is_some() || !opcode.name.inherited && opcodes.len() > 1);
        let own_have_codes =
            opcodes.iter().any(|opcode| opcode.code.is_some() && !opcode.name.inherited);
        let all_have_codes = opcodes.iter().all(|opcode| opcode.code.is_some());
        // A missing code among the table's own has had its error, and should not change the type too.
        let form =
            ident(if all_have_codes || is_total && own_have_codes { "total" } else { "partial" });
        opcodes
            .iter()
            .any(|opcode| opcode.code.is_some())
            .then(|| quote!(#runtime::__private::code_methods! { #form }))
    }

    fn column_methods(&self) -> TokenStream {
        let methods = self.catalog.columns.iter().enumerate().map(|(position, column)| {
            let mut values = Distinct::default();
            let numbers = self.catalog.opcodes.iter().map(|opcode| {
                let value = opcode.traits.columns[position].as_ref().or(column.default.as_ref());
                Number(values.add(value.map(|value| (value.layer, &value.text)), || value))
            });
            let numbers = numbers.gather();
            let arms = values.items.iter().enumerate().filter_map(|(number, value)| {
                let (number, constant) = (Number(number), column.constant((*value)?));
                Some(quote!(#number => #constant,))
            });
            let (name, ty) = (&column.name, column.type_alias());
            let docs = column.docs.with(&format!("The column `{name}: {}`.", column.ty.text));
            quote! {
                #docs
                #[inline]
                pub const fn #name(self) -> #ty {
                    const NUMBERS: &[u16] = &[#(#numbers),*];
                    match NUMBERS[self as usize] { #(#arms)* _ => ::core::unreachable!() }
                }
            }
        });
        concat(methods)
    }

    /// A name for the `Opcode` of each table below, for this table and those that extend it.
    fn base_aliases(&self) -> Option<TokenStream> {
        let (table, lints) = (self.catalog.table, lints());
        let base = table.base.as_ref()?;
        let (nearest, others) =
            (base_alias(table.layer.checked_sub(1)?), (0..table.layer - 1).map(base_alias));
        Some(quote!(#[doc(hidden)] #lints pub use #base::{Opcode as #nearest #(, #others)*};))
    }

    fn conversions(&self) -> impl Iterator<Item = TokenStream> {
        let runtime = self.runtime;
        (0..self.catalog.table.layer).map(move |layer| {
            let (base, layer) = (base_alias(layer), Number(layer));
            quote!(#runtime::__private::conversions! { Opcode #base #layer })
        })
    }
}

pub(super) fn base_alias(layer: usize) -> proc_macro2::Ident {
    ident(&format!("__Base{layer}"))
}
