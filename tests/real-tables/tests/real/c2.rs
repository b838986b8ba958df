//! The node classes of HotSpot's C2 compiler.

// Without the data the table is empty, and so is its `Opcode`.
#![cfg_attr(not(has_data), allow(unused))]

use std::collections::HashMap;

use crate::{Outcome, read};

include!(concat!(env!("OUT_DIR"), "/c2.rs"));

#[test]
#[cfg_attr(not(has_data), ignore = "needs NODE_CATALOG_DATA")]
fn every_class_test_agrees_with_the_file() -> Outcome {
    let file = read("c2-classes.tsv")?;
    let parents: HashMap<&str, &str> =
        file.lines().skip(1).filter_map(|line| line.split_once('\t')).collect();
    let descends = |name: &str, ancestor: &str| {
        std::iter::successors(Some(name), |name| parents.get(name).copied())
            .any(|name| name == ancestor)
    };
    assert_eq!((parents.len(), Opcode::ALL.len(), Class::ALL.len()), (376, 376, 63));

    for (&name, &parent) in &parents {
        let opcode: Opcode = name.parse()?;
        assert_eq!(opcode.parent().map_or("", Class::name), parent);
        for &class in Class::ALL {
            let expected = descends(name, class.name());
            assert_eq!(opcode.is_a(class), expected, "{opcode} in {class}");
            assert!(name.parse::<Class>().ok().is_none_or(|own| own.is_a(class) == expected));
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs NODE_CATALOG_DATA")]
fn every_class_view_agrees_with_its_class() -> Outcome {
    let mut g = Graph::new();
    let mut nodes = Vec::new();
    for &opcode in Opcode::ALL {
        nodes.push(g.build(opcode, &nodes[nodes.len().saturating_sub(2)..])?);
    }
    macro_rules! each_view {
        ($($name:ident $row:tt)*) => {$(
            for &node in &nodes {
                let expected = g.opcode(node).is_a(Class::$name).then(|| g.operands(node));
                assert_eq!(g.cast::<class::$name>(node).map(|view| view.inputs), expected);
            }
        )*};
    }
    node_catalog::for_each_class!(self, each_view);
    assert_eq!(g.len(), 376);
    Ok(())
}
