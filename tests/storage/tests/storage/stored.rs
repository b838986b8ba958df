//! `serde`, through JSON and postcard.

use node_catalog::{Type, Value, random::Generator, storage::MAX_DEPTH, storage::Stored};
use serde_json::json;
use test_tables::forms::{Class, Graph, Node, Opcode};

use crate::samples::{FORMS, FORMS_JSON, FORMS_POSTCARD, Opened};
use crate::samples::{rich, round_trips, store, text_of};

#[test]
fn the_permanent_files_load() {
    assert_eq!(text_of::<Opcode>(&serde_json::from_str(FORMS_JSON).unwrap()), FORMS);
    assert_eq!(text_of::<Opcode>(&postcard::from_bytes(FORMS_POSTCARD).unwrap()), FORMS);
}

#[test]
fn the_permanent_files_are_what_is_written() {
    let stored = store::<Opcode>(FORMS);
    let json: serde_json::Value = serde_json::from_str(FORMS_JSON).unwrap();
    assert_eq!(serde_json::to_value(&stored).unwrap(), json);
    assert_eq!(postcard::to_allocvec(&stored).unwrap(), FORMS_POSTCARD);
}

#[test]
fn a_graph_goes_through_serde_by_itself_with_keys_in_any_order() {
    let graph = Graph::from_text(FORMS).unwrap().graph;
    let loaded: Graph = serde_json::from_value(serde_json::to_value(&graph).unwrap()).unwrap();
    assert_eq!(loaded.to_text(&[]).unwrap(), graph.to_text(&[]).unwrap());
}

#[test]
fn a_plain_node_takes_a_few_bytes() {
    let mut g = Graph::new();
    let mut last = g.ins().param(0, Type::I32).unwrap();
    while g.len() < 1000 {
        last = g.ins().add_i(last, last).unwrap();
    }
    assert!(postcard::to_allocvec(&g).unwrap().len() < 4100);
}

#[test]
fn opcodes_and_classes_go_by_name() {
    assert_eq!(json!((Opcode::AddI, Class::Mem)), json!(["AddI", "Mem"]));
    assert_eq!(postcard::to_allocvec(&Opcode::AddI).unwrap(), b"\x04AddI");
    assert_eq!(postcard::from_bytes(b"\x03Mem"), Ok(Class::Mem));
    let error = serde_json::from_value::<Opcode>(json!("Gone")).unwrap_err();
    assert_eq!(error.to_string(), "unknown opcode `Gone`");
}

#[test]
fn owned_nodes_keep_every_field() {
    let sub = Node::SubI { a: "x", b: "y", flags: 1, line: 9 };
    let expected =
        json!({"op": "SubI", "operands": ["x", "y"], "attributes": {"flags": 1, "line": 9}});
    assert_eq!(json!(sub), expected);

    let (g, _) = Generator::<Opcode>::new(3).graph(400);
    for id in g.nodes() {
        let node = Node::from_graph(&g, id).map_operands(|id| id.index());
        let by_json: Node<usize> = serde_json::from_value(json!(node)).unwrap();
        let bytes = postcard::to_allocvec(&node).unwrap();
        let by_postcard: Node<usize> = postcard::from_bytes(&bytes).unwrap();
        // `==` leaves out the merged attributes.
        assert_eq!(
            [by_json.to_parts(), by_postcard.to_parts()],
            [node.to_parts(), node.to_parts()]
        );
    }

    let short = serde_json::from_value::<Node<u8>>(json!({"op": "AddI", "operands": [1]}));
    assert_eq!(short.unwrap_err().to_string(), "AddI: expected 2 operands, found 1");
}

#[test]
fn opaque_attributes_are_refused_both_ways() {
    let (mut g, address) = (Graph::new(), std::net::Ipv4Addr::LOCALHOST);
    g.ins().socket(address).unwrap();
    let errors = [
        serde_json::to_value(&g).unwrap_err(),
        serde_json::to_value(Node::<u8>::Socket { address }).unwrap_err(),
        serde_json::from_value::<Node<u8>>(json!({"op": "Socket"})).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().starts_with("Socket: `address`: an opaque attribute"), "{error}");
    }
}

