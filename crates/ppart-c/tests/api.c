// Uses every function from C, rightly and wrongly. `check` runs it under valgrind, with the gallery's effects as its arguments.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ppart.h"

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "api.c:%d: expected %s\nthe last error was: %s\n", line, what, ppart_error());
        exit(1);
    }
}

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define EXPECT_ERROR(call, words) expect(!(call) && strstr(ppart_error(), words), #call " to say " words, __LINE__)

static const PpartCamera CAMERA = {
    .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -10, 1},
    .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2f, 0},
    .height = 200,
    .pixel_scale = 1,
};

static const PpartTransform ORIGIN = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

// One particle that falls at 2 units a second from a height of 1, bounces, and dies after a second.
static const char DROP[] = "param lift = (0, 0, 0)\n[Drop]\n[ParticleEmitter3D]\nspawn_rate = 0\nlooping = false\n"
                           "burst = { count = 1 }\nevents = true\ncollide = plane((0, 1, 0), 0)\n"
                           "profile = \"sub/../drop.ppart\"\nparams = { lift = lift }\n[/ParticleEmitter3D]\n[/Drop]\n";

static const char DROP_PROFILE[] = "param lift = (0, 0, 0)\nlifetime = 1\norigin = (0, 1, 0) + lift\nvelocity = (0, -2, 0)\n"
                                   "bounce = 1\nsize_unit = world\nwidth = 2\nblend = add\ncolor = #ff8000\n";

static bool near(double found, double wanted) { return fabs(found - wanted) < 1e-3; }

// An archive that keeps only the file that was last asked for, so that valgrind sees any later use of an earlier one.
typedef struct {
    const char *profile;
    uint8_t *last;
} Archive;

static bool read_archive(void *user, const char *path, const uint8_t **bytes, size_t *length) {
    Archive *archive = user;
    free(archive->last);
    archive->last = NULL;
    if (strcmp(path, "fx/drop.ppart") != 0) {
        return false;
    }
    *length = strlen(archive->profile);
    archive->last = malloc(*length);
    *bytes = archive->last ? memcpy(archive->last, archive->profile, *length) : NULL;
    return true;
}

static bool read_nothing(void *user, const char *path, const uint8_t **bytes, size_t *length) {
    (void)user, (void)path, (void)bytes;
    *length = 5;
    return true;
}

static PpartAsset *load_text(const char *name, const char *text, PpartReadFile read, void *user, uint32_t flags) {
    return ppart_asset_load_bytes(name, (const uint8_t *)text, strlen(text), read, user, flags);
}

static PpartAsset *load_drop(const char *profile) {
    Archive archive = {profile, NULL};
    PpartAsset *asset = load_text("fx/drop.peffect", DROP, read_archive, &archive, 0);
    free(archive.last);
    return asset;
}

static PpartFrame only_frame(PpartPlayer *player) {
    const PpartFrame *frames;
    size_t count;
    EXPECT(ppart_player_frames(player, &frames, &count) && count == 1);
    return frames[0];
}

static void a_player_moves_takes_params_and_reports_events(void) {
    PpartAsset *asset = load_drop(DROP_PROFILE);
    PpartPlayer *player = ppart_player_new(asset, 7);
    ppart_asset_free(asset);

    const PpartTransform place = {.position = {5, 0, 0}, .rotation = {0, 0, 0, 1}, .scale = {-1, 1, 1}};
    const float lift[] = {1, 0, 3};
    EXPECT(ppart_player_move(player, &place, true) && ppart_player_set_param(player, "lift", lift, 3));
    EXPECT(ppart_player_set_view(player, 0, 0, -1) && ppart_player_advance(player, 0.25));
    const PpartFrame frame = only_frame(player);
    EXPECT(strcmp(frame.emitter, "Drop") == 0 && frame.count == 1 && frame.blend == PPART_BLEND_ADD);
    EXPECT(frame.has_world_sizes && !frame.is_2d && frame.instances[0].color[1] == 0x80);
    const float *position = frame.instances[0].position;
    EXPECT(near(position[0], 4) && near(position[1], 0.5) && near(position[2], 3));

    const PpartEvent *events;
    size_t count;
    bool finished = true;
    EXPECT(ppart_player_events(player, &events, &count) && count == 0);
    EXPECT(ppart_player_is_finished(player, &finished) && !finished);
    EXPECT(ppart_player_advance(player, 1) && ppart_player_events(player, &events, &count) && count == 2);
    EXPECT(events[0].kind == PPART_EVENT_KIND_COLLISION && near(events[0].time, 0.5) && near(events[0].normal[1], 1));
    EXPECT(events[1].kind == PPART_EVENT_KIND_DEATH && near(events[1].position[1], 1) && near(events[1].velocity[1], 2));
    EXPECT(strcmp(events[1].emitter, "Drop") == 0);
    EXPECT(ppart_player_is_finished(player, &finished) && finished);
    EXPECT(ppart_player_restart(player) && ppart_player_advance(player, 0.1) && only_frame(player).count == 1);
    ppart_player_free(player);
}

