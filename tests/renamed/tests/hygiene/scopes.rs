//! Whatever is, or is not, in scope around a macro.

use catalogs::{Type, Value};

use crate::Outcome;

/// Each macro, with everything that it can generate.
macro_rules! everything {
    () => {
        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::catalogs::Attribute)]
        #[attribute(crate = ::catalogs)]
        pub enum Mode {
            Plain,
            Marked(
                #[merge(max)] ::core::primitive::u32,
                #[unique_if]
                #[attribute(default)]
                ::core::primitive::bool,
            ),
        }

        ::catalogs::catalog! {
            emit opcodes, graph, node, visitor;
            lanes Int { B = i8, I = i32 }
            column cost: ::core::primitive::u8 = 1;

            class Binary (a: num, b: num) -> num;
            type Pointer(pointee: type, parts: type*, hint: type?) [code = 0];
            op Param { index: u32 } -> given [input, code = 1];
            op Const { value: ::catalogs::Value } [constant, code = 2];
            op Add<Int>: Binary [commutative, code = {B: 3, I: 4}] = a.wrapping_add(b);
            #[cfg(test)]
            op Div for Int: Binary [traps, code = 5] = a.checked_div(b);
            op Carry (a: i32) -> (sum: i32, carry: bool) [code = 6] = a.overflowing_add(1);
            op Scale (a: i32) { #[merge(min)] align: u8 = 1, by: i32 } -> i32 [code = 7] = a.wrapping_mul(by);
            op First<I> (vector: vec) -> lane [code = 8] = whole { vector[0] };
            op Call (arguments: any*, frame: any?) { mode: Mode, name: str, list: [Mode] } -> given* [code = 9];
        }

        ::catalogs::rules! {
            pub Rules for self;
            rule add_zero: Add(x, splat(c)) if c == 0 => x;
            rule twice: Scale(Scale(x) { by }) { by } => Scale(x) { by: by.wrapping_mul(by) };
            rule by_one: Div(x, const { 2 - 1 }) => x;
        }

        pub mod extended {
            ::catalogs::catalog! { extends super; op Nop; }
        }
    };
}

#[no_implicit_prelude]
mod without_prelude {
    everything!();
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    macro_rules! decoys {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }
    decoys!(Ok Err Some None Result Option Vec String Box Clone Copy Default Debug Hash Hasher Eq Ord);
    decoys!(PartialEq Iterator IntoIterator From TryFrom Into FnMut Send Sync Sized ToOwned);
    decoys!(Type NodeId Lane Value Error Table Catalog Attribute Id T H New);
    decoys!(bool str usize u8 u16 u32 u64 u128 i8 i32);

    mod core {}
    mod std {}
    mod alloc {}
    mod fmt {}
    mod node_catalog {}

    macro_rules! vec {
        () => {};
    }
    macro_rules! concat {
        () => {};
    }
    macro_rules! stringify {
        () => {};
    }
    macro_rules! unreachable {
        () => {};
    }
    macro_rules! matches {
        () => {};
    }
    macro_rules! write {
        () => {};
    }

    everything!();
}

macro_rules! works {
    ($test:ident: $module:ident) => {
        #[test]
        fn $test() -> Outcome {
            use $module::{extended, Graph, Mode, Node, Opcode, Rules};
            let mut g = Graph::new();
            let x = g.ins().param(0, Type::I32)?;
            let zero = g.ins().const_(Value::from(0))?;
            let sum = Node::AddI { a: zero, b: x }.build(&mut g)?;
            assert_eq!(g.rewrite(sum, &Rules)?, x);

            let mut call = |mode| g.ins().call(&[x], None, mode, "f", [Mode::Plain], &[Type::I32]);
            assert!(call(Mode::Marked(1, false))?.eq(call(Mode::Marked(2, false))?));
            assert_eq!(extended::Opcode::from(Opcode::Div).code(), Some(5));
            Ok(())
        }
    };
}

works!(with_no_implicit_prelude: without_prelude);
works!(beside_items_with_well_known_names: shadowed);

#[test]
fn a_table_inside_a_function() -> Outcome {
    #[derive(Clone, Copy, Debug, catalogs::Attribute)]
    #[attribute(crate = catalogs)]
    struct Step(i32);

    const HEAVY: u8 = 7;

    fn stepped(a: i32, step: Step) -> i32 {
        a + step.0
    }

    catalogs::catalog! {
        emit graph, node, visitor;
        column cost: u8 = HEAVY;

        class Stepping (a: i32) { step: Step } -> i32;
        op Param { index: u32 } -> given [input];
        #[cfg(test)]
        op Next: Stepping = stepped(a, step);
        op Xor (a: i32, b: i32) -> i32 [commutative] = a ^ b;
    }

    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let next = g.ins().next(x, Step(2))?;
    assert_eq!(g.eval(next, &[Value::from(1)])?, Value::from(3));
    assert!(matches!(g.cast(next), Some(class::Stepping { step: Step(2), .. })));
    assert_eq!(Opcode::Next.cost(), 7);
    Ok(())
}

#[test]
fn rules_inside_a_function() -> Outcome {
    const ONE: i32 = 1;

    catalogs::rules! {
        Local for shadowed;
        rule by_one: Scale(x) { by } if by == ONE => x;
    }

    let mut g = shadowed::Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let scaled = g.ins().scale(x, 1, 1)?;
    assert_eq!(g.rewrite(scaled, &Local)?, x);
    Ok(Local.check()?)
}

/// An attribute type that is private, in a table that is not.
pub mod with_private_type {
    #[derive(Clone, Debug, catalogs::Attribute)]
    #[attribute(crate = catalogs)]
    struct Secret(u8);

    catalogs::catalog! {
        emit graph, node, visitor;
        class Hiding { secret: Secret } -> i32;
        op Hidden: Hiding;
        op Open -> i32;
    }

    #[test]
    fn its_own_module_can_use_it() -> crate::Outcome {
        let mut g = Graph::new();
        let hidden = g.ins().hidden(Secret(3))?;
        assert!(matches!(g.view(hidden), View::Hidden { secret: Secret(3) }));
        Ok(())
    }
}

#[test]
fn other_modules_can_use_the_rest_of_a_table_with_a_private_type() -> Outcome {
    let mut g = with_private_type::Graph::new();
    let open = g.ins().open()?;
    assert!(matches!(g.view(open), with_private_type::View::Open));
    Ok(())
}

#[test]
fn tables_with_the_same_rows_are_apart() {
    mod one {
        catalogs::catalog! { op Same; }
    }
    mod other {
        catalogs::catalog! { op Same; }
    }
    assert_ne!(one::Opcode::Same.info(), other::Opcode::Same.info());
}
