//! Fingerprints depend on structure, and on nothing else.

use std::collections::HashSet;
use std::net::Ipv4Addr;

use fastrand::Rng;
use node_catalog::{Fingerprint, NodeId, Type, Value};
use test_tables::forms::{self, Callee};

use crate::support::small::{Graph, Opcode};
use crate::support::{Outcome, aligned, memory_and_address, with_params};

/// Caches on disk hold these, so a change here needs a new major version.
#[test]
fn the_value_is_pinned() -> Outcome {
    let (mut g, [x]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let back = g.placeholder(Type::I32)?;
    let phi = g.ins().phi(x, &[back])?;
    let mut access = aligned(4);
    access.volatile = true;
    let (first, _) = g.ins().load(memory, address, &access, Type::I32)?;
    let (second, chain) = g.ins().load(memory, address, &access, Type::I32)?;
    let sum = g.ins().add_i(first, second)?;
    let next = g.ins().sub_i(phi, sum, 1, 7)?;
    g.replace(back, next)?;
    let arguments = [next, g.ins().real(-0.0)?, g.ins().const_(Value::from([1i16, 2]))?];
    let callee = Callee::Named { symbol: "f".into(), line: 3 };
    let (_, root) = g.ins().call(chain, &arguments, &[], callee, &["f32x4xN".parse()?])?;
    assert_eq!(g.fingerprint(root)?.to_string(), "8069f8d95ee932280aabc0cc85abb9da");
    Ok(())
}

#[test]
fn replacing_another_result_makes_no_difference() -> Outcome {
    let (mut g, [x]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let (value, chain) = g.ins().load(memory, address, aligned(4), Type::I32)?;
    let before = g.fingerprint(chain)?;
    let later = g.placeholder(Type::I32)?;
    for (old, new) in [(value, later), (later, x)] {
        g.replace(old, new)?;
        assert_eq!(g.fingerprint(chain)?, before);
    }
    Ok(())
}

#[test]
fn other_rows_make_no_difference() -> Outcome {
    mod reordered {
        node_catalog::catalog! {
            op Mul (a: i32, b: i32) -> i32;
            op Add (a: i32, b: i32) -> i32 [commutative];
            op Label { name: String };
            op Param { index: u32 } -> i32;
        }
    }
    let (mut g, mut other) = (Graph::new(), reordered::Graph::new());
    let (a, b) = (g.ins().param(0)?, g.ins().param(1)?);
    let (d, c) = (other.ins().param(1)?, other.ins().param(0)?);
    let (sum, other_sum) = (g.ins().add(a, b)?, other.ins().add(c, d)?);
    assert_eq!(g.fingerprint(sum)?, other.fingerprint(other_sum)?);
    Ok(())
}

#[test]
fn every_difference_shows() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let control = g.ins().start()?.0;
    let (record, twin) = (g.ins().struct_(&[])?, g.ins().struct_(&[])?);
    let pointer = g.ins().pointer(Type::I8, 0)?;
    let (slot, other_slot) = (g.ins().alloca(pointer)?, g.ins().alloca(pointer)?);
    let (sum, carry) = g.ins().add_carry_i(x, y)?;
    let mut ids = vec![
        sum,
        carry,
        g.ins().div_i(x, y)?,
        g.ins().div_i(y, x)?,
        g.ins().phi(slot, &[slot])?,
        g.ins().phi(slot, &[other_slot])?,
        g.ins().return_(control, Some(x), None)?,
        g.ins().return_(control, None, Some(x))?,
        g.ins().label("ab", ["c".to_owned()], None)?,
        g.ins().label("a", ["bc".to_owned()], None)?,
        g.ins().socket(Ipv4Addr::LOCALHOST)?,
        g.ins().socket(Ipv4Addr::BROADCAST)?,
    ];
    let mut types = vec![record, pointer, g.ins().pointer(Type::U8, 0)?];
    types.extend([
        g.ins().function(None, &[record, record])?,
        g.ins().function(None, &[record, twin])?,
    ]);
    for name in ["i8", "i8x1", "i8x1xN", "i8x2", "memory", "control", "void"] {
        types.push(name.parse()?);
    }
    for ty in types {
        ids.push(g.ins().param(0, ty)?);
    }
    let distinct = ids.iter().map(|&id| g.fingerprint(id)).collect::<Outcome<HashSet<_>>>()?;
    assert_eq!(distinct.len(), ids.len());
    Ok(())
}

#[test]
fn merged_attributes_count() -> Outcome {
    let (mut g, [x]): (forms::Graph, _) = with_params();
    let difference = g.ins().sub_i(x, x, 1, 0)?;
    let root = g.ins().neg_i(difference)?;
    let with_flag = g.fingerprint(root)?;
    g.ins().sub_i(x, x, 0, 0)?;
    assert_ne!(g.fingerprint(root)?, with_flag);
    Ok(())
}

#[test]
fn a_loop_differs_from_its_unrolling() -> Outcome {
    let mut seen = HashSet::new();
    for length in 1..6 {
        let mut g = Graph::new();
        let back = g.placeholder(Type::I32)?;
        let last = (0..length).try_fold(back, |last, _| g.ins().phi(&[last]))?;
        g.replace(back, last)?;
        assert!(seen.insert(g.fingerprint(last)?));
    }
    Ok(())
}

/// An opcode and the positions of its operands in the same list. A phi's may come later.
type Recipe = Vec<(Opcode, Vec<usize>)>;

/// Mostly sums of never-shared leaves, where the order of operands is hardest to decide.
fn random_recipe(rng: &mut Rng) -> Recipe {
    use Opcode::{Add, Fresh, Neg, Phi, Sub};
    let (leaves, len) = (rng.usize(2..7), rng.usize(8..20));
    let mut recipe: Recipe = vec![(Fresh, vec![]); leaves];
    for position in leaves..len {
        let reach = if rng.bool() { leaves } else { position };
        let (a, b) = (rng.usize(..reach), rng.usize(..reach));
        recipe.push(match rng.u8(..10) {
            0 => (Sub, vec![a, b]),
            1 => (Neg, vec![a]),
            2 => (Phi, vec![a, rng.usize(..len)]),
            _ => (Add, vec![a, b]),
        });
    }
    let mut unused: Vec<_> =
        (0..len).filter(|at| recipe.iter().all(|(_, used)| !used.contains(at))).collect();
    while unused.len() > 1 {
        recipe.push((Add, unused.drain(..2).collect()));
        unused.push(recipe.len() - 1);
    }
    recipe
}

/// Builds the nodes in a random order, through a placeholder for each.
fn cook(recipe: &Recipe, rng: &mut Rng) -> Outcome<Fingerprint> {
    let mut g = Graph::new();
    let ids = recipe.iter().map(|_| g.placeholder(Type::I32)).collect::<Outcome<Vec<NodeId>>>()?;
    let mut order: Vec<_> = recipe.iter().zip(&ids).collect();
    rng.shuffle(&mut order);
    for ((opcode, operands), &open) in order {
        let node = g.build(*opcode, &operands.iter().map(|&at| ids[at]).collect::<Vec<_>>())?;
        g.replace(open, node)?;
    }
    g.fingerprint(ids[ids.len() - 1])
}

#[test]
fn the_order_of_construction_makes_no_difference() -> Outcome {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let recipe = random_recipe(&mut rng);
        let expected = cook(&recipe, &mut rng)?;
        for _ in 0..3 {
            assert_eq!(cook(&recipe, &mut rng)?, expected, "seed {seed}: {recipe:?}");
        }
    }
    Ok(())
}
