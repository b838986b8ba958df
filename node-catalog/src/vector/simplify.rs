//! The rules of the vector catalog.

use super::Comparison;

/// A shift count as a lane of `bits` bits sees it.
fn masked(count: i32, bits: u32) -> i32 {
    count & (bits as i32 - 1)
}

/// Whether dividing by `divisor` is the same as multiplying by `1 / divisor`.
fn has_exact_inverse(divisor: f64) -> bool {
    let is_power_of_two = divisor.to_bits() << 12 == 0;
    is_power_of_two && (1e-37..1e37).contains(&divisor.abs())
}

crate::rules! {
    /// Identities that keep every result's bits, but for which NaN it is. `Simplify.inexact()` also
    /// fuses into `FmaV`, and lets floats round differently.
    pub Simplify for super::table;

    // Sums and differences
    rule add_zero:          AddV<Int>(x, splat(0)) => x;
    rule add_minus_zero:    AddV<Float>(x, splat(-0.0)) => x;
    rule add_negated:       AddV(x, NegV(y)) => SubV(x, y);
    rule add_subtracted:    AddV<Int>(SubV(x, y), y) => x;
    rule add_not_one:       AddV<Int>(NotV(x), splat(1)) => NegV(x);
    rule add_own_not:       AddV<Int>(x, NotV(x)) => splat(-1);
    rule add_and_or:        AddV<Int>(AndV(x, y), OrV(x, y)) => AddV(x, y);
    rule add_constants:     AddV<Int>(AddV(x, splat(a)), splat(b)) => AddV(x, const { a.wrapping_add(b) });
    rule add_from_constant: AddV<Int>(SubV(splat(a), x), splat(b)) => SubV(const { a.wrapping_add(b) }, x);
    rule add_products:      AddV<Int>(MulV(x, splat(a)), MulV(x, splat(b))) => MulV(x, const { a.wrapping_add(b) });
    rule sub_zero:          SubV(x, splat(0)) => x;
    rule sub_self:          SubV<Int>(x, x) => splat(0);
    rule sub_from_zero:     SubV<Int>(splat(0), x) => NegV(x);
    rule sub_negated:       SubV(x, NegV(y)) => AddV(x, y);
    rule sub_added:         SubV<Int>(AddV(x, y), y) => x;
    rule sub_own_sum:       SubV<Int>(x, AddV(x, y)) => NegV(y);
    rule sub_difference:    SubV<Int>(x, SubV(x, y)) => y;
    rule sub_constant:      SubV<Int>(x, splat(c)) => AddV(x, const { c.wrapping_neg() });
    rule saturate_add_zero:          AddSaturateSigned(x, splat(0)) => x;
    rule saturate_add_zero_unsigned: AddSaturateUnsigned(x, splat(0)) => x;
    rule saturate_sub_zero:          SubtractSaturateSigned(x, splat(0)) => x;
    rule saturate_sub_zero_unsigned: SubtractSaturateUnsigned(x, splat(0)) => x;

    // Signs
    rule neg_neg:        NegV(NegV(x)) => x;
    rule neg_difference: NegV<Int>(SubV(x, y)) => SubV(y, x);
    rule abs_abs:        AbsV(inner @ AbsV(_)) => inner;
    rule abs_neg:        AbsV(NegV(x)) => AbsV(x);

    // Products and quotients
    rule mul_zero:       MulV<Int>(_, splat(0)) => splat(0);
    rule mul_one:        MulV(x, splat(1)) => x;
    rule mul_minus_one:  MulV(x, splat(-1)) => NegV(x);
    rule mul_two:        MulV<Float>(x, splat(2)) => AddV(x, x);
    rule mul_negated:    MulV(NegV(x), NegV(y)) => MulV(x, y);
    rule mul_constants:  MulV<Int>(MulV(x, splat(a)), splat(b)) => MulV(x, const { a.wrapping_mul(b) });
    rule mul_to_shift:   MulV<Int>(x, splat(c)) if c.count_ones() == 1 => LShiftV(x, const { c.trailing_zeros() as i32 });
    rule div_to_mul:     DivV(x, splat(c)) if has_exact_inverse(c.into()) => MulV(x, const { 1.0 / c });
    rule div_negated:    DivV(NegV(x), NegV(y)) => DivV(x, y);
    rule fma_one:        FmaV(x, splat(1), y) => AddV(x, y);
    rule fma_minus_zero: FmaV(x, y, splat(-0.0)) => MulV(x, y);
    rule round_round:    Round(inner @ Round(_) { .. }) { .. } => inner;

    // Bits and masks
    rule and_self:      AndV(x, x) => x;
    rule and_zero:      AndV(_, splat(0)) => splat(0);
    rule and_ones:      AndV(x, splat(-1)) => x;
    rule and_own_not:   AndV(x, NotV(x)) => splat(0);
    rule and_absorbs:   AndV(x, OrV(x, _)) => x;
    rule and_again:     AndV(x, inner @ AndV(x, _)) => inner;
    rule and_nots:      AndV(NotV(x), NotV(y)) => NotV(OrV(x, y));
    rule and_constants: AndV<Int>(AndV(x, splat(a)), splat(b)) => AndV(x, const { a & b });
    rule or_self:       OrV(x, x) => x;
    rule or_zero:       OrV(x, splat(0)) => x;
    rule or_ones:       OrV(_, splat(-1)) => splat(-1);
    rule or_own_not:    OrV(x, NotV(x)) => splat(-1);
    rule or_absorbs:    OrV(x, AndV(x, _)) => x;
    rule or_again:      OrV(x, inner @ OrV(x, _)) => inner;
    rule or_nots:       OrV(NotV(x), NotV(y)) => NotV(AndV(x, y));
    rule or_constants:  OrV<Int>(OrV(x, splat(a)), splat(b)) => OrV(x, const { a | b });
    rule xor_self:      XorV(x, x) => splat(0);
    rule xor_zero:      XorV(x, splat(0)) => x;
    rule xor_ones:      XorV(x, splat(-1)) => NotV(x);
    rule xor_twice:     XorV(XorV(x, y), y) => x;
    rule xor_constants: XorV<Int>(XorV(x, splat(a)), splat(b)) => XorV(x, const { a ^ b });
    rule not_not:       NotV(NotV(x)) => x;

    // Shifts. Counts are masked one by one, so two of them cannot simply be added.
    rule left_by_zero:     LShiftV(x, const(n)) if masked(n, Elem::BITS) == 0 => x;
    rule right_by_zero:    RShiftV(x, const(n)) if masked(n, Elem::BITS) == 0 => x;
    rule unsigned_by_zero: URShiftV(x, const(n)) if masked(n, Elem::BITS) == 0 => x;
    rule left_twice:       LShiftV(LShiftV(x, const(a)), const(b))
        if masked(a, Elem::BITS) + masked(b, Elem::BITS) < Elem::BITS as i32
        => LShiftV(x, const { masked(a, Elem::BITS) + masked(b, Elem::BITS) });
    rule left_out:         LShiftV(LShiftV(_, const(a)), const(b))
        if masked(a, Elem::BITS) + masked(b, Elem::BITS) >= Elem::BITS as i32 => splat(0);
    rule right_twice:      RShiftV(RShiftV(x, const(a)), const(b))
        => RShiftV(x, const { (masked(a, Elem::BITS) + masked(b, Elem::BITS)).min(Elem::BITS as i32 - 1) });
    rule unsigned_twice:   URShiftV(URShiftV(x, const(a)), const(b))
        if masked(a, Elem::BITS) + masked(b, Elem::BITS) < Elem::BITS as i32
        => URShiftV(x, const { masked(a, Elem::BITS) + masked(b, Elem::BITS) });
    rule unsigned_out:     URShiftV(URShiftV(_, const(a)), const(b))
        if masked(a, Elem::BITS) + masked(b, Elem::BITS) >= Elem::BITS as i32 => splat(0);
    rule left_and_back:    URShiftV(LShiftV(x, const(n)), const(n))
        => AndV(x, const { Unsigned::MAX.wrapping_shr(n as u32) as Elem });
    rule right_and_back:   LShiftV(URShiftV(x, const(n)), const(n))
        => AndV(x, const { Unsigned::MAX.wrapping_shl(n as u32) as Elem });

    // Least and greatest
    rule min_self:      MinV(x, x) => x;
    rule max_self:      MaxV(x, x) => x;
    rule umin_self:     UMinV(x, x) => x;
    rule umax_self:     UMaxV(x, x) => x;
    rule umin_zero:     UMinV(_, splat(0)) => splat(0);
    rule umax_zero:     UMaxV(x, splat(0)) => x;
    rule min_absorbs:   MinV<Int>(x, MaxV(x, _)) => x;
    rule max_absorbs:   MaxV<Int>(x, MinV(x, _)) => x;
    rule min_constants: MinV<Int>(MinV(x, splat(a)), splat(b)) => MinV(x, const { a.min(b) });
    rule max_constants: MaxV<Int>(MaxV(x, splat(a)), splat(b)) => MaxV(x, const { a.max(b) });

    // Comparisons and blends
    rule compare_self:  VectorMaskCmp<Int>(x, x) { comparison } => const { comparison.holds(0, 0) };
    rule not_compare:   NotV<bool>(VectorMaskCmp<Int>(x, y) { comparison })
        => VectorMaskCmp(x, y) { comparison: comparison.negated() };
    rule blend_same:    VectorBlend(x, x, _) => x;
    rule blend_none:    VectorBlend(x, _, splat(false)) => x;
    rule blend_all:     VectorBlend(_, y, splat(true)) => y;
    rule blend_not:     VectorBlend(x, y, NotV(mask)) => VectorBlend(y, x, mask);
    rule blend_first:   VectorBlend(VectorBlend(x, _, mask), y, mask) => VectorBlend(x, y, mask);
    rule blend_second:  VectorBlend(x, VectorBlend(_, y, mask), mask) => VectorBlend(x, y, mask);
    rule blend_to_min:  VectorBlend<Int>(x, y, VectorMaskCmp(y, x) { comparison: Comparison::Lt | Comparison::Le }) => MinV(x, y);
    rule blend_to_max:  VectorBlend<Int>(x, y, VectorMaskCmp(x, y) { comparison: Comparison::Lt | Comparison::Le }) => MaxV(x, y);

    // Moving lanes
    rule extract_replicated: Extract(Replicate(scalar)) { .. } => scalar;
    rule extract_inserted:   Extract(VectorInsert(_, scalar) { index }) { index } => scalar;
    rule extract_other:      Extract(VectorInsert(x, _) { index: written }) { index } if index != written => Extract(x) { index };
    rule insert_extracted:   VectorInsert(x, Extract(x) { index }) { index } => x;
    rule insert_twice:       VectorInsert(VectorInsert(x, _) { index }, scalar) { index } => VectorInsert(x, scalar) { index };
    rule bits_and_back:      FromBits(ToBits(x)) => x;

    #[inexact] rule fuse_add:     AddV<Float>(MulV(a, b), c) => FmaV(a, b, c);
    #[inexact] rule fuse_sub:     SubV<Float>(MulV(a, b), c) => FmaV(a, b, NegV(c));
    #[inexact] rule fuse_from:    SubV<Float>(c, MulV(a, b)) => FmaV(NegV(a), b, c);
    #[inexact] rule add_any_zero: AddV<Float>(x, splat(0)) => x;
    #[inexact] rule div_constant: DivV(x, splat(c)) if (1.0 / c).is_normal() => MulV(x, const { 1.0 / c });
}
