// The C API of ppart. cbindgen makes this file from the Rust source, so do not edit it.
//
// A call that fails returns false or NULL, and ppart_error() then says why. A null pointer is such a failure, unless a
// parameter says that it may be null. Strings are UTF-8 and end in a zero.
//
// Any number of threads may use one asset at once. A player, or a set of triangles, is for one thread at a time.

#ifndef PPART_H
#define PPART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A flag for loading: a `.ppart` profile is for a 2D emitter. An effect says this itself.
#define PPART_2D 1

// A flag for loading: the renderer blends in linear light. It uploads the images as sRGB textures, and vertices have linear colours.
#define PPART_LINEAR 2

// What can happen to a particle.
typedef enum PpartEventKind {
  // It expired, was killed or left the bounds.
  PPART_EVENT_KIND_DEATH,
  // It struck a collider.
  PPART_EVENT_KIND_COLLISION,
} PpartEventKind;

// How a pixel is combined with what is behind it. Colours are premultiplied, and these are the source's and the destination's factors.
typedef enum PpartBlend {
  // One, and one minus source alpha.
  PPART_BLEND_ALPHA,
  // One, and one.
  PPART_BLEND_ADD,
  // One, and one minus source colour.
  PPART_BLEND_SCREEN,
  // Destination colour, and one minus source alpha.
  PPART_BLEND_MULTIPLY,
  // No blending. Discard a pixel whose alpha is under a half, and divide any other by its alpha.
  PPART_BLEND_OPAQUE,
} PpartBlend;

// A compiled profile or effect, with its images.
typedef struct PpartAsset PpartAsset;

// One playing copy of an asset.
typedef struct PpartPlayer PpartPlayer;

// The triangles of one picture. Keep it from frame to frame: once its buffers have grown, it allocates nothing.
typedef struct PpartTriangles PpartTriangles;

// Gives ppart a file that another one names. It sets `*bytes` and `*length` and returns true, or returns false if there is no such file.
//
// `path` is the written one, joined to the folder of the file that has it, with `/` between its parts. ppart copies the bytes before it
// calls again or returns. One file may be asked for more than once. The callback must not throw or jump out.
typedef bool (*PpartReadFile)(void *user, const char *path, const uint8_t **bytes, size_t *length);

// The pixels of a texture, and how to sample them.
typedef struct PpartImage {
  // The key to keep the game's texture under. The same pixels and sampling have the same id. A double holds it exactly.
  uint64_t id;
  // A byte each of red, green, blue and alpha, premultiplied, in rows from the top.
  const uint8_t *pixels;
  // In pixels.
  uint32_t width;
  // In pixels.
  uint32_t height;
  // Whether to take the nearest pixel. Otherwise the filter is linear, and is best with mipmaps.
  bool is_nearest;
  // Whether a `uv` outside 0 to 1 wraps round. Otherwise the sampler clamps.
  bool repeats;
} PpartImage;

// A place in the world.
typedef struct PpartTransform {
  // Where it is.
  float position[3];
  // A quaternion's x, y, z and w. Unturned is (0, 0, 0, 1).
  float rotation[4];
  // Unscaled is (1, 1, 1). A negative part mirrors its axis.
  float scale[3];
} PpartTransform;

// Something that happened to a particle.
typedef struct PpartEvent {
  // The name of its emitter's block.
  const char *emitter;
  // The particle's id within that emitter.
  uint64_t id;
  // Seconds since the player started.
  double time;
  // What it was.
  enum PpartEventKind kind;
  // In world space.
  float position[3];
  // In world space. For a collision, it is the one after the bounce.
  float velocity[3];
  // The unit normal of the surface that it struck. For a death, it is zero.
  float normal[3];
} PpartEvent;

// One particle, in 32 bytes.
typedef struct PpartInstance {
  // In world space. In 2D, y points up and z is 0.
  float position[3];
  // If it is negative, the sprite is flipped.
  float width;
  // If it is negative, the sprite is flipped.
  float height;
  // In radians, counter-clockwise.
  float rotation;
  // sRGB red, green, blue and alpha, not premultiplied.
  uint8_t color[4];
  // The sprite's cell in its sheet.
  uint32_t frame;
} PpartInstance;

// One emitter's particles, for a game that draws them with a material of its own.
typedef struct PpartFrame {
  // The name of its block in the effect. It is "" for a profile.
  const char *emitter;
  // In the order to draw them in.
  const struct PpartInstance *instances;
  // How many there are.
  size_t count;
  // Its `blend` key.
  enum PpartBlend blend;
  // Whether its sprites lie in the XY plane.
  bool is_2d;
  // Whether widths and heights are in the world's units. Otherwise they are in pixels.
  bool has_world_sizes;
  // Whether to flip each sprite left to right.
  bool is_mirrored;
} PpartFrame;

// The light on particles that have `lit = true`, as meshes do. Colours are in linear light.
typedef struct PpartLight {
  // What reaches every surface.
  float ambient[3];
  // The direction towards the sun.
  float sun_direction[3];
  // How bright the sun makes a white surface that faces it.
  float sun_color[3];
} PpartLight;

// Where particles are seen from. Triangles are in world space, so the game still draws them with its own matrices.
typedef struct PpartCamera {
  // From the world to the camera's space, where +X is right and +Y is up. It is column by column, so the translation is at 12, 13 and 14.
  float view[16];
  // From there to clip space, column by column. It may have either handedness and any range of depth.
  float projection[16];
  // The height of the picture, in pixels.
  float height;
  // How many of those make one pixel of a 3D particle's size: 1, or the window's scale factor.
  float pixel_scale;
} PpartCamera;

