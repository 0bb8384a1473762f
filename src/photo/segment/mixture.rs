//! A set of colours as a mixture of Gaussians, split as by Orchard and Bouman ("Color quantization of images", 1991).

use glam::{Mat3A, Vec3A};

const COMPONENTS: usize = 8;
/// The least variance in any direction: what noise and compression leave.
const NOISE: f32 = 9.0;

pub struct Mixture(Vec<Gaussian>);

struct Gaussian {
    mean: Vec3A,
    precision: Mat3A,
    /// The cost of its mean: less for a component that is common or tight.
    least_cost: f32,
}

impl Mixture {
    pub fn of(colours: Vec<Vec3A>) -> Self {
        let total = colours.len() as f32;
        let mut clusters = vec![Cluster::of(colours)];
        while clusters.len() < COMPONENTS {
            clusters.sort_by(|a, b| a.spread.total_cmp(&b.spread));
            let Some(widest) = clusters.pop_if(|widest| widest.spread > 0.0) else { break };
            let (near, far) = widest.colours.iter().partition(|&&colour| (colour - widest.mean).dot(widest.axis) < 0.0);
            clusters.extend([near, far].map(Cluster::of));
        }
        let mut mixture = Self::fitted(&clusters, total);
        for _ in 0..2 {
            let mut members = vec![Vec::new(); mixture.0.len()];
            for &colour in clusters.iter().flat_map(|cluster| &cluster.colours) {
                members[mixture.likeliest(colour).0].push(colour);
            }
            clusters = members.into_iter().map(Cluster::of).collect();
            mixture = Self::fitted(&clusters, total);
        }
        mixture
    }

    /// How unlikely a colour is: its negative log density, less a constant.
    pub fn cost(&self, colour: Vec3A) -> f32 {
        self.likeliest(colour).1
    }

    pub fn means(&self) -> Vec<Vec3A> {
        self.0.iter().map(|one| one.mean).collect()
    }

    fn likeliest(&self, colour: Vec3A) -> (usize, f32) {
        let costs = self
            .0
            .iter()
            .map(|one| one.least_cost + 0.5 * (colour - one.mean).dot(one.precision * (colour - one.mean)));
        costs.enumerate().fold((0, f32::MAX), |best, next| if next.1 < best.1 { next } else { best })
    }

    fn fitted(clusters: &[Cluster], total: f32) -> Self {
        let gaussian = |cluster: &Cluster| {
            let covariance = cluster.covariance + Mat3A::IDENTITY * NOISE;
            let least_cost = 0.5 * covariance.determinant().ln() - (cluster.colours.len() as f32 / total).ln();
            Gaussian { mean: cluster.mean, precision: covariance.inverse(), least_cost }
        };
        Self(clusters.iter().filter(|cluster| !cluster.colours.is_empty()).map(gaussian).collect())
    }
}

struct Cluster {
    colours: Vec<Vec3A>,
    mean: Vec3A,
    covariance: Mat3A,
    /// The direction of its greatest variance, and that variance.
    axis: Vec3A,
    spread: f32,
}

impl Cluster {
    fn of(colours: Vec<Vec3A>) -> Self {
        let count = colours.len().max(1) as f32;
        let mean = colours.iter().sum::<Vec3A>() / count;
        let outer = |offset: Vec3A| Mat3A::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        let covariance = colours.iter().map(|&colour| outer(colour - mean)).sum::<Mat3A>() / count;
        let axis = (0..12).fold(Vec3A::new(0.8, 0.5, 0.3), |axis, _| (covariance * axis).normalize_or_zero());
        Self { colours, mean, covariance, axis, spread: axis.dot(covariance * axis) }
    }
}