static void triangles_outlive_their_player_and_a_reload_keeps_the_particles(void) {
    PpartAsset *before = load_drop(DROP_PROFILE);
    PpartAsset *after = load_drop("param lift = (0, 0, 0)\nlifetime = 1\nmesh = cube\ncolor = #ffffff\n");
    PpartPlayer *player = ppart_player_new(before, 0);
    PpartTriangles *triangles = ppart_triangles_new();
    const PpartLight red = {.ambient = {1, 0, 0}};
    EXPECT(ppart_player_advance(player, 0.25) && ppart_triangles_add(triangles, player, &CAMERA));
    EXPECT(ppart_player_set_asset(player, after) && ppart_player_advance(player, 0.1));
    EXPECT(ppart_triangles_set_light(triangles, &red) && ppart_triangles_add(triangles, player, &CAMERA));
    ppart_asset_free(before);
    ppart_asset_free(after);
    ppart_player_free(player);

    const PpartBatch *batches;
    size_t count;
    EXPECT(ppart_triangles_batches(triangles, &batches, &count) && count == 2);
    const PpartBatch cube = batches[0], quad = batches[1];
    EXPECT(cube.blend == PPART_BLEND_OPAQUE && cube.writes_depth && cube.index_count == 36);
    EXPECT(near(cube.vertices[0].color[0], 1) && near(cube.vertices[0].color[1], 0));
    EXPECT(quad.blend == PPART_BLEND_ADD && !quad.writes_depth && quad.vertex_count == 4 && quad.index_count == 6);
    EXPECT(near(quad.vertices[3].position[0], 1) && near(quad.vertices[3].position[1], 1.5));
    EXPECT(quad.image.width == 1 && quad.image.pixels[3] == 255);
    EXPECT(ppart_triangles_clear(triangles) && ppart_triangles_batches(triangles, &batches, &count) && count == 0);
    ppart_triangles_free(triangles);
}

static void a_profile_takes_flags_and_seeds(void) {
    PpartAsset *asset = load_text("a.ppart", "x = rand * 99\npaint = uv.x", NULL, NULL, PPART_2D | PPART_LINEAR);
    PpartPlayer *first = ppart_player_new(asset, 0), *second = ppart_player_new(asset, 1);
    const char *keys;
    bool finished = false;
    EXPECT(ppart_asset_unsupported_keys(asset, &keys) && strcmp(keys, "paint") == 0);
    EXPECT(ppart_player_advance(first, 0.1) && ppart_player_advance(second, 0.1));
    EXPECT(only_frame(first).is_2d && only_frame(first).emitter[0] == 0);
    EXPECT(!near(only_frame(first).instances[0].position[0], only_frame(second).instances[0].position[0]));
    EXPECT(ppart_player_stop(first) && ppart_player_advance(first, 9));
    EXPECT(ppart_player_is_finished(first, &finished) && finished);
    ppart_player_free(first);
    ppart_player_free(second);
    ppart_asset_free(asset);
}

static void bad_files_are_errors(void) {
    EXPECT_ERROR(ppart_asset_load("no/such.peffect", 0), "ppart_asset_load: cannot read no/such.peffect");
    EXPECT_ERROR(ppart_asset_load(".", 0), "it is not a file");
    EXPECT_ERROR(ppart_asset_load("\xff.ppart", 0), "`path` is not UTF-8");
    EXPECT_ERROR(load_drop("lifetme = 1"), "did you mean `lifetime`?");
    EXPECT_ERROR(load_text("a.ppart", "", NULL, NULL, 64), "`flags` is 0x40");
    EXPECT_ERROR(load_text("a.ppartb", "nonsense", NULL, NULL, 0), "a.ppartb");
    EXPECT_ERROR(load_text("a.peffect", DROP, NULL, NULL, 0), "drop.ppart");
    EXPECT_ERROR(load_text("a.peffect", DROP, read_nothing, NULL, 0), "without setting the bytes");
    EXPECT_ERROR(load_drop("param lift = (0, 0, 0)\ntexture = \"gone.png\""), "gone.png");
    EXPECT_ERROR(ppart_asset_load_bytes("a.ppart", (const uint8_t *)"x = \0 +", 7, NULL, NULL, 0), "a.ppart");
    EXPECT_ERROR(ppart_asset_load_bytes("a.ppart", (const uint8_t *)"", (size_t)-1, NULL, NULL, 0), "negative");
}

