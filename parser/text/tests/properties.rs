//! Whatever can be built prints as a text that reads back as the same thing.

use crate::{accept, assert_round_trips};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use terrace_dialects::func::{Func, Return};
use terrace_dialects::{builtin::Module, te::TensorType, tir};
use terrace_ir::{
    Attr, AttrKind, Builder, Cond, Datum, Dense, Expr, FloatKind, Int, Loc, Name, Place, Relation, Sign,
    Type, TypeKind, Value, verify,
};

fn number_type() -> impl Strategy<Value = Type> {
    let sign = select(vec![Sign::Signless, Sign::Signed, Sign::Unsigned]);
    prop_oneof![
        (prop_oneof![0..3u32, 0..200u32], sign)
            .prop_map(|(width, sign)| Type::new(TypeKind::Int { width, sign })),
        select(vec![FloatKind::F16, FloatKind::BF16, FloatKind::F32, FloatKind::F64]).prop_map(Type::float),
        Just(Type::index()),
    ]
}

/// The value of a number type that these bytes start with.
fn datum(ty: Type, bytes: [u8; 32]) -> Datum {
    let (bits, width) = (Int::from_le_bytes(&bytes), ty.bit_width().expect("a number type"));
    if ty.float_kind().is_some() {
        Datum::Float(bits.unsigned(width).low_bits())
    } else {
        bits.wrap(width).into()
    }
}

/// An expression over `n` and three variables, which are `Value::from_index(0..3)`.
fn expr() -> impl Strategy<Value = Expr> {
    let variable = (0..3usize).prop_map(|slot| Value::from_index(slot).into());
    let leaf = prop_oneof![(-9..10i64).prop_map(Expr::from), Just(Expr::extent("n")), variable];
    leaf.prop_recursive(4, 10, 2, |inner| {
        (0..7, inner.clone(), inner).prop_map(|(operator, a, b)| match operator {
            0 => a + b,
            1 => a - b,
            2 => a * b,
            3 => a.floor_div(b),
            4 => a.modulo(b),
            5 => a.minimum(b),
            _ => a.maximum(b),
        })
    })
}

fn cond() -> impl Strategy<Value = Cond> {
    let relation = select(vec![Relation::NonNegative, Relation::Zero, Relation::NonZero]);
    (expr(), relation).prop_map(|(expr, relation)| Cond::new(expr, relation))
}

fn any_type() -> impl Strategy<Value = Type> {
    let shape = || prop::option::of(vec(prop::option::of(0..20u64), 0..4));
    let leaf = prop_oneof![
        number_type(),
        (shape(), number_type()).prop_map(|(shape, element)| Type::new(TypeKind::Tensor {
            shape,
            element,
            encoding: None
        })),
        (shape(), number_type()).prop_map(|(shape, element)| Type::new(TypeKind::MemRef {
            shape,
            element,
            attrs: vec![]
        })),
        (vec((1..20u64, any::<bool>()), 0..3), number_type())
            .prop_map(|(shape, element)| Type::new(TypeKind::Vector { shape, element })),
    ];
    leaf.prop_recursive(3, 10, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|parts| Type::new(TypeKind::Tuple(parts))),
            (vec(inner.clone(), 0..3), vec(inner, 0..3))
                .prop_map(|(inputs, results)| Type::function(inputs, results)),
        ]
    })
}

fn dense() -> impl Strategy<Value = AttrKind> {
    (number_type(), vec(0..7u64, 0..4), vec(any::<[u8; 32]>(), 1..4)).prop_map(|(element, sizes, seeds)| {
        let count = sizes.iter().product::<u64>() as usize;
        let shape = Some(sizes.into_iter().map(Some).collect());
        let elements = seeds.into_iter().cycle().take(count).map(|bytes| datum(element, bytes));
        AttrKind::Dense(Dense::new(Type::new(TypeKind::Tensor { shape, element, encoding: None }), elements))
    })
}

fn name() -> impl Strategy<Value = Name> {
    prop_oneof!["[a-z_.]{1,3}", ".{1,4}", Just("return".to_string()), Just("loc".to_string())]
        .prop_map(Name::from)
}

