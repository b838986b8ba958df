//! A key on the stack, whose lengths are constants.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use super::key::{HasKey, Key};
use super::store::Store;
use crate::attribute::pool::FieldList;
use crate::table::rows::{Form, Signature};
use crate::{NodeId, Type};

/// What the compiler may know of a constructor's row.
///
/// Where one copy of a constructor serves one signature, that is named here. Its type rules and `check`
/// functions are then compiled in. A copy that serves several has `()`, and reads the table.
pub trait Row {
    const SIGNATURE: Option<&'static Signature>;
}

impl Row for () {
    const SIGNATURE: Option<&'static Signature> = None;
}

/// For a row with `N` operands, `RESULTS` results and the fields `L`. `TYPES` adds the given ones to `N`.
pub(super) struct Fixed<const N: usize, const TYPES: usize, const RESULTS: usize, L, R> {
    opcode: u16,
    signature: &'static Signature,
    words: [NodeId; N],
    types: [Type; TYPES],
    swapped: bool,
    row: PhantomData<(L, R)>,
}

impl<const N: usize, const TYPES: usize, const RESULTS: usize, L, R: Row>
    Fixed<N, TYPES, RESULTS, L, R>
{
    /// `None` unless every id and given type is live.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(store: &Store, opcode: u16, mut words: [NodeId; N], given: &[Type]) -> Option<Self> {
        let mut types = [Type::VOID; TYPES];
        let signature = match R::SIGNATURE {
            Some(signature) => signature,
            None => store.row(opcode),
        };
        let swapped = fill(store, signature, &mut words, &mut types, given)?;
        Some(Fixed { opcode, signature, words, types, swapped, row: PhantomData })
    }
}

/// Fills in `types`, puts commutative operands in order, and says whether they traded places.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill(
    store: &Store,
    signature: &Signature,
    words: &mut [NodeId],
    types: &mut [Type],
    given: &[Type],
) -> Option<bool> {
    types[words.len()..].copy_from_slice(given);
    if !store.gather(words, types) || !given.iter().all(|&ty| store.is_current(ty)) {
        return None;
    }
    let (a, b) = match (words.len(), signature.commutative) {
        (2, Some(_)) => (0, 1),
        (3.., Some((a, b))) => (a.into(), b.into()),
        _ => return Some(false),
    };
    // The two have one type unless that is `any`, or the request is wrong.
    let (first, second) = ((words[a], types[a]), (words[b], types[b]));
    let swapped = first.0 > second.0;
    ((words[a], types[a]), (words[b], types[b])) =
        select_unpredictable(swapped, (second, first), (first, second));
    Some(swapped)
}

impl<const N: usize, const TYPES: usize, const RESULTS: usize, L: FieldList, R: Row> HasKey
    for Fixed<N, TYPES, RESULTS, L, R>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&self) -> Key<'_> {
        let Fixed { opcode, signature, ref words, ref types, swapped, .. } = *self;
        let inline = RESULTS == 1 && N + usize::from(L::LEN > 0) <= 3;
        let form = Form { fixed: true, several: RESULTS > 1, inline };
        let signature = if let Some(known) = R::SIGNATURE { known } else { signature };
        Key { opcode, signature, words, len: N, types, form, swapped }
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        Fixed { ..*self }
    }
}
