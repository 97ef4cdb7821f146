//! Each window, worked as a user works it, with the demo or a C program in a console that the test drives.

mod processors;
mod viewers;

use egui::accesskit::Role;
use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use onca_core::debug::Processor;
use onca_core::io::content::recognise;
use onca_core::{Content, Options};
use onca_emu::{Driver, Emulator, Plan};
use onca_tools::{Tool, Tools};

struct Window(Harness<'static, (Tools, Emulator)>);

fn demo() -> Content {
    recognise(&onca_test_roms::demo()).unwrap()
}

impl Window {
    /// The console is paused.
    fn with(tool: Tool, content: Content, plan: Plan) -> Self {
        let (mut tools, mut emulator) = (Tools::default(), Emulator::start(Driver::Inline));
        emulator.send(|runner| runner.set_paused(true));
        tools.set_open(tool, true, &mut emulator);
        let show = move |ui: &mut egui::Ui, (tools, emulator): &mut (Tools, Emulator)| {
            emulator.pump().unwrap();
            tools.show(tool, ui, emulator);
        };
        let [width, height] = tool.facts().2;
        let builder = Harness::builder().with_size(vec2(width as f32, height as f32));
        let mut window = Self(builder.build_ui_state(show, (tools, emulator)));
        window.load(content, plan);
        window
    }

    /// The demo, a second in.
    fn of(tool: Tool) -> Self {
        let mut window = Self::with(tool, demo(), Plan::default());
        window.play(60);
        window
    }

    fn emulator(&mut self) -> &mut Emulator {
        &mut self.0.state_mut().1
    }

    fn load(&mut self, content: Content, plan: Plan) {
        let load = |runner: &mut onca_emu::Runner| {
            runner.plan_debugging(plan);
            runner.load(content, Options::default(), Default::default());
        };
        self.emulator().releasing_call(load).unwrap();
        self.settle();
    }

    /// Also tells the views that it is time to look again.
    fn play(&mut self, frames: u64) {
        self.emulator().advance(frames).ok();
        self.emulator().debug_call(|runner| runner.debug(|_| ())).unwrap().unwrap();
        self.settle();
    }

    fn settle(&mut self) {
        self.0.run_steps(8);
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    /// Types over what the box that has the focus holds, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }

    #[track_caller]
    fn fill_in(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).focus();
        self.settle();
        self.enter(text);
    }

    fn value(&mut self, expression: &'static str) -> i64 {
        let evaluate = |runner: &mut onca_emu::Runner| {
            runner.view().unwrap().inspect().evaluate(expression, Processor::Cpu)
        };
        self.emulator().debug_call(evaluate).unwrap().unwrap()
    }
}
