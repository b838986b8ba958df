//! A `NodeMap` holds what was written, whether its ids are close together or far apart.

use std::collections::HashMap;

use fastrand::Rng;
use node_catalog::{NodeId, NodeMap};

#[test]
fn it_agrees_with_a_hash_map() {
    let (mut table, mut rng) = (NodeMap::with_default(7u64), Rng::with_seed(1));
    for spread in [100, 50_000, 3000, u32::MAX as usize, 200_000] {
        let (mut model, mut ids) = (HashMap::new(), vec![0, spread]);
        table.clear();
        for step in 0..10_000 {
            let old = ids[rng.usize(..ids.len())];
            ids.push([old, old.saturating_sub(1), rng.usize(..=spread), step][rng.usize(..4)]);
            let [written, read] = [ids[ids.len() - 1], old].map(NodeId::from_index);
            let (found, expected) = (&mut table[written], model.entry(written).or_insert(7));
            assert_eq!(found, expected);
            (*found, *expected) = (step as u64, step as u64);
            assert_eq!(table[read], *model.get(&read).unwrap_or(&7));
        }
        assert!(model.iter().all(|(&id, &value)| table[id] == value));
    }
}
