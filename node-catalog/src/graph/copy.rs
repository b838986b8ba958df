//! Copying nodes from one graph into another.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::draft::Request;
use crate::attribute::pool::Summary;
use crate::table::rows::{Base, Signature};
use crate::{AnyGraph, Catalog, Error, ErrorKind, Graph, IdMap, NodeId, NodeMap, Type};

impl<O: Catalog> Graph<O> {
    /// Copies all that `roots` depend on from `source`, which has this catalog or one that it extends.
    /// Each `(id, node)` in `substitutions` puts a node of this graph where `source` has `id`.
    ///
    /// # Errors
    /// If an id was removed, a substitute has another type, or the nodes include a placeholder or an
    /// illegal cycle. The graph's nodes are then as they were, though ids may have been used up.
    pub fn copy_from<B: Catalog>(
        &mut self,
        source: &Graph<B>,
        roots: &[NodeId],
        substitutions: &[(NodeId, NodeId)],
    ) -> Result<IdMap, Error>
    where
        O: From<B>,
    {
        self.copy(source, roots, substitutions)
    }

    /// A copy of a whole graph of this catalog or of one that it extends, and what became of its ids.
    ///
    /// # Errors
    /// If `source` has a placeholder in use or an illegal cycle.
    pub fn import<B: Catalog>(source: &Graph<B>) -> Result<(Self, IdMap), Error>
    where
        O: From<B>,
    {
        let mut graph = Self::new();
        graph.store.multiplier = source.store.multiplier;
        let map = graph.copy_all(source)?;
        graph.store.set_id_limit(source.store.id_limit());
        Ok((graph, map))
    }

    /// A new graph without the memory of replaced and removed nodes, and what became of each id.
    ///
    /// # Errors
    /// If there is a placeholder in use or an illegal cycle.
    pub fn compact(&self) -> Result<(Self, IdMap), Error> {
        Self::import(self)
    }
}

struct Copier<'a> {
    source: &'a AnyGraph,
    target: &'a mut AnyGraph,
    map: NodeMap<Option<NodeId>>,
    /// A placeholder for each id that was needed before its node was copied.
    stand_ins: NodeMap<Option<NodeId>>,
    /// Placeholders, each with the node that has since been copied.
    fillings: Vec<(NodeId, NodeId)>,
}

/// Room for the request that copies a node.
#[derive(Default)]
struct Buffers {
    operands: Vec<NodeId>,
    given: Vec<Type>,
    counts: Vec<u32>,
}

impl AnyGraph {
    fn copy_all(&mut self, source: &AnyGraph) -> Result<IdMap, Error> {
        let order = source.sequence()?;
        // With some room for further results, and for the placeholders of loops.
        self.store.records.reserve(order.len() + order.len() / 8);
        self.copy_in_order(source, order, NodeMap::new(), Vec::new())
    }

    fn copy(
        &mut self,
        source: &AnyGraph,
        roots: &[NodeId],
        substitutions: &[(NodeId, NodeId)],
    ) -> Result<IdMap, Error> {
        let (mut map, mut substituted) = (NodeMap::new(), Vec::new());
        for &(id, node) in substitutions {
            let id = source.store.live(id, || "substitution: the source's node".into())?;
            let node = self.store.live(node, || "substitution: the substitute".into())?;
            let (from, to) = (source.ty(id), self.ty(node));
            // Declared types differ between graphs, so the users' own checks decide on those.
            if from != to && !(from.is_declared() && to.is_declared()) {
                let (from, to) = (source.type_name(from), self.type_name(to));
                return Err(ErrorKind::TypeChange { node: id, from, to }.into());
            }
            map[id] = Some(node);
            substituted.push(id);
        }
        let stop = Some(&map).filter(|_| !substituted.is_empty());
        let order = source.order(&source.live_roots(roots)?, stop)?.nodes;
        self.copy_in_order(source, order, map, substituted)
    }

    /// `map` has the ids that are `substituted`.
    fn copy_in_order(
        &mut self,
        source: &AnyGraph,
        order: Vec<NodeId>,
        map: NodeMap<Option<NodeId>>,
        substituted: Vec<NodeId>,
    ) -> Result<IdMap, Error> {
        let base = self.table().base(source.table())?;
        self.begin_attempt();
        let (stand_ins, fillings, mut buffers) = Default::default();
        let mut copier = Copier { source, target: self, map, stand_ins, fillings };
        let copied = order.iter().try_for_each(|&node| copier.node(node, &base, &mut buffers));
        let copied = copied.and_then(|()| copier.close_loops());
        copier.target.store.defers_checks = false;
        copier.target.end_attempt(copied.is_ok());
        copied?;
        let mut map = copier.map;
        if !source.store.has_retired_ids && !self.store.has_retired_ids {
            return Ok(IdMap(map));
        }
        for id in order.into_iter().flat_map(|node| source.store.ids(node)).chain(substituted) {
            if let Some(copy) = map[id].filter(|_| source.store.is_live(id)) {
                let copy = Some(self.resolve(copy));
                map[id] = copy;
                source.store.aliases(id).for_each(|alias| map[alias] = copy);
            }
        }
        Ok(IdMap(map))
    }
}

