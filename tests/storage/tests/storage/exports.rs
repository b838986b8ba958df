//! Graphviz, Markdown and JSON.

use node_catalog::{Type, Value, vector};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;
use test_tables::forms;

use crate::samples::FORMS;

mod awkward {
    node_catalog::catalog! {
        column note: &str = "a `b` | ``c``";

        #[doc = "Says \"hi\" \\N &lt; <b>*x*</b>"]
        class Quoted_Class_;
        #[doc = "# <script>alert(1)</script> &amp; [a](b) ![c](d) _e_ ~~f~~ \\ ` $g$"]
        #[doc = "==="]
        #[doc = "1. h | i"]
        #[doc = ":-|-"]
        #[doc = "> - `<j>` ```"]
        #[doc = "+ `a * b` stays code"]
        op Odd: Quoted_Class_ { list: Vec<u8> } [code = 7];
    }
}

#[test]
fn edges_show_their_kind() {
    let parsed = forms::Graph::from_text(FORMS).unwrap();
    let dot = parsed.graph.to_dot(&parsed.roots);
    let edge_into = |opcode: &str, label: &str| {
        let node = dot.lines().find(|line| line.contains(&format!("= {opcode}"))).unwrap();
        let arrow = format!("-> {} ", node.split_whitespace().next().unwrap());
        dot.lines().find(|line| line.contains(&arrow) && line.contains(label)).unwrap()
    };
    assert!(edge_into("Return", "control").contains("style=bold"));
    assert!(edge_into("Load", "memory").contains("style=dashed"));
    assert!(!edge_into("Load", "address").contains("style"));
    assert!(edge_into("Function", "").contains("style=dotted"));
    assert_eq!(dot.matches("peripheries=2").count(), parsed.roots.len());
}

#[test]
fn labels_are_short_and_stay_text() {
    let mut g = forms::Graph::new();
    g.ins().const_(Value::from_lanes(&Vec::from_iter(0..60_000)).unwrap()).unwrap();
    g.ins().label("\"]; \\N &lt;\n", &["alias".to_string()], None::<&str>).unwrap();
    let dot = g.to_dot(&[]);
    assert!(dot.contains("value: i32x60000 [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …\""), "{dot}");
    assert!(dot.contains(r#"name: \"\\\"]; \\\\N &amp;lt;\\n\""#), "{dot}");
}

#[test]
fn an_unfinished_graph_can_be_drawn() {
    let mut g = forms::Graph::new();
    let later = g.placeholder(Type::I32).unwrap();
    let socket = g.ins().socket(std::net::Ipv4Addr::LOCALHOST).unwrap();
    g.ins().add_i(later, socket).unwrap();
    let dot = g.to_dot(&[later]);
    assert!(dot.contains("%0 = ?\\ni32") && dot.contains("address: opaque("), "{dot}");
}

#[test]
fn the_class_tree_has_every_name_once() {
    let dot = vector::Opcode::TABLE.to_dot();
    let labels =
        dot.lines().filter_map(|line| line.split('"').nth(1).filter(|_| line.contains("label=")));
    let labels = labels.collect::<Vec<_>>().join(" ").replace("\\n", " ");
    for opcode in vector::Opcode::ALL {
        assert_eq!(labels.split(' ').filter(|&word| word == opcode.name()).count(), 1, "{opcode}");
    }
    let parents = vector::Class::ALL.iter().filter_map(|class| class.parent());
    assert_eq!(dot.matches(" -> c").count(), parents.count());
    assert!(awkward::Opcode::TABLE.to_dot().contains(r#"tooltip="Says \"hi\" \\\\N &amp;amp;lt;"#));
}

#[test]
fn markdown_shows_docs_as_they_were_written() {
    let page = awkward::Opcode::TABLE.to_markdown();
    let (mut shown, mut blocks) = (String::new(), 0);
    for event in Parser::new_ext(&page, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(text) => shown += &text,
            Event::Code(code) => shown += &format!("`{code}`"),
            Event::SoftBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => shown.push('\n'),
            Event::Start(Tag::Heading { .. } | Tag::List(None) | Tag::Paragraph) => blocks += 1,
            Event::Start(Tag::Item) | Event::End(_) => {}
            markup => panic!("{markup:?} in\n{page}"),
        }
    }
    assert_eq!(blocks, 9, "five headings, three lists and the docs:\n{page}");
    let odd = awkward::Opcode::Odd.info();
    for text in [odd.docs(), odd.parent().unwrap().docs(), "Vec<u8>", "a `b` | ``c``", "Code: 7"] {
        assert!(shown.contains(text), "{text} is not in\n{shown}");
    }
}

#[test]
fn json_has_all_that_a_row_says() {
    let table: serde_json::Value = serde_json::from_str(&forms::Opcode::TABLE.to_json()).unwrap();
    assert_eq!(table["version"], 1);
    assert_eq!(table["opcodes"].as_array().unwrap().len(), forms::Opcode::ALL.len());
    assert_eq!(table["columns"][0]["name"], "mnemonic");
    assert_eq!(table["classes"][forms::Class::Add.info().index()]["parent"], "Arithmetic");

    let row = |opcode: forms::Opcode| &table["opcodes"][opcode.index()];
    let operand = |name| json!({"name": name, "type": "num", "count": "one"});
    let add = json!({
        "name": "AddI", "parent": "Add", "docs": "", "lane": "i32", "lanes": ["i32"], "code": null,
        "operands": [operand("a"), operand("b")], "attributes": [],
        "results": [{"name": "result", "type": "num", "source": "derived"}],
        "properties": ["commutative"], "commutative": ["a", "b"], "shareable": true,
        "declares_type": false, "columns": {"mnemonic": "\"add\"", "branches": "false"},
    });
    assert_eq!(*row(forms::Opcode::AddI), add);
    let flags = &row(forms::Opcode::SubI)["attributes"][0];
    assert_eq!([&flags["role"], &flags["merge"]], ["merge", "and"]);

    let table: serde_json::Value = serde_json::from_str(&awkward::Opcode::TABLE.to_json()).unwrap();
    assert_eq!(table["opcodes"][0]["docs"], awkward::Opcode::Odd.info().docs());
    assert_eq!(table["opcodes"][0]["code"], 7);
}
