//! The fire, with keys to pause it, step it and start it again.

use crate::fire::Fire;
use crate::{Align, Canvas, Color, Input, Key};

const STEPS_A_SECOND: f32 = 50.0;
/// After a stall it goes on from where it was, and does not race to catch up.
const MOST_STEPS_A_FRAME: f32 = 4.0;

pub struct FireScene {
    fire: Fire,
    shows_text: bool,
    is_paused: bool,
    /// The time up to which it has been stepped, while it runs.
    stepped_until: Option<f32>,
}

impl FireScene {
    pub fn new(fire: Fire, shows_text: bool) -> Self {
        Self { fire, shows_text, is_paused: false, stepped_until: None }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, input: &Input) {
        self.is_paused ^= input.pressed(Key::Space);
        if input.pressed(Key::Char('r')) || input.pressed(Key::Enter) {
            self.fire.steps = 0;
        }
        let mut steps =
            input.keys().iter().filter(|(key, _)| [Key::Char('s'), Key::Right].contains(key)).count() as u32;
        self.is_paused |= steps > 0;
        if self.is_paused {
            self.stepped_until = None;
        } else {
            let until = self.stepped_until.get_or_insert(input.time());
            let due = ((input.time() - *until) * STEPS_A_SECOND).round();
            *until += due / STEPS_A_SECOND;
            steps = due.min(MOST_STEPS_A_FRAME) as u32;
        }
        self.fire.steps = self.fire.steps.saturating_add(steps);

        canvas.background(self.fire);
        if self.shows_text {
            let pause = if self.is_paused { "go on" } else { "pause" };
            let text = format!("Space {pause}  ·  S one step  ·  R restart\nstep {}", self.fire.steps);
            canvas.color(Color::gray(0.85)).font(15.0, Align::Left).text(12.0, 10.0, &text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Event;

    #[test]
    fn keys_pause_step_and_restart_it() {
        let mut scene = FireScene::new(Fire::new(8, 8, 0).unwrap(), true);
        let mut frame = |time: f64, key: Option<Key>| {
            let mut input = Input::at(time);
            key.into_iter().for_each(|key| _ = input.handle(Event::Key(key)));
            scene.draw(&mut Canvas::new(8, 8), &input);
            (scene.fire.steps, input.was_read().0)
        };
        assert_eq!([frame(0.0, None), frame(0.04, None)], [(0, true), (2, true)]);
        assert_eq!([frame(0.1, Some(Key::Space)), frame(5.0, Some(Key::Char('s')))], [(2, false), (3, false)]);
        assert_eq!(
            [frame(6.0, Some(Key::Char('r'))), frame(7.0, Some(Key::Space)), frame(7.02, None)],
            [(0, false), (0, true), (1, true)]
        );
    }
}
