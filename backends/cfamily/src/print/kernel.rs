//! Functions that run on a GPU, and the ops that only they hold.

use super::cores::{map_key, mapped_copies};
use super::storage::{Buffer, position, users, whole_vectors};
use super::{Printer, Unit};
use crate::flavour::{GpuFlavour, Space};
use crate::term::Term;
use crate::text::comment;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::func::{Func, extent_bindings};
use terrace_dialects::simt::{self, Barrier, Fail, Launch, PIECE_BYTES, ShuffleXor, TILE_ALIGNMENT};
use terrace_dialects::tir::{Alloc, BufferType, Load, Scope, Store, constant_length, written_parameters};
use terrace_ir::{Body, Result, Symbols, Type, Value, bail, ensure};
use terrace_runtime::device::MAX_OPERANDS;

/// The type in which a scalar passes from the host to a kernel, which takes no `bool`.
pub(super) fn passed_as(ty: Type) -> CType {
    if ty == Type::bool() { CType::stored(ty) } else { CType::of(ty) }
}

/// The lane count, if a thread's array is accessed as whole vectors, and otherwise only at known lanes.
fn vector_lanes(ir: &Body, buffer: Value, length: usize) -> Option<u32> {
    let (scalars, others): (Vec<_>, Vec<_>) =
        users(ir, buffer).into_iter().partition(|&(op, _)| ir.is::<Load>(op) || ir.is::<Store>(op));
    let is_known = |lanes: u32, &(op, buffer): &_| position(ir, buffer, op).content() % i64::from(lanes) == 0;
    whole_vectors(ir, &others, length).filter(|&lanes| scalars.iter().all(|access| is_known(lanes, access)))
}

impl<'a> Unit<'a> {
    /// Prints a kernel whose bounded indices are of type `index`, and returns its name.
    pub(crate) fn add_device_kernel(&mut self, ir: &'a Body, launch: Launch, index: CType) -> Result<String> {
        let (func, loc) = (Func::of(ir).expect("a kernel is a function"), ir.loc(launch));
        let (name, mark) = (self.names.claim(&format!("{}_kernel", func.sym_name(ir))), self.names.mark());
        let (values, extents) = (func.parameters(ir), extent_bindings(ir, func));
        let count = values.len() + mapped_copies(ir).len();
        ensure!(
            count <= MAX_OPERANDS,
            loc,
            "expected a kernel of at most {MAX_OPERANDS} parameters, found {count}"
        );
        let mut printer = Printer::new(self, ir);
        printer.indices.bound(simt::bounded_indices(ir), index);
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        // A kernel calls nothing, so it needs no other symbols.
        for (&value, is_written) in values.iter().zip(written_parameters(ir, &Symbols::new(ir))) {
            let (ty, name) = (ir.ty(value), printer.name(value, "argument"));
            printer.check_type(ty, loc)?;
            parameters.push(if BufferType::is(ty) {
                let restrict = printer.unit.spell.flavour.restrict();
                format!("{}{restrict} {name}", printer.pointer(value, &name, is_written, Space::Global))
            } else {
                let passed = if ty.is_index() { index } else { passed_as(ty) };
                let term =
                    Term::primary(&name, passed).exact(ty.bit_width().expect("checked to be a number"));
                let term = printer.spell().settle(term);
                printer.terms.insert(value, term);
                format!("{} {name}", printer.spell().ty(passed))
            });
            names.push(name);
        }
        for copy in mapped_copies(ir) {
            let source = ir.value_name(copy.source(ir)).unwrap_or("source".into());
            let name = printer.unit.names.claim(&format!("{source}_map"));
            parameters.push(format!("const __grid_constant__ terrace_map {name}"));
            printer.maps.insert(map_key(ir, copy), name);
        }
        for binding in extents {
            ensure!(
                binding.axis.is_none(),
                loc,
                "expected a parameter of the kernel for the extent `{}`",
                binding.name
            );
            printer.extents.insert(binding.name, printer.terms[&values[binding.parameter]].clone());
        }
        printer.launch(launch, index)?;
        let (gpu, body) = (printer.gpu(), printer.finish(&names));
        let blocks = launch.blocks(ir).iter().map(|count| ir.show(count).to_string()).join(", ");
        let origin = comment(&format!("From {loc}, on [{blocks}] blocks"));
        let (qualifiers, parameters) = (gpu.kernel_qualifiers(&launch.threads(ir)), parameters.join(", "));
        self.add_function(&format!("{origin}\n{qualifiers} {name}({parameters}) {body}"));
        self.names.release(mark);
        Ok(name)
    }
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn is_on_device(&self) -> bool {
        self.unit.spell.flavour.gpu().is_some()
    }

