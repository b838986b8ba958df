//! A graph's nodes in the order in which they are stored, with their numbers.
//!
//! Only a `cyclic` op refers ahead, and only into its own loop. A graph that is in such an order
//! keeps it, so storing what was loaded gives the same again.

use alloc::{borrow::Cow, format, string::String, vec, vec::Vec};

use super::{MAX_DEPTH, too_deep};
use crate::attribute::{Data, DataError, Fields};
use crate::graph::draft::Draft;
use crate::graph::order::Order;
use crate::table::OpcodeInfo;
use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap, Type};

pub(crate) struct Listing<'g> {
    graph: &'g AnyGraph,
    /// The first id of each node.
    pub order: Vec<NodeId>,
    pub roots: Vec<u32>,
    numbers: Vec<u32>,
}

/// A node with numbers for ids, in declared types too. One is reused for every node.
#[derive(Default)]
pub(crate) struct Entry {
    /// A number for each result that was not replaced. A node with no result has one too.
    pub results: Vec<Option<u32>>,
    pub operands: Vec<u32>,
    /// Empty unless several operands are optional or variadic.
    pub counts: Vec<u32>,
    pub attributes: Fields,
    /// The types of the `given` results.
    pub types: Vec<Type>,
    /// The operands that are defined later, with their types.
    pub ahead: Vec<(u32, Type)>,
}

const UNNUMBERED: u32 = u32::MAX;

impl<'g> Listing<'g> {
    pub fn new(graph: &'g AnyGraph, roots: &[NodeId]) -> Result<Self, Error> {
        let store = &graph.store;
        let (order, numbers) =
            (Vec::with_capacity(graph.len()), vec![UNNUMBERED; graph.id_bound()]);
        let mut listing = Listing { graph, order, roots: Vec::new(), numbers };
        let (mut next, mut dependencies, mut edges_ahead) = (0, Vec::new(), Vec::new());
        for first in store.firsts().filter(|&first| store.record(first).row().is_some()) {
            dependencies.clear();
            graph.dependencies(first, &mut dependencies);
            for &id in &dependencies {
                if listing.number(id) == UNNUMBERED {
                    edges_ahead.push((first, store.first(id)));
                }
            }
            listing.append(first, &mut next);
        }
        if !edges_ahead.is_empty() {
            // This also refuses placeholders and illegal cycles.
            let sorted = graph.order(&listing.order, None)?;
            if !listing.are_back_edges(&edges_ahead, &sorted) {
                listing.order.clear();
                next = 0;
                sorted.nodes.into_iter().for_each(|first| listing.append(first, &mut next));
            }
        }
        for root in graph.live_roots(roots)? {
            store.record(root).row().ok_or(ErrorKind::Placeholder(root))?;
            listing.roots.push(listing.number(root));
        }
        Ok(listing)
    }

    #[inline]
    fn append(&mut self, first: NodeId, next: &mut u32) {
        self.order.push(first);
        for id in self.graph.store.ids(first).filter(|&id| self.graph.store.is_live(id)) {
            self.numbers[id.index()] = *next;
            *next += 1;
        }
    }

    fn are_back_edges(&self, edges: &[(NodeId, NodeId)], order: &Order) -> bool {
        let mut loops = NodeMap::new();
        for range in &order.loops {
            order.nodes[range.clone()].iter().for_each(|&node| loops[node] = range.end);
        }
        let is_in_loop = |user, used| loops[user] != 0 && loops[user] == loops[used];
        edges.iter().all(|&(user, used)| self.graph.is_cyclic(user) && is_in_loop(user, used))
    }

    /// The number of a live id.
    #[inline]
    pub fn number(&self, id: NodeId) -> u32 {
        self.numbers[id.index()]
    }

    pub fn numbered_type(&self, ty: Type) -> Type {
        ty.node().map_or(ty, |id| Type::declared_by(NodeId(self.number(id))))
    }

    /// Fills `entry` with one of the listed nodes, and leaves that node's own ids in `draft`, in the
    /// same order.
    pub fn read(
        &self,
        first: NodeId,
        draft: &mut Draft,
        entry: &mut Entry,
    ) -> Result<OpcodeInfo, Error> {
        let store = &self.graph.store;
        let row = store.record(first).row().ok_or(ErrorKind::Placeholder(first))?;
        let opcode = store.table.opcode_at(row.into());
        draft.load(store, first, opcode.signature());
        // Loading orders these by their new ids.
        let pair = draft.commutative_pair().map(|(a, b)| (draft.words[a], draft.words[b]));
        if pair.is_some_and(|(a, b)| self.number(a) > self.number(b)) {
            draft.swap_commutative();
        }

        entry.clear();
        entry.results.extend(store.ids(first).map(|id| store.is_live(id).then(|| self.number(id))));
        entry.operands.extend(draft.operands().iter().map(|&id| self.number(id)));
        entry.counts.extend(draft.words[draft.len..].iter().map(|count| count.0));
        entry.types.extend(draft.given().iter().map(|&ty| self.numbered_type(ty)));
        let own = entry.results.iter().flatten().next().copied().unwrap_or(UNNUMBERED);
        let typed = entry.operands.iter().zip(&draft.types).filter(|&(&number, _)| number >= own);
        entry.ahead.extend(typed.map(|(&number, &ty)| (number, self.numbered_type(ty))));

        if !opcode.attributes().is_empty() {
            entry.attributes = self.graph.stored_attributes(first);
            check_storable(opcode, &entry.attributes)?;
            for (_, data) in &mut entry.attributes {
                data.map_types(&mut |ty| self.numbered_type(ty));
            }
        }
        Ok(opcode)
    }
}

impl Entry {
    #[inline]
    pub fn clear(&mut self) {
        self.results.clear();
        self.operands.clear();
        self.counts.clear();
        self.attributes.clear();
        self.types.clear();
        self.ahead.clear();
    }
}

/// Refuses attributes that could not be loaded again.
pub(crate) fn check_storable(
    opcode: OpcodeInfo,
    attributes: &[(Cow<'static, str>, Data)],
) -> Result<(), Error> {
    attributes.iter().try_for_each(|(name, data)| {
        check_data(data, 1).map_err(|cause| DataError(format!("`{name}`: {cause}")).of(opcode))
    })
}

fn check_data(data: &Data, depth: usize) -> Result<(), String> {
    let check = |inner| check_data(inner, depth + 1);
    match data {
        _ if depth > MAX_DEPTH => Err(too_deep()),
        Data::Opaque(_) => Err("an opaque attribute cannot be stored".into()),
        Data::Option(Some(inner)) => check(inner),
        Data::List(items) => items.iter().try_for_each(check),
        Data::Numbers(numbers) if depth == MAX_DEPTH && !numbers.is_empty() => Err(too_deep()),
        Data::Struct(fields) | Data::Variant(_, fields) => {
            fields.iter().try_for_each(|(_, field)| check(field))
        }
        _ => Ok(()),
    }
}

/// Refuses a row whose nodes have no stored form, even if its attribute has a default.
pub(crate) fn check_loadable(opcode: OpcodeInfo) -> Result<(), Error> {
    let Some(opaque) = opcode.attributes().iter().find(|attribute| attribute.opaque) else {
        return Ok(());
    };
    Err(DataError(format!("`{}`: an opaque attribute cannot be read", opaque.name)).of(opcode))
}
