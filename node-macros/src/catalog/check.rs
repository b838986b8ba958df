//! Mistakes that only show once inheritance is applied.

use std::rc::Rc;

use super::export::list;
use super::model::{Catalog, Flag, Opcode};
use super::syntax::{ColumnRow, Kind, Meaning, NodeRow, Rule, Source, TypeRule};
use crate::collections::{Distinct, Gather, Seen, sorted};
use crate::errors::Errors;
use crate::lane::Lane;
use crate::name::Name;

pub fn check_catalog(catalog: &mut Catalog, errors: &mut Errors) {
    let bad_kinds = check_kinds(catalog, errors);
    let columns = &catalog.columns;
    // Opcodes of one row mostly share their traits, and so their verdict.
    let mut verdicts = Distinct::default();
    for opcode in catalog.opcodes.iter_mut().filter(|opcode| !opcode.broken) {
        let key = (Rc::as_ptr(&opcode.traits), std::ptr::from_ref(opcode.row()));
        let reported = errors.count();
        let is_sound = *verdicts.get_or_add(key, || {
            if opcode
                .layout()
                .rules()
                .any(|ty| ty.rule == Rule::Kind && bad_kinds.get(&ty.name.text).is_some())
            {
                return false;
            }
            check_signature(opcode, errors);
            check_properties(opcode, errors);
            check_columns(opcode, columns, errors);
            errors.count() == reported
        });
        if is_sound {
            check_lanes(opcode, errors);
            for (row, meaning) in
                opcode.rows.iter().filter_map(|(row, _)| Some((row, row.meaning.as_ref()?)))
            {
                check_meaning(opcode, row, meaning, errors);
            }
        }
        opcode.broken = !is_sound || errors.count() > reported;
    }
    check_codes(catalog, errors);
    name_constructors(catalog, errors);
}

fn check_columns(opcode: &Opcode, columns: &[&ColumnRow], errors: &mut Errors) {
    let values = columns.iter().zip(&opcode.traits.columns);
    let missing = values.filter(|(column, value)| column.default.is_none() && value.is_none());
    let (row, missing): (_, Vec<_>) =
        (opcode.row(), missing.map(|(column, _)| &column.name).gather());
    if let Some(first) = missing.first() {
        let values = list(&missing, |f, column| write!(f, "{column} = …"));
        errors.at(
            if row.name.inherited { first } else { &row.name },
            format!(
                "`{}` needs `[{values}]`: a column with no default needs a value in every op",
                row.name
            ),
        );
    }
}

/// Gives the names that are not kinds of type.
fn check_kinds(catalog: &Catalog, errors: &mut Errors) -> Seen {
    let rules = catalog.table.nodes.iter().flat_map(|row| {
        let results = row.results.iter().flatten().map(|result| &result.ty);
        row.operands.iter().map(|operand| &operand.ty).chain(results)
    });
    let (mut bad, mut verdicts) = (Seen::default(), Distinct::default());
    let is_full = catalog.ranges.items.is_empty();
    for TypeRule { name, .. } in rules.filter(|ty| ty.rule == Rule::Kind && !is_full) {
        let declares_types = *verdicts.get_or_add(&name.text, || {
            let opcodes = &catalog.opcodes[catalog.ranges.get(name.text.as_str())?.clone()];
            Some(opcodes.iter().all(|opcode| opcode.layout().declares_type()))
        });
        match declares_types {
            Some(true) => continue,
            Some(false) => {
                errors.at(name, format!("`{name}` is an op, not a `type` row or a class of them"))
            }
            None => {
                let kinds = catalog.table.nodes.iter().filter(|row| row.kind == Kind::Type);
                let known =
                    kinds.map(|row| row.name.text.as_str()).chain(Rule::WORDS).chain(Lane::NAMES);
                errors.unknown("type", name, known.chain(["given"]));
            }
        }
        bad.claim(&name.text, ());
    }
    bad
}

