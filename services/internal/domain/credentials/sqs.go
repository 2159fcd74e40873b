package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

const maxLoginBytes = 1024

var (
	// queuePath lets an emulator or a gateway put segments of its own before the account.
	queuePath = regexp.MustCompile(`^(/[\w.-]+)*/[\w-]+/([\w-]{1,80}|[\w-]{1,75}\.fifo)$`)
	// regionInHost matches the public, FIPS, dual-stack and VPC endpoints, and the former REGION.queue.amazonaws.com.
	regionInHost = regexp.MustCompile(`(?:^|\.)(?:sqs(?:-fips)?\.([a-z0-9-]+)(?:\.vpce)?|([a-z0-9-]+)\.queue)` +
		`\.(?:amazonaws\.com|amazonaws\.com\.cn|amazonaws\.eu|api\.aws)\.?$`)
	regionName  = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)
	accessKeyID = regexp.MustCompile(`^[\w.-]{1,128}$`)
	// temporaryKeyID is a key from STS. It needs a session token, and expires within hours.
	temporaryKeyID = regexp.MustCompile(`^ASIA[A-Z0-9]{16}$`)
)

// SQS is a partner's queue, and the partner's key for it.
type SQS struct {
	QueueURL string `json:"queue_url"`
	// Region is empty if the queue's URL names it.
	Region          string `json:"region,omitempty"`
	AccessKeyID     string `json:"access_key_id"`
	SecretAccessKey string `json:"secret_access_key"`
}

// Check returns an error that starts with the name of the field at fault.
func (s *SQS) Check() error {
	u, err := s.ParseURL()
	if err != nil {
		return fmt.Errorf("queue_url: %w", err)
	}
	switch named := regionOf(u); {
	case s.Region == "" && named == "":
		return errors.New("region: is required, because the queue's URL does not name one")
	case s.Region != "" && !regionName.MatchString(s.Region):
		return errors.New("region: must be a region's code, such as eu-west-1")
	case s.Region != "" && named != "" && s.Region != named:
		return fmt.Errorf("region: the queue's URL is in %s: leave the region out, or correct one of them", named)
	case s.AccessKeyID == "":
		return errors.New("access_key_id: is required")
	case !accessKeyID.MatchString(s.AccessKeyID):
		return errors.New("access_key_id: must have only letters and digits, and at most 128")
	case temporaryKeyID.MatchString(s.AccessKeyID):
		return errors.New("access_key_id: is a temporary key, which would expire: use the key of an IAM user")
	case strings.ContainsRune(s.SecretAccessKey, ' '):
		return errors.New("secret_access_key: has a space in it")
	}
	return checkLogin("secret_access_key", s.SecretAccessKey)
}

// ParseURL returns the queue's URL in the form that is sent.
func (s *SQS) ParseURL() (*url.URL, error) {
	const example = "such as https://sqs.eu-west-1.amazonaws.com/123456789012/orders"
	switch {
	case s.QueueURL == "":
		return nil, errors.New("is required, " + example)
	case strings.HasPrefix(s.QueueURL, "arn:"):
		return nil, errors.New("is an ARN: give the queue's URL, " + example)
	}
	clean, err := CleanURL(s.QueueURL)
	if err != nil {
		return nil, err
	}
	u, err := ParseURL(clean)
	if err != nil {
		return nil, err
	}
	if u.User != nil || strings.ContainsAny(clean, "?#") || !queuePath.MatchString(u.Path) {
		return nil, errors.New("must end with the account and the queue's name, and have no login or query, " + example)
	}
	return u, nil
}

// IsFIFO reports whether the queue keeps the order within a group.
func (s *SQS) IsFIFO() bool { return strings.HasSuffix(s.QueueURL, ".fifo") }

// SigningRegion is the region that was given, or else the one in the queue's URL.
func (s *SQS) SigningRegion() string {
	u, err := s.ParseURL()
	if err != nil {
		return s.Region
	}
	return cmp.Or(s.Region, regionOf(u))
}

func regionOf(u *url.URL) string {
	host := strings.ToLower(u.Hostname())
	if host == "queue.amazonaws.com" {
		return "us-east-1"
	}
	if parts := regionInHost.FindStringSubmatch(host); parts != nil {
		return cmp.Or(parts[1], parts[2])
	}
	return ""
}

// Restore puts the stored secret key in place of the mask. stored may be nil.
func (s *SQS) Restore(stored *SQS) error {
	switch {
	case s.SecretAccessKey != Mask:
		return nil
	case stored == nil || stored.AccessKeyID != s.AccessKeyID:
		return errors.New("secret_access_key: none is stored for this access_key_id: give it in place of " + Mask)
	}
	s.SecretAccessKey = stored.SecretAccessKey
	return nil
}

func (s *SQS) masked() *SQS {
	if s == nil {
		return nil
	}
	masked := *s
	masked.SecretAccessKey = Mask
	return &masked
}

func (s *SQS) sensitiveTexts() []string {
	if s == nil {
		return nil
	}
	return []string{s.SecretAccessKey}
}

// checkLogin checks a required user name, password or key of a queue.
func checkLogin(field, value string) error {
	switch {
	case value == "":
		return fmt.Errorf("%s: is required", field)
	case len(value) > maxLoginBytes:
		return fmt.Errorf("%s: has %d bytes, and the limit is %d", field, len(value), maxLoginBytes)
	case !isPrintable(value):
		return fmt.Errorf("%s: has a line break, a control character or invalid UTF-8 in it", field)
	case isEditedMask(value):
		return fmt.Errorf("%s: has stars that would be used as they are: write the real value", field)
	}
	return nil
}
