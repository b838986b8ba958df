//! Graphs that several tests use.

use node_catalog::{Catalog, Graph, NodeId};

/// Every form of line, as it is printed, for `test_tables::forms`.
pub const FORMS: &str = include_str!("../../files/forms.ir");

/// Checks that the graph's text parses to a valid graph with the same text, and gives that.
pub fn text_round_trip<O: Catalog>(graph: &Graph<O>, roots: &[NodeId]) -> String {
    let text = graph.to_text(roots).unwrap();
    let parsed = Graph::<O>::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    parsed.graph.verify().unwrap();
    assert_eq!(parsed.graph.len(), graph.len(), "{text}");
    assert_eq!(parsed.graph.to_text(&parsed.roots).unwrap(), text);
    text
}
