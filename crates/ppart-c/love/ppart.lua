-- Plays ppart effects in LÖVE 11.3 or later. Copy this file, `ppart.h` and the shared library into a game.
local ffi = require("ffi")

---@class ppart.Camera
---@field view number[] From the world to the camera's space, as 16 numbers, column by column.
---@field projection number[] From there to clip space, with y up.
---@field height number? The pixels that clip space spans from bottom to top. The default is the window's.

---@class ppart.Event
---@field kind "death"|"collision"
---@field emitter string
---@field x number
---@field y number
---@field z number

local ppart = {}

---@type any
local C

---Loads the library. Call it once, first.
---@param library string The path of `libppart_c.so`, `libppart_c.dylib` or `ppart_c.dll`.
---@param header string The text of `ppart.h`.
function ppart.init(library, header)
    -- LuaJIT reads C declarations, but has no preprocessor.
    ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif[^\n]*", ""):gsub("\n#[^\n]*", "")))
    C = ffi.load(library)
end

---Raises a failed call's message as a Lua error.
---@generic T
---@param result T
---@return T
local function check(result)
    -- LuaJIT's null pointer equals nil, but is not false.
    if result == false or result == nil then
        error(ffi.string(C.ppart_error()), 0)
    end
    return result
end

---Calls a function that lends a list.
---@param lend function
---@param handle ffi.cdata*
---@param slot string The C type of a place for the list's address.
---@return any items, integer count
local function list(lend, handle, slot)
    local items, count = ffi.new(slot), ffi.new("size_t[1]")
    check(lend(handle, items, count))
    return items[0], tonumber(count[0]) --[[@as integer]]
end

---@class ppart.Player
---@field handle ffi.cdata*
local Player = {}
Player.__index = Player

---@param seconds number
function Player:advance(seconds)
    check(C.ppart_player_advance(self.handle, seconds))
end

---Moves it during the next step, or at once with `teleport`. `angle` turns it counter-clockwise about Z.
---@param place { x: number?, y: number?, z: number?, angle: number?, scale: number?, teleport: boolean? }
function Player:move(place)
    local half, scale = (place.angle or 0) / 2, place.scale or 1
    local transform = ffi.new("PpartTransform", {
        { place.x or 0, place.y or 0, place.z or 0 },
        { 0, 0, math.sin(half), math.cos(half) },
        { scale, scale, scale },
    })
    check(C.ppart_player_move(self.handle, transform, place.teleport or false))
end

