package credentials

import "encoding/base64"

// NewPullToken returns a random token for a pull endpoint. It needs no quotes in a shell.
func NewPullToken() string { return "hfpull_" + base64.RawURLEncoding.EncodeToString(randomKey()) }
