//! The two controller ports. Each has four lines out, which usually choose a row of buttons, and six lines in.

mod plug;
mod wheel;

use crate::Region;
use crate::clock::Tick;
use crate::controls::{Controls, Device, PORTS, Seat};
use plug::Plug;

const OUTPUT_ENABLE: u16 = 1 << 15;
/// JOYBUTS's fixed bits. The boot ROM reads bit 5 as "the DRAM has 256 columns", and bit 7 is tied low.
const STRAPS: u16 = 0xFF60;
const NTSC: u16 = 1 << 4;

#[derive(Clone, Default)]
pub struct Ports {
    /// The lines J0 to J7 that are driven low.
    driven_low: u8,
    plugs: [Plug; PORTS],
}

crate::state::fields!(Ports { driven_low, plugs });

impl Ports {
    /// They are the user's choice, so no state holds them.
    pub fn devices(&self) -> [Device; PORTS] {
        self.plugs.each_ref().map(Plug::device)
    }

    pub fn plug(&mut self, devices: [Device; PORTS]) {
        for (plug, device) in
            self.plugs.iter_mut().zip(devices).filter(|(plug, device)| plug.device() != *device)
        {
            *plug = Plug::new(device);
        }
    }

    pub fn set(&mut self, seat: Seat, controls: &Controls) {
        self.plugs[seat.port].set(seat.socket, controls);
    }

    /// A write to JOYSTICK.
    pub fn select(&mut self, value: u16) {
        self.driven_low = if value & OUTPUT_ENABLE != 0 { !value as u8 } else { 0 };
        let codes = self.codes();
        self.plugs.iter_mut().zip(codes).for_each(|(plug, code)| plug.select(code));
    }

    /// A read of the lines J0 to J15.
    pub fn joystick(&mut self, now: Tick) -> u16 {
        let codes = self.codes();
        self.plugs.iter_mut().zip(codes).for_each(|(plug, code)| plug.turn(code, now));
        let [first, second] = self.lines_low();
        !(second >> 2 << 12 | first >> 2 << 8 | u16::from(self.driven_low))
    }

    /// From when a read of JOYSTICK may find that a mouse or a knob has moved.
    pub fn next_turn(&self) -> Tick {
        let [first, second] = self.codes();
        self.plugs[0].next_turn(first).min(self.plugs[1].next_turn(second))
    }

    pub fn joybuts(&self, region: Region) -> u16 {
        let [first, second] = self.lines_low();
        let buttons = !((second & 3) << 2 | first & 3) & 0xF;
        STRAPS | buttons | if region == Region::Ntsc { NTSC } else { 0 }
    }

    /// The levels that each port sends: the first's are J0 to J3, and the second's J7 down to J4.
    fn codes(&self) -> [u8; PORTS] {
        [self.driven_low, self.driven_low.reverse_bits()].map(|low| !low & 0xF)
    }

    fn lines_low(&self) -> [u16; PORTS] {
        let codes = self.codes();
        [0, 1].map(|port| self.plugs[port].lines_low(codes[port]).into())
    }
}
