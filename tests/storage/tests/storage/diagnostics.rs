//! What the parser says about mistakes.

use node_catalog::{Type, Value};
use test_tables::forms::Graph;

use crate::samples::rich;

const BEFORE: &str = "%x = Param {index: 0} -> i32\n%wide = Param {index: 1} -> i64\n";

#[test]
fn a_report_shows_the_file_the_place_and_the_line() {
    let error =
        Graph::from_text(&format!("\u{feff}{BEFORE}%é = AddI %wide, %x\n").replace('\n', "\r\n"));
    assert_eq!(
        error.unwrap_err().in_file("sum.ir").to_string(),
        "error: AddI: operand `a`: expected i32, found i64
 --> sum.ir:3:11
  |
3 | %é = AddI %wide, %x
  |           ^^^^^
  |
  = help: the row is AddI for i32 (a: num, b: num) -> num [commutative]"
    );
}

#[test]
fn each_mistake_is_named_at_its_column() {
    // The line, with `^` before the mistake; a part of the message; a part of the help.
    let cases = [
        ("%y = ^addi %x, %x", "unknown opcode `addi`", "did you mean `AddI`?"),
        ("%y = ^Selcet %x", "unknown opcode `Selcet`", "did you mean `Select`?"),
        ("%y = ^Add %x, %x", "unknown opcode `Add`", "AddB, AddI, AddL"),
        ("^y = NegI %x", "unknown opcode `y`", "as in `%y`"),
        ("^root %x", "unknown opcode `root`", "did you mean `roots`?"),
        ("%y = NegL ^%wdie", "`%wdie` is not defined", "did you mean `%wide`?"),
        ("%y = AddI %x, ^%X", "`%X` is not defined", "did you mean `%x`?"),
        ("%y = Phi ^%z", "`%z` is not defined", "give its type here"),
        ("roots %x, ^%4000000000", "`%4000000000` is not defined", ""),
        ("^%x = NegI %x", "`%x` is defined twice", ""),
        ("%y = ^AddI %x", "expected 2 operands, found 1", "the row is AddI"),
        ("%y = AddI %x ^%x", "expected `,`, found `%x`", ""),
        ("%y = AddI %x,^", "found the end of the line", ""),
        ("%y = Sum %x, %x, ^%wide", "operand `rest[1]`: expected i32, found i64", ""),
        ("%y = ^Sum [%x], %x", "brackets go around", ""),
        ("%y = NegI %x -> ^i64", "NegI gives i32", ""),
        ("%y = NegI ^%x: i64", "`%x` has type i32, not i64", ""),
        ("^%y = Start", "Start takes 2 names here, found 1", ""),
        ("^_ = NegI %x", "every result is `_`", ""),
        ("%y = NegI %x ^# note", "found `#`", "starts with `//`"),
        ("%y = NegI^\u{a0}%x", "found the character U+00A0", ""),
        ("%y = Param {^indx: 0} -> i32", "unknown attribute `indx`", "did you mean `index`?"),
        ("%y = Param ^{} -> i32", "`index` is missing", ""),
        ("%y = Param {index: 0, ^index: 1}", "`index` is given twice", ""),
        ("%y = Param {index: ^-1} -> i32", "`-1` is out of range for u32", ""),
        ("%y = ^Param {index: 0}", "expected 1 given type, found 0", "-> given"),
        ("%y = Param {index: 0} -> ^F32X4", "unknown type `F32X4`", "did you mean `f32x4`?"),
        ("%y = Param {index: 0} -> ^i8x65537", "1 to 65536 lanes", ""),
        ("%y = Param {index: 0} -> ^%x", "`%x` is a value, not a type", ""),
        ("%y = Alloca -> ^i32", "expected a type of kind Pointer", ""),
        ("%y = Const {value: ^i32x4 [1, 2]}", "i32x4 has 4 lanes, found 2", ""),
        ("%y = Const {value: i8 ^128}", "`128` is out of range for i8", ""),
        ("%y = Const {value: i32 ^1.5}", "expected an integer (i32), found `1.5`", ""),
        ("%y = Const {value: ^1.5}", "expected a type and lanes", ""),
        ("%y = Const {value: f32 ^1e39}", "out of range for f32", ""),
        ("%y = Real {value: 1,^5}", "unknown attribute `5`", "expected `value`"),
        ("%y = Real {value: ^nan(0x1)}", "out of range for f64", ""),
        ("%y = Label {name: ^\"open}", "does not end on its line", ""),
        ("%y = Label {name: \"^\\u{d800}\"}", "unknown escape", "\\n"),
        ("%y = Call %x {callee: ^own}", "unknown variant `own`", "did you mean `Own`?"),
        ("%y = ^Socket {address: 1}", "an opaque attribute cannot be read", ""),
        ("^%y = AddI %x, %y", "%y cannot be on a cycle", ""),
        (
            "%y = Phi %x, ^%z\n%z = NegL %wide",
            "%z is used here as i32, but defined later as i64",
            "",
        ),
        ("version ^2", "format version 2 is not supported", ""),
    ];
    let wrong = cases.into_iter().filter_map(|(line, message, help)| {
        let error = Graph::from_text(&format!("{BEFORE}{}", line.replace('^', ""))).unwrap_err();
        let is_right = (error.line(), error.column()) == (3, line.find('^').unwrap() + 1)
            && error.message().contains(message)
            && error.help().unwrap_or_default().contains(help);
        (!is_right).then(|| format!("{line}\n{error}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn declared_types_go_by_their_names() {
    let text = "%pair = Struct {members: [i32, i32]}\n%v = Param {index: 0} -> %pair\nNegI %v";
    assert!(Graph::from_text(text).unwrap_err().message().ends_with("found Struct %pair"));
}

#[test]
fn nesting_is_limited() {
    let text = format!("Planted {{tree: {}", "Some(".repeat(100_000));
    let error = rich::Graph::from_text(&text).unwrap_err();
    assert_eq!(error.message(), "an attribute is nested more than 64 deep");
    assert!(error.to_string().len() < 1000, "the long line is shortened");
}

#[test]
fn a_short_text_cannot_ask_for_unlimited_memory() {
    let text = "Const {value: u128x65536 1}\n".repeat(1000);
    let error = Graph::from_text(&text).unwrap_err();
    assert_eq!((error.line(), error.help()), (65, Some("write every lane")));

    let (mut g, largest) = (Graph::new(), "u128x65536".parse::<Type>().unwrap());
    for lane in 0..65u128 {
        g.ins().const_(Value::splat(largest, lane).unwrap()).unwrap();
    }
    let printed = g.to_text(&[]).unwrap();
    assert_eq!(printed.lines().position(|line| line.contains('[')), Some(65));
}
