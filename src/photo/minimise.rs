//! The downhill simplex (Nelder and Mead, "A simplex method for function minimization", 1965).

/// A local minimum near `start`, and its cost. `steps` are the first moves tried, and set each number's scale.
pub fn minimise<const N: usize>(start: [f32; N], steps: [f32; N], cost: impl Fn([f32; N]) -> f32) -> ([f32; N], f32) {
    let priced = |point: [f32; N]| (point, cost(point));
    let blend = |a: [f32; N], b: [f32; N], share: f32| std::array::from_fn(|i| a[i] + (b[i] - a[i]) * share);
    let corner = |moved: usize| std::array::from_fn(|i| start[i] + if i == moved { steps[i] } else { 0.0 });
    let mut simplex: Vec<([f32; N], f32)> = (0..=N).map(corner).map(priced).collect();
    for _ in 0..100 * N {
        simplex.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (best, worst) = (simplex[0], simplex[N]);
        if simplex.iter().all(|(point, _)| (0..N).all(|i| (point[i] - best.0[i]).abs() < 0.01 * steps[i].abs())) {
            break;
        }
        let centre = std::array::from_fn(|i| simplex[..N].iter().map(|(point, _)| point[i]).sum::<f32>() / N as f32);
        let towards_worst = |share: f32| priced(blend(centre, worst.0, share));
        let reflected = towards_worst(-1.0);
        if reflected.1 < best.1 {
            simplex[N] = Some(towards_worst(-2.0)).filter(|farther| farther.1 < reflected.1).unwrap_or(reflected);
        } else if reflected.1 < simplex[N - 1].1 {
            simplex[N] = reflected;
        } else if let Some(nearer) = Some(towards_worst(0.5)).filter(|nearer| nearer.1 < worst.1) {
            simplex[N] = nearer;
        } else {
            simplex[1..].iter_mut().for_each(|corner| *corner = priced(blend(best.0, corner.0, 0.5)));
        }
    }
    simplex[0]
}

/// The item with the least cost.
pub fn cheapest<T>(items: impl IntoIterator<Item = (T, f32)>) -> Option<(T, f32)> {
    items.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}

/// How much of an outlier an error is, in units of what is usual: from 0, through a half at 1, towards 1.
pub fn misfit(error: f32) -> f32 {
    error * error / (1.0 + error * error)
}
