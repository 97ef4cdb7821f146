//! The drive's microcontroller, which takes Philips' DSA commands: a byte of command and a byte of value.
//!
//! Atari published no manual. The commands and replies are those that its CD BIOS sends and tests for, and the rest
//! follow MiSTer's model.

use super::disc::{Disc, FRAMES_PER_SECOND, Track, frame_of, time_code};
use super::replies::{Replies, WORD_TIME};
use super::shelf::Shelf;
use super::transport::Transport;
use crate::clock::{Region, Tick};

const PLAY_TITLE: u8 = 0x01;
const STOP: u8 = 0x02;
const READ_TOC: u8 = 0x03;
const PAUSE: u8 = 0x04;
const UNPAUSE: u8 = 0x05;
const TITLE_LENGTH: u8 = 0x09;
const CLOSE_LID: u8 = 0x0B;
const GET_TIME: u8 = 0x0D;
const GOTO_MINUTE: u8 = 0x10;
const GOTO_SECOND: u8 = 0x11;
const GOTO_FRAME: u8 = 0x12;
const READ_LONG_TOC: u8 = 0x14;
const SET_MODE: u8 = 0x15;
const GET_ERROR: u8 = 0x16;
const CLEAR_ERROR: u8 = 0x17;
const SPIN_UP: u8 = 0x18;
/// Three commands give the time at which to start playing, and three the time at which to end.
const A_TO_B: u8 = 0x20;
const A_TO_B_LAST: u8 = 0x25;
const RELEASE_A_TO_B: u8 = 0x26;
const GET_STATUS: u8 = 0x50;
const SET_VOLUME: u8 = 0x51;
const GET_SESSIONS: u8 = 0x54;
const CLEAR_TOC: u8 = 0x6A;
const SET_DAC_MODE: u8 = 0x70;

const FOUND: u16 = 0x0100;
const PAUSED: u16 = 0x0141;
const UNPAUSED: u16 = 0x0142;
const FOUND_A: u16 = 0x0144;
const REACHED_B: u16 = 0x0145;
const STOPPED: u16 = 0x0200;
/// Bit 0 is set while the lid is closed.
const STATUS: u16 = 0x0300;
const ERROR: u16 = 0x0400;
const LID_CLOSED: u16 = 0x0D00;
// The first of the words that carry these.
const ABSOLUTE_TIME: u8 = 0x14;
const MODE_STATUS: u8 = 0x17;
const TOC: u8 = 0x20;
const LONG_TOC: u8 = 0x60;

// Errors
const NO_DISC: u8 = 0x02;
const ILLEGAL_COMMAND: u8 = 0x28;
const ILLEGAL_VALUE: u8 = 0x29;
const LID_OPEN: u8 = 0x2C;

// In SET_MODE's value
const DOUBLE_SPEED: u8 = 1 << 1;
const DATA_MODE: u8 = 1 << 3;

#[derive(Default)]
pub struct Drive {
    pub discs: Shelf<Disc>,
    pub lid_open: bool,
    /// A host can change discs between two frames. A program that is waiting for that still has to see the lid open.
    pub opening_untold: bool,
    pub transport: Transport,
    replies: Replies,
    pub data_mode: bool,
    /// It lasts through seeks.
    paused: bool,
    /// How far the volume is below full.
    pub attenuation: u8,
    dac_mode: u8,
    /// The parts of the time codes that have come so far.
    times: [u8; 6],
    error: u8,
    /// The track that the long table of contents goes on with.
    listing: Option<u8>,
}

crate::state::fields!(Drive {
    discs,
    lid_open,
    opening_untold,
    transport,
    replies,
    data_mode,
    paused,
    attenuation,
    dac_mode,
    times,
    error,
    listing
});

impl Drive {
    pub fn reset(&mut self, region: Region) {
        let (discs, lid_open) = (std::mem::take(&mut self.discs), self.lid_open);
        *self = Self { discs, lid_open, transport: Transport::new(region), ..Self::default() };
    }

