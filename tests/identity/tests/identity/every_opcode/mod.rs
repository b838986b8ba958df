//! One walk over every opcode of a catalog, which knows only what the table says about it.
//!
//! It guesses requests until one passes the row's checks. That request must give one node by every
//! route, and a change to any one part of it must give another node, unless that part is merged.

mod guess;

use std::collections::BTreeMap;

use fastrand::Rng;
use node_catalog::table::OpcodeInfo;
use node_catalog::{Catalog, Graph, Lane, NodeId, Parts, Type, memory, shader, vector};

use self::guess::{Change, Stock};
use crate::operand::machine;
use crate::support::Outcome;

/// The typed constructor, which `Node::build` calls.
type Constructor<O> = fn(&mut Graph<O>, Parts) -> Outcome<NodeId>;

/// Nodes to use as operands, and types to give.
type Leaves<O> = (Graph<O>, Vec<Type>);

/// The built-in catalogs emit no `Node`, so these copies of them do.
mod memory_nodes {
    node_catalog::catalog! { extends node_catalog::memory; emit opcodes, graph, node; }
}

mod shader_nodes {
    node_catalog::catalog! { extends node_catalog::shader; emit opcodes, graph, node; }
}

struct Walk<O: Catalog> {
    /// Leaves to build on, for an opcode with this lane.
    leaves: fn(Lane) -> Outcome<Leaves<O>>,
    constructor: Option<Constructor<O>>,
    /// How many valid requests to try for each opcode, at least.
    samples: usize,
}

impl<O: Catalog> Walk<O> {
    /// Gives the parts that no valid request could change alone.
    fn run(&self) -> Outcome<Vec<String>> {
        let mut rigid = Vec::new();
        for opcode in O::TABLE.opcodes() {
            let changed = self.opcode(opcode)?;
            let unchanged = changed.into_iter().filter(|(_, was_changed)| !was_changed);
            rigid.extend(unchanged.map(|(place, _)| format!("{}.{place}", opcode.name())));
        }
        Ok(rigid)
    }

    fn opcode(&self, opcode: OpcodeInfo) -> Outcome<BTreeMap<String, bool>> {
        let mut rng = Rng::with_seed(1);
        let lane = opcode.lanes().iter().last().unwrap_or(Lane::I32);
        let (leaves, types) = (self.leaves)(lane)?;
        let stock = Stock::new(&leaves, types, opcode, lane);
        let (mut changed, mut scratch) = (BTreeMap::new(), leaves.clone());
        for sample in 0..self.samples + 30 {
            if sample >= self.samples && changed.values().all(|&was_changed| was_changed) {
                break;
            }
            let mut guesses = (0..50_000).map(|_| stock.request(&mut rng));
            let request = guesses.find(|request| scratch.build_parts(request).is_ok());
            let request = request.unwrap_or_else(|| panic!("found no valid {opcode}"));
            let mut g = leaves.clone();
            let id = self.by_every_route(&mut g, &request)?;
            for change in stock.changes(&request, &mut rng) {
                let is_valid = compare(g.clone(), id, &request, &change)?;
                *changed.entry(change.place).or_default() |= is_valid;
            }
        }
        Ok(changed)
    }

    fn by_every_route(&self, g: &mut Graph<O>, request: &Parts) -> Outcome<NodeId> {
        let id = g.build_parts(request)?;
        let read_back = g.parts(id).unwrap();
        let mut again = vec![g.build_parts(request)?, g.build_parts(&read_back)?];
        let attributes = request.opcode.attributes().iter().zip(&request.attributes);
        let attributes: Vec<_> =
            attributes.map(|(row, (_, data))| (row.name, data.clone())).collect();
        let opcode = O::ALL[request.opcode.index()];
        again.push(g.build_with(opcode, &request.operands, &attributes, &request.types)?);
        if attributes.is_empty() && request.types.is_empty() {
            again.push(g.build(opcode, &request.operands)?);
        }
        if let Some(constructor) = self.constructor {
            again.push(constructor(g, request.clone())?);
        }
        for other in again {
            assert_eq!(other == id, is_shared(request), "{request:?}");
            assert_eq!(g.fingerprint(other)?, g.fingerprint(id)?, "{request:?}");
        }
        g.verify().map(|()| id)
    }
}

fn is_shared(request: &Parts) -> bool {
    let is_volatile =
        request.attributes.iter().any(|(_, data)| data.to_string().contains("volatile: true"));
    request.opcode.is_shareable() && !is_volatile
}

