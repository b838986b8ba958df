//! The loops around a meaning's closure.
//!
//! Each is inlined into a kernel where the closure is a constant, so the optimiser sees one small
//! function. Unoptimised builds share one copy for each list of types instead.

use core::any::Any;
use core::borrow::Borrow;
use core::marker::PhantomData;

use super::carry::Carry;
use super::input::{Element, Input};
use super::program::{Flow, Frame, Program, Step};

/// `T`, unless the constant `CHECKED` failed to compile. See the macro's `meanings` module.
pub type After<const CHECKED: usize, T> = <[T; CHECKED] as IntoIterator>::Item;

/// A lane-wise meaning, with attributes `A`, inputs `I` and outcome `O`.
pub struct Lanewise<A: 'static, I: Input, O>(pub for<'a> fn(&'a A, I::Lane<'a>) -> O);

/// A `whole` meaning, whose result has lanes of `T`. It gives `None` for a trap.
pub struct Whole<A: 'static, I: Input, T>(
    pub for<'a> fn(&'a A, I::Whole<'a>, Output<'a, T>) -> Option<bool>,
);

/// A node's attributes, or `()` for a meaning that names none.
pub trait Attributes: 'static {
    fn of(frame: Frame<'_>) -> &Self;
}

impl Attributes for () {
    #[inline(always)]
    fn of(_: Frame<'_>) -> &() {
        &()
    }
}

impl<First: 'static, Rest: 'static> Attributes for (First, Rest) {
    #[inline(always)]
    fn of(frame: Frame<'_>) -> &Self {
        let attributes: &dyn Any = frame.call().attributes;
        attributes.downcast_ref().expect("a meaning has its row's attributes")
    }
}

/// What a lane-wise closure gives: a lane, or an `Option` of one if the op traps.
pub trait Outcome: 'static {
    type Element: Element;

    fn lane(self) -> Option<Self::Element>;
}

impl<T: Element> Outcome for T {
    type Element = T;

    #[inline(always)]
    fn lane(self) -> Option<T> {
        Some(self)
    }
}

impl<T: Element> Outcome for Option<T> {
    type Element = T;

    #[inline(always)]
    fn lane(self) -> Option<T> {
        self
    }
}

impl<A: Attributes, I: Input, O: Outcome> Lanewise<A, I, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<const LANES: usize>(
        self,
        memory: &mut [u8],
        steps: &[Step],
        program: &Program<'_>,
        carry: Carry,
        carried: Option<usize>,
    ) -> Flow {
        let [step, next, ..] = steps else { return Flow::DONE };
        let frame = Frame { memory, step, program, carried: carried.zip(Some(carry.bytes())) };
        let Some(block) = I::block(frame, 0, LANES) else { return Flow::wrong_length(step) };
        let attributes = A::of(frame);
        let mut results = [O::Element::default(); LANES];
        let mut lane = 0;
        while lane < LANES {
            match (self.0)(attributes, I::lane(&block, lane)).lane() {
                Some(result) => results[lane] = result,
                None => return Flow::trap(step),
            }
            lane += 1;
        }
        drop(block);
        let (out, results) = (step.out as usize, bytemuck::cast_slice(&results));
        let Some(place) = memory.get_mut(out..out + results.len()) else {
            return Flow::wrong_length(step);
        };
        place.copy_from_slice(results);
        next.run(memory, &steps[1..], program, if LANES > 1 { Carry::new(results) } else { carry })
    }
}

/// Where a `whole` meaning's result goes. Its methods say whether the number of lanes was right.
#[derive(Debug)]
pub struct Output<'a, T>(&'a mut [u8], PhantomData<T>);

impl<T: Element> Output<'_, T> {
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.len() / size_of::<T>()
    }

    #[inline]
    pub fn scalar(self, value: T) -> Option<bool> {
        self.lanes([value])
    }

    #[inline]
    pub fn lanes(self, values: impl IntoIterator<Item: Borrow<T>>) -> Option<bool> {
        let (mut values, mut written, len) = (values.into_iter(), 0, self.len());
        for (bytes, value) in self.0.chunks_exact_mut(size_of::<T>()).zip(&mut values) {
            Borrow::<T>::borrow(&value).store(bytes);
            written += 1;
        }
        Some(written == len && values.next().is_none())
    }
}

impl<A: Attributes, I: Input, T: Element> Whole<A, I, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(
        self,
        memory: &mut [u8],
        steps: &[Step],
        program: &Program<'_>,
        _: Carry,
        _: Option<usize>,
    ) -> Flow {
        let [step, next, ..] = steps else { return Flow::DONE };
        // A result lies after all of its operands.
        let (operands, result) = memory.split_at_mut(step.out as usize);
        let frame = Frame { memory: operands, step, program, carried: None };
        let output = Output(&mut result[..step.start as usize * size_of::<T>()], PhantomData);
        match (self.0)(A::of(frame), I::whole(frame, 0), output) {
            Some(true) => next.run(memory, &steps[1..], program, Carry::new(&[])),
            Some(false) => Flow::wrong_length(step),
            None => Flow::trap(step),
        }
    }
}
