//! Evaluating users' tables, and what cannot be evaluated.

use node_catalog::{ErrorKind, Type, Value};
use test_tables::forms::{Graph, Opcode};

use crate::Outcome;

#[test]
fn every_form_of_operand_has_its_value() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I32)?);
    let (sum, carry) = g.ins().add_carry_i(x, y)?;
    let vector = g.ins().vector(&[x, y, sum, x], Type::I32X4)?;
    let mask = g.ins().const_(Value::from([true, false, true, false]))?;
    let roots = [
        sum,
        carry,
        g.ins().reversed_i(x, y)?,
        g.ins().select(carry, vector, vector)?,
        g.ins().sum(vector, &[vector, vector])?,
        g.ins().sum(y, &[])?,
        g.ins().masked(vector, Some(mask))?,
        g.ins().masked(vector, None)?,
        g.ins().four(x, y, x, y)?,
        g.ins().real(-0.0)?,
    ];
    let (max, min) = (i32::MAX, i32::MIN + 1);
    let expected: [Value; 10] = [
        min.into(),
        true.into(),
        (2 - max).into(),
        [max, 2, min, max].into(),
        [max - 2, 6, min + 2, max - 2].into(),
        2.into(),
        [max, 0, min, 0].into(),
        [max, 2, min, max].into(),
        max.into(),
        (-0.0).into(),
    ];
    assert_eq!(g.prepare(&roots)?.run(&[max.into(), 2.into()])?, expected);
    Ok(())
}

#[test]
fn failures_name_the_node() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I32)?);
    let quotient = g.ins().div_i(x, y)?;
    let socket = g.ins().socket(std::net::Ipv4Addr::LOCALHOST)?;
    let unknown = g.ins().add_i(x, socket)?;
    let short = g.ins().vector(&[x], Type::I32X4)?;
    let scalable = g.ins().param(0, "i32x4xN".parse()?)?;
    let hole = g.placeholder(Type::I32)?;

    let error = |root, inputs: &[Value]| g.eval(root, inputs).unwrap_err().to_string();
    let (one, zero) = (Value::from(1), Value::from(0));
    assert_eq!(error(quotient, &[one.clone(), zero]), "%2 (DivI) traps");
    assert_eq!(
        error(quotient, &[1.into()]),
        "cannot evaluate %1 (Param): input 1, of type i32, is missing: 1 given"
    );
    assert_eq!(
        error(x, &[1i64.into()]),
        "cannot evaluate %0 (Param): input 0: expected i32, found i64"
    );
    assert_eq!(
        error(unknown, &[]),
        "cannot evaluate %3 (Socket): its row has no meaning for these types"
    );
    assert_eq!(
        error(short, &[one]),
        "cannot evaluate %5 (Vector): its meaning does not give the lanes of i32x4"
    );
    assert_eq!(error(scalable, &[]), "cannot evaluate %6 (Param): the type i32x4xN has no values");
    assert_eq!(error(hole, &[]), "%7 is an unresolved placeholder");
    Ok(())
}

#[test]
fn a_long_cycle_is_an_error_and_not_a_hang() -> Outcome {
    let mut g = Graph::new();
    let start = g.placeholder(Type::I32)?;
    let end = (0..100).try_fold(start, |last, _| g.ins().neg_i(last))?;
    g.replace(start, end)?;
    assert!(matches!(g.eval(end, &[]).unwrap_err().kind(), ErrorKind::Cycle(_)));
    assert!(matches!(g.fold(end).unwrap_err().kind(), ErrorKind::Cycle(_)));
    Ok(())
}

#[test]
fn folding_leaves_alone_what_it_cannot_evaluate() -> Outcome {
    let mut g = Graph::new();
    let [zero, two, six] = [0, 2, 6].map(|number| g.ins().const_(Value::from(number)).unwrap());
    let (trap, three) = (g.ins().div_i(six, zero)?, g.ins().div_i(six, two)?);
    let (sum, carry) = g.ins().add_carry_i(three, three)?;
    let phi = g.ins().phi(sum, &[trap])?;
    let root = g.ins().select(carry, phi, trap)?;
    assert_eq!(g.fold(root)?, root);
    assert_eq!((g.opcode(trap), g.operands(phi)), (Opcode::DivI, &[six, trap][..]));
    assert_eq!(g.constant(carry).as_deref(), Some(&false.into()));
    g.verify()
}

#[test]
fn a_prepared_graph_runs_without_allocating() -> Outcome {
    let mut g = node_catalog::vector::Graph::new();
    let x = g.ins().param(0, Type::I16X32)?;
    let pairs = g.ins().multiply_add_pairs_s(x, x)?;
    let start = g.ins().extract_i(pairs, 0)?;
    let total = g.ins().add_reduction_vi(start, pairs)?;
    let mut evaluator = g.prepare(&[total, pairs])?;
    let counted = allocation_counter::measure(|| {
        for n in 0..100i16 {
            let results = evaluator.run(&[Value::from([n; 32])]).unwrap();
            assert_eq!(i32::try_from(&results[0]), Ok(34 * i32::from(n * n)));
        }
    });
    assert_eq!(counted.count_total, 0);
    Ok(())
}

#[test]
fn a_deep_chain_needs_no_stack() {
    let chain = || -> Outcome<Value> {
        let mut g = Graph::new();
        let one = g.ins().const_(Value::from(1))?;
        let root = (0..100_000).try_fold(one, |sum, _| g.ins().add_i(sum, one))?;
        let value = g.eval(root, &[])?;
        let folded = g.fold(root)?;
        assert_eq!(g.constant(folded).as_deref(), Some(&value));
        Ok(value)
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(chain).unwrap();
    assert_eq!(thread.join().unwrap(), Ok(100_001.into()));
}

#[test]
fn values_convert_and_print() -> Outcome {
    let value = Value::from([1.5f32, -0.0, f32::from_bits(0xffc0_0001), f32::INFINITY]);
    assert_eq!(value.to_string(), "f32x4 [1.5, -0.0, nan(0xffc00001), inf]");
    assert_eq!(Value::from([-1i8; 16]).to_string(), "i8x16 -1");
    assert_eq!(Vec::<u64>::try_from(Value::from([u64::MAX; 20]))?, [u64::MAX; 20]);
    assert_eq!(i32::try_from(&value).unwrap_err().to_string(), "f32x4 does not convert to `i32`");
    assert!(<[f32; 3]>::try_from(&value).is_err());
    assert_eq!(
        Value::from_bytes(Type::I32X4, &[0; 15]).unwrap_err().to_string(),
        "i32x4 takes 16 bytes, found 15"
    );
    assert!(Value::from_bytes(Type::BOOL, &[2]).is_err() && Value::zero(Type::MEMORY).is_err());
    Ok(())
}
