//! The instructions of tensor cores and copy engines, element by element. Work in the background is done
//! at once, but as by another thread, so that whoever fails to wait for it races with it.

use super::Compiler;
use crate::code::{Access, Agent, Class, Exchange, Instr, IntOp, Reg, Signal, Simt, Slot, Take};
use terrace_dialects::simt::{
    Arrive, Await, Commit, CopyAsync, CopyBulk, Expect, GROUP, GroupFactor, GroupMma, LoadSquares,
    PIECE_BYTES, Queue, SQUARE, SetSignal, WARP, WARP_ROWS, Wait, WarpMma, place_of_sum, step_depth,
};
use terrace_dialects::tile::TF32_DROPPED_BITS;
use terrace_dialects::{Combiner, Shaped, element_bytes};
use terrace_ir::{Expr, Op, Relation, Result, Type, Value};

const WARP_WAITS: &str = "this waits for threads of the warp that never reach it";

/// Elements of a buffer, by their distances from one.
struct Run {
    first: Access,
    ty: Type,
}

impl Run {
    fn at(&self, offset: Reg) -> Box<Access> {
        let Access { window, axes, site, .. } = &self.first;
        Box::new(Access {
            window: *window,
            axes: axes.clone(),
            offset: Some(offset),
            lane: None,
            site: site.clone(),
        })
    }
}

impl Compiler<'_, '_> {
    fn run_from(&mut self, op: impl Into<Op>, buffer: Value, first: &[Expr]) -> Run {
        let ty = Shaped::scalar_of(self.ir.ty(buffer)).expect("verified to be a buffer");
        Run { first: self.access(self.ir.loc(op.into()), buffer, first), ty }
    }

    fn fetch(&mut self, run: &Run, offset: impl Into<Expr>) -> Slot {
        let (access, to) = (run.at(self.index(&offset.into())), self.out.slot(Class::of(run.ty)));
        self.out.push(Instr::Load { to, access });
        to
    }

    fn put(&mut self, run: &Run, offset: impl Into<Expr>, from: Slot) {
        let access = run.at(self.index(&offset.into()));
        self.out.push(Instr::Store { from, access });
    }

    /// The row-major position of an element, which must start a piece.
    fn piece(&mut self, op: impl Into<Op>, buffer: Value, indices: &[Expr]) -> Expr {
        let shaped = Shaped::of(self.ir.ty(buffer)).expect("verified to be a buffer");
        let position = shaped.position(indices);
        let excess = self.index(&position.modulo(PIECE_BYTES / element_bytes(shaped.element)));
        let fine = self.out.jump_unless(excess, Relation::NonZero);
        let text = format!(
            "expected {}[{}] on a multiple of {PIECE_BYTES} bytes",
            self.ir.show(&buffer),
            self.ir.show(indices)
        );
        self.out.push(Instr::Fail(Box::new(self.site(self.ir.loc(op.into()), text, indices))));
        self.out.land([fine]);
        position
    }

    /// Takes from the other threads of the warp: for each, its lane and which of its offers.
    fn gather_from_warp(&mut self, op: Op, offered: Vec<Slot>, wanted: Vec<(Expr, usize)>) -> Vec<Slot> {
        let take = |(lane, which): (Expr, usize)| Take {
            to: self.out.slot(offered[which].class),
            lane: self.index(&lane),
            which,
        };
        let taken: Vec<Take> = wanted.into_iter().map(take).collect();
        let slots = taken.iter().map(|take| take.to).collect();
        self.meet(op, WARP_WAITS, Some(Exchange { offered, taken }));
        slots
    }

    pub(super) fn load_squares(&mut self, op: LoadSquares) -> Result<()> {
        let (ir, lane) = (self.ir, self.thread_number(op.op()).modulo(WARP));
        let (tile, row) = (op.tile(ir), op.row(ir));
        let own = self.piece(op, tile, &row);
        let (source, fragment) =
            (self.run_from(op, tile, &row), self.run_from(op, op.fragment(ir), &op.first(ir)));
        let word = 4 / element_bytes(source.ty);
        let places = itertools::iproduct!(0..4, 0..word).map(|(square, element)| {
            let (row, column) = (lane.floor_div(4), lane.modulo(4) * word + element);
            let (row, column) = if op.transposed(ir) { (column, row) } else { (row, column) };
            ((row + square * SQUARE, 0), column)
        });
        let (rows, columns): (Vec<_>, Vec<_>) = places.unzip();
        let offered = vec![Slot::index(self.index(&own))];
        for (number, (row, column)) in
            (0..).zip(self.gather_from_warp(op.op(), offered, rows).into_iter().zip(columns))
        {
            let (rest, to) = (self.index(&(column - &own)), self.out.slot(Class::of(source.ty)));
            let access = source.at(self.add(row.reg, rest));
            self.out.push(Instr::Load { to, access });
            self.put(&fragment, number as i64, to);
        }
        Ok(())
    }

