//! Small pieces that many tests need.

use std::fmt::Debug;

use node_catalog::{Catalog, Error, Graph, NodeId, Type};
use test_tables::forms::{self, Access};

pub type Outcome<T = ()> = Result<T, Error>;

/// A table with never-shared leaves, and with functions that look beyond their operands' types.
pub mod small {
    use node_catalog::{Candidate, Type};

    fn has_constant_count(node: &Candidate) -> Result<(), String> {
        let count = node.graph().attribute::<i32>(node.operand("count")?, "value");
        count.map(drop).ok_or_else(|| "the count is not a constant".into())
    }

    fn sized(node: &Candidate) -> Result<Type, String> {
        let bits = node.graph().attribute::<i32>(node.operand("bits")?, "value");
        Ok(if bits == Some(&64) { Type::I64 } else { Type::I32 })
    }

    node_catalog::catalog! {
        op Param { index: u32 } -> i32 [input];
        op Const { value: i32 } [constant];
        op Fresh -> i32 [unique];
        op Neg (a: i32) -> i32;
        op Add (a: i32, b: i32) -> i32 [commutative];
        op Sub (a: i32, b: i32) -> i32;
        op Phi (inputs: i32*) -> i32 [cyclic];
        op Shift (value: i32, count: i32) -> i32 [check = has_constant_count];
        op Zero (bits: i32) [infer = sized];
    }
}

/// A graph of `forms` with `N` parameters of type `i32`.
pub fn with_params<const N: usize>() -> (forms::Graph, [NodeId; N]) {
    let mut g = forms::Graph::new();
    let params = std::array::from_fn(|index| g.ins().param(index as u32, Type::I32).unwrap());
    (g, params)
}

/// A state of memory and a pointer to an `i32`.
pub fn memory_and_address(g: &mut forms::Graph) -> Outcome<(NodeId, NodeId)> {
    let pointer = g.ins().pointer(Type::I32, 0)?;
    Ok((g.ins().start()?.1, g.ins().param(100, pointer)?))
}

pub fn aligned(align: u32) -> Access {
    Access { ty: Type::I32, align, volatile: false }
}

/// Everything that can be seen of a graph's nodes.
pub fn picture<O: Catalog>(g: &Graph<O>) -> String {
    let nodes = g.nodes().map(|id| {
        let mut users: Vec<_> = g.results(id).flat_map(|result| g.users(result)).collect();
        users.sort();
        let results: Vec<_> = g.results(id).map(|result| g.resolve(result)).collect();
        format!("{results:?}: {:?} = {:?}, for {users:?}\n", g.result_types(id), g.parts(id))
    });
    nodes.collect()
}

/// Asserts that `attempt` fails with a message that contains `message`, and changes nothing.
#[track_caller]
pub fn refuses<O: Catalog, T: Debug>(
    g: &mut Graph<O>,
    message: &str,
    attempt: impl FnOnce(&mut Graph<O>) -> Outcome<T>,
) {
    let state = |g: &Graph<O>| (picture(g), g.len(), g.id_bound(), g.verify());
    let before = state(g);
    let found = attempt(g).unwrap_err().to_string();
    assert!(found.contains(message), "expected `{message}` in `{found}`");
    assert_eq!(state(g), before);
}
