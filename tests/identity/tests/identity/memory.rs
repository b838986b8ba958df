//! The memory catalog's tree, results and checks.

use node_catalog::memory::{Access, AtomicUpdate, Class, Extension, Graph, HistogramUpdate};
use node_catalog::memory::{IndexSign, Indexing, Opcode, Ordering, class};
use node_catalog::{NodeId, Type, vector};

use crate::support::{Outcome, refuses};

const WORD: Access = Access::new(Type::I32, 4);
const LANES: Access = Access::new(Type::I32X4, 4);

/// A state of memory, an address, an `i32`, a mask and a vector.
fn inputs() -> (Graph, [NodeId; 5]) {
    let mut g = Graph::new();
    let types = ["memory", "i64", "i32", "boolx4", "i32x4"];
    let ids =
        std::array::from_fn(|at| g.ins().param(at as u32, types[at].parse().unwrap()).unwrap());
    (g, ids)
}

#[test]
fn every_added_opcode_but_the_token_factor_is_an_access() {
    let added =
        Opcode::ALL.iter().filter(|opcode| opcode.name().parse::<vector::Opcode>().is_err());
    let others: Vec<_> = added.filter(|opcode| !opcode.is_a(Class::MemAccess)).collect();
    assert_eq!(others, [&Opcode::TokenFactor]);
    assert_eq!(Class::MemAccess.parent(), Some(Class::Mem));
    assert!(Opcode::IndexedLoad.is_a(Class::PlainLoad) && Opcode::IndexedLoad.is_a(Class::LSBase));
    assert!(Opcode::MaskedHistogram.is_a(Class::MaskedGatherScatter));
}

#[test]
fn alignment_merges_to_the_minimum_by_request_and_by_edit() -> Outcome {
    let (mut g, [memory, address, word, ..]) = inputs();
    let other = g.ins().param(9, Type::I64)?;
    let align = |g: &Graph, id| g.cast::<class::MemAccess>(id).unwrap().access.align;
    let store = g.ins().plain_store(memory, address, word, WORD)?;
    assert_eq!(g.ins().plain_store(memory, address, word, Access { align: 16, ..WORD })?, store);
    assert_eq!(align(&g, store), 4);
    g.ins().plain_store(memory, other, word, Access { align: 1, ..WORD })?;
    g.replace(other, address)?;
    assert_eq!(align(&g, store), 1);
    Ok(())
}

#[test]
fn results_are_the_value_then_the_address_then_the_chain() -> Outcome {
    let (mut g, [memory, address, word, mask, lanes]) = inputs();
    let (none, mode, order) = (Extension::None, Indexing::PostIncrement, Ordering::Acquire);
    let (load, ..) = g.ins().indexed_load(memory, address, word, WORD, none, mode, Type::I32)?;
    assert_eq!(g.result_types(load), [Type::I32, Type::I64, Type::MEMORY]);
    let (store, _) = g.ins().indexed_store(memory, address, word, word, WORD, mode)?;
    assert_eq!(g.result_types(store), [Type::I64, Type::MEMORY]);
    let (masked, ..) = g
        .ins()
        .indexed_masked_load(memory, address, mask, lanes, word, LANES, none, false, mode)?;
    assert_eq!(g.result_types(masked), [Type::I32X4, Type::I64, Type::MEMORY]);
    let (swap, ..) = g.ins().atomic_cmp_swap(memory, address, word, word, WORD, order, 0, order)?;
    assert_eq!(g.result_types(swap), [Type::I32, Type::BOOL, Type::MEMORY]);
    Ok(())
}