    /// Leaves it reading data at double speed, but waiting at a frame until it is sent on or away.
    pub fn wait_at(&mut self, frame: u32) {
        self.data_mode = true;
        self.transport.set_speed(0, true);
        self.transport.hold_at(frame);
    }

    /// The disc, if the drive can read it.
    pub fn disc(&self) -> Result<&Disc, u8> {
        if self.lid_open { Err(LID_OPEN) } else { self.discs.in_use().ok_or(NO_DISC) }
    }

    /// How many times each pair of an audio track is sent, as a power of two.
    pub fn oversampling(&self) -> u8 {
        if self.data_mode || !(1..=9).contains(&self.dac_mode) { 0 } else { (self.dac_mode - 1) % 3 }
    }

    /// When Butch's receive buffer is full from.
    pub fn reply_time(&self) -> Tick {
        self.replies.arrival().min(self.transport.end_time())
    }

    /// Frees Butch's receive buffer, which keeps its word.
    pub fn take_reply(&mut self, now: Tick) -> u16 {
        if self.replies.take(now) {
            self.list_track(now);
        } else if self.transport.end_time() <= now {
            self.transport.hold(now);
            (self.transport.limit, self.replies.last) = (None, REACHED_B);
        }
        self.replies.last
    }

    pub fn command(&mut self, now: Tick, word: u16) {
        if self.listing.take().is_some() {
            self.replies.withdraw(now, |word| word >> 12 == u16::from(LONG_TOC >> 4));
        }
        if let Err(error) = self.obey(now, word) {
            self.error = error;
            self.replies.push(ERROR | u16::from(error), now + WORD_TIME);
        }
    }

    fn obey(&mut self, now: Tick, word: u16) -> Result<(), u8> {
        let ([command, value], soon) = (word.to_be_bytes(), now + WORD_TIME);
        match command {
            PLAY_TITLE => {
                let start = self.disc()?.track(value).ok_or(ILLEGAL_VALUE)?.start;
                self.go(now, start, FOUND);
            }
            STOP => {
                self.disc()?;
                self.abandon_seek(now);
                self.transport.stop();
                self.paused = false;
                self.replies.push(STOPPED, soon);
            }
            READ_TOC => {
                let [(first, track), (last, Track { end, .. })] = self.session(value)?;
                let [minutes, seconds, frames] = time_code(end);
                let found = self.seek(now, track.start, false);
                self.reply_with(TOC, &[first, last, minutes, seconds, frames], found);
            }
            READ_LONG_TOC => {
                self.listing = Some(self.session(value)?[0].0);
                self.list_track(now);
            }
            SPIN_UP => {
                let found = self.seek(now, self.session(value)?[0].1.start, false);
                self.replies.push(FOUND, found);
            }
            PAUSE => {
                self.paused = true;
                self.transport.hold(now);
                self.replies.push(PAUSED, soon);
            }
            UNPAUSE => {
                self.paused = false;
                self.transport.resume(soon);
                self.replies.push(UNPAUSED, soon);
            }
            TITLE_LENGTH => {
                let track = self.disc()?.track(value).ok_or(ILLEGAL_VALUE)?;
                let seconds = ((track.end - track.start) / FRAMES_PER_SECOND) as u16;
                self.reply_with(TITLE_LENGTH, &seconds.to_le_bytes(), soon);
            }
            CLOSE_LID if self.lid_open => return Err(LID_OPEN),
            CLOSE_LID => self.replies.push(LID_CLOSED, soon),
            GET_TIME => self.reply_with(ABSOLUTE_TIME, &time_code(self.transport.position(now)), soon),
            GOTO_MINUTE | GOTO_SECOND => {
                // A reader takes the next reply, whatever it is, as the seek's end.
                self.replies.withdraw(now, |_| true);
                self.times[usize::from(command - GOTO_MINUTE)] = value;
            }
            GOTO_FRAME => self.go(now, self.frame([self.times[0], self.times[1], value])?, FOUND),
            A_TO_B..A_TO_B_LAST => self.times[usize::from(command - A_TO_B)] = value,
            A_TO_B_LAST => {
                let [minute, second, frame, end_minute, end_second, _] = self.times;
                let end = frame_of([end_minute, end_second, value]).ok_or(ILLEGAL_VALUE)?;
                self.go(now, self.frame([minute, second, frame])?, FOUND_A);
                self.transport.limit = Some(end);
            }
            RELEASE_A_TO_B => {
                self.transport.limit = None;
                self.replies.push(word, soon);
            }
            SET_MODE => {
                self.data_mode = value & DATA_MODE != 0;
                self.transport.set_speed(now, value & DOUBLE_SPEED != 0);
                self.reply_with(MODE_STATUS, &[value], soon);
            }
            GET_ERROR => self.replies.push(ERROR | u16::from(self.error), soon),
            CLEAR_ERROR => {
                self.error = 0;
                self.replies.push(ERROR, soon);
            }
            GET_STATUS => {
                let is_open = std::mem::take(&mut self.opening_untold) || self.lid_open;
                self.replies.push(STATUS | u16::from(!is_open), soon);
            }
            GET_SESSIONS => self.reply_with(GET_SESSIONS, &[self.disc()?.sessions()], soon),
            SET_VOLUME => {
                self.attenuation = !value;
                self.replies.push(word, soon);
            }
            SET_DAC_MODE => {
                self.dac_mode = value;
                self.replies.push(word, soon);
            }
            CLEAR_TOC => self.replies.push(word, soon),
            _ => return Err(ILLEGAL_COMMAND),
        }
        Ok(())
    }

