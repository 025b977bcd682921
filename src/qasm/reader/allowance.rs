//! The memory that a circuit may take while it is read.
//!
//! Broadcasts and parameters can make a short text stand for more gates than any machine holds.
//! All long work is paid for here, so this is also where the reader hears that it should stop.

use super::fault::Cause;
use crate::Watch;
use crate::circuit::{Block, BlockId, Call, Gate, Qubit, Unitary};

pub struct Allowance<'w> {
    bytes_left: usize,
    watch: &'w dyn Watch,
    /// Counts up to the next time that the watch is asked.
    ticks: u8,
}

impl<'w> Allowance<'w> {
    const BASE: usize = 256 << 20;
    /// Enough for a text that spells out every gate.
    const PER_BYTE_OF_TEXT: usize = 5;

    /// Roughly what a block or a definition takes besides its gates, with its table entries.
    pub const OVERHEAD: usize = 512;

    pub fn new(watch: &'w dyn Watch) -> Self {
        Self { bytes_left: Self::BASE, watch, ticks: 0 }
    }

    pub fn grant_for(&mut self, text: &str) {
        self.bytes_left += text.len() * Self::PER_BYTE_OF_TEXT;
    }

    /// Fails, now and then, if reading should stop.
    #[inline]
    pub fn listen(&mut self) -> Result<(), Cause> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks == 0 && self.watch.interrupted() { Err(Cause::Interrupted) } else { Ok(()) }
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        self.listen()
    }

    /// Appends `unitary` to the body that ends with `last` if it repeats that call, and otherwise
    /// pays for it and hands it back.
    #[inline]
    pub fn merge_or_admit(
        &mut self,
        last: Option<&mut Unitary>,
        unitary: Unitary,
    ) -> Result<Option<Unitary>, Cause> {
        if let (Some(Unitary::Call(last)), Unitary::Call(call)) = (last, &unitary)
            && last.block == call.block
            && last.qubits == call.qubits
        {
            last.times += &call.times;
            return self.listen().map(|()| None);
        }
        self.spend(size_of::<Unitary>() + Self::boxed_size(&unitary))?;
        Ok(Some(unitary))
    }

    #[inline]
    pub fn boxed_size(unitary: &Unitary) -> usize {
        match unitary {
            Unitary::Call(call) => {
                size_of::<Call>() + size_of_val(&*call.qubits) + call.times.bits() as usize / 8
            }
            Unitary::Gate(Gate::U(angles, _)) => size_of_val(&**angles),
            Unitary::Gate(_) => 0,
        }
    }

    /// Adds a block whose gates are paid for.
    pub fn define(&mut self, blocks: &mut Vec<Block>, mut block: Block) -> Result<BlockId, Cause> {
        self.spend(Self::OVERHEAD + block.name.len() + block.width * size_of::<Qubit>())?;
        block.body.shrink_to_fit();
        blocks.push(block);
        Ok(BlockId::new(blocks.len() - 1))
    }

    #[inline]
    pub fn append(&mut self, body: &mut Vec<Unitary>, unitary: Unitary) -> Result<(), Cause> {
        self.merge_or_admit(body.last_mut(), unitary)?.map_or(Ok(()), |unitary| push(body, unitary))
    }
}

/// Fails where [`Vec::push`] would abort, and leaves less room unused in a long list.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Cause> {
    if items.len() == items.capacity() {
        items.try_reserve_exact(items.len().clamp(4, 1 << 21)).map_err(|_| too_large())?;
    }
    items.push(item);
    Ok(())
}

#[cold]
fn too_large() -> Cause {
    let message = "the program expands to more gates than fit in memory; repeat gates by calling a \
                   definition with the same arguments";
    Cause::Limit(message.into())
}
