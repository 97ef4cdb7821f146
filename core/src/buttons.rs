//! The standard pad's buttons.

bitflags::bitflags! {
    /// The buttons held on one pad.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u32 {
        const UP = 1 << 0;
        const DOWN = 1 << 1;
        const LEFT = 1 << 2;
        const RIGHT = 1 << 3;
        const A = 1 << 4;
        const B = 1 << 5;
        const C = 1 << 6;
        const PAUSE = 1 << 7;
        const OPTION = 1 << 8;
        const KEY_0 = 1 << 9;
        const KEY_1 = 1 << 10;
        const KEY_2 = 1 << 11;
        const KEY_3 = 1 << 12;
        const KEY_4 = 1 << 13;
        const KEY_5 = 1 << 14;
        const KEY_6 = 1 << 15;
        const KEY_7 = 1 << 16;
        const KEY_8 = 1 << 17;
        const KEY_9 = 1 << 18;
        const STAR = 1 << 19;
        const HASH = 1 << 20;
    }
}

/// The Pro Controller's extra buttons, as Atari's `JAGUAR.INC` gives them.
impl Buttons {
    pub const X: Self = Self::KEY_9;
    pub const Y: Self = Self::KEY_8;
    pub const Z: Self = Self::KEY_7;
    pub const LEFT_SHOULDER: Self = Self::KEY_4;
    pub const RIGHT_SHOULDER: Self = Self::KEY_6;
}
