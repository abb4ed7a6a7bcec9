//! Streams and their transfers.

use super::super::Printer;
use crate::term::Term;
use itertools::Itertools;
use terrace_dialects::hls::{Pick, Read, Stream, StreamType, Write};
use terrace_ir::{Expr, Value};

impl Printer<'_, '_> {
    fn stream_declaration(&mut self, ty: &StreamType, declarator: &str) -> String {
        let (item, axes) =
            (self.spell().stored(ty.element), ty.shape.iter().map(|size| format!("[{size}]")).join(""));
        format!("hls::stream<{}> {declarator}{axes}", self.spell().ty(item))
    }

    pub(super) fn stream_parameter(&mut self, ty: &StreamType, name: &str) -> String {
        self.stream_declaration(ty, &format!("{}{name}", if ty.shape.is_empty() { "&" } else { "" }))
    }

    pub(super) fn declare_stream(&mut self, op: Stream) {
        let (ir, stream) = (self.ir, op.stream(self.ir));
        let name = self.name(stream, "stream");
        let declaration = self.stream_declaration(&StreamType::of_value(ir, stream), &name);
        self.out.declaration(&name, declaration + ";");
        self.pragma(&format!("STREAM variable={name} depth={}", op.depth(ir)));
        self.wiring.streams.insert(stream, name);
    }

    /// One stream, which may be a member of an array.
    pub(super) fn queue(&mut self, stream: Value, indices: &[Expr]) -> String {
        match self.wiring.members.iter().find(|(array, own, _)| *array == stream && own == indices) {
            Some((.., name)) => name.clone(),
            None => self.wiring.streams[&stream].clone() + &self.subscripts(indices),
        }
    }

    pub(super) fn pick(&mut self, pick: Pick) {
        let queue = self.queue(pick.array(self.ir), &pick.indices(self.ir));
        self.wiring.streams.insert(pick.stream(self.ir), queue);
    }

    pub(super) fn read_stream(&mut self, read: Read) {
        let (ir, stream, item) = (self.ir, read.stream(self.ir), read.item(self.ir));
        let queue = self.queue(stream, &read.indices(ir));
        if !ir.is_used(item) {
            return self.out.line(format!("{queue}.read();"));
        }
        let (name, stored) =
            (self.name(item, "item"), self.spell().stored(StreamType::of_value(ir, stream).element));
        let ty = self.spell().ty(stored);
        self.out.declaration(&name, format!("const {ty} {name} = {queue}.read();"));
        let term = self.as_read(Term::primary(name, stored), item);
        self.terms.insert(item, term);
    }

    pub(super) fn write_stream(&mut self, write: Write) {
        let (ir, stream) = (self.ir, write.stream(self.ir));
        let (queue, item) = (self.queue(stream, &write.indices(ir)), self.term(write.item(ir)));
        let stored = self.spell().stored(StreamType::of_value(ir, stream).element);
        let item = self.as_stored(&item, stored);
        self.out.line(format!("{queue}.write({item});"));
    }
}
