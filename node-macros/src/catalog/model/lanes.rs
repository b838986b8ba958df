//! The suffixes and groups of `lanes` rows.

use crate::catalog::syntax::LanesRow;
use crate::collections::{Distinct, Gather};
use crate::errors::Errors;
use crate::lane::Lane;
use crate::name::Name;

/// Suffixes with their lanes.
type Members = Vec<(String, Lane)>;

pub struct Lanes {
    /// Each name, with what it stands for.
    members: Distinct<(String, Members)>,
    /// Whether a row failed to parse, and so may be why a name is unknown.
    incomplete: bool,
}

impl Lanes {
    pub fn new(rows: &[LanesRow], errors: &mut Errors) -> Lanes {
        let mut lanes =
            Lanes { members: Distinct::default(), incomplete: rows.iter().any(|row| row.broken) };
        for lane in Lane::all() {
            lanes.define(lane.name(), vec![(lane.variant().to_string(), lane)]);
        }
        let mut declared = Distinct::default();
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
            let members = known.map(|lane| (suffix.text.clone(), lane)).into_iter().gather();
            match declared.claim(&suffix.text, suffix) {
                Some(_) if lanes.get(&suffix.text) == Some(&members) => {}
                Some(earlier) => errors.duplicate("lane", suffix, earlier),
                None => lanes.define(&suffix.text, members),
            }
        }

        let mut groups = Distinct::default();
        for row in rows {
            let is_own_lane =
                matches!(row.members.as_slice(), [(suffix, _)] if *suffix == row.name);
            match declared.claim(&row.name.text, &row.name) {
                Some(_) if is_own_lane => {}
                Some(earlier) => errors.duplicate("lane or group", &row.name, earlier),
                None => drop(groups.claim(&row.name.text, row)),
            }
        }
        for row in &groups.items {
            let (mut members, mut seen) = (Vec::new(), vec![&row.name]);
            let mut waiting = row.members.iter().rev().gather();
            while let Some((name, _)) = waiting.pop() {
                match groups.get(&name.text) {
                    _ if seen.contains(&name) => continue,
                    Some(group) => waiting.append(&mut group.members.iter().rev().gather()),
                    None => members.append(&mut lanes.lookup(name, errors).unwrap_or_default()),
                }
                seen.push(name);
            }
            lanes.define(&row.name.text, members);
        }
        lanes
    }

    fn define(&mut self, name: &str, members: Members) {
        *self.members.get_or_add(name, Default::default) = (name.into(), members);
    }

    fn get(&self, name: &str) -> Option<&Members> {
        self.members.get(name).map(|(_, members)| members)
    }

    fn lookup(&self, name: &Name, errors: &mut Errors) -> Option<Members> {
        let guess = || {
            if self.incomplete {
                errors.echo();
                return None;
            }
            let known = self.members.items.iter().map(|(name, _)| name.as_str());
            self.get(errors.unknown("lane", name, known)?)
        };
        self.get(&name.text).or_else(guess).cloned()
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
