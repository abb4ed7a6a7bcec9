//! How a function's parameters give its extents their values.

use super::Func;
use crate::{Shaped, tir};
use terrace::{Attr, Body, Expr, Map, Name, Op, Result, Set, Symbol, Type, TypeKind, bail, ensure};

/// On a parameter of type `index`, `{te.extent = "n"}` makes its value the extent `n`.
pub const EXTENT_ATTR: &str = "te.extent";

/// Where one extent's value comes from: `given = scale * extent + offset`.
#[derive(Clone, Debug)]
pub struct ExtentBinding {
    /// The extent.
    pub name: Name,
    /// The position of the parameter that gives it.
    pub parameter: usize,
    /// The axis whose size is given, or `None` if the parameter itself is.
    pub axis: Option<usize>,
    /// A positive constant.
    pub scale: i64,
    /// An expression of the extents bound earlier.
    pub offset: Expr,
}

/// The bindings of a function's extents, each after those that it needs. Every extent is at
/// least 0, and callers check that all the parameters' shapes agree with the values found.
pub fn extent_bindings(ir: &Body, function: Func) -> Vec<ExtentBinding> {
    let mut givens = Vec::new();
    for (parameter, &ty) in function.input_types(ir).iter().enumerate() {
        if let Some(shaped) = Shaped::of(ty) {
            givens.extend(
                shaped.shape.into_iter().enumerate().map(|(axis, size)| (parameter, Some(axis), size)),
            );
        } else if let Some(name) =
            function.parameter_attrs(ir, parameter).get(EXTENT_ATTR).and_then(Attr::as_str)
        {
            givens.extend(ty.is_index().then(|| (parameter, None, Expr::extent(name))));
        }
    }
    givens.sort_by_key(|(_, _, size)| size.as_atom().is_none());
    let (mut bindings, mut bound) = (Vec::new(), Set::default());
    loop {
        let before = bindings.len();
        for (parameter, axis, size) in &givens {
            let unbound: Vec<_> = size.extents().into_iter().filter(|name| !bound.contains(name)).collect();
            let [name] = unbound[..] else { continue };
            let (scaled, offset) = size.partition(|atoms, _| atoms[..] == [terrace::Atom::Extent(name)]);
            if let [(_, scale @ 1..)] = scaled.terms()
                && !offset.extents().contains(&name)
            {
                bound.insert(name);
                bindings.push(ExtentBinding {
                    name,
                    parameter: *parameter,
                    axis: *axis,
                    scale: *scale,
                    offset,
                });
            }
        }
        if bindings.len() == before {
            return bindings;
        }
    }
}

/// The callee's extents as expressions of the caller's, for a `te.call` or `tir.call`.
pub fn call_extents(ir: &Body, call: Op, callee: &Body) -> Result<Map<Name, Expr>> {
    let function = Func::of(callee).expect("a callee is a function");
    let (loc, arguments, symbol) = (ir.loc(call), ir.operands(call), Symbol(function.sym_name(callee)));
    let (expected, found) = (function.input_types(callee).len(), arguments.len());
    ensure!(expected == found, loc, "expected {expected} arguments for {symbol}, found {found}");
    let mut extents: Map<Name, Expr> = Map::default();
    for ExtentBinding { name, parameter, axis, scale, offset } in extent_bindings(callee, function) {
        let (argument, expected) = (arguments[parameter], function.input_types(callee)[parameter]);
        let given = match axis {
            Some(axis) => Shaped::of(ir.ty(argument)).and_then(|shaped| shaped.shape.get(axis).cloned()),
            None => tir::known_index(ir, argument).filter(|expr| expr.vars().is_empty()),
        };
        let Some(given) = given else {
            let expected =
                if axis.is_some() { expected.to_string() } else { "an expression of extents".into() };
            bail!(loc, "expected {expected} to give `{name}` of {symbol}, found {}", ir.ty(argument));
        };
        let offset = offset.substitute_extents(|name| extents.get(&name).cloned());
        extents.insert(name, (given - offset).floor_div(scale));
    }
    Ok(extents)
}

/// Checks that every extent that the function names is bound.
pub(super) fn verify_bound(ir: &Body, function: Func) -> Result<()> {
    let bound: Set<Name> = extent_bindings(ir, function).iter().map(|binding| binding.name).collect();
    let (mut seen_types, mut seen_attrs) = (Set::<Type>::default(), Set::default());
    for op in ir.pre_order(function.op()).filter(|&op| ir.nested(op).is_none()) {
        let mut unbound = None;
        let inspect = &mut |expr: &Expr| {
            unbound = unbound.or(expr.extents().into_iter().find(|name| !bound.contains(name)));
            expr.clone()
        };
        for ty in ir.results(op).iter().map(|&result| ir.ty(result)) {
            if matches!(ty.kind(), TypeKind::Dialect { .. }) && seen_types.insert(ty) {
                ty.map_indices(inspect);
            }
        }
        if !ir.attrs(op).is_empty()
            && !ir.has(op, terrace::Traits::CONSTANT)
            && seen_attrs.insert(ir.attrs(op))
        {
            ir.attrs(op).map_indices(inspect);
        }
        if let Some(name) = unbound {
            let mut known: Vec<_> = bound.iter().collect();
            known.sort();
            let known = if known.is_empty() { "none".into() } else { itertools::join(known, ", ") };
            bail!(ir.loc(op), "no parameter binds the extent `{name}`; the parameters bind: {known}");
        }
    }
    Ok(())
}
