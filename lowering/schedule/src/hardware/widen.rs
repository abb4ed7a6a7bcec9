//! `sched.widen`.

use super::order::{is_sequential, users};
use super::{Side, forget_assumptions, load_or_zero, parameter_position, replace_load, statement_of};
use crate::nest::{build_loops, derived_name, unused_block_name};
use crate::{BufferName, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{
    Body, Builder, Cond, Expr, Op, Place, Result, Sign, Type, TypeKind, Value, bail, ensure, interface, op,
};
use terrace_dialects::hls::bits::{Concat, SetSlice, Slice};
use terrace_dialects::hls::{PORT_ATTR, Port, Protocol};
use terrace_dialects::sched::HANDLE;
use terrace_dialects::tir::{
    self, Alloc, AxisKind, BufferType, If, Load, RESULT_ATTR, Scope, Store, View, index_value,
};
use terrace_dialects::{MAX_INT_WIDTH, Shaped, arith, number_width};

/// Makes the device see a parameter or result as words of `bits` bits, with the first element lowest.
/// The function keeps its type: blocks on the host pack and unpack the words, and pad the last. An
/// access that goes through the elements in order moves each word once.
///
/// ```mlir
/// sched.widen %load, "x" to 512
/// ```
#[op("sched.widen", format = "$user, $buffer to $bits")]
pub struct Widen {
    #[operand(is = HANDLE)]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    bits: i64,
}

/// A buffer as words.
struct Bus {
    buffer: Value,
    shaped: Shaped,
    words: Value,
    word: Type,
    lanes: i64,
    lane_bits: i64,
}

#[interface]
impl Primitive for Widen {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (text, bits) = (step.text, self.bits(step.text));
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        let (function, position) = parameter_position(step, buffer)?;
        let (ir, name) = (&*step.ir, step.ir.show(&buffer));
        let shaped = Shaped::of(ir.ty(buffer)).expect("a buffer");
        let element = shaped.element;
        let Some(lane_bits @ 1..) = number_width(element).filter(|_| !element.is_index()).map(i64::from)
        else {
            bail!(step.loc, "expected elements of a fixed width, but {name} holds {element}");
        };
        ensure!(
            bits > lane_bits && bits % lane_bits == 0 && bits <= MAX_INT_WIDTH.into(),
            step.loc,
            "expected a bus of at most {MAX_INT_WIDTH} bits that holds two or more whole {element}, found {bits} bits"
        );
        if let Some(user) = ir.users(buffer).into_iter().find(|&op| !ir.is::<Load>(op) && !ir.is::<Store>(op))
        {
            return Err(step.refuse(format!("expected only loads and stores of {name}"), user));
        }
        let (all, attrs) = (users(ir, buffer), function.parameter_attrs(ir, position));
        let (is_in_order, is_written) = (is_sequential(ir, buffer), all.iter().any(|&op| ir.is::<Store>(op)));
        let port = Port::among(attrs);
        if port.as_ref().is_some_and(|port| port.protocol == Protocol::Stream) {
            super::order::check_port(ir, buffer, step.loc)?;
        }

        let ir = &mut *step.ir;
        let entry = ir.entry().expect("it has a body");
        let (lanes, word) = (bits / lane_bits, Type::int(bits as u32));
        let element = Type::new(TypeKind::Int { width: bits as u32, sign: Sign::Unsigned });
        let (wish, ty) = (
            derived_name(ir, buffer, "port", "_bus"),
            Shaped { shape: vec![shaped.size().ceil_div(lanes)], element },
        );
        let builder = &mut Builder::new(ir, Place::Start(entry), step.loc);
        let words = Alloc::emit(builder, BufferType::from(ty).into());
        let bus = Bus { buffer, shaped, words: builder.named(words, wish), word, lanes, lane_bits };
        let is_result = attrs.get(RESULT_ATTR).is_some();
        let mut copies = Vec::from_iter((!is_written || !is_in_order).then(|| bus.pack(builder, is_result)));
        if is_written {
            let exit = ir.last_op(entry).expect("a function ends");
            copies.push(bus.unpack(&mut Builder::new(ir, Place::Before(exit), step.loc)));
        }
        for op in all {
            forget_assumptions(ir, op);
            let register = is_in_order.then(|| bus.register(ir, op));
            bus.redirect(ir, op, register);
        }
        function.set_parameter_attr(ir, position, PORT_ATTR, None);
        let design = &mut *step.design;
        design.ports.remove(&buffer);
        design.ports.extend(port.map(|port| (words, port)));
        design.buses.push(words);
        design.copies.extend(copies.iter().map(|copy| copy.op()));
        design.placed.extend(copies.into_iter().map(|copy| (copy.op(), Side::Host)));
        Ok(Vec::new())
    }
}

