//! The instructions of SPIR-V 1.6.

// Without the data the table is empty, and so is its `Opcode`.
#![cfg_attr(not(has_data), allow(unused))]

use node_catalog::table::{Count, Source};
use node_catalog::{Data, NodeId, Parts, Type};
use serde_json::Value;

use crate::{Outcome, read};

include!(concat!(env!("OUT_DIR"), "/spirv.rs"));

fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase()
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs NODE_CATALOG_DATA")]
fn numbers_classes_and_operands_agree_with_the_grammar() -> Outcome {
    let grammar: Value = serde_json::from_str(&read("spirv.core.grammar.json")?)?;
    let instructions = grammar["instructions"].as_array().ok_or("no instructions")?;
    assert_eq!((instructions.len(), Opcode::ALL.len()), (876, 876));

    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    for instruction in instructions {
        let code = instruction["opcode"].as_u64().ok_or("no number")?.try_into()?;
        let info = Opcode::TABLE.opcode_with_code(code).ok_or("unknown number")?;
        assert_eq!((info.name(), info.code()), (&*text(&instruction["opname"]), Some(code)));
        assert_eq!(
            info.parent().map(|class| letters(class.name())),
            Some(letters(&text(&instruction["class"])))
        );

        let written = instruction["operands"].as_array().into_iter().flatten();
        let (ids, words): (Vec<_>, Vec<_>) = written
            .filter(|operand| !text(&operand["kind"]).starts_with("IdResult"))
            .partition(|operand| text(&operand["kind"]).starts_with("Id"));
        assert_eq!(
            (info.operands().len(), info.attributes().len()),
            (ids.len(), words.len()),
            "{info}"
        );
        for (operand, id) in info.operands().iter().zip(ids) {
            assert_eq!(["", "?", "*"][operand.count as usize], text(&id["quantifier"]), "{info}");
            let name = id["name"].as_str().or(id["kind"].as_str()).unwrap_or_default();
            assert!(letters(name).starts_with(&letters(operand.name)), "{info}");
        }
    }
    Ok(())
}

/// The nodes that a field of a view holds.
trait Nodes {
    fn nodes(self) -> Vec<NodeId>;
}

impl Nodes for NodeId {
    fn nodes(self) -> Vec<NodeId> {
        vec![self]
    }
}

impl Nodes for Option<NodeId> {
    fn nodes(self) -> Vec<NodeId> {
        self.into_iter().collect()
    }
}

impl Nodes for &[NodeId] {
    fn nodes(self) -> Vec<NodeId> {
        self.to_vec()
    }
}

macro_rules! viewer {
    ($($name:ident { parent: $parent:tt, operands: [$($operand:ident)*], $($rest:tt)* })*) => {
        /// The opcode and each operand's nodes, as the view has them.
        fn viewed(g: &Graph, node: NodeId) -> (Opcode, Vec<Vec<NodeId>>) {
            match g.view(node) {
                $(View::$name { $($operand,)* .. } => (Opcode::$name, [$($operand.nodes()),*].into()),)*
            }
        }
    };
}

node_catalog::for_each_opcode!(self, viewer);

#[test]
#[cfg_attr(not(has_data), ignore = "needs NODE_CATALOG_DATA")]
fn every_instruction_is_built_and_viewed() -> Outcome {
    let mut g = Graph::new();
    let values = (0..40).map(|_| g.placeholder(Type::U32)).collect::<Result<Vec<_>, _>>()?;
    // How many nodes an optional and a variadic operand get.
    for (optional, variadic) in [(0, 0), (1, 3), (0, 1)] {
        for &opcode in Opcode::ALL {
            let (mut parts, mut groups) = (Parts::new(opcode.info()), Vec::new());
            for operand in opcode.info().operands() {
                let count = [1, optional, variadic][operand.count as usize];
                groups.push(values[parts.operands.len()..][..count].to_vec());
                parts.operands = groups.concat();
                parts.counts.extend((operand.count != Count::One).then_some(count as u32));
            }
            for attribute in opcode.info().attributes() {
                let word =
                    if attribute.ty.contains("String") { Data::from("name") } else { 7u32.into() };
                let data = if attribute.ty.starts_with('[') {
                    Data::List(vec![word; variadic].into())
                } else {
                    word
                };
                parts.attributes.push((attribute.name.into(), data));
            }
            let given =
                opcode.info().results().iter().filter(|result| result.source == Source::Given);
            parts.types.extend(given.map(|_| Type::F32X4));

            let node = g.build_parts(&parts)?;
            assert_eq!(viewed(&g, node), (opcode, groups));
            assert_eq!(g.build_parts(&parts)?, node);
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs NODE_CATALOG_DATA")]
fn constructors_and_views_have_the_grammars_names() -> Outcome {
    // These names exist only with the data.
    #[cfg(has_data)]
    {
        let mut g = Graph::new();
        let file = g.ins().op_string("main.glsl")?;
        let (pointer, index) = (g.ins().op_undef(Type::U64)?, g.ins().op_constant(2, Type::U32)?);
        let member = g.ins().op_access_chain(pointer, &[index, index], Type::U64)?;
        let source = g.ins().op_source(Some(file), 2, 450, None)?;

        assert!(
            matches!(g.view(member), View::OpAccessChain { base, indexes } if base == pointer && indexes == [index; 2])
        );
        assert!(matches!(
            g.view(source),
            View::OpSource { file: Some(_), version: 450, source: None, .. }
        ));
        assert_eq!(
            (Opcode::OpAccessChain.code(), Opcode::from_code(128)),
            (65, Some(Opcode::OpIAdd))
        );
    }
    read("spirv.core.grammar.json").map(drop)
}
