//! A constant fill before a reduction, as the reduction's `tir.init`.

use itertools::Itertools;
use terrace_analysis::{own_nest, resolve, variable_range};
use terrace_dialects::arith;
use terrace_dialects::tir::{Block, For, Init, Load, Store};
use terrace_ir::{Body, Builder, Expr, Op, Place, Value};

/// Does it if each element that the block updates was last given a constant.
pub(super) fn absorb_fills(ir: &mut Body, block: Block) -> Option<()> {
    (!ir.is_erased(block.into()) && !block.reduce(ir).is_empty()).then_some(())?;
    let updates = ir.all::<Store>(block.into()).into_iter().unique_by(|store| store.buffer(ir));
    let pairs: Vec<_> =
        updates.map(|update| Some((update, fill_before(ir, block, update)?))).collect::<Option<_>>()?;
    let body = ir.new_block(&[]);
    let builder = &mut Builder::new(ir, Place::Start(block.body(ir)), ir.loc(pairs[0].1));
    Init::build(builder, body);
    let inside = &mut builder.inside(body);
    for (update, fill) in pairs {
        let (filled, buffer, subscripts) =
            (fill.value(inside), update.buffer(inside), update.indices(inside));
        let (datum, ty) = (inside.constant(filled).expect("the fill is of a constant"), inside.ty(filled));
        let start = arith::constant(inside, &datum, ty);
        Store::build(inside, start, buffer, &subscripts);
        let holder = inside.enclosing::<Block>(fill.into());
        inside.erase(fill);
        if let Some(holder) = holder.filter(|&holder| inside.all::<Store>(holder.into()).is_empty()) {
            let top = own_nest(inside, holder).0;
            inside.erase(top);
        }
    }
    Some(())
}

/// The store of a constant to the same elements, if that is the last thing to touch their buffer.
fn fill_before(ir: &Body, block: Block, update: Store) -> Option<Store> {
    let (buffer, top) = (update.buffer(ir), own_nest(ir, block).0);
    let (level, users) = (ir.block_of(top)?, ir.users(buffer));
    let is_plain = terrace_dialects::tir::storage_of(ir, buffer) == buffer;
    (is_plain && users.iter().all(|&user| ir.is::<Load>(user) || ir.is::<Store>(user))).then_some(())?;
    let earlier = users.into_iter().filter_map(|user| Some((user, ir.ancestor_in(level, user)?)));
    let earlier: Vec<(Op, Op)> =
        earlier.filter(|&(_, holder)| holder != top && ir.is_before(holder, top)).collect();
    let last =
        earlier.iter().map(|&(_, holder)| holder).reduce(|a, b| if ir.is_before(a, b) { b } else { a })?;
    let fill =
        ir.cast::<Store>(earlier.iter().filter(|(_, holder)| *holder == last).exactly_one().ok()?.0)?;
    let holder = ir.parent(fill.into()).and_then(|parent| ir.cast::<Block>(parent));
    let always_runs = holder
        .map_or(last == fill.into(), |holder| own_nest(ir, holder).0 == last && holder.reduce(ir).is_empty());
    let is_same = footprint(ir, holder, fill)? == footprint(ir, Some(block), update)?;
    (always_runs && is_same && ir.constant(fill.value(ir)).is_some()).then_some(fill)
}

/// The first value of a loop, and its end.
type Range = (Expr, Expr);

/// A store's subscripts over stand-ins for the spatial loops of its block, and the ranges of those.
fn footprint(ir: &Body, block: Option<Block>, store: Store) -> Option<(Vec<Expr>, Vec<Range>)> {
    let written = store.indices(ir);
    let is_ready = |value: Value| {
        block.is_none_or(|block| ir.defining_op(value).is_none_or(|op| !ir.contains(block.into(), op)))
    };
    written.iter().flat_map(Expr::vars).all(is_ready).then_some(())?;
    let subscripts: Vec<_> = written.iter().map(|subscript| resolve(ir, subscript)).collect();
    let loops: Vec<_> = subscripts
        .iter()
        .flat_map(Expr::vars)
        .filter(|&it| For::of_variable(ir, it).is_some())
        .unique()
        .collect();
    (loops.len() == block.map_or(0, |block| block.spatial(ir).len())).then_some(())?;
    let stand_in = |axis: usize| Expr::extent(format!("${axis}"));
    let renamed =
        |subscript: &Expr| subscript.substitute(|it| loops.iter().position(|&each| each == it).map(stand_in));
    let ranges = loops.iter().map(|&each| variable_range(ir, each)).collect::<Option<_>>()?;
    Some((subscripts.iter().map(renamed).collect(), ranges))
}
