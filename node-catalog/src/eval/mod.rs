//! Evaluating a graph by its rows' meanings.

#[doc(hidden)]
pub(crate) mod carry;
mod constant;
#[doc(hidden)]
pub(crate) mod input;
#[doc(hidden)]
pub(crate) mod kernel;
#[doc(hidden)]
pub(crate) mod meaning;
#[doc(hidden)]
pub(crate) mod program;

use alloc::vec::Vec;
use core::{cmp::Reverse, fmt};

use self::meaning::Meanings;
use self::program::{Memory, Program, Slot};
use crate::{AnyGraph, Catalog, Error, ErrorKind, Graph, NodeId, NodeMap, Type, Value};

impl<O: Catalog> Graph<O> {
    /// The value of `root`. A node of an `input` row takes the entry of `inputs` that it numbers.
    ///
    /// # Errors
    /// If a node that is needed has no meaning, traps, or is an input that is missing or of another
    /// type. The error names the node.
    pub fn eval(&self, root: NodeId, inputs: &[Value]) -> Result<Value, Error> {
        let mut evaluator = self.prepare(&[root])?;
        evaluator.run(inputs)?;
        Ok(evaluator.results.swap_remove(0))
    }

    /// Lays out all that `roots` need, to be evaluated on many inputs without allocating.
    ///
    /// # Errors
    /// If a node that is needed has no meaning, or is a placeholder or on a cycle.
    pub fn prepare(&self, roots: &[NodeId]) -> Result<Evaluator<'_>, Error> {
        Evaluator::new(self, O::meanings(), roots, &|id| self.input_index(id))
    }
}

/// A graph made ready to run. See [`Graph::prepare`].
///
/// ```
/// use node_catalog::{Type, Value, vector::Graph};
///
/// let mut g = Graph::new();
/// let x = g.ins().param(0, Type::I32X4)?;
/// let square = g.ins().mul_vi(x, x)?;
/// let mut evaluator = g.prepare(&[square])?;
/// for n in 0..100 {
///     assert_eq!(evaluator.run(&[Value::from([n; 4])])?, [Value::from([n * n; 4])]);
/// }
/// # Ok::<(), node_catalog::Error>(())
/// ```
#[derive(Clone)]
pub struct Evaluator<'g> {
    graph: &'g AnyGraph,
    program: Program<'g>,
    memory: Memory,
    inputs: Vec<Input>,
    roots: Vec<Slot>,
    results: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Input {
    node: NodeId,
    index: usize,
    ty: Type,
    slot: Slot,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    New,
    Open,
    Placed(Slot),
}

impl<'g> Evaluator<'g> {
    /// `input` gives the number of each node that is to be an input.
    pub(crate) fn new(
        graph: &'g AnyGraph,
        meanings: &Meanings,
        roots: &[NodeId],
        input: &dyn Fn(NodeId) -> Option<usize>,
    ) -> Result<Self, Error> {
        let (program, memory, inputs, slots, results) = Default::default();
        let mut evaluator = Evaluator { graph, program, memory, inputs, roots: slots, results };
        let mut states = NodeMap::new();
        for root in graph.live_roots(roots)? {
            let slot = evaluator.place(root, meanings, input, &mut states)?;
            evaluator.roots.push(slot);
            evaluator.results.push(Value::zero(graph.ty(root))?);
        }
        Ok(evaluator)
    }

    /// Evaluates the graph, and gives the value of each root.
    ///
    /// # Errors
    /// If an input is missing or of another type, or a node traps.
    pub fn run(&mut self, inputs: &[Value]) -> Result<&[Value], Error> {
        for input in &self.inputs {
            match inputs.get(input.index) {
                Some(value) if value.ty() == input.ty => self.memory.write(input.slot, value),
                found => return Err(input.refuse(self.graph, found, inputs.len())),
            }
        }
        self.program.outcome(self.graph, self.program.run(&mut self.memory))?;
        for (&slot, result) in self.roots.iter().zip(&mut self.results) {
            self.memory.read(slot, result);
        }
        Ok(&self.results)
    }

    /// Lays out `root` after all that its meaning sees.
    fn place(
        &mut self,
        root: NodeId,
        meanings: &Meanings,
        input: &dyn Fn(NodeId) -> Option<usize>,
        states: &mut NodeMap<State>,
    ) -> Result<Slot, Error> {
        let graph = self.graph;
        let mut stack = Vec::from([(root, None)]);
        while let Some((id, opened)) = stack.pop() {
            let slot = match (opened, states[id]) {
                (Some((node, meaning)), _) => {
                    let out = self.memory.allocate(graph, id)?;
                    self.program
                        .push(graph, node, meaning, out, &mut |operand| states[operand].slot())?;
                    out
                }
                (None, State::Placed(_)) => continue,
                (None, State::Open) if graph.order(&[id], None).is_ok() => {
                    return Err(graph.cannot_eval(id, format_args!("it is in a loop")));
                }
                (None, State::Open) => return Err(ErrorKind::Cycle(id).into()),
                (None, State::New) => match self.leaf(id, input)? {
                    Some(slot) => slot,
                    None => {
                        let node = graph.reader(id).ok_or(ErrorKind::Placeholder(id))?;
                        let unknown = || {
                            graph.cannot_eval(
                                id,
                                format_args!("its row has no meaning for these types"),
                            )
                        };
                        let meaning = graph.meaning(meanings, node).ok_or_else(unknown)?;
                        states[id] = State::Open;
                        stack.push((id, Some((node, meaning))));
                        let start = stack.len();
                        stack.extend(meaning.operands(node).map(|operand| (operand, None)));
                        // The youngest is likely the last to be ready, so it should be the one that is carried.
                        stack[start..].sort_unstable_by_key(|&(operand, _)| Reverse(operand));
                        continue;
                    }
                },
            };
            states[id] = State::Placed(slot);
        }
        Ok(states[root].slot())
    }

    fn leaf(
        &mut self,
        node: NodeId,
        input: &dyn Fn(NodeId) -> Option<usize>,
    ) -> Result<Option<Slot>, Error> {
        let (index, constant) = (input(node), self.graph.constant(node));
        if index.is_none() && constant.is_none() {
            return Ok(None);
        }
        let slot = self.memory.allocate(self.graph, node)?;
        self.inputs.extend(index.map(|index| Input { node, index, ty: self.graph.ty(node), slot }));
        constant.iter().for_each(|value| self.memory.write(slot, value));
        Ok(Some(slot))
    }
}

impl State {
    fn slot(self) -> Slot {
        if let State::Placed(slot) = self { slot } else { Slot::default() }
    }
}

impl Input {
    #[cold]
    fn refuse(&self, graph: &AnyGraph, found: Option<&Value>, count: usize) -> Error {
        let Input { node, index, ty, .. } = *self;
        match found.map(Value::ty) {
            Some(found) => {
                graph.cannot_eval(node, format_args!("input {index}: expected {ty}, found {found}"))
            }
            None => graph.cannot_eval(
                node,
                format_args!("input {index}, of type {ty}, is missing: {count} given"),
            ),
        }
    }
}

impl fmt::Debug for Evaluator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").field("results", &self.results).finish_non_exhaustive()
    }
}
