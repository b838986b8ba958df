//! Graphs and round trips that several tests use.

use node_catalog::{Catalog, Graph, NodeId, storage::Stored};

// One graph of `test_tables::forms` in each stored form. These files must always load: never write
// them again.
pub const FORMS: &str = include_str!("../../files/forms.ir");
pub const FORMS_JSON: &str = include_str!("../../files/forms.json");
pub const FORMS_POSTCARD: &[u8] = include_bytes!("../../files/forms.postcard");

// The same for lists of numbers, in a graph of `lists`.
pub const LISTS: &str = include_str!("../../files/forms.lists.ir");
pub const LISTS_POSTCARD: &[u8] = include_bytes!("../../files/forms.lists.postcard");

pub const KERNEL: &str = include_str!("../../files/kernel.ir");

/// A catalog whose attributes have every form.
pub mod rich {
    use node_catalog::{Attribute, Lane, Type, Value, operand::MachineOperand};

    #[derive(Clone, Debug, Attribute)]
    pub struct Nothing;

    #[derive(Clone, Debug, Attribute)]
    pub enum Tree {
        None,
        Some(Box<Tree>),
        Branches { children: Vec<Tree>, r#type: Option<Type> },
    }

    node_catalog::catalog! {
        emit opcodes, graph, node;

        type Named(inner: type) { name: String };

        op Numbers { wide: i128, unsigned: u128, small: i8, single: f32, double: f64, flag: bool } -> i32;
        op Texts { letter: char, text: String, lane: Lane, value: Value } -> i32;
        op Nested { twice: Option<Option<u8>>, pair: (f32, String), array: [i64; 2], unit: Nothing } -> i32;
        op Planted { tree: Tree, maybe: Option<Tree> } -> i32;
        op Instruction (after: i32?) { operands: Vec<MachineOperand> } -> i32;
        op Größe (wert: i32) { länge: u8 } -> i32;
    }
}

pub mod lists {
    node_catalog::catalog! {
        emit opcodes, graph, node;

        op Blob { bytes: Vec<u8> } -> i32;
        op Signed { longs: Box<[i64]> } -> i32;
        op Weights { floats: Vec<f32> } -> i32;
        op Others { wide: Vec<u128>, flags: [bool; 2], rows: Vec<Vec<f64>> } -> i32;
    }
}

/// Checks that the graph's text parses to a valid graph with the same text, and gives that.
pub fn text_round_trip<O: Catalog>(graph: &Graph<O>, roots: &[NodeId]) -> String {
    let text = graph.to_text(roots).unwrap();
    let parsed = Graph::<O>::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    parsed.graph.verify().unwrap();
    assert_eq!(parsed.graph.len(), graph.len(), "{text}");
    assert_eq!(parsed.graph.to_text(&parsed.roots).unwrap(), text);
    text
}

/// Checks that every stored form gives the graph back.
pub fn round_trips<O: Catalog>(graph: &Graph<O>, roots: &[NodeId]) {
    graph.verify().unwrap();
    let (text, stored) = (text_round_trip(graph, roots), Stored::new(graph, roots).unwrap());
    let json = serde_json::to_string(&stored).unwrap();
    let bytes = postcard::to_allocvec(&stored).unwrap();
    assert_eq!(text_of::<O>(&serde_json::from_str(&json).unwrap()), text);
    assert_eq!(text_of::<O>(&postcard::from_bytes(&bytes).unwrap()), text);
}

pub fn text_of<O: Catalog>(stored: &Stored) -> String {
    let (graph, roots) = stored.load::<O>().unwrap();
    graph.verify().unwrap();
    graph.to_text(&roots).unwrap()
}

pub fn store<O: Catalog>(text: &str) -> Stored {
    let parsed = Graph::<O>::from_text(text).unwrap();
    Stored::new(&parsed.graph, &parsed.roots).unwrap()
}

/// The binary form, opened so that a test can damage it behind the checksum.
#[derive(Clone)]
pub struct Opened {
    pub version: u32,
    pub names: Vec<String>,
    pub words: Vec<u32>,
    pub bytes: Vec<u8>,
}

impl Opened {
    pub fn new(stored: &Stored) -> Opened {
        let file = postcard::to_allocvec(stored).unwrap();
        let (version, names, mut rest, bytes): (_, _, &[u8], _) =
            postcard::from_bytes(&file).unwrap();
        // postcard's integers are LEB128 too.
        let words = std::iter::from_fn(|| {
            let word: u32;
            (word, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(word)
        });
        Opened { version, names, words: words.collect(), bytes }
    }

    pub fn sealed(self) -> Stored {
        let words = self.words.iter().flat_map(|word| postcard::to_allocvec(word).unwrap());
        self.sealed_with(&words.collect::<Vec<_>>())
    }

    /// With these bytes for its words.
    pub fn sealed_with(&self, words: &[u8]) -> Stored {
        let names: Vec<u8> =
            self.names.iter().flat_map(|name| name.bytes().chain([0xff])).collect();
        let checksum = crc32fast::hash(&[&names, words, &self.bytes].concat());
        let file = (self.version, &self.names, words, &self.bytes, checksum);
        postcard::from_bytes(&postcard::to_allocvec(&file).unwrap()).unwrap()
    }
}
