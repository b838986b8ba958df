//! Evaluation, folding and the exact rules agree on the values of random graphs.

use std::collections::BTreeSet;

use fastrand::Rng;
use node_catalog::vector::{Comparison, Graph, Opcode, Rounding, Simplify};
use node_catalog::{Data, Lane, NodeId, Simplifier, Type, Value};

use crate::Outcome;

/// Mostly the few numbers that rules look for.
fn value(rng: &mut Rng, ty: Type) -> Outcome<Value> {
    let is_splat = rng.u8(..5) != 0;
    let mut lane = || {
        let number = rng
            .choice([0.0, -0.0, 1.0, -1.0, 2.0, 3.0, 4.0, 7.0, 16.0, 31.0, 0.5, 1e19, f64::NAN])
            .unwrap();
        match ty.lane().unwrap() {
            Lane::F32 => (number as f32).to_le_bytes().to_vec(),
            Lane::F64 => number.to_le_bytes().to_vec(),
            Lane::Bool => vec![rng.u8(..2)],
            other => (number as i64).to_le_bytes()[..other.bytes()].to_vec(),
        }
    };
    let lanes = ty.lanes() as usize;
    Value::from_bytes(
        ty,
        &if is_splat { lane().repeat(lanes) } else { (0..lanes).flat_map(|_| lane()).collect() },
    )
}

/// A small graph on one vector type, where operands repeat often enough for patterns to arise.
fn graph(rng: &mut Rng, ty: Type, opcodes: &[Opcode]) -> Outcome<(Graph, Vec<NodeId>)> {
    let mut g = Graph::new();
    let (lane, mask) = (Type::scalar(ty.lane().unwrap()), ty.with_lane(Lane::Bool).unwrap());
    let mut nodes = vec![g.ins().param(0, ty)?, g.ins().param(1, ty)?, g.ins().param(2, lane)?];
    let chosen = [(); 4].map(|()| opcodes[rng.usize(..opcodes.len())]);
    for _ in 0..120 {
        let opcode = chosen[rng.usize(..chosen.len())];
        let mut operands = Vec::new();
        for operand in opcode.info().operands() {
            let wanted = match operand.ty.to_string().as_str() {
                "lane" => lane,
                "mask" => mask,
                "i32" => Type::I32,
                _ => ty,
            };
            let recent =
                nodes.iter().rev().copied().filter(|&id| g.ty(id) == wanted).nth(rng.usize(..4));
            let constant = value(rng, wanted)?;
            operands.push(
                recent.filter(|_| rng.u8(..4) != 0).map_or_else(|| g.ins().const_(constant), Ok)?,
            );
        }
        let attribute = opcode.info().attributes().iter().map(|attribute| {
            let data: Data = match attribute.ty {
                "Comparison" => {
                    rng.choice([Comparison::Lt, Comparison::Ge, Comparison::Ne]).unwrap().into()
                }
                "Rounding" => rng.choice([Rounding::Up, Rounding::Nearest]).unwrap().into(),
                _ => rng.u32(..2).into(),
            };
            (attribute.name, data)
        });
        let given = &[ty][..usize::from(opcode.name().starts_with("Replicate"))];
        nodes.extend(g.build_with(opcode, &operands, &attribute.collect::<Vec<_>>(), given));
    }
    Ok((g, nodes))
}

/// A graph of some type, with all its nodes and that type.
fn any_graph(rng: &mut Rng) -> Outcome<(Graph, Vec<NodeId>, Type)> {
    const NAMES: [&str; 22] = [
        "AddV",
        "SubV",
        "MulV",
        "DivV",
        "NegV",
        "AbsV",
        "FmaV",
        "AndV",
        "OrV",
        "XorV",
        "NotV",
        "LShiftV",
        "RShiftV",
        "URShiftV",
        "MinV",
        "MaxV",
        "VectorMaskCmp",
        "VectorBlend",
        "VectorInsert",
        "Extract",
        "Replicate",
        "Round",
    ];
    let lane =
        rng.choice([Lane::I8, Lane::I16, Lane::I32, Lane::I64, Lane::F32, Lane::F64]).unwrap();
    let ty = Type::vector(lane, rng.choice([1, 2, 4, 5, 16]).unwrap()).unwrap();
    let is_named = |opcode: &Opcode| NAMES.iter().any(|name| opcode.name().starts_with(name));
    let opcodes = Opcode::ALL
        .iter()
        .copied()
        .filter(|opcode| is_named(opcode) && opcode.info().lanes().contains(lane));
    let (g, nodes) = graph(rng, ty, &opcodes.collect::<Vec<_>>())?;
    Ok((g, nodes, ty))
}

fn inputs(rng: &mut Rng, ty: Type) -> Outcome<[Value; 3]> {
    Ok([value(rng, ty)?, value(rng, ty)?, value(rng, Type::scalar(ty.lane().unwrap()))?])
}

/// A long program hands results from step to step, where folding has one node at a time.
#[test]
fn evaluation_gives_the_bits_that_folding_does() -> Outcome {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let (g, nodes, ty) = any_graph(&mut rng)?;
        let (inputs, mut folded) = (inputs(&mut rng, ty)?, g.clone());
        for (&param, input) in nodes.iter().zip(&inputs) {
            let constant = folded.ins().const_(input)?;
            folded.replace(param, constant)?;
        }
        for (&node, value) in nodes.iter().zip(g.prepare(&nodes)?.run(&inputs)?) {
            let constant = folded.fold(node)?;
            assert_eq!(folded.constant(constant).as_deref(), Some(value), "{node} of {g:#?}");
        }
    }
    Ok(())
}

#[test]
fn rewriting_never_changes_a_value_or_a_type() -> Outcome {
    let (mut rng, mut fired) = (Rng::with_seed(4), BTreeSet::new());
    for _ in 0..600 {
        let (before, roots, ty) = any_graph(&mut rng)?;
        let mut after = before.clone();
        let rewritten = after.rewrite_all(&roots, &Simplify)?;
        fired.extend(rewritten.fired.iter().map(|&(name, _)| name));
        after.verify()?;
        assert_eq!(after.clone().rewrite_all(&roots, &Simplify)?.fired, [], "a fixed point");

        let (mut old, mut new) = (before.prepare(&roots)?, after.prepare(&rewritten.roots)?);
        for _ in 0..4 {
            let inputs = inputs(&mut rng, ty)?;
            for (old, new) in old.run(&inputs)?.iter().zip(new.run(&inputs)?) {
                assert!(
                    old.eq_ignoring_nan_bits(new),
                    "{old} became {new} on {inputs:?} in {before:#?}"
                );
            }
        }
    }
    assert!(fired.len() >= 60, "only {} rules fired: {fired:?}", fired.len());
    Ok(())
}

#[test]
fn simplifying_each_node_in_turn_is_rewriting() -> Outcome {
    let (mut rng, mut simplifier) = (Rng::with_seed(6), Simplifier::new(&Simplify)?);
    for _ in 0..150 {
        let (mut g, roots, _) = any_graph(&mut rng)?;
        let mut at_once = g.clone();
        at_once.rewrite_all(&roots, &Simplify)?;
        for id in g.topological_order(&roots)? {
            simplifier.simplify(&mut g, id)?;
        }
        for root in roots {
            assert_eq!(g.fingerprint(root)?, at_once.fingerprint(root)?);
        }
    }
    Ok(())
}
