//! Nodes are found again as the index grows, spills and is cleared.

use std::collections::HashMap;

use fastrand::Rng;
use node_catalog::{NodeId, Type};

use crate::support::Outcome;
use crate::support::small::{Graph, Opcode};

type Key = (Opcode, Vec<NodeId>, i32);

fn build(g: &mut Graph, (opcode, operands, value): &Key) -> Outcome<NodeId> {
    if *opcode == Opcode::Const { g.ins().const_(*value) } else { g.build(*opcode, operands) }
}

/// Asks for many leaves, many users of one node, and users of nodes near and far, against a map.
fn grow(g: &mut Graph, known: &mut HashMap<Key, NodeId>, rng: &mut Rng, steps: usize) -> Outcome {
    let mut ids: Vec<NodeId> = g.nodes().collect();
    for _ in 0..steps {
        let hot = ids.len().min(4000).saturating_sub(1);
        let key = match (ids.len(), rng.u8(..8)) {
            (0, _) | (_, 0) => (Opcode::Const, vec![], rng.i32(0..3000)),
            (_, 1..4) => (Opcode::Sub, vec![ids[rng.usize(..=hot)], ids[hot]], 0),
            (_, 4..6) => (Opcode::Sub, vec![ids[hot], ids[rng.usize(..=hot)]], 0),
            (len, 6) => (Opcode::Neg, vec![ids[rng.usize(..len)]], 0),
            (len, _) => (Opcode::Phi, (0..rng.u8(..4)).map(|_| ids[rng.usize(..len)]).collect(), 0),
        };
        let (next, id) = (NodeId::from_index(g.id_bound()), build(g, &key)?);
        assert_eq!(id, *known.entry(key).or_insert(next));
        ids.extend((id == next).then_some(id));
    }
    assert_eq!(g.len(), known.len());
    known.iter().try_for_each(|(key, &id)| build(g, key).map(|found| assert_eq!(found, id)))?;
    g.verify()
}

#[test]
fn a_crowded_graph_agrees_with_a_map() -> Outcome {
    let (mut g, mut rng) = (Graph::new(), Rng::with_seed(1));
    for _ in 0..2 {
        let mut known = HashMap::new();
        grow(&mut g, &mut known, &mut rng, 3000)?;
        grow(&mut g, &mut known, &mut rng, 30_000)?;
        grow(&mut g.clone(), &mut known.clone(), &mut rng, 1000)?;

        let roots: Vec<_> = g.nodes().filter(|id| id.index() % 2 == 0).collect();
        assert!(g.remove_dead(&roots)? > 1000);
        let live: Vec<_> = g.nodes().collect();
        known.retain(|_, id| live.binary_search(id).is_ok());
        grow(&mut g, &mut known, &mut rng, 5000)?;
        g.clear();
        g.ins().const_(0)?;
        assert_eq!(g.remove_dead(&[])?, 1);
        g.verify()?;
        g.clear();
    }
    Ok(())
}

#[test]
fn nodes_that_came_and_spilled_after_an_edit_can_leave() -> Outcome {
    let (mut g, mut rng) = (Graph::new(), Rng::with_seed(2));
    let (x, y) = (g.ins().const_(0)?, g.ins().const_(1)?);
    let edited = g.ins().neg(x)?;
    // This edit retires no id, and a new limit must not forget it.
    g.set_operands(edited, &[y])?;
    g.set_id_limit(1_000_000);
    let mut known = HashMap::from([
        ((Opcode::Const, vec![], 0), x),
        ((Opcode::Const, vec![], 1), y),
        ((Opcode::Neg, vec![y], 0), edited),
    ]);
    grow(&mut g, &mut known, &mut rng, 30_000)?;

    let mut roots: Vec<_> = g.nodes().collect();
    rng.shuffle(&mut roots);
    while !roots.is_empty() {
        roots.truncate(roots.len() / 8);
        g.remove_dead(&roots)?;
        g.verify()?;
    }
    assert!(g.is_empty());
    Ok(())
}

#[test]
fn use_lists_gain_a_new_node_once() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().param(0)?;
    let first = g.ins().neg(x)?;
    assert!(g.users(x).eq([first]));
    let second = g.ins().add(x, x)?;
    let users: Vec<_> = g.users(x).collect();
    assert!(users.len() == 2 && users.contains(&second));
    assert_eq!([g.ins().add(x, x)?, g.ins().neg(x)?], [second, first]);
    assert!(g.users(x).eq(users));
    g.verify()
}

#[test]
fn types_leave_the_index_of_a_graph_with_no_other_node() -> Outcome {
    let mut g = test_tables::forms::Graph::new();
    let pointers = |g: &mut test_tables::forms::Graph| -> Outcome<Vec<Type>> {
        (0..3000).map(|space| g.ins().pointer(Type::I32, space)).collect()
    };
    let first = pointers(&mut g)?;
    assert_eq!(pointers(&mut g)?, first);
    assert_eq!(g.remove_dead(&[])?, 3000);
    g.verify()?;
    assert!(pointers(&mut g)?.iter().all(|ty| ty.node().is_some_and(|id| id.index() >= 3000)));
    g.verify()
}
