//! Faults of identity that other compilers have shipped. `every_opcode` has the rest: any field left
//! out of any key, and keys that differ by route.

use std::process::Command;

use node_catalog::memory::{self, Access, Extension, Ordering};
use node_catalog::{Type, Value, shader, vector};
use test_tables::forms::{Graph, View};

use crate::support::{Outcome, aligned, memory_and_address, picture, with_params};

/// openjdk/jdk#15091
#[test]
fn loads_of_two_widths_with_one_result_type_are_two_nodes() -> Outcome {
    let mut g = memory::Graph::new();
    let (state, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, Type::I64)?);
    let mut load =
        |ty| g.ins().plain_load(state, address, Access::new(ty, 1), Extension::Sign, Type::I32);
    assert_ne!(load(Type::I8)?, load(Type::I16)?);
    Ok(())
}

/// llvm/llvm-project#219911
#[test]
fn an_extending_strided_load_is_found_again() -> Outcome {
    let mut g = memory::Graph::new();
    let (state, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, Type::I64)?);
    let (mask, length) = (g.ins().param(2, "boolx8".parse()?)?, g.ins().param(3, Type::I32)?);
    let (access, zero) = (Access::new(Type::I16X8, 2), Extension::Zero);
    let mut load = || {
        g.ins().vp_strided_load(
            state,
            address,
            mask,
            length,
            length,
            access,
            zero,
            false,
            Type::I32X8,
        )
    };
    assert_eq!(load()?, load()?);
    Ok(())
}

/// llvm/llvm-project#219911
#[test]
fn a_new_row_is_in_its_classes() -> Outcome {
    mod extended {
        node_catalog::catalog! {
            extends node_catalog::memory;
            op AtomicClear: Atomic;
        }
    }
    use extended::{Class, Opcode, class};

    let mut g = extended::Graph::new();
    let (state, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, Type::I64)?);
    let clear =
        g.ins().atomic_clear(state, address, Access::new(Type::I8, 1), Ordering::Release, 0)?;
    assert!(
        g.is::<class::Atomic>(clear)
            && g.is::<class::MemAccess>(clear)
            && g.is::<class::Mem>(clear)
    );
    assert!(!g.is::<class::LSBase>(clear) && g.is_pinned(clear));
    assert!(Opcode::AtomicClear.is_a(Class::Atomic) && Opcode::AtomicRmw.is_a(Class::Atomic));
    Ok(())
}

/// facebookincubator/velox#15884, pytorch/glow#3376
#[test]
fn floats_count_by_their_bits() -> Outcome {
    let mut g = Graph::new();
    let mut build = |value: f64| -> Outcome<_> {
        let (scalar, lanes) = (Value::from(value), Value::from([1.0, value]));
        Ok([g.ins().const_(scalar)?, g.ins().const_(lanes)?, g.ins().real(value)?])
    };
    for (a, b) in [(0.0, -0.0), (f64::NAN, f64::from_bits(f64::NAN.to_bits() ^ 1))] {
        let (first, second) = (build(a)?, build(b)?);
        assert_eq!((build(a)?, build(b)?), (first, second));
        assert!(first.iter().all(|id| !second.contains(id)));
    }
    Ok(())
}

/// llvm/llvm-project#97434
#[test]
fn a_plain_user_never_sees_a_flag() -> Outcome {
    const NO_WRAP: u8 = 1;
    for (first, second) in [(NO_WRAP, 0), (0, NO_WRAP)] {
        let (mut g, [a, b]) = with_params();
        let asked = g.ins().sub_i(a, b, first, 0)?;
        assert_eq!(g.ins().sub_i(a, b, second, 0)?, asked);
        assert!(matches!(g.view(asked), View::SubI { flags: 0, .. }));

        let (mut g, [a, b, c]) = with_params();
        let (kept, merged) = (g.ins().sub_i(a, b, first, 0)?, g.ins().sub_i(a, c, second, 0)?);
        assert_eq!(g.replace(c, b)?, [(merged, kept)]);
        assert!(matches!(g.view(kept), View::SubI { flags: 0, .. }));
    }
    Ok(())
}

/// JuliaSymbolics/Metatheory.jl#238
#[test]
fn a_changed_node_is_found_by_its_new_key_only() -> Outcome {
    let (mut g, [a, b, c]) = with_params();
    let f = g.ins().neg_i(a)?;
    g.replace(a, b)?;
    assert_eq!(g.ins().neg_i(b)?, f);
    g.set_operands(f, &[c])?;
    assert_eq!(g.ins().neg_i(c)?, f);
    assert_ne!(g.ins().neg_i(b)?, f);
    Ok(())
}

