//! The instructions of NVIDIA's tensor cores and copy engines, each as a helper around one line of PTX.

use super::Printer;
use super::storage::{Buffer, position_at};
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::Shaped;
use terrace_dialects::simt::{self, CopyBulk, GroupFactor, PIECE_BYTES, Queue, SWIZZLE_ROWS, step_depth};
use terrace_dialects::tir::constant_length;
use terrace_ir::{Body, Expr, FloatKind, Op, Type, Value};

/// The bulk copies of a kernel that each need a description of their source, in the order of its parameters.
pub(super) fn mapped_copies(ir: &Body) -> Vec<CopyBulk> {
    ir.all::<CopyBulk>(ir.root()).into_iter().unique_by(|&copy| map_key(ir, copy)).collect()
}

pub(super) fn map_key(ir: &Body, copy: CopyBulk) -> (Value, Vec<i64>) {
    (copy.source(ir), copy.extents(ir))
}

fn shared(pointer: &str) -> String {
    format!("\"r\"((unsigned)__cvta_generic_to_shared({pointer}))")
}

/// As in `{%4, %5}`.
fn registers(numbers: std::ops::Range<i64>) -> String {
    format!("{{{}}}", numbers.map(|number| format!("%{number}")).join(", "))
}

fn scalar_of(ir: &Body, buffer: Value) -> Type {
    Shaped::scalar_of(ir.ty(buffer)).expect("verified to be a buffer")
}

fn ptx_type(element: Type, is_unsigned: bool) -> &'static str {
    match element.float_kind() {
        Some(FloatKind::F16) => "f16",
        Some(FloatKind::BF16) => "bf16",
        Some(_) => "tf32",
        None if is_unsigned => "u8",
        None => "s8",
    }
}

/// The PTX type of some sums, and the operands for so many of them.
fn sum_operands(ty: Type, count: i64) -> (&'static str, String) {
    let (name, constraint) = if ty == Type::f32() { ("f32", 'f') } else { ("s32", 'r') };
    let all = (0..count).map(|at| format!("\"+{constraint}\"(sums[{at}])")).collect_vec();
    (name, all.chunks(8).map(|line| line.join(", ")).join(",\n    "))
}

