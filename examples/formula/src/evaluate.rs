//! Running a kernel by the table's meanings, which is what the C must agree with.

use node_catalog::Value;

use crate::{ACTIVE, Error, FIRST_ARRAY, Kernel, LANES, SUMS};

impl Kernel {
    /// The formula's value at each index of `arrays`, or for a sum just the total.
    ///
    /// # Errors
    /// If there is not one array for each of [`Kernel::arrays`], or their lengths differ.
    pub fn evaluate(&self, arrays: &[&[f32]]) -> Result<Vec<f32>, Error> {
        let len = arrays.first().map_or(0, |array| array.len());
        if arrays.len() != self.arrays.len() || arrays.iter().any(|array| array.len() != len) {
            return Err(format!("expected arrays of one length for {:?}", self.arrays).into());
        }
        let mut inputs = vec![Value::from(0); FIRST_ARRAY as usize + arrays.len()];
        let turns = (0..len).step_by(LANES);

        let Some([_, first, next]) = self.phi() else {
            let (mut turn, mut elements) = (self.graph.prepare(&[self.result])?, Vec::new());
            for start in turns {
                load(&mut inputs, arrays, start);
                elements.extend(<[f32; LANES]>::try_from(&turn.run(&inputs)?[0])?);
            }
            elements.truncate(len);
            return Ok(elements);
        };

        let mut turn = self.graph.prepare(&[next])?;
        inputs[SUMS as usize] = self.graph.eval(first, &[])?;
        for start in turns {
            load(&mut inputs, arrays, start);
            inputs[ACTIVE as usize] = lanes(|lane| start + lane < len);
            inputs[SUMS as usize] = turn.run(&inputs)?[0].clone();
        }
        Ok(vec![self.graph.eval(self.result, &inputs)?.try_into()?])
    }
}

fn load(inputs: &mut [Value], arrays: &[&[f32]], start: usize) {
    for (input, array) in inputs[FIRST_ARRAY as usize..].iter_mut().zip(arrays) {
        *input = lanes(|lane| array.get(start + lane).copied().unwrap_or(0.0));
    }
}

fn lanes<T: node_catalog::LaneType>(lane: impl FnMut(usize) -> T) -> Value {
    Value::from(std::array::from_fn::<T, LANES, _>(lane))
}
