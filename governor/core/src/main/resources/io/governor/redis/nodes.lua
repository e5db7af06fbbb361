-- Each node says when it was last heard, and when it last counted a sliding log on its own.
local NODES = PREFIX .. 'nodes'

-- The nodes that are being heard, and have counted nothing on their own for this long.
local function nodesInStep(period)
  local count, nodes = 0, redis.call('HGETALL', NODES)
  for i = 1, #nodes, 2 do
    local heard, alone = struct.unpack('<dd', nodes[i + 1])
    if now - heard >= SILENCE then
      redis.call('HDEL', NODES, nodes[i])
    elseif not period or now - alone >= period then
      count = count + 1
    end
  end
  return count
end

-- Opens a session, and answers whether Redis tells one of its runs from another. If it does not,
-- any new connection may have led to another run.
function calls.hello()
  noticeLoss()
  if epoch.run == '' then
    startEpoch()
    return refuse(0, 0)
  end
end

function calls.ping() end

function calls.beat(_, node, sinceAlone)
  redis.call('HSET', NODES, node, struct.pack('<dd', min(now, sent), now - sinceAlone))
  redis.call('PEXPIRE', NODES, millis(SILENCE))
  noticeLoss()
  saveEpoch()
  return admit(0, nodesInStep(), 0, epoch.evicted)
end
