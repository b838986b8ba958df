//! Seeded streams of requests, and each entrant's way of answering one.

use fastrand::Rng;
use node_catalog::{NodeId, Type, Value};

use self::ir::{Graph, Opcode};
use super::{Interner, egg_ids, ordered};

pub mod ir {
    node_catalog::catalog! {
        emit opcodes, graph, node, visitor;

        lanes Float { F = f32 }

        class Unary (a: vec) -> vec;
        class Binary (a: vec, b: vec) -> vec;

        op Param { index: u32 } -> given [input];
        op Const { value: node_catalog::Value } [constant];
        op Neg<Float>: Unary;
        op Abs<Float>: Unary;
        op Add<Float>: Binary [commutative];
        op Mul<Float>: Binary [commutative];
        op Sub<Float>: Binary;
        op Div<Float>: Binary;
        op Fma<Float> (a: vec, b: vec, c: vec) -> vec;
    }
}

/// The operands are the positions of earlier requests. A leaf has its number first.
#[derive(Clone, Copy)]
pub struct Request(pub Opcode, pub [u32; 3]);

#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub requests: usize,
    /// The share of requests, in percent, that repeat one of the last 256.
    pub repeats: u32,
    pub scattered: bool,
}

impl Workload {
    pub const fn shaped(name: &'static str, requests: usize) -> Workload {
        Workload { name, requests, repeats: 25, scattered: false }
    }

    /// Enough graphs for a million requests, so that no predictor learns one by heart.
    pub fn traces(self) -> Vec<Vec<Request>> {
        (0..1_000_000usize.div_ceil(self.requests)).map(|seed| self.trace(seed as u64)).collect()
    }

    pub fn trace(self, seed: u64) -> Vec<Request> {
        use Opcode::*;
        let mut rng = Rng::with_seed(seed);
        let mut trace: Vec<_> = (0..16).map(|index| Request(Param, [index, 0, 0])).collect();
        while trace.len() < self.requests {
            let len = trace.len() as u32;
            let recent = |rng: &mut Rng, window: u32| len - 1 - rng.u32(..window.min(len));
            let operands = [(); 3].map(|()| match rng.u32(..100) {
                _ if self.scattered => rng.u32(..len),
                0..15 => rng.u32(..16),
                15..90 => recent(&mut rng, 8),
                _ => recent(&mut rng, 1024),
            });
            trace.push(match rng.u32(..100) {
                _ if rng.u32(..100) < self.repeats => trace[recent(&mut rng, 256) as usize],
                0..5 => Request(Const, [rng.u32(..1 << 24), 0, 0]),
                5..15 => Request([NegF, AbsF][rng.usize(..2)], operands),
                15..90 => Request([AddF, MulF, SubF, DivF][rng.usize(..4)], operands),
                _ => Request(FmaF, operands),
            });
        }
        trace
    }
}

/// Answers a trace with a new `S`. `ids` has the answer to each request so far.
#[inline]
pub fn replay<S: Default, Id>(
    trace: &[Request],
    ids: &mut Vec<Id>,
    answer: impl Fn(&mut S, Request, &[Id]) -> Id + Copy,
) -> S {
    let mut state = S::default();
    ids.clear();
    for &request in trace {
        let id = answer(&mut state, request, ids);
        ids.push(id);
    }
    state
}

#[inline]
pub fn splat(number: u32) -> Value {
    Value::from([number as f32; 4])
}

/// Every entrant branches first on the number of operands, then chooses among opcodes of that number.
macro_rules! by_arity {
    ($request:expr, $ids:expr, |$opcode:ident| ($a:ident, $b:ident, $c:ident) $binary:expr, $unary:expr, $ternary:expr, ($number:ident) $constant:expr, $param:expr) => {{
        let Request($opcode, operands) = $request;
        let (x, $number) = (|position: usize| $ids[operands[position] as usize], operands[0]);
        if $opcode.is_a(ir::Class::Binary) {
            let ($a, $b) = (x(0), x(1));
            $binary
        } else if $opcode.is_a(ir::Class::Unary) {
            let $a = x(0);
            $unary
        } else if $opcode == Opcode::FmaF {
            let ($a, $b, $c) = (x(0), x(1), x(2));
            $ternary
        } else if $opcode == Opcode::Const {
            $constant
        } else {
            $param
        }
    }};
}

#[inline(always)]
pub fn by_constructor(g: &mut Graph, request: Request, ids: &[NodeId]) -> NodeId {
    let ins = g.ins();
    let built = by_arity!(request, ids, |opcode| (a, b, c)
        match opcode {
            Opcode::AddF => ins.add_f(a, b),
            Opcode::MulF => ins.mul_f(a, b),
            Opcode::SubF => ins.sub_f(a, b),
            _ => ins.div_f(a, b),
        },
        if opcode == Opcode::NegF { ins.neg_f(a) } else { ins.abs_f(a) },
        ins.fma_f(a, b, c),
        (number) ins.const_(splat(number)),
        ins.param(number, Type::F32X4)
    );
    built.unwrap()
}

