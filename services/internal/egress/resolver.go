package egress

import "errors"

// ErrResolver means that our own DNS resolver does not answer at all, which is no fault of the endpoint.
var ErrResolver = errors.New("our DNS resolver does not answer")