#[test]
fn scalable_vectors_are_loaded_under_scalable_masks() -> Outcome {
    let (mut g, [memory, address, length, fixed_mask, _]) = inputs();
    let (stored, ty): (Type, Type) = ("i8x4xN".parse()?, "i32x4xN".parse()?);
    let mask = g.ins().param(9, "boolx4xN".parse()?)?;
    let load = |g: &mut Graph, mask| {
        g.ins().vp_load(
            memory,
            address,
            mask,
            length,
            Access::new(stored, 1),
            Extension::Sign,
            false,
            ty,
        )
    };
    let (value, _) = load(&mut g, mask)?;
    assert_eq!(g.ty(value), ty);
    refuses(&mut g, "expected boolx4xN, found boolx4", |g| load(g, fixed_mask));
    Ok(())
}

#[test]
fn impossible_loads_and_stores_are_refused() {
    let (mut g, [memory, address, word, _, lanes]) = inputs();
    for (message, access, extension, ty) in [
        ("`None` cannot make i64 of i32", WORD, Extension::None, Type::I64),
        ("`Zero` cannot make i32 of i32", WORD, Extension::Zero, Type::I32),
        ("`Sign` cannot make i16 of i32", WORD, Extension::Sign, Type::I16),
        ("`Any` cannot make f64 of i32", WORD, Extension::Any, Type::F64),
        ("`Any` cannot make i64x2 of i32x4", LANES, Extension::Any, Type::I64X2),
        ("`Sign` cannot make f64 of f32", Access::new(Type::F32, 4), Extension::Sign, Type::F64),
        ("expected a power of two, found 0", Access::new(Type::I32, 0), Extension::None, Type::I32),
        ("expected a type of data", Access::new(Type::MEMORY, 1), Extension::None, Type::MEMORY),
    ] {
        refuses(&mut g, message, |g| g.ins().plain_load(memory, address, access, extension, ty));
    }
    let long = Access::new(Type::I64, 8);
    refuses(&mut g, "i32 cannot be stored as i64", |g| {
        g.ins().plain_store(memory, address, word, long)
    });
    refuses(&mut g, "the address: expected an integer", |g| {
        g.ins().plain_store(memory, lanes, word, WORD)
    });
    refuses(&mut g, "operand `offset`: expected an integer", |g| {
        g.ins().indexed_store(memory, address, word, lanes, WORD, Indexing::PreDecrement)
    });
}

#[test]
fn impossible_scatters_are_refused() {
    let (mut g, [memory, base, word, mask, lanes]) = inputs();
    let sign = IndexSign::Signed;
    for (message, indices, access, scale) in [
        ("an integer for each lane of the mask", word, LANES, 4),
        ("`scale`: expected a power of two, found 3", lanes, LANES, 3),
        ("`access`: expected i32x4, found i32", lanes, WORD, 4),
    ] {
        refuses(&mut g, message, |g| {
            g.ins().vp_scatter(memory, base, indices, mask, word, lanes, access, scale, sign)
        });
    }
    refuses(&mut g, "operand `increment`: expected an integer", |g| {
        g.ins().masked_histogram(
            memory,
            base,
            lanes,
            mask,
            lanes,
            LANES,
            4,
            sign,
            HistogramUpdate::Add,
        )
    });
}

#[test]
fn impossible_atomics_are_refused() {
    use Ordering::{Acquire, Release, Unordered};
    let (mut g, [memory, address, word, ..]) = inputs();
    refuses(&mut g, "`ordering` cannot be `Release`", |g| {
        g.ins().atomic_load(memory, address, WORD, Release, 0, Extension::None, Type::I32)
    });
    refuses(&mut g, "`ordering` cannot be `Acquire`", |g| {
        g.ins().atomic_store(memory, address, word, WORD, Acquire, 0)
    });
    for (message, ordering, update) in [
        ("cannot be `Unordered`", Unordered, AtomicUpdate::Add),
        ("expected floats", Acquire, AtomicUpdate::FAdd),
    ] {
        refuses(&mut g, message, |g| {
            g.ins().atomic_rmw(memory, address, word, WORD, ordering, 0, update)
        });
    }
    refuses(&mut g, "`failure` cannot be `Release`", |g| {
        g.ins().atomic_cmp_swap(memory, address, word, word, WORD, Release, 0, Release)
    });
}
