//! Ops as hardware sees them: loops unrolled, both sides of each branch built, and each element that
//! is already at hand taken from a wire.

use super::latency::{BUS_READ, CYCLE, MEMORY_READ, latency};
use super::ports::Storage;
use super::{Limit, pipeline_obstacle};
use crate::facts::all_hold;
use crate::{Access, Facts, accesses, resolve};
use terrace_dialects::hls::Transfer;
use terrace_dialects::tir::{self, For};
use terrace_ir::{Body, Cond, Expr, Map, Op, Value, recurse};

/// The most ops in a loop that asks to be pipelined.
const MAX_NODES: usize = 50_000;
/// The same for any other circuit. Every outer loop is one, and the work grows with the square.
const MAX_UNASKED_NODES: usize = 1_500;

/// One copy of an op.
pub(super) struct Node {
    pub latency: i64,
    /// Earlier nodes that it waits for.
    pub inputs: Vec<usize>,
}

/// A node that uses a buffer or a stream.
pub(super) struct Touch {
    pub node: usize,
    pub op: Op,
    pub storage: Value,
    /// Empty for any element, unless there is only one.
    pub indices: Vec<Expr>,
    pub writes: bool,
    /// Whether it needs no port: a later store replaces it, or its element stays in a register.
    pub is_free: bool,
    /// Whether `indices` say just what it uses.
    is_exact: bool,
    /// The branches that it is in.
    branches: Vec<usize>,
}

pub(super) struct Circuit<'a> {
    pub ir: &'a Body,
    pub nodes: Vec<Node>,
    pub touches: Vec<Touch>,
    max_nodes: usize,
    makers: Map<Value, usize>,
    indices: Map<Value, Expr>,
    branches: Vec<usize>,
}

/// Whether two subscripts may name one element at the same time.
pub(super) fn may_meet(a: &[Expr], b: &[Expr]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.terms() != b.terms() || a.constant_term() == b.constant_term())
}

