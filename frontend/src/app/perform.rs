//! The one place where actions are carried out.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use onca_core::io::{disc, saves};
use onca_emu::pacing::Speed;
use onca_emu::{Runner, Wedged, clock};

use super::App;
use crate::action::{Action, Errand, FileSetting, Page};
use crate::game::Game;
use crate::host::Host;
use crate::library::titles;
use crate::settings::config::Resume;
use crate::settings::{Change, Scope};
use crate::store::{Slot, has_extension, movie};
use crate::ui::{images, theme};

/// How long a tap lasts. Some games read their keypad only every few frames.
const TAP_FRAMES: u32 = 6;

impl App {
    /// An action that fails becomes a message, and play goes on.
    pub(super) fn perform_actions(&mut self) -> Result<(), Wedged> {
        while let Ok(action) = self.actions.1.try_recv() {
            self.perform(action).or_else(|error| self.host.report(error))?;
            self.settle();
        }
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Choose(errand) => self.choose_file(errand)?,
            Action::Browse(errand) => self.ui.browse(errand),
            Action::Open(path) => self.open(path)?,
            Action::Close => self.start(Host::close)?,
            Action::BootBios(bios) => self.start(|host| host.boot_bios(bios))?,
            Action::ToggleLid => self.host.toggle_lid()?,
            Action::InsertDisc(disc) => self.start(|host| host.insert_disc(disc))?,
            Action::AddDiscs(path) => self.start(|host| host.add_discs(&path))?,
            Action::ImportSave(path, order) => self.start(|host| host.import_save(&path, order))?,
            Action::ExportSave(path) => self.host.export_save(path)?,

            Action::TogglePause => self.set_paused(!self.play.paused),
            Action::Reset => {
                self.host.reset()?;
                self.set_paused(false);
            }
            Action::FastForward(on) => self.play.fast_forward = on,
            Action::Rewind(on) => {
                ensure!(
                    !on || self.host.settings().config.emulation.rewind_mib > 0,
                    "rewind is off in Settings"
                );
                self.play.rewinding = on;
                self.play.stepping |= on;
            }
            Action::ToggleSlowMotion => self.play.slow_motion ^= true,
            Action::NextFrame => {
                if self.play.paused {
                    self.host.emulator.send(Runner::step);
                }
                self.set_paused(true);
                self.play.stepping = true;
            }
            Action::Press(player, buttons) => {
                self.host.emulator.send(move |runner| runner.press(player, buttons, TAP_FRAMES))
            }

            Action::SaveState(slot) => {
                let slot = self.select(slot);
                self.host.save_state(slot)?;
            }
            Action::LoadState(slot) => {
                let slot = self.select(slot);
                self.offer = None;
                self.host.load_state(slot)?;
                self.redraw_console();
            }
            Action::Undo => {
                self.host.undo()?;
                self.redraw_console();
            }
            Action::SelectSlot(slot) => {
                self.slot = slot;
                self.notices.info(format!("Slot {slot}"));
            }
            Action::PreviousSlot => {
                self.perform(Action::SelectSlot((self.slot + Slot::COUNT - 2) % Slot::COUNT + 1))?
            }
            Action::NextSlot => self.perform(Action::SelectSlot(self.slot % Slot::COUNT + 1))?,

            Action::EditCheats(edit) => self.host.edit_cheats(edit)?,
            Action::ImportCheats(path) => self.host.import_cheats(&path)?,
            Action::ReplaceTexture(hash, shape, path) => self.host.replace_texture(hash, shape, &path)?,
            Action::ReloadTextures => self.host.reload_textures()?,
            Action::Screenshot => self.host.screenshot(None)?,
            Action::ToggleMovie => self.host.toggle_movie()?,
            Action::PlayMovie(path) => self.start(|host| host.play_movie(&path).map(drop))?,
            Action::ToggleVideo if self.host.is_recording_video() => self.host.finish_video(),
            Action::ToggleVideo => self.host.record_video(None, false)?,
            Action::ReportProblem => self.host.report_problem()?,

            Action::AddFolder(path) => self.add_folder(&path)?,
            Action::Rescan => {
                self.library.doubt();
                self.page = Some(Page::Library);
            }
            Action::Favour(key, favourite) => {
                self.host.update_record(&key, move |played| played.favourite = favourite);
                self.reread_records();
            }

            Action::Change(changes) => self.change(changes)?,
            Action::Toggle(key) => {
                let settings = self.host.settings();
                self.change([Change::set(
                    settings.scope_of(key),
                    key,
                    *settings.get(Scope::Game, key) != true,
                )])?;
            }
            Action::Use(setting, scope, path) => self.use_file(setting, scope, &path)?,
            Action::Listen(role, scope) => self.input.listen(role, scope, self.host.settings()),
            Action::Reseat(player) => self.input.reseat(player),

            Action::Debug(order) => self.desk.tools.obey(order, &mut self.host.emulator, &self.ui.context()),
            Action::ShowTool(tool, is_shown) => self.show_tool(tool, is_shown)?,
            Action::Reload => self.start(Host::reload)?,

            // The key that opens a page closes it too.
            Action::Show(page) => {
                self.ui.stop_browsing();
                (self.page, self.offer) = (page.filter(|&page| self.page != Some(page)), None);
            }
            Action::ShowDataFolder => self.show_data_folder()?,
            Action::ToggleFullscreen => self.window.set_fullscreen(!self.is_fullscreen())?,
            Action::ToggleKeypad => self.show_keypad ^= true,
            Action::TogglePerformance => self.show_performance ^= true,
            Action::Back => self.back(),
            Action::Quit => self.quit.store(true, Ordering::Relaxed),
        }
        Ok(())
    }

    /// Brings all that follows from the app's state up to date with it.
    pub(super) fn settle(&mut self) {
        if !self.host.has_game() {
            self.page = Some(self.page.filter(|page| !page.needs_a_game()).unwrap_or(Page::Library));
        }
        let (config, is_covered) = (&self.host.settings().config, self.is_covered());
        if self.page == Some(Page::Library) {
            self.library.scan(self.host.folder(), &config.library, &self.notices);
        }
        let is_away = config.interface.pause_unfocused && !self.has_focus && !self.desk.has_windows();
        let (paused, rewinding) =
            (self.play.paused || is_covered || is_away, self.play.rewinding && !is_covered);
        let speed = match (self.play.fast_forward, self.play.slow_motion) {
            (true, _) => config.fast_forward(),
            (false, true) => config.slow_motion(),
            (false, false) => Speed::Normal,
        };
        self.manners.follow(&self.window, &config.interface, paused, &self.actions.0, &self.notices);
        if paused {
            self.input.mouse.release();
        }
        self.input.set_in_menu(is_covered);
        if self.pace_sent.replace((paused, rewinding, speed)) != Some((paused, rewinding, speed)) {
            self.host.emulator.send(move |runner| {
                runner.set_paused(paused);
                runner.set_rewinding(rewinding);
                runner.set_speed(speed);
            });
        }
        self.send_controls();
        self.ui.refresh();
    }

    /// Whether something has taken the game's place on the screen.
    pub(super) fn is_covered(&self) -> bool {
        self.page.is_some() || self.offer.is_some() || self.host.question.is_some() || self.ui.is_browsing()
    }

    fn back(&mut self) {
        match () {
            () if self.input.mouse.is_captured() => self.input.mouse.release(),
            () if self.ui.is_browsing() => self.ui.stop_browsing(),
            () if self.host.question.is_some() => self.host.question = None,
            () if self.is_covered() => (self.page, self.offer) = (None, None),
            () => self.page = Some(if self.welcome { Page::Library } else { Page::Game }),
        }
    }

    fn open(&mut self, path: Option<PathBuf>) -> Result<()> {
        let preset =
            Errand::Setting(FileSetting::Preset, self.host.settings().scope_of(FileSetting::Preset.key()));
        let errand = match path.as_deref() {
            Some(folder) if folder.is_dir() => Some(Errand::Folder),
            Some(save) if saves::is_named_as_one(save) => Some(Errand::Import),
            Some(image) if self.host.emulator.snapshot().lid_open && disc::open_all(image).is_some() => {
                Some(Errand::Disc)
            }
            Some(file) if has_extension(file, &[movie::EXTENSION]) => Some(Errand::Movie),
            Some(file) => {
                [Errand::Cheats, preset].into_iter().find(|errand| has_extension(file, errand.wanted().1))
            }
            None => None,
        };
        if let Some((errand, path)) = errand.zip(path.clone()) {
            return self.perform(errand.action(path));
        }
        let game = Game::open(path.as_deref())?;
        self.start(|host| host.play(game))?;
        self.offer_to_resume()
    }

    /// Changes what is in the console, and lets it run.
    pub(super) fn start(&mut self, change: impl FnOnce(&mut Host) -> Result<()>) -> Result<()> {
        let (epoch, changed) = (self.host.emulator.snapshot().epoch, change(&mut self.host));
        if self.host.emulator.snapshot().epoch != epoch {
            (self.started, self.welcome, self.slot, self.trial) = (clock::now(), false, 1, None);
            self.input.follow(self.host.settings());
            self.reread_records();
        }
        changed?;
        (self.page, self.offer) = (None, None);
        self.ui.stop_browsing();
        self.set_paused(false);
        // A disc goes by its own name, which changes with it.
        let key = self.host.key().ok().filter(|_| self.host.discs().is_none());
        let listed = self.library.games.iter().find(|game| Some(&game.key[..]) == key);
        self.title = listed.map_or(self.host.title(), |game| &game.title).to_owned();
        let title = if self.host.has_game() { &format!("{} - Onca", self.title) } else { "Onca" };
        Ok(self.window.set_title(title)?)
    }

    pub(super) fn offer_to_resume(&mut self) -> Result<()> {
        match (self.host.settings().config.emulation.resume, self.host.saved(Slot::Auto)) {
            (Resume::Ask, left) => self.offer = left,
            (Resume::Always, Some(_)) => {
                self.host.load_state(Slot::Auto).or_else(|error| self.host.report(error))?
            }
            _ => {}
        }
        Ok(())
    }

    fn set_paused(&mut self, paused: bool) {
        (self.play.paused, self.play.stepping) = (paused, false);
    }

    /// The slot that is meant, which the hotkeys use from now on.
    fn select(&mut self, slot: Option<Slot>) -> Slot {
        if let Some(Slot::Number(number)) = slot {
            self.slot = number;
        }
        slot.unwrap_or(Slot::Number(self.slot))
    }

    /// A state holds no picture, so a window that stands still would go on showing the old one.
    fn redraw_console(&mut self) {
        if self.play.paused || self.is_covered() {
            self.host.emulator.attempt(Runner::redraw);
        }
    }

    fn change(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let was_tv = self.host.settings().config.interface.tv;
        let changed = changes.into_iter().try_for_each(|change| self.host.change(change));
        self.input.follow(self.host.settings());
        if self.host.settings().config.interface.tv != was_tv {
            self.window.set_fullscreen(!was_tv)?;
        }
        changed
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let (mut folders, new) =
            (self.host.settings().config.library.folders.clone(), std::path::absolute(folder)?);
        if !folders.iter().any(|old| new.starts_with(old)) {
            folders.retain(|old| !old.starts_with(&new));
            folders.push(new);
        }
        let folders = serde_json::to_value(folders).context("that folder's name is not Unicode")?;
        self.change([Change::set(Scope::All, "library.folders", folders)])?;
        self.welcome = false;
        self.perform(Action::Rescan)
    }

    /// A preset is tried by the GPU, which says later how that went.
    fn use_file(&mut self, setting: FileSetting, scope: Scope, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        let change =
            Change::set(scope, setting.key(), path.to_str().context("that file's name is not Unicode")?);
        match setting {
            FileSetting::Database => _ = titles::read_database(&path)?,
            FileSetting::Theme => _ = theme::Custom::read(&path)?,
            FileSetting::Overlay => _ = images::read(&path)?.context("there is no such file")?,
            FileSetting::Covers => {}
            FileSetting::Preset => {
                self.screen.borrow_mut().forget_preset();
                self.trial = Some((path, change));
                return Ok(());
            }
        }
        self.change([change])
    }

    fn reread_records(&mut self) {
        self.host.wait_for_disk();
        self.library.reread_records(self.host.folder());
    }

    fn show_data_folder(&self) -> Result<()> {
        let folder = std::path::absolute(self.host.folder().root())?;
        std::fs::create_dir_all(&folder)?;
        let opener = cfg_select! { windows => "explorer", target_os = "macos" => "open", _ => "xdg-open" };
        let mut child = std::process::Command::new(opener)
            .arg(&folder)
            .spawn()
            .with_context(|| format!("cannot show {}", folder.display()))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
