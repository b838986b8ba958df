//! The macros as whole functions from tokens to tokens, and what the stages' tests share.

mod any_tokens;
mod determinism;
mod limits;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::invocation::{self, Invocation};
use crate::tokens::{is_punct, leaves};

pub type Macro = fn(&mut Invocation) -> TokenStream;

pub const TABLE: &str = r#"
    emit graph, node, visitor;
    lanes Int { B = i8, I = i32 }
    lanes All { Int, F = f32 }
    /// Cycles.
    column cost: u8 = 1;
    class Binary (a: num, b: num) -> num [cost = 2];
    type Pointer(pointee: type, parts: type*) { space: u32 = 0 } [cyclic];
    op Param { index: u32 } -> given [input];
    op Const { value: Value } [constant];
    op Add<All>: Binary [commutative] = a + b;
    op And for B: Binary [commutative(a, b), !cost] = a & b;
    op And for I: Binary [commutative(a, b)] = a & b;
    op Less<Int> (a: vec, b: vec) { strict: bool } -> mask = a < b;
    op Widen<B> (a: vec, b: vec<i32>?) -> wide [traps] = whole { a.iter() };
    op Load (at: Pointer, rest: any*) { #[merge(with = f)] a: u8, #[unique_if] b: bool, #[opaque] c: [u8] }
        -> (value: given vec, others: given*) [reads, check = g, infer = h];
"#;

pub const EXTENSION: &str = r"
    extends other::table;
    lanes Long { L = i64 }
    op Add<Long>: Binary [code = {L: 1}] = a + b;
    op Store: Load (value: f32x4) [writes, code = 2];
";

pub const RULES: &str = r"
    pub Set for other::table;
    include other::Set;
    rule zero: Add<Int>(x, splat(0)) => x;
    #[inexact] rule twice: Add(inner @ Add(x, const(c)), -1) if c > 0 => Add(inner, const { c - 1 });
    rule less: Less(And(x, _), y) { strict: true, .. } => Less<I>(x, y) { strict: false };
    #[unchecked] rule load: Load(at, ..) => at;
";

pub const DERIVED: &str = r"
    #[attribute(crate = runtime)]
    enum Mode<T: Copy, const N: usize> where T: Send {
        Plain,
        Pair(#[merge(min)] u8, #[opaque] [T; N]),
        Named { #[merge(with = Self::f)] a: T, #[unique_if(g)] #[attribute(default = 1)] b: u8 },
    }
";

pub fn lex(text: &str) -> TokenStream {
    text.parse().expect("balanced tokens")
}

/// Calls a macro as the compiler would, with the exported rows of the table that it builds on.
pub fn call(expand: Macro, base: Option<&str>, input: &TokenStream) -> TokenStream {
    let base = base.into_iter();
    invocation::run(quote!([runtime] #(@ #base)* #input), expand)
}

/// The rows that the expansion of a table hands to other macros.
pub fn exported_by(expansion: &TokenStream) -> Option<String> {
    let tokens: Vec<TokenTree> = leaves(expansion).collect();
    let text = |pair: &[TokenTree]| syn::parse2::<syn::LitStr>(pair[1].clone().into()).ok();
    tokens
        .windows(2)
        .rev()
        .filter(|pair| is_punct(&pair[0], '@'))
        .find_map(text)
        .map(|text| text.value())
}

pub fn exported(table: &str) -> String {
    exported_by(&call(crate::catalog::expand, None, &lex(table))).expect("a table exports its rows")
}

/// The messages of an expansion's `compile_error!`s.
pub fn messages(expansion: &TokenStream) -> Vec<String> {
    let tokens: Vec<TokenTree> = leaves(expansion).collect();
    let calls = tokens
        .windows(3)
        .filter(|call| matches!(&call[0], TokenTree::Ident(name) if name == "compile_error"));
    calls.map(|call| syn::parse2::<syn::LitStr>(call[2].clone().into()).unwrap().value()).collect()
}