/// Builds a changed request beside the original, which is `id`. Says whether the row allows it.
fn compare<O: Catalog>(
    mut g: Graph<O>,
    id: NodeId,
    request: &Parts,
    change: &Change,
) -> Outcome<bool> {
    let context = format!("{} of {request:?}", change.place);
    let Ok(other) = g.build_parts(&change.request) else { return Ok(false) };
    assert_eq!(other == id, is_shared(request) && !change.is_keyed, "{context}");
    if other != id {
        assert_ne!(g.fingerprint(other)?, g.fingerprint(id)?, "{context}");
    }

    // Editing the operand back is one more route to the original.
    let mut pairs = change.request.operands.iter().zip(&request.operands);
    if let Some((&changed, &original)) = pairs.find(|(changed, original)| changed != original) {
        let mut replaced = g.clone();
        replaced.replace(changed, original)?;
        g.set_operands(other, &request.operands)?;
        for g in [g, replaced] {
            assert_eq!(g.resolve(other) == g.resolve(id), is_shared(request), "{context}");
        }
    }
    Ok(true)
}

/// Parameters of every type that a row with `lane` can ask for.
fn parameters<O: Catalog + From<vector::Opcode>>(lane: Lane) -> Outcome<Leaves<O>> {
    let lanes = [Lane::Bool, Lane::I8, Lane::I16, Lane::I32, Lane::I64, Lane::F32, Lane::F64];
    let mut types = vec![Type::MEMORY, Type::I16, Type::I32, Type::I64, lane.into()];
    types.extend(lanes.map(|lane| Type::vector(lane, Stock::LANES).unwrap()));
    let mut g = vector::Graph::new();
    for index in 0..4 {
        types.iter().try_for_each(|&ty| g.ins().param(1000 + index, ty).map(drop))?;
    }
    types.push(Type::vector(lane, 2 * Stock::LANES).unwrap());
    Ok((Graph::import(&g)?.0, types))
}

fn types_and_constants<O: Catalog + From<shader::Opcode>>(_: Lane) -> Outcome<Leaves<O>> {
    let mut g = shader::Graph::new();
    let (int, float) = (g.ins().integer(32, false)?, g.ins().float(32)?);
    let double = g.ins().float(64)?;
    let mut types = vec![int, float, double];
    types.extend([g.ins().vector(int, 2)?, g.ins().vector(float, 2)?, g.ins().vector(double, 2)?]);
    types.extend([g.ins().struct_(&[int, int], "A")?, g.ins().struct_(&[int, int], "B")?]);
    for component in [int, float] {
        types.push(g.ins().image(component, shader::ImageShape::new(shader::Dimension::Cube))?);
    }
    let two = g.ins().scalar_constant(2, int)?;
    types.push(g.ins().array(int, two, 0)?);
    (101..105).try_for_each(|bits| g.ins().scalar_constant(bits, int).map(drop))?;
    let (copy, map) = Graph::import(&g)?;
    Ok((copy, types.into_iter().filter_map(|ty| map.get_type(ty)).collect()))
}

/// These accesses neither extend nor truncate, so their types can only change together.
const TIED_TO_THE_VALUE: [&str; 4] =
    ["VPGather.access.ty", "VPGather.given", "VPScatter.access.ty", "MaskedHistogram.access.ty"];

#[test]
fn the_vector_catalog() -> Outcome {
    let walk = Walk::<vector::Opcode> { leaves: parameters, constructor: None, samples: 1 };
    assert_eq!(walk.run()?, [""; 0]);
    Ok(())
}

#[test]
fn the_memory_catalog() -> Outcome {
    let walk = Walk::<memory::Opcode> { leaves: parameters, constructor: None, samples: 1 };
    assert_eq!(walk.run()?, TIED_TO_THE_VALUE);
    Ok(())
}

#[test]
fn the_constructors_of_the_vector_and_memory_catalogs() -> Outcome {
    let constructor: Constructor<_> = |g, parts| memory_nodes::Node::from_parts(parts)?.build(g);
    let walk = Walk { leaves: parameters, constructor: Some(constructor), samples: 1 };
    assert_eq!(walk.run()?, TIED_TO_THE_VALUE);
    Ok(())
}

#[test]
fn the_shader_catalog() -> Outcome {
    let walk =
        Walk::<shader::Opcode> { leaves: types_and_constants, constructor: None, samples: 3 };
    assert_eq!(walk.run()?, [""; 0]);
    let constructor: Constructor<_> = |g, parts| shader_nodes::Node::from_parts(parts)?.build(g);
    let walk = Walk { leaves: types_and_constants, constructor: Some(constructor), samples: 3 };
    assert_eq!(walk.run()?, [""; 0]);
    Ok(())
}

#[test]
fn machine_operands() -> Outcome {
    let leaves = |_| Ok((machine::Graph::new(), Vec::new()));
    let changed =
        Walk { leaves, constructor: None, samples: 200 }.opcode(machine::Opcode::Operand.info())?;
    assert!(changed.values().all(|&was_changed| was_changed));
    let kinds_with_flags = changed.keys().filter(|place| place.ends_with(".target_flags"));
    assert_eq!(kinds_with_flags.count(), 21);
    assert!(changed.contains_key("operand.Register.0.kill"));
    Ok(())
}
