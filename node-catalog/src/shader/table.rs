//! The rows of the shader catalog.

use alloc::string::String;

use super::checks;
use super::{ImageShape, StorageClass};

crate::catalog! {
    // Types

    /// No value.
    type Void;

    /// A type with no parts.
    class Scalar;
    /// True or false.
    type Bool: Scalar;
    /// A scalar of `width` bits.
    class Number: Scalar { width: u32 } [check = checks::width];
    /// An integer of 8, 16, 32 or 64 bits.
    type Integer: Number { signed: bool };
    /// A float of 16, 32 or 64 bits.
    type Float: Number;

    /// A pointer. A type may contain itself only through one of these.
    type Pointer (pointee: type) { storage: StorageClass } [cyclic, check = checks::pointee];
    /// A pointer whose pointee does not exist yet. See `ShaderTypes::resolve_forward_pointer`.
    type ForwardPointer { storage: StorageClass } [unique];

    /// A type with parts.
    class Composite;

    /// A type whose parts each have their own type.
    class Record: Composite [check = checks::members];
    /// A struct. No two are one type, whatever their members.
    type Struct: Record (members: type*) { name: String = String::new() } [unique];
    /// The two results of an instruction such as `OpIAddCarry`. It is never a user's struct.
    type ResultStruct: Record (first: type, second: type);

    /// A type whose parts all have the type `element`.
    class Sequence: Composite (element: type) [check = checks::element];
    /// At least two scalars.
    type Vector: Sequence { count: u32 } [check = checks::count];
    /// At least two columns, each a vector of floats.
    type Matrix: Sequence { count: u32 } [check = checks::count];
    /// A matrix of numbers that the invocations in a scope hold together. The operands are constants.
    type CooperativeMatrix: Sequence (scope: Integer, rows: Integer, columns: Integer)
        [check = checks::constant_operands];
    /// An array whose length is a constant. A stride of 0 means that it has no explicit layout.
    type Array: Sequence (length: Integer) { stride: u32 = 0 }
        [check = checks::constant_operands, check = checks::length];
    /// An array whose length is known only when the shader runs.
    type RuntimeArray: Sequence [unique];

    /// A function's signature.
    type Function (result: type, parameters: type*) [check = checks::signature];
    /// An image, whose components are numbers or void.
    type Image (component: type) { shape: ImageShape } [check = checks::image];
    /// A sampler.
    type Sampler;
    /// An image with its sampler.
    type SampledImage (image: type) [check = checks::sampled_image];

    // Constants

    /// A value that is fixed before the shader runs.
    class Constant;
    /// A scalar, by its bits. Those above the type's width are clear.
    op ScalarConstant: Constant { bits: u64 } -> given Scalar [check = checks::bits];
    /// A vector, matrix or array of constants. A cooperative matrix has one, for every element.
    op CompositeConstant: Constant (constituents: any*) -> given Sequence [check = checks::constituents];
    /// A struct of constants.
    op StructConstant: Constant (constituents: any*) -> given Record [check = checks::constituents];

    /// A constant that the application may set. Each needs its own `SpecId`, so none is shared.
    class SpecConstant: Constant [unique];
    /// A scalar, with the bits of its default.
    op SpecScalar: SpecConstant { bits: u64 } -> given Scalar [check = checks::bits];
    /// Any composite, whose constituents may be specialisation constants.
    op SpecComposite: SpecConstant (constituents: any*) -> given Composite [check = checks::constituents];
}
