//! The bits of a word. Bit 0 is the lowest, and a vector's lane 0 lies there.

use super::raw_type;
use terrace::{
    Body, Constraint, Datum, Evaluate, Evaluator, Fold, Folded, Int, Op, Result, Type, Value, Verify, ensure,
    interface, op,
};

pub(super) const PACKED: Constraint = Constraint {
    description: "a signless integer, a float, a vector of them, a fixed-point number or a record",
    accepts: |ty| {
        Layout::of(ty).is_some() && ty.scalar().int_width().is_none_or(|_| ty.scalar().is_signless())
    },
};
const WORD: Constraint =
    Constraint { description: "a signless integer", accepts: |ty| ty.is_signless() && !ty.is_index() };

/// How the values of a type lie in a word.
#[derive(Clone, Copy)]
pub struct Layout {
    lanes: Option<u32>,
    lane_width: u32,
    is_float: bool,
}

impl Layout {
    /// The layout of a type that has one. `index` has no width in hardware.
    pub fn of(ty: Type) -> Option<Layout> {
        let scalar = if ty.lanes().is_some() { ty.scalar() } else { raw_type(ty).unwrap_or(ty) };
        let (lane_width, lanes) = (scalar.bit_width()?, u32::try_from(ty.lanes().unwrap_or(1)).ok()?);
        let has_width = !scalar.is_index() && lanes > 0 && lane_width.checked_mul(lanes).is_some();
        has_width.then(|| Layout {
            lanes: ty.lanes().map(|_| lanes),
            lane_width,
            is_float: scalar.float_kind().is_some(),
        })
    }

    pub(super) fn of_value(ir: &Body, value: Value) -> Layout {
        Layout::of(ir.ty(value)).expect("verified to have a layout")
    }

    /// Bits in all.
    pub fn width(self) -> u32 {
        self.lane_width * self.lanes.unwrap_or(1)
    }

    /// A value's bits, unsigned.
    fn pack(self, value: &Datum) -> Int {
        value.lanes().iter().rev().fold(0i64.into(), |higher, lane| {
            let bits = if self.is_float { lane.bits().into() } else { lane.int().unsigned(self.lane_width) };
            &(&higher << self.lane_width) | &bits
        })
    }

    /// The value in the low bits of a word.
    pub(super) fn unpack(self, word: &Int) -> Datum {
        let lane = |lane: u32| {
            let bits = (word >> (lane * self.lane_width)).unsigned(self.lane_width);
            if self.is_float { Datum::Float(bits.low_bits()) } else { bits.wrap(self.lane_width).into() }
        };
        self.lanes.map_or_else(|| lane(0), |lanes| (0..lanes).map(lane).collect())
    }
}

/// Evaluates an op that lays its operands side by side, with the first lowest or highest.
pub(super) fn joiner(ir: &Body, op: Op, is_first_lowest: bool) -> Evaluator {
    let mut parts: Vec<_> =
        ir.operands(op).iter().map(|&part| Layout::of_value(ir, part)).enumerate().collect();
    if is_first_lowest {
        parts.reverse();
    }
    let whole = Layout::of_value(ir, ir.results(op)[0]);
    Box::new(move |x| {
        let join =
            |higher: Int, &(at, part): &(usize, Layout)| &(&higher << part.width()) | &part.pack(&x[at]);
        whole.unpack(&parts.iter().fold(0i64.into(), join))
    })
}

/// The part of a word that an op reads or replaces. It starts at bit `offset + position * stride`.
/// With a position that is not from 0 to below `count`, it reads as zeros and nothing is replaced,
/// and the same goes for any of its bits that lie beyond the word.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    /// The whole.
    pub word: Value,
    /// What the part is replaced by, unless it is read.
    pub part: Option<Value>,
    /// The constant term of its start.
    pub offset: u32,
    /// An `index`, if its start is not a constant.
    pub position: Option<Value>,
    /// The distance in bits from one position to the next.
    pub stride: u32,
    /// The number of positions.
    pub count: u32,
}