// One corner of some triangles, in 36 bytes.
typedef struct PpartVertex {
  // In world space.
  float position[3];
  // In the batch's image, from (0, 0) at its top left to (1, 1) at its bottom right.
  float uv[2];
  // Red, green, blue and alpha, premultiplied. A glowing particle's first three may be above 1.
  float color[4];
} PpartVertex;

// Triangles for one draw call. Draw both of their sides, and colour each pixel with the image times the vertices' colour.
typedef struct PpartBatch {
  // The corners.
  const struct PpartVertex *vertices;
  // At most 65535.
  size_t vertex_count;
  // Three for each triangle, counted from this batch's first vertex.
  const uint16_t *indices;
  // At most 196608.
  size_t index_count;
  // The texture.
  struct PpartImage image;
  // How to blend.
  enum PpartBlend blend;
  // Whether it should write to the depth buffer. Every batch should be tested against that buffer.
  bool writes_depth;
} PpartBatch;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads a `.ppart`, `.peffect` or `.ppartb` file from the disk, with all that it names. `flags` is usually 0.
struct PpartAsset *ppart_asset_load(const char *path, uint32_t flags);

// Loads a file from its bytes, and never touches the disk. The extension of `name` says what kind it is.
//
// Every file that it names is fetched by calling `read` with `user`. Both may be null for a file that names none.
struct PpartAsset *ppart_asset_load_bytes(const char *name,
                                          const uint8_t *bytes,
                                          size_t length,
                                          PpartReadFile read,
                                          void *user,
                                          uint32_t flags);

// Lists every image that the asset's batches can have, so that a game can upload them while it loads. The list lasts as long as the asset.
bool ppart_asset_images(const struct PpartAsset *asset,
                        const struct PpartImage **images,
                        size_t *count);

// Names the asset's keys that triangles cannot carry in full, as "paint, soft_depth", or "" if there are none. The text lasts as long as the asset.
bool ppart_asset_unsupported_keys(const struct PpartAsset *asset,
                                  const char **keys);

// Frees an asset, which may be null. Its players go on playing.
void ppart_asset_free(struct PpartAsset *asset);

// Why the last call that failed on this thread did so. It is never null, and lasts until the next failure on this thread.
//
// For a broken file it is the compiler's whole report, over several lines.
const char *ppart_error(void);

// Makes a player at the origin and at time 0. Players with different seeds have different random values, and 0 gives the file's own.
struct PpartPlayer *ppart_player_new(const struct PpartAsset *asset,
                                     uint32_t seed);

// Moves time on by some seconds, and computes the particles. Every other change to a player shows after the next such call.
bool ppart_player_advance(struct PpartPlayer *player,
                          double seconds);

// Moves a player during its next step, and spreads that step's births along the way. With `teleport` it jumps there at once, which is
// how to put a new player in its place.
bool ppart_player_move(struct PpartPlayer *player,
                       const struct PpartTransform *transform,
                       bool teleport);

// Sets one of the file's `param`s to `count` numbers: one, or the parts of a vector or a colour.
bool ppart_player_set_param(struct PpartPlayer *player, const char *name, const float *values, size_t count);

// Sets the direction that the camera looks in. Only emitters that have a `sort` need it.
bool ppart_player_set_view(struct PpartPlayer *player, float x, float y, float z);

// Plays another asset from the time that this one has reached, such as the same file after an edit. Live particles are kept.
bool ppart_player_set_asset(struct PpartPlayer *player,
                            const struct PpartAsset *asset);

// Ends every birth, and lets the particles die out.
bool ppart_player_stop(struct PpartPlayer *player);

// Removes every particle and goes back to time 0.
bool ppart_player_restart(struct PpartPlayer *player);

// Sets `*finished` to whether the last particle has died and no more are due.
bool ppart_player_is_finished(const struct PpartPlayer *player, bool *finished);

// Lists the last step's deaths and collisions, from the blocks that have `events = true`.
//
// The list lasts until the player is next changed or freed.
bool ppart_player_events(struct PpartPlayer *player, const struct PpartEvent **events, size_t *count);

// Lists each emitter's instances, in the order to draw them in.
//
// The list and the instances last until the player is next changed or freed.
bool ppart_player_frames(struct PpartPlayer *player, const struct PpartFrame **frames, size_t *count);

// Frees a player, which may be null.
void ppart_player_free(struct PpartPlayer *player);

// Makes an empty set of triangles.
struct PpartTriangles *ppart_triangles_new(void);

// Sets the light on whatever is added from now on. Until then it is that of `ppartc render`.
bool ppart_triangles_set_light(struct PpartTriangles *triangles, const struct PpartLight *light);

// Removes every triangle, and keeps the memory. Call it at the start of each frame.
bool ppart_triangles_clear(struct PpartTriangles *triangles);

// Adds a player's triangles, over those added before.
bool ppart_triangles_add(struct PpartTriangles *triangles,
                         const struct PpartPlayer *player,
                         const struct PpartCamera *camera);

// Lists the draw calls, in order.
//
// The list and all that it points at last until the triangles are next cleared, added to or freed, even if the players are freed first.
bool ppart_triangles_batches(struct PpartTriangles *triangles,
                             const struct PpartBatch **batches,
                             size_t *count);

// Frees a set of triangles, which may be null.
void ppart_triangles_free(struct PpartTriangles *triangles);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PPART_H */
