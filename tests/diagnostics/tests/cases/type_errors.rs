#[derive(Clone, Debug)]
pub struct Plain;

#[derive(Clone, Debug, Hash)]
pub struct Own;

fn wrong_check(_: u8) {}

node_catalog::catalog! {
    emit graph, node;
    lanes Int { B = i8, S = i16, I = i32, L = i64 }
    column cost: u8 = 1;

    class Binary (a: vec, b: vec) -> vec;

    op Add<Int>: Binary = a.wraping_add(b);
    op Less<Int>: Binary = a < b;
    op Min for Int: Binary = a.min(c);
    op Div<Int>: Binary [traps] = a / b;
    op Sum<Int> (a: vec) -> lane = whole { a.len() };
    op Costly<Int>: Binary [cost = "high"];
    op Checked<Int>: Binary [check = wrong_check];
    op Unknown { name: Nowhere };
    op Volatile { #[unique_if] order: u8 };
    op Underived { plain: Plain } -> i32;
    op Jump { targets: Vec<node_catalog::NodeId> };
    op Branch { #[opaque] target: node_catalog::NodeId };
    op Real { #[opaque] value: Own };

    op Xor<Int>: Binary = a ^ b;
}

fn main() {
    let _ = Opcode::XorB.cost();
}
