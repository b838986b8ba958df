node_catalog::catalog! {
    lanes Int { I = i32, L = i64, Q = i128 }
    column cost: u8 = 1;

    class Binary (a: lane, b: lane) -> lane;

    op Undecided -> vec;
    op Pick<I> (a: lane) -> lane;
    op FastPick: PickI;
    op Relative (a: wide) -> i32;
    op Widen<Int> (a: vec) -> wide;
    op Partial<Int>: Binary (a: lane);
    op Loosened<Int>: Binary (a: lane, b: lane*);
    type Pointer -> i32;
    op Kind -> type;
    op Both -> (a: given*, b: given*);

    op Three<Int>: Binary (c: lane) [commutative];
    op Mixed (a: i32, b: i64) [commutative];
    op Forms [reads = true, cost, check, commutative(a), !infer = f];
    op Input -> i32 [input];
    op Constant -> i32 [constant];

    class Laned<Int>;
    class Meant = 1;
    op Read (address: i32) -> i32 [reads] = address;
    op Nothing (a: i32) = a;
    op Extend<I> (a: vec) -> wide = a as Wide;
    op Sum<Int> (a: vec) -> lane = a;

    op Good<Int>: Binary = a ^ b;
}

mod columns {
    node_catalog::catalog! {
        column size: u8;
        column text: &str;
        op Complete [size = 1, text = ""];
        op Bare<i8, u8>;
    }
}

mod codes {
    node_catalog::catalog! {
        lanes Int { I = i32, L = i64 }

        class Numbered [code = 0];
        op First [code = 1];
        op Second [code = 1];
        op Missing<Int>;
        op Shared<Int> [code = 2];
        op Single [code = {I: 3}];
        op Stray<Int> [code = {I: 4, F: 5}];
        op Twice<I> [code = {I: 6, I: 7}];
        op Negative [code = -1];
    }
}

fn main() {
    let _: u32 = codes::Opcode::First.code();
    let _ = (Opcode::GoodQ, columns::Opcode::Complete.size());
}
