-- For wrk. Its arguments: the number of files, their extension, and the first to ask for.
local files, extension, position

function init(args)
  files, extension, position = tonumber(args[1]), args[2], tonumber(args[3])
end

function request()
  position = position + 1
  return wrk.format("GET", "/assets/" .. position % files .. "." .. extension)
end
