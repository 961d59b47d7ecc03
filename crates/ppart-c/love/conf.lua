---@param settings table
function love.conf(settings)
    settings.version = "11.3"
    settings.window.title = "ppart's gallery"
    settings.window.width, settings.window.height = 1400, 800
    settings.window.depth = 24
    settings.modules.audio = false
end

---An error ends the program with its message, so that a script that runs it does not wait for ever.
---@param message any
function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message), 2), "\n")
    os.exit(1)
end
