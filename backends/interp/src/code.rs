//! The register program that a function is compiled to. Each lane of a vector has a register of
//! its own, so every instruction is scalar.

use crate::Port;
use crate::bounds::Rule;
use std::sync::Arc;
use terrace_dialects::external::Role;
use terrace_dialects::simt::Queue;
use terrace_ir::{Datum, Dense, FloatKind, Int, Loc, Name, Relation, Type};
use terrace_runtime::linked;

/// A position in a frame's registers.
pub(crate) type Reg = u32;
/// A position in a function's code.
pub(crate) type Label = u32;
/// An evaluator that the lanes of one op share.
pub(crate) type Kernel = Arc<dyn Fn(&[Datum]) -> Datum + Send + Sync>;

/// How a scalar is held.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Class {
    /// In a word, sign-extended from this width.
    Int(u8),
    /// In a word, as its bits.
    Float(FloatKind),
    /// As a [`Datum`]: wide integers, and the values of other dialects.
    Boxed,
}

impl Class {
    pub(crate) const INDEX: Class = Class::Int(64);

    pub(crate) fn of(scalar: Type) -> Class {
        match (scalar.int_width(), scalar.float_kind()) {
            (Some(width @ ..=64), _) => Class::Int(width as u8),
            (_, Some(kind)) => Class::Float(kind),
            _ => Class::Boxed,
        }
    }

    /// The value in a word of a class that is not boxed.
    #[inline]
    pub(crate) fn datum(self, word: u64) -> Datum {
        match self {
            Class::Float(_) => Datum::Float(word),
            _ => Datum::Int(Int::from(word as i64)),
        }
    }

    /// The word of a class that is not boxed.
    #[inline]
    pub(crate) fn word(self, datum: &Datum) -> u64 {
        match self {
            Class::Int(width) => sign_extend(datum.int().low_bits(), width),
            _ => datum.bits(),
        }
    }
}

#[inline]
pub(crate) fn sign_extend(word: u64, width: u8) -> u64 {
    let spare = 64 - u32::from(width);
    ((word << spare) as i64 >> spare) as u64
}

/// A register, and how to read it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Slot {
    pub reg: Reg,
    pub class: Class,
}

impl Slot {
    pub(crate) fn index(reg: Reg) -> Slot {
        Slot { reg, class: Class::INDEX }
    }
}

/// The registers that say where a tensor or buffer lies.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub storage: Reg,
    /// The position of its first element in the storage.
    pub origin: Reg,
    /// The positions that it may touch. A view can reach beyond its source, but may not touch that.
    pub start: Reg,
    pub end: Reg,
}

impl Window {
    pub(crate) fn slots(self) -> [Slot; 4] {
        [self.storage, self.origin, self.start, self.end].map(Slot::index)
    }
}

/// What a message needs to know about an op, in the user's names.
pub(crate) struct Site {
    pub loc: Loc,
    pub text: String,
    /// The indices and extents whose values explain a fault.
    pub variables: Vec<(String, Reg)>,
}

/// One element of a tensor or buffer.
pub(crate) struct Access {
    pub window: Window,
    /// The index and the extent of each axis.
    pub axes: Box<[(Reg, Reg)]>,
    /// Added to the row-major position, in which case only the sum has to be in range.
    pub offset: Option<Reg>,
    pub lane: Option<u32>,
    pub site: Arc<Site>,
}

pub(crate) struct Alloc {
    /// Its `storage` starts as [`NO_STORAGE`], and is reused when the instruction runs again.
    pub window: Window,
    pub shape: Vec<Reg>,
    pub class: Class,
    pub origin: Origin,
    pub site: Site,
}

pub(crate) const NO_STORAGE: u64 = u64::MAX;

/// How the elements of a storage get their values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// They are given, and never change.
    Given,
    Stores,
    /// By stores, but each may be read before that, and then has any value.
    Overread,
    Scan,
    /// Each is computed when first read, by the code at `entry` with its position in `position`.
    Demand {
        entry: Label,
        position: Reg,
    },
}

/// An operand or a result of an evaluator.
pub(crate) struct Group {
    pub slots: Vec<Slot>,
    pub is_vector: bool,
}

pub(crate) struct Apply {
    pub kernel: Kernel,
    pub operands: Vec<Group>,
    pub results: Vec<Group>,
}

pub(crate) struct Call {
    pub function: usize,
    /// One for each of the callee's [`Function::inputs`].
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
    pub loc: Loc,
}

pub(crate) struct Extern {
    pub name: Name,
    /// `None` for a packed function.
    pub function: Option<linked::Function>,
    pub arguments: Vec<Passed>,
    pub returned: Option<Slot>,
    /// The offset of every access among the arguments.
    pub cursor: Reg,
    pub loc: Loc,
}

/// An argument of an external function.
pub(crate) enum Passed {
    Scalar(Slot),
    Buffer { role: Role, port: Box<Port>, access: Access },
}

pub(crate) struct Return {
    pub values: Vec<Slot>,
    /// The storages among the values, which outlive the call.
    pub storages: Vec<Reg>,
}

/// Derives the bound of a result that has just been computed.
pub(crate) struct Track {
    pub rule: Rule,
    pub kernel: Kernel,
    pub operands: Vec<Slot>,
    pub result: Slot,
}

