//! A step's result, handed to the next step in a vector register.
//!
//! Reading back a vector that was just stored takes some ten cycles, which is longer than most steps.
//! Rust's own calling convention passes vectors through memory, so kernels use the System V one.
//! Targets other than x86-64 carry nothing.

use super::program::{Flow, Program, Step};

/// Defines the type `Kernel`, and `kernel!`, which makes one from a `run` method. The types that it
/// names must be in scope.
macro_rules! convention {
    ($name:literal, $register:ty) => {
        type Register = $register;

        /// Runs the first of the steps on the memory, then the rest. The last is only there to end the run.
        pub type Kernel = extern $name fn(&mut [u8], &[Step], &Program<'_>, Carry) -> Flow;

        #[doc(hidden)]
        #[macro_export]
        macro_rules! __kernel {
            ($run:path, $meaning:expr, $carried:expr) => {{
                extern $name fn __run(
                    __memory: &mut [u8],
                    __steps: &[Step],
                    __program: &Program<'_>,
                    __carry: Carry,
                ) -> Flow {
                    $run($meaning, __memory, __steps, __program, __carry, $carried)
                }
                __run
            }};
        }
        pub use __kernel as kernel;
    };
}

cfg_select! {
    all(target_arch = "x86_64", target_feature = "sse2") => {
        convention!("sysv64-unwind", core::arch::x86_64::__m128i);
    }
    _ => {
        convention!("Rust", [u8; 0]);
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Carry(Register);

impl Carry {
    pub(super) const EXISTS: bool = size_of::<Register>() > 0;

    /// As many of `bytes` as fit, then zeros.
    #[inline(always)]
    pub(super) fn new(bytes: &[u8]) -> Carry {
        let mut padded = [0; size_of::<Register>()];
        let len = bytes.len().min(padded.len());
        padded[..len].copy_from_slice(&bytes[..len]);
        Carry(bytemuck::cast(padded))
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }
}
