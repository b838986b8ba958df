//! The third of three crates whose tables extend each other, and an extension of `vector`.

use node_catalog::{Lane, Type, Value, vector};
use test_reexported::{base, dialect};

use crate::Outcome;

mod target {
    node_catalog::catalog! {
        extends test_reexported::dialect;
        emit graph, node, visitor;

        lanes Real { F = f32 }
        lanes Every { Small, Int, Real }

        class Atomic: Mem (value: i32) -> (old: i32, chain: memory) [writes, cost = 20];
        type Shared: Pointer { space: u8 };

        op Add<Real>: Binary [commutative] = a + b;
        op Max for L: Binary = a.max(b);
        op Twice<Every>: Unary [syntax = "2*"] = a * 2 as Elem;
        op Exchange: Atomic;
        op Streaming: Load [unique];
        op Likely: Hint;
    }
}

node_catalog::rules! {
    TargetRules for target;

    include test_reexported::DialectRules;

    rule twice: Add<Real>(x, x) => Twice(x);
    rule neg_neg: Neg(Neg(x)) => x;
    #[unchecked]
    rule stream: Load(memory, address) { access } if access.offset > 64 => Streaming(memory, address) { access };
}

#[test]
fn opcodes_convert_up_and_down() {
    for &opcode in base::Opcode::ALL {
        let raised = target::Opcode::from(opcode);
        assert_eq!(
            (raised.name(), raised.cost(), raised.unit()),
            (opcode.name(), opcode.cost(), opcode.unit())
        );
        assert_eq!(raised, dialect::Opcode::from(opcode).into());
        assert_eq!(raised.try_into(), Ok(opcode));
    }
    for &opcode in target::Opcode::ALL {
        assert_eq!(dialect::Opcode::try_from(opcode).ok(), opcode.name().parse().ok());
        assert_eq!(base::Opcode::try_from(opcode).ok(), opcode.name().parse().ok());
    }
}

#[test]
fn classes_families_and_columns_grow() {
    use target::{Class, Opcode};
    assert_eq!(Class::Add.opcodes(), [Opcode::AddI, Opcode::AddL, Opcode::AddB, Opcode::AddF]);
    assert_eq!(Class::Add.opcode_for(Lane::F32), Some(Opcode::AddF));
    assert!(Opcode::Streaming.is_a(Class::Load) && Class::Atomic.is_a(Class::Mem));
    assert_eq!((Opcode::Store.cost(), Opcode::Exchange.cost()), (4, 20));
    assert_eq!(Opcode::Exchange.unit(), base::Unit::Port);
    assert_eq!([Opcode::AddI, Opcode::AddB, Opcode::TwiceF].map(Opcode::syntax), ["", "+", "2*"]);
    assert_eq!(Class::Mem.info().docs(), "An access to memory.");
}

#[test]
fn new_rows_keep_the_first_crates_attributes_and_functions() -> Outcome {
    let mut g = target::Graph::new();
    let pointer = g.ins().shared(Type::I32, 3)?;
    let (memory, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, pointer)?);
    let x = g.ins().param(2, Type::I32)?;
    let at = |offset| base::Access { offset };

    let (old, _) = g.ins().exchange(memory, address, x, at(8), 16)?;
    assert_eq!(g.ins().exchange(memory, address, x, at(8), 12)?.0, old);
    assert!(
        matches!(g.cast(old), Some(target::class::Mem { align: 4, access, .. }) if access.offset == 8)
    );
    assert!(g.ins().exchange(memory, address, x, at(3), 1).is_err());
    g.ins().store(memory, address, x, at(0), 1, dialect::Access::Ordered)?;

    let hint = g.ins().likely(address)?;
    assert_eq!(g.ty(hint), pointer);

    let load = g.ins().load(memory, address, at(128), 1, Type::I32)?;
    assert_eq!(g.rewrite(load, &TargetRules).map(|id| g.ty(id))?, Type::I32);
    Ok(g.verify()?)
}