impl Bus {
    /// Makes a loop around a block, and returns the block, its variable and the buffer as one row.
    fn copy_block(&self, builder: &mut Builder<'_>, suffix: &str, count: Expr) -> (tir::Block, Expr, Value) {
        let name = unused_block_name(builder, derived_name(builder, self.buffer, "port", suffix).to_string());
        let flat =
            BufferType { shape: vec![self.shaped.size()], ..BufferType::of_value(builder, self.buffer) };
        let row = View::emit(builder, self.buffer, 0, flat.into());
        let (loops, inside) = build_loops(builder, [("at".into(), count)]);
        let axis = (AxisKind::Spatial, Some("vat".into()), loops[0].variable(builder).into());
        let block = tir::Block::empty(&mut builder.at(inside), name, &[axis], &[]);
        (block, block.variables(builder)[0].into(), row)
    }

    /// A result holds nothing yet, so its words start as zeros.
    fn pack(&self, builder: &mut Builder<'_>, is_result: bool) -> tir::Block {
        let (block, at, row) = self.copy_block(builder, "_pack", self.shaped.size().ceil_div(self.lanes));
        let body = block.body(builder);
        let builder = &mut builder.inside(body);
        let word = if is_result {
            arith::zero(builder, self.word)
        } else {
            let positions = (0..self.lanes).rev().map(|lane| &at * self.lanes + lane);
            let load = |at: Expr| {
                load_or_zero(builder, row, std::slice::from_ref(&at), &[Cond::lt(&at, self.shaped.size())])
            };
            let parts = positions.map(load).collect_vec();
            Concat::emit(builder, &parts, self.word)
        };
        Store::build(builder, word, self.words, &[at]);
        block
    }

    fn unpack(&self, builder: &mut Builder<'_>) -> tir::Block {
        let (block, at, row) = self.copy_block(builder, "_unpack", self.shaped.size());
        let body = block.body(builder);
        let builder = &mut builder.inside(body);
        let element = self.read(builder, &at, None);
        Store::build(builder, element, row, &[at]);
        block
    }

    /// Storage for the word that an access in order is working through.
    fn register(&self, ir: &mut Body, access: Op) -> Value {
        let (statement, name) = (statement_of(ir, access), derived_name(ir, self.buffer, "port", "_word"));
        let builder = &mut Builder::before(ir, statement);
        let ty = BufferType { shape: Vec::new(), element: self.word, scope: Scope::Local };
        let register = Alloc::emit(builder, ty.into());
        builder.named(register, name)
    }

    fn read(&self, builder: &mut Builder<'_>, at: &Expr, register: Option<Value>) -> Value {
        let (number, lane) = ([at.floor_div(self.lanes)], at.modulo(self.lanes));
        let word = match register {
            None => Load::at(builder, self.words, &number),
            Some(register) => {
                let then = If::guarded(builder, &[Cond::equal(&lane, 0)]).then(builder);
                let next = Load::at(&mut builder.inside(then), self.words, &number);
                Store::build(&mut builder.inside(then), next, register, &[]);
                Load::at(builder, register, &[])
            }
        };
        let ty = Shaped::scalar_of(builder.ty(self.buffer)).expect("a buffer");
        let position = index_value(builder, &(lane * self.lane_bits));
        Slice::emit(builder, word, Some(position), ty)
    }

    fn redirect(&self, ir: &mut Body, op: Op, register: Option<Value>) {
        let at = self.shaped.position(&ir.index_field(op, "indices"));
        let Some(store) = ir.cast::<Store>(op) else {
            let load = ir.cast(op).expect("only loads and stores are redirected");
            return replace_load(ir, load, |builder| self.read(builder, &at, register));
        };
        let (number, lane, element) = ([at.floor_div(self.lanes)], at.modulo(self.lanes), store.value(ir));
        let builder = &mut Builder::before(ir, store);
        let (holder, indices) = register.map_or((self.words, &number[..]), |register| (register, &[]));
        let is_started = Vec::from_iter(register.map(|_| Cond::gt(&lane, 0)));
        let old = load_or_zero(builder, holder, indices, &is_started);
        let position = index_value(builder, &(&lane * self.lane_bits));
        let word = SetSlice::emit(builder, element, old, Some(position));
        Store::build(builder, word, holder, indices);
        if register.is_some() {
            let left = (Expr::from(self.lanes - 1) - lane).minimum(self.shaped.size() - 1 - at);
            let then = If::guarded(builder, &[Cond::le(left, 0)]).then(builder);
            Store::build(&mut builder.inside(then), word, self.words, &number);
        }
        ir.erase(store);
    }
}

impl Schedule<'_> {
    /// `sched.widen`
    pub fn widen(&mut self, user: impl Into<Value>, buffer: BufferName, bits: i64) -> Result<()> {
        self.run(|b| Widen::build(b, user.into(), buffer, bits)).map(drop)
    }
}
