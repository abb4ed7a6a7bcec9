//! Where buffers live: the stack, the heap, or constant data.

use super::Printer;
use crate::flavour::Space;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::tir::{Alloc, BufferType, Constant, Store, VLoad, VStore, View, constant_length};
use terrace_dialects::{Shaped, number_width, rt, simt};
use terrace_ir::{Atom, AttrKind, Body, Expr, Op, Result, Value, ensure};
use terrace_runtime::native::{HEAP_ALIGNMENT, MAX_STACK_BUFFER, MAX_STACK_FRAME};

/// C compilers need gigabytes to read a longer initialiser.
const MAX_CONSTANT_LENGTH: usize = 1 << 24;
/// The longest arrays, of vectors and of scalars, that are likely to live in registers.
const MAX_REGISTERS: usize = 32;
const MAX_ZEROED_BYTES: usize = 256;

#[derive(Clone)]
pub(super) struct Buffer {
    /// A pointer or an array.
    pub name: String,
    /// What a subscript gives: an element as it is stored, or a whole vector of them.
    pub item: CType,
    pub is_writable: bool,
    pub space: Space,
    /// The width of its swizzled rows.
    pub swizzle: Option<i64>,
}

enum Storage {
    Stack {
        bytes: usize,
    },
    /// With the statement that releases it.
    Owned {
        release: String,
    },
}

/// The buffers that a function has made and not yet released, oldest first.
#[derive(Default)]
pub(super) struct Frame(Vec<Storage>);

impl Frame {
    pub(crate) fn depth(&self) -> usize {
        self.0.len()
    }

    /// Adds something that this statement must release.
    pub(crate) fn own(&mut self, release: String) {
        self.0.push(Storage::Owned { release });
    }

    /// The statements that release the buffers made since the frame had this depth.
    pub(crate) fn frees_since(&self, depth: usize) -> Vec<String> {
        let free = |storage: &Storage| match storage {
            Storage::Owned { release } => Some(release.clone()),
            Storage::Stack { .. } => None,
        };
        self.0[depth..].iter().rev().filter_map(free).collect()
    }

    fn stack_bytes(&self) -> usize {
        self.0.iter().map(|storage| if let Storage::Stack { bytes } = storage { *bytes } else { 0 }).sum()
    }
}

pub(super) fn position(ir: &Body, buffer: Value, op: Op) -> Expr {
    position_at(ir, buffer, &ir.index_field(op, "indices"))
}

pub(super) fn position_at(ir: &Body, buffer: Value, indices: &[Expr]) -> Expr {
    Shaped::of(ir.ty(buffer)).expect("verified to be a buffer").position(indices)
}

/// The ops that use a buffer, through any views that start where it does, each with what it uses.
pub(super) fn users(ir: &Body, buffer: Value) -> Vec<(Op, Value)> {
    let (mut pending, mut found) = (vec![buffer], Vec::new());
    while let Some(buffer) = pending.pop() {
        for op in ir.users(buffer) {
            match ir.cast::<View>(op).filter(|view| view.offset(ir).is(0)) {
                Some(view) => pending.push(view.buffer(ir)),
                None => found.push((op, buffer)),
            }
        }
    }
    found
}

/// The lane count, if a buffer is only ever accessed as whole vectors side by side. As an array of
/// those, it can live in registers. A masked access touches its whole vector, so it must be in range.
pub(super) fn whole_vectors(ir: &Body, users: &[(Op, Value)], length: usize) -> Option<u32> {
    let lanes_of = |&(op, buffer): &(Op, Value)| {
        let (vector, mask) = match ir.cast::<VLoad>(op) {
            Some(load) => (load.result(ir), load.mask(ir)),
            None => ir.cast::<VStore>(op).map(|store| (store.value(ir), store.mask(ir)))?,
        };
        let (lanes, at) =
            (ir.ty(vector).lanes().filter(|lanes| lanes.is_power_of_two())? as i64, position(ir, buffer, op));
        let is_inside = at.as_constant().map(|at| (0..length as i64).contains(&at));
        let is_whole = at.content() % lanes == 0 && at.constant_term() % lanes == 0;
        (is_whole && is_inside.unwrap_or(mask.is_none())).then_some(lanes as u32)
    };
    users.iter().map(lanes_of).all_equal_value().ok()?
}

impl Printer<'_, '_> {
    /// Records that `name` points to the buffer, and returns the type to write before that name.
    pub(super) fn pointer(&mut self, buffer: Value, name: &str, is_writable: bool, space: Space) -> String {
        let item = self.unit.spell.stored(BufferType::of_value(self.ir, buffer).element);
        self.buffers.insert(
            buffer,
            Buffer {
                name: name.into(),
                item,
                is_writable,
                space,
                swizzle: simt::swizzle_of(self.ir, buffer),
            },
        );
        let qualifier = self.unit.spell.flavour.address_space(space);
        format!("{qualifier}{}{} *", if is_writable { "" } else { "const " }, self.spell().ty(item))
    }

    pub(super) fn view(&mut self, view: View) {
        let (value, offset) = (view.buffer(self.ir), view.offset(self.ir));
        let source = self.buffers[&view.source(self.ir)].clone();
        if offset.is(0) {
            self.buffers.insert(value, source);
            return;
        }
        let (offset, name) = (self.index(&offset), self.name(value, "view"));
        let (ty, start) = (
            self.pointer(value, &name, source.is_writable, source.space),
            Term::primary(source.name, CType::INDEX),
        );
        self.out.definition(&name, format!("{ty}{name} = {};", start.infix("+", &offset)));
    }

