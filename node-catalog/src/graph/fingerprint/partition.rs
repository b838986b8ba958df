//! Telling look-alike nodes apart by their surroundings: colour refinement.
//!
//! The nodes are kept in a row of *cells*, at first one for each label. A cell splits when its nodes
//! differ in their edges to or from another cell. Nothing here depends on how nodes are numbered, so
//! neither does the order of the cells. The largest piece of a split is not looked at again, which
//! bounds all the work by `O(edges · log² nodes)` (Hopcroft).

use alloc::{collections::VecDeque, vec, vec::Vec};
use core::cmp::{Ordering, Reverse};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::outline::{Edge, Outline};

/// A cell is named by the position in `row` at which it starts.
pub struct Partition<'a> {
    outline: &'a Outline,
    users: Users,
    row: Vec<u32>,
    /// By node.
    places: Vec<Place>,
    /// By the position at which a cell starts.
    cells: Vec<Cell>,
    /// Cells whose neighbours may have to split.
    queue: VecDeque<u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    position: u32,
    cell: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    end: u32,
    is_queued: bool,
}

/// A node with edges to or from the cell being looked at. `weight` sums the hashes of their roles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour {
    cell: u32,
    weight: u64,
    node: u32,
}

impl<'a> Partition<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let len = outline.len();
        let key = |&node: &u32| (node != outline.root.node, outline.label(node));
        let mut row: Vec<u32> = (0..len as u32).collect();
        row.sort_unstable_by_key(key);

        let (mut places, mut cells) = (vec![Place::default(); len], vec![Cell::default(); len]);
        let (mut queue, mut cell) = (VecDeque::new(), 0);
        for members in row.chunk_by(|a, b| key(a) == key(b)) {
            for (position, &node) in (cell..).zip(members) {
                places[node as usize] = Place { position, cell };
            }
            let end = cell + members.len() as u32;
            cells[cell as usize] = Cell { end, is_queued: true };
            queue.push_back(cell);
            cell = end;
        }
        let mut partition =
            Partition { outline, users: Users::new(outline), row, places, cells, queue };
        partition.refine();
        partition
    }

    /// Orders two nodes. If nothing tells them apart, either order describes the same graph; the one
    /// chosen then tells their neighbours apart, so that later choices agree with it.
    pub fn order(&mut self, a: u32, b: u32) -> Ordering {
        let cell = self.cell_of(a);
        if cell == self.cell_of(b) {
            self.split(&[Neighbour { cell, weight: 0, node: a }]);
            self.refine();
        }
        self.cell_of(a).cmp(&self.cell_of(b))
    }

    fn cell_of(&self, node: u32) -> u32 {
        self.places[node as usize].cell
    }

    fn refine(&mut self) {
        let mut neighbours = Vec::new();
        while let Some(cell) = self.queue.pop_front() {
            self.cells[cell as usize].is_queued = false;
            self.find_neighbours(cell, &mut neighbours);
            neighbours.chunk_by(|a, b| a.cell == b.cell).for_each(|movers| self.split(movers));
        }
    }

    /// Leaves them sorted, and leaves out those that are alone in their cells.
    fn find_neighbours(&self, cell: u32, found: &mut Vec<Neighbour>) {
        found.clear();
        let mut add = |node: u32, role: u64, direction: u64| {
            let cell = self.cell_of(node);
            if self.cells[cell as usize].end - cell > 1 {
                let weight = xxh3_64_with_seed(&role.to_le_bytes(), direction);
                found.push(Neighbour { cell, weight, node });
            }
        };
        for &node in &self.row[cell as usize..self.cells[cell as usize].end as usize] {
            for (position, edge) in self.outline.edges(node).iter().enumerate() {
                add(edge.node, role(self.outline, node, position), 0);
            }
            for &(user, position) in self.users.of(node) {
                add(user, role(self.outline, user, position as usize), 1);
            }
        }
        found.sort_unstable_by_key(|neighbour| neighbour.node);
        found.dedup_by(|repeat, kept| {
            let is_repeat = repeat.node == kept.node;
            if is_repeat {
                kept.weight = kept.weight.wrapping_add(repeat.weight);
            }
            is_repeat
        });
        found.sort_unstable();
    }

    /// Moves some nodes of one cell to its end, as a new cell for each weight. The others are not
    /// touched, so the cost is that of the movers.
    fn split(&mut self, movers: &[Neighbour]) {
        let whole = movers[0].cell;
        let Cell { end, is_queued } = self.cells[whole as usize];
        let mut next = end - movers.len() as u32;
        self.cells[whole as usize].end = next;
        for piece in movers.chunk_by(|a, b| a.weight == b.weight) {
            let cell = next;
            for mover in piece {
                let (from, displaced) =
                    (self.places[mover.node as usize].position, self.row[next as usize]);
                self.row.swap(from as usize, next as usize);
                self.places[displaced as usize].position = from;
                self.places[mover.node as usize] = Place { position: next, cell };
                next += 1;
            }
            self.cells[cell as usize].end = next;
        }

        let size = |cells: &[Cell], cell: u32| cells[cell as usize].end - cell;
        let after = |&cell: &u32| Some(self.cells[cell as usize].end).filter(|&next| next < end);
        let pieces = core::iter::successors(Some(whole), after);
        let largest = pieces.min_by_key(|&cell| Reverse(size(&self.cells, cell)));
        let skipped = if is_queued { Some(whole) } else { largest };
        let mut cell = whole;
        while cell < end {
            if Some(cell) != skipped {
                self.cells[cell as usize].is_queued = true;
                self.queue.push_back(cell);
            }
            cell = self.cells[cell as usize].end;
        }
    }
}

/// What an edge is to its user: which operand, and which result. Commutative operands are one.
fn role(outline: &Outline, user: u32, position: usize) -> u64 {
    let Edge { result, .. } = outline.edges(user)[position];
    let pair = outline.commutative(user).filter(|&(_, b)| b == position);
    (pair.map_or(position, |(a, _)| a) as u64) << 32 | u64::from(result)
}

/// The edges backwards: for each node, its users and the position that it has in each.
struct Users {
    starts: Vec<usize>,
    uses: Vec<(u32, u32)>,
}

impl Users {
    fn new(outline: &Outline) -> Users {
        let edges = (0..outline.len() as u32).flat_map(|user| {
            let edges = (0..).zip(outline.edges(user));
            edges.map(move |(position, edge)| (edge.node as usize, (user, position)))
        });
        let mut starts = vec![0; outline.len() + 1];
        edges.clone().for_each(|(node, _)| starts[node] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Each entry is now an end, and filling backwards makes it a start.
        let mut uses = vec![(0, 0); total];
        for (node, edge) in edges {
            starts[node] -= 1;
            uses[starts[node]] = edge;
        }
        Users { starts, uses }
    }

    fn of(&self, node: u32) -> &[(u32, u32)] {
        &self.uses[self.starts[node as usize]..self.starts[node as usize + 1]]
    }
}
