//! `#[cfg]` on rows and rules. `all()` is true and `any()` is false.

#![allow(clippy::non_minimal_cfg)]

macro_rules! configured {
    ($module:ident, $condition:meta) => {
        mod $module {
            catalogs::catalog! {
                #[cfg($condition)]
                lanes Word { W = i64 }
                #[cfg(not($condition))]
                lanes Word { W = i32 }
                #[cfg($condition)]
                column wide: bool = true;

                class Unary (a: lane) -> lane;
                class Other;

                op First<Word>: Unary = a;
                /// Only sometimes.
                #[cfg($condition)]
                #[cfg(all())]
                op Middle<Word>: Unary [!wide] = a;
                #[cfg($condition)]
                op Moved<Word>: Unary;
                #[cfg(not($condition))]
                op Moved<Word>: Other;
                op Last: Other;
                #[cfg(any())]
                op Never: Unknown (not even, a row);
            }

            catalogs::rules! {
                pub Rules for self;
                rule first: First(x) => x;
                #[cfg($condition)]
                rule middle: Middle(x) => x;
                #[cfg(not($condition))]
                rule middle: First(First(x)) => x;
                #[cfg(any())]
                include Nowhere;
            }

            catalogs::rules! {
                #[cfg($condition)]
                pub Sometimes for self;
                rule middle: Middle(x) => x;
            }
        }
    };
}

configured!(on, all());
configured!(off, any());

#[test]
fn rows_that_are_on() {
    use on::{Class, Opcode};
    assert_eq!(Opcode::ALL, [Opcode::FirstW, Opcode::MiddleW, Opcode::MovedW, Opcode::Last]);
    assert_eq!((Class::Unary.opcodes().len(), Class::Other.opcodes()), (3, &[Opcode::Last][..]));
    assert_eq!(Opcode::FirstW.lane(), Some(catalogs::Lane::I64));
    assert_eq!((Opcode::MiddleW.info().docs(), Opcode::MiddleW.wide()), ("Only sometimes.", false));
    assert!(on::Rules.names().eq(["first", "middle"]) && on::Sometimes.names().eq(["middle"]));
}

#[test]
fn rows_that_are_off() {
    use off::{Class, Opcode};
    assert_eq!(Opcode::ALL, [Opcode::FirstW, Opcode::MovedW, Opcode::Last]);
    assert!(Opcode::MovedW.is_a(Class::Other) && !Opcode::MovedW.is_a(Class::Unary));
    assert_eq!(Opcode::FirstW.lane(), Some(catalogs::Lane::I32));
    assert!(off::Rules.names().eq(["first", "middle"]));
}

#[test]
fn the_table_to_extend_can_depend_on_a_condition() {
    mod extended {
        catalogs::catalog! {
            #[cfg(any())]
            extends super::super::conditions::on;
            #[cfg(all())]
            extends crate::conditions::off;
            op Own: Other;
        }
    }
    assert_eq!(extended::Class::Other.opcodes().len(), 3);
}

#[test]
fn a_derived_enum_has_the_variants_that_are_on() {
    use catalogs::Attribute;

    #[derive(Clone, Debug, Attribute)]
    #[attribute(crate = catalogs)]
    enum Width {
        #[cfg(any())]
        Word(Missing),
        #[cfg(all())]
        Word(#[cfg(any())] Missing, u8),
    }
    assert_eq!(Width::from_data(&Width::Word(3).to_data()).ok(), Some(Width::Word(3)));
}
