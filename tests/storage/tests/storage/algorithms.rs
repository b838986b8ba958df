//! `petgraph`'s algorithms on a graph.

use petgraph::algo::{connected_components, dominators, kosaraju_scc, tarjan_scc, toposort};
use petgraph::visit::{Dfs, EdgeCount, Reversed, Walker};
use test_tables::forms::Graph;

const TEXT: &str = "
    %dead = Const {value: i8 0}
    %x = Param {index: 0} -> i32
    %sum, %carry = AddCarryI %x, %x
    %negative = NegI %sum
    %root = Select %carry, %sum, %negative
    %one = Const {value: i64 1}
    %i = Phi %one, %next
    %next = AddL %i, %one";

#[test]
fn results_of_one_node_are_one_node() {
    let parsed = Graph::from_text(TEXT).unwrap();
    let [x, sum, carry, negative, root] =
        ["x", "sum", "carry", "negative", "root"].map(|name| parsed.names.get(name).unwrap());
    let view = parsed.graph.dependency_graph();
    assert_eq!((view.node(carry), view.edge_count()), (Some(sum), 8));

    let dominators = dominators::simple_fast(&view, root);
    assert_eq!(dominators.strict_dominators(x).unwrap().collect::<Vec<_>>(), [sum, root]);
    let mut users: Vec<_> = Dfs::new(Reversed(&view), sum).iter(Reversed(&view)).collect();
    users.sort();
    assert_eq!(users, [sum, negative, root]);
}

#[test]
fn removed_ids_are_not_components() {
    let mut parsed = Graph::from_text(TEXT).unwrap();
    let [root, i, next] = ["root", "i", "next"].map(|name| parsed.names.get(name).unwrap());
    parsed.graph.remove_dead(&[root, i]).unwrap();
    let view = parsed.graph.dependency_graph();
    assert_eq!(connected_components(&view), 2);
    assert!(toposort(&view, None).is_err());
    for mut components in [kosaraju_scc(&view), tarjan_scc(&view)] {
        components.retain(|component| component.len() > 1);
        components[0].sort();
        assert_eq!(components, [[i, next]]);
    }
}