/// Each result's type must follow from the operands and the given types.
fn check_signature(opcode: &Opcode, errors: &mut Errors) {
    let layout = opcode.layout();
    // An optional or variadic operand counts. Without it, the request is an error.
    let operands = layout.operands().map(|operand| operand.ty.rule);
    let given = layout
        .results
        .iter()
        .filter(|result| result.source == Source::Given)
        .map(|result| result.ty.rule);
    let inputs = operands.chain(given).gather();
    let any = |test: fn(&Rule) -> bool| inputs.iter().any(test);

    let has_lane =
        opcode.lanes.len() == 1 || any(|rule| matches!(rule, Rule::Vec | Rule::Lane | Rule::Num));
    let has_length = any(|rule| matches!(rule, Rule::Vec | Rule::Num))
        || has_lane && any(|rule| matches!(rule, Rule::Like(_) | Rule::Wide | Rule::Narrow));
    let is_decided = |rule| match rule {
        Rule::Lane => has_lane,
        Rule::Like(_) => has_length || any(|rule| matches!(rule, Rule::Like(_))),
        Rule::Vec | Rule::Num | Rule::Wide | Rule::Narrow => has_length,
        Rule::Same => any(|rule| *rule == Rule::Same),
        Rule::Any | Rule::Kind => false,
        _ => true,
    };
    let is_inferred =
        opcode.traits.infer.is_some() || opcode.has(Flag::Constant) && has_value_attribute(opcode);
    for result in layout.results.iter().filter(|result| result.source == Source::Derived) {
        if !is_decided(result.ty.rule) && !is_inferred {
            let message = format!(
                "nothing in `{}` decides the result type `{ty}`; add an operand that does, write `given {ty}`, or name an `infer` function",
                opcode.row().name,
                ty = result.ty
            );
            errors.at(blame(opcode, &result.ty.name), message);
        }
    }
    if let Some(ty) =
        layout.rules().find(|ty| matches!(ty.rule, Rule::Wide | Rule::Narrow) && !has_lane)
    {
        errors.at(
            blame(opcode, &ty.name),
            format!(
                "nothing in `{}` decides the lane that `{ty}` is relative to",
                opcode.row().name
            ),
        );
    }
}

fn has_value_attribute(opcode: &Opcode) -> bool {
    opcode.layout().fields.first().is_some_and(|field| field.ty.text.ends_with("Value"))
}

/// An inherited part is right for its other users, so the row that it fails takes the blame.
fn blame<'a>(opcode: &'a Opcode, part: &'a Name) -> &'a Name {
    let row = opcode.row();
    let results = row.results.iter().flatten().map(|result| &result.ty.name);
    let mut own = row.operands.iter().map(|operand| &operand.ty.name).chain(results);
    if own.any(|name| name == part) { part } else { &row.name }
}

fn check_lanes(opcode: &Opcode, errors: &mut Errors) {
    for ty in opcode.layout().rules().filter(|ty| matches!(ty.rule, Rule::Wide | Rule::Narrow)) {
        if let Some(lane) = opcode.lanes.iter().find(|lane| ty.rule.lane(Some(**lane)).is_none()) {
            return errors.at(
                blame(opcode, &ty.name),
                format!("there is no `{ty}` lane for `{}`", lane.name()),
            );
        }
    }
}

fn check_properties(opcode: &Opcode, errors: &mut Errors) {
    let (layout, row) = (opcode.layout(), opcode.row());
    let property = |word: &str| {
        row.properties.iter().map(|own| &own.name).find(|name| **name == *word).unwrap_or(&row.name)
    };

    if let Some(commutative) = &opcode.traits.commutative {
        let names = || layout.operands().map(|operand| operand.name.text.as_str());
        let unknown = commutative
            .pair
            .iter()
            .flatten()
            .filter(|name| names().all(|known| **name != *known))
            .gather();
        let types = opcode.commutative().map(|(a, b)| {
            [a, b].map(|at| layout.operands().nth(at).map(|operand| operand.ty.to_string()))
        });
        if !unknown.is_empty() {
            unknown.into_iter().for_each(|name| _ = errors.unknown("operand", name, names()));
        } else if commutative.pair.is_none() {
            errors.at(&commutative.property, "a bare `commutative` needs exactly two operands; name them, as in `commutative(a, b)`");
        } else if types.is_none_or(|[a, b]| a != b) {
            errors.at(
                property("commutative"),
                "`commutative` needs two operands of one type, neither optional nor variadic",
            );
        }
    }

    let first = layout.fields.first().filter(|field| field.markers.is_keyed());
    if opcode.has(Flag::Input) && (first.is_none() || layout.results.len() != 1) {
        errors.at(property("input"), "an `input` op has one result, and its first attribute is its number, as in `{ index: u32 } -> given`");
    }
    if opcode.has(Flag::Constant)
        && (layout.results.len() != 1 || first.is_none() && row.meaning.is_none())
    {
        errors.at(property("constant"), "a `constant` op has one result, and its first attribute is its value, as in `{ value: node_catalog::Value }`");
    }
}

