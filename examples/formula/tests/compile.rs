//! The C that a simplified formula becomes gives what the evaluator gives for the original.

use std::fs::{self, File};
use std::process::Command;

use formula::{Kernel, ir::Opcode, parse};

const LENGTH: usize = 14;

const FORMULAS: [&str; 8] = [
    "x",
    "sqrt(x * x + y * y) / abs(-z)",
    "(x * 1 - 0) * 2 / 4 + (1 + 2) * -y",
    "x + (y - x) * 0.25 + lerp(z, 1, x)",
    "int / 0 + größe * (0 / 0) * 0",
    "sum(x * y)",
    "sum(1 / x + 3)",
    "sum(x * 0 + 1)",
];

fn simplified(formula: &str) -> Kernel {
    let mut kernel = parse(formula).unwrap();
    kernel.simplify().unwrap();
    kernel
}

/// What the harness writes: `LENGTH` floats for each length.
fn run_as_c(kernel: &Kernel, arrays: &[[f32; LENGTH]; 3]) -> Vec<f32> {
    let directory = tempfile::tempdir().unwrap();
    let [source, program, input] =
        ["formula.c", "formula", "in"].map(|name| directory.path().join(name));
    fs::write(&source, kernel.to_c().unwrap()).unwrap();
    let bytes = arrays.as_flattened().iter().flat_map(|element| element.to_ne_bytes());
    fs::write(&input, bytes.collect::<Vec<_>>()).unwrap();

    let compiled = Command::new("cc")
        .args(["-O2", "-Wall", "-Werror", "-ffp-contract=off", &format!("-DLENGTH={LENGTH}"), "-o"])
        .args([&program, &source])
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/harness.c"), "-lm"])
        .status();
    assert!(compiled.expect("this test needs a C compiler called `cc`").success());
    let output = Command::new(program).stdin(File::open(input).unwrap()).output().unwrap();
    assert!(output.status.success());
    output.stdout.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()
}

#[test]
fn compiled_formulas_agree_with_the_evaluator() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut arrays = [[0.0; LENGTH]; 3].map(|array| array.map(|_: f32| rng.f32() * 20.0 - 10.0));
    arrays[0][10..].copy_from_slice(&[-0.0, 1e-40, f32::INFINITY, f32::NAN]);
    let bits = |elements: &[f32]| -> Vec<_> {
        elements.iter().map(|element| (!element.is_nan()).then_some(element.to_bits())).collect()
    };
    for formula in FORMULAS {
        let (original, outputs) =
            (parse(formula).unwrap(), run_as_c(&simplified(formula), &arrays));
        assert_eq!(outputs.len(), (LENGTH + 1) * LENGTH);
        for (len, output) in outputs.chunks(LENGTH).enumerate() {
            let used = arrays.iter().take(original.arrays.len()).map(|array| &array[..len]);
            let mut expected = original.evaluate(&used.collect::<Vec<_>>()).unwrap();
            expected.resize(LENGTH, 0.0);
            assert_eq!(bits(output), bits(&expected), "{formula} over {len} elements");
        }
    }
}

#[test]
fn the_evaluator_follows_arithmetic() {
    let (x, y) = ([1.0, 2.0, 3.0, 4.0, 5.0], [2.0; 5]);
    let evaluate = |formula| parse(formula).unwrap().evaluate(&[&x, &y]).unwrap();
    assert_eq!(evaluate("10 - x - y * -3 / 2"), [12.0, 11.0, 10.0, 9.0, 8.0]);
    assert_eq!(evaluate("sum(x * y + 1)"), [35.0]);
}

#[test]
fn the_compilers_own_rule_and_the_inherited_ones_fire() {
    let Kernel { graph, result, .. } = simplified("a * 1 + (b - a) * (1 / 4)");
    assert_eq!((graph.opcode(result), graph.len()), (Opcode::LerpVF, 4));
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("x +", "column 4: expected a number, an array or `(`, found the end"),
        ("é y", "column 3: expected an operator, found `y`"),
        ("1.2.3", "column 1: expected a number that fits an f32, found `1.2.3`"),
        ("abs(x, y)", "column 10: AbsVF: expected 1 operand, found 2"),
        ("cos(x)", "column 5: `cos` is not `abs`, `sqrt` or `lerp`"),
        ("1 + sum(x)", "column 5: `sum` can only be the whole formula"),
        (&"(".repeat(100_000), "column 102: the formula is nested more than 100 deep"),
    ];
    for (formula, message) in cases {
        assert_eq!(parse(formula).unwrap_err().to_string(), message);
    }
}
