//! Makes tables from the files in the folder `NODE_CATALOG_DATA`. Without it they are empty, and the
//! tests are ignored.

mod c2;
mod spirv;

use std::{env, error::Error, fs, path::PathBuf};

type Outcome<T> = Result<T, Box<dyn Error>>;
type Translation = fn(&str) -> Outcome<String>;

fn main() -> Outcome<()> {
    println!("cargo::rerun-if-env-changed=NODE_CATALOG_DATA");
    println!("cargo::rustc-check-cfg=cfg(has_data)");
    let data = env::var_os("NODE_CATALOG_DATA").map(PathBuf::from);
    if data.is_some() {
        println!("cargo::rustc-cfg=has_data");
    }

    let tables: [(_, _, Translation); 2] = [
        ("c2.rs", "c2-classes.tsv", c2::rows),
        ("spirv.rs", "spirv.core.grammar.json", spirv::rows),
    ];
    for (output, input, translate) in tables {
        let mut rows = String::new();
        if let Some(path) = data.as_ref().map(|data| data.join(input)) {
            println!("cargo::rerun-if-changed={}", path.display());
            let text = fs::read_to_string(&path)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            rows = translate(&text)?;
        }
        let table = format!("node_catalog::catalog! {{\n{rows}}}\n");
        fs::write(PathBuf::from(env::var("OUT_DIR")?).join(output), table)?;
    }
    Ok(())
}
