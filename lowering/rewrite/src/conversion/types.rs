//! What types become in a conversion.

use terrace_ir::{Body, Builder, Op, Type, Value};

type Rule<'a> = Box<dyn Fn(Type) -> Option<Vec<Type>> + Send + Sync + 'a>;
type Bridge<'a> = Box<dyn Fn(&mut Builder<'_>, &[Value], &[Type]) -> Option<Vec<Value>> + Send + Sync + 'a>;

/// Maps each type to any number of types. A type that no rule answers for stays as it is.
#[derive(Default)]
pub struct TypeConverter<'a> {
    rules: Vec<Rule<'a>>,
    materializations: Vec<Bridge<'a>>,
}

impl<'a> TypeConverter<'a> {
    /// A converter that changes no type.
    pub fn new() -> TypeConverter<'a> {
        TypeConverter::default()
    }

    /// Adds a rule. The first one that answers for a type decides.
    #[must_use]
    pub fn rule(mut self, rule: impl Fn(Type) -> Option<Vec<Type>> + Send + Sync + 'a) -> TypeConverter<'a> {
        self.rules.push(Box::new(rule));
        self
    }

    /// Adds a way to turn values into values of the wanted types, in either direction, where
    /// converted code meets code that stays. If none answers, a
    /// `builtin.unrealized_conversion_cast` remains there.
    #[must_use]
    pub fn materialization(
        mut self,
        bridge: impl Fn(&mut Builder<'_>, &[Value], &[Type]) -> Option<Vec<Value>> + Send + Sync + 'a,
    ) -> TypeConverter<'a> {
        self.materializations.push(Box::new(bridge));
        self
    }

    /// The types that stand for a type.
    pub fn convert(&self, ty: Type) -> Vec<Type> {
        self.rules.iter().find_map(|rule| rule(ty)).unwrap_or_else(|| vec![ty])
    }

    /// The types that stand for a list of types.
    pub fn convert_all(&self, types: &[Type]) -> Vec<Type> {
        types.iter().flat_map(|&ty| self.convert(ty)).collect()
    }

    /// Whether the type stays as it is.
    pub fn keeps(&self, ty: Type) -> bool {
        self.rules.iter().find_map(|rule| rule(ty)).is_none_or(|converted| converted == [ty])
    }

    /// Whether the types of an op's operands, results and block arguments all stay.
    pub fn keeps_types_of(&self, ir: &Body, op: Op) -> bool {
        let arguments = ir.blocks_of(op).flat_map(|block| ir.arguments(block));
        ir.operands(op).iter().chain(ir.results(op)).chain(arguments).all(|&value| self.keeps(ir.ty(value)))
    }

    /// Replaces a cast by real ops, if a materialization can.
    pub(super) fn materialize(&self, ir: &mut Body, cast: Op) -> bool {
        let (values, wanted) = (ir.operands(cast).to_vec(), ir.types(ir.results(cast)));
        let attempt = |ir: &mut Body, bridge: &Bridge<'_>| {
            ir.transaction(|ir| bridge(&mut Builder::before(ir, cast), &values, &wanted).ok_or(())).ok()
        };
        let made = self.materializations.iter().find_map(|bridge| attempt(ir, bridge));
        made.map(|made| ir.replace_op(cast, &made)).is_some()
    }
}
