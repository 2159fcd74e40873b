package kafkaauth

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/aws"
)

// credentialsTimeout limits a request for a token or for credentials, during which a connection waits.
const credentialsTimeout = 10 * time.Second

// mskIAM signs with credentials from the AWS SDK's default chain. The SDK caches and renews them.
func mskIAM(ctx context.Context) (sasl.Mechanism, error) {
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the AWS settings: %w", err)
	}
	return aws.ManagedStreamingIAM(func(ctx context.Context) (aws.Auth, error) {
		ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
		defer cancel()
		found, err := settings.Credentials.Retrieve(ctx)
		if err != nil {
			return aws.Auth{}, &credentialsError{err, "give the process an IAM role, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"}
		}
		return aws.Auth{AccessKey: found.AccessKeyID, SecretKey: found.SecretAccessKey, SessionToken: found.SessionToken}, nil
	}), nil
}
