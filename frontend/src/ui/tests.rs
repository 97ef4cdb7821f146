//! Every screen, through its accessibility tree, with no window.

use std::collections::HashMap;

use egui::accesskit::Role as Kind;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use onca_core::io::saves::ByteOrder;
use onca_core::io::textures::dumped_tiles;
use onca_emu::pacing::Pacing;
use onca_emu::{Driver, Emulator};
use tempfile::TempDir;

use super::*;
use crate::cheats::Edit;
use crate::game::Game;
use crate::input::navigation::{CLEAR, LEAPS, MARK, TABS};
use crate::library::Found;
use crate::settings::Change;
use crate::store::{Folder, Slot};

/// The app, as far as the screens can see it. Changes to the settings are carried out, and other actions are kept.
struct Stage {
    host: Host,
    library: Library,
    screens: Option<Screens>,
    page: Option<Page>,
    offer: Option<Saved>,
    welcome: bool,
    show_keypad: bool,
    wheel: Option<Buttons>,
    meter: Option<Meter>,
    actions: Vec<Action>,
    data: TempDir,
}

struct Player(Harness<'static, Stage>);

impl Stage {
    fn show(&mut self, ui: &mut egui::Ui) {
        let screens = self.screens.get_or_insert_with(|| Screens::new(ui, Notices::channel().0));
        let view = View {
            halt: None,
            host: &self.host,
            library: &self.library,
            title: self.host.title(),
            settings: self.host.settings(),
            snapshot: self.host.emulator.snapshot(),
            play: Play::default(),
            page: self.page,
            offer: self.offer.as_ref(),
            welcome: self.welcome,
            started: clock::now(),
            fullscreen: false,
            show_keypad: self.show_keypad,
            meter: self.meter.as_ref(),
            pace: Pace { mode: Pacing::Jaguar, fallback: None, locked: false, period: None, misses: 0 },
            slot: 1,
            hands: Hands { wheel: self.wheel, ..Hands::default() },
            parameters: &[],
            preset_is_loading: false,
        };
        let mut actions = Vec::new();
        screens.show(ui, &view, false, &mut actions);
        for action in actions {
            match action {
                Action::Change(changes) => {
                    changes.into_iter().for_each(|change| self.host.change(change).unwrap())
                }
                Action::EditCheats(edit) => self.host.edit_cheats(edit).unwrap(),
                other => self.actions.push(other),
            }
        }
    }
}

impl Player {
    /// The demo is in the console.
    fn at(page: Option<Page>) -> Self {
        let (data, notices, mut emulator) =
            (tempfile::tempdir().unwrap(), Notices::channel().0, Emulator::start(Driver::Inline));
        emulator.send(|runner| runner.set_paused(true));
        let mut host =
            Host::new(emulator, Folder::new(Some(data.path())).unwrap(), Settings::default(), notices)
                .unwrap();
        host.play(Game::open(None).unwrap()).unwrap();
        let (library, screens, offer, welcome, show_keypad, wheel, meter, actions) = Default::default();
        let stage =
            Stage { host, library, screens, page, offer, welcome, show_keypad, wheel, meter, actions, data };
        let mut player = Self(
            Harness::builder()
                .with_size([1280.0, 800.0])
                .build_ui_state(|ui, stage: &mut Stage| stage.show(ui), stage),
        );
        player.arrange(|_| ());
        player
    }

    fn arrange(&mut self, change: impl FnOnce(&mut Stage)) -> &mut Self {
        change(self.0.state_mut());
        self.0.run_steps(4);
        self
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.arrange(|_| ())
    }

    fn press<const N: usize>(&mut self, keys: [Key; N]) -> &mut Self {
        for key in keys {
            self.0.key_press(key);
            self.arrange(|_| ());
        }
        self
    }

    fn write(&mut self, name: &str, text: &str) -> &mut Self {
        self.0.get_by_role_and_label(Kind::TextInput, name).click();
        self.arrange(|_| ()).0.event(egui::Event::Text(text.into()));
        self.arrange(|_| ())
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn asked(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.0.state_mut().actions)
    }

    fn settings(&self) -> &Settings {
        self.0.state().host.settings()
    }
}

fn open(path: &str) -> Action {
    Action::Open(Some(path.into()))
}

#[test]
fn over_the_game_are_the_menu_bar_a_welcome_the_keypad_the_wheel_and_the_figures() {
    let mut player = Player::at(None);
    assert!(player.sees("Option") && player.sees("Escape"), "the reminder of the controls");
    player.click("Console").0.get_by_label_contains("Save state").click();
    assert_eq!(player.arrange(|stage| stage.welcome = true).asked(), [Action::SaveState(None)]);
    assert_eq!(player.click("Add your folder of games").asked(), [Action::Choose(Errand::Folder)]);
    assert!(
        player
            .arrange(|stage| stage.show_keypad = true)
            .click("#")
            .asked()
            .contains(&Action::Press(0, Buttons::HASH))
    );
    player.arrange(|stage| {
        (stage.show_keypad, stage.wheel, stage.meter) = (false, Some(Buttons::KEY_3), Some(Meter::default()))
    });
    assert!(
        player.0.get_by_label("3").rect().center().x > player.0.get_by_label("0").rect().right()
            && player.sees("Frame cost")
    );
}

#[test]
fn an_empty_library_starts_on_adding_a_folder() {
    assert_eq!(Player::at(Some(Page::Library)).press([Key::Enter]).asked(), [Action::Choose(Errand::Folder)]);
}

#[test]
fn a_large_library_lays_out_only_what_is_in_view_and_is_searched_and_walked() {
    let found = |number: usize| {
        let name = format!("{} game {number:04}", ["Ant", "Bee"][number / 2500]);
        Found { path: number.to_string().into(), key: Some(number.to_string()), name, ..Found::default() }
    };
    let mut player = Player::at(Some(Page::Library));
    player.arrange(|stage| stage.library = Library::of((0..5000).map(found).collect(), HashMap::new()));
    assert!(player.sees("5000 games") && player.0.query_all_by_label_contains("Ant game").count() <= 30);
    assert_eq!(player.press([Key::ArrowRight, Key::ArrowDown, Key::Enter]).asked(), [open("7")]);
    assert_eq!(player.press([LEAPS[1], MARK]).asked(), [Action::Favour("2500".into(), true)]);
    assert!(player.sees("Bee game 2500"));
    assert_eq!(player.write("Search", "4321 BEE").click("Bee game 4321").asked(), [open("4321")]);
    assert!(player.click("Favourites").sees("Nothing to show"));
}

#[test]
fn the_game_page_resumes_saves_and_leads_to_the_others() {
    let mut player = Player::at(Some(Page::Game));
    assert_eq!(player.press([Key::Enter]).asked(), [Action::Show(None)]);
    assert_eq!(
        player.press([Key::ArrowDown, Key::Enter]).asked(),
        [Action::Show(None), Action::SaveState(None)]
    );
    assert_eq!(player.click("Report a problem").asked(), [Action::Show(None), Action::ReportProblem]);
    assert_eq!(
        player.press(TABS).asked(),
        [Page::Library, Page::States].map(|page| Action::Show(Some(page)))
    );
    assert_eq!(player.press([Key::Escape]).asked(), [Action::Back]);
}

#[test]
fn an_empty_slot_saves_and_a_full_one_loads_unless_it_is_saved_over() {
    let (mut player, [first, second]) = (Player::at(Some(Page::States)), [1, 2].map(Slot::Number));
    player.arrange(|stage| stage.host.save_state(first).map(|()| stage.host.wait_for_disk()).unwrap());
    assert_eq!(player.press([Key::Enter]).asked(), [Action::Show(None), Action::LoadState(Some(first))]);
    assert_eq!(
        player.press([MARK, Key::ArrowRight, Key::Enter]).asked(),
        [first, second].map(|slot| Action::SaveState(Some(slot)))
    );
    assert_eq!(player.click("Where you left off").click("Undo the save to slot 1").asked(), [Action::Undo]);
}

#[test]
fn a_dumped_tile_is_listed_and_replaced_by_a_picture_that_fits() {
    const GREEN: [u8; 3] = [1, 0xFE, 2];
    let mut player = Player::at(Some(Page::Textures));
    assert!(player.sees("No tiles yet") && player.0.state_mut().host.reload_textures().is_err());
    player.click("Dump textures").click("Enabled").arrange(|stage| stage.host.emulator.advance(40).unwrap());
    let dump = player.0.state().host.texture_places().unwrap().dump.clone();
    let letters = || dumped_tiles(&dump).into_iter().filter(|(_, shape)| shape.width == 40);
    onca_rig::wait_until("the letters are dumped", || letters().count() == 4);
    let (hash, shape) = letters().next().unwrap();
    let asked = player.arrange(|_| ()).click(&format!("{hash:016x}")).asked();
    assert_eq!(asked, [Action::Choose(Errand::Texture(hash, shape))]);

    let Stage { host, data, .. } = player.0.state_mut();
    let [fits, misfit] = [80, 81].map(|width| {
        let path = data.path().join(format!("{width}.png"));
        image::RgbImage::from_pixel(width, 72, GREEN.into()).save(&path).unwrap();
        host.replace_texture(hash, shape, &path).map_err(|error| format!("{error:#}"))
    });
    assert!(fits.is_ok() && misfit.unwrap_err().contains("81.png is 81 x 72 pixels"));
    onca_rig::wait_until("the picture is shown", || {
        host.emulator.advance(1).unwrap();
        host.emulator
            .frame()
            .is_some_and(|frame| frame.pixels.iter().any(|pixel| pixel.to_be_bytes()[1..] == GREEN))
    });
}

#[test]
fn a_cheat_is_typed_refused_with_its_cause_switched_and_removed() {
    let mut player = Player::at(Some(Page::Cheats));
    assert!(
        player.write("Name", "Lives").write("Code", "00A3F0:0").click("Add").sees("not 2, 4 or 8 hex digits")
    );
    let enabled = |player: &mut Player| {
        player.0.state().host.cheats().iter().map(|cheat| cheat.enabled).collect::<Vec<_>>()
    };
    assert_eq!(enabled(player.write("Code", "9").click("Add")), [true]);
    assert_eq!(enabled(player.click("Lives")), [false]);
    assert!(
        player.click("Remove").sees("No cheats")
            && player.0.state_mut().host.edit_cheats(Edit::Toggle(0)).is_err()
    );
}

#[test]
fn a_button_on_the_pad_is_bound_unbound_and_reset_for_one_game() {
    let (mut player, up) = (Player::at(Some(Page::Controls)), Role::of_button(Buttons::UP));
    assert_eq!(player.press([Key::Enter]).asked(), [Action::Listen(up, Scope::All)]);
    player.click("This game").0.get_by_label("Up").focus();
    let keys = |player: &mut Player| {
        [Scope::All, Scope::Game].map(|scope| player.settings().bindings(scope).key_name(up))
    };
    assert_eq!(keys(player.arrange(|_| ()).press([CLEAR])), ["Up", ""]);
    assert_eq!(keys(player.click("Reset these")), ["Up", "Up"]);
    assert!(matches!(
        player.click("Hotkeys").click("Turbo A").asked()[..],
        [Action::Listen(Role { name: "turbo_a", .. }, Scope::Game)]
    ));
    assert!(player.click("Players").click("Port 2").click("Team Tap (four pads)").sees("Player 5"));
}

#[test]
fn the_picture_page_shows_the_chosen_shaders_own_sliders() {
    let mut player = Player::at(Some(Page::Picture));
    assert!(!player.sees("Curvature") && player.press([Key::ArrowLeft]).sees("Curvature"));
    player.press([Key::ArrowDown, Key::ArrowRight, Key::ArrowRight]);
    assert_eq!(player.settings().config.picture.scanlines, 70);
    assert_eq!(player.press([CLEAR]).settings().config.picture.scanlines, 60);
}

#[test]
fn settings_are_searched_by_their_help_set_for_one_game_and_reset_by_group() {
    let mut player = Player::at(Some(Page::Settings));
    assert!(player.write("Search", "television STANDARD").sees("Region") && !player.sees("Theme"));
    player.click("This game").click("Region").click("PAL (50 Hz)");
    let region = |player: &mut Player| {
        [Scope::All, Scope::Game].map(|scope| player.settings().get(scope, "options.onca_region").clone())
    };
    assert_eq!(region(&mut player), ["ntsc", "pal"]);
    assert_eq!(region(player.click("Sound").click("Reset these")), ["ntsc", "pal"]);
    assert_eq!(region(player.click("Console").click("Reset these")), ["ntsc", "ntsc"]);
    player
        .arrange(|stage| stage.host.change(Change::set(Scope::All, "library.folders", ["a", "b"])).unwrap());
    player.0.get_all_by_label("Library").last().unwrap().click();
    assert_eq!(
        player.arrange(|_| ()).click("Remove").settings().config.library.folders,
        [PathBuf::from("a")]
    );
}

#[test]
fn the_browser_lists_what_is_wanted_and_tv_mode_names_the_buttons() {
    let mut player = Player::at(None);
    let game = player.0.state().data.path().join("games/One.J64");
    for file in [&game, &game.with_extension("txt")] {
        crate::store::write(file, b"").unwrap();
    }
    player.arrange(|stage| {
        stage.host.change(Change::set(Scope::All, "interface.tv", true)).unwrap();
        stage.screens.as_mut().unwrap().pages.browser =
            Some(Browser::new(Errand::Game, Some(stage.data.path().into())));
    });
    assert!(player.sees("Choose") && player.click("games").sees("One.J64") && !player.sees("One.txt"));
    assert_eq!(player.press([Key::ArrowDown, Key::Enter]).asked(), [Action::Open(Some(game))]);
}

#[test]
fn both_questions_start_on_their_likeliest_answer() {
    let mut player = Player::at(None);
    player.arrange(|stage| {
        stage.offer = Some(Saved { thumbnail: "none.png".into(), time: std::time::SystemTime::now() })
    });
    assert_eq!(
        player.press([Key::Enter, Key::ArrowDown, Key::Enter]).asked(),
        [Action::LoadState(Some(Slot::Auto)), Action::Show(None)]
    );
    let save = player.0.state().data.path().join("unclear.e2p");
    crate::store::write(&save, &[1, 2].repeat(64)).unwrap();
    player.arrange(|stage| stage.host.import_save(&save, None).unwrap());
    assert_eq!(player.press([Key::Enter]).asked(), [Action::ImportSave(save, Some(ByteOrder::Big))]);
}

#[test]
fn a_theme_replaces_the_colours_that_it_names_and_a_broken_one_is_named_with_its_line() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let read = |text: &str| {
        std::fs::write(&path, text).unwrap();
        Custom::read(&path).map(|custom| theme::LIGHT.with(&custom)).map_err(|error| format!("{error:#}"))
    };
    assert_eq!(
        read(r##"{"accent": "#00ff00"}"##),
        Ok(theme::Palette { accent: egui::Color32::GREEN, ..theme::LIGHT })
    );
    assert!(
        read("{\n\"accent\": \"green\"}").unwrap_err().contains("not a colour such as \"#F2B13C\" at line 2")
    );
    assert!(read(r##"{"acent": "#00ff00"}"##).unwrap_err().contains("unknown field `acent`"));
}
