//! Mistakes are errors that leave the graph as it was.

use node_catalog::{ErrorKind, NodeId, Type};
use test_tables::forms::{Graph, Opcode};

use crate::support::{Outcome, aligned, memory_and_address, picture, refuses, small, with_params};

#[test]
fn a_replacement_of_another_type() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let long = g.ins().param(2, Type::I64)?;
    let (sum, carry) = g.ins().add_carry_i(x, y)?;
    let chosen = g.ins().select(carry, x, sum)?;
    refuses(&mut g, "change the type of %0 from i32 to i64", |g| g.replace(x, long));
    refuses(&mut g, "from i32 to bool", |g| g.replace(sum, carry));
    refuses(&mut g, "from i32 to i64", |g| g.set_operands(chosen, &[carry, long, long]));
    refuses(&mut g, "operand `b`: expected i32, found i64", |g| g.set_operands(sum, &[x, long]));
    refuses(&mut g, "operand `a`: expected i32, found i64", |g| g.set_operands(sum, &[long, x]));
    refuses(&mut g, "expected 2 operands, found 1", |g| g.set_operands(sum, &[x]));
    Ok(())
}

#[test]
fn a_replacement_that_a_users_functions_object_to() -> Outcome {
    let mut g = small::Graph::new();
    let (x, narrow, wide) = (g.ins().param(0)?, g.ins().const_(32)?, g.ins().const_(64)?);
    let three = g.ins().const_(3)?;
    let (shifted, zero) = (g.ins().shift(x, three)?, g.ins().zero(narrow)?);
    refuses(&mut g, "Shift: the count is not a constant", |g| g.replace(three, x));
    refuses(&mut g, &format!("type of {zero} from i32 to i64"), |g| g.replace(narrow, wide));
    g.replace(three, wide)?;
    assert_eq!(g.operands(shifted), [x, wide]);
    g.verify()
}

#[test]
fn a_type_of_a_kind_that_a_row_refuses() -> Outcome {
    let mut g = Graph::new();
    let (pointer, record) = (g.ins().pointer(Type::I32, 0)?, g.ins().struct_(&[])?);
    let (memory, address) = memory_and_address(&mut g)?;
    let open = g.placeholder_type()?;

    let mut as_operand = g.clone();
    as_operand.ins().load(memory, address, aligned(4), Type::I32)?;
    refuses(&mut as_operand, "from Pointer %0 to Struct %1", |g| g.replace_type(pointer, record));
    refuses(&mut as_operand, "from Pointer %0 to %", |g| g.replace_type(pointer, open));
    g.ins().alloca(pointer)?;
    refuses(&mut g, "from Pointer %0 to Struct %1", |g| g.replace_type(pointer, record));
    refuses(&mut g, "expected a declared type, found i32", |g| g.replace_type(pointer, Type::I32));
    Ok(())
}

#[test]
fn an_unresolved_placeholder() -> Outcome {
    let (mut g, [x]) = with_params();
    let open = g.placeholder(Type::I32)?;
    let sum = g.ins().add_i(x, open)?;
    let message = "%1 is an unresolved placeholder";
    refuses(&mut g, message, |g| g.verify());
    refuses(&mut g, message, |g| g.topological_order(&[sum]));
    refuses(&mut g, message, |g| g.fingerprint(sum));
    refuses(&mut g, message, |g| g.compact());
    refuses(&mut g, message, |g| g.eval(sum, &[1.into()]));
    refuses(&mut g, message, |g| g.set_operands(open, &[]));
    refuses(&mut Graph::new(), message, |target| target.copy_from(&g, &[sum], &[]));
    assert_eq!((g.try_opcode(open), g.parts(open)), (None, None));
    Ok(())
}

#[test]
fn a_short_cycle_is_refused_at_once() -> Outcome {
    let (mut g, [x]) = with_params();
    let open = g.placeholder(Type::I32)?;
    let first = g.ins().add_i(x, open)?;
    let (second, _) = g.ins().add_carry_i(first, x)?;
    let message = "cannot be on a cycle that passes through no `cyclic` op";
    refuses(&mut g, message, |g| g.replace(open, second));
    refuses(&mut g, message, |g| g.replace(x, first));
    refuses(&mut g, message, |g| g.set_operands(first, &[x, second]));
    refuses(&mut g, message, |g| g.set_operands(second, &[second, x]));

    let inner = g.placeholder_type()?;
    let outer = g.ins().struct_(&[inner])?;
    refuses(&mut g, message, |g| g.replace_type(inner, outer));
    Ok(())
}

#[test]
fn a_long_cycle_is_an_error_when_the_graph_is_ordered() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let first = g.ins().neg_i(x)?;
    let last = (0..1000).try_fold(first, |last, _| g.ins().neg_i(last))?;
    g.replace(x, last)?;
    let message = "cannot be on a cycle";
    refuses(&mut g, message, |g| g.verify());
    refuses(&mut g, message, |g| g.topological_order(&[last]));
    refuses(&mut g, message, |g| g.fingerprint(last));
    refuses(&mut g, message, |g| g.eval(last, &[1.into(), 2.into()]));
    refuses(&mut g, message, |g| g.compact());

    g.set_operands(first, &[y])?;
    assert_eq!(g.topological_order(&[last])?.len(), 1002);
    g.verify()
}

