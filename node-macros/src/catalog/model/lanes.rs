//! The suffixes and groups of `lanes` rows.

use std::collections::BTreeMap;

use crate::catalog::syntax::LanesRow;
use crate::errors::Errors;
use crate::lane::Lane;
use crate::name::Name;

pub struct Lanes {
    /// What each name stands for: suffixes with their lanes.
    members: BTreeMap<String, Vec<(String, Lane)>>,
    /// Whether a row failed to parse, and so may be why a name is unknown.
    incomplete: bool,
}

impl Lanes {
    pub fn new(rows: &[LanesRow], errors: &mut Errors) -> Lanes {
        let own = |lane: Lane| (lane.name().into(), vec![(lane.variant().to_string(), lane)]);
        let mut lanes = Lanes {
            members: Lane::all().map(own).collect(),
            incomplete: rows.iter().any(|row| row.broken),
        };
        let mut declared: BTreeMap<&str, &Name> = BTreeMap::new();
        for (suffix, lane) in rows.iter().flat_map(|row| &row.members) {
            let Some(lane) = lane else { continue };
            let known = Lane::named(&lane.text).or_else(|| {
                if matches!(lane.text.as_str(), "usize" | "isize") {
                    errors.at(
                        lane,
                        format!("`{lane}` cannot be a lane: its width depends on the machine"),
                    );
                    return None;
                }
                Lane::named(errors.unknown("lane", lane, Lane::NAMES)?)
            });
            let members: Vec<_> =
                known.map(|lane| (suffix.text.clone(), lane)).into_iter().collect();
            match declared.get(suffix.text.as_str()) {
                Some(earlier) if lanes.members[&suffix.text] != members => {
                    errors.duplicate("lane", suffix, earlier)
                }
                Some(_) => {}
                None => {
                    declared.insert(&suffix.text, suffix);
                    lanes.members.insert(suffix.text.clone(), members);
                }
            }
        }

        let mut groups: BTreeMap<&str, &LanesRow> = BTreeMap::new();
        for row in rows {
            let is_own_lane =
                matches!(row.members.as_slice(), [(suffix, _)] if *suffix == row.name);
            match declared.insert(&row.name.text, &row.name) {
                Some(_) if is_own_lane => {}
                Some(earlier) => errors.duplicate("lane or group", &row.name, earlier),
                None => drop(groups.insert(&row.name.text, row)),
            }
        }
        for row in groups.values() {
            let (mut members, mut seen) = (Vec::new(), vec![&row.name]);
            let mut waiting: Vec<&Name> = row.members.iter().rev().map(|(name, _)| name).collect();
            while let Some(name) = waiting.pop() {
                match groups.get(name.text.as_str()) {
                    _ if seen.contains(&name) => continue,
                    Some(group) => waiting.extend(group.members.iter().rev().map(|(name, _)| name)),
                    None => members.extend(lanes.lookup(name, errors).unwrap_or_default()),
                }
                seen.push(name);
            }
            lanes.members.insert(row.name.text.clone(), members);
        }
        lanes
    }

    fn lookup(&self, name: &Name, errors: &mut Errors) -> Option<Vec<(String, Lane)>> {
        if self.incomplete && !self.members.contains_key(&name.text) {
            errors.echo();
            return None;
        }
        let guess = || {
            self.members.get(errors.unknown(
                "lane",
                name,
                self.members.keys().map(String::as_str),
            )?)
        };
        self.members.get(&name.text).or_else(guess).cloned()
    }

    /// The distinct suffixes that `names` stand for, each with its lane and the name that brought it.
    pub fn resolve<'n>(
        &self,
        names: &'n [Name],
        errors: &mut Errors,
    ) -> Vec<(String, Lane, &'n Name)> {
        let mut members: Vec<(String, Lane, &Name)> = Vec::new();
        for name in names {
            for (suffix, lane) in self.lookup(name, errors).unwrap_or_default() {
                if members.iter().all(|member| member.0 != suffix) {
                    members.push((suffix, lane, name));
                }
            }
        }
        members
    }
}
