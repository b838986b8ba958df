//! Tests rules and `commutative` claims against a table's meanings.
//!
//! A case is tried by building its pattern, with placeholders for its variables, running the rule's
//! own code on that, and evaluating both sides. `trial` chooses the lengths, constants and attributes,
//! `pattern` the optional and variadic operands, and `compare` the inputs.
//!
//! Its functions and the sampler's are `#[inline]`, so that only a crate that calls them compiles them.
//! That is mostly a test.

mod compare;
mod pattern;
mod report;
mod trial;

use alloc::{format, vec, vec::Vec};

pub use self::report::CheckFailure;
use self::trial::{Claim, Trial};
use super::compiled::{Rules, Template};
use crate::eval::meaning::Meanings;
use crate::table::{Property, rows::Base};
use crate::{AnyGraph, Catalog, Graph};

#[inline]
pub(crate) fn check_rules(
    graph: &mut AnyGraph,
    meanings: &Meanings,
    rules: &'static Rules,
    only: Option<&str>,
) -> Result<(), CheckFailure> {
    let segments = rules.segments(graph.table()).unwrap_or_default();
    let all = segments.iter().flat_map(|segment| {
        segment.rules.iter().enumerate().map(move |(index, rule)| (segment, index, rule))
    });
    let mut chosen: Vec<_> =
        all.filter(|(.., rule)| only.is_none_or(|name| name == rule.name)).collect();
    if let Some(name) = only {
        let report = format!("`{}` has no rule `{name}`", rules.name);
        chosen = vec![chosen.pop().ok_or(CheckFailure {
            name: name.into(),
            lane: None,
            is_wrong: false,
            report,
        })?];
    }
    for (segment, index, rule) in chosen.into_iter().filter(|(.., rule)| !rule.unchecked) {
        for case in segment.cases.iter().filter(|case| case.rule as usize == index) {
            Trial::new(graph, meanings, &segment.base, &case.pattern, Claim::Rule(rule, case))
                .run()?;
        }
    }
    Ok(())
}

/// Tests that each `commutative` op with a meaning gives the same result in either order, with all
/// NaNs counting as equal. `cargo test` runs this for every table.
///
/// # Errors
/// The first op that does not.
pub fn check_commutativity<O: Catalog>() -> Result<(), CheckFailure> {
    let (mut graph, itself) = (Graph::<O>::new(), Base { table: O::TABLE, from: &[], to: &[] });
    for opcode in O::TABLE.opcodes().filter(|opcode| opcode.has(Property::Commutative)) {
        let own = O::meanings()
            .own
            .iter()
            .filter(|meaning| meaning.opcode == opcode.index && meaning.result == 0);
        for meaning in own {
            let lane = opcode
                .operands()
                .iter()
                .zip(meaning.inputs)
                .find(|(operand, _)| operand.ty.binds_lane());
            let lane = lane.and_then(|(_, lane)| *lane).or(opcode.lane());
            let attributes = (!opcode.attributes().is_empty()).then_some(0);
            let pattern =
                Template::Op(opcode.index, lane, attributes, &VARIABLES[..opcode.arity().min]);
            Trial::new(&mut graph, O::meanings(), &itself, &pattern, Claim::Commutes(opcode))
                .run()?;
        }
    }
    Ok(())
}

/// A variable for each operand that a row can have.
static VARIABLES: [Template; 128] = {
    let (mut variables, mut index) = ([Template::Node(0, None, ""); 128], 0);
    while index < variables.len() {
        variables[index] = Template::Node(index as u8, None, "");
        index += 1;
    }
    variables
};

#[track_caller]
pub fn expect_pass(checked: Result<(), CheckFailure>) {
    if let Err(failure) = checked {
        panic!("{failure}");
    }
}
