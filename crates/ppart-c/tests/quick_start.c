// Plays an effect for a second, and counts the triangles that would draw it.
#include <stdio.h>

#include "ppart.h"

int main(int argc, char **argv) {
    PpartAsset *asset = ppart_asset_load(argc > 1 ? argv[1] : "examples/gallery/explosion.peffect", 0);
    if (!asset) {
        fprintf(stderr, "%s\n", ppart_error());
        return 1;
    }
    PpartPlayer *player = ppart_player_new(asset, 0);
    PpartTriangles *triangles = ppart_triangles_new();
    // The game's own matrices go here. These look along -Z from 10 units away.
    const PpartCamera camera = {
        .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -10, 1},
        .projection = {1, 0, 0, 0, 0, 1.8f, 0, 0, 0, 0, -1, -1, 0, 0, -0.2f, 0},
        .height = 1080,
        .pixel_scale = 1,
    };

    size_t drawn = 0;
    for (int frame = 0; frame < 60; frame++) {
        const PpartTransform place = {.position = {frame * 0.1f, 0, 0}, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
        ppart_player_move(player, &place, false);
        ppart_player_advance(player, 1.0 / 60.0);

        const PpartBatch *batches;
        size_t count;
        ppart_triangles_clear(triangles);
        ppart_triangles_add(triangles, player, &camera);
        ppart_triangles_batches(triangles, &batches, &count);
        for (size_t i = 0; i < count; i++) {
            // Bind batches[i].image and batches[i].blend, and draw its vertices by its indices.
            drawn += batches[i].index_count / 3;
        }
    }
    printf("%zu triangles in 60 frames\n", drawn);

    ppart_triangles_free(triangles);
    ppart_player_free(player);
    ppart_asset_free(asset);
    return drawn == 0;
}
