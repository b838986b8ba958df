//! From a graph to C, through the table's visitor: one statement for each node.

use node_catalog::{NodeId, Type};

use crate::ir::{Graph, Opcode, Visitor};
use crate::{ACTIVE, Error, FIRST_ARRAY, Kernel};

const PRELUDE: &str = include_str!("prelude.h");

impl Kernel {
    /// A C file that defines `void formula(size_t n, const float *const in[], float *out)`. `in` has
    /// the [arrays](Kernel::arrays), and `out` gets `n` elements, or one for a sum.
    ///
    /// # Errors
    /// If the graph has an opcode that formulas do not give.
    pub fn to_c(&self) -> Result<String, Error> {
        let mut lowering = Lowering::default();
        for node in self.graph.topological_order(&[self.result])? {
            lowering.visit(&self.graph, node)?;
        }
        let Lowering { before, mut body, mut after } = lowering;
        match self.phi() {
            Some([sums, _, next]) => {
                body.push(format!("{} = {};", variable(sums), variable(next)));
                after.push(format!("*out = {};", variable(self.result)));
            }
            None => body.push(format!("store(out + i, {}, left);", variable(self.result))),
        }
        let [before, body, after] = [(before, 4), (body, 8), (after, 4)].map(|(lines, indent)| {
            lines.iter().map(|line| format!("{:indent$}{line}\n", "")).collect::<String>()
        });
        // The user's names are only in a comment, so none can clash with C's.
        let arrays = self.arrays.join(", ").replace(['*', '\\'], "_");
        Ok(format!(
            "{PRELUDE}
/* in: {arrays} */
void formula(size_t n, const float *const in[], float *out) {{
{before}    for (size_t i = 0; i < n; i += 4) {{
        size_t left = n - i;
{body}    }}
{after}}}
"
        ))
    }
}

/// The statements before, in and after the loop.
#[derive(Default)]
struct Lowering {
    before: Vec<String>,
    body: Vec<String>,
    after: Vec<String>,
}

fn variable(node: NodeId) -> String {
    format!("v{}", node.index())
}

/// Declares a node's variable. In `template`, `$0` stands for the first operand, and so on.
fn declare(block: &mut Vec<String>, g: &Graph, node: NodeId, template: &str) -> Result<(), Error> {
    let ty = match g.ty(node) {
        Type::F32 => "float",
        Type::F32X4 => "f32x4",
        _ => "i32x4",
    };
    let operands = g.operands(node).iter().enumerate();
    let value = operands.fold(template.to_owned(), |value, (position, &operand)| {
        value.replace(&format!("${position}"), &variable(operand))
    });
    block.push(format!("{ty} {} = {value};", variable(node)));
    Ok(())
}

impl Visitor for Lowering {
    type Output = Result<(), Error>;

    fn fallback(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        Err(format!("there is no C for {}", g.opcode(node)).into())
    }

    fn visit_const(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        let value = g.constant(node).and_then(|value| value.as_splat::<f32>());
        let Some(number) = value else { return self.fallback(g, node) };
        // Bits are exact, and serve for infinities and NaNs too.
        let lane = if g.ty(node).is_scalar() { "[0]" } else { "" };
        let template = format!("splat({:#010x}){lane} /* {number:?} */", number.to_bits());
        declare(&mut self.before, g, node, &template)
    }

    fn visit_param(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        let template = match g.attribute::<u32>(node, "index") {
            Some(&ACTIVE) => "active(left)".into(),
            Some(index @ FIRST_ARRAY..) => format!("load(in[{}] + i, left)", index - FIRST_ARRAY),
            _ => return self.fallback(g, node),
        };
        declare(&mut self.body, g, node, &template)
    }

    fn visit_phi(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        declare(&mut self.before, g, node, "$0")
    }

    // One method serves each opcode of a class.
    fn visit_vector(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        let template = match g.opcode(node) {
            Opcode::AddVF => "$0 + $1",
            Opcode::SubVF => "$0 - $1",
            Opcode::MulVF => "$0 * $1",
            Opcode::DivVF => "$0 / $1",
            Opcode::NegVF => "-$0",
            Opcode::AbsVF => "magnitude($0)",
            Opcode::SqrtVF => "root($0)",
            Opcode::LerpVF => "$0 + ($1 - $0) * $2",
            Opcode::VectorBlend => "blend($0, $1, $2)",
            _ => return self.fallback(g, node),
        };
        declare(&mut self.body, g, node, template)
    }

    fn visit_add_reduction_vf(&mut self, g: &Graph, node: NodeId) -> Self::Output {
        declare(&mut self.after, g, node, "$0 + $1[0] + $1[1] + $1[2] + $1[3]")
    }
}
