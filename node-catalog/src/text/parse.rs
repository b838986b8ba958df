//! Parsing lines into nodes. Most allocate nothing: the buffers are kept from line to line.

use alloc::{format, string::ToString, vec::Vec};
use core::ops::Range;
use std::collections::HashMap;

use super::attributes::{AttributeParser, Schemas, SplatBudget};
use super::cursor::{Cursor, Token};
use super::error::{Fault, Parse, TextError};
use super::labels::{Labels, Mention};
use super::names::Names;
use super::operands::implied_types;
use crate::attribute::{FieldSchema, Fields};
use crate::graph::draft::Request;
use crate::storage::{check_version, listing::check_loadable};
use crate::table::{Count, OpcodeInfo};
use crate::{AnyGraph, Error, ErrorKind, NodeId, Type};

pub(super) fn parse(graph: &mut AnyGraph, text: &str) -> Result<(Vec<NodeId>, Names), TextError> {
    if u32::try_from(text.len()).is_err() {
        return Err(TextError::new("", Fault::new(0..0, "a text must be shorter than 4 GiB")));
    }
    let (opcodes, rows, schemas, roots, line) = Default::default();
    let (cursor, labels, splats) =
        (Cursor::new(text), Labels::new(graph, text), SplatBudget::new());
    let parser = Parser { cursor, labels, splats, opcodes, rows, schemas, roots, line };
    parser.run().map_err(|fault| TextError::new(text, fault))
}

struct Parser<'t, 'g> {
    cursor: Cursor<'t>,
    labels: Labels<'t, 'g>,
    splats: SplatBudget,
    /// The opcodes seen so far.
    opcodes: HashMap<&'t str, OpcodeInfo, foldhash::fast::RandomState>,
    /// The attributes of each opcode, by its index, once they are needed.
    rows: Vec<Option<Vec<FieldSchema>>>,
    schemas: Schemas,
    roots: Vec<Mention<'t>>,
    line: Line<'t>,
}

/// The parts of the node being read.
#[derive(Default)]
struct Line<'t> {
    /// `None` for `_`.
    results: Vec<Option<Mention<'t>>>,
    operands: Vec<NodeId>,
    /// Where each operand is in the text.
    operand_starts: Vec<usize>,
    /// The operands that are not defined yet, with their positions.
    ahead: Vec<(usize, Mention<'t>)>,
    /// The positions of the operands in each pair of brackets.
    brackets: Vec<Range<usize>>,
    counts: Vec<u32>,
    attributes: Fields,
    types: Vec<Type>,
    types_span: Range<usize>,
}

