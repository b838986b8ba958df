//! From a formula to a graph. Equal subexpressions become one node as they are built.
//!
//! ```text
//! formula = "sum" "(" terms ")" | terms
//! terms   = factors { ("+" | "-") factors }
//! factors = atom { ("*" | "/") atom }
//! atom    = number | array | "-" atom | "(" terms ")" | function "(" terms { "," terms } ")"
//! ```

use node_catalog::{Lane, NodeId, Type, Value};

use crate::ir::{Graph, Opcode};
use crate::{ACTIVE, Error, FIRST_ARRAY, Kernel, LANES, SUMS};

const FUNCTIONS: [(&str, Opcode); 3] =
    [("abs", Opcode::AbsVF), ("sqrt", Opcode::SqrtVF), ("lerp", Opcode::LerpVF)];

/// The operators, from the loosest.
const OPERATORS: [[(&str, Opcode); 2]; 2] =
    [[("+", Opcode::AddVF), ("-", Opcode::SubVF)], [("*", Opcode::MulVF), ("/", Opcode::DivVF)]];

const MAX_NESTING: usize = 100;

/// Parses a formula such as `sqrt(x * x + y * y)` or `sum(x * y)`.
///
/// # Errors
/// The first mistake, with its column.
pub fn parse(formula: &str) -> Result<Kernel, Error> {
    let mut parser = Parser { rest: formula.trim_start(), graph: Graph::new(), arrays: Vec::new() };
    match parser.formula() {
        Ok(result) => Ok(Kernel { graph: parser.graph, result, arrays: parser.arrays }),
        Err(error) => {
            let column = 1 + formula.chars().count() - parser.rest.chars().count();
            Err(format!("column {column}: {error}").into())
        }
    }
}

struct Parser<'t> {
    rest: &'t str,
    graph: Graph,
    arrays: Vec<String>,
}

impl<'t> Parser<'t> {
    fn formula(&mut self) -> Result<NodeId, Error> {
        let result = if self.token() == "sum" {
            self.advance();
            let elements = self.bracketed(0)?;
            self.sum(elements)?
        } else {
            self.operation(0, 0)?
        };
        if self.rest.is_empty() { Ok(result) } else { Err(self.unexpected("an operator")) }
    }

    /// Adds up each lane in the loop, and the lanes after it.
    fn sum(&mut self, elements: NodeId) -> Result<NodeId, Error> {
        let g = &mut self.graph;
        let zeros = g.ins().const_(Value::from([0.0f32; LANES]))?;
        let active = g.ins().param(ACTIVE, const { Type::F32X4.with_lane(Lane::Bool).unwrap() })?;
        let counted = g.ins().vector_blend(zeros, elements, active)?;

        // The phi and the addition use each other, so one of them starts as a placeholder.
        let later = g.placeholder(Type::F32X4)?;
        let sums = g.ins().phi(zeros, later, SUMS)?;
        let next = g.ins().add_vf(sums, counted)?;
        g.replace(later, next)?;

        let zero = g.ins().const_(Value::from(0.0f32))?;
        Ok(g.ins().add_reduction_vf(zero, sums)?)
    }

    /// Operators of this level and tighter ones.
    fn operation(&mut self, level: usize, depth: usize) -> Result<NodeId, Error> {
        let Some(operators) = OPERATORS.get(level) else { return self.atom(depth) };
        let mut left = self.operation(level + 1, depth)?;
        while let Some(&(_, opcode)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            let right = self.operation(level + 1, depth)?;
            left = self.graph.build(opcode, &[left, right])?;
        }
        Ok(left)
    }

    fn atom(&mut self, depth: usize) -> Result<NodeId, Error> {
        if depth > MAX_NESTING {
            return Err(format!("the formula is nested more than {MAX_NESTING} deep").into());
        }
        let token = self.token();
        match token.chars().next() {
            Some('(') => self.bracketed(depth),
            Some('-') => {
                self.advance();
                let operand = self.atom(depth + 1)?;
                Ok(self.graph.ins().neg_vf(operand)?)
            }
            Some('0'..='9' | '.') => {
                let number = token.parse().ok().filter(|number: &f32| number.is_finite());
                let number = number.ok_or_else(|| self.unexpected("a number that fits an f32"))?;
                self.advance();
                Ok(self.graph.ins().const_(Value::from([number; LANES]))?)
            }
            _ if token == "sum" => Err("`sum` can only be the whole formula".into()),
            Some(letter) if letter.is_alphabetic() && !token.contains('.') => {
                self.advance();
                if self.eat("(") { self.call(token, depth) } else { self.array(token) }
            }
            _ => Err(self.unexpected("a number, an array or `(`")),
        }
    }

    fn bracketed(&mut self, depth: usize) -> Result<NodeId, Error> {
        self.expect("(")?;
        let inner = self.operation(0, depth + 1)?;
        self.expect(")").map(|()| inner)
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<NodeId, Error> {
        let function = FUNCTIONS.iter().find(|&&(known, _)| known == name);
        let &(_, opcode) = function.ok_or(format!("`{name}` is not `abs`, `sqrt` or `lerp`"))?;
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.eat(",") {
            arguments.push(self.operation(0, depth + 1)?);
        }
        self.expect(")")?;
        // The graph checks how many there are.
        Ok(self.graph.build(opcode, &arguments)?)
    }

    fn array(&mut self, name: &str) -> Result<NodeId, Error> {
        let position = self.arrays.iter().position(|known| known == name).unwrap_or_else(|| {
            self.arrays.push(name.into());
            self.arrays.len() - 1
        });
        Ok(self.graph.ins().param(FIRST_ARRAY + position as u32, Type::F32X4)?)
    }

    /// The next word, number or sign.
    fn token(&self) -> &'t str {
        let is_inside = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
        let word = self.rest.find(|letter| !is_inside(letter)).unwrap_or(self.rest.len());
        &self.rest[..self.rest.ceil_char_boundary(word.max(1))]
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.token().len()..].trim_start();
    }

    fn eat(&mut self, sign: &str) -> bool {
        (self.token() == sign).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Error> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        match self.token() {
            "" => format!("expected {wanted}, found the end").into(),
            token => format!("expected {wanted}, found `{token}`").into(),
        }
    }
}
