//! What a text called its nodes, kept to print them again and to point at them.

use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};
use std::collections::HashMap;

use super::cursor::{Cursor, Token};
use super::error::{Fault, TextError};
use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap};

/// The names in a parsed text, other than numbers, and the place of each node.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Each name without its `%`, with its offset in the text.
    pub(super) by_name: HashMap<Box<str>, (u32, NodeId), foldhash::fast::RandomState>,
    pub(super) places: Places,
}

impl Names {
    /// The result that the text calls `%name`.
    pub fn get(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(name).map(|&(_, id)| id)
    }

    /// Shows an error that is about one of the parsed nodes, as those of `eval` are, on that node's
    /// line. `text` is what was parsed.
    pub fn locate(&self, error: &Error, text: &str) -> Option<TextError> {
        self.places.blame(error, text).map(|fault| TextError::new(text, fault))
    }

    /// What `text` calls an id, with its `%`.
    #[cfg(feature = "cli")]
    pub(crate) fn spelling<'t>(&self, id: NodeId, text: &'t str) -> Option<&'t str> {
        self.places.token(id, text).map(|token| token.text).filter(|name| name.starts_with('%'))
    }

    /// The name of each live id of `graph`: its own first name, or else that of an id that it replaced.
    pub(crate) fn by_id(&self, graph: &AnyGraph) -> NodeMap<Option<&str>> {
        let mut ranked: Vec<_> = (self.by_name.iter())
            .filter(|&(_, &(_, id))| graph.contains(id))
            .map(|(name, &(offset, id))| (graph.resolve(id) != id, offset, id, &**name))
            .collect();
        ranked.sort_unstable();
        let mut names = NodeMap::new();
        ranked.into_iter().rev().for_each(|(_, _, id, name)| names[graph.resolve(id)] = Some(name));
        names
    }
}

/// For each id, the offset of the name that made it, or of the opcode if it has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Places(Vec<u32>);

impl Places {
    /// Records the place of `id`, unless an earlier line built it already.
    #[inline]
    pub fn note(&mut self, id: NodeId, offset: usize) {
        while self.0.len() <= id.index() {
            self.0.push(offset as u32);
        }
    }

    pub fn token<'t>(&self, id: NodeId, text: &'t str) -> Option<Token<'t>> {
        let mut cursor = Cursor::at(text, *self.0.get(id.index())? as usize);
        cursor.name().or_else(|_| cursor.word("an opcode")).ok()
    }

    pub fn blame(&self, error: &Error, text: &str) -> Option<Fault> {
        let (ErrorKind::Cycle(node)
        | ErrorKind::Eval { node, .. }
        | ErrorKind::Trap { node, .. }
        | ErrorKind::TypeChange { node, .. }) = error.kind()
        else {
            return None;
        };
        Some(Fault::new(self.token(*node, text)?.span(), self.reword(&error.to_string(), text)))
    }

    /// A graph's message with the text's names for its ids.
    pub fn reword(&self, message: &str, text: &str) -> String {
        let mut pieces = message.split('%');
        let mut reworded = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let rest = piece.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let id = piece[..piece.len() - rest.len()].parse().ok().map(NodeId);
            reworded += &match id.and_then(|id| self.token(id, text)) {
                Some(name) => format!("{}{rest}", name.text),
                None => format!("%{piece}"),
            };
        }
        reworded
    }
}
