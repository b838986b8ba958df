//! The README and every page in `docs/`, as doctests.
//!
//! A block without a language counts as Rust, so mark the others, such as `text` or `sh`.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
