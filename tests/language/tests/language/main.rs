//! One test program, so that it links once.

mod attributes;
mod extension;
mod for_each;
mod inheritance;
mod meanings;
mod one_row;
mod reflection;
mod rules;
mod sets;
mod sizes;
mod types;
mod visitor;

type Outcome = Result<(), Box<dyn std::error::Error>>;
