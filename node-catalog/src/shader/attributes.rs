//! The attribute types of the shader table.

use crate::Attribute;

/// The memory that a pointer points into. The numbers are SPIR-V's.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
#[non_exhaustive]
pub enum StorageClass {
    /// Read-only handles, such as images and samplers.
    UniformConstant = 0,
    /// From the stage before.
    Input = 1,
    /// Uniform blocks.
    Uniform = 2,
    /// To the stage after.
    Output = 3,
    /// Shared within a workgroup.
    Workgroup = 4,
    /// Shared by all workgroups.
    CrossWorkgroup = 5,
    /// Global to one invocation.
    Private = 6,
    /// Local to one call.
    Function = 7,
    /// Any of `Function`, `Workgroup` and `CrossWorkgroup`.
    Generic = 8,
    /// Push constants.
    PushConstant = 9,
    /// Atomic counters.
    AtomicCounter = 10,
    /// The texels of an image.
    Image = 11,
    /// Storage buffers.
    StorageBuffer = 12,
    /// Buffers reached by address.
    PhysicalStorageBuffer = 5349,
}

/// How an image is addressed. The numbers are SPIR-V's.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
#[non_exhaustive]
pub enum Dimension {
    /// A row.
    One = 0,
    /// A plane.
    Two = 1,
    /// A volume.
    Three = 2,
    /// Six faces.
    Cube = 3,
    /// A plane, by coordinates that are not normalised.
    Rectangle = 4,
    /// A buffer of texels.
    Buffer = 5,
    /// An input attachment.
    SubpassData = 6,
}

/// All that makes an image type, apart from the type of its components.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub struct ImageShape {
    /// How it is addressed.
    pub dimension: Dimension,
    /// Whether it holds depths.
    #[attribute(default)]
    pub depth: bool,
    /// Whether it has layers.
    #[attribute(default)]
    pub arrayed: bool,
    /// Whether a texel has several samples.
    #[attribute(default)]
    pub multisampled: bool,
    /// Whether it is read through a sampler (SPIR-V's 1) or is a storage image (2).
    #[attribute(default = true)]
    pub sampled: bool,
    /// SPIR-V's number for the format of a texel, or 0 if that is unknown.
    #[attribute(default)]
    pub format: u32,
}

impl ImageShape {
    /// A sampled colour image of unknown format, with one layer and one sample.
    pub const fn new(dimension: Dimension) -> ImageShape {
        ImageShape {
            dimension,
            depth: false,
            arrayed: false,
            multisampled: false,
            sampled: true,
            format: 0,
        }
    }
}
