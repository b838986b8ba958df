//! Writes a module for each page, so that a new page is tested without being listed anywhere.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let docs = root.join("docs");
    println!("cargo::rerun-if-changed={}", docs.display());

    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut modules = String::new();
    for page in pages {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        writeln!(modules, "#[doc = include_str!({page:?})] mod page_{name} {{}}")?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
