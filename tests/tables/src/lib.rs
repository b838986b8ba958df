//! Tables that several tests share.

/// A small SIMD table.
pub mod simd {
    node_catalog::catalog! {
        lanes Int   { B = i8, S = i16, I = i32, L = i64 }
        lanes Float { F = f32, D = f64 }

        column cost: u8 = 1;

        class Vector;
        class Binary: Vector (a: vec, b: vec) -> vec;
        class Shift:  Vector (value: vec, count: i32) -> vec;

        op Param { index: u32 } -> given [input];
        op Const { value: node_catalog::Value } [constant];

        /// Lane-wise sum.
        op AddV<Int>:         Binary [commutative]           = a.wrapping_add(b);
        op AddV<Float>:       Binary [commutative]           = a + b;
        op MulV<S, I, L>:     Binary [commutative, cost = 3] = a.wrapping_mul(b);
        op MulV<Float>:       Binary [commutative, cost = 4] = a * b;
        op AndV for Int:      Binary [commutative]           = a & b;
        op LShiftV<Int>:      Shift                          = value.wrapping_shl(count as u32);
        op FmaV<Float>:       Vector (a: vec, b: vec, c: vec) -> vec = a.mul_add(b, c);
    }
}

node_catalog::rules! {
    /// Rules for [`simd`].
    pub Simplify for crate::simd;

    rule add_zero: AddV<Int>(x, splat(0)) => x;
    rule and_self: AndV(x, x) => x;
    rule mul_to_shift: MulV<S, I, L>(x, splat(c)) if c > 0 && c.count_ones() == 1
        => LShiftV(x, const { c.trailing_zeros() as i32 });
    #[inexact]
    rule fuse: AddV<Float>(MulV(a, b), c) => FmaV(a, b, c);
}

/// A table with every form of operand, attribute and result.
pub mod forms {
    use node_catalog::{Attribute, Candidate, Type, Value};

    /// How memory is accessed.
    #[derive(Clone, Debug, Attribute)]
    pub struct Access {
        /// The type in memory.
        pub ty: Type,
        /// The alignment that every user can count on.
        #[merge(min)]
        pub align: u32,
        /// Whether each access must happen.
        #[unique_if]
        #[attribute(default)]
        pub volatile: bool,
    }

    /// What a call goes to.
    #[derive(Clone, Debug, Attribute)]
    pub enum Callee {
        /// The function itself.
        Own,
        /// A function by number.
        Local(u32),
        /// A function by name.
        Named {
            /// The name.
            symbol: String,
            /// Where it was first asked for.
            #[merge(keep)]
            line: u32,
        },
    }

    fn power_of_two(node: &Candidate) -> Result<(), String> {
        let align = node.attribute::<Access>("access")?.align;
        if align.is_power_of_two() { Ok(()) } else { Err(format!("{align} is not a power of two")) }
    }

    fn pointee(node: &Candidate) -> Result<Type, String> {
        let pointer = node.operand_type("address")?.node().ok_or("not a declared type")?;
        Ok(*node.graph().attribute::<Type>(pointer, "pointee").ok_or("not a pointer")?)
    }

    node_catalog::catalog! {
        emit opcodes, graph, node, visitor;

        lanes Int { B = i8, I = i32, L = i64 }

        column mnemonic: &str = "?";
        column branches: bool = false;

        type Pointer(pointee: type) { space: u32 } [cyclic];
        type Array(element: type, length: i32);
        type Struct(members: type*) [unique];
        type Function(result: type?, parameters: type*);

        op Param { index: u32 } -> given [input];
        op Const { value: Value } [constant];
        op Real { value: f64 } [constant];
        op Start -> (control: control, memory: memory);
        op Label { name: String, aliases: [String], note: Option<String> } -> control;
        op Socket { #[opaque] address: std::net::Ipv4Addr } -> i32;

        class Arithmetic (a: num, b: num) -> num;
        op Add<Int>: Arithmetic [commutative, mnemonic = "add"] = a.wrapping_add(b);
        op Sub<Int>: Arithmetic { #[merge(and)] flags: u8 = 0, #[merge(keep)] line: u32 = 0 } = a.wrapping_sub(b);
        op Div<Int>: Arithmetic [traps] = a.checked_div(b);
        op Reversed<Int>: Arithmetic (b: num, a: num) = a.wrapping_sub(b);
        op AddCarry<Int> (a: lane, b: lane) -> (sum: lane, carry: bool) [commutative] = a.overflowing_add(b);
        op Neg<Int> (a: num) -> num = a.wrapping_neg();
        op Select (condition: bool, then: T, otherwise: T) -> T = if condition { then } else { otherwise };
        op Sum for Int (first: num, rest: num*) -> num = rest.fold(first, Elem::wrapping_add);
        op Vector for Int (lanes: lane*) -> given vec = whole { lanes };
        op Masked for Int (value: vec, mask: mask?) -> vec = if mask.unwrap_or(true) { value } else { 0 };
        op Four (a: i32, b: i32, c: i32, d: i32) -> i32 = a ^ b & c | d;
        op Phi (first: T, rest: T*) -> T [cyclic];

        class Mem (memory: memory, address: Pointer) { access: Access } [check = power_of_two];
        op Load: Mem -> (value: given, chain: memory) [reads];
        op Store: Mem (value: any) -> memory [writes];
        op Peek (address: Pointer) [reads, infer = pointee];
        op Alloca -> given Pointer [unique];
        op Call (memory: memory, arguments: any*, frame: any*) { callee: Callee } -> (values: given*, chain: memory) [writes];
        op Unpack (tuple: any) -> given*;
        op Return (control: control, value: any?, hint: any?) [branches];
    }
}
