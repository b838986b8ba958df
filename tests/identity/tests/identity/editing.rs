//! What each edit promises.

use node_catalog::{NodeId, NodeMap, Type};
use test_tables::forms::{Callee, Graph, View};

use crate::support::{Outcome, aligned, memory_and_address, refuses, with_params};

#[test]
fn replace_reports_each_merged_result_with_its_survivor() -> Outcome {
    let (mut g, [a, b, c]) = with_params();
    let (old, new) = (g.ins().add_carry_i(a, c)?, g.ins().add_carry_i(c, b)?);
    assert_eq!(g.replace(a, b)?, [(old.0, new.0), (old.1, new.1)]);
    assert_eq!((g.len(), g.replace(a, b)?), (3, vec![]));
    assert_eq!(g.ins().neg_i(old.0)?, g.ins().neg_i(new.0)?, "an old id means its replacement");
    g.verify()
}

#[test]
fn the_survivor_keeps_its_kept_attributes() -> Outcome {
    let (mut g, [a, b]) = with_params();
    let (changed, unchanged) = (g.ins().sub_i(a, b, 0b011, 10)?, g.ins().sub_i(b, b, 0b110, 20)?);
    g.replace(a, b)?;
    assert_eq!(g.resolve(changed), unchanged);
    assert!(matches!(g.view(changed), View::SubI { flags: 0b010, line: 20, .. }));
    Ok(())
}

#[test]
fn a_node_lives_until_its_last_result_is_replaced() -> Outcome {
    let (mut g, [x]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let (value, chain) = g.ins().load(memory, address, aligned(4), Type::I32)?;
    let store = g.ins().store(chain, address, value, aligned(4))?;
    let len = g.len();

    g.replace(value, x)?;
    assert_eq!((g.len(), g.operands(store)), (len, &[chain, address, x][..]));
    assert!(g.nodes().any(|id| id == chain));
    g.replace(chain, memory)?;
    assert_eq!((g.len(), g.operands(store)), (len - 1, &[memory, address, x][..]));
    g.verify()
}

#[test]
fn set_operands_keeps_or_changes_the_counts() -> Outcome {
    let (mut g, [a, b, c]) = with_params();
    let memory = g.ins().start()?.1;
    let (_, call) = g.ins().call(memory, &[a], &[b], Callee::Own, &[])?;
    g.set_operands(call, &[memory, c, a])?;
    assert_eq!(g.ins().call(memory, &[c], &[a], Callee::Own, &[])?.1, call);
    let phi = g.ins().phi(a, &[b])?;
    g.set_operands(phi, &[a, b, c])?;
    assert_eq!(g.ins().phi(a, &[b, c])?, phi);
    g.verify()
}

#[test]
fn users_lists_each_user_once_and_follows_edits() -> Outcome {
    let (mut g, [a, b]) = with_params();
    let twice = g.ins().add_i(a, a)?;
    assert!(g.users(a).eq([twice]));
    let negated = g.ins().neg_i(b)?;
    g.replace(a, b)?;
    let mut users: Vec<_> = g.users(b).collect();
    users.sort();
    assert_eq!(users, [twice, negated]);
    Ok(())
}

#[test]
fn a_loop_is_ordered_between_what_it_needs_and_what_needs_it() -> Outcome {
    let (mut g, [start, step]) = with_params();
    let back = g.placeholder(Type::I32)?;
    let phi = g.ins().phi(start, &[back])?;
    let after = g.ins().neg_i(phi)?;
    let next = g.ins().add_i(phi, step)?;
    g.replace(back, next)?;

    let order = g.topological_order(&[after])?;
    assert_eq!(order[2..], [phi, next, after]);
    let mut depth = NodeMap::<u32>::new();
    for id in order {
        depth[id] = g.operands(id).iter().map(|&operand| depth[operand] + 1).max().unwrap_or(0);
    }
    assert_eq!((depth[next], depth[after]), (2, 2));
    assert_eq!((g.remove_dead(&[after])?, g.remove_dead(&[start])?), (0, 4));
    g.verify()
}

#[test]
fn remove_dead_keeps_effects_and_the_types_that_nodes_mention() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let record = g.ins().struct_(&[])?;
    let mut access = aligned(4);
    access.ty = record;
    let kept = [g.ins().store(memory, address, x, access)?, g.ins().div_i(x, x)?];
    let (unused, _) = g.ins().load(memory, address, aligned(4), Type::I32)?;

    assert_eq!(g.remove_dead(&[])?, 2);
    assert!(!g.contains(unused) && !g.contains(y));
    let types = [record, g.ty(address)].map(|ty| ty.node().unwrap());
    assert!(kept.into_iter().chain(types).all(|id| g.contains(id)));
    assert_eq!(g.ins().param(1, Type::I32)?, NodeId::from_index(g.id_bound() - 1));
    g.verify()
}

#[test]
fn replacing_a_type_reaches_results_attributes_and_other_types() -> Outcome {
    let mut g = Graph::new();
    let (memory, address) = memory_and_address(&mut g)?;
    let (old, new) = (g.ins().struct_(&[])?, g.ins().struct_(&[])?);
    let mut build = |ty| -> Outcome<_> {
        let (pointer, mut access) = (g.ins().pointer(ty, 0)?, aligned(4));
        access.ty = ty;
        Ok([g.ins().param(0, pointer)?, g.ins().load(memory, address, access, ty)?.1])
    };
    let (before, after) = (build(old)?, build(new)?);
    g.replace_type(old, new)?;
    assert_eq!(before.map(|id| g.resolve(id)), after);
    g.verify()
}

#[test]
fn a_value_may_change_to_a_kind_of_type_that_no_row_objects_to() -> Outcome {
    let mut g = Graph::new();
    let (record, pointer) = (g.ins().struct_(&[])?, g.ins().pointer(Type::I8, 0)?);
    let value = g.ins().param(0, record)?;
    g.ins().phi(value, &[])?;
    g.replace_type(record, pointer)?;
    assert_eq!(g.ty(value), pointer);
    g.verify()
}

#[test]
fn set_operands_moves_no_operand_to_another_group() -> Outcome {
    mod calls {
        node_catalog::catalog! {
            op Param { index: u32 } -> i32;
            op Call (callee: i32?, arguments: i32*) -> i32;
            op Branch (then: i32*, otherwise: i32*) -> i32;
        }
    }
    let mut g = calls::Graph::new();
    let (a, b) = (g.ins().param(0)?, g.ins().param(1)?);
    let (call, branch) = (g.ins().call(None, &[a])?, g.ins().branch(&[a], &[b])?);
    g.set_operands(call, &[a, b])?;
    assert_eq!(g.ins().call(None, &[a, b])?, call);
    refuses(&mut g, "expected 2", |g| g.set_operands(branch, &[a, b, b]));
    Ok(())
}

#[test]
fn a_short_cycle_through_an_older_node_is_refused() -> Outcome {
    let mut g = Graph::new();
    let hole = g.placeholder(Type::I32)?;
    let negated = g.ins().neg_i(hole)?;
    let x = g.ins().param(0, Type::I32)?;
    g.replace(hole, x)?;
    refuses(&mut g, "cycle", |g| g.replace(x, negated));
    Ok(())
}
