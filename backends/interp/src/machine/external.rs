//! Running a function outside the program, on copies of the buffers that it is given.

use super::claims::Claims;
use super::{Frame, Memory};
use crate::Port;
use crate::bounds::Spread;
use crate::code::{Access, Class, Extern, Passed, Reg, Slot};
use terrace_dialects::external::Role;
use terrace_ir::{Datum, Result, error};
use terrace_runtime::ffi::type_index;
use terrace_runtime::linked::Word;
use terrace_runtime::{Argument, Array, packed};

/// An argument on its way out.
enum Copied {
    Scalar(Class, u64),
    Buffer(Role, Array),
}

pub(crate) struct Caller<'a, 'p> {
    pub frame: &'a mut Frame,
    pub memory: &'a mut Memory,
    pub claims: &'a mut Claims<'p>,
}

impl<'p> Caller<'_, 'p> {
    /// The function is taken to give the same outputs for the same inputs. Nothing is known of what
    /// it gives for others, so an uncertain input leaves its outputs without a bound.
    #[cold]
    pub(crate) fn call(&mut self, call: &'p Extern) -> Result<()> {
        let (mut copies, mut is_certain) = (Vec::new(), true);
        for argument in &call.arguments {
            copies.push(match argument {
                Passed::Scalar(slot) => {
                    is_certain &= self.frame.bound(*slot).is_exact();
                    Copied::Scalar(slot.class, self.frame.words[slot.reg as usize])
                }
                Passed::Buffer { role, port, access } => {
                    Copied::Buffer(*role, self.copy_out(*role, port, access, call.cursor, &mut is_certain)?)
                }
            });
        }
        let returned = invoke(call, &mut copies)?;
        let spread = if is_certain { Spread::EXACT } else { Spread::ANY };
        for (argument, copy) in call.arguments.iter().zip(&copies) {
            if let (Passed::Buffer { port, access, .. }, Copied::Buffer(Role::Out | Role::InOut, array)) =
                (argument, copy)
            {
                self.copy_in(array, port, access, call.cursor, &spread)?;
            }
        }
        if let Some((slot, datum)) = call.returned.zip(returned) {
            self.frame.set(slot, &datum);
            self.frame.spreads.get_mut(slot.reg as usize).into_iter().for_each(|known| *known = spread);
        }
        Ok(())
    }

    /// The storage of a buffer, and the position in it of the buffer's element `at`.
    fn locate(&mut self, access: &Access, cursor: Reg, at: usize) -> Result<(usize, usize)> {
        self.frame.words[cursor as usize] = at as u64;
        let position = access.position(&self.frame.words).ok_or_else(|| access.out_of_range(self.frame))?;
        Ok((self.frame.words[access.window.storage as usize] as usize, position))
    }

    fn copy_out(
        &mut self,
        role: Role,
        port: &Port,
        access: &'p Access,
        cursor: Reg,
        is_certain: &mut bool,
    ) -> Result<Array> {
        let sizes: Vec<usize> =
            access.axes.iter().map(|&(_, size)| self.frame.words[size as usize] as usize).collect();
        let mut array = port.zeros(&sizes)?;
        for at in 0..port.count(&array) {
            let (number, position) = self.locate(access, cursor, at)?;
            let storage = &self.memory.storages[number];
            if role != Role::Out {
                if !storage.is_written(position) {
                    return Err(access.unwritten(self.frame, storage));
                }
                *is_certain &= storage.bound(position).is_exact();
                port.set(&mut array, at, &storage.get(position));
            }
            self.claims.touch(storage, position, access, self.frame, role.is_written())?;
        }
        Ok(array)
    }

    fn copy_in(
        &mut self,
        array: &Array,
        port: &Port,
        access: &Access,
        cursor: Reg,
        spread: &Spread,
    ) -> Result<()> {
        for at in 0..port.count(array) {
            let (number, position) = self.locate(access, cursor, at)?;
            let storage = &mut self.memory.storages[number];
            if !storage.put(position, port.get(array, at), spread) {
                return Err(access.read_only(self.frame, storage));
            }
        }
        Ok(())
    }
}

fn invoke(call: &Extern, copies: &mut [Copied]) -> Result<Option<Datum>> {
    let class = call.returned.map(|Slot { class, .. }| class);
    let Some(function) = call.function else {
        let mut arguments: Vec<Argument<'_>> = copies.iter_mut().map(as_packed).collect();
        let wanted = match class {
            Some(Class::Float(_)) => type_index::FLOAT,
            Some(_) => type_index::INT,
            None => type_index::NONE,
        };
        let word = packed::call(&call.name, &mut arguments, wanted)
            .map_err(|reason| error!(call.loc, "{reason}"))?;
        return Ok(class.map(|class| match class {
            Class::Float(kind) => Datum::Float(kind.encode(f64::from_bits(word))),
            _ => class.datum(word),
        }));
    };
    let words: Vec<Word> = copies.iter_mut().map(as_word).collect();
    // SAFETY: the program states the function's signature, and is trusted in that as C source would be.
    let word = unsafe { function.call(&words, matches!(class, Some(Class::Float(_)))) };
    Ok(class.map(|class| match class {
        Class::Float(kind) => Datum::Float(word & (u64::MAX >> (64 - kind.width()))),
        _ => class.datum(word),
    }))
}

fn as_packed(copy: &mut Copied) -> Argument<'_> {
    match copy {
        Copied::Scalar(Class::Int(1), word) => Argument::Bool(*word != 0),
        Copied::Scalar(Class::Float(kind), word) => Argument::Float(kind.decode(*word)),
        Copied::Scalar(_, word) => Argument::Int(*word as i64),
        Copied::Buffer(Role::In, array) => Argument::Input(array),
        Copied::Buffer(_, array) => Argument::Output(array),
    }
}

fn as_word(copy: &mut Copied) -> Word {
    match copy {
        Copied::Scalar(Class::Int(1), word) => Word::Integer(*word & 1),
        Copied::Scalar(Class::Float(_), word) => Word::Float(*word),
        Copied::Scalar(_, word) => Word::Integer(*word),
        Copied::Buffer(_, array) => Word::Integer(array.bytes_mut().as_mut_ptr().expose_provenance() as u64),
    }
}
