//! Bounded queues between stages.

use super::Dataflow;
use crate::reads_as;
use crate::shaped::verify_subscripts;
use terrace::{
    Body, Constraint, Expr, Op, Result, Type, Validate, Value, Verify, dialect_type, ensure, interface, op,
};

const MAX_STREAMS: i64 = 1 << 16;
const MAX_DEPTH: i64 = 1 << 30;

const STREAM: Constraint = Constraint { description: "an !hls.stream", accepts: StreamType::is };

/// A first-in, first-out queue, `!hls.stream<f32>`, or an array of them,
/// `!hls.stream<f32, shape = [4, 5]>`. It holds whatever a buffer may hold.
#[dialect_type("hls.stream")]
pub struct StreamType {
    /// The type of the items.
    pub element: Type,
    /// The number of queues along each axis.
    #[default(Vec::<i64>::new())]
    pub shape: Vec<i64>,
}

impl StreamType {
    /// The type of a value that is known to be a stream.
    pub fn of_value(ir: &Body, stream: Value) -> StreamType {
        StreamType::of(ir.ty(stream)).expect("verified to be a stream")
    }

    /// The number of queues.
    pub fn count(&self) -> usize {
        self.shape.iter().product::<i64>() as usize
    }

    /// The row-major position of a queue.
    pub fn position(&self, indices: &[Expr]) -> Expr {
        crate::position_in(self.shape.iter().copied(), indices)
    }

    fn item_of(ty: Type) -> Option<Type> {
        reads_as(StreamType::of(ty)?.element)
    }

    fn member_of(ty: Type) -> Option<Type> {
        Some(StreamType { shape: Vec::new(), ..StreamType::of(ty)? }.into())
    }
}

#[interface]
impl Validate for StreamType {
    fn validate(&self) -> Result<(), String> {
        crate::shaped::validate(&[], self.element)?;
        let grow = |count: i64, &extent: &i64| count.checked_mul(extent).filter(|_| extent >= 1);
        match self.shape.iter().try_fold(1, grow) {
            Some(..=MAX_STREAMS) => Ok(()),
            _ => Err(format!("expected an array of 1 to {MAX_STREAMS} streams, found {:?}", self.shape)),
        }
    }
}

/// Makes empty streams that hold up to `depth` items each. They must be empty again when the
/// dataflow region ends.
#[op("hls.stream", allocates, format = "{depth $depth} attr-dict : type($stream)")]
pub struct Stream {
    #[attr(default = 2i64)]
    depth: i64,
    #[result(is = STREAM)]
    stream: Value,
}

#[interface]
impl Verify for Stream {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, depth) = (ir.loc(*self), self.depth(ir));
        ensure!((1..=MAX_DEPTH).contains(&depth), loc, "expected a depth of 1 to {MAX_DEPTH}, found {depth}");
        let is_placed = ir.parent(self.op()).is_some_and(|parent| ir.is::<Dataflow>(parent));
        ensure!(is_placed, loc, "expected `hls.stream` directly inside an `hls.dataflow`");
        Ok(())
    }
}

/// One stream of an array, to pass to a function: `%west = hls.pick %across[%i, %j]`.
#[op("hls.pick", pure, format = "$array[$indices]")]
pub struct Pick {
    #[operand(is = STREAM)]
    array: Value,
    #[index]
    indices: Vec<Expr>,
    #[result(type = StreamType::member_of(array)?)]
    stream: Value,
}

/// Takes the oldest item of a stream, and waits while there is none.
#[op("hls.read", writes, format = "$stream{[$indices]}")]
pub struct Read {
    #[operand(is = STREAM)]
    stream: Value,
    #[index]
    indices: Vec<Expr>,
    #[result(type = StreamType::item_of(stream)?)]
    item: Value,
}

/// Adds an item to a stream, and waits while that is full.
#[op("hls.write", writes, format = "$item, $stream{[$indices]}")]
pub struct Write {
    #[operand(type = StreamType::item_of(stream)?)]
    item: Value,
    #[operand(is = STREAM)]
    stream: Value,
    #[index]
    indices: Vec<Expr>,
}

macro_rules! verify_subscripts {
    ($($op:ident.$stream:ident),*) => {$(
        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                verify_subscripts(ir, self.op(), self.$stream(ir), self.indices(ir).len())
            }
        }
    )*};
}

verify_subscripts!(Pick.array, Read.stream, Write.stream);

/// The declaration or parameter that a stream is or is picked from, with the indices of the pick.
pub fn stream_of(ir: &Body, mut stream: Value) -> (Value, Vec<Expr>) {
    let mut indices = Vec::new();
    // Bounded, since verifiers call this, and unverified picks may form a circle.
    for _ in 0..ir.op_capacity() {
        let Some(pick) = ir.defined_by::<Pick>(stream) else { break };
        (stream, indices) = (pick.array(ir), [pick.indices(ir), indices].concat());
    }
    (stream, indices)
}

/// An `hls.read` or an `hls.write`, looking through picks.
pub struct Transfer {
    /// The declaration or parameter.
    pub stream: Value,
    /// Which of its queues.
    pub indices: Vec<Expr>,
    /// Whether it adds an item.
    pub writes: bool,
}

impl Transfer {
    /// What an op transfers, if it is one of the two.
    pub fn of(ir: &Body, op: Op) -> Option<Transfer> {
        let writes = ir.is::<Write>(op);
        let operand = (writes || ir.is::<Read>(op)).then(|| ir.operands(op)[usize::from(writes)])?;
        let (stream, picked) = stream_of(ir, operand);
        Some(Transfer { stream, indices: [picked, ir.index_field(op, "indices")].concat(), writes })
    }
}
