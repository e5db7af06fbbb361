-- Sliding logs, as in SlidingLog.java. A value is the total, then pairs of a time and an amount,
-- oldest first. Only the log of the empty key, which ends in a colon, can have held slots.
local ENTRY, MOST_ENTRIES, ASK_AGAIN = 16, 1024, 20000

local function entryAt(entries, at)
  return struct.unpack('<dd', entries, at)
end

local function readLog(key, period)
  local value = values[key]
  if not value then
    return { total = 0, entries = '' }
  end
  local total, at = struct.unpack('<d', value)
  while at < #value do
    local time, amount = entryAt(value, at)
    if time + period > now then
      break
    end
    total, at = total - amount, at + ENTRY
  end
  return { total = total, entries = value:sub(at) }
end

local function writeLog(key, log, period)
  local reset = log.total > 0 and entryAt(log.entries, #log.entries - ENTRY + 1) + period - now or 0
  store(key, struct.pack('<d', log.total) .. log.entries, reset)
  return reset
end

local function append(log, time, amount, capacity, period)
  if amount <= 0 then
    return 0
  end
  local step = capacity > MOST_ENTRIES and max(1, floor(period / MOST_ENTRIES)) or 1
  time = time + -time % step
  local entries, merged = log.entries, 0
  if log.total > 0 then
    local lastTime, lastAmount = entryAt(entries, #entries - ENTRY + 1)
    if lastTime >= time then
      entries, time, merged = entries:sub(1, -ENTRY - 1), lastTime, lastAmount
    end
  end
  log.total, log.entries = log.total + amount, entries .. struct.pack('<dd', time, merged + amount)
  return time
end

-- How long until this much has left the log, or nil if it holds less.
local function untilFreed(log, excess, period)
  if excess <= 0 then
    return 0
  end
  for at = 1, #log.entries, ENTRY do
    local time, amount = entryAt(log.entries, at)
    excess = excess - amount
    if excess <= 0 then
      return time + period - now
    end
  end
end

-- A dead node's slots count until one window after its lease has run out.
local function heldSlots(key)
  local total, holds = 0, key:sub(-1) == ':' and redis.call('HGETALL', key .. 'held') or {}
  for i = 1, #holds, 2 do
    local ends, slots = struct.unpack('<dd', holds[i + 1])
    if ends > now then
      total = total + slots
    else
      redis.call('HDEL', key .. 'held', holds[i])
    end
  end
  return total
end

function calls.renew_hold(key, lease, slots, period)
  redis.call('HSET', key .. 'held', lease, struct.pack('<dd', now + LEASE + period, slots))
  redis.call('PEXPIRE', key .. 'held', millis(LEASE + period))
end

-- Logs what has already been admitted, whether or not it fits.
function calls.add_to_log(key, amount, age, capacity, period)
  local log = readLog(key, period)
  append(log, now - age, amount, capacity, period)
  writeLog(key, log, period)
end

function calls.start_window(key, lease, used, capacity, period)
  redis.call('HDEL', key .. 'held', lease)
  calls.add_to_log(key, used, 0, capacity, period)
end

-- With a lease, the cost is held and not logged. `nodes` is 0 for a long window, whose caller
-- brings the last count that it saw instead.
function calls.sliding_log(key, cost, maxWait, capacity, period, lease, nodes, seen, age, seenEpoch)
  noticeLoss()
  local log, room = readLog(key, period), capacity
  if nodes > 0 then
    local unknown = epoch.start + period - now
    if unknown > 0 then
      return refuse(unknown + maxWait, 0)
    end
    room = capacity - floor(capacity / nodes) * max(0, nodes - nodesInStep(period))
  elseif seenEpoch ~= epoch.start and seen > log.total then
    append(log, now - age, seen - log.total, capacity, period)
    writeLog(key, log, period)
  end
  local held = heldSlots(key)
  local free = room - held - log.total
  local wait = untilFreed(log, cost - free, period)
  if not wait or wait > maxWait then
    local mayChange = lease > 0 and (held > 0 or room < capacity)
    return refuse(min(wait or period + maxWait, mayChange and ASK_AGAIN or LONGEST), max(0, free))
  end
  if lease > 0 then
    calls.renew_hold(key, lease, cost, period)
    return admit(0, free - cost, period)
  end
  local time = append(log, now + wait, cost, capacity, period)
  return admit(wait, max(0, free - cost), writeLog(key, log, period), time)
end

function calls.refund_log(key, amount, period, charged)
  local log = readLog(key, period)
  for at = #log.entries - ENTRY + 1, 1, -ENTRY do
    local time, logged = entryAt(log.entries, at)
    if time == charged then
      local rest = logged > amount and struct.pack('<dd', time, logged - amount) or ''
      log.entries = log.entries:sub(1, at - 1) .. rest .. log.entries:sub(at + ENTRY)
      log.total = log.total - min(logged, amount)
      writeLog(key, log, period)
      return
    end
  end
end

-- Takes so much from the newest entries.
function calls.give_back_log(key, amount, period)
  local log = readLog(key, period)
  for at = #log.entries - ENTRY + 1, 1, -ENTRY do
    local time, logged = entryAt(log.entries, at)
    if amount > 0 then
      calls.refund_log(key, amount, period, time)
    end
    amount = amount - logged
  end
end
