//! Replacement as people write it: a hash map, and a vector of users for each node. It checks nothing.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::interning::trace::{Grouped, ir::Opcode};
use crate::interning::{Interner, ordered};

#[derive(Clone, Default)]
pub struct Editable {
    ids: FxHashMap<Grouped, u32>,
    nodes: Vec<Grouped>,
    /// It may still name users that have been replaced.
    users: Vec<Vec<u32>>,
    successors: Vec<u32>,
    pending: Vec<u32>,
}

impl Interner<Grouped> for Editable {
    fn intern(&mut self, node: Grouped) -> u32 {
        let next = self.nodes.len() as u32;
        let id = *self.ids.entry(node).or_insert(next);
        if id == next {
            self.nodes.push(node);
            self.successors.push(id);
        }
        id
    }

    fn len(&self) -> usize {
        self.ids.len()
    }
}

impl Editable {
    pub fn list_users(&mut self) {
        self.users.resize(self.nodes.len(), Vec::new());
        for (user, &node) in (0..).zip(&self.nodes) {
            map_operands(node, |id| {
                self.users[id as usize].push(user);
                id
            });
        }
    }

    pub fn replace(&mut self, old: u32, new: u32) {
        let (old, new) = (self.resolve(old), self.resolve(new));
        if old != new {
            self.ids.remove(&self.nodes[old as usize]);
            self.successors[old as usize] = new;
            self.pending.push(old);
        }
        while let Some(old) = self.pending.pop() {
            let mut users = std::mem::take(&mut self.users[old as usize]);
            users.retain(|&user| self.update(user));
            let new = self.resolve(old);
            self.users[new as usize].extend(users);
        }
    }

    /// Says whether the user is still a node.
    fn update(&mut self, user: u32) -> bool {
        if self.successors[user as usize] != user {
            return false;
        }
        let node = map_operands(self.nodes[user as usize], |id| self.resolve(id));
        self.ids.remove(&std::mem::replace(&mut self.nodes[user as usize], node));
        match self.ids.entry(node) {
            Entry::Vacant(vacant) => _ = vacant.insert(user),
            Entry::Occupied(survivor) => {
                self.successors[user as usize] = *survivor.get();
                self.pending.push(user);
            }
        }
        self.successors[user as usize] == user
    }

    fn resolve(&self, mut id: u32) -> u32 {
        while self.successors[id as usize] != id {
            id = self.successors[id as usize];
        }
        id
    }
}

fn map_operands(node: Grouped, mut map: impl FnMut(u32) -> u32) -> Grouped {
    match node {
        Grouped::Param(_) | Grouped::Const(_) => node,
        Grouped::Unary(opcode, a) => Grouped::Unary(opcode, map(a)),
        Grouped::Binary(opcode @ (Opcode::AddF | Opcode::MulF), a, b) => {
            let [a, b] = ordered(map(a), map(b));
            Grouped::Binary(opcode, a, b)
        }
        Grouped::Binary(opcode, a, b) => Grouped::Binary(opcode, map(a), map(b)),
        Grouped::Fma(a, b, c) => Grouped::Fma(map(a), map(b), map(c)),
    }
}
