use crate::{assert_is, line, parse, text};
use terrace_dialects::arith::{AndI, ExtF, MulF, NegF, OrI, TruncF, XOrI};
use terrace_dialects::builtin::UnrealizedCast;
use terrace_dialects::tir;
use terrace_ir::{Builder, FloatKind, Result, Type, Value, bail};
use terrace_rewrite::{Conversion, ConversionRewriter, Legality, TypeConverter};

/// An `i128` becomes two `i64`, and `none` becomes nothing.
fn limbs() -> TypeConverter<'static> {
    TypeConverter::new()
        .rule(|ty| (ty == Type::int(128)).then(|| vec![Type::i64(); 2]))
        .rule(|ty| (ty == Type::none()).then(Vec::new))
}

fn split_xor(op: XOrI, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [a, b] = [op.lhs(rw), op.rhs(rw)].map(|operand| rw.parts(operand));
    let limbs: Vec<_> = a.into_iter().zip(b).map(|(a, b)| XOrI::emit(rw, a, b)).collect();
    rw.replace(op, &limbs);
    Ok(())
}

fn to_limbs() -> Conversion<'static> {
    let converter = limbs();
    let legality = Legality::when(move |ir, op| converter.keeps_types_of(ir, op));
    Conversion::new(legality).types(limbs()).functions().with(split_xor)
}

#[test]
fn signatures_calls_and_regions_change_together() {
    let mut module = parse(
        "func.func private @g(i128 {test.tag}, none) -> i128
        func.func @f(%a: i128, %unit: none, %c: i1) -> i128 {
            %b = func.call @g(%a, %unit) : (i128, none) -> i128
            %r = tir.if %c -> (i128) {
                %x = arith.xori %a, %b : i128
                tir.yield %x
            } else {
                tir.yield %a
            }
            return %r : i128
        }",
    );
    to_limbs().retyping::<tir::If>().retyping::<tir::Yield>().apply(&mut module).unwrap();
    assert_is(
        &module,
        "func.func private @g(i64 {test.tag}, i64 {test.tag}) -> (i64, i64)
        func.func @f(%a_0: i64, %a_1: i64, %c: i1) -> (i64, i64) {
            %b_0, %b_1 = func.call @g(%a_0, %a_1) : (i64, i64) -> (i64, i64)
            %r_0, %r_1 = tir.if %c -> (i64, i64) {
                %x_0 = arith.xori %a_0, %b_0 : i64
                %x_1 = arith.xori %a_1, %b_1 : i64
                tir.yield %x_0, %x_1
            } else {
                tir.yield %a_0, %a_1
            }
            return %r_0, %r_1 : i64, i64
        }",
    );
}

const WITH_AND: &str = "func.func @fine(%a: i128) -> i128 {
    return %a : i128
}
func.func @f(%a: i128, %b: i128) -> i128 {
    %x = arith.xori %a, %b : i128
    %y = arith.andi %x, %b : i128
    return %y : i128
}";

#[test]
fn an_op_that_stays_illegal_is_named_and_nothing_changes() {
    let mut module = parse(WITH_AND);
    let error = to_limbs().apply(&mut module).unwrap_err();
    assert_eq!(error.message(), "cannot convert `arith.andi`: it is illegal, and no pattern applies");
    assert_eq!(line(error.loc()), 6);
    assert_is(&module, WITH_AND);
}

fn give_up(op: AndI, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [a, b] = [op.lhs(rw), op.rhs(rw)];
    OrI::emit(rw, a, b);
    bail!(rw.loc, "expected a mask")
}

#[test]
fn a_pattern_that_fails_is_undone_and_says_why() {
    let error = to_limbs().with(give_up).apply(&mut parse(WITH_AND)).unwrap_err();
    assert_eq!(error.message(), "cannot convert `arith.andi`: expected a mask");

    // What this makes is illegal too, and is converted in turn.
    let as_xor = |op: AndI, rw: &mut ConversionRewriter<'_>| {
        let [a, b] = [op.lhs(rw), op.rhs(rw)];
        let xor = XOrI::emit(rw, a, b);
        rw.replace_op(op, &[xor]);
        Ok(())
    };
    let mut module = parse(WITH_AND);
    to_limbs().with(give_up).with(as_xor).apply(&mut module).unwrap();
    let text = text(&module);
    assert_eq!((text.matches("arith.xori").count(), text.matches("arith.").count()), (4, 4), "{text}");
    assert!(!text.contains("i128"), "{text}");
}

#[test]
fn a_pattern_that_never_reaches_a_legal_op_is_named() {
    fn stall(_: AndI, _: &mut ConversionRewriter<'_>) -> Result<()> {
        Ok(())
    }
    let error = to_limbs().with(stall).apply(&mut parse(WITH_AND)).unwrap_err();
    assert_eq!(error.message(), "converting `arith.andi` does not converge: `stall` kept firing");
}

const HALVES: &str = "func.func @f(%a: f16) -> f16 {
    %b = arith.negf %a : f16
    %c = arith.negf %b : f16
    %d = arith.mulf %c, %c : f16
    return %d : f16
}";

/// Converts only negations, so that converted code meets code that stays.
fn widen_negations(legality: Legality<'static>, converter: TypeConverter<'static>) -> Conversion<'static> {
    let legality = legality.allow_if(|ir, op: NegF| ir.ty(op.result(ir)) == Type::f32());
    let converter = converter.rule(|ty| (ty == Type::float(FloatKind::F16)).then(|| vec![Type::f32()]));
    Conversion::new(legality).types(converter).with(|op: NegF, rw: &mut ConversionRewriter<'_>| {
        rw.retype(op);
        Ok(())
    })
}

#[test]
fn casts_are_materialized_where_converted_code_ends() {
    let resize = |builder: &mut Builder<'_>, values: &[Value], wanted: &[Type]| {
        let emit = if wanted == [Type::f32()] { ExtF::emit } else { TruncF::emit };
        Some(vec![emit(builder, values[0], wanted[0])])
    };
    let mut module = parse(HALVES);
    widen_negations(Legality::all(), TypeConverter::new().materialization(resize))
        .apply(&mut module)
        .unwrap();
    let text = text(&module);
    let ops: Vec<_> = text.split("arith.").skip(1).filter_map(|rest| rest.split(' ').next()).collect();
    assert_eq!(ops, ["extf", "negf", "negf", "truncf", "mulf"]);
}

#[test]
fn a_cast_remains_only_if_it_is_legal() {
    let mut module = parse(HALVES);
    let full = Legality::none().allow_dialect("func").allow::<MulF>();
    let error = widen_negations(full, TypeConverter::new()).apply(&mut module).unwrap_err();
    assert_eq!(error.message(), "the conversion leaves a cast from (f16) to (f32), which is illegal");
    assert_is(&module, HALVES);

    let partial = Legality::all().forbid_dialect("builtin").allow::<UnrealizedCast>();
    widen_negations(partial, TypeConverter::new()).apply(&mut module).unwrap();
    assert_eq!(text(&module).matches("unrealized_conversion_cast").count(), 2);
}
