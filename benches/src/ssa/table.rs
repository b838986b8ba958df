//! A scalar IR such as a JIT would declare, and its peephole rules.

node_catalog::catalog! {
    class Binary (a: i64, b: i64) -> i64;

    op Entry -> memory;
    op Param { index: u32 } -> given [input];
    op Const { value: i64 } -> given [constant];
    op Add: Binary [commutative] = a.wrapping_add(b);
    op Sub: Binary = a.wrapping_sub(b);
    op Mul: Binary [commutative] = a.wrapping_mul(b);
    op Xor: Binary [commutative] = a ^ b;
    op Less (a: i64, b: i64) -> bool = a < b;
    op Select (condition: bool, a: T, b: T) -> T;
    op Load (memory: memory, address: i64) { offset: i32 } -> given [reads];
    op Store (memory: memory, address: i64, value: any) { offset: i32 } -> memory [writes];
    op Call (memory: memory, arguments: any*) { callee: u32 } -> memory [writes];
    op Phi (inputs: T*) -> T [cyclic];
}

node_catalog::rules! {
    pub Peepholes for self;

    rule add_zero: Add(x, 0) => x;
    rule mul_one: Mul(x, 1) => x;
    rule mul_zero: Mul(_, 0) => 0;
    rule sub_self: Sub(x, x) => 0;
    rule xor_self: Xor(x, x) => 0;
    rule add_twice: Add(Add(x, const(a)), const(b)) => Add(x, const { a.wrapping_add(b) });
}
