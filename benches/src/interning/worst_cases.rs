//! Requests that get no help from the index's window.

use node_catalog::{NodeId, Type, Value};

use self::ir::Graph;
use super::{IndexSet, Interner};
use crate::measure::{at_least, at_most, header, race, row, timed};

mod ir {
    node_catalog::catalog! {
        type Array(element: type) { length: u32 };

        op Param { index: u32 } -> given;
        op Const { value: node_catalog::Value } [constant];
        op Sub (a: i32, b: i32) -> i32;
        op Call (arguments: any*) -> i32;
        op Sum (terms: i32*) -> i32;
        op Symbol { name: String } -> i32;
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Hand {
    Param(u32),
    Const([i32; 4]),
    Sub(u32, u32),
    Call(Box<[u32]>),
    Symbol(Box<str>),
}

/// `ours` and `peer` each make `size` requests, and are timed at a tenth of that too.
fn case(
    name: &str,
    size: usize,
    ours: impl Fn(&mut Graph, usize),
    peer: impl Fn(&mut IndexSet<Hand>, usize),
) {
    let at = |size| {
        let ours = &mut || {
            timed(|| {
                let mut g = Graph::new();
                ours(&mut g, size);
                g.len()
            })
        };
        let peer = &mut || {
            timed(|| {
                let mut set = IndexSet::default();
                peer(&mut set, size);
                set.len()
            })
        };
        race(size, [ours, peer])
    };
    let ([tenth, peer_tenth], [ours, peer]) = (at(size / 10), at(size));
    row(
        name,
        &[tenth, peer_tenth, ours, peer],
        at_least((peer / ours).min(peer_tenth / tenth), 0.8),
    );
}

pub fn run() {
    header(
        "Nanoseconds for a request:",
        &[
            "Case",
            "node-catalog, at a tenth",
            "`IndexSet`, at a tenth",
            "node-catalog",
            "`IndexSet`",
            "Speed, the lower",
        ],
    );
    // The shared operand is the youngest, so all its users share one window.
    case(
        "one operand with a million users",
        1_000_000,
        |g, size| {
            let ids: Vec<_> =
                (0..=size as u32).map(|index| g.ins().param(index, Type::I32).unwrap()).collect();
            ids[..size].iter().for_each(|&id| _ = g.ins().sub(id, ids[size]).unwrap());
        },
        |set, size| {
            let ids: Vec<_> =
                (0..=size as u32).map(|index| set.intern(Hand::Param(index))).collect();
            ids[..size].iter().for_each(|&id| _ = set.intern(Hand::Sub(id, ids[size])));
        },
    );
    // Sixteen for each bucket, which is more than a filter can tell apart.
    case(
        "eight more users for each node",
        1_000_000,
        |g, size| {
            let mut ids: Vec<_> =
                (0..8).map(|index| g.ins().param(index, Type::I32).unwrap()).collect();
            (7..size / 8).for_each(|n| ids.push(g.ins().sub(ids[n], ids[n]).unwrap()));
            (0..size).for_each(|n| _ = g.ins().sub(ids[n / 8], ids[n % 8]).unwrap());
        },
        |set, size| {
            let mut ids: Vec<_> = (0..8).map(|index| set.intern(Hand::Param(index))).collect();
            (7..size / 8).for_each(|n| ids.push(set.intern(Hand::Sub(ids[n], ids[n]))));
            (0..size).for_each(|n| _ = set.intern(Hand::Sub(ids[n / 8], ids[n % 8])));
        },
    );
    case(
        "all pairs of 1,000 nodes",
        1_000_000,
        |g, size| {
            let len = size.isqrt() as u32;
            let ids: Vec<_> =
                (0..len).map(|index| g.ins().param(index, Type::I32).unwrap()).collect();
            ids.iter().for_each(|&a| ids.iter().for_each(|&b| _ = g.ins().sub(a, b).unwrap()));
        },
        |set, size| {
            let len = size.isqrt() as u32;
            let ids: Vec<_> = (0..len).map(|index| set.intern(Hand::Param(index))).collect();
            ids.iter().for_each(|&a| ids.iter().for_each(|&b| _ = set.intern(Hand::Sub(a, b))));
        },
    );
    let long_lists = |name, build: fn(&mut Graph, &[NodeId]) -> NodeId| {
        case(
            name,
            10_000,
            |g, size| {
                let mut ids: Vec<_> =
                    (0..1000).map(|index| g.ins().param(index, Type::I32).unwrap()).collect();
                (0..size).for_each(|start| ids.push(build(g, &ids[start..])));
            },
            |set, size| {
                let mut ids: Vec<_> =
                    (0..1000).map(|index| set.intern(Hand::Param(index))).collect();
                (0..size).for_each(|start| ids.push(set.intern(Hand::Call(ids[start..].into()))));
            },
        );
    };
    long_lists("10,000 nodes of 1,000 `any` operands", |g, ids| g.ins().call(ids).unwrap());
    long_lists("the same, each checked to be `i32`", |g, ids| g.ins().sum(ids).unwrap());
    // Every other id has another type, so no run of ids can be checked at once.
    case(
        "the same, among nodes of another type",
        10_000,
        |g, size| {
            let mut param = |index, ty| g.ins().param(index, ty).unwrap();
            let pair = |index| (param(index, Type::I32), param(!index, Type::F32)).0;
            let ids: Vec<_> = (0..2000).map(pair).collect();
            (0..size).for_each(|n| _ = g.ins().sum(&ids[n % 1000..][..1000 - n / 1000]).unwrap());
        },
        |set, size| {
            let mut param = |index| set.intern(Hand::Param(index));
            let ids: Vec<_> = (0..2000).map(|index| (param(index), param(!index)).0).collect();
            let list = |n: usize| Hand::Call(ids[n % 1000..][..1000 - n / 1000].into());
            (0..size).for_each(|n| _ = set.intern(list(n)));
        },
    );
    let lanes = |n: usize| [n as i32, 1, 2, (n / 7) as i32];
    case(
        "a million constants",
        1_000_000,
        |g, size| (0..size).for_each(|n| _ = g.ins().const_(Value::from(lanes(n))).unwrap()),
        |set, size| (0..size).for_each(|n| _ = set.intern(Hand::Const(lanes(n)))),
    );
    let names: Vec<_> = (0..50_000).map(|n| format!("{}{n}", "long_name".repeat(110))).collect();
    case(
        "100,000 strings of 1 kB, each twice",
        100_000,
        |g, size| (0..size).for_each(|n| _ = g.ins().symbol(names[n / 2].as_str()).unwrap()),
        |set, size| {
            (0..size).for_each(|n| _ = set.intern(Hand::Symbol(names[n / 2].as_str().into())))
        },
    );
}

/// Asks again for the same hundred types, among ever more others.
pub fn types() {
    header("Nanoseconds to ask for a type:", &["Among", "node-catalog", "`IndexSet`", "Speed"]);
    let [few, _, many, _] = [100, 2000, 100_000, 1_000_000].map(|count| {
        let (mut g, mut set) = (Graph::new(), IndexSet::default());
        let mut ours = |length| g.ins().array(Type::I32, length).unwrap().node().unwrap().index();
        let mut peer = |length| set.intern((Type::I32, length)) as usize;
        (0..count).for_each(|length| assert_eq!(ours(length), peer(length)));
        let lengths = || (0..100_000).map(|n| n % 100 * (count / 100));
        let times = race(
            100_000,
            [&mut || timed(|| lengths().map(&mut ours).sum::<usize>()), &mut || {
                timed(|| lengths().map(&mut peer).sum())
            }],
        );
        row(count, &times, format!("{:.2}×", times[1] / times[0]));
        times[0]
    });
    println!("\nOur growth from 100 to 100,000: {}.", at_most(many / few, 1.5));
}
