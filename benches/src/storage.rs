//! The stored forms and the program, against Cranelift's printer and reader on an equivalent function.

use std::path::Path;
use std::process::{Command, Stdio};

use node_catalog::storage::Stored;
use node_catalog::vector::{Graph, Opcode};

use crate::heap::held;
use crate::measure::{at_least, at_most, children_seconds, header, race, row, timed};
use crate::rewriting::program;

const SIZES: [usize; 3] = [1000, 100_000, 1_000_000];

pub fn text() {
    header("Nanoseconds for a node:", &["Work", "node-catalog", "Cranelift", "Speed"]);
    let mut memory = Vec::new();
    for size in SIZES {
        let (g, root, function) = program(size);
        let (text, clif) = (g.to_text(&[root]).unwrap(), function.to_string());
        let times = race(
            g.len(),
            [&mut || timed(|| drop(g.to_text(&[root]).unwrap())), &mut || {
                timed(|| drop(function.to_string()))
            }],
        );
        row(format!("printing {}", g.len()), &times, at_least(times[1] / times[0], 2.0));

        // Cranelift has no instruction for a parameter, and one more to return.
        let instructions = || cranelift_reader::parse_functions(&clif).unwrap()[0].dfg.num_insts();
        let times = race(
            g.len(),
            [&mut || timed(|| Graph::from_text(&text).unwrap().graph.len()), &mut || {
                timed(|| instructions() + 8 - 1)
            }],
        );
        row(format!("parsing {}", g.len()), &times, at_least(times[1] / times[0], 2.0));
        memory.push(held(|| Graph::from_text(&text)).0 as f64 / g.len() as f64);
    }
    println!(
        "\nBytes for a parsed node, from the second size to the third: {}.",
        at_most(memory[2] / memory[1], 2.0)
    );
}

pub fn serde() {
    header("Nanoseconds for a node:", &["Format, nodes", "Writing", "Reading", "Bytes"]);
    type Format = (&'static str, fn(&Stored) -> Vec<u8>, fn(&[u8]) -> Stored);
    let formats: [Format; 2] = [
        ("JSON", |it| serde_json::to_vec(it).unwrap(), |it| serde_json::from_slice(it).unwrap()),
        (
            "postcard",
            |it| postcard::to_allocvec(it).unwrap(),
            |it| postcard::from_bytes(it).unwrap(),
        ),
    ];
    for ((name, write, read), size) in formats.iter().flat_map(|it| SIZES.map(|size| (it, size))) {
        let (g, root, _) = program(size);
        let store = || write(&Stored::new(&g, &[root]).unwrap());
        let bytes = store();
        let [writing] = race(g.len(), [&mut || timed(|| assert_eq!(store().len(), bytes.len()))]);
        let load = || read(&bytes).load::<Opcode>().unwrap().0.len();
        let [reading] = race(g.len(), [&mut || timed(|| assert_eq!(load(), g.len()))]);
        let each = format!("{:.1}", bytes.len() as f64 / g.len() as f64);
        row(format!("{name}, {}", g.len()), &[writing, reading], each);
    }
}

pub fn command_line() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/installed");
    let installed = Command::new("cargo")
        .args(["install", "--quiet", "--locked", "--force", "--features", "cli", "--path"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../node-catalog"))
        .args([Path::new("--root"), &folder])
        .stderr(Stdio::null())
        .status();
    assert!(installed.unwrap().success());

    header("CPU milliseconds for a whole run:", &["Nodes", "`check`", "`opt`", "`eval`", "`dot`"]);
    let inputs = ["-i", "3"].repeat(8);
    for size in SIZES {
        let ((g, root, _), file) = (program(size), folder.join("input.ir"));
        std::fs::write(&file, g.to_text(&[root]).unwrap()).unwrap();
        let [check, opt, eval, dot] = ["check", "opt", "eval", "dot"].map(|name| {
            let mut command = Command::new(folder.join("bin/node-catalog"));
            command.arg(name).arg(&file).stdout(Stdio::null());
            command.args(if name == "eval" { &inputs[..] } else { &[] });
            (0..3).map(|_| 1e3 * children_seconds(&mut command)).fold(f64::INFINITY, f64::min)
        });
        row(g.len(), &[check, opt, eval], format!("{dot:.1}"));
    }
}
