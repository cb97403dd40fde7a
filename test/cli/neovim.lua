-- Works on the open buffer as a user would, and prints what it saw as JSON. Runs in Neovim 0.7 and later.
local function line(number) return vim.api.nvim_buf_get_lines(0, number, number + 1, true)[1] end

local function wait_for_diagnostics(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end), 'expected ' .. count .. ' diagnostics')
end

local function work()
  local id = vim.lsp.start_client({
    name = 'cudalint',
    cmd = { vim.env.CUDALINT, '--lsp', '--select=bank-conflict' },
    root_dir = vim.fn.expand('%:p:h'),
  })
  vim.lsp.buf_attach_client(0, id)
  local function ask(method, params) return vim.lsp.buf_request_sync(0, method, params, 120000)[id].result end
  local function actions()
    local params = vim.lsp.util.make_range_params(0, 'utf-16')
    params.context = { diagnostics = {} }
    return ask('textDocument/codeAction', params)
  end

  wait_for_diagnostics(1)
  local found = vim.diagnostic.get(0)[1]
  local seen = { marked = line(found.lnum):sub(found.col + 1, found.end_col) }
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  seen.hover = ask('textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16')).contents.value

  local unpadded = line(1)
  vim.lsp.util.apply_workspace_edit(actions()[1].edit, 'utf-16')
  wait_for_diagnostics(0)
  seen.fixed = line(1)

  vim.api.nvim_buf_set_lines(0, 1, 2, true, { unpadded })
  wait_for_diagnostics(1)
  ask('workspace/executeCommand', actions()[3].command)
  wait_for_diagnostics(0)
  seen.fixed_all = line(1)
  return seen
end

local succeeded, outcome = pcall(work)
if succeeded then io.stdout:write(vim.fn.json_encode(outcome)) else io.stderr:write(tostring(outcome)) end
vim.cmd(succeeded and 'qall!' or 'cquit')
