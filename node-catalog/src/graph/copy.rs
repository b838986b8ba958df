//! Copying nodes from one graph into another.

use alloc::vec::Vec;

use super::draft::{Draft, Request};
use super::edit::Cascade;
use crate::table::rows::Base;
use crate::{AnyGraph, Catalog, Error, ErrorKind, Graph, IdMap, NodeId, NodeMap, Type};

impl<O: Catalog> Graph<O> {
    /// Copies all that `roots` depend on from `source`, which has this catalog or one that it extends.
    /// Each `(id, node)` in `substitutions` puts a node of this graph where `source` has `id`.
    ///
    /// # Errors
    /// If an id was removed, a substitute has another type, or the nodes include a placeholder or an
    /// illegal cycle. No node is then added.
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
        let map = graph.copy_from(source, &source.nodes().collect::<Vec<_>>(), &[])?;
        graph.store.id_limit = source.store.id_limit;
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
    /// Ids that were needed before their nodes were copied, with their placeholders.
    forward: Vec<(NodeId, NodeId)>,
    stand_ins: NodeMap<Option<NodeId>>,
    draft: Draft,
}

impl AnyGraph {
    fn copy(
        &mut self,
        source: &AnyGraph,
        roots: &[NodeId],
        substitutions: &[(NodeId, NodeId)],
    ) -> Result<IdMap, Error> {
        let base = self.table().base(source.table())?;
        let mut map = NodeMap::new();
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
        }
        let order = source.order(&source.live_roots(roots)?, |id| map[id].is_some())?;

        let start = self.id_bound();
        let (forward, stand_ins, draft) = (Vec::new(), NodeMap::new(), Draft::new());
        let mut copier = Copier { source, target: self, map, forward, stand_ins, draft };
        let copied = order.into_iter().try_for_each(|node| copier.node(node, &base));
        if let Err(error) = copied.and_then(|()| copier.close_loops()) {
            self.remove_since(start);
            return Err(error);
        }
        let mut map = copier.map;
        for id in (0..source.id_bound()).rev().map(NodeId::from_index) {
            if let Some(copy) = map[source.resolve(id)] {
                map[id] = Some(self.resolve(copy));
            }
        }
        Ok(IdMap(map))
    }
}

impl Copier<'_> {
    fn node(&mut self, node: NodeId, base: &Base) -> Result<(), Error> {
        let (source, record) = (self.source, self.source.store.record(node));
        let signature = source.store.signature(record).ok_or(ErrorKind::Placeholder(node))?;
        let mut draft = core::mem::replace(&mut self.draft, Draft::new());
        draft.load(&source.store, node, signature);
        for id in &mut draft.words[..draft.len] {
            *id = self.id(*id)?;
        }
        for ty in &mut draft.types[draft.len..] {
            *ty = self.ty(*ty)?;
        }
        let opcode = base.raise(draft.opcode);
        let counts: Vec<u32> = draft.words[draft.len..].iter().map(|count| count.0).collect();
        let request = Request::counted(opcode, draft.operands(), draft.given(), &counts);

        let pools = signature.storage.pool.zip(self.target.table().signature(opcode).storage.pool);
        let mut declared = false;
        let staged = pools.and_then(|(from, to)| {
            let entries = source.pools.at(from);
            entries.each_type(record.attributes(), &mut |ty| declared |= ty.is_declared());
            (!declared)
                .then(|| self.target.pools.at_mut(to).push_copy(entries.get(record.attributes())))?
        });
        let copy = if staged.is_some() {
            self.target.staged(request, staged)?
        } else {
            let (mut fields, mut failure) = (source.stored_attributes(node), Ok(()));
            for (_, field) in &mut fields {
                field.map_types(&mut |ty| {
                    self.ty(ty).map_err(|error| failure = Err(error)).unwrap_or(ty)
                });
            }
            failure?;
            self.target.build_request(request, &fields)?
        };
        for (id, copy) in source.store.ids(node).zip(self.target.store.ids(copy)) {
            if source.store.is_live(id) {
                self.map[id].get_or_insert(copy);
            }
        }
        self.draft = draft;
        Ok(())
    }

    fn id(&mut self, id: NodeId) -> Result<NodeId, Error> {
        if let Some(copy) = self.map[id].or(self.stand_ins[id]) {
            return Ok(copy);
        }
        let ty = self.ty(self.source.ty(id))?;
        let placeholder = self.target.placeholder(ty)?;
        self.stand_ins[id] = Some(placeholder);
        self.forward.push((id, placeholder));
        Ok(placeholder)
    }

    fn ty(&mut self, ty: Type) -> Result<Type, Error> {
        ty.node().map_or(Ok(ty), |node| self.id(node).map(Type::declared_by))
    }

    /// A value's placeholder comes after that of its type, so its type is final when its turn comes.
    fn close_loops(&mut self) -> Result<(), Error> {
        let mut cascade = Cascade::default();
        for &(id, placeholder) in &self.forward {
            let copy = self.target.resolve(self.map[id].ok_or(ErrorKind::Placeholder(id))?);
            let (from, to) = (self.target.ty(placeholder), self.target.ty(copy));
            if from != to {
                return Err(self.target.type_change(id, from, to));
            }
            self.target.redirect(placeholder, copy, &mut cascade);
        }
        Ok(())
    }
}
