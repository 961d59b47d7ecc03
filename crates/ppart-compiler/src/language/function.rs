//! The functions. `library` has their formulas.

/// What kind of arguments a function takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Numbers or vectors, with a result for each part.
    Partwise,
    /// Single numbers.
    Scalars,
    /// Vectors of one size, taken whole.
    Vectors,
    /// First a point or a direction.
    Spatial,
    /// A vector, perhaps an axis, and an angle.
    Turn,
    /// A place, and then pairs.
    Curve,
    /// Any value that does not change with age.
    Freeze,
    /// A path in quotes, and a place.
    Image,
}

use Form::{Curve, Freeze, Partwise, Scalars, Spatial, Vectors};

table! {
    /// A function. In its list of parameters, `[a]` may be left out and `…` stands for any more.
    Function { arguments: (Form, &'static str) }
    /// The sine.
    Sin "sin" (Partwise, "radians");
    /// The cosine.
    Cos "cos" (Partwise, "radians");
    /// `sin` divided by `cos`.
    Tan "tan" (Partwise, "radians");
    /// `a` without its sign.
    Abs "abs" (Partwise, "a");
    /// The square root, or 0 below zero.
    Sqrt "sqrt" (Partwise, "a");
    /// The smaller. When one is NaN, the other.
    Min "min" (Partwise, "a, b");
    /// The larger. When one is NaN, the other.
    Max "max" (Partwise, "a, b");
    /// `a` held between the two limits, in whichever order they come.
    Clamp "clamp" (Partwise, "a, low, high");
    /// A pseudo-random number from 0 up to 1, always the same for the same `a`.
    Hash "hash" (Partwise, "a");
    /// Rounds down.
    Floor "floor" (Partwise, "a");
    /// Rounds up.
    Ceil "ceil" (Partwise, "a");
    /// Rounds to the nearest whole number, and a half away from zero.
    Round "round" (Partwise, "a");
    /// `a - floor(a)`.
    Fract "fract" (Partwise, "a");
    /// -1, 0 or 1.
    Sign "sign" (Partwise, "a");
    /// e to the power `a`.
    Exp "exp" (Partwise, "a");
    /// The natural logarithm.
    Log "log" (Partwise, "a");
    /// The angle whose sine is `a`, which is held to -1..1.
    Asin "asin" (Partwise, "a");
    /// The angle whose cosine is `a`, which is held to -1..1.
    Acos "acos" (Partwise, "a");
    /// The angle of the point `(x, y)`, from -pi to pi.
    Atan2 "atan2" (Partwise, "y, x");
    /// Degrees as radians.
    Deg "deg" (Partwise, "degrees");
    /// `from` at a weight of 0 and `to` at 1.
    Mix "mix" (Partwise, "from, to, weight");
    /// 0 below `edge`, and 1 from there on.
    Step "step" (Partwise, "edge, a");
    /// Rises smoothly from 0 at `low` to 1 at `high`.
    Smoothstep "smoothstep" (Partwise, "low, high, a");
    /// Starts slowly. Like each easing, it goes from 0 to 1 as `u` does, and holds outside that.
    EaseIn "ease_in" (Partwise, "u");
    /// Ends slowly.
    EaseOut "ease_out" (Partwise, "u");
    /// Starts and ends slowly.
    EaseInOut "ease_in_out" (Partwise, "u");
    /// Starts more slowly than `ease_in`.
    EaseInCubic "ease_in_cubic" (Partwise, "u");
    /// Ends more slowly than `ease_out`.
    EaseOutCubic "ease_out_cubic" (Partwise, "u");
    /// Overshoots by a tenth, and comes back.
    EaseOutBack "ease_out_back" (Partwise, "u");
    /// Swings about the end like a spring.
    EaseOutElastic "ease_out_elastic" (Partwise, "u");
    /// Bounces against the end like a ball.
    EaseOutBounce "ease_out_bounce" (Partwise, "u");
    /// A cubic from `a` at a `u` of 0 to `d` at 1, which sets out towards `b` and arrives from `c`. It holds outside that.
    Bezier "bezier" (Partwise, "u, a, b, c, d");
    /// `v` turned about an axis, anticlockwise as seen from its tip. Without one, it turns in the flat plane as `arc` counts: from +x towards +y in 2D or with two parts, and towards +z in 3D.
    Rotate "rotate" (Form::Turn, "v, [axis], radians");
    /// A vector's length.
    Length "length" (Vectors, "v");
    /// The same direction with a length of 1. Zero stays zero.
    Normalize "normalize" (Vectors, "v");
    /// The dot product.
    Dot "dot" (Vectors, "u, v");
    /// The cross product, which has three parts.
    Cross "cross" (Spatial, "u, v");
    /// Smooth noise in -1..1, with about one bump to a unit. `p` has one to three parts.
    Noise "noise" (Spatial, "p");
    /// A swirling vector that neither gathers nor scatters. `p` has two or three parts.
    Curl "curl" (Spatial, "p");
    /// Straight lines through the points, held at both ends. A `y` may be a vector.
    Curve "curve" (Curve, "u, (x, y), …");
    /// A `curve` of colours.
    Gradient "gradient" (Curve, "u, (x, colour), …");
    /// A smooth `curve`. It passes through each point, never overshoots one, and is level at both ends.
    Spline "spline" (Curve, "u, (x, y), …");
    /// A colour from parts in 0..255, with alpha in 0..1.
    Rgb "rgb" (Scalars, "r, g, b, [a]");
    /// A colour from a hue in degrees, with the rest in 0..1.
    Hsv "hsv" (Scalars, "degrees, s, v, [a]");
    /// The colour of a PNG or a JPEG, from `(0, 0)` at its bottom left to `(1, 1)`. It repeats. The path goes in quotes.
    Image "image" (Form::Image, "path, place");
    /// `v` as it was when the particle was born.
    AtBirth "at_birth" (Freeze, "v");
    /// `v` as it was at the particle's first birth, however often it has been recycled since.
    Keep "keep" (Freeze, "v");
    /// A value between the two, drawn once for each particle and each part.
    Random "random" (Partwise, "low, high");
    /// One of the values, whole, drawn once for each particle.
    Pick "pick" (Vectors, "a, …");
    /// A point in a rectangle. Like each flat shape, it lies in XY in 2D and in XZ in 3D.
    Rect "rect" (Scalars, "half_w, half_h");
    /// A point in a flat ellipse.
    Ellipse "ellipse" (Scalars, "rx, ry");
    /// A point in a flat disk.
    Disk "disk" (Scalars, "r");
    /// A point in a flat ring whose hole is `inner01` of its radius.
    Ring "ring" (Scalars, "r, inner01");
    /// A point in a flat ellipse, likelier near the middle. `sd01` is the standard deviation as a part of the radius.
    Gaussian "gaussian" (Scalars, "rx, ry, sd01");
    /// A point between two others.
    Line "line" (Vectors, "from, to");
    /// A point in a box.
    Box "box" (Scalars, "half_x, half_y, half_z");
    /// A point in a ball.
    Sphere "sphere" (Scalars, "r");
    /// A point on a ball's surface.
    Shell "shell" (Scalars, "r");
    /// A unit direction within `half_angle` of `axis`.
    Cone "cone" (Spatial, "axis, half_angle");
    /// A flat unit direction between two angles, counted from +x towards +y in 2D and +z in 3D.
    Arc "arc" (Scalars, "from, to");
}

impl Function {
    /// What kind of arguments it takes.
    pub fn form(self) -> Form {
        self.arguments().0
    }

    /// How a call looks.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.arguments().1)
    }

    /// The fewest arguments that it takes, and the most if there is a limit.
    pub fn counts(self) -> (usize, Option<usize>) {
        let (form, list) = self.arguments();
        let listed = if form == Curve { 3 } else { list.split(',').count() };
        match list.chars().next_back() {
            Some('…') => (listed - 1, None),
            _ if list.contains('[') => (listed - 1, Some(listed)),
            _ => (listed, Some(listed)),
        }
    }

    /// Whether it takes this many arguments.
    pub fn takes(self, count: usize) -> bool {
        let (least, most) = self.counts();
        count >= least && most.is_none_or(|most| count <= most)
    }

    /// Whether it draws a random value. The table lists those last.
    pub fn is_random(self) -> bool {
        self as usize >= Self::Random as usize
    }

    /// Whether Perro has it. The table lists those first.
    pub fn is_portable(self) -> bool {
        self as usize <= Self::Hash as usize
    }
}
