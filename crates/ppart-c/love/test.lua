-- Checks the parts of the module that the gallery does not use.

local EFFECT = [[
param tint = #ff0000
[Dot]
[ParticleEmitter2D]
spawn_rate = 0.1
events = true
profile = "dot.ppart"
params = { tint = tint }
[/ParticleEmitter2D]
[/Dot]
]]

---@param ppart table
return function(ppart)
    ---@param keys string
    local function load(keys)
        local profile = "param tint = #ff0000\nlifetime = 1\nshape = square\nwidth = 20\ncolor = tint\n" .. keys
        return ppart.load("dot.peffect", function(path)
            return ({ ["dot.peffect"] = EFFECT, ["dot.ppart"] = profile })[path]
        end)
    end

    local player = load(""):play()
    player:move({ x = 30, y = -50, teleport = true })
    player:set("tint", 1, 0, 0, 0.5)

    -- Half-clear red over (0.4, 0.4, 0.4), by each blend mode.
    local canvas = love.graphics.newCanvas()
    for blend, wanted in pairs({ alpha = { 0.7, 0.2 }, add = { 0.9, 0.4 }, screen = { 0.7, 0.4 }, multiply = { 0.4, 0.2 }, opaque = { 1, 0 } }) do
        player:setAsset(load("blend = " .. blend))
        player:advance(0.1)
        canvas:renderTo(function()
            love.graphics.clear(0.4, 0.4, 0.4, 1)
            ppart.draw({ player })
        end)
        local red, green = canvas:newImageData():getPixel(30, 50)
        assert(math.abs(red - wanted[1]) + math.abs(green - wanted[2]) < 0.02, ("%s gave %f, %f"):format(blend, red, green))
    end

    player:stop()
    player:advance(1)
    local death = player:events()[1]
    assert(player:isFinished() and death.kind == "death" and death.emitter == "Dot" and death.x == 30)

    local loaded, report = pcall(load, "rotatoin = 1")
    assert(not loaded and tostring(report):find("did you mean `rotation`?", 1, true))
end
