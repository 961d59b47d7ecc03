-- Plays effects side by side: love crates/ppart-c/love LIBRARY EFFECT...
-- With PPART_SCREENSHOT set to a file's name, it saves a picture there, checks that each effect shows in it, and quits.
local ppart = require("ppart")

local COLUMNS, ROWS = 7, 4
local BACKGROUND = { 0.07, 0.08, 0.11 }
local screenshot = os.getenv("PPART_SCREENSHOT")

---@class Tile
---@field title string
---@field player ppart.Player
---@field middle number[]
---@field radius number
---@field is2d boolean

---@type Tile[]
local tiles = {}

---These files are outside the game's folder, where `love.filesystem` does not reach.
---@param path string
---@return string?
local function readFile(path)
    local file = io.open(path, "rb")
    if not file then
        return nil
    end
    local content = file:read("*a")
    file:close()
    return content
end

---The box around a player's particles, whether they are 2D, and a measure of how much there is to see.
---@param player ppart.Player
---@return number[] low, number[] high, boolean is2d, number amount
local function measure(player)
    local low, high, is2d, amount = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }, false, 0
    player:eachParticle(function(instance, frame)
        local reach = (frame.has_world_sizes or frame.is_2d) and math.abs(instance.width) / 2 or 0
        for axis = 1, 3 do
            low[axis] = math.min(low[axis], instance.position[axis - 1] - reach)
            high[axis] = math.max(high[axis], instance.position[axis - 1] + reach)
        end
        is2d, amount = frame.is_2d, amount + instance.color[3]
    end)
    return low, high, is2d, amount
end

---Plays an effect for a while to find when it is at its fullest, and frames it then.
---@param path string
---@return Tile
local function newTile(path)
    local asset = ppart.load(path, readFile)
    local player, most, fullest = asset:play(), 0, 0
    for step = 1, 25 do
        player:advance(0.1)
        local amount = select(4, measure(player)) * math.min(step, 5)
        if amount > most then
            most, fullest = amount, step
        end
    end
    player:restart()
    player:advance(fullest * 0.1)
    local low, high, is2d = measure(player)
    local name = path:match("([^/\\]+)%.%w+$")
    return {
        title = asset.unsupported == "" and name or name .. " *",
        player = player,
        middle = { (low[1] + high[1]) / 2, (low[2] + high[2]) / 2, (low[3] + high[3]) / 2 },
        radius = math.max(high[1] - low[1], high[2] - low[2], high[3] - low[3]) / 2,
        is2d = is2d,
    }
end

---@param index integer
---@return number x, number y, number width, number height
local function cell(index)
    local width, height = love.graphics.getWidth() / COLUMNS, love.graphics.getHeight() / ROWS
    return (index - 1) % COLUMNS * width, math.floor((index - 1) / COLUMNS) * height, width, height
end

---A camera with perspective that fits a tile's effect into its cell. It looks down a little on a 3D one.
---@param index integer
---@return ppart.Camera
local function cameraOf(index)
    local tile, column, row = tiles[index], (index - 1) % COLUMNS, math.floor((index - 1) / COLUMNS)
    local pitch, distance = tile.is2d and 0 or 0.4, 3.8 * tile.radius
    local sin, cos, x, y, z = math.sin(pitch), math.cos(pitch), unpack(tile.middle)
    local aspect, focal = love.graphics.getWidth() / love.graphics.getHeight(), 3 / ROWS
    return {
        view = { 1, 0, 0, 0, 0, cos, sin, 0, 0, -sin, cos, 0, -x, z * sin - y * cos, -y * sin - z * cos - distance, 1 },
        projection = {
            focal / aspect, 0, 0, 0,
            0, focal, 0, 0,
            1 - (2 * column + 1) / COLUMNS, (2 * row + 1) / ROWS - 1, -1, -1,
            0, 0, -distance / 10, 0,
        },
    }
end

---@param picture any An `ImageData` of the window.
local function saveAndCheck(picture)
    local file = assert(io.open(screenshot --[[@as string]], "wb"))
    file:write(picture:encode("png"):getString())
    file:close()
    for index, tile in ipairs(tiles) do
        local left, top, width, height = cell(index)
        local drawn = 0
        -- The title is in the top 20 rows.
        for y = top + 20, top + height - 1 do
            for x = left, left + width - 1 do
                local red, green, blue = picture:getPixel(x, y)
                local change = math.abs(red - BACKGROUND[1]) + math.abs(green - BACKGROUND[2]) + math.abs(blue - BACKGROUND[3])
                drawn = drawn + (change > 0.05 and 1 or 0)
            end
        end
        assert(drawn >= 20, ("%s drew only %d pixels"):format(tile.title, drawn))
    end
    print(("LÖVE drew %d effects"):format(#tiles))
    love.event.quit()
end

---@param arguments string[]
function love.load(arguments)
    assert(#arguments >= 2 and #arguments <= 1 + COLUMNS * ROWS, "give the shared library, and then up to 28 effects")
    ppart.init(arguments[1], assert(readFile(love.filesystem.getSource() .. "/../include/ppart.h")))
    if screenshot then
        require("test")(ppart)
    end
    for index = 2, #arguments do
        tiles[index - 1] = newTile(arguments[index])
    end
    love.graphics.setBackgroundColor(BACKGROUND)
end

---@param seconds number
function love.update(seconds)
    for _, tile in ipairs(tiles) do
        if tile.player:isFinished() then
            tile.player:restart()
        end
        tile.player:advance(screenshot and 0 or seconds)
    end
end

function love.draw()
    for index, tile in ipairs(tiles) do
        local x, y, width, height = cell(index)
        love.graphics.setScissor(x, y, width, height)
        ppart.draw({ tile.player }, cameraOf(index))
        love.graphics.print(tile.title, x + 4, y + 2)
    end
    love.graphics.setScissor()
    love.graphics.print("* has `paint`, drawn coarsely, or `soft_depth`, left out", love.graphics.getWidth() - 350, love.graphics.getHeight() - 20)
    if screenshot then
        love.graphics.captureScreenshot(saveAndCheck)
    end
end
