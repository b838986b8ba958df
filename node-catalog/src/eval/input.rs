//! How a kernel reads each form of operand from the evaluator's memory.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit};

use super::program::{Frame, Slot};
use crate::LaneType;

/// A lane in the evaluator's memory, where it has the machine's byte order.
pub trait Element: LaneType + NoUninit + CheckedBitPattern {
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
}

macro_rules! elements {
    ($($ty:ident)*) => {$(
        impl Element for $ty {
            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(*bytes.first_chunk().expect("a whole lane"))
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                *bytes.first_chunk_mut().expect("a whole lane") = self.to_ne_bytes();
            }
        }
    )*};
}

elements!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64);

impl Element for bool {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

/// One of a row's operands, or a nest of pairs of them.
pub trait Input: 'static {
    /// Its part in one step.
    type Block<'a>;
    /// What a lane-wise meaning sees.
    type Lane<'a>;
    /// What a `whole` meaning sees.
    type Whole<'a>;

    /// `None` only for a faulty program. A panic would cost every kernel a stack frame.
    fn block<'a>(frame: Frame<'a>, position: usize, lanes: usize) -> Option<Self::Block<'a>>;
    fn lane<'a>(block: &Self::Block<'a>, lane: usize) -> Self::Lane<'a>;
    fn whole<'a>(frame: Frame<'a>, position: usize) -> Self::Whole<'a>;
}

/// An operand that is exactly one value.
pub trait Single: 'static {
    type Element: Element;
    type Whole<'a>;

    fn whole(memory: &[u8], slot: Slot) -> Self::Whole<'_>;
}

/// An operand that the row types as a scalar.
#[derive(Debug)]
pub struct Scalar<T>(PhantomData<T>);

/// An operand that may be a vector.
#[derive(Debug)]
pub struct Lanes<T>(PhantomData<T>);

/// An optional operand.
#[derive(Debug)]
pub struct Maybe<S>(PhantomData<S>);

/// A variadic operand.
#[derive(Debug)]
pub struct Many<S>(PhantomData<S>);

/// An operand that the meaning does not name.
pub type Unseen = ();

impl<T: Element> Single for Scalar<T> {
    type Element = T;
    type Whole<'a> = T;

    #[inline]
    fn whole(memory: &[u8], slot: Slot) -> T {
        T::load(&memory[slot.offset as usize..])
    }
}

impl<T: Element> Single for Lanes<T> {
    type Element = T;
    type Whole<'a> = &'a [T];

    #[inline]
    fn whole(memory: &[u8], slot: Slot) -> &[T] {
        bytemuck::checked::cast_slice(
            &memory[slot.offset as usize..][..slot.lanes as usize * size_of::<T>()],
        )
    }
}

impl<T: Element> Input for Scalar<T> {
    type Block<'a> = T;
    type Lane<'a> = T;
    type Whole<'a> = T;

    #[inline(always)]
    fn block(frame: Frame<'_>, position: usize, _: usize) -> Option<T> {
        Lanes::<T>::block(frame, position, 1).map(T::load)
    }

    #[inline(always)]
    fn lane<'a>(block: &Self::Block<'a>, _: usize) -> Self::Lane<'a> {
        *block
    }

    #[inline]
    fn whole(frame: Frame<'_>, position: usize) -> T {
        T::load(&frame.memory[frame.offset(position)..])
    }
}

impl<T: Element> Input for Lanes<T> {
    type Block<'a> = &'a [u8];
    type Lane<'a> = T;
    type Whole<'a> = &'a [T];

    #[inline(always)]
    fn block(frame: Frame<'_>, position: usize, lanes: usize) -> Option<&[u8]> {
        let (bytes, offset) = match frame.carried {
            Some((carried, bytes)) if carried == position => (bytes, 0),
            _ => (frame.memory, frame.offset(position)),
        };
        bytes.get(offset..offset + lanes * size_of::<T>())
    }

