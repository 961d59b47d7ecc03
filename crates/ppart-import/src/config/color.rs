//! Colours.

use super::Channel;
use crate::{
    json::{Fields, Node},
    remark::Result,
};

/// What `"color": "element"` stands for. The last is for an ability with no element.
pub(crate) const ELEMENTS: [(&str, [u8; 3]); 5] = [
    ("venus", [0xf8, 0xf8, 0x48]),
    ("mercury", [0x80, 0xf8, 0xf8]),
    ("mars", [0xf8, 0x70, 0x38]),
    ("jupiter", [0xf7, 0xad, 0xf7]),
    ("no_element", [0xc6, 0xc6, 0xc6]),
];

#[derive(Clone, Debug)]
pub(crate) enum Paint {
    /// Black for a pixel, and no tint for a sprite.
    Unpainted,
    Fixed([u8; 3]),
    Element,
    Channels(Box<[Channel; 3]>),
    Hue(Channel),
}

impl Paint {
    pub(super) fn among(fields: &mut Fields<'_>) -> Result<Self> {
        const CHANNELS: [&str; 3] = ["red", "green", "blue"];
        if let Some(hue) = fields.optional("hsv", Channel::read)? {
            fields.pass_over(&["color", "red", "green", "blue"], "`hsv` takes its place");
            return Ok(Self::Hue(hue));
        } else if let Some(paint) = fields.optional("color", Self::named)? {
            fields.pass_over(&CHANNELS, "`color` takes its place");
            return Ok(paint);
        }
        let [red, green, blue] = CHANNELS.map(|key| fields.optional(key, Channel::read));
        Ok(match [red?, green?, blue?] {
            [None, None, None] => Self::Unpainted,
            channels => Self::Channels(Box::new(channels.map(Option::unwrap_or_default))),
        })
    }

    fn named(node: &Node<'_>) -> Result<Self> {
        match node.text()?.as_str() {
            "element" => Ok(Self::Element),
            text => hex(text)
                .map(Self::Fixed)
                .ok_or_else(|| node.expected("\"element\" or a colour like \"#f87038\"")),
        }
    }
}

fn hex(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').or_else(|| text.strip_prefix("0x")).unwrap_or(text);
    let digits: Vec<u8> =
        digits.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits.len() {
        3 => Some([0, 1, 2].map(|part| digits[part] * 17)),
        6 => Some([0, 2, 4].map(|part| digits[part] * 16 + digits[part + 1])),
        _ => None,
    }
}

/// A colour with its alpha, as `rgba(…)`, `rgb(…)` or hex. Any other of a browser's forms is white, with a warning.
pub(super) fn read_css(node: &Node<'_>) -> Result<([u8; 3], f64)> {
    let text = node.text()?.trim().to_ascii_lowercase();
    Ok(hex(&text).map(|color| (color, 1.0)).or_else(|| rgba(&text)).unwrap_or_else(|| {
        node.warn("only `rgba(r, g, b, a)`, `rgb(r, g, b)` and hex colours are read, so this is white");
        ([255; 3], 1.0)
    }))
}

fn rgba(text: &str) -> Option<([u8; 3], f64)> {
    let inside = text.strip_prefix("rgba(").or_else(|| text.strip_prefix("rgb("))?.strip_suffix(')')?;
    let number = |part: &str| part.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let parts: Vec<f64> = inside.split(',').map(number).collect::<Option<_>>()?;
    let (color, alpha) = parts.split_first_chunk::<3>().filter(|(_, rest)| rest.len() < 2)?;
    Some((color.map(|part| part.round() as u8), alpha.first().map_or(1.0, |alpha| alpha.clamp(0.0, 1.0))))
}
