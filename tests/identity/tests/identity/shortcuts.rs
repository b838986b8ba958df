//! Rows that are near to having a quicker way to their nodes, and must not take it.

use node_catalog::{ErrorKind, NodeId, Type, Value};

use self::near::{Graph, Opcode};
use crate::support::{Outcome, refuses};

mod near {
    node_catalog::catalog! {
        lanes Int { I = i32, L = i64 }

        type Named { number: u8 };

        op Param { index: u32 } -> given [input];
        op Pack (a: i32x4, b: i32x4) -> i32x4;
        op Join (a: memory, b: memory) -> memory;
        op Lane<Int> (from: vec) { index: u8 } -> lane;
        op Late (first: memory?, x: i32, a: i32, b: i32) -> i32 [commutative(a, b)];
        op Four (x: i32, y: i32, a: i32, b: i32) -> i32 [commutative(a, b)];
        op Minus (a: i32) -> i32;
        op Plus (a: i32, b: i32) -> i32 [commutative];
        op Three (a: i32, b: i32, c: i32) -> i32;
        op Copy (a: T) -> T;
        op Sum (terms: i32*) -> i32;
        op Phi (inputs: T*) -> T;
        op Keep (all: any*);
        op Concat<Int> (parts: vec*) -> vec;
        op Spread (count: i32, lanes: lane*, like: num?) -> lane;
        op Options (flag: bool, a: T?, b: T?, last: i32) { tag: u8 = 0 } -> T;
        op Apart (a: T?, flag: bool, b: T?) -> T;
        op Unlike (a: i32?, b: f32?) -> i32;
        op Even (all: any*) -> i32 [check = |node: &node_catalog::Candidate| match node.operands().len() % 2 {
            0 => Ok(()),
            _ => Err("an odd count".to_owned()),
        }];
        op Tagged { a: u8 = 0, ab: u8 = 0 } -> i32;
        op Const { value: node_catalog::Value } -> given [constant];
        op Two -> (a: i32, b: given);
        op Call (arguments: any*) -> given*;
    }
}

fn params<const N: usize>(g: &mut Graph, types: [Type; N]) -> [NodeId; N] {
    std::array::from_fn(|index| g.ins().param(index as u32, types[index]).unwrap())
}

#[test]
fn a_fixed_type_is_not_any_of_its_kind() {
    let mut g = Graph::new();
    let [longer, control] = params(&mut g, [Type::I32X8, Type::CONTROL]);
    refuses(&mut g, "expected i32x4, found i32x8", |g| g.ins().pack(longer, longer));
    refuses(&mut g, "expected memory, found control", |g| g.ins().join(control, control));
}

#[test]
fn opcodes_that_share_a_constructor_keep_their_own_types() -> Outcome {
    let mut g = Graph::new();
    let [ints, longs] = params(&mut g, [Type::I32X4, Type::I64X2]);
    let lanes = [g.ins().lane_i(ints, 0)?, g.ins().lane_l(longs, 0)?];
    assert_eq!(lanes.map(|id| g.ty(id)), [Type::I32, Type::I64]);
    refuses(&mut g, "expected a vector of i64", |g| g.ins().lane_l(ints, 0));
    Ok(())
}

#[test]
fn three_operands_for_a_row_that_commutes_its_fourth() -> Outcome {
    let mut g = Graph::new();
    let [x, y] = params(&mut g, [Type::I32; 2]);
    assert_eq!(g.build(Opcode::Late, &[x, y, x])?, g.ins().late(None, x, x, y)?);
    refuses(&mut g, "expected 4 operands, found 3", |g| g.build(Opcode::Four, &[x, x, y]));
    Ok(())
}

#[test]
fn a_long_list_has_no_id_beyond_the_graph() {
    let mut g = Graph::new();
    let [x] = params(&mut g, [Type::I32]);
    for beyond in [1, 0x8000_0000, 0xffff_fffe].map(NodeId::from_index) {
        let mut arguments = [x; 100];
        arguments[70] = beyond;
        refuses(&mut g, "operand `arguments[70]`", |g| g.ins().call(&arguments, &[]));
        refuses(&mut g, "operand `all[70]`", |g| g.ins().keep(&arguments));
    }
}

#[test]
fn a_long_list_is_the_same_node_with_and_without_a_draft() -> Outcome {
    let mut g = Graph::new();
    let [int, float, old] = params(&mut g, [Type::I32, Type::F32, Type::I32]);
    let mixed = [[int, float]; 20].concat();
    let build = |g: &mut Graph| -> Outcome<_> {
        refuses(g, "expected i32, found f32", |g| g.ins().sum(&[float; 40]));
        refuses(g, "`inputs[1]`", |g| g.ins().phi(&mixed));
        refuses(g, "an odd count", |g| g.ins().even(&[int; 41]));
        let phi = g.ins().phi(&[float; 40])?;
        assert_eq!((g.ty(phi), g.build(Opcode::Phi, &[float; 40])?), (Type::F32, phi));
        Ok([phi, g.ins().keep(&mixed)?, g.ins().sum(&[int; 40])?, g.ins().even(&[int; 40])?])
    };
    assert_eq!(g.users(int).count(), 0);
    let before = build(&mut g)?;
    g.verify()?;
    // From here on an id might be retired.
    g.replace(old, int)?;
    assert_eq!((build(&mut g)?, g.ins().sum(&[old; 40])?), (before, before[2]));
    g.verify()
}

