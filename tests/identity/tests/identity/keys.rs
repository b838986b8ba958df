//! The graph, `Node<Id>` and the derive have one definition of the key.

use std::hash::{BuildHasher, Hash, RandomState};

use node_catalog::attribute::Scope;
use node_catalog::{Attribute, NodeId, Type};
use test_tables::forms::{Access, Callee, Node};

use crate::support::{Outcome, aligned, memory_and_address, with_params};

/// Whether the two are equal, in which case their hashes must be too.
fn agree<T: Eq + Hash>(a: &T, b: &T) -> bool {
    let hasher = RandomState::new();
    assert_eq!(a == b, hasher.hash_one(a) == hasher.hash_one(b));
    a == b
}

fn accesses() -> [Access; 4] {
    [
        aligned(8),
        aligned(2),
        Access { ty: Type::I8, ..aligned(8) },
        Access { volatile: true, ..aligned(8) },
    ]
}

fn callees() -> [Callee; 6] {
    let named = |symbol: &str, line| Callee::Named { symbol: symbol.into(), line };
    [Callee::Own, Callee::Local(0), Callee::Local(1), named("f", 1), named("f", 2), named("g", 1)]
}

#[test]
fn a_graph_shares_and_merges_exactly_as_nodes_do() -> Outcome {
    let (mut empty, [x, y]) = with_params();
    let (memory, address) = memory_and_address(&mut empty)?;
    let control = empty.ins().start()?.0;
    let call = |arguments: &[NodeId], frame: &[NodeId], callee| Node::Call {
        memory,
        arguments: arguments.into(),
        frame: frame.into(),
        callee,
        values_types: vec![],
    };
    let mut nodes = vec![
        Node::AddI { a: x, b: y },
        Node::AddI { a: y, b: x },
        Node::SubI { a: x, b: y, flags: 3, line: 1 },
        Node::SubI { a: x, b: y, flags: 6, line: 2 },
        Node::SubI { a: y, b: x, flags: 3, line: 1 },
        Node::Return { control, value: Some(x), hint: None },
        Node::Return { control, value: None, hint: Some(x) },
        Node::Unpack { tuple: x, types: vec![] },
        Node::Unpack { tuple: x, types: vec![Type::VOID] },
        Node::Unpack { tuple: x, types: vec![Type::I8, Type::I8] },
        Node::Struct { members: vec![] },
        Node::Peek { address },
        call(&[x], &[y], Callee::Own),
        call(&[x, y], &[], Callee::Own),
    ];
    nodes.extend([0.0, -0.0, f64::NAN, -f64::NAN].map(|value| Node::Real { value }));
    nodes.extend(callees().map(|callee| call(&[], &[], callee)));
    for value_type in [Type::I32, Type::I64] {
        nodes.extend(accesses().map(|access| Node::Load { memory, address, access, value_type }));
    }

    for (first, second) in
        nodes.iter().flat_map(|first| nodes.iter().map(move |second| (first, second)))
    {
        let mut g = empty.clone();
        let id = first.build(&mut g)?;
        let is_shared = agree(first, second) && first.is_shareable();
        assert_eq!(second.build(&mut g)? == id, is_shared, "{first:?} and {second:?}");
        let mut merged = first.clone();
        if is_shared {
            merged.merge(second);
        }
        assert_eq!(Node::from_graph(&g, id), merged);
        assert_eq!(g.attributes(id), merged.to_parts().attributes);
    }
    Ok(())
}

#[test]
fn a_graph_shares_and_merges_exactly_as_the_derive_does() -> Outcome {
    fn compare<T: Attribute + Eq + Hash>(
        values: &[T],
        name: &str,
        build: impl Fn(&mut test_tables::forms::Graph, NodeId, NodeId, &T) -> Outcome<NodeId>,
    ) -> Outcome {
        for (first, second) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let (mut g, []) = with_params();
            let (memory, address) = memory_and_address(&mut g)?;
            let id = build(&mut g, memory, address, first)?;
            let is_shared = agree(first, second) && !first.is_unique();
            assert_eq!(build(&mut g, memory, address, second)? == id, is_shared);
            let mut merged = first.clone();
            if is_shared {
                merged.merge(second);
            }
            assert!(g.attribute::<T>(id, name).unwrap().same(&merged, Scope::Everything));
        }
        Ok(())
    }
    compare(&accesses(), "access", |g, memory, address, access| {
        g.ins().store(memory, address, address, access)
    })?;
    compare(&callees(), "callee", |g, memory, _, callee| {
        Ok(g.ins().call(memory, &[], &[], callee, &[])?.1)
    })
}

#[test]
fn borrowed_and_owned_attributes_are_one_key() -> Outcome {
    let (mut g, []) = with_params();
    let aliases = vec!["a".to_owned(), "bc".to_owned()];
    let label = g.ins().label("main", &aliases[..], Some("note"))?;
    assert_eq!(g.ins().label("main".to_owned(), aliases.clone(), Some("note"))?, label);
    let parts = g.parts(label).unwrap();
    assert_eq!(g.build_parts(&parts)?, label);
    assert_ne!(g.ins().label("main", ["ab".to_owned(), "c".to_owned()], Some("note"))?, label);
    assert_ne!(g.ins().label("main", &aliases, Some(""))?, g.ins().label("main", &aliases, None)?);
    Ok(())
}