/// An op on one [`Window`]. Its operands are the part, the word and the position, as far as it has them.
pub trait Windowed {
    /// Where it reads or replaces.
    fn window(&self, ir: &Body) -> Window;
}

impl Window {
    pub(super) fn evaluator(self, ir: &Body, result: Value) -> Evaluator {
        let [word, part] = [self.word, self.part.unwrap_or(result)].map(|value| Layout::of_value(ir, value));
        let (word_at, mask) = (usize::from(self.part.is_some()), Int::range(part.width(), false).1);
        Box::new(move |x| {
            let position = x.get(word_at + 1).map_or(0, Datum::index);
            let is_inside = (0..i64::from(self.count)).contains(&position);
            let start = if is_inside { self.offset + position as u32 * self.stride } else { word.width() };
            let bits = word.pack(&x[word_at]);
            if self.part.is_none() {
                return part.unpack(&(&bits >> start));
            }
            let changes = &(&(&bits >> start) & &mask) ^ &part.pack(&x[0]);
            word.unpack(&(&bits ^ &(&changes << start)))
        })
    }

    /// Reading a constant place that was just written gives what was written.
    pub(super) fn fold(self, ir: &Body, result: Value) -> Option<Folded> {
        let written = ir.interface::<dyn Windowed>(ir.defining_op(self.word)?)?.window(ir);
        let is_same_place = self.position.or(written.position).is_none() && self.offset == written.offset;
        let part = written.part.filter(|&part| self.part.is_none() && ir.ty(part) == ir.ty(result));
        part.filter(|_| is_same_place).map(Folded::Value)
    }
}

fn verify_slice(ir: &Body, op: Op, window: Window, offset: Option<i64>) -> Result<()> {
    let (loc, part) = (ir.loc(op), window.part.unwrap_or(ir.results(op)[0]));
    ensure!(
        offset.is_some() != window.position.is_some(),
        loc,
        "expected one position: a number or an `index` value"
    );
    let (start, length) = (i128::from(offset.unwrap_or(0)), Layout::of_value(ir, part).width());
    ensure!(
        start >= 0 && start + i128::from(length) <= i128::from(window.count),
        loc,
        "expected bits from 0 to {} of {}, found bits {start} to {}",
        i64::from(window.count) - 1,
        ir.show(&window.word),
        start + i128::from(length) - 1
    );
    Ok(())
}

macro_rules! slices {
    ($word:ident; $($(#[$doc:meta])* $op:ident $name:literal $format:literal $($part:ident($($is:tt)*))? -> ($($result:tt)*);)*) => {$(
        $(#[$doc])*
        #[op($name, pure, format = $format)]
        pub struct $op {
            $(#[operand($($is)*)] $part: Value,)?
            #[operand(is = PACKED)]
            $word: Value,
            #[operand(type = Type::index())]
            position: Option<Value>,
            #[attr]
            offset: Option<i64>,
            #[result($($result)*)]
            result: Value,
        }

        #[interface]
        impl Windowed for $op {
            fn window(&self, ir: &Body) -> Window {
                let (word, offset) = (self.$word(ir), self.offset(ir).unwrap_or(0) as u32);
                let (part, count) = (None$(.or(Some(self.$part(ir))))?, Layout::of_value(ir, word).width());
                Window { word, part, offset, position: self.position(ir), stride: 1, count }
            }
        }

        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                verify_slice(ir, self.op(), self.window(ir), self.offset(ir))
            }
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                self.window(ir).evaluator(ir, self.result(ir))
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                self.window(ir).fold(ir, self.result(ir))
            }
        }
    )*};
}

slices! {
    word;
    /// One bit: `hls.get_bit %word[7]`, or `hls.get_bit %word[%i]`. A bit outside the word is 0.
    GetBit "hls.get_bit" "$word[{$position}{$offset}]" -> (type = Type::bool());
    /// The word with one bit replaced: `hls.set_bit %bit, %word[%i]`. A bit outside the word is dropped.
    SetBit "hls.set_bit" "$bit, $word[{$position}{$offset}]" bit(type = Type::bool()) -> (type = word);
    /// The value whose bits start at a position: `hls.slice %word[64] : f32`. Bits beyond the word are
    /// 0, and so are all from a negative position.
    Slice "hls.slice" "$word[{$position}{$offset}] attr-dict : type($result)" -> (is = PACKED);
    /// The word with a value in place of the bits that `hls.slice` would read: `hls.set_slice %x, %word[64]`.
    SetSlice "hls.set_slice" "$part, $word[{$position}{$offset}]" part(is = PACKED) -> (type = word);
}

