package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// MayHideTopics is false only if the cluster says that it has no ACLs on topics. Kafka lists no topic that we may not describe.
func (w *Writer) MayHideTopics(ctx context.Context) bool {
	request := kmsg.NewPtrDescribeACLsRequest()
	request.ResourceType, request.ResourcePatternType = kmsg.ACLResourceTypeTopic, kmsg.ACLResourcePatternTypeAny
	request.Operation, request.PermissionType = kmsg.ACLOperationAny, kmsg.ACLPermissionTypeAny
	response, err := request.RequestWith(ctx, w.client())
	return err != nil || len(response.Resources) > 0 || response.ErrorCode != 0 && response.ErrorCode != kerr.SecurityDisabled.Code
}
