use node_catalog::Attribute;

#[derive(Clone, Debug, Attribute)]
#[merge(min)]
#[attribute(krate = node_catalog)]
struct Marked {
    #[merge(mx)]
    size: u8,
    #[merge(min)]
    #[merge(max)]
    align: u8,
    #[attribute(skip)]
    line: u32,
}

#[derive(Clone, Copy, Attribute)]
union Bits {
    int: u32,
    float: f32,
}

#[derive(Clone, Debug, Attribute)]
struct Edge {
    target: node_catalog::NodeId,
}

fn main() {
    let marked = Marked { size: 1, align: 1, line: 1 };
    let _ = marked == marked.clone();
}
