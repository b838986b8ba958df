//! Tables indexed by ids.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use super::heads::Heads;
use crate::{NodeId, Type};

/// A dense side table. Every id has a value: the default, until it is written.
///
/// A few writes to ids that are far apart cost no more than they would in a hash map, so a table for
/// a small part of a large graph is cheap.
///
/// ```
/// use node_catalog::{NodeId, NodeMap};
///
/// let mut depth = NodeMap::<u32>::new();
/// depth[NodeId::from_index(7)] += 1;
/// assert_eq!(depth[NodeId::from_index(900)], 0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct NodeMap<T> {
    values: Vec<T>,
    /// The values beyond those, until there are enough to be worth filling the gap.
    far: Vec<(NodeId, T)>,
    /// Where each id is in `far`.
    places: Heads,
    /// One more than the last id that was written.
    bound: usize,
    default: T,
}

impl<T> NodeMap<T> {
    /// A table of `T::default()`.
    pub fn new() -> Self
    where
        T: Default,
    {
        Self::default()
    }

    /// A table of `default`.
    pub const fn with_default(default: T) -> Self {
        NodeMap { values: Vec::new(), far: Vec::new(), places: Heads::new(), bound: 0, default }
    }

    /// Gives every id the default again, and keeps the memory.
    pub fn clear(&mut self) {
        self.values.clear();
        self.far.clear();
        self.places.clear();
        self.bound = 0;
    }

    #[cold]
    fn far(&self, id: NodeId) -> &T {
        self.far.get(self.places.get_out_of_line(id.0) as usize).map_or(&self.default, |it| &it.1)
    }
}

impl<T> Index<NodeId> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: NodeId) -> &T {
        match self.values.get(id.index()) {
            Some(value) => value,
            None if self.far.is_empty() => &self.default,
            None => self.far(id),
        }
    }
}

impl<T: Clone> IndexMut<NodeId> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        if id.index() < self.values.len() { &mut self.values[id.index()] } else { self.far_mut(id) }
    }
}

impl<T: Clone> NodeMap<T> {
    #[cold]
    fn far_mut(&mut self, id: NodeId) -> &mut T {
        self.bound = self.bound.max(id.index().saturating_add(1));
        // Filling 256 bytes takes about as long as one write to the hash table.
        let step = (256 / size_of::<T>().max(1)).max(1);
        if self.bound - self.values.len() <= step.saturating_mul(self.far.len() + 32) {
            // A little further, so that writing ids in order seldom comes here.
            self.values.resize(self.bound + step, self.default.clone());
            self.far.drain(..).for_each(|(id, value)| self.values[id.index()] = value);
            self.places.clear();
            return &mut self.values[id.index()];
        }
        let place = (self.places.get_out_of_line(id.0) as usize).min(self.far.len());
        if place == self.far.len() {
            self.places.push(id.0, place as u32);
            self.far.push((id, self.default.clone()));
        }
        &mut self.far[place].1
    }
}

/// What became of a graph's ids in a copy of it.
#[derive(Clone, Debug, Default)]
pub struct IdMap(pub(crate) NodeMap<Option<NodeId>>);

impl IdMap {
    /// The copy of `id`, unless it was not copied.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<NodeId> {
        self.0[id]
    }

    /// The copy of a type. A built-in type is its own copy.
    pub fn get_type(&self, ty: Type) -> Option<Type> {
        ty.node().map_or(Some(ty), |node| self.get(node).map(Type::declared_by))
    }
}

/// # Panics
/// If the id was not copied.
impl Index<NodeId> for IdMap {
    type Output = NodeId;

    #[track_caller]
    fn index(&self, id: NodeId) -> &NodeId {
        self.0[id].as_ref().unwrap_or_else(|| panic!("{id} was not copied"))
    }
}
