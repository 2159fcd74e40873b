package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// checkSettingsInUse compares the config file with what endpoints name. It refuses a file that would change a partner's payload version.
func (n *node) checkSettingsInUse(ctx context.Context) error {
	if !n.sends() && !n.runs(topics.Fanout) {
		return nil
	}
	var unlisted controldb.VersionsInUseError
	var profiles []string
	var kinds []endpoint.Kind
	err := backoff.Retry(ctx, n.log, "compare the config file with the endpoints", func(ctx context.Context) (err error) {
		if err = n.store.Endpoints.AdoptVersions(ctx, n.file.Versions.Names()); errors.As(err, &unlisted) {
			return nil
		} else if err == nil && n.sends() {
			profiles, err = n.store.Endpoints.ProfilesInUse(ctx)
		}
		if err == nil && n.runs(apiService) {
			kinds, err = n.store.Endpoints.KindsInUse(ctx)
		}
		return err
	})
	if unlisted != nil {
		return fmt.Errorf("%w; %s", unlisted, controldb.VersionsRemedy)
	}
	known := n.file.Profiles.Names()
	if gone := slices.DeleteFunc(profiles, func(name string) bool { return slices.Contains(known, name) }); len(gone) > 0 {
		n.log.Warn("endpoints' profiles are left out, so they get the default one's signature and envelope; add them to --profiles or the config file",
			"profiles", gone, "default", n.file.Profiles.Default().Name)
	}
	if gone := slices.DeleteFunc(kinds, func(kind endpoint.Kind) bool { return slices.Contains(n.EndpointKinds, kind) }); len(gone) > 0 {
		n.log.Warn("endpoints of kinds that --endpoint-kinds leaves out still get deliveries; list them with hookferry endpoints --kind",
			"kinds", endpoint.KindNames(gone))
	}
	return err
}
