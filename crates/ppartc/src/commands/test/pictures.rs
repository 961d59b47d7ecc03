//! Draws an asset at some of a snapshot's moments, side by side.
//!
//! The times and the camera follow from the snapshot alone. So a picture that was kept with it and one that is drawn
//! after an edit show the same place at the same times.

use std::{collections::BTreeSet, io::Cursor};

use anyhow::{Context, Result};
use image::{ImageFormat, Rgb, RgbImage, imageops};
use ppart::{Bounds, Dimension, Frame, Instance, Look, SizeUnit, Style};
use ppart_raster::{Framing, Painter, each_frame};
use ppart_snapshot::{Column, Label, Millis, Section, Snapshot, Statistic, numbers_in};

use crate::playing::Playing;

const PANELS: usize = 4;
const WIDTH: u32 = 360;
const HEIGHT: u32 = 270;
const GAP: u32 = 2;
const GAP_COLOR: Rgb<u8> = Rgb([110; 3]);

/// How many spreads from the mean the view reaches. A stray further out does not shrink the rest.
const REACH: f64 = 3.0;

/// The bytes of a PNG.
pub fn draw(playing: ppart::Playing, snapshot: &Snapshot) -> Result<Vec<u8>> {
    let playing = &mut Playing::new(playing, None)?;
    // As in the snapshot, `prev_*` must not depend on the steps between the panels.
    playing.set_fixed_dt(Some(1.0 / 60.0))?;
    let is_flat = snapshot.emitters.iter().all(|section| section.key("dimension") == Some("2d"));
    let dimension = if is_flat { Dimension::Two } else { Dimension::Three };
    let mut framing = Framing::new(dimension);
    snapshot.emitters.iter().for_each(|section| frame(&mut framing, section, dimension));
    playing.set_view(framing.view_direction())?;

    let looks = playing.emitters().into_iter().map(|(_, emitter)| emitter.look());
    let painter = Painter::new(framing.camera(WIDTH, HEIGHT), playing.transform().position, looks)?;
    let times: Vec<f64> = times(snapshot).into_iter().map(Millis::seconds).collect();
    let panels = each_frame(playing, false, &times, |layers| Ok(painter.paint(layers)?))?;

    let mut strip = RgbImage::from_pixel(panels.len() as u32 * (WIDTH + GAP) - GAP, HEIGHT, GAP_COLOR);
    for (index, panel) in (0..).zip(&panels) {
        let panel = RgbImage::from_raw(WIDTH, HEIGHT, panel.pixels().as_flattened().into());
        imageops::replace(
            &mut strip,
            &panel.context("a panel has the wrong size")?,
            (index * (WIDTH + GAP)).into(),
            0,
        );
    }
    let mut bytes = Cursor::new(Vec::new());
    strip.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// From one to [`PANELS`] times, spread over all the emitters' moments.
fn times(snapshot: &Snapshot) -> BTreeSet<Millis> {
    let moments: BTreeSet<Millis> = snapshot.emitters.iter().flat_map(Section::moments).collect();
    let pick = |panel| moments.iter().nth(moments.len() * (2 * panel + 1) / (2 * PANELS)).copied();
    (0..PANELS).map(|panel| pick(panel).unwrap_or(snapshot.sweep.every)).collect()
}

/// Shows `framing` a typical sprite at each end of the space that an emitter filled.
fn frame(framing: &mut Framing, section: &Section, dimension: Dimension) {
    let [mean, spread, min, max] =
        Statistic::ALL.map(|statistic| section.values(&Label::Sweep(statistic)).copied().unwrap_or_default());
    let reach = |column, side: f64| {
        (mean[column] + side * REACH * spread[column]).max(min[column]).min(max[column]) as f32
    };
    let [width, height] =
        [Column::Width, Column::Height].map(|column| reach(column, 1.0).abs().max(reach(column, -1.0).abs()));
    let ends =
        Column::POSITION.into_iter().flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(|(axis, side)| {
            let position =
                Column::POSITION.map(|column| reach(column, if column == axis { side } else { 0.0 }));
            Instance { position, width, height, color: [u8::MAX; 4], ..Instance::default() }
        });

    let mut look = Look::default();
    if section.key("size_unit") == Some("world") {
        look.size_unit = SizeUnit::World;
    }
    let corner =
        |key| Some(<[f64; 3]>::try_from(numbers_in(section.key(key)?)?).ok()?.map(|part| part as f32));
    let mut style = Style::new(&look, dimension);
    style.clip = corner("clip_min")
        .zip(corner("clip_max"))
        .map(|(min, max)| Bounds { min: min.into(), max: max.into() });
    framing.see(&Frame::new(style, &ends.collect::<Vec<_>>()));
}
