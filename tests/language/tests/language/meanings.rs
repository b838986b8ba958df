//! What a meaning can see and give.

use node_catalog::{Lane, Type, Value};

use crate::Outcome;

node_catalog::catalog! {
    lanes Int { B = i8, U = u32, Q = i128 }
    lanes Half { H = f16, BF = bf16 }

    op Param { index: usize } -> given [input];
    op Const { value: Value } [constant];
    op Flag { value: bool } [constant];
    op Ones for B -> given num [constant] = -1;

    op Neg<Half> (a: num) -> num = a ^ 0x8000;
    op High<B, U> (a: num, b: num) -> num = ((a as Wide * b as Wide) >> Elem::BITS) as Elem;
    op Low for U, Q (a: num) -> num = a as Narrow as Unsigned as Elem;
    op Less (a: num, b: num) -> mask = a.lt(&b);
    op Copy (a: T) -> T = a;
    op Shift<U> (a: vec, by: u8) -> vec = a << by;
    op Abs4 (a: f32x4) -> f32x4 = a.abs();
    op Lookup (at: u8) { table: Vec<i32> } -> i32 [traps] = { let entry = table.get(usize::from(at))?; Some(entry + 1) };
    op Clamp (a: i32) -> i32 = { if a < 0 { return 0; } a };
    op DivRem<B> (a: num, b: num) -> (quotient: num, rest: num) [traps] = a.checked_div(b).zip(a.checked_rem(b));
    op Seven -> i64 = 7;

    op Reverse for Int (a: vec) -> vec = whole { a.iter().rev() };
    op Sort<B> (a: vec) -> vec = whole { let mut lanes = a.to_vec(); lanes.sort(); lanes };
    op Pair (a: u8, b: u8) -> u8x2 = whole { [a, b] };
    op Iota<U> -> given vec = whole { 0..result_lanes as Elem };
    op Shuffle<B> (a: vec) { order: [u8] } -> vec = whole { order.iter().map(|&at| a[usize::from(at)]) };
    op Find<B> (a: vec, b: lane) -> u32 [traps] = whole { a.iter().position(|&lane| lane == b).map(|at| at as u32) };
    op Split<B> (a: vec) -> (first: lane, all: vec) = whole { (a[0], a) };
    op Count (masks: mask*, extra: mask?) -> u64 = whole { masks.chain(extra).flatten().filter(|set| **set).count() as u64 };
    op Short<B> (a: vec) -> vec = whole { &a[1..] };
}

/// Each result of `opcode` on `inputs`.
fn eval(opcode: Opcode, inputs: &[Value]) -> Result<Vec<Value>, node_catalog::Error> {
    let mut g = Graph::new();
    let operands = inputs.iter().enumerate().map(|(index, input)| g.ins().param(index, input.ty()));
    let operands = operands.collect::<Result<Vec<_>, _>>()?;
    let node = g.build(opcode, &operands)?;
    g.results(node).map(|result| g.eval(result, inputs)).collect()
}

macro_rules! cases {
    ($($opcode:ident($($input:expr),*) = $($result:expr),*;)*) => {$(
        assert_eq!(eval(Opcode::$opcode, &[$(Value::from($input)),*])?, [$(Value::from($result)),*]);
    )*};
}

#[test]
fn lane_wise_meanings() -> Outcome {
    cases! {
        HighB([64i8, -128], [4i8, -128]) = [1i8, 64];
        HighU(u32::MAX, 2u32) = 1u32;
        Low(0x1_0002u32) = 2u32;
        Low(1i128 << 64 | 5) = 5i128;
        Less([1.0, f64::NAN], [2.0, 2.0]) = [true, false];
        Less(1u16, 1u16) = false;
        Copy([true, false, true]) = [true, false, true];
        ShiftU([1u32; 5], 3u8) = [8u32; 5];
        Abs4([-1.0f32; 4]) = [1.0f32; 4];
        Clamp(-4) = 0;
        DivRemB([7i8, -7], [2i8, 2]) = [3i8, -3], [1i8, -1];
        Seven() = 7i64;
    }
    assert!(eval(Opcode::DivRemB, &[1i8.into(), 0i8.into()]).is_err());
    Ok(())
}

#[test]
fn whole_meanings() -> Outcome {
    cases! {
        Reverse([1i128, 2, 3]) = [3i128, 2, 1];
        SortB([3i8, 1, 2]) = [1i8, 2, 3];
        Pair(1u8, 2u8) = [1u8, 2];
        FindB([3i8, 1], 1i8) = 1u32;
        SplitB([3i8, 1]) = 3i8, [3i8, 1];
        Count([true, false], [true, true]) = 3u64;
    }
    assert!(eval(Opcode::FindB, &[[3i8].into(), 1i8.into()]).is_err());
    assert!(eval(Opcode::ShortB, &[[1i8, 2].into()]).is_err(), "a lane is missing");
    Ok(())
}

#[test]
fn half_floats_are_their_bits() -> Outcome {
    for (opcode, lane) in [(Opcode::NegH, Lane::F16), (Opcode::NegBF, Lane::BF16)] {
        let half = |bytes: [u8; 2]| Value::from_bytes(Type::scalar(lane), &bytes);
        assert_eq!(eval(opcode, &[half([0, 0x3c])?])?, [half([0, 0xbc])?]);
    }
    Ok(())
}

#[test]
fn attributes_and_given_types_are_in_scope() -> Outcome {
    let mut g = Graph::new();
    let (one, bytes) = (g.ins().const_(Value::from(1u8))?, g.ins().const_(Value::from([5i8, 6]))?);
    let cases = [
        (g.ins().lookup(one, [10, 20])?, Value::from(21)),
        (g.ins().shuffle_b(bytes, [1, 1])?, [6i8, 6].into()),
        (g.ins().iota_u("u32x3".parse()?)?, [0u32, 1, 2].into()),
        (g.ins().ones("i8x2".parse()?)?, [-1i8, -1].into()),
        (g.ins().flag(true)?, true.into()),
    ];
    for (node, value) in cases {
        assert_eq!(g.eval(node, &[])?, value);
    }
    Ok(())
}
