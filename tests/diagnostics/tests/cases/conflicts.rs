node_catalog::catalog! {
    emit visitor;

    lanes Int { I = i32, L = i64 }
    lanes Other { I = u32 }
    lanes Int { B = i8 }
    column cost: u8 = 1;
    column cost: u16 = 1;
    column name: &str = "";

    class Binary (a: lane, b: lane) -> lane;
    class Unary (a: lane) -> lane;
    op Binary;
    class Egg: Hen;
    class Hen: Egg;
    op Chick: Hen;

    op Add<Int>: Binary;
    op Add<Int>: Binary;
    op Neg<I>: Unary;
    op Neg<L>: Binary;
    op And for I: Binary [commutative];
    op And for L: Binary;
    op Mix (a: i32, a: i64) { b: u8, b: u8 } -> (c: i32, c: i32);
    op Flags { #[opaque] #[opaque] bits: u8 } [reads, reads];

    op LoadI8;
    op Load_I8;
    class Jump;
    op JUMP;
    op Self;
    op TABLE;
    class ALL;
}

fn main() {
    let _ = (Opcode::AddI.cost(), Opcode::Chick.is_a(Class::Hen), Graph::new().ins().load_i8());
}
