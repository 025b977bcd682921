//! Typed indices, so that a cell is never taken for a qubit.

/// Declares a `u32` index into one kind of list.
macro_rules! index_type {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// # Panics
            /// Past `u32::MAX`, which the limits on input keep out of reach.
            #[inline]
            pub fn new(index: usize) -> Self {
                Self(u32::try_from(index).expect("input limits keep indices within 32 bits"))
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use index_type;
