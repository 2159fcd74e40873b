-- Claims attempts, and returns 1 for each claim that holds and 0 for each that does not.
--
-- KEYS[n] is an attempt's mark and ARGV[1 + n] the record that claims it.
-- ARGV[1] is how long a mark lives.

local granted = {}
for n = 1, #KEYS do
  local claimant = ARGV[1 + n]
  local holder, counted = string.match(redis.call('GET', KEYS[n]) or '', '^([^!]*)(!?)$')
  if holder == '' or holder == claimant then
    redis.call('SET', KEYS[n], claimant .. counted, 'EX', ARGV[1])
    granted[n] = 1
  else
    granted[n] = 0
  end
end
return granted
