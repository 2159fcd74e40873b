-- Claims attempts, and returns 1 for each claim that is granted and 0 for each that is not.
--
-- KEYS[n] is an attempt's key. Its value is the claiming record, followed by "!" once apply.lua
-- has seen the attempt fail. ARGV has two values for each key: the record that
-- claims it, and the TTL in seconds.

local granted = {}
for n = 1, #KEYS do
  local claimant, ttl = ARGV[2 * n - 1], ARGV[2 * n]
  local holder, counted = string.match(redis.call('GET', KEYS[n]) or '', '^([^!]*)(!?)$')
  if holder == '' or holder == claimant then
    redis.call('SET', KEYS[n], claimant .. counted, 'EX', ttl)
    granted[n] = 1
  else
    granted[n] = 0
  end
end
return granted
