//! Halting and going on: the orders, their keys, and the bar that says where the console is.

use egui::{Key, Modifiers, Ui};
use onca_core::debug::{Owner, Processor, Stride, Verdict};
use onca_core::{Halt, Jaguar};

use crate::link::{Feed, Link};
use crate::parts::accent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Halt, or continue from a halt.
    Toggle,
    Step(Stride),
    StepBack,
    RunBack,
    /// Continue, and delete the user's breakpoints.
    Detach,
}

impl Order {
    pub const STEP: Self = Self::Step(Stride::Instruction);

    /// With no `processor`, a step is of the one that the halt names.
    pub(crate) fn give(self, link: &mut Link, processor: Option<Processor>) {
        let is_searching = link.emulator.snapshot().halt.is_some_and(|halt| halt.why == Halt::Searching);
        let whose = move |jaguar: &Jaguar| {
            processor.or(jaguar.stop().map(|stop| stop.processor)).unwrap_or(Processor::Cpu)
        };
        if self == Self::Detach {
            link.act(|jaguar| jaguar.command(Owner::User, "delete"));
        } else if link.halt().is_none() || is_searching {
            link.tell(|jaguar| jaguar.halt_now(Owner::User));
            return;
        }
        link.decide(move |jaguar| match self {
            Self::Toggle | Self::Detach => Verdict::Continue,
            Self::Step(stride) => Verdict::Step(whose(jaguar), stride),
            Self::StepBack => Verdict::StepBack(whose(jaguar)),
            Self::RunBack => Verdict::RunBack,
        });
    }
}

/// These work in every one of the debugger's windows.
pub fn keys(ui: &Ui, link: &mut Link, processor: Option<Processor>) {
    let keys = [
        (Modifiers::SHIFT, Key::F9, Order::RunBack),
        (Modifiers::SHIFT, Key::F10, Order::StepBack),
        (Modifiers::NONE, Key::F9, Order::Toggle),
        (Modifiers::NONE, Key::F10, Order::STEP),
    ];
    for (modifiers, key, order) in keys {
        if ui.input_mut(|input| input.consume_key(modifiers, key)) {
            order.give(link, processor);
        }
    }
}

#[derive(Default)]
pub struct Bar {
    feed: Feed<(), String>,
    /// It stays through a step, so that the bar does not blink.
    text: Option<String>,
}

impl Bar {
    pub fn text(&mut self, link: &mut Link) -> Option<String> {
        match link.emulator.snapshot().halt.map(|halt| halt.why) {
            Some(Halt::Debugger) => {
                let newer = self.feed.poll(link, (), |runner, ()| {
                    let jaguar = runner.view()?;
                    Some(jaguar.stop()?.describe(&jaguar.inspect()))
                });
                self.text = newer.or(self.text.take());
            }
            Some(Halt::Searching) => self.text = Some("Looking back…".into()),
            _ => self.text = None,
        }
        self.text.clone()
    }
}

/// What goes over the game at a halt. `text` is from [`crate::Tools::halt`].
pub fn halt_bar(ui: &mut Ui, text: &str) -> Option<Order> {
    ui.colored_label(accent(ui), text);
    let buttons = [("Continue", Order::Toggle), ("Step", Order::STEP), ("Detach", Order::Detach)];
    ui.horizontal_wrapped(|ui| {
        let clicked = buttons.map(|(label, order)| ui.button(label).clicked().then_some(order));
        ui.weak("Changes to settings apply after Continue.");
        clicked.into_iter().flatten().next()
    })
    .inner
}
