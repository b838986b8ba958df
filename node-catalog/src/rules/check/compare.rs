//! Looks for inputs on which two sides of a claim differ.

use alloc::vec::Vec;

use crate::eval::{Evaluator, meaning::Meanings};
use crate::rules::samples::Sampler;
use crate::{AnyGraph, Error, ErrorKind, Lane, NodeId, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Every combination of one lane of each input.
    Exhaustive,
    /// Every combination of edges, if that is a few thousand, then random values.
    Thorough,
    /// Each edge of one input, or as many random values.
    Edges,
    /// A few random values, and edges in all lanes at once.
    Glance,
}

pub(super) struct Difference {
    pub inputs: Vec<Value>,
    /// `None` is a trap.
    pub outcomes: [Option<Value>; 2],
}

pub(super) struct Comparison<'g> {
    root: NodeId,
    sides: [Evaluator<'g>; 2],
    /// The inputs that trade places for the second side.
    swapped: Option<(usize, usize)>,
    inputs: Vec<Value>,
}

impl<'g> Comparison<'g> {
    #[inline]
    pub fn new(
        graph: &'g AnyGraph,
        meanings: &Meanings,
        sides: &[NodeId],
        inputs: &[NodeId],
        swapped: Option<(usize, usize)>,
    ) -> Result<Self, Error> {
        let number = |id| inputs.iter().position(|&input| input == id);
        let side = |root: NodeId| match swapped {
            Some(_) => {
                Evaluator::new(graph, meanings, &graph.results(root).collect::<Vec<_>>(), &number)
            }
            None => Evaluator::new(graph, meanings, &[root], &number),
        };
        // An input with no value, such as memory, is one that no meaning sees.
        let inputs =
            inputs.iter().map(|&id| Value::zero(graph.ty(id)).unwrap_or(Value::from(false)));
        Ok(Comparison {
            root: sides[0],
            sides: [side(sides[0])?, side(sides[sides.len() - 1])?],
            swapped,
            inputs: inputs.collect(),
        })
    }

    #[inline]
    pub fn search(&mut self, sampler: &mut Sampler, effort: Effort) -> Option<Difference> {
        let (listed, random) = match effort {
            Effort::Exhaustive => (1 << 16, 64),
            Effort::Thorough => (8192, 1024),
            Effort::Edges => (96, 16),
            Effort::Glance => (0, 8),
        };
        let lanes: Vec<Lane> = self.inputs.iter().filter_map(|value| value.ty().lane()).collect();
        let bits: u32 = lanes.iter().copied().map(Lane::width).sum();
        let domains: Vec<Vec<u128>> = lanes
            .iter()
            .map(|&lane| match effort {
                Effort::Exhaustive if bits <= 16 => (0..1 << lane.width()).collect(),
                _ => sampler.edges(lane).to_vec(),
            })
            .collect();
        let combinations =
            domains.iter().try_fold(1usize, |product, domain| product.checked_mul(domain.len()));
        let fits = combinations.is_some_and(|count| count <= listed);
        if fits && let Some(difference) = self.enumerate(&domains) {
            return Some(difference);
        }

        let Some(longest) = self.inputs.iter().map(|value| value.ty().lanes() as usize).max()
        else {
            return self.differs();
        };
        let runs = (random + if fits { 0 } else { listed / 2 }).div_ceil(longest);
        for _ in 0..runs {
            for input in &mut self.inputs {
                *input = sampler.value(input.ty())?;
            }
            if let Some(difference) = self.differs() {
                return Some(difference);
            }
        }
        // A reduction's edges need a value in every lane, as a sum of `-0.0` does.
        let edges =
            domains.iter().map(Vec::len).max().filter(|_| {
                effort != Effort::Edges && effort != Effort::Exhaustive && longest <= 2
            });
        (0..edges?).find_map(|index| {
            for (input, domain) in self.inputs.iter_mut().zip(&domains) {
                *input = Value::from_splat_bits(input.ty(), domain[index % domain.len()])?;
            }
            self.differs()
        })
    }

    /// Tries every combination. Vectors take successive ones in their lanes, for each of the scalars'.
    #[inline]
    fn enumerate(&mut self, domains: &[Vec<u128>]) -> Option<Difference> {
        let (vectors, scalars): (Vec<usize>, Vec<usize>) =
            (0..domains.len()).partition(|&input| self.inputs[input].ty().is_vector());
        let count =
            |inputs: &[usize]| inputs.iter().map(|&input| domains[input].len()).product::<usize>();
        let step = vectors
            .iter()
            .map(|&input| self.inputs[input].ty().lanes() as usize)
            .min()
            .unwrap_or(1);
        let fill = |values: &mut [Value], inputs: &[usize], first: usize| {
            let mut period = 1;
            for &input in inputs {
                let domain = domains[input].as_slice();
                values[input].fill_bits(|lane| domain[(first + lane) / period % domain.len()]);
                period *= domain.len();
            }
        };
        for outer in 0..count(&scalars) {
            fill(&mut self.inputs, &scalars, outer);
            for inner in (0..count(&vectors)).step_by(step) {
                fill(&mut self.inputs, &vectors, inner);
                if let Some(difference) = self.differs() {
                    return Some(difference);
                }
            }
        }
        None
    }

    /// Shows `found` again at this comparison's lengths, with values as simple as will do.
    #[inline]
    pub fn shrink(&mut self, sampler: &mut Sampler, found: &Difference) -> Option<Difference> {
        let longest =
            found.inputs.iter().map(|value| value.ty().lanes() as usize).max().unwrap_or(1);
        let mut smallest = (0..longest).find_map(|start| {
            for (input, source) in self.inputs.iter_mut().zip(&found.inputs) {
                input.fill_bits(|lane| {
                    source.lane_bits((start + lane) % source.ty().lanes() as usize)
                });
            }
            self.differs()
        })?;
        for input in 0..self.inputs.len() {
            let ty = self.inputs[input].ty();
            let simpler = sampler.edges(ty.lane()?).iter().find_map(|&bits| {
                self.inputs[input] = Value::from_splat_bits(ty, bits)?;
                self.differs()
            });
            smallest = simpler.unwrap_or(smallest);
            self.inputs.clone_from(&smallest.inputs);
        }
        Some(smallest)
    }

    #[inline]
    fn differs(&mut self) -> Option<Difference> {
        let [before, after] = &mut self.sides;
        let before = match before.run(&self.inputs) {
            // An inner node of the pattern stays in the graph, and traps whatever the rule does.
            Err(error) if !matches!(error.kind(), ErrorKind::Trap { node, .. } if *node == self.root) =>
            {
                return None;
            }
            outcome => outcome.ok(),
        };
        let swap =
            |inputs: &mut [Value]| self.swapped.into_iter().for_each(|(a, b)| inputs.swap(a, b));
        swap(&mut self.inputs);
        let after = after.run(&self.inputs).ok();
        swap(&mut self.inputs);
        let position = match (before, after) {
            (Some(before), Some(after)) => {
                before.iter().zip(after).position(|(a, b)| a != b && !a.eq_ignoring_nan_bits(b))?
            }
            (None, None) => return None,
            _ => 0,
        };
        Some(Difference {
            inputs: self.inputs.clone(),
            outcomes: [before, after].map(|values| Some(values?[position].clone())),
        })
    }
}
