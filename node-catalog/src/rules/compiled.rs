//! What `rules!` emits, and what its matching code calls.

use alloc::vec::Vec;

use crate::attribute::Fields;
use crate::graph::reader::Reader;
use crate::table::{Output, Table, TypeRule, rows::Base};
use crate::{AnyGraph, Error, Lane, LaneType, NodeId};

#[derive(Debug)]
pub struct Rules {
    pub name: &'static str,
    /// The table whose opcode numbers these rules use.
    pub table: &'static Table,
    pub parts: &'static [Part],
}

#[derive(Debug)]
pub enum Part {
    Include(&'static Rules),
    /// The cases of opcode `n` are `cases[starts[n]..starts[n + 1]]`, in the order of their rules.
    Own {
        rules: &'static [Rule],
        starts: &'static [u32],
        cases: &'static [Case],
    },
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub inexact: bool,
    pub unchecked: bool,
    /// The numbers that the rule mentions, for the checker to try.
    pub integers: &'static [i128],
    pub floats: &'static [f64],
}

/// Tests a pattern and its guard, and fills in what the replacement needs.
pub type Matches = fn(Matcher<'_>, NodeId, &mut Bound) -> bool;

/// A rule with all of its opcodes and lanes decided.
#[derive(Debug)]
pub struct Case {
    pub rule: u32,
    pub needs: Outlook,
    pub matches: Matches,
    /// The checker builds this.
    pub pattern: Template,
    pub replacement: Template,
}

/// A node's lane and the kinds of its operands, as bits. One test of these rules out most cases.
#[derive(Clone, Copy, Debug)]
pub struct Outlook(u64);

impl Outlook {
    /// `operands` are opcodes, which share their bits.
    #[inline]
    pub const fn new(lane: Option<Lane>, has_constant: bool, mut operands: &[u16]) -> Outlook {
        let mut bits =
            has_constant as u64 | if let Some(lane) = lane { 2 << lane as u32 } else { 0 };
        while let [opcode, rest @ ..] = operands {
            (bits, operands) = (bits | 1 << (17 + *opcode as u32 % 47), rest);
        }
        Outlook(bits)
    }

    #[inline]
    pub(crate) fn covers(self, needs: Outlook) -> bool {
        needs.0 & !self.0 == 0
    }
}

/// Nodes to build. A constant has one value in every lane, given by its bits.
#[derive(Clone, Copy, Debug)]
pub enum Template {
    /// An entry of `Bound::nodes`, with its lane if that is known, and its name.
    Node(u8, Option<Lane>, &'static str),
    /// `name @ pattern`.
    Named(u8, &'static Template),
    /// An entry of `Bound::constants`.
    Constant(u8, Lane, &'static str),
    Literal(u128, Lane),
    Computed(fn() -> u128, Lane),
    /// With an entry of `Bound::attributes`, if the opcode has any.
    Op(u16, Option<Lane>, Option<u8>, &'static [Template]),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bound {
    /// The node of each op in the pattern, the root first.
    pub matched: Vec<NodeId>,
    pub nodes: Vec<Option<NodeId>>,
    pub constants: Vec<u128>,
    pub attributes: Vec<Fields>,
}

impl Bound {
    #[inline]
    pub fn set(&mut self, matched: &[NodeId], nodes: &[NodeId], constants: &[u128]) {
        self.matched.clear();
        self.matched.extend(matched);
        self.nodes.clear();
        self.nodes.extend(nodes.iter().copied().map(Some));
        self.constants.clear();
        self.constants.extend(constants);
        self.attributes.clear();
    }

    #[inline]
    pub fn lane<T: LaneType>(bits: u128) -> T {
        T::read(&bits.to_le_bytes()[..T::LANE.bytes()])
    }

    #[inline]
    pub fn bits<T: LaneType>(lane: T) -> u128 {
        let mut bytes = [0; 16];
        lane.write(&mut bytes[..T::LANE.bytes()]);
        u128::from_le_bytes(bytes)
    }
}

/// The rules between two includes, as they apply to one graph.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub base: Base,
    pub rules: &'static [Rule],
    /// How many rules come before.
    pub first_rule: usize,
    starts: &'static [u32],
    pub cases: &'static [Case],
}

impl Rules {
    /// Every segment in order. A set that is included twice counts where it first is.
    pub(crate) fn segments(&'static self, table: &'static Table) -> Result<Vec<Segment>, Error> {
        let (mut segments, mut seen, mut first_rule) = (Vec::new(), Vec::from([self]), 0);
        let mut open = Vec::from([(self, self.parts.iter())]);
        while let Some((set, parts)) = open.last_mut() {
            match parts.next() {
                Some(&Part::Own { rules, starts, cases }) => {
                    segments.push(Segment {
                        base: table.base(set.table)?,
                        rules,
                        first_rule,
                        starts,
                        cases,
                    });
                    first_rule += rules.len();
                }
                Some(&Part::Include(other))
                    if seen.iter().all(|&set| !core::ptr::eq(set, other)) =>
                {
                    seen.push(other);
                    open.push((other, other.parts.iter()));
                }
                Some(Part::Include(_)) => {}
                None => drop(open.pop()),
            }
        }
        Ok(segments)
    }
}

impl Segment {
    /// The cases whose root is `opcode`, in the graph's numbering.
    #[inline]
    pub fn cases_of(&self, opcode: u16) -> &'static [Case] {
        match self.base.lower(opcode).and_then(|own| self.starts.get(usize::from(own)..)) {
            Some(&[start, end, ..]) => &self.cases[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// A graph as one rule set's code sees it.
#[derive(Clone, Copy, Debug)]
pub struct Matcher<'g> {
    pub graph: &'g AnyGraph,
    pub(crate) base: &'g Base,
}

impl<'g> Matcher<'g> {
    /// Whether `id` is the first result of an `opcode` node of `lane`.
    #[inline]
    pub fn is(self, id: NodeId, opcode: u16, lane: Option<Lane>) -> bool {
        self.graph.store.record(id).opcode == self.base.raise(opcode) && self.has_lane(id, lane)
    }

    fn has_lane(self, id: NodeId, lane: Option<Lane>) -> bool {
        self.graph.store.first(id) == id
            && (lane.is_none() || self.graph.row_lane(self.graph.expect_node(id)) == lane)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn outlook(self, node: Reader<'_>) -> Outlook {
        let (graph, store) = (self.graph, &self.graph.store);
        let operand = |&id: &NodeId| {
            let opcode = self.base.lower(store.record(id).opcode);
            Outlook::new(None, graph.is_constant(id), opcode.as_slice()).0
        };
        let own = Outlook::new(graph.row_lane(node), false, &[]).0;
        Outlook(store.operands(store.record(node.id)).iter().map(operand).fold(own, |a, b| a | b))
    }

    /// The operands, if there are `N`, or at least `N` with `more`, and they are those that `N` means:
    /// the first optional operand and never the second.
    #[inline]
    pub fn operands<const N: usize>(self, id: NodeId, more: bool) -> Option<[NodeId; N]> {
        let operands = self.graph.store.operands(self.graph.store.record(id));
        let first = operands.first_chunk().copied().filter(|_| more || operands.len() == N);
        first.filter(|_| self.is_split_from_the_left(self.graph.expect_node(id), N))
    }

    fn is_split_from_the_left(self, node: Reader<'_>, len: usize) -> bool {
        let mut left = len;
        node.signature().groups(len, &[]).enumerate().all(|(position, (_, count))| {
            let agrees = node.many(position).len().min(left) == count.min(left);
            left = left.saturating_sub(count);
            agrees
        })
    }

    /// The operands of a row that has them in its record.
    #[inline]
    pub fn words(self, id: NodeId) -> [NodeId; 3] {
        self.graph.store.record(id).words
    }

    /// The bits of every lane, if `id` is a constant whose lanes are all equal.
    #[inline]
    pub fn bits(self, id: NodeId) -> Option<u128> {
        if self.graph.is_constant(id) { self.constant_bits(id) } else { None }
    }

    fn constant_bits(self, id: NodeId) -> Option<u128> {
        self.graph.constant(id)?.splat_bits()
    }

    #[inline]
    pub fn attribute<T: 'static>(self, id: NodeId, position: usize) -> &'g T {
        self.graph.expect_node(id).attribute(Some(position))
    }
}

impl AnyGraph {
    /// What the row's `vec`, `lane`, `num` or `T` has as its lane in this node.
    #[inline]
    pub(crate) fn row_lane(&self, node: Reader<'_>) -> Option<Lane> {
        let signature = node.signature();
        match signature.results {
            [Output { ty: TypeRule::Vec | TypeRule::Lane | TypeRule::Num, .. }] => {
                self.store.record(node.id).ty.lane()
            }
            _ if !signature.storage.binds_lane => signature.lanes.single(),
            _ => signature.lanes.single().or_else(|| self.bound_lane(node)),
        }
    }

    fn bound_lane(&self, node: Reader<'_>) -> Option<Lane> {
        let signature = node.signature();
        let of = |wanted: fn(TypeRule) -> bool| {
            let results =
                signature.results.first().filter(|result| wanted(result.ty)).map(|_| node.id);
            let operands =
                signature.operands.iter().enumerate().filter(|(_, operand)| wanted(operand.ty));
            results.or_else(|| operands.filter_map(|(position, _)| node.optional(position)).next())
        };
        let id = of(|rule| rule.binds_lane() && rule != TypeRule::Same);
        self.store.record(id.or_else(|| of(|rule| rule == TypeRule::Same))?).ty.lane()
    }
}