---@param name string
---@param ... number One number, or the parts of a vector or a colour.
function Player:set(name, ...)
    local values = { ... }
    check(C.ppart_player_set_param(self.handle, name, ffi.new("float[?]", #values, values), #values))
end

function Player:stop()
    check(C.ppart_player_stop(self.handle))
end

function Player:restart()
    check(C.ppart_player_restart(self.handle))
end

---@return boolean
function Player:isFinished()
    local finished = ffi.new("bool[1]")
    check(C.ppart_player_is_finished(self.handle, finished))
    return finished[0]
end

---The deaths and collisions of the last step.
---@return ppart.Event[]
function Player:events()
    local events, count = list(C.ppart_player_events, self.handle, "const PpartEvent *[1]")
    local found = {}
    for index = 0, count - 1 do
        local event, at = events[index], events[index].position
        local kind = event.kind == C.PPART_EVENT_KIND_DEATH and "death" or "collision"
        found[index + 1] = { kind = kind, emitter = ffi.string(event.emitter), x = at[0], y = at[1], z = at[2] }
    end
    return found
end

---Calls `visit` with each particle's `PpartInstance` and its emitter's `PpartFrame`.
---@param visit fun(instance: any, frame: any)
function Player:eachParticle(visit)
    local frames, count = list(C.ppart_player_frames, self.handle, "const PpartFrame *[1]")
    for frame = 0, count - 1 do
        for index = 0, tonumber(frames[frame].count) - 1 do
            visit(frames[frame].instances[index], frames[frame])
        end
    end
end

---@class ppart.Asset
---@field handle ffi.cdata*
---@field unsupported string The keys that triangles cannot carry in full, or "".
local Asset = {}
Asset.__index = Asset

---@param seed integer?
---@return ppart.Player
function Asset:play(seed)
    local handle = check(C.ppart_player_new(self.handle, seed or 0))
    return setmetatable({ handle = ffi.gc(handle, C.ppart_player_free) }, Player)
end

---Plays another asset from where this one has got to, such as the same file after an edit.
---@param asset ppart.Asset
function Player:setAsset(asset)
    check(C.ppart_player_set_asset(self.handle, asset.handle))
end

---Loads an effect, or a profile as a 2D one. A broken file raises the compiler's report as an error.
---@param path string
---@param read (fun(path: string): string?)? Gives a file's bytes, or nil. The default reads from the game's own folder or archive.
---@return ppart.Asset
function ppart.load(path, read)
    read = read or love.filesystem.read
    local text = read(path) or error("cannot read " .. path, 2)
    local fetched = {}
    local callback = ffi.cast("PpartReadFile", function(_, name, bytes, length)
        -- An error must not unwind through the library.
        local succeeded, content = pcall(read, ffi.string(name))
        if not succeeded or type(content) ~= "string" then
            return false
        end
        fetched[1] = content
        bytes[0], length[0] = content, #fetched[1]
        return true
    end) --[[@as ffi.cb*]]
    local flags = love.graphics.isGammaCorrect() and 3 or 1 -- PPART_2D, with or without PPART_LINEAR
    local handle = C.ppart_asset_load_bytes(path, text, #text, callback, nil, flags)
    callback:free()
    local keys = ffi.new("const char *[1]")
    check(C.ppart_asset_unsupported_keys(check(handle), keys))
    return setmetatable({ handle = ffi.gc(handle, C.ppart_asset_free), unsupported = ffi.string(keys[0]) }, Asset)
end
-- Compiled Lua may not be called back from C.
jit.off(ppart.load)

local VERTEX_FORMAT = { { "VertexPosition", "float", 3 }, { "VertexTexCoord", "float", 2 }, { "Color", "float", 4 } }
local MAX_VERTICES, MAX_INDICES = 65535, 196608

-- LÖVE's blend mode for each `PpartBlend`.
local BLEND_MODES = { [0] = "alpha", "add", "screen", "multiply", "alpha" }

local SHADER = [[
varying vec4 tint;
#ifdef VERTEX
attribute vec4 Color;
uniform mat4 view, projection;
vec4 position(mat4 transform, vec4 vertex) {
    tint = Color;
    vec4 clip = projection * view * vertex;
    // LÖVE draws upside down on a canvas.
    return vec4(clip.x, clip.y * -sign(ProjectionMatrix[1][1]), clip.zw);
}
#else
uniform int blend;
vec4 effect(vec4 unused, Image image, vec2 uv, vec2 pixel) {
    vec4 color = Texel(image, uv) * tint;
    if (blend == 4) {
        if (color.a < 0.5) discard;
        color /= color.a;
    }
    // A colour past white keeps its hue.
    color.rgb /= max(1.0, max(color.r, max(color.g, color.b)));
    // LÖVE's "multiply" has no factor for the destination.
    return blend == 3 ? vec4(color.rgb + 1.0 - color.a, 1.0) : color;
}
#endif
]]

---What drawing keeps from frame to frame.
---@type { triangles: ffi.cdata*, shader: any, mesh: any, staging: any, textures: table<number, any> }?
local renderer

local function newRenderer()
    return {
        triangles = ffi.gc(check(C.ppart_triangles_new()), C.ppart_triangles_free),
        shader = love.graphics.newShader(SHADER),
        mesh = love.graphics.newMesh(VERTEX_FORMAT, MAX_VERTICES, "triangles", "stream"),
        staging = love.data.newByteData(math.max(MAX_VERTICES * ffi.sizeof("PpartVertex"), MAX_INDICES * 2)),
        textures = {},
    }
end

---@param image any A `PpartImage`.
local function newTexture(image)
    local pixels = love.image.newImageData(image.width, image.height)
    ffi.copy(pixels:getFFIPointer(), image.pixels, pixels:getSize())
    local texture = love.graphics.newImage(pixels, { mipmaps = not image.is_nearest })
    texture:setFilter(image.is_nearest and "nearest" or "linear")
    texture:setWrap(image.repeats and "repeat" or "clamp")
    return texture
end

---A camera for a 2D game, whose origin is at the top left of the window. ppart's y points up, so the pixel (x, y) is at (x, -y).
---@return ppart.Camera
function ppart.windowCamera()
    local width, height = love.graphics.getDimensions()
    return {
        view = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 },
        projection = { 2 / width, 0, 0, 0, 0, 2 / height, 0, 0, 0, 0, -1e-4, 0, -1, 1, 0, 1 },
    }
end

---Draws some players, each over the one before. Meshes need a depth buffer, which `conf.lua` can ask for.
---@param players ppart.Player[]
---@param camera ppart.Camera? The default is `ppart.windowCamera()`.
function ppart.draw(players, camera)
    renderer, camera = renderer or newRenderer(), camera or ppart.windowCamera()
    local shader, mesh, staging, view = renderer.shader, renderer.mesh, renderer.staging, camera.view
    local height = camera.height or love.graphics.getHeight()
    local seenBy = ffi.new("PpartCamera", { view, camera.projection, height, 1 })
    check(C.ppart_triangles_clear(renderer.triangles))
    for _, player in ipairs(players) do
        check(C.ppart_triangles_add(renderer.triangles, player.handle, seenBy))
        check(C.ppart_player_set_view(player.handle, -view[3], -view[7], -view[11]))
    end

    love.graphics.push("all")
    love.graphics.setShader(shader)
    shader:send("view", "column", view)
    shader:send("projection", "column", camera.projection)
    local batches, count = list(C.ppart_triangles_batches, renderer.triangles, "const PpartBatch *[1]")
    for index = 0, count - 1 do
        local batch = batches[index]
        local id, blend = tonumber(batch.image.id) --[[@as number]], tonumber(batch.blend)
        local vertices, indices = tonumber(batch.vertex_count), tonumber(batch.index_count)
        renderer.textures[id] = renderer.textures[id] or newTexture(batch.image)
        ffi.copy(staging:getFFIPointer(), batch.vertices, vertices * ffi.sizeof("PpartVertex"))
        mesh:setVertices(staging, 1, vertices)
        ffi.copy(staging:getFFIPointer(), batch.indices, indices * 2)
        mesh:setVertexMap(staging, "uint16", indices)
        mesh:setTexture(renderer.textures[id])
        shader:send("blend", blend)
        love.graphics.setBlendMode(BLEND_MODES[blend], "premultiplied")
        love.graphics.setDepthMode("lequal", batch.writes_depth)
        love.graphics.draw(mesh)
    end
    love.graphics.pop()
end

return ppart
