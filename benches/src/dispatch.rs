//! Views, visitors and class tests, against a `match` on a hand-written enum.

use node_catalog::NodeId;

use crate::interning::trace::ir::{Class, Graph, Opcode, View, Visitor, class};
use crate::interning::trace::{Hand, Workload, by_constructor, hand, replay};
use crate::interning::{IndexSet, Interner};
use crate::measure::{at_most, header, race, row, timed};

#[inline(always)]
fn by_view(g: &Graph, id: NodeId) -> usize {
    match g.view(id) {
        View::Param { index } => index as usize,
        View::Const { .. } => 1,
        View::NegF { a } | View::AbsF { a } => a.index(),
        View::AddF { a, b } => a.index() + b.index(),
        View::MulF { a, b } => a.index() * b.index(),
        View::SubF { a, b } | View::DivF { a, b } => a.index() ^ (b.index() << 1),
        View::FmaF { a, b, c } => a.index() * b.index() + c.index(),
    }
}

#[inline(always)]
fn by_match(node: &Hand) -> usize {
    match *node {
        Hand::Param(index) => index as usize,
        Hand::Const(_) => 1,
        Hand::Neg(a) | Hand::Abs(a) => a as usize,
        Hand::Add(a, b) => a as usize + b as usize,
        Hand::Mul(a, b) => a as usize * b as usize,
        Hand::Sub(a, b) | Hand::Div(a, b) => a as usize ^ ((b as usize) << 1),
        Hand::Fma(a, b, c) => a as usize * b as usize + c as usize,
    }
}

struct Pass;

impl Visitor for Pass {
    type Output = usize;

    fn fallback(&mut self, _: &Graph, _: NodeId) -> usize {
        1
    }

    fn visit_unary(&mut self, g: &Graph, id: NodeId) -> usize {
        g.cast(id).map_or(0, |class::Unary { a }| a.index())
    }

    fn visit_binary(&mut self, g: &Graph, id: NodeId) -> usize {
        g.cast(id).map_or(0, |class::Binary { a, b }| a.index() ^ (b.index() << 1))
    }

    fn visit_add(&mut self, g: &Graph, id: NodeId) -> usize {
        g.cast(id).map_or(0, |class::Add { a, b }| a.index() + b.index())
    }
}

#[inline(always)]
fn pass_by_match(node: &Hand) -> usize {
    match *node {
        Hand::Neg(a) | Hand::Abs(a) => a as usize,
        Hand::Add(a, b) => a as usize + b as usize,
        Hand::Mul(a, b) | Hand::Sub(a, b) | Hand::Div(a, b) => a as usize ^ ((b as usize) << 1),
        _ => 1,
    }
}

/// Under its own name, to be found in the assembly.
#[unsafe(no_mangle)]
#[inline(never)]
fn class_test(opcode: Opcode) -> bool {
    opcode.is_a(Class::Binary)
}

pub fn run() {
    assert!(class_test(std::hint::black_box(Opcode::SubF)));
    let trace = Workload::shaped("", 200_000).trace(0);
    let g: Graph = replay(&trace, &mut Vec::new(), by_constructor);
    let nodes: Vec<Hand> =
        replay::<IndexSet<_>, _>(&trace, &mut Vec::new(), |set, request, ids| {
            set.intern(hand(request, ids, |number| number))
        })
        .into_iter()
        .collect();
    let ids: Vec<NodeId> = g.nodes().collect();

    fn total(ids: &[NodeId], mut each: impl FnMut(NodeId) -> usize) -> (f64, usize) {
        timed(|| ids.iter().fold(0, |sum: usize, &id| sum.wrapping_add(each(id))))
    }
    let compare = |name, ours: &mut dyn FnMut() -> _, peer: &mut dyn FnMut() -> _| {
        let times = race(ids.len(), [ours, peer]);
        row(name, &times, at_most(times[0] / times[1], 1.1));
    };
    header("Nanoseconds for a node:", &["Work", "node-catalog", "`match`", "Time"]);
    compare("`view`", &mut || total(&ids, |id| by_view(&g, id)), &mut || {
        total(&ids, |id| by_match(&nodes[id.index()]))
    });
    compare("visitor", &mut || total(&ids, |id| Pass.visit(&g, id)), &mut || {
        total(&ids, |id| pass_by_match(&nodes[id.index()]))
    });
}
