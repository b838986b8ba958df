//! The rows of the vector catalog.

use super::checks;
use super::float::{Float, nearest_i32};
use super::{Comparison, Rounding};
use crate::Value;

crate::catalog! {
    emit opcodes, graph, visitor;

    lanes Int    { B = i8, S = i16, I = i32, L = i64 }
    lanes Float  { F = f32, D = f64 }
    lanes Number { Int, Float }
    lanes Bits   { Int, bool }
    lanes Any    { Number, bool }

    /// Whether control can come back from it a second time, as from `setjmp`.
    column returns_twice: bool = false;

    /// An operation that gives a vector.
    class Vector;
    /// One vector to another of its type.
    class Unary: Vector (a: vec) -> vec;
    /// Two vectors of one type to a third.
    class Binary: Vector (a: vec, b: vec) -> vec;
    /// A shift of every lane by one count, which is masked to the lane's width.
    class Shift: Vector (value: vec, count: i32) -> vec;

    /// The input with this number.
    op Param { index: u32 } -> given [input];
    /// A scalar or vector constant.
    op Const { value: Value } [constant];

    // Arithmetic

    /// The sum.
    op AddV<Int>:   Binary [commutative] = a.wrapping_add(b);
    /// The sum.
    op AddV<Float>: Binary [commutative] = (a + b).canonical();
    /// The difference.
    op SubV<Int>:   Binary = a.wrapping_sub(b);
    /// The difference.
    op SubV<Float>: Binary = (a - b).canonical();
    /// The low half of the product.
    op MulV<Int>:   Binary [commutative] = a.wrapping_mul(b);
    /// The product.
    op MulV<Float>: Binary [commutative] = (a * b).canonical();
    /// The quotient.
    op DivV<Float>: Binary = (a / b).canonical();
    /// `a * b + c`, rounded once.
    op FmaV<Float>: Vector (a: vec, b: vec, c: vec) -> vec [commutative(a, b)] = a.mul_add(b, c).canonical();
    /// The magnitude. The least integer is its own.
    op AbsV<Int>:   Unary = a.wrapping_abs();
    /// Clears the sign bit.
    op AbsV<Float>: Unary = a.abs();
    /// The negation. The least integer is its own.
    op NegV<Int>:   Unary = a.wrapping_neg();
    /// Flips the sign bit.
    op NegV<Float>: Unary = -a;
    /// The square root.
    op SqrtV<Float>: Unary = a.sqrt().canonical();
    /// A whole number, still as a float.
    op Round<Float>: Unary { mode: Rounding } = a.rounded(mode);

    /// The lesser. A NaN wins, and `-0.0` is below `0.0`.
    op MinV for Int:   Binary [commutative] = a.min(b);
    op MinV for Float: Binary [commutative] = a.lesser(b);
    /// The greater. A NaN wins, and `-0.0` is below `0.0`.
    op MaxV for Int:   Binary [commutative] = a.max(b);
    op MaxV for Float: Binary [commutative] = a.greater(b);
    /// The lesser, as unsigned numbers.
    op UMinV for Int:  Binary [commutative] = (a as Unsigned).min(b as Unsigned) as Elem;
    /// The greater, as unsigned numbers.
    op UMaxV for Int:  Binary [commutative] = (a as Unsigned).max(b as Unsigned) as Elem;

    /// The sum, clamped to the signed range.
    op AddSaturateSigned<Int>:        Binary [commutative] = a.saturating_add(b);
    /// The unsigned sum, clamped.
    op AddSaturateUnsigned<Int>:      Binary [commutative] = (a as Unsigned).saturating_add(b as Unsigned) as Elem;
    /// The difference, clamped to the signed range.
    op SubtractSaturateSigned<Int>:   Binary = a.saturating_sub(b);
    /// The unsigned difference, or zero.
    op SubtractSaturateUnsigned<Int>: Binary = (a as Unsigned).saturating_sub(b as Unsigned) as Elem;
    /// The high half of the signed product.
    op MultiplyHighSigned<Int>:       Binary [commutative] = (a as Wide * b as Wide >> Elem::BITS) as Elem;
    /// The high half of the unsigned product.
    op MultiplyHighUnsigned<Int>:     Binary [commutative]
        = ((a as Unsigned as Wide).wrapping_mul(b as Unsigned as Wide) >> Elem::BITS) as Elem;
    /// The product of two fixed-point fractions, rounded and clamped.
    op MultiplyFractions<S, I>:       Binary [commutative]
        = (a as Wide * b as Wide + (1 << Elem::BITS - 2) >> Elem::BITS - 1).min(Elem::MAX as Wide) as Elem;
    /// The unsigned mean, rounded up.
    op AverageUnsigned<Int>:          Binary [commutative]
        = (a as Unsigned as Wide + b as Unsigned as Wide + 1 >> 1) as Elem;

    // Bits

    /// Bitwise and, of integers or masks.
    op AndV for Bits: Binary [commutative] = a & b;
    /// Bitwise or, of integers or masks.
    op OrV  for Bits: Binary [commutative] = a | b;
    /// Bitwise exclusive or, of integers or masks.
    op XorV for Bits: Binary [commutative] = a ^ b;
    /// Flips every bit, of integers or masks.
    op NotV for Bits: Unary = !a;
    /// How many bits are set.
    op PopCountV<Int>: Unary = a.count_ones() as Elem;

    /// Shifts left.
    op LShiftV<Int>:  Shift = value.wrapping_shl(count as u32);
    /// Shifts right, filling with the sign.
    op RShiftV<Int>:  Shift = value.wrapping_shr(count as u32);
    /// Shifts right, filling with zeros at the lane's own width.
    op URShiftV<Int>: Shift = (value as Unsigned).wrapping_shr(count as u32) as Elem;

    // Comparisons and selects

    /// A comparison of two vectors, lane by lane.
    class Compare: Vector (a: vec, b: vec) { comparison: Comparison } -> mask;
    /// Where the comparison holds.
    op VectorMaskCmp for Number: Compare = comparison.holds(a, b);
    /// Where the comparison holds for unsigned numbers.
    op VectorMaskCmpUnsigned for Int: Compare = comparison.holds(a as Unsigned, b as Unsigned);
    /// `b` where the mask is set, `a` elsewhere.
    op VectorBlend for Any: Vector (a: vec, b: vec, mask: mask) -> vec = if mask { b } else { a };
    /// `t` where `f` compares to it as `condition` says, `f` elsewhere and for any NaN.
    op CMoveV<Float>: Vector (f: vec, t: vec) { condition: Comparison } -> vec
        = if condition.holds(f, t) & !f.is_nan() & !t.is_nan() { t } else { f };
    /// All ones where the mask is set, zero elsewhere.
    op MaskToVector<Int>: Vector (mask: mask) -> vec = -(mask as Elem);

    /// A question about a whole mask.
    class VectorMaskOp (mask: mask) -> i32;
    /// How many lanes are set.
    op VectorMaskTrueCount: VectorMaskOp = whole { mask.iter().map(|&set| set as i32).sum() };
    /// 1 if every lane is set, else 0.
    op VectorMaskAll:       VectorMaskOp = whole { !mask.contains(&false) as i32 };
    /// 1 if any lane is set, else 0.
    op VectorMaskAny:       VectorMaskOp = whole { mask.contains(&true) as i32 };

    /// Bit `i` is the top bit of lane `i`. There are at most 32 lanes.
    op SignMask<Int>   (a: vec) -> i32 [check = checks::fits_i32]
        = whole { a.iter().rfold(0, |bits, lane| bits << 1 | lane.is_negative() as i32) };
    /// Bit `i` is the sign bit of lane `i`. There are at most 32 lanes.
    op SignMask<Float> (a: vec) -> i32 [check = checks::fits_i32]
        = whole { a.iter().rfold(0, |bits, lane| bits << 1 | lane.is_sign_negative() as i32) };

    // Moving lanes

    /// The scalar in every lane.
    op Replicate<Number>: Vector (scalar: lane) -> given vec = scalar;
    /// One lane.
    op Extract<Number> (vector: vec) { index: u32 } -> lane [check = checks::index_in_range]
        = whole { vector[index as usize] };
    /// The vector with one lane changed.
    op VectorInsert for Any: Vector (vector: vec, scalar: lane) { index: u32 } -> vec [check = checks::index_in_range]
        = whole { (0..).zip(vector).map(move |(at, &lane)| if at == index { scalar } else { lane }) };
    /// Lane `i` is `vector[indices[i]]`, or zero if there is no such lane.
    op VectorRearrange for Any: Vector (vector: vec, indices: vec<i32>) -> vec
        = whole { indices.iter().map(|&index| vector.get(index as usize).copied().unwrap_or_default()) };
    /// The lanes of `a`, then those of `b`.
    op Concatenate for Any: Vector (a: vec, b: vec) [infer = checks::doubled] = whole { a.iter().chain(b) };

    // Changing the width of lanes, at the same size of vector

    /// Half of the lanes, each twice as wide.
    class Widen: Vector (a: vec) -> wide;
    /// The first half, sign-extended.
    op WidenLow<B, S, I>:          Widen = whole { a[..result_lanes].iter().map(|&lane| lane as Wide) };
    /// The first half.
    op WidenLow<F>:                Widen = whole { a[..result_lanes].iter().map(|&lane| (lane as Wide).canonical()) };
    /// The second half, sign-extended.
    op WidenHigh<B, S, I>:         Widen = whole { a[result_lanes..].iter().map(|&lane| lane as Wide) };
    /// The second half.
    op WidenHigh<F>:               Widen = whole { a[result_lanes..].iter().map(|&lane| (lane as Wide).canonical()) };
    /// The first half, zero-extended.
    op WidenLowUnsigned<B, S, I>:  Widen = whole { a[..result_lanes].iter().map(|&lane| lane as Unsigned as Wide) };
    /// The second half, zero-extended.
    op WidenHighUnsigned<B, S, I>: Widen = whole { a[result_lanes..].iter().map(|&lane| lane as Unsigned as Wide) };
    /// The sum of each two neighbouring lanes.
    op AddPairsSigned<B, S, I>:    Widen = whole { a.chunks_exact(2).map(|a| a[0] as Wide + a[1] as Wide) };
    /// The unsigned sum of each two neighbouring lanes.
    op AddPairsUnsigned<B, S, I>:  Widen
        = whole { a.chunks_exact(2).map(|a| a[0] as Unsigned as Wide + a[1] as Unsigned as Wide) };
    /// The sum of each two neighbouring signed products, which can wrap.
    op MultiplyAddPairs<B, S, I>:  Widen (a: vec, b: vec) [commutative] = whole {
        a.chunks_exact(2).zip(b.chunks_exact(2))
            .map(|(a, b)| (a[0] as Wide * b[0] as Wide).wrapping_add(a[1] as Wide * b[1] as Wide))
    };

    /// The lanes of `a`, then those of `b`, each half as wide.
    class Pack: Vector (a: vec, b: vec) -> narrow;
    /// Clamps to the signed range.
    op VectorPackSigned<S, I, L>:   Pack
        = whole { a.iter().chain(b).map(|&lane| lane.clamp(Narrow::MIN as Elem, Narrow::MAX as Elem) as Narrow) };
    /// Clamps signed lanes to the unsigned range.
    op VectorPackUnsigned<S, I, L>: Pack
        = whole { a.iter().chain(b).map(|&lane| lane.clamp(0, (1 << Narrow::BITS) - 1) as Narrow) };

    // Conversions, of scalars too

    /// A scalar or vector as one of the same length with another lane. Integers are extended or cut.
    /// Floats are rounded toward zero and clamped to become integers, and a NaN becomes 0.
    class Cast;
    /// From `i8`.
    op CastBTo<S, I, L, F, D>: Cast (a: vec<i8>)  -> num = a as Elem;
    /// From `i16`.
    op CastSTo<B, I, L, F, D>: Cast (a: vec<i16>) -> num = a as Elem;
    /// From `i32`.
    op CastITo<B, S, L, F, D>: Cast (a: vec<i32>) -> num = a as Elem;
    /// From `i64`.
    op CastLTo<B, S, I, F, D>: Cast (a: vec<i64>) -> num = a as Elem;
    /// From `f32`.
    op CastFTo<I, L>:          Cast (a: vec<f32>) -> num = a as Elem;
    /// From `f32`.
    op CastFTo<D>:             Cast (a: vec<f32>) -> num = (a as Elem).canonical();
    /// From `f64`.
    op CastDTo<I, L>:          Cast (a: vec<f64>) -> num = a as Elem;
    /// From `f64`.
    op CastDTo<F>:             Cast (a: vec<f64>) -> num = (a as Elem).canonical();
    /// From `i8` as unsigned.
    op CastUnsignedBTo<S, I, L>: Cast (a: vec<i8>)  -> num = a as u8 as Elem;
    /// From `i16` as unsigned.
    op CastUnsignedSTo<I, L>:    Cast (a: vec<i16>) -> num = a as u16 as Elem;
    /// From `i32` as unsigned.
    op CastUnsignedITo<L, F, D>: Cast (a: vec<i32>) -> num = a as u32 as Elem;
    /// From `i64` as unsigned.
    op CastUnsignedLTo<F, D>:    Cast (a: vec<i64>) -> num = a as u64 as Elem;
    /// From `f32`, clamped to the unsigned range.
    op CastFToUnsigned<I, L>:    Cast (a: vec<f32>) -> num = a as Unsigned as Elem;
    /// From `f64`, clamped to the unsigned range.
    op CastDToUnsigned<I, L>:    Cast (a: vec<f64>) -> num = a as Unsigned as Elem;

    /// The nearest `i32`, and the even one of two. It is `i32::MIN` for a NaN and out of range.
    op Nearbyint<F> (a: num) -> vec<i32> = nearest_i32(a);
    /// A float's bits as an integer.
    op ToBits<F>   (a: num) -> vec<i32> = a.to_bits() as i32;
    /// A float's bits as an integer.
    op ToBits<D>   (a: num) -> vec<i64> = a.to_bits() as i64;
    /// The float with an integer's bits.
    op FromBits<F> (a: vec<i32>) -> num = Elem::from_bits(a as u32);
    /// The float with an integer's bits.
    op FromBits<D> (a: vec<i64>) -> num = Elem::from_bits(a as u64);

    // Reductions

    /// Combines the scalar with lane 0, that with lane 1, and so on, strictly in that order.
    class Reduction (scalar: lane, vector: vec) -> lane;
    /// The sum.
    op AddReductionV<I, L>:     Reduction = whole { vector.iter().fold(scalar, |a, &b| a.wrapping_add(b)) };
    /// The sum.
    op AddReductionV<Float>:    Reduction = whole { vector.iter().fold(scalar, |a, &b| a + b).canonical() };
    /// The product.
    op MulReductionV<I, L>:     Reduction = whole { vector.iter().fold(scalar, |a, &b| a.wrapping_mul(b)) };
    /// The product.
    op MulReductionV<Float>:    Reduction = whole { vector.iter().fold(scalar, |a, &b| a * b).canonical() };
    /// Bitwise and.
    op AndReductionV for Bits:  Reduction = whole { vector.iter().fold(scalar, |a, &b| a & b) };
    /// Bitwise or.
    op OrReductionV  for Bits:  Reduction = whole { vector.iter().fold(scalar, |a, &b| a | b) };
    /// Bitwise exclusive or.
    op XorReductionV for Bits:  Reduction = whole { vector.iter().fold(scalar, |a, &b| a ^ b) };
    /// The least, as `MinV` has it.
    op MinReductionV for Int:   Reduction = whole { vector.iter().fold(scalar, |a, &b| a.min(b)) };
    op MinReductionV for Float: Reduction = whole { vector.iter().fold(scalar, |a, &b| a.lesser(b)) };
    /// The greatest, as `MaxV` has it.
    op MaxReductionV for Int:   Reduction = whole { vector.iter().fold(scalar, |a, &b| a.max(b)) };
    op MaxReductionV for Float: Reduction = whole { vector.iter().fold(scalar, |a, &b| a.greater(b)) };

    // Memory

    /// An access to a state of memory. The first state is a `Param` of type `memory`.
    class Mem (memory: memory);
    /// A read. The address is an integer or has a declared type.
    class Load:  Mem (address: any) [reads, check = checks::address];
    /// A write, which gives the next state of memory.
    class Store: Mem (address: any) -> memory [writes, check = checks::address];
    /// Reads consecutive lanes.
    op LoadVector:     Load -> given vec;
    /// Writes consecutive lanes.
    op StoreVector:    Store (value: vec);
    /// Reads the low 4 or 8 bytes of a vector. The rest are zero.
    op LoadSubVector:  Load { bytes: u8 } -> given vec [check = checks::sub_vector];
    /// Writes the low 4 or 8 bytes of a vector.
    op StoreSubVector: Store (value: vec) { bytes: u8 } [check = checks::sub_vector];
}
