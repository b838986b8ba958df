//! A small compiler from formulas over arrays of `f32` to C with vector extensions.
//!
//! ```
//! let mut kernel = formula::parse("sum(x * (1 + 2))")?;
//! kernel.simplify()?;
//! assert_eq!(kernel.evaluate(&[&[1.0, 2.0, 3.0, 4.0, 5.0]])?, [45.0]);
//! assert!(kernel.to_c()?.contains("void formula("));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod evaluate;
pub mod ir;
mod lower;
mod parse;

use node_catalog::NodeId;

pub use parse::parse;

/// Why a formula could not be compiled or evaluated.
pub type Error = Box<dyn std::error::Error>;

/// How many elements one turn of the loop handles.
const LANES: usize = 4;

// The inputs of one turn of the loop.
/// The sums of the turns before.
const SUMS: u32 = 0;
/// Which lanes are inside the arrays. In the last turn some may not be.
const ACTIVE: u32 = 1;
/// The first array's elements. Those of the others follow.
const FIRST_ARRAY: u32 = 2;

/// One turn of a loop over arrays of one length.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The nodes.
    pub graph: ir::Graph,
    /// The elements to store, or for a sum the total after the loop.
    pub result: NodeId,
    /// The arrays' names, in the order of their first use.
    pub arrays: Vec<String>,
}

impl Kernel {
    /// Folds constants, applies the rules and drops what is then unused.
    ///
    /// # Errors
    /// If the rules never finish.
    pub fn simplify(&mut self) -> Result<(), Error> {
        self.result = self.graph.rewrite(self.result, &ir::Simplify)?;
        self.graph.remove_dead(&[self.result])?;
        Ok(())
    }

    /// The phi that carries a sum from turn to turn, with its first and its next value.
    fn phi(&self) -> Option<[NodeId; 3]> {
        self.graph.nodes().find_map(|id| match self.graph.view(id) {
            ir::View::Phi { first, next, .. } => Some([id, first, next]),
            _ => None,
        })
    }
}