    /// An element as a factor of sums of type `ty`.
    fn widened(&mut self, element: Slot, ty: Type, is_unsigned: bool) -> Slot {
        let wide = Slot { class: Class::of(ty), ..element };
        let mask = match element.class {
            Class::Int(_) if is_unsigned => 0xff,
            Class::Int(_) => return wide,
            class if class == wide.class => -1 << TF32_DROPPED_BITS,
            _ => return self.convert(element, ty),
        };
        let (to, mask) = (self.out.slot(wide.class), self.out.number(mask));
        self.out.push(Instr::Int { op: IntOp::And, width: 64, to: to.reg, a: element.reg, b: mask });
        to
    }

    fn accumulate(&mut self, sums: &Run, number: i64, row: &[Slot], column: &[Slot]) {
        let mut sum = self.fetch(sums, number);
        for (&left, &right) in row.iter().zip(column) {
            let term = self.multiply(sums.ty, left, right);
            sum = self.combine(Combiner::Sum, sums.ty, sum, term);
        }
        self.put(sums, number, sum);
    }

    pub(super) fn warp_mma(&mut self, op: WarpMma) -> Result<()> {
        let (ir, lane) = (self.ir, self.thread_number(op.op()).modulo(WARP));
        let sums = self.run_from(op, op.sums(ir), &op.first(ir));
        let (left, right) = (
            self.run_from(op, op.left(ir), &op.left_first(ir)),
            self.run_from(op, op.right(ir), &op.right_first(ir)),
        );
        let (depth, word, mut offered) = (step_depth(left.ty), 4 / element_bytes(left.ty), Vec::new());
        for (run, words, is_unsigned) in
            [(&left, 4, op.left_unsigned(ir)), (&right, 2, op.right_unsigned(ir))]
        {
            for number in 0..words * word {
                let element = self.fetch(run, number);
                offered.push(self.widened(element, sums.ty, is_unsigned));
            }
        }
        // A row or a column of a square is shared by four lanes. `words` are those of its two pieces.
        let line = |line: Expr, words: [i64; 2]| {
            let holder = move |k: i64| {
                (&line * 4 + k / word % 4, (words[(k / (4 * word)) as usize] * word + k % word) as usize)
            };
            (0..depth).map(holder)
        };
        let rows = (0..2).flat_map(|half| line(lane.floor_div(4), [half, half + 2]));
        let columns = (0..2).flat_map(|second| line(lane.modulo(4) * 2 + second, [4, 5]));
        let taken = self.gather_from_warp(op.op(), offered, rows.chain(columns).collect());
        let lines: Vec<&[Slot]> = taken.chunks(depth as usize).collect();
        (0..4).for_each(|number| {
            self.accumulate(&sums, number as i64, lines[number / 2], lines[2 + number % 2])
        });
        Ok(())
    }

    /// One row or column of a factor.
    fn line_of(&mut self, factor: &GroupFactor, tile: &Run, side: &Expr, ty: Type) -> Vec<Slot> {
        let [rows, width] = factor.panel;
        let (first, stride) = match factor.is_transposed {
            true => (side.floor_div(width) * (rows * width) + side.modulo(width), width),
            false => (side * width, 1),
        };
        let term = |k: i64| {
            let element = self.fetch(tile, &first + k * stride);
            self.widened(element, ty, factor.is_unsigned)
        };
        (0..step_depth(tile.ty)).map(term).collect()
    }

    pub(super) fn group_mma(&mut self, op: GroupMma) -> Result<()> {
        let (ir, thread, [left, right]) = (self.ir, self.thread_number(op.op()), op.factors(self.ir));
        let sums = self.run_from(op, op.sums(ir), &op.first(ir));
        let tiles = [&left, &right].map(|factor| {
            self.piece(op, factor.buffer, &factor.first);
            self.run_from(op, factor.buffer, &factor.first)
        });
        let (top, place) = (thread.modulo(GROUP).floor_div(WARP) * WARP_ROWS, |number: i64| {
            place_of_sum(&thread.modulo(WARP), &number.into())
        });
        self.simt(Simt::ActAs(Agent::Queue(Queue::Products)));
        let rows = [0, 2].map(|number| self.line_of(&left, &tiles[0], &(&top + &place(number)[0]), sums.ty));
        for number in (0..op.columns(ir) / 2).filter(|number| number % 4 < 2) {
            let column = self.line_of(&right, &tiles[1], &place(number)[1], sums.ty);
            self.accumulate(&sums, number, &rows[0], &column);
            self.accumulate(&sums, number + 2, &rows[1], &column);
        }
        self.simt(Simt::ActAs(Agent::Thread));
        Ok(())
    }

    fn zero_of(&mut self, ty: Type) -> Slot {
        self.out.constant(&terrace_dialects::zero_of(ty), Class::of(ty))
    }

