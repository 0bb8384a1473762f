//! The viewer driven as a user would drive it, with no window.

use std::path::Path;
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec3, Vec2, Vec3};

use super::actions::{Action, BINDINGS};
use super::dialogs::Dialog;
use super::panel;
use super::state::{Tone, Viewer};
use crate::cli::parse_job;
use crate::edit::Edit;
use crate::image::{Difference, Image};
use crate::job::Extra;
use crate::math::Up;
use crate::scenes::Stage;
use crate::{Button, Canvas, Event, Input, Key, Model, Modifiers, Place, Progress, Renderer, Style, formats, shapes};

const CTRL: Event = Event::Modifiers(Modifiers { ctrl: true, shift: false });

fn open(command: &str) -> Viewer {
    let mut viewer =
        Viewer::new(parse_job(&command.replace(" --watch", "")), command.contains("--watch"), || ()).unwrap();
    settle(&mut viewer);
    viewer
}

fn wait_until(viewer: &mut Viewer, is_done: impl Fn(&Viewer) -> bool) {
    let start = Instant::now();
    while !is_done(viewer) {
        assert!(start.elapsed() < Duration::from_secs(60), "the viewer never got there");
        std::thread::sleep(Duration::from_millis(2));
        viewer.update(&Input::default());
    }
}

/// Waits for the worker, and for what its messages start in turn.
fn settle(viewer: &mut Viewer) {
    for _ in 0..4 {
        wait_until(viewer, |viewer| viewer.document.worker.is_idle());
        viewer.update(&Input::default());
    }
}

/// Each event gets a frame of its own.
fn send(viewer: &mut Viewer, events: &[Event]) {
    let mut input = Input::default();
    for &event in events {
        input.handle(event);
        viewer.update(&input);
        input.end_frame();
    }
}

fn key(letter: char) -> Event {
    Event::Key(Key::Char(letter))
}

fn drag(viewer: &mut Viewer, button: Button, from: Vec2, to: Vec2) {
    send(viewer, &[Event::Moved(from), Event::Pressed(button), Event::Moved(to), Event::Released(button)]);
}

fn pixel_of(viewer: &Viewer, point: impl Into<Vec3>) -> Vec2 {
    viewer.camera.projector(viewer.view)(point.into()).unwrap()
}

fn click(viewer: &mut Viewer, button: Button, pixel: Vec2) {
    drag(viewer, button, pixel, pixel);
}

fn picture(viewer: &Viewer) -> Image {
    let mut canvas = Canvas::new(viewer.view.x as u32, viewer.view.y as u32);
    viewer.draw(&mut canvas);
    Renderer::default().render(&canvas.finish().unwrap()).unwrap()
}

fn size(viewer: &Viewer) -> Vec3 {
    viewer.document.stage.as_ref().unwrap().bounds.size()
}

