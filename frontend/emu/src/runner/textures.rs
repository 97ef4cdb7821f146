//! The runner's commands for texture packs and dumps. Another thread reads and writes their files.

use onca_core::io::textures::{Folders, News, Places};

use super::Runner;
use crate::Event;

impl Runner {
    /// They last until the game is unloaded.
    pub fn set_texture_places(&mut self, places: Places) {
        self.textures = Some(Folders::new(places));
        self.serve_textures();
    }

    pub fn reload_textures(&mut self) {
        self.textures.iter_mut().for_each(Folders::reload);
        self.serve_textures();
    }

    pub(super) fn serve_textures(&mut self) {
        let Some((folders, jaguar)) = self.textures.as_mut().zip(self.jaguar.as_mut()) else { return };
        for news in folders.serve(jaguar) {
            self.tell(match news {
                News::Loaded { .. } | News::NoPack(_) => Event::Message(news.to_string()),
                _ => Event::Failed(news.into()),
            });
        }
    }
}
