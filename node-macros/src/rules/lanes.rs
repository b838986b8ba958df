//! Decides the opcode and the lane of every part of a rule, once for each way that the rule applies.
//!
//! Lanes flow from the root of the pattern down to its variables, and from those into the
//! replacement. An op whose result does not show its lane, such as a comparison, is tried with each.

use proc_macro2::{Span, TokenStream};

use super::Opcodes;
use super::parse::{Op, Rule, Term, lone_variable};
use crate::catalog::model::Opcode;
use crate::catalog::syntax::{Count, Rule as TypeRule};
use crate::collections::Gather;
use crate::errors::Errors;
use crate::lane::Lane;
use crate::name::Name;

const MAX_CASES: usize = 256;
/// Bounds the search for a replacement's lanes.
const MAX_STEPS: usize = 100_000;

#[derive(Clone)]
pub enum Typed<'a> {
    Wildcard(Option<Lane>),
    Node(&'a Name, Option<Lane>),
    Named(&'a Name, Box<Typed<'a>>),
    Constant(TokenStream, Lane),
    Op { syntax: &'a Op, opcode: usize, lane: Option<Lane>, operands: Vec<Typed<'a>> },
}

pub struct Case<'a> {
    pub pattern: Typed<'a>,
    pub replacement: Typed<'a>,
}

/// Each variable, with its lane and whether it is a constant.
type Scope = Vec<(String, Option<Lane>, bool)>;
type Mistake = (Span, String);

struct Typer<'a> {
    opcodes: &'a Opcodes<'a>,
    /// The last reason why a way was given up.
    mistake: Option<Mistake>,
    steps: usize,
}

pub fn cases<'a>(rule: &'a Rule, opcodes: &'a Opcodes<'a>, errors: &mut Errors) -> Vec<Case<'a>> {
    let mut typer = Typer { opcodes, mistake: None, steps: 0 };
    let Some(Term::Op(root)) =
        rule.pattern.walk().into_iter().find(|term| matches!(term, Term::Op(_)))
    else {
        return Vec::new();
    };
    let (mut cases, mut first_mistake) = (Vec::new(), None);
    for (opcode, lane) in typer.choices(root) {
        let before = cases.len();
        for (pattern, scope) in
            typer.pattern(&rule.pattern, None, Scope::new(), Some((opcode, lane)))
        {
            let wanted = result_lane(&opcodes.catalog.opcodes[opcode], lane);
            let replacement = typer.replacement(&rule.replacement, wanted, lane, &scope);
            cases.extend(replacement.map(|replacement| Case { pattern, replacement }));
        }
        if cases.len() == before {
            first_mistake = first_mistake.or(typer.mistake.take());
        }
    }
    if cases.len() > MAX_CASES || typer.steps > MAX_STEPS {
        errors.at(&rule.name, format!("this rule applies in more than {MAX_CASES} combinations of lanes; name fewer, as in `Op<I>`"));
        return Vec::new();
    }
    // A root that names no lanes has those that the rest of the rule can take.
    match first_mistake.filter(|_| cases.is_empty() || !root.lanes.is_empty()) {
        Some((span, message)) => {
            errors.span(span, message);
            Vec::new()
        }
        None => cases,
    }
}

fn result_lane(opcode: &Opcode, lane: Option<Lane>) -> Option<Lane> {
    opcode.layout().results.first()?.ty.rule.lane(lane)
}

/// The type of each of `count` operands. Optional and variadic ones take what is left over, from the left.
fn operand_rules(opcode: &Opcode, count: usize) -> Vec<TypeRule> {
    let operands = opcode.layout().operands();
    let mut left = count
        .saturating_sub(operands.clone().filter(|operand| operand.count == Count::One).count());
    let each = operands.flat_map(|operand| {
        let extra = [0, left.min(1), left][operand.count as usize];
        left -= extra;
        std::iter::repeat_n(operand.ty.rule, extra + usize::from(operand.count == Count::One))
    });
    each.gather()
}

fn agree(a: Option<Lane>, b: Option<Lane>) -> bool {
    a.is_none() || b.is_none() || a == b
}

