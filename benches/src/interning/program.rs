//! A real program's operations: the optimised LLVM IR that rustc emits for `regex-syntax`.
//!
//! Each function is a graph. Memory is threaded through loads, stores and calls in the order of the
//! text. A phi is an input, since its operands come later, and branches are left out.

use node_catalog::{NodeId, Type};
use rustc_hash::FxHashMap;

use self::ir::{Graph, Opcode};
use super::{IndexSet, Interner, MapAndVec, egg_ids, ordered};
use crate::building::Project;
use crate::measure::{at_least, header, race, row, timed};

mod ir {
    node_catalog::catalog! {
        class Binary (a: T, b: T) -> T;

        op Input { index: u32 } -> given;
        op Constant { bits: u64 } -> given;
        op Add: Binary [commutative];
        op Mul: Binary [commutative];
        op And: Binary [commutative];
        op Or: Binary [commutative];
        op Xor: Binary [commutative];
        op Sub: Binary;
        op Shift: Binary;
        op Divide: Binary;
        op Offset (base: i64, index: any) -> i64;
        op Select (condition: any, a: T, b: T) -> T;
        op Compare (a: T, b: T) { predicate: u32 } -> bool;
        op Convert (a: any) { kind: u32 } -> given;
        op Load (memory: memory, address: i64) -> given [reads];
        op Store (memory: memory, address: i64, value: any) -> memory [writes];
        op Call (memory: memory, arguments: any*) { callee: u32 } -> memory [writes];
    }
}

/// `operands` are positions of earlier steps, and `number` is the attribute.
struct Step {
    opcode: Opcode,
    ty: Type,
    number: u64,
    operands: [u32; 3],
    arguments: Vec<u32>,
}

#[derive(Default)]
struct Function<'a> {
    steps: Vec<Step>,
    values: FxHashMap<&'a str, u32>,
    memory: u32,
}

fn numbered(text: &str) -> u64 {
    text.parse::<i64>().map_or_else(
        |_| std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, text),
        |number| number as u64,
    )
}

/// A pointer is an `i64`, and an aggregate or a vector an `i128`.
fn type_of(text: &str) -> Type {
    let first = text.split(' ').find(|word| {
        word.starts_with(['{', '<', '['])
            || matches!(*word, "ptr" | "i1" | "i8" | "i16" | "i32" | "i64")
    });
    match first.unwrap_or_default() {
        "ptr" => Type::I64,
        "i1" => Type::BOOL,
        word => word.parse().unwrap_or(Type::I128),
    }
}

