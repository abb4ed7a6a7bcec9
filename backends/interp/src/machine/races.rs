//! Finds two threads that touch one element, one of them writing, with nothing that orders them.

use super::Frame;
use super::order::{Moment, Order};
use crate::code::Access;
use terrace_ir::{Diagnostic, Map, Result, error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Thread {
    pub block: [u32; 3],
    pub number: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Touch<'p> {
    pub thread: Thread,
    /// How many barriers came before it.
    pub barriers: u64,
    pub moment: Moment,
    /// Whether the thread only started it, so that it may come later than anything but a wait for it.
    pub is_background: bool,
    pub is_write: bool,
    pub access: &'p Access,
}

impl Touch<'_> {
    fn is_unordered_with(&self, later: &Touch<'_>, order: &Order) -> bool {
        let may_overlap =
            self.is_background || (self.thread != later.thread && self.barriers == later.barriers);
        self.thread.block != later.thread.block
            || (may_overlap && !order.has_seen(later.thread.number as usize, self.moment))
    }
}

/// Enough of an element's history to find any race, given that blocks run one after another.
#[derive(Default)]
struct History<'p> {
    write: Option<Touch<'p>>,
    first_read: Option<Touch<'p>>,
    /// Reads by two threads since the last barrier.
    recent_reads: [Option<Touch<'p>>; 2],
}

/// By serial number and position.
type Histories<'p> = Map<(u64, usize), History<'p>>;

pub(crate) struct Races<'p> {
    threads: [usize; 3],
    /// Storage from this serial number on lives no longer than one block.
    first_shared: u64,
    global: Histories<'p>,
    shared: Histories<'p>,
    /// The first byte and the element size of each storage that has a place. Those have histories by byte.
    places: Map<u64, (usize, usize)>,
}

impl<'p> Races<'p> {
    pub(crate) fn new(threads: [usize; 3], first_shared: u64) -> Races<'p> {
        Races {
            threads,
            first_shared,
            global: Map::default(),
            shared: Map::default(),
            places: Map::default(),
        }
    }

    pub(crate) fn enter_block(&mut self) {
        self.shared.clear();
        self.places.clear();
    }

    pub(crate) fn place(&mut self, serial: u64, offset: usize, element_bytes: usize) {
        self.places.insert(serial, (offset, element_bytes));
    }

    pub(crate) fn record(
        &mut self,
        serial: u64,
        position: usize,
        touch: Touch<'p>,
        order: &Order,
        frame: &Frame,
    ) -> Result<()> {
        let histories = if serial < self.first_shared { &mut self.global } else { &mut self.shared };
        let by_byte = self.places.get(&serial).map(|(offset, size)| (u64::MAX, offset + position * size));
        let history = histories.entry(by_byte.unwrap_or((serial, position))).or_default();
        let History { write, first_read, recent_reads: [one, other] } = &*history;
        let earlier = &[write, one, other, first_read][..if touch.is_write { 4 } else { 1 }];
        if let Some(&earlier) =
            earlier.iter().copied().flatten().find(|it| it.is_unordered_with(&touch, order))
        {
            return Err(self.race(earlier, touch, frame));
        }
        if touch.is_write {
            history.write = Some(touch);
            return Ok(());
        }
        history.first_read.get_or_insert(touch);
        match history.recent_reads[0].filter(|first| first.barriers == touch.barriers) {
            Some(first) if first.thread == touch.thread => history.recent_reads[0] = Some(touch),
            Some(_) => history.recent_reads[1] = Some(touch),
            None => history.recent_reads = [Some(touch), None],
        }
        Ok(())
    }

    #[cold]
    fn race(&self, earlier: Touch<'_>, later: Touch<'_>, frame: &Frame) -> Diagnostic {
        let describe = |Touch { thread, is_write, access, .. }: Touch<'_>| {
            let ([x, y, _], number) = (self.threads, thread.number as usize);
            let position = [number % x, number / x % y, number / x / y];
            let verb = if is_write { "writes" } else { "reads" };
            format!("thread {position:?} of block {:?} {verb} {}", thread.block, access.site.text)
        };
        let (first, second, element) = (describe(earlier), describe(later), later.access.element(frame));
        let gap = match earlier.thread.block == later.thread.block {
            true if earlier.is_background => " without waiting for that",
            true => " with no barrier between",
            false => "",
        };
        error!(later.access.site.loc, "race: {first} and {second}{gap}, and both are element {element}")
            .with_note(earlier.access.site.loc, first)
    }
}
