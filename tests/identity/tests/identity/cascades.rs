//! What must hold in the middle of an edit, and from one edit to the next.

use std::panic::{AssertUnwindSafe, catch_unwind};

use node_catalog::{Candidate, NodeId, Type};

use self::ir::Graph;
use crate::support::{Outcome, refuses};

fn agree(a: Type, b: Type) -> Type {
    if a == b { a } else { Type::VOID }
}

fn take_new(_: Type, new: Type) -> Type {
    new
}

fn insist(a: u8, b: u8) -> u8 {
    assert_eq!(a, b, "as a user's rule might");
    a
}

fn is_in_order(node: &Candidate) -> Result<(), String> {
    (node.operand("a")? <= node.operand("b")?).then_some(()).ok_or_else(|| "out of order".into())
}

mod ir {
    use super::{Type, agree, insist, is_in_order, take_new};

    node_catalog::catalog! {
        type Base { number: u32 };
        type Pointer(pointee: type);

        op Param { index: u32 } -> i32;
        op Null -> given;
        op Neg (a: i32) -> i32;
        op Ordered (a: i32, b: i32) -> i32 [commutative, check = is_in_order];
        op Split (a: i32) -> (low: i32, high: i32);
        op Hinted (a: any) { #[merge(with = agree)] hint: Type } -> i32;
        op Latest (a: i32) { #[merge(with = take_new)] hint: Type } -> i32;
        op Tagged (a: i32) { #[merge(with = insist)] tag: u8 } -> i32;
    }

    node_catalog::rules! {
        pub Simplify for super::ir;

        #[unchecked]
        rule twice: Neg(Neg(x)) => x;
    }
}

fn with_params<const N: usize>() -> (Graph, [NodeId; N]) {
    let mut g = Graph::new();
    let params = std::array::from_fn(|index| g.ins().param(index as u32).unwrap());
    (g, params)
}

/// The order of building decides whether the operand or the hint is followed first.
#[test]
fn a_merge_rule_sees_no_replaced_type() -> Outcome {
    for (is_null_first, are_hints_swapped) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let mut g = Graph::new();
        let bases = [g.ins().base(0)?, g.ins().base(1)?];
        if is_null_first {
            g.ins().null(bases[0])?;
        }
        let mut hints = [g.ins().pointer(bases[0])?, g.ins().pointer(bases[1])?];
        hints.rotate_left(are_hints_swapped.into());
        let nulls = [g.ins().null(bases[0])?, g.ins().null(bases[1])?];
        g.ins().hinted(nulls[0], hints[0])?;
        let survivor = g.ins().hinted(nulls[1], hints[1])?;
        g.replace_type(bases[0], bases[1])?;
        assert_eq!(g.attribute(survivor, "hint"), Some(&g.resolve_type(hints[0])));
        g.verify()?;
    }
    Ok(())
}

#[test]
fn a_survivor_uses_the_type_that_a_merge_gave_it() -> Outcome {
    let (mut g, [a, b]) = with_params();
    let ty = g.ins().base(0)?;
    g.ins().latest(a, ty)?;
    let survivor = g.ins().latest(b, Type::I8)?;
    g.replace(a, b)?;
    assert!(g.users(ty.node().unwrap()).eq([survivor]));
    g.verify()
}

#[test]
fn a_node_that_had_both_types_is_one_user() -> Outcome {
    let mut g = Graph::new();
    let [old, new] = [g.ins().base(0)?, g.ins().base(1)?];
    let user = g.ins().hinted(old.node().unwrap(), new)?;
    g.replace_type(old, new)?;
    assert!(g.users(new.node().unwrap()).eq([user]));
    g.verify()
}

#[test]
fn a_check_sees_commutative_operands_as_they_will_be() -> Outcome {
    let (mut g, [a, b, c]) = with_params();
    let node = g.ins().ordered(a, b)?;
    g.replace(a, c)?;
    assert_eq!(g.operands(node), [b, c]);
    g.verify()
}

#[test]
fn a_cycle_through_a_later_result_is_refused() -> Outcome {
    let (mut g, [a]) = with_params();
    let (low, high) = g.ins().split(a)?;
    refuses(&mut g, "cycle", |g| g.set_operands(low, &[high]));
    Ok(())
}

#[test]
fn an_edit_reports_none_of_the_merges_of_a_rewrite() -> Outcome {
    let (mut g, [a, b, c]) = with_params();
    let twice = g.ins().neg(a).and_then(|once| g.ins().neg(once))?;
    let (merged, kept) = (g.ins().tagged(twice, 0)?, g.ins().tagged(a, 0)?);
    assert_eq!(g.rewrite(merged, &ir::Simplify)?, kept);
    assert_eq!(g.replace(b, c)?, []);
    Ok(())
}

#[test]
fn clear_forgets_an_edit_that_a_merge_rule_broke_off() -> Outcome {
    let (mut g, [a, b]) = with_params();
    g.ins().tagged(a, 0)?;
    g.ins().tagged(b, 1)?;
    assert!(catch_unwind(AssertUnwindSafe(|| g.replace(a, b))).is_err());
    g.clear();
    let [a, b, c] = [0, 1, 2].map(|index| g.ins().param(index).unwrap());
    let negated = g.ins().neg(a)?;
    assert!(g.replace(c, b)?.is_empty() && g.contains(negated));
    g.verify()
}
