//! A row for each line of `class<TAB>parent`.

use crate::Outcome;

/// The file does not say which classes are abstract, so each is an op, and the parents are classes too.
pub fn rows(file: &str) -> Outcome<String> {
    let each = file.lines().skip(1).map(|line| match line.split_once('\t') {
        Some((root, "")) => Ok(format!("op {root} (inputs: any*) -> i32;\n")),
        Some((class, parent)) => Ok(format!("op {class}: {parent};\n")),
        None => Err(format!("no parent column in `{line}`").into()),
    });
    each.collect()
}
