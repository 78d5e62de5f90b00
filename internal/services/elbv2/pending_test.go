package elbv2

import (
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// writer makes writes to an emulator of its own.
type writer struct {
	*WithT
	t       *testing.T
	call    cloud.Caller
	network cloud.Network
}

func newWriter(t *testing.T, quirks emulator.Quirks) writer {
	e := emulator.NewWithQuirks("eu-west-1", quirks)
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	client := Service.NewClient(aws.Config{
		Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("key", "secret", ""),
	})
	return writer{NewWithT(t), t, client.Call, e.Network()}
}

func (w writer) write(action string, input document.Object) cloud.Write {
	reply, err := w.call(w.t.Context(), action, input)
	w.Expect(err).NotTo(HaveOccurred())
	return cloud.Write{Action: action, Parameters: input, Reply: reply}
}

func (w writer) pending(write cloud.Write) (string, error) {
	return Service.Pending(w.t.Context(), w.call, write)
}

func (w writer) createBalancer() cloud.Write {
	return w.write("CreateLoadBalancer", document.Object{"Name": "shop", "Subnets": w.network.Subnets})
}

func TestALoadBalancerIsPendingUntilActiveOrDeleted(t *testing.T) {
	w := newWriter(t, emulator.Quirks{})
	w.Expect(w.pending(w.createBalancer())).To(BeEmpty())

	w = newWriter(t, emulator.Quirks{Provisioning: time.Hour})
	creation := w.createBalancer()
	w.Expect(w.pending(creation)).To(HaveSuffix("is provisioning"))
	w.write("DeleteLoadBalancer", document.Object{"LoadBalancerArn": pick(creation.Reply, "LoadBalancers[0].LoadBalancerArn")})
	w.Expect(w.pending(creation)).To(BeEmpty())
}

func TestTargetsArePendingOnlyWithoutADelay(t *testing.T) {
	for _, c := range []struct {
		minimumDrain time.Duration
		delay, want  string
	}{
		{0, "0", ""},
		{time.Hour, "300", ""},
		{time.Hour, "0", "these targets are still draining: 10.0.0.10"},
	} {
		w := newWriter(t, emulator.Quirks{MinimumDrain: c.minimumDrain})
		creation := w.write("CreateTargetGroup", document.Object{"Name": "shop", "Protocol": "HTTP", "Port": 80, "TargetType": "ip", "VpcId": w.network.VPC})
		group := pick(creation.Reply, "TargetGroups[0].TargetGroupArn")
		w.write("ModifyTargetGroupAttributes", document.Object{
			"TargetGroupArn": group, "Attributes": []any{document.Object{"Key": "deregistration_delay.timeout_seconds", "Value": c.delay}},
		})
		targets := document.Object{"TargetGroupArn": group, "Targets": []any{document.Object{"Id": "10.0.0.10"}}}
		w.write("RegisterTargets", targets)
		w.Expect(w.pending(w.write("DeregisterTargets", targets))).To(Equal(c.want), "%+v", c)
	}
}
