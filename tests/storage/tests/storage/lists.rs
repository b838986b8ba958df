//! Lists of numbers, which `Data` keeps as bytes.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use node_catalog::attribute::{DataError, Schema, Scope};
use node_catalog::{Attribute, Data, storage::Stored};

use crate::samples::{LISTS, LISTS_POSTCARD, Opened, lists, round_trips, store, text_of};
use lists::{Graph, Node, Opcode};

fn by_hand<T: Attribute>(items: &[T]) -> Data {
    Data::List(items.iter().map(T::to_data).collect())
}

#[test]
fn the_permanent_file_loads_and_is_what_is_written() {
    assert_eq!(text_of::<Opcode>(&postcard::from_bytes(LISTS_POSTCARD).unwrap()), LISTS);
    assert_eq!(postcard::to_allocvec(&store::<Opcode>(LISTS)).unwrap(), LISTS_POSTCARD);
    round_trips(&Graph::from_text(LISTS).unwrap().graph, &[]);
}

#[test]
fn json_gives_back_the_same_stored_graph() {
    let stored = store::<Opcode>("Signed {longs: [-1, 300]}\nBlob {bytes: [1, 200]}");
    let json = serde_json::to_string(&stored).unwrap();
    assert!(json.contains(r#"{"longs":[-1,300]}"#), "{json}");
    assert_eq!(serde_json::from_str::<Stored>(&json).unwrap(), stored);
}

#[test]
fn both_forms_are_equal_hash_alike_and_serve_for_each_other() {
    fn check<T: Attribute>(items: &[T]) {
        let (packed, plain, state) =
            (Data::from(items.to_vec()), by_hand(items), RandomState::new());
        assert_eq!([&packed, &plain], [&plain, &packed]);
        assert_ne!(packed, by_hand(&items[1..]));
        assert_eq!(state.hash_one(&packed), state.hash_one(&plain));
        assert_eq!(packed.to_string(), plain.to_string());
        for data in [packed, plain] {
            assert!(Vec::<T>::from_data(&data).unwrap().same(&items.to_vec(), Scope::Key));
        }
    }
    check(&[0u8, 255]);
    check(&[i16::MIN, -1, i16::MAX]);
    check(&[usize::MAX, 0]);
    check(&[i128::MIN, i128::MAX]);
    check(&[1, u128::MAX]);
    check(&[-0.0, f32::NAN]);
    check(&[0.1f64]);
    check(&[true, false]);
    assert_eq!(Data::from([1u8, 2]), Data::from([1i64, 2]));
    assert_ne!(Data::from([255u8]), Data::from([-1i8]));
    assert_ne!(Data::from([0u32]), Data::from([0f32]));
}

#[test]
fn another_width_is_read_if_every_number_fits() {
    let mut g = Graph::new();
    let blob = g.ins().blob([1, 2]).unwrap();
    let mut build = |data| g.build_with(Opcode::Blob, &[], &[("bytes", data)], &[]);
    assert_eq!(build(by_hand(&[1, 2])).unwrap(), blob);
    assert_eq!(build([1i64, 2].into()).unwrap(), blob);
    let error = build([1i64, 256].into()).unwrap_err();
    assert_eq!(error.to_string(), "Blob: `bytes`: expected u8, found 256");
}

#[test]
fn a_list_is_keyed_by_its_bits_however_it_is_passed() {
    let (mut g, state) = (Graph::new(), RandomState::new());
    for len in [1, 2, 3, 5, 17, 1000] {
        let mut floats = vec![f32::NAN; len];
        let first = g.ins().weights(&floats[..]).unwrap();
        assert_eq!(g.ins().weights(floats.clone()).unwrap(), first);
        let node = |floats: &[f32]| Node::<u8>::Weights { floats: floats.into() };
        assert_eq!(node(&floats), node(&floats));
        assert_eq!(state.hash_one(node(&floats)), state.hash_one(node(&floats)));
        for last in [0.0, -0.0] {
            floats[len - 1] = last;
            g.ins().weights(&floats[..]).unwrap();
        }
    }
    assert_eq!(g.len(), 18);
    g.verify().unwrap();
}

/// Takes its bytes one by one.
#[derive(Clone, Debug)]
pub struct Manual(Vec<u8>);

impl Attribute for Manual {
    fn hash_key<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }

    fn same(&self, other: &Self, _: Scope) -> bool {
        self.0 == other.0
    }

    fn to_data(&self) -> Data {
        by_hand(&self.0)
    }

    fn from_data(data: &Data) -> Result<Self, DataError> {
        // It would lose the bytes if a list could come in any other form.
        let Data::List(items) = data else { return Ok(Manual(Vec::new())) };
        items.iter().map(|item| u8::from_data(&item)).collect::<Result<_, _>>().map(Manual)
    }

    fn schema() -> Schema {
        Schema::List(u8::schema)
    }
}

mod manual {
    use super::Manual;

    node_catalog::catalog! {
        op Blob { bytes: Manual } -> i32;
        op Inside { many: Vec<Manual>, maybe: Option<Box<Manual>>, pair: (Manual, u8) } -> i32;
    }
}

#[test]
fn an_attribute_that_is_written_by_hand_gets_its_list_back() {
    let text = "Blob {bytes: [1, 2]}\nInside {many: [[], [3]], maybe: [4], pair: ([5], 6)}";
    let g = manual::Graph::from_text(text).unwrap().graph;
    assert_eq!(g.attribute::<Manual>(g.nodes().next().unwrap(), "bytes").unwrap().0, [1, 2]);
    round_trips(&g, &[]);
}

#[test]
fn the_form_changes_no_fingerprint_and_either_encoding_loads() {
    for len in [0, 3, 5000] {
        let bytes: Vec<_> = (0..len).map(|index| index as u8).collect();
        let (mut packed, mut plain) = (Graph::new(), manual::Graph::new());
        let (a, b) = (packed.ins().blob(&bytes).unwrap(), plain.ins().blob(Manual(bytes)).unwrap());
        assert_eq!(packed.fingerprint(a).unwrap(), plain.fingerprint(b).unwrap());
        let stored = Stored::new(&plain, &[]).unwrap();
        assert_eq!(text_of::<Opcode>(&stored), packed.to_text(&[]).unwrap());
    }
}

#[test]
fn a_damaged_list_is_refused() {
    let opened = Opened::new(&store::<Opcode>("Blob {bytes: [1, 2, 3, 4, 5, 6, 7]}"));
    let refusal = |opened: Opened| opened.sealed().load::<Opcode>().unwrap_err().to_string();
    for len in [8, u32::MAX] {
        let mut long = opened.clone();
        *long.words.iter_mut().find(|word| **word == 7).unwrap() = len;
        assert_eq!(refusal(long), "stored node 0: the data is damaged: its bytes end early");
    }
    for ty in ["memory", "u8x7"] {
        let mut other = opened.clone();
        *other.names.iter_mut().find(|name| *name == "u8").unwrap() = ty.into();
        assert!(refusal(other).ends_with(&format!("{ty} is not a kind of number")));
    }
}
