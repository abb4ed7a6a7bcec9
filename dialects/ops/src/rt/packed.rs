//! Calls of packed functions, as the runtime takes them.

use crate::tir::BufferType;
use terrace::{Body, Name, Result, Type, Value, Verify, ensure, interface, op};

/// Calls a packed function through the runtime, and fails if that does. Each letter of the
/// signature takes its values in turn:
///
/// | Letter | Stands for | Values |
/// |---|---|---|
/// | `b`, `i` | a bool, an integer | an index |
/// | `f` | a float | an f64 |
/// | `r`, `w` | a tensor that is read, or written | a buffer, its `DLDataType` as a word, its rank, each extent |
/// | `I`, `F` | the integer or float that is returned | a buffer of one index, or of one f64 |
#[op("rt.packed", writes, format = "$name as $signature($values)")]
pub struct Packed {
    #[attr]
    name: Name,
    #[attr]
    signature: Name,
    #[operand]
    values: Vec<Value>,
}

impl Packed {
    /// Whether the call may write the buffer at this position among its operands.
    pub fn writes(self, ir: &Body, position: usize) -> bool {
        let buffers_before =
            self.values(ir)[..position].iter().filter(|&&value| BufferType::is(ir.ty(value)));
        let signature = self.signature(ir);
        signature.chars().filter(|letter| !"bif".contains(*letter)).nth(buffers_before.count()) != Some('r')
    }
}

/// Takes the values of one letter. `None` if they are not there.
fn take(ir: &Body, letter: char, values: &mut impl Iterator<Item = Value>) -> Option<()> {
    let mut next = |accepts: &dyn Fn(Type) -> bool| values.next().filter(|&value| accepts(ir.ty(value)));
    let is_index = |ty: Type| ty.is_index();
    let holds = |element| {
        move |ty| BufferType::of(ty).is_some_and(|ty| ty.element == element && ty.shape == [1.into()])
    };
    match letter {
        'b' | 'i' => next(&is_index).map(drop),
        'f' => next(&|ty| ty == Type::f64()).map(drop),
        'I' => next(&holds(Type::index())).map(drop),
        'F' => next(&holds(Type::f64())).map(drop),
        'r' | 'w' => {
            let (_buffer, _dtype) = (next(&BufferType::is)?, next(&is_index)?);
            let rank = usize::try_from(ir.constant(next(&is_index)?)?.index()).ok()?;
            (0..rank).try_for_each(|_| next(&is_index).map(drop))
        }
        _ => None,
    }
}

#[interface]
impl Verify for Packed {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (signature, mut values) = (self.signature(ir), self.values(ir).iter().copied());
        let fits = signature.chars().all(|letter| take(ir, letter, &mut values).is_some());
        ensure!(
            fits && values.next().is_none(),
            ir.loc(*self),
            "expected the values of the signature {signature:?}, found ({})",
            itertools::join(ir.types(self.values(ir)), ", ")
        );
        Ok(())
    }
}
