//! A table as data, for code that does not know its enums.

use node_catalog::table::{Count, KeyRole, Source, Table, TypeRule};
use node_catalog::{Lane, Property, Type};

use crate::Outcome;

pub struct Encoding;

node_catalog::catalog! {
    emit opcodes;
    lanes Int { I = i32, L = i64 }

    /// Cycles.
    column cost: u8 = 1;
    column encoding: Encoding = Encoding;

    /// Touches "memory" \ <b>.
    ///
    ///  - indented
    class Mem (memory: memory) { #[merge(min)] align: u32, #[unique_if] volatile: bool } [reads];
    class Unused: Mem;

    /// Gathers lanes.
    op Gather<Int>: Mem (indices: vec<i32>, mask: mask?) -> (value: given vec, chain: memory)
        [cost = 9, code = {I: 7, L: 4294967295}];
    op Mix for Int (first: i8, a: lane, b: lane, rest: any*) { #[opaque] key: Vec<u8> } [commutative(b, a), code = 0];
}

const TABLE: &Table = Opcode::TABLE;

#[test]
fn an_opcode_says_all_that_its_rows_do() -> Outcome {
    let gather = TABLE.opcode("GatherL")?;
    assert_eq!(
        (gather.lane(), gather.code(), gather.docs()),
        (Some(Lane::I64), Some(u32::MAX), "Gathers lanes.")
    );
    assert!(gather.properties().eq([Property::Reads]) && gather.is_shareable());
    assert_eq!(gather.arity().to_string(), "2 to 3");

    let operands =
        gather.operands().iter().map(|operand| (operand.name, operand.ty, operand.count));
    assert!(operands.eq([
        ("memory", TypeRule::Fixed(Type::MEMORY), Count::One),
        ("indices", TypeRule::Like(Lane::I32), Count::One),
        ("mask", TypeRule::Like(Lane::Bool), Count::Optional),
    ]));
    let attributes =
        gather.attributes().iter().map(|field| (field.name, field.ty, field.role, field.unique_if));
    assert!(attributes.eq([
        ("align", "u32", KeyRole::Merge("min"), false),
        ("volatile", "bool", KeyRole::Key, true)
    ]));
    let results = gather.results().iter().map(|result| (result.name, result.source));
    assert!(results.eq([("value", Source::Given), ("chain", Source::Derived)]));

    let mix = Opcode::Mix.info();
    assert_eq!(
        (mix.lane(), mix.commutative(), mix.attributes()[0].opaque),
        (None, Some((1, 2)), true)
    );
    assert_eq!(
        mix.to_string(),
        "Mix for i32, i64 (first: i8, a: lane, b: lane, rest: any*) { key: Vec<u8> } [commutative]"
    );
    Ok(())
}

#[test]
fn classes_form_a_tree() -> Outcome {
    let mem = TABLE.class("Mem")?;
    assert_eq!(mem.docs(), "Touches \"memory\" \\ <b>.\n\n - indented");
    assert!(mem.children().map(|class| class.name()).eq(["Unused", "Gather"]));
    assert!(mem.opcodes().map(|opcode| opcode.name()).eq(["GatherI", "GatherL"]));
    assert!(Class::Unused.opcodes().is_empty() && Class::Unused.info().is_a(mem));
    assert!(TABLE.class("GatherI").is_err() && TABLE.opcode("Gather").is_err());
    Ok(())
}

#[test]
fn columns_show_their_values_if_they_can() {
    let shown = TABLE.columns().iter().map(|column| {
        format!(
            "{}: {} = {} {}",
            column.name,
            column.ty,
            column.value(Opcode::GatherI.info()),
            column.docs
        )
    });
    assert!(shown.eq(["cost: u8 = 9 Cycles.", "encoding: Encoding = _ "]));
}
