//! Each stage by itself. The messages, with their places, are in `tests/diagnostics`.

use super::model::{Catalog, Flag};
use super::syntax::{Count, Rule, Source, Table};
use super::*;
use crate::invocation::split;
use crate::lane::Lane;
use crate::tests::{TABLE, call, exported, lex};

fn parsed(text: &str) -> (Table, Errors) {
    let mut errors = Errors::default();
    (parse::parse_table(None, &split(lex(text)), &mut errors), errors)
}

/// The source text that each error points at.
fn places(errors: &Errors) -> Vec<String> {
    errors.list.iter().map(|error| error.span().source_text().unwrap_or_default()).collect()
}

fn opcode_names(catalog: &Catalog) -> Vec<String> {
    catalog.opcodes.iter().map(|opcode| opcode.name.text.clone()).collect()
}

#[test]
fn rows_end_at_semicolons_and_where_one_was_forgotten() {
    let rows = split(lex(
        "lanes I { I = i32 } op A = [0; 2][1];; op B: A #[doc = \"\"] op C; op op for I",
    ));
    let ends: Vec<_> = rows.iter().map(|row| (row.keyword().unwrap(), row.end.is_some())).collect();
    let expected = [("lanes", true), ("op", true), ("op", false), ("op", true), ("op", false)];
    assert_eq!(ends, expected.map(|(keyword, has_end)| (keyword.to_owned(), has_end)));
}

#[test]
fn parsing_finds_each_part_of_a_row() {
    let (table, errors) = parsed(
        "op A<B, C>: P (x: vec<u8>?, y: Kind*) { #[merge(or)] z: Map<u8, u8> = 3 } -> given* [!p, q = f::<A, B>()] = whole { 1 };",
    );
    let row = &table.nodes[0];
    assert!(errors.list.is_empty() && row.is_family && row.lanes.len() == 2);
    assert!(row.operands[0].ty.rule == Rule::Like(Lane::named("u8").unwrap()));
    assert!(row.operands[0].count == Count::Optional && row.operands[1].count == Count::Variadic);
    assert_eq!(
        (row.attributes[0].ty.text.as_str(), row.attributes[0].markers.is_keyed()),
        ("Map<u8, u8>", false)
    );
    assert!(row.results.as_ref().unwrap()[0].source == Source::GivenMany);
    assert!(row.properties[0].cleared && row.properties.len() == 2);
    assert!(row.meaning.as_ref().unwrap().is_whole);
}

#[test]
fn a_row_that_fails_to_parse_keeps_what_came_before() {
    let (table, errors) = parsed("op A: P (x: i8, y 7); op B;");
    assert_eq!(places(&errors), ["7"]);
    assert!(table.nodes[0].broken && table.nodes[0].operands.len() == 1 && !table.nodes[1].broken);
}

#[test]
fn the_model_makes_each_class_a_range() {
    let (table, mut errors) =
        parsed("op X<i8>: B; op Y: A; op Z; class B: A; op X<u8>: B; class A; op W: Y;");
    let catalog = model::resolve(&table, &mut errors);
    assert_eq!(opcode_names(&catalog), ["Z", "Y", "W", "XI8", "XU8"]);
    let classes = catalog
        .classes
        .iter()
        .map(|class| (&*class.row.name.text, class.parent, class.opcodes.clone()));
    assert!(classes.eq([
        ("A", None, 1..5),
        ("Y", Some(0), 1..3),
        ("B", Some(0), 3..5),
        ("X", Some(2), 3..5)
    ]));
}

#[test]
fn the_model_applies_inheritance() {
    let (table, mut errors) = parsed(
        "class P (a: i8, b: i8) { n: u8 } -> i8 [commutative, reads, traps]; op C: P (c: u8, b: i8, a: i8) { m: u8 } [!reads];",
    );
    let catalog = model::resolve(&table, &mut errors);
    let child = &catalog.opcodes[0];
    assert_eq!(child.layout().text, " (c: u8, b: i8, a: i8) { n: u8, m: u8 } -> i8");
    assert_eq!((child.commutative(), &child.traits.flags[..]), (Some((1, 2)), &[Flag::Traps][..]));
}

#[test]
fn a_misspelt_parent_is_taken_for_the_one_that_was_meant() {
    let (table, mut errors) = parsed("class Binary (a: i8, b: i8) -> i8; op Add: Binry;");
    let catalog = model::resolve(&table, &mut errors);
    assert_eq!(places(&errors), ["Binry"]);
    assert!(
        catalog.opcodes[0].parent == Some(0) && catalog.opcodes[0].layout().parameters.len() == 2
    );
}

#[test]
fn checking_blames_the_row_that_an_inherited_part_fails() {
    let (table, mut errors) =
        parsed("class P -> vec; op Good: P (a: vec); op Bad<i8, u8>: P; op Own -> mask;");
    let mut catalog = model::resolve(&table, &mut errors);
    check::check_catalog(&mut catalog, &mut errors);
    assert_eq!(places(&errors), ["Bad", "mask"]);
    assert!(catalog.opcodes.iter().map(|opcode| opcode.broken).eq([false, true, true, true]));
}

#[test]
fn an_export_reads_back_as_the_same_table() {
    let describe = |catalog: &Catalog| -> Vec<String> {
        let each = catalog.opcodes.iter().map(|opcode| {
            let (name, key, flags) = (&opcode.name, &opcode.layout().key, &opcode.traits.flags);
            format!(
                "{name} {key} {flags:?} {:?} {:?} {:?}",
                opcode.parent,
                opcode.lanes,
                opcode.commutative()
            )
        });
        each.collect()
    };
    let (table, mut errors) = parsed(TABLE);
    assert_eq!(
        with_exported(&exported(TABLE), describe),
        describe(&model::resolve(&table, &mut errors))
    );
}

#[test]
fn only_what_is_asked_for_is_emitted() {
    let cases = [
        ("emit opcodes;", [false, false, false]),
        ("", [true, false, false]),
        ("emit node;", [false, true, false]),
        ("emit visitor;", [true, false, true]),
    ];
    for (emit, expected) in cases {
        let code =
            call(expand, None, &lex(&format!("{emit} op A {{ n: Named }} -> i8 = 1;"))).to_string();
        assert_eq!(
            ["Graph", "enum Node", "trait Visitor"].map(|item| code.contains(item)),
            expected,
            "{emit}"
        );
        assert!(!code.contains("unsafe"));
    }
}
