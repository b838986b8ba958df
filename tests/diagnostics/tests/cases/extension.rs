mod base {
    node_catalog::catalog! {
        lanes Int { I = i32 }
        class Binary (a: lane, b: lane) -> lane;
        op Add<Int>: Binary [code = 1];
    }
}

mod clashing {
    node_catalog::catalog! {
        lanes Long { L = i64 }
        extends crate::base;

        column cost: u8;
        class Binary;
        op Add<Int>: Binary [cost = 1, code = 2];
        op Sub<Long>: Binary [cost = 1, code = 1];
    }
}

mod bytecode {
    node_catalog::catalog! { emit opcodes; op Nop; }
}

mod with_graph {
    node_catalog::catalog! { extends crate::bytecode; emit graph; }
}

node_catalog::rules! { Rules for bytecode; }

mod empty {}

mod lost {
    node_catalog::catalog! { extends crate::empty; }
}

node_catalog::for_each_opcode!(base: Binry, callback);
node_catalog::for_each_class!(base);

fn main() {
    let _ = (clashing::Opcode::SubL, with_graph::Opcode::Nop);
}
