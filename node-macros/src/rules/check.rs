//! The mistakes in a rule that do not depend on lanes: names, counts and attributes.

use super::Opcodes;
use super::parse::{Op, Rule, Term, lone_variable};
use crate::catalog::model::{Flag, Opcode};
use crate::catalog::syntax::Count;
use crate::collections::Gather;
use crate::errors::Errors;
use crate::name::Name;

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Node,
    Constant,
    Attribute,
}

/// Says whether the rule is free of them.
pub fn check_rule(rule: &Rule, opcodes: &Opcodes, errors: &mut Errors) -> bool {
    let reported = errors.count();
    let mut bound: Vec<(Name, Binding)> = Vec::new();
    let mut bind = |name: Name, binding, is_fresh: bool, errors: &mut Errors| match bound
        .iter()
        .find(|(earlier, _)| *earlier == name)
    {
        Some((earlier, kind)) if is_fresh || *kind != binding => {
            errors.conflict(
                &name,
                format!("`{name}` is already bound to something else"),
                earlier,
                &format!("`{name}` is bound here"),
            );
        }
        Some(_) => {}
        None => bound.push((name, binding)),
    };

    let pattern = rule.pattern.walk();
    if !matches!(pattern.iter().find(|term| !matches!(term, Term::Named(..))), Some(Term::Op(_))) {
        errors.span(rule.pattern.span(), "a pattern starts with an opcode");
    }
    for term in &pattern {
        match term {
            Term::Variable(name) => bind(name.clone(), Binding::Node, false, errors),
            Term::Named(name, inner) => {
                bind(name.clone(), Binding::Node, true, errors);
                if let Some(inside) = inner
                    .walk()
                    .into_iter()
                    .find(|inside| matches!(inside, Term::Variable(other) if other == name))
                {
                    errors.span(inside.span(), format!("`{name}` cannot be a part of itself"));
                }
            }
            Term::Constant(tokens, _) => lone_variable(tokens)
                .into_iter()
                .for_each(|name| bind(name, Binding::Constant, false, errors)),
            Term::Op(op) => {
                check_op(op, opcodes, true, errors);
                for (name, value) in &op.attributes {
                    let variable = value.as_ref().map_or_else(|| Some(name.clone()), lone_variable);
                    variable
                        .into_iter()
                        .for_each(|name| bind(name, Binding::Attribute, false, errors));
                }
            }
            Term::Wildcard(_) => {}
        }
    }

    let replacement = rule.replacement.walk();
    for term in &replacement {
        match term {
            Term::Variable(name) => match bound.iter().find(|(known, _)| known == name) {
                Some((_, Binding::Attribute)) => errors.at(
                    name,
                    format!(
                        "`{name}` is an attribute, not a node; write `splat({name})` for a constant"
                    ),
                ),
                Some(_) => {}
                None => drop(errors.unknown(
                    "variable",
                    name,
                    bound.iter().map(|(known, _)| known.text.as_str()),
                )),
            },
            Term::Wildcard(_) | Term::Named(..) => {
                errors.span(term.span(), "this belongs in a pattern, not in a replacement")
            }
            Term::Op(op) => check_op(op, opcodes, false, errors),
            Term::Constant(..) => {}
        }
    }
    let constant =
        pattern.iter().chain(&replacement).find(|term| matches!(term, Term::Constant(..)));
    if let Some(constant) = constant
        .filter(|_| !opcodes.catalog.opcodes.iter().any(|opcode| opcode.has(Flag::Constant)))
    {
        errors.span(constant.span(), "the table has no `constant` row, such as `op Const { value: node_catalog::Value } [constant];`");
    }
    errors.count() == reported
}

fn check_op(op: &Op, opcodes: &Opcodes, is_pattern: bool, errors: &mut Errors) {
    let (name, catalog) = (&op.name, opcodes.catalog);
    let Some((_, members)) = opcodes.by_name.get(name.text.as_str()) else {
        if catalog.ranges.get(&name.text).is_some() {
            errors.at(name, format!("`{name}` is a class; a rule names an opcode or a family"));
        } else {
            errors.unknown("opcode", name, opcodes.by_name.items.iter().map(|(name, _)| *name));
        }
        return;
    };
    let members = &catalog.opcodes[members.clone()];
    let lanes = catalog.lanes.resolve(&op.lanes, errors);
    let accepts = |opcode: &Opcode, lane| {
        opcode.lanes.contains(lane) || opcode.lanes.is_empty() && opcode.layout().is_generic()
    };
    for (_, lane, written) in
        lanes.iter().filter(|(_, lane, _)| !members.iter().any(|opcode| accepts(opcode, lane)))
    {
        errors.at(written, format!("`{name}` has no lane `{}`", lane.name()));
    }
    let is_chosen = |opcode: &&Opcode| {
        lanes.is_empty() || lanes.iter().any(|(_, lane, _)| accepts(opcode, lane))
    };
    for opcode in members.iter().filter(is_chosen) {
        if opcode.broken {
            errors.echo();
        } else {
            check_parts(op, opcode, is_pattern, errors);
        }
    }
}

fn check_parts(op: &Op, opcode: &Opcode, is_pattern: bool, errors: &mut Errors) {
    let (name, layout, found) = (&op.name, opcode.layout(), op.operands.len());
    let least = layout.operands().filter(|operand| operand.count == Count::One).count();
    let most = layout
        .operands()
        .all(|operand| operand.count != Count::Variadic)
        .then(|| layout.operands().count());
    if found < least && op.more_operands.is_none() || most.is_some_and(|most| found > most) {
        let expected = match most {
            Some(most) if most == least => format!("{least}"),
            Some(most) => format!("{least} to {most}"),
            None => format!("at least {least}"),
        };
        let operands = layout.operands().map(|operand| operand.to_string()).gather().join(", ");
        errors.at(
            name,
            format!(
                "`{name}({operands})` takes {expected} operand{}, not {found}",
                if expected == "1" { "" } else { "s" }
            ),
        );
    }

    let names = || layout.fields.iter().map(|field| field.name.text.as_str());
    let mut written: Vec<&str> = Vec::new();
    for (attribute, _) in &op.attributes {
        let known = names()
            .find(|known| attribute == *known)
            .or_else(|| errors.unknown("attribute", attribute, names()));
        if known.is_some_and(|known| written.contains(&known)) {
            errors.at(attribute, format!("`{attribute}` is given twice"));
        }
        written.extend(known);
    }
    let rest = op.more_operands.or(op.more_attributes);
    let mut missing =
        layout.fields.iter().filter(|field| !written.contains(&field.name.text.as_str()));
    match rest {
        Some(dots) if !is_pattern => {
            errors.span(dots, "`..` belongs in a pattern, not in a replacement")
        }
        Some(_) => {}
        None if is_pattern => {
            if let Some(field) = missing.find(|field| field.markers.is_keyed()) {
                errors.at(name, format!("this pattern does not name the attribute `{0}`; write `{{ {0} }}`, or `{{ .. }}` for any value", field.name));
            }
        }
        None => {
            if let Some(field) = missing.find(|field| {
                field.markers.default.is_none() && !field.ty.text.starts_with("Option<")
            }) {
                errors
                    .at(name, format!("`{name}` needs a value for its attribute `{}`", field.name));
            }
        }
    }
}
