//! Use lists.

use alloc::vec::Vec;
use core::hint::{cold_path, select_unpredictable};

use crate::{AnyGraph, NodeId, NodeMap};

/// An edge for each node and each id that it depends on. The edges to an id form a doubly linked ring
/// with its head, so one can leave a list of a million at no cost. An unused edge is a ring of its own,
/// which spares linking and unlinking a branch.
///
/// Each id has four cells side by side, so that an edit misses the cache seldom: the head of its own
/// list, then its first three edges. A cell's number says whose it is.
#[derive(Clone)]
pub(crate) struct Uses {
    cells: Vec<Cell>,
    /// The edges of nodes that have more than three. Their numbers start at [`FURTHER`].
    further: Vec<Further>,
    /// Each such node's first entry of `further`. The others follow through `sibling`.
    first_further: NodeMap<u32>,
    /// Unused entries of `further`, linked in the same way.
    free: u32,
    scratch: Vec<NodeId>,
}

#[derive(Clone, Copy)]
struct Cell {
    previous: u32,
    next: u32,
}

impl Cell {
    #[inline(always)]
    fn alone(number: u32) -> Cell {
        Cell { previous: number, next: number }
    }
}

#[derive(Clone, Copy)]
struct Further {
    cell: Cell,
    user: NodeId,
    sibling: u32,
}

const NONE: u32 = u32::MAX;
const CELLS: u32 = 4;
const FURTHER: u32 = 1 << 31;

#[inline(always)]
fn head_of(id: NodeId) -> u32 {
    id.0.wrapping_mul(CELLS)
}

impl Uses {
    /// How many ids can have cells.
    pub const MAX_IDS: usize = (FURTHER / CELLS) as usize;

    pub(super) fn new() -> Uses {
        let (cells, further, scratch) = Default::default();
        Uses { cells, further, first_further: NodeMap::with_default(NONE), free: NONE, scratch }
    }

    /// Adds the nodes that were built since the last call.
    pub(super) fn catch_up(&mut self, graph: &AnyGraph) {
        let (start, end) = (self.cells.len(), graph.id_bound() * CELLS as usize);
        if start == 0 {
            // With room for the ids that the first edits will add.
            self.cells.reserve(end + end / 4);
        }
        self.cells.extend((start as u32..end as u32).map(Cell::alone));
        for id in graph.store.handles(start / CELLS as usize) {
            self.link(graph, graph.store.first(id));
        }
    }

    /// The first id of each user of `id`, the last to be linked first.
    #[inline]
    pub fn of(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let head = head_of(id);
        let mut edge = self.head(id).map_or(head, |cell| cell.next);
        core::iter::from_fn(move || {
            let user = (edge != head).then(|| self.user(edge))?;
            edge = self.cell(edge).next;
            Some(user)
        })
    }

    /// A word from the cells of `id`, for reading ahead.
    #[inline(always)]
    pub(super) fn peek(&self, id: NodeId) -> u32 {
        self.head(id).map_or(0, |head| head.next)
    }

    /// Each id below `id_bound` with each of its users.
    pub fn sorted_edges(&self, id_bound: usize) -> Vec<(NodeId, NodeId)> {
        let ids = (0..id_bound).map(NodeId::from_index);
        let mut edges: Vec<_> =
            ids.flat_map(|id| self.of(id).map(move |user| (id, user))).collect();
        edges.sort_unstable();
        edges
    }

    /// Of any id, even one beyond the graph.
    #[inline(always)]
    fn head(&self, id: NodeId) -> Option<&Cell> {
        self.cells.get(id.index().saturating_mul(CELLS as usize))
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
    fn rings(&mut self) -> Rings<'_> {
        Rings { cells: &mut self.cells, further: &mut self.further }
    }

    /// Gives a node that has no edges one to each id that it depends on.
    #[inline(always)]
    pub(super) fn link(&mut self, graph: &AnyGraph, user: NodeId) {
        match graph.inline_dependencies(user) {
            Some((words, len)) => self.rings().link_inline(user, words, len),
            None => self.link_any(graph, user),
        }
    }

