-- A limit's bans are a sorted set of ids, scored by when they began. No two have the same score,
-- so a node that has read up to one score misses none.

function calls.drop_bans(key, age)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now - age)
end

function calls.ban(key, id, length, most)
  local latest = redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]
  redis.call('ZADD', key, max(now, (latest or 0) + 1), id)
  calls.drop_bans(key, length)
  redis.call('ZREMRANGEBYRANK', key, 0, -most - 1)
  redis.call('PEXPIRE', key, millis(length))
end

-- Answers with the ban's age, its id and its score.
function calls.next_ban(key, after)
  local ban = redis.call('ZRANGEBYSCORE', key, after + 1, '+inf', 'WITHSCORES', 'LIMIT', 0, 1)
  if not ban[1] then
    return refuse(0, 0)
  end
  return admit(max(0, now - ban[2]), tonumber(ban[1]), 0, tonumber(ban[2]))
end
