//! Holds the one game that the libretro API allows, and keeps panics from the frontend.
//!
//! A panic inside the machine poisons the lock, and that is the mark of a stopped game: it never runs again,
//! but it keeps its memory until it is unloaded, so the frontend can still write its saves out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::frontend::Frontend;
use crate::game::Game;

static GAME: Mutex<Option<Game>> = Mutex::new(None);

/// Runs the body of an export. After a panic it tells the user, and returns false, zero or null.
pub fn guard<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Frontend::get().error(format_args!("Onca hit a bug ({cause}). Close the game and load it again."));
        T::default()
    })
}

/// Works on the game, if there is one and it has not stopped. `work` must not call the frontend.
pub fn running<T>(work: impl FnOnce(&mut Game) -> T) -> Option<T> {
    GAME.lock().ok()?.as_mut().map(work)
}

/// As [`running`], for what is still true of a stopped game.
pub fn loaded<T>(work: impl FnOnce(&mut Game) -> T) -> Option<T> {
    lock().as_mut().map(work)
}

pub fn replace(game: Option<Game>) {
    *lock() = game;
    GAME.clear_poison();
}

fn lock() -> MutexGuard<'static, Option<Game>> {
    GAME.lock().unwrap_or_else(PoisonError::into_inner)
}
