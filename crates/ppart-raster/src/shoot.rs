//! Takes a picture or an animation of something that plays: the moments, the view and the frames.

use std::ops::DerefMut;

use ppart::{Dimension, Emitter, EmitterError, Frame, Playing};

use crate::{Angle, Animation, Camera, Framing, Painter, Picture, RasterError};

const MAX_FRAMES: usize = 1500;

/// How many frames an animation's palette is chosen from.
const PALETTE_FRAMES: usize = 12;

/// The most seconds over which a loop's end fades into its start, and the most pixels that are kept for that.
const LOOP_FADE: f64 = 0.75;
const LOOP_PIXELS: usize = 64 << 20;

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

/// What is behind the particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// An sRGB colour.
    Color([u8; 3]),
    /// Nothing, and no grid.
    Transparent,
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
    /// Without one, the [`Painter`] chooses.
    pub background: Option<Background>,
    /// Where a 3D effect is seen from.
    pub angle: Angle,
    /// Without one, the view holds all the frames.
    pub aim: Option<crate::Aim>,
    /// Whether what is brighter than white glows.
    pub bloom: bool,
    /// Whether an animation's last frame leads smoothly into its first.
    pub loops: bool,
}

/// How an animation's length is cut into frames.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// This many in each second.
    Rate(u32),
    /// This many in all.
    Count(usize),
}

/// The moments of an animation.
struct Reel {
    start: f64,
    frames: usize,
    fps: f64,
    /// Whether all is over by its end.
    is_whole: bool,
}

impl Reel {
    fn times(&self, frames: impl Iterator<Item = usize>) -> Vec<f64> {
        frames.map(|frame| self.start + frame as f64 / self.fps).collect()
    }
}

/// What a [`Shoot`] gave.
pub struct Footage<T> {
    /// What was asked for.
    pub result: T,
    /// How many frames it has.
    pub frames: usize,
    /// Whether no particle shows in it.
    pub is_empty: bool,
    /// What it was seen through.
    pub camera: Camera,
}

impl Shoot {
    /// A picture of this size that is framed automatically, without a grid.
    pub fn new(size: [u16; 2]) -> Self {
        Self {
            time: None,
            size,
            points: false,
            grid: false,
            background: None,
            angle: Angle::Oblique,
            aim: None,
            bloom: true,
            loops: false,
        }
    }

    /// One frame.
    pub fn still<S: Subject>(&self, playing: &mut S) -> Result<Footage<Picture>, S::Error> {
        self.prepare(playing)?;
        let time = match self.time {
            Some(time) => time,
            None => survey(playing)?.map_or(playing.time_to_fill(), |one_shot| one_shot.climax),
        };
        let Footage { result: painter, frames, is_empty, camera } = self.painter(playing, &[time])?;
        let mut pictures = each_frame(playing, self.points, &[time], |frames| Ok(painter.paint(frames)?))?;
        Ok(Footage { result: pictures.remove(0), frames, is_empty, camera })
    }

    /// A GIF. Without a `duration` it has all of a one-shot, or 3 seconds of anything else.
    pub fn gif<S: Subject>(
        &self,
        playing: &mut S,
        duration: Option<f64>,
        fps: u32,
    ) -> Result<Footage<Vec<u8>>, S::Error> {
        if self.background == Some(Background::Transparent) {
            return Err(RasterError::TransparentGif.into());
        }
        let reel = self.reel(playing, duration, Pace::Rate(fps))?;
        let Footage { result: painter, frames, is_empty, camera } =
            self.painter(playing, &reel.times(0..reel.frames))?;
        let typical_times = reel.times((0..frames).step_by(frames.div_ceil(PALETTE_FRAMES)));
        let typical = each_frame(playing, self.points, &typical_times, |frames| Ok(painter.paint(frames)?))?;
        let mut animation = Animation::new(Vec::new(), self.size, fps, &typical)?;
        self.play(playing, &reel, &painter, |picture| animation.push(picture))?;
        Ok(Footage { result: animation.finish()?, frames, is_empty, camera })
    }

    /// A sprite sheet with this many columns and rows, and its atlas for a sheet that is saved as `image`.
    pub fn sheet<S: Subject>(
        &self,
        playing: &mut S,
        duration: Option<f64>,
        grid: [u16; 2],
        image: &str,
    ) -> Result<Footage<(Vec<u8>, String)>, S::Error> {
        let (mut sheet, count) =
            (crate::Sheet::new(grid, self.size)?, usize::from(grid[0]) * usize::from(grid[1]));
        let Footage { result: fps, frames, is_empty, camera } =
            self.frames(playing, duration, Pace::Count(count), |frame| sheet.push(frame))?;
        Ok(Footage {
            result: (sheet.picture().encode_png()?, sheet.atlas(image, &camera, fps)),
            frames,
            is_empty,
            camera,
        })
    }

