//! Edits must cost what they touch, and memory must stay level under load.

mod by_hand;

use fastrand::Rng;
use node_catalog::{NodeId, Type};

use self::by_hand::Editable;
use crate::heap;
use crate::interning::Interner;
use crate::interning::trace::ir::{Graph, Opcode};
use crate::interning::trace::{Request, Workload, by_constructor, by_hand, replay, splat};
use crate::measure::{at_most, header, race, row, timed};

mod wide {
    node_catalog::catalog! {
        op Param { index: u32 } -> i32;
        op List (items: i32*) -> i32;
    }
}

/// `work` gives the time for `size` units of it.
fn growth(name: &str, size: usize, work: impl Fn(usize) -> f64) {
    let [[tenth], [whole]] = [size / 10, size].map(|size| race(size, [&mut || (work(size), ())]));
    row(name, &[tenth, whole], at_most(whole / tenth, 2.0));
}

fn trace_of(nodes: usize) -> Vec<Request> {
    Workload { repeats: 0, ..Workload::shaped("", nodes) }.trace(1)
}

fn graph_of(nodes: usize) -> (Graph, Vec<NodeId>) {
    let g: Graph = replay(&trace_of(nodes), &mut Vec::new(), by_constructor);
    let ids = g.nodes().collect();
    (g, ids)
}

/// Our time and the peer's for each of `size` replacements among ten times as many nodes. With several
/// `graphs`, each gets every replacement, and they take turns.
fn replacements(size: usize, in_order: bool, graphs: usize) -> [f64; 2] {
    let ((g, ids), mut rng) = (graph_of(10 * size), Rng::with_seed(2));
    let peer: Editable = replay(&trace_of(10 * size), &mut Vec::new(), by_hand);
    let olds = (0..size).map(|_| rng.usize(100..ids.len()));
    let mut edits: Vec<_> = olds.map(|old| (ids[old], ids[old - 1 - old % 50])).collect();
    if in_order {
        edits.sort();
    }
    // After earlier replacements, a few would make a cycle.
    let mut trial = g.clone();
    edits.retain(|&(old, new)| trial.replace(old, new).is_ok());
    assert!(edits.len() > size * 99 / 100);
    drop(trial);

    let ours = &mut || {
        let mut graphs = vec![g.clone(); graphs];
        timed(|| {
            for &(old, new) in &edits {
                graphs.iter_mut().for_each(|g| _ = g.replace(old, new).unwrap());
            }
            graphs[0].len()
        })
    };
    let by_hand = &mut || {
        let mut peers = vec![peer.clone(); graphs];
        timed(|| {
            peers.iter_mut().for_each(Editable::list_users);
            for (old, new) in
                edits.iter().map(|(old, new)| (old.index() as u32, new.index() as u32))
            {
                peers.iter_mut().for_each(|peer| peer.replace(old, new));
            }
            peers[0].len()
        })
    };
    race(edits.len() * graphs, [ours, by_hand])
}

