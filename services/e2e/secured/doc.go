// Package secured drives the built binary against backends that are set up as in
// production: with TLS, credentials, ACLs and failover. It needs the build tag integration.
package secured
