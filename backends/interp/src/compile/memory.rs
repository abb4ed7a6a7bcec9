//! Buffers, and the ops that read and write them.

use super::{Binding, Buffer, Compiler};
use crate::code::{
    Access, Alloc, Class, Constant, IndexOp, Instr, NO_STORAGE, Origin, Reg, Site, Slot, Window,
};
use std::sync::Arc;
use terrace_dialects::{Shaped, te, tir};
use terrace_ir::{Attr, AttrKind, Cond, Expr, Loc, Op, Relation, Result, Value};

impl Compiler<'_, '_> {
    pub(super) fn alloc(&mut self, op: tir::Alloc) -> Result<()> {
        self.allocate(
            op.buffer(self.ir),
            if op.overread(self.ir) { Origin::Overread } else { Origin::Stores },
        );
        Ok(())
    }

    /// Gives a tensor or buffer fresh storage.
    pub(super) fn allocate(&mut self, value: Value, origin: Origin) {
        let (ir, ty) = (self.ir, self.ir.ty(value));
        let shape = self.shape(&Shaped::of(ty).expect("verified to be shaped").shape);
        let class = Class::of(Shaped::scalar_of(ty).expect("verified to be shaped"));
        let (storage, zero, end) = (self.out.variable(NO_STORAGE), self.out.number(0), self.out.register());
        let window = Window { storage, origin: zero, start: zero, end };
        let site = self.site(ir.value_loc(value), ir.show(&value), &[]);
        self.out.push(Instr::Alloc(Box::new(Alloc { window, shape: shape.clone(), class, origin, site })));
        self.bindings.insert(value, Binding::Buffer(Buffer { window, shape }));
    }

    pub(super) fn tensor_constant(&mut self, op: te::Constant) -> Result<()> {
        self.given(op.result(self.ir), op.data(self.ir));
        Ok(())
    }

    pub(super) fn buffer_constant(&mut self, op: tir::Constant) -> Result<()> {
        self.given(op.buffer(self.ir), op.data(self.ir));
        Ok(())
    }

    fn given(&mut self, value: Value, data: Attr) {
        let AttrKind::Dense(data) = data.kind() else { unreachable!("verified to be dense") };
        let sizes = data.ty().static_shape().expect("verified to have a fixed shape");
        let shape: Vec<Reg> = sizes.iter().map(|&size| self.out.number(size as i64)).collect();
        let (storage, zero) = (self.out.number(self.unit.constants.len() as i64), self.out.number(0));
        let window = Window { storage, origin: zero, start: zero, end: self.product(&shape) };
        let sizes = sizes.into_iter().map(|size| size as usize).collect();
        self.unit.constants.push(Constant { data, shape: sizes, loc: self.ir.value_loc(value) });
        self.bindings.insert(value, Binding::Buffer(Buffer { window, shape }));
    }

    pub(super) fn view(&mut self, op: tir::View) -> Result<()> {
        let ir = self.ir;
        let source = self.buffer(op.source(ir)).window;
        let shape = self.shape(&tir::BufferType::of_value(ir, op.buffer(ir)).shape);
        let (offset, size) = (self.index(&op.offset(ir)), self.product(&shape));
        let origin = self.add(source.origin, offset);
        let end = self.add(origin, size);
        let start = self.index_instr(IndexOp::Max, source.start, origin);
        let end = self.index_instr(IndexOp::Min, source.end, end);
        let window = Window { storage: source.storage, origin, start, end };
        self.bindings.insert(op.buffer(ir), Binding::Buffer(Buffer { window, shape }));
        Ok(())
    }

    fn access_site(&self, loc: Loc, buffer: Value, indices: &[Expr]) -> Arc<Site> {
        Arc::new(self.site(loc, format!("{}[{}]", self.ir.show(&buffer), self.ir.show(indices)), indices))
    }

