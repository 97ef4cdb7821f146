//! Things that are too large for a state, which holds only the identity of the one in use.

use super::{CdBios, Disc};
use crate::state::{Field, Reader, StateError, Writer};

pub trait Shelved {
    /// For a state that needs one that is not at hand.
    const MISSING: StateError;
    fn identity(&self) -> u64;
}

impl Shelved for Disc {
    const MISSING: StateError = StateError::OtherDisc;

    fn identity(&self) -> u64 {
        self.identity()
    }
}

impl Shelved for CdBios {
    const MISSING: StateError = StateError::OtherCdBios;

    fn identity(&self) -> u64 {
        self.identity
    }
}

pub struct Shelf<T> {
    known: Vec<T>,
    in_use: Option<usize>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { known: Vec::new(), in_use: None }
    }
}

impl<T: Shelved> Shelf<T> {
    /// Puts it on the shelf, in the place of any with its identity, and returns that place.
    pub fn add(&mut self, item: T) -> usize {
        let place = self.find(item.identity());
        match place {
            Some(place) => self.known[place] = item,
            None => self.known.push(item),
        }
        place.unwrap_or(self.known.len() - 1)
    }

    pub fn choose(&mut self, item: Option<T>) {
        self.in_use = item.map(|item| self.add(item));
    }

    pub fn in_use(&self) -> Option<&T> {
        self.known.get(self.in_use?)
    }

    fn find(&self, identity: u64) -> Option<usize> {
        self.known.iter().position(|known| known.identity() == identity)
    }
}

impl<T: Shelved> Field for Shelf<T> {
    fn save(&self, out: &mut Writer) {
        self.in_use().map(T::identity).save(out);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        let mut identity: Option<u64> = None;
        identity.load(from)?;
        self.in_use = identity.map(|identity| self.find(identity).ok_or(T::MISSING)).transpose()?;
        Ok(())
    }
}
