package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
)

// divideRateLimit reads Convoy's limit, which counts requests in this many seconds, or in a duration such as 1m.
func divideRateLimit(it *item, text string) error {
	period, err := parseDuration(text)
	switch {
	case it.RateLimit == nil || *it.RateLimit == 0:
		return nil
	case err != nil || *period <= 0:
		return errors.New("must be a number of seconds, or a duration such as 1m")
	}
	*it.RateLimit /= period.Seconds()
	return nil
}

// setCurrentSecret takes the newest of Convoy's secrets that is not due to expire.
func setCurrentSecret(it *item, text string) error {
	var secrets []struct {
		Value     string
		ExpiresAt string `json:"expires_at"`
	}
	if json.Unmarshal([]byte(text), &secrets) != nil {
		return errOtherMeaning
	}
	for _, secret := range slices.Backward(secrets) {
		if secret.Value != "" && secret.ExpiresAt == "" {
			it.Secret = cmp.Or(it.Secret, &secret.Value)
			return nil
		}
	}
	return errors.New("has no current secret; give that as secret, and remove secrets from the row")
}

// addAPIKey turns Convoy's authentication into a header.
func addAPIKey(it *item, text string) error {
	var given struct {
		Type   string
		APIKey struct {
			Name  string `json:"header_name"`
			Value string `json:"header_value"`
		} `json:"api_key"`
	}
	if json.Unmarshal([]byte(text), &given) != nil || given.Type != "" && given.Type != "api_key" {
		return errors.New("only an API key can be imported; give the credentials as oauth2 or headers, and remove authentication from the row")
	}
	if given.APIKey.Name != "" {
		if it.Headers == nil {
			it.Headers = map[string]string{}
		}
		it.Headers[given.APIKey.Name] = given.APIKey.Value
	}
	return nil
}

// checkConvoyTypes refuses an endpoint from Convoy that does not say what it subscribes to. It would get every type.
func checkConvoyTypes(it item, cells []cell) error {
	fromConvoy := slices.ContainsFunc(cells, func(c cell) bool {
		return fold(c.heading) == "ratelimitduration" || fold(c.heading) == "advancedsignatures"
	})
	if fromConvoy && it.EventTypes == nil {
		return errors.New("event_types: is required, because Convoy keeps them in its subscriptions; copy them to the row, or give * for all")
	}
	return nil
}
