//! One case of a rule as code: nested `if let`s and `for` loops, with the guard innermost.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::lanes::{Case, Typed};
use super::literal;
use super::parse::{Op, Rule, lone_variable};
use crate::catalog::model::{Catalog, Opcode};
use crate::collections::Gather;
use crate::lane::Lane;
use crate::name::Name;
use crate::tokens::{Mentions, Number, isolated};

pub struct CaseExpander<'a> {
    catalog: &'a Catalog<'a>,
    runtime: &'a TokenStream,
    private: TokenStream,
    module: &'a TokenStream,
    /// Each opens a block around all that follows, after any statements.
    tests: Vec<TokenStream>,
    /// Every name that is bound so far, with the local that holds its node, bits or attribute.
    bound: Vec<(String, Ident)>,
    /// The local of each op in the pattern.
    matched: Vec<Ident>,
    locals: usize,
    // What each side's template numbers.
    pattern: Entries<String>,
    replacement: Entries<TokenStream>,
}

struct Entries<T> {
    nodes: Vec<T>,
    constants: Vec<T>,
    attributes: Vec<T>,
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Entries { nodes: Vec::new(), constants: Vec::new(), attributes: Vec::new() }
    }
}

fn push<T>(entries: &mut Vec<T>, entry: T) -> Number {
    entries.push(entry);
    Number(entries.len() - 1)
}

fn number(entries: &mut Vec<String>, name: &str) -> Number {
    let known = entries.iter().position(|entry| entry == name && name != "_");
    known.map_or_else(|| push(entries, name.into()), Number)
}

fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

