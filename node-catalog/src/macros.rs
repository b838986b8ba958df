//! The public macros. Each passes `$crate` on to its proc macro, so that generated code finds the
//! runtime under any name.

/// Expands a table of IR nodes in place, one table to a module.
///
/// A row is `op Name<lanes>: Parent (operands) { attributes } -> results [properties] = meaning;`
/// and every part after the name is optional. `docs/tables.md` has the whole language.
///
/// ```
/// mod ir {
///     node_catalog::catalog! {
///         lanes Int { I = i32, L = i64 }
///         column cost: u8 = 1;
///
///         class Binary (a: num, b: num) -> num;
///         op Mul<Int>: Binary [commutative, cost = 3] = a.wrapping_mul(b);
///     }
/// }
///
/// assert_eq!(ir::Class::Binary.opcodes(), [ir::Opcode::MulI, ir::Opcode::MulL]);
/// assert_eq!(ir::Opcode::MulL.cost(), 3);
/// ```
#[macro_export]
macro_rules! catalog {
    ($($table:tt)*) => {
        $crate::__private::catalog! { [$crate] $($table)* }
    };
}

/// Makes a [`RuleSet`](crate::RuleSet) for a table, and a `#[test]` that checks each rule.
///
/// ```
/// use node_catalog::{Type, Value, vector};
///
/// node_catalog::rules! {
///     pub Mine for vector;
///
///     rule double: MulV<I, L>(x, splat(2)) => AddV(x, x);
/// }
///
/// # fn main() -> Result<(), node_catalog::Error> {
/// let mut g = vector::Graph::new();
/// let x = g.ins().param(0, Type::I32X4)?;
/// let two = g.ins().const_(Value::from([2; 4]))?;
/// let product = g.ins().mul_vi(two, x)?;
/// assert_eq!(g.rewrite(product, &Mine)?, g.ins().add_vi(x, x)?);
/// # Ok(())
/// # }
/// ```
#[macro_export]
macro_rules! rules {
    ($($rules:tt)*) => {
        $crate::__private::rules! { [$crate] $($rules)* }
    };
}

/// Hands a table's opcodes to your own `macro_rules!`, in the manner of a C X-macro.
///
/// `for_each_opcode!(path::to::table, callback)` calls `callback!` once, with a row for each opcode.
/// `table: Class` gives only those of one class. A row is the opcode's name and a group:
///
/// ```text
/// AddVF { parent: [AddV], operands: [a b], attributes: [], lanes: [f32], constructor: add_vf }
/// ```
///
/// ```
/// macro_rules! names {
///     ($($name:ident $row:tt)*) => { [$(stringify!($name)),*] };
/// }
///
/// assert_eq!(node_catalog::for_each_opcode!(node_catalog::vector: FmaV, names), ["FmaVF", "FmaVD"]);
/// ```
#[macro_export]
macro_rules! for_each_opcode {
    ($($request:tt)*) => {
        $crate::__private::for_each! { [$crate] opcodes $($request)* }
    };
}

/// Like [`for_each_opcode!`], with a row for each class, parents first:
///
/// ```text
/// Binary { parent: [Vector], operands: [a b], attributes: [] }
/// ```
#[macro_export]
macro_rules! for_each_class {
    ($($request:tt)*) => {
        $crate::__private::for_each! { [$crate] classes $($request)* }
    };
}
