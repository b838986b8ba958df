//! Rules and claims that the checker must refuse.

use node_catalog::vector;

node_catalog::rules! {
    pub Wrong for vector;

    rule regroup_saturating: AddSaturateSigned<B>(AddSaturateSigned(x, y), z) => AddSaturateSigned(x, AddSaturateSigned(y, z));
    rule add_shift_counts: LShiftV<I>(LShiftV(x, const(a)), const(b)) => LShiftV(x, const { a.wrapping_add(b) });
    rule arithmetic_for_logical: URShiftV<B>(x, const(3)) => RShiftV(x, 3);
    rule float_add_zero: AddV<F>(x, splat(0)) => x;
    rule float_sub_self: SubV<D>(x, x) => splat(0);
    rule float_mul_zero: MulV<F>(_, splat(0)) => splat(0);
    rule float_regroup: AddV<F>(AddV(x, y), z) => AddV(x, AddV(y, z));
    rule exact_fuse: AddV<D>(MulV(a, b), c) => FmaV(a, b, c);
    rule any_reciprocal: DivV<F>(x, splat(c)) => MulV(x, const { 1.0 / c });
    rule magnitude_is_greatest: MaxV<L>(AbsV(x), splat(0)) => AbsV(x);
    rule shift_off_by_one: MulV<L>(x, splat(c)) if c.count_ones() == 1 => LShiftV(x, const { c.trailing_zeros() as i32 + (c > 1 << 40) as i32 });
    rule one_byte_in_many: AddV<B>(x, splat(c)) if c == 83 => AddV(x, splat(84));
    rule one_number_in_many: XorV<L>(x, splat(c)) if c == 123_456_789 => x;
    rule negate_float_compare: NotV<bool>(VectorMaskCmp<F>(x, y) { comparison }) => VectorMaskCmp(x, y) { comparison: comparison.negated() };
    rule any_lane_will_do: Extract<I>(VectorInsert(_, scalar) { .. }) { .. } => scalar;
    rule one_lane_only: AddReductionV<I>(scalar, Replicate(lane)) => AddReductionV(scalar, VectorInsert(splat(0), lane) { index: 0 });
    rule start_does_not_matter: AddReductionV<F>(const(-0.0), x) => AddReductionV(0.0, x);
    rule wrong_for_one_lane: LShiftV<Int>(x, const(32)) => x;
}

node_catalog::rules! {
    pub Untried for vector;

    rule never_passes: AddV<I>(x, splat(c)) if c / 2 == i32::MAX => x;
    rule no_meaning: AddV<I>(LoadVector(memory, address), splat(0)) => LoadVector(memory, address);
    rule vector_for_scalar: AddReductionV<I>(_, vector) => vector;
    #[inexact]
    rule inexact_and_mistyped: AddReductionV<F>(_, vector) => vector;
}

node_catalog::rules! {
    pub Effects for test_tables::forms;

    rule divide_by_one: Div(x, const(1)) => x;
    rule divide_self: Div(x, x) => const(1);
    rule add_a_trap: Sub(x, x) { .. } => Sub(Div(x, x), Div(x, x));
}

/// A table that claims too much.
pub mod boastful {
    node_catalog::catalog! {
        op Least for f32 (a: num, b: num) -> num [commutative] = if a < b { a } else { b };
    }
}
