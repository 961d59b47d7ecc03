//! The text behind a compiled profile.

use crate::Profile;

impl Profile {
    /// The bytes of the text that it was compiled from, or `None` if it came from a `.ppartb`.
    ///
    /// For a profile that is written inside an effect, they are its entries as the lines of a `.ppart` file.
    ///
    /// ```
    /// let profile: ppart::Profile = "y = life".parse()?;
    /// assert_eq!(profile.source(), Some("y = life".as_bytes()));
    /// # Ok::<(), ppart::Error>(())
    /// ```
    pub fn source(&self) -> Option<&[u8]> {
        self.0.text.as_ref().map(|text| &text.bytes[..])
    }

    /// The `let`s and `param`s that [`source`](Self::source) uses from its effect or from imported files, as the lines of a `.ppart` file.
    pub fn prelude(&self) -> &str {
        &self.0.prelude
    }
}
