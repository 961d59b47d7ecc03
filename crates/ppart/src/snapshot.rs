//! A frame as text, for snapshot tests.

use std::fmt::{self, Formatter};

use crate::{Emitter, Particle, Player};

impl Emitter {
    /// The last frame as a table with one particle a line, rounded to three decimals.
    ///
    /// The text is the same on every backend and platform, so it suits `insta::assert_snapshot!`.
    /// A low spawn rate keeps it short enough to review. Where particles have [axes or light of their own](crate::Frame::extras),
    /// those follow the colour.
    ///
    /// ```
    /// # use ppart::{EmitterSettings, Profile};
    /// let profile: Profile = "y = life".parse()?;
    /// let mut emitter = profile.emitter(EmitterSettings::default().spawn_rate(2.0))?;
    /// emitter.seek(0.25)?;
    /// assert_eq!(emitter.snapshot(), "\
    /// time 0.250 s, 1 particle
    ///     id    life lifetime         x         y         z    width   height rotation frame color
    ///      0   0.250    1.127     0.000     0.250     0.000    7.545    7.545    0.000     0 #ffddccc6
    /// ");
    /// # Ok::<(), ppart::Error>(())
    /// ```
    pub fn snapshot(&self) -> String {
        fmt::from_fn(|out| self.write_snapshot(out)).to_string()
    }

    pub(crate) fn write_snapshot(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (count, hidden) = (self.instances().len(), self.stats().non_finite);
        write!(out, "time {:.3} s, {count} particle{}", self.time(), if count == 1 { "" } else { "s" })?;
        if hidden > 0 {
            write!(out, ", and {hidden} left out as not finite")?;
        }
        out.write_str(
            "\n    id    life lifetime         x         y         z    width   height rotation frame color",
        )?;
        // What a particle hands to `paint` is the compiler's choice, so it could change with a release.
        let [shown @ .., _paint] = self.look().extras.ranges();
        let (extras, stride) = (self.frame().channels.extras, self.look().extras.stride());
        let groups = ["axes", "emissive", "intensity", "frame_blend"]
            .into_iter()
            .zip(shown)
            .filter(|(_, range)| !range.is_empty());
        groups.clone().try_for_each(|(name, _)| write!(out, " | {name}"))?;
        writeln!(out)?;
        for (index, Particle { id, life, lifetime, instance, .. }) in self.particles().enumerate() {
            let ([x, y, z], frame, color) =
                (instance.position, instance.frame, u32::from_be_bytes(instance.color));
            let [life, lifetime, x, y, z, width, height, rotation] =
                [life, lifetime, x, y, z, instance.width, instance.height, instance.rotation]
                    .map(without_negative_zero);
            write!(
                out,
                "{id:6} {life:7.3} {lifetime:8.3} {x:9.3} {y:9.3} {z:9.3} {width:8.3} {height:8.3} {rotation:8.3} {frame:5} #{color:08x}"
            )?;
            for (_, range) in groups.clone() {
                out.write_str(" |")?;
                for &number in &extras[index * stride..][range] {
                    write!(out, " {:6.3}", without_negative_zero(number))?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl Player {
    /// The last frame as one [table](Emitter::snapshot) for each emitter, in the order they are drawn in.
    pub fn snapshot(&self) -> String {
        fmt::from_fn(|out| self.write_snapshot(out)).to_string()
    }

    pub(crate) fn write_snapshot(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (index, (name, emitter)) in self.effect.names().zip(self.emitters()).enumerate() {
            write!(out, "{}[{}] ", if index > 0 { "\n" } else { "" }, name.escape_debug())?;
            emitter.write_snapshot(out)?;
        }
        Ok(())
    }
}

/// `-0.000` would make a snapshot fail over a difference that it does not otherwise show.
fn without_negative_zero(value: f32) -> f32 {
    if f64::from(value).abs() < 0.0005 { 0.0 } else { value }
}
