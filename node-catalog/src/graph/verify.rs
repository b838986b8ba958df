//! Checking every invariant of a graph.

use alloc::{format, vec::Vec};

use super::{draft::Draft, typing::Attributes};
use crate::{AnyGraph, Error, ErrorKind, NodeId};

impl AnyGraph {
    /// Checks the whole graph: no placeholder or illegal cycle is left, every node passes its row's
    /// checks, equal nodes are one node, and the use lists are right.
    ///
    /// # Errors
    /// The first fault found.
    pub fn verify(&self) -> Result<(), Error> {
        let nodes: Vec<NodeId> = self.store.firsts().collect();
        let (mut draft, mut scratch, mut results) = (Draft::new(), Vec::new(), Vec::new());
        let (mut shared, mut edges) = (0, Vec::new());
        let uses = self.store.uses.exist().then(|| self.uses());
        for &node in &nodes {
            scratch.clear();
            self.dependencies(node, &mut scratch);
            require(scratch.iter().all(|&id| self.store.is_live(id)), node, "uses a retired id")?;
            shared += usize::from(self.verify_node(node, &mut draft, &mut results)?);
            if uses.is_some() {
                scratch.sort_unstable();
                scratch.dedup();
                edges.extend(scratch.iter().map(|&target| (target, node)));
            }
        }
        let corrupt =
            |what| Err(ErrorKind::Corrupt(format!("{what} do not match the nodes")).into());
        // A merge may have made a node's `unique_if` true since it joined the index.
        let indexed = self.store.count_indexed(|id| !self.has_unique_attributes(id));
        if nodes.len() != self.len() || shared != indexed {
            return corrupt("the counts");
        }
        if !self.store.has_right_back_links() {
            return corrupt("the back links");
        }
        edges.sort_unstable();
        if uses.is_some_and(|uses| uses.sorted_edges(self.id_bound()) != edges) {
            return corrupt("the use lists");
        }
        self.order(&nodes, None).map(drop)
    }

    /// Ends a deferral of `check` functions. It runs those of the nodes that the attempt has built or merged
    /// into, or outside an attempt, of all nodes.
    pub(crate) fn run_deferred_checks(&mut self) -> Result<(), (NodeId, Error)> {
        if !core::mem::take(&mut self.store.defers_checks) {
            return Ok(());
        }
        let attempt = &self.cascade.attempt;
        let merged: Vec<NodeId> = attempt.originals.iter().map(|&(id, _)| id).collect();
        for id in (attempt.start..self.id_bound()).map(NodeId::from_index).chain(merged) {
            let record = *self.store.record(id);
            if let Some(signature) = self.store.signature(&record)
                && signature.storage.hooks.is_some()
                && self.store.handle(self.store.first(id)) == Some(id)
            {
                self.draft.load(&self.store, self.store.first(id), signature);
                self.check_edited(self.store.first(id)).map_err(|it| (id, it))?;
            }
        }
        Ok(())
    }

    /// Says whether the node should be in the index.
    fn verify_node(
        &self,
        node: NodeId,
        draft: &mut Draft,
        results: &mut Vec<crate::Type>,
    ) -> Result<bool, Error> {
        let record = self.store.record(node);
        let signature = self.store.signature(record).ok_or(ErrorKind::Placeholder(node))?;
        draft.load(&self.store, node, signature);
        self.check_by_rules(draft, Attributes::Pooled(record.attributes()), results)?;
        self.check_types_stay(node, results)?;
        let ordered =
            draft.commutative_pair().is_none_or(|(a, b)| draft.words[a] <= draft.words[b]);
        require(ordered, node, "has its commutative operands out of order")?;

        let whole = self.store.is_whole(node);
        let Some(place) = draft.place(&self.store, self.attribute_hash(node).filter(|_| whole))
        else {
            return Ok(false);
        };
        let pool = signature.storage.pool.map(|pool| self.pools.at(pool));
        let same = |other| pool.is_none_or(|pool| pool.same_key(record.attributes(), other));
        require(
            draft.find(&self.store, place, same) == Some(node),
            node,
            "is not found by its key",
        )?;
        Ok(true)
    }
}

fn require(holds: bool, node: NodeId, fault: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(ErrorKind::Corrupt(format!("{node} {fault}")).into()) }
}
