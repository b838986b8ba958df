//! The smallest tables, and those at each limit, at the compiler's default recursion limit.

use node_catalog::{Type, Value};

use crate::Outcome;

mod nothing {
    node_catalog::catalog! {}
}

mod no_ops {
    node_catalog::catalog! {
        emit graph, node, visitor;
        column cost: u8;
        class Binary (a: any, b: any*) { name: String };
    }

    node_catalog::rules! { pub Empty for self; }
}

mod no_classes {
    node_catalog::catalog! {
        extends super::nothing;
        emit graph, node, visitor;
        op Only;
    }
}

#[test]
fn a_table_may_have_no_ops_or_no_classes() -> Outcome {
    assert!(nothing::Opcode::ALL.is_empty() && nothing::Graph::new().is_empty());
    assert!("Any".parse::<nothing::Opcode>().is_err() && (!nothing::OpcodeSet::new()).is_empty());
    assert!(no_ops::Class::Binary.opcodes().is_empty() && no_ops::Empty.check().is_ok());

    let mut g = no_classes::Graph::new();
    assert_eq!(g.ins().only()?, no_classes::Node::Only.build(&mut g)?);
    assert!(no_classes::Class::ALL.is_empty() && no_classes::Opcode::Only.parent().is_none());
    Ok(())
}

/// Calls `$callback!` with a name for each pair of a prefix and a suffix.
macro_rules! product {
    ($callback:ident [$($prefix:ident)*] $suffixes:tt) => { product!(@ $callback $($prefix $suffixes)*); };
    (@ $callback:ident $($prefix:ident [$($suffix:tt)*])*) => {
        paste::paste! { $callback! { $($([<$prefix $suffix>])*)* } }
    };
}

macro_rules! widest {
    ($($operand:ident)*) => {
        macro_rules! with_attributes {
            ($attributes:tt $sum:tt) => {
                node_catalog::catalog! {
                    emit graph, node;
                    op Param { index: u32 } -> given [input];
                    op Lanewise ($($operand: i32),*) $attributes -> i32
                        = [$($operand),*].into_iter().fold($sum, i32::wrapping_add);
                    op Whole for i8 ($($operand: vec),*) -> lane = whole { [$($operand[1]),*].iter().sum() };
                    op Results -> ($($operand: i32),*);
                }
            };
        }
    };
}

macro_rules! most_attributes {
    ($($attribute:ident)*) => {
        with_attributes!({ $($attribute: u8),* } { [$($attribute),*].map(i32::from).iter().sum::<i32>() });
    };
}

mod wide {
    product!(widest [a b c d e f g h] [0 1 2 3 4 5 6 7]);
    product!(most_attributes [w x y z] [0 1 2 3 4 5 6 7]);
}

#[test]
fn a_row_with_the_most_operands_and_attributes() -> Outcome {
    use wide::{Graph, Node, Opcode};
    let mut g = Graph::new();
    let (scalar, vector) = (g.ins().param(0, Type::I32)?, g.ins().param(1, "i8x2".parse()?)?);
    let fields = Opcode::Lanewise.info().attributes().iter();
    let attributes: Vec<_> = fields.map(|field| (field.name, 1u8.into())).collect();
    let lanewise = g.build_with(Opcode::Lanewise, &[scalar; 64], &attributes, &[])?;
    let whole = g.build(Opcode::Whole, &[vector; 64])?;

    let inputs = [Value::from(2), Value::from([0i8, 1])];
    assert_eq!((g.eval(lanewise, &inputs)?, g.eval(whole, &inputs)?), (160.into(), 64i8.into()));
    assert_eq!(Node::from_graph(&g, lanewise).build(&mut g)?, lanewise);
    let results = g.ins().results()?;
    assert_eq!(g.results(results.0).last(), Some(results.63));
    Ok(())
}

/// Makes each name the child of the one before it, five at a step.
macro_rules! deepest {
    ($first:ident $($rest:ident)*) => { deepest!(@ [class $first (a: i32) -> i32;] $first $($rest)* End); };
    (@ [$($rows:tt)*] $parent:ident $a:ident $b:ident $c:ident $d:ident $e:ident $($rest:ident)+) => {
        deepest!(@ [$($rows)* class $a: $parent; class $b: $a; class $c: $b; class $d: $c; class $e: $d;] $e $($rest)+);
    };
    (@ [$($rows:tt)*] $parent:ident $class:ident $op:ident End) => {
        node_catalog::catalog! { emit visitor; $($rows)* class $class: $parent; op $op: $class = !a; }
    };
}

mod deep {
    product!(deepest [A B C D E F G H] [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
}

#[test]
fn the_most_levels() {
    use deep::{Class, Opcode};
    assert!(Class::ALL.iter().all(|&class| Opcode::H15.is_a(class)));
    assert_eq!(std::iter::successors(Opcode::H15.parent(), |class| class.parent()).count(), 127);
}

macro_rules! thousands {
    ($($name:ident)*) => {
        node_catalog::catalog! {
            emit opcodes;
            lanes All { B = i8, S = i16, I = i32, L = i64, F = f32 }
            $(#[doc = stringify!($name)])*
            class Documented;
            $(op $name<All>: Documented (a: lane) -> lane;)*
        }
    };
}

mod long {
    product!(thousands
        [A B C D E F G H I J K L M N O P Q R S T U V W X Y]
        [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19]
    );
}

#[test]
fn thousands_of_opcodes_and_hundreds_of_lines_of_docs() {
    use long::{Class, Opcode};
    assert_eq!(Class::Documented.opcodes().len(), 2500);
    assert_eq!("Y19F".parse().ok(), Some(Opcode::Y19F));
    assert_eq!(Class::Documented.info().docs().lines().count(), 500);
}
