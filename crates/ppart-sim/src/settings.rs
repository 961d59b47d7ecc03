//! Checks what a game gives an emitter.

use ppart_asset::{Bounds, Burst, EmitterSettings, Param, ParamValue};

use crate::error::{EmitterError, finite, non_negative};

/// The latest that anything can be scheduled for, in seconds.
const MAX_SECONDS: f64 = 1e10;

pub(crate) fn check(settings: &EmitterSettings) -> Result<(), EmitterError> {
    let require = |holds: bool, reason| if holds { Ok(()) } else { Err(EmitterError::BadSetting { reason }) };
    non_negative("fixed_dt", settings.fixed_dt.unwrap_or(0.0).into())?;
    require(non_negative("start", settings.start)? <= MAX_SECONDS, "start must be at most 1e10 seconds")?;
    non_negative("end", settings.end.unwrap_or(0.0))?;
    let duration = non_negative("duration", settings.duration.unwrap_or(1.0))?;
    require(duration >= Burst::MIN_INTERVAL, "duration must be at least 0.001 seconds")?;
    require(settings.bursts.len() <= EmitterSettings::MAX_BURSTS, "an emitter takes at most 256 bursts")?;
    for burst in &settings.bursts {
        non_negative("a burst's `at`", burst.at)?;
        let every = non_negative("a burst's `every`", burst.every)?;
        require(
            burst.repeat == 0 || every >= Burst::MIN_INTERVAL,
            "a burst that repeats needs an `every` of at least 0.001 seconds",
        )?;
    }
    non_negative("spawn_per_distance", settings.spawn_per_distance.into())?;
    finite("gravity", &settings.gravity.to_array())?;
    finite("inherit_velocity", &[settings.inherit_velocity])?;
    finite("bounds_margin", &settings.bounds_margin.to_array())?;
    finite("tint", &settings.tint)?;
    settings.bounds.iter().try_for_each(check_bounds)?;
    check_params(0, &settings.params)
}

pub(crate) fn check_bounds(bounds: &Bounds) -> Result<(), EmitterError> {
    match bounds.min.cmple(bounds.max).all() {
        true => Ok(()),
        false => Err(EmitterError::BadSetting {
            reason: "each part of the bounds' `min` must be a number that is not above `max`",
        }),
    }
}

/// Checks params that will be stored from index `first` on.
pub(crate) fn check_params(first: usize, params: &[f32]) -> Result<(), EmitterError> {
    if first.saturating_add(params.len()) > EmitterSettings::MAX_PARAMS {
        return Err(EmitterError::TooManyParams);
    }
    match params.iter().position(|value| !value.is_finite()) {
        Some(bad) => Err(EmitterError::ParamNotFinite { index: first + bad, value: params[bad] }),
        None => Ok(()),
    }
}

/// Writes the slots of the `declared` param that has this name. `params` has every declared slot.
pub(crate) fn assign_param(
    declared: &[Param],
    params: &mut [f32],
    name: &str,
    value: ParamValue,
) -> Result<(), EmitterError> {
    let Some(param) = declared.iter().find(|param| param.name == name) else {
        let known = declared.iter().map(|param| param.name.clone()).collect();
        return Err(EmitterError::UnknownParam { name: name.into(), known });
    };
    check_params(param.slot, value.parts())?;
    let Some(parts) = param.fit(value.parts(), |number| number) else {
        return Err(EmitterError::WrongParamSize {
            name: name.into(),
            wanted: param.default.len(),
            given: value.parts().len(),
        });
    };
    params[param.slot..].iter_mut().zip(parts).for_each(|(slot, part)| *slot = part);
    Ok(())
}
