//! Seeing, storing and driving graphs.

mod algorithms;
mod diagnostics;
mod evolution;
mod exports;
mod fuzz;
mod program;
mod random;
mod samples;
mod stored;
mod text;
