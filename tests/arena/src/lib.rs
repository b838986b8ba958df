//! Value numbering on `Node<Id>` and a standard map, with no `Graph`.

use std::collections::HashMap;

/// The rows, with the `emit` row that the caller passes. Tests compare the arena with a graph of them.
#[macro_export]
macro_rules! table {
    ($($emit:tt)*) => {
        node_catalog::catalog! {
            $($emit)*
            lanes Int { I = i32 }

            op Real { value: f64 } -> i32;
            op Name { text: String } -> i32;
            op Add<Int> (a: lane, b: lane) -> lane [commutative];
            op Sub<Int> (a: lane, b: lane) { #[merge(and)] flags: u8 } -> lane;
            op Read (address: i32) { #[unique_if] volatile: bool } -> i32;
            op Random -> i32 [reads];
            op Call (first: i32*, second: i32*, hint: i32?) -> given;
        }
    };
}

table!(emit node;);

/// A position in an [`Arena`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub usize);

/// Nodes, each stored once.
#[derive(Debug, Default)]
pub struct Arena {
    /// The nodes, in the order in which they were added.
    pub nodes: Vec<Node<Id>>,
    numbers: HashMap<Node<Id>, Id>,
}

impl Arena {
    /// The id of `node`, which is new unless an equal one can be shared.
    pub fn add(&mut self, node: Node<Id>) -> Id {
        let mut id = Id(self.nodes.len());
        if node.is_shareable() {
            id = *self.numbers.entry(node.clone()).or_insert(id);
        }
        match self.nodes.get_mut(id.0) {
            Some(stored) => stored.merge(&node),
            None => self.nodes.push(node),
        }
        id
    }
}
