//! Wrong rules are caught, with a counterexample that a person can read.

use node_catalog::Lane;
use node_catalog::rules::check_commutativity;
use test_meanings::{Effects, Untried, Wrong, boastful};

#[test]
fn each_wrong_rule_is_caught() {
    assert_eq!(Wrong.names().count(), 23);
    for name in Wrong.names() {
        let failure = Wrong.check_rule(name).expect_err(name);
        assert!(failure.is_wrong && failure.name == name, "{failure}");
    }
    assert_eq!(Wrong.check().unwrap_err().name, "regroup_saturating");
    assert_eq!(Wrong.check_rule("wrong_for_one_lane").unwrap_err().lane, Some(Lane::I64));
}

#[test]
fn a_counterexample_is_small() {
    assert_eq!(
        Wrong.check_rule("float_add_zero").unwrap_err().to_string(),
        "the rule `float_add_zero` is wrong for f32\n  \
         x = f32x1 -0.0\n  \
         the pattern gives: f32x1 0.0\n  \
         the replacement gives: f32x1 -0.0"
    );
    assert_eq!(
        Wrong.check_rule("one_byte_in_many").unwrap_err().to_string(),
        "the rule `one_byte_in_many` is wrong for i8\n  \
         x = i8x1 0\n  \
         c = i8 83\n  \
         the pattern gives: i8x1 83\n  \
         the replacement gives: i8x1 84"
    );
}

#[test]
fn a_rule_that_cannot_be_tried_fails_with_the_reason() {
    let reasons = [
        ("never_passes", "its pattern and guard never passed"),
        ("no_meaning", "(LoadVector): its row has no meaning"),
        ("vector_for_scalar", "it would change the type from i32 to i32x16"),
        ("inexact_and_mistyped", "it would change the type from f32 to f32x16"),
        ("misspelt", "`Untried` has no rule `misspelt`"),
    ];
    for (name, reason) in reasons {
        let failure = Untried.check_rule(name).expect_err(name);
        assert!(!failure.is_wrong && failure.to_string().contains(reason), "{failure}");
    }
}

#[test]
fn a_trap_is_a_result() {
    assert_eq!(Effects.check_rule("divide_by_one"), Ok(()));
    let dropped = Effects.check_rule("divide_self").unwrap_err().to_string();
    assert!(dropped.contains("x = i8x1 0\n  the pattern gives: a trap"), "{dropped}");
    let added = Effects.check_rule("add_a_trap").unwrap_err().to_string();
    assert!(added.contains("it would drop or add an effect"), "{added}");
}

#[test]
fn a_false_commutative_claim_is_caught() {
    let failure = check_commutativity::<boastful::Opcode>().unwrap_err().to_string();
    assert!(failure.starts_with("`Least` is not commutative for f32\n  a = f32x1 "), "{failure}");
}
