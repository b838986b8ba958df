//! The same IR as people write it: an enum in an `IndexSet`, and passes that build a new set.
//!
//! It checks nothing, and its passes see no loops, so the order of its ids is a topological one.

use serde::{Deserialize, Serialize};

use super::table::Opcode;
use super::trace::Request;
use crate::interning::{IndexSet, Interner, ordered};

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Node {
    Entry,
    Param(u32),
    Const(i64),
    Truth(bool),
    Add([u32; 2]),
    Sub([u32; 2]),
    Mul([u32; 2]),
    Xor([u32; 2]),
    Less([u32; 2]),
    Select([u32; 3]),
    Load([u32; 2], i32),
    Store([u32; 3], i32),
    Call(Box<[u32]>, u32),
    Phi(Box<[u32]>),
    /// A phi whose inputs are in a side table, so that they can change.
    Loop(u32),
}

use Node::*;

pub type Graph = IndexSet<Node>;

impl Node {
    fn operands(&mut self) -> &mut [u32] {
        match self {
            Entry | Param(_) | Const(_) | Truth(_) | Loop(_) => &mut [],
            Add(ids) | Sub(ids) | Mul(ids) | Xor(ids) | Less(ids) | Load(ids, _) => ids,
            Select(ids) | Store(ids, _) => ids,
            Call(ids, _) | Phi(ids) => ids,
        }
    }

    fn mapped(mut self, ids: &[u32]) -> Node {
        self.operands().iter_mut().for_each(|id| *id = ids[*id as usize]);
        if let Add(pair) | Mul(pair) | Xor(pair) = &mut self {
            *pair = ordered(pair[0], pair[1]);
        }
        self
    }
}

/// `add` puts each node in.
pub fn build(
    trace: &[Request],
    ids: &mut Vec<u32>,
    mut add: impl FnMut(&mut Graph, Node) -> u32,
) -> Graph {
    let mut graph = Graph::default();
    ids.clear();
    for request in trace {
        let id = |at: u32| ids[at as usize];
        let node = match *request {
            Request::Entry => Entry,
            Request::Param(index) => Param(index),
            Request::Const(value) => Const(value),
            Request::Binary(opcode, [a, b]) => match opcode {
                Opcode::Add => Add(ordered(id(a), id(b))),
                Opcode::Mul => Mul(ordered(id(a), id(b))),
                Opcode::Xor => Xor(ordered(id(a), id(b))),
                _ => Sub([id(a), id(b)]),
            },
            Request::Less(operands) => Less(operands.map(id)),
            Request::Select(operands) => Select(operands.map(id)),
            Request::Load(operands, offset) => Load(operands.map(id), offset),
            Request::Store(operands, offset) => Store(operands.map(id), offset),
            Request::Call(ref all, callee) => Call(all.iter().map(|&at| id(at)).collect(), callee),
            Request::Phi(ref all) => Phi(all.iter().map(|&at| id(at)).collect()),
        };
        ids.push(add(&mut graph, node));
    }
    graph
}

pub fn with_loops(trace: &[Request], ids: &mut Vec<u32>) -> Graph {
    let mut phis: Vec<Box<[u32]>> = Vec::new();
    let graph = build(trace, ids, |graph, node| {
        let Phi(inputs) = node else { return graph.intern(node) };
        let phi = graph.intern(Loop(phis.len() as u32));
        phis.last_mut().into_iter().for_each(|earlier| earlier[1] = phi);
        phis.push(inputs);
        phi
    });
    std::hint::black_box(phis);
    graph
}

/// A new graph of what `root` depends on, with its root. `add` puts each node in.
pub fn rebuild(old: Graph, root: u32, add: impl Fn(&mut Graph, Node) -> u32) -> (Graph, u32) {
    let mut nodes: Vec<_> = old.into_iter().collect();
    let mut is_live = vec![false; nodes.len()];
    is_live[root as usize] = true;
    for (id, node) in nodes.iter_mut().enumerate().rev() {
        if is_live[id] {
            node.operands().iter().for_each(|&operand| is_live[operand as usize] = true);
        }
    }
    let mut new = Graph::with_capacity_and_hasher(nodes.len(), Default::default());
    let mut ids = Vec::with_capacity(nodes.len());
    for (node, is_live) in nodes.into_iter().zip(is_live) {
        ids.push(if is_live { add(&mut new, node.mapped(&ids)) } else { u32::MAX });
    }
    (new, ids[root as usize])
}

/// Adds what `node` becomes by folding and by the rules of `Peepholes`.
pub fn simplified(graph: &mut Graph, node: Node) -> u32 {
    let (Add([a, b]) | Sub([a, b]) | Mul([a, b]) | Xor([a, b]) | Less([a, b])) = node else {
        return graph.intern(node);
    };
    let constant = |id: u32| if let Const(value) = graph[id as usize] { Some(value) } else { None };
    let split = |a, b| constant(b).map(|value| (a, value)).or(constant(a).map(|value| (b, value)));
    let simpler = match (&node, constant(a).zip(constant(b)), split(a, b)) {
        (Add(_), Some((a, b)), _) => Const(a.wrapping_add(b)),
        (Sub(_), Some((a, b)), _) => Const(a.wrapping_sub(b)),
        (Mul(_), Some((a, b)), _) => Const(a.wrapping_mul(b)),
        (Xor(_), Some((a, b)), _) => Const(a ^ b),
        (Less(_), Some((a, b)), _) => Truth(a < b),
        (Add(_), _, Some((x, 0))) | (Mul(_), _, Some((x, 1))) => return x,
        (Mul(_), _, Some((_, 0))) => Const(0),
        (Sub(_) | Xor(_), ..) if a == b => Const(0),
        (Add(_), _, Some((inner, outer)))
            if let Add([a, b]) = graph[inner as usize]
                && let Some((x, value)) = split(a, b) =>
        {
            let sum = graph.intern(Const(value.wrapping_add(outer)));
            return simplified(graph, Add(ordered(x, sum)));
        }
        _ => node,
    };
    graph.intern(simpler)
}
