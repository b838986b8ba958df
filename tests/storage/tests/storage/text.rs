//! Printing and parsing.

use node_catalog::{Type, Value, vector};
use test_tables::forms::{Access, Graph, Opcode};

use crate::samples::{FORMS, text_round_trip};

#[test]
fn the_permanent_file_prints_as_it_is() {
    let parsed = Graph::from_text(FORMS).unwrap();
    assert_eq!(text_round_trip(&parsed.graph, &parsed.roots), FORMS);
    assert_eq!(parsed.graph.len(), FORMS.lines().count() - 2);
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let untidy = [
        FORMS.replace('\n', "\r\n"),
        FORMS.replace('\n', " // note\r"),
        format!("\u{feff}{FORMS}"),
        FORMS.replace(" = ", "\t=\t").replace('\n', "  \n\n \t"),
        FORMS.replace(", ", ",").replace(" = ", "="),
        FORMS.trim_end().replace("version 1", "// no version"),
    ];
    for text in untidy {
        let parsed = Graph::from_text(&text).unwrap();
        assert_eq!(parsed.graph.to_text(&parsed.roots).unwrap(), FORMS);
    }
}

#[test]
fn shorthands_mean_what_the_long_forms_do() {
    let parsed = Graph::from_text(
        "%c, %m = Start
         %x = Const {value: i32 0xffffffff}
         %y = SubI %x: i32, %x -> i32
         %l = Label {aliases: [], name: \"\\u{e9}\", note: \"n\",}
         Return %c, %y",
    );
    let long = "version 1\n%0, %1 = Start\n%2 = Const {value: i32 -1}\n\
        %3 = SubI %2, %2 {flags: 0, line: 0}\n\
        %4 = Label {name: \"é\", aliases: [], note: Some(\"n\")}\n%5 = Return %0, [%3], []\n";
    assert_eq!(parsed.unwrap().graph.to_text(&[]).unwrap(), long);
}

#[test]
fn names_survive_a_rewrite() {
    let text = "%größe = Param {index: 0} -> i32x4\n%4000000000 = Const {value: i32x4 0}\n\
        %和 = AddVI %größe, %4000000000\n%out.1 = NegVI %和\nroots %out.1";
    let mut parsed = vector::Graph::from_text(text).unwrap();
    let root = parsed.graph.rewrite(parsed.roots[0], &vector::Simplify).unwrap();
    parsed.graph.remove_dead(&[root]).unwrap();
    assert_eq!(
        parsed.graph.to_named_text(&[root], &parsed.names).unwrap(),
        "version 1\nroots %out.1\n%größe = Param {index: 0} -> i32x4\n%out.1 = NegVI %größe\n"
    );
}

#[test]
fn floats_keep_their_bits() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..2000 {
        // Every other round has only NaNs.
        let exponent = if round % 2 == 0 { 0 } else { 0x7ff8_0000_7f80_0000 };
        let bytes = [rng.u64(..) | exponent, rng.u64(..) | exponent].map(u64::to_le_bytes);
        for ty in ["f32x4", "f64x2", "f16x8", "i128", "i8x16"] {
            let value = Value::from_bytes(ty.parse().unwrap(), bytes.as_flattened()).unwrap();
            assert_eq!(value.to_string().parse::<Value>().unwrap(), value);
        }
    }
    // Through an f64 this would round twice, to 1.0.
    let above_half_way: Value = "f32 1.00000005960464477539062500001".parse().unwrap();
    assert_eq!(above_half_way, Value::from(1.0 + f32::EPSILON));
}

#[test]
fn an_edited_graph_prints_operands_first() {
    let mut g = Graph::new();
    let [x, y] = [0, 1].map(|index| g.ins().param(index, Type::I32).unwrap());
    let sum = g.ins().add_i(x, y).unwrap();
    let phi = g.ins().phi(sum, &[x]).unwrap();
    let late = g.ins().neg_i(y).unwrap();
    g.replace(x, late).unwrap();
    assert_eq!(
        text_round_trip(&g, &[phi, x]),
        "version 1\nroots %3, %1\n%0 = Param {index: 1} -> i32\n%1 = NegI %0\n\
         %2 = AddI %0, %1\n%3 = Phi %2, %1\n"
    );
}

#[test]
fn a_replaced_result_stays_replaced() {
    let mut g = Graph::new();
    let (_, memory) = g.ins().start().unwrap();
    let pointer = g.ins().pointer(Type::I32, 0).unwrap();
    let address = g.ins().alloca(pointer).unwrap();
    let access = Access { ty: Type::I32, align: 4, volatile: false };
    let (value, chain) = g.ins().load(memory, address, &access, Type::I32).unwrap();
    let known = g.ins().const_(Value::from(1)).unwrap();
    g.replace(value, known).unwrap();
    g.ins().load(memory, address, &access, Type::I32).unwrap();
    assert!(text_round_trip(&g, &[chain]).contains("\n_, %4 = Load "));
}

#[test]
fn any_line_of_a_loop_may_come_first() {
    let text = "%one = Const {value: i32 1}\n%next = AddI %i, %one\n%i = Phi %one, %next";
    let parsed = Graph::from_text(text).unwrap();
    let [i, next] = ["i", "next"].map(|name| parsed.names.get(name).unwrap());
    assert_eq!((parsed.graph.opcode(i), parsed.graph.operands(i)[1]), (Opcode::Phi, next));
    text_round_trip(&parsed.graph, &[i]);
}

#[test]
fn deep_and_wide_loops_need_no_stack() {
    let chain = 2..30_000;
    let operands: String = chain.clone().map(|number| format!(", %{number}")).collect();
    let mut text = format!("version 1\n%0 = Param {{index: 0}} -> i32\n%1 = Phi %0{operands}\n");
    text.extend(chain.map(|number| format!("%{number} = NegI %{}\n", number - 1)));
    assert!(Graph::from_text(&text).unwrap().graph.to_text(&[]).unwrap() == text);
}

#[test]
fn what_could_not_be_parsed_is_not_printed() {
    let mut g = Graph::new();
    let socket = g.ins().socket(std::net::Ipv4Addr::LOCALHOST).unwrap();
    let error = g.to_text(&[]).unwrap_err();
    assert_eq!(error.to_string(), "Socket: `address`: an opaque attribute cannot be stored");

    let later = g.placeholder(Type::I32).unwrap();
    g.replace(socket, later).unwrap();
    assert_eq!(g.to_text(&[later]).unwrap_err().to_string(), "%1 is an unresolved placeholder");
    g.ins().neg_i(later).unwrap();
    assert_eq!(g.to_text(&[]).unwrap_err().to_string(), "%1 is an unresolved placeholder");
}
