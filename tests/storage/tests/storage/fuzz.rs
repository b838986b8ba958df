//! Damaged input gives an error or a valid graph, and never a panic.
//!
//! `FUZZ_ROUNDS=1000000 cargo test -p test-storage fuzz` runs for longer.

use fastrand::Rng;
use node_catalog::{Catalog, Graph, random::Generator, shader, storage::Stored};
use test_tables::forms;

use crate::samples::{FORMS, LISTS, Opened, lists, rich, round_trips, store};

fn rounds() -> u64 {
    std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap())
}

/// Deletes, repeats, swaps or overwrites a few items.
fn mutate<T: Clone>(rng: &mut Rng, items: &mut Vec<T>, odd: &[T]) {
    for _ in 0..rng.usize(1..=2) {
        if items.is_empty() {
            return;
        }
        let [a, b] = [(); 2].map(|()| rng.usize(..items.len()));
        match rng.u8(..12) {
            0 => items.truncate(a),
            1 | 2 => drop(items.remove(a)),
            3 | 4 => items.insert(a, items[b].clone()),
            5 | 6 => items.swap(a, b),
            7 | 8 => items[a] = items[b].clone(),
            _ => items[a] = odd[rng.usize(..odd.len())].clone(),
        }
    }
}

fn mutate_text(rng: &mut Rng, text: &str) -> String {
    let odd = "%|%0|%2|%7|%x|%4294967295|_|[|]|{|}|(|)|\"|\\|\\u{|:|: i32|: %3|->|,|=|\n|\r|\t|//|-|é|語|\u{301}|\
        \u{0}|\u{feff}|\u{202e}|0|-1|1e999|0x|nan(|None|Some(|type|void|i8x65536|f32x4xN|roots|version|null";
    let mut pieces: Vec<_> = match rng.u8(..4) {
        0 => text.split_inclusive('\n').collect(),
        1 => text.split_inclusive(|_| true).collect(),
        _ => text.split_inclusive([' ', ',', '\n']).flat_map(split_last_character).collect(),
    };
    // Renaming a result mostly keeps the syntax, and so reaches the graph.
    let names: Vec<_> = (0..pieces.len()).filter(|&at| pieces[at].starts_with('%')).collect();
    match [(); 2].map(|()| rng.choice(&names)) {
        [Some(&a), Some(&b)] if rng.bool() => pieces[a] = pieces[b],
        _ => mutate(rng, &mut pieces, &odd.split('|').collect::<Vec<_>>()),
    }
    pieces.concat()
}

fn split_last_character(piece: &str) -> [&str; 2] {
    piece.split_at(piece.floor_char_boundary(piece.len() - 1)).into()
}

/// Runs `attempt` on many damaged copies of a few texts. It says whether the copy was accepted.
fn fuzz<O: Catalog>(more: &[&str], attempt: impl Fn(&mut Rng, &str) -> bool) {
    let random = (0..8).map(|seed| {
        let (graph, roots) = Generator::<O>::new(seed).graph(8);
        graph.to_text(&roots).unwrap()
    });
    let texts: Vec<_> = random.chain(more.iter().map(|&text| text.into())).collect();
    let accepted = (0..rounds()).filter(|&round| {
        let mut rng = Rng::with_seed(round);
        let text = &texts[rng.usize(..texts.len())];
        attempt(&mut rng, text)
    });
    assert!((1..rounds() as usize).contains(&accepted.count()));
}

fn damaged_text<O: Catalog>(rng: &mut Rng, text: &str) -> bool {
    let parsed = Graph::<O>::from_text(&mutate_text(rng, text));
    match &parsed {
        Ok(parsed) => round_trips(&parsed.graph, &parsed.roots),
        Err(error) => {
            assert!(error.to_string().contains(&format!(":{}:", error.line())), "{error}")
        }
    }
    parsed.is_ok()
}

fn damaged_binary<O: Catalog>(rng: &mut Rng, text: &str) -> bool {
    let mut opened = Opened::new(&store::<O>(text));
    let odd = [0, 1, 2, 3, 5, 7, 8, 9, 10, 11, 12, 13, 14, 1 << 31, u32::MAX - 1, u32::MAX];
    match rng.u8(..8) {
        0 => mutate(rng, &mut opened.bytes, &[0, 2, 0x80, 0xff]),
        1 => mutate(rng, &mut opened.names, &["".into(), "type".into(), "u128x65536".into()]),
        _ => mutate(rng, &mut opened.words, &odd),
    }
    loads::<O>(&opened.sealed())
}

fn damaged_json<O: Catalog>(rng: &mut Rng, text: &str) -> bool {
    let json = serde_json::to_string_pretty(&store::<O>(text)).unwrap();
    serde_json::from_str(&mutate_text(rng, &json)).is_ok_and(|stored| loads::<O>(&stored))
}

fn loads<O: Catalog>(stored: &Stored) -> bool {
    // Damaged data may be converted without being loaded.
    let has_json = serde_json::to_string(stored).is_ok();
    let loaded = stored.load::<O>().map(|(graph, roots)| round_trips(&graph, &roots));
    assert!(has_json || loaded.is_err());
    loaded.is_ok()
}

#[test]
fn the_text_parser() {
    fuzz::<forms::Opcode>(&[FORMS; 4], damaged_text::<forms::Opcode>);
    fuzz::<shader::Opcode>(&[], damaged_text::<shader::Opcode>);
    fuzz::<rich::Opcode>(&[], damaged_text::<rich::Opcode>);
    fuzz::<lists::Opcode>(&[LISTS], damaged_text::<lists::Opcode>);
}

#[test]
fn the_binary_loader() {
    fuzz::<forms::Opcode>(&[FORMS; 4], damaged_binary::<forms::Opcode>);
    fuzz::<shader::Opcode>(&[], damaged_binary::<shader::Opcode>);
    fuzz::<rich::Opcode>(&[], damaged_binary::<rich::Opcode>);
    fuzz::<lists::Opcode>(&[LISTS], damaged_binary::<lists::Opcode>);
}

#[test]
fn the_json_loader() {
    fuzz::<forms::Opcode>(&[FORMS], damaged_json::<forms::Opcode>);
    fuzz::<lists::Opcode>(&[LISTS], damaged_json::<lists::Opcode>);
}