/// Writes a box about the origin, and returns its path as a word of a command.
fn write_box(path: &Path, size: [f32; 3]) -> String {
    formats::write(&Model::new(shapes::cuboid(size.into()), Up::Z), path, &Progress::default()).unwrap();
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

fn open_box(options: &str) -> (Viewer, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = write_box(&folder.path().join("box.stl"), [6.0, 4.0, 8.0]);
    (open(&format!("torno {path} {options}")), folder)
}

#[test]
fn enter_undoes_orbiting_panning_zooming_and_the_arrows() {
    let mut viewer = open("torno");
    let (first, middle) = (viewer.camera, viewer.view / 2.0);
    let mut seen = vec![first];
    for button in [Button::Left, Button::Middle] {
        drag(&mut viewer, button, middle, middle + 50.0);
        seen.push(viewer.camera);
    }
    for event in [Event::Zoomed(2.0), Event::Key(Key::Right), Event::Swiped(Vec2::ONE), key('7')] {
        send(&mut viewer, &[event]);
        seen.push(viewer.camera);
    }
    assert!(seen.array_windows().all(|[before, after]| before != after));
    send(&mut viewer, &[Event::Key(Key::Enter)]);
    assert_eq!(viewer.camera, first);
}

#[test]
fn number_keys_and_the_gizmo_look_along_the_axes_of_a_z_up_model() {
    let (mut viewer, _folder) = open_box("");
    for (digit, from) in [('1', Vec3::NEG_Y), ('3', Vec3::X), ('7', Vec3::Z)] {
        send(&mut viewer, &[key(digit)]);
        assert!(viewer.camera.axes().z_axis.abs_diff_eq(from, 1e-6));
        send(&mut viewer, &[CTRL, key(digit)]);
        assert!(viewer.camera.axes().z_axis.abs_diff_eq(-from, 1e-6));
    }
    // From the front, the end of x is to the right of the gizmo's middle.
    send(&mut viewer, &[key('1')]);
    let end_of_x = Vec2::new(84.0, viewer.view.y - 54.0);
    click(&mut viewer, Button::Left, end_of_x);
    assert!(viewer.camera.axes().z_axis.abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn three_corners_of_a_box_measure_as_a_right_triangle() {
    let (mut viewer, _folder) = open_box("");
    send(&mut viewer, &[key('m')]);
    for corner in [Vec3::new(-3.0, -2.0, 4.0), Vec3::new(3.0, -2.0, 4.0), Vec3::new(3.0, -2.0, -4.0)] {
        // A little inside the corner or outside the model: either should snap.
        let pixel = pixel_of(&viewer, corner).move_towards(viewer.view / 2.0, if corner.z > 0.0 { 6.0 } else { -4.0 });
        click(&mut viewer, Button::Left, pixel);
    }
    assert_eq!(viewer.measure.steps(), [DVec3::X * 6.0, DVec3::Z * -8.0]);
    let circle = viewer.measure.circle().unwrap();
    assert_eq!((viewer.measure.angle(), circle.radius, circle.center), (Some(90.0), 5.0, DVec3::Y * -2.0));

    let on_face = pixel_of(&viewer, [1.0, -2.0, -0.5]);
    click(&mut viewer, Button::Left, on_face);
    assert!(matches!(viewer.measure.points[..], [point] if point.abs_diff_eq(Vec3::new(1.0, -2.0, -0.5), 1e-4)));
}

#[test]
fn three_points_on_a_sectioned_rim_give_its_true_diameter() {
    let mut viewer = open("torno lathe 40 --height 20 --steps 48 --section 'y<0'");
    send(&mut viewer, &[key('m')]);
    for on_rim in [[-40.0, 0.0, 20.0], [0.0, 40.0, 20.0], [40.0, 0.0, 20.0]] {
        let pixel = pixel_of(&viewer, on_rim) + Vec2::new(-2.0, -1.0);
        click(&mut viewer, Button::Left, pixel);
    }
    assert!((viewer.measure.circle().unwrap().radius - 40.0).abs() < 1e-4);
}

#[test]
fn a_middle_click_centres_on_the_surface() {
    let (mut viewer, _folder) = open_box("");
    let pixel = pixel_of(&viewer, [3.0, 1.0, 2.0]);
    click(&mut viewer, Button::Middle, pixel);
    assert!(viewer.camera.target.abs_diff_eq(Vec3::new(3.0, 1.0, 2.0), 1e-4));
}

#[test]
fn a_section_shows_a_filled_face_that_can_be_picked_and_dragged() {
    let (mut viewer, _folder) = open_box("--section 'z>1' --view iso");
    let on_face = pixel_of(&viewer, [0.5, 0.0, 1.0]);
    let [r, g, b, _] = picture(&viewer).pixel(on_face.x as u32, on_face.y as u32);
    assert!(r > g && g > b && r > 2 * b, "{r} {g} {b} is not the cut face's orange");
    click(&mut viewer, Button::Middle, on_face);
    assert!(viewer.camera.target.abs_diff_eq(Vec3::new(0.5, 0.0, 1.0), 1e-4));

    send(&mut viewer, &[key('1')]);
    let edge = -2.0 - 0.04 * size(&viewer).length();
    let (from, to) = (pixel_of(&viewer, [0.0, edge, 1.0]), pixel_of(&viewer, [0.0, edge, -2.0]));
    drag(&mut viewer, Button::Left, from, to);
    assert!((viewer.look().section.unwrap().at + 2.0).abs() < 0.01);
}

#[test]
fn a_dragged_light_follows_the_pointer_and_the_camera_stays() {
    let (mut viewer, _folder) = open_box("--view front --ortho --light from=0,-1,0");
    viewer.handles.shows_lights = true;
    let (camera, middle) = (viewer.camera, viewer.view / 2.0);
    drag(&mut viewer, Button::Left, middle, middle + Vec2::X * 0.22 * 600.0);
    assert_eq!((viewer.camera, viewer.lights()[0].place), (camera, Place::From(Vec3::new(0.5, -0.866, 0.0))));
}

#[test]
fn the_copied_command_makes_the_same_picture() {
    let mut viewer = open("torno lathe '1 + .3 sin(3y)' --wall .1 --scale 1,1,.5");
    drag(&mut viewer, Button::Left, Vec2::splat(300.0), Vec2::new(420.0, 330.0));
    send(&mut viewer, &[Event::Zoomed(1.0), key('5'), key('g'), Event::Key(Key::Up)]);
    viewer.terms = [true, true, false];

    let job = parse_job(&viewer.as_job().command());
    let stage = Stage::new(job.build(Up::Z, 0.0, &Progress::default()).unwrap().model).unwrap();
    let size = job.look.screen.size.unwrap().0;
    let camera = stage.camera(&job.look, size.x as f32 / size.y as f32).unwrap();
    let again = Renderer::default().render(&stage.picture(Canvas::new(size.x, size.y), &job.look, &camera).unwrap());
    assert!(Difference::between(&picture(&viewer), &again.unwrap()).is_slight());
}

#[test]
fn edits_undo_and_redo_even_into_those_of_the_command_line() {
    let (mut viewer, _folder) = open_box("--scale 2");
    let mut width_after = |action: Action| {
        viewer.act(action);
        settle(&mut viewer);
        size(&viewer).x
    };
    let scale = |factor| Action::Edit(Edit::Scale(DVec3::splat(factor)));
    let widths = [
        scale(3.0),
        Action::Undo,
        Action::Undo,
        Action::Undo,
        Action::Redo,
        Action::Redo,
        Action::Undo,
        scale(5.0),
        Action::Redo,
    ];
    assert_eq!(widths.map(&mut width_after), [36.0, 12.0, 6.0, 6.0, 12.0, 36.0, 12.0, 60.0, 60.0]);
}

#[test]
fn unsaved_edits_are_not_lost_without_asking_and_no_file_is_replaced_so() {
    let (mut viewer, folder) = open_box("");
    viewer.act(Action::Edit(Edit::Fit(80.0)));
    settle(&mut viewer);
    send(&mut viewer, &[CTRL, key('q')]);
    assert_eq!((viewer.dialog.take(), viewer.is_closing), (Some(Dialog::Discard(Action::Quit)), false));

    let (input, output) = (folder.path().join("box.stl"), folder.path().join("fitted.3mf"));
    viewer.act(Action::Save(input.clone()));
    assert_eq!(viewer.dialog.take(), Some(Dialog::Replace(input.clone())));
    viewer.act(Action::Replace(input));
    settle(&mut viewer);
    assert!(viewer.notices[0].text.contains("is an input") && viewer.document.has_unsaved_edits());

    viewer.act(Action::Save(output.clone()));
    settle(&mut viewer);
    assert_eq!(formats::read(&output, None, &Progress::default()).unwrap().mesh.bounds().size().z, 80.0);
    viewer.act(Action::Quit);
    assert!(viewer.is_closing);
}

#[test]
fn screenshots_take_new_names() {
    let (mut viewer, folder) = open_box("");
    std::fs::write(folder.path().join("box-1.png"), "mine").unwrap();
    for _ in 0..3 {
        viewer.screenshot(folder.path());
    }
    settle(&mut viewer);
    assert_eq!(std::fs::read(folder.path().join("box-1.png")).unwrap(), b"mine");
    assert_eq!(folder.path().read_dir().unwrap().count(), 5);
    assert_eq!(Image::open(folder.path().join("box-2.png")).unwrap().width(), 800);
}

#[test]
fn paging_goes_through_the_folder_in_order_and_past_a_broken_file() {
    let (mut viewer, folder) = open_box("");
    write_box(&folder.path().join("part10.obj"), [10.0; 3]);
    write_box(&folder.path().join("part2.ply"), [2.0; 3]);
    std::fs::write(folder.path().join("part3.obj"), "f 1 2 3").unwrap();
    let widths = [Key::PageDown, Key::PageDown, Key::PageDown, Key::PageDown, Key::PageUp].map(|key| {
        send(&mut viewer, &[Event::Key(key)]);
        settle(&mut viewer);
        (size(&viewer).x, viewer.notices.iter().any(|notice| notice.tone == Tone::Error))
    });
    assert_eq!(widths, [(2.0, false), (2.0, true), (10.0, false), (6.0, false), (10.0, false)]);
}

#[test]
fn a_file_that_will_not_open_leaves_the_formula_to_be_edited() {
    let mut viewer = open("torno plot x --steps 3");
    viewer.act(Action::Open(vec!["nowhere.stl".into()]));
    settle(&mut viewer);
    assert!(viewer.notices[0].text.contains("nowhere.stl") && viewer.document.draft == viewer.document.job.source);
}

#[test]
fn a_section_follows_a_model_that_is_moved_away_from_it() {
    let (mut viewer, _folder) = open_box("--section 'z>1'");
    viewer.act(Action::Edit(Edit::Translate(DVec3::Z * 50.0)));
    settle(&mut viewer);
    assert_eq!(viewer.look().section.unwrap().to_string(), "z>50");
}

#[test]
fn the_first_view_of_an_animation_has_room_for_all_of_it() {
    let viewer = open("torno plot '20 sin(t)' --steps 2");
    assert!([-20.0, 20.0].iter().all(|&z| (0.0..600.0).contains(&pixel_of(&viewer, [0.0, 0.0, z]).y)));
}

#[test]
fn watching_keeps_the_camera_and_outlives_a_half_written_file() {
    let (mut viewer, folder) = open_box("--watch");
    send(&mut viewer, &[Event::Zoomed(3.0)]);
    let (camera, path) = (viewer.camera, folder.path().join("box.stl"));
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..200]).unwrap();
    wait_until(&mut viewer, |viewer| !viewer.notices.is_empty());
    assert_eq!(size(&viewer).x, 6.0);
    // torno's own writer saves by rename.
    write_box(&path, [1.0; 3]);
    wait_until(&mut viewer, |viewer| size(viewer).x == 1.0);
    assert!(viewer.camera == camera && viewer.notices.is_empty());
}

#[test]
fn a_formula_with_t_plays_and_pauses_at_its_own_time() {
    let mut viewer = open("torno plot 'x t' --steps 3");
    for time in [0.0, 2.0] {
        viewer.update(&Input::at(time));
    }
    viewer.act(Action::Play);
    settle(&mut viewer);
    assert_eq!(size(&viewer).z, 12.0);
    assert!(viewer.as_job().command().contains("--time 2 "));
}

fn in_panel(viewer: Viewer) -> Harness<'static, Viewer> {
    let mut harness = Harness::builder()
        .with_size([1000.0, 1400.0])
        .with_accessibility_check(false)
        .build_ui_state(panel::show, viewer);
    harness.run();
    harness
}

