mod ir {
    node_catalog::catalog! {
        lanes Int { B = i8, I = i32 }
        lanes Float { F = f32 }

        class Binary (a: num, b: num) -> num;

        op Const { value: node_catalog::Value } [constant];
        op Add<Int, Float>: Binary = a + b;
        op And for Int: Binary = a & b;
        op Rotate<Int> (a: num) { amount: u32 } -> num = a.rotate_left(amount);
        op Narrow (a: i32) -> i8 = a as i8;
        op IsZero<Int> (a: lane) -> bool = a == 0;
        op Keep (a: any) -> bool;
    }
}

node_catalog::rules! {
    Rules for ir;

    rule unknown_opcode: Ad(x, x) => x;
    rule a_class: Binary(x, x) => x;
    rule too_few: Add(x) => x;
    rule too_many: And(x, y) => Add(x, y, y);
    rule unbound: And(left, right) => rigth;
    rule lacking_lane: And<Float>(x, x) => x;
    rule unknown_lane: And<Itn>(x, x) => x;
    rule lacking_in_replacement: Add<Float>(x, x) => And(x, x);
    rule wrong_lane: Narrow(x) => x;
    rule too_large: And<B>(x, splat(256)) => x;
    rule undecided_constant: Keep(splat(0)) => true;
    rule undecided_op: Keep(_) => IsZero(0);

    rule unnamed_attribute: Rotate(x) => x;
    rule unknown_attribute: Rotate(x) { amuont } => x;
    rule repeated_attribute: Rotate(x) { amount: 0, amount: 1 } => x;
    rule missing_attribute: And(x, x) => Rotate(x);
    rule attribute_as_node: Rotate(_) { amount } => amount;

    rule no_opcode: x => x;
    rule rebound: And(x, splat(x)) => x;
    rule own_part: x @ And(x, _) => x;
    rule wildcard: And(x, x) => _;
    rule rest: And(x, x) => And(x, ..);
    rule early_rest: And(.., x) => x;
    rule no_arrow: And(x, x) x;
    rule no_condition: And(x, x) if => x;
    rule no_value: And(x, splat()) => x;
    rul misspelt: And(x, x) => x;
    #[inexcat]
    rule good: And(x, x) => x;
    rule good: And(x, y) => And(y, x)
    rule mistyped_guard: Add<I>(x, splat(c)) if c => x;
}

mod without_constants {
    node_catalog::catalog! { op Add (a: i32, b: i32) -> i32; }
    node_catalog::rules! { Rules for self; rule zero: Add(x, 0) => x; }
}

node_catalog::rules! { Nameless; }
node_catalog::rules! {}

fn main() {
    let _ = Rules.check();
}
