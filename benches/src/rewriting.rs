//! `rewrite`, against Cranelift's optimiser on the same straight-line vector code.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{AbiParam, ConstantData, Function, InstBuilder, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, control::ControlPlane, isa};
use fastrand::Rng;
use node_catalog::vector::{Graph, Opcode, Simplify};
use node_catalog::{NodeId, Type, Value};

use crate::measure::{at_least, at_most, header, race, row, timed};

/// The same code as a graph with its root, and as a function.
///
/// A fifth of the operands are constants and some are repeated, so that rules have work. Each value
/// joins a sum at the end if nothing else uses it.
pub fn program(size: usize) -> (Graph, NodeId, Function) {
    use Opcode::*;
    let (mut g, mut function, mut rng) = (Graph::new(), Function::new(), Rng::with_seed(5));
    function.signature.params = vec![AbiParam::new(types::I32X4); 8];
    function.signature.returns = vec![AbiParam::new(types::I32X4)];
    let block = function.dfg.make_block();
    let params = (0..8).map(|index| {
        (
            g.ins().param(index, Type::I32X4).unwrap(),
            function.dfg.append_block_param(block, types::I32X4),
        )
    });
    let (mut values, mut used): (Vec<_>, _) = (params.collect(), vec![false; 8]);
    let mut cursor = FuncCursor::new(&mut function);
    cursor.insert_block(block);

    let splats = [0, 1, -1, 2, 3, 8, 255, 1000].map(|lane: i32| {
        let value = Value::from([lane; 4]);
        let data = cursor.func.dfg.constants.insert(ConstantData::from(value.as_bytes()));
        (g.ins().const_(value).unwrap(), cursor.ins().vconst(types::I32X4, data))
    });
    let counts = [0, 1, 3, 16].map(|count: i32| {
        (
            g.ins().const_(Value::from(count)).unwrap(),
            cursor.ins().iconst(types::I32, i64::from(count)),
        )
    });
    while g.len() < size {
        let mut operand = |rng: &mut Rng| {
            let index =
                if rng.u8(..6) == 0 { rng.usize(..8) } else { values.len() - 1 - rng.usize(..8) };
            used[index] = true;
            values[index]
        };
        let opcode = rng
            .choice([
                AddVI, AddVI, SubVI, SubVI, MulVI, AndV, OrV, XorV, XorV, MinV, NegVI, NotV,
                LShiftVI, URShiftVI,
            ])
            .unwrap();
        let a = operand(&mut rng);
        let b = match opcode {
            LShiftVI | URShiftVI => rng.choice(counts).unwrap(),
            NegVI | NotV => a,
            _ if rng.u8(..5) == 0 => rng.choice(splats).unwrap(),
            _ => operand(&mut rng),
        };
        let id = g.build(opcode, &[a.0, b.0][..opcode.arity().min]).unwrap();
        if id.index() + 1 == g.len() && id > values[values.len() - 1].0 {
            let (ins, a, b) = (cursor.ins(), a.1, b.1);
            values.push((
                id,
                match opcode {
                    AddVI => ins.iadd(a, b),
                    SubVI => ins.isub(a, b),
                    MulVI => ins.imul(a, b),
                    AndV => ins.band(a, b),
                    OrV => ins.bor(a, b),
                    XorV => ins.bxor(a, b),
                    MinV => ins.smin(a, b),
                    NegVI => ins.ineg(a),
                    NotV => ins.bnot(a),
                    LShiftVI => ins.ishl(a, b),
                    _ => ins.ushr(a, b),
                },
            ));
            used.push(false);
        }
    }
    let loose = values.iter().zip(used).filter(|(_, used)| !used).map(|(&value, _)| value);
    let sum = loose
        .reduce(|sum, value| {
            (g.ins().add_vi(sum.0, value.0).unwrap(), cursor.ins().iadd(sum.1, value.1))
        })
        .unwrap();
    cursor.ins().return_(&[sum.1]);
    (g, sum.0, function)
}

pub fn run() {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").unwrap();
    flags.set("enable_verifier", "false").unwrap();
    let isa = isa::lookup_by_name(std::env::consts::ARCH)
        .unwrap()
        .finish(settings::Flags::new(flags))
        .unwrap();

    header(
        "Nanoseconds for a node, dead ones removed:",
        &["Nodes", "node-catalog", "Cranelift", "Nodes left", "Cranelift's left", "Speed"],
    );
    let mut ours = Vec::new();
    for size in [1000, 100_000, 1_000_000] {
        let (graph, root, function) = program(size);
        let inputs: Vec<_> = (1..=8).map(|n| Value::from([n, -n, 77 * n, n << 20])).collect();
        let (value, mut left, mut cranelift_left) = (graph.eval(root, &inputs), 0, 0);
        let rewrite = &mut || {
            let mut g = graph.clone();
            let (time, root) = timed(|| {
                g.rewrite(root, &Simplify)
                    .and_then(|root| g.remove_dead(&[root]).map(|_| root))
                    .unwrap()
            });
            assert_eq!(g.eval(root, &inputs), value);
            left = g.len();
            (time, ())
        };
        let optimise = &mut || {
            let mut context = Context::for_function(function.clone());
            let (time, ()) =
                timed(|| context.optimize(&*isa, &mut ControlPlane::default()).unwrap());
            let layout = &context.func.layout;
            cranelift_left = layout.blocks().flat_map(|block| layout.block_insts(block)).count();
            (time, ())
        };
        let [time, cranelift] = race(graph.len(), [rewrite, optimise]);
        row(
            graph.len(),
            &[time, cranelift, left as f64, cranelift_left as f64],
            at_least(cranelift / time, 2.0),
        );
        ours.push(time);
    }
    println!(
        "\nTime for a node, from the second size to the third: {}.",
        at_most(ours[2] / ours[1], 1.5)
    );
}
