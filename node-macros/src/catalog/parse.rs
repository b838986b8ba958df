//! From rows of tokens to [`syntax`](super::syntax).

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Token, token};

use super::syntax::*;
use crate::docs::parse_docs;
use crate::errors::Errors;
use crate::field::Markers;
use crate::invocation::{Row, split};
use crate::lane::Lane;
use crate::name::Name;
use crate::tokens::{Fragment, compact, expression, peek_word, separated, take_word};

const KEYWORDS: [&str; 7] = ["op", "class", "type", "lanes", "column", "emit", "extends"];

/// Parses `rows`, after the exported rows of the table that they extend.
pub fn parse_table(base: Option<&str>, rows: &[Row], errors: &mut Errors) -> Table {
    let mut table = Table::default();
    for layer in base
        .into_iter()
        .flat_map(|base| base.split(super::export::LAYER_END))
        .filter(|layer| !layer.is_empty())
    {
        let mut parser =
            Parser { table: &mut table, errors: &mut Errors::default(), inherited: true };
        parser.rows(&split(layer.parse::<TokenStream>().unwrap_or_default()));
        table.base_emit = table.emit.take();
        table.layer += 1;
    }
    Parser { table: &mut table, errors, inherited: false }.rows(rows);
    // A value for such a column is not a further mistake.
    let Table { nodes, broken_columns, .. } = &mut table;
    for row in nodes {
        row.properties.retain(|property| !broken_columns.contains(&property.name));
    }
    table
}

/// The path of the `extends` row. One that is misplaced or misspelt counts, or else every name from
/// that table would be reported as unknown.
pub fn base_path(rows: &[Row]) -> Option<TokenStream> {
    let is_candidate = |row: &&Row| {
        row.keyword().is_some_and(|word| word == "extends" || !KEYWORDS.contains(&word.as_str()))
    };
    rows.iter().filter(is_candidate).find_map(|row| {
        let mut table = Table::default();
        Parser { table: &mut table, errors: &mut Errors::default(), inherited: false }
            .rows(std::slice::from_ref(row));
        table.base
    })
}

struct Parser<'a> {
    table: &'a mut Table,
    errors: &'a mut Errors,
    inherited: bool,
}

