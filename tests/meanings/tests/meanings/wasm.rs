//! WebAssembly's SIMD instructions as expressions of `vector` opcodes, against its test suite.

use std::collections::BTreeSet;

use node_catalog::vector::{Class, Comparison, Graph, Opcode, Rounding};
use node_catalog::{Lane, NodeId, Type, Value};

use crate::{Outcome, compute};

/// The type of an instruction's vector operands.
fn operand_type(shape: &str, name: &str) -> Type {
    let named = name.split('_').chain([shape]).find_map(|part| part.parse().ok());
    match name {
        "splat" => Type::scalar(Lane::I32),
        _ => named.unwrap_or(Type::I8X16),
    }
}

fn family(class: Class, ty: Type) -> Opcode {
    class.opcode_for(ty.lane().unwrap()).unwrap_or_else(|| panic!("{class} has no {ty}"))
}

/// The instruction that is one opcode on all its operands, if it is.
fn single(name: &str, from: Type, to: Type) -> Option<Opcode> {
    let class = match name {
        "min" | "min_s" => return Some(Opcode::MinV),
        "max" | "max_s" => return Some(Opcode::MaxV),
        "min_u" => return Some(Opcode::UMinV),
        "max_u" => return Some(Opcode::UMaxV),
        "and" => return Some(Opcode::AndV),
        "or" => return Some(Opcode::OrV),
        "xor" => return Some(Opcode::XorV),
        "not" => return Some(Opcode::NotV),
        "convert_s" => return Some(family(Class::CastITo, to)),
        "convert_u" => return Some(family(Class::CastUnsignedITo, to)),
        "trunc_sat_s" => return Some(Opcode::CastFToI),
        "trunc_sat_u" => return Some(Opcode::CastFToUnsignedI),
        "add" => Class::AddV,
        "sub" => Class::SubV,
        "mul" => Class::MulV,
        "div" => Class::DivV,
        "abs" => Class::AbsV,
        "neg" => Class::NegV,
        "sqrt" => Class::SqrtV,
        "shl" => Class::LShiftV,
        "shr_s" => Class::RShiftV,
        "shr_u" => Class::URShiftV,
        "popcnt" => Class::PopCountV,
        "bitmask" => Class::SignMask,
        "avgr_u" => Class::AverageUnsigned,
        "add_sat_s" => Class::AddSaturateSigned,
        "add_sat_u" => Class::AddSaturateUnsigned,
        "sub_sat_s" => Class::SubtractSaturateSigned,
        "sub_sat_u" => Class::SubtractSaturateUnsigned,
        "q15mulr_sat_s" => Class::MultiplyFractions,
        "dot_s" => Class::MultiplyAddPairs,
        "narrow_s" => Class::VectorPackSigned,
        "narrow_u" => Class::VectorPackUnsigned,
        "extadd_pairwise_s" => Class::AddPairsSigned,
        "extadd_pairwise_u" => Class::AddPairsUnsigned,
        "extend_low_s" | "promote_low" => Class::WidenLow,
        "extend_low_u" => Class::WidenLowUnsigned,
        "extend_high_s" => Class::WidenHigh,
        "extend_high_u" => Class::WidenHighUnsigned,
        _ => return None,
    };
    Some(family(class, from))
}

fn comparison(name: &str) -> Option<Comparison> {
    use Comparison::*;
    let all = [("eq", Eq), ("ne", Ne), ("lt", Lt), ("le", Le), ("gt", Gt), ("ge", Ge)];
    all.into_iter()
        .find(|(own, _)| name.split('_').next() == Some(own))
        .map(|(_, comparison)| comparison)
}

