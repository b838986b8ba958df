//! Subzero's intrinsics against the instructions that they stand for.

use std::arch::x86_64::*;
use std::hint::black_box;

use node_catalog::vector::{Graph, Opcode, Rounding};
use node_catalog::{Data, Lane, Type, Value};

use crate::Outcome;

type Bytes = [u8; 16];
type Instruction = fn(Bytes, Bytes) -> Vec<u8>;

/// An instruction on one or two registers, which gives a register or an `i32`.
macro_rules! instruction {
    ($register:ty, |$a:ident, $b:pat_param| $result:expr => $size:literal) => {
        // SAFETY: every bit pattern is a register, and the caller has checked for SSE4.1.
        |a, b| unsafe {
            let [$a, $b] = [a, b].map(|bytes| std::mem::transmute::<Bytes, $register>(black_box(bytes)));
            std::mem::transmute_copy::<_, [u8; $size]>(&$result).to_vec()
        }
    };
    ($function:ident) => {
        instruction!(__m128i, |a, b| $function(a, b) => 16)
    };
}

fn sample(rng: &mut fastrand::Rng, ty: Type) -> Bytes {
    const FLOATS: [f32; 14] = [
        0.0,
        0.5,
        1.5,
        2.5,
        0.499_999_97,
        8_388_607.5,
        2_147_483_500.0,
        2_147_483_648.0,
        3e9,
        1e-45,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
        7.0,
    ];
    let mut bytes = rng.u128(..).to_le_bytes();
    for lane in bytes.chunks_mut(ty.lane().unwrap().bytes()) {
        let top = 1u64 << (8 * lane.len() - 1);
        let edge = match ty.lane() {
            Some(Lane::F32) => {
                u64::from(rng.choice(FLOATS).unwrap().to_bits()) ^ (rng.u64(..) & top)
            }
            Some(Lane::F64) => {
                f64::from(rng.choice(FLOATS).unwrap()).to_bits() ^ (rng.u64(..) & top)
            }
            _ => rng
                .choice([0, top, top >> 1, 128, 256, 1 << 15, 1 << 16])
                .unwrap()
                .wrapping_add_signed(rng.i64(-1..=1)),
        };
        if rng.u8(..3) != 0 {
            lane.copy_from_slice(&edge.to_le_bytes()[..lane.len()]);
        }
    }
    bytes
}

fn agrees(
    opcode: Opcode,
    attributes: &[(&'static str, Data)],
    ty: Type,
    instruction: Instruction,
) -> Outcome {
    let mut g = Graph::new();
    let params = [g.ins().param(0, ty)?, g.ins().param(1, ty)?];
    let root = g.build_with(opcode, &params[..opcode.arity().min], attributes, &[])?;
    let (mut evaluator, mut rng) = (g.prepare(&[root])?, fastrand::Rng::with_seed(86));
    for _ in 0..2000 {
        let (a, b) = (sample(&mut rng, ty), sample(&mut rng, ty));
        let inputs =
            [a, b].map(|bytes| Value::from_bytes(ty, &bytes[..ty.bytes().unwrap()]).unwrap());
        let (found, wanted) =
            (&evaluator.run(&inputs)?[0], Value::from_bytes(g.ty(root), &instruction(a, b))?);
        assert!(
            found.eq_ignoring_nan_bits(&wanted),
            "{opcode}{inputs:?}: x86 gives {wanted}, not {found}"
        );
    }
    Ok(())
}

#[test]
fn intrinsics_agree_with_the_processor() -> Outcome {
    use Opcode::*;
    assert!(is_x86_feature_detected!("sse4.1"));
    let plain: [(Opcode, Type, Instruction); 22] = [
        (AddSaturateSignedB, Type::I8X16, instruction!(_mm_adds_epi8)),
        (AddSaturateSignedS, Type::I16X8, instruction!(_mm_adds_epi16)),
        (AddSaturateUnsignedB, Type::I8X16, instruction!(_mm_adds_epu8)),
        (AddSaturateUnsignedS, Type::I16X8, instruction!(_mm_adds_epu16)),
        (SubtractSaturateSignedB, Type::I8X16, instruction!(_mm_subs_epi8)),
        (SubtractSaturateSignedS, Type::I16X8, instruction!(_mm_subs_epi16)),
        (SubtractSaturateUnsignedB, Type::I8X16, instruction!(_mm_subs_epu8)),
        (SubtractSaturateUnsignedS, Type::I16X8, instruction!(_mm_subs_epu16)),
        (MultiplyHighSignedS, Type::I16X8, instruction!(_mm_mulhi_epi16)),
        (MultiplyHighUnsignedS, Type::I16X8, instruction!(_mm_mulhi_epu16)),
        (MultiplyAddPairsS, Type::I16X8, instruction!(_mm_madd_epi16)),
        (VectorPackSignedS, Type::I16X8, instruction!(_mm_packs_epi16)),
        (VectorPackSignedI, Type::I32X4, instruction!(_mm_packs_epi32)),
        (VectorPackUnsignedS, Type::I16X8, instruction!(_mm_packus_epi16)),
        (VectorPackUnsignedI, Type::I32X4, instruction!(_mm_packus_epi32)),
        (SignMaskB, Type::I8X16, instruction!(__m128i, |a, _| _mm_movemask_epi8(a) => 4)),
        (SignMaskI, Type::I32X4, instruction!(__m128, |a, _| _mm_movemask_ps(a) => 4)),
        (SignMaskF, Type::F32X4, instruction!(__m128, |a, _| _mm_movemask_ps(a) => 4)),
        (NearbyintF, Type::F32X4, instruction!(__m128, |a, _| _mm_cvtps_epi32(a) => 16)),
        (NearbyintF, Type::F32, instruction!(__m128, |a, _| _mm_cvtss_si32(a) => 4)),
        (SqrtVF, Type::F32X4, instruction!(__m128, |a, _| _mm_sqrt_ps(a) => 16)),
        (SqrtVD, Type::F64X2, instruction!(__m128d, |a, _| _mm_sqrt_pd(a) => 16)),
    ];
    let rounding: [(Rounding, Instruction); 4] = [
        (Rounding::Nearest, instruction!(__m128, |a, _| _mm_round_ps::<8>(a) => 16)),
        (Rounding::Down, instruction!(__m128, |a, _| _mm_round_ps::<9>(a) => 16)),
        (Rounding::Up, instruction!(__m128, |a, _| _mm_round_ps::<10>(a) => 16)),
        (Rounding::TowardZero, instruction!(__m128, |a, _| _mm_round_ps::<11>(a) => 16)),
    ];
    plain
        .into_iter()
        .try_for_each(|(opcode, ty, instruction)| agrees(opcode, &[], ty, instruction))?;
    rounding.into_iter().try_for_each(|(mode, instruction)| {
        agrees(RoundF, &[("mode", mode.into())], Type::F32X4, instruction)
    })
}
