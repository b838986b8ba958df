//! From the names in a text to the nodes and types of the graph being built.

use alloc::{format, vec::Vec};
use std::collections::HashMap;

use super::cursor::{Cursor, Token};
use super::error::{Fault, Parse};
use super::names::{Names, Places};
use crate::storage::loader::{Label, Loader, Unfinished};
use crate::{AnyGraph, Lane, NodeId, Type};

pub(super) struct Labels<'t, 'g> {
    pub loader: Loader<'g>,
    pub places: Places,
    text: &'t str,
    /// Each name that is not a small number, in the order of [`Label::Name`].
    names: Vec<Token<'t>>,
    positions: HashMap<&'t str, u32, foldhash::fast::RandomState>,
}

/// A name where it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Mention<'t> {
    pub token: Token<'t>,
    pub label: Label,
}

impl<'t, 'g> Labels<'t, 'g> {
    pub fn new(graph: &'g mut AnyGraph, text: &'t str) -> Self {
        let (places, names, positions) = Default::default();
        Labels { loader: Loader::new(graph), places, text, names, positions }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mention(&mut self, cursor: &mut Cursor<'t>) -> Parse<Mention<'t>> {
        let token = cursor.name()?;
        // The table of numbers stays in proportion to the text, whatever number is in it.
        let label = match small_number(&token.text.as_bytes()[1..]) {
            Some(number) if number as usize <= self.text.len() / 4 => Label::Number(number),
            _ => self.intern(token),
        };
        Ok(Mention { token, label })
    }

    fn intern(&mut self, token: Token<'t>) -> Label {
        Label::Name(*self.positions.entry(token.text).or_insert_with(|| {
            self.names.push(token);
            self.names.len() as u32 - 1
        }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn define(&mut self, name: Mention<'t>, id: NodeId) -> Parse<()> {
        if self.loader.defined(name.label).is_some() {
            let message = format!("`{}` is defined twice", name.token.text);
            return Err(Fault::new(name.token.span(), message));
        }
        self.loader.define(name.label, id);
        self.places.note(id, name.token.start);
        Ok(())
    }

    /// The node of that name, or a placeholder of type `ty` for it.
    pub fn expect(&mut self, name: Mention<'t>, ty: Type) -> Parse<NodeId> {
        let id = self.loader.expect(name.label, ty);
        let id = id.map_err(|error| Fault::new(name.token.span(), error))?;
        self.places.note(id, name.token.start);
        let graph = &*self.loader.graph;
        let (found, ty) = (graph.ty(id), graph.resolve_type(ty));
        if found == ty {
            return Ok(id);
        }
        let message = match ty {
            Type::TYPE => "is a value, not a type".into(),
            _ => format!("has type {}, not {}", graph.type_name(found), graph.type_name(ty)),
        };
        let message = self.places.reword(&message, self.text);
        Err(Fault::new(name.token.span(), format!("`{}` {message}", name.token.text)))
    }

    /// A built-in type, or the name of a declared one.
    pub fn ty(&mut self, cursor: &mut Cursor<'t>) -> Parse<Type> {
        if cursor.peek() != Some(b'%') {
            return built_in_type(cursor);
        }
        let name = self.mention(cursor)?;
        self.expect(name, Type::TYPE).map(Type::declared_by)
    }

    /// The fault of using a name that has no definition so far.
    #[cold]
    pub fn undefined(&self, name: Token<'t>) -> Fault {
        let defined = self.defined_names().map(|(token, _)| token.text);
        // Any two names of one letter are one edit apart.
        let is_short = name.text.chars().count() <= 2;
        let alike = defined.filter(|other| !is_short || other.eq_ignore_ascii_case(name.text));
        Fault::new(name.span(), format!("`{}` is not defined", name.text)).suggest(name.text, alike)
    }

    fn defined_names(&self) -> impl Iterator<Item = (Token<'t>, NodeId)> {
        let labelled = (0..).map(Label::Name).zip(&self.names);
        labelled.filter_map(|(label, &token)| Some((token, self.loader.defined(label)?)))
    }

    /// Closes the loops, and gives the roots' ids and the names.
    pub fn finish(mut self, roots: &[Mention<'t>]) -> Parse<(Vec<NodeId>, Names)> {
        self.loader.finish().map_err(|unfinished| self.explain(unfinished))?;
        let graph = &*self.loader.graph;
        let roots = roots.iter().map(|root| match self.loader.defined(root.label) {
            Some(id) => Ok(graph.resolve(id)),
            None => Err(self.undefined(root.token)),
        });
        let roots = roots.collect::<Parse<_>>()?;
        let by_name = self
            .defined_names()
            .filter(|(token, _)| !token.text[1..].bytes().all(|byte| byte.is_ascii_digit()))
            .map(|(token, id)| (token.text[1..].into(), (token.start as u32, graph.resolve(id))))
            .collect();
        Ok((roots, Names { by_name, places: self.places }))
    }

    #[cold]
    fn explain(&self, unfinished: Unfinished) -> Fault {
        let token = |id| self.places.token(id, self.text).unwrap_or(Token { text: "", start: 0 });
        match unfinished {
            Unfinished::Undefined(placeholder) => self.undefined(token(placeholder)),
            Unfinished::Mistyped { placeholder, used, defined } => {
                let message =
                    format!("{placeholder} is used here as {used}, but defined later as {defined}");
                Fault::new(token(placeholder).span(), self.places.reword(&message, self.text))
            }
            Unfinished::Rejected(node, error) => {
                Fault::new(token(node).span(), self.places.reword(&format!("{error}"), self.text))
            }
            Unfinished::Invalid(error) => {
                self.places.blame(&error, self.text).unwrap_or_else(|| {
                    let end = self.text.trim_end().len();
                    Fault::new(
                        end..end,
                        format!("once its references ahead are filled in: {error}"),
                    )
                })
            }
        }
    }
}

/// The number that these digits spell, in the one way that it is printed.
#[inline]
fn small_number(digits: &[u8]) -> Option<u32> {
    if digits.len() > 9 || matches!(digits, [b'0', _, ..]) {
        return None;
    }
    digits.iter().try_fold(0, |number, digit| {
        digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'))
    })
}

pub(super) fn built_in_type(cursor: &mut Cursor<'_>) -> Parse<Type> {
    let word = cursor.word("a type")?;
    word.text.parse().map_err(|error| {
        let length = word.text.find(['x', 'X']).map_or("", |at| &word.text[at..]);
        let length = length.to_lowercase().replace("xn", "xN");
        let alike: Vec<_> = Lane::ALL.iter().map(|lane| format!("{lane}{length}")).collect();
        let valid = alike.iter().map(|name| &**name).filter(|name| name.parse::<Type>().is_ok());
        Fault::new(word.span(), error).suggest(word.text, valid.chain(["memory", "control"]))
    })
}