/// `name` is without the shapes in it, and `to` is the instruction's own shape.
fn build(g: &mut Graph, name: &str, to: Type, x: &[NodeId]) -> Outcome<NodeId> {
    let from = g.ty(x[0]);
    if let Some(opcode) = single(name, from, to) {
        return g.build(opcode, x);
    }
    if let Some(comparison) = comparison(name) {
        let opcode = if name.ends_with("_u") {
            Opcode::VectorMaskCmpUnsigned
        } else {
            Opcode::VectorMaskCmp
        };
        let mask = g.build_with(opcode, x, &[("comparison", comparison.into())], &[])?;
        let integers = format!("i{}", 128 / from.lanes()).parse()?;
        return g.build(family(Class::MaskToVector, integers), &[mask]);
    }
    let round = |g: &mut Graph, mode: Rounding| {
        g.build_with(family(Class::Round, from), x, &[("mode", mode.into())], &[])
    };
    let with_zeros = |g: &mut Graph, opcode| {
        let half = g.build(opcode, x)?;
        let zeros = Value::zero(g.ty(half))?;
        let zeros = g.ins().const_(zeros)?;
        g.ins().concatenate(half, zeros)
    };
    match name {
        "nearest" => round(g, Rounding::Nearest),
        "floor" => round(g, Rounding::Down),
        "ceil" => round(g, Rounding::Up),
        "trunc" => round(g, Rounding::TowardZero),
        "pmin" | "pmax" => {
            let condition = if name == "pmin" { Comparison::Gt } else { Comparison::Lt };
            g.build_with(family(Class::CMoveV, from), x, &[("condition", condition.into())], &[])
        }
        "demote_zero" => with_zeros(g, Opcode::CastDToF),
        "trunc_sat_s_zero" => with_zeros(g, Opcode::CastDToI),
        "trunc_sat_u_zero" => with_zeros(g, Opcode::CastDToUnsignedI),
        "convert_low_s" | "convert_low_u" => {
            let wide = build(g, &name.replace("convert", "extend"), to, x)?;
            g.ins().cast_l_to_d(wide)
        }
        "extmul_low_s" | "extmul_low_u" | "extmul_high_s" | "extmul_high_u" => {
            let extend = name.replace("extmul", "extend");
            let wide = [build(g, &extend, to, &x[..1])?, build(g, &extend, to, &x[1..])?];
            build(g, "mul", to, &wide)
        }
        "all_true" | "any_true" => {
            let zeros = g.ins().const_(Value::zero(from)?)?;
            let set = g.ins().vector_mask_cmp(x[0], zeros, Comparison::Ne)?;
            g.build(
                if name == "all_true" { Opcode::VectorMaskAll } else { Opcode::VectorMaskAny },
                &[set],
            )
        }
        "andnot" => {
            let inverted = g.ins().not_v(x[1])?;
            g.ins().and_v(x[0], inverted)
        }
        "bitselect" => {
            let (first, second) = (g.ins().and_v(x[0], x[2])?, build(g, "andnot", to, &x[1..])?);
            g.ins().or_v(first, second)
        }
        "swizzle" => {
            let indices = g.ins().cast_unsigned_b_to_i(x[1])?;
            g.ins().vector_rearrange(x[0], indices)
        }
        "splat" => {
            let is_cut = from.lane() != to.lane();
            let scalar = if is_cut { g.build(family(Class::CastITo, to), x)? } else { x[0] };
            g.build_with(family(Class::Replicate, to), &[scalar], &[], &[to])
        }
        _ => panic!("no expression for {name}"),
    }
}

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// Runs one line: an instruction, its operands and its result, in little-endian hex.
fn check(instruction: &str, operands: &str, expected: &str) -> Outcome {
    let (shape, name) = instruction.split_once('.').unwrap();
    let (to, from) = (shape.parse().unwrap_or(Type::I8X16), operand_type(shape, name));
    let operands = operands.split(' ').map(bytes).map(|bytes| {
        let lane = Type::scalar(to.lane().unwrap());
        let scalar =
            if name == "splat" && lane.bytes() == Some(bytes.len()) { lane } else { Type::I32 };
        Value::from_bytes(if bytes.len() == 16 { from } else { scalar }, &bytes)
    });
    let plain: Vec<_> = name.split('_').filter(|part| part.parse::<Type>().is_err()).collect();
    let found =
        compute(&operands.collect::<Outcome<Vec<_>>>()?, |g, x| build(g, &plain.join("_"), to, x))?;

    // A lane of `n`s is any NaN, and all bits set is one.
    let wanted = Value::from_bytes(found.ty(), &bytes(&expected.replace('n', "f")))?;
    let agrees =
        if expected.contains('n') { found.eq_ignoring_nan_bits(&wanted) } else { found == wanted };
    assert!(agrees, "{instruction}: expected {wanted}, found {found}");
    Ok(())
}

#[test]
#[cfg_attr(not(outside_data), ignore = "NODE_CATALOG_DATA is not set")]
fn the_whole_suite() -> Outcome {
    let folder = std::path::PathBuf::from(std::env::var_os("NODE_CATALOG_DATA").unwrap());
    let text = std::fs::read_to_string(folder.join("wasm-simd-cases.tsv")).unwrap();
    let cases: Vec<Vec<&str>> =
        text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    cases.iter().try_for_each(|case| check(case[0], case[1], case[2]))?;
    let instructions: BTreeSet<_> = cases.iter().map(|case| case[0]).collect();
    assert_eq!((cases.len(), instructions.len()), (15_916, 198));
    Ok(())
}

#[test]
fn a_few_of_our_own() -> Outcome {
    let counting = "000102030405060708090a0b0c0d0eff";
    check(
        "i8x16.swizzle",
        &format!("{counting} 0f10ff00000000000000000000000001"),
        "ff000000000000000000000000000001",
    )?;
    check(
        "i16x8.extmul_high_i8x16_u",
        &format!("{counting} {counting}"),
        "40005100640079009000a900c40001fe",
    )?;
    check(
        "i8x16.lt_u",
        &format!("{counting} {}", "02".repeat(16)),
        &format!("ffff{}", "00".repeat(14)),
    )?;
    check("i8x16.all_true", counting, "00000000")?;
    check("i16x8.splat", "34120100", &"3412".repeat(8))?;
    check("f32x4.sqrt", &"000080bf".repeat(4), &"n".repeat(32))?;
    check(
        "i32x4.trunc_sat_f64x2_u_zero",
        "000000000000f0bf000000000000f041",
        "00000000ffffffff0000000000000000",
    )
}
