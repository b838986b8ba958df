//! The compiler's nodes and rules: all of `vector`'s, and its own.

node_catalog::catalog! {
    extends node_catalog::vector;
    emit opcodes, graph, visitor;

    /// The point that is `t` of the way from `from` to `to`.
    op LerpV<Float>: Vector (from: vec, to: vec, t: vec) -> vec = from + (to - from) * t;

    /// `first` in the loop's first turn, then what `next` was in the turn before. To the evaluator,
    /// which runs one turn, it is an input.
    op Phi (first: T, next: T) { index: u32 } -> T [cyclic, input];
}

node_catalog::rules! {
    /// The identities of `vector`, and those of `LerpV`.
    pub Simplify for crate::ir;

    include node_catalog::vector::Simplify;

    rule find_lerp: AddV<Float>(from, MulV(SubV(to, from), t)) => LerpV(from, to, t);
}
