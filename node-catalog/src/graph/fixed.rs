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
/// Rows with `check` functions name their signature, and so get a copy of the constructor in which
/// those are inlined and the names that they look up are resolved. Other rows share copies, as `()`.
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
        types[N..].copy_from_slice(given);
        if !store.gather(&words, &mut types) || !given.iter().all(|&ty| store.is_current(ty)) {
            return None;
        }
        let signature = R::SIGNATURE.unwrap_or_else(|| store.row(opcode));
        let mut swapped = false;
        match (N, signature.commutative) {
            (2, Some(_)) => swapped = order(&mut words, &mut types, 0, 1),
            (3.., Some((a, b))) => {
                // Indexing would keep the arrays in memory for all other rows too.
                let mut copy = (words, types);
                swapped = order(&mut copy.0, &mut copy.1, a.into(), b.into());
                (words, types) = copy;
            }
            _ => {}
        }
        Some(Fixed { opcode, signature, words, types, swapped, row: PhantomData })
    }
}

/// Puts two operands in order, and says whether they traded places.
#[inline(always)]
fn order(words: &mut [NodeId], types: &mut [Type], a: usize, b: usize) -> bool {
    // The two have one type unless that is `any`, or the request is wrong.
    let (first, second) = ((words[a], types[a]), (words[b], types[b]));
    let swapped = first.0 > second.0;
    ((words[a], types[a]), (words[b], types[b])) =
        select_unpredictable(swapped, (second, first), (first, second));
    swapped
}

impl<const N: usize, const TYPES: usize, const RESULTS: usize, L: FieldList, R: Row> HasKey
    for Fixed<N, TYPES, RESULTS, L, R>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&self) -> Key<'_> {
        let Fixed { opcode, signature, ref words, ref types, swapped, .. } = *self;
        let inline = RESULTS == 1 && N + usize::from(L::LEN > 0) <= 3;
        let form = Form { fixed: true, several: RESULTS > 1, inline };
        let signature = R::SIGNATURE.unwrap_or(signature);
        Key { opcode, signature, words, len: N, types, form, swapped }
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        Fixed { ..*self }
    }
}