#[test]
fn a_list_of_result_types_is_not_its_prefix() -> Outcome {
    let mut g = Graph::new();
    for len in (0..40).rev() {
        let types = vec![Type::I32; len];
        let call = g.ins().call(&[], &types)?.node();
        assert_eq!(g.result_types(call), types);
    }
    Ok(())
}

#[test]
fn short_and_long_lists_have_one_key() -> Outcome {
    let mut g = Graph::new();
    let [x, y, old] = params(&mut g, [Type::I32; 3]);
    g.replace(old, y)?;
    for (len, results) in (1..22).flat_map(|len| (0..7).map(move |results| (len, results))) {
        let (mut arguments, types) = (vec![x; len], vec![Type::I64; results]);
        arguments[len - 1] = y;
        let call = g.ins().call(&arguments, &types)?.node();
        assert_eq!((g.operands(call), g.result_types(call)), (&arguments[..], &types[..]));
        assert_eq!(g.build_with(Opcode::Call, &arguments, &[], &types)?, call);
        arguments[len - 1] = old;
        assert_eq!(g.ins().call(&arguments, &types)?.node(), call);
    }
    assert_eq!(g.len(), 2 + 21 * 7);
    g.verify()
}

#[test]
fn a_third_operand_counts_when_hashes_collide() -> Outcome {
    let mut g = Graph::new();
    g.collide_all_hashes();
    let [x, y, z] = params(&mut g, [Type::I32; 3]);
    assert_ne!(g.ins().three(z, z, x)?, g.ins().three(z, z, y)?);
    Ok(())
}

#[test]
fn a_short_list_follows_a_replaced_given_type() -> Outcome {
    let mut g = Graph::new();
    let (old, new) = (g.ins().named(0)?, g.ins().named(1)?);
    g.replace_type(old, new)?;
    assert_eq!(g.ins().call(&[], &[old])?, g.ins().call(&[], &[new])?);
    g.verify()
}

#[test]
fn lists_of_result_types_do_not_outlive_a_clear() -> Outcome {
    let (mut g, pair) = (Graph::new(), [Type::I32, Type::I64]);
    g.ins().call(&[], &pair)?;
    g.clear();
    g.ins().call(&[], &[Type::F32; 3])?;
    let call = g.ins().call(&[], &pair)?.node();
    assert_eq!(g.result_types(call), pair);
    Ok(())
}

#[test]
fn the_limit_on_ids_holds_in_an_edited_graph_and_after_a_clear() -> Outcome {
    let mut g = Graph::new();
    let [x, old] = params(&mut g, [Type::I32; 2]);
    g.replace(old, x)?;
    g.set_id_limit(3);
    assert_eq!(g.ins().three(x, x, old)?, g.ins().three(x, x, x)?);
    g.clear();
    let [x, y, z] = params(&mut g, [Type::I32; 3]);
    assert!(matches!(g.ins().three(x, y, z).unwrap_err().kind(), ErrorKind::OutOfIds(3)));
    Ok(())
}

#[test]
fn a_replacement_gives_the_graph_that_would_have_been_built() -> Outcome {
    // Every way for three operands to be, or not to be, the old id, the new one and a third.
    let build = |g: &mut Graph, ids: [NodeId; 3]| -> Outcome<Vec<NodeId>> {
        let choices = (0..27).map(|n| [n % 3, n / 3 % 3, n / 9].map(|choice| ids[choice]));
        let nodes = choices.map(|[a, b, c]| {
            let (three, minus) = (g.ins().three(a, b, c)?, g.ins().minus(c)?);
            let plus = g.ins().plus(a, b)?;
            g.ins().three(plus, three, minus)
        });
        nodes.collect()
    };
    for (old, new) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        let mut g = Graph::new();
        let mut ids = params(&mut g, [Type::I32; 3]);
        let roots = build(&mut g, ids)?;
        g.replace(ids[old], ids[new])?;
        g.verify()?;
        ids[old] = ids[new];
        let (id_bound, roots) = (g.id_bound(), roots.iter().map(|&root| g.resolve(root)).collect());
        assert_eq!((build(&mut g, ids)?, g.id_bound()), (roots, id_bound));
        assert_eq!(g.len(), 2 + 8 + 2 + 3 + 8);
    }
    Ok(())
}

