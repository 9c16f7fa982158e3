-- wrk's script. Its arguments are the server's kind and, to pace the load, the milliseconds
-- that each connection waits between requests.
local accounts = 10000

local function banking()
  -- One connection in a hundred requests is closed, so that sockets come and go.
  local headers = math.random(100) == 1 and { Connection = "close" } or {}
  local account = math.random(accounts) - 1
  if math.random(5) > 1 then
    return wrk.format("GET", "/statement?account=" .. account, headers)
  end
  headers["Content-Type"] = "application/x-www-form-urlencoded"
  return wrk.format("POST", "/pay", headers,
    string.format("payer=%d&payee=%d&amount=%d", account, math.random(accounts) - 1, math.random(100)))
end

function init(args)
  if args[1] == "database" then request = banking end
  if args[2] then delay = function() return tonumber(args[2]) end end
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format("result %d %.2f %.2f %d\n", summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000, e.connect + e.read + e.write + e.status + e.timeout))
end