impl<'a> CaseExpander<'a> {
    pub fn new(
        catalog: &'a Catalog<'a>,
        runtime: &'a TokenStream,
        module: &'a TokenStream,
    ) -> Self {
        let (tests, bound, matched, pattern, replacement) = Default::default();
        CaseExpander {
            catalog,
            runtime,
            private: quote!(#runtime::__private),
            module,
            tests,
            bound,
            matched,
            locals: 0,
            pattern,
            replacement,
        }
    }

    /// The runtime's `Case`, and the opcode that it is for. `mentions` are those of the whole rule.
    pub fn expand(
        mut self,
        rule: &Rule,
        index: usize,
        case: &Case,
        mentions: &Mentions,
    ) -> (usize, TokenStream) {
        let (matcher, root, out) = (local("__matcher"), local("__root"), local("__bound"));
        let (opcode, lane) = case.pattern.root();
        let aliases = Lane::aliases(lane, mentions, Lane::rust_type);
        let pattern = self.pattern(&case.pattern, &root, true, &aliases);
        let replacement = self.replacement(&case.replacement);
        let Self { private, runtime, matched, .. } = &self;

        let guard = rule.guard.as_ref().map(|guard| {
            let is_let = |token| matches!(token, TokenTree::Ident(word) if word == "let");
            let has_let = guard.clone().into_iter().any(is_let);
            let guard = if has_let { guard.clone() } else { isolated(runtime, guard) };
            quote!(if #guard)
        });
        let Entries { nodes, constants, attributes } = &self.replacement;
        let success = quote!(#out.set(&[#(#matched),*], &[#(#nodes),*], &[#(#constants),*]); #(#out.attributes.push(#attributes);)* return true;);
        let body =
            self.tests.iter().chain(&guard).rfold(success, |inner, test| quote!(#test { #inner }));
        let graph = mentions.get("graph").map(|graph| quote!(let #graph = #matcher.graph;));
        let (index, lints, needs) = (Number(index), &rule.lints, self.needs(&case.pattern));
        let matches = quote!({ #lints let #matcher: #private::Matches = |#matcher, #root, #out| { #aliases #graph #body false }; #matcher });
        (
            opcode,
            quote!(#private::Case { rule: #index, needs: #needs, matches: #matches, pattern: #pattern, replacement: #replacement }),
        )
    }

    /// What a node must look like from above to match `pattern`.
    fn needs(&self, pattern: &Typed) -> TokenStream {
        let (opcode, lane) = pattern.root();
        let operands = match pattern.unnamed() {
            Typed::Op { operands, .. } => operands.iter().map(Typed::unnamed).gather(),
            _ => Vec::new(),
        };
        let has_constant = operands.iter().any(|operand| matches!(operand, Typed::Constant(..)));
        let opcodes = operands.iter().filter_map(|operand| match operand {
            Typed::Op { opcode, .. } => Some(Number(*opcode)),
            _ => None,
        });
        let (private, lane) = (&self.private, self.lane_test(&self.catalog.opcodes[opcode], lane));
        quote!(#private::Outlook::new(#lane, #has_constant, &[#(#opcodes),*]))
    }

    fn lane(&self, lane: Lane) -> TokenStream {
        let (runtime, lane) = (self.runtime, lane.variant());
        quote!(#runtime::Lane::#lane)
    }

    fn optional(&self, value: Option<impl quote::ToTokens>) -> TokenStream {
        let private = &self.private;
        value.map_or_else(|| quote!(#private::None), |value| quote!(#private::Some(#value)))
    }

    fn optional_lane(&self, lane: Option<Lane>) -> TokenStream {
        self.optional(lane.map(|lane| self.lane(lane)))
    }

    /// The lane to test for, unless the opcode has only one. Another table may add lanes to a `for` row.
    fn lane_test(&self, opcode: &Opcode, lane: Option<Lane>) -> TokenStream {
        self.optional_lane(lane.filter(|_| !opcode.row().is_family))
    }

    fn fresh(&mut self) -> Ident {
        self.locals += 1;
        local(&format!("__{}", self.locals))
    }

    /// The local that `name` is bound to. If there is none, it is `value` from now on.
    fn earlier(&mut self, name: &Name, value: &Ident) -> Option<Ident> {
        let earlier = self
            .bound
            .iter()
            .find(|(known, _)| *known == name.text)
            .map(|(_, local)| local.clone());
        if earlier.is_none() {
            self.bound.push((name.text.clone(), value.clone()));
        }
        earlier
    }

    /// Adds the tests of `typed` on the node `id`, and gives its template.
    fn pattern(
        &mut self,
        typed: &Typed,
        id: &Ident,
        is_root: bool,
        aliases: &TokenStream,
    ) -> TokenStream {
        let (private, matcher) = (self.private.clone(), local("__matcher"));
        match typed {
            Typed::Wildcard(lane) => {
                let (index, lane) =
                    (number(&mut self.pattern.nodes, "_"), self.optional_lane(*lane));
                quote!(#private::Template::Node(#index, #lane, "_"))
            }
            Typed::Node(name, lane) => {
                let test = self
                    .earlier(name, id)
                    .map_or_else(|| quote!(let #name = #id;), |earlier| quote!(if #earlier == #id));
                self.tests.push(test);
                let (index, lane, name) = (
                    number(&mut self.pattern.nodes, &name.text),
                    self.optional_lane(*lane),
                    &name.text,
                );
                quote!(#private::Template::Node(#index, #lane, #name))
            }
            Typed::Named(name, inner) => {
                self.earlier(name, id);
                self.tests.push(quote!(let #name = #id;));
                let (index, inner) = (
                    number(&mut self.pattern.nodes, &name.text),
                    self.pattern(inner, id, is_root, aliases),
                );
                quote!(#private::Template::Named(#index, &#inner))
            }
            Typed::Constant(tokens, lane) => {
                let (ty, lane_path, found) =
                    (lane.rust_type(), self.lane(*lane), quote!(#matcher.bits(#id)));
                if let Some(Ok(bits)) = literal::bits(tokens, *lane) {
                    self.tests.push(quote!(if let #private::Some(#bits) = #found));
                    return quote!(#private::Template::Literal(#bits, #lane_path));
                }
                if tokens.to_string() == "_" {
                    self.tests.push(quote!(if #found.is_some()));
                    let index = number(&mut self.pattern.constants, "_");
                    return quote!(#private::Template::Constant(#index, #lane_path, "_"));
                }
                let Some(name) = lone_variable(tokens) else {
                    let value = isolated(self.runtime, tokens);
                    let bits = quote!(#private::Bound::bits::<#ty>(const { #value }));
                    self.tests.push(quote!(if #found == #private::Some(#bits)));
                    return quote!(#private::Template::Computed(|| { #aliases #bits }, #lane_path));
                };
                let bits = self.fresh();
                match self.earlier(&name, &bits) {
                    Some(earlier) => self.tests.push(quote!(if #found == #private::Some(#earlier))),
                    None => self.tests.extend([
                        quote!(if let #private::Some(#bits) = #found),
                        quote!(let #name = #private::Bound::lane::<#ty>(#bits);),
                    ]),
                }
                let (index, name) = (number(&mut self.pattern.constants, &name.text), &name.text);
                quote!(#private::Template::Constant(#index, #lane_path, #name))
            }
            Typed::Op { syntax, opcode: index, lane, operands } => {
                let (opcode, number) = (&self.catalog.opcodes[*index], Number(*index));
                self.matched.push(id.clone());
                if !is_root {
                    let lane = self.lane_test(opcode, *lane);
                    self.tests.push(quote!(if #matcher.is(#id, #number, #lane)));
                }
                let attributes = (!opcode.layout().fields.is_empty())
                    .then(|| push(&mut self.pattern.attributes, String::new()));
                self.attribute_tests(syntax, opcode, id);
                let ids = self.operand_tests(syntax, opcode, id);
                let required = opcode
                    .layout()
                    .operands()
                    .filter(|operand| operand.count == crate::catalog::syntax::Count::One);
                let unwritten = required
                    .skip(operands.len())
                    .map(|operand| Typed::Wildcard(operand.ty.rule.lane(*lane)))
                    .gather();
                let ids = ids.iter().chain(std::iter::repeat(id));
                let operands = operands
                    .iter()
                    .chain(&unwritten)
                    .zip(ids)
                    .map(|(operand, id)| self.pattern(operand, id, false, aliases))
                    .gather();
                let (lane, attributes) = (self.optional_lane(*lane), self.optional(attributes));
                quote!(#private::Template::Op(#number, #lane, #attributes, &[#(#operands),*]))
            }
        }
    }

    /// Binds a node's operands to locals, in both orders if two commute.
    fn operand_tests(&mut self, op: &Op, opcode: &Opcode, id: &Ident) -> Vec<Ident> {
        let (layout, matcher) = (opcode.layout(), local("__matcher"));
        let is_placed = |&(_, b): &(usize, usize)| {
            layout
                .operands()
                .take(b)
                .all(|operand| operand.count == crate::catalog::syntax::Count::One)
        };
        let pair = opcode.commutative().filter(is_placed).filter(|&(a, _)| a < op.operands.len());
        let count = op.operands.len().max(pair.map_or(0, |(_, b)| b + 1));
        let ids = (0..count).map(|_| self.fresh()).gather();
        let (private, more) = (&self.private, op.more_operands.is_some());
        self.tests.push(if layout.is_inline() {
            quote!(let [#(#ids,)* ..] = #matcher.words(#id);)
        } else {
            quote!(if let #private::Some([#(#ids),*]) = #matcher.operands(#id, #more))
        });
        if let Some((a, b)) = pair.map(|(a, b)| (&ids[a], &ids[b])) {
            self.tests.push(quote!(for &(#a, #b) in &[(#a, #b), (#b, #a)]));
        }
        ids
    }

    fn attribute_tests(&mut self, op: &Op, opcode: &Opcode, id: &Ident) {
        let (private, matcher, module) = (self.private.clone(), local("__matcher"), self.module);
        for (name, pattern) in &op.attributes {
            let Some((position, field)) =
                opcode.layout().fields.iter().enumerate().find(|(_, field)| field.name == *name)
            else {
                continue;
            };
            let (value, ty, position) = (
                self.fresh(),
                field.stored_type(self.runtime, &quote!(#module::)),
                Number(position),
            );
            self.tests.push(quote!(let #value = #matcher.attribute::<#ty>(#id, #position);));
            let peeked = quote!(({ use #private::{PeekCopy, PeekReference}; (&#private::Peek(#value)).peek() }));
            let test = match pattern.as_ref().map_or_else(|| Some(name.clone()), lone_variable) {
                None => quote!(if let #private::pattern!(#pattern) = #peeked),
                Some(variable) => match self.earlier(&variable, &value) {
                    Some(earlier) => {
                        let field = field.field_type(self.runtime, &quote!(#module::));
                        quote!(if <#field>::same(#earlier, #value, #private::Scope::Everything))
                    }
                    None => quote!(let #variable = #peeked;),
                },
            };
            self.tests.push(test);
        }
    }

    fn replacement(&mut self, typed: &Typed) -> TokenStream {
        let (private, runtime, module) = (self.private.clone(), self.runtime, self.module);
        match typed {
            Typed::Node(name, _) => {
                let id = self.bound.iter().find(|(known, _)| *known == name.text).map(|(_, id)| id);
                let index = push(&mut self.replacement.nodes, quote!(#id));
                quote!(#private::Template::Node(#index, #private::None, ""))
            }
            Typed::Constant(tokens, lane) => {
                let (ty, lane_path) = (lane.rust_type(), self.lane(*lane));
                if let Some(Ok(bits)) = literal::bits(tokens, *lane) {
                    return quote!(#private::Template::Literal(#bits, #lane_path));
                }
                let value = isolated(runtime, tokens);
                let index = push(
                    &mut self.replacement.constants,
                    quote!(#private::Bound::bits::<#ty>(#value)),
                );
                quote!(#private::Template::Constant(#index, #lane_path, ""))
            }
            Typed::Op { syntax, opcode, lane, operands } => {
                let fields = syntax.attributes.iter().filter_map(|(name, value)| {
                    let field = self.catalog.opcodes[*opcode]
                        .layout()
                        .fields
                        .iter()
                        .find(|field| field.name == *name)?;
                    let (text, ty) = (&name.text, field.field_type(runtime, &quote!(#module::)));
                    let value = value
                        .as_ref()
                        .map_or_else(|| quote!(#name), |value| isolated(runtime, value));
                    Some(quote!(<#ty>::named(#text, #value)))
                });
                let fields = fields.gather();
                let attributes = (!fields.is_empty()).then(|| {
                    push(&mut self.replacement.attributes, quote!(#private::vec![#(#fields),*]))
                });
                let operands = operands.iter().map(|operand| self.replacement(operand)).gather();
                let (opcode, lane, attributes) =
                    (Number(*opcode), self.optional_lane(*lane), self.optional(attributes));
                quote!(#private::Template::Op(#opcode, #lane, #attributes, &[#(#operands),*]))
            }
            Typed::Wildcard(_) | Typed::Named(..) => quote!(),
        }
    }
}

impl Typed<'_> {
    fn unnamed(&self) -> &Self {
        if let Typed::Named(_, inner) = self { inner.unnamed() } else { self }
    }

    fn root(&self) -> (usize, Option<Lane>) {
        if let Typed::Op { opcode, lane, .. } = self.unnamed() {
            (*opcode, *lane)
        } else {
            (0, None)
        }
    }
}
