package emulator

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

var tagPattern = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

func checkTagKey(key string) error {
	return cmp.Or(
		sized("A tag key", &key, 1, 128),
		refuseIf(!tagPattern.MatchString(key), "The tag key '%s' must match %s", key, tagPattern),
		refuseIf(strings.HasPrefix(strings.ToLower(key), "aws:"), "The tag key '%s' has the reserved prefix 'aws:'", key),
	)
}

// withTags returns a copy of old with tags written over it.
func withTags(old map[string]string, tags []types.Tag) (map[string]string, error) {
	merged, seen := map[string]string{}, map[string]bool{}
	maps.Copy(merged, old)
	for _, tag := range tags {
		key, value := aws.ToString(tag.Key), aws.ToString(tag.Value)
		if err := cmp.Or(
			checkTagKey(key),
			sized("A tag value", &value, 0, 256),
			refuseIf(!tagPattern.MatchString(value), "The tag value '%s' must match %s", value, tagPattern),
		); err != nil {
			return nil, err
		}
		if seen[key] {
			return nil, wire.Errorf("DuplicateTagKeys", "The tag key '%s' was specified more than once", key)
		}
		merged[key], seen[key] = value, true
	}
	if len(merged) > maxTags {
		return nil, wire.Errorf("TooManyTags", "A resource can have at most %d tags", maxTags)
	}
	return merged, nil
}

func (e *Emulator) tagged(arns []string) ([]*resource, error) {
	if len(arns) == 0 || len(arns) > 20 {
		return nil, invalid("You must specify between 1 and 20 resource ARNs")
	}
	return lookUp(arns, func(arn string) (*resource, error) {
		switch {
		case e.balancers.owns(arn):
			return baseOf(e.balancers.withARN(arn))
		case e.groups.owns(arn):
			return baseOf(e.groups.withARN(arn))
		case e.listeners.owns(arn):
			return baseOf(e.listeners.withARN(arn))
		case e.rules.owns(arn):
			return baseOf(e.rules.withARN(arn))
		case e.trustStores.owns(arn):
			return baseOf(e.trustStores.withARN(arn))
		}
		return nil, invalid("'%s' is not a valid resource ARN", arn)
	})
}

func baseOf[T stored](item T, err error) (*resource, error) {
	if err != nil {
		return nil, err
	}
	return item.base(), nil
}

func (e *Emulator) addTags(in *elb.AddTagsInput) (*elb.AddTagsOutput, error) {
	resources, err := e.tagged(in.ResourceArns)
	if err := cmp.Or(required("At least one tag", len(in.Tags) > 0), err); err != nil {
		return nil, err
	}
	merged := make([]map[string]string, len(resources))
	for i, r := range resources {
		merged[i], err = withTags(r.tags, in.Tags)
		if err != nil {
			return nil, err
		}
	}
	for i, r := range resources {
		r.tags = merged[i]
	}
	return &elb.AddTagsOutput{}, nil
}

func (e *Emulator) removeTags(in *elb.RemoveTagsInput) (*elb.RemoveTagsOutput, error) {
	resources, err := e.tagged(in.ResourceArns)
	for _, key := range in.TagKeys {
		err = cmp.Or(err, checkTagKey(key))
	}
	if err := cmp.Or(required("At least one tag key", len(in.TagKeys) > 0), err); err != nil {
		return nil, err
	}
	for _, r := range resources {
		for _, key := range in.TagKeys {
			delete(r.tags, key)
		}
	}
	return &elb.RemoveTagsOutput{}, nil
}

func (e *Emulator) describeTags(in *elb.DescribeTagsInput) (*elb.DescribeTagsOutput, error) {
	resources, err := e.tagged(in.ResourceArns)
	if err != nil {
		return nil, err
	}
	var out elb.DescribeTagsOutput
	for _, r := range resources {
		tags := []types.Tag{}
		for _, key := range slices.Sorted(maps.Keys(r.tags)) {
			tags = append(tags, types.Tag{Key: &key, Value: new(r.tags[key])})
		}
		out.TagDescriptions = append(out.TagDescriptions, types.TagDescription{ResourceArn: new(r.arn), Tags: tags})
	}
	return &out, nil
}
