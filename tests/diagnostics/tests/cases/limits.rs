macro_rules! too_many_attributes {
    ($($name:ident)*) => {
        node_catalog::catalog! {
            op Crowded { $($name: u8),* };
            op Good;
        }
    };
}

too_many_attributes!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);

node_catalog::rules! {
    Rules for self;

    rule deep: a @ b @ c @ d @ e @ f @ g @ h @ i @ j @ k @ l @ m @ n @ o @ p @ q @ Good => Good;
}

fn main() {
    let _ = Opcode::Good;
}
