-- Times are microseconds on Redis's clock, which Lua's numbers hold exactly.
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

-- How long a key outlives its use, in milliseconds.
local GRACE = 1000
