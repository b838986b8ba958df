//! The items of a [`Data::List`].

use alloc::{borrow::Cow, vec::Vec};
use core::fmt;
use core::hash::{Hash, Hasher};

use super::{Data, Numbers};

/// The items of a [`Data::List`]. Make one with `collect`, or from a `Vec<Data>`.
///
/// Numbers and `bool`s that come from a vector, a slice or an array take only the room of their bytes.
///
/// ```
/// use node_catalog::Data;
///
/// let Data::List(list) = Data::from([1u8, 2]) else { unreachable!() };
/// assert_eq!(list.iter().last().as_deref(), Some(&Data::Int(2)));
/// assert_eq!(list, (1..=2).map(Data::Int).collect());
/// ```
#[derive(Clone)]
pub struct List(pub(crate) Items);

/// Users cannot tell these apart, since a stored list may come back as either.
#[derive(Clone)]
pub(crate) enum Items {
    Any(Vec<Data>),
    Numbers(Numbers),
}

impl List {
    /// How many items there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Items::Any(items) => items.len(),
            Items::Numbers(numbers) => numbers.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each item, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, Data>> {
        (0..self.len()).map(|position| match &self.0 {
            Items::Any(items) => Cow::Borrowed(&items[position]),
            Items::Numbers(numbers) => Cow::Owned(numbers.at(position)),
        })
    }
}

impl From<Vec<Data>> for List {
    fn from(items: Vec<Data>) -> List {
        List(Items::Any(items))
    }
}

impl FromIterator<Data> for List {
    fn from_iter<I: IntoIterator<Item = Data>>(items: I) -> List {
        Vec::from_iter(items).into()
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl Eq for List {}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|item| item.hash(state));
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
