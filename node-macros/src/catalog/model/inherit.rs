//! What a row makes of all that it inherits.

use std::fmt::Write;
use std::rc::Rc;

use quote::quote;

use super::{Commutative, Flag, Layout, MAX_ATTRIBUTES, MAX_OPERANDS, Traits};
use crate::catalog::export::{list, results_text};
use crate::catalog::syntax::*;
use crate::collections::Gather;
use crate::errors::Errors;
use crate::field::Markers;
use crate::name::Name;
use crate::tokens::Fragment;

impl Flag {
    const ALL: [(&str, Flag); 7] = [
        ("reads", Flag::Reads),
        ("writes", Flag::Writes),
        ("traps", Flag::Traps),
        ("unique", Flag::Unique),
        ("cyclic", Flag::Cyclic),
        ("input", Flag::Input),
        ("constant", Flag::Constant),
    ];

    pub fn name(self) -> &'static str {
        Flag::ALL[self as usize].0
    }
}

/// The names in `[…]` that are not columns.
pub fn property_names<'a>() -> impl Iterator<Item = &'a str> {
    Flag::ALL.iter().map(|(name, _)| *name).chain(["commutative", "check", "infer", "code"])
}

impl Traits {
    pub fn root(columns: usize) -> Traits {
        let (layout, flags, checks) = Default::default();
        Traits {
            layout,
            flags,
            commutative: None,
            checks,
            infer: None,
            columns: vec![None; columns],
            broken: false,
        }
    }

    /// The traits of `row`, whose parent has these.
    pub fn child(
        self: &Rc<Self>,
        row: &NodeRow,
        columns: &[&ColumnRow],
        errors: &mut Errors,
    ) -> Rc<Traits> {
        let changes_layout = !row.operands.is_empty()
            || !row.attributes.is_empty()
            || row.results.is_some()
            || row.kind == Kind::Type;
        if !changes_layout && !row.broken && row.properties.is_empty() {
            return self.clone();
        }
        let reported = errors.count();
        let mut traits = Traits::clone(self);
        for (position, property) in row.properties.iter().enumerate() {
            let earlier =
                row.properties[..position].iter().find(|earlier| earlier.name == property.name);
            match earlier.filter(|_| property.name != *"check") {
                Some(_) => errors.at(&property.name, format!("`{}` is given twice", property.name)),
                None => traits.apply(property, row.layer, columns, errors),
            }
        }
        let is_constant = traits.flags.contains(&Flag::Constant);
        if changes_layout
            || (is_constant || traits.infer.is_some()) && traits.layout.results.is_empty()
        {
            // A row that stops short would seem to leave out operands.
            let errors = if row.broken { &mut Errors::default() } else { &mut *errors };
            traits.layout = Rc::new(self.layout.child(row, &traits, errors));
        }
        if let Some(Commutative { pair: pair @ None, .. }) = &mut traits.commutative
            && let [a, b] = traits.layout.operands().gather()[..]
        {
            *pair = Some([a.name.clone(), b.name.clone()]);
        }
        traits.broken |= row.broken || errors.count() > reported;
        Rc::new(traits)
    }

