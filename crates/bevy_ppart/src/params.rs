//! The values that a game gives a file's `param`s.

use std::collections::BTreeMap;

use bevy::prelude::*;
use ppart::ParamValue;

use crate::player::Active;

/// Values for the file's `param`s, by name. The others have their defaults.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ParticleParams(BTreeMap<String, Vec<f32>>);

impl ParticleParams {
    /// Sets a param to an `f32`, a vector, an array or a [`Color`].
    pub fn set<Kind>(&mut self, name: &str, value: impl IntoParam<Kind>) {
        let value = value.into_param();
        match self.0.get_mut(name) {
            Some(parts) => value.parts().clone_into(parts),
            None => _ = self.0.insert(name.into(), value.parts().into()),
        }
    }

    /// Sets a param as [`set`](Self::set) does, for use in a bundle.
    #[must_use]
    pub fn with<Kind>(mut self, name: &str, value: impl IntoParam<Kind>) -> Self {
        self.set(name, value);
        self
    }

    /// The numbers of a param that has been set.
    pub fn get(&self, name: &str) -> Option<&[f32]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// Sets every param that can be set, and returns the first refusal.
    pub(crate) fn apply(&self, active: &mut Active) -> Result<(), String> {
        let Active { playing, version, foresight, given_params, .. } = active;
        let withdrawn = version
            .asset
            .params()
            .iter()
            .filter(|param| given_params.contains(&param.name) && self.get(&param.name).is_none());
        let mut outcome = Ok(());
        for (name, parts) in self.0.iter().chain(withdrawn.map(|param| (&param.name, &param.default))) {
            *foresight = default();
            let value = ParamValue::from_slice(parts)
                .ok_or_else(|| format!("the param `{name}` takes one to four numbers"));
            outcome =
                outcome.and(value.and_then(|value| {
                    playing.set_named_param(name, value).map_err(|error| error.to_string())
                }));
        }
        if !given_params.iter().eq(self.0.keys()) {
            *given_params = self.0.keys().cloned().collect();
        }
        outcome
    }
}

/// A value for a param: anything that converts to a [`ParamValue`], or a colour in any of Bevy's colour spaces.
///
/// A colour becomes red, green, blue and alpha in sRGB, as a file's own colours are. `Kind` only keeps the two groups of
/// implementations apart, and is always inferred.
pub trait IntoParam<Kind> {
    /// Converts it.
    fn into_param(self) -> ParamValue;
}

impl<T: Into<ParamValue>> IntoParam<ParamValue> for T {
    fn into_param(self) -> ParamValue {
        self.into()
    }
}

macro_rules! colors {
    ($($color:ty),+) => {$(
        impl IntoParam<Color> for $color {
            fn into_param(self) -> ParamValue {
                Color::from(self).to_srgba().to_f32_array().into()
            }
        }
    )+};
}

colors!(Color, Srgba, LinearRgba, Hsla, Hsva, Hwba, Laba, Lcha, Oklaba, Oklcha, Xyza);
