-- Claims attempts, and returns 1 for each claim that holds and 0 for each that does not.
--
-- KEYS[n] is an attempt's mark. ARGV has two values for each: the record that
-- claims it, and how long the mark lives.

local granted = {}
for n = 1, #KEYS do
  local claimant, life = ARGV[2 * n - 1], ARGV[2 * n]
  local holder, counted = string.match(redis.call('GET', KEYS[n]) or '', '^([^!]*)(!?)$')
  if holder == '' or holder == claimant then
    redis.call('SET', KEYS[n], claimant .. counted, 'EX', life)
    granted[n] = 1
  else
    granted[n] = 0
  end
end
return granted
