//! The rows of the memory catalog.

use super::checks;
use super::{Access, AtomicUpdate, Extension, HistogramUpdate, IndexSign, Indexing, Ordering};

crate::catalog! {
    extends crate::vector;
    emit opcodes, graph, visitor;

    /// The state of memory after all of these, which do not depend on each other.
    op TokenFactor (chains: memory*) -> memory;

    /// An access that describes itself: LLVM's `MemSDNode`. An address is an integer or has a
    /// declared type. A store truncates if its value is wider than `access.ty`.
    class MemAccess: Mem { access: Access } -> memory;

    // Each `Indexed` op also moves its address by an offset, and gives the address that results.

    /// A load or store of one whole value.
    class LSBase: MemAccess (address: any);
    /// Reads a value: LLVM's `LoadSDNode`.
    op PlainLoad: LSBase { extension: Extension = Extension::None } -> (value: given, chain: memory)
        [reads, check = checks::load];
    /// Writes a value: LLVM's `StoreSDNode`.
    op PlainStore: LSBase (value: any) [writes, check = checks::store];
    /// Reads a value and moves the address.
    op IndexedLoad: PlainLoad (offset: any) { mode: Indexing } -> (value: given, updated: any, chain: memory)
        [infer = checks::updated_address];
    /// Writes a value and moves the address.
    op IndexedStore: PlainStore (offset: any) { mode: Indexing } -> (updated: any, chain: memory)
        [infer = checks::updated_address];

    // An `expanding` load or `compressing` store has only its active lanes in memory, side by side.

    /// A vector-predicated load or store. A lane is active if it is in the mask and below `length`.
    class VPBaseLoadStore: MemAccess (address: any, mask: mask, length: i32);
    /// Reads the active lanes.
    op VPLoad: VPBaseLoadStore { extension: Extension = Extension::None, expanding: bool = false }
        -> (value: given vec, chain: memory) [reads, check = checks::load];
    /// Writes the active lanes.
    op VPStore: VPBaseLoadStore (value: vec) { compressing: bool = false } [writes, check = checks::store];
    /// Reads the active lanes, which are `stride` bytes apart.
    op VPStridedLoad: VPBaseLoadStore (stride: any) { extension: Extension = Extension::None, expanding: bool = false }
        -> (value: given vec, chain: memory) [reads, check = checks::load, check = checks::stride];
    /// Writes the active lanes, `stride` bytes apart.
    op VPStridedStore: VPBaseLoadStore (stride: any, value: vec) { compressing: bool = false }
        [writes, check = checks::store, check = checks::stride];
    /// Reads the active lanes and moves the address.
    op IndexedVPLoad: VPLoad (offset: any) { mode: Indexing } -> (value: given vec, updated: any, chain: memory)
        [infer = checks::updated_address];
    /// Writes the active lanes and moves the address.
    op IndexedVPStore: VPStore (offset: any) { mode: Indexing } -> (updated: any, chain: memory)
        [infer = checks::updated_address];
    /// Reads strided lanes and moves the address.
    op IndexedVPStridedLoad: VPStridedLoad (offset: any) { mode: Indexing }
        -> (value: given vec, updated: any, chain: memory) [infer = checks::updated_address];
    /// Writes strided lanes and moves the address.
    op IndexedVPStridedStore: VPStridedStore (offset: any) { mode: Indexing } -> (updated: any, chain: memory)
        [infer = checks::updated_address];

    /// A vector-predicated access whose lane `i` is at `base + indices[i] * scale`.
    class VPGatherScatter: MemAccess (base: any, indices: any, mask: mask, length: i32) { scale: u32, sign: IndexSign }
        [check = checks::indices];
    /// Reads the active lanes.
    op VPGather: VPGatherScatter -> (value: given vec, chain: memory) [reads, check = checks::exact];
    /// Writes the active lanes.
    op VPScatter: VPGatherScatter (value: vec) [writes, check = checks::exact];

    /// A load or store of the lanes in a mask.
    class MaskedLoadStore: MemAccess (address: any, mask: mask);
    /// Reads the lanes in the mask, and takes the others from `passthru`.
    op MaskedLoad: MaskedLoadStore (passthru: vec) { extension: Extension = Extension::None, expanding: bool = false }
        -> (value: vec, chain: memory) [reads, check = checks::load];
    /// Writes the lanes in the mask.
    op MaskedStore: MaskedLoadStore (value: vec) { compressing: bool = false } [writes, check = checks::store];
    /// Reads the lanes in the mask and moves the address.
    op IndexedMaskedLoad: MaskedLoad (offset: any) { mode: Indexing } -> (value: vec, updated: any, chain: memory)
        [infer = checks::value_and_updated_address];
    /// Writes the lanes in the mask and moves the address.
    op IndexedMaskedStore: MaskedStore (offset: any) { mode: Indexing } -> (updated: any, chain: memory)
        [infer = checks::updated_address];

    /// A masked access whose lane `i` is at `base + indices[i] * scale`.
    class MaskedGatherScatter: MemAccess (base: any, indices: any, mask: mask) { scale: u32, sign: IndexSign }
        [check = checks::indices];
    /// Reads the lanes in the mask, and takes the others from `passthru`.
    op MaskedGather: MaskedGatherScatter (passthru: vec) { extension: Extension = Extension::None }
        -> (value: vec, chain: memory) [reads, check = checks::load];
    /// Writes the lanes in the mask.
    op MaskedScatter: MaskedGatherScatter (value: vec) [writes, check = checks::store];
    /// Updates the integer at each address in the mask, once for each lane that selects it.
    op MaskedHistogram: MaskedGatherScatter (increment: any) { update: HistogramUpdate }
        [reads, writes, check = checks::histogram];

    /// An atomic access. Even a load counts as a write, since it orders other accesses and must not
    /// be dropped. The target numbers the scopes of synchronisation.
    class Atomic: MemAccess (address: any) { ordering: Ordering, scope: u8 = 0 } [reads, writes, unique];
    /// Reads a value.
    op AtomicLoad: Atomic { extension: Extension = Extension::None } -> (value: given, chain: memory)
        [check = checks::load, check = checks::load_ordering];
    /// Writes a value.
    op AtomicStore: Atomic (value: any) [!reads, check = checks::store, check = checks::store_ordering];
    /// Reads, modifies and writes in one step, and gives what was read.
    op AtomicRmw: Atomic (value: T) { update: AtomicUpdate } -> (old: T, chain: memory)
        [check = checks::store, check = checks::read_modify_write];
    /// Writes `value` if it reads `expected`. Otherwise it is a load with the ordering `failure`.
    op AtomicCmpSwap: Atomic (expected: T, value: T) { failure: Ordering } -> (old: T, success: bool, chain: memory)
        [check = checks::store, check = checks::compare_and_swap];

    /// A target's own access, by number.
    op MemIntrinsic: MemAccess (arguments: any*) { intrinsic: u32 } -> (values: given*, chain: memory)
        [reads, writes, check = checks::aligned];

    /// A copy of the floating-point environment to or from memory.
    class FPStateAccess: MemAccess (address: any) [writes, check = checks::addressed];
    /// Saves the environment.
    op GetFPEnv: FPStateAccess;
    /// Restores the environment.
    op SetFPEnv: FPStateAccess [reads];
}
