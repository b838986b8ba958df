//! Lays out classes and opcodes in preorder.

use std::rc::Rc;

use super::link::{Entry, link};
use super::settings::{columns, emit};
use super::{Catalog, Class, Lanes, MAX_LEVELS, MAX_OPCODES, Opcode, Traits};
use crate::catalog::syntax::*;
use crate::collections::{Distinct, Gather, Seen};
use crate::errors::Errors;
use crate::lane::Lane;
use crate::name::Name;

/// The traits of each of an entry's rows, with that row's lanes.
type Bequest = Vec<(Rc<Traits>, Vec<Lane>)>;

pub fn resolve<'t>(table: &'t Table, errors: &mut Errors) -> Catalog<'t> {
    let mut catalog = Catalog {
        table,
        emit: emit(table, errors),
        lanes: Lanes::new(&table.lanes, errors),
        columns: columns(table, errors),
        classes: Vec::new(),
        opcodes: Vec::new(),
        ranges: Distinct::default(),
    };
    let entries = link(table, errors);
    let root: Bequest = vec![(Rc::new(Traits::root(catalog.columns.len())), Vec::new())];
    let mut builder = Builder {
        catalog: &mut catalog,
        entries: &entries,
        names: Distinct::default(),
        errors,
        full: false,
    };
    for entry in entries.iter().filter(|entry| entry.parent.is_none()) {
        builder.entry(entry, None, &root, 1);
    }
    if builder.full {
        // Expanding that much for a table that cannot compile would only keep the user waiting.
        (catalog.classes, catalog.opcodes, catalog.ranges) = Default::default();
    }
    catalog
}

struct Builder<'a, 't> {
    catalog: &'a mut Catalog<'t>,
    entries: &'a [Entry<'t>],
    /// The opcodes' names, each numbered as its opcode.
    names: Seen,
    errors: &'a mut Errors,
    /// Whether a limit was passed.
    full: bool,
}

