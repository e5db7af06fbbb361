-- One script answers a whole batch of calls, atomically. The files are joined in the order that
-- Script.java gives. Call i has the key KEYS[i], and its name and numbers in ARGV[i + 1].
local sent, patience, wallClock, SILENCE, LEASE = struct.unpack('<ddddd', ARGV[1])
local floor, ceil, min, max = math.floor, math.ceil, math.min, math.max
local calls = {}

-- In a Redis Cluster, every key starts with the same hash tag.
local PREFIX = (KEYS[1]:match('^%b{}') or '') .. 'governor:1:'

-- The epoch says since when Redis has had its data: on its own clock, and on a node's wall clock.
local EPOCH, DAY = PREFIX .. 'epoch', 86400000
local epoch = {}

local function saveEpoch()
  local packed =
    struct.pack('<ddddds', epoch.start, epoch.wallClock, epoch.shift, now, epoch.evicted, epoch.run)
  redis.call('SET', EPOCH, packed, 'PX', DAY)
end

local function voidPasses()
  epoch.wallClock = wallClock + (sent > 0 and max(0, now - sent) or 0)
  saveEpoch()
end

-- Where INFO is forbidden, there is no such field.
local function info(section, field)
  local text = redis.pcall('INFO', section)
  return type(text) == 'string' and text:match(field .. ':(%w+)') or ''
end

local function startEpoch()
  epoch.start, epoch.run = now, info('server', 'run_id')
  voidPasses()
end

-- Another run of Redis may have loaded an old snapshot, or be a replica that was behind. That is
-- as bad as no data. Behind a proxy it can take over between any two batches of one connection.
-- And a Redis that is short of memory may have evicted the record of a pass.
local lookedForLoss = false
local function noticeLoss()
  if lookedForLoss then
    return
  end
  lookedForLoss = true
  if info('server', 'run_id') ~= epoch.run then
    startEpoch()
  end
  local evicted = tonumber(info('stats', 'evicted_keys'))
  if evicted and evicted ~= epoch.evicted then
    epoch.evicted = evicted
    voidPasses()
  end
end

local savedEpoch = redis.call('GET', EPOCH)
if savedEpoch then
  local latest
  epoch.start, epoch.wallClock, epoch.shift, latest, epoch.evicted, epoch.run =
    struct.unpack('<ddddds', savedEpoch)
  now = now + epoch.shift
  -- A clock that was set back would leave every key owing for as long.
  if now < latest then
    epoch.shift, now = epoch.shift + latest - now, latest
    saveEpoch()
  end
else
  epoch.shift, epoch.evicted = 0, 0
  startEpoch()
end

-- A Redis that has hung still finds old batches in its sockets. Their callers have gone on.
if sent > 0 and now > sent + patience then
  return redis.error_reply('ERR a call reached Redis after its timeout')
end

-- Values are read in one command, and each is written once, however many calls share its key.
local values, lifetimes = {}, {}
for i, value in ipairs(redis.call('MGET', unpack(KEYS))) do
  values[KEYS[i]] = value
end

local function millis(lifetime)
  return string.format('%d', ceil(max(0, lifetime) / 1000) + GRACE)
end

local function store(key, value, lifetime)
  values[key], lifetimes[key] = value, lifetime
end

-- The mark is whatever a later refund needs to find this charge.
local function admit(delay, remaining, reset, mark)
  return struct.pack('<ddddd', 1, delay, remaining, reset, mark or 0)
end

local function refuse(retryAfter, remaining)
  return struct.pack('<ddddd', 0, retryAfter, remaining, retryAfter, 0)
end

local DONE = admit(0, 0, 0)

local function answerAll()
  local answers = {}
  for i, key in ipairs(KEYS) do
    local name, times, a, b, c, d, e, f, g, h, j = struct.unpack('<sdddddddddd', ARGV[i + 1])
    -- Equal charges are first tried as one, with no wait. Their cost is a, and the capacity c.
    if times > 1 then
      local sum = a * times
      local answer = sum <= c and calls[name](key, sum, 0, c, d, e, f, g, h, j) or refuse(0, 0)
      answers[#answers + 1] = answer
      times = struct.unpack('<d', answer) == 1 and 0 or times
    end
    for _ = 1, times do
      answers[#answers + 1] = calls[name](key, a, b, c, d, e, f, g, h, j) or DONE
    end
  end
  for key, lifetime in pairs(lifetimes) do
    redis.call('SET', key, values[key], 'PX', millis(lifetime))
  end
  return struct.pack('<dd', now, epoch.start) .. table.concat(answers)
end
