//! Lets the tests on outside data report themselves as ignored when there is none.

fn main() {
    println!("cargo::rerun-if-env-changed=NODE_CATALOG_DATA");
    if std::env::var_os("NODE_CATALOG_DATA").is_some() {
        println!("cargo::rustc-cfg=outside_data");
    }
}
