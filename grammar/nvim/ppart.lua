-- Profiles and effects in Neovim 0.11 or later. Load it with `dofile`: it finds the grammar from its own path.

local filetypes = { "ppart", "peffect" }
vim.filetype.add({ extension = { ppart = "ppart", peffect = "peffect" } })

vim.lsp.config("ppartc", { cmd = { "ppartc", "lsp" }, filetypes = filetypes, root_markers = { ".git" } })
vim.lsp.enable("ppartc")

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
local grammar = vim.fs.dirname(here) .. "/tree-sitter"
local has_parser = vim.uv.fs_stat(grammar .. "/ppart.so") ~= nil
if has_parser then
  vim.treesitter.language.add("ppart", { path = grammar .. "/ppart.so" })
  vim.treesitter.language.register("ppart", filetypes)
  for _, query in ipairs({ "highlights", "folds" }) do
    local lines = vim.fn.readfile(grammar .. "/queries/" .. query .. ".scm")
    vim.treesitter.query.set("ppart", query, table.concat(lines, "\n"))
  end
end

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("ppart", {}),
  pattern = filetypes,
  callback = function(event)
    vim.bo[event.buf].commentstring = "# %s"
    if has_parser then
      vim.treesitter.start(event.buf)
    end
  end,
})
