//! A graph that remembers types apart from its nodes refuses all that any other graph does.

use fastrand::Rng;
use node_catalog::{Lane, NodeId, Type};

use self::ir::Graph;
use crate::support::Outcome;

mod ir {
    node_catalog::catalog! {
        type Opaque [unique];

        op Param { index: u32 } -> given;
        op Sub (a: T, b: T) -> T;
        op Sum (terms: T*) -> T;
        op Call (callee: any, arguments: i32*) -> i32;
    }
}

/// Adds nodes whose operands are any of `ids`, and checks each answer against their types.
fn scatter(g: &mut Graph, ids: &mut Vec<NodeId>, requests: usize, rng: &mut Rng) {
    for _ in 0..requests {
        let mut any = || ids[rng.usize(..ids.len())];
        let a = any();
        let b = (0..8).map(|_| any()).find(|&b| g.ty(a) == g.ty(b)).unwrap_or_else(any);
        let is_right = g.contains(a) && g.contains(b) && g.ty(a) == g.ty(b);
        let built = g.ins().sub(a, b).ok();
        assert_eq!(built.map(|id| g.ty(id)), is_right.then(|| g.ty(a)));
        built.inspect(|&id| assert_eq!(g.operands(id), [g.resolve(a), g.resolve(b)]));
        ids.extend(built);
    }
}

#[test]
fn scattered_operands_are_checked_through_edits_and_after_clearing() -> Outcome {
    let (mut g, rng) = (Graph::new(), &mut Rng::with_seed(1));
    for shift in 0..2 {
        g.clear();
        let (old, new) = (g.ins().opaque()?, g.ins().opaque()?);
        // The long vectors are equal in their low 16 bits.
        let [long, longer] = [300, 556].map(|lanes| Type::vector(Lane::I8, lanes).unwrap());
        let types = [Type::I32, Type::F32X4, long, longer, old, new];
        let param = |index: u32| g.ins().param(index, types[(index as usize + shift) % 6]).unwrap();
        let mut ids: Vec<_> = (0..135_000).map(param).collect();
        scatter(&mut g, &mut ids, 10_000, rng);

        g.replace_type(old, new)?;
        for at in (0..60_000).step_by(7) {
            g.replace(ids[at], ids[at + 6])?;
        }
        g.remove_dead(&ids[20_000..])?;
        scatter(&mut g, &mut ids, 10_000, rng);
    }
    g.verify()
}

#[test]
fn a_long_list_is_checked_however_often_its_operands_were() -> Outcome {
    let mut g = Graph::new();
    for (ty, other) in [(Type::I32, Type::I64), (Type::I64, Type::I32)] {
        g.clear();
        let param =
            |index| g.ins().param(index, if index % 201 == 0 { other } else { ty }).unwrap();
        let ids: Vec<_> = (0..=201).map(param).collect();
        for start in 1..100 {
            let mut list = ids[start..201].to_vec();
            let sum = g.ins().sum(&list)?;
            assert_eq!(g.ty(sum), ty);
            assert_eq!(g.ins().call(ids[0], &list).is_ok(), ty == Type::I32);
            for wrong in [ids[0], ids[201], NodeId::from_index(9999), NodeId::from_index(1 << 31)] {
                list[50] = wrong;
                assert!(g.ins().sum(&list).is_err(), "{wrong}");
                assert!(g.ins().call(ids[0], &list).is_err(), "{wrong}");
            }
        }
    }
    let list: Vec<_> = (100..200).map(NodeId::from_index).collect();
    g.remove_dead(&[&list[..50], &list[51..]].concat())?;
    assert!(g.ins().sum(&list).is_err());
    Ok(())
}
