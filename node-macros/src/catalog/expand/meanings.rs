//! Meanings: a closure for each row and lane, which the runtime's loops are compiled around.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::opcodes::base_alias;
use super::{Code, Expander, lints};
use crate::catalog::model::{Layout, Opcode};
use crate::catalog::syntax::{Count, Meaning, NodeRow, Rule};
use crate::checks::test_module;
use crate::collections::Gather;
use crate::lane::Lane;
use crate::name::{Name, ident};
use crate::tokens::{Mentions, Number, concat, isolated, nested, optional};

/// One meaning at one lane, for one result.
struct Case<'a> {
    runtime: &'a TokenStream,
    opcode: &'a Opcode<'a>,
    row: &'a NodeRow,
    meaning: &'a Meaning,
    mentions: &'a Mentions,
    lane: Option<Lane>,
    result: usize,
    /// The closure of the row's previous case.
    after: Option<Ident>,
}

impl Expander<'_> {
    pub(super) fn meanings(&self) -> Code {
        let (catalog, runtime, lints) = (self.catalog, self.runtime, lints());
        let (mut closures, mut meanings) = (TokenStream::new(), Vec::new());
        let mut previous: Option<(&NodeRow, Mentions, Option<Ident>)> = None;
        let mut has_claims = false;
        for (index, opcode) in
            catalog.opcodes.iter().enumerate().filter(|(_, opcode)| !opcode.broken)
        {
            for (row, lanes) in
                opcode.rows.iter().filter(|(row, _)| row.layer == catalog.table.layer)
            {
                let Some(meaning) = &row.meaning else { continue };
                let earlier = previous.take().filter(|(earlier, ..)| std::ptr::eq(*earlier, *row));
                let (_, mentions, after) = previous
                    .insert(earlier.unwrap_or_else(|| (row, Mentions::of(&meaning.tokens), None)));
                for lane in lanes_of(opcode.layout(), lanes) {
                    for result in 0..opcode.layout().results.len() {
                        let name = ident(&format!("__MEANING{}", meanings.len()));
                        let case = Case {
                            runtime,
                            opcode,
                            row,
                            meaning,
                            mentions,
                            lane,
                            result,
                            after: after.replace(name.clone()),
                        };
                        closures.extend(case.closure(&name));
                        meanings.push(case.entry(index, &name));
                    }
                }
                has_claims |= opcode.commutative().is_some();
            }
        }
        let base = catalog.table.layer.checked_sub(1).map(base_alias);
        let base = optional(base.map(|base| quote!(<#base as Catalog>::meanings)));
        let test = has_claims.then(|| {
            let hold = Name::new("hold".into(), Span::call_site(), false);
            let check = quote!(#runtime::rules::check_commutativity::<Opcode>());
            test_module(runtime, &ident("commutative_claims"), &[hold], &check)
        });
        // Apart from the private items, since users' expressions must not see the runtime's names.
        let public = quote! {
            #lints
            const _: () = {
                #closures
                impl Opcode {
                    // Not inline, so that a catalog's loops are compiled once, in its own crate.
                    #[inline(never)]
                    fn __meanings() -> &'static #runtime::__private::Meanings {
                        use #runtime::__private::prelude::*;
                        static MEANINGS: Meanings = Meanings { own: &[#(#meanings),*], base: #base };
                        &MEANINGS
                    }
                }
            };
            #test
        };
        Code { public, ..Code::default() }
    }
}

/// A row that names no lanes has its meaning for all that its types allow.
fn lanes_of(layout: &Layout, named: &[Lane]) -> Vec<Option<Lane>> {
    let allowed = |lane: &Lane| {
        layout.rules().all(|ty| !ty.rule.uses_lane() || ty.rule.lane(Some(*lane)).is_some())
    };
    let is_open =
        layout.is_generic() || layout.results.iter().any(|result| result.ty.rule == Rule::Any);
    match named {
        [] if is_open => Lane::all().filter(allowed).map(Some).gather(),
        [] => vec![None],
        _ => named.iter().copied().map(Some).gather(),
    }
}

impl Case<'_> {
    fn result_lane(&self, result: usize) -> Option<Lane> {
        self.opcode.layout().results[result].ty.rule.lane(self.lane).or(self.lane)
    }

    /// A lane's Rust type. It is derived from the previous case's closure, so if that has a type
    /// error this one has no types, and the compiler does not repeat the error for each lane.
    fn rust_type(&self, lane: Option<Lane>) -> TokenStream {
        let (runtime, ty) = (self.runtime, lane.unwrap_or(Lane::BOOL).rust_type());
        match &self.after {
            Some(previous) => {
                let gate = gate_name(previous);
                quote!(#runtime::__private::After<#gate, #ty>)
            }
            None => ty,
        }
    }

    fn closure(&self, name: &Ident) -> TokenStream {
        let (runtime, layout, lints) = (self.runtime, self.opcode.layout(), &self.row.lints);
        let private = quote!(#runtime::__private);
        let local = |name| Ident::new(name, Span::mixed_site());
        let (attributes, frame) = (local("__attributes"), local("__frame"));

        let aliases = Lane::aliases(self.lane, self.mentions, |lane| self.rust_type(Some(lane)));
        let keyed = layout.fields.iter().enumerate().filter(|(_, field)| field.markers.is_keyed());
        let peeks = keyed.filter_map(|(position, field)| {
            let (name, rest) = (self.mentions.get(&field.name.text)?, std::iter::repeat_n(quote!(.1), position));
            Some(quote!(let #name = { use #private::{PeekCopy, PeekReference}; (&#private::Peek(&#attributes #(#rest)* .0)).peek() };))
        });
        let peeks = concat(peeks);
        let stored = if peeks.is_empty() {
            quote!(())
        } else {
            nested(layout.fields.iter().map(|field| field.stored_type(runtime, &quote!())))
        };
        let inputs = layout.operands().map(|operand| {
            let lane = operand.ty.rule.lane(self.lane);
            let Some(name) = self.mentions.get(&operand.name.text).filter(|_| lane.is_some())
            else {
                return (quote!(_), quote!(#private::Unseen));
            };
            let (ty, form) = (
                self.rust_type(lane),
                if operand.ty.rule.is_scalar() { quote!(Scalar) } else { quote!(Lanes) },
            );
            (
                quote!(#name),
                match operand.count {
                    Count::One => quote!(#private::#form<#ty>),
                    Count::Optional => quote!(#private::Maybe<#private::#form<#ty>>),
                    Count::Variadic => quote!(#private::Many<#private::#form<#ty>>),
                },
            )
        });
        let inputs = inputs.gather();
        let pattern = nested(inputs.iter().map(|(pattern, _)| pattern));
        let inputs = nested(inputs.iter().map(|(_, ty)| ty));

        let (tokens, output) =
            (&self.meaning.tokens, self.rust_type(self.result_lane(self.result)));
        let mut value = isolated(runtime, tokens);
        let traps = self.opcode.has(crate::catalog::model::Flag::Traps);
        if layout.results.len() > 1 {
            let (result, all) = (syn::Index::from(self.result), local("__results"));
            let types = (0..layout.results.len()).map(|result| {
                if self.meaning.is_whole {
                    quote!(_)
                } else {
                    self.rust_type(self.result_lane(result))
                }
            });
            value = match traps {
                true => {
                    quote!({ let #all: ::core::option::Option<(#(#types),*)> = #value; #all.map(|#all| #all.#result) })
                }
                false => quote!({ let #all: (#(#types),*) = #value; #all.#result }),
            };
        }
        let (form, types, closure) = if self.meaning.is_whole {
            let finish = ident(if layout.results[self.result].ty.rule.is_scalar() {
                "scalar"
            } else {
                "lanes"
            });
            let (length, question) =
                (self.mentions.get("result_lanes").into_iter(), traps.then(|| quote!(?)));
            let closure = quote!(|#attributes, #pattern, #frame| { #(let #length = #frame.len();)* #peeks #frame.#finish(#value #question) });
            (quote!(Whole), quote!(#stored, #inputs, #output), closure)
        } else {
            let output = if traps { quote!(::core::option::Option<#output>) } else { output };
            (
                quote!(Lanewise),
                quote!(#stored, #inputs, #output),
                quote!(|#attributes, #pattern| { #peeks #value }),
            )
        };
        let gate = self.after.as_ref().map(|previous| {
            let gate = gate_name(previous);
            quote!(const #gate: ::core::primitive::usize = { let _ = #previous; 0 };)
        });
        quote!(#gate #lints const #name: #private::#form<#types> = { #aliases #private::#form::<#types>(#closure) };)
    }

    fn entry(&self, opcode: usize, closure: &Ident) -> TokenStream {
        let (runtime, layout) = (self.runtime, self.opcode.layout());
        let lanes = || layout.operands().map(|operand| operand.ty.rule.lane(self.lane));
        let inputs =
            lanes().map(|lane| optional(lane.map(Lane::variant).map(|lane| quote!(Lane::#lane))));
        let output = self.result_lane(self.result).unwrap_or(Lane::BOOL);
        let kernel = |lanes, carried: Option<usize>| {
            let (lanes, carried) = (Number(lanes), optional(carried.map(Number)));
            quote!(#runtime::__private::kernel!(Lanewise::run::<#lanes>, #closure, #carried))
        };
        let kernels = if self.meaning.is_whole {
            quote!(Kernels::Whole(#runtime::__private::kernel!(Whole::run, #closure, None)))
        } else {
            // As many lanes as fill 128 bits, which every target with vectors has.
            let varying = layout
                .operands()
                .filter(|operand| !operand.ty.rule.is_scalar())
                .filter_map(|operand| operand.ty.rule.lane(self.lane));
            let block = 128 / varying.chain([output]).map(Lane::bits).max().unwrap_or(128);
            let block = if layout.results[self.result].ty.rule.is_scalar() { 1 } else { block };
            let vectors =
                layout.operands().take(2).take_while(|operand| !operand.ty.rule.is_scalar());
            let carried = std::iter::once(None).chain((0..vectors.count()).map(Some));
            let many = carried.filter(|_| block > 1).map(|carried| kernel(block, carried));
            let one = kernel(1, None);
            let block = Number(block);
            quote!(Kernels::Lanewise { one: #one, block: &[#(#many),*], block_lanes: #block })
        };
        let (opcode, result, output) = (Number(opcode), Number(self.result), output.variant());
        quote!(Meaning { opcode: #opcode, result: #result, inputs: &[#(#inputs),*], output: Lane::#output, kernels: #kernels })
    }
}

fn gate_name(closure: &Ident) -> Ident {
    ident(&format!("{closure}_CHECKED"))
}
