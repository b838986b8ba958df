//! `cargo run --release` runs every benchmark. Names after `--` choose some.

mod building;
mod dispatch;
mod editing;
mod evaluation;
mod heap;
mod interning;
mod measure;
mod rewriting;
mod ssa;
mod storage;

const BENCHMARKS: &[(&str, fn())] = &[
    ("interning", interning::synthetic::run),
    ("interfaces", interning::synthetic::interfaces),
    ("program", interning::program::run),
    ("memory-nodes", interning::memory_nodes::run),
    ("ssa", ssa::run),
    ("worst-cases", interning::worst_cases::run),
    ("types", interning::worst_cases::types),
    ("hashing", interning::synthetic::hashing),
    ("memory", interning::synthetic::memory),
    ("dispatch", dispatch::run),
    ("editing", editing::run),
    ("evaluation", evaluation::run),
    ("rewriting", rewriting::run),
    ("text", storage::text),
    ("serde", storage::serde),
    ("command-line", storage::command_line),
    ("load", editing::load),
    ("build-time", building::against_peers),
    ("build-growth", building::growth),
    ("build-cold", building::cold),
];

fn main() -> Result<(), String> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<_> = BENCHMARKS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("no benchmark `{unknown}`; there are: {}", names.join(", ")));
    }
    for (name, run) in BENCHMARKS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("\n## {name}");
            run();
        }
    }
    Ok(())
}
