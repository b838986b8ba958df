//! The Rust types that an attribute can be written with, through all that is generated for them.

use std::borrow::Cow;
use std::sync::Arc;

use node_catalog::{Attribute, Lane, Type, Value};

use crate::Outcome;

#[derive(Clone, Debug, Attribute)]
pub struct Grid<T, const N: usize = 2>([T; N])
where
    T: Copy;

#[derive(Clone, Debug, Attribute)]
pub struct Unit;

#[derive(Clone, Debug, Attribute)]
pub enum Never {}

#[derive(Clone, Debug, Attribute)]
pub enum Tree {
    Leaf(&'static str),
    Fork(Vec<Tree>),
    Dead(Never),
}

/// Not the runtime's, and not `Copy`.
mod own {
    #[derive(Clone, Debug, node_catalog::Attribute)]
    pub struct Type(pub String);
}

macro_rules! spellings {
    ($($name:ident $constructor:ident ($($ty:tt)*): $one:expr, $other:expr;)*) => {
        node_catalog::catalog! {
            emit graph, node;
            op Const { value: Value } [constant];
            $(op $name { field: $($ty)* } -> i32 = { let _ = field; 1 };)*
        }

        node_catalog::rules! {
            Rebuild for self;
            $(#[unchecked] rule $constructor: $name { field } if false => $name { field };)*
        }

        #[test]
        fn each_is_keyed_by_its_content_on_every_route() -> Outcome {
            let mut g = Graph::new();
            $(
                let (one, other) = (g.ins().$constructor($one)?, g.ins().$constructor($other)?);
                assert!(one != other && one == g.ins().$constructor($one)?, stringify!($name));
                assert_eq!(Node::from_graph(&g, one).build(&mut g)?, one);
                let parts = g.parts(other).ok_or("no parts")?;
                assert_eq!(g.build_parts(&parts)?, other);
                assert_eq!(g.eval(one, &[])?, Value::from(1));
            )*
            assert_eq!(Rebuild.names().count(), g.len() / 2);
            Ok(())
        }
    };
}

spellings! {
    Owned owned (String): "a", String::from("b");
    Borrowed borrowed (String): &String::from("a"), "b";
    Boxed boxed (Box<str>): "a", "b";
    Counted counted (Arc<str>): "a", Arc::<str>::from("b");
    Lazy lazy (Cow<'static, str>): Cow::Borrowed("a"), Cow::Borrowed("b");
    Bare bare (str): "a", "b";
    Elided elided (&str): "a", &*String::from("b");
    Forever forever (&'static str): "a", "b";
    MaybeText maybe_text (Option<String>): None, Some("");
    MaybeFull maybe_full (std::option::Option<std::string::String>): None, Some("");
    MaybeForever maybe_forever (Option<&'static str>): None, Some("");
    MaybeElided maybe_elided (Option<&str>): None, Some("");
    MaybeNumber maybe_number (Option<u8>): None, Some(0);
    MaybeList maybe_list (Option<Vec<u8>>): None, Some(vec![]);
    MaybeOwn maybe_own (Option<Unit>): None, Some(Unit);
    List list (Vec<u16>): [1, 2], vec![1];
    Slice slice ([u16]): &[1, 2][..], [];
    SliceRef slice_ref (&'static [u16]): &[1, 2], [2, 1];
    BoxedSlice boxed_slice (Box<[i8]>): [1], [2];
    Names names ([&str]): ["a"], ["b"];
    Texts texts (Vec<String>): ["a".to_owned()], Vec::new();
    Array array ([f32; 2]): [0.0, f32::NAN], [-0.0, f32::NAN];
    Tuple tuple ((u8, String)): (1, "a".into()), (2, "a".into());
    Five five ((u8, i8, bool, char, f32)): (1, 2, true, 'a', 0.0), (1, 2, true, 'a', -0.0);
    Nested nested (Vec<Vec<(char, Lane)>>): [vec![('a', Lane::I8)]], [vec![]];
    Huge huge (i128): i128::MIN, 0;
    Index index (usize): 1, 2;
    Builtin builtin (Type): Type::I8, Type::U8;
    Types types (Vec<Type>): [Type::I8], [];
    OwnType own_type (own::Type): own::Type("a".into()), own::Type("b".into());
    Generic generic (Grid<f64>): Grid([0.0, 1.0]), &Grid([-0.0, 1.0]);
    Recursive recursive (Tree): Tree::Fork(vec![Tree::Leaf("a")]), Tree::Leaf("a");
}

mod marked {
    fn longer(stored: &str, requested: &str) -> String {
        if requested.len() > stored.len() { requested } else { stored }.into()
    }

    node_catalog::catalog! {
        op Marked {
            #[merge(max)] most: f32,
            #[merge(or)] any: bool,
            #[merge(keep)] first: String,
            #[merge(with = u8::min)] least: u8,
            #[merge(with = |a: &String, b: &String| longer(a, b))] longest: String,
            #[unique_if(u8::is_power_of_two)] order: u8,
            #[opaque] #[merge(min)] limit: std::time::Duration,
        } -> i32;
    }
}

#[test]
fn markers_take_paths_and_closures() -> Outcome {
    use std::time::Duration;
    let mut g = marked::Graph::new();
    let node = g.ins().marked(1.0, false, "a", 3, "x", 0, Duration::MAX)?;
    assert_eq!(g.ins().marked(2.0, true, "b", 4, "yy", 0, Duration::ZERO)?, node);
    let marked::View::Marked { most, any, first, least, longest, limit, .. } = g.view(node);
    assert_eq!(
        (most, any, &**first, least, &**longest, *limit),
        (2.0, true, "a", 3, "yy", Duration::ZERO)
    );

    let mut unique = || g.ins().marked(1.0, false, "a", 3, "x", 2, Duration::MAX);
    assert_ne!(unique()?, unique()?);
    Ok(())
}

mod defaults {
    node_catalog::catalog! {
        op Named {
            owned: String = "a",
            boxed: Box<str> = r"b",
            fixed: &'static str = "c",
            list: [&'static str; 1] = ["d"],
        } -> i32;
    }
}

#[test]
fn a_string_literal_is_a_default_for_any_kind_of_string() -> Outcome {
    let mut g = defaults::Graph::new();
    assert_eq!(g.build(defaults::Opcode::Named, &[])?, g.ins().named("a", "b", "c", ["d"])?);
    Ok(())
}
