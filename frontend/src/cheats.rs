//! A game's list of cheats, and libretro's `.cht` files as a source of them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use onca_core::cheats::Cheat;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Each of a game's cheats is written before every frame, so there is a limit to them and to their codes.
pub const MOST: usize = 1000;
const MOST_REPEATS: u32 = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct List {
    pub cheats: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(serialize_with = "as_text", deserialize_with = "from_text")]
    pub code: Cheat,
    pub enabled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Those that are in the list already are left as they are.
    Add(Vec<Entry>),
    Toggle(usize),
    Remove(usize),
}

impl List {
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Add(mut new) => {
                new.retain(|new| {
                    !self.cheats.iter().any(|old| (&old.name, &old.code) == (&new.name, &new.code))
                });
                ensure!(self.cheats.len() + new.len() <= MOST, "a game can have at most {MOST} cheats");
                self.cheats.extend(new);
            }
            Edit::Toggle(at) => self.cheats.get_mut(at).context("there is no such cheat")?.enabled ^= true,
            Edit::Remove(at) => _ = self.cheats.extract_if(at.min(self.cheats.len()).., |_| true).next(),
        }
        Ok(())
    }

    pub fn enabled(&self) -> impl Iterator<Item = Cheat> {
        self.cheats.iter().filter(|cheat| cheat.enabled).map(|cheat| cheat.code.clone())
    }
}

/// The cheats in a `.cht` file. They start switched off: libretro's files have most of theirs on, and no player
/// wants them all at once.
pub fn parse_cht(text: &str) -> Result<Vec<Entry>> {
    let mut settings = HashMap::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim)) {
        if !line.is_empty() && !line.starts_with('#') {
            let (key, value) =
                line.split_once('=').with_context(|| format!("line {number} is not KEY = VALUE"))?;
            let value = value.trim();
            let value =
                value.strip_prefix('"').and_then(|rest| Some(rest.rsplit_once('"')?.0)).unwrap_or(value);
            settings.insert(key.trim().to_lowercase(), value.trim().to_owned());
        }
    }
    let count = settings.get("cheats").context("it does not say how many cheats it has, as in cheats = 3")?;
    let count: usize = count.parse().with_context(|| format!("{count:?} is not a number of cheats"))?;
    ensure!(count <= MOST, "it has {count} cheats, and a game can have at most {MOST}");
    let entry = |index| {
        let field = |name: &str| settings.get(&format!("cheat{index}_{name}")).map(String::as_str);
        let name = field("desc")
            .filter(|name| !name.is_empty())
            .map_or(format!("Cheat {}", index + 1), str::to_owned);
        let code = code(&field).with_context(|| format!("cheat{index} ({name})"))?;
        Ok(Entry { name, code, enabled: false })
    };
    (0..count).map(entry).collect()
}

/// With handler 1, RetroArch itself writes to the core's RAM, by fields that are in decimal.
fn code<'a>(field: &dyn Fn(&str) -> Option<&'a str>) -> Result<Cheat> {
    let number = |name: &str, default: Option<u32>| match field(name) {
        Some(text) => text.parse().with_context(|| format!("its {name} is {text:?}, which is not a number")),
        None => default.with_context(|| format!("it has no {name}")),
    };
    if number("handler", Some(0))? == 0 {
        return Ok(field("code").context("it has no code")?.parse()?);
    }
    ensure!(number("cheat_type", Some(1))? == 1, "it does something other than set a value");
    let bytes = match number("memory_search_size", Some(3))? {
        size @ 3..=5 => 1 << (size - 3),
        _ => bail!("it sets something other than 8, 16 or 32 bits"),
    };
    let (address, value, repeats) =
        (number("address", None)?, number("value", None)?, number("repeat_count", Some(1))?);
    let (stride, rise) = (number("repeat_add_to_address", Some(1))?, number("repeat_add_to_value", Some(0))?);
    ensure!(repeats <= MOST_REPEATS, "it repeats more than {MOST_REPEATS} times");
    let is_big_endian =
        field("big_endian").is_some_and(|flag| flag.eq_ignore_ascii_case("true") || flag == "1");
    let write = |turn: u32| {
        let value = value.wrapping_add(turn.wrapping_mul(rise));
        let value =
            if is_big_endian { value << (32 - 8 * bytes) } else { value.swap_bytes() } >> (32 - 8 * bytes);
        let address = address.saturating_add(stride.saturating_mul(turn * bytes));
        format!("{address:08X}:{value:00$X}", 2 * bytes as usize)
    };
    Ok((0..repeats.max(1)).map(write).collect::<Vec<_>>().join("+").parse()?)
}

fn as_text<S: Serializer>(code: &Cheat, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(code)
}

fn from_text<'de, D: Deserializer<'de>>(from: D) -> Result<Cheat, D::Error> {
    String::deserialize(from)?.parse().map_err(de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"cheat0_address = "27744"
cheat0_desc = "Lives = "9""
cheat0_enable = "true"
cheat0_handler = "1"
cheat0_value = "153"
cheat1_address = "256"
cheat1_handler = "1"
cheat1_memory_search_size = "4"
cheat1_repeat_add_to_value = "1"
cheat1_repeat_count = "2"
cheat1_value = "4660"
cheat2_address = "16"
cheat2_big_endian = "true"
cheat2_handler = "1"
cheat2_memory_search_size = "5"
cheat2_value = "1"
cheat3_code = "003D00 BEEF+003D04 01"
cheats = "4"
"#;

    #[test]
    fn both_kinds_of_cheat_are_read_however_the_file_is_spaced() {
        let cheats = parse_cht(FILE).unwrap();
        let codes: Vec<_> = cheats.iter().map(|cheat| cheat.code.to_string()).collect();
        assert_eq!(
            codes,
            ["006C60:99", "000100:3412+000102:3512", "000010:00000001", "003D00:BEEF+003D04:01"]
        );
        assert_eq!(
            (&cheats[0].name[..], &cheats[1].name[..], cheats[0].enabled),
            ("Lives = \"9\"", "Cheat 2", false)
        );
        for (from, to) in
            [("\n", "\r\n"), ("\n", "\r"), ("\n", " \n\n# note\n\t"), ("s = \"4\"", "s=4"), ("e = ", "e\t=")]
        {
            assert_eq!(parse_cht(&FILE.replace(from, to)).unwrap(), cheats, "{to:?}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_cheat_or_its_line() {
        for (from, to, cause) in [
            ("27744", "2097152", "cheat0 (Lives = \"9\"): a write to $200000 is outside main RAM"),
            ("\"153\"", "lots", "its value is \"lots\""),
            ("cheat0_enable = ", "enable ", "line 3 is not KEY = VALUE"),
            ("cheat0_enable = \"true\"", "cheat0_cheat_type = 2", "other than set a value"),
            ("cheats = \"4\"", "cheats = 5", "cheat4 (Cheat 5): it has no code"),
            ("cheats = \"4\"", "cheats = 1001", "at most 1000"),
        ] {
            let message = format!("{:#}", parse_cht(&FILE.replace(from, to)).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_second_import_adds_nothing_and_switches_nothing_off() {
        let (mut list, import) = (List::default(), Edit::Add(parse_cht(FILE).unwrap()));
        for edit in [import.clone(), Edit::Toggle(3), import, Edit::Remove(0), Edit::Remove(9)] {
            list.edit(edit).unwrap();
        }
        assert_eq!(list.cheats.iter().map(|cheat| cheat.enabled).collect::<Vec<_>>(), [false, false, true]);
    }
}
