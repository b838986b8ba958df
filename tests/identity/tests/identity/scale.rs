//! Graphs that are deep or wide enough to show recursion or quadratic work.

use node_catalog::{NodeId, Type, shader, shader::ShaderTypes};

use crate::support::{Outcome, small::Graph};

fn on_a_small_stack(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

/// Two chains that merge all the way up, leaving one.
fn a_chain(depth: usize) -> Outcome {
    let mut g = Graph::new();
    let (a, b) = (g.ins().param(0)?, g.ins().param(1)?);
    let mut chain = |start| (1..depth).try_fold(start, |last, _| g.ins().neg(last));
    let (merged, top) = (chain(a)?, chain(b)?);
    let expected = g.fingerprint(top)?;

    assert_eq!(g.replace(a, b)?.len(), depth - 1);
    assert_eq!((g.resolve(merged), g.len()), (top, depth));
    assert_eq!(g.topological_order(&[top])?.len(), depth);
    g.verify()?;
    let (compacted, map) = g.clone().compact()?;
    assert_eq!(compacted.fingerprint(map[top])?, expected);
    drop(compacted);

    // Closing it into a loop makes ordering look for components.
    let phi = g.ins().phi(&[top])?;
    g.replace(b, phi)?;
    assert_eq!(g.topological_order(&[top])?.len(), depth);
    assert_eq!(g.remove_dead(&[])?, depth);
    Ok(())
}

#[test]
fn a_deep_chain_fits_a_small_stack() -> Outcome {
    on_a_small_stack(|| a_chain(100_000))
}

#[test]
#[ignore = "needs 2 GB of memory, and `--release` to be quick"]
fn ten_million_nodes_fit_a_small_stack() -> Outcome {
    on_a_small_stack(|| a_chain(10_000_000))
}

#[test]
fn deep_look_alikes_are_fingerprinted() -> Outcome {
    let build = |is_mirrored: bool| {
        let mut g = Graph::new();
        let mut leaves = [g.ins().fresh()?, g.ins().fresh()?];
        if is_mirrored {
            leaves.reverse();
        }
        let [mut left, mut right] = leaves;
        for _ in 0..20_000 {
            // Only the far end of the two chains tells them apart, and each level has its own tie.
            let (first, second) = (g.ins().fresh()?, g.ins().fresh()?);
            let tie = g.ins().add(first, second)?;
            (left, right) = (g.ins().sub(left, tie)?, g.ins().sub(right, tie)?);
            if is_mirrored {
                (left, right) = (right, left);
            }
        }
        let both = g.ins().add(left, right)?;
        let root = g.ins().sub(both, leaves[0])?;
        g.fingerprint(root)
    };
    assert_eq!(build(false)?, build(true)?);
    Ok(())
}

#[test]
fn deep_types_fit_a_small_stack() -> Outcome {
    on_a_small_stack(|| {
        let mut g = shader::Graph::new();
        let (float, int) = (g.ins().float(32)?, g.ins().integer(32, true)?);
        let top = (0..20_000).try_fold(float, |inner: Type, _| g.ins().runtime_array(inner))?;
        g.replace_type(float, int)?;
        assert_eq!(g.most_basic_type(top), Some(int));
        assert!(g.contains_type(top, shader::Opcode::Integer, None));
        Ok(())
    })
}

#[test]
fn one_operand_with_many_users() -> Outcome {
    let mut g = Graph::new();
    let (old, new) = (g.ins().fresh()?, g.ins().fresh()?);
    for index in 0..50_000 {
        let other = g.ins().param(index)?;
        g.ins().add(old, other)?;
        if index % 2 == 0 {
            g.ins().add(new, other)?;
        }
    }
    assert_eq!(g.replace(old, new)?.len(), 25_000);
    assert_eq!(g.users(new).count(), 50_000);
    g.verify()
}

/// Only a large graph reads ahead, and it does so before it knows that the ids are good.
#[test]
fn a_large_graph_replaces_at_its_ends_and_refuses_bad_ids() -> Outcome {
    let mut g = Graph::new();
    let (first, other, hole) = (g.ins().fresh()?, g.ins().fresh()?, g.placeholder(Type::I32)?);
    let last = (0..50_000).try_fold(hole, |last, _| g.ins().add(last, first))?;
    let dead = g.ins().neg(last)?;
    g.replace(hole, other)?;
    assert_eq!(g.remove_dead(&[last])?, 1);
    for bad in [dead, NodeId::from_index(g.id_bound()), NodeId::from_index(u32::MAX as usize)] {
        assert!(g.replace(bad, first).unwrap_err().to_string().contains("the old node"));
        assert!(g.replace(first, bad).unwrap_err().to_string().contains("the new node"));
    }
    g.replace(last, first)?;
    g.replace(first, hole)?;
    assert_eq!((g.resolve(last), g.users(other).count()), (other, 49_999));
    g.verify()
}

#[test]
fn each_small_part_of_a_large_graph_is_copied_with_its_old_ids() -> Outcome {
    let (mut g, mut parts) = (Graph::new(), Vec::new());
    for index in 0..10_000 {
        let [a, b, c, d, x] = [0, 1, 2, 3, 4].map(|n| g.ins().param(5 * index + n).unwrap());
        let sum = g.ins().add(a, c)?;
        for (old, new) in [(a, b), (c, d), (d, b), (b, x)] {
            g.replace(old, new)?;
        }
        parts.push((sum, [a, b, c, d, x]));
    }
    for (sum, ids) in parts {
        let mut part = Graph::new();
        let map = part.copy_from(&g, &[sum], &[])?;
        assert_eq!((part.len(), ids.map(|id| map[id])), (2, [part.operands(map[sum])[0]; 5]));
        assert_eq!(map.get(NodeId::from_index(sum.index() + 1)), None);
        assert_eq!(part.fingerprint(map[sum])?, g.fingerprint(sum)?);
    }
    Ok(())
}

#[test]
fn a_long_line_of_replacements_resolves() -> Outcome {
    let mut g = Graph::new();
    let ids = (0..50_000).map(|index| g.ins().param(index)).collect::<Outcome<Vec<NodeId>>>()?;
    ids.windows(2).try_for_each(|pair| g.replace(pair[0], pair[1]).map(drop))?;
    assert!(ids.iter().all(|&id| g.resolve(id) == ids[49_999]));
    Ok(())
}

#[test]
fn every_operand_of_a_wide_node_merges_in_one_edit() -> Outcome {
    let mut g = Graph::new();
    let (old, new, back) = (g.ins().fresh()?, g.ins().fresh()?, g.placeholder(Type::I32)?);
    let mut chain = |mut last: NodeId| {
        let links = (0..50_000).map(|_| g.ins().add(last, back).inspect(|&id| last = id));
        links.collect::<Outcome<Vec<NodeId>>>()
    };
    let (merged, kept) = (chain(old)?, chain(new)?);
    let (phi, twin) = (g.ins().phi(&merged)?, g.ins().phi(&kept)?);
    g.replace(back, phi)?;
    assert_eq!(g.compact()?.0.len(), g.len());

    assert_eq!(g.replace(old, new)?.len(), 50_001);
    assert_eq!((g.resolve(phi), g.operands(twin)), (twin, &kept[..]));
    g.verify()
}
