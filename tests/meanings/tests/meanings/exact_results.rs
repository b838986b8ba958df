//! Results that other compilers have folded wrongly, and the promises about NaN.

use node_catalog::vector::{Class, Comparison, Opcode, Rounding};
use node_catalog::{Property, Type, Value};

use crate::{Outcome, compute};

fn of<const N: usize>(opcode: Opcode, inputs: [Value; N]) -> Outcome<Value> {
    compute(&inputs, |g, x| g.build(opcode, x))
}

#[test]
fn saturating_sums_depend_on_their_grouping() -> Outcome {
    let add = |a, b| of(Opcode::AddSaturateSignedB, [a, b]);
    let [a, b, c] = [100i8, 100, -100].map(|lane| Value::from([lane; 16]));
    assert_eq!(add(add(a.clone(), b.clone())?, c.clone())?, [27i8; 16].into());
    assert_eq!(add(a, add(b, c)?)?, [100i8; 16].into());
    Ok(())
}

#[test]
fn shifts_mask_their_count_and_keep_their_width() -> Outcome {
    let once = of(Opcode::LShiftVI, [[1, -1, 77, 5].into(), 16.into()])?;
    assert_eq!(of(Opcode::LShiftVI, [once, 16.into()])?, [0; 4].into());
    assert_eq!(of(Opcode::URShiftVB, [[-1i8; 16].into(), 3.into()])?, [31i8; 16].into());
    assert_eq!(of(Opcode::LShiftVB, [[1i8; 3].into(), 9.into()])?, [2i8; 3].into());
    assert_eq!(of(Opcode::RShiftVL, [[i64::MIN].into(), (-1).into()])?, [-1i64].into());
    Ok(())
}

#[test]
fn fma_rounds_once() -> Outcome {
    let inputs = [0.947_400_1f32, 4.639_901e-7, -0.243_250_85].map(|lane| Value::from([lane; 4]));
    // -0x1.f22d46p-3
    assert_eq!(of(Opcode::FmaVF, inputs)?, [-(0x1f2_2d46 as f32) / (1 << 27) as f32; 4].into());
    Ok(())
}

#[test]
fn reductions_start_from_their_scalar_and_keep_their_order() -> Outcome {
    assert_eq!(
        of(Opcode::AddReductionVF, [(-0.0f32).into(), [-0.0f32; 4].into()])?,
        (-0.0f32).into()
    );
    assert_eq!(of(Opcode::MaxReductionV, [(-9.0).into(), [-3.0, -2.0].into()])?, (-2.0).into());
    assert_eq!(of(Opcode::MaxReductionV, [(-9).into(), [-3, -2, -4].into()])?, (-2).into());
    assert_eq!(
        of(Opcode::AddReductionVF, [1e8f32.into(), [1.0f32, -1e8, 0.25, 0.5].into()])?,
        0.75f32.into()
    );
    Ok(())
}

const ODD_NAN: f32 = f32::from_bits(0xff80_1234);
const NAN: f32 = f32::from_bits(0x7fc0_0000);

#[test]
fn min_and_max_order_zeros_and_propagate_nan() -> Outcome {
    let (a, b) =
        (Value::from([0.0, -0.0, ODD_NAN, 1.0, 2.0]), Value::from([-0.0, 0.0, 1.0, ODD_NAN, -3.0]));
    assert_eq!(of(Opcode::MinV, [a.clone(), b.clone()])?, [-0.0, -0.0, NAN, NAN, -3.0].into());
    assert_eq!(of(Opcode::MaxV, [a, b])?, [0.0, 0.0, NAN, NAN, 2.0].into());
    Ok(())
}

#[test]
fn arithmetic_gives_one_nan() -> Outcome {
    use Opcode::*;
    // Five lanes: a block and one left over.
    let (odd, nan) = (|| Value::from([ODD_NAN; 5]), Value::from([NAN; 5]));
    for opcode in [AddVF, SubVF, MulVF, DivVF, FmaVF, SqrtVF, MinV, MaxV] {
        assert_eq!(
            compute(&[odd()], |g, x| g.build(opcode, &[x[0]; 3][..opcode.arity().min]))?,
            nan
        );
    }
    let doubles =
        [0xfff0_0000_0000_1234, 0x7ff8 << 48].map(|bits| Value::from([f64::from_bits(bits); 3]));
    for opcode in [AddVD, SubVD, MulVD, DivVD, FmaVD, SqrtVD, MinV, MaxV] {
        let built =
            compute(&doubles[..1], |g, x| g.build(opcode, &[x[0]; 3][..opcode.arity().min]));
        assert_eq!(built?, doubles[1]);
    }
    assert_eq!(of(SqrtVD, [[-1.0f64; 3].into()])?, doubles[1]);
    assert_eq!(compute(&[odd()], |g, x| g.ins().round_f(x[0], Rounding::Up))?, nan);
    assert_eq!(of(SqrtVF, [[-1.0f32; 5].into()])?, nan);
    assert_eq!(of(DivVF, [[0.0f32; 5].into(), [0.0f32; 5].into()])?, nan);
    assert_eq!(of(MulReductionVF, [1.0f32.into(), odd()])?, NAN.into());
    assert_eq!(of(CastFToD, [odd()])?, [f64::from_bits(0x7ff8 << 48); 5].into());
    Ok(())
}

#[test]
fn signs_selects_and_moves_keep_a_nan() -> Outcome {
    let (odd, positive) =
        (Value::from([ODD_NAN; 5]), Value::from([f32::from_bits(0x7f80_1234); 5]));
    assert_eq!(of(Opcode::NegVF, [odd.clone()])?, positive);
    assert_eq!(of(Opcode::AbsVF, [odd.clone()])?, positive);
    assert_eq!(of(Opcode::VectorBlend, [positive.clone(), odd.clone(), [true; 5].into()])?, odd);
    assert_eq!(
        compute(&[odd.clone(), positive], |g, x| g.ins().c_move_vf(x[0], x[1], Comparison::Ne))?,
        odd
    );
    assert_eq!(compute(&[ODD_NAN.into()], |g, x| g.ins().replicate_f(x[0], odd.ty()))?, odd);
    assert_eq!(compute(&[odd], |g, x| g.ins().extract_f(x[0], 4))?, ODD_NAN.into());
    Ok(())
}

#[test]
fn any_length_works() -> Outcome {
    for length in [1, 3, 16, 17, 1000, Type::MAX_LANES as i32] {
        let lanes =
            |lane: fn(i32) -> i32| Value::from_lanes(&(0..length).map(lane).collect::<Vec<_>>());
        assert_eq!(
            of(Opcode::SubVI, [lanes(|n| 3 * n)?, lanes(|n| n - 1)?])?,
            lanes(|n| 2 * n + 1)?
        );
    }
    Ok(())
}

#[test]
fn memory_opcodes_say_what_they_do() {
    for &opcode in Opcode::ALL {
        assert_eq!(opcode.has(Property::Reads), opcode.is_a(Class::Load), "{opcode}");
        assert_eq!(opcode.has(Property::Writes), opcode.is_a(Class::Store), "{opcode}");
        assert!(!opcode.returns_twice());
    }
    assert!(Opcode::LoadSubVector.is_a(Class::Load) && Opcode::StoreSubVector.is_a(Class::Mem));
    assert!(!Opcode::AddReductionVF.is_a(Class::Vector));
}
