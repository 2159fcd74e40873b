-- Applies changes to endpoints' health, in order, and returns each one's new entry and grace field.
--
-- KEYS[1] is the hash of entries by endpoint id. An entry is
-- "epoch failures failing_since held_until disabled_at disabled_reason".
-- If those failures began a grace period, the field "<id>:grace" is "failing_since grace_since".
-- KEYS[1 + n] is the key of the nth change's attempt, which claim.lua also uses.
-- The last key is the index of failing endpoints: a hash of the time of each one's latest failure.
-- ARGV[1] is the TTL of those keys, in seconds; then come eleven values for each change.

local COUNTS, COUNTS_BELOW_THRESHOLD = 0, 1

-- Reports whether an attempt's failure is new, and records it by appending "!" to the value of the attempt's key.
local function is_new(attempt_key)
  local value = redis.call('GET', attempt_key) or ''
  if value == '' then
    redis.call('SET', attempt_key, '!', 'EX', ARGV[1])
  elseif string.sub(value, -1) ~= '!' then
    redis.call('SET', attempt_key, value .. '!', 'KEEPTTL')
  else
    return false
  end
  return true
end

local failing_key = KEYS[#KEYS]
local replies = {}
for n = 1, #KEYS - 2 do
  local at = 1 + (n - 1) * 11
  local endpoint, kind, disable = ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  local change_epoch, now, hold = tonumber(ARGV[at + 4]), tonumber(ARGV[at + 5]), tonumber(ARGV[at + 6])
  local max_failures, min_duration = tonumber(ARGV[at + 7]), tonumber(ARGV[at + 8])
  local counting, grace_since, grace_period = tonumber(ARGV[at + 9]), tonumber(ARGV[at + 10]), tonumber(ARGV[at + 11])

  local stored = redis.call('HMGET', KEYS[1], endpoint, endpoint .. ':grace')
  local entry, grace = stored[1] or '', stored[2] or ''
  local epoch, failures, since, held, disabled_at, reason = string.match(entry, '^(%d+) (%d+) (%d+) (%d+) (%d+) (.*)$')
  if not epoch or tonumber(epoch) < change_epoch then
    epoch, failures, since, held, disabled_at, reason = change_epoch, 0, 0, 0, 0, ''
  end
  epoch, failures, since, held, disabled_at = tonumber(epoch), tonumber(failures), tonumber(since), tonumber(held), tonumber(disabled_at)

  local function meets_threshold(count)
    local failing_for = since == 0 and 0 or math.max(now - since, 0)
    return max_failures > 0 and count >= max_failures and failing_for >= min_duration
  end

  -- After partitions are added, an endpoint can have two lanes. The latest grace period that either began covers both.
  local grace_failing_since, stored_grace_since = string.match(grace, '^(%d+) (%d+)$')
  local latest_grace_since = grace_since
  if failures > 0 and tonumber(grace_failing_since) == since then
    latest_grace_since = math.max(grace_since, tonumber(stored_grace_since))
  end
  if counting == COUNTS and latest_grace_since > grace_since and now < latest_grace_since + grace_period then
    counting = COUNTS_BELOW_THRESHOLD
  end

  -- Ignore a change from before the endpoint was last enabled.
  if epoch == change_epoch then
    if kind == 'delivered' then
      failures, since = 0, 0
    elseif kind == 'failed' then
      local counts = counting == COUNTS or counting == COUNTS_BELOW_THRESHOLD and not meets_threshold(failures + 1)
      if is_new(KEYS[1 + n]) and counts then
        failures = failures + 1
        if since == 0 then since = now end
      end
      held = math.max(held, hold)
      if disable == '' and counting == COUNTS and meets_threshold(failures) then
        disable = 'too_many_failures'
      end
    end
    -- As in DisabledState.Supersedes, a manual disable replaces an automatic one.
    if disable ~= '' and reason == '' or disable == 'manual' and reason ~= 'suspended' then
      reason, disabled_at = disable, now
    end
    entry = string.format('%d %d %d %d %d %s', epoch, failures, since, held, disabled_at, reason)
    redis.call('HSET', KEYS[1], endpoint, entry)
    if failures == 0 or reason ~= '' then
      redis.call('HDEL', failing_key, endpoint)
    elseif kind == 'failed' then
      redis.call('HSET', failing_key, endpoint, ARGV[at + 5])
    end

    if failures > 0 and grace_since > 0 then
      grace = string.format('%d %d', since, latest_grace_since)
      redis.call('HSET', KEYS[1], endpoint .. ':grace', grace)
    elseif failures == 0 and grace ~= '' then
      grace = ''
      redis.call('HDEL', KEYS[1], endpoint .. ':grace')
    end
  end
  replies[2 * n - 1], replies[2 * n] = entry, grace
end
return replies
