//! Tiles in shared memory, as tensor cores and copy engines want them.

use super::Launch;
use crate::tir::{Alloc, BufferType, Scope, storage_of};
use crate::{Shaped, shaped};
use terrace::{Body, Expr, Op, Result, Type, Use, Value, bail, ensure};

/// Gives a shared allocation rows of 32, 64 or 128 bytes whose pieces of 16 are permuted, so that a
/// column lies in all banks. Only the emitter sees the permutation: subscripts mean what they always do.
pub const SWIZZLE_ATTR: &str = "simt.swizzle";
/// Puts a shared allocation so many bytes into its block's memory. Others may take the same place.
pub const OFFSET_ATTR: &str = "simt.offset";

/// What the hardware moves as one.
pub const PIECE_BYTES: i64 = 16;
/// The widths of swizzled rows, widest first.
pub const SWIZZLE_WIDTHS: [i64; 3] = [128, 64, 32];
/// The rows after which a swizzle repeats.
pub const SWIZZLE_ROWS: i64 = 8;
/// A tile starts on a multiple of this, where every swizzle does.
pub const TILE_ALIGNMENT: i64 = SWIZZLE_ROWS * SWIZZLE_WIDTHS[0];
/// The longest side of a tile.
pub const MAX_TILE_SIDE: i64 = 1024;

/// The size of an element that tiles may have.
pub fn tile_element_bytes(element: Type) -> Option<i64> {
    element.bit_width().filter(|bits| matches!(bits, 8 | 16 | 32)).map(|bits| i64::from(bits / 8))
}

/// The width of a buffer's swizzled rows.
pub fn swizzle_of(ir: &Body, buffer: Value) -> Option<i64> {
    ir.attr(ir.defining_op(storage_of(ir, buffer))?, SWIZZLE_ATTR)?.as_i64()
}

/// The bytes of its block's memory that an allocation has been put in.
pub fn place_of(ir: &Body, alloc: Alloc) -> Option<std::ops::Range<i64>> {
    let (start, ty) =
        (ir.attr(alloc.op(), OFFSET_ATTR)?.as_i64()?, BufferType::of_value(ir, alloc.buffer(ir)));
    Some(start..start.checked_add(shaped::bytes_of(&ty.shape, ty.element)?)?)
}

/// How much of its block's memory a launch has put allocations in.
pub fn placed_bytes(ir: &Body, launch: Launch) -> i64 {
    let places = ir.ops(launch.body(ir)).filter_map(|op| place_of(ir, ir.cast(op)?));
    places.map(|place| place.end).max().unwrap_or(0)
}

/// Checks the two attributes of an allocation.
pub(crate) fn verify_layout(ir: &Body, alloc: Alloc) -> Result<()> {
    let (op, buffer, loc) = (alloc.op(), alloc.buffer(ir), ir.loc(alloc));
    let [swizzle, offset] = [SWIZZLE_ATTR, OFFSET_ATTR].map(|name| ir.attr(op, name));
    if swizzle.or(offset).is_none() {
        return Ok(());
    }
    let ty = BufferType::of_value(ir, buffer);
    let is_of_block = ty.scope == Scope::Shared && ir.parent(op).is_some_and(|op| ir.is::<Launch>(op));
    ensure!(is_of_block, loc, "expected a layout only on a shared allocation directly in a launch");
    let alignment = if swizzle.is_some() { TILE_ALIGNMENT } else { PIECE_BYTES };
    if let Some(offset) = offset {
        let is_aligned =
            place_of(ir, alloc).is_some_and(|place| place.start >= 0 && place.start % alignment == 0);
        ensure!(
            is_aligned,
            loc,
            "expected a constant shape at a multiple of {alignment} bytes, found {offset}"
        );
    }
    let Some(swizzle) = swizzle else { return Ok(()) };
    let fits = match (swizzle.as_i64(), &ty.shape[..], tile_element_bytes(ty.element)) {
        (Some(width), [.., rows, row], Some(size)) => {
            SWIZZLE_WIDTHS.contains(&width) && row.is(width / size) && rows.modulo(SWIZZLE_ROWS).is(0)
        }
        _ => false,
    };
    ensure!(
        fits,
        loc,
        "expected eights of rows of 32, 64 or 128 bytes, as the swizzle {swizzle} says, found {}",
        ir.ty(buffer)
    );
    let views = ir.users(buffer).into_iter().filter_map(|user| ir.cast::<crate::tir::View>(user));
    let is_whole = |view: &crate::tir::View| view.offset(ir).is(0);
    ensure!({ views }.all(|view| is_whole(&view)), loc, "expected no view of a part of a swizzled buffer");
    Ok(())
}

/// An op on several buffers that writes only the first few, and nothing else.
pub trait WritesFirst {
    /// How many.
    fn written(&self) -> usize {
        1
    }
}

/// Whether a use is by such an op, of a buffer that it only reads.
pub fn is_only_read(ir: &Body, at: Use) -> bool {
    ir.interface::<dyn WritesFirst>(at.op).is_some_and(|op| at.position as usize >= op.written())
}

/// Checks an element of a buffer in one kind of memory, for an op of a launch, and returns its scalar type.
pub(super) fn verify_element(
    ir: &Body,
    op: Op,
    buffer: Value,
    indices: &[Expr],
    scope: Scope,
) -> Result<Type> {
    super::threads::verify_in_launch(ir, op)?;
    shaped::verify_subscripts(ir, op, buffer, indices.len())?;
    let storage = storage_of(ir, buffer);
    let is_in_launch = ir.defining_op(storage).is_some_and(|made| ir.enclosing::<Launch>(made).is_some());
    let is_of_block =
        ir.defining_op(storage).and_then(|made| ir.parent(made)).is_some_and(|op| ir.is::<Launch>(op));
    let (is_there, wanted) = match scope {
        Scope::Global => (!is_in_launch, "a buffer from outside the launch"),
        Scope::Shared => (is_of_block, "a shared allocation directly in the launch"),
        Scope::Local => (is_in_launch, "a local allocation of the launch"),
    };
    if !is_there || BufferType::of_value(ir, buffer).scope != scope {
        bail!(ir.loc(op), "expected {wanted} for `{}`, found {}", ir.name(op), ir.show(&buffer));
    }
    Ok(Shaped::scalar_of(ir.ty(buffer)).expect("verified to be a buffer"))
}

/// Checks that two buffers of an op have one scalar type, which tiles may have, and returns its size.
pub(super) fn verify_alike(ir: &Body, op: Op, first: Type, second: Type) -> Result<i64> {
    match tile_element_bytes(first).filter(|_| first == second) {
        Some(bytes) => Ok(bytes),
        None => {
            bail!(ir.loc(op), "expected one element type of 8, 16 or 32 bits, found {first} and {second}")
        }
    }
}