impl<'a> Typer<'a> {
    /// Each opcode and lane that `op` could stand for.
    fn choices(&self, op: &Op) -> Vec<(usize, Option<Lane>)> {
        let catalog = self.opcodes.catalog;
        let written = catalog
            .lanes
            .resolve(&op.lanes, &mut Errors::default())
            .iter()
            .map(|member| member.1)
            .gather();
        let mut choices = Vec::new();
        for index in
            self.opcodes.by_name.get(&op.name.text).map_or(0..0, |(_, members)| members.clone())
        {
            let own = &catalog.opcodes[index].lanes;
            if own.is_empty() && written.is_empty() {
                choices.push((index, None));
            }
            for &lane in if own.is_empty() { &written } else { own } {
                if written.is_empty() || written.contains(&lane) {
                    choices.push((index, Some(lane)));
                }
            }
        }
        choices
    }

    /// The choices for `op` whose result has the lane `wanted`.
    fn fitting(&mut self, op: &Op, wanted: Option<Lane>) -> Vec<(usize, Option<Lane>)> {
        let opcodes = &self.opcodes.catalog.opcodes;
        let mut fitting = self.choices(op);
        for (index, lane) in &mut fitting {
            if lane.is_none() && opcodes[*index].layout().is_generic() {
                *lane = Lane::all()
                    .find(|&own| {
                        wanted.is_some() && result_lane(&opcodes[*index], Some(own)) == wanted
                    })
                    .filter(|_| result_lane(&opcodes[*index], None).is_none());
            }
        }
        fitting.retain(|&(index, lane)| agree(result_lane(&opcodes[index], lane), wanted));
        if let (true, Some(wanted)) = (fitting.is_empty(), wanted) {
            self.mistake = Some((
                op.name.span,
                format!(
                    "`{}` has no form that gives `{}` lanes, which are needed here",
                    op.name,
                    wanted.name()
                ),
            ));
        }
        fitting
    }

    fn give_up<T>(&mut self, span: Span, message: String) -> Option<T> {
        self.mistake = Some((span, message));
        None
    }

    /// The lane that a variable has had, if it can also be used as `wanted`.
    fn reuse(
        &mut self,
        name: &Name,
        had: Option<Lane>,
        wanted: Option<Lane>,
    ) -> Option<Option<Lane>> {
        match had.zip(wanted).filter(|(had, wanted)| had != wanted) {
            Some((had, wanted)) => self.give_up(
                name.span,
                format!(
                    "`{name}` has `{}` lanes, but `{}` lanes are needed here",
                    had.name(),
                    wanted.name()
                ),
            ),
            None => Some(had.or(wanted)),
        }
    }

    fn bind(
        &mut self,
        name: &Name,
        lane: Option<Lane>,
        is_constant: bool,
        scope: &mut Scope,
    ) -> Option<()> {
        match scope.iter_mut().find(|(known, ..)| *known == name.text) {
            Some((_, had, _)) => *had = self.reuse(name, *had, lane)?,
            None => scope.push((name.text.clone(), lane, is_constant)),
        }
        Some(())
    }

