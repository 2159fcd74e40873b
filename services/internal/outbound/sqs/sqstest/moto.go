// Package sqstest runs moto, an emulator of SQS.
package sqstest

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const region, key = "eu-west-1", "testing"

// serve prints its port, and ends when its input does, even if the test was killed.
const serve = `
import sys
from moto.server import ThreadedMotoServer
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
server.stop()
`

// Moto is a running emulator, and a client for it.
type Moto struct {
	*sqs.Client
	// Env lets a Python program use boto3 with this emulator and nothing else.
	Env []string
}

// Start runs the emulator on loopback until the test ends.
func Start(tb testing.TB) *Moto {
	tb.Helper()
	packages := os.Getenv("HOOKFERRY_TEST_MOTO_PACKAGES")
	require.DirExists(tb, packages, "HOOKFERRY_TEST_MOTO_PACKAGES is not set; run the test through .ci/with-services")
	env := []string{
		"PYTHONPATH=" + packages, "AWS_ACCESS_KEY_ID=" + key, "AWS_SECRET_ACCESS_KEY=" + key, "AWS_DEFAULT_REGION=" + region,
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "NO_PROXY=*",
	}
	command := exec.CommandContext(tb.Context(), "python3", "-c", serve)
	command.Env, command.Stderr = append(os.Environ(), env...), tb.Output()
	_, err := command.StdinPipe()
	require.NoError(tb, err)
	stdout, err := command.StdoutPipe()
	require.NoError(tb, err)
	require.NoError(tb, command.Start())
	tb.Cleanup(func() { _ = command.Wait() }) // The test's context has killed it.
	port, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(tb, err, "moto did not start")

	url := "http://127.0.0.1:" + strings.TrimSpace(port)
	return &Moto{Env: append(env, "AWS_ENDPOINT_URL="+url), Client: sqs.New(sqs.Options{
		Region: region, BaseEndpoint: &url,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: key, SecretAccessKey: key}, nil
		}),
	})}
}

// NewQueue creates a queue that takes messages of up to maxBytes, and returns an endpoint's settings for it.
func (m *Moto) NewQueue(tb testing.TB, name string, maxBytes int) *credentials.SQS {
	tb.Helper()
	attributes := map[string]string{"MaximumMessageSize": strconv.Itoa(maxBytes)}
	if strings.HasSuffix(name, ".fifo") {
		attributes["FifoQueue"] = "true"
	}
	created, err := m.CreateQueue(tb.Context(), &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes})
	require.NoError(tb, err)
	return &credentials.SQS{QueueURL: *created.QueueUrl, Region: region, AccessKeyID: key, SecretAccessKey: key}
}
