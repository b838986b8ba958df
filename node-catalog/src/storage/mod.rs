//! Storing graphs with `serde`, and the version and limits that the text form shares.
//!
//! A stored graph numbers its results from 0 with no gaps, so ids do not survive: pass the ones that
//! matter as roots.

pub(crate) mod lanes;
pub(crate) mod listing;
pub(crate) mod loader;

#[cfg(feature = "serde")]
mod columns;
#[cfg(feature = "serde")]
mod readable;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub(crate) mod serde_impls;
#[cfg(feature = "serde")]
mod stored;

use alloc::{format, string::String};

#[cfg(feature = "serde")]
pub use self::stored::Stored;

/// The version that stored graphs carry. A graph of any other is refused.
pub const FORMAT_VERSION: u32 = 1;

/// How deeply the lists, options, structs and variants of one attribute may nest.
pub const MAX_DEPTH: usize = 64;

pub(crate) fn check_version(version: u32) -> Result<(), String> {
    match version {
        FORMAT_VERSION => Ok(()),
        _ => Err(format!("format version {version} is not supported, only {FORMAT_VERSION}")),
    }
}

#[cold]
pub(crate) fn too_deep() -> String {
    format!("an attribute is nested more than {MAX_DEPTH} deep")
}