impl Parser<'_> {
    fn rows(&mut self, rows: &[Row]) {
        for (position, row) in rows.iter().enumerate() {
            let nodes = self.table.nodes.len();
            match row.parse(|input| self.row(input, position)) {
                Ok(()) => row.require_end(self.errors),
                Err(error) => {
                    self.table.nodes[nodes..].iter_mut().for_each(|node| node.broken = true);
                    self.errors.push(error);
                }
            }
        }
    }

    fn row(&mut self, input: ParseStream, position: usize) -> syn::Result<()> {
        let mut lints = TokenStream::new();
        let docs = parse_docs(input, &["doc", "cfg", "allow"], self.errors, |_, attribute| {
            let is_lint = attribute.path().is_ident("allow");
            lints.extend(is_lint.then(|| attribute.to_token_stream()));
            Ok(is_lint)
        })?;
        let keyword =
            self.name(input, "a row: `op`, `class`, `type`, `lanes`, `column` or `emit`")?;
        let known = KEYWORDS.iter().find(|known| keyword == ***known).copied();
        match known.or_else(|| self.errors.unknown("kind of row", &keyword, KEYWORDS)) {
            Some("op") => self.node(input, Kind::Op, docs, lints),
            Some("class") => self.node(input, Kind::Class, docs, lints),
            Some("type") => self.node(input, Kind::Type, docs, lints),
            Some("lanes") => self.lanes(input),
            Some("column") => self.column(input, docs),
            Some("emit") => {
                let outputs = separated(input, |input| {
                    self.name(input, "`opcodes`, `graph`, `node` or `visitor`")
                })?;
                self.table.emit.get_or_insert_default().extend(outputs);
                Ok(())
            }
            Some(_) => {
                if position > 0 {
                    self.errors.at(&keyword, "`extends` must be the first row");
                }
                let path = input.call(syn::Path::parse_mod_style)?;
                self.table.base.get_or_insert(path.into_token_stream());
                Ok(())
            }
            None => input.parse::<TokenStream>().map(drop),
        }
    }

    fn name(&self, input: ParseStream, what: &str) -> syn::Result<Name> {
        Name::parse(input, what, self.inherited)
    }

    fn lanes(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = self.name(input, "the name of a group of lanes")?;
        let mut row =
            LanesRow { name, members: Vec::new(), broken: false, layer: self.table.layer };
        let parsed = (|| {
            let content;
            syn::braced!(content in input);
            separated(&content, |input| {
                let suffix = self.name(input, "a lane's suffix, as in `I = i32`")?;
                let has_lane = input.parse::<Option<Token![=]>>()?.is_some();
                row.members.push((
                    suffix,
                    has_lane.then(|| self.name(input, "a lane, such as `i32`")).transpose()?,
                ));
                Ok(())
            })
        })();
        row.broken = parsed.is_err();
        self.table.lanes.push(row);
        parsed.map(drop)
    }

    fn column(&mut self, input: ParseStream, docs: Docs) -> syn::Result<()> {
        let name = self.name(input, "the name of a column")?;
        let rest = || {
            input.parse::<Token![:]>()?;
            syn::Result::Ok((self.rust_type(input)?, self.default(input)?))
        };
        let (ty, default) = rest().inspect_err(|_| self.table.broken_columns.push(name.clone()))?;
        self.table.columns.push(ColumnRow { docs, name, ty, default });
        Ok(())
    }

    fn default(&self, input: ParseStream) -> syn::Result<Option<Fragment>> {
        input.parse::<Option<Token![=]>>()?.map(|_| self.value(input)).transpose()
    }

    fn value(&self, input: ParseStream) -> syn::Result<Fragment> {
        if self.inherited {
            let text = input.parse::<syn::LitStr>()?.value();
            return Ok(Fragment { text, tokens: TokenStream::new(), layer: self.table.layer });
        }
        Ok(Fragment::new(expression(input)?, self.table.layer))
    }

    fn rust_type(&self, input: ParseStream) -> syn::Result<Fragment> {
        if self.inherited {
            return self.value(input);
        }
        let ty = input
            .parse::<syn::Type>()
            .map_err(|error| syn::Error::new(error.span(), "expected a Rust type"))?;
        let mut fragment = Fragment::new(ty.into_token_stream(), self.table.layer);
        fragment.text = compact(&fragment.text);
        Ok(fragment)
    }

    fn node(
        &mut self,
        input: ParseStream,
        kind: Kind,
        docs: Docs,
        lints: TokenStream,
    ) -> syn::Result<()> {
        let name = self.name(input, "the row's name")?;
        if name == *"ALL" {
            return Err(syn::Error::new(
                name.span,
                "a row cannot be called `ALL`: that is the list of opcodes or classes",
            ));
        }
        let mut row = NodeRow {
            kind,
            docs,
            lints,
            name,
            lanes: Vec::new(),
            is_family: false,
            parent: None,
            operands: Vec::new(),
            attributes: Vec::new(),
            results: None,
            properties: Vec::new(),
            meaning: None,
            broken: false,
            layer: self.table.layer,
        };
        let parsed = self.node_parts(input, &mut row);
        self.table.nodes.push(row);
        parsed
    }

    fn node_parts(&mut self, input: ParseStream, row: &mut NodeRow) -> syn::Result<()> {
        if input.peek(Token![<]) {
            row.is_family = true;
            lane_list(input, self.inherited, &mut row.lanes)?;
        } else if take_word(input, "for").is_some() {
            while {
                row.lanes.push(self.name(input, "a lane or a group of lanes")?);
                input.parse::<Option<Token![,]>>()?.is_some()
            } {}
        }
        if input.parse::<Option<Token![:]>>()?.is_some() {
            row.parent = Some(self.name(input, "the name of a parent")?);
        }
        if input.peek(token::Paren) {
            let content;
            syn::parenthesized!(content in input);
            separated(&content, |input| {
                self.operand(input).map(|operand| row.operands.push(operand))
            })?;
        }
        if input.peek(token::Brace) {
            let content;
            syn::braced!(content in input);
            separated(&content, |input| {
                self.attribute(input).map(|field| row.attributes.push(field))
            })?;
        }
        if input.parse::<Option<Token![->]>>()?.is_some() {
            row.results = Some(self.results(input)?);
        }
        if input.peek(token::Bracket) {
            let content;
            syn::bracketed!(content in input);
            separated(&content, |input| {
                self.property(input).map(|property| row.properties.push(property))
            })?;
        }
        if input.parse::<Option<Token![=]>>()?.is_some() {
            if input.is_empty() {
                return Err(input.error("expected the row's meaning"));
            }
            let span = input.span();
            let is_whole = peek_word(input, "whole")
                && input.peek2(token::Brace)
                && take_word(input, "whole").is_some();
            row.meaning = Some(Meaning { is_whole, tokens: input.parse()?, span });
        }
        if !input.is_empty() {
            return Err(input.error(
                "expected `;`; a row's parts come in the order \
                 `Name<lanes>: Parent (operands) { attributes } -> results [properties] = meaning`",
            ));
        }
        Ok(())
    }

    fn operand(&mut self, input: ParseStream) -> syn::Result<Operand> {
        let docs = parse_docs(input, &["doc"], self.errors, |_, _| Ok(false))?;
        let name = self.name(input, "the name of an operand")?;
        input.parse::<Token![:]>()?;
        let ty = self.type_rule(input)?;
        let count = if input.parse::<Option<Token![*]>>()?.is_some() {
            Count::Variadic
        } else if input.parse::<Option<Token![?]>>()?.is_some() {
            Count::Optional
        } else {
            Count::One
        };
        Ok(Operand { docs, name, ty, count })
    }

    fn attribute(&mut self, input: ParseStream) -> syn::Result<Attribute> {
        let mut markers = Markers::default();
        let docs = parse_docs(input, &Markers::NAMES, self.errors, |errors, attribute| {
            markers.take(attribute, self.table.layer, errors)
        })?;
        if self.inherited {
            markers.unquote();
        }
        let name = self.name(input, "the name of an attribute")?;
        input.parse::<Token![:]>()?;
        let ty = self.rust_type(input)?;
        markers.default = self.default(input)?;
        Ok(Attribute { docs, markers, name, ty })
    }

    fn results(&mut self, input: ParseStream) -> syn::Result<Vec<Output>> {
        if !input.peek(token::Paren) {
            return Ok(vec![self.result(input, None)?]);
        }
        let content;
        syn::parenthesized!(content in input);
        separated(&content, |input| {
            let name = self.name(input, "the name of a result, as in `value: vec`")?;
            let unnamed =
                "each result in parentheses has a name, as in `(value: vec, chain: memory)`";
            input.parse::<Token![:]>().map_err(|_| syn::Error::new(name.span, unnamed))?;
            self.result(input, Some(name))
        })
    }

    fn result(&mut self, input: ParseStream, name: Option<Name>) -> syn::Result<Output> {
        let Some(span) = take_word(input, "given") else {
            return Ok(Output { name, ty: self.type_rule(input)?, source: Source::Derived });
        };
        let any =
            || TypeRule { name: Name::new("any".into(), span, self.inherited), rule: Rule::Any };
        let ty = if input.cursor().ident().is_some() { self.type_rule(input)? } else { any() };
        let many = input.parse::<Option<Token![*]>>()?.is_some();
        Ok(Output { name, ty, source: if many { Source::GivenMany } else { Source::Given } })
    }

    fn type_rule(&self, input: ParseStream) -> syn::Result<TypeRule> {
        let name = self.name(input, "a type, such as `vec`, `i32` or `any`")?;
        let rule = match name.text.as_str() {
            "vec" if input.parse::<Option<Token![<]>>()?.is_some() => {
                let lane = self.name(input, "a lane, such as `i32`")?;
                input.parse::<Token![>]>()?;
                let unknown = || {
                    syn::Error::new(
                        lane.span,
                        format!("unknown lane `{lane}`; write a Rust type, such as `i32`"),
                    )
                };
                Rule::Like(Lane::named(&lane.text).ok_or_else(unknown)?)
            }
            word => Rule::named(word),
        };
        Ok(TypeRule { name, rule })
    }

    fn property(&mut self, input: ParseStream) -> syn::Result<Property> {
        let cleared = input.parse::<Option<Token![!]>>()?.is_some();
        let name = self.name(input, "a property or a column")?;
        let value = if input.peek(token::Paren) {
            let content;
            syn::parenthesized!(content in input);
            PropertyValue::Names(separated(&content, |input| {
                self.name(input, "the name of an operand")
            })?)
        } else if input.parse::<Option<Token![=]>>()?.is_none() {
            PropertyValue::None
        } else if name != *"code" {
            PropertyValue::Rust(self.value(input)?)
        } else if input.peek(token::Brace) {
            let content;
            syn::braced!(content in input);
            PropertyValue::Codes(separated(&content, |input| {
                let suffix = self.name(input, "a lane's suffix")?;
                input.parse::<Token![:]>()?;
                code(input, Some(suffix))
            })?)
        } else {
            PropertyValue::Codes(vec![code(input, None)?])
        };
        Ok(Property { cleared, name, value })
    }
}

