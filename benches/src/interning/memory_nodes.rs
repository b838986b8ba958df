//! The `memory` catalog's loads and stores, with their attributes, checks and merged alignment.

use fastrand::Rng;
use node_catalog::memory::{Access, Extension, Graph};
use node_catalog::{Lane, NodeId, Type};

use super::IndexSet;
use crate::measure::{at_least, header, race, row, timed};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Load,
    Store,
    MaskedLoad,
    MaskedStore,
}

/// `memory` and `value` are positions of earlier requests' results; `address` is a parameter.
#[derive(Clone, Copy)]
struct Request {
    kind: Kind,
    memory: u32,
    address: u32,
    value: u32,
    access: Access,
}

/// The parameters: memory, a mask, a vector, then the addresses.
const PARAMETERS: u32 = 35;
const MASK: usize = 1;

/// Two loads to a store, a fifth of each masked. A quarter of the requests repeat a recent one with
/// another alignment.
fn trace(len: usize, seed: u64) -> Vec<Request> {
    let (mut rng, mut trace) = (Rng::with_seed(seed), Vec::<Request>::new());
    let (mut memory, mut value) = (0, 2);
    while trace.len() < len {
        let (align, position) = (1 << rng.u32(..5), PARAMETERS + trace.len() as u32);
        if !trace.is_empty() && rng.u8(..4) == 0 {
            let earlier = trace[trace.len() - 1 - rng.usize(..trace.len().min(256))];
            trace.push(Request { access: Access { align, ..earlier.access }, ..earlier });
            continue;
        }
        let (is_store, is_masked) = (rng.u8(..3) == 0, rng.u8(..5) == 0);
        let kind = [[Kind::Load, Kind::MaskedLoad], [Kind::Store, Kind::MaskedStore]]
            [usize::from(is_store)][usize::from(is_masked)];
        let access = Access {
            space: rng.u32(..2),
            non_temporal: rng.u8(..8) == 0,
            ..Access::new(Type::I32X4, align)
        };
        trace.push(Request { kind, memory, address: rng.u32(3..PARAMETERS), value, access });
        *(if is_store { &mut memory } else { &mut value }) = position;
    }
    trace
}

fn ours(trace: &[Request], ids: &mut Vec<NodeId>) -> usize {
    let mut g = Graph::new();
    let first = [Type::MEMORY, Type::vector(Lane::Bool, 4).unwrap(), Type::I32X4];
    let types = first.into_iter().chain(std::iter::repeat(Type::I64));
    ids.clear();
    ids.extend((0..PARAMETERS).zip(types).map(|(index, ty)| g.ins().param(index, ty).unwrap()));
    for &Request { kind, memory, address, value, access } in trace {
        let [memory, address, value] = [memory, address, value].map(|at| ids[at as usize]);
        let (ins, mask, exact) = (g.ins(), ids[MASK], Extension::None);
        ids.push(match kind {
            Kind::Load => ins.plain_load(memory, address, access, exact, access.ty).unwrap().0,
            Kind::Store => ins.plain_store(memory, address, value, access).unwrap(),
            Kind::MaskedLoad => {
                ins.masked_load(memory, address, mask, value, access, exact, false).unwrap().0
            }
            Kind::MaskedStore => {
                ins.masked_store(memory, address, mask, value, access, false).unwrap()
            }
        });
    }
    g.len()
}

/// The keyed fields of [`Access`].
#[derive(PartialEq, Eq, Hash)]
struct Keyed {
    ty: Type,
    space: u32,
    non_temporal: bool,
    dereferenceable: bool,
    invariant: bool,
    target_flags: u8,
}

#[derive(PartialEq, Eq, Hash)]
enum Hand {
    Param(u32),
    Load([u32; 2], Keyed, Extension, Type),
    Store([u32; 3], Keyed),
    MaskedLoad([u32; 4], Keyed, Extension, bool),
    MaskedStore([u32; 4], Keyed, bool),
}

/// It checks nothing, and keeps each node's alignment beside the set.
fn peer(trace: &[Request], ids: &mut Vec<u32>) -> usize {
    let (mut set, mut alignments) = (IndexSet::default(), Vec::new());
    let mut intern = |node, align: u32| {
        let (id, is_new) = set.insert_full(node);
        match is_new {
            true => alignments.push(align),
            false => alignments[id] = align.min(alignments[id]),
        }
        id as u32
    };
    ids.clear();
    ids.extend((0..PARAMETERS).map(|index| intern(Hand::Param(index), 1)));
    for &Request { kind, memory, address, value, access } in trace {
        let [memory, address, value] = [memory, address, value].map(|at| ids[at as usize]);
        let Access { ty, space, non_temporal, dereferenceable, invariant, target_flags, .. } =
            access;
        let keyed = Keyed { ty, space, non_temporal, dereferenceable, invariant, target_flags };
        let (masked, exact) = ([memory, address, ids[MASK], value], Extension::None);
        let node = match kind {
            Kind::Load => Hand::Load([memory, address], keyed, exact, ty),
            Kind::Store => Hand::Store([memory, address, value], keyed),
            Kind::MaskedLoad => Hand::MaskedLoad(masked, keyed, exact, false),
            Kind::MaskedStore => Hand::MaskedStore(masked, keyed, false),
        };
        ids.push(intern(node, access.align));
    }
    set.len()
}

pub fn run() {
    header("Nanoseconds for a request:", &["Requests", "node-catalog", "`IndexSet`", "Speed"]);
    for size in [500, 20_000, 1_000_000] {
        let traces: Vec<_> = (0..1_000_000 / size).map(|seed| trace(size, seed as u64)).collect();
        let (ids, numbers) = (&mut Vec::new(), &mut Vec::new());
        let times = race(
            1_000_000,
            [
                &mut || timed(|| traces.iter().map(|trace| ours(trace, ids)).sum::<usize>()),
                &mut || timed(|| traces.iter().map(|trace| peer(trace, numbers)).sum()),
            ],
        );
        row(size, &times, at_least(times[1] / times[0], 1.5));
    }
}
