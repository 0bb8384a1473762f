//! The wgpu back end.

mod backdrop;
mod device;
mod fire;
mod occlusion;
mod pass;
mod pipelines;
mod store;
mod target;
mod uniforms;

use backdrop::Fill;
pub use device::Device;
use fire::GpuFire;
use occlusion::{Occlusion, Squares};
use pass::Step;
use pipelines::Pipelines;
use store::Store;
use target::Target;

use crate::frame::cull::{self, Candidate};
use crate::frame::{Backdrop, Draw, Frame, Pass, View};
use crate::math::Rect;
use crate::{Error, Result};

/// With fewer clusters than this in a view, finding the hidden ones takes longer than drawing them.
const CLUSTERS_WORTH_OCCLUDING: usize = 2000;

/// Draws frames with wgpu, and keeps their meshes and textures there.
pub struct Gpu {
    pub device: Device,
    pipelines: Pipelines,
    store: Store,
    occlusion: Occlusion,
    fires: Vec<GpuFire>,
    target: Option<Target>,
    /// What is drawn into when there is no window.
    picture: Option<wgpu::Texture>,
}

impl Gpu {
    pub fn new(device: Device) -> Self {
        let pipelines = Pipelines::new(&device);
        let store = Store::new(&device, &pipelines.layouts);
        Self {
            device,
            pipelines,
            store,
            occlusion: Occlusion::default(),
            fires: Vec::new(),
            target: None,
            picture: None,
        }
    }

    /// Draws off screen, and waits until that is done.
    pub fn draw(&mut self, frame: &Frame, multisample: bool) -> Result<()> {
        self.device.check_size(frame.size)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let picture = self.picture.take().filter(|old| (old.width(), old.height()) == frame.size.into());
        let picture =
            picture.unwrap_or_else(|| self.device.texture(frame.size, wgpu::TextureFormat::Rgba8Unorm, usage, 1, 1));
        self.draw_to(frame, multisample, &picture)?;
        self.picture = Some(picture);
        self.device.wait()
    }

    /// The pixels of the last [`draw`](Self::draw), their colours scaled by their opacity.
    pub fn pixels(&self) -> Result<Vec<[u8; 4]>> {
        self.device.read_texture(self.picture.as_ref().ok_or_else(|| Error::invalid("nothing has been drawn yet"))?)
    }

    /// Sends the commands that draw a frame into a texture of its size.
    pub fn draw_to(&mut self, frame: &Frame, multisample: bool, output: &wgpu::Texture) -> Result<()> {
        self.store.forget_unused();
        for (index, fire) in frame.fires().enumerate() {
            if !self.fires.get(index).is_some_and(|cells| cells.leads_to(fire)) {
                self.fires.truncate(index);
                self.fires.push(GpuFire::new(&self.device, &self.pipelines.layouts, fire)?);
            }
            self.fires[index].go_to(&self.device, fire)?;
        }
        let target = Target::reuse(self.target.take(), &self.device, output, multisample);
        let output = output.create_view(&Default::default());

        let (mut steps, mut fires, mut is_first_pass) = (Vec::new(), 0.., true);
        for (index, view) in frame.views.iter().enumerate() {
            let fire = matches!(view.backdrop, Some(Backdrop::Fire(_))).then(|| fires.next()).flatten();
            match view.backdrop {
                Some(Backdrop::Color(color)) if index == 0 && view.rect == Rect::of_size(frame.size) => {
                    steps.push(Step::Clear(color))
                }
                _ => {
                    let is_first = frame.views[..index].iter().all(|earlier| earlier.draws.is_empty());
                    steps.extend(Fill::of(view, is_first).map(|fill| Step::Fill { view, fill, fire }));
                }
            }
            let mut lists: Vec<(&Draw, Option<Vec<Candidate>>)> =
                view.draws.iter().map(|draw| (draw, culled(view, draw))).collect();
            let opaque = lists.partition_point(|(draw, _)| draw.paint.pass == Pass::Opaque);
            let blended = lists.split_off(opaque);
            let all = || lists.iter().flat_map(|(_, clusters)| clusters.iter().flatten());

            if self.device.can_read_depths() && all().nth(CLUSTERS_WORTH_OCCLUDING).is_some() {
                // What is likely to show goes first. The depths that it leaves tell which of the rest really are hidden.
                let guess = Squares::guess(view.rect, all());
                steps.extend(
                    lists
                        .iter()
                        .map(|(draw, clusters)| Step::draw(view, draw, clusters.as_deref(), |c| !guess.hides(c))),
                );
                self.run(&std::mem::take(&mut steps), &target, &output, std::mem::take(&mut is_first_pass), false);
                let known = self.occlusion.measure(&self.device, &target, all().filter(|c| guess.hides(c)))?;
                let culled = lists.iter().filter(|(_, clusters)| clusters.is_some());
                steps.extend(culled.map(|(draw, clusters)| {
                    Step::draw(view, draw, clusters.as_deref(), |c| guess.hides(c) && !known.hides(c))
                }));
            } else {
                steps
                    .extend(lists.iter().map(|(draw, clusters)| Step::draw(view, draw, clusters.as_deref(), |_| true)));
            }
            steps.extend(blended.iter().map(|(draw, clusters)| Step::draw(view, draw, clusters.as_deref(), |_| true)));
        }
        self.run(&steps, &target, &output, is_first_pass, true);
        self.target = Some(target);
        self.device.check()
    }
}

/// The clusters that may show; or none for many copies of a mesh, which one instanced call draws whole.
fn culled<'a>(view: &View, draw: &'a Draw) -> Option<Vec<Candidate<'a>>> {
    (draw.instances.len() == 1).then(|| cull::candidates(view, draw))
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    #[test]
    fn every_shader_is_valid_with_no_special_capability() {
        let [plain, multisampled] = [1, 4].map(super::occlusion::shader);
        for source in [super::pipelines::SCENE, super::backdrop::SHADER, super::fire::SHADER, &plain, &multisampled] {
            let module =
                naga::front::wgsl::parse_str(source).unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(source)));
            let mut validator =
                naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
            validator.validate(&module).unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(source)));
            assert!(!module.entry_points.is_empty());
        }
    }
}
