//! Random requests for any opcode, from its row and its attributes' schemas.

use fastrand::Rng;
use node_catalog::attribute::{FieldSchema, Fields, Schema};
use node_catalog::table::{Count, OpcodeInfo, Source, TypeRule};
use node_catalog::{AnyGraph, Data, Lane, NodeId, Parts, Type, Value};

/// What the requests for one opcode are made of.
pub struct Stock {
    opcode: OpcodeInfo,
    schemas: Vec<FieldSchema>,
    vector: Type,
    values: Vec<(NodeId, Type)>,
    types: Vec<Type>,
}

/// A request that differs from another in one place.
pub struct Change {
    pub place: String,
    pub is_keyed: bool,
    pub request: Parts,
}

/// The same for a list of fields.
type FieldChange = (String, bool, Fields);

impl Stock {
    pub const LANES: u32 = 8;

    pub fn new(leaves: &AnyGraph, types: Vec<Type>, opcode: OpcodeInfo, lane: Lane) -> Stock {
        let values = leaves.nodes().map(|id| (id, leaves.ty(id)));
        Stock {
            opcode,
            schemas: leaves.attribute_schemas(opcode),
            vector: Type::vector(lane, Stock::LANES).unwrap(),
            values: values.filter(|&(_, ty)| ty != Type::TYPE).collect(),
            types,
        }
    }

    pub fn request(&self, rng: &mut Rng) -> Parts {
        let mut request = Parts::new(self.opcode);
        for operand in self.opcode.operands() {
            let wanted = self.required(operand.ty);
            let fitting =
                self.values.iter().filter(|&&(_, ty)| wanted.is_none_or(|wanted| wanted == ty));
            let fitting: Vec<_> = fitting.map(|&(id, _)| id).collect();
            let count = if operand.count == Count::Variadic { 2 } else { 1 };
            request.operands.extend((0..count).map(|_| *rng.choice(&fitting).unwrap()));
        }
        for result in self.opcode.results().iter().filter(|result| result.source != Source::Derived)
        {
            request.types.push(self.required(result.ty).unwrap_or_else(|| self.ty(rng)));
        }
        request.attributes = self.fields(&self.schemas, rng);
        request
    }

    /// Changes to each operand, each given type and each field of each attribute.
    pub fn changes(&self, request: &Parts, rng: &mut Rng) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut add = |place: String, is_keyed, edit: &dyn Fn(&mut Parts)| {
            let mut request = request.clone();
            edit(&mut request);
            changes.push(Change { place, is_keyed, request });
        };
        for (at, &operand) in request.operands.iter().enumerate() {
            let own = self.values.iter().find(|(id, _)| *id == operand).unwrap().1;
            let twin =
                self.values.iter().rfind(|&&(id, ty)| ty == own && !request.operands.contains(&id));
            if let Some(&(twin, _)) = twin {
                add(format!("operand{at}"), true, &|request| request.operands[at] = twin);
            }
        }
        for (at, &given) in request.types.iter().enumerate() {
            for &ty in self.types.iter().filter(|&&ty| ty != given) {
                add("given".into(), true, &|request| request.types[at] = ty);
            }
        }
        for (place, is_keyed, fields) in self.field_changes(&self.schemas, &request.attributes, rng)
        {
            add(place, is_keyed, &|request| request.attributes = fields.clone());
        }
        changes
    }

    fn required(&self, rule: TypeRule) -> Option<Type> {
        match rule {
            TypeRule::Vec | TypeRule::Num => Some(self.vector),
            TypeRule::Lane | TypeRule::Same => self.vector.lane().map(Type::scalar),
            TypeRule::Like(lane) => self.vector.with_lane(lane),
            TypeRule::Fixed(ty) => Some(ty),
            _ => None,
        }
    }

    fn ty(&self, rng: &mut Rng) -> Type {
        *rng.choice(&self.types).unwrap()
    }

    fn fields(&self, schemas: &[FieldSchema], rng: &mut Rng) -> Fields {
        schemas.iter().map(|field| (field.name.into(), self.data(&(field.schema)(), rng))).collect()
    }

    fn data(&self, schema: &Schema, rng: &mut Rng) -> Data {
        match schema {
            // Mostly false, so that most accesses are not volatile.
            Schema::Scalar(Lane::Bool) => Data::Bool(rng.u8(..8) == 0),
            Schema::Scalar(lane) if lane.is_int() => Data::Int(1 << rng.u8(..7)),
            Schema::Text => rng.u8(..).to_string().into(),
            Schema::Type => self.ty(rng).into(),
            Schema::Value => Value::from(rng.i32(..)).into(),
            Schema::Option(inner) => {
                Data::Option(rng.bool().then(|| self.data(&inner(), rng).into()))
            }
            Schema::List(item) => {
                Data::List((0..rng.u8(..3)).map(|_| self.data(&item(), rng)).collect())
            }
            Schema::Struct(fields) => Data::Struct(self.fields(fields, rng)),
            Schema::Enum(variants) => {
                let variant = rng.choice(variants).unwrap();
                Data::Variant(variant.name.into(), self.fields(&variant.fields, rng))
            }
            other => panic!("no built-in catalog has had an attribute of the form {other:?}"),
        }
    }

    fn field_changes(
        &self,
        schemas: &[FieldSchema],
        fields: &Fields,
        rng: &mut Rng,
    ) -> Vec<FieldChange> {
        let mut changes = Vec::new();
        for (at, field) in schemas.iter().enumerate() {
            for (path, is_keyed, data) in self.data_changes(&(field.schema)(), &fields[at].1, rng) {
                let mut fields = fields.clone();
                fields[at].1 = data;
                changes.push((format!("{}{path}", field.name), field.keyed && is_keyed, fields));
            }
        }
        changes
    }

    fn data_changes(
        &self,
        schema: &Schema,
        data: &Data,
        rng: &mut Rng,
    ) -> Vec<(String, bool, Data)> {
        let mut changes = Vec::new();
        match (schema, data) {
            (_, Data::Bool(value)) => return vec![(String::new(), true, Data::Bool(!value))],
            (Schema::Struct(schemas), Data::Struct(fields)) => {
                let inner = self.field_changes(schemas, fields, rng).into_iter();
                return inner
                    .map(|(path, keyed, fields)| (format!(".{path}"), keyed, Data::Struct(fields)))
                    .collect();
            }
            (Schema::Enum(variants), Data::Variant(name, fields)) => {
                let variant = variants.iter().find(|variant| variant.name == name).unwrap();
                for (path, keyed, fields) in self.field_changes(&variant.fields, fields, rng) {
                    changes.push((
                        format!(".{name}.{path}"),
                        keyed,
                        Data::Variant(name.clone(), fields),
                    ));
                }
            }
            _ => {}
        }
        let differs = |other: &Data| match (data, other) {
            (Data::Variant(name, _), Data::Variant(other, _)) => name != other,
            _ => other != data,
        };
        let others = std::iter::repeat_with(|| self.data(schema, rng)).filter(differs);
        changes.extend(others.take(3).map(|other| (String::new(), true, other)));
        changes
    }
}