static void bad_arguments_are_errors(void) {
    PpartAsset *asset = load_drop(DROP_PROFILE);
    PpartPlayer *player = ppart_player_new(asset, 0);
    PpartTriangles *triangles = ppart_triangles_new();
    const float values[] = {1, 2, NAN};
    const PpartTransform zeroed = {0};
    const PpartCamera blind = {0};
    const PpartLight light = {.sun_color = {INFINITY, 0, 0}};
    const PpartImage *images;
    const PpartEvent *events;
    const PpartFrame *frames;
    const PpartBatch *batches;
    const char *keys;
    size_t count = 9;
    bool finished;

    EXPECT_ERROR(ppart_asset_load(NULL, 0), "`path` is null");
    EXPECT_ERROR(ppart_asset_load_bytes(NULL, NULL, 0, NULL, NULL, 0), "`name` is null");
    EXPECT_ERROR(ppart_asset_load_bytes("a.ppart", NULL, 1, NULL, NULL, 0), "`bytes` is null");
    EXPECT_ERROR(ppart_asset_images(NULL, &images, &count), "`asset` is null");
    EXPECT(count == 0 && images == NULL);
    EXPECT_ERROR(ppart_asset_images(asset, NULL, &count), "`images` is null");
    EXPECT_ERROR(ppart_asset_unsupported_keys(NULL, &keys), "`asset` is null");
    EXPECT_ERROR(ppart_asset_unsupported_keys(asset, NULL), "`keys` is null");
    EXPECT_ERROR(ppart_player_new(NULL, 0), "`asset` is null");
    EXPECT_ERROR(ppart_player_advance(NULL, 1), "ppart_player_advance: `player` is null");
    EXPECT_ERROR(ppart_player_advance(player, NAN), "NaN");
    EXPECT_ERROR(ppart_player_advance(player, -1), "-1");
    EXPECT_ERROR(ppart_player_move(NULL, &ORIGIN, false), "`player` is null");
    EXPECT_ERROR(ppart_player_move(player, NULL, false), "`transform` is null");
    EXPECT_ERROR(ppart_player_move(player, &zeroed, true), "rotation");
    EXPECT_ERROR(ppart_player_set_param(NULL, "lift", values, 1), "`player` is null");
    EXPECT_ERROR(ppart_player_set_param(player, NULL, values, 1), "`name` is null");
    EXPECT_ERROR(ppart_player_set_param(player, "lift", NULL, 1), "`values` is null");
    EXPECT_ERROR(ppart_player_set_param(player, "lift", values, 0), "`count` is 0");
    EXPECT_ERROR(ppart_player_set_param(player, "lift", values, 99), "`count` is 99");
    EXPECT_ERROR(ppart_player_set_param(player, "lift", values, 3), "finite");
    EXPECT_ERROR(ppart_player_set_param(player, "lfit", values, 1), "lfit");
    EXPECT_ERROR(ppart_player_set_view(NULL, 0, 0, 1), "`player` is null");
    EXPECT_ERROR(ppart_player_set_view(player, NAN, 0, 1), "ppart_player_set_view");
    EXPECT_ERROR(ppart_player_set_asset(NULL, asset), "`player` is null");
    EXPECT_ERROR(ppart_player_set_asset(player, NULL), "`asset` is null");
    EXPECT_ERROR(ppart_player_stop(NULL), "ppart_player_stop: `player` is null");
    EXPECT_ERROR(ppart_player_restart(NULL), "ppart_player_restart: `player` is null");
    EXPECT_ERROR(ppart_player_is_finished(NULL, &finished), "`player` is null");
    EXPECT_ERROR(ppart_player_is_finished(player, NULL), "`finished` is null");
    EXPECT_ERROR(ppart_player_events(NULL, &events, &count), "`player` is null");
    EXPECT_ERROR(ppart_player_events(player, &events, NULL), "`count` is null");
    EXPECT_ERROR(ppart_player_frames(NULL, &frames, &count), "`player` is null");
    EXPECT_ERROR(ppart_player_frames(player, NULL, &count), "`frames` is null");
    EXPECT_ERROR(ppart_triangles_set_light(NULL, &light), "`triangles` is null");
    EXPECT_ERROR(ppart_triangles_set_light(triangles, NULL), "`light` is null");
    EXPECT_ERROR(ppart_triangles_set_light(triangles, &light), "not finite");
    EXPECT_ERROR(ppart_triangles_clear(NULL), "`triangles` is null");
    EXPECT_ERROR(ppart_triangles_add(triangles, NULL, &CAMERA), "`player` is null");
    EXPECT_ERROR(ppart_triangles_add(NULL, player, &CAMERA), "`triangles` is null");
    EXPECT_ERROR(ppart_triangles_add(triangles, player, NULL), "`camera` is null");
    EXPECT_ERROR(ppart_triangles_add(triangles, player, &blind), "the camera sees nothing");
    EXPECT_ERROR(ppart_triangles_batches(NULL, &batches, &count), "`triangles` is null");
    EXPECT_ERROR(ppart_triangles_batches(triangles, NULL, &count), "`batches` is null");

    // None of that has changed it.
    EXPECT(ppart_player_advance(player, 0.25) && near(only_frame(player).instances[0].position[1], 0.5));
    ppart_triangles_free(triangles);
    ppart_player_free(player);
    ppart_asset_free(asset);
    ppart_triangles_free(NULL);
    ppart_player_free(NULL);
    ppart_asset_free(NULL);
}

