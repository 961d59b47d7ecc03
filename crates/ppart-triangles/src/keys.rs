//! The draw keys that need a shader of their own.

use ppart_asset::Look;

/// The keys of these looks that plain triangles cannot carry in full, each named once.
///
/// `paint` is worked out at the corners of small triangles and not at each pixel, so fine detail blurs. `soft_depth` is left out.
pub fn unsupported_keys<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Vec<&'static str> {
    let (mut has_paint, mut has_soft_depth) = (false, false);
    for look in looks {
        has_paint |= look.paint.is_some();
        has_soft_depth |= look.soft_depth > 0.0;
    }
    [has_paint.then_some("paint"), has_soft_depth.then_some("soft_depth")].into_iter().flatten().collect()
}
