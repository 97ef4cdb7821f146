//! How one value is written to a state and read back.

use super::StateError;

/// Writes into a buffer. Past the buffer's end it only counts, which is how a state's size is found.
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    written: usize,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, written: 0 }
    }

    #[inline]
    pub fn put(&mut self, bytes: &[u8]) {
        if let Some(room) = self.next(bytes.len()) {
            room.copy_from_slice(bytes);
        }
    }

    /// Moves past the next bytes, and returns them if they are in the buffer.
    #[inline]
    fn next(&mut self, count: usize) -> Option<&mut [u8]> {
        self.written += count;
        self.buffer.get_mut(self.written - count..self.written)
    }

    pub fn written(&self) -> usize {
        self.written
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take<const N: usize>(&mut self) -> Result<&'a [u8; N], StateError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(StateError::Truncated)?;
        self.0 = rest;
        Ok(bytes)
    }
}

/// A part of a state. Its size never depends on its value.
pub trait Field {
    fn save(&self, out: &mut Writer);
    /// After an error the value is half loaded, and the machine loads back what it had.
    fn load(&mut self, from: &mut Reader) -> Result<(), StateError>;

    /// Most of the chips' bytes are in arrays of integers, which have quicker ways than these two.
    fn save_all(items: &[Self], out: &mut Writer)
    where
        Self: Sized,
    {
        items.iter().for_each(|item| item.save(out));
    }

    fn load_all(items: &mut [Self], from: &mut Reader) -> Result<(), StateError>
    where
        Self: Sized,
    {
        items.iter_mut().try_for_each(|item| item.load(from))
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn save(&self, out: &mut Writer) {
                out.put(&self.to_le_bytes());
            }

            fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
                *self = Self::from_le_bytes(*from.take()?);
                Ok(())
            }

            fn save_all(items: &[Self], out: &mut Writer) {
                let room = out.next(size_of_val(items)).unwrap_or_default().as_chunks_mut().0;
                room.iter_mut().zip(items).for_each(|(bytes, item)| *bytes = item.to_le_bytes());
            }

            fn load_all(items: &mut [Self], from: &mut Reader) -> Result<(), StateError> {
                let bytes = from.0.split_off(..size_of_val(items)).ok_or(StateError::Truncated)?.as_chunks().0;
                items.iter_mut().zip(bytes).for_each(|(item, bytes)| *item = Self::from_le_bytes(*bytes));
                Ok(())
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Field for bool {
    fn save(&self, out: &mut Writer) {
        u8::from(*self).save(out);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        *self = from.take()? != &[0];
        Ok(())
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn save(&self, out: &mut Writer) {
        T::save_all(self, out);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        T::load_all(self, from)
    }
}

impl<T: Field> Field for Box<T> {
    fn save(&self, out: &mut Writer) {
        T::save(self, out);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        T::load(self, from)
    }
}

impl<T: Field + Default> Field for Option<T> {
    fn save(&self, out: &mut Writer) {
        self.is_some().save(out);
        self.as_ref().unwrap_or(&T::default()).save(out);
    }

    fn load(&mut self, from: &mut Reader) -> Result<(), StateError> {
        let (mut present, mut value) = (false, T::default());
        present.load(from)?;
        value.load(from)?;
        *self = present.then_some(value);
        Ok(())
    }
}

/// Lists a struct's saved fields, in the format's order. `then |chip| ...` runs after a load: it rebuilds
/// what is derived, and returns false if the values are ones that the chip could never hold.
macro_rules! fields {
    ($type:ty { $($field:tt),* $(,)? } $(then $check:expr)?) => {
        impl $crate::state::Field for $type {
            fn save(&self, out: &mut $crate::state::Writer) {
                $($crate::state::Field::save(&self.$field, out);)*
            }

            fn load(&mut self, from: &mut $crate::state::Reader) -> Result<(), $crate::state::StateError> {
                $($crate::state::Field::load(&mut self.$field, from)?;)*
                $(
                    let check: fn(&mut Self) -> bool = $check;
                    if !check(self) {
                        return Err($crate::state::StateError::Damaged);
                    }
                )?
                Ok(())
            }
        }
    };
}
pub(crate) use fields;

/// Saves a plain enum as one byte: its variant's place in this list.
macro_rules! variants {
    ($type:ty { $($variant:ident),* $(,)? }) => {
        impl $crate::state::Field for $type {
            fn save(&self, out: &mut $crate::state::Writer) {
                match self {
                    $(Self::$variant)|* => {}
                }
                let place = [$(Self::$variant),*].iter().take_while(|variant| *variant != self).count();
                out.put(&[place as u8]);
            }

            fn load(&mut self, from: &mut $crate::state::Reader) -> Result<(), $crate::state::StateError> {
                let &[place] = from.take()?;
                *self = *[$(Self::$variant),*].get(place as usize).ok_or($crate::state::StateError::Damaged)?;
                Ok(())
            }
        }
    };
}
pub(crate) use variants;