    /// Shows `keep` each frame of an animation that lasts as a GIF would. The result is how many there are in a second.
    pub fn frames<S: Subject>(
        &self,
        playing: &mut S,
        duration: Option<f64>,
        pace: Pace,
        keep: impl FnMut(&Picture) -> Result<(), RasterError>,
    ) -> Result<Footage<f64>, S::Error> {
        let reel = self.reel(playing, duration, pace)?;
        let Footage { result: painter, frames, is_empty, camera } =
            self.painter(playing, &reel.times(0..reel.frames))?;
        self.play(playing, &reel, &painter, keep)?;
        Ok(Footage { result: reel.fps, frames, is_empty, camera })
    }

    fn reel<S: Subject>(&self, playing: &mut S, duration: Option<f64>, pace: Pace) -> Result<Reel, S::Error> {
        self.prepare(playing)?;
        let one_shot =
            if self.time.is_none() || duration.is_none() || self.loops { survey(playing)? } else { None };
        let start = self.time.unwrap_or_else(|| one_shot.map_or(playing.time_to_fill(), |_| 0.0));
        let duration =
            duration.unwrap_or(one_shot.map_or(3.0, |one_shot| (one_shot.length - start).max(0.5)));
        let (frames, fps) = match pace {
            Pace::Rate(fps) => ((duration * f64::from(fps)).round() as usize, f64::from(fps)),
            Pace::Count(frames) => (frames, frames as f64 / duration),
        };
        if frames > MAX_FRAMES {
            return Err(RasterError::TooManyFrames { limit: MAX_FRAMES }.into());
        }
        let is_whole = one_shot.is_some_and(|one_shot| start == 0.0 && duration >= one_shot.length);
        Ok(Reel { start, frames: frames.max(1), fps, is_whole })
    }

    /// In a loop, the first frames fade in from those that would follow the last.
    fn play<S: Subject>(
        &self,
        playing: &mut S,
        reel: &Reel,
        painter: &Painter,
        mut keep: impl FnMut(&Picture) -> Result<(), RasterError>,
    ) -> Result<(), S::Error> {
        let room = LOOP_PIXELS / (usize::from(self.size[0]) * usize::from(self.size[1]));
        let fading = if self.loops && !reel.is_whole {
            ((LOOP_FADE * reel.fps).ceil() as usize).min(reel.frames / 2).min(room)
        } else {
            0
        };
        let after =
            each_frame(playing, self.points, &reel.times(reel.frames..reel.frames + fading), |frames| {
                Ok(painter.paint(frames)?)
            })?;
        let mut after = after.iter().enumerate();
        each_frame(playing, self.points, &reel.times(0..reel.frames), |frames| {
            let own = painter.paint(frames)?;
            let faded = after.next().map(|(index, after)| after.mixed(&own, index as f32 / fading as f32));
            Ok(keep(&faded.unwrap_or(own))?)
        })?;
        Ok(())
    }

    /// A painter for the frames at those times.
    fn painter<S: Subject>(&self, playing: &mut S, times: &[f64]) -> Result<Footage<Painter>, S::Error> {
        let (mut framing, [width, height]) =
            (Framing::from_angle(playing.dimension(), self.angle), self.size.map(u32::from));
        each_frame(playing, self.points, times, |frames| {
            frames.iter().for_each(|frame| framing.see(frame));
            Ok(())
        })?;
        let camera = self
            .aim
            .map_or_else(|| framing.camera(width, height), |aim| framing.fixed_camera(width, height, aim));
        let painter = Painter::new(
            camera,
            playing.transform().position,
            playing.emitters().map(|(_, emitter)| emitter.look()),
        )?;
        let painter = if self.grid { painter } else { painter.without_grid() };
        let painter = if self.bloom { painter } else { painter.without_bloom() };
        let painter = match self.background {
            Some(Background::Color(color)) => painter.with_background(color),
            Some(Background::Transparent) => painter.transparent(),
            None => painter,
        };
        Ok(Footage { result: painter, frames: times.len(), is_empty: framing.is_empty(), camera })
    }

    fn prepare(&self, playing: &mut Playing) -> Result<(), EmitterError> {
        playing.set_view(Framing::from_angle(playing.dimension(), self.angle).view_direction())?;
        playing.set_fixed_dt(Some(1.0 / 60.0))
    }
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
