//! What a child takes from its parents, and what it may change.

use node_catalog::{Candidate, Property, Type};

use crate::Outcome;

fn is_even(node: &Candidate) -> Result<(), String> {
    if node.attribute::<u8>("n")? % 2 == 0 { Ok(()) } else { Err("odd".into()) }
}

fn is_small(node: &Candidate) -> Result<(), String> {
    if *node.attribute::<u8>("n")? < 10 { Ok(()) } else { Err("large".into()) }
}

node_catalog::catalog! {
    // Children come before their parents, and all before their lanes and columns.
    op Checked<Int>: Add [traps, !commutative, !cheap];
    op Swapped: Binary (b: lane, a: lane, carry: bool) -> bool [!cost];
    op Add<I>: Binary [commutative];
    op Add<L>: Binary [commutative, cost = 5];
    class Binary (a: lane, b: lane) -> lane [cost = 2, cheap];

    op Even { n: u8 } -> i32 [check = is_even];
    op SmallEven: Even [check = is_small];
    op Small: Even -> () [!check, check = is_small];

    op Param { index: u32 } -> given [input];

    lanes Int { I = i32, L = i64 };
    column cost: u8 = 1;
    column cheap: bool = false;
    column names: &[(&str, u8)] = &[("any", 0)];
}

#[test]
fn properties_and_columns_are_inherited_lane_by_lane() {
    let facts = |opcode: Opcode| (opcode.cost(), opcode.cheap(), opcode.has(Property::Commutative));
    assert_eq!([Opcode::AddI, Opcode::AddL].map(facts), [(2, true, true), (5, true, true)]);
    assert_eq!(
        [Opcode::CheckedI, Opcode::CheckedL].map(facts),
        [(2, false, false), (5, false, false)]
    );
    assert_eq!(
        (facts(Opcode::Swapped), Opcode::Swapped.names()),
        ((1, true, false), &[("any", 0)][..])
    );
}

#[test]
fn a_class_view_finds_restated_operands_by_name() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I32)?);
    let carry = g.ins().param(2, Type::BOOL)?;
    let swapped = g.ins().swapped(x, y, carry)?;
    assert!(matches!(g.cast(swapped), Some(class::Binary { a, b }) if (a, b) == (y, x)));
    assert_eq!(g.ty(swapped), Type::BOOL);
    Ok(())
}

#[test]
fn checks_accumulate_until_they_are_cleared() {
    let mut g = Graph::new();
    let mut accepted =
        |n| [g.ins().even(n), g.ins().small_even(n), g.ins().small(n)].map(|id| id.is_ok());
    assert_eq!(
        [2, 3, 12].map(&mut accepted),
        [[true, true, true], [false, false, true], [true, false, false]]
    );
    assert!(Opcode::Even.is_a(Class::Even) && Opcode::Small.info().results().is_empty());
}
