//! The shader catalog's sharing, queries and checks.

use node_catalog::shader::{Dimension, Graph, ImageShape, Opcode, ShaderTypes, StorageClass};
use node_catalog::{NodeId, Type};

use crate::support::{Outcome, refuses};

const BUFFER: StorageClass = StorageClass::PhysicalStorageBuffer;

struct Basics {
    int: Type,
    float: Type,
    vector: Type,
    three: NodeId,
}

fn basics() -> Outcome<(Graph, Basics)> {
    let mut g = Graph::new();
    let (int, float) = (g.ins().integer(32, true)?, g.ins().float(32)?);
    let (vector, three) = (g.ins().vector(float, 2)?, g.ins().scalar_constant(3, int)?);
    Ok((g, Basics { int, float, vector, three }))
}

#[test]
fn each_query_answers_for_each_kind() -> Outcome {
    let (mut g, Basics { int, float, vector, three }) = basics()?;
    let (matrix, default) = (g.ins().matrix(vector, 4)?, g.ins().spec_scalar(7, int)?);
    let (record, pair) =
        (g.ins().struct_(&[int, matrix, int], "")?, g.ins().result_struct(int, float)?);
    let cooperative = g.ins().cooperative_matrix(float, three, three, three)?;
    let image = g.ins().image(float, ImageShape::new(Dimension::Two))?;
    let pointer = g.ins().pointer(matrix, BUFFER)?;

    // The type, then its most basic type, its constituents and its contained type 1.
    let mut cases = vec![
        (vector, Some(float), Some(2), Some(float)),
        (matrix, Some(float), Some(4), Some(vector)),
        (cooperative, Some(cooperative), Some(1), Some(float)),
        (pointer, Some(float), Some(1), Some(matrix)),
        (record, Some(record), Some(3), Some(matrix)),
        (pair, Some(pair), Some(2), Some(float)),
        (g.ins().array(record, three, 0)?, Some(record), Some(3), Some(record)),
        (g.ins().array(pointer, default, 8)?, Some(float), Some(7), Some(pointer)),
        (g.ins().runtime_array(vector)?, Some(float), None, Some(vector)),
        (g.ins().forward_pointer(BUFFER)?, None, None, None),
        (Type::F32X4, None, None, None),
    ];
    cases.extend([g.ins().bool()?, int, float].map(|ty| (ty, Some(ty), Some(1), None)));
    let opaque = [
        g.ins().void()?,
        g.ins().sampler()?,
        g.ins().sampled_image(image)?,
        g.ins().function(int, &[int])?,
    ];
    cases.extend(opaque.into_iter().chain([image]).map(|ty| (ty, Some(ty), None, None)));
    for (ty, basic, count, contained) in cases {
        let found = (g.most_basic_type(ty), g.constituent_count(ty), g.contained_type(ty, 1));
        assert_eq!(found, (basic, count, contained), "{:?}", g.type_kind(ty));
        assert_eq!(g.pointee(ty), (ty == pointer).then_some(matrix));
    }
    assert_eq!((g.contained_type(record, 3), g.contained_type(pair, 2)), (None, None));
    Ok(())
}

#[test]
fn contains_type_looks_through_composites_but_not_pointers() -> Outcome {
    let (mut g, Basics { int, vector, three, .. }) = basics()?;
    let (array, pointer) = (g.ins().array(vector, three, 0)?, g.ins().pointer(int, BUFFER)?);
    let inner = g.ins().struct_(&[pointer, array], "")?;
    // A walk that forgot what it had seen would take 2^100 steps.
    let record = (0..100).try_fold(inner, |half, _| g.ins().struct_(&[half, half], ""))?;
    assert!(g.contains_type(record, Opcode::Float, Some(32)));
    assert!(
        g.contains_type(record, Opcode::Vector, None)
            && g.contains_type(record, Opcode::Pointer, None)
    );
    assert!(!g.contains_type(record, Opcode::Float, Some(16)));
    assert!(!g.contains_type(record, Opcode::Integer, None));
    Ok(())
}

#[test]
fn nothing_unshared_is_returned_to_a_later_request() -> Outcome {
    let (mut g, Basics { int, float, vector, .. }) = basics()?;
    let users = g.ins().struct_(&[int, int], "")?;
    assert_ne!(g.ins().result_struct(int, int)?, users);
    let (special, one) = (g.ins().spec_scalar(1, float)?, g.ins().scalar_constant(1, float)?);
    assert_ne!(special, one);
    let special = g.ins().spec_composite(&[one, one], vector)?;
    assert_ne!(g.ins().composite_constant(&[one, one], vector)?, special);

    let never_shared = Opcode::ALL.iter().filter(|opcode| !opcode.info().is_shareable());
    let names: Vec<_> = never_shared.map(|opcode| opcode.name()).collect();
    assert_eq!(names, ["ForwardPointer", "Struct", "RuntimeArray", "SpecScalar", "SpecComposite"]);
    Ok(())
}

