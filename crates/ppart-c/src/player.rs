//! Playing an asset.

use std::{
    ffi::{CStr, CString, c_char},
    sync::Arc,
};

use ppart::{
    Emitter, ParamValue, Playing, Transform,
    glam::{Quat, Vec3},
};

use crate::{
    PpartAsset, PpartEvent, PpartFrame,
    asset::Loaded,
    boundary::{Outcome, array, call, create, exclusive, free, lend, put, shared, text},
};

/// One playing copy of an asset.
pub struct PpartPlayer {
    pub(crate) playing: Playing,
    pub(crate) loaded: Arc<Loaded>,
    /// What was last lent to C.
    frames: Vec<PpartFrame>,
    events: Vec<PpartEvent>,
}

/// The header promises that threads may share an asset and hand players to one another.
const _: () = {
    const fn may_cross_threads<T: Send + Sync>() {}
    may_cross_threads::<(Loaded, Playing)>();
};

/// A place in the world.
#[repr(C)]
pub struct PpartTransform {
    /// Where it is.
    pub position: [f32; 3],
    /// A quaternion's x, y, z and w. Unturned is (0, 0, 0, 1).
    pub rotation: [f32; 4],
    /// Unscaled is (1, 1, 1). A negative part mirrors its axis.
    pub scale: [f32; 3],
}

impl From<&PpartTransform> for Transform {
    fn from(transform: &PpartTransform) -> Self {
        Self::new(transform.position.into(), Quat::from_array(transform.rotation))
            .with_scale(transform.scale.into())
    }
}

fn named_emitters<'a>(
    playing: &'a Playing,
    loaded: &'a Loaded,
) -> impl Iterator<Item = (&'a CStr, &'a Emitter)> {
    loaded.names.iter().map(CString::as_c_str).zip(playing.emitters().map(|(_, emitter)| emitter))
}

impl PpartPlayer {
    fn frames(&mut self) -> &[PpartFrame] {
        let emitters = named_emitters(&self.playing, &self.loaded);
        self.frames.clear();
        self.frames.extend(emitters.map(|(name, emitter)| PpartFrame::new(name, emitter.frame())));
        &self.frames
    }

    fn events(&mut self) -> &[PpartEvent] {
        self.events.clear();
        for (name, emitter) in named_emitters(&self.playing, &self.loaded) {
            self.events.extend(emitter.events().iter().map(|event| PpartEvent::new(name, event)));
        }
        &self.events
    }
}

/// Runs the body of a C function on a player that is live or null.
unsafe fn with_player(
    function: &str,
    player: *mut PpartPlayer,
    body: impl FnOnce(&mut PpartPlayer) -> Outcome,
) -> bool {
    // SAFETY: the caller promises that, and a player is for one thread at a time.
    call(function, || body(unsafe { exclusive("player", player) }?))
}

/// Makes a player at the origin and at time 0. Players with different seeds have different random values, and 0 gives the file's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_new(asset: *const PpartAsset, seed: u32) -> *mut PpartPlayer {
    create("ppart_player_new", || {
        // SAFETY: the caller passes a live asset or null.
        let loaded = unsafe { shared("asset", asset) }?.loaded.clone();
        let mut playing = loaded.asset.play()?;
        match &mut playing {
            Playing::Profile(emitter) => emitter.set_seed(emitter.settings().seed.wrapping_add(seed)),
            Playing::Effect(player) => player.set_seed(seed),
        }
        Ok(PpartPlayer { playing, loaded, frames: Vec::new(), events: Vec::new() })
    })
}

/// Moves time on by some seconds, and computes the particles. Every other change to a player shows after the next such call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_advance(player: *mut PpartPlayer, seconds: f64) -> bool {
    // SAFETY: the caller passes a live player or null.
    unsafe { with_player("ppart_player_advance", player, |player| Ok(player.playing.advance(seconds)?)) }
}

