//! The pointer, the keys and the time, as plain data: a window fills it in, and so can a test.

use std::cell::Cell;

use glam::Vec2;

/// How far in pixels a press may wander and still be a click.
const CLICK_SLACK: f32 = 4.0;
/// The most seconds between the two clicks of a double click.
const DOUBLE_CLICK: f64 = 0.4;

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Key {
    /// A letter in lower case, a digit or a sign.
    Char(char),
    /// F1 to F12.
    Function(u8),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Enter,
    Escape,
    Space,
    Tab,
    Backspace,
}

/// The keys that change what others do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Ctrl, or Command on a Mac.
    pub ctrl: bool,
    /// Shift.
    pub shift: bool,
}

/// A press and release in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    /// The button.
    pub button: Button,
    /// The pixel.
    pub at: Vec2,
    /// Whether it is the second of two in quick succession.
    pub is_double: bool,
}

/// One thing that a user did. Places and distances are in the canvas's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The pointer moved here.
    Moved(Vec2),
    /// A button went down.
    Pressed(Button),
    /// A button came up.
    Released(Button),
    /// The wheel turned this many notches away from the user, or fingers spread by as much.
    Zoomed(f32),
    /// Two fingers slid this far on a trackpad.
    Swiped(Vec2),
    /// A key went down, or repeated.
    Key(Key),
    /// Ctrl or Shift went down or came up.
    Modifiers(Modifiers),
}

/// What a user has done since the last frame.
///
/// ```
/// use torno::{Button, Event, Input, glam::Vec2};
///
/// let mut input = Input::default();
/// for event in [Event::Moved(Vec2::ZERO), Event::Pressed(Button::Left), Event::Moved(Vec2::new(30.0, 0.0))] {
///     input.handle(event);
/// }
/// assert_eq!(input.drag(Button::Left), Vec2::new(30.0, 0.0));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    time: f64,
    pointer: Vec2,
    modifiers: Modifiers,
    /// For each button that is down, how far the pointer has gone since.
    held: [Option<f32>; 3],
    last_click: Option<(Click, f64)>,
    fresh: Fresh,
}

/// What lasts for one frame.
#[derive(Clone, Debug, Default)]
struct Fresh {
    presses: [Option<Vec2>; 3],
    drags: [Vec2; 3],
    zoom: f32,
    swipe: Vec2,
    keys: Vec<(Key, Modifiers)>,
    clicks: Vec<Click>,
    time_was_read: Cell<bool>,
    pointer_was_read: Cell<bool>,
}

impl Input {
    /// Nothing pressed, this many seconds from the start.
    pub fn at(time: f64) -> Self {
        Self { time, ..Self::default() }
    }

    /// Takes in an event, and says whether the picture may have changed.
    pub fn handle(&mut self, event: Event) -> bool {
        match event {
            Event::Moved(to) => {
                let step = to - std::mem::replace(&mut self.pointer, to);
                for (travel, drag) in self.held.iter_mut().zip(&mut self.fresh.drags) {
                    if let Some(travel) = travel {
                        (*travel, *drag) = (*travel + step.length(), *drag + step);
                    }
                }
                return self.held.iter().any(Option::is_some);
            }
            Event::Pressed(button) => {
                (self.held[button as usize], self.fresh.presses[button as usize]) = (Some(0.0), Some(self.pointer))
            }
            Event::Released(button) => {
                if self.held[button as usize].take().is_some_and(|travel| travel <= CLICK_SLACK) {
                    let is_double = self.last_click.is_some_and(|(last, time)| {
                        let is_near = last.at.distance(self.pointer) <= CLICK_SLACK;
                        last.button == button && !last.is_double && is_near && self.time - time < DOUBLE_CLICK
                    });
                    let click = Click { button, at: self.pointer, is_double };
                    self.fresh.clicks.push(click);
                    self.last_click = Some((click, self.time));
                }
            }
            Event::Zoomed(notches) => self.fresh.zoom += notches,
            Event::Swiped(by) => self.fresh.swipe += by,
            Event::Key(key) => self.fresh.keys.push((key, self.modifiers)),
            Event::Modifiers(modifiers) => self.modifiers = modifiers,
        }
        !matches!(event, Event::Modifiers(_))
    }

    /// Sets the clock.
    pub fn set_time(&mut self, seconds: f64) {
        self.time = seconds;
    }

    /// Forgets what happened in the frame that has been drawn.
    pub fn end_frame(&mut self) {
        self.fresh = Fresh::default();
    }

    /// Seconds since the start. A window goes on drawing frames for as long as they ask this, and otherwise rests.
    pub fn time(&self) -> f32 {
        self.fresh.time_was_read.set(true);
        self.time as f32
    }

    /// The pixel that the pointer is at. A frame that asks this is drawn again when it moves.
    pub fn pointer(&self) -> Vec2 {
        self.fresh.pointer_was_read.set(true);
        self.pointer
    }

    /// Whether this frame has asked for the time, and whether for the pointer.
    #[cfg(any(test, feature = "window"))]
    pub(crate) fn was_read(&self) -> (bool, bool) {
        (self.fresh.time_was_read.get(), self.fresh.pointer_was_read.get())
    }

    /// Where a button went down, if it just has.
    pub fn press(&self, button: Button) -> Option<Vec2> {
        self.fresh.presses[button as usize]
    }

    /// Whether a button is down.
    pub fn is_held(&self, button: Button) -> bool {
        self.held[button as usize].is_some()
    }

    /// How far the pointer has moved with a button down; y is down.
    pub fn drag(&self, button: Button) -> Vec2 {
        self.fresh.drags[button as usize]
    }

    /// How many notches the wheel has turned away from the user.
    pub fn zoom(&self) -> f32 {
        self.fresh.zoom
    }

    /// How far two fingers have slid on a trackpad.
    pub fn swipe(&self) -> Vec2 {
        self.fresh.swipe
    }

    /// Whether Ctrl and Shift are down.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// The keys that went down, in order, each with the modifiers that were held.
    pub fn keys(&self) -> &[(Key, Modifiers)] {
        &self.fresh.keys
    }

    /// Whether a key went down.
    pub fn pressed(&self, key: Key) -> bool {
        self.fresh.keys.iter().any(|(pressed, _)| *pressed == key)
    }

    /// How many steps the cursor keys ask for, to the right and up.
    pub fn arrows(&self) -> Vec2 {
        let step = |(key, _): &(Key, Modifiers)| match key {
            Key::Left => Vec2::NEG_X,
            Key::Right => Vec2::X,
            Key::Up => Vec2::Y,
            Key::Down => Vec2::NEG_Y,
            _ => Vec2::ZERO,
        };
        self.fresh.keys.iter().map(step).sum()
    }

    /// The clicks, in order.
    pub fn clicks(&self) -> &[Click] {
        &self.fresh.clicks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn click(input: &mut Input, time: f64, wander: f32) -> Option<bool> {
        input.end_frame();
        input.set_time(time);
        for event in [
            Event::Pressed(Button::Left),
            Event::Moved(Vec2::X * wander),
            Event::Moved(Vec2::ZERO),
            Event::Released(Button::Left),
        ] {
            input.handle(event);
        }
        input.clicks().first().map(|click| click.is_double)
    }

    #[test]
    fn clicks_double_clicks_and_drags_are_told_apart() {
        let input = &mut Input::default();
        let got = [(0.0, 1.0), (0.2, 0.0), (0.3, 0.0), (2.0, 0.0), (2.1, 50.0)]
            .map(|(time, wander)| click(input, time, wander));
        assert_eq!(got, [Some(false), Some(true), Some(false), Some(false), None]);
    }
}
