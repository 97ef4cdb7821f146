//! File dialogs. The game plays on while the system's is open, and the answer comes back as another action.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use sdl3::dialog::{self, DialogError, DialogFileFilter};

use super::App;
use crate::action::{Action, Errand};

impl App {
    /// A gamepad cannot work the system's dialog, and some systems have none, so those get our own.
    pub(super) fn choose_file(&mut self, errand: Errand) -> Result<()> {
        let can_browse = errand != Errand::Export;
        if can_browse && (self.input.by_gamepad || self.host.settings().config.interface.tv) {
            self.ui.browse(errand);
            return Ok(());
        }
        let (actions, notices) = (self.actions.0.clone(), self.notices.clone());
        let answer =
            move |answer: Result<Vec<PathBuf>, DialogError>, _: Option<DialogFileFilter>| match answer {
                // Through zenity, a cancelled dialog answers with an empty name.
                Ok(paths) => {
                    for path in paths.into_iter().filter(|path| !path.as_os_str().is_empty()) {
                        actions.send(errand.action(path)).ok();
                    }
                }
                Err(DialogError::Canceled) => {}
                Err(error) if can_browse => {
                    log::warn!("the system's file dialog did not work: {error}");
                    actions.send(Action::Browse(errand)).ok();
                }
                Err(error) => notices.error(anyhow!("the system's file dialog did not work: {error}")),
            };
        let (name, extensions) = errand.wanted();
        let filters = [
            DialogFileFilter { name, pattern: &extensions.join(";") },
            DialogFileFilter { name: "All files", pattern: "*" },
        ];
        let (place, answer) = (None::<PathBuf>, Box::new(answer));
        let shown = match errand {
            Errand::Export => dialog::show_save_file_dialog(&filters, place, &self.window, answer),
            _ if extensions.is_empty() => {
                dialog::show_open_folder_dialog(place, false, &self.window, answer);
                Ok(())
            }
            _ => dialog::show_open_file_dialog(&filters, place, false, &self.window, answer),
        };
        shown.map_err(|error| anyhow!("{error}"))
    }
}
