//! A wrong request is an error that says what is wrong, and changes nothing.

use node_catalog::vector::{self, Opcode};
use node_catalog::{Error, NodeId, Type, Value};
use test_tables::forms::{self, Access};

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, Error>, message: &str) {
    assert_eq!(outcome.unwrap_err().to_string(), message);
}

#[test]
fn types_counts_and_ids() -> Result<(), Error> {
    let mut g = vector::Graph::new();
    let (long, short) = (g.ins().param(0, Type::F32X8)?, g.ins().param(1, Type::F32X4)?);
    let (ints, scalar) = (g.ins().param(2, Type::I32X4)?, g.ins().const_(Value::from(1.0f32))?);
    let odd = g.ins().param(3, "i16x3".parse()?)?;

    refused(g.ins().add_vi(short, ints), "AddVI: operand `a`: expected i32x4, found f32x4");
    refused(g.ins().add_vi(ints, short), "AddVI: operand `b`: expected i32x4, found f32x4");
    refused(g.ins().add_vf(short, long), "AddVF: operand `b`: expected f32x4, found f32x8");
    refused(g.ins().neg_vf(scalar), "NegVF: operand `a`: expected a vector of f32, found f32");
    refused(
        g.ins().min_v(scalar, scalar),
        "MinV: operand `a`: expected a vector of i8 or i16 or i32 or i64 or f32 or f64, found f32",
    );
    refused(g.ins().l_shift_vi(ints, scalar), "LShiftVI: operand `count`: expected i32, found f32");
    refused(
        g.ins().vector_blend(short, short, ints),
        "VectorBlend: operand `mask`: expected boolx4, found i32x4",
    );
    refused(
        g.ins().max_reduction_v(scalar, ints),
        "MaxReductionV: operand `vector`: expected a vector of f32, found i32x4",
    );
    refused(
        g.ins().replicate_f(scalar, Type::I32X4),
        "ReplicateF: given type: expected a vector of f32, found i32x4",
    );
    refused(g.ins().extract_f(short, 4), "ExtractF: attribute `index`: f32x4 has no lane 4");
    refused(
        g.ins().widen_low_s(odd),
        "WidenLowS: result `result`: expected the size of i16x3 in lanes twice as wide, found no such type for these operands",
    );
    refused(g.build(Opcode::FmaVF, &[short, short]), "FmaVF: expected 3 operands, found 2");
    refused(g.build(Opcode::NegVF, &[]), "NegVF: expected 1 operand, found 0");
    refused(g.build(Opcode::ReplicateF, &[scalar]), "ReplicateF: expected 1 given type, found 0");
    refused(g.build(Opcode::RoundF, &[short]), "RoundF: `mode` is missing");
    refused(
        g.build_with(Opcode::NegVF, &[short], &[("mode", 1.into())], &[]),
        "NegVF: there is no field `mode`",
    );
    refused(
        g.build_with(Opcode::ExtractF, &[short], &[("index", (-1).into())], &[]),
        "ExtractF: `index`: expected u32, found -1",
    );
    refused(
        g.ins().mul_vf(short, NodeId::from_index(99)),
        "MulVF: operand `b`: expected a live node, found %99, which is beyond the graph",
    );

    assert_eq!((g.len(), g.id_bound()), (5, 5));
    assert_eq!(size_of::<Error>(), size_of::<usize>());
    g.verify()
}

#[test]
fn kinds_groups_and_checks() -> Result<(), Error> {
    let mut g = forms::Graph::new();
    let (control, memory) = g.ins().start()?;
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I64)?);
    let (pointer, array) = (g.ins().pointer(Type::I32, 0)?, g.ins().array(Type::I32, x)?);
    let address = g.ins().alloca(pointer)?;
    let access = |align| Access { ty: Type::I32, align, volatile: false };
    let stored = g.ins().store(memory, address, x, access(4))?;
    let before = g.id_bound();

    refused(
        g.ins().alloca(array),
        "Alloca: given type: expected a type of kind Pointer, found Array %5",
    );
    refused(g.ins().peek(x), "Peek: operand `address`: expected a type of kind Pointer, found i32");
    refused(g.ins().phi(x, &[x, y]), "Phi: operand `rest[1]`: expected i32, found i64");
    refused(
        g.ins().store(control, address, x, access(4)),
        "Store: operand `memory`: expected memory, found control",
    );
    refused(
        g.build(forms::Opcode::Return, &[control, x, x, x]),
        "Return: expected 1 to 3 operands, found 4",
    );
    refused(g.build(forms::Opcode::Phi, &[]), "Phi: expected at least 1 operand, found 0");
    // The node exists, and the bad alignment would merge into it.
    refused(g.ins().store(memory, address, x, access(3)), "Store: 3 is not a power of two");

    assert_eq!(
        (g.id_bound(), g.attribute::<Access>(stored, "access").map(|access| access.align)),
        (before, Some(4))
    );
    g.verify()
}

#[test]
fn every_request_that_builds_passes_the_full_check() -> Result<(), Error> {
    // Constructors check by bit masks and `verify` by the rules, so this holds the two together.
    let mut g = vector::Graph::new();
    let types = [
        "i32", "f32", "bool", "i32x4", "i32x8", "f32x4", "i16x8", "boolx4", "boolx8", "f32x4xN",
        "memory",
    ];
    let params =
        types.iter().map(|ty| g.ins().param(0, ty.parse()?)).collect::<Result<Vec<_>, _>>()?;
    for &opcode in Opcode::ALL {
        for choice in 0..params.len().pow(opcode.arity().min as u32) {
            let digits = (0..opcode.arity().min)
                .map(|digit| choice / params.len().pow(digit as u32) % params.len());
            let _ = g.build(opcode, &digits.map(|index| params[index]).collect::<Vec<_>>());
        }
    }
    assert!(g.len() > 150, "{}", g.len());
    g.verify()
}
