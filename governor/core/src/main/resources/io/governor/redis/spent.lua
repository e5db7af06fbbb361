-- A gate's token has its count of uses, and the time when that may be forgotten.
function calls.spend(key, allowed, issued, lifetime)
  noticeLoss()
  local uses = values[key] and struct.unpack('<d', values[key]) or 0
  if uses >= allowed or issued <= epoch.wallClock then
    return refuse(0, 0)
  end
  store(key, struct.pack('<dd', uses + 1, now + lifetime), lifetime)
end

function calls.unspend(key)
  if values[key] then
    local uses, ends = struct.unpack('<dd', values[key])
    store(key, struct.pack('<dd', max(0, uses - 1), ends), ends - now)
  end
end
