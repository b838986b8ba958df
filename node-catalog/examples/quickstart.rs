//! Builds two kernels, shows what they share, runs them, and prints the class tree.

use node_catalog::vector::{Class, Graph, Simplify};
use node_catalog::{Error, NodeId, Type, Value};

/// `coefficients[0] * xⁿ + … + coefficients[n]`, by Horner's rule.
fn horner(g: &mut Graph, x: NodeId, coefficients: &[f32]) -> Result<NodeId, Error> {
    let mut sum = g.ins().const_(Value::from([coefficients[0]; 4]))?;
    for &coefficient in &coefficients[1..] {
        let product = g.ins().mul_vf(sum, x)?;
        let coefficient = g.ins().const_(Value::from([coefficient; 4]))?;
        sum = g.ins().add_vf(product, coefficient)?;
    }
    Ok(sum)
}

fn dot(g: &mut Graph, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
    let zero = g.ins().const_(Value::from(0.0f32))?;
    let products = g.ins().mul_vf(a, b)?;
    g.ins().add_reduction_vf(zero, products)
}

fn print_tree(class: Class, depth: usize) {
    let own = class.opcodes().iter().filter(|opcode| opcode.parent() == Some(class));
    let names: String = own.map(|opcode| format!(" {opcode}")).collect();
    println!("{:depth$}{class}{}{names}", "", if names.is_empty() { "" } else { ":" });
    class.children().for_each(|child| print_tree(child, depth + 2));
}

fn main() -> Result<(), Error> {
    let mut g = Graph::new();
    let x = g.ins().param(0, Type::F32X4)?;

    let cubic = horner(&mut g, x, &[3.0, 5.0, 1.0, 7.0])?;
    println!("3x³ + 5x² + x + 7 takes {} nodes.", g.len());

    let before = g.len();
    let quadratic = horner(&mut g, x, &[3.0, 5.0, 1.0])?;
    println!("3x² + 5x + 1 adds {}: it is {quadratic}, a part of the cubic.", g.len() - before);

    let (one_way, other_way) = (dot(&mut g, cubic, quadratic)?, dot(&mut g, quadratic, cubic)?);
    println!("Their dot product is {one_way} one way round and {other_way} the other.\n");

    let input = [Value::from([0.0f32, 1.0, 2.0, 3.0])];
    println!("At x = {}:", input[0]);
    println!("  the cubic is {}", g.eval(cubic, &input)?);
    println!("  the dot product is {}\n", g.eval(one_way, &input)?);

    let fused = g.rewrite(one_way, &Simplify.inexact())?;
    g.remove_dead(&[fused])?;
    println!("With multiplies and adds fused:");
    for id in g.topological_order(&[fused])? {
        println!("  {id} = {}{:?}", g.opcode(id), g.operands(id));
    }

    println!("\nThe class tree:");
    let roots = Class::ALL.iter().filter(|class| class.parent().is_none());
    roots.for_each(|&class| print_tree(class, 2));
    Ok(())
}