    pub(super) fn allocate(&mut self, alloc: Alloc) {
        let (ir, buffer) = (self.ir, alloc.buffer(self.ir));
        let (element, name) =
            (CType::stored(BufferType::of_value(ir, buffer).element), self.name(buffer, "temporary"));
        let bytes = constant_length(ir, buffer).and_then(|length| length.checked_mul(element.bytes()));
        let room = MAX_STACK_BUFFER.min(MAX_STACK_FRAME - self.frame.stack_bytes());
        let Some(bytes) = bytes.filter(|&bytes| bytes <= room) else {
            return self.allocate_on_heap(alloc, name, element);
        };
        let users = users(ir, buffer);
        let item = element.with_lanes(whole_vectors(ir, &users, bytes / element.bytes()));
        let is_aligned = !item.is_vector() && bytes >= HEAP_ALIGNMENT as usize;
        let alignment = if is_aligned { format!("alignas({HEAP_ALIGNMENT}) ") } else { String::new() };
        let (ty, length) = (self.spell().ty(item), bytes.div_ceil(item.bytes()).max(1));
        // Zeros cost nothing in registers, where compilers cannot always see that a write comes first.
        let registers = if item.is_vector() { MAX_REGISTERS * item.bytes() } else { MAX_ZEROED_BYTES };
        let zeros = if bytes <= registers { " = {0}" } else { "" };
        self.out.definition(&name, format!("{alignment}{ty} {name}[{length}]{zeros};"));
        // Compilers warn of an array that is only written.
        if !users.is_empty() && users.iter().all(|&(op, _)| ir.is::<Store>(op) || ir.is::<VStore>(op)) {
            self.out.line(format!("(void){name};"));
        }
        self.buffers
            .insert(buffer, Buffer { name, item, is_writable: true, space: Space::Private, swizzle: None });
        self.frame.0.push(Storage::Stack { bytes });
    }

    fn allocate_on_heap(&mut self, alloc: Alloc, name: String, element: CType) {
        let buffer = alloc.buffer(self.ir);
        let bytes = self.size_in_bytes(buffer, &name, &BufferType::of_value(self.ir, buffer).shape, element);
        let ty = self.pointer(buffer, &name, true, Space::Global);
        self.out.declaration(&name, format!("{ty}{name} = terrace_alloc({bytes});"));
        self.fail_if(&format!("!{name}"), None);
        self.frame.own(format!("terrace_free({name});"));
    }

    /// The size of a buffer, after a check that it does not overflow.
    pub(super) fn size_in_bytes(
        &mut self,
        buffer: Value,
        name: &str,
        shape: &[Expr],
        element: CType,
    ) -> Term {
        let ir = self.ir;
        let (fixed, varying): (Vec<_>, Vec<_>) =
            shape.iter().partition(|extent| extent.as_constant().is_some());
        let flag = self.overflow_flag();
        let (length, size) = (fixed.into_iter().product::<Expr>(), Expr::from(element.bytes() as i64));
        let mut bytes = match length.checked_mul(&size) {
            Some(product) => self.index(&product),
            None => {
                let [length, size] = [length, size].map(|factor| self.index(&factor));
                self.step(&length, "*", &size, Some(&flag.text))
            }
        };
        for extent in varying {
            let mut size = self.polynomial(extent, Some(&flag.text));
            if !matches!(extent.as_atom(), Some(Atom::Extent(_))) {
                let zero = self.index(&0.into());
                size = self.spell().extreme("max", &size, &zero, true);
            }
            bytes = self.step(&size, "*", &bytes, Some(&flag.text));
        }
        if bytes.constant.is_none() {
            let size = self.unit.names.claim(&format!("{name}_bytes"));
            bytes = self.declare(size, &bytes);
            let message = rt::overflowing_size(ir, buffer);
            self.fail_unless(&flag.not(), "MemoryError", &message, &[]);
        }
        bytes
    }

    /// Releases the buffers made since the frame had this depth.
    pub(super) fn release(&mut self, depth: usize) {
        self.frame.frees_since(depth).into_iter().for_each(|free| self.out.line(free));
        self.frame.0.truncate(depth);
    }

    pub(super) fn constant_buffer(&mut self, constant: Constant) -> Result<()> {
        let (ir, buffer) = (self.ir, constant.buffer(self.ir));
        let AttrKind::Dense(data) = constant.data(ir).kind() else { unreachable!("verified to be dense") };
        let length = constant_length(ir, buffer).expect("a constant has a fixed shape");
        ensure!(
            length <= MAX_CONSTANT_LENGTH,
            ir.loc(constant),
            "expected a constant of at most {MAX_CONSTANT_LENGTH} elements, found {length}"
        );
        let element = BufferType::of_value(ir, buffer).element;
        let (item, width) =
            (self.spell().stored(element), number_width(element).expect("checked to be a number"));
        let elements = (0..length).map(|at| self.spell().literal(&data.get(at), item, width)).join(", ");
        // C has no empty array.
        let (length, elements) = if length == 0 { (1, "0") } else { (length, &*elements) };
        let (name, ty) = (self.name(buffer, "table"), self.spell().ty(item));
        let axes = if self.keeps_axes(buffer) { self.axes(buffer) } else { format!("[{length}]") };
        self.out.definition(&name, format!("static const {ty} {name}{axes} = {{{elements}}};"));
        self.buffers
            .insert(buffer, Buffer { name, item, is_writable: false, space: Space::Global, swizzle: None });
        if self.is_hardware() {
            self.buffer_directives(buffer, None);
        }
        Ok(())
    }
}
