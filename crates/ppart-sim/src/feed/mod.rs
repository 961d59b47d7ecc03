//! The one place where each input of a kernel gets its value.
//!
//! [`Inputs::frame`] answers for the emitter, [`births`] for each birth, and [`Feeder`] for live particles.

mod births;
mod frame;
mod particles;

pub(crate) use self::{
    births::{BirthContext, births},
    frame::{Inputs, Uniforms},
    particles::{Feeder, copy_column},
};
