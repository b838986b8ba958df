//! A table at a limit is accepted, and one past it gets one error.

use super::*;
use crate::catalog::model::{MAX_ATTRIBUTES, MAX_LEVELS, MAX_OPCODES, MAX_OPERANDS};
use crate::{catalog, rules};

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn expand(table: &str) -> TokenStream {
    call(catalog::expand, None, &lex(table))
}

#[track_caller]
fn ends_at(limit: usize, table: impl Fn(usize) -> String) {
    assert_eq!(messages(&expand(&table(limit))), [""; 0]);
    for size in [limit + 1, limit + 2000] {
        let found = messages(&expand(&table(size)));
        assert!(matches!(&found[..], [only] if only.contains(&limit.to_string())), "{found:?}");
    }
}

#[test]
fn opcodes() {
    ends_at(MAX_OPCODES, |count| {
        let families = repeated(count / 10, |row| format!("op F{row}<All>;"));
        let singles = repeated(count % 10, |row| format!("op S{row};"));
        format!(
            "emit opcodes; lanes All {{ i8, i16, i32, i64, u8, u16, u32, u64, f32, f64 }} {families} {singles}"
        )
    });
}

#[test]
fn levels() {
    ends_at(MAX_LEVELS, |count| {
        "op L0;".to_owned() + &repeated(count - 1, |row| format!("op L{}: L{row};", row + 1))
    });
}

#[test]
fn operands() {
    ends_at(MAX_OPERANDS, |count| {
        format!("op A (first: i8); op B: A ({});", repeated(count - 1, |at| format!("a{at}: i8,")))
    });
}

#[test]
fn results() {
    ends_at(MAX_OPERANDS, |count| {
        format!("op A -> ({});", repeated(count, |at| format!("a{at}: i8,")))
    });
}

#[test]
fn attributes() {
    ends_at(MAX_ATTRIBUTES, |count| {
        format!("op A {{ {} }}; op B: A;", repeated(count, |at| format!("a{at}: i8,")))
    });
}

#[test]
fn a_long_cycle_gets_one_short_error() {
    let found =
        messages(&expand(&repeated(100, |row| format!("class C{row}: C{};", (row + 1) % 100))));
    assert!(matches!(&found[..], [only] if only.len() < 200), "{found:?}");
}

#[test]
fn the_expansion_grows_linearly() {
    let size = |rows| {
        let rows = repeated(rows, |row| format!("op Op{row}: Binary = a;"));
        leaves(&expand(&format!(
            "emit graph, node, visitor; class Binary (a: i8, b: i8) -> i8; {rows}"
        )))
        .count()
    };
    assert!(size(400) < 4 * size(100));
}

#[test]
fn a_rule_that_is_too_deep_or_has_too_many_cases_gets_one_error() {
    let base = exported(
        "lanes All { i8, i16, i32, i64, u8, u16 } op Any<All> (a: lane) -> bool; op Or (all: bool*) -> bool;",
    );
    let deep = format!("{}x{}", "Or(".repeat(200), ")".repeat(200));
    let ambiguous = format!("Or(x, {})", "Any(_),".repeat(20));
    for (pattern, expected) in [(deep, "16 deep"), (ambiguous, "combinations of lanes")] {
        let found = messages(&call(
            rules::expand,
            Some(&base),
            &lex(&format!("Set for t; rule r: {pattern} => x;")),
        ));
        assert!(matches!(&found[..], [only] if only.contains(expected)), "{found:?}");
    }
}