#[test]
fn a_phi_elsewhere_does_not_excuse_a_cycle() -> Outcome {
    let (mut g, [x]) = with_params();
    let open = g.placeholder(Type::I32)?;
    let phi = g.ins().phi(x, &[open])?;
    let last = (0..100).try_fold(open, |last, _| g.ins().add_i(last, phi))?;
    g.replace(open, last)?;
    assert!(matches!(g.topological_order(&[phi]).unwrap_err().kind(), ErrorKind::Cycle(_)));
    Ok(())
}

#[test]
fn removed_and_unknown_ids() -> Outcome {
    let (mut g, [x, removed, alias]) = with_params();
    let negated = g.ins().neg_i(x)?;
    g.replace(alias, removed)?;
    assert_eq!(g.remove_dead(&[negated])?, 1);
    let source = g.clone();

    let beyond = [NodeId::from_index(4), NodeId::from_index(usize::MAX)];
    let cases = [removed, alias].map(|id| (id, "was removed"));
    for (id, message) in cases.into_iter().chain(beyond.map(|id| (id, "is beyond the graph"))) {
        assert!(!g.contains(id) && g.users(id).next().is_none());
        refuses(&mut g, message, |g| g.ins().add_i(x, id));
        refuses(&mut g, message, |g| g.ins().sub_i(x, id, 0, 0));
        refuses(&mut g, message, |g| g.build(Opcode::Sum, &[x, x, x, id]));
        refuses(&mut g, message, |g| g.replace(id, x));
        refuses(&mut g, message, |g| g.replace(x, id));
        refuses(&mut g, message, |g| g.set_operands(id, &[]));
        refuses(&mut g, message, |g| g.set_operands(negated, &[id]));
        refuses(&mut g, message, |g| g.remove_dead(&[x, id]));
        refuses(&mut g, message, |g| g.topological_order(&[id]));
        refuses(&mut g, message, |g| g.fingerprint(id));
        refuses(&mut g, message, |g| g.copy_from(&source, &[id], &[]));
        refuses(&mut g, message, |g| g.copy_from(&source, &[negated], &[(x, id)]));
        refuses(&mut g, message, |g| g.copy_from(&source, &[negated], &[(id, x)]));
    }
    Ok(())
}

#[test]
fn removed_and_foreign_types() -> Outcome {
    let foreign = Graph::new().ins().struct_(&[])?;
    let (mut g, [x]) = with_params();
    let removed = g.ins().pointer(Type::I8, 0)?;
    g.remove_dead(&[x])?;
    let live = g.ins().struct_(&[])?;
    for (ty, message) in [(removed, "was removed"), (foreign, "expected a type of this graph")] {
        refuses(&mut g, message, |g| g.ins().param(1, ty));
        refuses(&mut g, message, |g| g.ins().struct_(&[Type::I32, ty]));
        refuses(&mut g, message, |g| g.placeholder(ty));
        refuses(&mut g, message, |g| g.replace_type(live, ty));
    }
    Ok(())
}

#[test]
fn a_refused_request_merges_nothing() -> Outcome {
    let mut g = Graph::new();
    let (memory, address) = memory_and_address(&mut g)?;
    g.ins().load(memory, address, aligned(8), Type::I32)?;
    refuses(&mut g, "3 is not a power of two", |g| {
        g.ins().load(memory, address, aligned(3), Type::I32)
    });
    let access = [("access", aligned(3).into())];
    refuses(&mut g, "3 is not a power of two", |g| {
        g.build_with(Opcode::Load, &[memory, address], &access, &[Type::I32])
    });
    Ok(())
}

#[test]
fn running_out_of_ids() -> Outcome {
    let (mut g, [x, y]) = with_params();
    g.set_id_limit(4);
    let sum = g.ins().add_i(x, y)?;
    let message = "has used all of its 4 ids";
    refuses(&mut g, message, |g| g.ins().add_carry_i(x, y));
    let negated = g.ins().neg_i(sum)?;
    refuses(&mut g, message, |g| g.ins().neg_i(x));
    refuses(&mut g, message, |g| g.ins().sub_i(x, y, 0, 0));
    refuses(&mut g, message, |g| g.ins().sum(x, &[y]));
    refuses(&mut g, message, |g| g.placeholder(Type::I32));
    assert_eq!(g.ins().add_i(y, x)?, sum, "a hit needs no id");

    g.replace(y, x)?;
    let (mut compacted, map) = g.compact()?;
    compacted.ins().neg_i(map[negated])?;
    refuses(&mut compacted, message, |g| g.ins().neg_i(map[x]));
    Ok(())
}

#[test]
fn a_failed_copy_takes_back_its_nodes_and_merges() -> Outcome {
    let (mut source, [x, y]) = with_params();
    let plain = source.ins().sub_i(x, y, 0, 0)?;
    let negated = source.ins().neg_i(plain)?;
    let root = source.ins().neg_i(negated)?;

    let (mut g, [x, y]) = with_params();
    g.ins().sub_i(x, y, 1, 0)?;
    g.set_id_limit(4);
    let before = picture(&g);
    let error = g.copy_from(&source, &[root], &[]).unwrap_err();
    assert_eq!((error.kind(), picture(&g)), (&ErrorKind::OutOfIds(4), before));
    g.verify()
}
