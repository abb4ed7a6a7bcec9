//! Finding an element, and saying what is wrong when that fails.

use super::{Frame, Storage};
use crate::code::{Access, Origin, Reg, Site};
use itertools::Itertools;
use terrace_ir::Diagnostic;

impl Site {
    /// An error here, with the values of its variables.
    #[cold]
    pub(crate) fn fault(&self, message: &str, frame: &Frame) -> Diagnostic {
        let values = self.variables.iter().map(|(name, reg)| format!("{name} = {}", number(frame, *reg)));
        let place =
            if self.variables.is_empty() { String::new() } else { format!(", at {}", values.format(", ")) };
        Diagnostic::error(self.loc, format!("{message}{place}"))
    }
}

fn number(frame: &Frame, reg: Reg) -> i64 {
    frame.words[reg as usize] as i64
}

impl Access {
    /// The element's position in its storage, if it is in range.
    #[inline(always)]
    pub(crate) fn position(&self, words: &[u64]) -> Option<usize> {
        let (mut position, mut is_inside) = (0u64, true);
        for &(index, extent) in &self.axes {
            let (index, extent) = (words[index as usize], words[extent as usize]);
            is_inside &= index < extent;
            position = position.wrapping_mul(extent).wrapping_add(index);
        }
        if let Some(offset) = self.offset {
            (position, is_inside) = (position.wrapping_add(words[offset as usize]), true);
        }
        let position = position.wrapping_add(words[self.window.origin as usize]) as i64;
        let allowed = words[self.window.start as usize] as i64..words[self.window.end as usize] as i64;
        (is_inside && allowed.contains(&position)).then_some(position as usize)
    }

    /// The access as it is written.
    fn text(&self) -> String {
        self.lane.map_or(self.site.text.clone(), |lane| format!("lane {lane} of {}", self.site.text))
    }

    /// The indices that it has now.
    pub(crate) fn element(&self, frame: &Frame) -> String {
        let indices = self.axes.iter().map(|&(index, _)| number(frame, index)).format(", ");
        let offset =
            self.offset.map_or(String::new(), |offset| format!(" offset by {}", number(frame, offset)));
        format!("[{indices}]{offset}")
    }

    #[cold]
    pub(crate) fn out_of_range(&self, frame: &Frame) -> Diagnostic {
        let (text, element) = (self.text(), self.element(frame));
        let shape = self.axes.iter().map(|&(_, extent)| number(frame, extent)).format(", ");
        let is_inside =
            |&(index, extent): &(Reg, Reg)| (0..number(frame, extent)).contains(&number(frame, index));
        let expected = match self.offset.is_none() && self.axes.iter().all(is_inside) {
            true => "an element that lies within the buffer it is a view of".into(),
            false => format!("an index within the shape [{shape}]"),
        };
        self.site.fault(&format!("{text} is out of range: expected {expected}, found {element}"), frame)
    }

    #[cold]
    pub(crate) fn unwritten(&self, frame: &Frame, storage: &Storage) -> Diagnostic {
        let (text, element) = (self.text(), self.element(frame));
        if storage.origin == Origin::Scan {
            return self
                .site
                .fault(&format!("{text} reads {element}, which the scan has not yet computed"), frame);
        }
        let fault = self.site.fault(&format!("{text} reads {element}, which was never written"), frame);
        fault.with_note(storage.loc, "the buffer starts here, with no element written")
    }

    #[cold]
    pub(crate) fn read_only(&self, frame: &Frame, storage: &Storage) -> Diagnostic {
        let message = format!("expected a buffer that may be written for {}, found a constant", self.text());
        self.site.fault(&message, frame).with_note(storage.loc, "defined here")
    }
}
