//! Seeing, storing and driving graphs.

mod algorithms;
mod allocation;
mod diagnostics;
mod evolution;
mod exports;
mod fuzz;
mod lists;
mod program;
mod random;
mod samples;
mod stored;
mod text;
