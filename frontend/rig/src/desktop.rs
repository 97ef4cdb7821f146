//! A private desktop for the app: an X server, a sound server with a sink that keeps real time, and a home.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use crate::wait_until;

/// The app draws in software here, and two at once would starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A child that is killed when the test ends, however it ends.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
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

    /// Each thread's name, and whether it has real-time scheduling.
    pub fn threads(&self) -> Vec<(String, bool)> {
        const POLICY: usize = 41;
        const FIFO_AND_ROUND_ROBIN: [u64; 2] = [1, 2];
        let tasks = fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap();
        let stats = tasks.filter_map(|task| Stat::read(&task.ok()?.path()));
        stats.map(|stat| (stat.name.clone(), FIFO_AND_ROUND_ROBIN.contains(&stat.field(POLICY)))).collect()
    }

    /// The processor time that it has used, in seconds.
    pub fn processor_time(&self) -> f64 {
        const USER_AND_SYSTEM: [usize; 2] = [14, 15];
        const TICKS_A_SECOND: f64 = 100.0;
        let stat = Stat::read(format!("/proc/{}", self.0.id()).as_ref()).unwrap();
        USER_AND_SYSTEM.map(|field| stat.field(field) as f64 / TICKS_A_SECOND).iter().sum()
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

/// What `proc_pid_stat(5)` says of a process or a thread.
struct Stat {
    name: String,
    rest: String,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join("stat")).ok()?;
        let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
        Some(Self { name: name.into(), rest: rest.into() })
    }

    /// As the manual numbers them: the name is the second.
    fn field(&self, number: usize) -> u64 {
        self.rest.split_whitespace().nth(number - 3).unwrap().parse().unwrap()
    }
}

pub struct Desktop {
    program: PathBuf,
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
    /// `program` is the app. There is no sound device until [`Self::start_sound`].
    pub fn start(program: impl Into<PathBuf>) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' ');
        let mut server =
            Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb failed");
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("alsa.conf"), "pcm.default { type pulse }\n").unwrap();
        Self { program: program.into(), server, display: format!(":{}", number.unwrap()), home, _turn: turn }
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
    pub fn start_sound(&self, rate: u32) -> [Process; 2] {
        // Without `norewinds`, a new stream stalls for up to two seconds.
        let sink =
            &format!("module-null-sink sink_name=null rate={rate} channels=2 format=float32le norewinds=1");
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
        let (mut command, log) =
            (self.adopt(Command::new(&self.program)), File::create(self.path("log")).unwrap());
        command.args(["--data-dir", "."]).stdout(log.try_clone().unwrap()).stderr(log);
        App { process: Process::start(adjust(&mut command)), desktop: self }
    }
}

pub struct App<'a> {
    pub process: Process,
    desktop: &'a Desktop,
}

impl App<'_> {
    /// All that it has printed.
    pub fn log(&self) -> String {
        fs::read_to_string(self.desktop.path("log")).unwrap()
    }

    pub fn wait_for_log(&self, text: &str) {
        wait_until(&format!("the log says {text:?}"), || self.log().contains(text));
    }

    /// Waits for its window, and gives it the keyboard, as a window manager would.
    pub fn focus(&mut self) {
        wait_until("the window opens", || {
            assert!(self.is_running(), "the app exited: {}", self.log());
            self.desktop.tool("xdotool", "search --onlyvisible --name Onca$ windowfocus --sync").is_some()
        });
    }

    pub fn xdotool(&self, arguments: &str) {
        self.desktop.tool("xdotool", arguments).expect("xdotool failed");
    }

    /// The RGB bytes of a part of the screen, given as `WIDTHxHEIGHT+X+Y`.
    pub fn screenshot(&self, part: &str) -> Vec<u8> {
        self.desktop.tool("import", &format!("-silent -window root -crop {part} -depth 8 rgb:-")).unwrap()
    }

    pub fn is_running(&mut self) -> bool {
        self.process.0.try_wait().unwrap().is_none()
    }

    /// Waits for the exit, and returns the log.
    #[track_caller]
    pub fn exits_with(mut self, code: i32) -> String {
        assert_eq!(self.process.exit_code(), Some(code), "{}", self.log());
        self.log()
    }
}