    fn link_any(&mut self, graph: &AnyGraph, user: NodeId) {
        let (mut targets, mut count) = (core::mem::take(&mut self.scratch), 0);
        targets.clear();
        graph.dependencies(user, &mut targets);
        for &target in &targets {
            // A user's edges are made together, so a repeat is at the head.
            if self.of(target).next() == Some(user) {
                continue;
            }
            count += 1;
            let edge = if count < CELLS { head_of(user) + count } else { self.add_further(user) };
            self.rings().insert(edge, head_of(target));
        }
        self.scratch = targets;
    }

    fn add_further(&mut self, user: NodeId) -> u32 {
        if self.free == NONE {
            let number = u32::try_from(self.further.len()).ok().filter(|&len| len < NONE - FURTHER);
            self.free = FURTHER + number.expect("use lists have fewer than 2³¹ further edges");
            self.further.push(Further { cell: Cell::alone(self.free), user, sibling: NONE });
        }
        let edge = self.free;
        let unused = &mut self.further[(edge - FURTHER) as usize];
        let sibling = core::mem::replace(&mut self.first_further[user], edge);
        (self.free, unused.user) = (core::mem::replace(&mut unused.sibling, sibling), user);
        edge
    }

    #[inline]
    pub(super) fn unlink(&mut self, user: NodeId) {
        let mut rings = self.rings();
        (1..CELLS).for_each(|edge| rings.remove(head_of(user) + edge));
        if self.first_further[user] != NONE {
            self.unlink_further(user);
        }
    }

    fn unlink_further(&mut self, user: NodeId) {
        let mut edge = core::mem::replace(&mut self.first_further[user], NONE);
        while edge != NONE {
            self.rings().remove(edge);
            let freed = &mut self.further[(edge - FURTHER) as usize].sibling;
            (edge, self.free) = (core::mem::replace(freed, self.free), edge);
        }
    }

    /// Makes the first user of `from` a user of `to` instead. It may have had `to` already.
    #[inline]
    pub(super) fn move_first(&mut self, from: NodeId, to: NodeId, had_to: bool) {
        let (edge, mut rings) = (self.cells[head_of(from) as usize].next, self.rings());
        rings.remove(edge);
        if !had_to {
            rings.insert(edge, head_of(to));
        }
    }
}

/// Slices, so that a write to a cell cannot seem to change where the cells are.
struct Rings<'a> {
    cells: &'a mut [Cell],
    further: &'a mut [Further],
}

impl Rings<'_> {
    #[inline(always)]
    fn cell(&mut self, number: u32) -> &mut Cell {
        match self.cells.get_mut(number as usize) {
            Some(cell) => cell,
            None => {
                cold_path();
                &mut self.further[(number - FURTHER) as usize].cell
            }
        }
    }

    /// Puts the unused `edge` after `head`. If they are the same, nothing changes.
    #[inline(always)]
    fn insert(&mut self, edge: u32, head: u32) {
        let next = core::mem::replace(&mut self.cells[head as usize].next, edge);
        self.cell(next).previous = edge;
        *self.cell(edge) = Cell { previous: head, next };
    }

    #[inline(always)]
    fn remove(&mut self, edge: u32) {
        let Cell { previous, next } = core::mem::replace(self.cell(edge), Cell::alone(edge));
        self.cell(previous).next = next;
        self.cell(next).previous = previous;
    }

    /// [`Uses::link`] for the first `len` of `words`. It has no branch that could be mispredicted.
    #[inline(always)]
    fn link_inline(&mut self, user: NodeId, [a, b, c]: [NodeId; 3], len: usize) {
        let mut link = |position, target, is_needed| {
            let edge = head_of(user) + position;
            self.insert(edge, select_unpredictable(is_needed, head_of(target), edge));
        };
        link(1, a, len > 0);
        link(2, b, (len > 1) & (b != a));
        link(3, c, (len > 2) & (c != a) & (c != b));
    }
}
