//! Random graphs, and what must hold for all of them.

use std::collections::BTreeSet;

use node_catalog::random::Generator;
use node_catalog::{Catalog, Graph, NodeId, OpcodeSet, Type, memory, shader, vector};
use test_tables::forms;

use crate::samples::{rich, round_trips};

/// Round-trips a few graphs, before and after edits, and gives the opcodes that none of them had.
fn exercise<O: Catalog>(size: usize) -> Vec<&'static str> {
    let mut unseen: BTreeSet<_> = O::TABLE.opcodes().map(|opcode| opcode.name()).collect();
    for seed in 0..8 {
        // Later graphs dwell on what is left.
        let left =
            O::ALL.iter().copied().filter(|op| seed < 5 || unseen.contains(op.info().name()));
        let (mut graph, roots) = Generator::<O>::new(seed).only(left.collect()).graph(size);
        graph.verify().unwrap();
        assert_eq!(graph.topological_order(&roots).unwrap().len(), graph.len());
        graph.nodes().for_each(|id| _ = unseen.remove(graph.opcode(id).info().name()));
        round_trips(&graph, &roots);
        assert_same_ids_through_text(&graph);
        edit(&mut graph, seed);
        round_trips(&graph, &roots);
    }
    unseen.into_iter().collect()
}

/// Each node, built by the parser, is the one that its parts give.
fn assert_same_ids_through_text<O: Catalog>(graph: &Graph<O>) {
    let nodes: Vec<_> = graph.nodes().collect();
    let parsed = Graph::<O>::from_text(&graph.to_text(&nodes).unwrap()).unwrap();
    let (mut both, copies) = (parsed.graph, parsed.roots);
    assert_eq!(copies.len(), nodes.len());
    for copy in copies {
        let (opcode, pinned) = (both.info(copy).unwrap(), both.is_pinned(copy));
        let parts = both.parts(copy).unwrap();
        let again = both.build_parts(&parts).unwrap();
        assert!(again == copy || !opcode.is_shareable() || pinned, "{parts:?}");
    }
}

/// Replaces some results by others of their type, older or newer, where that leaves a valid graph.
fn edit<O: Catalog>(graph: &mut Graph<O>, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    for _ in 0..12 {
        let ids: Vec<NodeId> = graph.nodes().flat_map(|id| graph.results(id)).collect();
        let Some(&old) = rng.choice(&ids).filter(|&&id| graph.ty(id) != Type::TYPE) else {
            continue;
        };
        let alike: Vec<_> = ids.iter().filter(|&&id| graph.ty(id) == graph.ty(old)).collect();
        let mut edited = graph.clone();
        if edited.replace(old, *rng.choice(alike).unwrap()).is_ok() && edited.verify().is_ok() {
            *graph = edited;
        }
    }
}

const NONE: [&str; 0] = [];

#[test]
fn vector_graphs() {
    assert_eq!(exercise::<vector::Opcode>(200), NONE);
}

#[test]
fn memory_graphs() {
    assert_eq!(exercise::<memory::Opcode>(200), NONE);
}

#[test]
fn shader_graphs() {
    assert_eq!(exercise::<shader::Opcode>(150), NONE);
}

#[test]
fn graphs_with_every_form_of_row() {
    assert_eq!(exercise::<forms::Opcode>(150), ["Socket"]);
}

#[test]
fn graphs_with_every_form_of_attribute() {
    assert_eq!(exercise::<rich::Opcode>(60), NONE);
}

#[test]
fn text_and_typed_constructors_give_one_id() {
    let (graph, roots) = Generator::<forms::Opcode>::new(1).graph(600);
    let mut parsed = forms::Graph::from_text(&graph.to_text(&roots).unwrap()).unwrap().graph;
    for id in parsed.nodes().collect::<Vec<_>>() {
        let node = forms::Node::from_graph(&parsed, id);
        assert_eq!(node.build(&mut parsed).unwrap() == id, node.is_shareable(), "{node:?}");
    }
}

#[test]
fn the_seed_decides_the_graph() {
    let text = |seed| {
        let (graph, roots) = Generator::<vector::Opcode>::new(seed).graph(40);
        graph.to_text(&roots).unwrap()
    };
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}

#[test]
fn graphs_are_connected_and_can_be_evaluated() {
    let mut generator = Generator::new(5).only(!vector::Class::Mem.set());
    let (graph, roots) = generator.graph(500);
    assert!(graph.len() >= 500 && roots.len() < 250, "{} roots", roots.len());
    let inputs = generator.inputs(&graph);
    for root in roots {
        assert_eq!(graph.eval(root, &inputs).unwrap().ty(), graph.ty(root));
    }
}

#[test]
fn some_phis_close_loops() {
    let opcodes = forms::Opcode::Phi.set() | forms::Class::Arithmetic.set();
    let (graph, _) = Generator::new(2).only(opcodes).graph(200);
    assert!(graph.nodes().any(|id| graph.operands(id).iter().any(|&operand| operand > id)));
}

#[test]
fn opcodes_that_cannot_be_built_give_an_empty_graph() {
    for opcodes in [OpcodeSet::new(), forms::Opcode::Socket.set()] {
        assert!(Generator::new(0).only(opcodes).graph(100).0.is_empty());
    }
}
