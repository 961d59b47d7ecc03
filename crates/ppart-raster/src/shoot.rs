//! Takes a picture or an animation of something that plays: the moments, the view and the frames.

use std::ops::DerefMut;

use ppart::{Dimension, Emitter, EmitterError, Frame, Playing};

use crate::{Animation, Framing, Painter, Picture, RasterError};

const MAX_FRAMES: usize = 1500;

/// How many frames an animation's palette is chosen from.
const PALETTE_FRAMES: usize = 12;

/// Something that has not finished after this many seconds is drawn as if it never would.
const LONGEST_ONE_SHOT: f64 = 10.0;

/// What is drawn. Its owner has a hand in each move in time, to read a GPU's frame back or to give up.
pub trait Subject: DerefMut<Target = Playing> {
    /// Why it could not be drawn.
    type Error: From<RasterError> + From<EmitterError>;

    /// Advances by `dt` seconds, and leaves the frame's instances to be read.
    fn step(&mut self, dt: f64) -> Result<(), Self::Error>;

    /// The same for a seek.
    fn jump(&mut self, time: f64) -> Result<(), Self::Error>;
}

/// What a picture and an animation both need to be told.
#[derive(Clone, Copy, Debug)]
pub struct Shoot {
    /// The moment to draw, or where the animation starts. Without one, a good one is looked for.
    pub time: Option<f64>,
    /// In pixels.
    pub size: [u16; 2],
    /// Whether 3D particles are drawn as single pixels.
    pub points: bool,
    /// Whether there is a grid.
    pub grid: bool,
}

/// What a [`Shoot`] gave.
pub struct Footage<T> {
    /// The picture, or the bytes of the GIF.
    pub result: T,
    /// How many frames it has.
    pub frames: usize,
    /// Whether no particle shows in it.
    pub is_empty: bool,
}

impl Shoot {
    /// One frame.
    pub fn still<S: Subject>(&self, playing: &mut S) -> Result<Footage<Picture>, S::Error> {
        prepare(playing)?;
        let time = match self.time {
            Some(time) => time,
            None => survey(playing)?.map_or(playing.time_to_fill(), |one_shot| one_shot.climax),
        };
        let (painter, is_empty) = self.painter(playing, &[time])?;
        let mut pictures = each_frame(playing, self.points, &[time], |frames| Ok(painter.paint(frames)?))?;
        Ok(Footage { result: pictures.remove(0), frames: 1, is_empty })
    }

    /// A GIF. Without a `duration` it has all of a one-shot, or 3 seconds of anything else.
    pub fn gif<S: Subject>(
        &self,
        playing: &mut S,
        duration: Option<f64>,
        fps: u32,
    ) -> Result<Footage<Vec<u8>>, S::Error> {
        prepare(playing)?;
        let one_shot = if self.time.is_none() || duration.is_none() { survey(playing)? } else { None };
        let start = self.time.unwrap_or_else(|| one_shot.map_or(playing.time_to_fill(), |_| 0.0));
        let duration =
            duration.unwrap_or(one_shot.map_or(3.0, |one_shot| (one_shot.length - start).max(0.5)));
        let frames = ((duration * f64::from(fps)).round() as usize).max(1);
        if frames > MAX_FRAMES {
            return Err(RasterError::TooManyFrames { limit: MAX_FRAMES }.into());
        }
        let times: Vec<f64> = (0..frames).map(|frame| start + frame as f64 / f64::from(fps)).collect();

        let (painter, is_empty) = self.painter(playing, &times)?;
        let typical_times: Vec<f64> =
            times.iter().copied().step_by(frames.div_ceil(PALETTE_FRAMES)).collect();
        let typical = each_frame(playing, self.points, &typical_times, |frames| Ok(painter.paint(frames)?))?;
        let mut animation = Animation::new(Vec::new(), self.size, fps, &typical)?;
        each_frame(playing, self.points, &times, |frames| Ok(animation.push(&painter.paint(frames)?)?))?;
        Ok(Footage { result: animation.finish()?, frames, is_empty })
    }

    /// A painter whose view holds all those frames, and whether they are empty.
    fn painter<S: Subject>(&self, playing: &mut S, times: &[f64]) -> Result<(Painter, bool), S::Error> {
        let mut framing = Framing::new(playing.dimension());
        each_frame(playing, self.points, times, |frames| {
            frames.iter().for_each(|frame| framing.see(frame));
            Ok(())
        })?;
        let camera = framing.camera(self.size[0].into(), self.size[1].into());
        let looks = playing.emitters().map(|(_, emitter)| emitter.look());
        let painter = Painter::new(camera, playing.dimension(), playing.transform().position, looks)?;
        Ok((if self.grid { painter } else { painter.without_grid() }, framing.is_empty()))
    }
}

fn prepare(playing: &mut Playing) -> Result<(), EmitterError> {
    playing.set_view(Framing::new(playing.dimension()).view_direction())?;
    playing.set_fixed_dt(Some(1.0 / 60.0))
}

/// Shows `look` the frame at each of `times`, which rise. `points` draws 3D particles as single pixels.
pub fn each_frame<S: Subject, T>(
    playing: &mut S,
    points: bool,
    times: &[f64],
    mut look: impl FnMut(&[Frame<'_>]) -> Result<T, S::Error>,
) -> Result<Vec<T>, S::Error> {
    times.first().map_or(Ok(()), |&first| playing.jump(first))?;
    let frames = times.iter().map(|&time| {
        let dt = (time - playing.time()).max(0.0);
        playing.step(dt)?;
        look(&playing.emitters().map(|(_, emitter)| frame(emitter, points)).collect::<Vec<_>>())
    });
    frames.collect()
}

fn frame(emitter: &Emitter, points: bool) -> Frame<'_> {
    let mut frame = emitter.frame();
    frame.style.points |= points && frame.style.dimension == Dimension::Three;
    frame
}

#[derive(Clone, Copy)]
struct OneShot {
    length: f64,
    /// When there is most to see.
    climax: f64,
}

/// Plays through something that may be a one-shot.
fn survey<S: Subject>(playing: &mut S) -> Result<Option<OneShot>, S::Error> {
    let loops = |(_, emitter): (_, &Emitter)| emitter.settings().looping && emitter.settings().end.is_none();
    if playing.emitters().any(loops) {
        return Ok(None);
    }
    let (mut climax, mut most) = (0.0, 0.0);
    while playing.time() < LONGEST_ONE_SHOT {
        playing.step(0.04)?;
        // How much is opaque, and how far it has spread.
        let show = |(_, emitter): (_, &Emitter)| {
            let opacity: f32 = emitter.instances().iter().map(|instance| f32::from(instance.color[3])).sum();
            opacity * emitter.bounds(0.0).map_or(0.0, |bounds| bounds.min.distance(bounds.max) + 0.001)
        };
        let shown: f32 = playing.emitters().map(show).sum();
        if shown > most {
            (climax, most) = (playing.time(), shown);
        }
        if playing.is_finished() {
            return Ok(Some(OneShot { length: playing.time(), climax }));
        }
    }
    Ok(None)
}
