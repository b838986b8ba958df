//! Rules and claims on rows with optional and variadic operands.

use node_catalog::rules::check_commutativity;
use node_catalog::{Type, Value};
use test_meanings::open::{Graph, Hasty, Opcode, Sound};
use test_meanings::{masked_claim, variadic_claim};

use crate::Outcome;

#[test]
fn a_pattern_means_the_first_optional_operand_and_never_the_second() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I32)?);
    let (low, high) = (g.ins().clamp(x, Some(y), None)?, g.ins().clamp(x, None, Some(y))?);
    assert_eq!(g.rewrite(low, &Sound)?, g.ins().max(x, y)?);
    assert_eq!(g.rewrite(high, &Sound)?, high);
    assert_eq!(g.eval(high, &[10.into(), 3.into()])?, Value::from(3));
    Ok(())
}

#[test]
fn the_checker_fills_in_what_dots_leave_open() {
    Sound.check().unwrap();
    assert_eq!(Hasty.names().count(), 4);
    for name in Hasty.names() {
        assert!(Hasty.check_rule(name).expect_err(name).is_wrong, "{name}");
    }
    let report = Hasty.check_rule("drops_mask").unwrap_err().to_string();
    assert!(report.contains("on = bool false"), "{report}");
}

#[test]
fn a_claim_must_hold_with_every_operand() {
    check_commutativity::<Opcode>().unwrap();
    assert!(check_commutativity::<masked_claim::Opcode>().unwrap_err().is_wrong);
    assert!(check_commutativity::<variadic_claim::Opcode>().unwrap_err().is_wrong);
}

#[test]
fn a_variadic_operand_can_decide_the_result_type() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32X4)?, g.ins().param(1, Type::I32X8)?);
    let total = g.ins().total(&[x, x, x])?;
    assert_eq!(g.eval(total, &[[1, 2, 3, 4].into()])?, [3, 6, 9, 12].into());
    assert!(g.ins().total(&[x, y]).is_err());
    assert_eq!(
        g.ins().total(&[]).unwrap_err().to_string(),
        "Total: result `result`: expected a vector of i32, found no operand that decides it"
    );
    Ok(())
}

#[test]
fn a_mask_alone_gives_the_length() -> Outcome {
    let mut g = Graph::new();
    let input = Value::from([true, false]);
    let (mask, scalar) = (g.ins().param(0, input.ty())?, g.ins().param(1, Type::BOOL)?);
    let ones = g.ins().ones(mask)?;
    assert_eq!(g.eval(ones, &[input])?, [1.0f32, 0.0].into());
    assert!(g.ins().ones(scalar).is_err() && g.ins().ones(ones).is_err());
    Ok(())
}

#[test]
fn a_replacement_may_repeat_a_trap_that_the_pattern_has() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I32)?);
    let quotient = g.ins().div(x, y)?;
    let greater = g.ins().max(quotient, quotient)?;
    assert_eq!(g.rewrite(greater, &Sound)?, quotient);
    Ok(())
}
