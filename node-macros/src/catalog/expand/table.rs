//! The table as constant data.

use proc_macro2::TokenStream;
use quote::quote;

use super::opcodes::base_alias;
use super::{Code, Expander};
use crate::catalog::model::{Flag, Layout, Opcode};
use crate::catalog::syntax::{Rule, TypeRule};
use crate::collections::{Gather, sorted};
use crate::name::ident;
use crate::tokens::{Number, concat, optional};

const NO_CLASS: usize = u16::MAX as usize;

impl Expander<'_> {
    pub(super) fn table(&self) -> Code {
        let catalog = self.catalog;
        let opcodes = catalog.opcodes.iter().map(|opcode| {
            let (name, docs, parent) = (
                &opcode.name.text,
                opcode.docs().value(),
                Number(opcode.parent.unwrap_or(NO_CLASS)),
            );
            quote!(OpcodeRow(#name, #docs, #parent),)
        });
        let opcodes = concat(opcodes);
        let signature_of = self.signature_of.iter().map(|&signature| signature_name(signature));
        let classes = catalog.classes.iter().map(|class| {
            let (name, docs) = (&class.row.name.text, class.row.docs.value());
            let numbers = [class.parent.unwrap_or(NO_CLASS), class.end, class.opcodes.start, class.opcodes.len(), class.members];
            let [parent, end, first, len, members] = numbers.map(Number);
            quote!(ClassRow { name: #name, docs: #docs, parent: #parent, end: #end, first_opcode: #first, opcodes: #len, members: #members },)
        });
        let layouts = self.layouts.items.iter().enumerate().map(|(index, layout)| {
            let (name, value) = (layout_name(index), self.layout(layout));
            quote!(const #name: Layout = #value;)
        });

        let opcodes_by_name = sorted(&catalog.opcodes, |opcode| &opcode.name.text);
        let classes_by_name = sorted(&catalog.classes, |class| &class.row.name.text);
        let codes =
            catalog.opcodes.iter().map(|opcode| opcode.code.map(|code| code.number)).gather();
        let mut opcodes_by_code = sorted(&codes, |code| code);
        opcodes_by_code.retain(|&opcode| codes[opcode].is_some());
        let codes =
            codes.iter().filter(|_| !opcodes_by_code.is_empty()).map(|&code| optional(code));
        let [opcodes_by_name, classes_by_name, opcodes_by_code] =
            [&opcodes_by_name, &classes_by_name, &opcodes_by_code]
                .map(|all| all.iter().copied().map(Number));
        let columns = catalog.columns.iter().map(|column| {
            let (method, name, ty, docs) = (&column.name, &column.name.text, &column.ty.text, column.docs.value());
            quote!(Column { name: #name, ty: #ty, docs: #docs, show: |index, f| (&Show(Opcode::ALL[index].#method())).show(f) },)
        });
        let constants =
            catalog.opcodes.iter().enumerate().filter(|(_, opcode)| opcode.holds_constant());
        let constants = constants.map(|(index, _)| Number(index));
        let bases = (0..catalog.table.layer).map(|layer| self.base(layer));
        let mut is_known = vec![false; self.signatures.len()];
        for &signature in self.known_signature.iter().flatten() {
            is_known[signature] = true;
        }
        let signatures = self.signatures.iter().enumerate().map(|(index, &opcode)| {
            let name = signature_name(index);
            let value = self.signature(&catalog.opcodes[opcode], self.layout_of[opcode]);
            if !is_known[index] {
                return quote!(static #name: Signature = #value;);
            }
            // Another crate's optimiser cannot see into a `static`.
            let row = row_name(index);
            quote! {
                enum #row {}
                impl Row for #row { const SIGNATURE: Option<&'static Signature> = Some(&#value); }
                static #name: Signature = *#row::SIGNATURE.unwrap();
            }
        });
        let private = quote! {
            #(#layouts)*
            #(#signatures)*
            static __TABLE: Table = Table {
                module: ::core::module_path!(),
                opcode_rows: &[#opcodes],
                signatures: &[#(&#signature_of),*],
                class_rows: &[#(#classes)*],
                opcodes_by_name: &[#(#opcodes_by_name),*],
                classes_by_name: &[#(#classes_by_name),*],
                codes: &[#(#codes),*],
                opcodes_by_code: &[#(#opcodes_by_code),*],
                column_rows: &[#(#columns)*],
                constants: &[#(#constants),*],
                bases: &[#(#bases),*],
            };
        };
        Code { private, ..Code::default() }
    }

    /// How this table's opcodes correspond to those of a table below.
    ///
    /// New rows only add to the tree, so that table's opcodes are here in their old order.
    fn base(&self, layer: usize) -> TokenStream {
        let mut from = Vec::new();
        let to = self.catalog.opcodes.iter().enumerate().map(|(index, opcode)| {
            if opcode.row().layer > layer {
                return Number(u16::MAX.into());
            }
            from.push(Number(index));
            Number(from.len() - 1)
        });
        let (to, base): (Vec<_>, _) = (to.gather(), base_alias(layer));
        quote!(Base { table: <#base as Opcodes>::TABLE, from: &[#(#from),*], to: &[#(#to),*] })
    }

    fn signature(&self, opcode: &Opcode, layout: usize) -> TokenStream {
        let (traits, has_fields) = (&opcode.traits, self.catalog.emit.has_fields());
        let lanes = opcode.lanes.iter().map(|lane| lane.variant());
        let pair = opcode
            .commutative()
            .map(|(a, b)| [Number(a), Number(b)])
            .map(|[a, b]| quote!((#a, #b)));
        let flags = traits.flags.iter().map(|flag| format!("{flag:?}"));
        let properties =
            flags.chain(pair.as_ref().map(|_| "Commutative".into())).map(|name| ident(&name));
        let hooks =
            (has_fields && (!traits.checks.is_empty() || traits.infer.is_some())).then(|| {
                let checks = traits.checks.iter().map(|check| check.item("c", "check"));
                let infer = optional(traits.infer.as_ref().map(|infer| infer.item("c", "infer")));
                quote!(&Hooks { checks: &[#(#checks),*], infer: #infer })
            });
        let (pair, pool, hooks) =
            (optional(pair.as_ref()), optional(self.pool_of[layout].map(Number)), optional(hooks));
        let layout = layout_name(layout);
        quote!(Signature::new(#layout, &[#(Lane::#lanes),*], &[#(Property::#properties),*], #pair, #pool, #hooks))
    }

    fn layout(&self, layout: &Layout) -> TokenStream {
        let operands = layout.operands().map(|operand| {
            let (name, ty) = (&operand.name.text, self.type_rule(&operand.ty));
            let count = ident(["One", "Optional", "Variadic"][operand.count as usize]);
            quote!(Operand { name: #name, ty: #ty, count: Count::#count })
        });
        let attributes = layout.fields.iter().map(|field| {
            let (name, ty, markers) = (&field.name.text, &field.ty.text, &field.markers);
            let rule = markers.merge.as_ref().map(|(rule, _)| &rule.text);
            let role = rule.map_or_else(|| quote!(Key), |rule| quote!(Merge(#rule)));
            let (unique_if, opaque) = (markers.unique_if.is_some(), markers.opaque);
            quote!(AttributeInfo { name: #name, ty: #ty, role: KeyRole::#role, unique_if: #unique_if, opaque: #opaque })
        });
        let results = layout.results.iter().map(|result| {
            let (name, ty) = (
                result.name.as_ref().map_or("result", |name| &name.text),
                self.type_rule(&result.ty),
            );
            let source = ident(["Derived", "Given", "GivenMany"][result.source as usize]);
            quote!(Output { name: #name, ty: #ty, source: Source::#source })
        });
        quote!((&[#(#operands),*], &[#(#attributes),*], &[#(#results),*]))
    }

    fn type_rule(&self, ty: &TypeRule) -> TokenStream {
        let lane = ty.rule.lane(None).map(|lane| lane.variant());
        let variant = match ty.rule {
            Rule::Vec => quote!(Vec),
            Rule::Lane => quote!(Lane),
            Rule::Num => quote!(Num),
            Rule::Like(_) => quote!(Like(Lane::#lane)),
            Rule::Wide => quote!(Wide),
            Rule::Narrow => quote!(Narrow),
            Rule::Same => quote!(Same),
            Rule::Any => quote!(Any),
            Rule::Scalar(_) => quote!(Fixed(Type::scalar(Lane::#lane))),
            Rule::Vector { lanes, scalable: false, .. } => {
                quote!(Fixed(Type::vector(Lane::#lane, #lanes).unwrap()))
            }
            Rule::Vector { lanes, .. } => {
                quote!(Fixed(Type::scalable(Lane::#lane, #lanes).unwrap()))
            }
            Rule::Memory => quote!(Fixed(Type::MEMORY)),
            Rule::Control => quote!(Fixed(Type::CONTROL)),
            Rule::Type => quote!(Fixed(Type::TYPE)),
            Rule::Kind => match self.catalog.ranges.get(ty.name.text.as_str()) {
                Some(opcodes) => {
                    let (name, first, len) =
                        (&ty.name.text, Number(opcodes.start), Number(opcodes.len()));
                    quote!(Kind { name: #name, first: #first, len: #len })
                }
                None => quote!(Any),
            },
        };
        quote!(TypeRule::#variant)
    }
}

impl Opcode<'_> {
    /// Whether its first attribute is its value as it stands, with no meaning that computes another.
    fn holds_constant(&self) -> bool {
        let mut meanings = self.rows.iter().filter_map(|(row, _)| row.meaning.as_ref());
        let first = self.layout().fields.first().filter(|_| self.has(Flag::Constant));
        first.is_some_and(|first| {
            meanings
                .all(|meaning| meaning.lone_name().is_some_and(|name| first.name.local() == name))
        })
    }
}

fn signature_name(index: usize) -> proc_macro2::Ident {
    ident(&format!("__SIGNATURE{index}"))
}

pub(super) fn row_name(signature: usize) -> proc_macro2::Ident {
    ident(&format!("__Row{signature}"))
}

fn layout_name(index: usize) -> proc_macro2::Ident {
    ident(&format!("__LAYOUT{index}"))
}
