//! Whatever the input, a macro neither panics nor hangs, and what it writes is Rust.

use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

use super::*;
use crate::{catalog, derive, for_each, rules};

/// Deletes, swaps or repeats tokens, at some depth.
fn mutated(tokens: &TokenStream, rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    if tokens.is_empty() {
        return quote!();
    }
    let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
    let groups: Vec<usize> =
        (0..tokens.len()).filter(|&at| matches!(tokens[at], TokenTree::Group(_))).collect();
    match (rng.u8(..8), rng.choice(groups).map(|at| (at, tokens[at].clone()))) {
        (0..3, Some((at, TokenTree::Group(group)))) => {
            tokens[at] = Group::new(group.delimiter(), mutated(&group.stream(), rng)).into();
        }
        (3, _) => drop(tokens.drain(at..tokens.len().min(at + rng.usize(1..4)))),
        (4, _) => tokens.swap(at, other),
        (5, _) => tokens.insert(at, tokens[at].clone()),
        (6, _) => {
            let run = tokens[other..tokens.len().min(other + 12)].to_vec();
            tokens.splice(at..at, run);
        }
        // A name in the place of a name mostly parses, and so reaches the later stages.
        _ => {
            let names: Vec<usize> =
                (0..tokens.len()).filter(|&at| matches!(tokens[at], TokenTree::Ident(_))).collect();
            if let Some((&to, &from)) = rng.choice(&names).zip(rng.choice(&names)) {
                tokens[to] = tokens[from].clone();
            }
        }
    }
    tokens.into_iter().collect()
}

fn survives(valid: &str, trials: u64, expand: impl Fn(&TokenStream) -> TokenStream) {
    let valid = lex(valid);
    assert_eq!(messages(&expand(&valid)), [""; 0]);
    let mut refused = 0;
    for seed in 0..trials {
        let mut rng = Rng::with_seed(seed);
        let input = (0..=seed % 3).fold(valid.clone(), |input, _| mutated(&input, &mut rng));
        let output = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(&input)));
        let output = output.unwrap_or_else(|_| panic!("seed {seed}: {input}"));
        refused += u64::from(!messages(&output).is_empty());
        if let Err(error) = syn::parse2::<syn::File>(output) {
            panic!(
                "seed {seed}: {error} at {:?} in the output for {input}",
                error.span().source_text()
            );
        }
    }
    assert!(refused > trials / 4, "only {refused} inputs were wrong");
}

#[test]
fn tables() {
    survives(TABLE, 100, |input| call(catalog::expand, None, input));
}

/// Without the graph's code there is time for many more, and for reading each one's export back.
#[test]
fn tables_of_opcodes() {
    survives(&TABLE.replace("graph, node, visitor", "opcodes"), 500, |input| {
        let output = call(catalog::expand, None, input);
        let rows = exported_by(&output).expect("even a table with mistakes exports its rows");
        let extension = call(catalog::expand, Some(&rows), &quote!(extends base; emit opcodes;));
        assert_eq!(messages(&extension), [""; 0], "a mistake is echoed in another table");
        output
    });
}

#[test]
fn extensions() {
    let base = exported(&TABLE.replace("graph, node, visitor", "opcodes"));
    survives(EXTENSION, 200, |input| call(catalog::expand, Some(&base), input));
}

#[test]
fn rule_sets() {
    let base = exported(TABLE);
    survives(RULES, 500, |input| call(rules::expand, Some(&base), input));
}

#[test]
fn rule_sets_on_tables_with_mistakes() {
    let (table, rules) = (lex(TABLE), lex(RULES));
    for seed in 0..60 {
        let table = mutated(&table, &mut Rng::with_seed(seed));
        let base = exported_by(&call(catalog::expand, None, &table));
        let output = call(rules::expand, base.as_deref(), &rules);
        assert!(syn::parse2::<syn::File>(output).is_ok(), "seed {seed}: {table}");
    }
}

#[test]
fn requests_for_rows() {
    let base = exported(TABLE);
    survives("opcodes other::table: Binary, my::callback", 200, |input| {
        call(for_each::expand, Some(&base), input)
    });
}

#[test]
fn derived_types() {
    survives(DERIVED, 500, |input| derive::expand(input.clone()));
}

#[test]
fn conditional_rows() {
    let rows = "#[cfg(a)] extends b; #[cfg(not(c))] #[cfg(d)] lanes I { I = i32 } op A; #[cfg(e)] op B<I>: A;";
    survives(rows, 300, |input| {
        let first = call(catalog::expand, None, input);
        let Ok(item) = syn::parse2::<syn::ItemEnum>(first.clone()) else { return first };
        let again: syn::ItemMacro =
            syn::parse2(invocation::resume_configured(quote!(#item))).unwrap();
        let rows = again.mac.tokens.into_iter().skip(1).collect();
        call(catalog::expand, Some("emit opcodes;\n"), &rows)
    });
}
