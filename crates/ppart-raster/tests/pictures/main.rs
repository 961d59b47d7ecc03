//! What the rasteriser draws, checked pixel by pixel.

mod animation;
mod bad_input;
mod framing;
mod layers;
mod sprites;
mod stage;
mod textures;
