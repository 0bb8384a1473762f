//! winit's events as torno's plain ones.

use glam::Vec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as Logical, KeyCode, NamedKey, PhysicalKey};

use crate::input::{Button, Event, Key, Modifiers};

/// How far two fingers slide for as much zoom as a notch of a wheel gives.
const PIXELS_A_NOTCH: f32 = 40.0;
/// A pinch is told as a share of the size, of which a notch is about a seventh.
const NOTCHES_A_PINCH: f32 = 7.0;

#[rustfmt::skip]
const LETTERS: [KeyCode; 26] = {
    use KeyCode::*;
    [KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
     KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ]
};

pub fn translate(event: &WindowEvent, density: f64, modifiers: Modifiers) -> Option<Event> {
    let logical = |x: f64, y: f64| Vec2::new((x / density) as f32, (y / density) as f32);
    Some(match event {
        WindowEvent::CursorMoved { position, .. } => Event::Moved(logical(position.x, position.y)),
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                _ => return None,
            };
            if state.is_pressed() { Event::Pressed(button) } else { Event::Released(button) }
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => Event::Zoomed(*notches),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
            // winit reports pinches only on Apple's systems. Elsewhere sliding is the way to zoom, as with a wheel.
            let zooms = modifiers.ctrl || !(modifiers.shift || cfg!(target_vendor = "apple"));
            if zooms {
                Event::Zoomed(logical(by.x, by.y).y / PIXELS_A_NOTCH)
            } else {
                Event::Swiped(logical(by.x, by.y))
            }
        }
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Event::Zoomed(*delta as f32 * NOTCHES_A_PINCH),
        WindowEvent::ModifiersChanged(held) => Event::Modifiers(Modifiers {
            ctrl: held.state().control_key() || held.state().super_key(),
            shift: held.state().shift_key(),
        }),
        WindowEvent::KeyboardInput {
            event: pressed @ KeyEvent { state: ElementState::Pressed, .. },
            is_synthetic: false,
            ..
        } => {
            // Holding a key repeats a step, but not a command such as a screenshot.
            let steps = |key: &Key| !modifiers.ctrl && !matches!(key, Key::Function(_) | Key::Tab | Key::Space);
            Event::Key(key(pressed).filter(|key| !pressed.repeat || steps(key))?)
        }
        _ => return None,
    })
}

fn key(event: &KeyEvent) -> Option<Key> {
    use KeyCode::*;
    // By their places, since some layouts need Shift for digits.
    let digits = [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    if let Some((_, digit)) =
        digits.into_iter().zip('0'..).find(|(code, _)| event.physical_key == PhysicalKey::Code(*code))
    {
        return Some(Key::Char(digit));
    }
    let named = match &event.logical_key {
        Logical::Character(text) => {
            let typed = text.to_lowercase().chars().next()?;
            // A layout with another alphabet has the Latin letters printed on its keys too.
            let latin =
                LETTERS.into_iter().zip('a'..).find(|(code, _)| event.physical_key == *code && !typed.is_ascii());
            return Some(Key::Char(latin.map_or(typed, |(_, letter)| letter)));
        }
        Logical::Named(named) => named,
        _ => return None,
    };
    Some(match named {
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::Enter => Key::Enter,
        NamedKey::Escape => Key::Escape,
        NamedKey::Space => Key::Space,
        NamedKey::Tab => Key::Tab,
        NamedKey::Backspace => Key::Backspace,
        _ => {
            use NamedKey::*;
            let functions = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
            Key::Function(functions.iter().position(|function| function == named)? as u8 + 1)
        }
    })
}