#[test]
fn a_user_of_both_ids_becomes_a_user_once() -> Outcome {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut g = Graph::new();
        let ids = params(&mut g, [Type::I32; 3]);
        let user = g.build(Opcode::Three, &order.map(|position| ids[position]))?;
        g.replace(ids[0], ids[1])?;
        assert!(g.users(ids[1]).eq([user]));
        g.verify()?;
    }
    Ok(())
}

#[test]
fn a_plain_node_follows_its_replaced_type() -> Outcome {
    let mut g = Graph::new();
    let (old, new) = (g.ins().named(0)?, g.ins().named(1)?);
    let [x] = params(&mut g, [old]);
    let copy = g.ins().copy(x)?;
    g.replace_type(old, new)?;
    assert_eq!(g.ty(copy), new);
    g.verify()
}

#[test]
fn each_operand_of_a_long_list_is_checked() {
    let mut g = Graph::new();
    let [int, float] = params(&mut g, [Type::I32, Type::F32]);
    for position in 0..43 {
        let mut terms = [int; 43];
        terms[position] = float;
        refuses(&mut g, &format!("`terms[{position}]`"), |g| g.ins().sum(&terms));
    }
}

#[test]
fn attributes_go_by_their_whole_names() -> Outcome {
    let mut g = Graph::new();
    let [a, ab] = [("a", 1u8.into()), ("ab", 2u8.into())];
    let tagged = |g: &mut Graph, fields: &[_]| g.build_with(Opcode::Tagged, &[], fields, &[]);
    assert_eq!(tagged(&mut g, std::slice::from_ref(&ab))?, g.ins().tagged(0, 2)?);
    assert_eq!(tagged(&mut g, &[ab.clone(), a.clone()])?, g.ins().tagged(1, 2)?);
    refuses(&mut g, "`a` is given twice", |g| tagged(g, &[a.clone(), ab, a]));
    Ok(())
}

#[test]
fn a_request_without_operands_is_not_always_a_leaf() {
    let (mut g, index, int) = (Graph::new(), [("index", 0u8.into())], [Type::I32]);
    refuses(&mut g, "1 operand, found 0", |g| g.build_with(Opcode::LaneI, &[], &index, &[]));
    refuses(&mut g, "1 given type, found 0", |g| g.build_with(Opcode::Param, &[], &index, &[]));
    refuses(&mut g, "0 given types, found 1", |g| g.build_with(Opcode::Tagged, &[], &[], &int));
}

#[test]
fn a_constant_is_not_given_void() {
    let mut g = Graph::new();
    refuses(&mut g, "expected void, found i32", |g| g.ins().const_(Value::from(1), Type::VOID));
}

#[test]
fn a_type_that_a_later_result_declares_is_kept_alive() -> Outcome {
    let mut g = Graph::new();
    let (_, declaration) = g.ins().two(Type::TYPE)?;
    let ty = g.declared_type(declaration).unwrap();
    let [x] = params(&mut g, [ty]);
    assert!(g.users(declaration).eq([x]));
    assert_eq!(g.remove_dead(&[x])?, 0);
    let (copy, map) = g.compact()?;
    assert_eq!(copy.fingerprint(map[x])?, g.fingerprint(x)?);
    assert_eq!(copy.ty(map[x]).node(), Some(map[declaration]));
    g.verify()
}

/// `verify` goes by the rules alone, so it objects to whatever a shortcut should have refused.
#[test]
fn optional_and_variadic_operands_of_any_types_follow_the_rules() -> Outcome {
    let mut g = Graph::new();
    let types = [Type::I32, Type::F32, Type::BOOL, Type::I32X4, Type::I32X8, Type::I64X2];
    let ids = params(&mut g, types);
    let options = || ids.into_iter().map(Some).chain([None]);
    let [int, float, flag, ..] = ids;
    for (a, b) in options().flat_map(|a| options().map(move |b| (a, b))) {
        let both: Vec<_> = a.into_iter().chain(b).collect();
        let common = a.or(b).filter(|&first| both.iter().all(|&id| id == first)).map(|id| g.ty(id));
        let built = [
            g.ins().phi(&both),
            g.ins().options(flag, a, b, int, 1),
            g.ins().apart(a, flag, b),
            g.build(Opcode::Options, &[&[flag], &both[..], &[int]].concat()),
        ];
        assert_eq!(built.map(|id| id.ok().map(|id| g.ty(id))), [common; 4]);
        let ints = common.filter(|&ty| ty == Type::I32X4 || ty == Type::I32X8);
        assert_eq!(g.ins().concat_i(&both).ok().map(|id| g.ty(id)), ints);
        let is_right = a.is_none_or(|a| a == int) && b.is_none_or(|b| b == float);
        assert_eq!(g.ins().unlike(a, b).is_ok(), is_right);
        assert!(g.ins().options(flag, a, b, float, 1).is_err());
        _ = g.ins().spread(int, a.as_slice(), b);
    }
    assert_ne!(
        g.ins().options(flag, Some(int), None, int, 0)?,
        g.ins().options(flag, None, Some(int), int, 0)?
    );
    g.verify()
}
