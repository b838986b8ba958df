//! The command line, run as a process.

use std::fs;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use node_catalog::{random::Generator, vector};

use crate::samples::KERNEL;

const PROGRAM: &str = env!("CARGO_BIN_EXE_built-in-catalogs");

const OPTIMISED: &str = "version 1
roots %result
%x = Param {index: 0} -> i32x4
%y = Param {index: 1} -> i32x4
%2 = Const {value: i32 3}
%scaled = LShiftVI %x, %2
%result = SubVI %scaled, %y
";

/// The exit code, standard output and standard error.
fn run_program(program: &str, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let output = Command::new(program).args(arguments).stdin(stdin).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn output(arguments: &[&str], input: &str) -> String {
    let (code, stdout, stderr) = run_program(PROGRAM, arguments, input);
    assert_eq!((code, &*stderr), (0, ""));
    stdout
}

fn failure(expected_code: i32, arguments: &[&str], input: &str) -> String {
    let (code, stdout, stderr) = run_program(PROGRAM, arguments, input);
    assert_eq!((code, &*stdout), (expected_code, ""), "{stderr}");
    stderr
}

#[test]
fn the_table_commands() {
    assert_eq!(output(&["list"], "").lines().count(), vector::Opcode::ALL.len());
    assert_eq!(output(&["list", "FmaV"], ""), "FmaVF\nFmaVD\n");
    assert!(output(&["list", "--catalog", "shader"], "").contains("SpecScalar\n"));
    let shown = output(&["show", "FmaVF"], "");
    assert!(shown.contains("rounded once") && shown.contains("classes: FmaV < Vector"), "{shown}");
    assert!(output(&["show", "FmaV"], "").contains("opcodes: FmaVF FmaVD"));
    assert!(output(&["tree"], "").contains("\n  FmaV: FmaVF FmaVD\n"));
    let table = vector::Opcode::TABLE;
    assert_eq!(output(&["export", "json"], ""), table.to_json());
    assert_eq!(output(&["export", "markdown"], ""), table.to_markdown());
    assert_eq!(output(&["export", "dot"], ""), table.to_dot());
}

#[test]
fn optimising_keeps_names_and_values() {
    assert_eq!(output(&["check"], KERNEL), "ok: 9 nodes, 1 root\n");
    let (code, optimised, stats) = run_program(PROGRAM, &["opt", "--stats", "-"], KERNEL);
    assert_eq!((code, &*optimised), (0, OPTIMISED));
    assert_eq!(
        stats,
        "9 nodes before, 5 after\n      1 (folded)\n      1 add_zero\n      1 mul_to_shift\n"
    );
    for text in [KERNEL, OPTIMISED] {
        let arguments = ["eval", "-i", "i32x4 [1, 2, 3, 4]", "--input", "-1"];
        assert_eq!(output(&arguments, text), "i32x4 [9, 17, 25, 33]\n");
    }
    assert!(output(&["opt", "--no-rules"], KERNEL).contains("%eight = Const {value: i32x4 8}"));
    assert!(output(&["dot"], KERNEL).contains("%scaled = MulVI"));
}

#[test]
fn inexact_rules_are_off_unless_asked_for() {
    let text = "%x = Param {index: 0} -> f32x4\n%square = MulVF %x, %x\n%sum = AddVF %square, %x";
    assert!(output(&["opt"], text).contains("%sum = AddVF"));
    assert!(output(&["opt", "--inexact"], text).contains("%sum = FmaVF"));
}

#[test]
fn a_text_without_roots_loses_nothing() {
    assert_eq!(output(&["opt"], &KERNEL.replace("roots %result", "")), OPTIMISED);
}

#[test]
fn stores_are_kept_and_optimised() {
    let text = format!(
        "{KERNEL}%m = Param {{index: 2}} -> memory\n%p = Param {{index: 3}} -> i64\n\
        %twice = NotV %y\n%back = NotV %twice\n%next = StoreVector %m, %p, %back"
    );
    assert!(output(&["opt"], &text).contains("%next = StoreVector %m, %p, %y\n"));
}

#[test]
fn a_users_own_program() {
    let (code, optimised, _) =
        run_program(env!("CARGO_BIN_EXE_simd-opt"), &["opt"], &KERNEL.replace("SubVI", "AndV"));
    assert_eq!((code, optimised), (0, OPTIMISED.replace("SubVI %scaled, %y", "AndV %y, %scaled")));
}

#[test]
fn failures_name_their_cause() {
    assert!(failure(2, &["optimise"], "").contains("Usage:"));
    assert!(failure(2, &["list", "-c", "vectr"], "").contains("vector"));
    assert!(failure(1, &["show", "fmavf"], "").contains("did you mean `FmaVF`?"));
    assert!(failure(1, &["list", "Binry"], "").contains("did you mean `Binary`?"));
    assert!(failure(1, &["check", "absent.ir"], "").starts_with("error: cannot read absent.ir"));
    assert!(failure(1, &["check"], "\n%a = TokenFactor").contains("<stdin>:2:6"));
    assert!(failure(1, &["check"], "TokenFactor").contains("valid with `--catalog memory`"));
    assert_eq!(failure(1, &["opt"], ""), "error: <stdin> is empty\n");
    assert!(failure(1, &["eval"], "version 1").contains("nothing to evaluate"));
    let missing = failure(1, &["eval", "-i", "1"], KERNEL);
    assert!(missing.contains("cannot evaluate %y") && missing.contains(":3:1"), "{missing}");
    assert!(failure(1, &["eval", "-i", "[1, 2]"], KERNEL).contains("i32x4 has 4 lanes, found 2"));
}

#[test]
fn an_output_file_is_whole_or_untouched() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("kernel.ir");
    let path = file.to_str().unwrap();
    fs::write(path, KERNEL).unwrap();
    let permissions = file.metadata().unwrap().permissions();

    failure(1, &["opt", "-o", path], "%x = Nonsense");
    assert_eq!(fs::read_to_string(path).unwrap(), KERNEL);
    assert_eq!(output(&["opt", path, "-o", path], ""), "");
    assert_eq!(fs::read_to_string(path).unwrap(), OPTIMISED);
    assert_eq!(file.metadata().unwrap().permissions(), permissions);
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    assert!(failure(1, &["tree", "-o", &format!("{path}/inside")], "").contains("cannot write"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(PROGRAM);
    let output =
        command.args(["export", "json"]).stdin(Stdio::null()).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn separate_processes_give_the_same_text() {
    let (graph, roots) = Generator::<vector::Opcode>::new(9).graph(500);
    let named = graph.to_text(&roots).unwrap().replace('%', "%v");
    for command in ["opt", "dot"] {
        assert_eq!(output(&[command], &named), output(&[command], &named));
    }
}
