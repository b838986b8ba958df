//! Users' names that Rust, or the generated code, has a use for too.

use catalogs::{Attribute, NodeId, Type, Value};

use crate::Outcome;

mod clashing {
    catalogs::catalog! {
        emit graph, node, visitor;

        column r#type: u8 = 0;
        column clone: bool = false;

        class Option (node: i32, graph: i32?) { pools: u8, state: String } -> i32;
        class NodeId;
        class Class: NodeId;
        class Opcode: Class;

        op Param { index: u32 } -> given [input];
        op Error; op Err; op Ok; op Some; op None; op Type; op Item; op Output; op Result;
        op Cast; op New; op Graph; op View; op Node; op Id; op Visitor; op Constructors;
        op Bits; op Array; op Pools; op Clone; op Default; op Build; op Visit; op Fallback;
        op name; op index; op info; op op; op rule;
        op Unwrap: Option;
        op Derived: Opcode;

        op Return (r#type: i32, r#fn: i32) -> i32 [r#type = 1] = r#type ^ r#fn;
        op If (r#if: bool, then: T, r#else: T) -> T = if r#if { then } else { r#else };
        op Loop { r#loop: u8, r#gen: u8, ty: u8 } -> given;
        op Const { value: catalogs::Value } [constant];
        op Super; op Crate; op Match; op Async; op Try; op Gen; op r#while;
        op Swap (b: i32, c: i32, a: i32) { other: i32, map: i32, f: i32 } -> (r#in: i32, out: i32) = (a + other, b);
        op Größe (größe: i32) -> i32 = größe;
    }

    catalogs::rules! {
        pub Error for self;

        rule r#match: Return(r#type, r#type) => 0;
        rule rule: If(true, r#in, _) => r#in;
        rule test: Größe(graph) => graph;
    }
}

#[test]
fn ops_may_have_the_names_of_associated_and_generated_items() -> Outcome {
    use clashing::{class, Class, Graph, Opcode, View};
    for &opcode in Opcode::ALL {
        assert_eq!(opcode.to_string().parse::<Opcode>()?, opcode);
    }
    assert!(Opcode::Derived.is_a(Class::NodeId));

    let mut g = Graph::new();
    let built =
        [g.ins().new()?, g.ins().cast()?, g.ins().graph()?, g.ins().type_()?, g.ins().clone()?];
    let expected = [Opcode::New, Opcode::Cast, Opcode::Graph, Opcode::Type, Opcode::Clone];
    assert_eq!(built.map(|id| g.opcode(id)), expected);
    let error = g.ins().error()?;
    assert!(matches!(g.view(error), View::Error));

    let x = g.ins().param(0, Type::I32)?;
    let unwrap = g.ins().unwrap(x, None, 3, "text")?;
    assert!(matches!(g.cast(unwrap), Some(class::Option { node, pools: 3, .. }) if node == x));
    Ok(())
}

#[test]
fn meanings_may_have_neighbours_named_like_the_evaluators_parts() -> Outcome {
    #[allow(unused, non_upper_case_globals)]
    #[forbid(improper_ctypes_definitions)]
    mod table {
        macro_rules! kernel {
            () => {};
        }
        const carry: u8 = 0;
        const memory: u8 = 0;
        const steps: u8 = 0;
        struct Step;

        catalogs::catalog! {
            op Param { index: u32 } -> given [input];
            op Double (a: i32x4) -> i32x4 = a * 2;
        }
    }
    let mut g = table::Graph::new();
    let x = g.ins().param(0, Type::I32X4)?;
    let twice = g.ins().double(x)?;
    let root = g.ins().double(twice)?;
    assert_eq!(g.eval(root, &[[1, 2, 3, 4].into()])?, Value::from([4, 8, 12, 16]));
    Ok(())
}

#[test]
fn keywords_get_an_underscore_or_stay_raw() -> Outcome {
    use clashing::{Graph, Opcode, View};
    assert_eq!((Opcode::Return.r#type(), Opcode::r#while.name()), (1, "while"));
    assert_eq!(Opcode::Return.info().operands()[0].name, "type");

    let mut g = Graph::new();
    let (x, yes) = (g.ins().param(0, Type::I32)?, g.ins().const_(Value::from(true))?);
    let zero = g.ins().return_(x, x)?;
    assert!(matches!(g.view(zero), View::Return { r#type, .. } if r#type == x));
    let chosen = g.ins().if_(yes, zero, x)?;
    assert_eq!(g.rewrite(chosen, &clashing::Error)?, g.ins().const_(Value::from(0))?);

    let others: [NodeId; 4] =
        [g.ins().loop_(1, 2, 3, Type::I8)?, g.ins().super_()?, g.ins().gen_()?, g.ins().while_()?];
    assert_eq!(others.map(|id| g.opcode(id).name()), ["Loop", "Super", "Gen", "while"]);
    Ok(())
}

#[test]
fn derived_types_may_have_such_names_too() {
    #[derive(Clone, Debug, Attribute)]
    #[attribute(crate = catalogs)]
    enum Data<T, H> {
        Error { r#type: T, state: H, other: u8, fields: u8, scope: u8, name: u8 },
        Err,
        Ok(#[merge(with = Self::larger)] u8, #[attribute(default)] Option<Box<Self>>),
        Output,
    }

    impl<T, H> Data<T, H> {
        fn larger(a: u8, b: u8) -> u8 {
            a.max(b)
        }
    }

    let error = Data::Error { r#type: 1u8, state: 'x', other: 2, fields: 3, scope: 4, name: 5 };
    assert!(error.to_data().to_string().contains("type: 1"));
    for value in [error, Data::Err, Data::Ok(1, Some(Box::new(Data::Output)))] {
        assert_eq!(Data::from_data(&value.to_data()).ok(), Some(value));
    }
    let mut merged = Data::<u8, u8>::Ok(1, None);
    merged.merge(&Data::Ok(7, None));
    assert!(matches!(merged, Data::Ok(7, None)));
}
