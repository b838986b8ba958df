//! The six workloads.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::trace::ir::Graph;
use super::trace::{
    self, Request, Workload, by_constructor, by_egg, by_hand, by_opcode, by_push, replay,
};
use super::{IndexSet, Interner, MapAndVec};
use crate::heap::held;
use crate::measure::{at_least, at_most, geometric_mean, header, race, row, timed};

const WORKLOADS: [Workload; 6] = [
    Workload::shaped("small: 500", 500),
    Workload::shaped("medium: 20,000", 20_000),
    Workload::shaped("large: 1 million", 1_000_000),
    Workload::shaped("huge: 10 million", 10_000_000),
    Workload { scattered: true, ..Workload::shaped("scattered: 1 million", 1_000_000) },
    Workload { repeats: 90, ..Workload::shaped("repeats: 1 million", 1_000_000) },
];

/// An entrant that answers every trace, dropping each graph, and gives the number of nodes.
fn entrant<S: Default, Id>(
    traces: &[Vec<Request>],
    answer: impl Fn(&mut S, Request, &[Id]) -> Id + Copy,
    len: impl Fn(&S) -> usize,
) -> impl FnMut() -> (f64, usize) {
    let mut ids = Vec::with_capacity(traces[0].len());
    move || timed(|| traces.iter().map(|trace| len(&replay(trace, &mut ids, answer))).sum())
}

pub fn run() {
    header(
        "Nanoseconds for a request:",
        &[
            "Workload",
            "node-catalog",
            "`FxHashMap` + `Vec`",
            "`IndexSet`",
            "egg",
            "`Vec::push` alone",
            "Against the fastest",
        ],
    );
    let (mut ratios, mut against_egg) = (Vec::new(), Vec::new());
    for workload in WORKLOADS {
        let traces = workload.traces();
        let requests = traces.len() * workload.requests;
        let ours = &mut entrant(&traces, by_constructor, |g| g.len());
        let map = &mut entrant(&traces, by_hand, MapAndVec::len);
        let set = &mut entrant(&traces, by_hand, IndexSet::len);
        let times = if workload.requests <= 1_000_000 {
            race(requests, [ours, map, set, &mut entrant(&traces, by_egg, Interner::len)])
        } else {
            let [ours, map, set] = race(requests, [ours, map, set]);
            [ours, map, set, f64::NAN]
        };
        let ratio = times[1].min(times[2]).min(times[3]) / times[0];
        let floor = race(requests, [&mut entrant(&traces, by_push, Vec::len)]);
        let verdict = at_least(ratio, if ratios.len() < 4 { 2.0 } else { 1.0 });
        row(workload.name, &[&times[..], &floor].concat(), verdict);
        ratios.push(ratio);
        against_egg.extend(Some(times[3] / times[0]).filter(|ratio| !ratio.is_nan()));
    }
    let (fastest, egg) =
        (at_least(geometric_mean(&ratios), 2.5), at_least(geometric_mean(&against_egg), 10.0));
    println!("\nGeometric mean: {fastest} against the fastest peer, {egg} against egg.");
}

pub fn interfaces() {
    header(
        "Nanoseconds for a request:",
        &[
            "Workload",
            "Constructors",
            "`Node::build`",
            "`build`",
            "`build` and `build_with`",
            "`IndexSet`",
            "The slowest of the four",
        ],
    );
    for workload in &WORKLOADS[..3] {
        let traces = workload.traces();
        let by_node =
            |g: &mut Graph, request, ids: &[_]| trace::owned(request, ids).build(g).unwrap();
        let times = race(
            traces.len() * workload.requests,
            [
                &mut entrant(&traces, by_constructor, |g| g.len()),
                &mut entrant(&traces, by_node, |g| g.len()),
                &mut entrant(&traces, by_opcode::<false>, |g| g.len()),
                &mut entrant(&traces, by_opcode::<true>, |g| g.len()),
                &mut entrant(&traces, by_hand, IndexSet::len),
            ],
        );
        let slowest = times[..4].iter().copied().fold(0.0, f64::max);
        row(workload.name, &times, at_least(times[4] / slowest, 2.0));
    }
}

/// `Node<Id>` against a derive on an enum with the same fields, whose operands are already in order.
pub fn hashing() {
    fn hash_all<N: Hash>(nodes: &[N]) -> (f64, ()) {
        (timed(|| nodes.iter().fold(0, |all, node| all ^ FxBuildHasher.hash_one(node))).0, ())
    }

    /// Each node with a copy of itself, as on a hit, and with its neighbour.
    fn compare_all<N: PartialEq>(nodes: &[N], copies: &[N]) -> (f64, usize) {
        let equal = |others: &[N]| nodes.iter().zip(others).filter(|(a, b)| a == b).count();
        timed(|| equal(copies) + equal(&copies[1..]))
    }

    let requests = Workload::shaped("", 50_000).trace(0);
    let mut ids = Vec::new();
    replay::<IndexSet<_>, _>(&requests, &mut ids, by_hand);
    let ours: Vec<_> = requests.iter().map(|&request| trace::owned(request, &ids)).collect();
    let derived: Vec<_> =
        requests.iter().map(|&request| trace::hand(request, &ids, trace::splat)).collect();
    let (our_copies, derived_copies) = (ours.clone(), derived.clone());

    header("Nanoseconds for a node:", &["Work", "`Node<Id>`", "Derived", "Speed"]);
    let times = race(ours.len(), [&mut || hash_all(&ours), &mut || hash_all(&derived)]);
    row("hashing", &times, at_least(times[1] / times[0], 1.0));
    let times = race(
        2 * ours.len(),
        [&mut || compare_all(&ours, &our_copies), &mut || compare_all(&derived, &derived_copies)],
    );
    row("comparing", &times, at_least(times[1] / times[0], 1.0));
}

pub fn memory() {
    header(
        "Bytes for a plain node, spare capacity included but for the first column:",
        &[
            "Workload",
            "node-catalog, no spare",
            "node-catalog",
            "`FxHashMap` + `Vec`",
            "`IndexSet`",
            "egg",
            "Of egg's",
        ],
    );
    for workload in [WORKLOADS[1], WORKLOADS[2], WORKLOADS[4]] {
        let mut trace = workload.trace(0);
        for request in trace.iter_mut().filter(|request| request.0 == trace::ir::Opcode::Const) {
            *request = Request(trace::ir::Opcode::Param, [request.1[0] % 16, 0, 0]);
        }
        let (nodes, numbers) =
            (&mut Vec::with_capacity(trace.len()), &mut Vec::with_capacity(trace.len()));
        let (ours, graph) = held(|| replay(&trace, nodes, by_constructor));
        // A clone's vectors have no spare capacity. Its hash table keeps what it has.
        let bytes = [
            held(|| graph.clone()).0,
            ours,
            held(|| replay::<MapAndVec<_>, _>(&trace, numbers, by_hand)).0,
            held(|| replay::<IndexSet<_>, _>(&trace, numbers, by_hand)).0,
            held(|| replay(&trace, numbers, by_egg)).0,
        ];
        let each = bytes.map(|bytes| bytes as f64 / graph.len() as f64);
        row(workload.name, &each, at_most(each[1] / each[4], 0.25));
    }
}
