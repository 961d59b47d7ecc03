//! Where a profile's code comes from for an emitter that needs other features than it was first built with.

#[cfg(feature = "compiler")]
use std::sync::Arc;

use ppart_asset::compiled::Blueprint;
#[cfg(feature = "compiler")]
use ppart_compiler::effect::ProfileText;
use ppart_ir::Features;

pub(crate) enum Recipe {
    /// Its text, and the images that were found for it.
    #[cfg(feature = "compiler")]
    Text(Arc<ProfileText>, crate::files::Images),
    /// What a compiled file has.
    Stored(Vec<Blueprint>),
}

impl Recipe {
    /// Fails with the reason.
    #[cfg_attr(not(feature = "compiler"), expect(unused_variables))]
    pub fn blueprint(&self, two_d: bool, features: Features) -> Result<Blueprint, String> {
        match self {
            Self::Stored(all) => all.iter().find(|blueprint| blueprint.facts.features == features).cloned().ok_or_else(|| {
                "its compiled file has no code for them; load the profile from its text, or give these settings in an effect".into()
            }),
            #[cfg(feature = "compiler")]
            Self::Text(text, images) => {
                use ppart_compiler::{Missing, Options};
                use ppart_syntax::{Diagnostics, Source};

                let image = |written: &str| {
                    images.get(written).cloned().ok_or_else(|| Missing {
                        message: "this image was not there at first".into(),
                        help: "load the profile again".into(),
                    })
                };
                let (source, mut diagnostics) = (Source::decode(&text.bytes), Diagnostics::default());
                let lowered = ppart_compiler::recompile(&source, Options { two_d, portable: false, features }, &image, &mut diagnostics);
                lowered.map(crate::compiler::blueprint).ok_or_else(|| crate::Report::new(&text.path, &source, diagnostics).to_string())
            }
        }
    }
}