/// Gives up the bounds of all that an op produced, if a value that steered it is uncertain.
#[derive(Default)]
pub(crate) struct Blur {
    pub causes: Vec<Slot>,
    pub results: Vec<Reg>,
    pub elements: Vec<Access>,
    pub buffers: Vec<Window>,
}

/// Threads that wait for each other: a whole block, or with an exchange each warp.
pub(crate) struct Meeting {
    pub site: Site,
    pub exchange: Option<Exchange>,
}

pub(crate) struct Exchange {
    pub offered: Vec<Slot>,
    pub taken: Vec<Take>,
}

/// One of the values that the thread in some lane offers.
pub(crate) struct Take {
    pub to: Slot,
    pub lane: Reg,
    pub which: usize,
}

/// The element of shared memory that a signal is.
pub(crate) struct Signal(pub Access);

/// Who makes the accesses that follow.
pub(crate) enum Agent {
    Thread,
    Queue(Queue),
    /// The copy engine, for the current phase.
    Signal(Signal),
}

/// The steps of a launch. Its blocks run one after another, and each thread is a task.
pub(crate) enum Simt {
    OpenGrid {
        threads: [usize; 3],
    },
    /// Comes after the block's shared storage is made, and before its threads are.
    EnterBlock {
        position: [Reg; 3],
    },
    CloseGrid,
    Arrive(Arc<Meeting>),
    /// Waits until all have arrived.
    Leave(Arc<Meeting>),
    /// Says which bytes of the block's memory a storage takes.
    Place {
        storage: Reg,
        offset: usize,
        element_bytes: usize,
    },
    ActAs(Agent),
    Commit(Queue),
    Wait {
        queue: Queue,
        spared: u32,
    },
    /// Arrivals are counted in threads, of which a warp has to make up one.
    SetSignal {
        signal: Signal,
        arrivals: i64,
    },
    /// Bytes that have come are negative.
    Count {
        signal: Signal,
        arrivals: i64,
        bytes: i64,
    },
    Await {
        signal: Signal,
        parity: Reg,
        site: Site,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum IndexOp {
    FloorDiv,
    Mod,
    Min,
    Max,
}

#[derive(Clone, Copy)]
pub(crate) enum IntOp {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy)]
pub(crate) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
}

/// The arithmetic instructions are short cuts for the commonest evaluators.
#[rustfmt::skip]
pub(crate) enum Instr {
    Move { to: Reg, from: Reg },
    MoveBoxed { to: Reg, from: Reg },
    /// `a * b + c` on indices.
    MulAdd { to: Reg, a: Reg, b: Reg, c: Reg },
    Index { op: IndexOp, to: Reg, a: Reg, b: Reg },
    Int { op: IntOp, width: u8, to: Reg, a: Reg, b: Reg },
    F32 { op: FloatOp, to: Reg, a: Reg, b: Reg },
    F64 { op: FloatOp, to: Reg, a: Reg, b: Reg },
    Fma { kind: FloatKind, to: Reg, a: Reg, b: Reg, c: Reg },
    Convert { source: FloatKind, target: FloatKind, to: Reg, from: Reg },
    Select { to: Reg, condition: Reg, a: Reg, b: Reg },
    Apply(Box<Apply>),

    Jump { target: Label },
    JumpUnless { value: Reg, relation: Relation, target: Label },
    /// Skips a loop that is empty.
    Enter { variable: Reg, end: Reg, target: Label },
    /// Steps a loop's variable, and goes back unless it has reached the end.
    Repeat { variable: Reg, end: Reg, target: Label },
    Call(Box<Call>),
    Extern(Box<Extern>),
    Return(Box<Return>),
    /// Ends the code of an [`Origin::Demand`].
    Supply,
    Fail(Box<Site>),

    Alloc(Box<Alloc>),
    Load { to: Slot, access: Box<Access> },
    Store { from: Slot, access: Box<Access> },

    /// Starts to check a claim of independence, and puts its number in `claim`.
    OpenClaim { claim: Reg, site: Box<Site> },
    /// Accesses now belong to the instance that `key` names.
    EnterInstance { claim: Reg, key: Box<[Reg]> },
    LeaveInstance { claim: Reg },
    CloseClaim,

    /// Makes a task that will start at `entry`, with a copy of this frame.
    Spawn { entry: Label },
    /// Waits until the tasks that this one made have ended.
    Join,
    /// Ends a task.
    Exit,
    Simt(Box<Simt>),
    Flow(Box<crate::flow::Flow>),

    Track(Box<Track>),
    Blur(Box<Blur>),
}

pub(crate) struct Function {
    pub code: Vec<Instr>,
    /// The registers of a new frame, constants included.
    pub words: Vec<u64>,
    /// As long as `words`, or empty if nothing is boxed.
    pub boxes: Vec<Datum>,
    /// Its extents in the order of their bindings, then its parameters.
    pub inputs: Vec<Slot>,
    pub loc: Loc,
}

pub(crate) struct Constant {
    pub data: &'static Dense,
    pub shape: Vec<usize>,
    pub loc: Loc,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    /// Whether values carry error bounds.
    pub tracks_bounds: bool,
    /// Whether `te.compute` gives its elements on demand.
    pub is_lazy: bool,
    /// Whether streams grow as they need to, rather than having their declared depths.
    pub sizes_streams: bool,
}

pub(crate) struct Program {
    /// The first is the entry.
    pub functions: Vec<Function>,
    /// The first storages, in order.
    pub constants: Vec<Constant>,
    pub mode: Mode,
}
