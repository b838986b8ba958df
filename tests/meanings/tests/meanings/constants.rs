//! Each form of `constant` row is read, and is folded into.

use node_catalog::{Type, Value};

/// Folds `%k + %k`, and gives the line of the result.
macro_rules! folded {
    ($constant:literal, $($rows:tt)*) => {{
        mod table {
            #[allow(unused)]
            use {node_catalog::Value as Bits, std::primitive::i32 as Immediate};

            node_catalog::catalog! {
                $($rows)*
                op Add (a: i32, b: i32) -> i32 = a.wrapping_add(b);
            }
        }
        let text = concat!("%k = ", $constant, "\n%sum = Add %k, %k\nroots %sum");
        let node_catalog::text::Parsed { mut graph, roots, .. } = table::Graph::from_text(text).unwrap();
        assert_eq!(graph.eval(roots[0], &[]), Ok(Value::from(-4)));
        let root = graph.fold(roots[0]).unwrap();
        graph.remove_dead(&[root]).unwrap();
        graph.to_text(&[]).unwrap().replace("version 1\n%0 = ", "")
    }};
}

#[test]
fn the_spelling_of_the_type_makes_no_difference() {
    let line = folded!("K {n: -2}", op K { n: Immediate } -> i32 [constant];);
    assert_eq!(line, "K {n: -4}\n");
    let line = folded!("K {n: i32 -2}", op K { n: Bits, line: u8 = 7 } -> i32 [constant];);
    assert_eq!(line, "K {n: i32 -4, line: 7}\n");
}

#[test]
fn a_wider_integer_gives_its_low_bits() {
    let line = folded!("K {n: -2} -> i32", op K { n: i64 } -> given [constant];);
    assert_eq!(line, "K {n: -4} -> i32\n");
    let line = folded!("K {n: 0xfffffffe} -> i32", op K { n: u64 } -> given [constant];);
    assert_eq!(line, "K {n: 4294967292} -> i32\n");
}

#[test]
fn folding_builds_no_row_that_is_unique_or_computes_its_value() {
    let line = folded!("Doubled {n: -1}",
        op Special { n: i32 } -> i32 [constant, unique];
        op Doubled { n: i32 } -> i32 [constant] = n * 2;
        op Plain { n: i32 } -> i32 [constant] = n;
    );
    assert_eq!(line, "Plain {n: -4}\n");
}

#[test]
fn a_constant_is_a_splat_only_if_every_lane_is_equal() {
    assert_eq!(Value::from([-7i32; 4]).to_string(), "i32x4 -7");
    assert_eq!(Value::from([1i32, 2, 1, 2]).to_string(), "i32x4 [1, 2, 1, 2]");
    assert_eq!(Value::from([1i32, 1, 2, 2]).to_string(), "i32x4 [1, 1, 2, 2]");
    assert_eq!(Value::from([-1i64; 2]).to_string(), "i64x2 -1");
    assert_eq!(Value::from([3i16, 3, 0]).to_string(), "i16x3 [3, 3, 0]");
}

mod scalars {
    node_catalog::catalog! {
        op Const { value: i64 } -> given [constant];
        op Less (a: i32, b: i32) -> bool = a < b;
        op Select (test: bool, a: i32, b: i32) -> i32 = if test { a } else { b };
    }
}

#[test]
fn an_integer_holds_a_bool_as_its_low_bit() -> Result<(), node_catalog::Error> {
    let mut g = scalars::Graph::new();
    let [one, two] = [1, 2].map(|value| g.ins().const_(value, Type::I32).unwrap());
    let less = g.ins().less(one, two)?;
    let select = g.ins().select(less, two, one)?;
    assert_eq!(g.fold(select)?, two);
    assert_eq!(g.resolve(less), g.ins().const_(1, Type::BOOL)?);
    for (number, expected) in [(0, false), (1, true), (2, false), (-1, true)] {
        let id = g.ins().const_(number, Type::BOOL)?;
        assert_eq!(g.eval(id, &[])?, Value::from(expected));
    }
    Ok(())
}

#[test]
fn folding_passes_over_a_row_that_would_not_give_the_value_back() -> crate::Outcome {
    mod halves {
        node_catalog::catalog! {
            op Integer { value: i64 } -> given [constant];
            op Half { value: u16 } -> f16 [constant];
            op Neg (a: f16) -> f16 = a ^ 0x8000;
        }
    }
    let mut g = halves::Graph::new();
    let one = g.ins().half(0x3c00)?;
    let negated = g.ins().neg(one)?;
    assert_eq!((g.fold(negated)?, g.len()), (g.ins().half(0xbc00)?, 2));
    Ok(())
}
