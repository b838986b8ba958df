//! Ways in which macros break their users. Two crates compile this: one on edition 2024 where
//! `catalogs` is node-catalog renamed, and one on 2021 where it is a crate that re-exports that.

#![deny(warnings)]

mod conditions;
mod fragments;
mod names;
mod scopes;

type Outcome = Result<(), Box<dyn std::error::Error>>;