    pub(super) fn access(&mut self, loc: Loc, buffer: Value, indices: &[Expr]) -> Access {
        let site = self.access_site(loc, buffer, indices);
        let Buffer { window, shape } = self.buffer(buffer);
        let axes = indices.iter().map(|index| self.index(index)).zip(shape).collect();
        Access { window, axes, offset: None, lane: None, site }
    }

    pub(super) fn read(&mut self, op: te::Read) -> Result<()> {
        let ir = self.ir;
        self.guarded_load(op.result(ir), op.tensor(ir), &op.indices(ir), &op.guard(ir), op.otherwise(ir))
    }

    pub(super) fn load(&mut self, op: tir::Load) -> Result<()> {
        let ir = self.ir;
        self.guarded_load(op.result(ir), op.buffer(ir), &op.indices(ir), &op.guard(ir), op.otherwise(ir))
    }

    fn guarded_load(
        &mut self,
        result: Value,
        source: Value,
        indices: &[Expr],
        guard: &[Cond],
        otherwise: Option<Value>,
    ) -> Result<()> {
        let (to, loc) = (self.define(result)?.slots()[0], self.ir.value_loc(result));
        let load = |this: &mut Self| {
            let failures = this.guard(guard);
            let access = Box::new(this.access(loc, source, indices));
            this.out.push(Instr::Load { to, access });
            this.out.land(failures);
        };
        match otherwise {
            Some(otherwise) => {
                self.out.assign(to, self.scalar(otherwise));
                self.scoped(load);
            }
            None => load(self),
        }
        Ok(())
    }

    pub(super) fn store(&mut self, op: tir::Store) -> Result<()> {
        let ir = self.ir;
        let access = Box::new(self.access(ir.loc(op), op.buffer(ir), &op.indices(ir)));
        self.out.push(Instr::Store { from: self.scalar(op.value(ir)), access });
        Ok(())
    }

    pub(super) fn vector_access(&mut self, op: impl Into<Op>) -> Result<()> {
        let op = op.into();
        let place = tir::Access::of(self.ir, op).expect("it is an access");
        if !self.ir.results(op).is_empty() {
            return self.load_lanes(op, &place);
        }
        self.each_lane(op, &place, &self.lanes(place.value), |from, access| Instr::Store { from, access });
        Ok(())
    }

    fn load_lanes(&mut self, op: Op, place: &tir::Access) -> Result<()> {
        let lanes = self.define(place.value)?.slots();
        if place.mask.is_some() {
            let class = lanes[0].class;
            let zero = terrace_dialects::zero_of(self.ir.ty(place.value));
            let (zero, otherwise) =
                (self.out.constant(&zero, class), place.otherwise.map(|value| self.lanes(value)));
            for (lane, &to) in lanes.iter().enumerate() {
                self.out.assign(to, otherwise.as_ref().map_or(zero, |lanes| lanes[lane]));
            }
        }
        self.each_lane(op, place, &lanes, |to, access| Instr::Load { to, access });
        Ok(())
    }

    fn each_lane(
        &mut self,
        op: Op,
        place: &tir::Access,
        lanes: &[Slot],
        instr: fn(Slot, Box<Access>) -> Instr,
    ) {
        let first = self.access(self.ir.loc(op), place.buffer, &self.ir.index_field(op, "indices"));
        let [mask, offsets] = [place.mask, place.offsets].map(|value| value.map(|value| self.lanes(value)));
        for (lane, &slot) in lanes.iter().enumerate() {
            let off = mask.as_ref().map(|mask| self.out.jump_unless(mask[lane].reg, Relation::NonZero));
            let (mut axes, offset) = (first.axes.clone(), offsets.as_ref().map(|offsets| offsets[lane].reg));
            if let (Some((last, _)), None, 1..) = (axes.last_mut(), offset, lane) {
                let step = self.out.number(lane as i64);
                *last = self.add(*last, step);
            }
            let (window, site) = (first.window, first.site.clone());
            self.out
                .push(instr(slot, Box::new(Access { window, axes, offset, lane: Some(lane as u32), site })));
            self.out.land(off);
        }
    }
}