    /// A session's first and last tracks.
    fn session(&self, session: u8) -> Result<[(u8, Track); 2], u8> {
        let disc = self.disc()?;
        let tracks = || disc.numbered().filter(|(_, track)| track.session == session);
        tracks().next().zip(tracks().next_back()).map(Into::into).ok_or(ILLEGAL_VALUE)
    }

    fn frame(&self, time_code: [u8; 3]) -> Result<u32, u8> {
        let end = self.disc()?.end();
        frame_of(time_code).filter(|&frame| frame <= end).ok_or(ILLEGAL_VALUE)
    }

    fn go(&mut self, now: Tick, frame: u32, reply: u16) {
        let found = self.seek(now, frame, !self.paused);
        self.replies.push(reply, found);
    }

    fn seek(&mut self, now: Tick, frame: u32, then_play: bool) -> Tick {
        if let Ok(disc) = self.disc() {
            disc.sectors.expect(frame);
        }
        self.abandon_seek(now);
        self.transport.seek(now, frame, then_play)
    }

    fn abandon_seek(&mut self, now: Tick) {
        self.replies.withdraw(now, |word| matches!(word, FOUND | FOUND_A));
    }

    /// Sends each value under the code after the last one's.
    fn reply_with(&mut self, first_code: u8, values: &[u8], ready: Tick) {
        for (code, &value) in (first_code..).zip(values) {
            self.replies.push(u16::from_be_bytes([code, value]), ready);
        }
    }

    fn list_track(&mut self, now: Tick) {
        let Some(number) = self.listing.filter(|_| self.replies.is_empty()) else { return };
        let disc = self.disc().ok();
        let [track, next] = [number, number.wrapping_add(1)].map(|number| disc?.track(number));
        let Some(track) = track else { return };
        // Past the session's end there is no track 0, but the listing can still be cut short.
        self.listing =
            Some(if next.is_some_and(|next| next.session == track.session) { number + 1 } else { 0 });
        let [minutes, seconds, frames] = time_code(track.start);
        let values = [number, super::subcode::control(track), minutes, seconds, frames];
        self.reply_with(LONG_TOC, &values, now + WORD_TIME);
    }
}