    fn constant(
        &mut self,
        tokens: &TokenStream,
        span: Span,
        lane: Option<Lane>,
    ) -> Option<Typed<'a>> {
        let Some(lane) = lane else {
            return self.give_up(
                span,
                "nothing decides this constant's lane; name the op's lanes, as in `Op<I>`".into(),
            );
        };
        match super::literal::bits(tokens, lane) {
            Some(Err(message)) => self.give_up(span, message),
            _ => Some(Typed::Constant(tokens.clone(), lane)),
        }
    }

    /// Every way to type `term`. `root` is the choice that has been made for its first op.
    fn pattern(
        &mut self,
        term: &'a Term,
        wanted: Option<Lane>,
        mut scope: Scope,
        root: Option<(usize, Option<Lane>)>,
    ) -> Vec<(Typed<'a>, Scope)> {
        let single = match term {
            Term::Wildcard(_) => Some(Typed::Wildcard(wanted)),
            Term::Variable(name) => {
                self.bind(name, wanted, false, &mut scope).map(|()| Typed::Node(name, wanted))
            }
            Term::Constant(tokens, span) => {
                let is_bound = lone_variable(tokens)
                    .is_none_or(|name| self.bind(&name, wanted, true, &mut scope).is_some());
                is_bound.then(|| self.constant(tokens, *span, wanted)).flatten()
            }
            Term::Named(name, inner) => {
                let ways = self.pattern(inner, wanted, scope, root).into_iter().map(
                    |(inner, mut scope)| {
                        let own = if let Typed::Op { opcode, lane, .. } = inner {
                            result_lane(&self.opcodes.catalog.opcodes[opcode], lane)
                        } else {
                            None
                        };
                        scope.push((name.text.clone(), own.or(wanted), false));
                        (Typed::Named(name, Box::new(inner)), scope)
                    },
                );
                return ways.gather();
            }
            Term::Op(op) => {
                return self.op_pattern(op, root.map_or_else(|| Err(wanted), Ok), &scope);
            }
        };
        single.map(|typed| (typed, scope)).into_iter().gather()
    }

    fn op_pattern(
        &mut self,
        op: &'a Op,
        choice: Result<(usize, Option<Lane>), Option<Lane>>,
        scope: &Scope,
    ) -> Vec<(Typed<'a>, Scope)> {
        let mut all = Vec::new();
        for (opcode, lane) in
            choice.map_or_else(|wanted| self.fitting(op, wanted), |chosen| vec![chosen])
        {
            let rules = operand_rules(&self.opcodes.catalog.opcodes[opcode], op.operands.len());
            let mut ways = vec![(Vec::new(), scope.clone())];
            for (operand, rule) in op.operands.iter().zip(rules) {
                let mut longer = Vec::new();
                for (earlier, scope) in ways {
                    self.steps += 1;
                    if self.steps <= MAX_STEPS {
                        let typed = self.pattern(operand, rule.lane(lane), scope, None).into_iter();
                        longer.extend(typed.map(|(typed, scope)| {
                            ([earlier.as_slice(), &[typed]].concat(), scope)
                        }));
                    }
                }
                ways = longer;
            }
            all.extend(ways.into_iter().map(|(operands, scope)| {
                (Typed::Op { syntax: op, opcode, lane, operands }, scope)
            }));
        }
        all
    }

    /// The one way to type `term`. Where several would do, the root's lane is meant.
    fn replacement(
        &mut self,
        term: &'a Term,
        wanted: Option<Lane>,
        root: Option<Lane>,
        scope: &Scope,
    ) -> Option<Typed<'a>> {
        self.steps += 1;
        match term {
            Term::Variable(name) => {
                let &(_, had, is_constant) =
                    scope.iter().find(|(known, ..)| *known == name.text)?;
                let lane = self.reuse(name, had, wanted)?;
                if is_constant {
                    self.constant(&quote::quote!(#name), name.span, lane)
                } else {
                    Some(Typed::Node(name, lane))
                }
            }
            Term::Constant(tokens, span) => {
                let variable = lone_variable(tokens).and_then(|name| {
                    Some((scope.iter().find(|(known, ..)| *known == name.text)?.1, name))
                });
                let lane =
                    variable.map_or(Some(wanted), |(had, name)| self.reuse(&name, had, wanted))?;
                self.constant(tokens, *span, lane)
            }
            Term::Op(op) if self.steps <= MAX_STEPS => {
                let mut ways = Vec::new();
                for (opcode, lane) in self.fitting(op, wanted) {
                    let rules =
                        operand_rules(&self.opcodes.catalog.opcodes[opcode], op.operands.len());
                    let operands = op.operands.iter().zip(rules).map(|(operand, rule)| {
                        self.replacement(operand, rule.lane(lane), root, scope)
                    });
                    ways.extend(
                        operands.collect::<Option<_>>().map(|operands| {
                            (lane, Typed::Op { syntax: op, opcode, lane, operands })
                        }),
                    );
                }
                match ways.iter().position(|(lane, _)| *lane == root) {
                    Some(position) => Some(ways.swap_remove(position).1),
                    None if ways.len() > 1 => self.give_up(
                        op.name.span,
                        format!(
                            "nothing decides the lane of `{0}`; name it, as in `{0}<I>`",
                            op.name
                        ),
                    ),
                    None => ways.pop().map(|(_, typed)| typed),
                }
            }
            _ => None,
        }
    }
}
