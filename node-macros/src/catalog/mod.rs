//! `catalog!`, in stages: `parse` gives `syntax`, `model` resolves names and inheritance, `check`
//! finds what is still wrong, and `expand` writes the code. Each stage reports its mistakes and goes
//! on with a best guess, so the rest of a user's crate still compiles against the good rows.

mod check;
mod expand;
mod export;
pub mod model;
pub mod parse;
pub mod syntax;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, PoisonError};

use proc_macro2::TokenStream;

pub use self::expand::lints;
use crate::collections::Distinct;
use crate::errors::Errors;
use crate::invocation::Invocation;

pub fn expand(invocation: &mut Invocation) -> TokenStream {
    if let Some(again) = invocation.configure("catalog") {
        return again;
    }
    if let (None, Some(module)) = (&invocation.base, parse::base_path(&invocation.rows)) {
        return invocation.fetch("catalog", &module);
    }
    let Invocation { runtime, base, rows, errors } = invocation;
    let table = parse::parse_table(base.as_deref(), rows, errors);
    let mut catalog = model::resolve(&table, errors);
    check::check_catalog(&mut catalog, errors);

    let mut output = expand::expand_catalog(&catalog, runtime);
    let exported = export::export_table(&table, base.as_deref(), catalog.emit);
    output.extend(crate::invocation::export(&exported_name(&exported), &exported));
    output
}

/// Runs `user` on the model of an exported table.
pub fn with_exported<T>(exported: &str, user: impl FnOnce(&model::Catalog) -> T) -> T {
    let mut ignored = Errors::default();
    let table = parse::parse_table(Some(exported), &[], &mut ignored);
    let mut catalog = model::resolve(&table, &mut ignored);
    check::check_catalog(&mut catalog, &mut ignored);
    user(&catalog)
}

/// Exported macros share their crate's root, so each needs a name of its own. The count tells apart
/// tables with the same rows.
fn exported_name(rows: &str) -> proc_macro2::Ident {
    static COUNTS: Mutex<Option<Distinct<usize>>> = Mutex::new(None);
    let name = crate::tokens::hidden_name("table", rows).to_string();
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = counts.get_or_insert_default().get_or_add(&name, || 0);
    *count += 1;
    crate::name::ident(&format!("{name}_{count}"))
}