impl Copier<'_> {
    #[inline]
    fn node(&mut self, node: NodeId, base: &Base, buffers: &mut Buffers) -> Result<(), Error> {
        let source = &self.source.store;
        let record = source.record(node);
        let Some(row) = record.row() else { return Err(ErrorKind::Placeholder(node).into()) };
        let (signature, opcode) = (source.row(row), base.raise(row));
        // Most nodes need no buffers, and have no placeholder among their operands.
        if let Some(([a, b, c], len)) = self.source.inline_dependencies(node)
            && let Some(a) = select_unpredictable(len > 0, self.map[a], Some(a))
            && let Some(b) = select_unpredictable(len > 1, self.map[b], Some(b))
            && let Some(c) = select_unpredictable(len > 2, self.map[c], Some(c))
        {
            let (operands, given) =
                (&[a, b, c][..len], &[record.ty][..signature.storage.given.min]);
            let copy = match signature.storage.plain {
                u8::MAX => {
                    let request = Request::Flat(opcode, operands, given);
                    let entry = self.stage(node, signature, opcode)?;
                    self.target.staged(&request, entry)?
                }
                _ => self.target.build_flat(opcode, operands)?,
            };
            return self.note_arrival(node, copy);
        }

        let Buffers { operands, given, counts } = buffers;
        let words = source.key_words(record, signature);
        let (ids, stored_counts) = words.split_at(words.len() - signature.stored_counts());
        operands.clear();
        for &id in ids {
            operands.push(self.id(id)?);
        }
        given.clear();
        source.given_types(node, signature, given);
        for ty in given.iter_mut() {
            *ty = self.ty(*ty)?;
        }
        counts.clear();
        counts.extend(stored_counts.iter().map(|count| count.0));
        let request = Request::counted(opcode, operands, given, counts);

        let entry = self.stage(node, signature, opcode)?;
        let is_lost = |position| !source.is_live(node.plus(position));
        let copy = match !signature.storage.form.several || source.is_whole(node) {
            true => self.target.staged(&request, entry)?,
            false => self.target.build_partial(request, entry.index, &is_lost)?,
        };
        for (position, id) in source.ids(node).enumerate() {
            if source.is_live(id) {
                self.note_arrival(id, copy.plus(position))?;
            }
        }
        Ok(())
    }

    /// Puts the attributes of `node` at the end of the target's pool.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stage(
        &mut self,
        node: NodeId,
        signature: &Signature,
        opcode: u16,
    ) -> Result<Summary, Error> {
        let pools = signature.storage.pool.zip(self.target.store.row(opcode).storage.pool);
        let Some((from, to)) = pools else { return Ok(Summary::NOTHING) };
        let values = self.source.pools.at(from).get(self.source.store.record(node).attributes());
        let pool = self.target.pools.at_mut(to);
        match pool.push_copy(values) {
            Some(entry) if !entry.has_declared_types => Ok(entry),
            foreign => {
                foreign.into_iter().for_each(|entry| pool.truncate(entry.index));
                self.stage_mapped(node, opcode)
            }
        }
    }

    /// The same through [`Data`](crate::Data), with the target's types.
    fn stage_mapped(&mut self, node: NodeId, opcode: u16) -> Result<Summary, Error> {
        let (mut fields, mut failure) = (self.source.stored_attributes(node), Ok(()));
        for (_, field) in &mut fields {
            field.map_types(&mut |ty| {
                self.ty(ty).map_err(|error| failure = Err(error)).unwrap_or(ty)
            });
        }
        failure.and_then(|()| self.target.stage_fields(opcode, &fields))
    }

    #[inline(always)]
    fn id(&mut self, id: NodeId) -> Result<NodeId, Error> {
        self.map[id].map_or_else(|| self.stand_in(id), Ok)
    }

    #[inline(never)]
    fn stand_in(&mut self, id: NodeId) -> Result<NodeId, Error> {
        if let Some(placeholder) = self.stand_ins[id] {
            return Ok(placeholder);
        }
        let ty = self.ty(self.source.ty(id))?;
        let placeholder = self.target.placeholder(ty)?;
        self.target.store.defers_checks = true;
        self.stand_ins[id] = Some(placeholder);
        Ok(placeholder)
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> Result<Type, Error> {
        let Some(node) = ty.node() else { return Ok(ty) };
        self.id(node).map(|copy| Type::declared_by(self.target.resolve(copy)))
    }

    #[inline(always)]
    fn note_arrival(&mut self, id: NodeId, copy: NodeId) -> Result<(), Error> {
        self.map[id].get_or_insert(copy);
        self.stand_ins[id].map_or(Ok(()), |placeholder| self.fill(id, placeholder, copy))
    }

    /// Notes the node that the placeholder for `id` stands for.
    fn fill(&mut self, id: NodeId, placeholder: NodeId, copy: NodeId) -> Result<(), Error> {
        let copy = self.target.resolve(copy);
        let (from, to) = (self.target.ty(placeholder), self.target.ty(copy));
        if from != to {
            return Err(self.target.type_change(id, from, to));
        }
        match from {
            // At once, or later nodes would take the two for different types.
            Type::TYPE => self.target.fill_placeholders(&[(placeholder, copy)]),
            _ => self.fillings.push((placeholder, copy)),
        }
        Ok(())
    }

    fn close_loops(&mut self) -> Result<(), Error> {
        if !self.fillings.is_empty() {
            self.target.fill_placeholders(&self.fillings);
        }
        self.target.run_deferred_checks().map_err(|(_, error)| error)
    }
}
