//! Two tables that differ in one row.

use std::collections::HashSet;

use node_catalog::{Type, Value};

use crate::Outcome;

macro_rules! simd {
    ($module:ident { $($row:tt)* }) => {
        mod $module {
            node_catalog::catalog! {
                emit graph, node;
                lanes Float { F = f32, D = f64 }

                class Vector;
                op Param { index: u32 } -> given [input];
                op AddV<Float>: Vector (a: vec, b: vec) -> vec [commutative] = a + b;
                $($row)*
                op NegV<Float>: Vector (a: vec) -> vec = -a;
            }
        }
    };
}

simd!(before {});
simd!(after { op FmaV<Float>: Vector (a: vec, b: vec, c: vec) -> vec = a.mul_add(b, c); });

#[test]
fn the_row_adds_its_opcodes_to_the_enum_the_classes_and_the_parser() {
    use after::{Class, Opcode};
    let is_new = |opcode: &&Opcode| opcode.name().parse::<before::Opcode>().is_err();
    let added: Vec<Opcode> = Opcode::ALL.iter().filter(is_new).copied().collect();
    assert_eq!(added, [Opcode::FmaVF, Opcode::FmaVD]);
    for opcode in added {
        assert!(
            opcode.is_a(Class::Vector) && opcode.is_a(Class::FmaV) && !opcode.is_a(Class::AddV)
        );
        assert_eq!(opcode.name().parse().ok(), Some(opcode));
    }
    assert_eq!(Class::Vector.opcodes().len(), before::Class::Vector.opcodes().len() + 2);
    assert!(Opcode::NegVD.is_a(Class::NegV) && !Opcode::Param.is_a(Class::Vector));
}

#[test]
fn the_row_adds_constructors_hashing_and_evaluation() -> Outcome {
    let mut g = after::Graph::new();
    let (x, y) = (g.ins().param(0, Type::F64X2)?, g.ins().param(1, Type::F64X2)?);
    let fma = g.ins().fma_vd(x, x, y)?;
    assert_eq!(g.build(after::Opcode::FmaVD, &[x, x, y])?, fma);
    assert_ne!(g.ins().fma_vd(x, y, x)?, fma);
    assert!(g.ins().fma_vf(x, x, y).is_err() && g.is::<after::class::Vector>(fma));
    assert_eq!(g.eval(fma, &[[2.0, 3.0].into(), [1.0, 1.0].into()])?, Value::from([5.0, 10.0]));

    let (single, double) =
        (after::Node::FmaVF { a: 0, b: 1, c: 2 }, after::Node::FmaVD { a: 0, b: 1, c: 2 });
    assert_eq!(HashSet::from([single.clone(), double, single]).len(), 2);
    Ok(())
}
