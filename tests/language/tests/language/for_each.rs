//! `for_each_opcode!` and `for_each_class!`, on tables from other crates.

use node_catalog::{Error, NodeId, Type, for_each_class, for_each_opcode, vector};
use test_reexported::dialect;

use crate::Outcome;

macro_rules! counters {
    ($($name:ident $row:tt)*) => { paste::paste! {
        #[derive(Default)]
        struct Counters { $([<$name:snake _count>]: u32,)* }

        impl Counters {
            fn count(&mut self, opcode: dialect::Opcode) {
                match opcode { $(dialect::Opcode::$name => self.[<$name:snake _count>] += 1,)* }
            }
        }
    }};
}

for_each_opcode!(dialect, counters);

#[test]
fn a_counter_for_each_opcode() {
    use dialect::Opcode::{AddB, Store};
    let mut counters = Counters::default();
    [AddB, Store, AddB].into_iter().for_each(|opcode| counters.count(opcode));
    assert_eq!((counters.add_b_count, counters.store_count, counters.load_count), (2, 1, 0));
}

/// Calls `lower_<constructor>` with the node's operands, so a new opcode needs its function to compile.
macro_rules! lowering {
    ($($name:ident {
        parent: $parent:tt, operands: [$($operand:ident)*], attributes: $attributes:tt,
        lanes: $lanes:tt, constructor: $constructor:ident
    })*) => { paste::paste! {
        fn lower(g: &vector::Graph, node: NodeId) -> Option<String> {
            match g.view(node) {
                $(vector::View::$name { $($operand),* } => Some([<lower_ $constructor>]($($operand),*)),)*
                _ => None,
            }
        }
    }};
}

for_each_opcode!(node_catalog::vector: DivV, lowering);

fn lower_div_vf(a: NodeId, b: NodeId) -> String {
    format!("divps xmm{}, xmm{}", a.index(), b.index())
}

fn lower_div_vd(a: NodeId, b: NodeId) -> String {
    format!("divpd xmm{}, xmm{}", a.index(), b.index())
}

#[test]
fn a_lowering_table() -> Outcome {
    let mut g = vector::Graph::new();
    let (x, y) = (g.ins().param(0, Type::F64X2)?, g.ins().param(1, Type::F64X2)?);
    let quotient = g.ins().div_vd(y, x)?;
    assert_eq!(lower(&g, quotient), Some(format!("divpd xmm{}, xmm{}", y.index(), x.index())));
    assert_eq!(lower(&g, x), None);
    Ok(())
}

#[test]
fn the_rows_agree_with_reflection() {
    macro_rules! rows {
        ($($name:ident { parent: [$($parent:ident)?], operands: [$($operand:ident)*], $($rest:tt)* })*) => {
            [$((stringify!($name), concat!($(stringify!($parent))?), &[$(stringify!($operand)),*] as &[&str])),*]
        };
    }

    let opcodes = for_each_opcode!(vector, rows);
    assert_eq!(opcodes.len(), vector::Opcode::ALL.len());
    for ((name, parent, operands), opcode) in opcodes.into_iter().zip(vector::Opcode::ALL) {
        assert_eq!(
            (name, parent),
            (opcode.name(), opcode.parent().map_or("", vector::Class::name))
        );
        assert!(opcode.info().operands().iter().map(|operand| &operand.name).eq(operands));
    }

    let classes = for_each_class!(dialect, rows).map(|(name, ..)| name);
    assert!(dialect::Class::ALL.iter().map(|class| class.name()).eq(classes));
    let below = for_each_class!(vector: Mem, rows);
    assert_eq!(
        below[..2],
        [("Mem", "", &["memory"][..]), ("Load", "Mem", &["memory", "address"][..])]
    );
}

#[test]
fn it_works_as_a_statement_with_the_callers_variables() -> Result<(), Error> {
    let mut g = dialect::Graph::new();
    macro_rules! build_each {
        ($($name:ident {
            parent: $parent:tt, operands: $operands:tt, attributes: $attributes:tt,
            lanes: [$lane:ident], constructor: $constructor:ident
        })*) => {$(
            let x = g.ins().const_(node_catalog::Value::from($lane::MAX))?;
            g.ins().$constructor(x)?;
        )*};
    }
    for_each_opcode!(dialect: Neg, build_each);
    assert_eq!(g.len(), 6);
    Ok(())
}
