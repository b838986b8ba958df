//! `Node<Id>` is keyed exactly as a graph keys its nodes.

use node_catalog::{NodeId, Type};
use test_arena::{Arena, Id, Node, Opcode};

mod with_graph {
    test_arena::table!(emit graph, node;);
}

mod extended {
    node_catalog::catalog! {
        extends test_arena;
        emit node;

        op Checked: Read { #[merge(max)] bound: u32 };
    }
}

fn random_node(rng: &mut fastrand::Rng, len: usize) -> Node<Id> {
    let (a, b) = (Id(rng.usize(..len.clamp(1, 4))), Id(rng.usize(..len.max(1))));
    match rng.u8(..if len == 0 { 2 } else { 7 }) {
        0 => Node::Real { value: [0.0, -0.0, f64::NAN, -f64::NAN][rng.usize(..4)] },
        1 => Node::Name { text: "x".repeat(rng.usize(..3)) },
        2 if rng.bool() => Node::AddI { a, b },
        2 => Node::AddI { a: b, b: a },
        3 => Node::SubI { a, b: Id(0), flags: rng.u8(..) | rng.u8(..) },
        4 => Node::Read { address: a, volatile: rng.bool() },
        5 => Node::Random,
        _ => Node::Call {
            first: vec![a; rng.usize(..2)],
            second: vec![a; rng.usize(..2)],
            hint: rng.bool().then_some(a),
            ty: Type::I32,
        },
    }
}

#[test]
fn an_arena_shares_and_merges_as_a_graph_does() -> Result<(), node_catalog::Error> {
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut arena, mut graph, mut ids) =
        (Arena::default(), with_graph::Graph::new(), Vec::<NodeId>::new());
    for _ in 0..2000 {
        let node = random_node(&mut rng, ids.len());
        let mut parts = node.to_parts();
        parts.opcode = with_graph::Opcode::ALL[node.opcode().index()].info();
        let twin = with_graph::Node::from_parts(parts)?.map_operands(|id| ids[id.0]);
        let (id, built) = (arena.add(node), twin.build(&mut graph)?);
        if id.0 == ids.len() {
            ids.push(built);
        }
        assert_eq!((built, graph.len()), (ids[id.0], arena.nodes.len()), "{twin:?}");

        let stored = with_graph::Node::from_graph(&graph, built);
        assert_eq!(stored, twin);
        assert_eq!(stored.to_parts().attributes, arena.nodes[id.0].to_parts().attributes);
    }
    assert!(arena.nodes.len() < 1500, "many requests were repeats");
    Ok(())
}

#[test]
fn operands_can_be_listed_and_mapped() {
    let call =
        Node::Call { first: vec!["a", "bc"], second: vec![], hint: Some("def"), ty: Type::I8 };
    assert_eq!(call.opcode(), Opcode::Call);
    assert!(call.operands().eq(&["a", "bc", "def"]));
    assert_eq!(
        call.map_operands(str::len),
        Node::Call { first: vec![1, 2], second: vec![], hint: Some(3), ty: Type::I8 }
    );
}

#[test]
fn a_table_of_nodes_can_be_extended() {
    let checked = |volatile, bound| extended::Node::Checked { address: 0, volatile, bound };
    let mut node = checked(false, 1);
    node.merge(&checked(false, 9));
    assert!(matches!(node, extended::Node::Checked { bound: 9, .. }));
    assert!(node.is_shareable() && !checked(true, 1).is_shareable());
}

#[test]
fn only_the_opcodes_that_commute_are_equal_in_either_order() {
    mod pairs {
        node_catalog::catalog! {
            emit node;

            op Add (a: T, b: T) -> T [commutative];
            op Sub (a: T, b: T) -> T;
        }
    }
    use pairs::Node::{Add, Sub};
    // Floats have no `Ord`.
    assert_eq!(Add { a: 1.0, b: 2.0 }, Add { a: 2.0, b: 1.0 });
    assert_ne!(Add { a: 1.0, b: 2.0 }, Add { a: 2.0, b: 2.0 });
    assert_ne!(Sub { a: 1.0, b: 2.0 }, Sub { a: 2.0, b: 1.0 });
}
