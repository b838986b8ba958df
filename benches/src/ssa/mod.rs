//! The life of a function in a scalar IR: building, simplifying, compacting, storing and loading.

mod by_hand;
mod table;
mod trace;

use node_catalog::storage::Stored;
use node_catalog::{Data, NodeId, Simplifier, Type};

use self::table::{Graph, Opcode, Peepholes};
use self::trace::{Request, trace};
use crate::interning::Interner;
use crate::measure::{at_least, header, race, row, timed};

#[inline(always)]
fn by_constructors(
    g: &mut Graph,
    request: &Request,
    ids: &[NodeId],
    list: &mut Vec<NodeId>,
) -> NodeId {
    let (id, ins) = (|at: u32| ids[at as usize], g.ins());
    let built = match *request {
        Request::Entry => ins.entry(),
        Request::Param(index) => ins.param(index, Type::I64),
        Request::Const(value) => ins.const_(value, Type::I64),
        Request::Binary(opcode, [a, b]) => match opcode {
            Opcode::Add => ins.add(id(a), id(b)),
            Opcode::Mul => ins.mul(id(a), id(b)),
            Opcode::Xor => ins.xor(id(a), id(b)),
            _ => ins.sub(id(a), id(b)),
        },
        Request::Less([a, b]) => ins.less(id(a), id(b)),
        Request::Select([condition, a, b]) => ins.select(id(condition), id(a), id(b)),
        Request::Load([memory, at], offset) => ins.load(id(memory), id(at), offset, Type::I64),
        Request::Store([memory, at, value], offset) => {
            ins.store(id(memory), id(at), id(value), offset)
        }
        Request::Call(ref all, callee) => {
            ins.call(id(all[0]), gather(&all[1..], ids, list), callee)
        }
        Request::Phi(ref all) => ins.phi(gather(all, ids, list)),
    };
    built.unwrap()
}

fn by_name(g: &mut Graph, request: &Request, ids: &[NodeId], list: &mut Vec<NodeId>) -> NodeId {
    let mut build = |opcode, operands: &[u32], attributes: &[(&str, Data)], types: &[Type]| {
        g.build_with(opcode, gather(operands, ids, list), attributes, types).unwrap()
    };
    let long = &[Type::I64];
    match *request {
        Request::Entry => build(Opcode::Entry, &[], &[], &[]),
        Request::Param(index) => build(Opcode::Param, &[], &[("index", index.into())], long),
        Request::Const(value) => build(Opcode::Const, &[], &[("value", value.into())], long),
        Request::Binary(opcode, all) => build(opcode, &all, &[], &[]),
        Request::Less(all) => build(Opcode::Less, &all, &[], &[]),
        Request::Select(all) => build(Opcode::Select, &all, &[], &[]),
        Request::Load(all, at) => build(Opcode::Load, &all, &[("offset", at.into())], long),
        Request::Store(all, at) => build(Opcode::Store, &all, &[("offset", at.into())], &[]),
        Request::Call(ref all, to) => build(Opcode::Call, all, &[("callee", to.into())], &[]),
        Request::Phi(ref all) => build(Opcode::Phi, all, &[], &[]),
    }
}

fn gather<'l>(positions: &[u32], ids: &[NodeId], list: &'l mut Vec<NodeId>) -> &'l [NodeId] {
    list.clear();
    list.extend(positions.iter().map(|&at| ids[at as usize]));
    list
}

/// Adds a trace's nodes to `g`.
fn build(
    mut g: Graph,
    trace: &[Request],
    ids: &mut Vec<NodeId>,
    mut add: impl FnMut(&mut Graph, &Request, &[NodeId], &mut Vec<NodeId>) -> NodeId,
) -> Graph {
    let list = &mut Vec::new();
    ids.clear();
    trace.iter().for_each(|request| ids.push(add(&mut g, request, ids, list)));
    g
}

/// A graph that has had an edit.
fn edited() -> Graph {
    let mut g = Graph::new();
    let [old, new] = [4, 0].map(|index| g.ins().param(index, Type::I64).unwrap());
    g.replace(old, new).unwrap();
    g
}

/// Gives each phi a placeholder for its second input, and replaces that by the next phi.
fn with_loops(trace: &[Request], ids: &mut Vec<NodeId>) -> Graph {
    let mut open = None;
    build(Graph::new(), trace, ids, |g, request, ids, list| {
        let Request::Phi(inputs) = request else { return by_constructors(g, request, ids, list) };
        let later = g.placeholder(Type::I64).unwrap();
        let phi = g.ins().phi(&[ids[inputs[0] as usize], later]).unwrap();
        if let Some(earlier) = open.replace(later) {
            g.replace(earlier, phi).unwrap();
        }
        phi
    })
}

/// Times `work` on a copy of each of `inputs`, and sums the sizes that it gives. Each copy is fresh in
/// the cache, as a function is between two passes.
fn each<T: Clone>(inputs: &[T], mut work: impl FnMut(T) -> usize) -> (f64, usize) {
    let (copying, ()) =
        timed(|| inputs.iter().for_each(|input| drop(std::hint::black_box(input.clone()))));
    let (time, size) = timed(|| inputs.iter().map(|input| work(input.clone())).sum());
    (time - copying, size)
}

pub fn run() {
    header("Nanoseconds for a request:", &["Work", "node-catalog", "By hand", "Speed"]);
    for size in [500, 20_000, 1_000_000] {
        let traces: Vec<_> =
            (0..(200_000 / size).max(1)).map(|seed| trace(size, seed as u64)).collect();
        let units = traces.iter().map(Vec::len).sum();
        let show = |work: &str, [ours, peer]: [f64; 2]| {
            row(format!("{work}, {size}"), &[ours, peer], at_least(peer / ours, 2.0))
        };
        building(&traces, units, show);
        passes(&traces, units, show);
        show("building with a `Simplifier`", simplifying(&traces, units));
    }
}

