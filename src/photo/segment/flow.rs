//! The least cut of a graph of pixels (Boykov and Kolmogorov, "An experimental comparison of min-cut/max-flow
//! algorithms for energy minimization in vision", 2004).

use std::collections::VecDeque;

/// The steps to a pixel's neighbours. Opposite ones differ in their lowest bit.
pub const STEPS: [(isize, isize); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
pub const NO_NODE: u32 = u32::MAX;

/// Parents that are not among the neighbours.
const TERMINAL: u8 = 8;
const ORPHAN: u8 = 9;

#[derive(Clone, Copy, PartialEq)]
enum Tree {
    Free,
    Source,
    Sink,
}

#[derive(Clone)]
pub struct Node {
    pub neighbours: [u32; 8],
    /// The cost of parting it from each neighbour.
    pub capacities: [i32; 8],
    /// What it gains on the source's side; negative for the sink's.
    pub excess: i32,
    tree: Tree,
    parent: u8,
    is_active: bool,
    /// When its way to the terminal was last known to be whole, and how long that was.
    checked: u32,
    depth: u32,
}

impl Node {
    pub fn new(excess: i32) -> Self {
        let (neighbours, capacities) = ([NO_NODE; 8], [0; 8]);
        Self {
            neighbours,
            capacities,
            excess,
            tree: Tree::Free,
            parent: TERMINAL,
            is_active: false,
            checked: 0,
            depth: 1,
        }
    }
}

/// Whether each node is on the source's side of the least cut.
pub fn least_cut(nodes: Vec<Node>) -> Vec<bool> {
    let mut search = Search { nodes, active: VecDeque::new(), orphans: VecDeque::new(), time: 0 };
    for index in 0..search.nodes.len() {
        let node = &mut search.nodes[index];
        if node.excess != 0 {
            node.tree = if node.excess > 0 { Tree::Source } else { Tree::Sink };
            search.activate(index);
        }
    }
    while let Some(&index) = search.active.front() {
        if let Some((from, way)) = search.grow(index) {
            search.time += 1;
            search.augment(from, way);
            while let Some(orphan) = search.orphans.pop_front() {
                search.adopt(orphan);
            }
        } else {
            search.nodes[index].is_active = false;
            search.active.pop_front();
        }
    }
    search.nodes.iter().map(|node| node.tree == Tree::Source).collect()
}

/// Two trees of unsaturated edges, grown from the terminals and mended after each path between them is filled.
struct Search {
    nodes: Vec<Node>,
    active: VecDeque<usize>,
    orphans: VecDeque<usize>,
    time: u32,
}

impl Search {
    fn activate(&mut self, index: usize) {
        if !std::mem::replace(&mut self.nodes[index].is_active, true) {
            self.active.push_back(index);
        }
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let all = self.nodes[index].neighbours.into_iter().enumerate();
        all.filter(|&(_, other)| other != NO_NODE).map(|(way, other)| (way, other as usize))
    }

    /// The node and way that flow takes between a parent in `tree` and the child that lies `way` from it.
    fn edge(&self, tree: Tree, parent: usize, way: usize) -> (usize, usize) {
        if tree == Tree::Source { (parent, way) } else { (self.nodes[parent].neighbours[way] as usize, way ^ 1) }
    }

    fn room(&self, (from, way): (usize, usize)) -> i32 {
        self.nodes[from].capacities[way]
    }

    /// Takes free neighbours into the node's tree, until it meets the other tree across the edge returned.
    fn grow(&mut self, index: usize) -> Option<(usize, usize)> {
        let Node { tree, checked, depth, .. } = self.nodes[index];
        for (way, other) in self.neighbours(index).filter(|_| tree != Tree::Free) {
            let edge = self.edge(tree, index, way);
            if self.room(edge) == 0 {
                continue;
            }
            let child = &mut self.nodes[other];
            let is_free = child.tree == Tree::Free;
            if !is_free && child.tree != tree {
                return Some(edge);
            }
            if is_free || child.checked <= checked && child.depth > depth + 1 {
                (child.tree, child.parent, child.checked, child.depth) = (tree, way as u8 ^ 1, checked, depth + 1);
            }
            if is_free {
                self.activate(other);
            }
        }
        None
    }

    /// A node's parent, and the edge between them; `None` at a root.
    fn uplink(&self, index: usize) -> Option<(usize, (usize, usize))> {
        let node = &self.nodes[index];
        let parent = *node.neighbours.get(usize::from(node.parent))? as usize;
        Some((
            parent,
            if node.tree == Tree::Source {
                (parent, usize::from(node.parent ^ 1))
            } else {
                (index, node.parent.into())
            },
        ))
    }

    fn augment(&mut self, from: usize, way: usize) {
        let ends = [from, self.nodes[from].neighbours[way] as usize];
        let mut flow = self.room((from, way));
        for mut index in ends {
            while let Some((parent, edge)) = self.uplink(index) {
                (index, flow) = (parent, flow.min(self.room(edge)));
            }
            flow = flow.min(self.nodes[index].excess.abs());
        }
        self.push((from, way), flow);
        for mut index in ends {
            while let Some((parent, edge)) = self.uplink(index) {
                self.push(edge, flow);
                if self.room(edge) == 0 {
                    self.orphan(index);
                }
                index = parent;
            }
            let root = &mut self.nodes[index];
            root.excess -= flow * root.excess.signum();
            if root.excess == 0 {
                self.orphan(index);
            }
        }
    }

    fn push(&mut self, (from, way): (usize, usize), flow: i32) {
        self.nodes[from].capacities[way] -= flow;
        let to = self.nodes[from].neighbours[way] as usize;
        self.nodes[to].capacities[way ^ 1] += flow;
    }

    fn orphan(&mut self, index: usize) {
        self.nodes[index].parent = ORPHAN;
        self.orphans.push_back(index);
    }

    /// Gives an orphan the parent that is nearest its terminal, or frees it and orphans its children.
    fn adopt(&mut self, orphan: usize) {
        let tree = self.nodes[orphan].tree;
        let can_feed = |search: &Self, way: usize, other: usize| search.room(search.edge(tree, other, way ^ 1)) > 0;
        let mut best = None;
        for (way, other) in self.neighbours(orphan) {
            if self.nodes[other].tree == tree
                && can_feed(self, way, other)
                && let Some(depth) = self.depth(other)
                && best.is_none_or(|(least, _)| depth < least)
            {
                best = Some((depth, way));
            }
        }
        let node = &mut self.nodes[orphan];
        if let Some((depth, way)) = best {
            (node.parent, node.checked, node.depth) = (way as u8, self.time, depth + 1);
            return;
        }
        node.tree = Tree::Free;
        for (way, other) in self.neighbours(orphan) {
            if self.nodes[other].tree == tree {
                if can_feed(self, way, other) {
                    self.activate(other);
                }
                if usize::from(self.nodes[other].parent) == way ^ 1 {
                    self.orphan(other);
                }
            }
        }
    }

    /// How far a node is from its terminal, unless the way passes an orphan. Notes the answer along the way.
    fn depth(&mut self, start: usize) -> Option<u32> {
        let (mut index, mut steps) = (start, 0);
        while self.nodes[index].checked != self.time {
            let node = &mut self.nodes[index];
            match node.parent {
                ORPHAN => return None,
                TERMINAL => (node.checked, node.depth) = (self.time, 1),
                way => (index, steps) = (node.neighbours[usize::from(way)] as usize, steps + 1),
            }
        }
        let total = self.nodes[index].depth + steps;
        index = start;
        for step in 0..steps {
            let node = &mut self.nodes[index];
            (node.checked, node.depth) = (self.time, total - step);
            index = node.neighbours[usize::from(node.parent)] as usize;
        }
        Some(total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_labelling_of_a_small_grid_costs_less() {
        let mut state = 1_u32;
        let mut random = |limit: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            ((state >> 16) % limit) as i32
        };
        for _ in 0..60 {
            let mut nodes: Vec<Node> = (0..12).map(|_| Node::new(random(41) - 20)).collect();
            for (node, index) in nodes.iter_mut().zip(0..) {
                for (way, (dx, dy)) in STEPS.into_iter().enumerate() {
                    let (x, y) = (index % 4 + dx, index / 4 + dy);
                    if (0..4).contains(&x) && (0..3).contains(&y) {
                        (node.neighbours[way], node.capacities[way]) = ((y * 4 + x) as u32, random(7));
                    }
                }
            }
            let cost = |set: u32| -> i32 {
                let chosen = nodes.iter().zip(0..).filter(|(_, index)| set >> index & 1 == 1);
                let parted =
                    |node: &Node, way: usize| node.neighbours[way] < 12 && set >> node.neighbours[way] & 1 == 0;
                let cut =
                    |node: &Node| (0..8).filter(|&way| parted(node, way)).map(|way| node.capacities[way]).sum::<i32>();
                chosen.map(|(node, _)| cut(node) - node.excess).sum()
            };
            let found = least_cut(nodes.clone()).iter().zip(0..).map(|(&side, index)| u32::from(side) << index).sum();
            assert_eq!(Some(cost(found)), (0..1 << 12).map(cost).min());
        }
    }
}
