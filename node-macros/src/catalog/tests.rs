//! The stages, as ordinary functions.