    fn apply(
        &mut self,
        property: &Property,
        layer: usize,
        columns: &[&ColumnRow],
        errors: &mut Errors,
    ) {
        let Property { cleared, name, value } = property;
        let known =
            || property_names().chain(columns.iter().map(|column| column.name.text.as_str()));
        let found = known().find(|known| name == *known);
        let Some(word) = found.or_else(|| errors.unknown("property or column", name, known()))
        else {
            return;
        };
        let flag = Flag::ALL.iter().find(|(flag, _)| *flag == word).map(|(_, flag)| *flag);
        let column = columns.iter().position(|column| column.name == *word);

        let form = match (word, value, cleared) {
            (
                _,
                PropertyValue::Rust(_) | PropertyValue::Names(_) | PropertyValue::Codes(_),
                true,
            ) => format!("!{word}"),
            ("commutative", PropertyValue::None, _) => {
                return self.commutative =
                    (!cleared).then(|| Commutative { property: name.clone(), pair: None });
            }
            ("commutative", PropertyValue::Names(names), _) if names.len() == 2 => {
                let pair = Some([names[0].clone(), names[1].clone()]);
                return self.commutative = Some(Commutative { property: name.clone(), pair });
            }
            ("commutative", ..) => "commutative` or `commutative(a, b)".into(),
            ("check", PropertyValue::Rust(function), _) => {
                return self.checks.push(function.clone());
            }
            ("check", PropertyValue::None, true) => return self.checks.clear(),
            ("infer", PropertyValue::Rust(function), _) => {
                return self.infer = Some(function.clone());
            }
            ("infer", PropertyValue::None, true) => return self.infer = None,
            ("check" | "infer", ..) => format!("{word} = function"),
            ("code", PropertyValue::Codes(_), _) => return,
            ("code", ..) => "code = 1".into(),
            (_, PropertyValue::None, _) if flag.is_some() => {
                let is_set = |&other: &Flag| {
                    if Some(other) == flag { !cleared } else { self.flags.contains(&other) }
                };
                return self.flags = Flag::ALL.iter().map(|flag| flag.1).filter(is_set).gather();
            }
            _ => match (column, value) {
                (Some(column), PropertyValue::Rust(value)) => {
                    return self.columns[column] = Some(value.clone());
                }
                (Some(column), PropertyValue::None) if columns[column].ty.text == "bool" => {
                    let value = !cleared;
                    return self.columns[column] = Some(Fragment::new(quote!(#value), layer));
                }
                (Some(column), PropertyValue::None) if *cleared => {
                    return self.columns[column] = None;
                }
                (Some(_), _) => format!("{word} = value"),
                (None, _) => word.into(),
            },
        };
        // A misspelt name has had its error.
        if found.is_some() {
            errors.at(name, format!("write `{form}`"));
        }
    }
}

impl Layout {
    fn child(&self, row: &NodeRow, traits: &Traits, errors: &mut Errors) -> Layout {
        let is_constant = traits.flags.contains(&Flag::Constant);
        let infers_result = is_constant || traits.infer.is_some();
        let mut layout = self.clone();
        let mut names = self.attributes().map(|attribute| &attribute.name).gather();
        let mut is_new =
            |name, errors: &mut Errors| match names.iter().find(|earlier| **earlier == name) {
                Some(earlier) => {
                    errors.duplicate("operand or attribute", name, earlier);
                    false
                }
                None => {
                    names.push(name);
                    true
                }
            };

        let restates =
            |inherited: &&Operand| row.operands.iter().any(|own| own.name == inherited.name);
        let restated = self.parameters.iter().find(restates);
        let own = row.operands.iter().take(MAX_OPERANDS + 1);
        match (restated, self.parameters.iter().find(|inherited| !restates(inherited))) {
            (Some(restated), Some(missing)) => {
                let name =
                    row.operands.iter().map(|own| &own.name).find(|name| **name == restated.name);
                let message = format!(
                    "`{}` is inherited: restate all of the parent's operands or none (`{}` is missing)",
                    restated.name, missing.name
                );
                errors.at(name.unwrap_or(&row.name), message);
                self.parameters.iter().for_each(|inherited| _ = is_new(&inherited.name, errors));
            }
            (Some(_), None) => {
                layout.parameters.clear();
                for operand in own.filter(|operand| is_new(&operand.name, errors)).gather() {
                    let is_type = |operand: &Operand| operand.ty.rule == Rule::Type;
                    match self.parameters.iter().find(|inherited| inherited.name == operand.name) {
                        Some(inherited)
                            if inherited.count != operand.count
                                || is_type(inherited) != is_type(operand) =>
                        {
                            errors.at(&operand.name, format!("the parent has `{inherited}`; a child may only change which values it takes"));
                            layout.parameters.push(inherited.clone());
                        }
                        _ => layout.parameters.push(operand.clone()),
                    }
                }
            }
            (None, _) => {
                self.parameters.iter().for_each(|inherited| _ = is_new(&inherited.name, errors));
                layout
                    .parameters
                    .extend(own.filter(|operand| is_new(&operand.name, errors)).cloned());
            }
        }
        let type_operands =
            layout.parameters.iter().filter(|operand| operand.ty.rule == Rule::Type);
        let added = type_operands
            .filter(|operand| self.fields.iter().all(|field| field.name != operand.name));
        layout.fields.extend(added.map(type_field));
        let attributes = row.attributes.iter().take(MAX_ATTRIBUTES + 1);
        layout
            .fields
            .extend(attributes.filter(|attribute| is_new(&attribute.name, errors)).cloned());

        if layout.parameters.len() > MAX_OPERANDS || layout.fields.len() > MAX_ATTRIBUTES {
            let message = format!(
                "a row has at most {MAX_OPERANDS} operands and {MAX_ATTRIBUTES} attributes; group more in a variadic operand or a struct"
            );
            errors.at(&row.name, message);
            layout = self.clone();
        }

        let implied = |word: &str| {
            let ty = TypeRule {
                name: Name::new(word.into(), row.name.span, row.name.inherited),
                rule: Rule::named(word),
            };
            vec![Output { name: None, ty, source: Source::Derived }]
        };
        match &row.results {
            Some(results) if row.kind == Kind::Type => {
                errors.at(
                    results.first().map_or(&row.name, |result| &result.ty.name),
                    "a `type` row gives a type, and takes no `->`",
                );
                layout.results = implied("type");
            }
            Some(results) => layout.results = checked_results(results, errors),
            None if row.kind == Kind::Type => layout.results = implied("type"),
            None if infers_result && layout.results.is_empty() => {
                let scalar = layout
                    .fields
                    .first()
                    .and_then(|value| crate::lane::Lane::named(&value.ty.text));
                layout.results =
                    implied(scalar.filter(|_| is_constant).map_or("any", |lane| lane.name()));
            }
            None => {}
        }
        layout.describe();
        layout
    }

    fn describe(&mut self) {
        let (mut text, attributes) = (String::new(), self.attributes().gather());
        if !self.parameters.is_empty() {
            let _ =
                write!(text, " ({})", list(&self.parameters, |f, operand| write!(f, "{operand}")));
        }
        if !attributes.is_empty() {
            let _ = write!(
                text,
                " {{ {} }}",
                list(&attributes, |f, field| write!(f, "{}: {}", field.name, field.ty.text))
            );
        }
        if !self.results.is_empty() && !self.declares_type() {
            let _ = write!(text, " -> {}", results_text(&self.results));
        }
        let fields = list(&self.fields, |f, field| write!(f, "{} {}", field.name, field.key()));
        self.key = format!("{text} {fields} {}", self.declares_type());
        self.text = text;
    }
}

impl Attribute {
    /// Equal for fields that the runtime treats alike, whatever their names.
    pub fn key(&self) -> String {
        let default = self.markers.default.as_ref().map(|default| &default.text);
        format!("{} {} {} {default:?}", self.ty.layer, self.ty.text, self.markers.export())
    }
}

fn checked_results(results: &[Output], errors: &mut Errors) -> Vec<Output> {
    let mut checked: Vec<Output> = Vec::new();
    for result in results {
        let is_many = |result: &Output| result.source == Source::GivenMany;
        let earlier = checked.iter().find(|earlier| earlier.name == result.name);
        if let (Some(name), Some(Output { name: Some(earlier), .. })) = (&result.name, earlier) {
            errors.duplicate("result", name, earlier);
        } else if result.ty.rule == Rule::Type {
            errors.at(&result.ty.name, "only a `type` row gives a type");
        } else if is_many(result) && checked.iter().any(is_many) {
            errors.at(&result.ty.name, "a row has at most one `given*`");
        } else if checked.len() == MAX_OPERANDS {
            errors.at(
                &result.ty.name,
                format!("a row has at most {MAX_OPERANDS} results; use `given*` for more"),
            );
            break;
        } else {
            checked.push(result.clone());
        }
    }
    checked
}

/// An operand of type `type` is stored as an attribute, which keeps it alive like any other `Type`.
fn type_field(operand: &Operand) -> Attribute {
    let text = ["type", "type?", "type*"][operand.count as usize].into();
    let ty = Fragment { text, tokens: quote!(), layer: 0 };
    Attribute {
        docs: operand.docs.clone(),
        markers: Markers::default(),
        name: operand.name.clone(),
        ty,
    }
}
