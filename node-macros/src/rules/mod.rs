//! `rules!`, in stages: `parse`, `check` for names and counts, `lanes` for the cases of each rule,
//! and `case` for their code. A rule with a mistake is reported and left out.

mod case;
mod check;
mod lanes;
mod literal;
mod parse;

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use self::case::CaseExpander;
use self::parse::{Header, Item, Rule};
use crate::catalog::{lints, model::Catalog};
use crate::checks::test_module;
use crate::collections::{Distinct, Gather, sorted};
use crate::errors::Errors;
use crate::invocation::{Invocation, Row};
use crate::name::{Name, ident};
use crate::tokens::{Mentions, Number};

/// A table, with the opcodes that each name in a rule stands for: one, or a family's members.
pub struct Opcodes<'a> {
    catalog: &'a Catalog<'a>,
    by_name: Distinct<(&'a str, Range<usize>)>,
}

pub fn expand(invocation: &mut Invocation) -> TokenStream {
    if let Some(again) = invocation.configure("rules") {
        return again;
    }
    let Some(first) = invocation.rows.first() else {
        return quote!(
            ::core::compile_error! { "expected a first row such as `pub Simplify for crate::ir;`" }
        );
    };
    let header = match parse::parse_header(first, &mut invocation.errors) {
        Ok(header) => header,
        Err(error) => return error.to_compile_error(),
    };
    let Some(table) = &invocation.base else {
        invocation.errors = Errors::default();
        return invocation.fetch("rules", &header.module);
    };
    let Invocation { runtime, rows, errors, .. } = invocation;
    rows[0].require_end(errors);
    crate::catalog::with_exported(table, |catalog| {
        if !catalog.table.base_emits("graph") {
            return syn::Error::new_spanned(
                &header.module,
                "this table emits no graph for rules to rewrite",
            )
            .to_compile_error();
        }
        let mut by_name = Distinct::default();
        for class in catalog.classes.iter().filter(|class| class.row.is_family) {
            let (name, first) = (class.row.name.text.as_str(), class.opcodes.start);
            by_name.claim(name, (name, first..first + class.members));
        }
        for (index, opcode) in catalog.opcodes.iter().enumerate() {
            by_name.claim(&opcode.name.text, (&opcode.name.text, index..index + 1));
        }
        SetExpander { runtime, header: &header, opcodes: Opcodes { catalog, by_name } }
            .expand(&rows[1..], errors)
    })
}

struct SetExpander<'a> {
    runtime: &'a TokenStream,
    header: &'a Header,
    opcodes: Opcodes<'a>,
}

/// The rules since the last `include`.
#[derive(Default)]
struct Segment {
    rules: Vec<TokenStream>,
    cases: Vec<(usize, TokenStream)>,
}

impl SetExpander<'_> {
    fn expand(&self, rows: &[Row], errors: &mut Errors) -> TokenStream {
        let (runtime, Header { docs, visibility, name, module }) = (self.runtime, self.header);
        let (mut parts, mut segment, mut tests) = (Vec::new(), Segment::default(), Vec::new());
        let mut names = Distinct::default();
        for row in rows {
            match parse::parse_item(row, errors).inspect(|_| row.require_end(errors)) {
                Ok(Item::Include(other)) => {
                    parts.extend(self.part(std::mem::take(&mut segment)));
                    parts.push(quote!(#other.included_in::<#module::Opcode>()));
                }
                Ok(Item::Rule(rule)) => match names.claim(&rule.name.text, rule.name.clone()) {
                    Some(earlier) => errors.duplicate("rule", &rule.name, earlier),
                    None => tests.extend(self.rule(&rule, row, &mut segment, errors)),
                },
                Err(error) => errors.push(error),
            }
        }
        parts.extend(self.part(segment));

        let (lints, text) = (lints(), &name.text);
        let checks = ident(&format!("checks_of_{}", name.snake()));
        let tests = test_module(runtime, &checks, &tests, &quote!(#name.check_rule(name)));
        let docs =
            docs.with(&format!("A set of rewrite rules, {} of them its own.", names.items.len()));
        quote! {
            #docs
            #lints
            #[allow(irrefutable_let_patterns)]
            #visibility static #name: #runtime::RuleSet<#module::Opcode> = #runtime::RuleSet::new(&#runtime::__private::Rules {
                name: #text,
                table: #module::Opcode::TABLE,
                parts: &[#(#parts),*],
            });
            #tests
        }
    }

    /// Adds a rule to `segment`, and gives its name if it is to be tested.
    fn rule(
        &self,
        rule: &Rule,
        row: &Row,
        segment: &mut Segment,
        errors: &mut Errors,
    ) -> Option<Name> {
        let (runtime, tokens) = (self.runtime, row.to_token_stream());
        let cases = check::check_rule(rule, &self.opcodes, errors)
            .then(|| lanes::cases(rule, &self.opcodes, errors))?;
        let mentions = Mentions::of(&tokens);
        for case in &cases {
            let expander = CaseExpander::new(self.opcodes.catalog, runtime, &self.header.module);
            segment.cases.push(expander.expand(rule, segment.rules.len(), case, &mentions));
        }
        let (name, Rule { inexact, unchecked, .. }, (integers, floats)) =
            (&rule.name.text, rule, literal::numbers(&tokens));
        segment.rules.push(quote!(#runtime::__private::Rule { name: #name, inexact: #inexact, unchecked: #unchecked, integers: &[#(#integers),*], floats: &[#(#floats),*] }));

        (!unchecked).then(|| rule.name.clone())
    }

    fn part(&self, Segment { rules, cases }: Segment) -> Option<TokenStream> {
        let cases = sorted(&cases, |(opcode, _)| opcode).iter().map(|&at| &cases[at]).gather();
        let last = cases.last()?.0;
        let starts = (0..=last + 1)
            .map(|opcode| Number(cases.partition_point(|(other, _)| *other < opcode)));
        // An item each, since the compiler's time for one body grows faster than its size.
        let names = (0..cases.len()).map(|index| ident(&format!("__CASE{index}"))).gather();
        let (runtime, values) = (self.runtime, cases.iter().map(|(_, case)| case));
        Some(quote!({
            #(const #names: #runtime::__private::Case = #values;)*
            #runtime::__private::Part::Own { rules: &[#(#rules),*], starts: &[#(#starts),*], cases: &[#(#names),*] }
        }))
    }
}