    fn gpu(&self) -> &'a dyn GpuFlavour {
        self.unit.spell.flavour.gpu().expect("only a GPU's flavour prints a kernel")
    }

    fn launch(&mut self, launch: Launch, index: CType) -> Result<()> {
        let (ir, gpu) = (self.ir, self.gpu());
        for (position, &id) in ir.arguments(launch.body(ir)).iter().enumerate() {
            let axis = position % 3;
            let (role, text) =
                if position < 3 { ("block", gpu.block_id(axis)) } else { ("thread", gpu.thread_id(axis)) };
            let name = self.name(id, role);
            let term = self.declare(name, &Term::primary(text, index).exact(64));
            self.terms.insert(id, term);
            self.indices.naturals.insert(id);
        }
        if launch.threads(ir)[0] % simt::WARP == 0 && !ir.all::<simt::GroupMma>(launch.op()).is_empty() {
            // The compiler knows that a warp agrees on this, and then keeps descriptors in uniform registers.
            let (name, text) =
                (self.unit.names.claim("warp"), "__shfl_sync(0xffffffff, threadIdx.x >> 5, 0)");
            let warp = self.declare(name, &Term::primary(text, index).exact(64));
            self.indices.warp = Some((launch.thread_ids(ir)[0], warp));
        }
        if simt::placed_bytes(ir, launch) > 0 {
            self.out.line(format!("extern {}", gpu.shared_array("char terrace_shared[]", TILE_ALIGNMENT)));
        }
        self.block(launch.body(ir), |_, _| ())
    }

    pub(super) fn allocate_on_device(&mut self, alloc: Alloc) -> Result<()> {
        let (ir, buffer) = (self.ir, alloc.buffer(self.ir));
        let (ty, name) = (BufferType::of_value(ir, buffer), self.name(buffer, "temporary"));
        let Some(length) = constant_length(ir, buffer) else {
            bail!(
                ir.loc(alloc),
                "expected a constant size for a temporary in a kernel whose grid changes within a call, found {}",
                ir.ty(buffer)
            );
        };
        if let Some(place) = simt::place_of(ir, alloc) {
            let pointer = self.pointer(buffer, &name, true, Space::Shared);
            self.out.definition(
                &name,
                format!("{pointer}{name} = ({pointer})(terrace_shared + {});", place.start),
            );
            return Ok(());
        }
        let swizzle = simt::swizzle_of(ir, buffer);
        let is_shared =
            ty.scope == Scope::Shared && ir.parent(alloc.op()).is_some_and(|op| ir.is::<Launch>(op));
        let lanes = if is_shared { None } else { vector_lanes(ir, buffer, length) };
        let (item, length) =
            (CType::stored(ty.element).with_lanes(lanes), length.div_ceil(lanes.unwrap_or(1) as usize));
        let declarator = format!("{} {name}[{}]", self.spell().ty(item), length.max(1));
        let text = match (is_shared, alloc.overread(ir)) {
            (true, _) => {
                self.gpu().shared_array(&declarator, swizzle.map_or(PIECE_BYTES, |_| TILE_ALIGNMENT))
            }
            // A compiler may make anything of a register that was never set.
            (false, true) => format!("{declarator} = {{0}};"),
            (false, false) => declarator + ";",
        };
        self.out.definition(&name, text);
        let space = if is_shared { Space::Shared } else { Space::Private };
        self.buffers.insert(buffer, Buffer { name, item, is_writable: true, space, swizzle });
        Ok(())
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        if barrier.publish(self.ir) {
            self.ptx("fence.proxy.async.shared::cta");
        }
        self.statement(self.gpu().barrier().into());
    }

    /// It is made where it stands even if nothing uses it, since other threads wait for it.
    pub(super) fn shuffle_xor(&mut self, shuffle: ShuffleXor) -> Result<()> {
        let (ir, value) = (self.ir, self.canonical(shuffle.value(self.ir)));
        // The languages have overloads only for whole registers.
        let offered = self.spell().fully_typed(&value);
        let offered = if value.ty.bits() < 32 { offered.prefixed("(int)") } else { offered };
        let Some(text) = self.gpu().shuffle_xor(&offered, shuffle.mask(ir)) else {
            let target = self.gpu().target();
            bail!(
                ir.loc(shuffle),
                "the {target} target has no shuffles: exchange values through shared memory"
            );
        };
        self.finish_reads();
        let (name, ty) = (self.name(shuffle.result(ir), "t"), self.spell().ty(value.ty));
        self.out.declaration(&name, format!("const {ty} {name} = {text};"));
        self.receive(shuffle.result(ir), &name);
        Ok(())
    }

    pub(super) fn fail_thread(&mut self, fail: Fail) {
        let (ir, report) = (self.ir, self.buffers[&fail.report(self.ir)].name.clone());
        let values = fail.values(ir).iter().map(|&value| self.canonical(value)).collect_vec();
        let stores = (1..).zip(values).map(|(at, value)| format!("  {report}[{at}] = {value};\n")).join("");
        let claim = self.gpu().claim(&report, fail.code(ir));
        self.statement(if stores.is_empty() {
            format!("(void)({claim});")
        } else {
            format!("if ({claim}) {{\n{stores}}}")
        });
        self.out.line("return;");
    }
}
