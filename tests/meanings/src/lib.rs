//! Rules and claims that the checker must refuse.

use node_catalog::vector::{self, Comparison};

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
    rule at_a_float: VectorMaskCmp<F>(x, splat(-0.1)) { comparison: Comparison::Le } => VectorMaskCmp(x, splat(-0.1)) { comparison: Comparison::Lt };
    rule at_a_computed: VectorMaskCmp<L>(x, splat(1 << 40)) { comparison: Comparison::Le } => VectorMaskCmp(x, splat(1 << 40)) { comparison: Comparison::Lt };
    rule one_float_in_many: MulV<F>(x, splat(c)) if c == 1.0 || c == 0.1 => x;
    rule equal_lengths_only: AddReductionV<I>(AddReductionV(s, splat(1)), splat(-1)) => s;
    rule sixteen_lanes_only: SignMask<B>(splat(-1)) => 65535;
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

/// Rows with optional and variadic operands.
pub mod open {
    node_catalog::catalog! {
        op Param { index: u32 } -> given [input];
        op Const { value: node_catalog::Value } [constant];
        op Max (a: i32, b: i32) -> i32 [commutative] = a.max(b);
        op Div (a: i32, b: i32) -> i32 [traps] = a.checked_div(b);
        op Clamp (x: i32, low: i32?, high: i32?) -> i32 = x.max(low.unwrap_or(i32::MIN)).min(high.unwrap_or(i32::MAX));
        op Sum (a: i32, b: i32, rest: i32*) -> i32 [commutative(a, b)] = rest.fold(a.wrapping_add(b), i32::wrapping_add);
        op MaskedSub (a: i32, b: i32, on: bool?) -> i32 = if on.unwrap_or(true) { a.wrapping_sub(b) } else { a };
        op Total for i32 (terms: vec*) -> vec = terms.fold(0, i32::wrapping_add);
        op Ones (of: mask) -> vec<f32> = f32::from(of);
    }

    node_catalog::rules! {
        pub Sound for self;

        rule only_low: Clamp(x, low) => Max(x, low);
        rule sub_zero: MaskedSub(x, 0, ..) => x;
        rule same_quotient: Max(Div(x, y), Div(x, y)) => Div(x, y);
        rule add: Sum(const(a), const(b)) if let Some(sum) = a.checked_add(b) => splat(const { sum });
    }

    node_catalog::rules! {
        pub Hasty for self;

        rule drops_rest: Sum(x, 0, ..) => x;
        rule drops_mask: MaskedSub(x, x, ..) => 0;
        rule drops_high: Clamp(x, low, ..) => Max(x, low);
        rule drops_inner: Max(Sum(x, 0, ..), x) => x;
    }
}

/// A claim that fails only where the mask is off.
pub mod masked_claim {
    node_catalog::catalog! {
        op Add for i32 (a: vec, b: vec, on: mask?) -> vec [commutative(a, b)] = if on.unwrap_or(true) { a.wrapping_add(b) } else { a };
    }
}

/// A claim that fails only with further operands, and on long vectors.
pub mod variadic_claim {
    fn is_long(node: &node_catalog::Candidate) -> Result<(), String> {
        (node.operand_type("a")?.lanes() >= 32).then_some(()).ok_or("too short".into())
    }

    node_catalog::catalog! {
        op Mix for i8 (a: vec, b: vec, rest: vec*) -> vec [commutative(a, b), check = is_long] = rest.fold(a ^ b, |all, x| all ^ x & a);
    }
}
