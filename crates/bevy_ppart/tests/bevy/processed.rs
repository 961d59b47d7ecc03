//! `AssetMode::Processed`, where a processor may store an image in another format under the same name.

use std::{fs, io};

use bevy::{
    asset::{
        AssetLoader, AsyncWriteExt, LoadContext, RenderAssetUsages,
        io::{Reader, Writer},
        processor::{Process, ProcessContext, ProcessError},
    },
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_ppart::Particles3d;

use crate::{Game, LEAF, effect};

/// Stores an image that is 64 pixels wide as its bare pixels, and loads it from those.
#[derive(TypePath)]
struct BarePixels;

impl Process for BarePixels {
    type Settings = ();
    type OutputLoader = Self;

    async fn process(
        &self,
        context: &mut ProcessContext<'_>,
        (): &(),
        writer: &mut Writer,
    ) -> Result<(), ProcessError> {
        let mut png = Vec::new();
        context.asset_reader().read_to_end(&mut png).await.unwrap();
        writer.write_all(&image::load_from_memory(&png).unwrap().into_rgba8()).await.unwrap();
        Ok(())
    }
}

impl AssetLoader for BarePixels {
    type Asset = Image;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> io::Result<Image> {
        let mut pixels = Vec::new();
        reader.read_to_end(&mut pixels).await?;
        let size = Extent3d { width: 64, height: pixels.len() as u32 / 4 / 64, ..default() };
        Ok(Image::new(
            size,
            TextureDimension::D2,
            pixels,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::all(),
        ))
    }
}

#[test]
fn a_converted_texture_is_found_while_developing_and_in_the_shipped_game() {
    let output = tempfile::tempdir().unwrap();
    let processed = |assets, runs_processor| AssetPlugin {
        mode: AssetMode::Processed,
        processed_file_path: output.path().join("assets").to_str().unwrap().into(),
        use_asset_processor_override: Some(runs_processor),
        ..assets
    };
    let text = effect(3, "profile = { texture = \"leaf.png\" }");
    let developing = Game::with(&[("a.peffect", &text)], |app, assets| {
        fs::write(format!("{}/leaf.png", assets.file_path), LEAF).unwrap();
        app.add_plugins((MinimalPlugins, TransformPlugin, processed(assets, true)))
            .init_asset::<Image>()
            .register_asset_loader(BarePixels)
            .register_asset_processor(BarePixels)
            .set_default_asset_processor::<BarePixels>("png");
        let processor = app.world().resource::<bevy::asset::processor::AssetProcessor>();
        let log = bevy::asset::processor::FileTransactionLogFactory { file_path: output.path().join("log") };
        processor.data().set_log_factory(Box::new(log)).unwrap();
    });
    let plays = |mut game: Game| {
        let entity = game.spawn(Particles3d(game.load("a.peffect")));
        game.until(|game| game.player(entity).is_playing() || game.player(entity).is_finished());
        assert_eq!(game.player(entity).error(), None);
    };
    plays(developing);
    assert!(image::guess_format(&fs::read(output.path().join("assets/leaf.png")).unwrap()).is_err());
    plays(Game::with(&[], |app, assets| {
        app.add_plugins((MinimalPlugins, TransformPlugin, processed(assets, false)))
            .init_asset::<Image>()
            .register_asset_loader(BarePixels);
    }));
}
