//! Each form of pattern and replacement. `rules!` adds a test for each rule.

use node_catalog::{Error, NodeId, Type, Value};

use crate::Outcome;

node_catalog::catalog! {
    lanes Int { B = i8, I = i32 }

    class Binary (a: num, b: num) -> num;

    op Param { index: u32 } -> given [input];
    op Const { value: Value } [constant];
    op Add<Int>: Binary { #[merge(and)] flags: u8 = 0 } [commutative] = a.wrapping_add(b);
    op Checked<Int>: Add [traps] = a.checked_add(b);
    op Xor for Int: Binary [commutative] = a ^ b;
    op Rotate<Int> (a: num) { by: u8 } -> num = a.rotate_left(by.into());
    op Sum for Int (first: num, rest: num*) -> num = rest.fold(first, Elem::wrapping_add);
    op Select (condition: bool, a: T, b: T) -> T = if condition { a } else { b };
    op Named (a: i32) { name: String } -> i32 = a;
    op Low for I (a: i64) -> i32 = a as i32;
    op Extend (a: i32) -> i64 = a.into();
    op Zero -> i32 = 0;
}

const SIGN: i8 = i8::MIN;

node_catalog::rules! {
    Forms for self;

    /// One member of a family, and a constant of the user's.
    rule add_sign: AddB(x, splat(SIGN)) => Xor(x, splat(SIGN));
    rule add_zero: Add(x, 0) => x;
    rule xor_self: Xor(x, x) => splat(0);
    rule rotate_none: Rotate(x) { by: 0 } => x;
    rule rotate_byte: Rotate<B>(x) { by: 8 | 16 } => x;
    rule rotate_twice: Rotate(Rotate(x) { by: first }) { by } => Rotate(x) { by: first.wrapping_add(by) };
    rule sum_one: Sum(x) => x;
    rule sum_two: Sum(x, y) => Add(x, y);
    rule sum_zero: Sum(x, y, splat(0)) => Sum(x, y);
    rule select_same: Select(_, x, x) => x;
    rule select_again: Select(c, inner @ Select(c, x, _), y) if graph.contains(inner) => Select(c, x, y);
    rule renamed: Named(Named(x, ..)) { name } => Named(x) { name };
    rule unnamed: Named(x) { name } if name.is_empty() => Named(x) { name: "anonymous" };
    rule low: Low(Extend(x)) => x;
}

/// Checks what `before` becomes, for an input of type `ty`.
#[track_caller]
fn rewrites(ty: Type, sides: impl Fn(&mut Graph, NodeId) -> Result<[NodeId; 2], Error>) -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().param(0, ty)?;
    let [before, after] = sides(&mut g, x)?;
    assert_eq!(g.rewrite(before, &Forms)?, after);
    Ok(())
}

#[test]
fn constants_match_in_either_order() -> Outcome {
    rewrites(Type::I8, |g, x| {
        let sign = g.ins().const_(Value::from(SIGN))?;
        Ok([g.ins().add_b(sign, x, 1)?, g.ins().xor(x, sign)?])
    })?;
    rewrites(Type::I32X4, |g, x| Ok([g.ins().xor(x, x)?, g.ins().const_(Value::from([0; 4]))?]))
}

#[test]
fn a_name_never_matches_a_child_op() -> Outcome {
    rewrites(Type::I32, |g, x| {
        let zero = g.ins().const_(Value::from(0))?;
        Ok([g.ins().checked_i(x, zero, 0)?; 2])
    })
}

#[test]
fn attributes_are_matched_bound_and_computed() -> Outcome {
    rewrites(Type::I8, |g, x| {
        let inner = g.ins().rotate_b(x, 3)?;
        Ok([g.ins().rotate_b(inner, 5)?, x])
    })?;
    rewrites(Type::I32, |g, x| {
        let inner = g.ins().named(x, "inner")?;
        Ok([g.ins().named(inner, "")?, g.ins().named(x, "anonymous")?])
    })
}

#[test]
fn variadic_operands_are_counted() -> Outcome {
    rewrites(Type::I32, |g, x| {
        let zero = g.ins().zero()?;
        Ok([g.ins().sum(x, &[x, zero])?, g.ins().add_i(x, x, 0)?])
    })?;
    rewrites(Type::I32, |g, x| Ok([g.ins().sum(x, &[x, x])?; 2]))
}

#[test]
fn ops_whose_types_show_no_lane_match() -> Outcome {
    rewrites(Type::MEMORY, |g, x| {
        let condition = g.ins().param(1, Type::BOOL)?;
        Ok([g.ins().select(condition, x, x)?, x])
    })?;
    rewrites(Type::I32, |g, x| {
        let wide = g.ins().extend(x)?;
        Ok([g.ins().low(wide)?, x])
    })
}