fn attr() -> impl Strategy<Value = Attr> {
    let leaf = prop_oneof![
        Just(AttrKind::Unit),
        (number_type(), any::<[u8; 32]>()).prop_map(|(ty, bytes)| AttrKind::Scalar(datum(ty, bytes), ty)),
        (any::<Vec<u8>>(), prop::option::of(any_type()))
            .prop_map(|(bytes, ty)| AttrKind::String(bytes.into(), ty)),
        any_type().prop_map(AttrKind::Type),
        vec(name(), 1..3).prop_map(AttrKind::Symbol),
        (number_type(), vec(any::<[u8; 32]>(), 0..3)).prop_map(|(ty, all)| AttrKind::DenseArray(
            ty,
            all.into_iter().map(|bytes| datum(ty, bytes)).collect()
        )),
        dense(),
        vec(expr(), 0..3).prop_map(AttrKind::Index),
        vec(cond(), 0..3).prop_map(AttrKind::Guard),
    ];
    leaf.prop_map(Attr::new).prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Attr::array),
            vec((name(), inner), 0..4)
                .prop_map(|entries| Attr::new(AttrKind::Dict(entries.into_iter().collect()))),
        ]
    })
}

/// One op of a nest, with the name that it wishes for and the variables that fill its slots.
type Step = (u8, Option<&'static str>, Cond, [Index; 3]);

fn step() -> impl Strategy<Value = Step> {
    let names = vec!["i", "i", "i_0", "i_1", "0", "2x", "a b", "a.b", "a-b", "é", "", "loc"];
    (0..4u8, prop::option::of(select(names)), cond(), any::<[Index; 3]>())
}

fn add_steps(builder: &mut Builder<'_>, steps: &mut dyn Iterator<Item = Step>, mut visible: Vec<Value>) {
    while let Some((kind, name, cond, slots)) = steps.next() {
        let cond = cond.map(|expr| expr.substitute(|slot| Some((*slots[slot.index()].get(&visible)).into())));
        let (name, mut inner) = (name.map(Name::new), visible.clone());
        let block = match kind {
            0 => return,
            1 => {
                let value = tir::Index::emit(builder, &cond.expr);
                builder.set_value_name(value, name);
                visible.push(value);
                continue;
            }
            2 => tir::If::guarded(builder, &[cond]).then(builder),
            _ => {
                let each = tir::For::empty(builder, name, 0.into(), cond.expr);
                inner.push(each.variable(builder));
                each.body(builder)
            }
        };
        add_steps(&mut Builder::new(builder, Place::End(block), Loc::UNKNOWN), steps, inner);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn attributes(attrs in vec(attr(), 8)) {
        for attr in attrs {
            let ir = accept(&format!("module attributes {{a = {attr}}} {{}}"));
            prop_assert_eq!(ir.attr(ir.root(), "a"), Some(attr));
        }
    }

    #[test]
    fn loop_nests(steps in vec(step(), 0..24)) {
        let tensor = TensorType { shape: vec![Expr::extent("n")], element: Type::f32() };
        let mut function = Func::create("f".into(), &[Type::index(), tensor.into()], &[], Loc::UNKNOWN);
        let entry = function.entry().expect("it has a body");
        let (first, steps) = (function.arguments(entry)[0], &mut steps.into_iter().peekable());
        let mut builder = Builder::new(&mut function, Place::End(entry), Loc::UNKNOWN);
        while steps.peek().is_some() {
            add_steps(&mut builder, steps, vec![first]);
        }
        Return::build(&mut builder, &[]);
        let mut module = Module::empty(Loc::UNKNOWN);
        let stub = module.adopt(function);
        module.insert(stub, Place::End(module.entry().expect("a module has a block")));
        prop_assert_eq!(verify(&module), Ok(()));
        assert_round_trips(&module);
    }
}

#[test]
fn every_16_bit_float() {
    for ty in [FloatKind::F16, FloatKind::BF16].map(Type::float) {
        let all = Attr::new(AttrKind::DenseArray(ty, (0..1 << 16).map(Datum::Float).collect()));
        let ir = accept(&format!("module attributes {{a = {all}}} {{}}"));
        assert!(ir.attr(ir.root(), "a") == Some(all), "a value of {ty} changed");
    }
}
