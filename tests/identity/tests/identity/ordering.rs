//! The order of random graphs with loops, against its definition.

use fastrand::Rng;
use node_catalog::{ErrorKind, NodeId, Type};

use self::ir::{Graph, Opcode};
use crate::support::Outcome;

mod ir {
    node_catalog::catalog! {
        op Leaf -> i32 [unique];
        op One (a: i32) -> i32 [unique];
        op Three (a: i32, b: i32, c: i32) -> i32 [unique];
        op Split (all: i32*) -> (low: i32, high: i32) [unique];
        op Merge (a: i32, b: i32) -> i32 [unique, cyclic];
        op Phi (all: i32*) -> i32 [unique, cyclic];
    }
}

/// Any node may use any other, so there are loops within loops, and illegal cycles too long to refuse.
fn random_graph(rng: &mut Rng) -> Outcome<(Graph, Vec<NodeId>)> {
    use Opcode::*;
    let mut g = Graph::new();
    let holes: Vec<_> = (0..rng.usize(..5)).map(|_| g.placeholder(Type::I32).unwrap()).collect();
    let mut ids = [&holes[..], &[g.ins().leaf()?]].concat();
    for _ in 0..rng.usize(1..60) {
        let shapes = [(Leaf, 0), (One, 1), (Three, 3), (Split, 2), (Merge, 2), (Phi, 4), (One, 1)];
        let (opcode, len) = shapes[rng.usize(..shapes.len())];
        let reach = [2, ids.len()][usize::from(rng.u8(..4) == 0)].min(ids.len());
        let operands: Vec<_> = (0..len).map(|_| ids[ids.len() - 1 - rng.usize(..reach)]).collect();
        let first = g.build(opcode, &operands)?;
        ids.extend(g.results(first));
    }
    let ids = ids.split_off(holes.len());
    for hole in holes {
        while g.replace(hole, ids[rng.usize(..ids.len())]).is_err() {}
    }
    Ok((g, ids))
}

fn first(g: &Graph, id: NodeId) -> NodeId {
    g.results(id).next().unwrap()
}

/// The nodes at or below `starts`, and below only those that `passes`.
fn reached(g: &Graph, starts: &[NodeId], passes: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let (mut found, mut stack) = (Vec::new(), starts.to_vec());
    while let Some(node) = stack.pop().map(|id| first(g, id)) {
        if !found.contains(&node) {
            found.push(node);
            stack.extend(g.operands(node).iter().filter(|_| passes(node)));
        }
    }
    found.sort();
    found
}

#[test]
fn only_a_cyclic_op_comes_before_an_operand_and_only_in_its_loop() -> Outcome {
    let (mut rng, mut back_edges, mut illegal) = (Rng::with_seed(3), 0, 0);
    for _ in 0..1500 {
        let (g, ids) = random_graph(&mut rng)?;
        let roots = [ids[ids.len() - 1], ids[rng.usize(..ids.len())]];
        let is_cyclic = |node| matches!(g.opcode(node), Opcode::Merge | Opcode::Phi);
        let needed = reached(&g, &roots, |_| true);
        let is_on_bad_cycle = |&node: &NodeId| {
            !is_cyclic(node) && reached(&g, g.operands(node), |it| !is_cyclic(it)).contains(&node)
        };
        let order = match g.topological_order(&roots) {
            Ok(order) => order,
            Err(error) => {
                assert!(
                    matches!(*error.kind(), ErrorKind::Cycle(id) if is_on_bad_cycle(&first(&g, id)))
                );
                illegal += 1;
                continue;
            }
        };
        for (position, &node) in order.iter().enumerate() {
            for &operand in g.operands(node) {
                if !order[..position].contains(&first(&g, operand)) {
                    assert!(is_cyclic(node) && reached(&g, &[operand], |_| true).contains(&node));
                    back_edges += 1;
                }
            }
        }
        let mut sorted = order;
        sorted.sort();
        assert_eq!(sorted, needed);
    }
    assert!(back_edges > 500 && illegal > 5, "{back_edges} back edges, {illegal} illegal cycles");
    Ok(())
}

#[test]
fn a_loop_is_copied_through_a_node_whose_first_result_is_substituted() -> Outcome {
    let mut source = Graph::new();
    let back = source.placeholder(Type::I32)?;
    let phi = source.ins().phi(&[back])?;
    let (low, high) = source.ins().split(&[phi])?;
    source.replace(back, high)?;

    for root in [phi, high] {
        let mut g = Graph::new();
        let leaf = g.ins().leaf()?;
        let map = g.copy_from(&source, &[root], &[(low, leaf)])?;
        assert_eq!((map[low], g.operands(map[phi])), (leaf, &[map[high]][..]));
        g.verify()?;
    }
    Ok(())
}

#[test]
fn a_copy_has_all_that_is_reached_without_passing_a_substitute() -> Outcome {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let (source, ids) = random_graph(&mut rng)?;
        if source.verify().is_err() {
            continue;
        }
        let (mut g, root) = (Graph::new(), ids[ids.len() - 1]);
        let leaf = g.ins().leaf()?;
        let stops: Vec<_> = ids.iter().copied().filter(|_| rng.u8(..8) == 0).collect();
        let (mut needed, mut stack) = (Vec::new(), vec![root]);
        while let Some(id) = stack.pop() {
            if !stops.contains(&id) && !needed.contains(&first(&source, id)) {
                needed.push(first(&source, id));
                stack.extend(source.operands(id));
            }
        }
        let substitutions: Vec<_> = stops.iter().map(|&id| (id, leaf)).collect();
        g.copy_from(&source, &[root], &substitutions)?;
        g.verify()?;
        assert_eq!(g.len(), needed.len() + 1);
    }
    Ok(())
}

#[test]
fn removal_keeps_just_what_is_reached_in_any_order_of_ids() -> Outcome {
    let mut rng = Rng::with_seed(5);
    for _ in 0..500 {
        let (mut g, ids) = random_graph(&mut rng)?;
        let roots = [(); 2].map(|()| ids[rng.usize(..ids.len())]);
        let (needed, before) = (reached(&g, &roots, |_| true), g.len());
        assert_eq!(g.remove_dead(&roots)?, before - needed.len());
        assert_eq!(g.nodes().collect::<Vec<_>>(), needed);
    }
    Ok(())
}