fn verify_width(ir: &Body, op: Op) -> Result<()> {
    let width = |&value: &Value| u64::from(Layout::of_value(ir, value).width());
    let (expected, result) = (ir.operands(op).iter().map(width).sum::<u64>(), ir.results(op)[0]);
    let (ty, found) = (ir.ty(result), width(&result));
    ensure!(
        expected == found,
        ir.loc(op),
        "expected a type of {expected} bits, found {ty}, which has {found}"
    );
    Ok(())
}

/// The same bits as another type: `hls.bitcast %word : i512 to vector<16xf32>`.
#[op("hls.bitcast", pure, format = "$input attr-dict : type($input) to type($result)")]
pub struct Bitcast {
    #[operand(is = PACKED)]
    input: Value,
    #[result(is = PACKED)]
    result: Value,
}

/// The bits of several values, with the first highest: `hls.concat %high, %low : i24`.
#[op("hls.concat", pure, format = "$parts attr-dict : type($result)")]
pub struct Concat {
    #[operand(is = PACKED)]
    parts: Vec<Value>,
    #[result(is = PACKED)]
    result: Value,
}

macro_rules! joins {
    ($($op:ident),*) => {$(
        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                verify_width(ir, self.op())
            }
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                joiner(ir, self.op(), false)
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                let &[input] = ir.operands(self.op()) else { return None };
                let origin = ir.defined_by::<Bitcast>(input).map(|cast| cast.input(ir));
                [input].into_iter().chain(origin).find(|&it| ir.ty(it) == ir.ty(self.result(ir))).map(Folded::Value)
            }
        }
    )*};
}

joins!(Bitcast, Concat);

/// The bits in the opposite order.
#[op("hls.reverse", pure, format = "$word attr-dict : type($word)")]
pub struct Reverse {
    #[operand(is = WORD)]
    word: Value,
    #[result(type = word)]
    result: Value,
}

#[interface]
impl Evaluate for Reverse {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let width = Layout::of_value(ir, self.word(ir)).width();
        Box::new(move |x| {
            let mut bytes = vec![0; width.div_ceil(8) as usize];
            x[0].int().write_le_bytes(&mut bytes);
            let reversed: Vec<u8> = bytes.iter().rev().map(|byte| byte.reverse_bits()).collect();
            (&Int::from_le_bytes(&reversed) >> (width.next_multiple_of(8) - width)).into()
        })
    }
}

#[interface]
impl Fold for Reverse {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        ir.defined_by::<Reverse>(self.word(ir)).map(|inner| Folded::Value(inner.word(ir)))
    }
}

/// The number of ones, in a type that holds every count as unsigned: `hls.count %word : i512 to i10`.
#[op("hls.count", pure, format = "$word attr-dict : type($word) to type($result)")]
pub struct Count {
    #[operand(is = WORD)]
    word: Value,
    #[result(is = WORD)]
    result: Value,
}

#[interface]
impl Verify for Count {
    fn verify(&self, ir: &Body) -> Result<()> {
        let [most, found] = [self.word(ir), self.result(ir)].map(|value| Layout::of_value(ir, value).width());
        let needed = u32::BITS - most.leading_zeros();
        ensure!(
            found >= needed,
            ir.loc(*self),
            "expected at least {needed} bits to count to {most}, found i{found}"
        );
        Ok(())
    }
}

#[interface]
impl Evaluate for Count {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let [word, count] = [self.word(ir), self.result(ir)].map(|value| Layout::of_value(ir, value));
        Box::new(move |x| count.unpack(&word.pack(&x[0]).to_big().magnitude().count_ones().into()))
    }
}
