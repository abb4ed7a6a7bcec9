//! Checks one op against its declaration: counts first, so that fields can be found, then types.

use crate::definition::{Known, Presence, SEGMENT_SIZES};
use crate::draft::IndexShape;
use crate::{
    Arity, Attr, AttrKind, Body, Dict, Field, FieldKind, Op, OpName, Result, Type, TypeRule, Value, bail,
    ensure,
};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// All that the check reads of an op with neither regions nor successors, and few values.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Outline {
    name: OpName,
    attrs: Dict,
    operands: usize,
    types: [Option<Type>; 4],
}

/// Remembers some outlines that passed, since most ops are like an earlier one.
#[derive(Default)]
pub(super) struct Checker([Option<Outline>; 32]);

impl Checker {
    pub(super) fn check(&mut self, ir: &Body, op: Op) -> Result<()> {
        let (operands, results) = (ir.operands(op), ir.results(op));
        let mut outline =
            Outline { name: ir.name(op), attrs: ir.attrs(op), operands: operands.len(), types: [None; 4] };
        let has_control = !ir.regions(op).is_empty() || !ir.successors(op).is_empty();
        if has_control || operands.len() + results.len() > outline.types.len() {
            return check(ir, op);
        }
        for (ty, &value) in outline.types.iter_mut().zip(operands.iter().chain(results)) {
            *ty = Some(ir.ty(value));
        }
        let passed = &mut self.0[FxBuildHasher.hash_one(outline) as usize % self.0.len()];
        if *passed != Some(outline) {
            check(ir, op)?;
            *passed = Some(outline);
        }
        Ok(())
    }
}

fn check(ir: &Body, op: Op) -> Result<()> {
    let name = ir.name(op);
    let Some(def) = name.def() else { return Ok(()) };
    if name.has_segments() {
        check_segments(ir, op)?;
    } else {
        check_count(ir, op, "operand", name.operand_groups(), ir.operands(op).len())?;
    }
    check_count(ir, op, "result", name.result_groups(), ir.results(op).len())?;
    let (mut regions, mut successors) = (SmallVec::<[Arity; 4]>::new(), SmallVec::<[Arity; 4]>::new());
    for field in def.fields {
        match field.kind {
            FieldKind::Region(_) => regions.push(Arity::One),
            FieldKind::Successor(arity) => successors.push(arity),
            _ => {}
        }
    }
    check_count(ir, op, "region", &regions, ir.regions(op).len())?;
    check_count(ir, op, "successor", &successors, ir.successors(op).len())?;
    let mut regions = ir.regions(op).iter();
    for field in def.fields {
        match &field.kind {
            FieldKind::Attr(codec, presence) => match ir.attr(op, field.name) {
                Some(attr) if !(codec.accepts)(attr) => {
                    bail!(
                        ir.loc(op),
                        "expected {} for `{}` of `{name}`, found {attr}",
                        (codec.expected)(),
                        field.name
                    )
                }
                None if matches!(presence, Presence::Required) => {
                    bail!(ir.loc(op), "`{name}` needs the attribute `{}`: {}", field.name, (codec.expected)())
                }
                _ => {}
            },
            FieldKind::Index(shape) => check_index(ir, op, field, *shape)?,
            FieldKind::Region(arity) => {
                let blocks = ir.blocks(*regions.next().expect("counted above")).len();
                let field = field.name;
                ensure!(
                    arity.admits(blocks),
                    ir.loc(op),
                    "expected one block in `{field}` of `{name}`, found {blocks}"
                );
            }
            _ => {}
        }
    }
    check_types(ir, op, def.fields)
}

fn check_count(ir: &Body, op: Op, noun: &str, groups: &[Arity], found: usize) -> Result<()> {
    let least = groups.iter().filter(|&&arity| arity == Arity::One).count();
    let unbounded = groups.contains(&Arity::Many);
    if found >= least && (unbounded || found <= groups.len()) {
        return Ok(());
    }
    let plural = |count| if count == 1 { "" } else { "s" };
    let expected = match groups.len() {
        _ if unbounded => format!("at least {least} {noun}{}", plural(least)),
        most if most == least => format!("{least} {noun}{}", plural(least)),
        most => format!("{least} or {most} {noun}s"),
    };
    bail!(ir.loc(op), "expected {expected} for `{}`, found {found}", ir.name(op))
}

