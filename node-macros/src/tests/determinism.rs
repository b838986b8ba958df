//! Reproducible builds need the same expansion from every compiler process.

use std::{env, process::Command};

use super::*;
use crate::{catalog, derive, rules};

#[test]
fn separate_processes_write_the_same_bytes() {
    const IS_CHILD: &str = "NODE_MACROS_PRINT_EXPANSION";
    if env::var_os(IS_CHILD).is_some() {
        let base = exported(TABLE);
        let expansions = [
            call(catalog::expand, None, &lex(TABLE)),
            call(
                catalog::expand,
                None,
                &lex("op A: Bx; op B1; op B2; op B3; op C: Bx<I>; op Bc: B4;"),
            ),
            call(catalog::expand, Some(&base), &lex(EXTENSION)),
            call(rules::expand, Some(&base), &lex(RULES)),
            derive::expand(lex(DERIVED)),
        ];
        return println!("BEGIN {} END", quote!(#(#expansions)*));
    }
    let run = || {
        let mut child = Command::new(env::current_exe().unwrap());
        let child = child.args(["separate_processes", "--nocapture"]).env(IS_CHILD, "1");
        let printed = String::from_utf8(child.output().unwrap().stdout).unwrap();
        printed[printed.find("BEGIN").unwrap()..printed.rfind("END").unwrap()].to_owned()
    };
    let first = run();
    assert!(first.contains("pub enum Opcode") && first == run() && first == run());
}