#[test]
fn a_forward_pointer_becomes_the_pointer_that_is_already_there() -> Outcome {
    let (mut g, Basics { int, three, .. }) = basics()?;
    let (first, second) = (g.ins().forward_pointer(BUFFER)?, g.ins().forward_pointer(BUFFER)?);
    let (left, right) = (g.ins().array(first, three, 8)?, g.ins().array(second, three, 8)?);
    let tree = g.ins().struct_(&[int, left, right], "Tree")?;
    let pointer = g.resolve_forward_pointer(first, tree)?;
    assert_eq!(g.resolve_forward_pointer(second, tree)?, pointer);
    assert_eq!(g.contained_type(tree, 1), g.contained_type(tree, 2));
    assert_eq!(g.most_basic_type(right), Some(tree));
    refuses(&mut g, "not an unresolved forward pointer", |g| g.resolve_forward_pointer(first, int));

    let (copy, map) = g.compact()?;
    assert_eq!(copy.pointee(map.get_type(second).unwrap()), map.get_type(tree));
    copy.verify()
}

#[test]
fn a_pointer_to_itself_has_no_basic_type() -> Outcome {
    let mut g = Graph::new();
    let forward = g.ins().forward_pointer(BUFFER)?;
    let pointer = g.resolve_forward_pointer(forward, forward)?;
    assert_eq!((g.pointee(pointer), g.most_basic_type(pointer)), (Some(pointer), None));
    g.verify()
}

#[test]
fn the_queries_serve_an_extending_catalog() -> Outcome {
    mod module {
        node_catalog::catalog! {
            extends node_catalog::shader;
            type RayQuery;
            op Variable -> given [unique];
        }
    }
    let mut g = module::Graph::new();
    let (query, forward) = (g.ins().ray_query()?, g.ins().forward_pointer(BUFFER)?);
    let variable = g.ins().variable(forward)?;
    let record = g.ins().struct_(&[query, forward], "")?;
    g.resolve_forward_pointer(forward, record)?;
    assert_eq!(g.pointee(g.ty(variable)), Some(record));
    assert_eq!((g.contained_type(record, 0), g.type_kind(query)), (Some(query), None));
    g.verify()
}

#[test]
fn impossible_types_are_refused() -> Outcome {
    let (mut g, Basics { int, float, vector, .. }) = basics()?;
    let (void, integers) = (g.ins().void()?, g.ins().vector(int, 2)?);
    refuses(&mut g, "none of 8 bits", |g| g.ins().float(8));
    refuses(&mut g, "none of 0 bits", |g| g.ins().integer(0, true));
    refuses(&mut g, "expected at least 2, found 1", |g| g.ins().vector(float, 1));
    refuses(&mut g, "expected a scalar, found Vector", |g| g.ins().vector(vector, 2));
    refuses(&mut g, "expected a vector of floats", |g| g.ins().matrix(integers, 2));
    refuses(&mut g, "found the built-in i32", |g| g.ins().pointer(Type::I32, BUFFER));
    refuses(&mut g, "expected a type of data, found Void", |g| g.ins().struct_(&[int, void], ""));
    refuses(&mut g, "expected an image", |g| g.ins().sampled_image(float));
    for bits in [0, 0xffff_ffff] {
        let length = g.ins().scalar_constant(bits, int)?;
        refuses(&mut g, "expected at least 1", |g| g.ins().array(int, length, 0));
    }
    let real = g.ins().scalar_constant(1, float)?;
    refuses(&mut g, "expected a type of kind Integer", |g| g.ins().array(int, real, 0));
    Ok(())
}

#[test]
fn impossible_constants_are_refused() -> Outcome {
    let (mut g, Basics { int, float, vector, three }) = basics()?;
    let (one, special) = (g.ins().scalar_constant(1, float)?, g.ins().spec_scalar(1, float)?);
    let (boolean, endless) = (g.ins().bool()?, g.ins().runtime_array(float)?);
    refuses(&mut g, "does not fit in 32 bits", |g| g.ins().scalar_constant(1 << 32, int));
    refuses(&mut g, "does not fit in 1 bits", |g| g.ins().spec_scalar(2, boolean));
    refuses(&mut g, "expected a type of kind Scalar", |g| g.ins().scalar_constant(0, vector));
    refuses(&mut g, "expected 2 constituents, found 1", |g| {
        g.ins().composite_constant(&[one], vector)
    });
    refuses(&mut g, "constituent 1: expected the type", |g| {
        g.ins().composite_constant(&[one, three], vector)
    });
    refuses(&mut g, "use `SpecComposite`", |g| g.ins().composite_constant(&[one, special], vector));
    refuses(&mut g, "has no fixed length", |g| g.ins().composite_constant(&[one], endless));
    Ok(())
}
