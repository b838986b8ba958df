//! Use lists. A graph has none until it is first asked for users or edited.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use crate::{AnyGraph, NodeId};

/// An edge for each node and each id that it depends on. The edges to an id form a doubly linked
/// list, so one can leave a list of a million at no cost.
///
/// Each id has four cells side by side, so that an edit misses the cache seldom: the head of its own
/// list, then its first three edges. A cell's number says whose it is.
#[derive(Clone)]
pub(crate) struct Uses {
    cells: Vec<Cell>,
    /// The edges of nodes that have more than three. Their numbers start at [`FURTHER`].
    further: Vec<Further>,
    /// Unused entries of `further`, linked through `sibling`.
    free: u32,
    scratch: Vec<NodeId>,
}

#[derive(Clone, Copy)]
struct Cell {
    /// [`NONE`] in an unused edge. A head has here the first of its node's further edges.
    previous: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct Further {
    cell: Cell,
    user: NodeId,
    sibling: u32,
}

const NONE: u32 = u32::MAX;
const UNUSED: Cell = Cell { previous: NONE, next: NONE };
const CELLS: u32 = 4;
const FURTHER: u32 = 1 << 31;

impl Uses {
    /// How many ids can have cells.
    pub const MAX_IDS: usize = (FURTHER / CELLS) as usize;

    /// The first id of each user of `id`, the last to be linked first.
    #[inline]
    pub fn of(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let mut edge = self.cells.get(id.index() * CELLS as usize).map_or(NONE, |head| head.next);
        core::iter::from_fn(move || {
            let user = (edge != NONE).then(|| self.user(edge))?;
            edge = self.cell(edge).next;
            Some(user)
        })
    }

    /// Each id below `id_bound` with each of its users.
    pub fn sorted_edges(&self, id_bound: usize) -> Vec<(NodeId, NodeId)> {
        let ids = (0..id_bound).map(NodeId::from_index);
        let mut edges: Vec<_> =
            ids.flat_map(|id| self.of(id).map(move |user| (id, user))).collect();
        edges.sort_unstable();
        edges
    }

    #[inline(always)]
    fn user(&self, edge: u32) -> NodeId {
        match edge.checked_sub(FURTHER) {
            None => NodeId(edge / CELLS),
            Some(index) => self.further[index as usize].user,
        }
    }

    #[inline(always)]
    fn cell(&self, number: u32) -> &Cell {
        self.cells
            .get(number as usize)
            .unwrap_or_else(|| &self.further[(number - FURTHER) as usize].cell)
    }

    #[inline(always)]
    fn cell_mut(&mut self, number: u32) -> &mut Cell {
        match self.cells.get_mut(number as usize) {
            Some(cell) => cell,
            None => &mut self.further[(number - FURTHER) as usize].cell,
        }
    }

    /// Gives a node that has no edges one to each of `targets`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn link(&mut self, user: NodeId, targets: &[NodeId]) {
        let mut count = 0;
        for target in targets {
            let next = self.cells[(target.0 * CELLS) as usize].next;
            // A user's edges are made together, so a repeat is at the head.
            if next != NONE && self.user(next) == user {
                continue;
            }
            count += 1;
            let edge = if count < CELLS { user.0 * CELLS + count } else { self.add_further(user) };
            self.insert(edge, target.0 * CELLS);
        }
    }

    /// [`Uses::link`] for the first `len` of `words`. It has no branch that could be mispredicted.
    #[inline(always)]
    fn link_inline(&mut self, user: NodeId, words: [NodeId; 3], len: usize) {
        let [a, b, c] = words;
        let mut edge = user.0 * CELLS + 1;
        for (target, is_needed) in
            [(a, len > 0), (b, (len > 1) & (b != a)), (c, (len > 2) & (c != a) & (c != b))]
        {
            // An edge that is not needed is linked to itself, and so stays as it was.
            self.insert(edge, select_unpredictable(is_needed, target.0.wrapping_mul(CELLS), edge));
            self.cells[edge as usize].previous |= u32::from(is_needed).wrapping_sub(1);
            edge += u32::from(is_needed);
        }
    }

    /// Makes `edge` the first of the list at `head`.
    #[inline(always)]
    fn insert(&mut self, edge: u32, head: u32) {
        let next = core::mem::replace(&mut self.cells[head as usize].next, edge);
        self.cell_mut(select_unpredictable(next == NONE, edge, next)).previous = edge;
        *self.cell_mut(edge) = Cell { previous: head, next };
    }

