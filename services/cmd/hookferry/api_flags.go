package main

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// apiFlags are shared by the commands that call the API.
type apiFlags struct {
	URL        string `default:"http://127.0.0.1:8080" help:"Address of the API."`
	APIKey     string `placeholder:"KEY" help:"An API key. Required."`
	APIKeyFile string `placeholder:"FILE" help:"Read --api-key from a file."`
}

func (f *apiFlags) readKey() error {
	if err := readSecret("api-key", &f.APIKey, f.APIKeyFile); err != nil || f.APIKey != "" {
		return err
	}
	return errors.New("--api-key is required; hookferry dev prints its key when it starts")
}

func (f *apiFlags) connect() (*apiclient.API, error) {
	if err := f.readKey(); err != nil {
		return nil, err
	}
	return apiclient.New(f.URL, f.APIKey)
}
