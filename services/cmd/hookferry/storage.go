package main

import (
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

type databaseFlags struct {
	DatabaseURL     string `placeholder:"URL" help:"Such as postgres://user:password@host:5432/hookferry."`
	DatabaseURLFile string `placeholder:"FILE" help:"Read --database-url from a file. A new password in it needs no restart."`
}

// storageFlags say where the data is.
type storageFlags struct {
	databaseFlags `embed:"" group:"PostgreSQL"`

	ClickHouseURL      string `name:"clickhouse-url" group:"ClickHouse" placeholder:"URL" help:"Keep the delivery log in ClickHouse, such as at https://user:password@host:8443/hookferry. To move a log that exists, see hookferry log copy."`
	ClickHouseURLFile  string `name:"clickhouse-url-file" group:"ClickHouse" placeholder:"FILE" help:"Read --clickhouse-url from a file. A new password in it needs no restart."`
	ClickHouseCAFile   string `name:"clickhouse-ca-file" group:"ClickHouse" placeholder:"FILE" help:"PEM CA certificates to trust instead of the system's."`
	ClickHouseCertFile string `name:"clickhouse-cert-file" group:"ClickHouse" placeholder:"FILE" help:"PEM client certificate. A renewed one needs no restart."`
	ClickHouseKeyFile  string `name:"clickhouse-key-file" group:"ClickHouse" placeholder:"FILE" help:"PEM key of the client certificate."`
}

func (f *storageFlags) readURLs() error {
	return errors.Join(readSecret("database-url", &f.DatabaseURL, f.DatabaseURLFile), readSecret("clickhouse-url", &f.ClickHouseURL, f.ClickHouseURLFile))
}

// requireStore is for the commands that need nothing but the store.
func (f *storageFlags) requireStore() (*store.Store, error) {
	if err := f.readURLs(); err != nil {
		return nil, err
	}
	if f.DatabaseURL == "" {
		return nil, errors.New("--database-url is required")
	}
	return f.openStore()
}

func (f *storageFlags) openStore() (*store.Store, error) {
	opened, err := store.OpenPostgres(currentSecret(f.DatabaseURL, f.DatabaseURLFile))
	if err != nil {
		return nil, fmt.Errorf("--database-url: %w", err)
	}
	if f.ClickHouseURL == "" {
		return opened, nil
	}
	files := tlsdial.Files{CA: f.ClickHouseCAFile, Cert: f.ClickHouseCertFile, Key: f.ClickHouseKeyFile}
	clickHouse, err := store.OpenClickHouse(currentSecret(f.ClickHouseURL, f.ClickHouseURLFile), files)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	opened.UseClickHouse(clickHouse)
	return opened, nil
}
