//! Finds the fewest nodes of a graph that cut every path across it.

use std::collections::VecDeque;

/// Where every path starts and ends. Each node is two more points: where paths enter it, and where they leave.
const START: usize = 0;
const END: usize = 1;
const UNLIMITED: u32 = u32::MAX / 2;

/// A network for the Edmonds-Karp algorithm.
pub(super) struct Network {
    /// The edges out of each point.
    edges: Vec<Vec<usize>>,
    /// Each edge's end and the room that it has left. Its reverse has the index with the last bit flipped.
    ends: Vec<(usize, u32)>,
}

fn entrance(node: usize) -> usize {
    2 * node + 2
}

fn exit(node: usize) -> usize {
    2 * node + 3
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self { edges: vec![Vec::new(); entrance(nodes)], ends: Vec::new() }
    }

    fn add(&mut self, from: usize, to: usize, room: u32) {
        for (from, end) in [(from, (to, room)), (to, (from, 0))] {
            self.edges[from].push(self.ends.len());
            self.ends.push(end);
        }
    }

    /// Has paths start at a node.
    pub fn start_at(&mut self, node: usize) {
        self.add(START, entrance(node), UNLIMITED);
    }

    /// Has paths go through a node to each of `next`, or end there if that is `None`.
    pub fn pass(&mut self, node: usize, can_be_cut: bool, next: Option<impl Iterator<Item = usize>>) {
        self.add(entrance(node), exit(node), if can_be_cut { 1 } else { UNLIMITED });
        match next {
            Some(next) => next.for_each(|next| self.add(exit(node), entrance(next), UNLIMITED)),
            None => self.add(exit(node), END, UNLIMITED),
        }
    }

    /// For each point that has room on a way from the start, the last edge of the shortest.
    fn search(&self) -> Vec<Option<usize>> {
        let (mut came_by, mut waiting) = (vec![None; self.edges.len()], VecDeque::from([START]));
        while let Some(point) = waiting.pop_front() {
            for &edge in &self.edges[point] {
                let (end, room) = self.ends[edge];
                if room > 0 && end != START && came_by[end].is_none() {
                    came_by[end] = Some(edge);
                    waiting.push_back(end);
                }
            }
        }
        came_by
    }

    /// Whether each node is in the smallest cut that is nearest the start, unless that has more than `most`.
    pub fn cut(mut self, most: usize) -> Option<Vec<bool>> {
        for _ in 0..=most {
            let (came_by, mut point) = (self.search(), END);
            if came_by[END].is_none() {
                let is_cut = |node| came_by[entrance(node)].is_some() && came_by[exit(node)].is_none();
                return Some((0..self.edges.len() / 2 - 1).map(is_cut).collect());
            }
            while let Some(edge) = came_by[point] {
                self.ends[edge].1 -= 1;
                self.ends[edge ^ 1].1 += 1;
                point = self.ends[edge ^ 1].0;
            }
        }
        None
    }
}
