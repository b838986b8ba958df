//! The first things that a user does with a table.

use node_catalog::{Lane, NodeId, Type, Value};
use test_tables::Simplify;
use test_tables::simd::{Class, Graph, Opcode, View, class};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn a_tour() -> Outcome {
    assert_eq!("FmaVD".parse::<Opcode>()?, Opcode::FmaVD);
    assert_eq!(Opcode::FmaVD.name(), "FmaVD");
    const { assert!(Opcode::LShiftVB.is_a(Class::Shift)) };
    assert_eq!(Class::Shift.parent(), Some(Class::Vector));
    assert_eq!(Class::AddV.opcode_for(Lane::F32), Some(Opcode::AddVF));

    let f32x4: Type = "f32x4".parse()?;
    let mut g = Graph::new();
    let x: NodeId = g.ins().param(0, f32x4)?;
    let y = g.ins().param(1, f32x4)?;
    let product = g.ins().mul_vf(x, y)?;
    assert_eq!(product, g.ins().mul_vf(y, x)?);
    assert_eq!(product, g.build(Opcode::MulVF, &[x, y])?);
    assert!(g.ins().add_vi(x, y).is_err());
    assert_eq!((g.len(), g.opcode(product), g.ty(product)), (3, Opcode::MulVF, f32x4));

    assert!(g.is::<class::Vector>(product) && !g.is::<class::Shift>(product));
    assert!(matches!(g.cast(product), Some(class::Binary { a, b, .. }) if (a, b) == (x, y)));
    assert!(matches!(g.view(product), View::MulVF { a, b } if (a, b) == (x, y)));

    let twos = Value::from_bytes(f32x4, &[0, 0, 0, 0x40].repeat(4))?;
    let fours: Value = g.eval(product, &[twos.clone(), twos])?;
    assert_eq!(fours.as_bytes(), [0, 0, 0x80, 0x40].repeat(4));

    assert_eq!(g.replace(y, x)?, []);
    assert_eq!((g.resolve(y), g.operands(product)), (x, &[x, x][..]));
    assert_ne!(g.ins().param(1, f32x4)?, x, "a constructor builds what was asked for");
    Ok(g.verify()?)
}

#[test]
fn rules_fire() -> Outcome {
    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32X4)?;
    let four = g.ins().const_(Value::from([4; 4]))?;
    let eight = g.ins().add_vi(four, four)?;
    let product = g.ins().mul_vi(eight, x)?;
    let root = g.ins().and_v(product, product)?;
    let simpler = g.rewrite(root, &Simplify)?;
    let three = g.ins().const_(Value::from(3))?;
    assert_eq!(simpler, g.ins().l_shift_vi(x, three)?);

    let f = g.ins().param(1, Type::F64X2)?;
    let square = g.ins().mul_vd(f, f)?;
    let sum = g.ins().add_vd(f, square)?;
    assert_eq!(g.rewrite(sum, &Simplify)?, sum);
    assert_eq!(g.rewrite(sum, &Simplify.inexact())?, g.ins().fma_vd(f, f, f)?);
    Ok(g.verify()?)
}