impl<'t> Parser<'t, '_> {
    fn run(mut self) -> Parse<(Vec<NodeId>, Names)> {
        while let Some(first) = self.cursor.peek() {
            if first == b'%' {
                self.node()?;
            } else if self.cursor.eat_line_end() {
                continue;
            } else if self.cursor.eat_word("version") {
                self.version()?;
            } else if self.cursor.eat_word("roots") {
                self.roots()?;
            } else {
                self.node()?;
            }
        }
        self.labels.finish(&self.roots)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end_line(&mut self) -> Parse<()> {
        match self.cursor.eat_line_end() {
            true => Ok(()),
            false if self.cursor.peek() == Some(b'%') => Err(self.cursor.unexpected("`,`")),
            false => Err(self.cursor.unexpected("the end of the line")),
        }
    }

    fn version(&mut self) -> Parse<()> {
        let before = self.cursor;
        let word = self.cursor.word("a version number")?;
        let version = word.text.parse().map_err(|_| before.unexpected("a version number"))?;
        check_version(version).map_err(|message| Fault::new(word.span(), message))?;
        self.end_line()
    }

    fn roots(&mut self) -> Parse<()> {
        loop {
            self.roots.push(self.labels.mention(&mut self.cursor)?);
            if !self.cursor.eat(b',') {
                return self.end_line();
            }
        }
    }

    /// `results = Opcode operands {attributes} -> types`
    #[inline]
    fn node(&mut self) -> Parse<()> {
        let start = self.cursor.offset();
        self.results()?;
        let word = self.cursor.word("an opcode")?;
        let opcode = match self.opcodes.get(word.text) {
            Some(&opcode) => opcode,
            None => self.new_opcode(word)?,
        };
        self.operands()?;
        self.line.attributes.clear();
        if self.cursor.peek() == Some(b'{') {
            self.attributes(opcode)?;
        }
        self.line.types.clear();
        if self.cursor.eat_arrow() {
            self.types()?;
        }
        self.end_line()?;

        self.line.counts.clear();
        if !self.line.brackets.is_empty() {
            self.count_brackets(opcode, word)?;
        }
        if !self.line.ahead.is_empty() {
            self.await_operands(opcode, word)?;
        }
        let first = self.build(opcode, word)?;
        self.name_results(first, start, word)
    }

    #[inline]
    fn results(&mut self) -> Parse<()> {
        self.line.results.clear();
        loop {
            if self.cursor.peek() != Some(b'%') && self.cursor.eat_word("_") {
                self.line.results.push(None);
            } else if self.cursor.peek() == Some(b'%') || !self.line.results.is_empty() {
                self.line.results.push(Some(self.labels.mention(&mut self.cursor)?));
            } else {
                return Ok(());
            }
            if !self.cursor.eat(b',') {
                return self.cursor.expect(b'=');
            }
        }
    }

    #[cold]
    fn new_opcode(&mut self, word: Token<'t>) -> Parse<OpcodeInfo> {
        let opcode = self.labels.loader.graph.table().opcode(word.text);
        let opcode =
            opcode.map_err(|error| self.unknown_opcode(word, Fault::new(word.span(), error)))?;
        check_loadable(opcode).map_err(|error| Fault::new(word.span(), error))?;
        self.opcodes.insert(word.text, opcode);
        Ok(opcode)
    }

    fn unknown_opcode(&self, word: Token<'t>, fault: Fault) -> Fault {
        let (table, starts_line) = (self.labels.loader.graph.table(), self.line.results.is_empty());
        if starts_line && self.cursor.peek() == Some(b'=') {
            return fault.help(format!("a name starts with `%`, as in `%{:.40}`", word.text));
        }
        if let Ok(class) = table.class(word.text) {
            let some: Vec<_> = class.opcodes().take(6).map(OpcodeInfo::name).collect();
            return fault.help(format!("it is a class, of opcodes such as {}", some.join(", ")));
        }
        let keywords = ["roots", "version"].into_iter().filter(|_| starts_line);
        fault.suggest(word.text, keywords.chain(table.opcodes().map(OpcodeInfo::name)))
    }

    #[inline]
    fn operands(&mut self) -> Parse<()> {
        let Parser { cursor, labels, line, .. } = self;
        line.operands.clear();
        line.operand_starts.clear();
        line.ahead.clear();
        line.brackets.clear();
        let mut more = matches!(cursor.peek(), Some(b'%' | b'['));
        while more {
            if cursor.eat(b'[') {
                let start = line.operands.len();
                cursor.items(b']', |cursor| line.operand(cursor, labels))?;
                line.brackets.push(start..line.operands.len());
            } else {
                line.operand(cursor, labels)?;
            }
            more = cursor.eat(b',');
        }
        Ok(())
    }

    fn attributes(&mut self, opcode: OpcodeInfo) -> Parse<()> {
        let Parser { cursor, labels, splats, rows, schemas, line, .. } = self;
        if rows.len() <= opcode.index() {
            rows.resize(opcode.index() + 1, None);
        }
        let row = rows[opcode.index()]
            .get_or_insert_with(|| labels.loader.graph.attribute_schemas(opcode));
        AttributeParser { schemas, labels, splats }.fields(cursor, row, &mut line.attributes, 1)
    }

    fn types(&mut self) -> Parse<()> {
        let start = self.cursor.offset();
        while self.line.types.is_empty() || self.cursor.eat(b',') {
            self.line.types.push(self.labels.ty(&mut self.cursor)?);
        }
        self.line.types_span = self.cursor.since(start);
        Ok(())
    }

    /// Brackets go around every optional or variadic operand, or none.
    fn count_brackets(&mut self, opcode: OpcodeInfo, word: Token<'t>) -> Parse<()> {
        let Line { counts, brackets, operands, .. } = &mut self.line;
        counts.extend(brackets.iter().map(|range| range.len() as u32));
        let mut end = 0;
        let expected =
            opcode.signature().groups(operands.len(), counts).filter_map(|(operand, count)| {
                end += count;
                (operand.count != Count::One).then_some(end - count..end)
            });
        if expected.eq(brackets.iter().cloned()) {
            return Ok(());
        }
        let message = "brackets go around each optional or variadic operand, and no other";
        Err(with_row(Fault::new(word.span(), message), opcode))
    }

    /// Gives the operands that are not defined yet their placeholders.
    fn await_operands(&mut self, opcode: OpcodeInfo, word: Token<'t>) -> Parse<()> {
        let Parser { labels, line, .. } = self;
        let (expected, found) = (opcode.arity(), line.operands.len());
        if !expected.allows(found) {
            let error =
                ErrorKind::WrongCount { opcode: opcode.name(), what: "operand", expected, found };
            return Err(self.explain(&error.into(), opcode, word));
        }
        let graph = &*labels.loader.graph;
        let known: Vec<_> =
            line.operands.iter().map(|&id| (id != Line::AHEAD).then(|| graph.ty(id))).collect();
        let implied = implied_types(opcode, &known, &line.counts, &line.types);
        for &(position, name) in &line.ahead {
            let implied = implied.get(position).copied().flatten();
            line.operands[position] = match (labels.loader.known(name.label), implied) {
                (Some(id), _) => id,
                (None, Some(ty)) => labels.expect(name, ty)?,
                (None, None) => {
                    let text = name.token.text;
                    let help =
                        format!("if it comes later, give its type here, as in `{text}: i32`");
                    return Err(labels.undefined(name.token).or_help(help));
                }
            };
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build(&mut self, opcode: OpcodeInfo, word: Token<'t>) -> Parse<NodeId> {
        let Line { results, operands, counts, attributes, types, types_span, .. } = &self.line;
        // Types that the row would infer may be written too, and are then checked.
        let is_claim = !types.is_empty() && opcode.signature().storage.given == 0;
        let given = if is_claim { &[] } else { &types[..] };
        let request = Request::counted(opcode.index, operands, given, counts);
        let built = self.labels.loader.build(request, attributes, results);
        let first = built.map_err(|error| self.explain(&error, opcode, word))?;

        let graph = &*self.labels.loader.graph;
        if is_claim {
            let actual = graph.store.result_types(first);
            if !types.iter().map(|&ty| graph.resolve_type(ty)).eq(actual.iter().copied()) {
                let names: Vec<_> = actual.iter().map(|&ty| graph.type_name(ty)).collect();
                let names = if names.is_empty() { "nothing".into() } else { names.join(", ") };
                let names = self.labels.places.reword(&names, self.cursor.text);
                return Err(Fault::new(types_span.clone(), format!("{} gives {names}", word.text)));
            }
        }
        Ok(first)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn name_results(&mut self, first: NodeId, start: usize, word: Token<'t>) -> Parse<()> {
        let (results, store) = (&self.line.results, &self.labels.loader.graph.store);
        let count = store.id_types(first).len();
        if !results.is_empty() && results.len() != count {
            let plural = if count == 1 { "" } else { "s" };
            let message =
                format!("{} takes {count} name{plural} here, found {}", word.text, results.len());
            return Err(Fault::new(start..word.span().end, message));
        }
        if !results.is_empty() && results.iter().all(Option::is_none) {
            return Err(Fault::new(start..start + 1, "every result is `_`")
                .help("name one, or start the line with the opcode"));
        }
        for (position, name) in results.iter().enumerate() {
            if let Some(name) = *name {
                self.labels.define(name, first.plus(position))?;
            }
        }
        self.labels.places.note(first.plus(count - 1), start);
        Ok(())
    }

    /// Points a graph's refusal at the operand or type that it is about.
    #[cold]
    fn explain(&self, error: &Error, opcode: OpcodeInfo, word: Token<'t>) -> Fault {
        let (line, text) = (&self.line, self.cursor.text);
        let ErrorKind::WrongType { place, .. } = error.kind() else {
            return with_row(Fault::new(word.span(), error), opcode);
        };
        let groups = opcode.signature().groups(line.operands.len(), &line.counts);
        let mut places = groups.flat_map(|(operand, count)| {
            (0..count).map(|index| match operand.count {
                Count::Variadic => format!("operand `{}[{index}]`", operand.name),
                _ => format!("operand `{}`", operand.name),
            })
        });
        let start = places.position(|it| it == *place).and_then(|at| line.operand_starts.get(at));
        let span = match start.and_then(|&start| Cursor::at(text, start).name().ok()) {
            Some(operand) => operand.span(),
            None if place == "given type" => line.types_span.clone(),
            None => word.span(),
        };
        with_row(Fault::new(span, self.labels.places.reword(&error.to_string(), text)), opcode)
    }
}

impl<'t> Line<'t> {
    /// Stands for an operand until the rest of the line has told its type.
    const AHEAD: NodeId = NodeId(u32::MAX);

    /// `%name` or `%name: type`
    #[inline]
    fn operand(&mut self, cursor: &mut Cursor<'t>, labels: &mut Labels<'t, '_>) -> Parse<()> {
        let name = labels.mention(cursor)?;
        if cursor.eat(b':') {
            let ty = labels.ty(cursor)?;
            labels.expect(name, ty)?;
        }
        let id = labels.loader.defined(name.label).unwrap_or_else(|| {
            self.ahead.push((self.operands.len(), name));
            Line::AHEAD
        });
        self.operands.push(id);
        self.operand_starts.push(name.token.start);
        Ok(())
    }
}

fn with_row(fault: Fault, opcode: OpcodeInfo) -> Fault {
    fault.help(format!("the row is {opcode}"))
}
