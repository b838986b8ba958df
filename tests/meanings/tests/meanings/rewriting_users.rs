//! What rewriting does with a replaced node's users, its other results and the nodes that it merges with.

use std::cell::Cell;

use node_catalog::{Candidate, Type};

use self::table::{Graph, Rules};
use crate::Outcome;

thread_local!(static TRIES: Cell<usize> = const { Cell::new(0) });

fn constant(node: &Candidate, operand: &str) -> Result<Option<i32>, String> {
    Ok(node.graph().attribute(node.operand(operand)?, "value").copied())
}

fn has_small_count(node: &Candidate) -> Result<(), String> {
    let is_small = constant(node, "count")?.is_none_or(|count| count < 32);
    is_small.then_some(()).ok_or("too far".into())
}

fn sized(node: &Candidate) -> Result<Type, String> {
    Ok(if constant(node, "bits")? == Some(64) { Type::I64 } else { Type::I32 })
}

fn count_try() -> bool {
    TRIES.set(TRIES.get() + 1);
    false
}

mod table {
    node_catalog::catalog! {
        op Start -> i32;
        op Int { value: i32 } -> i32 [constant];
        op Add (a: i32, b: i32) -> i32 = a.wrapping_add(b);
        op SumAndDifference (a: i32, b: i32) -> (sum: i32, difference: i32) = (a.wrapping_add(b), a.wrapping_sub(b));
        op Shift (value: i32, count: i32) -> i32 [check = super::has_small_count];
        op Zero (bits: i32) [infer = super::sized];
        op Width (of: i32) -> i32;
        op Second (a: i32, b: i32) -> i32;
        op Phi (a: i32, b: i32) -> i32 [cyclic];
        op Join (inputs: i32*) -> i32 [cyclic];
        op Abs (a: i32) { #[merge(or)] is_positive: bool } -> i32;
        op Assume (a: i32) -> i32 [unique];
        op Squared (a: i32) -> i32;
    }

    node_catalog::rules! {
        pub Rules for self;

        #[unchecked] rule wide: Width(_) => 64;
        #[unchecked] rule narrow: Width(_) => 8;
        #[unchecked] rule counted: Phi(x, _) if super::count_try() => x;
        #[unchecked] rule idle_phi: Phi(x, x) => x;
        #[unchecked] rule second: Second(_, start @ Start()) => start;
        #[unchecked] rule repeated: Join(a, a, b) => Join(a, b);
        #[unchecked] rule positive: Abs(a) { is_positive: true } => a;
        #[unchecked] rule has_an_effect: Squared(a) => Assume(Abs(a) { is_positive: true });
    }
}

#[test]
fn a_constant_that_a_user_refuses_is_not_folded() -> Outcome {
    let mut g = Graph::new();
    let (x, half, one) = (g.ins().start()?, g.ins().int(32)?, g.ins().int(1)?);
    let (large, small) = (g.ins().add(half, half)?, g.ins().add(one, one)?);
    let roots = [g.ins().shift(x, large)?, g.ins().shift(x, small)?];
    let nodes = g.len();
    assert_eq!(g.rewrite_all(&roots, &Rules)?.folded, 1);
    assert_eq!((g.resolve(large), g.resolve(small), g.len()), (large, g.ins().int(2)?, nodes));
    g.verify()
}

#[test]
fn a_user_outside_the_roots_keeps_its_inferred_type() -> Outcome {
    let mut g = Graph::new();
    let (half, whole) = (g.ins().int(32)?, g.ins().int(64)?);
    let sum = g.ins().add(half, half)?;
    let (long, short) = (g.ins().zero(whole)?, g.ins().zero(sum)?);
    assert_eq!(g.fold(sum)?, sum);
    assert_eq!((g.ty(long), g.ty(short)), (Type::I64, Type::I32));
    g.verify()
}

#[test]
fn a_rule_that_a_user_refuses_leaves_the_node_to_the_next() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().start()?;
    let width = g.ins().width(x)?;
    let root = g.ins().shift(x, width)?;
    assert_eq!(g.rewrite_all(&[root], &Rules)?.fired, [("narrow", 1)]);
    assert_eq!(g.len(), 3);
    g.verify()
}

#[test]
fn a_replaced_result_is_not_followed() -> Outcome {
    for is_removed in [false, true] {
        let mut g = Graph::new();
        let (x, two) = (g.ins().start()?, g.ins().int(2)?);
        let (sum, difference) = g.ins().sum_and_difference(x, two)?;
        let other = g.ins().add(two, two)?;
        g.replace(sum, other)?;
        if is_removed {
            g.remove_dead(&[difference])?;
        }
        assert_eq!(g.rewrite_all(&[difference], &Rules)?.folded, 0);
        assert_eq!(g.contains(other), !is_removed);
        g.verify()?;
    }
    Ok(())
}

#[test]
fn a_result_that_a_copy_lacks_is_not_folded() -> Outcome {
    let mut g = Graph::new();
    let (x, two) = (g.ins().start()?, g.ins().int(2)?);
    let (sum, difference) = g.ins().sum_and_difference(two, two)?;
    g.replace(sum, x)?;
    let (mut g, ids) = g.compact()?;
    let rewritten = g.rewrite_all(&[ids[difference]], &Rules)?;
    assert_eq!((rewritten.folded, rewritten.roots[0]), (1, g.ins().int(0)?));
    g.verify()
}

/// Each loop waits for the phi of the one before, so a pass for each would be quadratic.
#[test]
fn a_changed_node_is_visited_again_at_once() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().start()?;
    let last = (0..200).try_fold(x, |previous, _| {
        let back = g.placeholder(Type::I32)?;
        let phi = g.ins().phi(x, back)?;
        let next = g.ins().second(phi, previous)?;
        g.replace(back, next).map(|_| phi)
    })?;
    TRIES.set(0);
    assert_eq!(g.rewrite(last, &Rules)?, x);
    assert_eq!(TRIES.get(), 2 * 200);
    Ok(())
}

#[test]
fn a_refused_rule_merges_nothing() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().start()?;
    let (abs, root) = (g.ins().abs(x, false)?, g.ins().squared(x)?);
    assert_eq!(g.rewrite(root, &Rules)?, root);
    assert_eq!(g.attribute(abs, "is_positive"), Some(&false));
    g.verify()
}

#[test]
fn a_node_that_another_merged_into_is_visited_again() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().start()?;
    let same = g.ins().second(x, x)?;
    let roots = [g.ins().abs(x, false)?, g.ins().abs(same, true)?];
    assert_eq!(g.rewrite_all(&roots, &Rules)?.roots, [x, x]);
    g.verify()
}

#[test]
fn a_replacement_may_take_the_roots_place_in_its_own_loop() -> Outcome {
    let mut g = Graph::new();
    let (x, back) = (g.ins().start()?, g.placeholder(Type::I32)?);
    let join = g.ins().join(&[x, x, back])?;
    g.replace(back, join)?;
    let join = g.rewrite(join, &Rules)?;
    assert_eq!(g.operands(join), [x, join]);
    g.verify()
}