fn press(harness: &mut Harness<Viewer>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
    settle(harness.state_mut());
    harness.run();
}

#[test]
fn the_panel_tells_the_facts_and_changes_the_look() {
    let (viewer, _folder) = open_box("");
    let mut harness = in_panel(viewer);
    assert!(["6 × 4 × 8", "208", "192"].iter().all(|fact| harness.query_by_label(fact).is_some()));
    for label in ["wire", "grid", "parallel", "Light", "specular", "Add a light", "Section"] {
        press(&mut harness, label);
    }
    let look = harness.state().as_job().look;
    assert!(look.style == Style::Wire && look.ortho && !look.shows(Extra::Grid) && look.section.is_some());
    assert!(look.lights.len() == 4 && look.lights.iter().all(|light| light.specular == crate::Color::BLACK));
}

#[test]
fn a_mistyped_formula_shows_its_error_and_keeps_the_last_shape() {
    let mut harness = in_panel(open("torno plot x --steps 3"));
    let mut type_on = |text: &str| {
        harness.get_by_label("z =").focus();
        harness.run_steps(2);
        harness.key_press(egui::Key::End);
        harness.get_by_label("z =").type_text(text);
        harness.run_steps(2);
        settle(harness.state_mut());
        harness.run_steps(2);
        (size(harness.state()).z, harness.query_by_label_contains("column").is_some())
    };
    assert_eq!([type_on(" + (2"), type_on("x)")], [(6.0, true), (18.0, false)]);
}

