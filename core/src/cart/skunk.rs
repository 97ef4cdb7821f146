//! The sending half of a Skunkboard's console.
//!
//! A program fills a buffer in the board's USB chip through two ports, and then writes its length. It first reads
//! that length to see that the buffer is free, which is when it is all ones: just what an empty slot or a blank
//! part of the board's flash gives. So nothing here need answer, and none of it is part of a state.

/// The port that takes an address or a mode, and the one that takes data.
pub const PORTS: [u32; 2] = [0xC0_0000, 0x80_0000];
/// Set in a word that chooses a mode.
const MODE: u16 = 0x4000;
const BUFFERS: [u16; 2] = [0x1800, 0x2800];
/// Where in a buffer its length is.
const LENGTH: u16 = 0xFEA;
/// A buffer that starts so is a command, such as to open a file. Those are ignored.
const ESCAPE: [u8; 2] = [0xFF; 2];
/// For a host that never collects it.
const MOST_TEXT: usize = 1 << 20;

#[derive(Default)]
pub struct Console {
    /// The frame will be undone, or has been run before.
    pub is_muted: bool,
    address: u16,
    buffer: Vec<u8>,
    text: Vec<u8>,
}

impl Console {
    pub fn write(&mut self, port: u32, word: u16) {
        if port == PORTS[0] && word & MODE == 0 {
            self.address = word;
        } else if port == PORTS[1] {
            let offset = BUFFERS.iter().rev().find_map(|&start| self.address.checked_sub(start));
            match offset {
                Some(LENGTH) => self.send(word.into()),
                Some(offset @ ..LENGTH) => {
                    self.buffer.resize(LENGTH as usize + 2, 0);
                    self.buffer[offset.into()..][..2].copy_from_slice(&word.to_be_bytes());
                }
                _ => {}
            }
            self.address = self.address.wrapping_add(2);
        }
    }

    fn send(&mut self, length: usize) {
        if !(self.is_muted || self.buffer.starts_with(&ESCAPE) || self.text.len() > MOST_TEXT) {
            self.text.extend(self.buffer.iter().take(length).take_while(|&&byte| byte != 0));
        }
    }

    /// It goes to a terminal, which a program has no business steering.
    pub fn take_text(&mut self) -> String {
        let text = std::mem::take(&mut self.text);
        String::from_utf8_lossy(&text)
            .replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "")
    }
}