/// `<Int, F>`.
pub fn lane_list(input: ParseStream, inherited: bool, lanes: &mut Vec<Name>) -> syn::Result<()> {
    input.parse::<Token![<]>()?;
    loop {
        lanes.push(Name::parse(input, "a lane or a group of lanes", inherited)?);
        if input.parse::<Option<Token![,]>>()?.is_none() || input.peek(Token![>]) {
            return input.parse::<Token![>]>().map(drop);
        }
    }
}

fn code(input: ParseStream, suffix: Option<Name>) -> syn::Result<Code> {
    let span = input.span();
    let number = input.parse::<syn::LitInt>().and_then(|number| number.base10_parse());
    let number = number.ok().filter(|_| input.is_empty() || input.peek(Token![,]));
    let number =
        number.ok_or_else(|| syn::Error::new(span, "a code is a number from 0 to 4294967295"))?;
    Ok(Code { suffix, number, span })
}

impl Rule {
    pub const WORDS: [&str; 11] =
        ["vec", "lane", "num", "mask", "wide", "narrow", "T", "any", "memory", "control", "type"];

    pub fn named(word: &str) -> Rule {
        use Rule::*;
        let rules = [
            Vec,
            Lane,
            Num,
            Like(crate::lane::Lane::BOOL),
            Wide,
            Narrow,
            Same,
            Any,
            Memory,
            Control,
            Type,
        ];
        let fixed = || {
            let Some((lane, length)) = word.split_once('x') else {
                return crate::lane::Lane::named(word).map(Scalar);
            };
            let digits = length.strip_suffix("xN").unwrap_or(length);
            let lanes = digits.parse().ok().filter(|lanes| (1..=1 << 16).contains(lanes))?;
            Some(Vector {
                lane: crate::lane::Lane::named(lane)?,
                lanes,
                scalable: digits != length,
            })
        };
        Rule::WORDS
            .iter()
            .position(|known| *known == word)
            .map(|index| rules[index])
            .or_else(fixed)
            .unwrap_or(Kind)
    }
}
