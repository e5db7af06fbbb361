-- Buckets and fixed windows, with the arithmetic of Bucket.java and FixedWindow.java.
local LONGEST = 2 ^ 50

local function balance(key)
  if values[key] then
    return struct.unpack('<dd', values[key])
  end
  return 0, 0
end

-- How long until a bucket has drained by so many tokens. A nanosecond of rounding is forgiven.
local function draining(stamp, tokens, perToken)
  return max(0, stamp + ceil(min(LONGEST, tokens * perToken) - 0.001) - now)
end

local function tokensLeft(stamp, used, capacity, perToken)
  return floor(max(0, capacity - max(0, used - (now - stamp) / perToken) + 1e-6))
end

local function bucket(key, level, cost, maxWait, capacity, perToken)
  local stamp, used = balance(key)
  used = min(used, capacity)
  local wait = draining(stamp, used - level, perToken)
  if wait > maxWait then
    return refuse(wait, tokensLeft(stamp, used, capacity, perToken))
  end
  used = used - (now + wait - stamp) / perToken
  stamp, used = now + wait, (wait == 0 and max(0, used) or used) + cost
  local reset = draining(stamp, used, perToken)
  store(key, struct.pack('<dd', stamp, used), reset)
  return admit(wait, tokensLeft(stamp, used, capacity, perToken), reset)
end

function calls.token_bucket(key, cost, maxWait, capacity, perToken)
  return bucket(key, capacity - cost, cost, maxWait, capacity, perToken)
end

function calls.leaky_bucket(key, cost, maxWait, capacity, perToken)
  return bucket(key, 0, cost, maxWait, capacity, perToken)
end

function calls.refund_bucket(key, amount, capacity, perToken)
  if values[key] then
    local stamp, used = balance(key)
    used = min(used, capacity) - amount
    store(key, struct.pack('<dd', stamp, used), draining(stamp, used, perToken))
  end
end

function calls.fixed_window(key, cost, maxWait, capacity, period)
  local start, used = balance(key)
  local wait = max(0, (used + cost <= capacity and start or start + period) - now)
  if wait > maxWait then
    return refuse(wait, start > now and 0 or max(0, capacity - used))
  end
  if start + period <= now + wait then
    start, used = now + wait, 0
  end
  used = used + cost
  store(key, struct.pack('<dd', start, used), start + period - now)
  return admit(wait, start > now and 0 or capacity - used, start + period - now, start)
end

function calls.refund_window(key, amount, period, charged)
  local start, used = balance(key)
  if start == charged then
    store(key, struct.pack('<dd', start, max(0, used - amount)), start + period - now)
  end
end

function calls.give_back_window(key, amount, period)
  if values[key] then
    calls.refund_window(key, amount, period, (balance(key)))
  end
end