    /// Makes the first user of `from` a user of `to` instead. It must not be one already.
    #[inline]
    pub(super) fn move_first(&mut self, from: NodeId, to: NodeId) {
        let edge = self.cells[(from.0 * CELLS) as usize].next;
        self.bypass(*self.cell(edge));
        self.insert(edge, to.0 * CELLS);
    }

    fn add_further(&mut self, user: NodeId) -> u32 {
        if self.free == NONE {
            let number = u32::try_from(self.further.len()).ok().filter(|&len| len < NONE - FURTHER);
            self.free = FURTHER + number.expect("use lists have fewer than 2³¹ further edges");
            self.further.push(Further { cell: UNUSED, user, sibling: NONE });
        }
        let edge = self.free;
        let sibling = core::mem::replace(&mut self.cells[(user.0 * CELLS) as usize].previous, edge);
        let unused = &mut self.further[(edge - FURTHER) as usize];
        self.free = core::mem::replace(unused, Further { cell: UNUSED, user, sibling }).sibling;
        edge
    }

    pub(super) fn unlink(&mut self, user: NodeId) {
        let head = (user.0 * CELLS) as usize;
        for edge in head + 1..head + CELLS as usize {
            let cell = core::mem::replace(&mut self.cells[edge], UNUSED);
            if cell.previous == NONE {
                return;
            }
            self.bypass(cell);
        }
        let mut edge = core::mem::replace(&mut self.cells[head].previous, NONE);
        while edge != NONE {
            self.bypass(*self.cell(edge));
            let freed = &mut self.further[(edge - FURTHER) as usize].sibling;
            (edge, self.free) = (core::mem::replace(freed, self.free), edge);
        }
    }

    #[inline(always)]
    fn bypass(&mut self, Cell { previous, next }: Cell) {
        self.cell_mut(previous).next = next;
        if next != NONE {
            self.cell_mut(next).previous = previous;
        }
    }

    #[inline]
    fn covers(&self, id_bound: usize) -> bool {
        self.cells.len() >= id_bound * CELLS as usize
    }

    #[inline]
    fn cover(&mut self, id_bound: usize) {
        if !self.covers(id_bound) {
            self.cells.resize(id_bound * CELLS as usize, UNUSED);
        }
    }
}

impl AnyGraph {
    #[inline]
    pub(crate) fn uses(&self) -> &Uses {
        self.store.uses.0.call_once(|| {
            // With room for the ids that the first edits will add.
            let cells =
                Vec::with_capacity((self.id_bound() + self.id_bound() / 4) * CELLS as usize);
            let mut uses = Uses { cells, further: Vec::new(), free: NONE, scratch: Vec::new() };
            uses.cover(self.id_bound());
            let mut targets = Vec::new();
            for user in self.store.firsts() {
                match self.inline_dependencies(user) {
                    Some((words, len)) => uses.link_inline(user, words, len),
                    None => {
                        targets.clear();
                        self.dependencies(user, &mut targets);
                        uses.link(user, &targets);
                    }
                }
            }
            uses
        })
    }

    /// A node's words and how many of them are operands, if it depends on nothing else.
    #[inline(always)]
    fn inline_dependencies(&self, first: NodeId) -> Option<([NodeId; 3], usize)> {
        let record = self.store.record(first);
        let signature = self.store.signature(record)?;
        (signature.storage.form.inline && !self.store.has_declared_types)
            .then_some((record.words, signature.arity.min))
    }

    /// Brings the use lists, if there are any, up to date with what a node now depends on.
    #[inline]
    pub(crate) fn note_uses(&mut self, first: NodeId) {
        if self.store.uses.0.get_mut().is_some() {
            self.relink(first);
        }
    }

    /// [`AnyGraph::note_uses`] for a node that may be unchanged and known already.
    #[inline(never)]
    pub(crate) fn note_if_new(&mut self, first: NodeId) {
        if self.store.uses.0.get_mut().is_some_and(|uses| !uses.covers(first.index() + 1)) {
            self.relink(first);
        }
    }

    #[inline(never)]
    fn relink(&mut self, first: NodeId) {
        let (is_live, inline) =
            (self.store.handle(first).is_some(), self.inline_dependencies(first));
        let Some(uses) = self.store.uses.0.get_mut() else { return };
        uses.cover(self.store.records.len());
        uses.unlink(first);
        if !is_live {
            return;
        }
        if let Some((words, len)) = inline {
            uses.link_inline(first, words, len);
        } else {
            let mut targets = core::mem::take(&mut uses.scratch);
            targets.clear();
            self.dependencies(first, &mut targets);
            let Some(uses) = self.store.uses.0.get_mut() else { return };
            uses.link(first, &targets);
            uses.scratch = targets;
        }
    }
}
