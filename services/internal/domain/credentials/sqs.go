package credentials

// SQS is a partner's queue, and the partner's key for it.
type SQS struct {
	QueueURL string `json:"queue_url"`
	// Region is empty if the queue's URL names it.
	Region          string `json:"region,omitempty"`
	AccessKeyID     string `json:"access_key_id"`
	SecretAccessKey string `json:"secret_access_key"`
}