fn check_meaning(opcode: &Opcode, row: &NodeRow, meaning: &Meaning, errors: &mut Errors) {
    let layout = opcode.layout();
    let mut refuse = |message: &str| {
        if !row.name.inherited {
            errors.span(meaning.span, message);
        }
    };
    let is_value = |rule| !matches!(rule, Rule::Memory | Rule::Control | Rule::Type | Rule::Kind);
    let has = |test: fn(Rule) -> bool| layout.rules().any(|ty| test(ty.rule));
    if opcode.has(Flag::Reads) || opcode.has(Flag::Writes) {
        refuse("an op that reads or writes memory cannot have a meaning");
    } else if layout.results.is_empty()
        || layout
            .results
            .iter()
            .any(|result| !is_value(result.ty.rule) || result.source == Source::GivenMany)
    {
        refuse("a meaning needs results that are scalars or vectors");
    } else if meaning.is_whole {
    } else if has(|rule| rule == Rule::Vec) && has(|rule| matches!(rule, Rule::Wide | Rule::Narrow))
    {
        refuse(
            "`wide` and `narrow` have another number of lanes than `vec`; write `= whole { … }`",
        );
    } else if layout.results.iter().any(|result| result.ty.rule.is_scalar())
        && layout
            .operands()
            .any(|operand| matches!(operand.ty.rule, Rule::Vec | Rule::Vector { .. }))
    {
        refuse("a scalar result needs all of a vector's lanes; write `= whole { … }`");
    }
}

fn check_codes(catalog: &Catalog, errors: &mut Errors) {
    let example =
        catalog.opcodes.iter().find(|opcode| opcode.code.is_some() && !opcode.name.inherited);
    let example = example.map(|opcode| &opcode.name);
    let mut owners = Distinct::default();
    for index in sorted(&catalog.opcodes, |opcode| opcode.row().layer) {
        let opcode = &catalog.opcodes[index];
        match (opcode.code, &example) {
            (Some(code), _) => {
                let place = Name::new(opcode.name.text.clone(), code.span, opcode.name.inherited);
                if let Some(owner) =
                    owners.claim(code.number, place.clone()).filter(|_| !opcode.broken)
                {
                    let message = format!("the code {} already belongs to `{owner}`", code.number);
                    errors.conflict(&place, message, owner, &format!("`{owner}` has it here"));
                }
            }
            (None, Some(example)) if !opcode.broken => {
                errors.at(
                    &opcode.name,
                    format!("`{}` needs a code, since `{example}` has one", opcode.name),
                );
            }
            (None, _) => {}
        }
    }
}

fn name_constructors(catalog: &mut Catalog, errors: &mut Errors) {
    let mut owners = Distinct::default();
    let mut claim = |name: &Name, what: &str| {
        let snake = name.snake();
        let Some(owner) = owners.claim(&snake, name.clone()) else {
            return Some(snake);
        };
        let (name, owner) = if name.inherited { (owner, name) } else { (name, owner) };
        errors.conflict(
            name,
            format!("`{name}` and `{owner}` would both have the {what} `{snake}`"),
            owner,
            &format!("`{owner}` is here"),
        );
        None
    };
    for opcode in catalog.opcodes.iter_mut().filter(|_| catalog.emit.graph) {
        opcode.constructor = claim(&opcode.name, "constructor");
    }
    // An op that is a parent has one method, as opcode and as class.
    let abstract_classes =
        catalog.classes.iter().filter(|class| class.members == 0 || class.row.is_family);
    for class in abstract_classes.filter(|_| catalog.emit.visitor) {
        claim(&class.row.name, "visitor method for");
    }
}
