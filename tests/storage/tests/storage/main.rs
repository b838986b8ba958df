//! Seeing, storing and driving graphs.

mod samples;
mod text;
