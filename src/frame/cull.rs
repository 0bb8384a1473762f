//! Which clusters may show, and where: for both back ends.

use glam::{Mat4, Vec2, Vec3A, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::geometry::{Cluster, Page, Primitive};
use super::{Draw, View};
use crate::math::{Bounds, Rect};

/// One copy of a cluster that reaches into the view.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub draw: &'a Draw,
    pub page: &'a Page,
    pub cluster: &'a Cluster,
    pub instance: u32,
    /// Holds every pixel that it may cover.
    pub rect: Rect,
    /// No part of it is nearer: it is hidden if everything in `rect` has a greater depth.
    pub nearest: f32,
    /// No part of it is farther.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub farthest: f32,
}

/// The clusters of a draw that are not wholly outside the view, in order.
pub fn candidates<'a>(view: &View, draw: &'a Draw) -> Vec<Candidate<'a>> {
    let projection = view.projection_for(draw);
    let pages = &draw.geometry.pages;
    let of_page = |task: usize| {
        let (instance, page) = (task / pages.len(), &pages[task % pages.len()]);
        let sight = Sight::new(view, draw, projection * draw.instances[instance].eye_from_model);
        let kept =
            page.clusters.iter().filter(|cluster| draw.paint.without.is_none_or(|side| cluster.depths(side)[1] < 0.0));
        kept.filter_map(move |cluster| {
            let (rect, [nearest, farthest]) = sight.of(cluster.bounds)?;
            Some(Candidate { draw, page, cluster, instance: instance as u32, rect, nearest, farthest })
        })
    };
    let clusters_a_page = pages.first().map_or(1, |page| page.clusters.len().max(1));
    let tasks = (0..draw.instances.len() * pages.len()).into_par_iter();
    tasks.with_min_len(1024usize.div_ceil(clusters_a_page)).flat_map_iter(of_page).collect()
}

/// Projects boxes, with interval arithmetic in place of eight corners.
struct Sight {
    clip_from_model: Mat4,
    spread: Mat4,
    pixel_from_clip: [Vec2; 2],
    margin: f32,
    rect: Rect,
}

impl Sight {
    fn new(view: &View, draw: &Draw, clip_from_model: Mat4) -> Self {
        let margin = 0.05 + if draw.geometry.primitive == Primitive::Strokes { draw.paint.width / 2.0 } else { 0.0 };
        Self {
            clip_from_model,
            spread: clip_from_model.abs(),
            pixel_from_clip: view.pixel_from_clip(),
            margin,
            rect: view.rect,
        }
    }

    #[inline]
    fn of(&self, bounds: Bounds) -> Option<(Rect, [f32; 2])> {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let middle = self.clip_from_model * ((min + max) * 0.5).extend(1.0);
        let reach = self.spread * ((max - min) * 0.5).extend(0.0);
        let (low, high) = (middle - reach, middle + reach);
        if !(middle + reach).is_finite() || high.w < low.z || high.z < 0.0 {
            return None;
        }
        if low.w <= 0.0 {
            // It reaches behind the eye, so it may be anywhere, unless it is all to one side.
            let side = high.w * (1.0 + self.margin / self.pixel_from_clip[0].abs());
            let beside = low.xy().cmpgt(side).any() || high.xy().cmplt(-side).any();
            return (!beside).then_some((self.rect, [f32::MAX, 0.0]));
        }
        let (by_low, by_high) = (Vec4::splat(1.0 / low.w), Vec4::splat(1.0 / high.w));
        let (least, most) = ((low * by_low).min(low * by_high), (high * by_low).max(high * by_high));
        let [scale, shift] = self.pixel_from_clip;
        let top_left = Vec2::new(least.x, most.y) * scale + shift - self.margin;
        let bottom_right = Vec2::new(most.x, least.y) * scale + shift + (self.margin + 1.0);
        let rect = Rect { min: top_left.as_ivec2(), max: bottom_right.as_ivec2() }.intersect(self.rect);
        // A little nearer, for the rounding in a rasteriser's depths.
        (!rect.is_empty()).then_some((rect, [most.z * (1.0 + 4e-6), least.z]))
    }
}
