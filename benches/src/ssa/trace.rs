//! The requests of a front end. Operands are positions of earlier requests.

use fastrand::Rng;

use super::table::Opcode;

pub enum Request {
    Entry,
    Param(u32),
    Const(i64),
    Binary(Opcode, [u32; 2]),
    Less([u32; 2]),
    Select([u32; 3]),
    Load([u32; 2], i32),
    Store([u32; 3], i32),
    /// The first operand is memory.
    Call(Vec<u32>, u32),
    Phi(Vec<u32>),
}

/// Ends with a call that takes every value that nothing else uses.
pub fn trace(len: usize, seed: u64) -> Vec<Request> {
    use Request::*;
    let mut rng = Rng::with_seed(seed);
    let mut trace: Vec<_> = [Entry].into_iter().chain((0..4).map(Param)).collect();
    let (mut memory, mut values, mut unused) = (0, vec![1, 2, 3, 4], Vec::new());
    while trace.len() < len {
        // A sixth of the operands are small constants, asked for at each use.
        let mut operand = |rng: &mut Rng, trace: &mut Vec<Request>| match rng.u8(..6) {
            0 => {
                trace.push(Const(rng.choice([0, 1, 1, 2, 4, 8, -1, 255]).unwrap()));
                trace.len() as u32 - 1
            }
            1 => values[values.len() - 1 - rng.usize(..values.len().min(256))],
            _ => unused.pop().unwrap_or_else(|| values[values.len() - 1 - rng.usize(..4)]),
        };
        let (a, b) = (operand(&mut rng, &mut trace), operand(&mut rng, &mut trace));
        let request = match rng.u8(..20) {
            0..4 => Load([memory, a], 8 * rng.i32(0..8)),
            4..6 => Store([memory, a, b], 8 * rng.i32(0..8)),
            6 => Call([memory, a, b, a][..rng.usize(2..5)].into(), rng.u32(..50)),
            7 => Phi([a, b, a][..rng.usize(2..4)].into()),
            8 => {
                trace.push(Less([a, b]));
                Select([trace.len() as u32 - 1, a, b])
            }
            _ => {
                use Opcode::*;
                Binary(rng.choice([Add, Add, Sub, Mul, Xor]).unwrap(), [a, b])
            }
        };
        if matches!(request, Store(..) | Call(..)) {
            memory = trace.len() as u32;
        } else {
            values.push(trace.len() as u32);
            unused.push(trace.len() as u32);
        }
        trace.push(request);
    }
    unused.insert(0, memory);
    trace.push(Call(unused, 0));
    trace
}
