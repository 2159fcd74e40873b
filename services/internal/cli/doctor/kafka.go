package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const grantACLs = "grant the ACLs that hookferry topics --print lists"

func (c Config) checkKafka(ctx context.Context, out *collector) {
	if c.Auth.Exposed() {
		out.add(Warning, "credentials go to the brokers unencrypted", "use the brokers' TLS port, and --kafka-tls")
	}
	seeds := c.probeBrokers(ctx, c.Kafka.Brokers)
	first := slices.IndexFunc(seeds, func(probe brokerProbe) bool { return probe.err == nil })
	c.reportProbes(out, seeds, "check --kafka-brokers and --kafka-tls, and that the broker is up and no firewall is in the way")
	if first < 0 {
		return
	}
	advertised := slices.DeleteFunc(slices.Clone(seeds[first].brokers), func(address string) bool { return slices.Contains(c.Kafka.Brokers, address) })
	c.reportProbes(out, c.probeBrokers(ctx, advertised), "the cluster advertises this address: make it reachable from here, or correct advertised.listeners")

	client, err := c.Kafka.NewClient(kgo.SeedBrokers(seeds[first].address))
	if err != nil {
		out.add(Fault, err.Error(), "check --kafka-brokers")
		return
	}
	defer client.Close()
	out.subject = "topics"
	c.Kafka.Sources = c.checkPatterns(ctx, out, client)
	var survey topics.TopicInfos
	if err := c.step(ctx, func(ctx context.Context) (err error) { survey, err = c.Kafka.Describe(ctx, client); return err }); err != nil {
		out.add(Fault, err.Error(), cmp.Or(c.Auth.Advice(err), "fix the connections to the brokers first"))
		return
	}
	c.checkTopics(out, survey)
	if c.CreatesTopics {
		c.checkCreation(ctx, out, client)
	}
	out.subject = "groups"
	c.checkGroups(ctx, out, client)
}

// brokerProbe is the result of a metadata request to one broker: the brokers that it advertises, or an error.
type brokerProbe struct {
	address string
	brokers []string
	err     error
}

func (c Config) probeBrokers(ctx context.Context, addresses []string) []brokerProbe {
	all := make([]brokerProbe, len(addresses))
	var wg sync.WaitGroup
	for i, address := range addresses {
		wg.Go(func() {
			all[i].address = address
			all[i].err = c.step(ctx, func(ctx context.Context) (err error) { all[i].brokers, err = c.probeBroker(ctx, address); return err })
		})
	}
	wg.Wait()
	return all
}

// probeBroker sends one metadata request to exactly this broker, so that an error is known to come from it.
func (c Config) probeBroker(ctx context.Context, address string) (brokers []string, err error) {
	client, err := c.Kafka.NewClient(kgo.SeedBrokers(address))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{}
	response, err := request.RequestWith(ctx, client.SeedBrokers()[0])
	if err != nil {
		return nil, err
	}
	for _, broker := range response.Brokers {
		brokers = append(brokers, net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port))))
	}
	return brokers, nil
}

func (c Config) reportProbes(out *collector, probes []brokerProbe, fix string) {
	for _, probe := range probes {
		if probe.err == nil {
			out.ok("broker %s answers", probe.address)
		} else {
			out.add(Fault, fmt.Sprintf("broker %s: %v", probe.address, probe.err), cmp.Or(c.Auth.Advice(probe.err), fix))
		}
	}
}

func (c Config) checkCreation(ctx context.Context, out *collector, client *kgo.Client) {
	// Each missing topic can take several dry runs, so this counts as two steps.
	validating, cancel := context.WithTimeout(ctx, 2*c.Timeout)
	defer cancel()
	if err := c.Kafka.ValidateCreate(validating, client); err != nil {
		out.add(Fault, "Kafka would refuse to create "+err.Error(),
			"remove the cause, or provision what hookferry topics --print lists and serve with --no-create-topics")
		return
	}
	for _, profile := range c.Kafka.OnDemand {
		if err := c.step(ctx, func(ctx context.Context) error { return c.Kafka.ValidateOnDemand(ctx, client, profile) }); err != nil {
			out.add(Warning, "deliveries with the profile "+profile+" would wait, because Kafka would refuse to create "+err.Error(),
				"remove the cause, provision what hookferry topics --print lists, or leave the profile out of --profiles")
		}
	}
}

func (c Config) checkGroups(ctx context.Context, out *collector, client *kgo.Client) {
	var refused []string
	err := c.step(ctx, func(ctx context.Context) error {
		for _, group := range c.Kafka.Prefix.AllGroups() {
			// Kafka lists no permissions for a group that does not exist yet. A heartbeat from an unknown member tests the Read
			// permission and changes nothing.
			heartbeat := kmsg.NewPtrHeartbeatRequest()
			heartbeat.Group, heartbeat.MemberID = group, "doctor"
			response, err := heartbeat.RequestWith(ctx, client)
			if errors.Is(err, kerr.GroupAuthorizationFailed) || err == nil && response.ErrorCode == kerr.GroupAuthorizationFailed.Code {
				refused = append(refused, group)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err != nil:
		out.add(Fault, "cannot reach the groups' coordinators: "+err.Error(), "check that the cluster's __consumer_offsets topic has its leaders")
	case len(refused) > 0:
		out.add(Fault, "not allowed to Read: "+list(refused), grantACLs)
	default:
		out.ok("each consumer group may be joined")
	}
}
