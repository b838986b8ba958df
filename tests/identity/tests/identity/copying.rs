//! Copies between graphs, and compaction.

use node_catalog::{Type, Value, memory, vector};
use test_tables::forms::Graph;

use crate::support::{Outcome, refuses, with_params};

#[test]
fn inlining_substitutes_inputs_and_shares_with_the_target() -> Outcome {
    let (mut callee, [a, b]) = with_params();
    let negated = callee.ins().neg_i(a)?;
    let result = callee.ins().sub_i(negated, b, 0, 0)?;

    let mut g = Graph::new();
    let (two, five) = (g.ins().const_(Value::from(2))?, g.ins().const_(Value::from(5))?);
    let minus_two = g.ins().neg_i(two)?;
    let map = g.copy_from(&callee, &[result], &[(a, two), (b, five)])?;
    assert_eq!((map[negated], g.len()), (minus_two, 4));
    assert_eq!(g.eval(map[result], &[])?, Value::from(-7));

    let long = g.ins().param(0, Type::I64)?;
    refuses(&mut g, "from i32 to i64", |g| g.copy_from(&callee, &[result], &[(a, long)]));
    Ok(())
}

#[test]
fn a_copy_goes_into_a_catalog_that_extends_the_sources() -> Outcome {
    let mut source = vector::Graph::new();
    let x = source.ins().param(0, Type::F32X4)?;
    let rounded = source.ins().round_f(x, vector::Rounding::Up)?;
    let (g, map) = memory::Graph::import(&source)?;
    assert_eq!(g.opcode(map[rounded]), memory::Opcode::RoundF);
    assert_eq!(g.fingerprint(map[rounded])?, source.fingerprint(rounded)?);
    Ok(())
}

#[test]
fn values_of_a_recursive_type_are_copied() -> Outcome {
    let mut g = Graph::new();
    let open = g.placeholder_type()?;
    let pointer = g.ins().pointer(open, 0)?;
    let list = g.ins().struct_(&[Type::I32, pointer])?;
    g.replace_type(open, list)?;
    let (address, other) = (g.ins().param(0, pointer)?, g.ins().param(1, list)?);
    // One operand has its type through the pointer and the other directly. They must stay equal.
    let read = g.ins().peek(address)?;
    let root = g.ins().phi(read, &[other])?;

    let (copy, map) = g.compact()?;
    assert_eq!(Some(copy.ty(map[root])), map.get_type(list));
    assert_eq!((copy.len(), copy.fingerprint(map[root])?), (g.len(), g.fingerprint(root)?));
    copy.verify()
}

#[test]
fn compaction_maps_old_ids_and_frees_the_rest() -> Outcome {
    let (mut g, [a, b, unused]) = with_params();
    let (merged, kept) = (g.ins().neg_i(a)?, g.ins().neg_i(b)?);
    g.replace(a, b)?;
    g.remove_dead(&[kept])?;

    let (compacted, map) = g.compact()?;
    assert_eq!((g.id_bound(), compacted.id_bound()), (5, 2));
    assert_eq!((map[a], map[merged], map.get(unused)), (map[b], map[kept], None));
    compacted.verify()
}

#[test]
fn a_replaced_result_stays_replaced() -> Outcome {
    let (mut g, [a, b]) = with_params();
    let (sum, carry) = g.ins().add_carry_i(a, b)?;
    g.replace(sum, a)?;
    g.ins().add_carry_i(a, b)?;
    let (mut compacted, ids) = g.compact()?;
    assert_eq!((compacted.len(), ids[sum]), (4, ids[a]));

    let flag = compacted.ins().param(2, Type::BOOL)?;
    compacted.replace(ids[carry], flag)?;
    assert_eq!(compacted.len(), 4);
    compacted.verify()
}