static void *play_on_a_thread(void *asset) {
    EXPECT(ppart_error()[0] == 0);
    PpartPlayer *player = ppart_player_new(asset, 0);
    EXPECT(ppart_player_advance(player, 0.25) && only_frame(player).count == 1);
    EXPECT_ERROR(ppart_player_stop(NULL), "ppart_player_stop");
    return player;
}

static void threads_share_an_asset_and_keep_their_own_errors(void) {
    PpartAsset *asset = load_drop(DROP_PROFILE);
    pthread_t threads[4];
    EXPECT_ERROR(ppart_player_restart(NULL), "ppart_player_restart");
    for (int i = 0; i < 4; i++) {
        EXPECT(pthread_create(&threads[i], NULL, play_on_a_thread, asset) == 0);
    }
    for (int i = 0; i < 4; i++) {
        void *player = NULL;
        EXPECT(pthread_join(threads[i], &player) == 0 && ppart_player_advance(player, 0.1));
        ppart_player_free(player);
    }
    EXPECT(strstr(ppart_error(), "ppart_player_restart") != NULL);
    ppart_asset_free(asset);
}

// Reads all that a renderer would, so that valgrind checks every length. Returns how much light there is.
static double read_batch(const PpartBatch *batch, const PpartImage *images, size_t image_count) {
    bool is_listed = false;
    for (size_t i = 0; i < image_count; i++) {
        is_listed |= images[i].id == batch->image.id && images[i].pixels == batch->image.pixels;
    }
    EXPECT(is_listed);
    double light = batch->image.pixels[4 * batch->image.width * batch->image.height - 1];
    for (size_t i = 0; i < batch->index_count; i++) {
        EXPECT(batch->indices[i] < batch->vertex_count);
        light += batch->vertices[batch->indices[i]].color[3];
    }
    return light;
}

static void an_effect_from_the_disk_draws_while_it_moves(const char *path) {
    PpartAsset *asset = ppart_asset_load(path, 0);
    PpartPlayer *player = ppart_player_new(asset, 0);
    PpartTriangles *triangles = ppart_triangles_new();
    const PpartImage *images;
    size_t image_count;
    EXPECT(ppart_asset_images(asset, &images, &image_count));
    double light = 0;
    for (int step = 1; step <= 4; step++) {
        const PpartTransform place = {.position = {step, 0, 0}, .rotation = {0, 0, step * 0.1f, 1}, .scale = {-2, 2, 2}};
        const PpartBatch *batches;
        size_t count;
        EXPECT(ppart_player_move(player, &place, false) && ppart_player_advance(player, 0.15));
        EXPECT(ppart_triangles_clear(triangles) && ppart_triangles_add(triangles, player, &CAMERA));
        EXPECT(ppart_triangles_batches(triangles, &batches, &count));
        for (size_t i = 0; i < count; i++) {
            light += read_batch(&batches[i], images, image_count);
        }
    }
    expect(light > 0, path, __LINE__);
    ppart_triangles_free(triangles);
    ppart_player_free(player);
    ppart_asset_free(asset);
}

int main(int argc, char **argv) {
    a_player_moves_takes_params_and_reports_events();
    triangles_outlive_their_player_and_a_reload_keeps_the_particles();
    a_profile_takes_flags_and_seeds();
    bad_files_are_errors();
    bad_arguments_are_errors();
    threads_share_an_asset_and_keep_their_own_errors();
    for (int i = 1; i < argc; i++) {
        an_effect_from_the_disk_draws_while_it_moves(argv[i]);
    }
    printf("the C API passed, with %d effects from the disk\n", argc - 1);
    return 0;
}
