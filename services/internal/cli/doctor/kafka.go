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

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const grantACLs = "grant the ACLs that hookferry topics --print lists"

func (c Config) checkKafka(ctx context.Context, n *notes) {
	if c.Auth.Exposed() {
		n.add(Warning, "credentials go to the brokers unencrypted", "use the brokers' TLS port, and --kafka-tls")
	}
	seeds := c.greetAll(ctx, c.Kafka.Brokers)
	first := slices.IndexFunc(seeds, func(g greeting) bool { return g.err == nil })
	c.noteGreetings(n, seeds, "check --kafka-brokers and --kafka-tls, and that the broker is up and no firewall is in the way")
	if first < 0 {
		return
	}
	advertised := slices.DeleteFunc(slices.Clone(seeds[first].brokers), func(address string) bool { return slices.Contains(c.Kafka.Brokers, address) })
	c.noteGreetings(n, c.greetAll(ctx, advertised), "the cluster advertises this address: make it reachable from here, or correct advertised.listeners")

	client, err := c.Kafka.NewClient(kgo.SeedBrokers(seeds[first].address))
	if err != nil {
		n.add(Fault, err.Error(), "check --kafka-brokers")
		return
	}
	defer client.Close()
	n.subject = "topics"
	var survey topics.Survey
	if err := c.step(ctx, func(ctx context.Context) (err error) { survey, err = c.Kafka.Survey(ctx, client); return err }); err != nil {
		n.add(Fault, err.Error(), cmp.Or(c.Auth.Advice(err), "mend the connections to the brokers first"))
		return
	}
	c.judgeTopics(n, survey)
	if c.CreatesTopics {
		c.checkCreation(ctx, n, kadm.NewClient(client), survey, len(seeds[first].brokers))
	}
	n.subject = "groups"
	c.checkGroups(ctx, n, client)
}

// greeting is how one broker answered, with the brokers that it knows of.
type greeting struct {
	address string
	brokers []string
	err     error
}

func (c Config) greetAll(ctx context.Context, addresses []string) []greeting {
	all := make([]greeting, len(addresses))
	var greeters sync.WaitGroup
	for i, address := range addresses {
		greeters.Go(func() {
			all[i].address = address
			all[i].err = c.step(ctx, func(ctx context.Context) (err error) { all[i].brokers, err = c.greet(ctx, address); return err })
		})
	}
	greeters.Wait()
	return all
}

// greet asks this very broker, once, so that the error is its own.
func (c Config) greet(ctx context.Context, address string) (brokers []string, err error) {
	client, err := c.Kafka.NewClient(kgo.SeedBrokers(address))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{}
	answer, err := request.RequestWith(ctx, client.SeedBrokers()[0])
	if err != nil {
		return nil, err
	}
	for _, broker := range answer.Brokers {
		brokers = append(brokers, net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port))))
	}
	return brokers, nil
}

func (c Config) noteGreetings(n *notes, greetings []greeting, mend string) {
	for _, g := range greetings {
		if g.err == nil {
			n.ok("broker %s answers", g.address)
		} else {
			n.add(Fault, fmt.Sprintf("broker %s: %v", g.address, g.err), cmp.Or(c.Auth.Advice(g.err), mend))
		}
	}
}

func (c Config) checkCreation(ctx context.Context, n *notes, admin *kadm.Client, survey topics.Survey, brokers int) {
	if err := c.step(ctx, func(ctx context.Context) error { return c.Kafka.RehearseCreate(ctx, admin, survey, brokers) }); err != nil {
		n.add(Fault, "Kafka would refuse to create "+err.Error(),
			"allow Create and check --replication-factor, or provision what hookferry topics --print lists and serve with --no-create-topics")
	}
}

func (c Config) checkGroups(ctx context.Context, n *notes, client *kgo.Client) {
	var refused []string
	err := c.step(ctx, func(ctx context.Context) error {
		for _, group := range c.Kafka.Prefix.AllGroups() {
			// Kafka lists no permissions for a group that has not formed yet. A heartbeat
			// of no member needs Read all the same, and changes nothing.
			heartbeat := kmsg.NewPtrHeartbeatRequest()
			heartbeat.Group, heartbeat.MemberID = group, "doctor"
			answer, err := heartbeat.RequestWith(ctx, client)
			if errors.Is(err, kerr.GroupAuthorizationFailed) || err == nil && answer.ErrorCode == kerr.GroupAuthorizationFailed.Code {
				refused = append(refused, group)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err != nil:
		n.add(Fault, "cannot reach the groups' coordinators: "+err.Error(), "check that the cluster's __consumer_offsets topic has its leaders")
	case len(refused) > 0:
		n.add(Fault, "not allowed to Read: "+list(refused), grantACLs)
	default:
		n.ok("each consumer group may be joined")
	}
}
