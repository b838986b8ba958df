//! Rows, rules and types that a user's `macro_rules!` puts together.

use catalogs::{Property, Type, Value};

use crate::Outcome;

macro_rules! table {
    (
        $module:ident, $lane:ty, $column:ty = $default:expr, $check:path, $sum:expr;
        $($(#[$marker:meta])* $name:ident($($operand:ident: $ty:ty),*)
          { $($(#[$field_marker:meta])* $field:ident: $field_ty:ty),* }
          $code:literal [$($property:meta),*] = $meaning:expr;)*
    ) => {
        mod $module {
            catalogs::catalog! {
                emit graph, node;
                lanes Int { I = $lane }
                column labels: $column = $default;
                column weight: i32 = $sum * 2;

                op Param { index: u32 } -> given [input, code = 0];
                op Const { value: catalogs::Value } [constant, code = 1];
                op Scaled (a: $lane) -> $lane [code = 2] = a.wrapping_mul($sum * 2);
                $($(#[$marker])* op $name for Int ($($operand: $ty),*)
                    { $($(#[$field_marker])* $field: $field_ty),* } -> $lane
                    [code = $code, check = $check, $($property),*] = $meaning;)*
            }
        }
    };
}

fn has_operands(node: &catalogs::Candidate) -> Result<(), String> {
    node.operands().first().map(drop).ok_or_else(|| "no operands".into())
}

table! {
    made, i32, &[&str] = &["none"], super::has_operands, 1 + 2;

    /// The sum.
    Add(a: lane, b: i32) {} 10 [labels = &["add", "plus"]] = a.wrapping_add(b);
    #[cfg(any())]
    Gone(a: lane) {} 11 [] = a;
    #[doc = concat!("Both", ".")]
    And(a: lane, b: lane) {} 12 [commutative(a, b), unique] = a & b;
    Pick(at: i32) { choices: [i32], #[merge(min)] align: u32, note: Option<String> } 13 [traps]
        = choices.get(at as usize).copied();
}

macro_rules! identity {
    ($visibility:vis $set:ident, $table:path, $(#[$marker:meta])* $name:ident: $op:ident, $c:ident, $guard:expr, $zero:expr) => {
        catalogs::rules! {
            $visibility $set for $table;
            $(#[$marker])* rule $name: $op(x, splat($c)) if !$guard => x;
            rule literal: $op(splat($zero * 5), x) => x;
        }
    };
}

identity!(pub(crate) Made, made, #[inexact] add_zero: Add, c, c != 0, 1 - 1);

#[test]
fn rows_from_fragments_lose_nothing() -> Outcome {
    use made::{Graph, Opcode, View};
    assert_eq!(Opcode::ALL.len(), 6);
    assert_eq!((Opcode::Add.info().docs(), Opcode::And.info().docs()), ("The sum.", "Both."));
    assert_eq!((Opcode::Add.labels(), Opcode::Pick.code()), (&["add", "plus"][..], 13));
    assert!(Opcode::And.has(Property::Commutative) && Opcode::And.has(Property::Unique));

    let mut g = Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let pick = g.ins().pick(x, [7, 8], 16, None)?;
    assert_eq!(g.ins().pick(x, [7, 8], 4, None)?, pick);
    assert!(matches!(g.view(pick), View::Pick { align: 4, .. }));
    assert_eq!(g.eval(pick, &[Value::from(1)])?, Value::from(8));
    Ok(())
}

#[test]
fn an_expression_fragment_keeps_its_precedence() -> Outcome {
    assert_eq!(made::Opcode::Add.weight(), 6);

    let mut g = made::Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let scaled = g.ins().scaled(x)?;
    assert_eq!(g.eval(scaled, &[Value::from(1)])?, Value::from(6));

    let zero = g.ins().const_(Value::from(0))?;
    let (left, right) = (g.ins().add(zero, x)?, g.ins().add(x, zero)?);
    assert_eq!((g.rewrite(left, &Made)?, g.rewrite(right, &Made)?), (x, right));
    assert_eq!(g.rewrite(right, &Made.inexact())?, x);
    Ok(())
}

#[test]
fn a_derived_type_from_fragments_loses_no_field() {
    macro_rules! attribute {
        ($runtime:path, $name:ident { $($(#[$marker:meta])* $field:ident: $ty:ty),* }) => {
            #[derive(Clone, Debug, catalogs::Attribute)]
            #[attribute(crate = $runtime)]
            struct $name { $($(#[$marker])* $field: $ty),* }
        };
    }
    attribute!(
        catalogs,
        Slot {
            width: f32,
            #[merge(keep)]
            line: u32,
            #[cfg(any())]
            gone: Missing
        }
    );

    assert_eq!(Slot { width: 0.0, line: 1 }, Slot { width: 0.0, line: 2 });
    assert_ne!(Slot { width: 0.0, line: 1 }, Slot { width: -0.0, line: 1 });
}
