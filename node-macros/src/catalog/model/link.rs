//! Gathers rows by name, and links them to their parents.

use crate::catalog::syntax::{Kind, NodeRow, Table};
use crate::collections::{Distinct, Gather};
use crate::errors::Errors;

/// The rows that share a name: a family's, or those of an op with a meaning for each lane.
pub struct Entry<'t> {
    pub rows: Vec<&'t NodeRow>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Whether its parent is a guess or is missing.
    pub broken: bool,
}

pub fn link<'t>(table: &'t Table, errors: &mut Errors) -> Vec<Entry<'t>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut by_name = Distinct::default();
    for row in &table.nodes {
        let Some(&(_, index)) = by_name.claim(&row.name.text, (&row.name, entries.len())) else {
            entries.push(Entry {
                rows: vec![row],
                parent: None,
                children: Vec::new(),
                broken: false,
            });
            continue;
        };
        let first = entries[index].rows[0];
        let has_lanes = |row: &NodeRow| row.kind != Kind::Class && !row.lanes.is_empty();
        if has_lanes(row)
            && has_lanes(first)
            && (row.kind, row.is_family) == (first.kind, first.is_family)
        {
            entries[index].rows.push(row);
        } else if !row.broken {
            errors.duplicate("name", &row.name, &first.name);
        }
    }

    let index_of = |name: &str| by_name.get(name).map(|&(_, index)| index);
    for entry in &mut entries {
        let first = entry.rows[0];
        let mut find = |row: &NodeRow| {
            let parent = row.parent.as_ref()?;
            index_of(&parent.text).or_else(|| {
                entry.broken = true;
                if let Some((family, suffix)) = family_member(table, &parent.text) {
                    errors.at(parent, format!("`{parent}` is one lane of the family `{family}`; write `for {suffix}: {family}`"));
                    return index_of(family);
                }
                let others = by_name.items.iter().map(|(name, _)| name.text.as_str()).filter(|name| row.name != **name);
                index_of(errors.unknown("parent", parent, others)?)
            })
        };
        let parents = entry.rows.iter().map(|row| find(row)).gather();
        entry.parent = parents[0];
        for (row, _) in entry
            .rows
            .iter()
            .zip(parents)
            .filter(|(row, parent)| *parent != entry.parent && !row.broken)
        {
            if !entry.broken && !first.broken {
                let message = format!("the rows of `{}` must have one parent", row.name);
                let [own, other] =
                    [row, &first].map(|row| row.parent.as_ref().unwrap_or(&row.name));
                errors.conflict(own, message, other, "its first row is here");
            }
        }
    }

    break_cycles(&mut entries, errors);
    for index in 0..entries.len() {
        if let Some(parent) = entries[index].parent {
            entries[parent].children.push(index);
        }
    }
    entries
}

/// The family and suffix that `name` is made of, if it is.
fn family_member<'a>(table: &Table, name: &'a str) -> Option<(&'a str, &'a str)> {
    let suffixes = table.lanes.iter().flat_map(|row| &row.members);
    let mut splits = suffixes.filter_map(|(suffix, _)| name.strip_suffix(&suffix.text));
    let family = splits
        .find(|family| table.nodes.iter().any(|row| row.is_family && row.name == **family))?;
    Some(name.split_at(family.len()))
}

fn break_cycles(entries: &mut [Entry], errors: &mut Errors) {
    let mut reached_from = vec![None; entries.len()];
    for start in 0..entries.len() {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(index) = next.filter(|&index| reached_from[index].is_none()) {
            reached_from[index] = Some(start);
            path.push(index);
            next = entries[index].parent;
        }
        let Some(closing) = path.iter().position(|&index| Some(index) == next) else { continue };
        let name = |&index: &usize| format!("`{}`", entries[index].rows[0].name);
        let names =
            path[closing..].iter().take(8).chain(&path[closing..=closing]).map(name).gather();
        let entry = &mut entries[path[path.len() - 1]];
        if let (Some(parent), false) = (&entry.rows[0].parent, entry.broken) {
            errors.at(parent, format!("the parents form a cycle: {}", names.join(" → ")));
        }
        (entry.parent, entry.broken) = (None, true);
    }
}