    pub(super) fn copy_async(&mut self, op: CopyAsync) -> Result<()> {
        let (ir, to) = (self.ir, op.to(self.ir));
        self.piece(op, op.tile(ir), &to);
        let tile = self.run_from(op, op.tile(ir), &to);
        let zero = self.zero_of(tile.ty);
        let piece: Vec<Slot> =
            (0..PIECE_BYTES / element_bytes(tile.ty)).map(|_| self.out.copy(zero)).collect();
        self.simt(Simt::ActAs(Agent::Queue(Queue::Copies)));
        self.scoped(|this| {
            let failures = this.guard(&op.guard(ir));
            this.piece(op, op.source(ir), &op.from(ir));
            let source = this.run_from(op, op.source(ir), &op.from(ir));
            for (number, &slot) in (0..).zip(&piece) {
                let element = this.fetch(&source, number as i64);
                this.out.assign(slot, element);
            }
            this.out.land(failures);
        });
        (0..).zip(piece).for_each(|(number, slot)| self.put(&tile, number as i64, slot));
        self.simt(Simt::ActAs(Agent::Thread));
        Ok(())
    }

    pub(super) fn copy_bulk(&mut self, op: CopyBulk) -> Result<()> {
        let (ir, extents) = (self.ir, op.extents(self.ir));
        let (tile, mut source) = (
            self.run_from(op, op.tile(ir), &op.to(ir)),
            self.access(ir.loc(op), op.source(ir), &op.from(ir)),
        );
        let (signal, count) = (self.signal(op, op.signals(ir), &op.at(ir)), extents.iter().product::<i64>());
        self.simt(Simt::ActAs(Agent::Signal(signal)));
        let (zero, start, end) = (self.zero_of(tile.ty), self.out.number(0), self.out.number(count));
        let (number, target) = (self.out.copy(Slot::index(start)).reg, self.out.here());
        let (element, mut rest, mut outside) = (self.out.copy(zero), number, Vec::new());
        for ((index, _), &side) in source.axes.iter_mut().zip(&extents).rev() {
            let side = self.out.number(side);
            let step = self.index_instr(crate::code::IndexOp::Mod, rest, side);
            (*index, rest) =
                (self.add(*index, step), self.index_instr(crate::code::IndexOp::FloorDiv, rest, side));
        }
        for &(index, extent) in &source.axes {
            outside.extend([
                self.out.jump_unless(index, Relation::NonNegative),
                self.out.jump_unless_below(index, extent),
            ]);
        }
        self.out.push(Instr::Load { to: element, access: Box::new(source) });
        self.out.land(outside);
        self.out.push(Instr::Store { from: element, access: tile.at(number) });
        self.out.push(Instr::Repeat { variable: number, end, target });
        self.simt(Simt::ActAs(Agent::Thread));
        self.count(op, op.signals(ir), &op.at(ir), 0, -count * element_bytes(tile.ty))
    }

    fn signal(&mut self, op: impl Into<Op>, signals: Value, at: &[Expr]) -> Signal {
        Signal(self.access(self.ir.loc(op.into()), signals, at))
    }

    fn count(
        &mut self,
        op: impl Into<Op>,
        signals: Value,
        at: &[Expr],
        arrivals: i64,
        bytes: i64,
    ) -> Result<()> {
        let signal = self.signal(op, signals, at);
        self.simt(Simt::Count { signal, arrivals, bytes });
        Ok(())
    }

    pub(super) fn set_signal(&mut self, op: SetSignal) -> Result<()> {
        let (ir, from) = (self.ir, Slot::index(self.out.number(0)));
        let (signal, access) = (
            self.signal(op, op.signals(ir), &op.at(ir)),
            self.access(ir.loc(op), op.signals(ir), &op.at(ir)),
        );
        self.out.push(Instr::Store { from, access: Box::new(access) });
        self.simt(Simt::SetSignal { signal, arrivals: op.arrivals(ir) * WARP });
        Ok(())
    }

    /// Each thread of the warp brings a share of its one arrival.
    pub(super) fn arrive(&mut self, op: Arrive) -> Result<()> {
        self.gather_from_warp(op.op(), Vec::new(), Vec::new());
        self.count(op, op.signals(self.ir), &op.at(self.ir), 1, 0)
    }

    pub(super) fn expect(&mut self, op: Expect) -> Result<()> {
        self.count(op, op.signals(self.ir), &op.at(self.ir), WARP, op.bytes(self.ir))
    }

    pub(super) fn await_signal(&mut self, op: Await) -> Result<()> {
        let (ir, at) = (self.ir, op.at(self.ir));
        let site = self.site(ir.loc(op), "this waits for a phase of a signal that never ends".into(), &at);
        let (signal, parity) = (self.signal(op, op.signals(ir), &at), self.index(&op.parity(ir)));
        self.simt(Simt::Await { signal, parity, site });
        Ok(())
    }

    pub(super) fn commit(&mut self, op: Commit) -> Result<()> {
        self.simt(Simt::Commit(op.queue(self.ir)));
        Ok(())
    }

    pub(super) fn wait(&mut self, op: Wait) -> Result<()> {
        self.simt(Simt::Wait { queue: op.queue(self.ir), spared: op.spared(self.ir) as u32 });
        Ok(())
    }
}
