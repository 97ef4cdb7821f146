//! The system's file dialogs. The game plays on while one is open, and the answer comes back as another action.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use onca_core::io::{content, disc, saves};
use sdl3::dialog::{self, DialogError, DialogFileFilter};

use super::App;
use crate::action::{Action, Errand};

impl App {
    pub(super) fn choose_file(&self, errand: Errand) -> Result<()> {
        let (name, extensions, action): (_, _, fn(PathBuf) -> Action) = match errand {
            Errand::Game => ("Jaguar games", content::EXTENSIONS, |path| Action::Open(Some(path))),
            Errand::Disc => ("Disc images", disc::EXTENSIONS, Action::AddDiscs),
            Errand::Import => ("Saves", saves::EXTENSIONS, |path| Action::ImportSave(path, None)),
            Errand::Export => ("Virtual Jaguar's saves", &["srm"][..], Action::ExportSave),
        };
        let (actions, notices) = (self.actions.0.clone(), self.notices.clone());
        let answer =
            move |answer: Result<Vec<PathBuf>, DialogError>, _: Option<DialogFileFilter>| match answer {
                // Through zenity, a cancelled dialog answers with an empty name.
                Ok(paths) => {
                    for path in paths.into_iter().filter(|path| !path.as_os_str().is_empty()) {
                        actions.send(action(path)).ok();
                    }
                }
                Err(DialogError::Canceled) => {}
                Err(error) => {
                    log::warn!("{error}");
                    let advice = if errand == Errand::Export { "" } else { "; drop the file on this window" };
                    notices.error(anyhow!("the system's file dialog did not work{advice}"));
                }
            };
        let filters = [
            DialogFileFilter { name, pattern: &extensions.join(";") },
            DialogFileFilter { name: "All files", pattern: "*" },
        ];
        let (place, answer) = (None::<PathBuf>, Box::new(answer));
        let shown = match errand {
            Errand::Export => dialog::show_save_file_dialog(&filters, place, &self.window, answer),
            _ => dialog::show_open_file_dialog(&filters, place, false, &self.window, answer),
        };
        shown.map_err(|error| anyhow!("{error}"))
    }
}