#[test]
fn loading_checks_the_graph() {
    let param =
        json!({"results": [0], "op": "Param", "attributes": {"index": 0}, "types": ["i32"]});
    let cases = [
        (
            json!({"results": [1], "op": "NegL", "operands": [0]}),
            "stored node 1: NegL: operand `a`",
        ),
        (json!({"results": [1], "op": "NegI", "operands": [7]}), "result 7 is not defined"),
        (
            json!({"results": [1], "op": "NegI", "operands": [1], "ahead": [[1, "i32"]]}),
            "on a cycle",
        ),
        (json!({"results": [1], "op": "Phi", "operands": [2], "ahead": [[2, "i32"]]}), "not there"),
        (json!({"results": [1], "op": "Alloca", "types": ["%2000000000"]}), "is not defined"),
        (json!({"results": [1], "op": "Alloca", "types": ["%0"]}), "which declares none"),
        (json!({"results": [1], "op": "Start"}), "Start: expected 2 results, found 1"),
        (json!({"results": [5], "op": "Start"}), "Start must start at 1"),
        (json!({"results": [1], "op": "Real", "attributes": {"value": 0.1}}), r#"{"$f64": "1.5"}"#),
        (json!({"results": [1], "op": "NegI", "operand": [0]}), "unknown field `operand`"),
    ];
    for (node, cause) in cases {
        let graph = json!({"version": 1, "nodes": [param, node]});
        let error = serde_json::from_value::<Graph>(graph).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn another_version_is_refused_by_number() {
    let error = serde_json::from_str::<Graph>(r#"{"version": 2, "blocks": []}"#).unwrap_err();
    assert!(error.to_string().starts_with("format version 2 is not supported"), "{error}");
    let mut opened = Opened::new(&store::<Opcode>(FORMS));
    opened.version = 2;
    let error = opened.sealed().load::<Opcode>().unwrap_err();
    assert_eq!(error.to_string(), "format version 2 is not supported, only 1");
}

fn loads(bytes: &[u8]) -> bool {
    postcard::from_bytes::<Graph>(bytes).is_ok()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_an_error() {
    for len in 0..FORMS_POSTCARD.len() {
        assert!(!loads(&FORMS_POSTCARD[..len]), "{len} bytes");
    }
    for bit in 0..8 * FORMS_POSTCARD.len() {
        let mut bytes = FORMS_POSTCARD.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(!loads(&bytes), "bit {bit}");
    }
}

#[test]
fn a_false_count_is_refused() {
    assert!(!loads(b"\x01\xff\xff\xff\xff\xff\xff\xff\xff\x7f"));
    let mut opened = Opened::new(&store::<Opcode>(FORMS));
    opened.words[0] = u32::MAX;
    let error = opened.sealed().load::<Opcode>().unwrap_err();
    assert!(error.to_string().contains("a list of 4294967295 is longer than what is left"));
}

#[test]
fn a_number_that_is_cut_or_too_long_is_refused() {
    let opened = Opened::new(&store::<Opcode>(FORMS));
    let refusal = |words| opened.sealed_with(words).load::<Opcode>().unwrap_err().to_string();
    assert!(refusal(b"\x80").ends_with("it ends early"));
    assert!(refusal(b"\x80\x80\x80\x80\x10").ends_with("a number is too long"));
    assert!(refusal(b"\x80\x80\x80\x80\x80\x00").ends_with("a number is too long"));
}

#[test]
fn whatever_is_shallow_enough_to_store_loads() {
    let planted = |depth| {
        let mut g = rich::Graph::new();
        let tree = (1..depth).fold(rich::Tree::None, |tree, _| rich::Tree::Some(tree.into()));
        g.ins().planted(tree, None).unwrap();
        g
    };
    round_trips(&planted(MAX_DEPTH), &[]);
    let too_deep = planted(MAX_DEPTH + 1);
    for error in [too_deep.to_text(&[]).unwrap_err(), Stored::new(&too_deep, &[]).unwrap_err()] {
        assert_eq!(error.to_string(), "Planted: `tree`: an attribute is nested more than 64 deep");
    }

    let mut opened = Opened::new(&store::<Opcode>("Param {index: 77} -> i32"));
    let number = opened.words.iter().position(|&word| word == 77).unwrap();
    let some = 10;
    opened.words.splice(number - 1..number - 1, vec![some; 100_000]);
    assert!(opened.sealed().load::<Opcode>().unwrap_err().to_string().contains("nested more than"));
}

#[test]
fn the_longest_vector_survives() {
    let mut g = Graph::new();
    let lanes: Vec<u16> = (0..=u16::MAX).collect();
    let constant = g.ins().const_(Value::from_lanes(&lanes).unwrap()).unwrap();
    round_trips(&g, &[constant]);
}
