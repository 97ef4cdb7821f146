//! The system packages that Onca needs.

use Sign::*;

#[derive(Clone, Copy)]
pub enum Purpose {
    Play,
    Test,
}

/// How to tell that a package is there on a system that has other names for it.
#[derive(Clone, Copy)]
pub enum Sign {
    Program(&'static str),
    /// A library's development files, by its name in pkg-config.
    Library(&'static str),
    /// A driver or plug-in, found at run time. Whatever uses it says so if it is missing.
    Unseen,
}

/// Debian's name for it, and its sign elsewhere.
pub type Package = (&'static str, Sign);

/// SDL is built from source.
const PLAY: &[Package] = &[("cmake", Program("cmake"))];

const PLAY_ON_LINUX: &[Package] = &[
    ("pkg-config", Program("pkg-config")),
    ("libasound2-dev", Library("alsa")),
    ("libx11-dev", Library("x11")),
    ("libxext-dev", Library("xext")),
    ("libxcursor-dev", Library("xcursor")),
    ("libxi-dev", Library("xi")),
    ("libxrandr-dev", Library("xrandr")),
    ("libxfixes-dev", Library("xfixes")),
    ("libxss-dev", Library("xscrnsaver")),
    ("libxtst-dev", Library("xtst")),
    // SDL builds without the next six, but silently drops Wayland, pad hot-plugging and file dialogs.
    ("libwayland-dev", Library("wayland-client")),
    ("libxkbcommon-dev", Library("xkbcommon")),
    ("libegl-dev", Library("egl")),
    ("libdecor-0-dev", Library("libdecor-0")),
    ("libudev-dev", Library("libudev")),
    ("libdbus-1-dev", Library("dbus-1")),
    ("libvulkan1", Unseen),
    ("mesa-vulkan-drivers", Unseen),
];

const TEST: &[Package] = &[
    ("retroarch", Program("retroarch")),
    ("mame-tools", Program("chdman")),
    ("gdb-multiarch", Program("gdb-multiarch")),
    ("gcc-m68k-linux-gnu", Program("m68k-linux-gnu-gcc")),
];

/// A screen, a keyboard, a sound card and an encoder for the desktop app's tests.
const TEST_ON_LINUX: &[Package] = &[
    ("xvfb", Program("Xvfb")),
    ("xauth", Program("xauth")),
    ("xdotool", Program("xdotool")),
    ("imagemagick", Program("import")),
    ("ffmpeg", Program("ffmpeg")),
    ("pulseaudio", Program("pulseaudio")),
    ("pulseaudio-utils", Program("parec")),
    ("libasound2-plugins", Unseen),
];

pub fn needed(purpose: Purpose) -> Vec<Package> {
    match (purpose, cfg!(target_os = "linux")) {
        (Purpose::Play, false) => PLAY.to_vec(),
        (Purpose::Play, true) => [PLAY, PLAY_ON_LINUX].concat(),
        (Purpose::Test, false) => [PLAY, TEST].concat(),
        (Purpose::Test, true) => [PLAY, PLAY_ON_LINUX, TEST, TEST_ON_LINUX].concat(),
    }
}
