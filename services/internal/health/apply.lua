-- Applies changes to endpoints' health, in order, and returns each one's new entry.
--
-- KEYS[1] is the hash of entries by endpoint id. An entry is
-- "epoch failures failing_since held_until disabled_at disabled_reason".
-- KEYS[1 + n] is the mark of the attempt behind the nth change.
-- ARGV[1] is how long a mark lives; then come eight values for each change.

local entries = {}
for n = 1, #KEYS - 1 do
  local at = 1 + (n - 1) * 8
  local endpoint, kind, disable = ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  local change_epoch, now, hold = tonumber(ARGV[at + 4]), tonumber(ARGV[at + 5]), tonumber(ARGV[at + 6])
  local max_failures, min_duration = tonumber(ARGV[at + 7]), tonumber(ARGV[at + 8])

  local entry = redis.call('HGET', KEYS[1], endpoint) or ''
  local epoch, failures, since, held, disabled_at, reason = string.match(entry, '^(%d+) (%d+) (%d+) (%d+) (%d+) (.*)$')
  if not epoch or tonumber(epoch) < change_epoch then
    epoch, failures, since, held, disabled_at, reason = change_epoch, 0, 0, 0, 0, ''
  end
  epoch, failures, since, held, disabled_at = tonumber(epoch), tonumber(failures), tonumber(since), tonumber(held), tonumber(disabled_at)

  -- What began before the last Enable does not count.
  if epoch == change_epoch then
    if kind == 'delivered' then
      failures, since = 0, 0
    elseif kind == 'failed' then
      -- A mark that ends in "!" has been counted.
      local mark = redis.call('GET', KEYS[1 + n]) or ''
      if string.sub(mark, -1) ~= '!' then
        if mark == '' then
          redis.call('SET', KEYS[1 + n], '!', 'EX', ARGV[1])
        else
          redis.call('SET', KEYS[1 + n], mark .. '!', 'KEEPTTL')
        end
        failures = failures + 1
        if since == 0 then since = now end
      end
      held = math.max(held, hold)
      if disable == '' and max_failures > 0 and failures >= max_failures and math.max(now - since, 0) >= min_duration then
        disable = 'too_many_failures'
      end
    end
    -- As in Switch.Supersedes, a person's Disable takes over from the profile's.
    if disable ~= '' and reason == '' or disable == 'manual' and reason ~= 'suspended' then
      reason, disabled_at = disable, now
    end
    entry = string.format('%d %d %d %d %d %s', epoch, failures, since, held, disabled_at, reason)
    redis.call('HSET', KEYS[1], endpoint, entry)
  end
  entries[n] = entry
end
return entries
