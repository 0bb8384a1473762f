//! Connected regions of a grid of two or three dimensions, whose cells join across faces.

use crate::mesh::topology::Sets;

/// Clears all but the largest set region, and returns how many cells that cleared.
pub fn keep_largest(cells: &mut [bool], size: [usize; 3]) -> usize {
    let runs = labelled_runs(cells, size, true);
    let mut counts = vec![0; runs.len()];
    runs.iter().for_each(|run| counts[run.label] += run.end - run.start);
    let largest = (0..counts.len()).max_by_key(|&label| counts[label]);
    let others = runs.iter().filter(|run| Some(run.label) != largest);
    others.inspect(|run| cells[run.start..run.end].fill(false)).map(|run| run.end - run.start).sum()
}

/// Sets the clear cells that have no clear way to the first clear one.
pub fn fill_enclosed(cells: &mut [bool], size: [usize; 3]) {
    for run in labelled_runs(cells, size, false).iter().filter(|run| run.label > 0) {
        cells[run.start..run.end].fill(true);
    }
}

/// Like cells in one row. Its label is the index of its region's first run.
struct Run {
    start: usize,
    end: usize,
    label: usize,
}

fn labelled_runs(cells: &[bool], [width, height, _]: [usize; 3], wanted: bool) -> Vec<Run> {
    let (mut runs, mut firsts, mut start) = (Vec::new(), vec![0], 0);
    for row in cells.chunks(width) {
        for like in row.chunk_by(|a, b| a == b) {
            runs.extend((like[0] == wanted).then_some(Run { start, end: start + like.len(), label: 0 }));
            start += like.len();
        }
        firsts.push(runs.len());
    }
    let mut sets = Sets::new(runs.len());
    for row in 0..firsts.len() - 1 {
        for back in [(row % height > 0).then_some(1), (row >= height).then_some(height)].into_iter().flatten() {
            let (mut here, mut there) = (firsts[row], firsts[row - back]);
            while here < firsts[row + 1] && there < firsts[row - back + 1] {
                let [start, end] = [runs[there].start, runs[there].end].map(|cell| cell + back * width);
                if start < runs[here].end && runs[here].start < end {
                    sets.join(here as u32, there as u32);
                }
                *(if end < runs[here].end { &mut there } else { &mut here }) += 1;
            }
        }
    }
    runs.iter_mut().zip(0..).for_each(|(run, index)| run.label = sets.find(index) as usize);
    runs
}
