//! The object list, read without running it.

use std::collections::HashSet;

use super::{Edit, Encoding, Inspector};
use crate::bus::map::{ADDRESS_MASK, VIDEO_MEMORY};
use crate::tom::objects::header::*;
use crate::tom::video::registers::{COUNT_MASK, Mode, OLP, VDB, VDE, VMODE};

/// More than a line has time for.
const MOST_OBJECTS: usize = 2048;
/// The part of an address that a link can change.
const LIST_SPACE: u32 = 0x3F_FFFF;
const DEPTH_16: u32 = 4;
const DEPTH_24: u32 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub address: u32,
    pub phrases: Vec<u64>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Bitmap(Bitmap),
    Gpu,
    Branch {
        condition: u32,
        half_line: u32,
        link: u32,
    },
    Stop {
        interrupts: bool,
    },
    /// Types 5 to 7, which end the list.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub link: u32,
    pub data: u32,
    pub x: i32,
    /// In half lines, as VC is.
    pub y: u32,
    pub height: u32,
    /// A pixel has `1 << depth` bits.
    pub depth: u32,
    /// In phrases: a line's width, the distance between lines, and between a line's phrases.
    pub image_width: u32,
    pub data_width: u32,
    pub pitch: u32,
    /// What is added to a pixel to give its entry in the colour table.
    pub palette: u32,
    /// Across and down, in 32nds.
    pub scale: Option<[u32; 2]>,
    pub reflect: bool,
    pub add: bool,
    pub transparent: bool,
    pub release: bool,
}

impl Bitmap {
    fn bits(&self) -> u32 {
        1 << self.depth.min(DEPTH_24)
    }

    pub fn width(&self) -> u32 {
        self.image_width * 64 / self.bits()
    }

    /// The address of the bytes that hold a pixel, how many they are, and its shift within them.
    fn place(&self, x: u32, y: u32) -> (u32, u32, u32) {
        let (bit, bits) = (x * self.bits(), self.bits());
        let address = self.data + 8 * (y * self.data_width + bit / 64 * self.pitch) + bit % 64 / 8;
        (address & ADDRESS_MASK, bits.div_ceil(8), 8_u32.saturating_sub(bits + bit % 8))
    }

    pub fn pixel(&self, machine: &Inspector, x: u32, y: u32) -> Option<u32> {
        let (address, bytes, shift) = self.place(x, y);
        Some((machine.number(address, bytes)? >> shift) as u32 & self.mask())
    }

    fn mask(&self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// The edit that gives a pixel a value.
    pub fn paint(&self, machine: &Inspector, x: u32, y: u32, value: u32) -> Edit {
        let (address, bytes, shift) = self.place(x, y);
        let old = machine.number(address, bytes).unwrap_or(0) as u32;
        let new = old & !(self.mask() << shift) | (value & self.mask()) << shift;
        Edit::Memory { address, bytes: new.to_be_bytes()[4 - bytes as usize..].into() }
    }

    /// `0x00RRGGBB`, or nothing where it is transparent.
    pub fn colour(&self, machine: &Inspector, x: u32, y: u32, encoding: Encoding) -> Option<u32> {
        let value = self.pixel(machine, x, y).filter(|&value| value != 0 || !self.transparent)?;
        Some(match self.depth {
            DEPTH_24.. => Encoding::Rgb24.colour_of(&[(value >> 16) as u16, value as u16]),
            DEPTH_16 => encoding.colour_of(&[value as u16]),
            _ => encoding.colour_of(&[machine.word(VIDEO_MEMORY + 2 * (self.palette | value))?]),
        })
    }
}

impl Encoding {
    /// `0x00RRGGBB`, of one pixel's words.
    pub fn colour_of(self, words: &[u16]) -> u32 {
        let mut colour = [0];
        self.convert(words, &mut colour);
        colour[0]
    }
}

impl Object {
    fn read(machine: &Inspector, address: u32) -> Self {
        let phrase = |address| machine.number(address, 8).unwrap_or(u64::MAX);
        let mut phrases = vec![phrase(address)];
        let first = phrases[0];
        let link = address & !LIST_SPACE | phrase_address(LINK.of(first));
        let kind = match TYPE.of(first) {
            kind @ (BITMAP | SCALED_BITMAP) => {
                let (second, third) =
                    (phrase(address | 8), (kind == SCALED_BITMAP).then(|| phrase(address | 16)));
                phrases.extend([second].into_iter().chain(third));
                let (depth, index) = (DEPTH.of(second), INDEX.of(second) << 1);
                Kind::Bitmap(Bitmap {
                    link,
                    data: phrase_address(DATA.of(first)),
                    x: (XPOS.of(second) as i32) << 20 >> 20,
                    y: YPOS.of(first),
                    height: HEIGHT.of(first),
                    depth,
                    image_width: IWIDTH.of(second),
                    data_width: DWIDTH.of(second),
                    pitch: PITCH.of(second),
                    palette: index.unbounded_shr(1 << depth).unbounded_shl(1 << depth),
                    scale: third.map(|third| [HSCALE.of(third), VSCALE.of(third)]),
                    reflect: REFLECT.is_set(second),
                    add: RMW.is_set(second),
                    transparent: TRANS.is_set(second),
                    release: RELEASE.is_set(second),
                })
            }
            GPU_OBJECT => Kind::Gpu,
            BRANCH => Kind::Branch { condition: CONDITION.of(first), half_line: YPOS.of(first), link },
            STOP => Kind::Stop { interrupts: STOP_INTERRUPTS.is_set(first) },
            _ => Kind::Unknown,
        };
        Self { address, phrases, kind }
    }