#[test]
fn the_panel_edits_and_asks_before_discarding() {
    let (viewer, _folder) = open_box("");
    let mut harness = in_panel(viewer);
    for label in ["Edit", "Fit", "Scale", "Undo"] {
        press(&mut harness, label);
    }
    assert_eq!(size(harness.state()).z, 80.0);
    for (answer, closes) in [("Cancel", false), ("Discard them", true)] {
        harness.state_mut().act(Action::Quit);
        harness.run();
        press(&mut harness, answer);
        assert_eq!(harness.state().is_closing, closes);
    }
}

#[test]
fn the_help_lists_every_key() {
    let mut viewer = open("torno --bare");
    send(&mut viewer, &[Event::Key(Key::Function(1))]);
    let harness = in_panel(viewer);
    assert!(BINDINGS.iter().all(|binding| harness.query_by_label(&binding.label()).is_some()));
}

#[test]
fn a_section_comes_back_where_it_was_cut() {
    let mut harness = in_panel(open("torno lathe 1 --steps 4 --section 'z>1.25'"));
    press(&mut harness, "Cut here");
    assert_eq!(size(harness.state()).z, 1.25);
    [Action::Undo, Action::Section].into_iter().for_each(|action| harness.state_mut().act(action));
    assert_eq!(harness.state_mut().look().section.unwrap().to_string(), "z>1.25");
}

#[test]
fn a_repair_moves_no_button_under_the_pointer() {
    let mut harness = in_panel(open("torno"));
    press(&mut harness, "Edit");
    let before = harness.get_by_label("Scale").rect();
    press(&mut harness, "Repair");
    assert!(harness.state().document.report.as_ref().unwrap().printable);
    assert!(harness.get_by_label("Scale").rect().min.y >= before.min.y);
}
