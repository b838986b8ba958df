node_catalog::catalog! {
    lanes Int { I = i32, L = i64 }
    lanes Float { F = f32 D = f64 }
    column cost: = 1;

    class Binary (a: lane, b: lane) -> lane;

    op Add<Int>: Binary [cost = 2]
    /// The row above has no semicolon.
    op Sub<Int>:
    op Mul<Int>: Binary (a: lane, b);
    op Div<Int: Binary;
    op
    op Rem<Int>: Binary [traps] -> lane;
    op And<Int>: Binary = ;
    op Or<Int>: Binary = a.;
    op Pair -> (i32, i32);
    op Load { #[cfg(unix)] align: u32 };
    42;
    op Xor<Int>: Binary [cost = 1] = a ^ b;
    op Sqrt<F, D> (a: lane) -> lane;
    op Masked: Mul;
}

node_catalog::rules! {
    Rules for self;

    rule on_a_broken_row: Mul(x, x) => x;
    rule on_a_good_row: Xor(Xor(x, y), y) => x;
}

fn main() {
    let _ = [Opcode::AddI, Opcode::SubI, Opcode::MulL, Opcode::RemI, Opcode::XorL, Opcode::Masked];
    let _ = Rules.check();
}
