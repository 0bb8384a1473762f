//! Following directed edges round into loops.

/// The closed loops among some edges, each as indices into `edges`. Chains that do not close are left out.
///
/// Where there is a choice, the way on is the one of least `cost(edge, next)`.
pub(crate) fn trace_loops(edges: &[[u32; 2]], cost: impl Fn(usize, usize) -> f64) -> Vec<Vec<usize>> {
    let mut by_start: Vec<(u32, usize)> = edges.iter().enumerate().map(|(edge, ends)| (ends[0], edge)).collect();
    by_start.sort_unstable();
    let (mut used, mut loops) = (vec![false; edges.len()], Vec::new());
    for first in 0..edges.len() {
        let (mut chain, mut edge) = (Vec::new(), first);
        while !std::mem::replace(&mut used[edge], true) {
            chain.push(edge);
            let vertex = edges[edge][1];
            let leaving = by_start[by_start.partition_point(|way| way.0 < vertex)..].iter();
            let ways = leaving.take_while(|way| way.0 == vertex).map(|way| way.1);
            let free = ways.filter(|&next| next == first || !used[next]);
            match free.min_by(|&a, &b| cost(edge, a).total_cmp(&cost(edge, b))) {
                Some(next) if next == first => loops.push(std::mem::take(&mut chain)),
                Some(next) => edge = next,
                None => {}
            }
        }
    }
    loops
}