/// llvm/llvm-project#65765
#[test]
fn a_merge_goes_all_the_way_up() -> Outcome {
    let (mut g, [a, b]) = with_params();
    let (fa, fb) = (g.ins().neg_i(a)?, g.ins().neg_i(b)?);
    let (gfa, gfb) = (g.ins().add_i(fa, fa)?, g.ins().add_i(fb, fb)?);
    assert_eq!(g.replace(a, b)?, [(fa, fb), (gfa, gfb)]);
    assert_eq!(g.len(), 3);
    g.verify()
}

/// ocaml/ocaml#12713, dotnet/runtime#134194
#[test]
fn volatile_and_atomic_loads_are_neither_merged_nor_dropped() -> Outcome {
    for is_atomic in [false, true] {
        let mut g = memory::Graph::new();
        let state = g.ins().param(0, Type::MEMORY)?;
        let (here, there) = (g.ins().param(1, Type::I64)?, g.ins().param(2, Type::I64)?);
        let (ty, none) = (Type::I32X4, Extension::None);
        let access = Access { volatile: !is_atomic, ..Access::new(ty, 16) };
        let mut load = |address| match is_atomic {
            true => g.ins().atomic_load(state, address, access, Ordering::Monotonic, 0, none, ty),
            false => g.ins().plain_load(state, address, access, none, ty),
        };
        let loads = [load(here)?.0, load(here)?.0, load(there)?.0];
        assert_ne!(loads[0], loads[1]);
        assert_eq!(g.replace(there, here)?, []);

        let zero = g.ins().const_(Value::from([0; 4]))?;
        let product = g.ins().mul_vi(loads[0], zero)?;
        assert_eq!(g.rewrite(product, &vector::Simplify)?, zero);
        g.remove_dead(&[zero])?;
        assert!(loads.iter().all(|&load| g.contains(load) && g.resolve(load) == load));
        g.verify()?;
    }
    Ok(())
}

/// Builds and edits with keys of every sort, and describes the outcome in order.
fn a_busy_session(mut g: Graph) -> Outcome<String> {
    let (state, address) = memory_and_address(&mut g)?;
    let (mut values, mut log) = (vec![g.ins().param(0, Type::I32)?], String::new());
    for index in 1..200 {
        let leaf = g.ins().param(index % 50, Type::I32)?;
        let sum = g.ins().add_i(leaf, values[index as usize / 2])?;
        values.push(g.ins().sub_i(sum, leaf, index as u8, index)?);
        g.ins().label(format!("block{}", index % 9), &[], None)?;
        g.ins().store(state, address, sum, aligned(1 << (index % 4)))?;
    }
    for index in 1..40 {
        let leaf = g.ins().param(index + 3, Type::I32)?;
        let other = g.ins().param(index % 3, Type::I32)?;
        log += &format!("{:?} {:?}\n", g.replace(leaf, other)?, g.users(other).collect::<Vec<_>>());
    }
    g.verify()?;
    Ok(log + &picture(&g.compact()?.0) + &g.fingerprint(values[199])?.to_string())
}

/// llvm/llvm-project#77852
#[test]
fn another_process_gives_the_same_ids() -> Outcome {
    const IS_CHILD: &str = "NODE_CATALOG_TEST_CHILD";
    let session = a_busy_session(Graph::new())?;
    if std::env::var_os(IS_CHILD).is_some() {
        eprint!("{session}");
        return Ok(());
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["another_process_gives_the_same_ids", "--nocapture"]).env(IS_CHILD, "1");
    assert_eq!(String::from_utf8(child.output().unwrap().stderr).unwrap(), session);
    Ok(())
}

/// openjdk/jdk#18647
#[test]
fn nothing_changes_when_every_key_hashes_to_zero() -> Outcome {
    let mut colliding = Graph::new();
    colliding.collide_all_hashes();
    assert_eq!(a_busy_session(colliding)?, a_busy_session(Graph::new())?);
    Ok(())
}

/// KhronosGroup/SPIRV-Tools#1372, shader-slang/slang#11008
#[test]
fn look_alike_structs_and_arrays_are_distinct_types() -> Outcome {
    let mut g = shader::Graph::new();
    let int = g.ins().integer(32, false)?;
    assert_ne!(g.ins().struct_(&[int], "S")?, g.ins().struct_(&[int], "S")?);
    let four = g.ins().scalar_constant(4, int)?;
    let mut array = |stride| g.ins().array(int, four, stride);
    assert_ne!(array(8)?, array(16)?);
    assert_ne!(array(8)?, array(0)?);
    assert_eq!(array(8)?, array(8)?);
    Ok(())
}
