//! Each way to write an operand's or a result's type.

use node_catalog::{Candidate, NodeId, Type};

use crate::Outcome;

fn both(node: &Candidate) -> Result<[Type; 2], String> {
    Ok([node.operand_type("b")?, node.operand_type("a")?])
}

node_catalog::catalog! {
    lanes Int { S = i16, I = i32 }
    lanes Half { H = f16, BF = bf16 }

    class Aggregate;
    type Array: Aggregate (element: type, length: i32);
    type Struct: Aggregate (members: type*) [unique];
    type Token;

    op Param { index: u32 } -> given [input];
    op Vec<Int, Half> (a: vec, b: lane) -> vec;
    op Num for Int (a: num, b: num) -> mask;
    op Open (a: vec, b: vec<u8>) -> lane;
    op Widen<S, H> (a: vec) -> wide;
    op Narrow for I (a: vec, b: wide) -> narrow;
    op Same (a: T, b: T?, rest: T*) -> T;
    op Fixed (a: f32x4, b: u8x16xN, c: bool) -> u128;
    op Effect (a: control, b: memory) -> control;
    op Splat for Int (a: lane) -> given vec;
    op Cross (a: any, b: any) -> (first: any, second: any) [infer = both];
    op Size (of: Aggregate) -> i64;
    op SizeOf (of: type) -> i64;
    op Fresh -> given Token [unique];
    op Plain<i8, f64> (a: lane) -> lane;
}

/// The types of the results, or `None` if the node is refused.
fn typed(opcode: Opcode, operands: &str, given: &str) -> Option<String> {
    let mut g = Graph::new();
    let parse =
        |types: &str| types.split_whitespace().map(|ty| ty.parse().unwrap()).collect::<Vec<Type>>();
    let operands: Vec<NodeId> =
        parse(operands).into_iter().map(|ty| g.ins().param(0, ty).unwrap()).collect();
    let node = g.build_with(opcode, &operands, &[], &parse(given)).ok()?;
    Some(g.result_types(node).iter().map(Type::to_string).collect::<Vec<_>>().join(" "))
}

#[test]
fn each_spelling_accepts_its_types_and_no_others() {
    use Opcode::*;
    let cases = [
        (VecI, "i32x4 i32", Some("i32x4")),
        (VecH, "f16x8xN f16", Some("f16x8xN")),
        (VecBF, "f16x8 f16", None),
        (VecI, "i32 i32", None),
        (Num, "i16 i16", Some("bool")),
        (Num, "i32x2 i32x2", Some("boolx2")),
        (Num, "i32x2 i32", None),
        (Num, "i64 i64", None),
        (Open, "f64x3 u8x3", Some("f64")),
        (Open, "f64x3 u8x4", None),
        (WidenS, "i16x8", Some("i32x4")),
        (WidenH, "f16x8", Some("f32x4")),
        (WidenS, "i16x3", None),
        (Narrow, "i32x4 i64x2", Some("i16x8")),
        (Narrow, "i32x4 i64x4", None),
        (Same, "memory", Some("memory")),
        (Same, "i8 i8 i8 i8", Some("i8")),
        (Same, "i8 i8 u8", None),
        (Fixed, "f32x4 u8x16xN bool", Some("u128")),
        (Fixed, "f32x4 u8x16 bool", None),
        (Effect, "control memory", Some("control")),
        (Effect, "memory control", None),
        (Cross, "i8 f32x2", Some("f32x2 i8")),
        (PlainF64, "f64", Some("f64")),
    ];
    for (opcode, operands, expected) in cases {
        assert_eq!(typed(opcode, operands, "").as_deref(), expected, "{opcode}({operands})");
    }
    assert_eq!(typed(Splat, "i16", "i16x8").as_deref(), Some("i16x8"));
    assert_eq!((typed(Splat, "i16", "i32x8"), typed(Splat, "i16", "i16")), (None, None));
}

#[test]
fn a_kind_is_a_type_row_or_a_class_of_them() -> Outcome {
    let mut g = Graph::new();
    let length = g.ins().param(0, Type::I32)?;
    let array = g.ins().array(Type::F32, length)?;
    let (pair, token) = (g.ins().struct_(&[array, Type::I8])?, g.ins().token()?);
    for (ty, is_aggregate) in [(array, true), (pair, true), (token, false), (Type::I32, false)] {
        let value = g.ins().param(1, ty)?;
        assert_eq!(g.ins().size(value).is_ok(), is_aggregate);
        assert_eq!(g.ins().fresh(ty).is_ok(), ty == token);
    }
    assert_ne!(g.ins().size_of(array)?, g.ins().size_of(pair)?);
    Ok(())
}