impl<'a> Circuit<'a> {
    fn new(ir: &'a Body) -> Circuit<'a> {
        let (nodes, touches, makers, indices, branches) = Default::default();
        Circuit { ir, nodes, touches, max_nodes: MAX_UNASKED_NODES, makers, indices, branches }
    }

    pub(super) fn of_ops(ir: &'a Body, ops: &[Op]) -> Result<Circuit<'a>, Limit> {
        let mut circuit = Circuit::new(ir);
        ops.iter().try_for_each(|&op| circuit.add(op)).map(|()| circuit)
    }

    /// All that starts together when the loop is pipelined. Its variable then counts those starts.
    pub(super) fn of_iteration(ir: &'a Body, each: For) -> Result<Circuit<'a>, Limit> {
        if let Some(op) = pipeline_obstacle(ir, each) {
            let what =
                ir.cast::<For>(op).map_or(format!("`{}`", ir.name(op)), |it| ir.show(&it.variable(ir)));
            return Err(Limit { cause: format!("{what} inside it cannot be unrolled"), loc: ir.loc(op) });
        }
        let (mut circuit, variable) = (Circuit::new(ir), each.variable(ir));
        let copies =
            each.unroll_factor(ir).unwrap_or(1).min(each.extent(ir).as_constant().unwrap_or(i64::MAX)).max(1);
        if each.interval(ir).is_some() {
            circuit.max_nodes = MAX_NODES;
        }
        for copy in 0..copies {
            circuit
                .indices
                .insert(variable, resolve(ir, &each.lower(ir)) + Expr::from(variable) * copies + copy);
            circuit.add_block(each.body(ir), each.op())?;
        }
        circuit.keep_in_registers(variable);
        Ok(circuit)
    }

    /// The cycles from its first op to the end of its last.
    pub(super) fn cycles(&self) -> i64 {
        let mut ends = Vec::new();
        for node in &self.nodes {
            ends.push(node.inputs.iter().map(|&input| ends[input]).max().unwrap_or(0) + node.latency);
        }
        let has_write = self.touches.iter().any(|touch| touch.writes);
        (ends.into_iter().max().unwrap_or(0) + CYCLE - 1) / CYCLE + i64::from(has_write)
    }

    /// Whether a subscript uses a value that the circuit computes from data.
    pub(super) fn is_computed(&self, index: &Expr) -> bool {
        index.vars().iter().any(|value| value.index() >= self.ir.value_capacity())
    }

    /// An element that every iteration uses, and that nothing else may name, is loaded before the
    /// loop and stored after it.
    fn keep_in_registers(&mut self, variable: Value) {
        let is_fixed = |touch: &Touch| {
            touch.is_exact
                && touch.indices.iter().all(|index| !index.uses(variable) && !self.is_computed(index))
        };
        let fixed: Vec<_> = self.touches.iter().map(is_fixed).collect();
        for position in (0..fixed.len()).filter(|&position| fixed[position]) {
            let own = &self.touches[position];
            let is_harmless = |other: &Touch| {
                other.storage != own.storage
                    || !(own.writes || other.writes)
                    || other.indices == own.indices
                    || !may_meet(&own.indices, &other.indices)
            };
            if self.touches.iter().all(is_harmless) {
                self.nodes[own.node].latency = 0;
                self.touches[position].is_free = true;
            }
        }
    }

    fn place(&self, index: &Expr) -> Expr {
        let copy = |value: Value| {
            Some(Value::from_index(self.ir.value_capacity() + self.makers.get(&value)?).into())
        };
        resolve(self.ir, index).substitute(|value| self.indices.get(&value).cloned().or_else(|| copy(value)))
    }

    fn decide(&self, guard: &[Cond]) -> Option<bool> {
        all_hold(guard.iter().map(|cond| cond.map(|expr| self.place(expr)).as_constant()))
    }

    fn push(&mut self, op: Op, latency: i64, mut inputs: Vec<usize>) -> usize {
        inputs.extend(self.ir.operands(op).iter().filter_map(|operand| self.makers.get(operand)));
        inputs.extend(self.branches.last());
        self.nodes.push(Node { latency, inputs });
        let node = self.nodes.len() - 1;
        self.makers.extend(self.ir.results(op).iter().map(|&result| (result, node)));
        node
    }

    fn add_block(&mut self, block: terrace_ir::Block, owner: Op) -> Result<(), Limit> {
        // Even an empty body counts, so that the limit ends every loop.
        self.push(owner, 0, Vec::new());
        self.check_room(0, owner)?;
        let ir = self.ir;
        ir.ops(block).try_for_each(|op| recurse(|| self.add(op)))
    }

    fn check_room(&self, more: usize, owner: Op) -> Result<(), Limit> {
        if self.nodes.len().saturating_add(more) <= self.max_nodes {
            return Ok(());
        }
        Err(Limit { cause: format!("unrolled, it has over {} ops", self.max_nodes), loc: self.ir.loc(owner) })
    }

    fn add(&mut self, op: Op) -> Result<(), Limit> {
        let ir = self.ir;
        if let Some(each) = ir.cast::<For>(op) {
            let Some(count) = self.place(&each.extent(ir)).as_constant() else {
                return Err(Limit { cause: "a loop inside it cannot be unrolled".into(), loc: ir.loc(op) });
            };
            self.check_room(count.max(0) as usize, op)?;
            let lower = self.place(&each.lower(ir));
            for copy in 0..count {
                self.indices.insert(each.variable(ir), &lower + copy);
                self.add_block(each.body(ir), op)?;
            }
        } else if let Some(branch) = ir.cast::<tir::If>(op) {
            let truth =
                self.decide(&branch.guard(ir)).filter(|&holds| !holds || branch.condition(ir).is_none());
            let mut yielded = Vec::new();
            for (block, _) in ir.blocks_of(op).zip([true, false]).filter(|&(_, side)| truth != Some(!side)) {
                let test = truth.is_none().then(|| self.push(op, 0, Vec::new()));
                self.branches.extend(test);
                self.add_block(block, op)?;
                self.branches.truncate(self.branches.len() - usize::from(test.is_some()));
                yielded.push(self.nodes.len() - 1);
            }
            self.push(
                op,
                i64::from(truth.is_none()),
                if ir.results(op).is_empty() { Vec::new() } else { yielded },
            );
        } else if let Some(Transfer { stream, indices, writes }) = Transfer::of(ir, op) {
            let indices = indices.iter().map(|index| self.place(index)).collect();
            let node = self.push(op, latency(ir, op), Vec::new());
            self.touch(node, op, stream, indices, writes).is_exact = false;
        } else if let [access @ Access { indices: Some(_), .. }] = &accesses(ir, op)[..] {
            let lanes = (0..access.lanes).map(|lane| self.add_access(access, lane)).collect();
            if access.lanes > 1 {
                self.push(op, 0, lanes);
            }
        } else {
            let node = self.push(op, latency(ir, op), Vec::new());
            for access in accesses(ir, op) {
                access.storage(ir).into_iter().for_each(|storage| {
                    self.touch(node, op, storage, Vec::new(), access.writes).is_exact = false
                });
            }
        }
        Ok(())
    }

    fn touch(&mut self, node: usize, op: Op, storage: Value, indices: Vec<Expr>, writes: bool) -> &mut Touch {
        self.touches.push(Touch {
            node,
            op,
            storage,
            indices,
            writes,
            is_free: false,
            is_exact: true,
            branches: self.branches.clone(),
        });
        self.touches.last_mut().expect("just pushed")
    }

    fn add_access(&mut self, access: &Access, lane: i64) -> usize {
        let (ir, op) = (self.ir, access.op);
        if self.decide(&access.guard) == Some(false) {
            return self.push(op, 0, Vec::new());
        }
        let storage = access.storage(ir).expect("it has a buffer");
        let shaped = terrace_dialects::Shaped::of(ir.ty(storage)).expect("a buffer");
        let indices = match access.place_in_storage(ir).filter(|_| access.buffer != Some(storage)) {
            Some((position, _)) => unravel(position + lane, &shaped.shape),
            None => {
                let mut indices = access.indices.clone().unwrap_or_default();
                indices.last_mut().into_iter().for_each(|last| *last = &*last + lane);
                indices
            }
        };
        let indices: Vec<_> = indices.iter().map(|index| self.place(index)).collect();
        let (mut inputs, mut is_at_hand) = (Vec::new(), false);
        for earlier in self
            .touches
            .iter_mut()
            .rev()
            .filter(|it| it.storage == storage && may_meet(&it.indices, &indices))
        {
            let is_same = earlier.indices == indices && earlier.is_exact;
            if access.writes {
                if !is_same {
                    break;
                }
                earlier.is_free |= earlier.writes && earlier.branches.starts_with(&self.branches);
            } else if is_same && self.branches.starts_with(&earlier.branches) {
                is_at_hand = true;
                inputs.push(earlier.node);
                break;
            } else if earlier.writes {
                inputs.push(earlier.node);
            }
        }
        let wait = match Storage::of(ir, storage) {
            _ if access.writes || is_at_hand => 0,
            Storage::Master(_) => BUS_READ,
            kind if kind.is_registers(&indices) => 0,
            _ => MEMORY_READ,
        };
        let node = self.push(op, wait, inputs);
        if !is_at_hand {
            self.touch(node, op, storage, indices, access.writes);
        }
        node
    }
}

/// The subscripts of a row-major position.
fn unravel(mut position: Expr, shape: &[Expr]) -> Vec<Expr> {
    let mut indices = Vec::new();
    for size in shape.iter().skip(1).rev() {
        indices.push(Facts::default().simplify(&position.modulo(size)));
        position = position.floor_div(size);
    }
    indices.extend(shape.first().map(|_| position));
    indices.into_iter().rev().collect()
}
