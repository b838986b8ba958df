//! One test program, so that it links once.

mod refusals;
mod usage;