#[test]
fn each_lane_has_the_meaning_from_its_own_crate() -> Outcome {
    for (a, b) in
        [(1i8.into(), 2i8.into()), (1.into(), 2.into()), (Value::from(1i64), Value::from(2i64))]
    {
        let mut g = target::Graph::new();
        let (x, y) = (g.ins().param(0, a.ty())?, g.ins().param(1, b.ty())?);
        let max = g.ins().max(x, y)?;
        assert_eq!(g.eval(max, &[a, b.clone()])?, b);
    }
    Ok(())
}

#[test]
fn rules_from_all_three_crates_work_together() -> Outcome {
    let mut g = target::Graph::new();
    let (x, zero) = (g.ins().param(0, Type::I32)?, g.ins().const_(Value::from(0))?);
    let (sum, negated) = (g.ins().add_i(zero, x)?, g.ins().neg_i(x)?);
    let twice_negated = g.ins().neg_i(negated)?;
    let max = g.ins().max(sum, twice_negated)?;
    let root = g.ins().sub_i(max, negated)?;
    assert_eq!(g.rewrite(root, &TargetRules)?, g.ins().add_i(x, x)?);
    Ok(TargetRules.check()?)
}

#[test]
fn a_rule_never_fires_on_a_lane_that_was_added_later() -> Outcome {
    let mut g = target::Graph::new();
    let x = g.ins().param(0, Type::I64)?;
    let same_bits_as_least_i32 = g.ins().const_(Value::from(0x8000_0000i64))?;
    let max = g.ins().max(x, same_bits_as_least_i32)?;
    assert_eq!(g.rewrite(max, &TargetRules)?, max);
    Ok(())
}

#[test]
fn a_graph_of_the_first_crate_can_be_imported() -> Outcome {
    let mut source = base::Graph::new();
    let pointer = source.ins().pointer(Type::I64)?;
    let (memory, address) = (source.ins().param(0, Type::MEMORY)?, source.ins().param(1, pointer)?);
    let load = source.ins().load(memory, address, base::Access { offset: 4 }, 8, Type::I64)?;
    let sum = source.ins().add_l(load, load)?;

    let (mut g, ids) = target::Graph::import(&source)?;
    assert_eq!((g.len(), g.opcode(ids[sum])), (source.len(), target::Opcode::AddL));
    assert_eq!(
        g.ins().load(ids[memory], ids[address], base::Access { offset: 4 }, 8, Type::I64)?,
        ids[load]
    );
    Ok(g.verify()?)
}

mod with_average {
    node_catalog::catalog! {
        extends node_catalog::vector;

        op FloorAverage<Int>: Binary [commutative] = (a & b) + ((a ^ b) >> 1);
        op CompareBits for Int: Compare = comparison.holds(a.count_ones(), b.count_ones());
    }

    node_catalog::rules! {
        pub Rules for self;

        include node_catalog::vector::Simplify;

        rule average_self: FloorAverage(x, x) => x;
    }
}

#[test]
fn the_vector_catalog_can_be_extended() -> Outcome {
    let mut source = vector::Graph::new();
    let x = source.ins().param(0, Type::I32X4)?;
    let and = source.ins().and_v(x, x)?;

    let (mut g, ids) = with_average::Graph::import(&source)?;
    let average = g.ins().floor_average_i(ids[and], ids[x])?;
    let mask = g.ins().compare_bits(average, average, vector::Comparison::Le)?;
    assert_eq!(g.eval(mask, &[Value::from([1, 2, 3, 4])])?, Value::from([true; 4]));
    assert_eq!(g.rewrite(average, &with_average::Rules)?, ids[x]);
    Ok(())
}

/// A glob import brings in the base's generated items, under the names of the new ones.
mod beside_a_glob {
    #[allow(unused_imports)]
    use node_catalog::vector::*;

    node_catalog::catalog! {
        extends node_catalog::vector;
        op Rounded<Float>: Unary { mode: Rounding };
    }

    #[test]
    fn the_new_items_win() {
        assert!(Opcode::RoundedF.is_a(Class::Vector) && Class::Rounded.is_a(Class::Unary));
    }
}
