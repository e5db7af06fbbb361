-- The permits of one key are a sorted set of leases, scored by when they run out.
function calls.renew_permit(key, lease)
  redis.call('ZADD', key, now + LEASE, lease)
  redis.call('PEXPIRE', key, millis(LEASE))
end

function calls.enter(key, lease, permits)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
  local others = redis.call('ZCARD', key)
  if others >= permits then
    return refuse(ASK_AGAIN, 0)
  end
  calls.renew_permit(key, lease)
  return admit(0, permits - others - 1, 0)
end

function calls.leave(key, lease)
  redis.call('ZREM', key, lease)
end