impl Printer<'_, '_> {
    /// Whether the op is one of these, and has been printed.
    pub(super) fn core_op(&mut self, op: Op) -> bool {
        let ir = self.ir;
        match ir.name(op).as_str() {
            "simt.load_squares" => self.load_squares(self.typed(op)),
            "simt.warp_mma" => self.warp_mma(self.typed(op)),
            "simt.group_mma" => self.group_mma(self.typed(op)),
            "simt.fence_sums" => self.fence_sums(self.typed(op)),
            "simt.copy_async" => self.copy_async(self.typed(op)),
            "simt.copy_bulk" => self.copy_bulk(self.typed(op)),
            "simt.commit" => self.ptx(match self.typed::<simt::Commit>(op).queue(ir) {
                Queue::Copies => "cp.async.commit_group",
                Queue::Products => "wgmma.commit_group.sync.aligned",
            }),
            "simt.wait" => {
                let wait: simt::Wait = self.typed(op);
                let name = if wait.queue(ir) == Queue::Copies {
                    "cp.async.wait_group"
                } else {
                    "wgmma.wait_group.sync.aligned"
                };
                self.ptx(&format!("{name} {}", wait.spared(ir)));
            }
            "simt.set_signal" => {
                let arrivals = self.typed::<simt::SetSignal>(op).arrivals(ir).into();
                self.on_signal(op, "set_signal", "", "mbarrier.init.shared::cta.b64 [%0], %1;", &arrivals);
            }
            "simt.arrive" => {
                let first_lane = "__syncwarp();\nif (((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32 == 0)\n  ";
                self.on_signal(
                    op,
                    "arrive",
                    first_lane,
                    "mbarrier.arrive.shared::cta.b64 _, [%0], %1;",
                    &1.into(),
                );
            }
            "simt.expect" => {
                let bytes = self.typed::<simt::Expect>(op).bytes(ir).into();
                self.on_signal(
                    op,
                    "expect",
                    "",
                    "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;",
                    &bytes,
                );
            }
            "simt.await" => {
                let ptx = "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @!ended bra again; }";
                self.on_signal(op, "await", "", ptx, &self.typed::<simt::Await>(op).parity(ir));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn ptx(&mut self, instruction: &str) {
        self.statement(format!("asm volatile(\"{instruction};\" ::: \"memory\");"));
    }

    fn instruction(&mut self, stem: &str, ty: CType, parameters: &str, body: String, arguments: &[String]) {
        let name = self.spell().helper(stem, ty, |_| ("void".into(), parameters.into(), body));
        self.statement(format!("{name}({});", arguments.join(", ")));
    }

    /// Where an element is, and the type of its buffer's elements.
    fn address(&mut self, buffer: Value, indices: &[Expr]) -> (String, CType) {
        let item = self.item_at(buffer, &position_at(self.ir, buffer, indices));
        (format!("&{item}"), item.ty)
    }

    /// Where it would be without a swizzle, which is what hardware that swizzles by itself takes.
    fn plain_address(&mut self, buffer: Value, indices: &[Expr]) -> String {
        let position = self.index(&position_at(self.ir, buffer, indices));
        format!("&{}[{position}]", self.buffers[&buffer].name)
    }

    fn on_signal(&mut self, op: Op, stem: &str, before: &str, ptx: &str, number: &Expr) {
        let (signal, ty) = self.address(self.ir.operands(op)[0], &self.ir.index_field(op, "at"));
        let body = format!(
            "{before}asm volatile(\"{ptx}\"\n  :: {}, \"r\"(number) : \"memory\");",
            shared("signal")
        );
        let arguments = [signal, self.index(number).text];
        self.instruction(stem, ty, "void *signal, unsigned number", body, &arguments);
    }

    fn load_squares(&mut self, op: simt::LoadSquares) {
        let ir = self.ir;
        let ((fragment, ty), (row, _)) =
            (self.address(op.fragment(ir), &op.first(ir)), self.address(op.tile(ir), &op.row(ir)));
        let (stem, turn) =
            if op.transposed(ir) { ("load_transposed_squares", ".trans") } else { ("load_squares", "") };
        let body = format!(
            "unsigned words[4];\nasm volatile(\"ldmatrix.sync.aligned.m8n8.x4{turn}.shared.b16 {}, [%4];\"\n  \
             : {}\n  : {} : \"memory\");\nmemcpy(fragment, words, sizeof words);",
            registers(0..4),
            (0..4).map(|at| format!("\"=r\"(words[{at}])")).join(", "),
            shared("row")
        );
        self.instruction(stem, ty, "void *fragment, const void *row", body, &[fragment, row]);
    }

    fn warp_mma(&mut self, op: simt::WarpMma) {
        let (ir, element) = (self.ir, scalar_of(self.ir, op.left(self.ir)));
        let (sums, ty) = self.address(op.sums(ir), &op.first(ir));
        let (left, right) = (
            self.address(op.left(ir), &op.left_first(ir)).0,
            self.address(op.right(ir), &op.right_first(ir)).0,
        );
        let [a, b] =
            [op.left_unsigned(ir), op.right_unsigned(ir)].map(|is_unsigned| ptx_type(element, is_unsigned));
        let (c, outputs) = sum_operands(scalar_of(ir, op.sums(ir)), 4);
        let body = format!(
            "unsigned words[6];\nmemcpy(words, left, 16);\nmemcpy(words + 4, right, 8);\n\
             asm volatile(\"mma.sync.aligned.m16n8k{}.row.col.{c}.{a}.{b}.{c} {}, {}, {}, {1};\"\n  : {outputs}\n  : {});",
            step_depth(element),
            registers(0..4),
            registers(4..8),
            registers(8..10),
            (0..6).map(|at| format!("\"r\"(words[{at}])")).join(", ")
        );
        let parameters = format!("{} *sums, const void *left, const void *right", self.spell().ty(ty));
        self.instruction(&format!("warp_mma_{a}_{b}"), ty, &parameters, body, &[sums, left, right]);
    }

    /// PTX's matrix descriptor: the address, the strides between panels and between eights of rows, all in
    /// pieces, and the swizzle.
    fn descriptor(&mut self, factor: &GroupFactor) -> String {
        let Buffer { item, swizzle, .. } = self.buffers[&factor.buffer].clone();
        let width = swizzle.expect("verified to be swizzled");
        let [panels, eights] =
            [factor.panel[0], SWIZZLE_ROWS].map(|rows| (rows * width / PIECE_BYTES) as u64);
        let layout = (if factor.is_transposed { panels } else { 1 }) << 16
            | eights << 32
            | u64::from(8 - width.ilog2()) << 62;
        let name = self.spell().helper("describe", item, |_| {
            let body = "unsigned address = ((unsigned)__cvta_generic_to_shared(first) & 0x3ffff) >> 4;\n\
                        return layout >> 32 << 32 | ((unsigned)layout + address + pieces);";
            (
                "unsigned long long".into(),
                "const void *first, unsigned long long layout, unsigned pieces".into(),
                body.into(),
            )
        });
        // The steps of a slice then share one descriptor, and add to it.
        let first = position_at(self.ir, factor.buffer, &factor.first);
        let pieces = first.constant_term().max(0) * item.bytes() as i64 / PIECE_BYTES;
        let shared = self.index(&(first - pieces * PIECE_BYTES / item.bytes() as i64));
        format!("{name}(&{}[{shared}], {layout:#x}, {pieces})", self.buffers[&factor.buffer].name)
    }

    fn group_mma(&mut self, op: simt::GroupMma) {
        let (ir, factors, columns) = (self.ir, op.factors(self.ir), op.columns(self.ir));
        let (element, (sums, ty)) = (scalar_of(ir, op.left(ir)), self.address(op.sums(ir), &op.first(ir)));
        let [a, b] = factors.each_ref().map(|factor| ptx_type(element, factor.is_unsigned));
        let [left_turn, right_turn] = factors.each_ref().map(|factor| u8::from(factor.is_transposed));
        let (count, depth) = (columns / 2, step_depth(element));
        let (c, outputs) = sum_operands(scalar_of(ir, op.sums(ir)), count);
        let options = if c == "f32" { format!(", 1, 1, {left_turn}, {right_turn}") } else { String::new() };
        let body = format!(
            "asm volatile(\"wgmma.mma_async.sync.aligned.m64n{columns}k{depth}.{c}.{a}.{b} \"\n  \"{}, %{count}, %{}, 1{options};\"\n  \
             : {outputs}\n  : \"l\"(left), \"l\"(right) : \"memory\");",
            registers(0..count),
            count + 1
        );
        let parameters =
            format!("{} *sums, unsigned long long left, unsigned long long right", self.spell().ty(ty));
        let [left, right] = factors.each_ref().map(|factor| self.descriptor(factor));
        let [a_turn, b_turn] = [left_turn, right_turn].map(|turn| "t".repeat(turn.into()));
        self.instruction(
            &format!("group_mma_{columns}_{a}{a_turn}_{b}{b_turn}"),
            ty,
            &parameters,
            body,
            &[sums, left, right],
        );
    }

    /// Naming the sums also keeps the compiler from moving their uses across it.
    fn fence_sums(&mut self, op: simt::FenceSums) {
        let (ir, buffer) = (self.ir, op.sums(self.ir));
        let count = constant_length(ir, buffer).expect("verified to be constant") as i64;
        let ((sums, ty), (_, outputs)) =
            (self.address(buffer, &[0.into()]), sum_operands(scalar_of(ir, buffer), count));
        let body = format!("asm volatile(\"wgmma.fence.sync.aligned;\"\n  : {outputs} :: \"memory\");");
        let parameters = format!("{} *sums", self.spell().ty(ty));
        self.instruction(&format!("fence_{count}"), ty, &parameters, body, &[sums]);
    }

    fn copy_async(&mut self, op: simt::CopyAsync) {
        let ir = self.ir;
        let ((to, ty), (from, _)) =
            (self.address(op.tile(ir), &op.to(ir)), self.address(op.source(ir), &op.from(ir)));
        let body = format!(
            "asm volatile(\"cp.async.cg.shared.global [%0], [%1], 16, %2;\"\n  \
             :: {}, \"l\"(from), \"r\"(is_read ? 16 : 0) : \"memory\");",
            shared("to")
        );
        let arguments = [to, from, self.holds(&op.guard(ir)).text];
        self.instruction("copy_async", ty, "void *to, const void *from, bool is_read", body, &arguments);
    }

    fn copy_bulk(&mut self, op: CopyBulk) {
        let (ir, from) = (self.ir, op.from(self.ir));
        let (to, (signal, _)) =
            (self.plain_address(op.tile(ir), &op.to(ir)), self.address(op.signals(ir), &op.at(ir)));
        let (rank, ty) = (from.len() as i64, self.buffers[&op.tile(ir)].item);
        let body = format!(
            "asm volatile(\"cp.async.bulk.tensor.{rank}d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {}], [%2];\"\n  \
             :: {}, \"l\"(map), {}, {} : \"memory\");",
            registers(3..3 + rank),
            shared("to"),
            shared("signal"),
            (0..rank).rev().map(|axis| format!("\"r\"(at{axis})")).join(", ")
        );
        let parameters = format!(
            "void *to, const void *map, void *signal, {}",
            (0..rank).map(|axis| format!("int at{axis}")).join(", ")
        );
        let mut arguments = vec![to, format!("&{}", self.maps[&map_key(ir, op)]), signal];
        arguments.extend(from.iter().map(|index| self.index(index).text));
        self.instruction(&format!("copy_bulk_{rank}d"), ty, &parameters, body, &arguments);
    }
}
