//! Rewrite rules, and the checks that `cargo test` runs on them. [`rules!`](crate::rules!) makes a
//! [`RuleSet`].

pub(crate) mod build;
#[doc(hidden)]
pub(crate) mod check;
#[doc(hidden)]
pub(crate) mod compiled;
mod fold;
mod rewrite;
pub(crate) mod samples;
mod simplifier;
mod step;

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

pub use self::check::{CheckFailure, check_commutativity};
use self::compiled::{Part, Rules};
use self::rewrite::Rewriter;
pub use self::simplifier::Simplifier;
use self::step::Stepper;
use crate::{Catalog, Error, Graph, NodeId};

/// The rules of one `rules!`, for graphs of the catalog `O` or of one that extends it.
#[derive(Clone, Copy)]
pub struct RuleSet<O> {
    rules: &'static Rules,
    inexact: bool,
    catalog: PhantomData<O>,
}

/// What [`Graph::rewrite_all`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewritten {
    /// What each root became.
    pub roots: Vec<NodeId>,
    /// False if the rules took so many steps that some chains of them were cut short.
    pub is_complete: bool,
    /// How many results became constants.
    pub folded: u64,
    /// Each rule that fired, with how often, in the order of the rules.
    pub fired: Vec<(&'static str, u64)>,
}

impl<O: Catalog> RuleSet<O> {
    /// No rules. Rewriting with this only folds constants.
    pub const NONE: RuleSet<O> = RuleSet::new(&Rules { name: "NONE", table: O::TABLE, parts: &[] });

    #[doc(hidden)]
    pub const fn new(rules: &'static Rules) -> Self {
        RuleSet { rules, inexact: false, catalog: PhantomData }
    }

    #[doc(hidden)]
    pub const fn included_in<Outer: From<O>>(&self) -> Part {
        Part::Include(self.rules)
    }

    /// The same set with its `#[inexact]` rules turned on.
    #[must_use]
    pub const fn inexact(&self) -> Self {
        RuleSet { inexact: true, ..*self }
    }

    /// The name of each rule that is on, in the order in which they are tried.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<O> {
        let (segments, inexact) = (self.rules.segments(O::TABLE).unwrap_or_default(), self.inexact);
        let rules = segments.into_iter().flat_map(|segment| segment.rules);
        rules.filter(move |rule| inexact || !rule.inexact).map(|rule| rule.name)
    }

    /// Tests every rule against the table's meanings, as `cargo test` does. This is testing on chosen
    /// values, not proof.
    ///
    /// # Errors
    /// The first rule that gives another result or cannot be tried.
    pub fn check(&self) -> Result<(), CheckFailure> {
        check::check_rules(&mut Graph::<O>::new(), O::meanings(), self.rules, None)
    }

    /// Like [`RuleSet::check`], for the last rule called `name`.
    ///
    /// # Errors
    /// If the rule gives another result, cannot be tried, or is not in the set.
    pub fn check_rule(&self, name: &str) -> Result<(), CheckFailure> {
        check::check_rules(&mut Graph::<O>::new(), O::meanings(), self.rules, Some(name))
    }

    fn rewriter<Outer: Catalog>(&self) -> Result<Rewriter, Error> {
        let segments = self.rules.segments(Outer::TABLE)?;
        Ok(Rewriter::new(Stepper::new(Outer::meanings(), segments, self.inexact)))
    }
}

impl<O> fmt::Debug for RuleSet<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rules.name, if self.inexact { ".inexact()" } else { "" })
    }
}

impl<O: Catalog> Graph<O> {
    /// Folds constants and applies rules to all that `root` depends on, until nothing changes. Gives
    /// what `root` became.
    ///
    /// Nodes are replaced in place, so their other users see the change too. A rule does not fire if it would
    /// change a type, drop or repeat an effect, or be refused by a user's `check`. Nodes that fall out
    /// of use stay until `remove_dead`.
    ///
    /// A call visits all that `root` depends on, so give many roots to [`Graph::rewrite_all`], and nodes
    /// that are being built to a [`Simplifier`].
    ///
    /// # Errors
    /// If the nodes include a placeholder or an illegal cycle, or if the rules loop. The graph is then
    /// valid and means what it meant. The exception is a rule that takes the only `cyclic` op out of a
    /// long loop: that is seen too late, and the illegal cycle stays.
    pub fn rewrite<B: Catalog>(&mut self, root: NodeId, rules: &RuleSet<B>) -> Result<NodeId, Error>
    where
        O: From<B>,
    {
        self.rewrite_all(&[root], rules).map(|rewritten| rewritten.roots[0])
    }

    /// [`Graph::rewrite`] from several roots, with a count of what fired.
    ///
    /// # Errors
    /// As for `rewrite`.
    pub fn rewrite_all<B: Catalog>(
        &mut self,
        roots: &[NodeId],
        rules: &RuleSet<B>,
    ) -> Result<Rewritten, Error>
    where
        O: From<B>,
    {
        rules.rewriter::<O>()?.run(self, roots)
    }

    /// [`Graph::rewrite`] with no rules. A node that has no meaning or would trap is left alone.
    ///
    /// # Errors
    /// If the nodes include a placeholder or an illegal cycle.
    pub fn fold(&mut self, root: NodeId) -> Result<NodeId, Error> {
        self.rewrite(root, &RuleSet::<O>::NONE)
    }
}