/// Leaves have attributes, so they go through `build_with` if `BY_NAME`, or else their constructors.
#[inline(always)]
pub fn by_opcode<const BY_NAME: bool>(g: &mut Graph, request: Request, ids: &[NodeId]) -> NodeId {
    let built = by_arity!(request, ids, |opcode| (a, b, c)
        g.build(opcode, &[a, b]),
        g.build(opcode, &[a]),
        g.build(opcode, &[a, b, c]),
        (number) match BY_NAME {
            true => g.build_with(opcode, &[], &[("value", splat(number).into())], &[]),
            false => g.ins().const_(splat(number)),
        },
        match BY_NAME {
            true => g.build_with(opcode, &[], &[("index", number.into())], &[Type::F32X4]),
            false => g.ins().param(number, Type::F32X4),
        }
    );
    built.unwrap()
}

#[inline(always)]
pub fn owned<Id: Copy>(request: Request, ids: &[Id]) -> ir::Node<Id> {
    use ir::Node;
    by_arity!(request, ids, |opcode| (a, b, c)
        match opcode {
            Opcode::AddF => Node::AddF { a, b },
            Opcode::MulF => Node::MulF { a, b },
            Opcode::SubF => Node::SubF { a, b },
            _ => Node::DivF { a, b },
        },
        if opcode == Opcode::NegF { Node::NegF { a } } else { Node::AbsF { a } },
        Node::FmaF { a, b, c },
        (number) Node::Const { value: splat(number) },
        Node::Param { index: number, ty: Type::F32X4 }
    )
}

/// The interning peers' best form: 16 bytes, no types, a constant as one number, and a variant for each
/// number of operands. A variant for each opcode costs them a mispredicted branch more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grouped {
    Param(u32),
    Const(u32),
    Unary(Opcode, u32),
    Binary(Opcode, u32, u32),
    Fma(u32, u32, u32),
}

#[inline(always)]
fn grouped(request: Request, ids: &[u32]) -> Grouped {
    by_arity!(request, ids, |opcode| (a, b, c)
        {
            let commutes = matches!(opcode, Opcode::AddF | Opcode::MulF);
            let [a, b] = std::hint::select_unpredictable(commutes, ordered(a, b), [a, b]);
            Grouped::Binary(opcode, a, b)
        },
        Grouped::Unary(opcode, a),
        Grouped::Fma(a, b, c),
        (number) Grouped::Const(number),
        Grouped::Param(number)
    )
}

#[inline(always)]
pub fn by_hand(interner: &mut impl Interner<Grouped>, request: Request, ids: &[u32]) -> u32 {
    interner.intern(grouped(request, ids))
}

/// Shares nothing: the cost of the loop that every entrant pays.
#[inline(always)]
pub fn by_push(nodes: &mut Vec<Grouped>, request: Request, ids: &[u32]) -> u32 {
    nodes.push(grouped(request, ids));
    nodes.len() as u32 - 1
}

/// The peer of `Node` and `View`, with a variant for each opcode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hand<C = u32> {
    Param(u32),
    Const(C),
    Neg(u32),
    Abs(u32),
    Add(u32, u32),
    Mul(u32, u32),
    Sub(u32, u32),
    Div(u32, u32),
    Fma(u32, u32, u32),
}

#[inline(always)]
pub fn hand<C>(request: Request, ids: &[u32], constant: impl Fn(u32) -> C) -> Hand<C> {
    match grouped(request, ids) {
        Grouped::Param(index) => Hand::Param(index),
        Grouped::Const(number) => Hand::Const(constant(number)),
        Grouped::Unary(Opcode::NegF, a) => Hand::Neg(a),
        Grouped::Unary(_, a) => Hand::Abs(a),
        Grouped::Binary(Opcode::AddF, a, b) => Hand::Add(a, b),
        Grouped::Binary(Opcode::MulF, a, b) => Hand::Mul(a, b),
        Grouped::Binary(Opcode::SubF, a, b) => Hand::Sub(a, b),
        Grouped::Binary(_, a, b) => Hand::Div(a, b),
        Grouped::Fma(a, b, c) => Hand::Fma(a, b, c),
    }
}

egg::define_language! {
    pub enum Egg {
        Param(u32),
        Const(i32),
        "neg" = Neg([egg::Id; 1]),
        "abs" = Abs([egg::Id; 1]),
        "+" = Add([egg::Id; 2]),
        "*" = Mul([egg::Id; 2]),
        "-" = Sub([egg::Id; 2]),
        "/" = Div([egg::Id; 2]),
        "fma" = Fma([egg::Id; 3]),
    }
}

#[inline]
pub fn by_egg(graph: &mut egg::EGraph<Egg, ()>, request: Request, ids: &[u32]) -> u32 {
    graph.intern(match hand(request, ids, |number| number as i32) {
        Hand::Param(index) => Egg::Param(index),
        Hand::Const(number) => Egg::Const(number),
        Hand::Neg(a) => Egg::Neg(egg_ids([a])),
        Hand::Abs(a) => Egg::Abs(egg_ids([a])),
        Hand::Add(a, b) => Egg::Add(egg_ids([a, b])),
        Hand::Mul(a, b) => Egg::Mul(egg_ids([a, b])),
        Hand::Sub(a, b) => Egg::Sub(egg_ids([a, b])),
        Hand::Div(a, b) => Egg::Div(egg_ids([a, b])),
        Hand::Fma(a, b, c) => Egg::Fma(egg_ids([a, b, c])),
    })
}