    #[inline(always)]
    fn lane<'a>(block: &Self::Block<'a>, lane: usize) -> Self::Lane<'a> {
        T::load(&block[lane * size_of::<T>()..])
    }

    #[inline]
    fn whole(frame: Frame<'_>, position: usize) -> &[T] {
        <Self as Single>::whole(frame.memory, frame.slots(position)[0])
    }
}

/// The values of a variadic operand, as a meaning sees them.
#[derive(Clone, Debug)]
pub struct Each<'a, T> {
    memory: &'a [u8],
    slots: &'a [Slot],
    lane: u32,
    left: Range<usize>,
    read: fn(&'a [u8], Slot, u32) -> T,
}

impl<T> Iterator for Each<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.left.next().map(|index| (self.read)(self.memory, self.slots[index], self.lane))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T> ExactSizeIterator for Each<'_, T> {}

impl<S: Single> Input for Many<S> {
    type Block<'a> = Each<'a, S::Element>;
    type Lane<'a> = Each<'a, S::Element>;
    type Whole<'a> = Each<'a, S::Whole<'a>>;

    #[inline]
    fn block(frame: Frame<'_>, position: usize, _: usize) -> Option<Self::Block<'_>> {
        let (memory, slots) = (frame.memory, frame.slots(position));
        let read =
            |memory: &[u8], slot: Slot, lane| S::Element::load(&memory[slot.at(lane) as usize..]);
        Some(Each { memory, slots, lane: frame.step.start, left: 0..slots.len(), read })
    }

    #[inline]
    fn lane<'a>(block: &Self::Block<'a>, lane: usize) -> Self::Lane<'a> {
        Each { lane: block.lane + lane as u32, ..block.clone() }
    }

    #[inline]
    fn whole(frame: Frame<'_>, position: usize) -> Self::Whole<'_> {
        let (memory, slots) = (frame.memory, frame.slots(position));
        Each {
            memory,
            slots,
            lane: 0,
            left: 0..slots.len(),
            read: |memory, slot, _| S::whole(memory, slot),
        }
    }
}

impl<S: Single> Input for Maybe<S> {
    type Block<'a> = Each<'a, S::Element>;
    type Lane<'a> = Option<S::Element>;
    type Whole<'a> = Option<S::Whole<'a>>;

    #[inline]
    fn block(frame: Frame<'_>, position: usize, lanes: usize) -> Option<Self::Block<'_>> {
        Many::<S>::block(frame, position, lanes)
    }

    #[inline]
    fn lane<'a>(block: &Self::Block<'a>, lane: usize) -> Self::Lane<'a> {
        Many::<S>::lane(block, lane).next()
    }

    #[inline]
    fn whole(frame: Frame<'_>, position: usize) -> Self::Whole<'_> {
        Many::<S>::whole(frame, position).next()
    }
}

impl Input for () {
    type Block<'a> = ();
    type Lane<'a> = ();
    type Whole<'a> = ();

    #[inline(always)]
    fn block(_: Frame<'_>, _: usize, _: usize) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn lane<'a>((): &Self::Block<'a>, _: usize) -> Self::Lane<'a> {}

    #[inline(always)]
    fn whole(_: Frame<'_>, _: usize) {}
}

impl<First: Input, Rest: Input> Input for (First, Rest) {
    type Block<'a> = (First::Block<'a>, Rest::Block<'a>);
    type Lane<'a> = (First::Lane<'a>, Rest::Lane<'a>);
    type Whole<'a> = (First::Whole<'a>, Rest::Whole<'a>);

    #[inline(always)]
    fn block(frame: Frame<'_>, position: usize, lanes: usize) -> Option<Self::Block<'_>> {
        Some((First::block(frame, position, lanes)?, Rest::block(frame, position + 1, lanes)?))
    }

    #[inline(always)]
    fn lane<'a>(block: &Self::Block<'a>, lane: usize) -> Self::Lane<'a> {
        (First::lane(&block.0, lane), Rest::lane(&block.1, lane))
    }

    #[inline(always)]
    fn whole(frame: Frame<'_>, position: usize) -> Self::Whole<'_> {
        (First::whole(frame, position), Rest::whole(frame, position + 1))
    }
}
