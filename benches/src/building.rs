//! Build times, in CPU seconds of cargo and all that it starts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{at_least, at_most, children_seconds, header, row};

/// A crate of one file, under this one's `target`.
pub struct Project {
    folder: PathBuf,
    source: String,
}

impl Project {
    pub fn new(name: &str, dependencies: &str, source: &str) -> Project {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/projects").join(name);
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependencies}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("src/main.rs"), source).unwrap();
        Project { folder, source: source.into() }
    }

    fn cargo(&self, arguments: &[&str]) -> f64 {
        let mut cargo = Command::new("cargo");
        cargo.arg("--quiet").args(arguments).current_dir(&self.folder);
        children_seconds(cargo.env_remove("CARGO_TARGET_DIR"))
    }

    /// The time to build the crate alone from nothing, in cargo's profile of that name. The first
    /// call builds its dependencies too.
    fn rebuild(&self, profile: &str) -> f64 {
        let _ = fs::remove_dir_all(self.folder.join("target/debug/incremental"));
        fs::write(self.folder.join("src/main.rs"), &self.source).unwrap();
        self.cargo(&["build", "--profile", profile])
    }

    /// The time of a debug build with all dependencies. Cargo builds those from a registry or from
    /// git without its incremental cache, and here the one from a path as well.
    fn cold(&self) -> f64 {
        self.cargo(&["fetch"]);
        self.cargo(&["clean"]);
        self.cargo(&["build", "--config", "profile.dev.incremental=false"])
    }

    pub fn llvm_ir(&self, package: &str) -> String {
        self.cargo(&[
            "rustc",
            "--release",
            "--package",
            package,
            "--",
            "--emit=llvm-ir",
            "-Ccodegen-units=1",
        ]);
        let mut files = fs::read_dir(self.folder.join("target/release/deps"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        fs::read_to_string(
            files.find(|path| path.extension().is_some_and(|extension| extension == "ll")).unwrap(),
        )
        .unwrap()
    }
}

/// The best time of each build. They take turns, so that a slow spell of the machine hits all.
fn best<const N: usize>(rounds: usize, builds: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let round = |best: [f64; N], _| std::array::from_fn(|n| best[n].min(builds[n]()));
    (0..rounds).fold([f64::INFINITY; N], round)
}

const OPERANDS: [&[&str]; 3] = [&["a"], &["a", "b"], &["a", "b", "c"]];

/// One line for each of `count` opcodes: a fifth unary, a tenth ternary and the rest binary.
fn lines(count: usize, line: impl Fn(usize, &[&str]) -> String) -> String {
    (0..count).map(|n| line(n, OPERANDS[[1, 0, 1, 1, 1, 1, 2, 1, 0, 1][n % 10]]) + "\n").collect()
}

fn ours(name: &str, opcodes: usize, rules: usize) -> Project {
    let rows = lines(opcodes, |n, operands| format!("op Op{n} for Int: Takes{};", operands.len()));
    let rule = |n: usize| {
        format!(
            "#[unchecked] rule r{n}: Op{0}<I>(Op{0}(x, splat({n})), splat(c)) if c > 1 => Op{0}(x, const {{ c - 1 }});\n",
            n % 100 * 10
        )
    };
    let (rules, rewrite) = match rules {
        0 => Default::default(),
        _ => (
            format!(
                "node_catalog::rules! {{ Rules for crate; {} }}",
                (0..rules).map(rule).collect::<String>()
            ),
            "g.rewrite(z, &Rules).unwrap();",
        ),
    };
    let source = format!(
        "node_catalog::catalog! {{
            lanes Int {{ I = i32, L = i64 }}
            class Takes1 (a: num) -> num;
            class Takes2 (a: num, b: num) -> num;
            class Takes3 (a: num, b: num, c: num) -> num;
            op Param {{ index: u32 }} -> given [input];
            op Const {{ value: node_catalog::Value }} [constant];
            {rows}
        }}
        {rules}
        fn main() {{
            let opcode: Opcode = std::env::args().nth(1).unwrap().parse().unwrap();
            let mut g = Graph::new();
            let x = g.ins().param(0, node_catalog::Type::I32).unwrap();
            let y = g.ins().op0(x, x).unwrap();
            let z = g.build(opcode, &[x, y]).unwrap();
            {rewrite}
            match g.view(z) {{
                View::Op0 {{ a, b }} | View::Op2 {{ a, b }} => println!(\"{{a}} {{b}}\"),
                View::Op1 {{ a }} => println!(\"{{a}}\"),
                _ => println!(\"{{}}\", g.opcode(z)),
            }}
        }}"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../node-catalog");
    Project::new(
        name,
        &format!("node-catalog = {{ path = {path:?}, default-features = false }}"),
        &source,
    )
}

fn by_hand(opcodes: usize) -> Project {
    let typed = |operands: &[&str]| {
        operands.iter().map(|name| format!("{name}: u32, ")).collect::<String>()
    };
    let variants = lines(opcodes, |n, operands| format!("Op{n} {{ {} }},", typed(operands)));
    let constructors = lines(opcodes, |n, operands| {
        format!(
            "pub fn op{n}(&mut self, {}) -> u32 {{ self.add(Node::Op{n} {{ {} }}) }}",
            typed(operands),
            operands.join(", ")
        )
    });
    let source = format!(
        "#![allow(dead_code)]
        #[derive(Clone, Debug, PartialEq, Eq, Hash, strum::EnumDiscriminants)]
        #[strum_discriminants(name(Opcode), derive(strum::EnumString, strum::Display, strum::VariantArray))]
        enum Node {{ Param {{ index: u32 }}, {variants} }}
        #[derive(Default)]
        struct Graph(Vec<Node>, std::collections::HashMap<Node, u32>);
        impl Graph {{
            fn add(&mut self, node: Node) -> u32 {{
                *self.1.entry(node.clone()).or_insert_with(|| {{ self.0.push(node); self.0.len() as u32 - 1 }})
            }}
            {constructors}
        }}
        fn main() {{
            let opcode: Opcode = std::env::args().nth(1).unwrap().parse().unwrap();
            let mut g = Graph::default();
            let x = g.add(Node::Param {{ index: 0 }});
            let y = g.op0(x, x);
            let z = if opcode == Opcode::Op2 {{ g.op2(x, y) }} else {{ g.op1(y) }};
            match &g.0[z as usize] {{
                Node::Op0 {{ a, b }} | Node::Op2 {{ a, b }} => println!(\"{{a}} {{b}}\"),
                Node::Op1 {{ a }} => println!(\"{{a}}\"),
                other => println!(\"{{}}\", Opcode::from(other)),
            }}
        }}"
    );
    Project::new("by-hand", "strum = { version = \"0.28\", features = [\"derive\"] }", &source)
}

fn egg(name: &str, opcodes: usize) -> Project {
    let variants =
        lines(opcodes, |n, operands| format!("\"op{n}\" = Op{n}([egg::Id; {}]),", operands.len()));
    let source = format!(
        "#![recursion_limit = \"4096\"]
        egg::define_language! {{ enum Node {{ {variants} Param(u32), }} }}
        fn main() {{
            let mut g = egg::EGraph::<Node, ()>::default();
            let x = g.add(Node::Param(0));
            let y = g.add(Node::Op0([x, x]));
            let z = g.add(egg::FromOp::from_op(&std::env::args().nth(1).unwrap(), vec![x, y]).unwrap());
            match &g[z].nodes[0] {{
                Node::Op0([a, b]) | Node::Op2([a, b]) => println!(\"{{a}} {{b}}\"),
                Node::Op1([a]) => println!(\"{{a}}\"),
                other => println!(\"{{other}}\"),
            }}
        }}"
    );
    Project::new(name, "egg = \"0.11\"", &source)
}

pub fn against_peers() {
    header(
        "CPU seconds for a crate with 1,000 opcodes:",
        &["Peer", "node-catalog", "The peer", "Speed"],
    );
    let (ours, hand, egg) = (ours("ours", 1000, 0), by_hand(1000), egg("egg-language", 1000));
    let debug = best(6, [&|| ours.rebuild("dev"), &|| hand.rebuild("dev"), &|| egg.rebuild("dev")]);
    let release = best(6, [&|| ours.rebuild("release"), &|| hand.rebuild("release")]);
    let cases = [
        ("hand-written, debug", debug[0], debug[1], 2.0),
        ("hand-written, release", release[0], release[1], 3.0),
        ("egg, debug", debug[0], debug[2], 8.0),
    ];
    cases
        .into_iter()
        .for_each(|(name, ours, peer, goal)| row(name, &[ours, peer], at_least(peer / ours, goal)));
}

pub fn growth() {
    header("CPU seconds in debug:", &["Work", "A tenth", "Full size", "Growth"]);
    for (name, sizes) in
        [("20,000 opcodes", [(2000, 0), (20_000, 0)]), ("2,000 rules", [(1000, 200), (1000, 2000)])]
    {
        let [tenth, whole] = sizes.map(|(opcodes, rules)| ours("ours", opcodes, rules));
        let times = best(3, [&|| tenth.rebuild("dev"), &|| whole.rebuild("dev")]);
        row(name, &times, at_most(times[1] / times[0], 16.0));
    }
}

pub fn cold() {
    header(
        "CPU seconds for a debug build of a small table and its dependencies:",
        &["Work", "node-catalog", "egg", "Time"],
    );
    let (ours, egg) = (ours("ours-cold", 10, 0), egg("egg-cold", 10));
    let times = best(3, [&|| ours.cold(), &|| egg.cold()]);
    row("cold", &times, at_most(times[0] / times[1], 0.5));
}
