// Package upgrade replaces the last release's services with the present ones, one at a time and under load. Run it with make test-upgrade.
package upgrade
