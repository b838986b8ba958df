//! Random well-typed graphs of any catalog, to fuzz passes with.
//!
//! ```
//! use node_catalog::random::Generator;
//! use node_catalog::vector::{Class, Simplify};
//!
//! let mut generator = Generator::new(7).only(Class::Binary.set());
//! let (mut g, roots) = generator.graph(50);
//! let inputs = generator.inputs(&g);
//! let before = g.eval(roots[0], &inputs)?;
//! let simpler = g.rewrite(roots[0], &Simplify)?;
//! assert!(g.eval(simpler, &inputs)?.eq_ignoring_nan_bits(&before));
//! # Ok::<(), node_catalog::Error>(())
//! ```

mod grower;
mod theme;

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use self::grower::Grower;
use crate::rules::samples::{Hints, Sampler};
use crate::table::OpcodeInfo;
use crate::{AnyGraph, Catalog, Graph, NodeId, OpcodeSet, Value};

/// A source of graphs, and of inputs for them. One seed gives the same ones each time, for one table
/// and one version of this crate.
pub struct Generator<O> {
    sampler: Sampler,
    opcodes: Vec<OpcodeInfo>,
    catalog: PhantomData<O>,
}

impl<O: Catalog> Generator<O> {
    /// A generator that draws from every opcode.
    pub fn new(seed: u64) -> Self {
        let (sampler, opcodes) =
            (Sampler::new(seed, Hints::default()), O::TABLE.opcodes().collect());
        Generator { sampler, opcodes, catalog: PhantomData }
    }

    /// Draws from these opcodes alone. Inputs, constants and types are still made where needed.
    #[must_use]
    pub fn only(mut self, opcodes: OpcodeSet<O>) -> Self {
        self.opcodes = opcodes.iter().map(O::info).collect();
        self
    }

    /// A graph of about `size` drawn nodes and the leaves that they need, with roots that reach them
    /// all. A `cyclic` op may close a loop.
    ///
    /// Nodes are found by trial, so a row whose `check` accepts little is rare, and one with an opaque
    /// attribute is never drawn. The graph is smaller if the opcodes allow no more.
    pub fn graph(&mut self, size: usize) -> (Graph<O>, Vec<NodeId>) {
        let mut graph = Graph::new();
        let roots = Grower::new(&mut graph, &mut self.sampler, &self.opcodes).grow(size);
        (graph, roots)
    }

    /// A value for each input of `graph`, as `eval` takes them: edge cases and random bits. An index
    /// that no node has, or whose type has no values, gets an `i32` zero.
    pub fn inputs(&mut self, graph: &AnyGraph) -> Vec<Value> {
        let mut inputs = Vec::new();
        for (id, index) in graph.nodes().filter_map(|id| Some((id, graph.input_index(id)?))) {
            inputs.resize(inputs.len().max(index + 1), Value::from(0));
            if let Some(value) = self.sampler.value(graph.ty(id)) {
                inputs[index] = value;
            }
        }
        inputs
    }
}

impl<O> fmt::Debug for Generator<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").field("opcodes", &self.opcodes).finish_non_exhaustive()
    }
}
