//! Rewriting nodes one at a time, as they are built.

use core::{fmt, marker::PhantomData};

use super::{RuleSet, rewrite::Rewriter};
use crate::{Catalog, Error, Graph, NodeId};

/// Applies a set of rules to one node at a time, for a front end that simplifies as it builds.
///
/// It holds only buffers, so one serves any number of graphs.
///
/// ```
/// use node_catalog::{Simplifier, Type, vector::{Graph, Simplify}};
///
/// let (mut g, mut simplifier) = (Graph::new(), Simplifier::new(&Simplify)?);
/// let x = g.ins().param(0, Type::I32X4)?;
/// let both = g.ins().and_v(x, x)?;
/// assert_eq!(simplifier.simplify(&mut g, both)?, x);
/// # Ok::<(), node_catalog::Error>(())
/// ```
pub struct Simplifier<O> {
    rewriter: Rewriter,
    catalog: PhantomData<O>,
}

impl<O: Catalog> Simplifier<O> {
    /// For graphs of the rules' catalog, or of one that extends it.
    ///
    /// # Errors
    /// If `O` converts from that catalog without extending it.
    pub fn new<B: Catalog>(rules: &RuleSet<B>) -> Result<Self, Error>
    where
        O: From<B>,
    {
        Ok(Simplifier { rewriter: rules.rewriter::<O>()?, catalog: PhantomData })
    }

    /// [`Graph::rewrite`] for the result `id` and what it becomes. Its operands are not visited, and may be
    /// placeholders.
    ///
    /// # Errors
    /// If `id` was removed, or the rules loop. If a rule takes the only `cyclic` op out of a long loop, that
    /// is an error when the graph is next ordered.
    #[inline]
    pub fn simplify(&mut self, graph: &mut Graph<O>, id: NodeId) -> Result<NodeId, Error> {
        self.rewriter.simplify(graph, id)
    }
}

impl<O> fmt::Debug for Simplifier<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simplifier").finish_non_exhaustive()
    }
}
