//! A private desktop for the app: an X server, a sound server with a sink that keeps real time, and a home.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use crate::common::{onca, wait_until};

/// The app draws in software here, and two at once would starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A child that is killed when the test ends, however it ends.
pub struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self(child),
            Err(error) => {
                panic!("cannot run {:?} ({error}); `cargo xtask test` installs it", command.get_program())
            }
        }
    }

    pub fn signal(&self, name: &str) {
        let status =
            Command::new("sh").args(["-c", "kill -s $0 $1", name, &self.0.id().to_string()]).status();
        assert!(status.unwrap().success());
    }

    fn exit_code(&mut self) -> Option<i32> {
        wait_until("the program exits", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    server: Process,
    display: String,
    home: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Drop for Desktop {
    /// Asked nicely, the server takes its socket away with it.
    fn drop(&mut self) {
        self.server.signal("TERM");
        self.server.0.wait().ok();
    }
}

impl Desktop {
    /// It has no sound device until [`Self::start_sound`].
    pub fn start() -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' ');
        let mut server =
            Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb failed");
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("alsa.conf"), "pcm.default { type pulse }\n").unwrap();
        Self { server, display: format!(":{}", number.unwrap()), home, _turn: turn }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Gives a program this desktop, and nothing of the tester's. Programs in the home are found first.
    fn adopt(&self, mut command: Command) -> Command {
        let path = format!("{}:{}", self.home.path().display(), std::env::var("PATH").unwrap());
        command.env_clear().env("PATH", path).current_dir(self.home.path());
        command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, self.home.path())));
        command.envs(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|name| (name, "disabled:")));
        command.env("DISPLAY", &self.display).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command.env("PULSE_SERVER", format!("unix:{}", self.path("pulse/native").display()));
        command
    }

    /// Runs a tool whose arguments have no spaces in them, and returns its output if it succeeded.
    fn tool(&self, program: &str, arguments: &str) -> Option<Vec<u8>> {
        let mut command = self.adopt(Command::new(program));
        let process = &mut Process::start(
            command.args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut output = Vec::new();
        std::io::copy(process.0.stdout.as_mut().unwrap(), &mut output).unwrap();
        (process.exit_code() == Some(0)).then_some(output)
    }

    /// Starts the sound server and a recorder, and returns them in that order.
    pub fn start_sound(&self) -> [Process; 2] {
        // Without `norewinds`, a new stream stalls for up to two seconds.
        let sink = "module-null-sink sink_name=null rate=48000 channels=2 format=float32le norewinds=1";
        let mut server = self.adopt(Command::new("pulseaudio"));
        server.args(
            "-n --daemonize=no --exit-idle-time=-1 --disable-shm -L module-native-protocol-unix".split(' '),
        );
        let server = Process::start(server.args(["-L", sink]).stderr(Stdio::null()));
        wait_until("the sound server answers", || self.tool("pactl", "get-sink-mute null").is_some());
        let mut recorder = self.adopt(Command::new("parec"));
        recorder.args(
            "-d null.monitor --format=float32le --rate=48000 --channels=1 --latency-msec=50".split(' '),
        );
        recorder.stdout(File::create(self.path("recording")).unwrap()).stderr(Stdio::null());
        [server, Process::start(&mut recorder)]
    }

    /// What the sink has played so far: mono, at 48 kHz.
    pub fn recording(&self) -> Vec<f32> {
        let bytes = fs::read(self.path("recording")).unwrap();
        bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect()
    }

    /// Starts the app, with the home as its data folder. `adjust` can add arguments or change its environment.
    pub fn launch(&self, adjust: impl FnOnce(&mut Command) -> &mut Command) -> App<'_> {
        let mut command = self.adopt(onca());
        command.args(["--data-dir", "."]).stderr(File::create(self.path("log")).unwrap());
        App { process: Process::start(adjust(&mut command)), desktop: self }
    }
}

pub struct App<'a> {
    pub process: Process,
    desktop: &'a Desktop,
}

impl App<'_> {
    pub fn log(&self) -> String {
        fs::read_to_string(self.desktop.path("log")).unwrap()
    }

    pub fn wait_for_log(&self, text: &str) {
        wait_until(&format!("the log says {text:?}"), || self.log().contains(text));
    }

    /// Waits for a game's window, and gives it the keyboard, as a window manager would.
    pub fn focus(&mut self) {
        wait_until("the window opens", || {
            assert!(self.process.0.try_wait().unwrap().is_none(), "the app exited: {}", self.log());
            self.desktop.tool("xdotool", "search --onlyvisible --name .-.Onca$ windowfocus --sync").is_some()
        });
    }

    pub fn xdotool(&self, arguments: &str) {
        self.desktop.tool("xdotool", arguments).expect("xdotool failed");
    }

    /// The RGB bytes of a part of the screen, given as `WIDTHxHEIGHT+X+Y`.
    pub fn screenshot(&self, part: &str) -> Vec<u8> {
        self.desktop.tool("import", &format!("-silent -window root -crop {part} -depth 8 rgb:-")).unwrap()
    }

    /// Waits for the exit, and returns the log.
    #[track_caller]
    pub fn exits_with(mut self, code: i32) -> String {
        assert_eq!(self.process.exit_code(), Some(code), "{}", self.log());
        self.log()
    }
}