/// Splits at the commas that are in no brackets.
fn fields(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let pieces = text.split(|mark| {
        depth += i32::from("([{<".contains(mark)) - i32::from(")]}>".contains(mark));
        mark == ',' && depth == 0
    });
    pieces.map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

impl<'a> Function<'a> {
    fn push(&mut self, opcode: Opcode, ty: Type, number: u64, given: &[u32]) -> u32 {
        let mut operands = [0; 3];
        operands[..given.len()].copy_from_slice(given);
        self.steps.push(Step { opcode, ty, number, operands, arguments: Vec::new() });
        self.steps.len() as u32 - 1
    }

    fn input(&mut self, ty: Type) -> u32 {
        self.push(Opcode::Input, ty, self.steps.len() as u64, &[])
    }

    /// The value that ends `field`. A constant is asked for at each use, as a front end does.
    fn value(&mut self, field: &'a str, ty: Type) -> u32 {
        let name = field.rsplit(' ').next().unwrap_or_default();
        match self.values.get(name).copied() {
            Some(known) if self.steps[known as usize].ty == ty => known,
            _ if name.starts_with('%') => {
                let input = self.input(ty);
                self.values.insert(name, input);
                input
            }
            _ => self.push(Opcode::Constant, ty, numbered(name), &[]),
        }
    }

    fn typed(&mut self, field: &'a str) -> u32 {
        self.value(field, type_of(field))
    }

    fn instruction(&mut self, text: &'a str) -> Option<u32> {
        let (word, rest) = text.trim_start_matches("tail ").split_once(' ')?;
        let (parts, memory) = (fields(rest), self.memory);
        let ty = type_of(parts.first()?);
        let binary = |this: &mut Self, opcode, result, number| {
            let operands = [this.value(parts[0], ty), this.value(parts.get(1)?, ty)];
            Some(this.push(opcode, result, number, &operands))
        };
        match word {
            "add" => binary(self, Opcode::Add, ty, 0),
            "mul" => binary(self, Opcode::Mul, ty, 0),
            "and" => binary(self, Opcode::And, ty, 0),
            "or" => binary(self, Opcode::Or, ty, 0),
            "xor" => binary(self, Opcode::Xor, ty, 0),
            "sub" => binary(self, Opcode::Sub, ty, 0),
            "shl" | "lshr" | "ashr" => binary(self, Opcode::Shift, ty, 0),
            "udiv" | "sdiv" | "urem" | "srem" => binary(self, Opcode::Divide, ty, 0),
            "icmp" => binary(
                self,
                Opcode::Compare,
                Type::BOOL,
                numbered(rest.trim_start_matches("samesign ").split(' ').next()?),
            ),
            "phi" => Some(self.input(ty)),
            "alloca" => Some(self.input(Type::I64)),
            "select" => {
                let ty = type_of(parts.get(1)?);
                let operands =
                    [self.typed(parts[0]), self.value(parts[1], ty), self.value(parts.get(2)?, ty)];
                Some(self.push(Opcode::Select, ty, 0, &operands))
            }
            "getelementptr" => {
                let operands = [self.value(parts.get(1)?, Type::I64), self.typed(parts.get(2)?)];
                Some(self.push(Opcode::Offset, Type::I64, 0, &operands))
            }
            "zext" | "sext" | "trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "extractvalue"
            | "freeze" => {
                let (from, to) = parts[0].split_once(" to ").unwrap_or((parts[0], "i64"));
                let operand = self.typed(from);
                Some(self.push(
                    Opcode::Convert,
                    type_of(to),
                    numbered(parts.get(1).unwrap_or(&word)),
                    &[operand],
                ))
            }
            "load" => {
                let address = self.value(parts.get(1)?, Type::I64);
                Some(self.push(Opcode::Load, ty, 0, &[memory, address]))
            }
            "store" => {
                let operands = [memory, self.value(parts.get(1)?, Type::I64), self.typed(parts[0])];
                self.memory = self.push(Opcode::Store, Type::MEMORY, 0, &operands);
                None
            }
            "call" | "invoke" => {
                let (result, call) = rest.split_once(" @")?;
                let (callee, list) = call.split_once('(')?;
                let arguments = fields(list.rsplit_once(')')?.0)
                    .into_iter()
                    .map(|field| self.typed(field))
                    .collect();
                self.memory = self.push(Opcode::Call, Type::MEMORY, numbered(callee), &[memory]);
                self.steps[self.memory as usize].arguments = arguments;
                (!result.ends_with("void"))
                    .then(|| self.push(Opcode::Convert, type_of(result), 0, &[self.memory]))
            }
            _ => None,
        }
    }
}

fn parse(text: &str) -> Vec<Vec<Step>> {
    let bodies =
        text.split("\ndefine ").skip(1).filter_map(|function| function.split("\n}").next());
    let functions = bodies.map(|body| {
        let mut function = Function::default();
        function.input(Type::MEMORY);
        for line in body.lines().skip(1).map(str::trim) {
            let (name, instruction) =
                line.split_once(" = ").filter(|_| line.starts_with('%')).unwrap_or(("", line));
            let value = function.instruction(instruction);
            function.values.extend(value.map(|value| (name, value)));
        }
        function.steps
    });
    functions.collect()
}

fn ours(steps: &[Step], ids: &mut Vec<NodeId>, list: &mut Vec<NodeId>) -> usize {
    let mut g = Graph::new();
    ids.clear();
    for &Step { opcode, ty, number, operands, ref arguments } in steps {
        let x = |position: usize| ids[operands[position] as usize];
        let built = match opcode {
            Opcode::Input => g.ins().input(number as u32, ty),
            Opcode::Constant => g.ins().constant(number, ty),
            Opcode::Select => g.ins().select(x(0), x(1), x(2)),
            Opcode::Compare => g.ins().compare(x(0), x(1), number as u32),
            Opcode::Convert => g.ins().convert(x(0), number as u32, ty),
            Opcode::Load => g.ins().load(x(0), x(1), ty),
            Opcode::Store => g.ins().store(x(0), x(1), x(2)),
            Opcode::Call => {
                list.clear();
                list.extend(arguments.iter().map(|&argument| ids[argument as usize]));
                g.ins().call(x(0), list, number as u32)
            }
            _ => g.build(opcode, &[x(0), x(1)]),
        };
        ids.push(built.unwrap());
    }
    g.len()
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Hand {
    Input(u32, Type),
    Constant(u64, Type),
    Binary(Opcode, [u32; 2]),
    Ternary(Opcode, [u32; 3]),
    Compare(u32, [u32; 2]),
    Convert(u32, Type, u32),
    Load(Type, [u32; 2]),
    Call(u32, Box<[u32]>),
}

#[inline]
fn hand(&Step { opcode, ty, number, operands, ref arguments }: &Step, ids: &[u32]) -> Hand {
    let x = |position: usize| ids[operands[position] as usize];
    match opcode {
        Opcode::Input => Hand::Input(number as u32, ty),
        Opcode::Constant => Hand::Constant(number, ty),
        Opcode::Select | Opcode::Store => Hand::Ternary(opcode, [x(0), x(1), x(2)]),
        Opcode::Compare => Hand::Compare(number as u32, [x(0), x(1)]),
        Opcode::Convert => Hand::Convert(number as u32, ty, x(0)),
        Opcode::Load => Hand::Load(ty, [x(0), x(1)]),
        Opcode::Call => Hand::Call(
            number as u32,
            operands[..1].iter().chain(arguments).map(|&at| ids[at as usize]).collect(),
        ),
        Opcode::Add | Opcode::Mul | Opcode::And | Opcode::Or | Opcode::Xor => {
            Hand::Binary(opcode, ordered(x(0), x(1)))
        }
        _ => Hand::Binary(opcode, [x(0), x(1)]),
    }
}

/// egg's `define_language!` has no variant with several attributes, so this is its trait by hand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Egg {
    Few((Opcode, Type, u64), u8, [egg::Id; 3]),
    Call(u32, Box<[egg::Id]>),
}

impl egg::Language for Egg {
    type Discriminant = Option<Opcode>;

    fn discriminant(&self) -> Option<Opcode> {
        if let Egg::Few((opcode, ..), ..) = self { Some(*opcode) } else { None }
    }

    fn matches(&self, other: &Egg) -> bool {
        match (self, other) {
            (Egg::Few(a, ..), Egg::Few(b, ..)) => a == b,
            (Egg::Call(a, x), Egg::Call(b, y)) => a == b && x.len() == y.len(),
            _ => false,
        }
    }

    fn children(&self) -> &[egg::Id] {
        match self {
            Egg::Few(_, len, ids) => &ids[..usize::from(*len)],
            Egg::Call(_, ids) => ids,
        }
    }

    fn children_mut(&mut self) -> &mut [egg::Id] {
        match self {
            Egg::Few(_, len, ids) => &mut ids[..usize::from(*len)],
            Egg::Call(_, ids) => ids,
        }
    }
}

#[inline]
fn egg(step: &Step, ids: &[u32]) -> Egg {
    let few = |len, ids| Egg::Few((step.opcode, step.ty, step.number), len, egg_ids(ids));
    match hand(step, ids) {
        Hand::Input(..) | Hand::Constant(..) => few(0, [0; 3]),
        Hand::Convert(.., a) => few(1, [a, 0, 0]),
        Hand::Binary(_, [a, b]) | Hand::Compare(_, [a, b]) | Hand::Load(_, [a, b]) => {
            few(2, [a, b, 0])
        }
        Hand::Ternary(_, ids) => few(3, ids),
        Hand::Call(callee, ids) => {
            Egg::Call(callee, ids.into_iter().map(|id| egg::Id::from(id as usize)).collect())
        }
    }
}

fn peer<N, I: Interner<N>>(
    functions: &[Vec<Step>],
    node: impl Fn(&Step, &[u32]) -> N,
) -> impl FnMut() -> (f64, usize) {
    let mut ids = Vec::new();
    move || {
        let each = functions.iter().map(|steps| {
            let mut interner = I::default();
            ids.clear();
            steps.iter().for_each(|step| ids.push(interner.intern(node(step, &ids))));
            interner.len()
        });
        timed(|| each.sum())
    }
}

pub fn run() {
    let functions = parse(
        &Project::new("program", "regex-syntax = \"=0.8.8\"", "fn main() {}")
            .llvm_ir("regex-syntax"),
    );
    let requests = functions.iter().map(Vec::len).sum();
    let (ids, list) = (&mut Vec::new(), &mut Vec::new());
    let times = race(
        requests,
        [
            &mut || timed(|| functions.iter().map(|steps| ours(steps, ids, list)).sum()),
            &mut peer::<_, MapAndVec<_>>(&functions, hand),
            &mut peer::<_, IndexSet<_>>(&functions, hand),
            &mut peer::<_, egg::EGraph<_, ()>>(&functions, egg),
        ],
    );
    header(
        "Nanoseconds for a request:",
        &[
            "Workload",
            "node-catalog",
            "`FxHashMap` + `Vec`",
            "`IndexSet`",
            "egg",
            "Against the fastest",
        ],
    );
    let name = format!("{requests} requests in {} functions", functions.len());
    row(name, &times, at_least(times[1].min(times[2]).min(times[3]) / times[0], 2.0));
}
