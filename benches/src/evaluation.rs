//! Prepared evaluation, against a `match` interpreter over arrays.

use fastrand::Rng;
use node_catalog::vector::{Graph, Opcode};
use node_catalog::{Type, Value};

use crate::measure::{at_least, header, race, row, timed};

#[derive(Clone, Copy)]
enum Op {
    Add,
    Sub,
    Mul,
    Min,
    Max,
    Neg,
    Abs,
}

const OPS: [Op; 7] = [Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max, Op::Neg, Op::Abs];
const INPUTS: usize = 4;

/// The hand-written lanes. They give the same bits as the catalog's, so arithmetic has one NaN.
trait Arithmetic: node_catalog::LaneType + From<i8> {
    const OPCODES: [Opcode; 7];

    fn apply(op: Op, a: Self, b: Self) -> Self;
}

macro_rules! integers {
    ($($ty:ident $opcodes:expr;)*) => {$(
        impl Arithmetic for $ty {
            const OPCODES: [Opcode; 7] = { use Opcode::*; $opcodes };

            #[inline(always)]
            fn apply(op: Op, a: $ty, b: $ty) -> $ty {
                match op {
                    Op::Add => a.wrapping_add(b),
                    Op::Sub => a.wrapping_sub(b),
                    Op::Mul => a.wrapping_mul(b),
                    Op::Min => a.min(b),
                    Op::Max => a.max(b),
                    Op::Neg => a.wrapping_neg(),
                    Op::Abs => a.wrapping_abs(),
                }
            }
        }
    )*};
}

integers! {
    i8 [AddVB, SubVB, MulVB, MinV, MaxV, NegVB, AbsVB];
    i16 [AddVS, SubVS, MulVS, MinV, MaxV, NegVS, AbsVS];
    i32 [AddVI, SubVI, MulVI, MinV, MaxV, NegVI, AbsVI];
    i64 [AddVL, SubVL, MulVL, MinV, MaxV, NegVL, AbsVL];
}

macro_rules! floats {
    ($($ty:ident $nan:literal $opcodes:expr;)*) => {$(
        impl Arithmetic for $ty {
            const OPCODES: [Opcode; 7] = {
                use Opcode::*;
                $opcodes
            };

            #[inline(always)]
            fn apply(op: Op, a: $ty, b: $ty) -> $ty {
                let canonical = |lane: $ty| if lane.is_nan() { $ty::from_bits($nan) } else { lane };
                match op {
                    Op::Add | Op::Min => canonical(a + b),
                    Op::Sub | Op::Max => canonical(a - b),
                    Op::Mul => canonical(a * b),
                    Op::Neg => -a,
                    Op::Abs => a.abs(),
                }
            }
        }
    )*};
}

floats! {
    f32 0x7fc0_0000 [AddVF, SubVF, MulVF, AddVF, SubVF, NegVF, AbsVF];
    f64 0x7ff8_0000_0000_0000 [AddVD, SubVD, MulVD, AddVD, SubVD, NegVD, AbsVD];
}

fn interpret<T: Arithmetic, const N: usize>(code: &[(Op, u32, u32)], registers: &mut [[T; N]]) {
    for (index, &(op, a, b)) in code.iter().enumerate() {
        let (a, b) = (registers[a as usize], registers[b as usize]);
        macro_rules! lanewise {
            ($($op:ident)*) => { match op { $(Op::$op => std::array::from_fn(|lane| T::apply(Op::$op, a[lane], b[lane])),)* } };
        }
        registers[INPUTS + index] = lanewise!(Add Sub Mul Min Max Neg Abs);
    }
}

fn case<T: Arithmetic, const N: usize>(size: usize) {
    let (mut g, mut rng, ty) =
        (Graph::new(), Rng::with_seed(size as u64), Type::vector(T::LANE, N as u32).unwrap());
    let mut ids: Vec<_> =
        (0..INPUTS as u32).map(|index| g.ins().param(index, ty).unwrap()).collect();
    // Each value is used, so both do the same work: by a node of two operands at most eight later.
    let (mut code, mut unused) = (Vec::new(), Vec::new());
    while code.len() < size || unused.len() > 1 {
        let is_full = code.len() >= size || unused.len() > 4;
        let choice = rng.usize(..if is_full { 5 } else { OPS.len() });
        let mut waiting = unused.clone();
        let mut operand = |rng: &mut Rng| match waiting.len() {
            len if len > 0 && (is_full || rng.bool()) => waiting.remove(rng.usize(..len)),
            _ if rng.bool() => rng.usize(..INPUTS),
            _ => ids.len() - 1 - rng.usize(..8.min(ids.len())),
        };
        let (a, opcode) = (operand(&mut rng), T::OPCODES[choice]);
        let b = if opcode.arity() == 2 { operand(&mut rng) } else { a };
        let id = g.build(opcode, &[ids[a], ids[b]][..opcode.arity().min]).unwrap();
        if id.index() == ids.len() {
            code.push((OPS[choice], a as u32, b as u32));
            waiting.push(ids.len());
            ids.push(id);
            unused = waiting;
        }
    }

    let runs = 2_000_000 / size;
    let arrays: Vec<[[T; N]; INPUTS]> =
        (0..64).map(|_| [(); INPUTS].map(|()| [(); N].map(|()| rng.i8(-3..4).into()))).collect();
    let values: Vec<[Value; INPUTS]> =
        arrays.iter().map(|inputs| inputs.map(Value::from)).collect();
    let (mut evaluator, mut registers) =
        (g.prepare(&ids[ids.len() - 1..]).unwrap(), vec![[T::default(); N]; ids.len()]);
    let mut by_hand = |run: usize| {
        registers[..INPUTS].copy_from_slice(&arrays[run % 64]);
        interpret(&code, &mut registers);
        registers[ids.len() - 1]
    };
    assert!((0..64).all(|run| { evaluator.run(&values[run]).unwrap()[0] == by_hand(run).into() }));
    let times = race(
        runs * code.len(),
        [
            &mut || {
                timed(|| {
                    (0..runs).for_each(|run| {
                        _ = std::hint::black_box(evaluator.run(&values[run % 64]).unwrap())
                    })
                })
            },
            &mut || timed(|| (0..runs).for_each(|run| _ = std::hint::black_box(by_hand(run)))),
        ],
    );
    row(format!("{ty}, {size} nodes"), &times, at_least(times[1] / times[0], 1.0));
}

pub fn run() {
    header("Nanoseconds for a node:", &["Graph", "node-catalog", "`match`", "Speed"]);
    for size in [20, 500, 50_000] {
        case::<i8, 16>(size);
        case::<i16, 8>(size);
        case::<i32, 4>(size);
        case::<i64, 2>(size);
        case::<f32, 4>(size);
        case::<f64, 2>(size);
    }
}
