//! A row's `check` function holds through loops, copies and merges.

use node_catalog::{Attribute, Candidate, Type};

use self::ssa::{Graph, Opcode};
use crate::support::{Outcome, refuses};

mod ssa {
    node_catalog::catalog! {
        op Param { index: u32 } -> given [input];
        op Region (predecessors: control*) -> control [cyclic, unique];
        op If (control: control, value: i32) -> (taken: control, other: control);
        op Phi (region: control, inputs: T*) -> T [cyclic, check = super::one_for_each_predecessor];
        op Range (of: i32) { #[merge(max)] low: f32, #[merge(min)] high: f32 } -> i32 [check = super::is_ordered];
        op Tally { #[merge(with = super::sum)] count: u32 = 1 } -> i32 [check = super::is_below_four];
        op Most { #[merge(min)] count: u32 } -> i32 [check = super::is_below_four];
        op First { #[merge(keep)] count: u32 } -> i32 [check = super::is_below_four];
        op Within { span: super::Span } -> i32 [check = super::has_ordered_span];
        op Fickle (a: any) [cyclic, infer = super::is_wide_once_known];
        op Widen { #[merge(max)] bits: u32 } [infer = super::by_bits];
        op Touch { #[unique_if(super::is_empty)] span: super::Span } -> i32;
        op Bound { #[merge(min)] low: Option<f32> } -> i32;
        op Beside { pair: (u8, super::Span) } -> i32;
        op Across { spans: Vec<super::Span> } -> i32 [check = super::has_ordered_span];
    }
}

#[derive(Clone, Copy, Debug, Attribute)]
pub struct Span(#[merge(max)] u32, #[merge(min)] u32);

fn has_ordered_span(node: &Candidate) -> Result<(), String> {
    let in_list = |_| node.attribute::<Vec<Span>>("spans").map(|spans| &spans[0]);
    let span = node.attribute::<Span>("span").or_else(in_list)?;
    (span.0 <= span.1).then_some(()).ok_or("empty".into())
}

fn one_for_each_predecessor(node: &Candidate) -> Result<(), String> {
    let predecessors = node.graph().operands(node.operand("region")?).len();
    (predecessors == node.operand_group("inputs")?.len())
        .then_some(())
        .ok_or("an input each".into())
}

fn is_ordered(node: &Candidate) -> Result<(), String> {
    let (low, high) = (node.attribute::<f32>("low")?, node.attribute::<f32>("high")?);
    (low <= high).then_some(()).ok_or("empty".into())
}

fn is_wide_once_known(node: &Candidate) -> Result<Type, String> {
    Ok(if node.graph().info(node.operand("a")?).is_some() { Type::I64 } else { Type::I32 })
}

fn by_bits(node: &Candidate) -> Result<Type, String> {
    Ok(if *node.attribute::<u32>("bits")? > 32 { Type::I64 } else { Type::I32 })
}

fn is_empty(span: &Span) -> bool {
    span.0 > span.1
}

fn sum(a: u32, b: u32) -> u32 {
    a + b
}

fn is_below_four(node: &Candidate) -> Result<(), String> {
    (*node.attribute::<u32>("count")? < 4).then_some(()).ok_or("too many".into())
}

/// The phi comes before its region.
const LOOP: &str = "%start = Param {index: 0} -> control
%x = Param {index: 1} -> i32
%phi = Phi %region, %x, %phi
%again, %exit = If %region, %phi
%region = Region %start, %again
roots %phi";

#[test]
fn a_check_sees_its_loop_closed() -> Outcome {
    let parsed = Graph::from_text(LOOP).unwrap();
    let (g, phi) = (parsed.graph, parsed.roots[0]);
    let mut copy = Graph::new();
    let ids = copy.copy_from(&g, &[phi], &[])?;
    assert_eq!(copy.fingerprint(ids[phi])?, g.fingerprint(phi)?);
    g.compact()?.0.verify()?;

    let error =
        Graph::from_text(&LOOP.replace("%x, %phi", "%x, %x, %phi")).unwrap_err().to_string();
    assert!(error.contains("Phi: an input each") && error.contains("3 | %phi"), "{error}");

    // A region with one predecessor does not suit the phi, and checks are on again afterwards.
    let (mut other, region) = (Graph::new(), parsed.names.get("region").unwrap());
    let start = other.ins().param(0, Type::CONTROL)?;
    let lone = other.ins().region(&[start])?;
    assert!(other.copy_from(&g, &[phi], &[(region, lone)]).is_err());
    assert!(other.len() == 2 && other.ins().phi(lone, &[start, start]).is_err());
    other.verify()
}

#[test]
fn a_type_that_was_inferred_from_a_placeholder_must_hold_afterwards() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().param(0, Type::CONTROL)?;
    let fickle = g.ins().fickle(x)?;
    g.set_operands(fickle, &[fickle])?;
    g.verify()?;
    assert!(g.compact().is_err());

    let text = "%fickle = Fickle %region: control\n%region = Region";
    let error = Graph::from_text(text).unwrap_err().to_string();
    assert!(error.contains("from i32 to i64") && error.contains("1 | %fickle"), "{error}");
    Ok(())
}

#[test]
fn loading_checks_a_merge_into_a_node_before_the_loop() {
    let text = format!("%a = Tally {{count: 2}}\n{LOOP}\n%b = Tally {{count: 2}}");
    let error = Graph::from_text(&text).unwrap_err().to_string();
    assert!(error.contains("Tally: too many"), "{error}");
}

#[test]
fn a_check_sees_the_outcome_of_a_merge() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let range = g.ins().range(x, 0.0, 3.0)?;
    let before = g.attributes(range);
    let disjoint = [("low", 5f32.into()), ("high", 9f32.into())];
    assert_eq!(g.ins().range(x, 5.0, 9.0).unwrap_err().to_string(), "Range: empty");
    assert!(g.build_with(Opcode::Range, &[x], &disjoint, &[]).is_err());
    assert_eq!(g.attributes(range), before);

    assert_eq!(g.ins().range(x, 2.0, 9.0)?, range);
    assert!(matches!(g.view(range), ssa::View::Range { low: 2.0, high: 3.0, .. }));
    g.verify()
}

#[test]
fn a_copy_with_a_loop_checks_what_it_merges_into() -> Outcome {
    let parsed = Graph::from_text(LOOP).unwrap();
    let (mut source, phi) = (parsed.graph, parsed.roots[0]);
    let roots = [phi, source.ins().within(Span(0, 1))?];
    let mut g = Graph::new();
    let within = g.ins().within(Span(2, 3))?;
    assert_eq!(g.copy_from(&source, &roots, &[]).unwrap_err().to_string(), "Within: empty");
    assert!(g.len() == 1 && matches!(g.attribute(within, "span"), Some(Span(2, 3))));
    g.verify()
}

#[test]
fn a_request_that_equals_the_node_is_merged_and_checked_too() -> Outcome {
    let mut g = Graph::new();
    let tally = g.ins().tally(1)?;
    g.ins().tally(1)?;
    assert_eq!(g.attribute(tally, "count"), Some(&2u32));
    assert_eq!(g.ins().tally(2).unwrap_err().to_string(), "Tally: too many");
    assert_eq!(g.attribute(tally, "count"), Some(&2u32));
    g.build(Opcode::Tally, &[])?;
    assert_eq!(g.attribute(tally, "count"), Some(&3u32));
    Ok(())
}

#[test]
fn a_check_sees_a_request_that_the_merge_would_drop() -> Outcome {
    let mut g = Graph::new();
    let (most, first) = (g.ins().most(2)?, g.ins().first(2)?);
    refuses(&mut g, "too many", |g| g.ins().most(9));
    refuses(&mut g, "too many", |g| g.ins().first(9));
    assert_eq!([g.ins().most(1)?, g.ins().first(1)?], [most, first]);
    assert_eq!([most, first].map(|id| g.attribute(id, "count")), [Some(&1u32), Some(&2)]);
    Ok(())
}

#[test]
fn a_check_sees_the_outcome_of_merges_inside_an_attribute() -> Outcome {
    let mut g = Graph::new();
    g.ins().within(Span(0, 1))?;
    g.ins().across([Span(0, 1)])?;
    refuses(&mut g, "empty", |g| g.ins().within(Span(2, 3)));
    refuses(&mut g, "empty", |g| g.ins().across([Span(2, 3)]));

    g.ins().beside((7, Span(0, 5)))?;
    let beside = g.ins().beside((7, Span(2, 9)))?;
    assert!(matches!(g.attribute(beside, "pair"), Some((7u8, Span(2, 5)))));
    Ok(())
}

#[test]
fn floats_merge_alike_in_either_order() -> Outcome {
    for [first, second] in [[0.0, -0.0], [-0.0, 0.0]] {
        let mut g = Graph::new();
        let x = g.ins().param(0, Type::I32)?;
        g.ins().range(x, first, first)?;
        let range = g.ins().range(x, second, second)?;
        let ssa::View::Range { low, high, .. } = g.view(range) else { unreachable!() };
        assert!(low.is_sign_positive() && high.is_sign_negative());
        g.ins().bound(Some(first))?;
        let bound = g.ins().bound(Some(second))?;
        assert!(
            matches!(g.view(bound), ssa::View::Bound { low: Some(low) } if low.is_sign_negative())
        );
    }
    Ok(())
}

#[test]
fn a_merge_keeps_an_inferred_type() -> Outcome {
    let mut g = Graph::new();
    let narrow = g.ins().widen(8)?;
    refuses(&mut g, "from i32 to i64", |g| g.ins().widen(64));
    refuses(&mut g, "from i32 to i64", |g| {
        g.build_with(Opcode::Widen, &[], &[("bits", 64.into())], &[])
    });
    assert_eq!((g.ins().widen(32)?, g.attribute(narrow, "bits")), (narrow, Some(&32u32)));
    g.verify()
}

#[test]
fn a_merge_may_pin_a_node() -> Outcome {
    let mut g = Graph::new();
    let touch = g.ins().touch(Span(0, 1))?;
    assert_eq!((g.ins().touch(Span(2, 3))?, g.is_pinned(touch)), (touch, true));
    g.verify()
}
