-- What a user does in Neovim, with gopls and fsmls both running. cmd/fsmls/editors_test.go starts it.
vim.lsp.config("gopls", { cmd = { "gopls" }, filetypes = { "go" }, root_markers = { "go.mod" } })
vim.lsp.enable("gopls")
vim.cmd("filetype on | edit hero.go")
local hero = vim.api.nvim_get_current_buf()

local function await(what, holds)
  assert(vim.wait(120000, holds, 20), "gave up waiting for " .. what)
end

local function problems()
  return vim.tbl_filter(function(d) return d.source == "fsmgen" end, vim.diagnostic.get(hero))
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

-- ask returns each server's answer about the place of the cursor, by the server's name.
local function ask(method)
  local answers = {}
  for id, answer in pairs(vim.lsp.buf_request_sync(hero, method, vim.lsp.util.make_position_params(0, "utf-16"), 120000)) do
    answers[vim.lsp.get_client_by_id(id).name] = answer.result
  end
  return answers
end

local function take(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
  await(title, function() return #problems() == 0 end)
end

await("both servers", function() return #vim.lsp.get_clients({ bufnr = hero }) == 2 end)

-- A typo after wide characters is underlined, completed and mended.
vim.cmd([[%s/); p.hp++/); p.hpp++/]])
await("the typo", function() return #problems() == 1 end)
local typo = problems()[1]
assert(vim.api.nvim_buf_get_text(hero, typo.lnum, typo.col, typo.end_lnum, typo.end_col, {})[1] == "hpp")
go_to([[p\.\zshpp]])
assert(vim.iter(ask("textDocument/completion").fsmls.items):any(function(item) return item.label == "hp" end))
take("write hp")

-- Each server answers for its own text.
go_to([[-> \zsStanding]])
assert(ask("textDocument/hover").fsmls.contents.value:find("What leads into it"))
await("semantic tokens", function() return (vim.lsp.semantic_tokens.get_at_pos() or {})[1] ~= nil end)
go_to([[Player) \zsplay]])
local hovers = ask("textDocument/hover")
assert(hovers.gopls and not hovers.fsmls)

-- gopls renames a state, and one action finishes that, with nothing saved in between.
go_to([[^\t\zsJumping]])
vim.lsp.buf.rename("Leaping")
await("the rename", function() return #problems() == 1 and problems()[1].code == "renamed" end)
go_to([[-> \zsJumping]])
take("finish the rename")
await("the output", function()
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr("hero_fsm.go"), 0, -1, true)):find("-> Leaping", 1, true) ~= nil
end)
vim.cmd("wall")
