//! Nodes with many operands are edited where they are stored.

use fastrand::Rng;
use node_catalog::{NodeId, Type};

use self::ir::{Graph, Opcode};
use crate::support::Outcome;

mod ir {
    node_catalog::catalog! {
        type Array(element: type) { length: u32 };
        type Tuple(members: type*);

        op Param { index: u32 } -> i32;
        op Neg (a: i32) -> i32;
        op List (items: i32*) -> i32;
        op Mix (a: i32, items: i32*, b: i32) -> i32 [commutative(a, b)];
        op Region (items: any*) { blocks: Vec<u32> } -> given*;
        op Pair (left: i32*, right: i32*) { #[merge(max)] cost: u8 } -> (low: i32, high: given);
    }

    node_catalog::rules! {
        pub Simplify for super::ir;

        #[unchecked]
        rule twice: Neg(Neg(x)) => x;
    }
}

fn params(g: &mut Graph, count: u32) -> Outcome<Vec<NodeId>> {
    (0..count).map(|index| g.ins().param(index)).collect()
}

/// One node of each wide row.
fn wide_nodes(g: &mut Graph, ids: &[NodeId]) -> Outcome<[NodeId; 3]> {
    let (left, right) = ids.split_at(ids.len() / 3);
    Ok([
        g.ins().list(ids)?,
        g.ins().mix(ids[0], &ids[2..], ids[1])?,
        g.ins().pair(left, right, 0, Type::F32)?.0,
    ])
}

/// The lengths lie on both sides of those at which hashing and storage change.
#[test]
fn an_edited_node_is_the_one_that_its_new_operands_ask_for() -> Outcome {
    for (seed, len) in (0..).zip([16, 17, 18, 19, 255, 256, 257, 258, 259, 600]) {
        let (mut g, mut rng) = (Graph::new(), Rng::with_seed(seed));
        let mut live = params(&mut g, 40)?;
        let mut lists =
            [(); 2].map(|()| (0..len).map(|_| live[rng.usize(..40)]).collect::<Vec<_>>());
        let nodes = [wide_nodes(&mut g, &lists[0])?, wide_nodes(&mut g, &lists[1])?];
        while live.len() > 1 {
            let old = live.swap_remove(rng.usize(..live.len()));
            let new = live[rng.usize(..live.len())];
            g.replace(old, new)?;
            lists.iter_mut().flatten().filter(|id| **id == old).for_each(|id| *id = new);
            if live.len() == 20 {
                lists[0].reverse();
                let mut mixed = lists[0].clone();
                mixed[1..].rotate_left(1);
                for (node, operands) in nodes[0].into_iter().zip([&lists[0], &mixed, &lists[0]]) {
                    g.set_operands(node, operands)?;
                }
            }
            for (nodes, list) in nodes.iter().zip(&lists) {
                assert_eq!(wide_nodes(&mut g, list)?, nodes.map(|id| g.resolve(id)), "{len}");
            }
            g.verify()?;
        }
        assert_eq!((g.len(), g.users(live[0]).count()), (4, 3));
    }
    Ok(())
}

/// Few positions are hashed one by one, and many all at once.
#[test]
fn an_operand_is_replaced_wherever_it_is_repeated() -> Outcome {
    for step in [1, 7, 300, 999, 5000] {
        let mut g = Graph::new();
        let ids = params(&mut g, 2000)?;
        let with =
            |id| (0..2000).map(|at| if at % step == 0 { id } else { ids[at] }).collect::<Vec<_>>();
        let (list, short) = (g.ins().list(&with(ids[0]))?, g.ins().list(&[ids[0]])?);
        for pair in [0, 1999, 1, 2].map(|at| ids[at]).windows(2) {
            g.replace(pair[0], pair[1])?;
            assert_eq!([g.ins().list(&with(pair[1]))?, g.ins().list(&[pair[1]])?], [list, short]);
            g.verify()?;
        }
    }
    Ok(())
}

// The sizes below would take many minutes if each edit read the whole node.

#[test]
fn each_operand_of_a_wide_node_is_replaced_in_turn() -> Outcome {
    let mut g = Graph::new();
    let ids = params(&mut g, 60_000)?;
    let (old, new) = ids.split_at(30_000);
    let (merged, kept) = (g.ins().list(old)?, g.ins().list(new)?);
    let mut pairs = Vec::new();
    for (&old, &new) in old.iter().zip(new) {
        pairs.extend(g.replace(old, new)?);
    }
    assert_eq!(pairs, [(merged, kept)]);
    g.verify()
}

#[test]
fn every_member_of_a_wide_type_merges_in_one_edit() -> Outcome {
    let mut g = Graph::new();
    let (old, new) = (g.ins().array(Type::I8, 0)?, g.ins().array(Type::I16, 0)?);
    let mut tuple = |element| {
        let members = (0..30_000).map(|length| g.ins().array(element, length));
        members.collect::<Outcome<Vec<_>>>().and_then(|members| g.ins().tuple(&members))
    };
    let (merged, kept) = (tuple(old)?, tuple(new)?);
    assert_eq!(g.replace_type(old, new)?.len(), 30_001);
    assert_eq!(g.resolve_type(merged), kept);
    g.verify()
}

#[test]
fn chains_merge_under_many_results_and_a_long_attribute() -> Outcome {
    let mut g = Graph::new();
    let starts = params(&mut g, 2)?;
    let elements = [g.ins().array(Type::I8, 0)?, g.ins().array(Type::I16, 0)?];
    let mut region = |mut id, mut ty| {
        let (mut ids, mut types) = (Vec::new(), Vec::new());
        for _ in 0..15_000 {
            (id, ty) = (g.ins().neg(id)?, g.ins().array(ty, 1)?);
            ids.push(id);
            types.push(ty);
        }
        g.ins().tuple(&types)?;
        g.ins().region(&ids, vec![7; 15_000], &types).map(|results| results.node())
    };
    let (merged, kept) = (region(starts[0], elements[0])?, region(starts[1], elements[1])?);
    assert_eq!(g.replace(starts[0], starts[1])?.len(), 15_000);
    assert_eq!(g.replace_type(elements[0], elements[1])?.len(), 30_001);
    assert_eq!(g.resolve(merged), kept);
    g.verify()
}

#[test]
fn each_operand_of_a_wide_node_is_rewritten() -> Outcome {
    let mut g = Graph::new();
    let ids = params(&mut g, 30_000)?;
    let twice = ids.iter().map(|&id| g.ins().neg(id).and_then(|id| g.ins().neg(id)));
    let twice = twice.collect::<Outcome<Vec<_>>>()?;
    let root = g.ins().list(&twice)?;
    let root = g.rewrite(root, &ir::Simplify)?;
    assert_eq!((g.opcode(root), g.operands(root)), (Opcode::List, &ids[..]));
    g.verify()
}

#[test]
fn a_resized_node_keeps_its_results_and_attributes() -> Outcome {
    let mut g = Graph::new();
    let ids = params(&mut g, 700)?;
    let types = [Type::I32, Type::F32, Type::I64];
    let results = g.ins().region(&ids[..2], [7], &types)?;
    let first = results.clone().next().unwrap();
    for len in [3, 300, 0, 600, 255, 256] {
        g.set_operands(first, &ids[..len])?;
        assert_eq!(g.ins().region(&ids[..len], [7], &types)?, results);
        assert!(results.clone().all(|result| g.operands(result) == &ids[..len]));
        g.verify()?;
    }
    g.replace(ids[255], ids[699])?;
    assert_eq!(g.operands(first).last(), Some(&ids[699]));
    g.verify()
}

#[test]
fn a_node_is_listed_as_its_first_live_result_in_whatever_order_they_go() -> Outcome {
    let mut rng = Rng::with_seed(5);
    for _ in 0..50 {
        let mut g = Graph::new();
        let x = g.ins().param(0)?;
        let mut live: Vec<_> = g.ins().region(&[], [], &[Type::I32; 6])?.collect();
        let after = g.ins().param(1)?;
        while !live.is_empty() {
            assert_eq!((g.nodes().collect(), g.len()), (vec![x, live[0], after], 3));
            g.replace(live.remove(rng.usize(..live.len())), x)?;
        }
        assert_eq!((g.nodes().collect(), g.len()), (vec![x, after], 2));
        g.verify()?;
    }
    Ok(())
}
