//! A faint grid on the ground, which shows where the emitter is and which way is up.

use ppart::{Burst, Compiler, Emitter, EmitterSettings, Frame};

/// Each line is a particle, and there are 15 each way.
const PROFILE: &str = "
param cell = 1
let line = id % 15 - 7
let turned = floor(id / 15)
lifetime = forever
origin = (line * turned, -0.01, line * (1 - turned)) * cell
facing = (0, 1, 0)
rotation = turned * pi / 2
size_unit = world
width = 14 * cell
height = cell / 45
color = (0.5, 0.57, 0.76, 0.4 - 0.16 * min(abs(line), 1))
paint = max(1 - length((uv.x * 2 - 1, line / 7)), 0)
";
const LINES: u32 = 30;

pub struct Grid {
    emitter: Emitter,
    cell: f32,
}

impl Grid {
    pub fn new() -> Result<Self, ppart::Error> {
        let profile = Compiler::new().compile("grid.ppart", PROFILE)?;
        Ok(Self { emitter: profile.emitter(EmitterSettings::bursting([Burst::new(LINES)]))?, cell: 0.0 })
    }

    /// The grid with cells of this size.
    pub fn frame(&mut self, cell: f32) -> Result<Frame<'_>, ppart::EmitterError> {
        if cell != self.cell {
            self.emitter.restart();
            self.emitter.set_named_param("cell", cell)?;
            self.emitter.advance(0.0)?;
            self.cell = cell;
        }
        Ok(self.emitter.frame())
    }
}
