use node_catalog::Type;

node_catalog::catalog! {
    emit graph, visiter;

    lanes Int { I = i32, L = i64 }
    lanes Odd { Q = i33, P = usize, Inr }
    column cost: u8 = 1;

    class Binary (a: lane, b: lane) -> lane;
    type Pointer(pointee: type);

    op Param { index: u32 } -> given [input];
    op Add<Int>: Binry = a.wrapping_add(b);
    op Mul<Int>: Binary [comutative, cots = 3];
    op And<Innt>: Binary;
    op Or<Int>: Binary [commutative(a, c)];
    op Load (address: Pointr, index: vec<I>) -> i32;
    op Store (address: Pointr, value: Param);
    op Neg (a: vex) -> i32;
    op Call { #[merge(mni)] align: u32, #[uniqe_if] volatile: bool };
    #[inline]
    op Sub<Int>: Binary;
    opp Xor<Int>: Binary;
}

struct Pass;

impl Visitor for Pass {
    type Output = ();

    fn fallback(&mut self, _: &Graph, _: node_catalog::NodeId) {}
}

fn main() {
    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32).unwrap();
    let _ = (g.ins().add_i(x, x), g.ins().mul_i(x, x), g.ins().and_i(x, x), g.ins().xor_i(x, x));
    let _ = Opcode::SubL.cost();
}