fn building(traces: &[Vec<Request>], units: usize, show: impl Fn(&str, [f64; 2])) {
    let [mut a, mut b, mut c] = Default::default();
    let numbers = &mut Vec::new();
    let all = |build: &mut dyn FnMut(&[Request]) -> usize| {
        timed(|| traces.iter().map(|trace| build(trace)).sum::<usize>())
    };
    let [constructors, after_edit, named, peer] = race(
        units,
        [
            &mut || all(&mut |trace| build(Graph::new(), trace, &mut a, by_constructors).len()),
            &mut || all(&mut |trace| build(edited(), trace, &mut b, by_constructors).len()),
            &mut || all(&mut |trace| build(Graph::new(), trace, &mut c, by_name).len()),
            &mut || all(&mut |trace| by_hand::build(trace, numbers, Interner::intern).len()),
        ],
    );
    show("constructors", [constructors, peer]);
    show("the same after an edit", [after_edit, peer]);
    show("`build_with`", [named, peer]);
    let ours = &mut || all(&mut |trace| with_loops(trace, &mut a).len());
    let peer = &mut || all(&mut |trace| by_hand::with_loops(trace, numbers).len());
    show("constructors, closing loops", race(units, [ours, peer]));
}

fn simplifying(traces: &[Vec<Request>], units: usize) -> [f64; 2] {
    let (ids, numbers) = (&mut Vec::new(), &mut Vec::new());
    let mut simplifier = Simplifier::new(&Peepholes).unwrap();
    let mut ours = |trace: &Vec<Request>| {
        let g = build(Graph::new(), trace, ids, |g, request, ids, list| {
            let id = by_constructors(g, request, ids, list);
            simplifier.simplify(g, id).unwrap()
        });
        g.len()
    };
    let mut peer = |trace: &Vec<Request>| by_hand::build(trace, numbers, by_hand::simplified).len();
    let all = |build: &mut dyn FnMut(&Vec<Request>) -> usize| {
        timed(|| traces.iter().map(build).sum::<usize>())
    };
    race(units, [&mut || all(&mut ours), &mut || all(&mut peer)])
}

fn passes(traces: &[Vec<Request>], units: usize, show: impl Fn(&str, [f64; 2])) {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for trace in traces {
        let (ids, numbers) = (&mut Vec::new(), &mut Vec::new());
        let mut g = build(Graph::new(), trace, ids, by_constructors);
        let root = ids[trace.len() - 1];
        g.remove_dead(&[root]).unwrap();
        let (g, map) = g.compact().unwrap();
        ours.push((g, map[root]));
        let graph = by_hand::build(trace, numbers, Interner::intern);
        theirs.push(by_hand::rebuild(graph, numbers[trace.len() - 1], Interner::intern));
    }

    let simplify = |(mut g, root): (Graph, NodeId)| {
        let root = g.rewrite(root, &Peepholes).unwrap();
        g.remove_dead(&[root]).unwrap();
        (g, root)
    };
    let simplify_by_hand = |(graph, root)| {
        let (graph, root) = by_hand::rebuild(graph, root, by_hand::simplified);
        by_hand::rebuild(graph, root, Interner::intern)
    };
    let rewrite = &mut || each(&ours, |it| simplify(it).0.len());
    let rewrite_by_hand = &mut || each(&theirs, |it| simplify_by_hand(it).0.len());
    show("`rewrite` and `remove_dead`", race(units, [rewrite, rewrite_by_hand]));

    let compacting = |ours: &[(Graph, NodeId)], theirs: &[(by_hand::Graph, u32)]| {
        let compact = &mut || each(ours, |(g, _)| g.compact().unwrap().0.len());
        let compact_by_hand = &mut || {
            each(theirs, |(graph, root)| by_hand::rebuild(graph, root, Interner::intern).0.len())
        };
        race(units, [compact, compact_by_hand])
    };
    show("`compact`", compacting(&ours, &theirs));
    let rewritten: Vec<_> = ours.iter().cloned().map(simplify).collect();
    let rewritten_by_hand: Vec<_> = theirs.iter().cloned().map(simplify_by_hand).collect();
    show("`compact` after rewriting", compacting(&rewritten, &rewritten_by_hand));

    let store =
        |(g, root): &(Graph, NodeId)| postcard::to_allocvec(&Stored::new(g, &[*root]).unwrap());
    let store_by_hand = |graph: &(by_hand::Graph, u32)| postcard::to_allocvec(graph);
    let (mut files, mut their_files) = (Vec::new(), Vec::new());
    let write = &mut || timed(|| files = ours.iter().map(|it| store(it).unwrap()).collect());
    let write_by_hand = &mut || {
        timed(|| their_files = theirs.iter().map(|it| store_by_hand(it).unwrap()).collect())
    };
    show("writing postcard", race(units, [write, write_by_hand]));

    let load = |file: &Vec<u8>| {
        postcard::from_bytes::<Stored>(file).unwrap().load::<Opcode>().unwrap().0.len()
    };
    let load_by_hand =
        |file: &Vec<u8>| postcard::from_bytes::<(by_hand::Graph, u32)>(file).unwrap().0.len();
    let read = &mut || timed(|| files.iter().map(load).sum::<usize>());
    let read_by_hand = &mut || timed(|| their_files.iter().map(load_by_hand).sum());
    show("reading postcard", race(units, [read, read_by_hand]));
}