impl<'t> Builder<'_, 't> {
    fn entry(
        &mut self,
        entry: &Entry<'t>,
        parent: Option<usize>,
        inherited: &Bequest,
        level: usize,
    ) {
        let first = entry.rows[0];
        if self.full {
            return;
        }
        if level > MAX_LEVELS {
            self.errors
                .at(&first.name, format!("a table has at most {MAX_LEVELS} levels of parents"));
            return self.full = true;
        }
        let is_class = first.kind == Kind::Class || first.is_family || !entry.children.is_empty();
        let class = is_class.then_some(self.catalog.classes.len());
        let start = self.catalog.opcodes.len();
        let bequest: Bequest = entry
            .rows
            .iter()
            .flat_map(|row| self.row(row, entry, (parent, class), inherited))
            .gather();

        if is_class {
            let (members, traits) = (self.catalog.opcodes.len() - start, bequest[0].0.clone());
            self.catalog.classes.push(Class {
                row: first,
                parent,
                end: 0,
                opcodes: 0..0,
                members,
                traits,
            });
        }
        if self.catalog.opcodes.len().max(self.catalog.classes.len()) > MAX_OPCODES {
            self.errors.at(
                &first.name,
                format!("a table has at most {MAX_OPCODES} opcodes and as many classes"),
            );
            return self.full = true;
        }
        for &child in &entry.children {
            self.entry(&self.entries[child], class, &bequest, level + 1);
        }
        let opcodes = start..self.catalog.opcodes.len();
        if let Some(class) = class {
            self.catalog.classes[class].end = self.catalog.classes.len();
            self.catalog.classes[class].opcodes = opcodes.clone();
        }
        self.catalog.ranges.claim(&first.name.text, opcodes);
    }

    /// Adds a row's opcodes, and gives what its children inherit.
    fn row(
        &mut self,
        row: &'t NodeRow,
        entry: &Entry,
        (parent, class): (Option<usize>, Option<usize>),
        inherited: &Bequest,
    ) -> Bequest {
        let reported = self.errors.count();
        let members = self.catalog.lanes.resolve(&row.lanes, self.errors);
        let broken = entry.broken
            || self.errors.count() > reported
            || members.is_empty() != row.lanes.is_empty();
        let codes = row.properties.iter().find_map(|property| match &property.value {
            PropertyValue::Codes(codes) => Some((&property.name, codes)),
            _ => None,
        });

        // Under a family, each lane inherits from the parent's row for that lane.
        let mut made: Vec<(usize, Rc<Traits>)> = Vec::new();
        let mut traits_for = |lane: Option<Lane>, builder: &mut Self| {
            let source = inherited
                .iter()
                .position(|(_, lanes)| lane.is_some_and(|lane| lanes.contains(&lane)));
            let source = source.unwrap_or(0);
            if let Some((_, traits)) = made.iter().find(|(earlier, _)| *earlier == source) {
                return traits.clone();
            }
            let mut traits =
                inherited[source].0.child(row, &builder.catalog.columns, builder.errors);
            if broken {
                Rc::make_mut(&mut traits).broken = true;
            }
            made.push((source, traits.clone()));
            traits
        };

        if row.kind == Kind::Class {
            if let Some(lane) = row.lanes.first() {
                self.errors.at(lane, "a class has no lanes; put them on its ops");
            }
            if let Some((name, _)) = codes {
                self.errors.at(name, "a class has no code, and codes are never inherited");
            }
            if let Some(meaning) = row.meaning.as_ref().filter(|_| !row.name.inherited) {
                self.errors.span(meaning.span, "a class has no meaning; put it on its ops");
            }
            return vec![(
                traits_for(None, self),
                inherited.iter().flat_map(|(_, lanes)| lanes).copied().gather(),
            )];
        }

        let mut bequest = Bequest::new();
        if row.is_family {
            for (suffix, lane, _) in &members {
                let code = codes.and_then(|(_, codes)| {
                    codes
                        .iter()
                        .find(|code| code.suffix.as_ref().is_none_or(|own| own == suffix.as_str()))
                });
                let traits = traits_for(Some(*lane), self);
                self.opcode(
                    row.name.joined(suffix),
                    row,
                    vec![*lane],
                    (class, None),
                    traits.clone(),
                    code,
                );
                bequest.push((traits, vec![*lane]));
            }
        } else {
            let has = |lane: &Lane| match row.lanes.is_empty() {
                true => inherited.iter().any(|(_, lanes)| lanes.contains(lane)),
                false => members.iter().any(|member| member.1 == *lane),
            };
            let lanes = Lane::all().filter(has).gather();
            let (traits, code) = (
                traits_for(lanes.first().copied(), self),
                codes.and_then(|(_, codes)| codes.first()),
            );
            self.opcode(
                row.name.clone(),
                row,
                lanes.clone(),
                (parent, class),
                traits.clone(),
                code,
            );
            bequest.push((traits, lanes));
        }
        if let Some((property, codes)) = codes.filter(|_| !broken) {
            self.check_code_suffixes(row, property, codes, &members);
        }
        if bequest.is_empty() {
            bequest.push((traits_for(None, self), Vec::new()));
        }
        bequest
    }

    fn check_code_suffixes(
        &mut self,
        row: &NodeRow,
        property: &Name,
        codes: &[Code],
        members: &[(String, Lane, &Name)],
    ) {
        for (position, code) in codes.iter().enumerate() {
            match &code.suffix {
                None if row.is_family && members.len() > 1 => {
                    self.errors.at(
                        property,
                        format!(
                            "a family needs a code for each lane, as in `code = {{{}: {}, …}}`",
                            members[0].0, code.number
                        ),
                    );
                }
                Some(suffix) if !row.is_family => {
                    self.errors.at(suffix, "this row is one opcode; write `code = 1`")
                }
                Some(suffix) if members.iter().all(|member| *suffix != *member.0) => {
                    self.errors.unknown(
                        "lane of this row",
                        suffix,
                        members.iter().map(|member| member.0.as_str()),
                    );
                }
                Some(suffix)
                    if codes[..position].iter().any(|earlier| earlier.suffix == code.suffix) =>
                {
                    self.errors.at(suffix, format!("`{suffix}` is given twice"));
                }
                _ => continue,
            }
            let start = self.catalog.opcodes.len().saturating_sub(members.len().max(1));
            self.catalog.opcodes[start..].iter_mut().for_each(|opcode| opcode.broken = true);
        }
    }

    fn opcode(
        &mut self,
        name: Name,
        row: &'t NodeRow,
        lanes: Vec<Lane>,
        (parent, class): (Option<usize>, Option<usize>),
        traits: Rc<Traits>,
        code: Option<&'t Code>,
    ) {
        if matches!(name.text.as_str(), "ALL" | "TABLE") {
            return self.errors.at(
                &name,
                format!("an opcode cannot be called `{name}`: `Opcode::{name}` is a constant"),
            );
        }
        let Some(earlier) = self.catalog.opcodes.get_mut(self.names.add(&name.text, || ())) else {
            let (rows, broken) = (vec![(row, lanes.clone())], traits.broken);
            return self.catalog.opcodes.push(Opcode {
                name,
                rows,
                parent,
                class,
                lanes,
                traits,
                code,
                broken,
                constructor: None,
            });
        };
        if row.is_family
            || earlier.row().name != row.name
            || lanes.iter().any(|lane| earlier.lanes.contains(lane))
        {
            // The other rows of an extension can come first in the tree.
            let (name, earlier) =
                if name.inherited { (&earlier.name, &name) } else { (&name, &earlier.name) };
            return self.errors.duplicate("opcode", name, earlier);
        }

        earlier.broken |= traits.broken;
        let difference = traits.difference(&earlier.traits).or_else(|| {
            code.zip(earlier.code).is_some_and(|(a, b)| a.number != b.number).then_some("codes")
        });
        if let (Some(what), false) = (difference, earlier.broken) {
            let message =
                format!("the rows of `{name}` are one opcode, so their {what} must agree");
            self.errors.conflict(&name, message, &earlier.name, "its first row is here");
        }
        for (column, value) in
            Rc::make_mut(&mut earlier.traits).columns.iter_mut().zip(&traits.columns)
        {
            *column = column.take().or_else(|| value.clone());
        }
        earlier.code = earlier.code.or(code);
        earlier.lanes.extend_from_slice(&lanes);
        earlier.rows.push((row, lanes));
    }
}

impl Traits {
    fn difference(&self, other: &Traits) -> Option<&'static str> {
        let text = |fragment: &crate::tokens::Fragment| fragment.text.clone();
        let properties = |traits: &Traits| {
            let pair = traits.commutative.as_ref().map(|commutative| commutative.pair.clone());
            let functions = traits.checks.iter().chain(&traits.infer).map(text).gather();
            (traits.flags.clone(), pair, functions)
        };
        let mut columns = self.columns.iter().zip(&other.columns);
        if self.layout.key != other.layout.key {
            Some("operands, attributes and results")
        } else if properties(self) != properties(other) {
            Some("properties")
        } else {
            columns
                .any(|pair| matches!(pair, (Some(a), Some(b)) if a.text != b.text))
                .then_some("columns")
        }
    }
}