    /// Where the list may go on: if a branch is taken, and otherwise.
    fn successors(&self) -> [Option<u32>; 2] {
        match self.kind {
            Kind::Bitmap(Bitmap { link, .. }) => [None, Some(link)],
            Kind::Branch { condition: ON_YPOS, half_line: ANY_LINE, link } => [Some(link), None],
            Kind::Branch { link, .. } => [Some(link), Some(self.address + 8)],
            Kind::Gpu => [None, Some(self.address + 8)],
            Kind::Stop { .. } | Kind::Unknown => [None; 2],
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Bitmap(bitmap @ Bitmap { x, y, height, data, scale, .. }) => {
                let (kind, bits) = (if scale.is_some() { "scaled" } else { "bitmap" }, bitmap.bits().min(24));
                write!(out, "{kind} {}x{height}x{bits} at {x},{y} from ${data:06X}", bitmap.width())
            }
            Self::Gpu => write!(out, "GPU interrupt"),
            Self::Branch { condition, half_line, link } => {
                let when = match *condition {
                    ON_YPOS if *half_line == ANY_LINE => "always".into(),
                    ON_YPOS => format!("if VC = {half_line}"),
                    BEFORE_YPOS => format!("if VC < {half_line}"),
                    AFTER_YPOS => format!("if VC > {half_line}"),
                    FLAG_SET => "if OBF is set".into(),
                    SECOND_HALF => "in a line's second half".into(),
                    _ => "never".into(),
                };
                write!(out, "branch to ${link:06X} {when}")
            }
            Self::Stop { interrupts } => {
                write!(out, "stop{}", if *interrupts { " and interrupt" } else { "" })
            }
            Self::Unknown => write!(out, "no valid type"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectList {
    /// VC when it was read, and where the display begins.
    pub half_line: u16,
    pub first_half_line: u16,
    pub encoding: Encoding,
    pub objects: Vec<Object>,
    origin: (i32, i32),
}

impl ObjectList {
    /// The column and the row of the picture at which a bitmap starts.
    pub fn position(&self, bitmap: &Bitmap) -> (i32, i32) {
        (bitmap.x + self.origin.0, (bitmap.y.max(self.first_half_line.into()) as i32 - self.origin.1) >> 1)
    }
}

impl Inspector<'_> {
    fn video_register(&self, offset: u32) -> u16 {
        self.system.board.video.written(offset)
    }

    fn list_address(&self) -> u32 {
        (u32::from(self.video_register(OLP + 2)) << 16 | u32::from(self.video_register(OLP)))
            & ADDRESS_MASK
            & !7
    }

    /// How the line buffer's words become colours.
    pub fn encoding(&self) -> Encoding {
        Mode(self.video_register(VMODE)).encoding()
    }

    /// Every object that can be reached from OLP. The object processor uses a bitmap up as it draws it, so the list
    /// is whole only above the picture: see [`Capture`].
    pub fn object_list(&self) -> ObjectList {
        let (mut objects, mut seen, mut ahead) = (Vec::new(), HashSet::new(), vec![self.list_address()]);
        while let Some(address) = ahead.pop().filter(|_| objects.len() < MOST_OBJECTS) {
            if seen.insert(address) {
                let object = Object::read(self, address);
                ahead.extend(object.successors().into_iter().flatten());
                objects.push(object);
            }
        }
        let first_half_line = self.video_register(VDB) & COUNT_MASK;
        ObjectList {
            half_line: self.half_line(),
            first_half_line,
            encoding: self.encoding(),
            objects,
            origin: self.system.board.video.origin(),
        }
    }

    /// The objects of the present line, as far as VC alone decides them.
    pub(super) fn objects_of_line(&self) -> impl Iterator<Item = Object> {
        let vc = u32::from(self.half_line());
        let follow = move |object: &Object| {
            let is_taken = match object.kind {
                Kind::Branch { condition: ON_YPOS, half_line, .. } => {
                    half_line == vc || half_line == ANY_LINE
                }
                Kind::Branch { condition: BEFORE_YPOS, half_line, .. } => vc < half_line,
                Kind::Branch { condition: AFTER_YPOS, half_line, .. } => vc > half_line,
                Kind::Branch { condition: FLAG_SET | SECOND_HALF, .. } | Kind::Gpu => return None,
                _ => false,
            };
            object.successors()[usize::from(!is_taken)].map(|next| Object::read(self, next))
        };
        std::iter::successors(Some(Object::read(self, self.list_address())), follow).take(MOST_OBJECTS)
    }
}

/// Takes the list once, as the beam reaches a half line.
#[derive(Default)]
pub struct Capture {
    /// With `None` inside, the display's first.
    wanted: Option<Option<u16>>,
    was_above: bool,
    list: Option<ObjectList>,
}

impl Capture {
    pub fn arm(&mut self, half_line: Option<u16>) {
        if self.wanted.replace(half_line) != Some(half_line) {
            self.was_above = false;
        }
    }

    /// The newest.
    pub fn list(&self) -> Option<&ObjectList> {
        self.list.as_ref()
    }

    pub(super) fn is_armed(&self) -> bool {
        self.wanted.is_some()
    }

    pub(super) fn look(&mut self, machine: &Inspector) {
        let Some(wanted) = self.wanted else { return };
        let [first, last] = [VDB, VDE].map(|offset| machine.video_register(offset) & COUNT_MASK);
        let is_above = machine.half_line() < wanted.unwrap_or(first.min(last)).max(2);
        if std::mem::replace(&mut self.was_above, is_above) && !is_above {
            (self.list, self.wanted) = (Some(machine.object_list()), None);
        }
    }
}
