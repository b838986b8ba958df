//! Writes a table's code. It is data and thin wrappers, and grows with the number of distinct
//! signatures rather than of opcodes wherever it can.

mod constructors;
mod fragments;
mod graph;
mod meanings;
mod node;
mod opcodes;
mod table;
mod views;
mod visitor;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::fragments::Passing;
use super::model::{Catalog, Layout, Opcode};
use super::syntax::{Attribute, Docs};
use crate::collections::{Distinct, Gather};

pub struct Expander<'a> {
    catalog: &'a Catalog<'a>,
    runtime: &'a TokenStream,
    /// The distinct layouts, and each opcode's among them.
    layouts: Distinct<&'a Layout>,
    layout_of: Vec<usize>,
    /// The distinct lists of fields, and each layout's among them.
    pools: Distinct<&'a [Attribute]>,
    pool_of: Vec<Option<usize>>,
    /// The first opcode with each distinct signature, and each opcode's signature among them.
    signatures: Vec<usize>,
    signature_of: Vec<usize>,
    /// For each layout, the signature that its constructors are compiled for, if there is just one.
    known_signature: Vec<Option<usize>>,
}

/// What one part of the expansion adds.
#[derive(Default)]
struct Code {
    /// Items that users name.
    public: TokenStream,
    /// Items in an unnamed constant, where the runtime's names are in scope. Users' own tokens never go here.
    private: TokenStream,
}

pub fn expand_catalog(catalog: &Catalog, runtime: &TokenStream) -> TokenStream {
    let expander = Expander::new(catalog, runtime);
    let emit = catalog.emit;
    let parts = [
        Some(expander.fragments()),
        Some(expander.opcodes()),
        Some(expander.table()),
        emit.graph.then(|| expander.graph()),
        emit.graph.then(|| expander.constructors()),
        emit.graph.then(|| expander.views()),
        emit.graph.then(|| expander.meanings()),
        emit.node.then(|| expander.node()),
        emit.visitor.then(|| expander.visitor()),
    ];
    let (mut public, mut private) = (TokenStream::new(), TokenStream::new());
    for code in parts.into_iter().flatten() {
        public.extend(code.public);
        private.extend(code.private);
    }
    let lints = lints();
    quote! {
        #public
        #lints
        const _: () = {
            use #runtime::__private::prelude::*;
            #private
        };
    }
}

/// Users' names carry their spans, and with those the lints of the users' crate.
pub fn lints() -> TokenStream {
    quote! {
        #[allow(
            non_camel_case_types, non_snake_case, non_upper_case_globals, unused, unreachable_pub,
            private_interfaces, private_bounds, missing_debug_implementations, trivial_numeric_casts, long_running_const_eval,
            clippy::all, clippy::pedantic, clippy::nursery, rustdoc::broken_intra_doc_links
        )]
    }
}

impl<'a> Expander<'a> {
    fn new(catalog: &'a Catalog, runtime: &'a TokenStream) -> Self {
        let (mut layouts, mut pools) = (Distinct::default(), Distinct::default());
        let layout_of = catalog.opcodes.iter().map(Opcode::layout);
        let layout_of =
            layout_of.map(|layout| layouts.add(layout.key.as_str(), || layout)).gather();
        let pool_of = layouts.items.iter().map(|layout: &&Layout| {
            let fields = Some(layout.fields.as_slice()).filter(|fields| !fields.is_empty())?;
            Some(pools.add(fields.iter().map(Attribute::key).gather(), || fields))
        });
        let pool_of = pool_of.gather();
        let mut signatures = Distinct::default();
        let signature_of = catalog.opcodes.iter().enumerate().map(|(index, opcode)| {
            let traits = &opcode.traits;
            let functions = traits.checks.iter().map(Some).chain([traits.infer.as_ref()]);
            let functions =
                functions.map(|function| function.map(|it| (it.layer, &it.text))).gather();
            let key =
                (layout_of[index], &opcode.lanes, &traits.flags, opcode.commutative(), functions);
            signatures.add(key, || index)
        });
        let (signature_of, signatures) = (signature_of.gather(), signatures.items);
        let mut expander = Expander {
            catalog,
            runtime,
            layouts,
            layout_of,
            pools,
            pool_of,
            signatures,
            signature_of,
            known_signature: Vec::new(),
        };
        expander.known_signature = expander.known_signatures();
        expander
    }

    /// Each opcode with its index, and with what `make` gave for its layout and that one's number.
    fn by_layout<T>(&self, make: impl Fn(&'a Layout, usize) -> T) -> ByLayout<'_, 'a, T> {
        let made =
            self.layouts.items.iter().enumerate().map(|(number, layout)| make(layout, number));
        ByLayout { expander: self, made: made.gather() }
    }
}

struct ByLayout<'e, 'a, T> {
    expander: &'e Expander<'a>,
    made: Vec<T>,
}

impl<'a, T> ByLayout<'_, 'a, T> {
    fn iter(&self) -> impl Iterator<Item = (usize, &'a Opcode<'a>, &T)> {
        let opcodes =
            self.expander.catalog.opcodes.iter().zip(&self.expander.layout_of).enumerate();
        opcodes.map(|(index, (opcode, &layout))| (index, opcode, &self.made[layout]))
    }
}

impl Docs {
    /// The user's docs, then a generated line, so that nothing public is without any.
    pub fn with(&self, generated: &str) -> TokenStream {
        if self.computed.is_empty() {
            let text = if self.text.is_empty() {
                generated
            } else {
                &format!("{}\n\n{generated}", self.text)
            };
            return quote!(#[doc = #text]);
        }
        let (text, computed) = (&self.text, &self.computed);
        quote!(#[doc = #text] #(#[doc = #computed])* #[doc = ""] #[doc = #generated])
    }

    /// The docs as a `&'static str`.
    fn value(&self) -> TokenStream {
        let Docs { text, computed } = self;
        if computed.is_empty() {
            quote!(#text)
        } else {
            let lines =
                (!text.is_empty()).then(|| quote!(#text)).into_iter().chain(computed.clone());
            let mut parts = lines.flat_map(|line| [quote!("\n"), line]);
            parts.next();
            quote!(::core::concat!(#(#parts),*))
        }
    }
}

impl Opcode<'_> {
    fn docs(&self) -> &Docs {
        let documented = self.rows.iter().find(|(row, _)| !row.docs.text.is_empty());
        &documented.map_or(self.row(), |(row, _)| row).docs
    }

    /// The docs, and the opcode as one row with all that it inherits.
    fn documentation(&self) -> TokenStream {
        let mut row = format!("`{}", self.name);
        for (position, lane) in self.lanes.iter().enumerate() {
            row += if position == 0 { " for " } else { ", " };
            row += lane.name();
        }
        row += &self.layout().text;
        let commutative = self.commutative().map(|_| "commutative");
        let properties = commutative
            .into_iter()
            .chain(self.traits.flags.iter().map(|flag| flag.name()))
            .gather();
        if !properties.is_empty() {
            row += &format!(" [{}]", properties.join(", "));
        }
        self.docs().with(&(row + "`"))
    }
}
