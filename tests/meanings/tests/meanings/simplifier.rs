//! Simplifying nodes one at a time.

use node_catalog::vector::{Graph, Simplify};
use node_catalog::{ErrorKind, Simplifier, Type, Value, memory};

use crate::Outcome;
use crate::rewriting::Circular;

#[test]
fn it_takes_one_node_and_what_its_rules_build() -> Outcome {
    let (mut g, mut simplifier) = (Graph::new(), Simplifier::new(&Simplify)?);
    let (x, eight) = (g.ins().param(0, Type::I32X4)?, g.ins().const_(Value::from([8; 4]))?);
    let same = g.ins().and_v(x, x)?;
    let once = g.ins().mul_vi(same, eight)?;
    let once = simplifier.simplify(&mut g, once)?;
    let twice = g.ins().mul_vi(once, eight)?;
    let user = g.ins().neg_vi(twice)?;
    let shifted = simplifier.simplify(&mut g, twice)?;

    let six = g.ins().const_(Value::from(6))?;
    assert_eq!((shifted, g.resolve(same)), (g.ins().l_shift_vi(same, six)?, same));
    assert_eq!(
        (g.operands(user), simplifier.simplify(&mut g.clone(), twice)?),
        (&[shifted][..], shifted)
    );
    g.verify()
}

#[test]
fn operands_may_be_placeholders() -> Outcome {
    let (mut g, mut simplifier) = (memory::Graph::new(), Simplifier::new(&Simplify)?);
    let later = g.placeholder(Type::I32X4)?;
    let (same, negated) = (g.ins().and_v(later, later)?, g.ins().neg_vi(later)?);
    for (id, simpler) in [(later, later), (same, later), (negated, negated)] {
        assert_eq!(simplifier.simplify(&mut g, id)?, simpler);
    }
    let x = g.ins().param(0, Type::I32X4)?;
    g.replace(later, x)?;
    assert_eq!(g.resolve(same), x);
    g.verify()
}

#[test]
fn it_can_be_used_after_an_error() -> Outcome {
    let (mut g, mut simplifier) = (Graph::new(), Simplifier::new(&Circular)?);
    let x = g.ins().param(0, Type::I32X4)?;
    let double = g.ins().add_vi(x, x)?;
    let error = simplifier.simplify(&mut g, double).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::RuleLoop(vec!["double", "undouble"]));
    g.remove_dead(&[x])?;
    let error = simplifier.simplify(&mut g, double).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::BadId { removed: true, .. }), "{error}");

    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32X4)?;
    let negated = g.ins().neg_vi(x)?;
    let same = g.ins().neg_vi(negated)?;
    assert_eq!(simplifier.simplify(&mut g, same)?, x);
    g.verify()
}