/// Moves a player during its next step, and spreads that step's births along the way. With `teleport` it jumps there at once, which is
/// how to put a new player in its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_move(
    player: *mut PpartPlayer,
    transform: *const PpartTransform,
    teleport: bool,
) -> bool {
    // SAFETY: the caller passes a live player and a transform, or null.
    unsafe {
        with_player("ppart_player_move", player, |player| {
            let transform = shared("transform", transform)?;
            Ok(if teleport { player.playing.teleport(transform) } else { player.playing.move_to(transform) }?)
        })
    }
}

/// Sets one of the file's `param`s to `count` numbers: one, or the parts of a vector or a colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_set_param(
    player: *mut PpartPlayer,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> bool {
    // SAFETY: the caller passes a live player, a string and `count` numbers, or null.
    unsafe {
        with_player("ppart_player_set_param", player, |player| {
            let wrong_count = || format!("`count` is {count}, and a param has from 1 to 4 numbers");
            let values = if count <= 4 { array("values", values, count)? } else { &[] };
            let value = ParamValue::from_slice(values).ok_or_else(wrong_count)?;
            Ok(player.playing.set_named_param(text("name", name)?, value)?)
        })
    }
}

/// Sets the direction that the camera looks in. Only emitters that have a `sort` need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_set_view(player: *mut PpartPlayer, x: f32, y: f32, z: f32) -> bool {
    // SAFETY: the caller passes a live player or null.
    unsafe {
        with_player("ppart_player_set_view", player, |player| {
            Ok(player.playing.set_view(Vec3::new(x, y, z))?)
        })
    }
}

/// Plays another asset from the time that this one has reached, such as the same file after an edit. Live particles are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_set_asset(player: *mut PpartPlayer, asset: *const PpartAsset) -> bool {
    // SAFETY: the caller passes a live player and a live asset, or null.
    unsafe {
        with_player("ppart_player_set_asset", player, |player| {
            let loaded = &shared("asset", asset)?.loaded;
            player.playing.set_asset(&loaded.asset)?;
            player.loaded = loaded.clone();
            Ok(())
        })
    }
}

/// Ends every birth, and lets the particles die out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_stop(player: *mut PpartPlayer) -> bool {
    // SAFETY: the caller passes a live player or null.
    call("ppart_player_stop", || unsafe { exclusive("player", player) }.map(|player| player.playing.stop()))
}

/// Removes every particle and goes back to time 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_restart(player: *mut PpartPlayer) -> bool {
    call("ppart_player_restart", || {
        // SAFETY: the caller passes a live player or null.
        unsafe { exclusive("player", player) }.map(|player| player.playing.restart())
    })
}

/// Sets `*finished` to whether the last particle has died and no more are due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_is_finished(player: *const PpartPlayer, finished: *mut bool) -> bool {
    // SAFETY: the caller passes a live player and a place to write to, or null.
    call("ppart_player_is_finished", || unsafe {
        put("finished", finished, shared("player", player)?.playing.is_finished())
    })
}

/// Lists the last step's deaths and collisions, from the blocks that have `events = true`.
///
/// The list lasts until the player is next changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_events(
    player: *mut PpartPlayer,
    events: *mut *const PpartEvent,
    count: *mut usize,
) -> bool {
    // SAFETY: the caller passes a live player and two places to write to, or null.
    call("ppart_player_events", || unsafe {
        lend("events", events, count, || Ok(exclusive("player", player)?.events()))
    })
}

/// Lists each emitter's instances, in the order to draw them in.
///
/// The list and the instances last until the player is next changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_frames(
    player: *mut PpartPlayer,
    frames: *mut *const PpartFrame,
    count: *mut usize,
) -> bool {
    // SAFETY: the caller passes a live player and two places to write to, or null.
    call("ppart_player_frames", || unsafe {
        lend("frames", frames, count, || Ok(exclusive("player", player)?.frames()))
    })
}

/// Frees a player, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_player_free(player: *mut PpartPlayer) {
    // SAFETY: the caller gives up a live player, or passes null.
    unsafe { free("ppart_player_free", player) }
}
