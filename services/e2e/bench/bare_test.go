//go:build linux

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

// bareURLVariable makes this test binary the bare client, so that its CPU is counted apart from the receiver's.
const bareURLVariable = "HOOKFERRY_BENCH_BARE_URL"

const (
	bareConnections = 64
	bareRequests    = 40_000
	// bareRounds is the number of rounds after the warm-up. Their median is used, because every ratio depends on it.
	bareRounds = 5
)

type bareRound struct{ CPU, Elapsed time.Duration }

// baseline configures the bare client, which only signs and sends. Its cost is the least that a delivery can cost.
type baseline struct {
	// binary, if set, is run in place of this build.
	binary string
	secure bool
	// file holds the payloads. If it is empty, the generated orders are used.
	file string
}

var bareCosts = map[baseline]time.Duration{}

// cost is the CPU time of one request. It is measured once in a run, when first needed.
func (base baseline) cost(b *testing.B) time.Duration {
	b.Helper()
	if known, ok := bareCosts[base]; ok {
		return known
	}
	requests := scaled(bareRequests)
	r := newReceiver(b, base.secure)
	f := r.expect(group{name: "the bare client's receiver", fanOut: 1}, (1+bareRounds)*requests, nil)
	self, err := os.Executable()
	require.NoError(b, err)
	client := exec.CommandContext(b.Context(), self, fmt.Sprint("-scale=", *scale), "-payloads="+base.file)
	client.Env, client.Stderr = append(os.Environ(), bareURLVariable+"="+r.url+"/0"), os.Stderr
	output, err := client.Output()
	require.NoError(b, err)
	f.await(b)

	var round bareRound
	require.NoError(b, json.Unmarshal(output, &round))
	bareCosts[base] = round.CPU / time.Duration(requests)
	results.add(row{what: "A bare signing client" + base.String(), figure: fmt.Sprintf("%.1f CPU-µs, %.0f/s",
		bareCosts[base].Seconds()*1e6, float64(requests)/round.Elapsed.Seconds())})
	return bareCosts[base]
}

func (base baseline) String() string {
	switch {
	case base.secure:
		return ", HTTPS"
	case base.file != "":
		return ", payloads from the file"
	}
	return ""
}

func (base baseline) payloads() ([]payload, error) {
	if base.file == "" {
		return orders(), nil
	}
	return readPayloads(base.file)
}

// runBareClient prints its median round.
func runBareClient() error {
	payloads, err := baseline{file: *payloadFile}.payloads()
	if err != nil {
		return err
	}
	client := bareClient{url: os.Getenv(bareURLVariable), payloads: payloads, transport: &http.Transport{
		MaxIdleConnsPerHost: bareConnections, DisableCompression: true,
	}}
	time.AfterFunc((1+bareRounds)*rig.Timeout, func() { panic("the bare client is stuck") })
	requests := scaled(bareRequests)
	var rounds []bareRound
	for round := range 1 + bareRounds {
		cpu, began := ownCPU(), time.Now()
		if err := client.sendAll(round*requests, requests); err != nil {
			return err
		}
		rounds = append(rounds, bareRound{CPU: ownCPU() - cpu, Elapsed: time.Since(began)})
	}
	rounds = rounds[1:]
	slices.SortFunc(rounds, func(a, b bareRound) int { return int(a.CPU - b.CPU) })
	return json.NewEncoder(os.Stdout).Encode(rounds[bareRounds/2])
}

type bareClient struct {
	url       string
	payloads  []payload
	transport *http.Transport
}

func (c bareClient) sendAll(first, count int) error {
	var taken atomic.Int64
	var sending errgroup.Group
	for range bareConnections {
		sending.Go(func() error {
			for n := int(taken.Add(1)); n <= count; n = int(taken.Add(1)) {
				if err := c.send(first + n - 1); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return sending.Wait()
}

func (c bareClient) send(number int) error {
	body := c.payloads[number%len(c.payloads)].Data
	signed, err := signature.SignTimestamped(time.Now(), body, "whsec_the-bare-client-s-secret")
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Localoy-Event-Id", "0-"+strconv.Itoa(number))
	request.Header.Set("X-Localoy-Signature", signed)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
