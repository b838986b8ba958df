//! Stored graphs outlive changes to their table.

use node_catalog::storage::Stored;

use crate::samples::{store, text_of};

mod old {
    #[derive(Clone, Debug, node_catalog::Attribute)]
    pub enum Mode {
        Fast,
        Exact { ulps: u8 },
    }

    node_catalog::catalog! {
        op Param { index: u8 } -> given [input];
        op Add (a: T, b: T) { mode: Mode, tag: char } -> T;
        op Neg (a: T) -> T;
        op Obsolete (a: T) -> T;
    }
}

mod new {
    #[derive(Clone, Debug, node_catalog::Attribute)]
    pub enum Mode {
        Careful,
        Exact { note: Option<u8>, ulps: u8 },
        Fast { note: Option<u8> },
    }

    node_catalog::catalog! {
        class Unary (a: T) -> T;
        op Abs: Unary;
        op Neg: Unary { wraps: bool = true };
        op Add (a: T, b: T) { tag: char, line: u32 = 7, mode: Mode } -> T;
        op Param { index: u64 } -> given [input];
    }
}

const OLD: &str = r#"%0 = Param {index: 1} -> i32
%1 = Add %0, %0 {mode: Exact {ulps: 2}, tag: "a"}
%2 = Add %1, %0 {mode: Fast, tag: "b"}
%3 = Neg %2
"#;

const NEW: &str = r#"version 1
%0 = Param {index: 1} -> i32
%1 = Add %0, %0 {tag: "a", line: 7, mode: Exact {note: None, ulps: 2}}
%2 = Add %1, %0 {tag: "b", line: 7, mode: Fast {note: None}}
%3 = Neg %2 {wraps: true}
"#;

fn through_each_format(text: &str) -> [Stored; 2] {
    let stored = store::<old::Opcode>(text);
    let (json, bytes) = (serde_json::to_vec(&stored), postcard::to_allocvec(&stored));
    [
        serde_json::from_slice(&json.unwrap()).unwrap(),
        postcard::from_bytes(&bytes.unwrap()).unwrap(),
    ]
}

#[test]
fn rows_fields_and_variants_may_be_added_and_reordered() {
    assert_eq!(new::Graph::from_text(OLD).unwrap().graph.to_text(&[]).unwrap(), NEW);
    for stored in through_each_format(OLD) {
        assert_eq!(text_of::<new::Opcode>(&stored), NEW);
    }
}

#[test]
fn an_opcode_that_is_gone_is_named() {
    let text = format!("{OLD}%4 = Obsolete %3");
    assert_eq!(new::Graph::from_text(&text).unwrap_err().message(), "unknown opcode `Obsolete`");
    for stored in through_each_format(&text) {
        let error = stored.load::<new::Opcode>().unwrap_err();
        assert_eq!(error.to_string(), "stored node 4: unknown opcode `Obsolete`");
    }
}

#[test]
fn an_attribute_that_is_gone_is_not_dropped_in_silence() {
    assert_eq!(old::Graph::from_text(NEW).unwrap_err().message(), "unknown attribute `line`");
    let error = store::<new::Opcode>(NEW).load::<old::Opcode>().unwrap_err();
    assert_eq!(error.to_string(), "stored node 1: Add: there is no field `line`");
}