fn check_segments(ir: &Body, op: Op) -> Result<()> {
    let (groups, total) = (ir.name(op).operand_groups(), ir.operands(op).len());
    let sizes = match ir.attr(op, SEGMENT_SIZES).map(Attr::kind) {
        Some(AttrKind::DenseArray(ty, sizes)) if *ty == Type::i32() => &sizes[..],
        _ => &[],
    };
    let fits =
        |(arity, size): (&Arity, &crate::Datum)| usize::try_from(size.index()).is_ok_and(|n| arity.admits(n));
    ensure!(
        sizes.len() == groups.len()
            && groups.iter().zip(sizes).all(fits)
            && sizes.iter().map(|size| size.index()).sum::<i64>() == total as i64,
        ir.loc(op),
        "expected `{SEGMENT_SIZES}` to share the {total} operands of `{}` among its {} groups",
        ir.name(op),
        groups.len()
    );
    Ok(())
}

fn check_index(ir: &Body, op: Op, field: &Field, shape: IndexShape) -> Result<()> {
    let (name, loc, field) = (ir.name(op), ir.loc(op), field.name);
    let exprs: SmallVec<[_; 4]> = match (shape, ir.attr(op, field).map(Attr::kind)) {
        (IndexShape::List | IndexShape::Guard, None) => return Ok(()),
        (IndexShape::One, Some(AttrKind::Index(exprs))) if exprs.len() == 1 => exprs.iter().collect(),
        (IndexShape::List, Some(AttrKind::Index(exprs))) => exprs.iter().collect(),
        (IndexShape::Guard, Some(AttrKind::Guard(conds))) => conds.iter().map(|cond| &cond.expr).collect(),
        (IndexShape::One, _) => {
            bail!(loc, "expected `#terrace.index` of one expression for `{field}` of `{name}`")
        }
        (IndexShape::List, _) => bail!(loc, "expected `#terrace.index` for `{field}` of `{name}`"),
        (IndexShape::Guard, _) => bail!(loc, "expected `#terrace.guard` for `{field}` of `{name}`"),
    };
    let count = ir.index_operands(op).len();
    match exprs.iter().flat_map(|expr| expr.vars()).find(|slot| slot.index() >= count) {
        Some(slot) => {
            bail!(loc, "`{field}` of `{name}` uses index operand %{}, but there are {count}", slot.index())
        }
        None => Ok(()),
    }
}

fn check_types(ir: &Body, op: Op, fields: &'static [Field]) -> Result<()> {
    let (name, loc) = (ir.name(op), ir.loc(op));
    let values = ir.field_values(op, fields);
    let types: SmallVec<[_; 8]> =
        values.iter().map(|values| values.first().map(|&value| ir.ty(value))).collect();
    let known = Known { types: &types, attrs: ir.attrs(op) };
    // Derived types come second: a wrong source would make their message misleading.
    for derived in [false, true] {
        for (field, values) in fields.iter().zip(&values) {
            let (FieldKind::Operand(_, rule) | FieldKind::Result(_, rule)) = &field.kind else { continue };
            for &value in *values {
                let found = ir.ty(value);
                let expected = match rule {
                    TypeRule::Is(set) if !derived && !(set.accepts)(found) => set.description.to_string(),
                    TypeRule::Derived(derive) if derived => match derive(&known) {
                        Some(expected) if expected == found => continue,
                        Some(expected) => expected.to_string(),
                        None => bail!(
                            loc,
                            "the type of `{}` does not follow from the rest of `{name}`",
                            field.name
                        ),
                    },
                    _ => continue,
                };
                bail!(loc, "expected {expected} for `{}` of `{name}`, found {found}", field.name);
            }
        }
    }
    match ir.index_operands(op).iter().find(|&&value| !ir.ty(value).is_index()) {
        Some(value) => bail!(
            loc,
            "expected index for {} in an index expression, found {}",
            ir.show(value),
            ir.ty(*value)
        ),
        None => Ok(()),
    }
}

impl Body {
    /// The operands or results of each field; other fields have none.
    pub(crate) fn field_values(&self, op: Op, fields: &[Field]) -> SmallVec<[&[Value]; 8]> {
        let (mut operands, mut results) = (0.., 0..);
        let values = |field: &Field| match field.kind {
            FieldKind::Operand(..) => self.operand_group(op, operands.next().unwrap_or_default()),
            FieldKind::Result(..) => self.result_group(op, results.next().unwrap_or_default()),
            _ => &[],
        };
        fields.iter().map(values).collect()
    }
}
