//! The menus in a Mac's own bar, at the top of the screen.

use anyhow::Result;
use muda::{CheckMenuItem, Menu, MenuEvent, MenuId, MenuItem, PredefinedMenuItem, Submenu};

use super::menu::Item;
use crate::action::{Action, Page};

#[derive(Default)]
pub struct Bar {
    /// macOS shows it for as long as it lives.
    menu: Option<Menu>,
    actions: Vec<(MenuId, Action)>,
}

impl Bar {
    /// The items have no key equivalents, because the hotkeys already reach the app through SDL.
    pub fn replace(&mut self, menus: impl Iterator<Item = (&'static str, Vec<Item>)>) -> Result<()> {
        self.actions.clear();
        let own = self.submenu(
            "Onca",
            vec![Item::Do("Settings…".into(), Action::Show(Some(Page::Settings))), Item::Line],
        )?;
        own.append(&PredefinedMenuItem::hide(None))?;
        // The system's own item would end the process with the game unsaved.
        self.append(&own, Item::Do("Quit Onca".into(), Action::Quit))?;
        let menu = Menu::with_items(&[&own])?;
        for (title, items) in menus {
            menu.append(&self.submenu(title, items)?)?;
        }
        self.menu.insert(menu).init_for_nsapp();
        Ok(())
    }

    pub fn chosen(&self) -> impl Iterator<Item = Action> {
        let action = |event: MenuEvent| Some(self.actions.iter().find(|(id, _)| *id == event.id)?.1.clone());
        MenuEvent::receiver().try_iter().filter_map(action)
    }

    fn submenu(&mut self, title: &str, items: Vec<Item>) -> Result<Submenu> {
        let menu = Submenu::new(title, true);
        items.into_iter().try_for_each(|item| self.append(&menu, item))?;
        Ok(menu)
    }

    fn append(&mut self, menu: &Submenu, item: Item) -> Result<()> {
        // A single one would mark the next letter as a mnemonic.
        let plain = |label: String| label.replace('&', "&&");
        match item {
            Item::Do(label, action) => {
                let item = MenuItem::new(plain(label), true, None);
                self.actions.push((item.id().clone(), action));
                menu.append(&item)?;
            }
            Item::Choice(label, is_in_force, action) => {
                let item = CheckMenuItem::new(plain(label), true, is_in_force, None);
                self.actions.push((item.id().clone(), action));
                menu.append(&item)?;
            }
            Item::More(label, items) => menu.append(&self.submenu(&label, items)?)?,
            Item::Note(text) => menu.append(&MenuItem::new(plain(text), false, None))?,
            Item::Line => menu.append(&PredefinedMenuItem::separator())?,
        }
        Ok(())
    }
}
