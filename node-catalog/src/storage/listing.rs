//! A graph's nodes in the order in which they are stored, with their numbers.

use alloc::{borrow::Cow, format, string::String, vec, vec::Vec};

use super::{MAX_DEPTH, too_deep};
use crate::attribute::{Data, DataError, Fields, Items, List};
use crate::table::OpcodeInfo;
use crate::{AnyGraph, Error, ErrorKind, NodeId, Type};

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
    /// The type of every operand, if [`Listing::read`] found that any is defined later.
    pub operand_types: Vec<Type>,
}

const UNNUMBERED: u32 = u32::MAX;

impl<'g> Listing<'g> {
    pub fn new(graph: &'g AnyGraph, roots: &[NodeId]) -> Result<Self, Error> {
        let (store, order) = (&graph.store, graph.sequence()?);
        let (mut numbers, mut next) = (vec![UNNUMBERED; graph.id_bound()], 0);
        let mut number = |id: NodeId| {
            numbers[id.index()] = next;
            next += 1;
        };
        for &first in &order {
            match store.has_several_results() {
                true => store.ids(first).filter(|&id| store.is_live(id)).for_each(&mut number),
                false => number(first),
            }
        }
        let mut root_numbers = Vec::with_capacity(roots.len());
        for root in graph.live_roots(roots)? {
            store.record(root).row().ok_or(ErrorKind::Placeholder(root))?;
            root_numbers.push(numbers[root.index()]);
        }
        Ok(Listing { graph, order, roots: root_numbers, numbers })
    }

    /// The number of a live id.
    #[inline]
    pub fn number(&self, id: NodeId) -> u32 {
        self.numbers[id.index()]
    }

    fn numbered_type(&self, ty: Type) -> Type {
        ty.node().map_or(ty, |id| Type::declared_by(NodeId(self.number(id))))
    }

    /// The opcode and operands of a node that is only an opcode and a few earlier operands, as most are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain<'n>(
        &self,
        id: NodeId,
        numbers: &'n mut [u32; 3],
    ) -> Option<(OpcodeInfo, &'n [u32])> {
        let record = self.graph.store.record(id);
        let opcode = self.graph.table().opcode_at(record.row()?.into());
        if opcode.signature().storage.plain == u8::MAX || self.graph.is_cyclic(id) {
            return None;
        }
        let operands = self.graph.store.operands(record);
        numbers.iter_mut().zip(operands).for_each(|(number, &id)| *number = self.number(id));
        if let Some((a, b)) = opcode.commutative() {
            (numbers[a], numbers[b]) = (numbers[a].min(numbers[b]), numbers[a].max(numbers[b]));
        }
        Some((opcode, &numbers[..operands.len()]))
    }

    /// Fills `entry` with one of the listed nodes.
    pub fn read(&self, first: NodeId, entry: &mut Entry) -> Result<OpcodeInfo, Error> {
        let store = &self.graph.store;
        let record = store.record(first);
        let Some(row) = record.row() else { return Err(ErrorKind::Placeholder(first).into()) };
        let opcode = store.table.opcode_at(row.into());
        let signature = opcode.signature();
        let (operands, words) = (store.operands(record), store.key_words(record, signature));

        entry.clear();
        let mut own = self.number(first);
        if signature.storage.form.several {
            let numbers = store.ids(first).map(|id| store.is_live(id).then(|| self.number(id)));
            entry.results.extend(numbers);
            own = entry.results.iter().find_map(|&number| number).unwrap_or(own);
        } else {
            entry.results.push(Some(own));
        }
        let mut latest = None;
        for &id in operands {
            latest = latest.max(Some(self.number(id)));
            entry.operands.push(self.number(id));
        }
        words[operands.len()..].iter().for_each(|count| entry.counts.push(count.0));
        store.given_types(first, signature, &mut entry.types);

        // Loading orders these by their new ids.
        let start = |operand: u8| signature.span(words, operands.len(), operand.into()).start;
        let pair = signature.commutative.map(|(a, b)| (start(a), start(b)));
        let swap = pair.filter(|&(a, b)| entry.operands[a] > entry.operands[b]);
        swap.inspect(|&(a, b)| entry.operands.swap(a, b));
        if latest >= Some(own) {
            let Entry { operands: numbers, operand_types: types, ahead, .. } = entry;
            *types = operands.iter().map(|&id| self.numbered_type(store.record(id).ty)).collect();
            swap.inspect(|&(a, b)| types.swap(a, b));
            let typed = numbers.iter().copied().zip(types.iter().copied());
            ahead.extend(typed.filter(|&(number, _)| number >= own));
        }

        entry.attributes.clear();
        if let Some(pool) = signature.storage.pool {
            let entries = self.graph.pools.at(pool);
            entries.append_fields(record.attributes(), signature.attributes, &mut entry.attributes);
            check_storable(opcode, &entry.attributes)?;
        }
        if store.has_declared_types {
            entry.types.iter_mut().for_each(|ty| *ty = self.numbered_type(*ty));
            for (_, data) in &mut entry.attributes {
                data.map_types(&mut |ty| self.numbered_type(ty));
            }
        }
        Ok(opcode)
    }
}

impl Entry {
    /// Leaves the attributes, so that their allocations can be used again.
    #[inline]
    pub fn clear(&mut self) {
        self.results.clear();
        self.operands.clear();
        self.counts.clear();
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
        Data::List(list) if u32::try_from(list.len()).is_err() => {
            Err(format!("a list of {} is too long to be stored", list.len()))
        }
        Data::List(List(Items::Any(items))) => items.iter().try_for_each(check),
        Data::List(numbers) if depth == MAX_DEPTH && !numbers.is_empty() => Err(too_deep()),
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