pub fn run() {
    header(
        "Nanoseconds for a replacement, use lists included:",
        &["Replacements", "node-catalog", "By hand", "Our growth", "Its growth", "Speed"],
    );
    let mut verdicts = Vec::new();
    for (order, sizes) in
        [("in order", &[10_000, 100_000][..]), ("at random", &[10_000, 100_000, 1_000_000])]
    {
        let mut last = [f64::NAN; 2];
        for &size in sizes {
            let [ours, peer] = replacements(size, order == "in order", 1);
            let figures = [ours, peer, ours / last[0], peer / last[1]];
            row(format!("{size} {order}"), &figures, format!("{:.2}×", peer / ours));
            if size == 100_000 {
                verdicts.push(format!("{} {order}", at_most(ours / last[0], 2.0)));
            }
            last = [ours, peer];
        }
    }
    // As much memory as at full size, which leaves only the size of each graph to differ.
    let [ours, peer] = replacements(10_000, false, 10);
    let figures = [ours, peer, f64::NAN, f64::NAN];
    row("10000 at random in each of ten graphs", &figures, format!("{:.2}×", peer / ours));
    println!("\nOur growth from 10,000 to 100,000: {}.", verdicts.join(", "));

    header(
        "Nanoseconds for each, use lists included:",
        &["Work", "At a tenth", "At full size", "Growth"],
    );
    growth("a million users of one replaced operand", 1_000_000, |size| {
        let mut g = Graph::new();
        let [old, new] = [0, 1].map(|index| g.ins().param(index, Type::F32X4).unwrap());
        (0..size).fold(new, |last, _| g.ins().sub_f(last, old).unwrap());
        timed(|| g.replace(old, new).unwrap()).0
    });
    growth("a million nodes that merge, one after another", 1_000_000, |size| {
        let mut g = Graph::new();
        let starts = [0, 1].map(|index| g.ins().param(index, Type::F32X4).unwrap());
        starts
            .iter()
            .for_each(|&start| _ = (0..size).fold(start, |last, _| g.ins().neg_f(last).unwrap()));
        timed(|| assert_eq!(g.replace(starts[1], starts[0]).unwrap().len(), size)).0
    });
    growth("a million operands of one node, replaced in turn", 1_000_000, |size| {
        let mut g = wide::Graph::new();
        let ids: Vec<_> = (0..2 * size as u32).map(|index| g.ins().param(index).unwrap()).collect();
        let (old, new) = ids.split_at(size);
        g.ins().list(old).unwrap();
        timed(|| old.iter().zip(new).for_each(|(&old, &new)| _ = g.replace(old, new).unwrap())).0
    });
    growth("copying out each of a million nodes, ten at a time", 1_000_000, |size| {
        let mut g = Graph::new();
        let mut chain = |index| {
            let start = g.ins().param(index, Type::F32X4).unwrap();
            (1..10).fold(start, |last, _| g.ins().neg_f(last).unwrap())
        };
        let roots: Vec<_> = (0..size as u32 / 10).map(&mut chain).collect();
        let mut part = Graph::new();
        let copy = |root| {
            part.clear();
            part.copy_from(&g, &[root], &[]).unwrap();
        };
        timed(|| roots.into_iter().for_each(copy)).0
    });
    let whole_graph = |name, work: fn(&mut Graph, &[NodeId])| {
        growth(name, 1_000_000, |size| {
            let (mut g, ids) = graph_of(size);
            timed(|| work(&mut g, &ids)).0
        });
    };
    whole_graph("ordering a million nodes", |g, ids| _ = g.topological_order(ids).unwrap());
    whole_graph("verifying them", |g, _| g.verify().unwrap());
    whole_graph("compacting them", |g, _| _ = g.compact().unwrap());
    whole_graph("removing them", |g, _| _ = g.remove_dead(&[]).unwrap());
}

/// Builds, edits and removes at random, and compacts after every million operations.
pub fn load() {
    let (mut g, mut rng) = (Graph::new(), Rng::with_seed(3));
    let mut held: Vec<NodeId> = Vec::new();
    let base = heap::in_use();
    header(
        "A hundred million operations:",
        &["Millions", "Peak, MB", "Most after a compaction, MB", "Nanoseconds for each"],
    );
    let (mut peak, mut kept, mut time, mut round) = (0, 0, 0.0, 0);
    for million in 1..=100 {
        let (spent, ()) = timed(|| {
            for step in 0..1_000_000 {
                let mut pick = || held[rng.usize(..held.len())];
                if step % 50_000 == 0 {
                    // All but a few roots start afresh. Those few keep much of the past alive, so
                    // they go too, every seventh time.
                    round += 1;
                    held.truncate(if round % 7 == 0 { 0 } else { 8 });
                    held.extend((0..4096).map(|n| g.ins().const_(splat(n + step)).unwrap()));
                    held.rotate_left(8);
                    g.remove_dead(&held).unwrap();
                    continue;
                }
                let (a, b, c) = (pick(), pick(), pick());
                let [old, young] = [g.resolve(a).min(g.resolve(b)), g.resolve(a).max(g.resolve(b))];
                match rng.u8(..20) {
                    // Edges only ever lead to older nodes, so there is no cycle.
                    0 if g.operands(old).is_empty() => _ = g.replace(young, old).unwrap(),
                    1 if g.operands(old).is_empty() && g.operands(young).len() == 2 => {
                        _ = g.set_operands(young, &[old, old]).unwrap()
                    }
                    _ => {
                        let (opcode, slot) =
                            ([Opcode::AddF, Opcode::SubF][rng.usize(..2)], rng.usize(..held.len()));
                        held[slot] = g.build(opcode, &[a, c]).unwrap();
                    }
                }
            }
            peak = peak.max(heap::in_use() - base);
            g.remove_dead(&held).unwrap();
            let (compacted, map) = g.compact().unwrap();
            held.iter_mut().for_each(|id| *id = map[*id]);
            g = compacted;
        });
        (time, kept) = (time + spent, kept.max(heap::in_use() - base));
        if million % 20 == 0 {
            g.verify().unwrap();
            row(million, &[peak as f64 / 1e6, kept as f64 / 1e6], format!("{:.0}", time / 2e7));
            (peak, kept, time) = (0, 0, 0.0);
        }
    }
}
