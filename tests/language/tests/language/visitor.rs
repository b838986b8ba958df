//! `emit visitor`.

use node_catalog::{NodeId, Type};

use crate::Outcome;

node_catalog::catalog! {
    emit visitor;
    lanes Int { I = i32, L = i64 }

    class Arithmetic (a: lane, b: lane) -> lane;
    class Shift: Arithmetic;

    op Param { index: u32 } -> given [input];
    op Add<Int>: Arithmetic;
    op Left<Int>: Shift;
    op Right<Int>: Shift;
    op Return (value: any);
    op TailCall: Return;
}

/// Says which method handled a node.
struct Handler;

macro_rules! handle {
    ($($method:ident)*) => {$(
        fn $method(&mut self, _: &Graph, _: NodeId) -> &'static str {
            stringify!($method)
        }
    )*};
}

impl Visitor for Handler {
    type Output = &'static str;

    handle!(fallback visit_arithmetic visit_shift visit_right visit_right_l visit_return);
}

#[test]
fn the_nearest_method_that_is_written_handles_a_node() -> Outcome {
    let mut g = Graph::new();
    let (x, y) = (g.ins().param(0, Type::I32)?, g.ins().param(1, Type::I64)?);
    let cases = [
        (x, "fallback"),
        (g.placeholder(Type::I32)?, "fallback"),
        (g.ins().add_i(x, x)?, "visit_arithmetic"),
        (g.ins().left_l(y, y)?, "visit_shift"),
        (g.ins().right_i(x, x)?, "visit_right"),
        (g.ins().right_l(y, y)?, "visit_right_l"),
        (g.ins().return_(x)?, "visit_return"),
        (g.ins().tail_call(x)?, "visit_return"),
    ];
    let visitor: &mut dyn Visitor<Output = &str> = &mut Handler;
    for (node, method) in cases {
        assert_eq!(visitor.visit(&g, node), method);
    }
    g.replace(cases[4].0, cases[2].0)?;
    assert_eq!(visitor.visit(&g, cases[4].0), "visit_arithmetic");
    Ok(())
}
