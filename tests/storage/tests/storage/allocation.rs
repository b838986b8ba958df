//! The memory that storing and loading take.

use allocation_counter::{AllocationInfo, measure};
use node_catalog::{Catalog, Graph, NodeId, storage::Stored};

use crate::samples::lists;

/// What each way out of a graph and into one allocates.
fn costs<O: Catalog>(graph: &Graph<O>, root: NodeId) -> [(&'static str, AllocationInfo); 4] {
    let (mut bytes, mut text) = Default::default();
    let write = measure(|| bytes = postcard::to_allocvec(graph).unwrap());
    let print = measure(|| text = graph.to_text(&[root]).unwrap());
    let read = measure(|| {
        assert_eq!(postcard::from_bytes::<Graph<O>>(&bytes).unwrap().len(), graph.len())
    });
    let parse = measure(|| assert_eq!(Graph::<O>::from_text(&text).unwrap().roots, [root]));
    [("write", write), ("print", print), ("read", read), ("parse", parse)]
}

#[test]
fn a_list_of_numbers_takes_a_few_times_its_size() {
    const LEN: u64 = 100_000;
    let mut g = lists::Graph::new();
    let blob = g.ins().blob((0..LEN).map(|index| index as u8).collect::<Vec<_>>()).unwrap();
    let json = serde_json::to_string(&g).unwrap();
    let others = [
        ("fingerprint", measure(|| assert!(g.fingerprint(blob).is_ok()))),
        ("write JSON", measure(|| serde_json::to_writer(std::io::sink(), &g).unwrap())),
        ("read JSON", measure(|| drop(serde_json::from_str::<Stored>(&json).unwrap()))),
    ];
    for (path, cost) in costs(&g, blob).into_iter().chain(others) {
        // The text itself has over four bytes for each number, and is copied as it grows.
        let times = if path == "print" { 14 } else { 5 };
        assert!(cost.bytes_max < times * LEN, "{path}: {cost:?}");
    }
}

mod ssa {
    #[derive(Clone, Debug, node_catalog::Attribute)]
    pub enum Predicate {
        Less,
        Equal,
    }

    node_catalog::catalog! {
        op Const { value: i64 } -> given;
        op Compare (a: T, b: T) { predicate: Predicate } -> bool;
        op Load (address: i64) { offset: i32, align: u8 } -> given;
    }
}

#[test]
fn small_attributes_allocate_nothing_for_each_node() {
    let (mut g, ty) = (ssa::Graph::new(), node_catalog::Type::I64);
    let mut last = g.ins().const_(0, ty).unwrap();
    for value in 1..1000 {
        let constant = g.ins().const_(value, ty).unwrap();
        let predicate = if value % 2 == 0 { ssa::Predicate::Less } else { ssa::Predicate::Equal };
        g.ins().compare(last, constant, predicate).unwrap();
        last = g.ins().load(last, 8, 4, ty).unwrap();
    }
    for (path, cost) in costs(&g, last) {
        assert!(cost.count_total < 200, "{path}: {cost:?}");
    }
}

mod pages {
    node_catalog::catalog! {
        op Blob { bytes: Vec<[u64; 512]> } -> i32;
    }
}

#[test]
fn a_list_of_the_wrong_items_is_refused_before_room_is_made_for_it() {
    const LEN: u64 = 10_000;
    let mut g = lists::Graph::new();
    g.ins().blob(vec![0; LEN as usize]).unwrap();
    let stored = Stored::new(&g, &[]).unwrap();
    let cost = measure(|| {
        let error = stored.load::<pages::Opcode>().unwrap_err().to_string();
        assert!(error.ends_with("expected a list, found 0"), "{error}");
    });
    assert!(cost.bytes_max < 100 * LEN, "{cost:?}");
}
