//! One test program, so that it links once.

mod checker;
mod constants;
mod evaluation;
mod exact_results;
mod open_operands;
mod random_graphs;
mod rewriting;
mod rewriting_users;
mod simplifier;
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use node_catalog::vector::Graph;
use node_catalog::{Error, NodeId, Value};

type Outcome<T = ()> = Result<T, Error>;

/// What `build` makes of `inputs`, which evaluation and folding must agree on bit for bit.
fn compute(
    inputs: &[Value],
    build: impl Fn(&mut Graph, &[NodeId]) -> Outcome<NodeId>,
) -> Outcome<Value> {
    let mut g = Graph::new();
    let params = (0..).zip(inputs).map(|(index, value)| g.ins().param(index, value.ty()));
    let params = params.collect::<Outcome<Vec<_>>>()?;
    let root = build(&mut g, &params)?;
    let evaluated = g.eval(root, inputs)?;

    let constants =
        inputs.iter().map(|value| g.ins().const_(value)).collect::<Outcome<Vec<_>>>()?;
    let root = build(&mut g, &constants)?;
    let folded = g.fold(root)?;
    assert_eq!(g.constant(folded).as_deref(), Some(&evaluated), "folding {inputs:?}");
    Ok(evaluated)
}
