//! `ppartc info`

use std::{io, path::PathBuf};

use anyhow::Result;
use ppart::{Bounds, Dimension, Emitter, EmitterSettings, Forecast, Param, Playing, SizeUnit};
use serde::Serialize;

use crate::{
    flags::EmitterFlags,
    output::{Format, print, print_json},
};

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect, a Perro scene or a compiled file
    file: PathBuf,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    emitter: EmitterFlags,
}

#[derive(Serialize)]
struct Summary<'a> {
    /// An emitter's, within an effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(flatten)]
    forecast: Forecast,
    params: Vec<ParamInfo<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    emitters: Vec<Summary<'a>>,
}

#[derive(Serialize)]
struct ParamInfo<'a> {
    name: String,
    slot: usize,
    default: &'a [f32],
    range: Option<[f32; 2]>,
    /// Whether it can affect a particle. An effect's own params are taken to.
    read: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let playing = args.emitter.play(&args.file)?;
    let emitters = playing.emitters();
    let is_flat = emitters.iter().all(|(_, emitter)| emitter.profile().dimension() == Dimension::Two);
    // In 3D, how much room a pixel takes is up to the camera.
    let world_per_pixel = if is_flat { 1.0 } else { 0.0 };
    let summary = match &*playing {
        Playing::Profile(emitter) => of_emitter(None, emitter, emitter.forecast(world_per_pixel)),
        Playing::Effect(player) => Summary {
            name: None,
            forecast: player.forecast(world_per_pixel),
            params: player.effect().params().iter().map(|param| ParamInfo::new(param, true)).collect(),
            emitters: emitters
                .iter()
                .zip(player.forecasts(world_per_pixel))
                .map(|((name, emitter), forecast)| of_emitter(Some(name), emitter, forecast))
                .collect(),
        },
    };
    let has_pixels = emitters.iter().any(|(_, emitter)| emitter.look().size_unit == SizeUnit::Pixels);
    match args.format {
        Format::Json => print_json(&summary),
        Format::Human => print(|out| {
            summary.write(out, is_flat)?;
            if has_pixels && !is_flat {
                writeln!(out, "\nThe bounds leave out sizes in pixels, which depend on the camera.")?;
            }
            Ok(())
        }),
    }
}

fn of_emitter<'a>(name: Option<&'a str>, emitter: &'a Emitter, forecast: Forecast) -> Summary<'a> {
    /// An index that is worked out as it runs may reach thousands of slots.
    const MOST_SLOTS: usize = 256;
    let (declared, read) = (emitter.profile().params(), emitter.profile().params_read());
    let slots = |param: &Param| param.slot..param.slot + param.default.len();
    let named = declared
        .iter()
        .map(|param| ParamInfo::new(param, read.iter().any(|slot| slots(param).contains(slot))));
    let unnamed =
        read.iter().filter(|slot| !declared.iter().any(|param| slots(param).contains(slot))).take(MOST_SLOTS);
    let unnamed = unnamed.map(|&slot| ParamInfo {
        name: format!("params[{slot}]"),
        slot,
        default: &[0.0],
        range: None,
        read: true,
    });
    Summary { name, forecast, params: named.chain(unnamed).collect(), emitters: Vec::new() }
}

impl<'a> ParamInfo<'a> {
    fn new(param: &'a Param, read: bool) -> Self {
        Self { name: param.name.clone(), slot: param.slot, default: &param.default, range: param.range, read }
    }

    fn describe(&self) -> String {
        let parts: Vec<String> = self.default.iter().map(f32::to_string).collect();
        let default = if let [only] = &parts[..] { only.clone() } else { format!("({})", parts.join(", ")) };
        let range = self.range.map(|[low, high]| format!(" in {low}..{high}")).unwrap_or_default();
        format!(
            "{} = {default}{range}{}",
            self.name.escape_debug(),
            if self.read { "" } else { " (never read)" }
        )
    }
}

impl Summary<'_> {
    fn write(&self, out: &mut dyn io::Write, is_flat: bool) -> io::Result<()> {
        let Forecast { bounds, particles, bytes, .. } = self.forecast;
        if let Some(name) = self.name {
            writeln!(out, "\n[{}]", name.escape_debug())?;
        }
        writeln!(
            out,
            "bounds     {}",
            bounds.map_or("none can be proved".into(), |bounds| describe_bounds(bounds, is_flat))
        )?;
        if particles < EmitterSettings::DEFAULT_MAX_PARTICLES.into() {
            writeln!(out, "particles  about {particles} at the peak")?;
        } else {
            writeln!(out, "particles  they can pile up to the limit of {particles}")?;
        }
        writeln!(out, "memory     about {} KiB", bytes.div_ceil(1024))?;
        for (index, param) in self.params.iter().enumerate() {
            writeln!(out, "{:10} {}", if index == 0 { "params" } else { "" }, param.describe())?;
        }
        self.emitters.iter().try_for_each(|emitter| emitter.write(out, is_flat))
    }
}

fn describe_bounds(Bounds { min, max }: Bounds, is_flat: bool) -> String {
    // Rounding outwards keeps it a bound.
    let axis = |(axis, name): (usize, &str)| {
        format!(
            "{name} {}..{}",
            (min[axis] * 100.0).floor() / 100.0 + 0.0,
            (max[axis] * 100.0).ceil() / 100.0 + 0.0
        )
    };
    ["x", "y", "z"]
        .into_iter()
        .enumerate()
        .take(if is_flat { 2 } else { 3 })
        .map(axis)
        .collect::<Vec<_>>()
        .join(", ")
}
