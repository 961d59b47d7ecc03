//! Gathers the CPU's particles for one upload.

use std::ops::Range;

use glam::Vec3;
use ppart_sim::{Frame, Instance};
use wgpu::{BufferUsages, Device, Queue};

use super::style::{Form, Kind};
use crate::{GpuError, upload::Upload};

/// Instances, and side numbers that are laid out as a GPU's own are. Each list has its buffer.
pub(super) struct Staging {
    instances: Vec<Instance>,
    sides: Vec<f32>,
    pub buffers: [Upload; 2],
    largest_buffer: u64,
}

impl Staging {
    pub fn new(device: &Device) -> Self {
        let buffers = [(); 2].map(|()| Upload::new(device, BufferUsages::VERTEX));
        Self {
            instances: Vec::new(),
            sides: Vec::new(),
            buffers,
            largest_buffer: device.limits().max_buffer_size,
        }
    }

    pub fn clear(&mut self) {
        self.instances.clear();
        self.sides.clear();
    }

    /// Returns which of the instances are the frame's, and the byte where their side numbers start.
    pub fn add(&mut self, frame: &Frame<'_>, kind: Kind) -> Result<(Range<u32>, u64), GpuError> {
        let (first, sides) = (self.instances.len(), size_of_val(&self.sides[..]) as u64);
        let most = frame.instances.len() as u64 * if kind.form == Form::Ribbon { 3 } else { 1 };
        if ((first as u64 + most) * size_of::<Instance>() as u64).max(sides + most * kind.side_bytes())
            > self.largest_buffer
        {
            return Err(GpuError::FrameTooLarge { limit: self.largest_buffer });
        } else if kind.form == Form::Ribbon {
            self.add_ribbon(frame, kind);
        } else {
            self.instances.extend_from_slice(frame.instances);
            for (index, instance) in frame.instances.iter().enumerate().filter(|_| kind.side_bytes() > 0) {
                self.add_sides(frame, kind, index);
                let point = |point| frame.trail(index).get(point).copied().unwrap_or(instance.position);
                self.sides.extend((0..kind.trail_points).flat_map(point));
            }
        }
        Ok((first as u32..self.instances.len() as u32, sides))
    }

    /// Adds a particle's velocity and extras. What a frame lacks is zero.
    fn add_sides(&mut self, frame: &Frame<'_>, kind: Kind, index: usize) {
        let (end, stride) = (self.sides.len() + kind.side_starts()[1], kind.extras.stride());
        if kind.has_velocity {
            self.sides.extend(frame.channels.velocities.get(index).unwrap_or(&[0.0; 3]));
        }
        self.sides.extend_from_slice(
            frame.channels.extras.get(index * stride..(index + 1) * stride).unwrap_or_default(),
        );
        self.sides.resize(end, 0.0);
    }

    /// Adds two vertices of a triangle strip for each point. One more at each end of a strip parts it from the next.
    fn add_ribbon(&mut self, frame: &Frame<'_>, kind: Kind) {
        let along = &frame.channels.along[..frame.channels.along.len().min(frame.instances.len())];
        let position = |index: usize| Vec3::from(frame.instances[index].position);
        let step_to = |index: usize| {
            (index > 0 && *along.get(index)? > 0.0).then(|| position(index) - position(index - 1))
        };
        for (index, &along) in along.iter().enumerate() {
            let steps = [index, index + 1].map(step_to);
            let sides: &[f32] = match steps {
                [None, None] => &[],
                [None, _] => &[-1.0, -1.0, 1.0],
                [_, None] => &[-1.0, 1.0, 1.0],
                _ => &[-1.0, 1.0],
            };
            let [before, after] = steps.map(Option::unwrap_or_default);
            for &side in sides {
                self.instances.push(frame.instances[index]);
                self.add_sides(frame, kind, index);
                self.sides.extend(
                    [before.extend(along), after.extend(side)].map(|part| part.to_array()).as_flattened(),
                );
            }
        }
    }

    pub fn upload(&mut self, device: &Device, queue: &Queue) {
        self.buffers[0].write(device, queue, bytemuck::cast_slice(&self.instances));
        self.buffers[1].write(device, queue, bytemuck::cast_slice(&self.sides));
    }
}
